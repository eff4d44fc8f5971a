"""The table of Critical Damage."""

from functools import cache
from typing import Annotated, Literal, Self

from pydantic import model_validator

from rules.armour import Location
from rules.characters.characteristics import CHARACTERISTIC_NAMES
from rules.characters.tables import get_conditions_by_id
from rules.characters.weapons import DAMAGE_TYPE_NAMES, DamageType
from rules.dice import DiceAmount
from rules.tables import Catalogue, CatalogueRow, TableModel, load_table, make_row_id_validator

MAX_CRITICAL_LEVEL = 10
CHARACTERISTIC_ACTIONS = frozenset({"halve", "reduce", "reduce_to"})


class CriticalStep(TableModel):
    """One consequence of a critical result. If its guard (`test`, `percent`, `armoured`) is unmet, `otherwise` runs."""

    action: Literal[
        "branch", "condition", "damage_armour", "destroy_armour", "destroy_held_item", "die", "drop",
        "explode_ammunition", "fatigue", "free_attack", "halve", "push", "reduce", "reduce_to", "remove_armour",
        "scatter_fragments",
    ]  # fmt: skip
    amount: DiceAmount = 0  # Fatigue, metres, characteristic points, fingers, or the roll of a branch
    condition: Annotated[str, make_row_id_validator(get_conditions_by_id, allow_empty=True)] = ""
    rounds: DiceAmount = 0  # with neither this nor `lasts_hours`, the condition lasts until it is removed
    lasts_hours: bool = False  # ends with the calendar day
    characteristic: str = ""
    permanent: bool = False
    fatigue_per_metre: int = 0
    branches: tuple[CriticalBranch, ...] = ()
    test: Literal["", "Toughness", "Agility"] = ""  # the step applies if this test fails
    percent: int = 100
    armoured: bool | None = None  # whether the location must have removable armour, or must lack it
    otherwise: tuple[CriticalStep, ...] = ()

    @model_validator(mode="after")
    def _validate_action_fields(self) -> Self:
        if (
            (self.action == "condition") != bool(self.condition)
            or (self.action == "branch") != bool(self.branches)
            or (self.action in CHARACTERISTIC_ACTIONS) != (self.characteristic in CHARACTERISTIC_NAMES)
        ):
            raise ValueError(f"condition, branches or characteristic does not match action {self.action!r}")
        return self


class CriticalBranch(TableModel):
    max_roll: int
    steps: tuple[CriticalStep, ...]


class CriticalRow(CatalogueRow):
    steps: tuple[CriticalStep, ...]


@cache
def load_critical_table() -> Catalogue[CriticalRow]:
    return load_table(__package__, "criticals", Catalogue[CriticalRow])


def get_critical_row(damage_type: DamageType, location: Location, critical_damage: int) -> CriticalRow:
    """Return the row for the running total `critical_damage`. A total above 10 counts as 10."""
    area, level = location.rpartition("_")[2], min(critical_damage, MAX_CRITICAL_LEVEL)
    return load_critical_table()[f"{DAMAGE_TYPE_NAMES[damage_type].lower()}_{area}_{level}"]
