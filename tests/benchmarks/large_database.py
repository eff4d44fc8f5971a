"""Populates a benchmark's database while the bot is idle."""

import asyncio
from contextlib import asynccontextmanager

from bot.db import journal
from bot.db.records import ChannelScope, WriteBatch
from bot.db.repository import Repository
from rules.dice import Dice
from rules.game import Game
from rules.treasure import creation
from rules.treasure.generator import TreasureRequest
from rules.worlds import generator
from rules.worlds.editor import create_world_entity
from tests.support.database import insert_campaign

SYSTEM_COUNT, JOURNAL_ENTRY_COUNT, ITEM_COUNT, GUILD_COUNT = 2000, 100_000, 900, 10_000


@asynccontextmanager
async def open_repository(discord):
    repository = Repository(f"sqlite:///{discord.working_directory}/bot.db")
    try:
        yield repository
    finally:
        await repository.close()


async def populate_large_campaign(discord, guild, entry_count=JOURNAL_ENTRY_COUNT):
    """Add SYSTEM_COUNT systems, ITEM_COUNT items and `entry_count` journal entries to the campaign of `guild`."""
    async with open_repository(discord) as repository:
        loaded_campaign = await repository.load_campaign(ChannelScope(int(guild.id), (1, 1, 0)))
        batch, dice = WriteBatch(), Dice()
        loaded_campaign.snapshot.is_complete = True
        game = Game(loaded_campaign.snapshot, dice)
        for _ in range(SYSTEM_COUNT):
            create_world_entity(game, generator.generate_system(dice), "")
        creation.grant_treasure(game, TreasureRequest(), ITEM_COUNT)
        journal.record_action(batch, loaded_campaign, game, "Charting", is_irreversible=True)
        for number in range(entry_count):
            game = Game(loaded_campaign.snapshot, dice)
            game.log_change("Morale", 100, 100 - number % 10, dice.roll_formula("1d10"), reason="a long watch")
            journal.record_action(batch, loaded_campaign, game, "A long watch")
        await repository.save_batch(batch)


async def insert_other_campaigns(discord):
    """Insert a campaign for each of GUILD_COUNT other guilds."""
    async with open_repository(discord) as repository:
        for first_guild_id in range(1, GUILD_COUNT, 500):
            await asyncio.gather(
                *(insert_campaign(repository, guild_id) for guild_id in range(first_guild_id, first_guild_id + 500))
            )
