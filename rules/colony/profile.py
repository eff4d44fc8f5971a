"""Computes a colony's totals, states and value, with the terms that contribute to each."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from math import ceil

from rules.colony import tables
from rules.colony.models import Colony, ColonyHistoryEntry
from rules.colony.tables import ColonyCharacteristic, ColonyStateRow, ColonyTrait, TraitBonuses
from rules.skills import Modifier

TRAIT_EVALUATION_ORDER: tuple[ColonyTrait, ...] = ("piety", "order", "complacency", "productivity")
"""A characteristic's state modifies only the characteristics that come after it."""

UNMET_NEED_PENALTY: TraitBonuses = {"complacency": -1}
CONSERVATION_VALUE_PENALTY = -2

type BreakdownTerms = list[tuple[str, int]]


@dataclass(frozen=True, slots=True)
class ColonyProfile:
    """A colony's derived numbers. Each of `totals` is the sum of its `terms`."""

    totals: dict[ColonyCharacteristic, int]
    terms: dict[ColonyTrait, BreakdownTerms]
    states: dict[ColonyTrait, ColonyStateRow]
    value: int
    value_terms: BreakdownTerms

    @property
    def crises(self) -> list[ColonyStateRow]:
        return [state for state in self.states.values() if state.crisis]

    def has_state(self, state_id: str) -> bool:
        return any(state.id == state_id for state in self.states.values())

    def to_history_entry(self, day: int, growth: int | None = None) -> ColonyHistoryEntry:
        return ColonyHistoryEntry(day, value=self.value, growth=growth, **self.totals)


def divide_rounding_up(amount: int, divisor: int) -> int:
    """Return `amount / divisor` rounded up, as all colony rules round."""
    return ceil(amount / divisor)


def compute_profile(colony: Colony) -> ColonyProfile:
    terms: dict[ColonyTrait, BreakdownTerms] = {trait: [] for trait in tables.COLONY_TRAITS}
    size_row = tables.load_colony_tables().sizes.get_row(colony.size)
    value_terms: BreakdownTerms = [(size_row.name, size_row.value)]
    quirks = colony.leader.quirks if colony.leader else []

    def add_terms(reason: str, bonus: TraitBonuses, value: int) -> None:
        for trait, amount in bonus.items():
            if amount:
                terms[trait].append((reason, amount))
        if value:
            value_terms.append((reason, value))

    for source in _iter_bonus_sources(colony):
        add_terms(*source)
    totals: dict[ColonyCharacteristic, int] = {"size": colony.size}
    states: dict[ColonyTrait, ColonyStateRow] = {}
    for trait in TRAIT_EVALUATION_ORDER:
        total = totals[trait] = _sum_terms(terms[trait], colony.ceilings.get(trait))
        if colony.size and not 0 < total <= colony.size:
            state = states[trait] = get_trait_state(trait, crisis=not total)
            add_terms(state.name, state.bonus, state.value)
            for quirk in quirks:
                if quirk.row.needs == state.id:
                    add_terms(quirk.row.name, quirk.row.bonus, 0)
    if not colony.size:
        del value_terms[1:]
    value = _sum_terms(value_terms, None)
    for trait, remaining_value in (("productivity", divide_rounding_up(value, 2)), ("order", 0)):
        if value and trait in states and states[trait].crisis:
            value_terms.append((states[trait].name, remaining_value - value))
            value = remaining_value
    return ColonyProfile(totals, terms, states, value, value_terms)


@cache
def get_trait_state(trait: ColonyTrait, *, crisis: bool) -> ColonyStateRow:
    return next(row for row in tables.load_colony_tables().states.rows if row.of == trait and row.crisis == crisis)


def compute_contract_share(colony: Colony, value: int) -> int:
    """Return the dynasty's share of `value`: all of it, or from a quarter to a half under a contract."""
    return (
        min(divide_rounding_up(value, 4) + colony.contract.won, divide_rounding_up(value, 2))
        if colony.contract
        else value
    )


def compute_income(colony: Colony, value: int) -> int:
    """Return the Profit Factor that `colony` adds to the dynasty when its value is `value`."""
    numerator, denominator = colony.stake
    return (
        divide_rounding_up(compute_contract_share(colony, value) * numerator, denominator)
        if colony.stage == "active"
        else 0
    )


def merge_terms(terms: BreakdownTerms) -> list[Modifier]:
    """Return `terms` as modifiers for display, summing those with the same reason."""
    sums: dict[str, int] = {}
    for reason, amount in terms:
        sums[reason] = sums.get(reason, 0) + amount
    return [Modifier(reason, amount) for reason, amount in sums.items()]


def _sum_terms(terms: BreakdownTerms, ceiling: int | None) -> int:
    """Return the sum of `terms`, clamped from 0 to `ceiling`. Any clamping is appended to `terms`."""
    total = sum([amount for _, amount in terms])
    if total < 0:
        terms.append(("no lower than 0", -total))
        return 0
    if ceiling is not None and total > ceiling:
        terms.append(("cannot rise during the crisis", ceiling - total))
        return ceiling
    return total


def _iter_bonus_sources(colony: Colony) -> Iterator[tuple[str, TraitBonuses, int]]:
    colony_type = colony.row
    yield "base", colony_type.start, 0
    yield "gains and losses", colony.shifts, 0
    if leader := colony.leader:
        yield "leader", {}, tables.load_leader_tables().leadership.get_row(leader.bonus).value
        for quirk in leader.quirks:
            yield quirk.row.name, quirk.rolled | ({} if quirk.row.needs else quirk.row.bonus), 0
    for building in colony.infrastructure:
        row = building.row
        if building.condition == "needed":
            yield "unmet needs", UNMET_NEED_PENALTY, 0
        elif building.condition == "working":
            yield row.name, row.working, 0
        else:
            yield f"{row.name} disrupted", row.disrupted, 0
    for upgrade in colony.upgrades:
        if not upgrade.endeavour:
            yield upgrade.row.name, upgrade.get_trait_bonuses(colony.type), upgrade.row.value
    for affliction in colony.afflictions:
        yield affliction.name, affliction.penalties, 0
    if harvest := colony.harvest:
        if harvest.category in colony_type.suits:
            yield "harvest", colony_type.suited.bonus, colony_type.suited.value
        if harvest.conservative:
            yield "conservation", {}, CONSERVATION_VALUE_PENALTY
