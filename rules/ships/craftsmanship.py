"""Component craftsmanship (Battlefleet Koronus, pages 17-19). The numbers are second-hand."""

from collections.abc import Iterator
from itertools import combinations
from typing import Annotated, Literal, NamedTuple

from rules.books import Book
from rules.tables import make_row_id_validator

CRAFTSMANSHIP_BOOK = Book.BATTLEFLEET_KORONUS

type CraftsmanshipGrade = Literal["poor", "common", "good", "best"]

_POINT_CHANGES: dict[CraftsmanshipGrade, int] = {"poor": -1, "common": 0, "good": 1, "best": 2}
_WEAPON_IMPROVEMENTS = {"space": -1, "strength": 1, "damage": 1, "range": 1, "crit": -1}


class Craftsmanship(NamedTuple):
    """A grade and the changes chosen for it. `id` is persisted and must not change."""

    id: str
    grade: CraftsmanshipGrade
    power: int = 0  # consumed
    generates: int = 0
    space: int = 0
    strength: int = 0
    damage: int = 0
    range: int = 0
    crit: int = 0

    def adjust_points(self, points: int) -> int:
        """Return the Ship Point cost of a component whose Common cost is `points`."""
        return max(min(points, 1), points + _POINT_CHANGES[self.grade])


def apply_change(value: int, change: int) -> int:
    """Return `value` plus `change`, but at least 1. A `value` of 0 is unchanged."""
    return max(1, value + change) if value else 0


def _iter_weapon_variants() -> Iterator[Craftsmanship]:
    pairs = list(combinations(_WEAPON_IMPROVEMENTS, 2))
    choices: list[tuple[CraftsmanshipGrade, int, tuple[str, ...]]] = [("poor", -1, pair) for pair in pairs]
    choices += [("good", 1, (field,)) for field in ("space", "damage", "range")]
    choices += [("best", 1, pair) for pair in pairs]
    for grade, sign, fields in choices:
        changes = {field: sign * _WEAPON_IMPROVEMENTS[field] for field in fields}
        yield Craftsmanship("_".join([grade, *fields]), grade, **changes)


COMMON = Craftsmanship("common", "common")
GENERAL_VARIANTS = (
    COMMON,
    Craftsmanship("poor", "poor", power=1, generates=-2, space=1),
    Craftsmanship("good_power", "good", power=-1, generates=1),
    Craftsmanship("good_space", "good", space=-1),
    Craftsmanship("best", "best", power=-1, generates=1, space=-1),
)
WEAPON_VARIANTS = (COMMON, *_iter_weapon_variants())
DEFAULT_WEAPON_VARIANT_IDS: dict[CraftsmanshipGrade, str] = {
    "poor": "poor_damage_range",
    "common": "common",
    "good": "good_damage",
    "best": "best_damage_range",
}
VARIANTS_BY_ID = {variant.id: variant for variant in (*GENERAL_VARIANTS, *WEAPON_VARIANTS)}

type CraftsmanshipId = Annotated[str, make_row_id_validator(lambda: VARIANTS_BY_ID)]
