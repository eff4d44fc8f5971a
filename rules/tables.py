"""Rule tables: TOML files that are validated on load."""

import tomllib
from collections.abc import Callable, Container
from functools import cached_property
from importlib.resources import files
from itertools import pairwise
from typing import Annotated, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, model_validator

from rules.dice import Dice


class TableModel(BaseModel):
    """Base class for immutable models that are loaded from a table file."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class CatalogueRow(TableModel):
    """A named row of a catalogue.

    `id` is persisted and must not change. `summary` is a one-line paraphrase, not rulebook text.
    """

    id: str
    name: str
    summary: str = ""
    page: int | None = None


class RollTableRow(CatalogueRow):
    """A row that is selected by a die roll, written in TOML as `roll = 4` or `roll = [5, 7]`."""

    roll: Annotated[tuple[int, int], BeforeValidator(lambda roll: (roll, roll) if isinstance(roll, int) else roll)]


class Catalogue[E: CatalogueRow](TableModel):
    """A collection of rows from one rulebook section, indexed by id."""

    title: str
    book: str
    page: int | None = None
    rows: tuple[E, ...]

    @model_validator(mode="after")
    def _validate_unique_ids(self) -> Self:
        if len(self.rows_by_id) != len(self.rows):
            raise ValueError(f"{self.title}: two rows share an id")
        return self

    @cached_property
    def rows_by_id(self) -> dict[str, E]:
        """The rows, keyed by id."""
        return {row.id: row for row in self.rows}

    def __getitem__(self, row_id: str) -> E:
        return self.rows_by_id[row_id]

    def format_citation(self, row: E | None = None) -> str:
        """Return the book and page of `row`, or of the catalogue if `row` is None or has no page."""
        page = (row and row.page) or self.page
        return f"{self.book} p. {page}" if page else self.book


class RollTable[R: RollTableRow](Catalogue[R]):
    """A catalogue whose rows are selected by rolling one die with `die` sides."""

    die: int

    @model_validator(mode="after")
    def _validate_roll_ranges(self) -> Self:
        ranges = [row.roll for row in self.rows]
        if any(low > high for low, high in ranges) or any(
            previous[1] + 1 != following[0] for previous, following in pairwise(ranges)
        ):
            raise ValueError(f"{self.title}: the rows have a gap or an overlap")
        if ranges[0][0] > 1 or ranges[-1][1] < self.die:
            raise ValueError(f"{self.title}: the rows do not cover 1 to {self.die}")
        return self

    @cached_property
    def _rows_by_result(self) -> dict[int, R]:
        return {result: row for row in self.rows for result in range(row.roll[0], row.roll[1] + 1)}

    @cached_property
    def _roll_index(self) -> tuple[int, dict[int, R]]:
        # One attribute read instead of two: each table has its own class, so the interpreter cannot cache them.
        return self.die, self._rows_by_result

    def get_row(self, result: int) -> R:
        """Return the row for the roll `result`. An out-of-range result gives the first or last row."""
        return self._rows_by_result.get(result) or self.rows[0 if result < 1 else -1]

    def roll_row(self, dice: Dice, modifier: int = 0) -> R:
        """Roll the table's die plus `modifier` and return the row, without logging the roll."""
        die, rows_by_result = self._roll_index
        result = dice.roll_die(die) + modifier
        return rows_by_result.get(result) or self.get_row(result)


def make_row_id_validator(*id_loaders: Callable[[], Container[str]], allow_empty: bool = False) -> AfterValidator:
    """Return a validator that requires a saved field to hold an id from one of `id_loaders`.

    It stops an imported campaign from referencing a missing row. `allow_empty` also accepts "".
    """

    def validate_row_id(row_id: str) -> str:
        """Return `row_id`, or raise ValueError if no table contains it."""
        if allow_empty and not row_id:
            return row_id
        for load_ids in id_loaders:  # several times faster than `any` with a generator
            if row_id in load_ids():
                return row_id
        raise ValueError(f"unknown table row id {row_id!r}")

    return AfterValidator(validate_row_id)


def load_table[M: BaseModel](package: str, name: str, model: type[M]) -> M:
    """Load `data/<name>.toml` from `package`, such as "rules.warp", and validate it as `model`."""
    return model.model_validate(tomllib.loads((files(package) / "data" / f"{name}.toml").read_text("utf-8")))
