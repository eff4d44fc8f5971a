"""Commands and screens for star systems, worlds and creatures, in GM and player versions."""

from bot.client import Voidfarer
from cogs.explore.commands import ExploreCog
from cogs.explore.surface_commands import SurfaceCog


async def setup(bot: Voidfarer) -> None:
    await bot.add_cog(ExploreCog(bot))
    await bot.add_cog(SurfaceCog(bot))
