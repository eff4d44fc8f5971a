"""`/crew`: crew membership and explorer sheets."""

from bot.client import Voidfarer
from cogs.crew.commands import CrewCog
from cogs.crew.officer_commands import OfficerCog


async def setup(bot: Voidfarer) -> None:
    await bot.add_cog(CrewCog(bot))
    await bot.add_cog(OfficerCog(bot))
