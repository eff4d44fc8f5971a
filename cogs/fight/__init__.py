"""Personal combat: `/fight`, the fight's live screen and its image."""

from bot.client import Voidfarer
from cogs.fight.commands import FightCog


async def setup(bot: Voidfarer) -> None:
    await bot.add_cog(FightCog(bot))
