"""The constraints that a field can have. `rules.validation.limits` assigns them to fields."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from typing import Any

from rules.references import FieldPath
from rules.text import sanitize_text
from rules.validation.violations import DELETE, FieldProblem, build_repair, quote_text


@dataclass(frozen=True, slots=True)
class Bounds:
    """The inclusive range of a number, or of each number in a tuple."""

    minimum: int
    maximum: int

    def check(self, value: Any, path: FieldPath) -> Iterator[FieldProblem]:
        if isinstance(value, tuple):
            for index, element in enumerate(value):
                yield from self.check(element, (*path, index))
        elif value is not None and not self.minimum <= value <= self.maximum:
            clamped = self.maximum if value > self.maximum else self.minimum
            value_text = "a number of over 30 digits" if abs(value) >= 10**30 else f"{value:,}"
            problem = f"is {value_text}, outside the range {self.minimum:,} to {self.maximum:,}"
            yield FieldProblem(path, problem, build_repair(f"Set it to {clamped:,}.", path, clamped))


@dataclass(frozen=True, slots=True)
class Length:
    """The number of characters in a string, or of elements in a collection."""

    maximum: int
    minimum: int = 0

    def check(self, value: Any, path: FieldPath) -> Iterator[FieldProblem]:
        if len(value) < self.minimum:
            yield FieldProblem(path, f"has {len(value)} entries, and needs at least {self.minimum}")
        elif len(value) > self.maximum and isinstance(value, str):
            problem = f"has {len(value):,} characters, over the limit of {self.maximum:,}: {quote_text(value)}"
            truncated = sanitize_text(value[: self.maximum])
            yield FieldProblem(
                path, problem, build_repair(f"Keep its first {self.maximum:,} characters.", path, truncated)
            )
        elif len(value) > self.maximum:  # only the GM can choose which entries to delete
            yield FieldProblem(path, f"has {len(value):,} entries, over the limit of {self.maximum:,}")


@dataclass(frozen=True, slots=True)
class TableId:
    """A string, or each element or key of a collection, is the id of a table row."""

    get_ids: Callable[[], Collection[str]]
    optional: bool = False  # it may be blank

    def check(self, value: Any, path: FieldPath) -> Iterator[FieldProblem]:
        known_ids = self.get_ids()
        if not isinstance(value, str):
            for index, row_id in enumerate(value or ()):
                if row_id not in known_ids:
                    element_path = (*path, row_id if isinstance(value, dict) else index)
                    repair = build_repair("Remove that id from the list.", element_path, DELETE)
                    yield FieldProblem(element_path, describe_unknown_id(row_id), repair)
        elif value not in known_ids and (value or not self.optional):
            replacement = "" if self.optional else next(iter(known_ids))
            description = f"Set it to {quote_text(replacement)}." if replacement else "Clear it."
            yield FieldProblem(path, describe_unknown_id(value), build_repair(description, path, replacement))


type Constraint = Bounds | Length | TableId


def describe_unknown_id(row_id: str) -> str:
    """Return the `FieldProblem.problem` for a `row_id` that no table has."""
    return f"is {quote_text(row_id)}, which is in no rule table"
