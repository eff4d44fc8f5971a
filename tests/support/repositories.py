"""Using a repository directly, without a Discord client."""

from contextlib import asynccontextmanager

from bot.db import journal
from bot.db.records import ChannelScope, WriteBatch
from bot.db.repository import Repository
from rules.dice import Dice
from rules.game import Game


@asynccontextmanager
async def open_repository(url):
    repository = Repository(url)
    try:
        await repository.migrate_schema()
        yield repository
    finally:
        await repository.close()


async def build_earnings_batch(repository, guild_id, amount):
    loaded_campaign, write_batch = await repository.load_campaign(ChannelScope(guild_id, (1, 1, 0))), WriteBatch()
    game = Game(loaded_campaign.snapshot, Dice())
    game.dynasty.wealth += amount
    journal.record_action(write_batch, loaded_campaign, game, "Earnings")
    return write_batch


async def get_wealth(repository, guild_id):
    return Game((await repository.load_campaign(ChannelScope(guild_id, (1, 1, 0)))).snapshot, Dice()).dynasty.wealth
