"""The GM's screen for putting a lone planet into a system."""

from dataclasses import dataclass

from bot.core.context import Context, Response
from bot.core.control_arguments import CompositeArgument
from bot.core.controls import StalenessPolicy, control_handler
from bot.ui import PRIMARY, Accent, PrivateScreen, SelectOption, format_subtext
from bot.ui.components import MAX_SELECT_OPTIONS
from cogs.explore.views import GM_AUDIENCE, NodeView, build_gm_node_screen, build_node_post, show_node
from rules.campaign.planet_placement import move_planet_to_system
from rules.crew import Role
from rules.pagination import Page
from rules.worlds import editor, generator, tables
from rules.worlds.models import LonePlanet, StarSystem
from rules.worlds.tables import Zone
from rules.worlds.tree import find_node


@dataclass(frozen=True)
class PlacementView(CompositeArgument):
    """The selected zone, and the page of the system list."""

    zone: Zone
    page_index: int = 0


@control_handler("explore.ask_place", LonePlanet, Role.GM, StalenessPolicy.BROWSE)
def open_placement(ctx: Context, planet: LonePlanet, view: PlacementView) -> Response:
    zone_options = [
        SelectOption(str(PlacementView(zone)), tables.load_system_tables().zones[zone].name, selected=zone == view.zone)
        for zone in tables.ZONES
    ]
    system_options = [SelectOption(*entry) for entry in ctx.game.entities.get_names(StarSystem).items()]
    page = Page.from_items(system_options, view.page_index, MAX_SELECT_OPTIONS)
    return PrivateScreen(
        t"### Put {planet.world.name} in a system",
        "Choose its zone, then its system. The ship can then sail there with /explore travel.",
        format_subtext("It keeps its climate, notes, colony and sites, and what the players know of it."),
        format_subtext("The players know this planet, so they will learn the system's name.")
        if planet.world.revealed
        else None,
        open_placement.build_select(planet, "Zone", zone_options),
        _place_planet.build_select(planet, "An existing system…", page.items, view.zone),
        open_placement.build_pager(planet, page, lambda index: PlacementView(view.zone, index)),
        _place_planet_in_new_system.build_button(planet, "Roll a new system", view.zone, style=PRIMARY),
        show_node.build_button(planet, "Cancel", NodeView(GM_AUDIENCE, planet.world.id)),
        accent=Accent.SECRET,
    )


@control_handler("explore.place", LonePlanet, Role.GM, StalenessPolicy.SHARED)
def _place_planet(ctx: Context, planet: LonePlanet, zone: Zone, system_id: str) -> Response:
    return _move_planet(ctx, planet, ctx.game.entities.require(StarSystem, system_id), zone)


@control_handler("explore.place_new", LonePlanet, Role.GM, StalenessPolicy.SHARED)
def _place_planet_in_new_system(ctx: Context, planet: LonePlanet, zone: Zone) -> Response:
    editor.create_world_entity(
        ctx.game, system := generator.generate_system(ctx.game.dice, books=ctx.game.campaign.enabled_books), seed=""
    )
    return _move_planet(ctx, planet, system, zone)


def _move_planet(ctx: Context, planet: LonePlanet, system: StarSystem, zone: Zone) -> Response:
    move_planet_to_system(ctx.game, planet, system, zone)
    node = find_node(system, planet.world.id)
    assert node
    if node.is_revealed:
        ctx.live_screen_replacements[planet.key] = build_node_post(ctx.game, node)
    return build_gm_node_screen(ctx.game, node, t"**{node.name}** is now in {system.name}.")
