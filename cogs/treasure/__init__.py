"""`/treasure`: generating items and tracking who holds them."""

from bot.client import Voidfarer
from cogs.treasure.commands import TreasureCog
from cogs.treasure.gm_commands import TreasureSettingsCog


async def setup(bot: Voidfarer) -> None:
    await bot.add_cog(TreasureCog(bot))
    await bot.add_cog(TreasureSettingsCog(bot))
