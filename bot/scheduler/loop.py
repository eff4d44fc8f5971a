"""The loop that claims the due timers of this process's shards, and runs one action for each channel."""

import asyncio
import contextlib
import time
from collections import defaultdict
from collections.abc import Callable, Collection

import discord
from discord.ext import tasks

from bot import telemetry
from bot.core.executor import ActionExecutor, log_exception
from bot.db import due_times
from bot.db.due_times import DeliveryFailure, Timer
from bot.db.records import WriteBatch, WriteStatement
from bot.scheduler.delivery import ChannelSender
from bot.scheduler.timer_job import TimerJob

TICK_SECONDS, RETRY_SECONDS = 30, 900
MAX_ATTEMPTS = 3
STALL_TIMEOUT_SECONDS = 300
MAX_TIMERS_PER_TICK = 50  # paces a backlog


class Scheduler:
    """Fires the timers of the shards that `list_shard_ids` returns, by `executor.clock`."""

    def __init__(
        self, client: discord.Client, executor: ActionExecutor, list_shard_ids: Callable[[], Collection[int]]
    ) -> None:
        self._client, self._executor, self._list_shard_ids = client, executor, list_shard_ids
        self._tick_lock, self._stop_event = asyncio.Lock(), asyncio.Event()
        self._last_progress_time = time.monotonic()

    def is_alive(self) -> bool:
        """Return whether the loop runs, and has read its due timers or fired one within STALL_TIMEOUT_SECONDS."""
        return self._tick_loop.is_running() and time.monotonic() - self._last_progress_time < STALL_TIMEOUT_SECONDS

    def start_loop(self) -> None:
        """Start calling `run_tick` every TICK_SECONDS, unless that has been started."""
        if not self._tick_loop.is_running():
            self._tick_loop.start()

    async def stop_loop(self, timeout_seconds: float) -> None:
        """Stop the loop, waiting up to `timeout_seconds` for the campaign in progress."""
        self._stop_event.set()
        with contextlib.suppress(TimeoutError):  # a cancelled query leaks its connection
            async with asyncio.timeout(timeout_seconds), self._tick_lock:
                pass
        self._tick_loop.cancel()

    async def run_tick(self) -> None:
        """Fire up to MAX_TIMERS_PER_TICK due timers, with the others of their campaigns. If idle, runs one query."""
        shard_count, now = self._client.shard_count or 1, int(self._executor.clock())
        query = due_times.build_due_query(now, shard_count, self._list_shard_ids(), MAX_TIMERS_PER_TICK)
        due_rows = await self._executor.repository.fetch_rows(query)
        self._last_progress_time = time.monotonic()
        for campaign_id in dict.fromkeys(row[0] for row in due_rows):
            if self._stop_event.is_set():
                return
            timers_by_channel: defaultdict[int, list[Timer]] = defaultdict(list)
            for timer in await due_times.claim_timers(self._executor.repository, campaign_id, now):
                # A GM can advance a flow from another channel than that of its live message.
                message_ref = self._executor.live_messages.find_message(campaign_id, timer.entity_key)
                channel_id = message_ref.channel_id if message_ref else timer.channel_scope.scope_ids[0]
                timers_by_channel[channel_id].append(timer)
            for channel_id, timers in timers_by_channel.items():
                await self._fire_timers(channel_id, timers)
                self._last_progress_time = time.monotonic()

    @tasks.loop(seconds=TICK_SECONDS)
    async def _tick_loop(self) -> None:
        try:
            async with self._tick_lock:
                await self.run_tick()
        except Exception:
            log_exception("The scheduler")

    async def _fire_timers(self, channel_id: int, timers: list[Timer]) -> None:
        executor, job = self._executor, TimerJob(self._executor, timers)
        if any(timer.attempt_count > MAX_ATTEMPTS for timer in timers):
            await self._update_timers(timers, due_at=None, failure=DeliveryFailure.INTERNAL)
            return
        try:
            with executor.enter_guild_queue(timers[0].channel_scope.guild_id) as queue:
                async with queue.action_lock:
                    loaded_campaign, plan = await job.run_and_commit()
                    sender = ChannelSender(self._client, executor, loaded_campaign, plan, queue.render_lock)
                failure = await sender.send_all(channel_id)
                await executor.live_messages.save_messages(executor.repository)
        except Exception:  # before the commit, the lease expires and the timers are claimed again
            log_exception("A reminder or deadline")
            _count_timers(job, DeliveryFailure.INTERNAL)
            return
        _count_timers(job, failure)
        if failure:
            await self._record_failure(job, failure)

    async def _record_failure(self, job: TimerJob, failure: DeliveryFailure) -> None:
        statements: list[WriteStatement] = [timer.build_update(failure=failure) for timer in job.reminded_timers]
        if failure is DeliveryFailure.UNAVAILABLE:
            retry_at = int(self._executor.clock()) + RETRY_SECONDS
            statements += [
                timer.build_update(due_at=retry_at, is_reminded=False, attempt_count=timer.attempt_count)
                for timer in job.reminded_timers
                if timer.attempt_count < MAX_ATTEMPTS
            ]
        statements += [due_times.build_failure_statement(job.campaign_id, key, failure) for key in job.advanced_keys]
        await self._executor.repository.save_batch(WriteBatch(statements=statements))

    async def _update_timers(self, timers: list[Timer], **values: object) -> None:
        statements: list[WriteStatement] = [timer.build_update(**values) for timer in timers]
        await self._executor.repository.save_batch(WriteBatch(statements=statements))


def _count_timers(job: TimerJob, failure: DeliveryFailure | None) -> None:
    telemetry.recorder.count_timers(len(job.reminded_timers), len(job.advanced_keys), failure or "ok")
