"""`/campaign`: status, log, undo, settings, import and export, and GM adjustments."""

from bot.client import Voidfarer
from cogs.campaign.book_commands import BookCog
from cogs.campaign.commands import CampaignCog
from cogs.campaign.story_commands import StoryCog


async def setup(bot: Voidfarer) -> None:
    await bot.add_cog(CampaignCog(bot))
    await bot.add_cog(BookCog(bot))
    await bot.add_cog(StoryCog(bot))
