"""The projection of the star map for a GM or a player. Map screens and images use only this."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from rules.colony.models import Colony
from rules.game import Game
from rules.sector.layout import compute_sheet_layout, get_cell_distance, get_sheet_id
from rules.sector.models import NamedSectorWorld, list_factions, list_sector_worlds
from rules.sector.waypoints import DEFAULT_SHEET_ID, GridCell, get_visible_links, get_visible_system_names
from rules.warp.models import find_open_voyage
from rules.worlds.models import StarSystem

CLOSE_UP_RADIUS = 1.6  # in column widths


@dataclass(frozen=True, slots=True)
class MapFaction:
    badge: int
    name: str


@dataclass(frozen=True, slots=True)
class MapLink:
    to: str
    name: str  # of the system that it leads to
    days: int
    quality: str
    hidden: bool  # hidden from players; true only on the GM's map
    leaves_map: bool  # the other end is not among the systems shown
    revealable: bool = False  # secret, although both ends are revealed
    chart: str = ""


@dataclass(frozen=True, slots=True)
class MapColony:
    name: str
    rival: bool
    hidden: bool


@dataclass(frozen=True, slots=True)
class MapSystem:
    id: str
    name: str
    cell: GridCell
    hidden: bool
    links: tuple[MapLink, ...]
    factions: tuple[MapFaction, ...]  # factions that control a world in this system
    worlds: tuple[NamedSectorWorld, ...]
    colonies: tuple[MapColony, ...]


@dataclass(frozen=True, slots=True)
class StarMapProjection:
    gm: bool
    stars: dict[str, MapSystem]  # oldest first
    focus: str
    is_truncated: bool
    ship_system_id: str
    ship_system_name: str
    course: tuple[str, ...]  # the systems of the voyage under way, or of a plotted route
    voyage: str  # the voyage's title, if the ship is in the warp
    progress: float  # from 0 to 1


def project_star_map(game: Game, focus: str = "", *, gm: bool, plotted_route: Sequence[str] = ()) -> StarMapProjection:
    """Return the map of the sheet that contains `focus`, or else the ship, or else the newest system."""
    voyage, ship_system_id = find_open_voyage(game), game.surroundings.system
    course = list(plotted_route or (voyage.course.path if voyage else ()))
    candidate_ids = [system_id for system_id in (focus, ship_system_id, *course[-1:], *course[:1]) if system_id]
    candidate_names = get_visible_system_names(game, candidate_ids, gm=gm)
    centre_ids = [system_id for system_id in candidate_ids if system_id in candidate_names] or [
        *game.entities.get_names(StarSystem, limit=1, public=None if gm else True)
    ]
    sheet_id = get_sheet_id(game, centre_ids[0]) if centre_ids else DEFAULT_SHEET_ID
    sheet = compute_sheet_layout(game, sheet_id, *centre_ids, gm=gm)
    relevant_ids = {*sheet.cells, *(other for item in sheet.waypoints.values() for other in item.links)}
    public_names = get_visible_system_names(game, relevant_ids, gm=False)
    names = get_visible_system_names(game, relevant_ids, gm=True) if gm else public_names

    worlds_by_system = defaultdict(list)
    factions_by_id = {item.id: MapFaction(item.badge, item.name) for item in list_factions(game)}
    for named_world in list_sector_worlds(game, gm=gm):
        worlds_by_system[named_world.world.system].append(named_world)
    colonies = defaultdict(list)
    for colony in game.entities.find_all(Colony, open=True, public=None if gm else True):
        colonies[colony.get_index_fields().parent].append(
            MapColony(colony.name, not colony.is_dynasty_owned, colony.secret)
        )
    stars = {}
    for system_id, name in sheet.names.items():
        links = (
            MapLink(
                target_id,
                names[target_id],
                link.days,
                link.quality,
                link.secret or not {system_id, target_id} <= public_names.keys(),
                target_id not in sheet.cells,
                link.secret and {system_id, target_id} <= public_names.keys(),
                link.chart,
            )
            for target_id, link in get_visible_links(sheet.waypoints[system_id], gm=gm).items()
            if target_id in names
        )
        controller_ids = {named_world.world.controller for named_world in worlds_by_system[system_id]}
        stars[system_id] = MapSystem(
            system_id,
            name,
            sheet.cells[system_id],
            system_id not in public_names,
            tuple(sorted(links, key=lambda map_link: (map_link.days, map_link.name))),
            tuple(faction for faction_id, faction in factions_by_id.items() if faction_id in controller_ids),
            tuple(worlds_by_system[system_id]),
            tuple(colonies[system_id]),
        )
    return StarMapProjection(
        gm=gm,
        stars=stars,
        focus=focus if focus in stars else "",
        is_truncated=sheet.is_truncated,
        ship_system_id=ship_system_id if ship_system_id in candidate_names else "",
        ship_system_name=candidate_names.get(ship_system_id, ""),
        course=_get_visible_course(course, stars),
        voyage=voyage.get_index_fields().name if voyage else "",
        progress=voyage.sailed / max(1, voyage.visible_length) if voyage else 0,
    )


def crop_to_focus(star_map: StarMapProjection) -> StarMapProjection:
    """Return `star_map` reduced to the focused system, its linked systems and those within CLOSE_UP_RADIUS."""
    centre = star_map.stars[star_map.focus]
    included_ids = {
        key for key, star in star_map.stars.items() if get_cell_distance(star.cell, centre.cell) <= CLOSE_UP_RADIUS
    }
    included_ids |= {link.to for link in centre.links if not link.leaves_map}
    stars = {
        key: replace(star, links=tuple(replace(link, leaves_map=link.to not in included_ids) for link in star.links))
        for key, star in star_map.stars.items()
        if key in included_ids
    }
    return replace(star_map, stars=stars, course=star_map.course if included_ids >= set(star_map.course) else ())


def _get_visible_course(course: list[str], stars: dict[str, MapSystem]) -> tuple[str, ...]:
    """Return the system ids to draw for `course`, or () unless both its ends are in `stars`.

    If it uses a hidden system or link, only its two ends are returned.
    """
    if len(course) < 2 or not {course[0], course[-1]} <= stars.keys():
        return ()
    is_fully_visible = all(a in stars and any(link.to == b for link in stars[a].links) for a, b in pairwise(course))
    return tuple(course) if is_fully_visible else (course[0], course[-1])
