"""Fake user clients: the messages that they display and the interactions that they send."""

import asyncio
import itertools
import time
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from tests.support import limits
from tests.support.fake_discord.payloads import (
    APP_ID,
    AUTOCOMPLETE,
    COMMAND,
    COMPONENT,
    MODAL_SUBMIT,
    PLAYER_PERMISSIONS,
    build_member,
    build_user,
    generate_snowflake,
)
from tests.support.limits import Json
from tests.support.polling import wait_until

if TYPE_CHECKING:
    from tests.support.fake_discord.guilds import FakeGuild


@dataclass(eq=False)
class FakeMessage:
    guild: FakeGuild
    body: Json
    private_to: FakeUser | None = None
    files: dict[str, bytes] = field(default_factory=dict)
    selections: dict[tuple[FakeUser, str], list[str]] = field(default_factory=dict)  # client state, cleared by an edit

    @property
    def payload(self) -> Json:
        """The message as the API returns it."""
        if not self.guild.discord.conditions.hides_used_attachments:
            return self.body
        urls = set(limits.iter_media_urls(self.body["components"]))
        unused = [
            attachment
            for attachment in self.body["attachments"]
            if f"attachment://{attachment['filename']}" not in urls
        ]
        return self.body | {"attachments": unused}

    @property
    def parts(self) -> list[Json]:
        return list(limits.walk_components(self.body["components"]))

    @property
    def controls(self) -> list[Json]:
        """The enabled buttons and selects."""
        return [component for component in self.parts if component.get("custom_id") and not component.get("disabled")]

    @property
    def text(self) -> str:
        """All visible text, including labels and select options."""
        nodes = [
            node
            for component in self.parts
            for node in (component, *component.get("options", []), *component.get("items", []))
        ]
        texts = [node.get(key) for node in nodes for key in ("content", "label", "description", "placeholder")]
        embeds = [text for embed in self.body["embeds"] for text in limits.list_embed_texts(embed)]
        return "\n".join(filter(None, [self.body["content"], *embeds, *texts]))

    def find_button(self, label: str) -> Json | None:
        return next(
            (control for control in self.controls if label.lower() in (control.get("label") or "").lower()), None
        )


@dataclass(eq=False)
class InteractionRecord:
    """One interaction and all of the bot's responses to it."""

    description: str
    person: FakeUser
    source: FakeMessage | None
    kind: int
    channel: Json = field(default_factory=dict)
    dispatched: bool = True  # False if the client sent nothing
    callback_type: int | None = None
    sent_at: float = field(default_factory=time.perf_counter)
    answered: asyncio.Event = field(default_factory=asyncio.Event)
    acknowledged: bool = False
    latency_seconds: float = 0.0
    original: FakeMessage | None = None
    texts_by_message: dict[FakeMessage, str] = field(default_factory=dict)  # each message's text after this interaction
    modal: Json | None = None
    choices: list[Json] = field(default_factory=list)

    def record_response(self, message: FakeMessage | None = None) -> None:
        if message:
            self.texts_by_message[message] = message.text
        if not self.answered.is_set():
            self.latency_seconds = time.perf_counter() - self.sent_at
            self.answered.set()

    @property
    def text(self) -> str:
        return "\n".join(self.texts_by_message.values())

    @property
    def public_messages(self) -> list[FakeMessage]:
        return [message for message in self.texts_by_message if message.private_to is None]

    def fill_modal(self, **values: Any) -> Json:
        """Return the values that the opened modal shows, overridden by `values`."""
        fields = [label["component"] for label in self.modal["components"]]
        return {modal_field["custom_id"]: modal_field.get("value") or "" for modal_field in fields} | values


