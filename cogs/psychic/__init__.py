"""`/psychic`: psychic powers and astropathic messages."""

from bot.client import Voidfarer
from cogs.psychic.commands import PsychicCog


async def setup(bot: Voidfarer) -> None:
    await bot.add_cog(PsychicCog(bot))
