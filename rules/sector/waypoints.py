"""Saved map data: one small entity per placed or linked system, so that the map need not load any system."""

from collections.abc import Collection
from typing import ClassVar

from rules.entity import Entity, IndexFields, SavedModel
from rules.game import Game
from rules.references import WeakSystemId
from rules.worlds.models import StarSystem

DEFAULT_SHEET_ID = "first"  # the sheet of every unplaced system
MAX_LINKS = 12  # of one system

type GridCell = tuple[int, int]
"""A (column, row) pair."""


class WarpLink(SavedModel):
    days: int
    quality: str = "ordinary"  # a row id of the warp routes table
    secret: bool = False  # players do not know of it, even when they know both ends
    chart: str = ""  # a row id of the charts table, or blank if no Navigator has sailed it


class Waypoint(Entity):
    """The map position and links of the system with the same id.

    It is kept when the system is deleted, so that an undo restores the links.
    """

    kind: ClassVar[str] = "waypoint"

    id: WeakSystemId = ""
    sheet: str = ""  # blank until it is placed
    cell: GridCell = (0, 0)
    links: dict[WeakSystemId, WarpLink] = {}  # by the other system's id; both ends hold each link

    def get_index_fields(self) -> IndexFields:
        return IndexFields(parent=self.sheet)

    def set_position(self, sheet: str, cell: GridCell) -> None:
        self.sheet, self.cell = sheet, cell


def get_or_create_waypoint(game: Game, system_id: str) -> Waypoint:
    """Return the system's waypoint for modification, adding one to the campaign if it has none."""
    return game.entities.get(Waypoint, system_id) or game.entities.add(Waypoint(id=system_id))


def load_waypoints(game: Game, system_ids: Collection[str]) -> dict[str, Waypoint]:
    """Return waypoints by system id, for reading only. A system without one gets an unsaved default."""
    game.entities.prefetch_keys((Waypoint.kind, system_id) for system_id in system_ids)
    return {system_id: game.entities.get(Waypoint, system_id) or Waypoint(id=system_id) for system_id in system_ids}


def get_visible_system_names(game: Game, system_ids: Collection[str], *, gm: bool) -> dict[str, str]:
    """Return the names by id, newest first, of the `system_ids` that exist and that the viewer may see."""
    return game.entities.get_names(StarSystem, ids=system_ids, public=None if gm else True)


def get_visible_links(waypoint: Waypoint, *, gm: bool) -> dict[str, WarpLink]:
    """Return the links of `waypoint`, without secret ones unless `gm` is true.

    The caller must check that the system at the other end is visible.
    """
    return {other: link for other, link in waypoint.links.items() if gm or not link.secret}
