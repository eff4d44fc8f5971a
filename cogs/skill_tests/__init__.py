"""`/test` and `/crew call`."""

from bot.client import Voidfarer
from cogs.skill_tests.commands import CrewCallCog, SkillTestCog


async def setup(bot: Voidfarer) -> None:
    await bot.add_cog(SkillTestCog(bot))
    await bot.add_cog(CrewCallCog(bot))
