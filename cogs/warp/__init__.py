"""Warp voyage commands, live screen, voyage log and GM controls."""

from bot.client import Voidfarer
from cogs.warp.commands import WarpCog


async def setup(bot: Voidfarer) -> None:
    await bot.add_cog(WarpCog(bot))
