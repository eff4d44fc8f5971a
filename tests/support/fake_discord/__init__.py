"""A fake Discord REST API and gateway on the loopback interface, with the real bot as a separate process.

It covers what an in-process simulator cannot: concurrent presses, load, several bot processes and `kill -9`. The bot
runs unchanged; `loopback/sitecustomize.py` redirects discord.py.

    async with FakeDiscord() as discord:
        guild = await discord.create_guild()
        reply = await guild.gm.run_command("warp travel", days=12)
        print(reply.text, discord.faults)

`discord.conditions` enables adverse behaviours of the real Discord.
"""

from tests.support.fake_discord.clients import FakeMessage, FakeUser, InteractionRecord
from tests.support.fake_discord.conditions import DiscordConditions
from tests.support.fake_discord.guilds import FakeGuild
from tests.support.fake_discord.payloads import (
    ADMIN_PERMISSIONS,
    APP_ID,
    ATTACH_FILES,
    AUTOCOMPLETE,
    BOT_USER,
    COMMAND,
    COMPONENT,
    FIXED_TIMESTAMP,
    FORUM,
    LOADING_FLAG,
    MODAL_SUBMIT,
    PLAYER_PERMISSIONS,
    SEND_MESSAGES,
    SEND_MESSAGES_IN_THREADS,
    UNKNOWN_MESSAGE,
    VIEW_CHANNEL,
    generate_snowflake,
)
from tests.support.fake_discord.rest import DiscordApiError
from tests.support.fake_discord.server import SITECUSTOMIZE_DIRECTORY, VOIDFARER_EXECUTABLE, FakeDiscord

__all__ = [
    "ADMIN_PERMISSIONS",
    "APP_ID",
    "ATTACH_FILES",
    "AUTOCOMPLETE",
    "BOT_USER",
    "COMMAND",
    "COMPONENT",
    "FIXED_TIMESTAMP",
    "FORUM",
    "LOADING_FLAG",
    "MODAL_SUBMIT",
    "PLAYER_PERMISSIONS",
    "SEND_MESSAGES",
    "SEND_MESSAGES_IN_THREADS",
    "SITECUSTOMIZE_DIRECTORY",
    "UNKNOWN_MESSAGE",
    "VIEW_CHANNEL",
    "VOIDFARER_EXECUTABLE",
    "DiscordApiError",
    "DiscordConditions",
    "FakeDiscord",
    "FakeGuild",
    "FakeMessage",
    "FakeUser",
    "InteractionRecord",
    "generate_snowflake",
]
