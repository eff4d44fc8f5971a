"""The state and HTTP server of FakeDiscord, and the bot processes that it starts."""

import asyncio
import os
import re
import sys
import tempfile
import time
from pathlib import Path
from typing import Self

from aiohttp import web

from tests.support.fake_discord.clients import FakeMessage, InteractionRecord
from tests.support.fake_discord.conditions import DiscordConditions
from tests.support.fake_discord.gateway import GatewayMixin
from tests.support.fake_discord.guilds import FakeGuild
from tests.support.fake_discord.network import NetworkSimulator
from tests.support.fake_discord.payloads import PLAYER_PERMISSIONS, generate_snowflake
from tests.support.fake_discord.rest import RestApiMixin
from tests.support.limits import Json

VOIDFARER_EXECUTABLE = str(Path(sys.executable).with_name("voidfarer"))
SITECUSTOMIZE_DIRECTORY = str(Path(__file__).resolve().parents[1] / "loopback")


class FakeDiscord(GatewayMixin, RestApiMixin):
    """A fake Discord server that runs bot processes. `faults` lists the protocol violations that it detected."""

    def __init__(self, argv: list[str] | None = None, env: dict[str, str] | None = None) -> None:
        self.argv = argv or [VOIDFARER_EXECUTABLE]
        self.env = env or {}
        self.followup_wait_seconds = 0.03  # delay after each response
        self.response_timeout_seconds = 5.0
        self.conditions, self.network = DiscordConditions(), NetworkSimulator()
        self.faults: list[str] = []
        self.denials: list[str] = []
        self.requests: list[tuple[str, str]] = []  # method and path
        self.commands: dict[str, list[Json]] = {}
        self.sync_count = 0
        # (path substring, HTTP status, error code); each is used once
        self.injected_errors: list[tuple[str, int, int]] = []
        self.permissions = PLAYER_PERMISSIONS  # the bot's permissions
        self.replies: dict[str, InteractionRecord] = {}
        self.attachments: dict[str, Json] = {}
        self.processes: list[asyncio.subprocess.Process] = []
        self._command_tree: list[Json] = []
        self._guilds_by_channel_id: dict[str, FakeGuild] = {}
        self._messages: dict[str, FakeMessage] = {}
        self._uploads: dict[str, bytes] = {}
        self._shards: dict[tuple[int, int], web.WebSocketResponse] = {}
        self._pongs: dict[bytes, asyncio.Event] = {}
        self._deferred_updates: dict[FakeMessage, InteractionRecord] = {}

    async def __aenter__(self) -> Self:
        self._temporary_directory = tempfile.TemporaryDirectory()
        self.working_directory = Path(self._temporary_directory.name)
        app = web.Application(client_max_size=100 << 20)
        app.router.add_get("/gateway", self._handle_gateway_connection)
        app.router.add_get("/uploads/{id}/{name}", self._handle_download)
        app.router.add_route("*", "/api/{path:.*}", self._handle_api_request)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.2)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.address = f"127.0.0.1:{self._runner.addresses[0][1]}"
        try:
            await self.start_bot()
        except BaseException:
            await self.__aexit__()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.kill_bots()
        await self._runner.cleanup()
        self._temporary_directory.cleanup()

    async def start_bot(self, **env: str) -> None:
        """Start another bot process in `working_directory` with `env` added, and wait until it has connected."""
        initial_shard_count = len(self._shards)
        default_env = {
            "STANDIN": self.address,
            "PYTHONPATH": SITECUSTOMIZE_DIRECTORY,
            "DISCORD_TOKEN": "stand.in.token",
            "VOIDFARER_DATABASE_URL": f"sqlite+aiosqlite:///{self.working_directory}/bot.db",
        }
        with (self.working_directory / "log").open("ab") as log:
            process = await asyncio.create_subprocess_exec(
                *self.argv,
                cwd=self.working_directory,
                env=os.environ | default_env | self.env | env,
                stdout=log,
                stderr=log,
            )
        self.processes.append(process)
        deadline = time.monotonic() + 30
        while len(self._shards) == initial_shard_count or not self.commands:
            if process.returncode is not None or time.monotonic() > deadline:
                raise RuntimeError(f"the bot did not connect and sync its commands:\n{self.log[-2000:]}")
            await asyncio.sleep(0.02)

    async def wait_for_shards(self, shard_count: int) -> None:
        async with asyncio.timeout(30):
            while len(self._shards) < shard_count:  # noqa: ASYNC110
                await asyncio.sleep(0.02)

    async def kill_bots(self) -> None:
        """Send SIGKILL to every bot process and wait for it to exit."""
        while self.processes:
            process = self.processes.pop()
            if process.returncode is None:
                process.kill()
            await process.wait()
        self._shards.clear()

    @property
    def log(self) -> str:
        return re.sub(r"\x1b\[[\d;]*m", "", (self.working_directory / "log").read_text(errors="replace"))

    async def create_guild(self, *, is_cached: bool = True) -> FakeGuild:
        """Create a guild. Unless `is_cached`, the bot receives its interactions but no GUILD_CREATE."""
        guild = FakeGuild(self)
        guild.is_cached = is_cached
        self.register_channel(guild, guild.channel)
        if is_cached:
            await self.dispatch_event(guild, "GUILD_CREATE", guild.build_payload())
        return guild

    def register_channel(self, guild: FakeGuild, channel: Json) -> None:
        self._guilds_by_channel_id[channel["id"]] = guild

    def delete_message(self, message: FakeMessage) -> None:
        message.guild.messages.remove(self._messages.pop(message.body["id"]))

    def upload_attachment(self, filename: str, content: bytes) -> str:
        """Store a user's file and return its attachment id."""
        upload_id = generate_snowflake()
        self._uploads[upload_id] = content
        self.attachments[upload_id] = self._build_attachment_payload(upload_id, filename, len(content))
        return upload_id

    def _build_attachment_payload(self, upload_id: str, filename: str, size: int) -> Json:
        url = f"http://{self.address}/uploads/{upload_id}/{filename}"
        return {"id": upload_id, "filename": filename, "size": size, "url": url, "proxy_url": url}
