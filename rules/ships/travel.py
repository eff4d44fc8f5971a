"""A ship's modifiers to warp travel, and its consumption of stores outside port."""

from collections.abc import Iterator
from math import ceil

from rules.combinators import Repeat
from rules.decisions import SkillCheck
from rules.flows import Effect
from rules.game import Game
from rules.operations import Operation
from rules.ships.component_effects import DamageComponents
from rules.ships.gauge_effects import ChangeCrewPopulation, ChangeMorale, log_ship_note
from rules.ships.models import DAYS_IN_MONTH, DAYS_IN_WEEK, Ship, get_flagship
from rules.ships.stats import ShipTrait
from rules.skills import Modifier

TRAVEL_DAYS_LABEL = "Days of travel"
SHORTAGE_REASONS = frozenset({"short rations", "scurvy", "sickness", "starvation"})  # each `why` of a shortage
MONTHS_UNTIL_STARVATION = 6  # months of rationing after the stores run out
TECH_USE_PENALTY_PER_MONTH = -10  # to Tech-Use, for each month after the first


def list_warp_navigation_modifiers(ship: Ship) -> list[Modifier]:
    return ship.list_test_modifiers("Navigation (Warp)")


def adjust_trip_days(game: Game, ship: Ship, days: int) -> int:
    """Return the trip duration `days` adjusted by the traits of `ship`, and log each change."""
    for component in ship.components:
        traits = component.traits if component.is_working else ()
        if ShipTrait.HALVES_TRIPS in traits:
            days = game.log_change(TRAVEL_DAYS_LABEL, days, ceil(days / 2), reason=component.type.name)
        if ShipTrait.DOUBLES_TRIPS in traits:
            days = game.log_change(TRAVEL_DAYS_LABEL, days, 2 * days, reason=component.name)
        if ShipTrait.SAVES_WEEKS in traits and days > DAYS_IN_WEEK:
            days = _roll_duration_change(game, days, -DAYS_IN_WEEK, f"weeks saved, {component.name}", DAYS_IN_WEEK)
        if ShipTrait.SAVES_DAYS in traits:
            days = _roll_duration_change(game, days, -1, component.name, formula="1d10")
        if ShipTrait.STARCHARTS in traits:
            formula = "1d5+5" if component.quality.grade in ("good", "best") else "1d5"
            days = _roll_duration_change(game, days, -1, component.name, formula=formula)
    if ship.has_trait(ShipTrait.SKITTISH) and days > DAYS_IN_WEEK:
        days = _roll_duration_change(game, days, -DAYS_IN_WEEK, "weeks saved, Skittish", min_days=DAYS_IN_WEEK)
    if ship.has_trait(ShipTrait.ERRATIC_WARP):
        is_delayed = game.roll_and_log("Temperamental Warp Engine", "1d10") <= 6
        days = (
            _roll_duration_change(game, days, DAYS_IN_WEEK, "weeks lost")
            if is_delayed
            else _roll_duration_change(game, days, -DAYS_IN_WEEK, "weeks saved")
        )
    if ship.has_trait(ShipTrait.SHORT_HANDED):
        days = _roll_duration_change(game, days, 1, "short-handed")
    return days


def limit_leg_days(ship: Ship, leg_days: int) -> int:
    """Return `leg_days`, the interval between a voyage's rolls, limited by the components of `ship`."""
    return min([leg_days, *filter(None, (component.type.max_leg_days for component in ship.components))])


def _roll_duration_change(
    game: Game, days: int, days_per_point: int, reason: str, min_days: int = 1, formula: str = "1d5"
) -> int:
    """Return `days` plus a roll of `formula` times `days_per_point`, but at least `min_days`."""
    roll = game.dice.roll_formula(formula)
    return game.log_change(
        TRAVEL_DAYS_LABEL, days, max(min_days, days + roll.total * days_per_point), roll, reason=reason
    )


def consume_stores(game: Game, days: int) -> Iterator[Effect]:
    """Consume `days` of the flagship's stores, and yield shortage effects with at most two tests."""
    ship = get_flagship(game)
    ship.docked = ship.at_prison = False
    days_supplied = min(days, ship.stores_days)
    ship.stores_days -= days_supplied
    if days_supplied and not ship.stores_days:
        log_ship_note(
            game, ship, game.render_message(t"The stores have run out. {Operation.REPAIR_SHIP} resupplies the ship")
        )
    if days_supplied == days or ship.fate or not ship.population:
        return
    previous_days_short, ship.days_short = ship.days_short, ship.days_short + days - days_supplied
    rationing_days = 0 if ship.starving else MONTHS_UNTIL_STARVATION * DAYS_IN_MONTH
    total_months = min(ship.days_short, rationing_days) // DAYS_IN_MONTH
    if (months := total_months - previous_days_short // DAYS_IN_MONTH) > 0:
        yield from _iter_shortage_effects(game, months, total_months)
    if (starvation_days := ship.days_short - max(previous_days_short, rationing_days)) > 0:
        yield ChangeCrewPopulation(lose=starvation_days, exact=True, why="starvation")
        yield ChangeMorale(lose=2 * starvation_days, exact=True, why="starvation")


def _iter_shortage_effects(game: Game, months: int, total_months: int) -> Iterator[Effect]:
    yield ChangeMorale(lose=2 * months, why="short rations")
    sickness_months = sum(game.dice.roll_one_in(2) for _ in range(months))
    if scurvy_months := months - sickness_months:
        yield ChangeCrewPopulation(lose=f"{scurvy_months}d5", why="scurvy")
    if sickness_months:
        losses = Repeat(
            times=sickness_months,
            effects=[ChangeCrewPopulation(lose="1d5", why="sickness"), ChangeMorale(lose="1d5", why="sickness")],
        )
        yield SkillCheck(
            prompt="The stores are empty: treat the sick, or lose Crew and Morale",
            skills=["Medicae"],
            aboard=True,
            failed=[losses],
        )
    yield SkillCheck(
        prompt="Too long from port: maintain the ship, or a component is damaged",
        skills=["Tech-Use"],
        difficulty=TECH_USE_PENALTY_PER_MONTH * (total_months - 1),
        aboard=True,
        failed=[DamageComponents()],
    )
