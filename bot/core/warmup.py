"""Start-up warm-up. Tables, models and textures are built lazily, so each is used once while the bot logs in."""

import asyncio
import gc
from collections.abc import Callable
from functools import partial
from typing import Any, cast

from discord import app_commands

from bot.core.commands import get_command_metadata, list_slash_commands
from bot.core.context import Context, Response
from bot.core.executor import log_exception
from bot.core.registry import Registry
from bot.db import journal
from bot.db.records import ChannelScope, WriteBatch
from bot.db.repository import Repository
from bot.ui import Screen, renderer
from rules.crew import Explorer
from rules.dice import Dice
from rules.entity import ENTITY_TYPES
from rules.game import Game

_PLACEHOLDER_ID = 1


async def warm_up_caches(tree: app_commands.CommandTree[Any], registry: Registry) -> None:
    """Run each warm-up handler in an in-memory campaign, build the entity models and tune garbage collection."""
    for command in list_slash_commands(tree):
        metadata = get_command_metadata(command)
        if metadata.warm_up_options is None:
            continue
        try:
            with registry.set_active():
                await _run_warm_up_handler(partial(metadata.handler, command.binding, **metadata.warm_up_options))
        except Exception:
            log_exception(f"The warm-up of /{command.qualified_name}")
    for entity_type in ENTITY_TYPES.values():
        entity_type.model_rebuild()
        await asyncio.sleep(0)
    gc.collect()
    gc.freeze()  # the surviving objects are permanent, so exclude them from later collections
    gc.set_threshold(gc.get_threshold()[0], 1)  # collect sooner: each message sent leaves reference cycles


async def warm_up_database(repository: Repository) -> None:
    """Open a reader's connection, and compile the query with which every action starts."""
    await repository.load_campaign(ChannelScope(_PLACEHOLDER_ID, (0, 0, 0)))


async def _run_warm_up_handler(handler: Callable[[Context], Response]) -> None:
    loaded_campaign = journal.record_new_campaign(
        WriteBatch(), _PLACEHOLDER_ID, _PLACEHOLDER_ID, can_manage_server=True
    )
    game = Game(loaded_campaign.snapshot, Dice(0), _PLACEHOLDER_ID)
    game.entities.add(Explorer(name="Explorer", user_id=_PLACEHOLDER_ID + 1))  # a fight needs one
    unused_dependency = cast("Any", None)  # a warm-up handler uses neither Discord nor the database
    ctx = Context(
        game, unused_dependency, ChannelScope(_PLACEHOLDER_ID, (0, 0, 0)), unused_dependency, loaded_campaign, ""
    )
    for screen in handler(ctx), *ctx.followups:
        if isinstance(screen, Screen):
            await renderer.render_screen(screen, lambda target: target.control_name, asyncio.Lock())
    await asyncio.sleep(0)
