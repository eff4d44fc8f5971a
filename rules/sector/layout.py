"""Positions of systems on the map, which consists of sheets: hexagonal grids with one system per cell.

A layout uses only the systems visible to its viewer, so a hidden system never displaces a revealed one.
"""

from collections.abc import Container
from dataclasses import dataclass
from functools import cache
from math import dist
from zlib import crc32

from rules.game import Game
from rules.sector.waypoints import DEFAULT_SHEET_ID, GridCell, Waypoint, get_visible_system_names, load_waypoints
from rules.worlds.models import StarSystem

COLUMN_COUNT, ROW_COUNT, OVERFLOW_ROW_COUNT = 7, 11, 2
SHEET_CAPACITY = COLUMN_COUNT * ROW_COUNT
MAX_SYSTEMS_SHOWN = COLUMN_COUNT * (ROW_COUNT + OVERFLOW_ROW_COUNT)
ROW_PITCH = 0.72  # in column widths; below 1 because labels are wider than they are tall
GRID_CELLS = [(column, row) for row in range(ROW_COUNT) for column in range(COLUMN_COUNT)]
_OVERFLOW_CELLS = [
    (column, row) for row in range(ROW_COUNT, ROW_COUNT + OVERFLOW_ROW_COUNT) for column in range(COLUMN_COUNT)
]


@dataclass(frozen=True, slots=True)
class MapSheet:
    id: str
    names: dict[str, str]  # oldest first
    cells: dict[str, GridCell]
    waypoints: dict[str, Waypoint]
    is_truncated: bool  # the sheet has more than MAX_SYSTEMS_SHOWN systems


def get_cell_position(cell: GridCell) -> tuple[float, float]:
    return cell[0] + cell[1] % 2 / 2, cell[1] * ROW_PITCH


def get_cell_distance(a: GridCell, b: GridCell) -> float:
    return dist(get_cell_position(a), get_cell_position(b))


@cache
def _list_cells_by_distance(cell: GridCell) -> list[GridCell]:
    return [
        candidate
        for cells in (GRID_CELLS, _OVERFLOW_CELLS)
        for candidate in sorted(cells, key=lambda other: get_cell_distance(cell, other))
    ]


def find_nearest_free_cell(cell: GridCell, occupied: Container[GridCell]) -> GridCell:
    return (
        cell
        if cell not in occupied
        else next((candidate for candidate in _list_cells_by_distance(cell) if candidate not in occupied), cell)
    )


def get_preferred_cell(waypoint: Waypoint) -> GridCell:
    """Return the waypoint's saved cell or, if it is unplaced, a cell derived from the hash of its id."""
    return waypoint.cell if waypoint.sheet else GRID_CELLS[crc32(waypoint.id.encode()) % SHEET_CAPACITY]


def get_sheet_id(game: Game, system_id: str) -> str:
    return load_waypoints(game, [system_id])[system_id].sheet or DEFAULT_SHEET_ID


def compute_sheet_layout(game: Game, sheet_id: str, *required_ids: str, gm: bool) -> MapSheet:
    """Assign a cell to each visible system of a sheet.

    The older system wins a conflict, so a new one moves no other. `required_ids` are included even if the sheet is
    truncated.
    """
    system_ids = {*required_ids, *(placed.id for placed in game.entities.find_all(Waypoint, parent=sheet_id))}
    newest_names: dict[str, str] = {}
    if sheet_id == DEFAULT_SHEET_ID:
        newest_names = game.entities.get_names(StarSystem, limit=MAX_SYSTEMS_SHOWN + 1, public=None if gm else True)
    waypoints_by_id = load_waypoints(game, system_ids | newest_names.keys())
    names = get_visible_system_names(
        game,
        [
            system_id
            for system_id, waypoint in waypoints_by_id.items()
            if (waypoint.sheet or DEFAULT_SHEET_ID) == sheet_id
        ],
        gm=gm,
    )
    shown_ids = set(
        sorted(names, key=lambda system_id: (system_id not in required_ids, not waypoints_by_id[system_id].sheet))[
            :MAX_SYSTEMS_SHOWN
        ]
    )
    cells: dict[GridCell, str] = {}
    for system_id in reversed(names):
        if system_id in shown_ids:
            cells[find_nearest_free_cell(get_preferred_cell(waypoints_by_id[system_id]), cells)] = system_id
    order = list(cells.values())
    return MapSheet(
        sheet_id,
        {system_id: names[system_id] for system_id in order},
        {system_id: cell for cell, system_id in cells.items()},
        {system_id: waypoints_by_id[system_id] for system_id in order},
        is_truncated=len(names) > len(shown_ids),
    )
