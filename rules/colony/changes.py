"""All changes to a colony's characteristics, so that crises and dynasty holdings stay consistent."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from rules.colony import tables
from rules.colony.models import (
    CYCLE_DAYS,
    MAX_COLONY_SIZE,
    MAX_INFRASTRUCTURE,
    MAX_TRAIT_TOTAL,
    SHRUNK_ALERT,
    Colony,
    ColonySchedule,
    Infrastructure,
    RemedyChoice,
)
from rules.colony.profile import TRAIT_EVALUATION_ORDER, ColonyProfile, compute_income, compute_profile
from rules.colony.tables import COLONY_CHARACTERISTICS, ColonyCharacteristic, ColonyTrait
from rules.dice import Roll
from rules.errors import UserError
from rules.game import Game
from rules.log_events import HeadlineEvent, RollEvent
from rules.models import Holding
from rules.operations import Operation

_UNCLAMP_OFFSET = 10_000


def require_dynasty_owned(colony: Colony) -> None:
    if not colony.is_dynasty_owned:
        raise UserError(t"{colony.name} is not the dynasty's. {Operation.LIST_COLONIES} shows those that are.")


def require_running(colony: Colony) -> None:
    require_dynasty_owned(colony)
    if colony.stage == "founding":
        raise UserError(f"{colony.name} is still being founded. Complete its Colonial Endeavour first.")
    if not colony.size:
        raise UserError(t"{colony.name} is a Ghost Town. A GM can press Resettle on {Operation.SHOW_COLONY}.")


def spend_profit_factor(game: Game, cost: int, reason: str) -> None:
    """Deduct `cost` from the dynasty's wealth, logging `reason`.

    Raises UserError if `cost` exceeds it; Profit Factor from holdings cannot be spent.
    """
    dynasty = game.dynasty
    if cost > max(0, dynasty.wealth):
        holdings_note = ", as the rest is tied up in colonies" if dynasty.profit_factor > dynasty.wealth else ""
        raise UserError(
            f"The dynasty cannot afford it: "
            f"{reason} costs {cost} Profit Factor, and it has {max(0, dynasty.wealth)} to "
            f"spend{holdings_note}. Earn more first, or choose something cheaper."
        )
    add_profit_factor(game, -cost, reason)


def add_profit_factor(game: Game, amount: int, reason: str) -> None:
    before = game.dynasty.profit_factor
    game.dynasty.wealth += amount
    game.log_change("Profit Factor", before, before + amount, reason=reason)


@contextmanager
def log_total_changes(game: Game, colony: Colony, reason: str = "") -> Iterator[None]:
    """Context manager that logs how the enclosed block changed `colony`'s characteristic totals."""
    before = compute_profile(colony)
    yield
    _log_changed_totals(game, before, compute_profile(colony), reason)


@contextmanager
def apply_asset_change(game: Game, colony: Colony, reason: str, *, is_record: bool) -> Iterator[None]:
    """Context manager for adding a building or leader.

    If `is_record` and `colony.recording` is set, the totals already include the asset and are preserved.
    """
    if not (is_record and colony.recording):
        with log_total_changes(game, colony, reason):
            yield
        return
    totals = compute_profile(colony).totals
    yield
    set_totals(colony, {trait: totals[trait] for trait in TRAIT_EVALUATION_ORDER})
    game.log_note("Recorded. The totals already included it, so they do not change")
    if colony.recording == "counted" and (holding := game.dynasty.holdings.get(colony.id)):
        income = compute_income(colony, compute_profile(colony).value)
        game.dynasty.wealth -= income - holding.value
        game.dynasty.holdings[colony.id] = Holding(name=colony.name, value=income)


def apply_trait_loss(game: Game, colony: Colony, trait: ColonyTrait, roll: Roll, reason: str) -> ColonyTrait:
    """Reduce `trait` by `roll` (at least 1), less any reduction from the Representative.

    Returns the characteristic that was reduced, which is Piety if penance redirects a loss of Order.
    """
    before, amount = compute_profile(colony), max(1, abs(roll.total))
    if trait == "order" and colony.penance and before.totals["piety"] > _reduce_loss(colony, "piety", amount):
        trait, reason = "piety", f"{reason}, taken from Piety instead of Order"
    if (reduced_amount := _reduce_loss(colony, trait, amount)) < amount:
        reason = f"{reason}, 1 less for its leader"
    _shift_trait(colony, trait, -min(reduced_amount, before.totals[trait]))
    _log_changed_totals(game, before, compute_profile(colony), reason, trait, roll)
    return trait


