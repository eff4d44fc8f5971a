"""Schemas of the tables of Shock, hallucinations, Traumas, Disorders, Malignancies and mutations."""

from functools import cache

from rules.dice import DiceAmount
from rules.tables import Catalogue, CatalogueRow, RollTable, RollTableRow, TableModel, load_table


class MentalEffectRow(RollTableRow):
    """A result of Shock or a hallucination."""

    lasts: DiceAmount = 0
    insanity: DiceAmount = 0
    willpower: DiceAmount = 0  # permanent loss
    timed: tuple[str, ...] = ()  # ids of the conditions that last `lasts` rounds
    conditions: tuple[str, ...] = ()  # ids of the conditions that last for the scene


class MentalEffectTables(TableModel):
    shock: RollTable[MentalEffectRow]
    delusions: RollTable[MentalEffectRow]


class TraumaRow(RollTableRow):
    """A Trauma that lasts either `hours` or `days`. Its id is its condition's."""

    hours: DiceAmount = 0
    days: DiceAmount = 0
    alternative: str = ""  # a condition id that replaces the row's with a probability of 1 in 2


class DisorderRow(CatalogueRow):
    has_minor_form: bool = True


class AfflictionRow(RollTableRow):
    """A Malignancy or mutation, with its permanent changes to the profile. Its id is its condition's."""

    losses: dict[str, DiceAmount] = {}  # by characteristic abbreviation
    gains: dict[str, int] = {}
    wounds: int = 0
    traits: tuple[str, ...] = ()


class AfflictionTables(TableModel):
    traumas: RollTable[TraumaRow]
    disorders: Catalogue[DisorderRow]
    malignancies: RollTable[AfflictionRow]
    mutations: RollTable[AfflictionRow]


@cache
def load_mental_effect_tables() -> MentalEffectTables:
    return load_table(__package__, "minds", MentalEffectTables)


@cache
def load_affliction_tables() -> AfflictionTables:
    return load_table(__package__, "afflictions", AfflictionTables)
