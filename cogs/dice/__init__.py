"""`/roll`."""

from bot.client import Voidfarer
from cogs.dice.commands import DiceCog


async def setup(bot: Voidfarer) -> None:
    await bot.add_cog(DiceCog(bot))
