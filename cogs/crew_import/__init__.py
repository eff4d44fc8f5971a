"""`/crew import`: a whole character sheet from a file or pasted text."""

from bot.client import Voidfarer
from cogs.crew_import.commands import CrewImportCog


async def setup(bot: Voidfarer) -> None:
    await bot.add_cog(CrewImportCog(bot))
