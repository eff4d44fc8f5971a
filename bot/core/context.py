"""The context passed to a handler: the game, the user's input, and helpers for responding."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, cast

import discord
from sqlalchemy.util import await_

from bot.db.records import ChannelScope, JournalEntry, LoadedCampaign, WriteBatch
from bot.db.repository import Repository
from bot.ui import Accent, ModalSpec, PrivateScreen, PublicScreen, Screen, ScreenPart, format_events
from bot.ui.modals import ModalFields
from rules.crew import Explorer
from rules.entity import EntityKey
from rules.game import Game

type Response = Screen | ModalSpec


@dataclass(slots=True)
class Context:
    """The input and the pending output of one action. Handlers are synchronous, and run once in a greenlet."""

    game: Game
    interaction: discord.Interaction  # must not be used if `is_scheduled`
    channel_scope: ChannelScope
    repository: Repository
    loaded_campaign: LoadedCampaign
    action_name: str  # "/command" or the control's name
    journal_title: str = ""  # overrides the action's entry in ACTION_TITLES; must be safe for players
    journal_subject: str = ""  # the public name of what the action concerns, never an explorer's
    guild_lock: asyncio.Lock | None = None  # held while the handler runs; None for read-only handlers
    search_text: str = ""  # the partial input of the focused option, in autocomplete
    fields: ModalFields = field(default_factory=ModalFields)  # of a submitted modal
    followups: list[Screen] = field(default_factory=list)
    live_screen_replacements: dict[EntityKey, PublicScreen] = field(default_factory=dict)  # for entities that moved
    pinged_explorers: list[Explorer] = field(default_factory=list)
    undone_entry: JournalEntry | None = None
    is_irreversible: bool = False  # the journal entry gets no undo records
    is_setup: bool = False  # treat the action as one of SETUP_ACTION_NAMES
    is_scheduled: bool = False  # the scheduler started the action, so it has no user
    clock: Callable[[], float] = time.time
    write_batch: WriteBatch = field(default_factory=WriteBatch)  # for writes other than entity changes
    _results: dict[Hashable, Any] = field(default_factory=dict)

    @property
    def can_manage_server(self) -> bool:
        """Whether the user has the Manage Server or Administrator permission."""
        return self.interaction.permissions.manage_guild or self.interaction.permissions.administrator

    @property
    def source_message(self) -> discord.Message | None:
        """The message that holds the control that was used, if any."""
        return None if self.is_scheduled else self.interaction.message

    @property
    def is_from_private_message(self) -> bool:
        """Whether the control that was used is on an ephemeral message."""
        return self.source_message is not None and self.source_message.flags.ephemeral

    def await_result[T](self, awaitable: Awaitable[T]) -> T:
        """Suspend the handler until `awaitable` completes, and return its result. The guild's lock stays held."""
        return await_(awaitable)

    def await_unlocked[T](self, awaitable: Awaitable[T]) -> T:
        """Like `await_result`, but the guild's other actions run meanwhile.

        Whatever the handler has loaded may be outdated afterwards, so it must change no entity.
        """
        assert self.guild_lock, "a read-only handler holds no lock"
        self.guild_lock.release()
        try:
            return await_(awaitable)
        finally:
            self._results.clear()
            await_(self.guild_lock.acquire())

    def load_once[T](self, key: Hashable, load: Callable[[], Awaitable[T]]) -> T:
        """Return the result of `load`, cached under `key` for as long as the action holds the guild's lock."""
        if key not in self._results:
            self._results[key] = await_(load())
        return cast("T", self._results[key])

    def discard_changes(self) -> None:
        """Drop every change, log event and message that the handler has produced so far."""
        game = self.game
        self.game = Game(
            game.entities.snapshot,
            game.dice,
            game.user_id,
            checkpoint=game.checkpoint,
            operation_names=game.operation_names,
            timestamp=game.timestamp,
        )
        self.game.default_cause = game.default_cause
        self.followups, self.pinged_explorers, self.write_batch = [], [], WriteBatch()
        self.undone_entry, self.is_irreversible = None, False
        self.live_screen_replacements = {}

    def add_followup(self, screen: Screen) -> None:
        """Queue `screen` to be sent as another message after the response."""
        self.followups.append(screen)

    def add_gm_followup(self) -> None:
        """If the user is a GM, queue a private message with the secret log events recorded so far."""
        if self.game.is_gm and (secret_events := [event for event in self.game.events if event.secret]):
            self.add_followup(
                PrivateScreen(format_events(self.game, secret_events, include_secrets=True), accent=Accent.SECRET)
            )

    def ping_explorer(self, explorer: Explorer) -> None:
        """Notify `explorer` that it is their turn. The assignees of a new decision are pinged automatically."""
        self.pinged_explorers.append(explorer)

    def build_summary(self, *parts: ScreenPart) -> PrivateScreen:
        """Return a private screen with the action's log events that the user may see, followed by `parts`."""
        lines = format_events(self.game, self.game.events, include_secrets=self.game.is_gm, limit=20)
        return PrivateScreen(lines or (None if parts else "Nothing changed."), parts)
