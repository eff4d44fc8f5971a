"""Route finding between systems, and the effects of System Features on a voyage (Stars of Inequity, page 12)."""

from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import pairwise

from rules.errors import UserError
from rules.game import Game
from rules.operations import Operation
from rules.sector.charts import RecordCharts, get_worst_chart, list_nearby_system_ids
from rules.sector.map_editor import get_default_link_days
from rules.sector.waypoints import WarpLink, Waypoint, get_visible_links, get_visible_system_names, load_waypoints
from rules.ships.travel import TRAVEL_DAYS_LABEL
from rules.skills import Modifier
from rules.warp.models import HIDDEN_DESTINATION_NAME, MAX_VOYAGE_DAYS, VoyageCourse, get_max_days
from rules.warp.passage import PassagePlan
from rules.warp.tables import load_warp_tables
from rules.worlds import tables as world_tables
from rules.worlds.models import StarSystem
from rules.worlds.travel import EnterSystem

TURBULENCE_MODIFIER = -10  # to Navigation (Warp)
STEADY_LEG_DAYS = 7
_HIDDEN_FEATURE_LABEL = "Unknown warp currents"  # shown as the cause of an effect whose feature is hidden


@dataclass(frozen=True, slots=True)
class SectorRoute:
    systems: tuple[str, ...]  # ids, from the start to the end
    links: tuple[WarpLink, ...]

    @property
    def days(self) -> int:
        return sum(link.days for link in self.links)

    @property
    def quality(self) -> str:
        """The quality of the route's worst link."""
        return min(
            (link.quality for link in self.links), key=lambda quality: load_warp_tables().routes[quality].modifier
        )


def find_route(game: Game, start: str, end: str, *, gm: bool) -> SectorRoute | None:
    """Return the fastest route from `start` to `end` within one voyage's day limit, or None.

    Uses Dijkstra's algorithm. Hidden systems and links are used only if `gm` is true.
    """
    queue: list[tuple[int, tuple[str, ...]]] = [(0, (start,))]
    link_cache, visited = _LinkCache(game, gm), set[str]()
    while queue:
        days, path = heappop(queue)
        if (current_id := path[-1]) in visited:
            continue
        visited.add(current_id)
        if current_id == end:
            return SectorRoute(path, tuple(link_cache.links[a][b] for a, b in pairwise(path)))
        if current_id not in link_cache.links:
            link_cache.load_links({current_id, *(queued_path[-1] for _, queued_path in queue)})
        for neighbour_id, link in link_cache.links[current_id].items():
            if neighbour_id not in visited and days + link.days <= MAX_VOYAGE_DAYS:
                heappush(queue, (days + link.days, (*path, neighbour_id)))
    return None


class _LinkCache:
    """Visible links by system id, loaded one sheet at a time to minimize database round trips."""

    def __init__(self, game: Game, gm: bool) -> None:
        self.game, self.gm = game, gm
        self.links: dict[str, dict[str, WarpLink]] = {}

    def load_links(self, system_ids: set[str]) -> None:
        waypoints_by_id = load_waypoints(self.game, system_ids - self.links.keys())
        for sheet in sorted({waypoint.sheet for waypoint in waypoints_by_id.values()} - {""}):
            waypoints_by_id |= {
                waypoint.id: waypoint for waypoint in self.game.entities.find_all(Waypoint, parent=sheet)
            }
        visible_systems = get_visible_system_names(
            self.game, {other for waypoint in waypoints_by_id.values() for other in waypoint.links}, gm=self.gm
        )
        for system_id, waypoint in waypoints_by_id.items():
            self.links[system_id] = {
                other: link
                for other, link in get_visible_links(waypoint, gm=self.gm).items()
                if other in visible_systems
            }


def plot_course(
    game: Game,
    destination: StarSystem | None,
    days: int | None,
    quality: str = "",
    *,
    has_navigator: bool = False,
    is_direct: bool = False,
) -> VoyageCourse:
    """Return the course from the ship's location to `destination`. `days` and `quality` override the map's values.

    With `has_navigator`, the course has a `plan`, and it leaves the known routes if `is_direct` or if there is none.
    """
    origin = game.entities.get(StarSystem, game.surroundings.system) if game.surroundings.system else None
    if destination and origin and destination.id == origin.id:
        raise UserError(f"The ship is in {origin.name} already. Pick another destination.")
    path = [system.id for system in (origin, destination) if system]
    if is_direct and not (has_navigator and origin and destination):
        raise UserError("A direct course needs a posted Navigator, a destination, and the ship in a charted system.")
    known_route = None
    if has_navigator and origin and destination:
        known_route = find_route(game, origin.id, destination.id, gm=False)
        if is_direct and known_route:
            known_route = _find_direct_route(game, origin.id, destination.id)
    if days is None and has_navigator and origin and destination and (is_direct or not known_route):
        route = known_route or _build_unknown_route(game, origin, destination, is_direct=is_direct)
        days, quality, path = route.days, quality or route.quality, list(route.systems)
    elif days is None:
        route = _require_route(game, origin, destination)
        days, quality, path = route.days, quality or route.quality, list(route.systems)
    elif origin and destination and not game.is_gm:
        raise UserError(
            "The map gives the days to a destination, and only a GM can overrule it. Leave out the days option."
        )
    course = VoyageCourse(days=days, route=quality or "ordinary")
    if destination:
        course.destination = destination.name if destination.revealed else HIDDEN_DESTINATION_NAME
        course.path, course.on_arrival = path, [EnterSystem(system=destination.id)]
    if has_navigator:
        course.plan = PassagePlan(
            map_days=days,
            is_unknown_route=bool(origin and destination and not known_route),
            chart=get_worst_chart(known_route.links) if known_route else "",
            nearby=list_nearby_system_ids(game, destination.id, origin.id if origin else "") if destination else [],
        )
        course.on_arrival = [*course.on_arrival, RecordCharts()]
    game.entities.prefetch_keys((StarSystem.kind, system_id) for system_id in path)
    endpoints = [system for system in (origin, destination) if system]
    _apply_features(game, course, endpoints, [game.entities.require(StarSystem, system_id) for system_id in path])
    return course


