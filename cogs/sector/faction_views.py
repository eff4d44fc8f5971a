"""The list of factions, and the screen of one faction with its worlds."""

from bot.core.context import Context, Response
from bot.core.controls import StalenessPolicy, control_handler
from bot.ui import (
    SEPARATOR,
    PrivateScreen,
    SelectOption,
    format_events,
    format_subtext,
    get_explorer_name,
    join_markdown,
    mark_if_hidden,
)
from cogs.sector.autocomplete import NO_FACTIONS_MESSAGE
from cogs.sector.formatting import format_faction_name, format_world_entry
from cogs.sector.world_views import build_world_option, open_world
from rules.crew import Role
from rules.game import Game
from rules.models import Campaign
from rules.pagination import Page
from rules.sector.models import Faction, list_factions, list_known_worlds

WORLD_PAGE_SIZE = 12


def format_balances(faction: Faction) -> str:
    supply_text = f" · {faction.supply} for repairs" if faction.supply else ""
    return f"Armoury {faction.armoury:,} · Honour {faction.honour:,}{supply_text}"


def format_faction_player(game: Game, faction: Faction) -> str:
    return f"Run by {get_explorer_name(game, faction.player) if faction.player else 'the GM'}"


def build_faction_list_screen(game: Game) -> PrivateScreen:
    ranked_factions = sorted(list_factions(game), key=lambda faction: -faction.honour)
    return PrivateScreen(
        t"## Factions",
        [
            [
                t"### {format_faction_name(faction.badge, faction.name)}",
                format_balances(faction),
                format_subtext(format_faction_player(game, faction)),
            ]
            for faction in ranked_factions
        ]
        or NO_FACTIONS_MESSAGE,
        _show_faction.build_select(
            game.campaign,
            "Open one…",
            [SelectOption(faction.id, faction.name, format_balances(faction)) for faction in ranked_factions],
        ),
    )


def build_faction_screen(game: Game, faction: Faction, page_index: int) -> PrivateScreen:
    all_worlds = list_known_worlds(game)
    page = Page.from_items(
        [named_world for named_world in all_worlds if named_world.world.controller == faction.id],
        page_index,
        WORLD_PAGE_SIZE,
    )
    home = next((named_world for named_world in all_worlds if named_world.world.id == faction.home), None)
    pending_choice_worlds = [
        named_world
        for named_world in page.items
        if named_world.world.may_choose
        or (named_world.world.trait_row and named_world.world.trait_row.kinds and not named_world.world.speciality)
    ]
    notes = [
        format_faction_player(game, faction),
        "Knight Household" * faction.household,
        f"Home: {mark_if_hidden(home.name, home.hidden)}" if home else None,
    ]
    return PrivateScreen(
        format_events(game, game.events, include_secrets=game.is_gm, limit=10),
        SEPARATOR,
        t"## {format_faction_name(faction.badge, faction.name)}",
        t"**{format_balances(faction)}**",
        format_subtext(join_markdown(" · ", notes)),
        SEPARATOR,
        [format_world_entry(named_world) for named_world in page.items] or "It holds no known world.",
        format_subtext(
            f"Open to choose a trait: {', '.join(named_world.name for named_world in pending_choice_worlds)}"
        )
        if pending_choice_worlds
        else None,
        open_world.build_select(
            game.campaign, "Open a world…", [build_world_option(named_world) for named_world in page.items]
        ),
        _show_faction_page.build_pager(faction, page),
    )


@control_handler("sector.faction", Campaign, Role.ANYONE, StalenessPolicy.BROWSE)
def _show_faction(ctx: Context, campaign: Campaign, faction_id: str) -> Response:
    return build_faction_screen(ctx.game, ctx.game.entities.require(Faction, faction_id), 0)


@control_handler("sector.holdings", Faction, Role.ANYONE, StalenessPolicy.BROWSE)
def _show_faction_page(ctx: Context, faction: Faction, page_index: int) -> Response:
    return build_faction_screen(ctx.game, faction, page_index)
