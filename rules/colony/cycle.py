"""The 90-day colony cycle. `Colony.due` advances by exactly one cycle each time a cycle is run."""

from dataclasses import dataclass, field
from heapq import heapify, heappop, heappush

from rules.colony import changes, harvest, remedies, tables
from rules.colony.models import CYCLE_DAYS, MAX_HISTORY_ENTRIES, Colony, ColonyEffect, ColonySchedule
from rules.colony.profile import ColonyProfile, compute_income, compute_profile
from rules.colony.tables import COLONY_TRAITS
from rules.flows import Effect, Effects, Flow
from rules.formatting import format_count
from rules.game import Game
from rules.log_events import ChangeEvent, HeadlineEvent, LogEvent, NoteEvent, RollEvent
from rules.operations import Operation
from rules.worlds import repository

MIN_TREASURE_ROLL, MAX_UNCOLLECTED_TREASURES = 8, 200
MAX_DETAILED_CYCLES = 4  # above this many cycles in one action, the log has one summary line per colony
MAX_RECENT_COLONY_EVENTS = 40
MAX_CYCLES_PER_ACTION = 4_100  # ten years of `MAX_COLONIES` colonies; the rest run when the calendar next advances


def run_due_cycles(game: Game, days: int) -> list[Effect]:
    """Calendar handler that runs every due cycle.

    A colony's decisions are pending in its own flow, so they block no other flow.
    """
    today = game.calendar.day
    due_ids = [
        colony_id
        for schedule in game.entities.list_preloaded(ColonySchedule)
        for colony_id, day in schedule.due.items()
        if day <= today
    ]
    if not due_ids:
        return []
    game.entities.prefetch_keys((Colony.kind, colony_id) for colony_id in due_ids)
    colonies = [colony for colony_id in due_ids if (colony := game.entities.get(Colony, colony_id))]
    for colony in colonies:
        if colony.waiting or colony.agenda or remedies.is_decision_required(game, colony):
            _pause_cycles(game, colony)
    for report in _run_overdue_cycles(game, colonies):
        report.colony.recent = [*report.colony.recent, *report.events][-MAX_RECENT_COLONY_EVENTS:]
    return []


class ResumeColonyCycles(ColonyEffect):
    """Effect that asks for a remedy if the colony needs one, and otherwise unpauses it and runs its overdue cycles.

    It is queued after a decision, so it runs whether that is resolved or skipped.
    """

    do: str = "colony.catch_up"

    def apply_to_colony(self, game: Game, flow: Flow, colony: Colony) -> Effects:
        if choice := remedies.review_alerts(game, colony):
            game.queue_post(colony)
            return [choice, self]
        colony.paused = False
        _run_overdue_cycles(game, [colony])
        changes.update_schedule(game, colony)
        return []


class ReviewColony(ColonyEffect):
    """Effect that pauses a colony if a change between cycles has raised an alert."""

    do: str = "colony.review"

    def apply_to_colony(self, game: Game, flow: Flow, colony: Colony) -> None:
        if not (colony.paused or colony.waiting) and remedies.is_decision_required(game, colony):
            _pause_cycles(game, colony)


@dataclass(slots=True)
class _CycleReport:
    colony: Colony
    before: ColonyProfile
    was_harvesting: bool
    cycle_count: int = 0
    profit: int = 0
    events: list[LogEvent] = field(default_factory=list)


def _run_overdue_cycles(game: Game, colonies: list[Colony]) -> list[_CycleReport]:
    """Run the due cycles of `colonies` in date order, because colonies can share a deposit."""
    today, first_event_index, profit_factor = game.calendar.day, len(game.events), game.dynasty.profit_factor

    def is_due(colony: Colony) -> bool:
        return colony.is_running and not colony.paused and colony.due <= today

    reports = [
        _CycleReport(due_colony, compute_profile(due_colony), bool(due_colony.harvest))
        for due_colony in colonies
        if is_due(due_colony)
    ]
    repository.prefetch_refs(game, (report.colony.world for report in reports if report.was_harvesting))
    queue = [(report.colony.due, index) for index, report in enumerate(reports)]
    heapify(queue)
    for _ in range(MAX_CYCLES_PER_ACTION):
        if not queue:
            break
        index = heappop(queue)[1]
        report, cycle_event_index, wealth = reports[index], len(game.events), game.dynasty.wealth
        _run_cycle(game, report.colony)
        report.cycle_count += 1
        report.profit += game.dynasty.wealth - wealth
        report.events += game.events[cycle_event_index:]
        if is_due(report.colony):
            heappush(queue, (report.colony.due, index))
    if (cycle_count := sum(report.cycle_count for report in reports)) > MAX_DETAILED_CYCLES:
        del game.events[first_event_index:]
        game.log_events(HeadlineEvent(title="Colony reports"))
        # Screens truncate a long log to its last lines, so list colonies with problems last.
        for report in sorted(reports, key=lambda report: _needs_attention(report.colony)):
            report.events = [NoteEvent(text=_format_cycle_summary(report))]
            game.log_events(*report.events)
        if paused_count := sum(report.colony.paused for report in reports):
            game.log_note(
                t"Waiting for the Captain's answer: {format_count(paused_count, 'colony', 'colonies')}. "
                t"{Operation.LIST_COLONIES} shows which"
            )
        new_profit_factor = game.dynasty.profit_factor
        game.log_events(
            ChangeEvent(
                what="Profit Factor",
                before=profit_factor,
                after=new_profit_factor,
                why=f"{cycle_count:,} colony cycles",
            )
        )
    return reports