def apply_trait_gain(game: Game, colony: Colony, trait: ColonyTrait, roll: Roll, reason: str) -> None:
    if trait in colony.ceilings:
        game.log_note(f"{trait.title()} cannot rise during the crisis")
        return
    before = compute_profile(colony)
    _shift_trait(colony, trait, min(roll.total, max(0, MAX_TRAIT_TOTAL - before.totals[trait])))
    _log_changed_totals(game, before, compute_profile(colony), reason, trait, roll)


def increase_size(game: Game, colony: Colony, reason: str) -> None:
    """Increase Size by 1 and roll a new infrastructure need."""
    if colony.size == MAX_COLONY_SIZE:
        game.log_note("A Hive can grow no further")
        return
    with log_total_changes(game, colony, reason):
        set_size(game, colony, colony.size + 1)
        if len(colony.infrastructure) < MAX_INFRASTRUCTURE:
            need = game.roll_table(tables.load_colony_tables().infrastructure, "It needs")
            colony.infrastructure.append(Infrastructure(id=game.entities.generate_id(), type=need.id))


def decrease_size(game: Game, colony: Colony, reason: str) -> bool:
    """Decrease Size by 1, unless the colony type's d10 roll prevents it. Return whether Size decreased.

    The loss of the last Size is deferred to a `RemedyChoice`, unless the Captain has accepted that risk.
    """
    if not colony.size or colony.collapse_cause:
        return False
    if colony.row.endures:
        roll = game.dice.roll_formula("1d10")
        is_prevented = roll.total >= colony.row.endures
        game.log_events(
            RollEvent(
                what=f"Keeps its Size on {colony.row.endures}+",
                roll=roll,
                result="Kept" if is_prevented else "Not kept",
            )
        )
        if is_prevented:
            return False
    if colony.size > 1:
        with log_total_changes(game, colony, reason):
            set_size(game, colony, colony.size - 1)
        colony.has_shrunk = colony.size == 1
        return True
    colony.collapse_cause = reason
    if SHRUNK_ALERT in colony.accepted_alerts:
        complete_collapse(game, colony)
    else:
        game.log_events(HeadlineEvent(title=f"{colony.name} is about to be abandoned"))
    return not colony.size


def complete_collapse(game: Game, colony: Colony) -> None:
    """Set Size to 0 for `colony.collapse_cause`."""
    with log_total_changes(game, colony, colony.collapse_cause):
        set_size(game, colony, 0)
    game.log_events(HeadlineEvent(title=f"{colony.name} is a Ghost Town"))
    # The dashboard offers recovery options; in a long voyage's log this would be missed
    game.queue_post(colony)


def set_size(game: Game, colony: Colony, size: int) -> None:
    """Set Size to `size`, clamped to its range. Raising it from 0 (a Ghost Town) starts a new cycle."""
    if size and not colony.size:
        colony.due = game.calendar.day + CYCLE_DAYS
    if size > colony.size:
        colony.has_shrunk, colony.collapse_cause = False, ""
    colony.size = max(0, min(MAX_COLONY_SIZE, size))
    if not colony.size:
        colony.afflictions = []
        colony.harvest, colony.growth_bonus, colony.crises, colony.ceilings = None, 0, [], {}


def set_totals(colony: Colony, totals: Mapping[ColonyTrait, int]) -> None:
    """Adjust `colony.shifts` so that each characteristic equals `totals`, despite bonuses and ceilings."""
    for trait in TRAIT_EVALUATION_ORDER:
        if trait in totals:
            target_total = max(0, min(MAX_TRAIT_TOTAL, totals[trait]))
            had_ceiling = colony.ceilings.pop(trait, None) is not None
            # Add a large offset first, because a negative sum would be clamped to 0 and give a wrong delta.
            _shift_trait(colony, trait, _UNCLAMP_OFFSET)
            _shift_trait(colony, trait, target_total - compute_profile(colony).totals[trait])
            if had_ceiling:
                colony.ceilings[trait] = target_total


