"""Schemas of the travel tables."""

from functools import cache

from rules.dice import DiceAmount
from rules.flows import Effects
from rules.tables import Catalogue, CatalogueRow, RollTable, RollTableRow, TableModel, load_table

OPEN_TERRAIN_ID = "open"  # the terrain of a region that has no territory


class TravelModeRow(CatalogueRow):
    km_per_day: int = 0
    flies: bool = False
    sheltered: bool = False
    effects: Effects = []  # applied once on each leg


class TravelTerrainRow(CatalogueRow):
    time_multiplier: float
    danger: str


class TravelEventRow(RollTableRow):
    effects: Effects = []


class TravelTables(TableModel):
    sea_km_per_day: int
    default_agility_bonus: int
    march_km_by_agility_bonus: tuple[int, ...]
    agility_bonus_by_gravity: dict[str, int]
    km_per_map_unit: dict[str, float]
    high_gravity_effects: Effects  # applied once on each march
    modes: Catalogue[TravelModeRow]
    terrains: Catalogue[TravelTerrainRow]
    events: RollTable[TravelEventRow]
    group_sizes: dict[str, DiceAmount]  # by `Creature.type_id`; 1 if absent


@cache
def load_travel_tables() -> TravelTables:
    return load_table(__package__, "travel", TravelTables)
