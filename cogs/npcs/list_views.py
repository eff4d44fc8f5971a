"""The public screen of an NPC, the list of NPCs, and their lines on the screens of their locations."""

from bot.core.context import Context, Response
from bot.core.controls import StalenessPolicy, control_handler
from bot.core.screens import public_screen, screen_addition
from bot.shared.export_button import build_export_button
from bot.ui import (
    LOCK_EMOJI,
    PrivateScreen,
    PublicScreen,
    ScreenPart,
    SelectOption,
    format_omitted_count,
    format_subtext,
    mark_if_hidden,
)
from cogs.npcs.formatting import format_details, format_summary
from cogs.npcs.gm_views import build_npc_gm_screen, show_gm_screen
from rules.crew import Role
from rules.game import Game
from rules.models import Campaign
from rules.name_resolver import resolve_entity
from rules.npcs.models import Npc
from rules.npcs.services import format_standings
from rules.worlds.models import StarSystem, WorldPartSummary, get_ref_entity_id
from rules.worlds.named_locations import find_location
from rules.worlds.repository import prefetch_refs

NPC_PAGE_SIZE, MAX_NPCS_AT_LOCATION = 10, 5


@public_screen(Npc)
def _build_npc_screen(game: Game, npc: Npc) -> PublicScreen:
    return PublicScreen(
        format_details(game, npc, include_secrets=False),
        build_export_button(npc),
        show_gm_screen.build_button(npc, "GM", emoji=LOCK_EMOJI),
    )


def build_list_screen(game: Game, page_index: int) -> PrivateScreen:
    page = game.entities.get_page(Npc, page_index, NPC_PAGE_SIZE, public=None if game.is_gm else True)
    prefetch_refs(game, (npc.location for npc in page.items))
    options = [
        SelectOption(
            npc.id, mark_if_hidden(npc.name, not npc.revealed), format_summary(game, npc, include_secrets=game.is_gm)
        )
        for npc in page.items
    ]
    return PrivateScreen(
        t"## People and factions",
        [(t"**{option.label}**", format_subtext(option.description)) for option in options]
        or "Nobody yet. A GM records one with /npc add.",
        _show_selected_npc.build_select(game.campaign, "Show one…", options),
        _show_list_page.build_pager(game.campaign, page),
    )


@control_handler("npc.list", Campaign, Role.ANYONE, StalenessPolicy.BROWSE)
def _show_list_page(ctx: Context, _: Campaign, page_index: int) -> Response:
    return build_list_screen(ctx.game, page_index)


@control_handler("npc.open", Campaign, Role.ANYONE, StalenessPolicy.BROWSE)
def _show_selected_npc(ctx: Context, campaign: Campaign, npc_id: str) -> Response:
    npc = resolve_entity(ctx.game, Npc, npc_id)
    if ctx.game.is_gm:
        return build_npc_gm_screen(ctx.game, npc)
    return PrivateScreen(
        format_details(ctx.game, npc, include_secrets=False),
        _show_list_page.build_button(campaign, "Back to the list", 0),
    )


def _format_residents(npcs: list[Npc]) -> ScreenPart:
    names = ", ".join(f"{npc.name} ({format_standings(npc)})" for npc in npcs[:MAX_NPCS_AT_LOCATION])
    omitted_line = format_omitted_count(len(npcs) - MAX_NPCS_AT_LOCATION, ": see /npc list")
    return [t"**People and factions** {names}", omitted_line] if npcs else None


@screen_addition(WorldPartSummary, order=15)
def _build_place_addition(game: Game, place: WorldPartSummary) -> ScreenPart:
    npcs = game.entities.find_all(Npc, parent=get_ref_entity_id(place.id), public=True)
    return _format_residents([npc for npc in npcs if npc.location == place.id])


@screen_addition(StarSystem, order=15)
def _build_system_addition(game: Game, system: StarSystem) -> ScreenPart:
    npcs = game.entities.find_all(Npc, parent=system.id, public=True)
    return _format_residents([npc for npc in npcs if find_location(game, npc.location, include_hidden=False)])
