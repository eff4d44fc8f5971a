"""`/sector`: the star map, its links, and the factions and Planetary Traits of a sub-sector campaign."""

from bot.client import Voidfarer
from cogs.sector.commands import SectorCog


async def setup(bot: Voidfarer) -> None:
    await bot.add_cog(SectorCog(bot))
