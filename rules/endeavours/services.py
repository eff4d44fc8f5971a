"""Starting, advancing, completing and abandoning Endeavours."""

from collections.abc import Iterable
from math import ceil

from rules.effects import ChangeProfitFactor
from rules.endeavours import deposit_refs, tables
from rules.endeavours.models import (
    MAX_ACHIEVEMENT_POINTS,
    MAX_OBJECTIVE_BONUSES,
    MAX_OBJECTIVES,
    MAX_OPEN_ENDEAVOURS,
    Endeavour,
    EndeavourLedger,
    EndeavourSize,
    Objective,
    ObjectiveBonus,
)
from rules.endeavours.standing import RollMisfortune
from rules.errors import UserError
from rules.flows import Effect
from rules.formatting import format_modifiers
from rules.game import Game
from rules.log_events import HeadlineEvent
from rules.operations import Operation
from rules.ships.models import get_flagship
from rules.ships.stats import ShipStat
from rules.skills import Modifier
from rules.worlds.repository import PlaceLocation

SURPLUS_PER_PROFIT_FACTOR = 100
DEFAULT_OBJECTIVE_COUNT = 3
MIN_REPRISAL_ROLL = 7


def build_endeavour(name: str, size: EndeavourSize = "lesser", objectives: Iterable[Objective] = ()) -> Endeavour:
    """Return an unsaved Endeavour with the defaults for `size`. Pass it to `begin_endeavour`."""
    size_row = tables.load_endeavour_tables().sizes[size]
    return Endeavour(name=name, size=size, target=size_row.points, profit=size_row.profit, objectives=list(objectives))


def begin_endeavour(game: Game, endeavour: Endeavour, *, in_background: bool = False) -> Endeavour:
    """Add `endeavour` to the campaign and transfer any held points and bonuses to it.

    It becomes the current Endeavour, unless `in_background` is true and another is open.
    """
    ledger = game.entities.get_singleton(EndeavourLedger)
    if len(ledger.open) >= MAX_OPEN_ENDEAVOURS:
        raise UserError(f"{MAX_OPEN_ENDEAVOURS} Endeavours are open, which is the most. Complete or abandon one first.")
    ledger.open.insert(0 if in_background else len(ledger.open), game.entities.add(endeavour).id)
    get_flagship(game).on_endeavour = True
    game.log_note(f"An Endeavour begins: {endeavour.name}")
    award_points(game, endeavour, ledger.held_points, "earned while no Endeavour was open")
    for bonus in ledger.boons:
        add_objective_bonus(endeavour.boons, bonus)
    ledger.held_points, ledger.boons = 0, []
    return endeavour


def roll_eldar_reprisal(game: Game, endeavour: Endeavour, world: PlaceLocation | None) -> None:
    """If `world` is a Maiden World, roll secretly and on 7 or more queue a Misfortune in `endeavour`."""
    if (
        world
        and world.place.is_maiden_world
        and game.roll_and_log("Eldar reprisal on 7+", "1d10", secret=True) >= MIN_REPRISAL_ROLL
    ):
        endeavour.agenda.append(RollMisfortune(certain=True))


def get_current_endeavour(game: Game, preferred_id: str = "") -> Endeavour | None:
    """Return the Endeavour `preferred_id` if it is open, else the current Endeavour or None."""
    open_ids = game.entities.get_singleton(EndeavourLedger).open
    return next(
        filter(
            None,
            (
                game.entities.get(Endeavour, endeavour_id)
                for endeavour_id in ([preferred_id] if preferred_id in open_ids else open_ids[::-1])
            ),
        ),
        None,
    )


def make_current(game: Game, endeavour: Endeavour) -> None:
    require_open(endeavour)
    ledger = game.entities.get_singleton(EndeavourLedger)
    ledger.open = [*(other_id for other_id in ledger.open if other_id != endeavour.id), endeavour.id]
    game.log_note(f"The current Endeavour is {endeavour.name}")


def require_open(endeavour: Endeavour) -> None:
    if not endeavour.open:
        raise UserError(
            t"{endeavour.name} is already {endeavour.state}. Begin another with {Operation.START_ENDEAVOUR}."
        )


def award_points(game: Game, endeavour: Endeavour | None, points: int, reason: str = "") -> None:
    """Add `points`, which may be negative, to `endeavour`. If it is None, hold them for the next one."""
    if endeavour is None:
        ledger = game.entities.get_singleton(EndeavourLedger)
        ledger.held_points = game.log_change(
            "Achievement Points held", ledger.held_points, _clamp_points(ledger.held_points + points), reason=reason
        )
        return
    require_open(endeavour)
    label = f"{endeavour.name}: Achievement Points"
    endeavour.points = game.log_change(label, endeavour.points, _clamp_points(endeavour.points + points), reason=reason)


def _clamp_points(points: int) -> int:
    return max(0, min(MAX_ACHIEVEMENT_POINTS, points))


