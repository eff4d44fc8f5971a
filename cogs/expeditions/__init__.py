"""/explore expedition, danger and foe: planetside adventures."""

from bot.client import Voidfarer
from cogs.expeditions.commands import ExpeditionCog


async def setup(bot: Voidfarer) -> None:
    await bot.add_cog(ExpeditionCog(bot))
