"""GM edits to the map: linking, unlinking and moving systems."""

from rules.errors import UserError
from rules.formatting import format_count
from rules.game import Game
from rules.operations import Operation
from rules.sector.layout import (
    COLUMN_COUNT,
    ROW_COUNT,
    SHEET_CAPACITY,
    compute_sheet_layout,
    find_nearest_free_cell,
    get_cell_distance,
    get_sheet_id,
)
from rules.sector.waypoints import (
    MAX_LINKS,
    GridCell,
    WarpLink,
    Waypoint,
    get_or_create_waypoint,
    get_visible_system_names,
)
from rules.warp.models import MAX_VOYAGE_DAYS
from rules.warp.tables import load_warp_tables
from rules.worlds.models import StarSystem

DAYS_PER_COLUMN = 6  # house rule
_CENTRE_CELL = COLUMN_COUNT // 2, ROW_COUNT // 2


def get_days_between(a: GridCell, b: GridCell) -> int:
    return max(1, round(get_cell_distance(a, b) * DAYS_PER_COLUMN))


def connect_waypoints(a: Waypoint, b: Waypoint, link: WarpLink) -> None:
    a.links[b.id] = b.links[a.id] = link


def link_systems(
    game: Game, a: StarSystem, b: StarSystem, days: int | None = None, quality: str = "", secret: bool | None = None
) -> None:
    """Create a link between `a` and `b`, or update the given fields of the existing one.

    An unplaced system is placed beside the other.
    """
    _require_distinct_systems(a, b, "A link joins two different systems")
    if days is not None and not 1 <= days <= MAX_VOYAGE_DAYS:
        raise UserError(f"A link takes from 1 to {MAX_VOYAGE_DAYS} days.")
    endpoints = get_or_create_waypoint(game, a.id), get_or_create_waypoint(game, b.id)
    existing_link = endpoints[0].links.get(b.id)
    if not existing_link:
        for system, endpoint in zip((a, b), endpoints, strict=True):
            _ensure_link_capacity(game, system, endpoint)
    secret = bool(existing_link and existing_link.secret) if secret is None else secret
    is_public = a.revealed and b.revealed and not secret
    for mover, anchor in ((b, a), (a, b)):
        # A hidden link must not move a revealed system.
        if not get_or_create_waypoint(game, mover.id).sheet and (is_public or not mover.revealed):
            _place_beside(game, mover, anchor, gm=not is_public)
            break
    days = days or (existing_link.days if existing_link else get_default_link_days(game, a, b, gm=not is_public))
    new_link = WarpLink(
        days=days,
        quality=quality or (existing_link.quality if existing_link else "ordinary"),
        secret=secret,
        chart=existing_link.chart if existing_link else "",
    )
    connect_waypoints(*endpoints, new_link)
    quality_name = load_warp_tables().routes[new_link.quality].name
    game.log_note(f"Linked: {a.name} and {b.name}, {format_count(days, 'day')} ({quality_name})", secret=not is_public)


def reveal_link(game: Game, origin_id: str, destination_id: str) -> None:
    """Clear the `secret` flag of the link between two systems. Raises UserError if the link no longer exists."""
    origin, names = (
        get_or_create_waypoint(game, origin_id),
        get_visible_system_names(game, [origin_id, destination_id], gm=True),
    )
    if len(names) < 2 or not (link := origin.links.get(destination_id)):
        raise UserError("That link has been removed, so nothing was revealed.")
    if link.secret:
        connect_waypoints(
            origin, get_or_create_waypoint(game, destination_id), link.model_copy(update={"secret": False})
        )
        is_public = len(get_visible_system_names(game, names, gm=False)) == 2
        game.log_note(f"Link revealed: {names[origin_id]} to {names[destination_id]}", secret=not is_public)


def unlink_systems(game: Game, a: StarSystem, b: StarSystem) -> None:
    _require_distinct_systems(a, b, "A link joins two different systems")
    if not (removed_link := get_or_create_waypoint(game, a.id).links.pop(b.id, None)):
        raise UserError(f"{a.name} and {b.name} are not linked.")
    get_or_create_waypoint(game, b.id).links.pop(a.id, None)
    game.log_note(f"Unlinked: {a.name} and {b.name}", secret=removed_link.secret or not (a.revealed and b.revealed))


def move_system(game: Game, system: StarSystem, beside: StarSystem) -> None:
    _require_distinct_systems(system, beside, "A system must move beside a different system")
    _place_beside(game, system, beside, gm=not (system.revealed and beside.revealed))
    game.log_note(f"Moved on the map: {system.name}, beside {beside.name}", secret=True)


def _require_distinct_systems(a: StarSystem, b: StarSystem, message_prefix: str) -> None:
    if a.id == b.id:
        raise UserError(f"{message_prefix}, and both of those are {a.name} itself. Pick another.")


def _ensure_link_capacity(game: Game, system: StarSystem, endpoint: Waypoint) -> None:
    if len(endpoint.links) >= MAX_LINKS:
        existing_systems = get_visible_system_names(game, endpoint.links, gm=True)
        for deleted_id in endpoint.links.keys() - existing_systems.keys():
            del endpoint.links[deleted_id]
            get_or_create_waypoint(game, deleted_id).links.pop(endpoint.id, None)
    if len(endpoint.links) >= MAX_LINKS:
        raise UserError(
            t"{system.name} has {MAX_LINKS} links, which is the most. Remove one with {Operation.LINK_SYSTEMS}."
        )


def _place_beside(game: Game, mover: StarSystem, anchor: StarSystem, *, gm: bool) -> None:
    sheet = compute_sheet_layout(game, get_sheet_id(game, anchor.id), anchor.id, gm=gm)
    mover_waypoint, anchor_waypoint = get_or_create_waypoint(game, mover.id), get_or_create_waypoint(game, anchor.id)
    if sum(bool(other.sheet) for other in sheet.waypoints.values() if other.id != mover.id) >= SHEET_CAPACITY:
        mover_waypoint.set_position(game.entities.generate_id(), _CENTRE_CELL)
        return
    if not anchor_waypoint.sheet and not (gm and anchor.revealed):
        anchor_waypoint.set_position(sheet.id, sheet.cells[anchor.id])
    occupied = {cell for key, cell in sheet.cells.items() if key != mover.id}
    mover_waypoint.set_position(sheet.id, find_nearest_free_cell(sheet.cells[anchor.id], occupied))


def get_default_link_days(game: Game, a: StarSystem, b: StarSystem, *, gm: bool) -> int:
    """Return the days between `a` and `b` by their distance on the map of a GM, or of the players."""
    sheet_id = get_sheet_id(game, a.id)
    if sheet_id != get_sheet_id(game, b.id):
        return DAYS_PER_COLUMN * COLUMN_COUNT
    cells = compute_sheet_layout(game, sheet_id, a.id, b.id, gm=gm).cells
    return get_days_between(cells[a.id], cells[b.id])
