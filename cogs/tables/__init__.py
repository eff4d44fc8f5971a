"""`/table`: the campaign's own tables, changes to the built-in ones, and packs of content."""

from bot.client import Voidfarer
from cogs.tables.commands import TableCog


async def setup(bot: Voidfarer) -> None:
    await bot.add_cog(TableCog(bot))
