"""The tables of Psychic Phenomena, Perils of the Warp and astropathic reach."""

from functools import cache
from typing import Literal

from rules.characters.weapons import DamageType
from rules.dice import DiceAmount
from rules.health.patient_effect import ConditionId
from rules.tables import Catalogue, CatalogueRow, RollTable, RollTableRow, TableModel, load_table

type SpecialOutcome = Literal[
    "", "blood_rain", "darkness", "destroy", "destroy_gear", "jam", "lock_in", "summon", "swap", "time_slip", "vanish"
]


class OutcomeStep(TableModel):
    """Harm to each character that `who` selects. A passed test of any of `skills` avoids it."""

    who: Literal["psyker", "all", "others", "opponents", "implanted"] = "psyker"
    skills: tuple[str, ...] = ()
    difficulty: int = 0
    tags: tuple[str, ...] = ()
    opposed_by: int = 0  # the target number of a daemon that opposes the test
    conditions: dict[ConditionId, DiceAmount] = {}  # duration in rounds; 0 for none
    insanity: DiceAmount = 0
    corruption: DiceAmount = 0
    wounds: DiceAmount = 0  # not reduced by armour or Toughness
    damage: DiceAmount = 0
    damage_type: DamageType = "I"
    ignores_armour: bool = False
    is_halved_by_wards: bool = False
    fall: DiceAmount = 0  # in metres
    blocked_hours: DiceAmount = 0  # without psychic powers
    fear: int = 0  # a Fear rating to test against; the step has no other harm
    special: SpecialOutcome = ""  # applied by `rules.psychic.special_outcomes`


class OutcomeRow(RollTableRow):
    radius: DiceAmount = 0  # in metres; with 0, a step reaches everyone present
    steps: tuple[OutcomeStep, ...] = ()


class ReachRow(CatalogueRow):
    psy_rating: int  # needed for a clear message
    modifier: int
    delay: DiceAmount = 0
    unit: Literal["round", "minute", "hour", "week", "month"] = "round"
    is_interstellar: bool = False


@cache
def load_phenomena_table() -> RollTable[OutcomeRow]:
    return load_table(__package__, "phenomena", RollTable[OutcomeRow])


@cache
def load_perils_table() -> RollTable[OutcomeRow]:
    return load_table(__package__, "perils", RollTable[OutcomeRow])


@cache
def get_outcomes_by_id() -> dict[str, OutcomeRow]:
    return load_phenomena_table().rows_by_id | load_perils_table().rows_by_id


@cache
def load_reach_table() -> Catalogue[ReachRow]:
    return load_table(__package__, "reaches", Catalogue[ReachRow])
