"""Void battles: `/battle`, the battle's live screen and its map."""

from bot.client import Voidfarer
from cogs.battle.commands import BattleCog


async def setup(bot: Voidfarer) -> None:
    await bot.add_cog(BattleCog(bot))
