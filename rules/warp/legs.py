"""The voyage loop: rolls each leg and ends the voyage."""

from collections.abc import Iterator

from rules.battle.setup import find_active_battle
from rules.crew import Role
from rules.decisions import Choice, ChoiceOption
from rules.dice import Roll
from rules.flows import Effect
from rules.formatting import format_count
from rules.game import Game
from rules.log_events import HeadlineEvent, RollEvent
from rules.operations import Operation
from rules.ships.models import get_flagship
from rules.ships.stats import ShipTrait
from rules.table_overrides import AddedRow
from rules.warp.arrival import iter_exit_effects
from rules.warp.change_recording import record_flow_changes
from rules.warp.events import CLEAR_SAILING_ID, BeginWarpEvent, draw_event
from rules.warp.interruptions import AwaitBattle, IgnoreVoyageBlocker
from rules.warp.models import Voyage, VoyageBlocker, VoyageEffect, VoyageEnding, get_active_blocker, get_ship_blocker
from rules.warp.navigation import iter_next_stage_effects
from rules.warp.passage import EXIT_STAGE, STEERING_STAGE
from rules.warp.tables import WarpEventCategory, load_warp_tables
from rules.warp.voyage_effects import DelayVoyage, SailDays, advance_warp_calendar
from rules.worlds.surroundings import leave_warp

MAX_INCURSION_ROLL = 2  # a Table 1:1 roll up to this value triggers a watching daemon's incursion
ENDING_TITLES: dict[VoyageEnding, str] = {
    "arrived": "Arrived",
    "abandoned": "Voyage abandoned",
    "lost": "Lost in the warp",
}
_BLOCKER_MESSAGES: dict[VoyageBlocker, str] = {
    "destroyed": "The ship is destroyed.",
    "hulk": "The ship is a hulk.",
    "seized": "Mutineers hold the ship.",
    "crewless": "Nobody is left to work the ship.",
    "broken": "Morale is gone, and the crew takes no more orders.",
    "battle": "The ship is still in a battle.",
}


