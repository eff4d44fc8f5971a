"""`/crew inbox` and `/crew away`: play by post."""

from bot.client import Voidfarer
from cogs.inbox.commands import InboxCog


async def setup(bot: Voidfarer) -> None:
    await bot.add_cog(InboxCog(bot))
