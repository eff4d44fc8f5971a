"""The dangers that a site draws at random in one campaign."""

from rules.expeditions import tables
from rules.expeditions.models import Expedition
from rules.game import Game
from rules.table_overrides import ALL_SITES_TARGET, find_added_row, list_added_rows, list_enabled_rows


def list_dangers(game: Game, site: tables.ExpeditionSiteRow) -> list[tables.HazardDefinition]:
    """Return the dangers of `site` that are switched on, followed by those that the GM added."""
    target = f"{ALL_SITES_TARGET}.{site.id}"
    added_rows = [*list_added_rows(game, target), *list_added_rows(game, ALL_SITES_TARGET)]
    return [*list_enabled_rows(game, target, site.dangers.rows), *map(tables.AddedHazard.from_row, added_rows)]


def require_hazard(game: Game, key: str) -> tables.HazardDefinition:
    """Return the hazard for `key`, which is a hazard id or an `AddedRow.key`."""
    row = find_added_row(game, key)
    return tables.AddedHazard.from_row(row) if row else tables.get_hazards_by_id()[key]


def get_trigger_count(expedition: Expedition, hazard: tables.HazardDefinition) -> int:
    if isinstance(hazard, tables.AddedHazard):
        return expedition.added_sprung.get(hazard.name, 0)
    return expedition.sprung.get(hazard.id, 0)
