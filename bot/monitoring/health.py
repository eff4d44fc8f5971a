"""The health checks. They run on the event loop, so any result also shows that the loop is not blocked."""

import asyncio

from bot.client import Voidfarer
from bot.db.engine import DATABASE_ERRORS
from bot.db.models import DUE_TIME_TABLE

DATABASE_TIMEOUT_SECONDS = 3.0
_PROBE_QUERY = DUE_TIME_TABLE.select().limit(1)  # SQLite answers `SELECT 1` without reading its file


class HealthChecker:
    """Checks `client`, which is None during start-up and is replaced at each connection retry."""

    def __init__(self) -> None:
        self.client: Voidfarer | None = None
        self._query_task: asyncio.Task[bool] | None = None

    async def run_checks(self) -> dict[str, bool]:
        """Return whether each check passes, by name."""
        # A query would reopen the connection pool of a closed client.
        if (client := self.client) is None or client.is_closed():
            return dict.fromkeys(("gateway", "database", "scheduler"), False)
        return {
            "gateway": client.is_gateway_connected(),
            "database": await self._check_database(client),
            "scheduler": client.scheduler.is_alive(),
        }

    async def _check_database(self, client: Voidfarer) -> bool:
        # A cancelled query leaks its connection, so it continues after the timeout and later requests share it.
        if self._query_task is None or self._query_task.done():
            self._query_task = asyncio.create_task(_run_probe_query(client))
        done_tasks, _ = await asyncio.wait([self._query_task], timeout=DATABASE_TIMEOUT_SECONDS)
        return any(task.result() for task in done_tasks)


async def _run_probe_query(client: Voidfarer) -> bool:
    try:
        await client.repository.fetch_rows(_PROBE_QUERY)
    except DATABASE_ERRORS:
        return False
    return True
