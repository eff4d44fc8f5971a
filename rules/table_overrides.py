"""A campaign's own tables, and its changes to the built-in ones. `rules.custom_tables` parses and rolls them.

The features that draw from a built-in table import only this module.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any, ClassVar, Literal
from zlib import crc32

from pydantic import Field, TypeAdapter, field_validator

from rules.dice import parse_formula
from rules.entity import MAX_NAME_LENGTH, Entity, IndexFields, SavedModel
from rules.errors import UserError
from rules.flows import Effects
from rules.game import Game
from rules.tables import CatalogueRow
from rules.unit_of_work import SINGLETON_ID

MAX_TABLE_COUNT, MAX_ROW_COUNT, MAX_ADDED_ROW_COUNT = 200, 1_000, 100
MAX_ROW_LENGTH, MAX_DESCRIPTION_LENGTH, MAX_TABLE_LENGTH = 2_000, 500, 150_000
MAX_ROLL_TOTAL = 100_000
ADDED_ROW_ID = "added"  # the row id that a flow saves beside its copy of an `AddedRow`
COLONY_TARGET, ALL_SITES_TARGET = "colony", "danger"

type TableAccess = Literal["secret", "shared", "applied"]
"""With "applied", the table is shared, and a player's roll also applies its effects."""


class CustomRow(SavedModel):
    """The result for the totals from `low` to `high`. `text` includes the source of its effects."""

    low: int = Field(ge=-MAX_ROLL_TOTAL, le=MAX_ROLL_TOTAL)
    high: int = Field(ge=-MAX_ROLL_TOTAL, le=MAX_ROLL_TOTAL)
    text: str = Field(min_length=1, max_length=MAX_ROW_LENGTH)

    @property
    def range_label(self) -> str:
        return format_range(self.low, self.high)


def format_range(low: int, high: int) -> str:
    return str(low) if low == high else f"{low} to {high}" if low < 0 else f"{low}–{high}"


class TableDefinition(SavedModel):
    """The portable part of a table."""

    name: str = Field(min_length=1, max_length=MAX_NAME_LENGTH)
    formula: str
    description: str = Field(default="", max_length=MAX_DESCRIPTION_LENGTH)
    rows: list[CustomRow] = Field(min_length=1, max_length=MAX_ROW_COUNT)
    target: str = ""  # the built-in table that also draws these rows; see `rules.custom_tables.targets`

    @field_validator("formula")
    @classmethod
    def _validate_formula(cls, formula: str) -> str:
        try:
            return str(parse_formula(formula))
        except UserError as error:
            raise ValueError(str(error)) from None


class AddedRow(SavedModel):
    """A row as a built-in table draws it. A flow saves a copy, so it does not depend on the row's table."""

    name: str = Field(max_length=MAX_NAME_LENGTH)
    summary: str = Field(default="", max_length=MAX_DESCRIPTION_LENGTH)
    text: str = Field(max_length=MAX_ROW_LENGTH)
    target: str

    @property
    def key(self) -> str:
        """Identifies the row in a menu, for as long as its text is unchanged."""
        return f"{self.target}/{crc32(self.text.encode()):08x}"

    def build_effects(self) -> Effects:
        """Return the row's effect. It is named by tag, as in a TOML table, because its class is in a higher layer."""
        return _get_effects_adapter().validate_python([{"do": "table.row", "text": self.text, "target": self.target}])

    def build_row_fields(self) -> dict[str, Any]:
        """Return the fields that the built-in tables' row models share."""
        return {"id": ADDED_ROW_ID, "name": self.name, "summary": self.summary, "effects": self.build_effects()}


@cache
def _get_effects_adapter() -> TypeAdapter[Effects]:
    return TypeAdapter(Effects)


class CustomTable(Entity):
    """A table that a GM entered. It is `open` in the index if it has a target."""

    kind: ClassVar[str] = "table"

    definition: TableDefinition
    access: TableAccess = "secret"
    added_rows: list[AddedRow] = Field(default=[], max_length=MAX_ADDED_ROW_COUNT)  # derived, if it has a target

    @property
    def name(self) -> str:
        return self.definition.name

    def get_index_fields(self) -> IndexFields:
        target = self.definition.target
        return IndexFields(self.name, public=self.access != "secret", open=bool(target), parent=target)


class DisabledRows(Entity):
    """The rows of built-in tables that are never drawn at random."""

    kind: ClassVar[str] = "disabled_rows"

    ids_by_target: dict[str, list[str]] = {}


def list_enabled_rows[R: CatalogueRow](game: Game, target: str, rows: Sequence[R]) -> list[R]:
    """Return `rows`, of the built-in table `target`, without those that the GM switched off."""
    disabled_rows = game.entities.get(DisabledRows, SINGLETON_ID)
    disabled_ids = disabled_rows.ids_by_target.get(target, []) if disabled_rows else []
    return [row for row in rows if row.id not in disabled_ids]


def list_added_rows(game: Game, target: str) -> list[AddedRow]:
    """Return the rows that the campaign's tables add to `target`, oldest table first."""
    return [row for table in reversed(game.entities.find_all(CustomTable, parent=target)) for row in table.added_rows]


def find_added_row(game: Game, key: str) -> AddedRow | None:
    """Return the row with `key`, or None if `key` is a built-in row's id. Raises UserError if the row is gone."""
    target, separator, _ = key.partition("/")
    row = next((row for row in list_added_rows(game, target) if row.key == key), None) if separator else None
    if separator and row is None:
        raise UserError("That row was edited or removed. Open this menu again.")
    return row
