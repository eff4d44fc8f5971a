"""The three tables that decide each leg of a voyage, the modifiers to the first, and a Navigator's tables."""

from enum import StrEnum
from functools import cache

from rules.tables import Catalogue, CatalogueRow, RollTable, RollTableRow, TableModel, load_table


class WarpEventCategory(StrEnum):
    """Event categories, most severe first. The values are persisted."""

    CALAMITY = "calamity"
    DISASTER = "disaster"
    THREAT = "threat"
    ILL_FORTUNE = "ill_fortune"
    LOST_TIME = "lost_time"
    RISK_REWARD = "risk_reward"
    CLEAR_SAILING = "clear_sailing"

    @property
    def label(self) -> str:
        return "Risk/Reward" if self is WarpEventCategory.RISK_REWARD else self.replace("_", " ").title()


class LegRollRow(RollTableRow):
    table: str = ""  # key in `WarpTables.further` of the next table to roll on; empty for clear sailing
    modifier: int = 0


class EventCategoryRow(RollTableRow):
    """A row of Table 1:2 or 1:3. Its `id` is a `WarpEventCategory` value."""

    event: str = ""  # id of a fixed event, used instead of a random one from the category


class LegModifierRow(CatalogueRow):
    modifier: int


class SteeringRow(CatalogueRow):
    quarters: int  # the true duration, in quarters of the base duration


class WarpTables(TableModel):
    basic: RollTable[LegRollRow]
    further: dict[str, RollTable[EventCategoryRow]]
    navigators: Catalogue[LegModifierRow]
    routes: Catalogue[LegModifierRow]
    steering: Catalogue[SteeringRow]
    steering_routes: Catalogue[LegModifierRow]
    charts: Catalogue[LegModifierRow]


@cache
def load_warp_tables() -> WarpTables:
    return load_table(__package__, "tables", WarpTables)
