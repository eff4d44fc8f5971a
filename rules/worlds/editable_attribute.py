"""The `EditableAttribute` type and its builders."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

from rules.tables import Catalogue, CatalogueRow

_YES_NO_OPTIONS = {"yes": "Yes", "no": "No"}


@dataclass(frozen=True, slots=True)
class EditableAttribute:
    """One value of a part, with callbacks that set it and re-roll it.

    `options` maps option ids to labels, or is a range of integers. If `value` is a list, several options can be
    selected.
    """

    id: str
    name: str
    value: str | int | list[str]
    options: dict[str, str] | range
    set_value: Callable[[Any], object]
    reroll: Callable[[], object] | None = None

    @property
    def display_value(self) -> str:
        if isinstance(self.options, range):
            return str(self.value)
        values = self.value if isinstance(self.value, list) else [str(self.value)]
        return ", ".join(self.options.get(value, "None") for value in values) or "None"


def get_row_names(rows: Catalogue[Any] | Iterable[CatalogueRow]) -> dict[str, str]:
    return {row.id: row.name for row in (rows.rows if isinstance(rows, Catalogue) else rows)}


def build_field_attribute(
    part: object, field_name: str, label: str, options: dict[str, str] | range
) -> EditableAttribute:
    return EditableAttribute(field_name, label, getattr(part, field_name), options, partial(setattr, part, field_name))


def build_boolean_attribute(
    attribute_id: str, label: str, value: object, set_value: Callable[[bool], object]
) -> EditableAttribute:
    return EditableAttribute(
        attribute_id, label, "yes" if value else "no", _YES_NO_OPTIONS, lambda answer: set_value(answer == "yes")
    )
