"""/endeavour: Endeavours and their Objectives, and the dynasty's standing."""

from bot.client import Voidfarer
from cogs.endeavours.commands import EndeavourCog


async def setup(bot: Voidfarer) -> None:
    await bot.add_cog(EndeavourCog(bot))
