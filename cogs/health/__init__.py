"""`/crew heal`, `rest`, `harm`, `fear` and `condition`: harm and recovery."""

from bot.client import Voidfarer
from cogs.health.commands import HealthCog


async def setup(bot: Voidfarer) -> None:
    await bot.add_cog(HealthCog(bot))
