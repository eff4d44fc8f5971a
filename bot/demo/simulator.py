"""Runs the real bot on a simulated Discord (SimCord) with simulated users, for the demo and the tests."""

from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any, cast

import discord
import simcord

from bot.client import Voidfarer
from bot.core.permissions import PERMISSIONS

type Json = dict[str, Any]


def _walk_components(components: list[Json]) -> Iterator[Json]:
    for component in components:
        yield component
        yield from _walk_components(
            [
                *component.get("components", []),
                *(component[key] for key in ("accessory", "component") if key in component),
            ]
        )


@dataclass(frozen=True)
class MessageSnapshot:
    """A message and its flattened components at one point in time."""

    message: discord.Message
    components: list[Json]

    @classmethod
    def from_message(cls, message: discord.Message) -> MessageSnapshot:
        """Return a snapshot of the current state of `message`."""
        return cls(message, list(_walk_components([dict(component.to_dict()) for component in message.components])))

    @property
    def is_private(self) -> bool:
        """Whether the message is ephemeral."""
        return self.message.flags.ephemeral

    @property
    def text(self) -> str:
        """All visible text, including labels, options and alt text, without bold markers and escapes."""
        elements = [
            child
            for component in self.components
            for child in (component, *component.get("options", []), *component.get("items", []))
        ]
        texts = (element.get(key) for element in elements for key in ("content", "label", "description", "placeholder"))
        return "\n".join(filter(None, texts)).replace("**", "").replace("\\", "")

    @property
    def controls(self) -> list[Json]:
        """The enabled buttons and selects."""
        return [
            component for component in self.components if component.get("custom_id") and not component.get("disabled")
        ]

    async def read_attachments(self) -> dict[str, bytes]:
        """Return the content of each attachment by filename."""
        return {attachment.filename: await attachment.read() for attachment in self.message.attachments}

    def find_button(self, label: str) -> Json | None:
        """Return the enabled button labelled `label`, else the first whose label contains it, else None."""
        matches = [control for control in self.controls if label in (control.get("label") or "")]
        return min(matches, key=lambda control: control["label"] != label, default=None)

    def find_option(self, label: str) -> tuple[Json, Json] | None:
        """Return the select and its option labelled `label`, else the first that contains it, else None."""
        matches = [
            (control, option)
            for control in self.controls
            for option in control.get("options", [])
            if label in option["label"]
        ]
        return min(matches, key=lambda candidate: candidate[1]["label"] != label, default=None)


@dataclass(frozen=True)
class SimulatedReply:
    """The messages that one interaction sent or edited, oldest first, and any modal that it opened."""

    result: simcord.InteractionResult
    messages: list[MessageSnapshot]

    @property
    def text(self) -> str:
        """The visible text of all the messages."""
        return "\n".join(snapshot.text for snapshot in self.messages)

    @property
    def public_messages(self) -> list[MessageSnapshot]:
        """The messages that are not ephemeral."""
        return [snapshot for snapshot in self.messages if not snapshot.is_private]

    @property
    def is_private(self) -> bool:
        """Whether there is at least one message and all are ephemeral."""
        return bool(self.messages) and not self.public_messages

    @property
    def modal_fields(self) -> list[Json]:
        """The input components of the modal that was opened, if any."""
        return [
            component
            for component in _walk_components((self.result.modal or {}).get("components", []))
            if "custom_id" in component
        ]


