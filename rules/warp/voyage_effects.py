"""Effects that pass time on a voyage or modify the rest of it."""

from collections.abc import Iterator

from rules.dice import DiceAmount
from rules.effects import AdvanceDays, LogNote
from rules.flows import Effect, Effects
from rules.game import Game
from rules.log_events import RollEvent
from rules.ships.effects import ChangeMorale
from rules.ships.models import get_flagship
from rules.ships.travel import TRAVEL_DAYS_LABEL
from rules.warp.models import Voyage, VoyageEffect, get_active_blocker
from rules.warp.passage import ESTIMATED_DAYS_LABEL

DAYS_PER_MORALE_LOSS = 10
WARP_MORALE_REASON_SUFFIX = " days in the warp"


def describe_leg_modifier(value: int) -> str:
    """Return what adding `value` to the remaining Table 1:1 rolls means for the players."""
    if not value:
        return "no modifier to each leg's d10"
    return f"trouble is {'less' if value > 0 else 'more'} likely from here on ({value:+} to each leg's d10)"


class AdvanceRealspaceDays(AdvanceDays):
    """Effect that advances the calendar by `days` that do not pass aboard, so nobody eats or heals."""

    do: str = "warp.realspace_days"


def advance_warp_calendar(game: Game, voyage: Voyage, days: int) -> Iterator[Effect]:
    """Yield the effects that advance the calendar for `days` in the warp, at the campaign's ratio for a passage."""
    if voyage.passage and (drift_days := days * (game.campaign.warp_day_ratio - 1)):
        voyage.passage.calendar_drift_days += drift_days
        yield AdvanceRealspaceDays(days=drift_days, quiet=True)
    yield AdvanceDays(days=days, quiet=True)


def _pass_warp_days(game: Game, voyage: Voyage, days: int) -> Iterator[Effect]:
    yield from advance_warp_calendar(game, voyage, days)
    yield from accrue_warp_morale_loss(voyage, days)


def accrue_warp_morale_loss(voyage: Voyage, days: int) -> Iterator[Effect]:
    """Add `days` to the consecutive days in the warp and yield a Morale loss for each tenth day."""
    before, voyage.unbroken = voyage.unbroken, voyage.unbroken + days
    for period_index in range(before // DAYS_PER_MORALE_LOSS, voyage.unbroken // DAYS_PER_MORALE_LOSS):
        yield ChangeMorale(lose=1, why=f"{(period_index + 1) * DAYS_PER_MORALE_LOSS}{WARP_MORALE_REASON_SUFFIX}")


def _extend_course(game: Game, voyage: Voyage, amount: DiceAmount, reason: str = "") -> int:
    roll = game.dice.roll_formula(amount)
    label, visible_days = TRAVEL_DAYS_LABEL, voyage.length
    if passage := voyage.passage:
        label, visible_days = ESTIMATED_DAYS_LABEL, passage.expected_days or 0
        passage.delay_days += roll.total
    if visible_days or not passage:
        game.log_change(label, visible_days, visible_days + roll.total, roll, reason=reason)
    else:
        game.log_events(RollEvent(what="Days added", roll=roll))
    voyage.length += roll.total
    voyage.record_delay(roll.total)
    return roll.total


class SailDays(VoyageEffect):
    """Effect that advances `days` along the course. Days past its end count as becalmed."""

    do: str = "warp.sail"

    days: int = 1

    def apply_to_voyage(self, game: Game, voyage: Voyage) -> Iterator[Effect]:
        progress_days = min(self.days, voyage.days_left)
        if voyage.sailed < voyage.storm_end_day <= voyage.sailed + progress_days:
            game.log_note(f"The storm blows itself out on day {voyage.storm_end_day}")
        voyage.sailed += progress_days
        voyage.becalmed += self.days - progress_days
        voyage.record_delay(self.days - progress_days)
        return _pass_warp_days(game, voyage, self.days)


class DelayVoyage(VoyageEffect):
    """Effect that lengthens the course, which may add legs. A `detour` is sailed immediately."""

    do: str = "warp.delay"

    days: DiceAmount
    detour: bool = False

    def apply_to_voyage(self, game: Game, voyage: Voyage) -> Iterator[Effect]:
        days = _extend_course(game, voyage, self.days, "detour" if self.detour else "")
        if self.detour:
            yield SailDays(days=days)


class BecalmShip(VoyageEffect):
    do: str = "warp.becalm"

    days: DiceAmount

    def apply_to_voyage(self, game: Game, voyage: Voyage) -> Iterator[Effect]:
        days = game.roll_and_log("Days becalmed", self.days)
        voyage.becalmed += days
        voyage.record_delay(days)
        return _pass_warp_days(game, voyage, days)


class DropToRealspace(VoyageEffect):
    """Effect that spends `days` in realspace and resets the day count for warp Morale loss."""

    do: str = "warp.surface"

    days: DiceAmount = 0

    def apply_to_voyage(self, game: Game, voyage: Voyage) -> Iterator[Effect]:
        days = game.roll_and_log("Days in realspace", self.days)
        voyage.unbroken = 0
        voyage.in_realspace += days
        voyage.record_delay(days)
        yield AdvanceDays(days=days, quiet=True)


class StartWarpStorm(VoyageEffect):
    """Effect that adds `days` of storm to the course, in which legs are still rolled.

    If a storm is already active, it is extended.
    """

    do: str = "warp.storm"

    days: DiceAmount

    def apply_to_voyage(self, game: Game, voyage: Voyage) -> None:
        days = _extend_course(game, voyage, self.days, "storm")
        start_day, end_day = (
            voyage.storms.pop() if voyage.storm_end_day > voyage.sailed else (voyage.sailed, voyage.sailed)
        )
        voyage.storms.append((start_day, end_day + days))


class RepeatDaily(VoyageEffect):
    """Effect that runs `effects` once a day for `days` days of sailing, or until the course ends."""

    do: str = "warp.daily"

    days: DiceAmount
    what: str
    effects: Effects
    day: int = 1

    def apply_to_voyage(self, game: Game, voyage: Voyage) -> Iterator[Effect]:
        days = game.roll_and_log(f"Days of {self.what}", self.days)
        if self.day > days or get_active_blocker(voyage, get_flagship(game)) or (self.day > 1 and not voyage.days_left):
            return
        if self.day > 1:
            yield SailDays()
        yield LogNote(text=f"{self.what.capitalize()}: day {self.day} of {days}")
        yield from self.effects
        yield self.model_copy(update={"days": days, "day": self.day + 1})


class ModifyLegRolls(VoyageEffect):
    """Effect that adds `by` to Table 1:1 rolls for the rest of the voyage."""

    do: str = "warp.steer"

    by: int
    why: str

    def apply_to_voyage(self, game: Game, voyage: Voyage) -> None:
        voyage.add_leg_modifier(self.why, self.by)
        game.log_note(f"{self.why}: {describe_leg_modifier(self.by)}")


class SetWatchedByDaemon(VoyageEffect):
    do: str = "warp.watched"

    def apply_to_voyage(self, game: Game, voyage: Voyage) -> None:
        voyage.watched = True


class SetHuntedByDaemonship(VoyageEffect):
    do: str = "warp.hunted"

    def apply_to_voyage(self, game: Game, voyage: Voyage) -> None:
        voyage.hunted = True
