"""Retrying while Discord is unavailable, within its daily limit on gateway logins."""

import asyncio
import logging
from collections.abc import Iterator

import aiohttp
import discord

log = logging.getLogger(__name__)

MIN_RETRY_SECONDS, MAX_RETRY_SECONDS = 1, 300
RESERVED_LOGIN_COUNT = 50  # left for the reconnections of processes that are already running
TRANSIENT_ERRORS = (aiohttp.ClientError, OSError, discord.DiscordServerError, discord.GatewayNotFound)


def is_transient(error: Exception) -> bool:
    """Return whether `error` may be resolved by a retry with the same settings."""
    return isinstance(error, TRANSIENT_ERRORS) or (isinstance(error, discord.HTTPException) and error.status == 429)


def describe_error(error: Exception) -> str:
    """Return one short line for `error`, whose message can be a whole HTML page."""
    return (str(error) or type(error).__name__).splitlines()[0][:200]


def iter_retry_delays() -> Iterator[int]:
    """Yield delays in seconds without end, doubling up to MAX_RETRY_SECONDS."""
    delay = MIN_RETRY_SECONDS
    while True:
        yield delay
        delay = min(2 * delay, MAX_RETRY_SECONDS)


def compute_login_delay(total: int, remaining: int, reset_seconds: float, shard_count: int) -> float:
    """Return the seconds to wait before `shard_count` logins, with `remaining` of `total` left for `reset_seconds`.

    Once half are used, as in a crash loop, the rest are spread evenly until the limit resets.
    """
    if remaining - shard_count >= total / 2:
        return 0
    start_count = max(0, remaining - RESERVED_LOGIN_COUNT) // shard_count
    return reset_seconds / (start_count + 1)


async def wait_for_login_budget(client: discord.AutoShardedClient) -> None:
    """Sleep as long as needed to stay within the daily login limit. Discord resets a token that exceeds it."""
    recommended_count, _, limit = await client.http.get_bot_gateway()
    shard_count = len(client.shard_ids or ()) or client.shard_count or recommended_count
    if delay := compute_login_delay(limit["total"], limit["remaining"], limit["reset_after"] / 1000, shard_count):
        log.warning(
            "Only %d of today's %d logins remain. Connecting in %d s", limit["remaining"], limit["total"], delay
        )
        await asyncio.sleep(delay)
