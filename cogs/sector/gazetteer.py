"""Gazetteer chapters for the star map, warp routes and factions."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from bot.export.document import (
    Block,
    BulletList,
    DocumentSection,
    Figure,
    MapEdge,
    MapNode,
    Paragraph,
    RichText,
    Span,
    Table,
)
from bot.export.gazetteer import document_chapter
from bot.export.screen_blocks import convert_to_blocks
from bot.ui import ImageSpec, format_count, mark_if_hidden
from cogs.sector.faction_views import format_balances, format_faction_player
from cogs.sector.formatting import format_chart, format_world_line, get_quality_name
from cogs.sector.images import draw_map
from rules.game import Game
from rules.models import Campaign
from rules.sector.layout import get_cell_position
from rules.sector.models import NamedSectorWorld, list_factions, list_sector_worlds
from rules.sector.projections import StarMapProjection, project_star_map
from rules.sector.waypoints import DEFAULT_SHEET_ID, Waypoint, get_visible_links, load_waypoints
from rules.worlds.models import StarSystem


@document_chapter(Campaign, "The star map", 39)
def _build_map_sections(game: Game, _: Campaign, secrets: bool) -> Iterator[DocumentSection]:
    """Yield a section for each sheet of the map that has a visible system."""
    system_names = game.entities.get_names(StarSystem, public=None if secrets else True)
    waypoints = load_waypoints(game, system_names)
    oldest_ids_by_sheet: dict[str, str] = {}
    for system_id in reversed(system_names):
        oldest_ids_by_sheet.setdefault(waypoints[system_id].sheet or DEFAULT_SHEET_ID, system_id)
    for system_id in oldest_ids_by_sheet.values():
        title = "The star map" if len(oldest_ids_by_sheet) == 1 else f"The map around {system_names[system_id]}"
        yield DocumentSection(f"map-{system_id}", "map", title, _iter_map_blocks(game, system_id, secrets))


def _iter_map_blocks(game: Game, system_id: str, secrets: bool) -> Iterator[Block]:
    star_map = replace(project_star_map(game, system_id, gm=secrets), focus="")
    yield _build_map_figure(star_map)
    stars = sorted(star_map.stars.values(), key=lambda star: star.name.casefold())
    names = [Span(mark_if_hidden(star.name, star.hidden), target_id=star.id) for star in stars]
    yield Paragraph((Span("Systems ", bold=True), *[span for name in names for span in (Span(" · "), name)][1:]))
    rows = [
        [
            (Span(mark_if_hidden(star.name, star.hidden), target_id=star.id),),
            (Span(", ".join(faction.name for faction in star.factions)),),
            (Span(", ".join(mark_if_hidden(colony.name, colony.hidden) for colony in star.colonies)),),
        ]
        for star in stars
        if star.factions or star.colonies
    ]
    if star_map.ship_system_id and not star_map.voyage:
        ship_system = Span(star_map.ship_system_name, target_id=star_map.ship_system_id)
        yield Paragraph((Span("The ship is in "), ship_system, Span(".")))
    if rows:
        yield Table(["System", "Factions", "Colonies"], rows)


def _build_map_figure(star_map: StarMapProjection) -> Figure:
    stars = star_map.stars.values()
    edges = {
        frozenset((star.id, link.to)): MapEdge(
            star.id, link.to, mark_if_hidden(format_count(link.days, "day"), link.hidden)
        )
        for star in stars
        for link in star.links
        if not link.leaves_map
    }
    alt_text = f"A star map of {format_count(len(stars), 'system')}: {', '.join(star.name for star in stars)}"
    nodes = [MapNode(star.id, *get_cell_position(star.cell)) for star in stars]
    return Figure(ImageSpec(partial(draw_map, star_map), alt_text), "star map", nodes, [*edges.values()])


@document_chapter(StarSystem, "Warp routes", 70)
def _build_route_sections(game: Game, system: StarSystem, secrets: bool) -> Iterator[DocumentSection]:
    routes: list[RichText] = []
    for system_id, link in get_visible_links(game.entities.get(Waypoint, system.id) or Waypoint(), gm=secrets).items():
        if (destination := game.entities.get(StarSystem, system_id)) and (secrets or destination.revealed):
            name = mark_if_hidden(destination.name, link.secret or not destination.revealed)
            terms = [format_count(link.days, "day"), get_quality_name(link.quality), format_chart(link.chart)]
            routes.append((Span(name, target_id=system_id), Span(f": {', '.join(filter(None, terms))}")))
    if routes:
        properties = {"system": Span(system.name, target_id=system.id)}
        title, blocks = f"From {system.name}", [BulletList(routes)]
        yield DocumentSection(
            f"routes-{system.id}", "routes", title, blocks, is_secret=not system.revealed, properties=properties
        )


@document_chapter(Campaign, "Factions and Planetary Traits", 71)
def _build_faction_sections(game: Game, _: Campaign, secrets: bool) -> Iterator[DocumentSection]:
    all_worlds, all_factions = list_sector_worlds(game, gm=secrets), list_factions(game)
    for faction in all_factions:
        summary = f"{format_faction_player(game, faction)} · {format_balances(faction)}"
        worlds = [named_world for named_world in all_worlds if named_world.world.controller == faction.id]
        blocks = [*convert_to_blocks(summary), *_iter_world_blocks(worlds, faction.home)]
        yield DocumentSection(faction.id, "faction", faction.name, blocks)
    faction_ids = {faction.id for faction in all_factions}
    if worlds := [named_world for named_world in all_worlds if named_world.world.controller not in faction_ids]:
        yield DocumentSection("uncontrolled-worlds", "faction", "Held by nobody", _iter_world_blocks(worlds))


def _iter_world_blocks(worlds: list[NamedSectorWorld], home_id: str = "") -> Iterator[Block]:
    lines = (t"- {format_world_line(named)}{' · Home world' * (named.world.id == home_id)}" for named in worlds)
    return convert_to_blocks(lines, links=[(named.name, named.world.id) for named in worlds])
