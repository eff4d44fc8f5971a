"""The effect engine: the only module that applies effects."""

from collections import deque
from collections.abc import Iterable
from itertools import islice

from rules.campaign.assignment import drop_decision, reassign_decision
from rules.campaign.calendar import advance_calendar
from rules.decisions import ConcurrentDecisions, WaitForFlow
from rules.effects import AdvanceDays
from rules.entity import ENTITY_TYPES
from rules.flows import Decision, Effect, Flow, Scene
from rules.game import Game
from rules.limits import MAX_AGENDA_LENGTH, MAX_EFFECTS_PER_ACTION, MAX_PENDING_DECISIONS, require_within_limit
from rules.warp.change_recording import record_action_changes, record_effect_changes, record_flow_changes


def run_effects(game: Game, flow: Flow, *effects: Effect, first_event_index: int | None = None) -> None:
    """Apply `effects` in `flow`, then run every loaded flow until it is suspended or has no effects.

    `first_event_index` is the index of the action's first log event that belongs to `flow`. It defaults to the next
    event logged.
    """
    caused_effects = [effect.inherit_cause(game.event_cause) for effect in effects]
    _process_agenda(game, flow, caused_effects, len(game.events) if first_event_index is None else first_event_index)
    while runnable_flows := [
        entity
        for entity in game.entities.list_loaded()
        if isinstance(entity, Flow) and entity.agenda and not entity.waiting
    ]:
        _process_agenda(game, runnable_flows[0], (), len(game.events))
    for other_entity in game.entities.list_loaded():
        if isinstance(other_entity, Flow) and not (other_entity.waiting or other_entity.get_index_fields().open):
            _resume_waiting_flow(game, other_entity)


def run_scene(game: Game, title: str, *effects: Effect) -> Scene:
    """Apply `effects` in a new `Scene` and return it. It is saved and posted only if it is suspended."""
    scene = Scene(id=game.entities.generate_id(), title=title)
    run_effects(game, scene, *effects)
    if scene.waiting:
        game.queue_post(game.entities.add(scene))
    return scene


def _resume_waiting_flow(game: Game, ended_flow: Flow) -> None:
    """Resume the flow that is waiting for `ended_flow`, if any, and post it as a new message."""
    if not (key := ended_flow.awaited_by):
        return
    ended_flow.awaited_by = None
    if not isinstance(flow := game.entities.get(ENTITY_TYPES[key[0]], key[1]), Flow):
        return
    wait_decisions = (decision for decision in flow.waiting if isinstance(decision, WaitForFlow))
    if wait_decision := next((decision for decision in wait_decisions if decision.until == ended_flow.key), None):
        flow.waiting = [decision for decision in flow.waiting if decision is not wait_decision]
        game.queue_post(flow)
        run_effects(game, flow, *wait_decision.ended)


def _process_agenda(game: Game, flow: Flow, effects: Iterable[Effect], first_event_index: int) -> None:
    # While other decisions are pending, defer the agenda and run only `effects`.
    deferred_effects, flow.agenda = (flow.agenda, list(effects)) if flow.waiting else ([], [*effects, *flow.agenda])
    pending_decisions = flow.waiting
    game.prior_decision_counts.setdefault(flow.key, flow.decisions_asked)
    record_flow_changes(game, flow)
    while flow.agenda:
        game.checkpoint()
        game.effect_count += 1
        require_within_limit(game.effect_count, MAX_EFFECTS_PER_ACTION, "effects")
        effect = flow.agenda.pop(0)
        if isinstance(effect, Decision | ConcurrentDecisions):
            if _add_pending_decisions(game, flow, effect):
                break
        else:
            next_effects = _apply_effect(game, flow, effect)  # may replace the agenda
            flow.agenda[:0] = next_effects
            record_effect_changes(game, flow, effect)
            require_within_limit(len(deferred_effects) + len(flow.agenda), MAX_AGENDA_LENGTH, "queued effects")
    record_flow_changes(game, flow)
    if flow.waiting is pending_decisions:  # `clear_pending` replaces the list
        flow.agenda += deferred_effects
    flow.recent = list(deque([*flow.recent, *game.events[first_event_index:]], flow.max_recent_events))
    if any(not event.secret for event in game.events[first_event_index:]):
        flow.updated_at = game.timestamp
    if not flow.waiting:
        flow.answers = []


def _apply_effect(game: Game, flow: Flow, effect: Effect) -> list[Effect]:
    """Apply `effect` under its cause, and return the effects that follow it, which inherit the cause."""
    index_fields = flow.get_index_fields()
    flow_name = index_fields.name if index_fields.public and not isinstance(flow, Scene) else ""
    with game.scope_cause(effect.caused_by, flow_name):
        next_effects = advance_calendar(game, effect) if isinstance(effect, AdvanceDays) else effect.apply(game, flow)
        return [
            next_effect.inherit_cause(game.event_cause)
            for next_effect in islice(next_effects or (), MAX_AGENDA_LENGTH + 1)
        ]


def _add_pending_decisions(game: Game, flow: Flow, effect: Decision | ConcurrentDecisions) -> bool:
    """Make the decisions of `effect` pending, except those that nobody can answer. Return whether any was added."""
    decisions = effect.decisions if isinstance(effect, ConcurrentDecisions) else [effect]
    require_within_limit(len(flow.waiting) + len(decisions), MAX_PENDING_DECISIONS, "decisions at once")
    previous_count = flow.decisions_asked
    for decision in decisions:
        assert isinstance(decision, Decision)
        if assigned_decision := reassign_decision(game, decision):
            flow.decisions_asked += 1
            update = {"number": flow.decisions_asked, "asked_at": game.timestamp}
            prepared_decision = flow.prepare_decision(assigned_decision).inherit_cause(effect.caused_by)
            flow.waiting.append(prepared_decision.model_copy(update=update))
        else:
            flow.agenda[:0] = drop_decision(game, flow, decision)
    return flow.decisions_asked > previous_count


def finish_action(game: Game) -> None:
    """Record the changes that the action made outside any flow. The runtime calls this once."""
    record_action_changes(game)