class AdvanceVoyage(VoyageEffect):
    """Effect that runs the voyage's next step and re-queues itself until the voyage ends."""

    do: str = "warp.onward"

    def apply_to_voyage(self, game: Game, voyage: Voyage) -> Iterator[Effect]:
        day, ship = voyage.next_leg_day, get_flagship(game)
        if not voyage.sailed and not voyage.braved and not get_ship_blocker(ship):
            # The days of a recalled team's site are booked between the voyage's creation and its first step.
            voyage.start_day, voyage.other_days = game.calendar.day, 0
        if not get_ship_blocker(ship):
            voyage.braved = ""
        if blocker := get_active_blocker(voyage, ship):
            yield (
                AwaitBattle()
                if blocker == "battle" and find_active_battle(game, ship)
                else _build_blocker_choice(game, blocker)
            )
        elif voyage.passage and voyage.passage.stage < STEERING_STAGE:
            yield from iter_next_stage_effects(game, voyage.passage)
        elif day and day <= voyage.sailed:
            yield from _roll_leg(game, voyage, day)
        elif voyage.days_left:
            yield SailDays(days=(day or voyage.length) - voyage.sailed)
        elif voyage.passage and voyage.passage.stage < EXIT_STAGE:
            yield from iter_exit_effects(game, voyage)
        elif (unforeseen_days := voyage.course.unforeseen) and not voyage.passage:
            voyage.course.unforeseen = 0
            game.log_note("The ship should have arrived by now, and has not")
            yield DelayVoyage(
                days=max(1, unforeseen_days // 2)
                if get_flagship(game).has_trait(ShipTrait.HALVES_TRIPS)
                else unforeseen_days
            )
        elif voyage.hunted:
            voyage.hunted = False
            yield BeginWarpEvent(event="daemonship_strikes")
        else:
            yield EndVoyage(ending="arrived")
        yield self


def _build_blocker_choice(game: Game, blocker: VoyageBlocker) -> Choice:
    drift_option = ChoiceOption(
        label="Drift to journey's end", detail="The days left pass with no more events", then=[DriftToDestination()]
    )
    lost_option = ChoiceOption(label="Lost in the warp", detail="The voyage ends here", then=[EndVoyage(ending="lost")])
    continue_option = ChoiceOption(
        label="Sail on regardless",
        detail=game.render_message(t"{Operation.ADJUST_SHIP} can mend the ship"),
        then=[IgnoreVoyageBlocker()],
    )
    options = {
        "destroyed": [lost_option, continue_option],
        "battle": [ChoiceOption(label="Sail on", then=continue_option.then)],
    }
    prompt = f"{_BLOCKER_MESSAGES[blocker]} What becomes of the voyage?"
    return Choice(prompt=prompt, by=Role.GM, options=options.get(blocker, [drift_option, lost_option, continue_option]))


def _roll_leg(game: Game, voyage: Voyage, day: int) -> Iterator[Effect]:
    voyage.legs += 1
    ship, dice = get_flagship(game), game.dice
    modifier = sum(entry.value for entry in (*voyage.list_leg_modifiers(ship), *voyage.list_hidden_leg_modifiers()))
    rolls = [dice.roll_formula("1d10", modifier) for _ in range(1 + ship.has_trait(ShipTrait.WARPSBANE))]
    roll = max(rolls, key=lambda candidate: candidate.total)
    warpsbane_note = f" (Warpsbane Hull: {rolls[0].total} or {rolls[1].total})" if rolls[1:] else ""
    row = load_warp_tables().basic.get_row(roll.total)
    roll_events = [RollEvent(what=f"Day {day}{warpsbane_note}", roll=roll, result=row.name)]
    if row.table:
        d100_roll = dice.roll_formula("1d100", row.modifier)
        event, added_row, result = _select_event(game, voyage, row.table, d100_roll)
        roll_events.append(RollEvent(what=load_warp_tables().further[row.table].title, roll=d100_roll, result=result))
    else:
        event, added_row = "convulsions" if day <= voyage.storm_end_day else CLEAR_SAILING_ID, None
    for roll_event in roll_events:
        roll_event.secret = bool(voyage.passage)  # the dice would disclose the result of stage 3
    yield BeginWarpEvent(event=event, day=day, throws=roll_events, added_row=added_row)
    if voyage.watched and roll.total <= MAX_INCURSION_ROLL:
        yield TriggerDaemonIncursion()


def _select_event(game: Game, voyage: Voyage, table_id: str, roll: Roll) -> tuple[str, AddedRow | None, str]:
    """Return the event id, added row and result name for the d100 `roll` on the table `table_id`."""
    face = roll.faces[0]
    if voyage.course.doubles and (face % 11 == 0 or face == 100):
        return voyage.course.doubles, None, "Doubles"
    row = load_warp_tables().further[table_id].get_row(roll.total)
    event, added_row = (row.event, None) if row.event else draw_event(game, WarpEventCategory(row.id))
    return event, added_row, row.name


class TriggerDaemonIncursion(VoyageEffect):
    do: str = "warp.break_in"

    def apply_to_voyage(self, game: Game, voyage: Voyage) -> Iterator[Effect]:
        if voyage.watched:
            voyage.watched = False
            yield BeginWarpEvent(event="daemonic_incursion")


class DriftToDestination(VoyageEffect):
    do: str = "warp.drift"

    def apply_to_voyage(self, game: Game, voyage: Voyage) -> Iterator[Effect]:
        days, voyage.sailed = voyage.days_left, voyage.length
        if voyage.passage and voyage.passage.stage < EXIT_STAGE:
            voyage.passage.is_off_course = False
        yield from advance_warp_calendar(game, voyage, days)
        yield EndVoyage(ending="arrived")


class EndVoyage(VoyageEffect):
    do: str = "warp.end"

    ending: VoyageEnding

    def apply_to_voyage(self, game: Game, voyage: Voyage) -> Iterator[Effect]:
        voyage.clear_pending()
        record_flow_changes(game, voyage)
        voyage.ending, voyage.playing = self.ending, []
        leave_warp(game)
        days = format_count(voyage.elapsed, "day")
        outcome_texts = {
            "arrived": "leaves the warp",
            "abandoned": "drops to realspace",
            "lost": "is given up for lost",
        }
        summary = f"{voyage.ship_name} {outcome_texts[self.ending]} after {days}."
        game.log_events(HeadlineEvent(title=ENDING_TITLES[self.ending], summary=summary))
        if self.ending == "arrived":
            yield from voyage.course.on_arrival