def _run_cycle(game: Game, colony: Colony) -> None:
    colony.cycles += 1
    colony.recording, colony.failed_alerts = "", []
    game.log_events(
        HeadlineEvent(title=f"{colony.name} reports: cycle {colony.cycles}, {game.calendar.format_date(colony.due)}")
    )
    growth_roll = harvest_choice = None
    _advance_afflictions(game, colony)
    if "anarchy" in colony.crises:
        _apply_anarchy_decay(game, colony)
    else:
        growth_roll = _roll_growth(game, colony)
        is_inhabited = colony.size and not colony.collapse_cause
        if is_inhabited and not changes.update_crises(game, colony).has_state("anarchy"):
            _roll_treasure_finds(game, colony)
            harvest_choice = harvest.run_harvest(game, colony)
    day, colony.due = colony.due, colony.due + CYCLE_DAYS
    colony.history.append(changes.finalize_change(game, colony).to_history_entry(day, growth_roll))
    del colony.history[:-MAX_HISTORY_ENTRIES]
    if harvest_choice:
        colony.agenda.append(harvest_choice)
        game.queue_post(colony)
    if harvest_choice or remedies.is_decision_required(game, colony):
        _pause_cycles(game, colony)


def _advance_afflictions(game: Game, colony: Colony) -> None:
    for affliction in list(colony.afflictions):
        if affliction.end_day is not None and affliction.end_day <= colony.due:
            changes.end_affliction(game, colony, affliction.name)
        for trait, amount in affliction.decay.items():
            changes.apply_trait_loss(game, colony, trait, game.dice.roll_formula(amount), affliction.name)


def _pause_cycles(game: Game, colony: Colony) -> None:
    colony.agenda.append(ResumeColonyCycles(colony=colony.id))
    colony.paused = True
    changes.update_schedule(game, colony)


def _apply_anarchy_decay(game: Game, colony: Colony) -> None:
    anarchy = tables.load_colony_tables().states["anarchy"]
    for trait, amount in anarchy.decay.items():
        changes.apply_trait_loss(game, colony, trait, game.dice.roll_formula(amount), anarchy.name)
    changes.decrease_size(game, colony, anarchy.name)


def _roll_growth(game: Game, colony: Colony) -> int:
    roll, colony.growth_bonus = game.dice.roll_formula("1d10", colony.growth_bonus), 0
    row = tables.load_colony_tables().growth.get_row(roll.total)
    game.log_events(RollEvent(what="Growth", roll=roll, result=row.name))
    if row.size > 0:
        changes.increase_size(game, colony, "growth")
    elif row.size < 0 and changes.decrease_size(game, colony, f"a growth roll of {roll.total}") and colony.size:
        trait, loss = game.dice.pick_one(COLONY_TRAITS), game.dice.roll_formula(row.loss)
        changes.apply_trait_loss(game, colony, trait, loss if loss.total > 0 else game.dice.roll_formula(1), "decline")
    return roll.total


def _roll_treasure_finds(game: Game, colony: Colony) -> None:
    for upgrade in colony.upgrades:
        if upgrade.row.finds and not upgrade.endeavour and (search_roll := game.dice.roll_die(10)) >= MIN_TREASURE_ROLL:
            roll, reason = game.dice.roll_formula(upgrade.row.finds), f"{upgrade.row.name}, on 1d10 = {search_roll}"
            treasure_count = min(MAX_UNCOLLECTED_TREASURES, colony.finds + roll.total)
            colony.finds = game.log_change("Treasures to collect", colony.finds, treasure_count, roll, reason=reason)


def _needs_attention(colony: Colony) -> bool:
    return bool(colony.crises) or colony.paused or not colony.size


def _format_cycle_summary(report: _CycleReport) -> str:
    colony, before, after = report.colony, report.before, compute_profile(report.colony)

    def format_change(label: str, old: int, new: int) -> str:
        return f"{label} {new}" if old == new else f"{label} {old}→{new}"

    need_count = sum(building.condition == "needed" for building in colony.infrastructure) if colony.size else 0
    parts = [
        format_change("Size", before.totals["size"], colony.size),
        format_change("Profit Factor", compute_income(colony, before.value), compute_income(colony, after.value)),
        f"harvested +{report.profit}" if report.profit else "",
        "harvest ended" if report.was_harvesting and not colony.harvest else "",
        format_count(need_count, "building") + " needed" if need_count else "",
        f"{colony.finds} treasures" if colony.finds else "",
        *(state.name for state in after.crises),
        "" if colony.size else "a Ghost Town",
        "about to be abandoned" if colony.size and colony.collapse_cause else "",
    ]
    return f"{'⚠️' if _needs_attention(colony) else '•'} {colony.name}: {', '.join(filter(None, parts))}"
