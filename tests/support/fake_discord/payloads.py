"""Discord's constants, ids and user payloads."""

import itertools
import time
from typing import Any

from tests.support.limits import Json

APP_ID = "100000000000000001"
FIXED_TIMESTAMP = "2027-01-01T00:00:00+00:00"
LOADING_FLAG, UNKNOWN_MESSAGE = 1 << 7, 10008
PLAYER_PERMISSIONS = str(0x400 | 0x800 | 0x4000 | 0x8000 | 1 << 31 | 1 << 35 | 1 << 38)
ADMIN_PERMISSIONS = str((1 << 51) - 1)
COMMAND, COMPONENT, AUTOCOMPLETE, MODAL_SUBMIT = 2, 3, 4, 5
VIEW_CHANNEL, SEND_MESSAGES, ATTACH_FILES, SEND_MESSAGES_IN_THREADS = 1 << 10, 1 << 11, 1 << 15, 1 << 38
PUBLIC_THREAD, PRIVATE_THREAD, FORUM = 11, 12, 15
sequence_numbers = itertools.count(1)


def generate_snowflake(shard: int = 0) -> str:
    """Return a unique id with the current timestamp that maps to shard `shard` of 64."""
    return str(
        (int(time.time() * 1000) - 1420070400000) // 64 * 64 + shard % 64 << 22 | next(sequence_numbers) % (1 << 22)
    )


def build_user(user_id: str, name: str, **extra_fields: Any) -> Json:
    return {"id": user_id, "username": name, "global_name": name, "discriminator": "0", "avatar": None, **extra_fields}


def build_member(user: Json, permissions: str) -> Json:
    return {
        "user": user,
        "roles": [],
        "joined_at": FIXED_TIMESTAMP,
        "flags": 0,
        "deaf": False,
        "mute": False,
        "permissions": permissions,
    }


BOT_USER = build_user(APP_ID, "bot", bot=True)
