"""The Prometheus metrics. Every label value is a name from the source code, so the number of series is bounded."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector, Summary

from bot.telemetry import ActionOutcome, Recorder

LAG_SAMPLE_INTERVAL_SECONDS = 0.1
_BUCKET_SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 1.5, 3, 10, 30)  # Discord's response timeout is 3 s


class PrometheusRecorder(Recorder):
    """Records measurements in the metrics of `registry`."""

    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)

        def create_histogram(name: str, description: str) -> Histogram:
            return Histogram(name, description, registry=registry, buckets=_BUCKET_SECONDS)

        self._action_counter = Counter(
            "voidfarer_actions", "Commands and controls that have run", ["action", "outcome"], registry=registry
        )
        # A histogram for each action would add thousands of series.
        self._action_summary = Summary(
            "voidfarer_action_duration_seconds", "Latency of each command and control", ["action"], registry=registry
        )
        self._action_histogram = create_histogram("voidfarer_action_latency_seconds", "Latency of all actions")
        self._pending_actions = Gauge("voidfarer_actions_pending", "Actions queued or running", registry=registry)
        self._image_histogram = create_histogram("voidfarer_image_latency_seconds", "Image queue and render time")
        self._pending_images = Gauge("voidfarer_images_pending", "Images queued or rendering", registry=registry)
        self._lag_histogram = create_histogram("voidfarer_event_loop_lag_seconds", "Delay of a periodic callback")
        self._timer_counter = Counter(
            "voidfarer_timers", "Reminders and deadlines that have fired", ["kind", "outcome"], registry=registry
        )
        self.health_gauge = Gauge("voidfarer_health", "1 if the health check passes", ["check"], registry=registry)

    def count_action(self, action_name: str, outcome: ActionOutcome) -> None:
        self._action_counter.labels(action_name, outcome).inc()

    @contextmanager
    def time_action(self, action_name: str) -> Iterator[None]:
        with (
            self._pending_actions.track_inprogress(),
            self._action_histogram.time(),
            self._action_summary.labels(action_name).time(),
        ):
            yield

    @contextmanager
    def time_image(self) -> Iterator[None]:
        with self._pending_images.track_inprogress(), self._image_histogram.time():
            yield

    def count_timers(self, reminder_count: int, deadline_count: int, outcome: str) -> None:
        self._timer_counter.labels("reminder", outcome).inc(reminder_count)
        self._timer_counter.labels("deadline", outcome).inc(deadline_count)

    async def sample_event_loop_lag(self) -> None:
        """Record how late each sleep of LAG_SAMPLE_INTERVAL_SECONDS ends, until cancelled."""
        while True:
            expected_time = time.perf_counter() + LAG_SAMPLE_INTERVAL_SECONDS
            await asyncio.sleep(LAG_SAMPLE_INTERVAL_SECONDS)
            self._lag_histogram.observe(max(0, time.perf_counter() - expected_time))