@dataclass
class SimulatedUser:
    """A guild member who uses the bot in `channel`."""

    actor: simcord.MemberActor
    channel: simcord.ChannelHandle

    @property
    def id(self) -> int:
        """The member's Discord user id."""
        return int(self.actor.id)

    @property
    def visible_messages(self) -> list[MessageSnapshot]:
        """The messages in the channel that this user can see, oldest first."""
        return [MessageSnapshot.from_message(message) for message in self.channel.history(viewer=self.actor)]

    async def run_command(self, command: str, /, **options: Any) -> SimulatedReply:
        """Run the slash command `command` with `options`, and return the reply."""
        options = {name: value.actor if isinstance(value, SimulatedUser) else value for name, value in options.items()}
        return await self._capture_reply(self.actor.slash(self.channel, command, **options))

    async def get_suggestions(self, command: str, option: str, query: str = "", /, **options: Any) -> dict[str, str]:
        """Return the autocomplete values, by name, for `option` of `command` after typing `query`."""
        choices = await self.actor.autocomplete(self.channel, command, option, query, **options)
        return {choice["name"]: choice["value"] for choice in choices}

    async def press_button(self, label: str, message: MessageSnapshot | None = None) -> SimulatedReply:
        """Press the button `label` on `message`, by default the newest that has it.

        Raises LookupError if there is no such button.
        """
        for snapshot in [message] if message else reversed(self.visible_messages):
            if button := snapshot.find_button(label):
                return await self.use_control(snapshot, button)
        raise LookupError(f"no button labelled {label!r} in:\n{(message or self.visible_messages[-1]).text}")

    async def select_option(self, label: str, message: MessageSnapshot | None = None) -> SimulatedReply:
        """Select the option `label` on `message`, by default the newest that has it.

        Raises LookupError if there is no such option.
        """
        for snapshot in [message] if message else reversed(self.visible_messages):
            if select_and_option := snapshot.find_option(label):
                select, option = select_and_option
                return await self.use_control(snapshot, select, [option["value"]])
        raise LookupError(f"no option labelled {label!r} in:\n{(message or self.visible_messages[-1]).text}")

    async def use_control(
        self, snapshot: MessageSnapshot, control: Json, values: list[str] | None = None
    ) -> SimulatedReply:
        """Press the button `control` on `snapshot` or, if `values` is given, select them in that select menu."""
        if values is None:
            return await self._capture_reply(self.actor.click(snapshot.message, custom_id=control["custom_id"]))
        return await self._capture_reply(self.actor.select(snapshot.message, values, custom_id=control["custom_id"]))

    async def submit_modal(self, modal_reply: SimulatedReply, **values: Any) -> SimulatedReply:
        """Submit the modal that `modal_reply` opened, with `values` by field id. Other fields keep their defaults."""
        field_values: Json = {}
        for field in modal_reply.modal_fields:
            if default_value := field.get("value") or [
                option["value"] for option in field.get("options", []) if option.get("default")
            ]:
                field_values[field["custom_id"]] = default_value
        field_values |= {name: str(value) if isinstance(value, int) else value for name, value in values.items()}
        return await self._capture_reply(self.actor.submit_modal(modal_reply.result, field_values))

    async def _capture_reply(self, pending_interaction: Any) -> SimulatedReply:
        previous_states = {
            snapshot.message.id: (snapshot.components, snapshot.message.edited_at) for snapshot in self.visible_messages
        }
        result = await pending_interaction
        changed_messages = [
            snapshot
            for snapshot in self.visible_messages
            if previous_states.get(snapshot.message.id) != (snapshot.components, snapshot.message.edited_at)
        ]
        return SimulatedReply(result, changed_messages)


class SimulatedGuild:
    """A guild with one channel, a GM with Manage Server, four players and a bystander."""

    def __init__(self, env: simcord.Env, name: str = "The Koronus Expanse") -> None:
        self.env, self.guild = env, env.create_guild(name)
        self.channel = self.guild.create_text_channel("bridge")
        manager_role = self.guild.create_role(
            "Managers", permissions=PERMISSIONS | discord.Permissions(manage_guild=True)
        )
        self.gm = self._add_member("GM", manager_role)
        self.players = [
            self._add_member(player_name) for player_name in ("Rogue Trader", "Explorator", "Void-master", "Seneschal")
        ]
        self.bystander = self._add_member("Bystander")
        self.members = [self.gm, *self.players, self.bystander]
        self.seed_suffix = ""  # changes every unscripted roll of the demo scenario

    @property
    def client(self) -> Voidfarer:
        """The running bot."""
        return cast("Voidfarer", self.env.bot)

    def add_player(self, name: str) -> SimulatedUser:
        """Add a member named `name` to the guild and to `players`, and return it."""
        self.players.append(player := self._add_member(name))
        self.members.insert(-1, player)
        return player

    def _add_member(self, name: str, *roles: simcord.RoleHandle) -> SimulatedUser:
        return SimulatedUser(self.guild.add_member(self.env.create_user(name), roles=roles), self.channel)


async def create_client(database_url: str) -> Voidfarer:
    """Return a single-shard client for `database_url`, with its schema migrated."""
    client = Voidfarer(database_url, shard_count=1)
    await client.load_features()
    await client.repository.migrate_schema()
    return client


@asynccontextmanager
async def run_simulation(database_url: str) -> AsyncIterator[simcord.Env]:
    """Run the bot on SimCord with `database_url` for the duration of the context.

    On exit, raises any errors that SimCord captured.
    """
    env = simcord.Env(await create_client(database_url), settle_timeout=30)
    env.backend.bot_user.name = "Voidfarer"
    await env.start()
    try:
        yield env
    finally:
        await env.shutdown()
        await cast("Voidfarer", env.bot).repository.close()  # SimCord leaves the client open
    env.raise_errors()