def _find_direct_route(game: Game, origin_id: str, destination_id: str) -> SectorRoute | None:
    link = get_visible_links(load_waypoints(game, [origin_id])[origin_id], gm=False).get(destination_id)
    return SectorRoute((origin_id, destination_id), (link,)) if link else None


def _build_unknown_route(game: Game, origin: StarSystem, destination: StarSystem, *, is_direct: bool) -> SectorRoute:
    """Return a GM's hidden route unless `is_direct`, or else a straight course whose days are the map's distance."""
    if game.is_gm and not is_direct and find_route(game, origin.id, destination.id, gm=True):
        return _require_route(game, origin, destination)
    days = get_default_link_days(game, origin, destination, gm=not (origin.revealed and destination.revealed))
    return SectorRoute((origin.id, destination.id), (WarpLink(days=days),))


def _require_route(game: Game, origin: StarSystem | None, destination: StarSystem | None) -> SectorRoute:
    if destination is None:
        raise UserError(
            t"Give a destination from {Operation.SHOW_SECTOR_MAP}, or the days that the passage should take: "
            t"{Operation.START_VOYAGE} days:12."
        )
    if origin is None:
        raise UserError(
            t"The ship is in no charted system, so no route leads to {destination.name}. Give the days option as well, "
            t"or have a GM press Put the ship here on {Operation.SHOW_SECTOR_MAP}."
        )
    if route := find_route(game, origin.id, destination.id, gm=False):
        names = get_visible_system_names(game, route.systems, gm=False)
        if via_names := [names[system_id] for system_id in route.systems[1:-1]]:
            game.log_note(f"The route runs by way of {', '.join(via_names)}")
        return route
    if game.is_gm and (route := find_route(game, origin.id, destination.id, gm=True)):
        names = get_visible_system_names(game, route.systems, gm=True)
        game.log_note(f"Players do not know this route: {' → '.join(names[key] for key in route.systems)}", secret=True)
        return route
    if game.is_gm:
        advice = t"Join them with {Operation.LINK_SYSTEMS}, or give the days."
    else:
        advice = t"A GM can chart one with {Operation.LINK_SYSTEMS}."
    raise UserError(t"No known route reaches {destination.name} from here within {MAX_VOYAGE_DAYS} days. {advice}")


def _apply_features(
    game: Game, course: VoyageCourse, endpoints: list[StarSystem], route_systems: list[StarSystem]
) -> None:
    """Apply System Feature effects to `course`, each at most once. A hidden feature is not named to players."""
    if stasis := _report_feature_effect(game, endpoints, "becalmed", "the passage takes twice as long"):
        if stasis == _HIDDEN_FEATURE_LABEL:
            course.unforeseen = course.days
        elif course.days * 2 > get_max_days(course):
            raise UserError(
                f"{stasis} makes that {course.days * 2} days, and a voyage takes at most {get_max_days(course)}."
            )
        else:
            course.days = game.log_change(
                TRAVEL_DAYS_LABEL, course.days, course.days * 2, reason=stasis, secret=bool(course.plan)
            )
    turbulence_text = f"Navigation (Warp) is at {TURBULENCE_MODIFIER}" + ", so trouble is more likely" * (
        not course.plan
    )
    if turbulence := _report_feature_effect(game, endpoints, "rough-passage", turbulence_text):
        course.navigation = [Modifier(turbulence, TURBULENCE_MODIFIER)]
    if _report_feature_effect(
        game,
        route_systems,
        "steady-routes",
        f"fewer events (one roll for each {STEADY_LEG_DAYS} full days), but a double on the d100 is a Realspace Hazard",
    ):
        course.leg_days, course.whole_legs, course.doubles = STEADY_LEG_DAYS, True, "realspace_hazard"


def _report_feature_effect(game: Game, systems: list[StarSystem], effect_id: str, outcome: str) -> str:
    """Log `outcome` if a feature of `systems` has `effect_id`, and return the feature's player-visible name.

    Returns `_HIDDEN_FEATURE_LABEL` if every such feature is hidden, or "" if there is none.
    """
    matches = [(system, feature) for system in systems for feature in system.features if effect_id in feature.effects]
    if not matches:
        return ""
    system, feature = max(matches, key=lambda pair: pair[0].revealed and pair[1].revealed)
    name = world_tables.load_system_tables().features[feature.type].name
    is_public = system.revealed and feature.revealed
    game.log_note(f"{name} in {system.name}: {outcome}", secret=not is_public)
    return name if is_public else _HIDDEN_FEATURE_LABEL
