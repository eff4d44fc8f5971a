"""The command tree and the registry, for tests that need no running bot."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from functools import cache

from bot.client import Voidfarer
from bot.core.commands import list_slash_commands


@cache
def load_offline_client():
    """Return a client with every feature loaded. It never connects to Discord or to its database."""

    async def create_client():
        client = Voidfarer("sqlite:///unused.db", backup_days=7)
        await client.load_features()
        return client

    with ThreadPoolExecutor(1) as pool:  # the caller's thread may be running an event loop
        return pool.submit(asyncio.run, create_client()).result()


def load_registry():
    return load_offline_client().registry


def load_commands_by_name():
    return {command.qualified_name: command for command in list_slash_commands(load_offline_client().tree)}
