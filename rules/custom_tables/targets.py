"""The built-in tables that a campaign can add rows to, or switch off rows of."""

from dataclasses import dataclass
from functools import cache

from rules.colony.tables import load_colony_event_table
from rules.errors import UserError
from rules.expeditions.tables import load_site_table
from rules.game import Game
from rules.table_overrides import ALL_SITES_TARGET, COLONY_TARGET, DisabledRows, list_enabled_rows
from rules.tables import CatalogueRow
from rules.warp.events import load_warp_events
from rules.warp.tables import WarpEventCategory


@dataclass(frozen=True, slots=True)
class Target:
    label: str
    rows: tuple[CatalogueRow, ...] = ()


@cache
def get_targets() -> dict[str, Target]:
    """Return the built-in tables by target id. The ids are persisted."""
    targets = {
        f"warp.{category}": Target(f"Warp events: {category.label}", tuple(rows))
        for category in WarpEventCategory
        if (rows := load_warp_events().list_by_category(category))
    }
    targets[ALL_SITES_TARGET] = Target("Expedition dangers: every site")
    for site in load_site_table().rows:
        targets[f"{ALL_SITES_TARGET}.{site.id}"] = Target(f"Expedition dangers: {site.name}", site.dangers.rows)
    return targets | {COLONY_TARGET: Target("Colony events", load_colony_event_table().rows)}


def require_target(target_id: str) -> Target:
    if target_id not in get_targets():
        raise UserError(f"No built-in table is called “{target_id[:40]}”.")
    return get_targets()[target_id]


def set_disabled_rows(game: Game, target_id: str, row_ids: list[str]) -> None:
    """Switch off exactly the rows `row_ids` of the built-in table `target_id`."""
    target = require_target(target_id)
    enabled_rows = list_enabled_rows(game, target_id, target.rows)
    for row in target.rows:
        if (row in enabled_rows) == (row.id in row_ids):
            game.log_note(f"{target.label}: {row.name} is switched {'off' if row.id in row_ids else 'on'}", secret=True)
    ids_by_target = game.entities.get_singleton(DisabledRows).ids_by_target
    ids_by_target[target_id] = [row.id for row in target.rows if row.id in row_ids]
