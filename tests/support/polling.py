"""Waits for a condition that another process or task makes true."""

import asyncio


async def wait_until(condition, timeout_seconds=30):
    """Return the first truthy result of `condition()`. Raises TimeoutError after `timeout_seconds`."""
    async with asyncio.timeout(timeout_seconds):
        while not (result := condition()):  # noqa: ASYNC110
            await asyncio.sleep(0.02)
    return result
