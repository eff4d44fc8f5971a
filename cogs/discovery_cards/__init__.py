"""Commands, screens and images of the discovery site card game."""

from bot.client import Voidfarer
from cogs.discovery_cards.commands import DiscoveryCog


async def setup(bot: Voidfarer) -> None:
    await bot.add_cog(DiscoveryCog(bot))