def add_objective_bonus(bonuses: list[ObjectiveBonus], bonus: ObjectiveBonus) -> bool:
    """Add `boon` unless `boons` has it already. Return False, and change nothing, if the list is full."""
    if bonus not in bonuses and len(bonuses) < MAX_OBJECTIVE_BONUSES:
        bonuses.append(bonus)
    return bonus in bonuses


def get_default_objective_points(endeavour: Endeavour) -> int:
    """Return the default points of a new Objective: a third of the target, rounded up."""
    return ceil(endeavour.target / DEFAULT_OBJECTIVE_COUNT)


def add_objective(game: Game, endeavour: Endeavour, objective: Objective) -> None:
    require_open(endeavour)
    if len(endeavour.objectives) >= MAX_OBJECTIVES:
        raise UserError(f"An Endeavour has at most {MAX_OBJECTIVES} Objectives. Remove one first.")
    endeavour.objectives.append(objective)
    game.log_note(f"{endeavour.name} has a new Objective: {objective.name}")


def remove_objective(game: Game, endeavour: Endeavour, index: int) -> None:
    """Remove the Objective at `index`, and deduct any points that it earned."""
    require_open(endeavour)
    objective = endeavour.objectives.pop(index)
    game.log_note(f"{endeavour.name} loses an Objective: {objective.name}")
    award_points(game, endeavour, -(objective.earned or 0))


def list_objective_bonuses(game: Game, endeavour: Endeavour, objective: Objective) -> list[Modifier]:
    """Return the ship's and `endeavour`'s bonuses to `objective`, each once even if several themes match."""
    bonus_modifiers = [
        Modifier(bonus.why, bonus.points) for bonus in endeavour.boons if bonus.theme in objective.themes
    ]
    return [*get_flagship(game).get_stat_breakdown(ShipStat.ACHIEVEMENT, *objective.themes), *bonus_modifiers]


def achieve_objective(game: Game, endeavour: Endeavour, objective: Objective) -> None:
    require_open(endeavour)
    if objective.is_achieved:
        raise UserError(f"“{objective.name}” is done already.")
    terms = [Modifier("Objective", objective.points), *list_objective_bonuses(game, endeavour, objective)]
    objective.earned = sum(term.value for term in terms)
    game.log_events(HeadlineEvent(title=f"Objective achieved: {objective.name}"))
    award_points(game, endeavour, objective.earned, format_modifiers(terms))
    deposit_refs.deplete_deposit(game, objective.deposit, "objective", objective.name)


def get_required_points(game: Game, endeavour: Endeavour) -> int:
    if endeavour.state == "complete":
        return endeavour.points - endeavour.surplus
    return endeavour.target + get_flagship(game).get_stat(ShipStat.OBJECTIVE_COST) * len(endeavour.objectives)


def list_profit_terms(game: Game, endeavour: Endeavour) -> list[Modifier]:
    """Return the non-zero terms of the Profit Factor that completing `endeavour` now would award."""
    terms = [Modifier("Endeavour", endeavour.profit)]
    if endeavour.pays:
        terms.append(
            Modifier(
                "surplus", max(0, endeavour.points - get_required_points(game, endeavour)) // SURPLUS_PER_PROFIT_FACTOR
            )
        )
        terms += get_flagship(game).get_stat_breakdown(ShipStat.ENDEAVOUR_PROFIT)
        terms.append(
            Modifier("Hard Bargain", int(any(other.profile.has_ability("Hard Bargain") for other in game.crew)))
        )
    return [term for term in terms if term.value]


def complete_endeavour(game: Game, endeavour: Endeavour) -> list[Effect]:
    """Complete `endeavour` and return the effects to run in its flow.

    Raises UserError if it lacks points.
    """
    require_open(endeavour)
    surplus, terms = endeavour.points - get_required_points(game, endeavour), list_profit_terms(game, endeavour)
    if surplus < 0:
        raise UserError(f"{endeavour.name} is {-surplus:,} Achievement Points short. Award them, or lower its target.")
    endeavour.state, endeavour.surplus = "complete", surplus
    _remove_from_ledger(game, endeavour)
    game.log_events(HeadlineEvent(title=f"Endeavour complete: {endeavour.name}"))
    deposit_refs.deplete_deposit(game, endeavour.deposit, endeavour.size, endeavour.name)
    reason = format_modifiers(terms)
    profit_effects = [ChangeProfitFactor(gain=max(0, sum(term.value for term in terms)), why=reason)] if terms else []
    return [*profit_effects, *endeavour.on_complete]


def abandon_endeavour(game: Game, endeavour: Endeavour) -> list[Effect]:
    """Abandon `endeavour`, forfeiting its points, and return the effects to run in its flow."""
    require_open(endeavour)
    endeavour.state = "abandoned"
    _remove_from_ledger(game, endeavour)
    game.log_events(HeadlineEvent(title=f"Endeavour abandoned: {endeavour.name}"))
    return list(endeavour.on_abandon)


def _remove_from_ledger(game: Game, endeavour: Endeavour) -> None:
    ledger = game.entities.get_singleton(EndeavourLedger)
    ledger.open = [other_id for other_id in ledger.open if other_id != endeavour.id]
    get_flagship(game).on_endeavour = bool(ledger.open)
