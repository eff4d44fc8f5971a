"""Rule tables for Endeavours and Misfortunes."""

from functools import cache

from rules.dice import DiceAmount
from rules.tables import Catalogue, CatalogueRow, RollTable, RollTableRow, TableModel, load_table


class AchievementPointsRow(CatalogueRow):
    points: int


class EndeavourSizeRow(AchievementPointsRow):
    profit: int  # default Profit Factor reward


class MisfortuneRow(RollTableRow):
    loss: DiceAmount


class EndeavourTables(TableModel):
    sizes: Catalogue[EndeavourSizeRow]
    encounters: Catalogue[AchievementPointsRow]
    misfortunes: RollTable[MisfortuneRow]


@cache
def load_endeavour_tables() -> EndeavourTables:
    return load_table(__package__, "endeavours", EndeavourTables)
