"""A fake guild: its channels, threads and members, and the bot's permissions in them."""

import itertools
from typing import TYPE_CHECKING

from tests.support.fake_discord.clients import FakeMessage, FakeUser
from tests.support.fake_discord.payloads import (
    ADMIN_PERMISSIONS,
    ATTACH_FILES,
    BOT_USER,
    FIXED_TIMESTAMP,
    FORUM,
    PLAYER_PERMISSIONS,
    PRIVATE_THREAD,
    PUBLIC_THREAD,
    SEND_MESSAGES,
    SEND_MESSAGES_IN_THREADS,
    VIEW_CHANNEL,
    build_member,
    generate_snowflake,
)
from tests.support.limits import Json

if TYPE_CHECKING:
    from tests.support.fake_discord.server import FakeDiscord


_guild_numbers = itertools.count()


class FakeGuild:
    """A guild with one channel in a category, a GM with administrator permissions, four players and a bystander."""

    def __init__(self, discord: FakeDiscord) -> None:
        self.discord, self.id = discord, generate_snowflake(shard=next(_guild_numbers))
        self.category = {
            "id": generate_snowflake(),
            "type": 4,
            "name": "games",
            "position": 0,
            "guild_id": self.id,
            "parent_id": None,
            "permission_overwrites": [],
            "permissions": PLAYER_PERMISSIONS,
        }
        self.channel = self.category | {
            "id": generate_snowflake(),
            "type": 0,
            "name": "game",
            "parent_id": self.category["id"],
        }
        self.channels = [self.channel, self.category]
        self.role = {"id": self.id, "name": "@everyone", "permissions": PLAYER_PERMISSIONS, "position": 0}
        self.gm, self.bystander = FakeUser(self, "gm", ADMIN_PERMISSIONS), FakeUser(self, "bystander")
        self.players = [FakeUser(self, f"player{number}") for number in range(1, 5)]
        self.people = [self.gm, *self.players, self.bystander]
        self.messages: list[FakeMessage] = []
        self.threads: list[Json] = []
        self.denied_permissions: dict[str, int] = {}  # the bot's, by channel id
        self.joined_thread_ids: set[str] = set()  # the private threads that the bot was added to
        self.is_cached = True  # whether the gateway sends its GUILD_CREATE

    def get_channel(self, channel_id: str) -> Json:
        return next(channel for channel in (*self.channels, *self.threads) if channel["id"] == channel_id)

    async def create_channel(self, channel_type: int = 0, *, in_category: bool = True) -> Json:
        """Create a channel and make it the current one."""
        parent_id = self.category["id"] if in_category else None
        self.channel = self.category | {
            "id": generate_snowflake(),
            "type": channel_type,
            "name": "more",
            "parent_id": parent_id,
        }
        self.channels.append(self.channel)
        self.discord.register_channel(self, self.channel)
        if self.is_cached:
            await self.discord.dispatch_event(self, "CHANNEL_CREATE", self.channel)
        return self.channel

    def create_thread(self, parent: Json | None = None, *, private: bool = False) -> Json:
        """Create a thread, or a post if `parent` is a forum, and make it the current channel."""
        self.channel = {
            "id": generate_snowflake(),
            "type": PRIVATE_THREAD if private else PUBLIC_THREAD,
            "name": "thread",
            "guild_id": self.id,
            "parent_id": (parent or self.channel)["id"],
            "owner_id": self.gm.id,
            "message_count": 0,
            "member_count": len(self.people),
            "thread_metadata": {"archived": False, "auto_archive_duration": 1440, "archive_timestamp": FIXED_TIMESTAMP},
        }
        self.threads.append(self.channel)
        self.discord.register_channel(self, self.channel)
        return self.channel

    async def create_forum_post(self) -> Json:
        return self.create_thread(await self.create_channel(FORUM))

    def deny_permissions(self, permissions: int) -> None:
        """Deny the bot `permissions` in the current channel. Denying VIEW_CHANNEL makes it a private channel."""
        self.denied_permissions[self.channel["id"]] = permissions

    def compute_permissions(self, channel: Json) -> int:
        """Return the bot's permissions in `channel`, with implicit denials but ignoring thread membership."""
        is_thread = channel in self.threads
        denied = self.denied_permissions.get(channel["parent_id" if is_thread else "id"], 0)
        permissions = int(self.discord.permissions) & ~denied
        if not permissions & VIEW_CHANNEL:
            return 0
        can_send = permissions & (SEND_MESSAGES_IN_THREADS if is_thread else SEND_MESSAGES)
        return permissions if can_send else permissions & ~ATTACH_FILES

    def has_access(self, channel: Json) -> bool:
        is_excluded = channel["type"] == PRIVATE_THREAD and channel["id"] not in self.joined_thread_ids
        return bool(self.compute_permissions(channel)) and not is_excluded

    def build_payload(self) -> Json:
        return {
            "id": self.id,
            "name": "table",
            "owner_id": self.gm.id,
            "unavailable": False,
            "member_count": 7,
            "roles": [self.role],
            "channels": self.channels,
            "members": [build_member(BOT_USER, PLAYER_PERMISSIONS)],
        }

    def build_resolved_data(self, ids: list[str]) -> Json:
        """Return the `resolved` objects for `ids` only, because discord.py substitutes them for any equal value."""
        objects_by_type = {
            "users": {user.id: user.member["user"] for user in self.people},
            "roles": {self.id: self.role},
            "members": {user.id: user.member for user in self.people},
            "channels": {channel["id"]: channel for channel in self.channels},
            "attachments": self.discord.attachments,
        }
        return {
            object_type: matches
            for object_type, objects in objects_by_type.items()
            if (matches := {object_id: objects[object_id] for object_id in ids if object_id in objects})
        }
