"""The gateway: sessions, shards and events."""

import asyncio
import contextlib

from aiohttp import web

from tests.support.fake_discord.guilds import FakeGuild
from tests.support.fake_discord.payloads import APP_ID, BOT_USER, generate_snowflake, sequence_numbers
from tests.support.limits import Json


class GatewayMixin:
    """The WebSocket handlers of FakeDiscord, which owns the state that they use."""

    def _list_open_sockets(self, guild: FakeGuild) -> list[web.WebSocketResponse]:
        return [
            socket
            for (shard, shard_count), socket in self._shards.items()
            if (int(guild.id) >> 22) % shard_count == shard and not socket.closed
        ]

    async def dispatch_event(self, guild: FakeGuild, event: str, data: Json) -> None:
        for socket in self._list_open_sockets(guild):
            with contextlib.suppress(ConnectionError):  # the bot has just been killed
                await socket.send_json({"op": 0, "t": event, "s": next(sequence_numbers), "d": data})

    async def wait_until_events_read(self, guild: FakeGuild) -> None:
        """Wait for two ping round trips, after which the bot has read every event that was sent to it."""
        for socket in self._list_open_sockets(guild) * 2:
            pong = self._pongs[key := generate_snowflake().encode()] = asyncio.Event()
            with contextlib.suppress(ConnectionError, TimeoutError):
                await socket.ping(key)
                await asyncio.wait_for(pong.wait(), self.response_timeout_seconds)

    async def invalidate_session(self, guild: FakeGuild) -> None:
        """Invalidate the session of the shard of `guild`, and wait until the bot has identified again."""
        [socket] = self._list_open_sockets(guild)
        await socket.send_json({"op": 9, "d": False})
        async with asyncio.timeout(30):
            while self._list_open_sockets(guild) in ([], [socket]):  # noqa: ASYNC110
                await asyncio.sleep(0.02)

    async def _handle_gateway_connection(self, request: web.Request) -> web.WebSocketResponse:
        socket = web.WebSocketResponse(compress=False, autoping=False)
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 41250}})
        async for frame in socket:
            if frame.type == web.WSMsgType.PONG:
                self._pongs.pop(bytes(frame.data)).set()
            if frame.type != web.WSMsgType.TEXT:
                continue
            payload = frame.json()
            if payload["op"] == 1:
                await socket.send_json({"op": 11, "d": None})
            elif payload["op"] == 2:
                if payload["d"]["intents"] & (1 << 1 | 1 << 8 | 1 << 15):
                    self.faults.append("the bot asks for a privileged intent")
                shard, shard_count = payload["d"].get("shard") or (0, 1)
                guilds = [
                    candidate
                    for candidate in dict.fromkeys(self._guilds_by_channel_id.values())
                    if (int(candidate.id) >> 22) % shard_count == shard
                ]
                await socket.send_json(
                    {
                        "op": 0,
                        "t": "READY",
                        "s": next(sequence_numbers),
                        "d": {
                            "v": 10,
                            "user": BOT_USER,
                            "session_id": "s",
                            "shard": [shard, shard_count],
                            "resume_gateway_url": f"ws://{self.address}/gateway",
                            "application": {"id": APP_ID, "flags": 0},
                            "guilds": [{"id": guild.id, "unavailable": True} for guild in guilds],
                        },
                    }
                )
                for guild in (guild for guild in guilds if guild.is_cached):
                    await socket.send_json(
                        {"op": 0, "t": "GUILD_CREATE", "s": next(sequence_numbers), "d": guild.build_payload()}
                    )
                self._shards[shard, shard_count] = socket
        return socket
