"""The `/help` command."""

from bot.client import Voidfarer
from cogs.help.commands import HelpCog


async def setup(bot: Voidfarer) -> None:
    await bot.add_cog(HelpCog(bot))
