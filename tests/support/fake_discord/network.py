"""Simulated upload bandwidth and rate limits, applied to each request before it is routed."""

import asyncio
import itertools
import json
import time
from typing import Any

from aiohttp import web

from tests.support.fake_discord.conditions import DiscordConditions

PACKET_BYTES = 4096


def build_response(status: int, body: Any) -> web.Response:
    # discord.py parses JSON only when the content type carries no charset, and retries a 429 only with a Via header.
    return web.Response(
        status=status, body=json.dumps(body).encode(), content_type="application/json", headers={"Via": "1.1 google"}
    )


class NetworkSimulator:
    def __init__(self) -> None:
        self.rate_limited_count = 0
        self._uplink = asyncio.Lock()
        self._request_numbers = itertools.count(1)
        self._edits_blocked_until: dict[str, float] = {}  # by channel id

    def block_edits(self, channel_id: str, seconds: float) -> None:
        """Answer the channel's message edits with 429 and code 30046 for `seconds`."""
        self._edits_blocked_until[channel_id] = time.monotonic() + seconds

    def is_blocking_edits(self, channel_id: str) -> bool:
        return time.monotonic() < self._edits_blocked_until.get(channel_id, 0)

    async def transmit_bytes(self, conditions: DiscordConditions, byte_count: int) -> None:
        """Sleep for the upload time of `byte_count` bytes. Concurrent requests share the uplink packet by packet."""
        if rate := conditions.uplink_bits_per_second:
            for offset in range(0, byte_count, PACKET_BYTES):
                async with self._uplink:
                    await asyncio.sleep(min(PACKET_BYTES, byte_count - offset) * 8 / rate)

    def check_rate_limit(self, conditions: DiscordConditions, method: str, path: list[str]) -> web.Response | None:
        """Return a 429 response if the request is rate limited, or else None."""
        if path[0] not in ("channels", "webhooks"):
            return None
        if conditions.rate_limit_interval and next(self._request_numbers) % conditions.rate_limit_interval == 0:
            return self._reject_request(0, 0.05)
        if (method, path[0]) == ("PATCH", "channels"):
            if self.is_blocking_edits(path[1]):
                return self._reject_request(30046, self._edits_blocked_until[path[1]] - time.monotonic())
            self.block_edits(path[1], conditions.old_message_edit_interval or 0)
        return None

    def _reject_request(self, code: int, retry_after: float) -> web.Response:
        self.rate_limited_count += 1
        return build_response(
            429, {"code": code, "message": "rate limited", "retry_after": retry_after, "global": False}
        )
