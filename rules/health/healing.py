"""Natural healing, by the degree of injury (core rulebook, chapter IX)."""

from enum import StrEnum

from rules.characters.character import Character
from rules.crew import Explorer
from rules.damage.conditions import get_toughness_bonus
from rules.formatting import format_count
from rules.game import Game

DAYS_IN_WEEK = 7
AUTOSANGUINE_DAILY_HEALING = 2


class InjuryLevel(StrEnum):
    UNHURT = "Unhurt"
    LIGHT = "Lightly Damaged"
    HEAVY = "Heavily Damaged"
    CRITICAL = "Critically Damaged"


def get_injury_level(explorer: Explorer) -> InjuryLevel:
    """Return how badly `explorer` is hurt. With an unknown Toughness Bonus, no damage counts as Heavy."""
    if not explorer.wounds:
        return InjuryLevel.UNHURT
    if explorer.critical_damage:
        return InjuryLevel.CRITICAL
    is_heavy = explorer.has_toughness_bonus and explorer.wounds > 2 * get_toughness_bonus(explorer)
    return InjuryLevel.HEAVY if is_heavy else InjuryLevel.LIGHT


def get_healing_level(explorer: Explorer) -> InjuryLevel:
    """Return the injury level at which `explorer` heals, after talents."""
    return InjuryLevel.LIGHT if explorer.wounds and _is_always_lightly_damaged(explorer) else get_injury_level(explorer)


def _is_always_lightly_damaged(character: Character) -> bool:
    return character.profile.has_ability("Hardy") or character.profile.has_ability("Autosanguine")


def get_healing_rate(explorer: Explorer, *, is_resting: bool) -> tuple[int, int]:
    """Return the damage that `explorer` heals in the next period, including any extended care, and its days."""
    level, care = get_healing_level(explorer), explorer.health.care
    if level is InjuryLevel.CRITICAL:
        amount = int(care is not None and care.outcome != "botched")
    else:
        least = AUTOSANGUINE_DAILY_HEALING if explorer.profile.has_ability("Autosanguine") else 1
        amount = max(least, get_toughness_bonus(explorer) * is_resting)
    if care and care.outcome == "passed":
        amount = 2 * amount + care.degrees
    return amount, 1 if level is InjuryLevel.LIGHT else DAYS_IN_WEEK


def heal_naturally(game: Game, explorer: Explorer, days: int, *, is_resting: bool) -> None:
    """Apply `days` of healing. Each iteration heals or ends the care, so the cost is bounded by the damage."""
    health, initial_damage, had_care = explorer.health, explorer.wounds, explorer.health.care is not None
    remaining_days = days + (0 if get_healing_level(explorer) is InjuryLevel.LIGHT else health.healing_days)
    while explorer.wounds:
        game.checkpoint()
        amount, period_days = get_healing_rate(explorer, is_resting=is_resting)
        if not (amount or health.care):
            remaining_days = 0
        if remaining_days < period_days:
            break
        explorer.wounds, health.care = max(0, explorer.wounds - amount), None
        remaining_days -= period_days
    health.healing_days = remaining_days if explorer.wounds else 0
    health.treated_wounds = min(health.treated_wounds, explorer.wounds)
    if not explorer.wounds:
        health.care = None
    reason = "extended care" if had_care else "bed rest" if is_resting else "natural healing"
    game.log_change("Wounds taken", initial_damage, explorer.wounds, explorer_id=explorer.id, reason=reason)


def format_healing_rate(explorer: Explorer) -> str:
    """Return a sentence, without a full stop, that says what `explorer` heals next and when."""
    amount, period_days = get_healing_rate(explorer, is_resting=bool(explorer.find_condition("bed_rest")))
    if not amount:
        return "Heals nothing this week" if explorer.health.care else "Heals only under extended care"
    remaining_days = max(1, period_days - explorer.health.healing_days)
    subject = "Under care: heals" if explorer.health.care else "Heals"
    return f"{subject} {amount} in {format_count(remaining_days, 'day')}"
