"""The paginated list of Endeavours, and their section of the campaign's status screen."""

from bot.core.context import Context, Response
from bot.core.controls import StalenessPolicy, control_handler
from bot.core.screens import build_live_screen, screen_addition
from bot.ui import (
    SEPARATOR,
    PublicScreen,
    ScreenPart,
    SelectOption,
    format_omitted_count,
    format_subtext,
)
from cogs.endeavours.formatting import format_progress
from rules.crew import Role
from rules.endeavours.models import (
    Endeavour,
    EndeavourLedger,
)
from rules.game import Game
from rules.models import Campaign

ENDEAVOUR_PAGE_SIZE, MAX_STATUS_ENDEAVOURS = 8, 3


@control_handler("endeavour.list", Campaign, Role.ANYONE, StalenessPolicy.BROWSE)
def _show_list_page(ctx: Context, _: Campaign, page_index: int) -> Response:
    return build_list_screen(ctx.game, page_index)


@control_handler("endeavour.open", Campaign, Role.ANYONE, StalenessPolicy.BROWSE)
def _show_selected_endeavour(ctx: Context, _: Campaign, endeavour_id: str) -> Response:
    return build_live_screen(ctx.game, ctx.game.entities.require(Endeavour, endeavour_id), force_new_message=True)


def build_list_screen(game: Game, page_index: int) -> PublicScreen:
    page = game.entities.get_page(Endeavour, page_index, ENDEAVOUR_PAGE_SIZE)
    ledger = game.entities.get_singleton(EndeavourLedger)
    lines = []
    for endeavour in page.items:
        state = "current" if ledger.open[-1:] == [endeavour.id] else endeavour.state
        lines.append(t"**{endeavour.name}** · {state}\n{format_progress(game, endeavour)}")
    return PublicScreen(
        t"## Endeavours",
        lines or t"None yet. A GM begins one with /endeavour start.",
        f"{ledger.held_points:,} Achievement Points are held for the next Endeavour." if ledger.held_points else None,
        (
            format_subtext(
                f"Next Endeavour: {bonus.why}, {bonus.points:+} points for each {bonus.theme.title()} Objective"
            )
            for bonus in ledger.boons
        ),
        SEPARATOR,
        _show_selected_endeavour.build_select(
            game.campaign,
            "Show one…",
            [SelectOption(endeavour.id, endeavour.name, endeavour.state) for endeavour in page.items],
        ),
        _show_list_page.build_pager(game.campaign, page),
    )


@screen_addition(Campaign, order=10)
def _build_status_addition(game: Game, _: Campaign) -> ScreenPart:
    page = game.entities.get_page(Endeavour, 0, MAX_STATUS_ENDEAVOURS, open=True)
    overflow_line = format_omitted_count(page.item_count - len(page.items), " in /endeavour list")
    lines = [t"{format_progress(game, endeavour)} {endeavour.name}" for endeavour in page.items]
    return [SEPARATOR, t"**Endeavours**", lines, overflow_line] if lines else None
