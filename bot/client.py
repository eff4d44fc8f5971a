"""The Discord client, which loads the cogs and passes every interaction to the action executor."""

import asyncio
import importlib
import logging
import time
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands, tasks

from bot.core.dispatcher import dispatch_interaction
from bot.core.executor import ActionExecutor, log_exception
from bot.core.permissions import PERMISSIONS
from bot.core.registry import Registry
from bot.core.rejected_modals import reopen_modal
from bot.core.responder import Responder
from bot.core.retry import TRANSIENT_ERRORS, describe_error, iter_retry_delays
from bot.db import application, purge
from bot.db.presence import PresenceTracker
from bot.db.repository import Repository
from bot.scheduler import Scheduler
from rules.flows import import_rule_modules

log = logging.getLogger(__name__)

_CONTROL_INTERACTION_TYPES = (discord.InteractionType.component, discord.InteractionType.modal_submit)


class VoidfarerCommandTree(app_commands.CommandTree["Voidfarer"]):
    """Command tree that reports errors to the user in a private message."""

    async def on_error(self, interaction: discord.Interaction[Voidfarer], error: app_commands.AppCommandError) -> None:
        """Report an `error` raised before the handler ran. The executor reports the errors of handlers."""
        if isinstance(error, app_commands.CommandNotFound | app_commands.CommandSignatureMismatch):
            text = "That command has changed. Wait a minute for Discord to catch up, then try again."
        elif isinstance(error, app_commands.TransformerError):
            text = "One of those options could not be read. If it names a person, they must be in this server."
        else:
            text = f"Something went wrong, and nothing was changed. Reference: {log_exception('A command')}"
        await Responder(interaction).send_error(text)


class Voidfarer(commands.AutoShardedBot):
    """The sharded Discord client. It owns the repository, the action executor and the command tree."""

    def __init__(self, database_url: str, *, backup_days: int = 0, **shard_options: Any) -> None:
        super().__init__(
            command_prefix=(),  # it has only slash commands
            help_command=None,
            tree_cls=VoidfarerCommandTree,
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            **shard_options,
        )
        self.repository = Repository(database_url)
        self.registry = Registry()
        self.executor = ActionExecutor(self.repository, self.registry)
        self.presence = PresenceTracker(self.repository)
        self.scheduler = Scheduler(self, self.executor, self._list_connected_shard_ids)
        self.backup_days = backup_days  # how long automatic backups are kept; 0 if none are made
        self._purge_lock, self._closing_event = asyncio.Lock(), asyncio.Event()
        self._ready_shard_ids: set[int] = set()
        self._sync_retry_task: asyncio.Task[None] | None = None

    async def load_features(self) -> None:
        """Load each package in `cogs` as an extension. Call it once, before logging in."""
        import_rule_modules()
        self.registry.add_declaration(reopen_modal)
        self.registry.add_package("bot.decisions")
        for extension_name in importlib.import_module("cogs").EXTENSION_NAMES:
            await self.load_extension(extension_name)

    async def setup_hook(self) -> None:
        """Verify that the database belongs to this application, and sync the commands. Runs after login."""
        assert self.application_id
        await application.verify_application(self.repository, self.application_id)
        await self.presence.load_left_guild_ids()
        await self.executor.live_messages.load_messages(self.repository)
        # Only the process with shard 0 syncs the commands
        if 0 in (self.shard_ids or [0]) and not await self._sync_commands():
            self._sync_retry_task = asyncio.create_task(self._retry_command_sync())
        log.info("Invite the bot with %s", discord.utils.oauth_url(self.application_id, permissions=PERMISSIONS))

    async def _sync_commands(self) -> bool:
        """Return whether the sync succeeded. After a failure, the commands of the previous sync stay usable."""
        try:
            await self.tree.sync()
        except (discord.HTTPException, *TRANSIENT_ERRORS) as error:
            log.warning("The commands could not be synced, and this will be retried: %s", describe_error(error))
            return False
        return True

    async def _retry_command_sync(self) -> None:
        for delay in iter_retry_delays():
            await asyncio.sleep(delay)
            if await self._sync_commands():
                return

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        """Dispatch component interactions and modal submissions. The command tree handles slash commands."""
        try:
            await self.presence.record_activity(interaction.guild_id or 0)
        finally:
            if interaction.type in _CONTROL_INTERACTION_TYPES:
                await dispatch_interaction(interaction)

    async def on_guild_join(self, guild: discord.Guild) -> None:
        """Record that the bot is a member of `guild`."""
        await self.presence.record_joined([guild.id])

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        """Record that the bot has left `guild`, which starts the grace period of its campaigns."""
        await self.presence.record_left([guild.id])

    async def on_shard_connect(self, shard_id: int) -> None:
        """Exclude `shard_id` from purges until it is ready."""
        self._ready_shard_ids.discard(shard_id)  # a new session, whose guild list is still arriving

    async def on_shard_ready(self, shard_id: int) -> None:
        """Record the guilds joined and left while `shard_id` had no session, and start the purge and the scheduler.

        `on_ready` is not dispatched when a single shard reconnects.
        """
        self._ready_shard_ids.add(shard_id)
        try:
            await self._reconcile_presence(shard_id)
        finally:
            if self._ready_shard_ids >= self.shards.keys() and not self._purge_loop.is_running():
                self._purge_loop.start()
                self.scheduler.start_loop()

    def is_gateway_connected(self) -> bool:
        """Return whether every shard of this process is ready and has an open connection."""
        return set(self._list_connected_shard_ids()) >= set(self.shard_ids or range(self.shard_count or 1))

    def _list_connected_shard_ids(self) -> list[int]:
        return [shard_id for shard_id in self._ready_shard_ids if not self.shards[shard_id].is_closed()]

    async def _reconcile_presence(self, shard_id: int) -> None:
        guild_ids = {guild.id for guild in self.guilds if guild.shard_id == shard_id}
        await self.presence.reconcile_shard(guild_ids, self.shard_count or 1, shard_id)

    async def purge_expired(self, now: float) -> int:
        """Erase the campaigns on this process's connected shards that have expired at `now`. Returns their count."""
        # A disconnected shard cannot know whether the bot has been invited back.
        shard_ids = self._list_connected_shard_ids()
        for shard_id in shard_ids:  # an invitation may have arrived while the database was down
            await self._reconcile_presence(shard_id)
        shard_count = self.shard_count or 1
        return await purge.purge_campaigns(self.repository, now, shard_count, shard_ids, stop_event=self._closing_event)

    @tasks.loop(minutes=30)
    async def _purge_loop(self) -> None:
        try:
            async with self._purge_lock:
                purged_count = await self.purge_expired(time.time())
            if purged_count:
                log.info("Purged %d campaigns", purged_count)
        except Exception:
            log_exception("The purge")

    async def close(self) -> None:
        """Wait for the running purge and actions, then disconnect and close the repository."""
        self._closing_event.set()
        if self._sync_retry_task:
            self._sync_retry_task.cancel()
        async with self._purge_lock:  # wait for a running purge: a cancelled query leaks its connection
            self._purge_loop.cancel()
        await self.scheduler.stop_loop(timeout_seconds=3)
        await self.executor.wait_for_running_actions(timeout_seconds=5)
        # Bot.close would also unload the extensions and drop their modules, whose caches a new client reuses.
        await discord.AutoShardedClient.close(self)
        await self.repository.close()
