"""The public summary of what a group has entered."""

from bot.core.setup_plan import SetupSummaryDeclaration
from bot.ui import PublicScreen, format_subtext
from cogs.campaign.status_views import build_post_button
from rules.colony.models import Colony
from rules.game import Game
from rules.treasure.models import TreasureItem

MAX_LISTED_COLONIES = 8


def _build_setup_summary(game: Game) -> PublicScreen:
    item_count = game.entities.get_page(TreasureItem, 0, 1, public=True).item_count
    colony_names = list(game.entities.get_names(Colony, public=True, open=True).values())
    omitted_count = len(colony_names) - MAX_LISTED_COLONIES
    colony_text = ", ".join(colony_names[:MAX_LISTED_COLONIES]) + f" and {omitted_count} more" * (omitted_count > 0)
    return PublicScreen(
        t"### Set-up so far",
        t"**Explorers** {', '.join(explorer.name for explorer in game.crew)}" if game.crew else None,
        t"**Items** {item_count:,}" if item_count else None,
        t"**Colonies** {colony_text}" if colony_names else None,
        format_subtext("This message is updated as more is entered."),
        format_subtext("For details, use /crew sheet, /treasure hold or /colony show."),
    )


SETUP_SUMMARY = SetupSummaryDeclaration(_build_setup_summary, build_post_button)