class FakeUser:
    def __init__(self, guild: FakeGuild, name: str, permissions: str = PLAYER_PERMISSIONS) -> None:
        self.guild, self.name, self.id = guild, name, generate_snowflake()
        self.member = build_member(build_user(self.id, name), permissions)
        self.received_suggestions: list[Json] = []  # every autocomplete choice shown to this person
        self.cached_modals: dict[str, Json] = {}

    @property
    def visible_messages(self) -> list[FakeMessage]:
        """The messages that this user can see in the guild's current channel."""
        channel_id = self.guild.channel["id"]
        return [
            message
            for message in self.guild.messages
            if message.private_to in (None, self) and message.body["channel_id"] == channel_id
        ]

    def list_interactive_messages(self, limit: int) -> list[FakeMessage]:
        """Return the latest `limit` visible messages that have enabled controls, oldest first."""
        return list(
            itertools.islice((message for message in reversed(self.visible_messages) if message.controls), limit)
        )[::-1]

    async def run_command(self, command: str, /, **options: Any) -> InteractionRecord:
        """Send a slash command. Pass a FakeUser for a user option and `(filename, bytes)` for an attachment."""
        return await self._send_interaction(COMMAND, f"/{command}", self._build_command_data(command, options))

    async def get_suggestions(self, command: str, option: str, query: str = "", /, **options: Any) -> list[Json]:
        data = self._build_command_data(command, options | {option: query}, focused=option)
        reply = await self._send_interaction(AUTOCOMPLETE, f"/{command} {option}?", data)
        self.received_suggestions += reply.choices
        return reply.choices

    def find_message_with_button(self, label: str) -> FakeMessage | None:
        """Return the newest visible message that has the button `label`, or None."""
        return next((message for message in reversed(self.visible_messages) if message.find_button(label)), None)

    async def press_button(self, label: str, message: FakeMessage | None = None) -> InteractionRecord:
        """Press the button `label` on `message`. By default, wait for a message that has it and use the newest."""
        message = message or await wait_until(lambda: self.find_message_with_button(label))
        return await self.use_control(message, message.find_button(label))

    async def select_first_option(self, message: FakeMessage, control_name: str) -> InteractionRecord:
        """Choose the first option of the select `control_name` on `message`."""
        select = next(control for control in message.controls if f"|{control_name}" in control["custom_id"])
        return await self.use_control(message, select, [select["options"][0]["value"]])

    async def use_control(
        self, message: FakeMessage, control: Json, values: list[str] | None = None
    ) -> InteractionRecord:
        """Press the button `control`, or choose `values` in the select `control`."""
        data: Json = {"custom_id": control["custom_id"], "component_type": control["type"], "id": control.get("id")}
        if control["type"] != limits.BUTTON:
            data["values"] = values or []
            if self.guild.discord.conditions.selects_keep_selection:
                key = self, control["custom_id"]
                defaults = [option["value"] for option in control.get("options", []) if option.get("default")]
                if message.selections.get(key, defaults) == data["values"]:
                    return InteractionRecord("an unchanged selection", self, message, COMPONENT, dispatched=False)
                message.selections[key] = data["values"]
        if control["type"] in limits.RESOLVED_COMPONENT_TYPES:
            data["resolved"] = self.guild.build_resolved_data(data["values"])
        return await self._send_interaction(
            COMPONENT, f"[{control.get('label') or control.get('placeholder')}]", data, message
        )

    async def submit_modal(self, modal_reply: InteractionRecord, values: dict[str, Any]) -> InteractionRecord:
        """Submit the modal that `modal_reply` opened, with `values` keyed by custom_id."""
        assert modal_reply.modal
        resolved_ids: list[str] = []

        def fill_component(component: Json) -> Json:
            submitted = {key: component[key] for key in ("type", "id", "custom_id") if key in component}
            if "components" in component:
                submitted["components"] = [fill_component(child) for child in component["components"]]
            elif "component" in component:
                submitted["component"] = fill_component(component["component"])
            elif "custom_id" in component:
                value = values.get(component["custom_id"], "")
                submitted["values" if isinstance(value, list) else "value"] = value
                if component["type"] in limits.RESOLVED_COMPONENT_TYPES:
                    resolved_ids.extend(value)
            return submitted

        components = [fill_component(component) for component in modal_reply.modal["components"]]
        data = {
            "custom_id": modal_reply.modal["custom_id"],
            "components": components,
            "resolved": self.guild.build_resolved_data(resolved_ids),
        }
        # Discord.py listens for a modal only after its callback returns.
        await self.guild.discord.wait_until_events_read(self.guild)
        return await self._send_interaction(MODAL_SUBMIT, f"<{modal_reply.modal['title']}>", data, modal_reply.source)

    def _build_command_data(self, command: str, options: Json, focused: str | None = None) -> Json:
        discord = self.guild.discord
        if command not in discord.commands:
            raise LookupError(f"the bot has no /{command}")
        option_types = {option["name"]: option["type"] for option in discord.commands[command]}
        option_payloads: list[Json] = []
        for name, value in options.items():
            if name not in option_types:
                raise LookupError(f"/{command} has no option {name}")
            if isinstance(value, tuple):
                value = discord.upload_attachment(*value)
            option_payloads.append(
                {"name": name, "type": option_types[name], "value": getattr(value, "id", value)}
                | ({"focused": True} if name == focused else {})
            )
        resolved = self.guild.build_resolved_data(
            [option["value"] for option in option_payloads if option["type"] in (6, 7, 8, 9, 11)]
        )
        root, *path = command.split()
        for depth, name in enumerate(reversed(path)):
            option_payloads = [{"name": name, "type": 2 if depth else 1, "options": option_payloads}]
        return {"id": APP_ID, "name": root, "type": 1, "options": option_payloads, "resolved": resolved}

    async def _send_interaction(
        self, interaction_type: int, description: str, data: Json, source: FakeMessage | None = None
    ) -> InteractionRecord:
        guild, discord, token = self.guild, self.guild.discord, generate_snowflake()
        channel = guild.get_channel(source.body["channel_id"]) if source else guild.channel
        reply = discord.replies[token] = InteractionRecord(description, self, source, interaction_type, channel)
        await discord.dispatch_event(
            guild,
            "INTERACTION_CREATE",
            {
                "id": token,
                "token": token,
                "application_id": APP_ID,
                "type": interaction_type,
                "version": 1,
                "data": data,
                "guild_id": guild.id,
                "channel_id": channel["id"],
                "channel": channel,
                "context": 0,
                "member": self.member,
                "app_permissions": str(guild.compute_permissions(channel)),
                "locale": "en-GB",
                "attachment_size_limit": 10 << 20,
                "authorizing_integration_owners": {"0": guild.id},
            }
            | ({"message": source.payload} if source else {}),
        )
        try:
            await asyncio.wait_for(reply.answered.wait(), discord.response_timeout_seconds)
        except TimeoutError:
            if not (source and reply.original is source):  # a deferred update may send no edit
                discord.faults.append(f"{description}: no response")
        if discord.followup_wait_seconds:
            await asyncio.sleep(discord.followup_wait_seconds)
        return reply
