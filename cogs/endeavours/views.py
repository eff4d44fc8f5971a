"""An Endeavour's live screen."""

from bot.core.context import Context, Response
from bot.core.controls import control_handler
from bot.core.screens import public_screen
from bot.decisions import build_decision_panel, build_gm_button, run_and_respond
from bot.ui import SEPARATOR, SUCCESS, Accent, PublicScreen, ScreenPart, format_events
from cogs.endeavours.formatting import format_summary
from rules.crew import Role
from rules.endeavours import services
from rules.endeavours.models import Endeavour
from rules.game import Game


def build_complete_button(game: Game, endeavour: Endeavour) -> ScreenPart:
    """Return the Complete button if `endeavour` has enough points and no pending decision, else None."""
    can_complete = (
        endeavour.open and not endeavour.waiting and endeavour.points >= services.get_required_points(game, endeavour)
    )
    return handle_endeavour_completion.build_button(endeavour, "Complete", style=SUCCESS) if can_complete else None


@public_screen(Endeavour)
def _build_endeavour_screen(game: Game, endeavour: Endeavour) -> PublicScreen:
    accent = {"open": Accent.GOLD, "complete": Accent.GOOD, "abandoned": Accent.SECRET}[endeavour.state]
    return PublicScreen(
        t"## {endeavour.name}",
        format_summary(game, endeavour),
        SEPARATOR,
        format_events(game, endeavour.recent, limit=5),
        build_decision_panel(game, endeavour),
        build_complete_button(game, endeavour),
        build_gm_button(endeavour) if endeavour.open or endeavour.waiting else None,
        accent=accent,
    )


@control_handler("endeavour.complete", Endeavour, Role.GM)
def handle_endeavour_completion(ctx: Context, endeavour: Endeavour) -> Response:
    return run_and_respond(ctx, endeavour, *services.complete_endeavour(ctx.game, endeavour))