def update_crises(game: Game, colony: Colony, *, apply_losses: bool = True) -> ColonyProfile:
    """Start and end crises until the colony is stable, and return its profile.

    If `apply_losses` is false, new crises start without their initial losses.
    """
    while True:
        current_profile = compute_profile(colony)
        if colony.stage != "active":
            return current_profile
        if ended_crisis := next((crisis for crisis in colony.crises if not current_profile.has_state(crisis)), None):
            _end_crisis(game, colony, ended_crisis)
        elif new_crisis := next((state for state in current_profile.crises if state.id not in colony.crises), None):
            colony.crises.append(new_crisis.id)
            if apply_losses:
                game.log_events(HeadlineEvent(title=f"{colony.name}: {new_crisis.name}", summary=new_crisis.summary))
                for trait, amount in new_crisis.losses.items():
                    apply_trait_loss(game, colony, trait, game.dice.roll_formula(amount), new_crisis.name)
            totals = compute_profile(colony).totals
            colony.ceilings |= {trait: totals[trait] for trait in new_crisis.losses}
        else:
            colony.ceilings = {trait: current_profile.totals[trait] for trait in colony.ceilings}
            return current_profile


def finalize_change(game: Game, colony: Colony, *, apply_losses: bool = True) -> ColonyProfile:
    """Update crises, the dynasty's holdings and the cycle schedule after a change; return the profile."""
    current_profile, dynasty = update_crises(game, colony, apply_losses=apply_losses), game.dynasty
    before = dynasty.profit_factor
    if colony.stage == "active":
        dynasty.holdings[colony.id] = Holding(name=colony.name, value=compute_income(colony, current_profile.value))
    else:
        dynasty.holdings.pop(colony.id, None)
    game.log_change("Profit Factor", before, dynasty.profit_factor, reason=colony.name)
    update_schedule(game, colony)
    _discard_stale_alerts(colony)
    return current_profile


def update_schedule(game: Game, colony: Colony) -> None:
    cycle_schedule = next(iter(game.entities.list_preloaded(ColonySchedule)), None)
    if colony.is_running and not colony.paused:
        (cycle_schedule or game.entities.get_singleton(ColonySchedule)).due[colony.id] = colony.due
    elif cycle_schedule:
        cycle_schedule.due.pop(colony.id, None)


def end_affliction(game: Game, colony: Colony, name: str) -> None:
    game.log_note(f"{colony.name}: {name} has ended")
    with log_total_changes(game, colony, f"{name} has ended"):
        colony.afflictions = [affliction for affliction in colony.afflictions if affliction.name != name]
    finalize_change(game, colony)


def hide_rival_events(game: Game, colony: Colony) -> None:
    """Mark all of the action's log events as secret if `colony` belongs to a rival."""
    if colony.owner:
        game.events[:] = [event.model_copy(update={"secret": True}) for event in game.events]


def _discard_stale_alerts(colony: Colony) -> None:
    alerts = colony.list_alerts()
    colony.accepted_alerts = [alert for alert in colony.accepted_alerts if alert in alerts]
    colony.failed_alerts = [alert for alert in colony.failed_alerts if alert in alerts]
    # In place, because the engine treats a replaced list as `clear_pending`.
    colony.waiting[:] = [
        decision for decision in colony.waiting if not isinstance(decision, RemedyChoice) or decision.alerts == alerts
    ]


def _end_crisis(game: Game, colony: Colony, crisis: str) -> None:
    states = tables.load_colony_tables().states
    game.log_note(f"{colony.name} is no longer in crisis: {states[crisis].name} has ended")
    colony.crises.remove(crisis)
    with log_total_changes(game, colony, "the crisis has ended"):
        capped_traits = {trait for other in colony.crises for trait in states[other].losses}
        colony.ceilings = {trait: ceiling for trait, ceiling in colony.ceilings.items() if trait in capped_traits}


def _reduce_loss(colony: Colony, trait: ColonyTrait, amount: int) -> int:
    is_protected = colony.leader and colony.leader.row and colony.leader.row.guards == trait
    return max(1, amount - 1) if is_protected else amount


def _shift_trait(colony: Colony, trait: ColonyTrait, delta: int) -> None:
    colony.shifts[trait] = colony.shifts.get(trait, 0) + delta
    if trait in colony.ceilings:
        colony.ceilings[trait] += delta


def _log_changed_totals(
    game: Game,
    before: ColonyProfile,
    after: ColonyProfile,
    reason: str,
    primary: ColonyCharacteristic | None = None,
    roll: Roll | None = None,
) -> None:
    if primary and before.totals[primary] != after.totals[primary]:
        game.log_change(primary.title(), before.totals[primary], after.totals[primary], roll, reason=reason)
    for characteristic in COLONY_CHARACTERISTICS:
        if characteristic != primary:
            game.log_change(
                characteristic.title(),
                before.totals[characteristic],
                after.totals[characteristic],
                reason=f"because {primary.title()} changed" if primary else reason,
            )
