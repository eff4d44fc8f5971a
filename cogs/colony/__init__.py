"""Colony commands, dashboard and history chart."""

from bot.client import Voidfarer
from cogs.colony.commands import ColonyCog


async def setup(bot: Voidfarer) -> None:
    await bot.add_cog(ColonyCog(bot))
