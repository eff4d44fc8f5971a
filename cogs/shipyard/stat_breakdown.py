"""Term-by-term breakdowns of a ship's stats and test modifiers."""

from collections.abc import Callable, Iterator
from typing import Literal

from bot.ui import Text, format_subtext
from cogs.shipyard import formatting
from rules.ships.models import Ship
from rules.ships.stats import OBJECTIVE_THEME_TAGS, ShipStat, ShipTestTag
from rules.skills import Modifier

type BreakdownTopic = Literal["figures", "budgets", "tests", "fortunes"]

MAX_DISPLAYED_TERMS = 12
SKILL_TESTS_BY_LABEL: dict[str, tuple[str, tuple[ShipTestTag, ...]]] = {
    "Scans": ("Scrutiny", (ShipTestTag.DETECTION,)),
    "Manoeuvres": ("Pilot (Space Craft)", (ShipTestTag.MANOEUVRABILITY, ShipTestTag.MANOEUVRE)),
    "Shooting": ("Ballistic Skill", ()),
    "Command": ("Command", ()),
    "Boarding": ("Command", (ShipTestTag.BOARDING,)),
    "Hit and Run": ("Command", (ShipTestTag.HIT_AND_RUN,)),
    "Repelling raiders": ("Command", (ShipTestTag.REPELLING,)),
    "Repairs": ("Tech-Use", (ShipTestTag.REPAIR,)),
    "Warp Navigation": ("Navigation (Warp)", ()),
    "Charm": ("Charm", ()),
    "Intimidate": ("Intimidate", ()),
    "Willpower": ("Willpower", ()),
}
_MODIFIER_STAT_LABELS = {
    ShipStat.CREW_LOSS: "Each Crew loss",
    ShipStat.MORALE_LOSS: "Each Morale loss",
    ShipStat.MACROBATTERY_DAMAGE: "Macrobattery damage",
    ShipStat.EXTENDED_REPAIR: "Extended repairs",
    ShipStat.ENEMY_SHOOTING: "Enemy shooting",
    ShipStat.ENEMY_COMMAND: "Enemy boarders' Command",
    ShipStat.OBJECTIVE_COST: "Achievement Points an Objective needs",
    ShipStat.ENDEAVOUR_PROFIT: "Profit Factor from an Endeavour",
}


def format_equation(label: str, terms: list[Modifier], *, signed: bool = False) -> Text:
    """Format the sum of `terms`, e.g. `Detection +25 = hull 15 + Deep Void Augur Array 10`."""
    total = format(sum(term.value for term in terms), "+" if signed else "")
    if overflow_terms := terms[MAX_DISPLAYED_TERMS:]:
        terms = [
            *terms[:MAX_DISPLAYED_TERMS],
            Modifier(f"{len(overflow_terms)} others", sum(term.value for term in overflow_terms)),
        ]
    if not terms:
        return t"**{label} {total}**"
    remaining_text = "".join(
        f" {'-' if term.value < 0 else '+'} {_format_term(term.reason, abs(term.value))}" for term in terms[1:]
    )
    return t"**{label} {total}** = {_format_term(terms[0].reason, terms[0].value)}{remaining_text}"


def _format_term(reason: str, value: int) -> str:
    """Format one term. `value` is parenthesised if `reason` ends in a digit, as in "Morale below 60"."""
    return f"{reason} ({value})" if reason[-1].isdigit() else f"{reason} {value}"


def _format_stat_equations(ship: Ship, stats: tuple[ShipStat, ...]) -> Iterator[Text]:
    return (
        format_equation(stat.label, ship.get_stat_breakdown(stat), signed=stat in formatting.SIGNED_STATS)
        for stat in stats
    )


def _format_main_stat_breakdown(ship: Ship) -> Iterator[Text]:
    yield from _format_stat_equations(ship, (*formatting.HANDLING_STATS, *formatting.DEFENCE_STATS))
    if ship.get_stat(ShipStat.ARMOUR, ShipTestTag.FORE) != ship.get_stat(ShipStat.ARMOUR):
        yield format_equation("Fore Armour", ship.get_stat_breakdown(ShipStat.ARMOUR, ShipTestTag.FORE))
    yield from _format_stat_equations(ship, formatting.GAUGE_MAXIMUM_STATS)


def _format_budget_breakdown(ship: Ship) -> Iterator[Text]:
    sizes = [(component.name, component.get_size(ship.hull.hull_class)) for component in ship.components]
    yield format_equation("Power made", ship.get_stat_breakdown(ShipStat.POWER))
    yield format_equation("Power drawn", [Modifier(name, size.power) for name, size in sizes if size.power])
    yield format_equation("Space", ship.get_stat_breakdown(ShipStat.SPACE))
    yield format_equation("Space taken", [Modifier(name, size.space) for name, size in sizes if size.space])


def _format_test_modifier_breakdown(ship: Ship) -> Iterator[Text]:
    for label, (skill, tags) in SKILL_TESTS_BY_LABEL.items():
        if terms := ship.list_test_modifiers(skill, tags):
            yield format_equation(label, terms, signed=True)
    yield format_subtext("The bot adds these to the ship's tests by itself.")


def _format_misc_modifier_breakdown(ship: Ship) -> Iterator[Text]:
    terms_by_label = {label: ship.get_stat_breakdown(stat) for stat, label in _MODIFIER_STAT_LABELS.items()}
    terms_by_label |= {
        f"{theme.capitalize()} Achievement Points": ship.get_stat_breakdown(ShipStat.ACHIEVEMENT, theme)
        for theme in OBJECTIVE_THEME_TAGS
    }
    lines = [format_equation(label, terms, signed=True) for label, terms in terms_by_label.items() if terms]
    yield from lines or ["Nothing aboard changes its losses, its damage or its Endeavours."]


BREAKDOWN_TOPICS: dict[BreakdownTopic, tuple[str, Callable[[Ship], Iterator[Text]]]] = {
    "figures": ("Speed, Detection, Armour and the rest", _format_main_stat_breakdown),
    "budgets": ("Power and Space", _format_budget_breakdown),
    "tests": ("Modifiers to tests", _format_test_modifier_breakdown),
    "fortunes": ("Losses, damage and Endeavours", _format_misc_modifier_breakdown),
}
