"""`/npc`: people and factions."""

from bot.client import Voidfarer
from cogs.npcs.commands import NpcCog


async def setup(bot: Voidfarer) -> None:
    await bot.add_cog(NpcCog(bot))
