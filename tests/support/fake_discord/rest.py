"""The REST API: interaction callbacks, webhooks and channel messages."""

import json
import time
from typing import Any

from aiohttp import web

from tests.support import limits
from tests.support.fake_discord.clients import FakeMessage, InteractionRecord
from tests.support.fake_discord.guilds import FakeGuild
from tests.support.fake_discord.network import build_response
from tests.support.fake_discord.payloads import (
    APP_ID,
    ATTACH_FILES,
    BOT_USER,
    COMMAND,
    FIXED_TIMESTAMP,
    LOADING_FLAG,
    MODAL_SUBMIT,
    SEND_MESSAGES,
    SEND_MESSAGES_IN_THREADS,
    UNKNOWN_MESSAGE,
    generate_snowflake,
)
from tests.support.limits import EPHEMERAL, Json


class RestApiMixin:
    """The HTTP handlers of FakeDiscord, which owns the state that they use."""

    async def _handle_download(self, request: web.Request) -> web.Response:
        return web.Response(body=self._uploads[request.match_info["id"]])

    async def _handle_api_request(self, request: web.Request) -> web.Response:
        body: Any = {}
        files: dict[str, bytes] = {}
        if request.content_type.startswith("multipart"):
            async for part in await request.multipart():
                if part.name == "payload_json":
                    body = json.loads(await part.read())
                else:
                    files[part.filename] = bytes(await part.read())
        elif request.can_read_body:
            body = await request.json()
        path = request.match_info["path"].split("/")
        byte_count = len(json.dumps(body)) + sum(map(len, files.values()))
        await self.network.transmit_bytes(self.conditions, byte_count)
        self.requests.append((request.method, request.match_info["path"]))
        if (rejection := self.network.check_rate_limit(self.conditions, request.method, path)) is not None:
            return rejection
        for injected_error in self.injected_errors:
            if injected_error[0] in request.path:
                self.injected_errors.remove(injected_error)
                return build_response(injected_error[1], {"code": injected_error[2], "message": "injected error"})
        try:
            self._check_permissions(request.method, path, files)
            return build_response(200, self._route_request(request.method, path, body, files))
        except ForbiddenError as denial:
            self.denials.append(denial.args[0])
            return build_response(403, {"code": denial.args[1], "message": denial.args[0]})
        except DiscordApiError as error:
            if request.transport:  # the bot has not abandoned the request
                self.faults.append(error.args[0])
            status = 404 if error.args[1] in (UNKNOWN_MESSAGE, 10015, 10062) else 400
            return build_response(status, {"code": error.args[1], "message": error.args[0]})

    def _check_permissions(self, method: str, path: list[str], files: dict[str, bytes]) -> None:
        match path:
            case ["channels", channel_id, *_] if guild := self._guilds_by_channel_id.get(channel_id):
                channel = guild.get_channel(channel_id)
                if not guild.has_access(channel):
                    raise ForbiddenError("Missing Access", 50001)
                required_permissions = ATTACH_FILES if files else 0
                if method == "POST":
                    required_permissions |= SEND_MESSAGES_IN_THREADS if channel in guild.threads else SEND_MESSAGES
            case ["interactions" | "webhooks", _, token, *_] if files and self.conditions.replies_need_attach_files:
                reply = self.replies[token]
                guild, channel, required_permissions = reply.person.guild, reply.channel, ATTACH_FILES
            case _:
                return
        if required_permissions & ~guild.compute_permissions(channel):
            raise ForbiddenError("Missing Permissions", 50013)

    def _route_request(self, method: str, path: list[str], body: Any, files: dict[str, bytes]) -> Any:
        match method, path:
            case "POST", ["interactions", _, token, "callback"]:
                return self._handle_interaction_callback(token, body["type"], body.get("data") or {}, files)
            case "POST", ["webhooks", _, token]:
                reply = self.replies[token]
                if not reply.acknowledged:
                    raise DiscordApiError(f"{reply.description}: a follow-up before the first response", 10015)
                if reply.original and reply.original.body["flags"] & LOADING_FLAG:
                    if body.get("flags", 0) & EPHEMERAL and reply.original.private_to is None:
                        self.faults.append(
                            f"{reply.description}: a private follow-up to a public defer is shown to all"
                        )
                    return self._edit_message(reply.original, body, files, reply).payload
                return self._create_message(reply.person.guild, body, files, reply).payload
            case _, ["webhooks", _, token, "messages", message_id]:
                reply = self.replies[token]
                if not reply.acknowledged:
                    raise DiscordApiError(f"{reply.description}: an edit before the first response", 10015)
                message = reply.original if message_id == "@original" else self._messages.get(message_id)
                return self._handle_message_request(method, message, body, files, reply)
            case "POST", ["channels", channel_id, "messages"]:
                return self._create_message(
                    self._guilds_by_channel_id[channel_id], body, files, channel_id=channel_id
                ).payload
            case _, ["channels", _, "messages", message_id]:
                message = self._messages.get(message_id)
                if message and message.private_to:
                    message = None
                return self._handle_message_request(
                    method, message, body, files, self._deferred_updates.pop(message, None)
                )
            case "GET", ["channels", channel_id] if channel_id in self._guilds_by_channel_id:
                return self._guilds_by_channel_id[channel_id].get_channel(channel_id)
            case "GET", ["users", "@me"]:
                return BOT_USER
            case "GET", ["users", user_id] | ["guilds", _, "members", user_id]:
                for person in (
                    user for guild in self._guilds_by_channel_id.values() for user in guild.people if user.id == user_id
                ):
                    return person.member["user"] if path[0] == "users" else person.member
            case "GET", ["oauth2", "applications", "@me"] | ["applications", "@me"]:
                return {
                    "id": APP_ID,
                    "name": "bot",
                    "description": "",
                    "icon": None,
                    "bot_public": True,
                    "bot_require_code_grant": False,
                    "owner": BOT_USER,
                    "verify_key": "",
                    "flags": 0,
                }
            case "GET", ["gateway", "bot"]:
                return {
                    "url": f"ws://{self.address}/gateway",
                    "shards": 1,
                    "session_start_limit": {"total": 1000, "remaining": 1000, "reset_after": 0, "max_concurrency": 1},
                }
            case "GET" | "PUT", ["applications", *_, "commands"]:
                if method == "PUT":
                    self._sync_commands(body)
                return self._command_tree
        raise DiscordApiError(f"FakeDiscord has no route {method} /{'/'.join(path)}", 0)

    def _sync_commands(self, tree: list[Json]) -> None:
        _raise_for_violations("command sync", list(limits.check_command_tree(tree)))
        self.sync_count += 1
        self._command_tree = [
            {"description": "", **command_json, "id": generate_snowflake(), "application_id": APP_ID, "version": "1"}
            for command_json in tree
        ]
        pending = [(command["name"], command) for command in tree if command.get("type", 1) == 1]
        self.commands = {}
        for name, node in pending:
            children = [option for option in node.get("options", []) if option["type"] in (1, 2)]
            pending += [(f"{name} {child['name']}", child) for child in children]
            if not children:
                self.commands[name] = node.get("options", [])

    def _handle_interaction_callback(self, token: str, callback_type: int, body: Json, files: dict[str, bytes]) -> Json:
        reply = self.replies[token]
        if reply.acknowledged:
            raise DiscordApiError(f"{reply.description}: acknowledged twice", 40060)
        if time.perf_counter() - reply.sent_at > 3:
            raise DiscordApiError(f"{reply.description}: acknowledged after more than 3 s", 10062)
        match callback_type:
            case 4:
                reply.original = self._create_message(reply.person.guild, body, files, reply)
            case 5:
                reply.original = self._create_message(
                    reply.person.guild, {"flags": body.get("flags", 0) | LOADING_FLAG}, {}, reply
                )
            case 6 | 7:
                if reply.source is None:
                    raise DiscordApiError(f"{reply.description}: there is no message to update", 50035)
                reply.original = (
                    self._edit_message(reply.source, body, files, reply) if callback_type == 7 else reply.source
                )
                if callback_type == 6:  # the update may also come as a plain edit of the message
                    self._deferred_updates[reply.source] = reply
            case 8:
                _raise_for_violations(reply.description, list(limits.check_choices(body)))
                reply.choices = body["choices"]
                reply.record_response()
            case 9:
                if reply.kind == MODAL_SUBMIT:
                    raise DiscordApiError(f"{reply.description}: a modal cannot open another", 50035)
                _raise_for_violations(reply.description, list(limits.check_modal(body)))
                if self.conditions.modals_cached_by_id:
                    body = reply.person.cached_modals.setdefault(body["custom_id"], body)
                reply.modal = body
                reply.record_response()
        reply.acknowledged, reply.callback_type = True, callback_type
        message = reply.original
        if message is None:
            return {"interaction": {"id": token, "type": COMMAND}}
        return {
            "resource": {"type": callback_type, "message": message.payload},
            "interaction": {
                "id": token,
                "type": COMMAND,
                "response_message_id": message.body["id"],
                "response_message_loading": callback_type == 5,
                "response_message_ephemeral": message.private_to is not None,
            },
        }

    def _handle_message_request(
        self,
        method: str,
        message: FakeMessage | None,
        body: Json,
        files: dict[str, bytes],
        reply: InteractionRecord | None = None,
    ) -> Json:
        if message is None or message.body["id"] not in self._messages:
            raise DiscordApiError(f"{method} of an unknown message", UNKNOWN_MESSAGE)
        if method == "DELETE":
            self.delete_message(message)
        return self._edit_message(message, body, files, reply).payload if method == "PATCH" else message.payload

    def _create_message(
        self,
        guild: FakeGuild,
        body: Json,
        files: dict[str, bytes],
        reply: InteractionRecord | None = None,
        channel_id: str = "",
    ) -> FakeMessage:
        flags = body.get("flags", 0)
        message = FakeMessage(
            guild,
            {
                "id": generate_snowflake(),
                "channel_id": channel_id or (reply.channel if reply else guild.channel)["id"],
                "type": 0,
                "author": BOT_USER,
                "timestamp": FIXED_TIMESTAMP,
                "edited_timestamp": None,
                "tts": False,
                "pinned": False,
                "mention_everyone": False,
                "mentions": [],
                "mention_roles": [],
                "content": "",
                "embeds": [],
                "components": [],
                "attachments": [],
                "flags": flags,
            },
            reply.person if reply and flags & EPHEMERAL else None,
        )
        if not flags & LOADING_FLAG:
            self._edit_message(message, body, files, reply)
        guild.messages.append(message)
        self._messages[message.body["id"]] = message
        return message

    def _edit_message(
        self, message: FakeMessage, body: Json, files: dict[str, bytes], reply: InteractionRecord | None
    ) -> FakeMessage:
        description, old_body = reply.description if reply else "channel message", message.body
        new_body = old_body | {
            key: body[key] or type(old_body[key])() for key in ("content", "embeds", "components") if key in body
        }
        new_body["flags"] = (old_body["flags"] | body.get("flags", 0) & ~EPHEMERAL) & ~LOADING_FLAG
        retained_ids = {str(entry["id"]) for entry in body.get("attachments", old_body["attachments"])}
        new_body["attachments"] = [entry for entry in old_body["attachments"] if entry["id"] in retained_ids] + [
            self._build_attachment_payload(generate_snowflake(), name, len(content)) for name, content in files.items()
        ]
        size_violations = [f"{name} is over 10 MiB" for name, content in files.items() if len(content) > 10 << 20]
        _raise_for_violations(description, [*limits.check_message(new_body), *size_violations])
        for number, component in enumerate(limits.walk_components(new_body["components"]), 1):
            component.setdefault("id", number)
        message.body = new_body
        message.selections.clear()
        message.files = {
            attachment["filename"]: (message.files | files)[attachment["filename"]]
            for attachment in new_body["attachments"]
        }
        allowed_mentions = set((body.get("allowed_mentions") or {"parse": ["everyone"]}).get("parse", []))
        # Labels and embeds never ping.
        mentionable_text = "\n".join(node.get("content", "") for node in (new_body, *message.parts))
        if "everyone" in allowed_mentions and ("@everyone" in mentionable_text or "@here" in mentionable_text):
            self.faults.append(f"{description}: pings everyone")
        if reply and body.keys() & {"content", "embeds", "components"}:
            reply.record_response(message)
        return message


class DiscordApiError(Exception):
    """An error response of the Discord API. `args` is `(message, error_code)`."""


class ForbiddenError(DiscordApiError):
    """A 403 response. The bot cannot always predict one, so it is recorded in `denials`, not `faults`."""


def _raise_for_violations(description: str, violations: list[str]) -> None:
    if violations:
        raise DiscordApiError(f"{description}: {'; '.join(violations)}", 50035)
