"""The HTTP server of `/health` and `/metrics`."""

import asyncio
import logging
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from http import HTTPStatus

from aiohttp import web
from prometheus_client import disable_created_metrics
from prometheus_client.exposition import choose_encoder

from bot import telemetry
from bot.config import SettingError
from bot.monitoring.health import HealthChecker
from bot.monitoring.metrics import PrometheusRecorder

log = logging.getLogger(__name__)


@asynccontextmanager
async def serve_monitoring(host: str, port: int) -> AsyncIterator[HealthChecker]:
    """Record metrics and serve both endpoints during the block. Raises SettingError if the bind fails."""
    disable_created_metrics()  # type: ignore[no-untyped-call]
    recorder, health_checker, app = PrometheusRecorder(), HealthChecker(), web.Application()
    app.router.add_get("/health", partial(_get_health, health_checker))
    app.router.add_get("/metrics", partial(_get_metrics, health_checker, recorder))
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    lag_task = asyncio.create_task(recorder.sample_event_loop_lag())
    previous_recorder, telemetry.recorder = telemetry.recorder, recorder
    try:
        await _bind_port(runner, host, port)
        yield health_checker
    finally:
        telemetry.recorder = previous_recorder
        lag_task.cancel()
        await runner.cleanup()


async def _bind_port(runner: web.AppRunner, host: str, port: int) -> None:
    site = web.TCPSite(runner, host, port)
    try:
        await site.start()
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno else "the address is not available"
        raise SettingError(
            f"Monitoring cannot listen on {host} port {port}: {reason}. "
            "Change VOIDFARER_MONITORING_PORT or VOIDFARER_MONITORING_HOST."
        ) from error
    log.info("Serving /health and /metrics at %s", site.name)


async def _get_health(health_checker: HealthChecker, request: web.Request) -> web.Response:
    results = await health_checker.run_checks()
    return web.json_response(results, status=HTTPStatus.OK if all(results.values()) else HTTPStatus.SERVICE_UNAVAILABLE)


async def _get_metrics(
    health_checker: HealthChecker, recorder: PrometheusRecorder, request: web.Request
) -> web.Response:
    for check_name, has_passed in (await health_checker.run_checks()).items():
        recorder.health_gauge.labels(check_name).set(has_passed)
    encode_metrics, content_type = choose_encoder(request.headers.get("Accept", ""))
    body = await asyncio.to_thread(encode_metrics, recorder.registry)
    return web.Response(body=body, headers={"Content-Type": content_type})
