"""How risky a ship's decisions are: low gauges, the odds of a test and the option to recommend."""

from rules.decisions import Choice, ChoiceOption, SkillCheck
from rules.game import Game
from rules.ships.checks import get_visible_target, list_check_modifiers
from rules.ships.gauge_effects import ChangeCrewPopulation, ChangeMorale
from rules.ships.models import Ship, ShipGauge, find_ship_or_flagship
from rules.skills import sum_modifiers

# Each exceeds the most that one step of a repeated question costs: 2d10 Crew or Morale, or 2d5 Hull, plus modifiers.
GAUGE_RESERVES: dict[ShipGauge, int] = {"hull_integrity": 10, "population": 30, "morale": 30}


def list_low_gauges(ship: Ship) -> list[ShipGauge]:
    """Return the gauges of `ship` that are at or below their value in `GAUGE_RESERVES`."""
    return [gauge for gauge, reserve in GAUGE_RESERVES.items() if getattr(ship, gauge) <= reserve]


def get_best_target(game: Game, check: SkillCheck) -> int:
    """Return the highest target number for the ship test `check`, from the Crew Rating and the recorded skills."""
    ship = find_ship_or_flagship(game, check.ship)
    crew_rating, explorers = (ship.effective_crew_rating, [] if ship.npc else game.crew) if ship else (0, [])
    crew_targets = (crew_rating + sum_modifiers(list_check_modifiers(game, check, skill)) for skill in check.skills)
    targets = (get_visible_target(game, check, skill, explorer) for skill in check.skills for explorer in explorers)
    return max([*crew_targets, *(target for target in targets if target is not None)])


def get_recommended_index(game: Game, choice: Choice) -> int:
    """Return `choice.recommended`, unless that option drains a low gauge and another option does not."""
    indexes = sorted(range(len(choice.options)), key=lambda index: index != choice.recommended)
    return min(indexes, key=lambda index: _drains_low_gauge(game, choice.options[index]))


def _drains_low_gauge(game: Game, option: ChoiceOption) -> bool:
    return any(
        ("morale" if isinstance(effect, ChangeMorale) else "population") in list_low_gauges(ship)
        for effect in option.then
        if isinstance(effect, ChangeMorale | ChangeCrewPopulation)
        and effect.lose
        and (ship := find_ship_or_flagship(game, effect.ship))
        and not ship.npc
    )
