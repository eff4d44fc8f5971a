"""Charts of the links that a posted Navigator has sailed, and the charting of new routes (house rules)."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from rules.errors import UserError
from rules.flows import Effect
from rules.game import Game
from rules.sector import map_editor
from rules.sector.layout import compute_sheet_layout, get_cell_distance, get_sheet_id
from rules.sector.waypoints import WarpLink, get_or_create_waypoint, get_visible_system_names, load_waypoints
from rules.warp.models import MAX_VOYAGE_DAYS, Voyage, VoyageEffect
from rules.warp.navigation import NAVIGATION_SKILL, build_navigator_check
from rules.warp.passage import EXIT_STAGE
from rules.warp.tables import load_warp_tables
from rules.worlds.models import StarSystem

BASIC_CHART, DETAILED_CHART = "basic", "detailed"
DETAILED_CHART_DEGREES = 2
UNLINKED_NEIGHBOUR_COUNT = 3


def get_worst_chart(links: Sequence[WarpLink]) -> str:
    """Return the id of the worst chart among `links`, or "" if one has none."""
    charts = load_warp_tables().charts
    return min((link.chart for link in links), key=lambda chart: charts[chart].modifier if chart else 0, default="")


def list_nearby_system_ids(game: Game, destination_id: str, origin_id: str) -> list[str]:
    """Return the systems linked to `destination_id`, or else the nearest on its sheet. `origin_id` is excluded."""
    linked_ids = load_waypoints(game, [destination_id])[destination_id].links
    existing_ids = get_visible_system_names(game, linked_ids, gm=True)
    if nearby_ids := [system_id for system_id in linked_ids if system_id in existing_ids and system_id != origin_id]:
        return nearby_ids
    cells = compute_sheet_layout(game, get_sheet_id(game, destination_id), destination_id, gm=True).cells
    other_ids = [system_id for system_id in cells if system_id not in (origin_id, destination_id)]
    other_ids.sort(key=lambda system_id: get_cell_distance(cells[system_id], cells[destination_id]))
    return other_ids[:UNLINKED_NEIGHBOUR_COUNT]


def _set_chart(game: Game, origin_id: str, destination_id: str, chart: str) -> None:
    origin, destination = get_or_create_waypoint(game, origin_id), get_or_create_waypoint(game, destination_id)
    link = origin.links[destination_id]
    if link.chart in (chart, DETAILED_CHART):
        return
    map_editor.connect_waypoints(origin, destination, link.model_copy(update={"chart": chart}))
    names, row = get_visible_system_names(game, [origin_id, destination_id], gm=False), load_warp_tables().charts[chart]
    if len(names) == 2 and not link.secret:
        game.log_note(f"{row.name} of {names[origin_id]} to {names[destination_id]}: {row.modifier:+} next time")


class RecordCharts(VoyageEffect):
    """Effect that improves the chart of each link sailed, or asks the Navigator to chart an unknown route."""

    do: str = "sector.record_charts"

    def apply_to_voyage(self, game: Game, voyage: Voyage) -> Iterator[Effect]:
        passage, course = voyage.require_passage(), voyage.course
        if passage.stage < EXIT_STAGE:  # the ship drifted in
            return
        if course.plan and course.plan.is_unknown_route and len(course.path) == 2:
            prompt = "Chart the new route. A pass puts it on the star map"
            yield build_navigator_check(game, prompt, NAVIGATION_SKILL, 0, ChartNewRoute())
            return
        waypoints = load_waypoints(game, course.path)
        for origin_id, destination_id in pairwise(course.path):
            if link := waypoints[origin_id].links.get(destination_id):
                is_improved = link.chart and passage.steering.startswith("success")
                _set_chart(game, origin_id, destination_id, DETAILED_CHART if is_improved else BASIC_CHART)


class ChartNewRoute(VoyageEffect):
    """Effect that links the two ends of the voyage if the latest check passed. A secret link is revealed instead."""

    do: str = "sector.chart_route"

    def apply_to_voyage(self, game: Game, voyage: Voyage) -> None:
        systems = [system for key in voyage.course.path if (system := game.entities.get(StarSystem, key))]
        if not voyage.passed or len(systems) != 2:
            game.log_note("The route stays uncharted")
            return
        origin, destination = systems
        has_link = destination.id in load_waypoints(game, [origin.id])[origin.id].links
        days = None if has_link else min(MAX_VOYAGE_DAYS, voyage.course.plan.map_days if voyage.course.plan else 1)
        try:
            map_editor.link_systems(game, origin, destination, days, "" if has_link else voyage.course.route, False)
        except UserError as error:
            game.log_note("The route stays uncharted, because the map has no room for another link")
            game.log_note(error.message, secret=True)
            return
        chart = DETAILED_CHART if voyage.degrees >= DETAILED_CHART_DEGREES else BASIC_CHART
        _set_chart(game, origin.id, destination.id, chart)
