"""Records every change during a voyage under its cause.

The engine reports each flow that it runs, and the runtime reports the end of each action. The public log events since
the previous report belong to that flow or action. So does any difference in the flagship's gauges and components,
whose changes may be logged only as text.
"""

from pydantic_core import from_json

from rules.effects import AdvanceDays
from rules.flows import Effect, Flow, Scene
from rules.game import Game
from rules.log_events import ChangeEvent, LogEvent
from rules.ships.models import GAUGES, Ship, get_flagship
from rules.ships.travel import SHORTAGE_REASONS
from rules.warp.models import (
    HIDDEN_DESTINATION_NAME,
    ChangeGroup,
    ExternalChangeGroup,
    RecordedChange,
    Voyage,
    find_open_voyage,
    read_gauges,
)
from rules.warp.voyage_effects import WARP_MORALE_REASON_SUFFIX
from rules.worlds.models import StarSystem

MAX_EXTERNAL_GROUPS = 300  # later causes are merged into one group, which bounds the saved size
UNKNOWN_CAUSE = "Other causes"
REPAIRED_CONDITION = "working again"
_GAUGES_BY_LABEL = {label: gauge for gauge, (label, _) in GAUGES.items()}
_OTHER_LABELS = frozenset({"Profit Factor", "Repair parts"})


def start_recording(game: Game, voyage: Voyage) -> None:
    """Take the current state as the baseline of `voyage`."""
    _take_new_events(game)
    voyage.start_day = game.calendar.day - voyage.elapsed
    voyage.booked_conditions = _read_conditions(get_flagship(game))


def record_flow_changes(game: Game, flow: Flow) -> None:
    """Attribute the unrecorded changes to `flow`. The engine calls this before and after it runs the agenda."""
    if not isinstance(flow, Voyage):
        index_fields = flow.get_index_fields()
        flow_name = index_fields.name if index_fields.public else UNKNOWN_CAUSE
        is_action_scene = isinstance(flow, Scene) and not flow.decisions_asked and game.default_cause
        _record_external_changes(game, game.default_cause if is_action_scene else flow_name)
        return
    if flow.start_day is None:  # it was saved by a release that booked gauges only at the end of an incident
        _record_changes(game, flow, _take_new_events(game), "")
    _record_changes(game, flow, _take_new_events(game), "", include_unlogged=False)
    _record_changes(game, flow, [], UNKNOWN_CAUSE)
    _update_destination_name(game, flow)


def record_effect_changes(game: Game, flow: Flow, effect: Effect) -> None:
    """Attribute the changes of `effect`, which has just been applied in `flow`, if that is a voyage."""
    if not isinstance(flow, Voyage):
        return
    events, reason = _take_new_events(game), getattr(effect, "why", "")
    if isinstance(effect, AdvanceDays) or effect.do.startswith("colony."):
        for event in events:
            if isinstance(event, ChangeEvent) and _is_recorded(event):
                _record_changes(game, flow, [event], event.why or "Colonies", include_unlogged=False)
    elif events:
        is_time_cost = reason in SHORTAGE_REASONS or reason.endswith(WARP_MORALE_REASON_SUFFIX)
        is_incident_cost = flow.active_incident and not is_time_cost
        _record_changes(game, flow, events, "" if is_incident_cost else reason or effect.caused_by)


def record_action_changes(game: Game) -> None:
    """Attribute the changes that no flow has claimed to the action. An action with no public event is not named."""
    is_public = any(not event.secret for event in game.events)
    _record_external_changes(game, game.default_cause if is_public else UNKNOWN_CAUSE)


def _record_external_changes(game: Game, cause: str) -> None:
    events = _take_new_events(game)
    if events and _is_flagship_in_warp(game) and (voyage := find_open_voyage(game)):
        _record_changes(game, voyage, events, cause or UNKNOWN_CAUSE)


def _is_flagship_in_warp(game: Game) -> bool:
    """Every action asks this, so a flagship that it has not loaded is not validated, serialized and compared."""
    if any(isinstance(entity, Ship) for entity in game.entities.list_loaded()):
        return get_flagship(game).in_warp
    rows = game.entities.snapshot.rows.items()
    bodies = (row.body for (kind, _), row in rows if kind == Ship.kind and row and row.resident and row.body)
    return any(from_json(body)["in_warp"] for body in bodies)


def _take_new_events(game: Game) -> list[LogEvent]:
    events, game.recorded_event_count = game.events[game.recorded_event_count :], len(game.events)
    return events


def _is_recorded(event: ChangeEvent) -> bool:
    is_relevant = bool(event.who) or event.what in _GAUGES_BY_LABEL or event.what in _OTHER_LABELS
    return is_relevant and not event.secret and event.before != event.after


def _read_conditions(ship: Ship) -> dict[int, str]:
    return {
        component.number: " and ".join(component.conditions) for component in ship.components if component.conditions
    }


def _record_changes(
    game: Game, voyage: Voyage, events: list[LogEvent], cause: str, *, include_unlogged: bool = True
) -> None:
    """Record `events` under `cause`, or under the active incident if `cause` is blank."""
    for event in events:
        if not (isinstance(event, ChangeEvent) and _is_recorded(event)):
            continue
        group, amount = _get_or_create_group(voyage, cause), event.after - event.before
        if (gauge := _GAUGES_BY_LABEL.get(event.what)) and gauge != "stores_days":
            group.changes[gauge] = group.changes.get(gauge, 0) + amount
            voyage.booked[gauge] += amount
        else:
            group.add_change(RecordedChange(label=event.what, amount=amount, who=event.who))
    if include_unlogged and not voyage.ending:
        _record_ship_differences(game, voyage, cause)


def _record_ship_differences(game: Game, voyage: Voyage, cause: str) -> None:
    ship = get_flagship(game)
    booked_gauges, voyage.booked = voyage.booked, read_gauges(ship)
    for gauge, value in voyage.booked.items():
        if gauge != "stores_days" and (amount := value - booked_gauges[gauge]):
            group = _get_or_create_group(voyage, cause)
            group.changes[gauge] = group.changes.get(gauge, 0) + amount
    conditions = _read_conditions(ship)
    booked_conditions = conditions if voyage.booked_conditions is None else voyage.booked_conditions
    voyage.booked_conditions = conditions
    for component in ship.components:
        if conditions.get(component.number) != booked_conditions.get(component.number):
            condition = conditions.get(component.number, REPAIRED_CONDITION)
            change = voyage.component_changes[component.number] = RecordedChange(
                label=component.name, condition=condition
            )
            _get_or_create_group(voyage, cause).add_change(change)
    own_days = voyage.elapsed - voyage.other_days + (voyage.passage.calendar_drift_days if voyage.passage else 0)
    if voyage.start_day is None:
        voyage.start_day = game.calendar.day - own_days
    voyage.other_days = max(0, game.calendar.day - voyage.start_day - own_days)


def _get_or_create_group(voyage: Voyage, cause: str) -> ChangeGroup:
    if not cause and voyage.active_incident:
        return voyage.active_incident
    groups, incident_count = voyage.external_changes, len(voyage.chronicle)
    cause = cause or ("Arrival" if voyage.ending else UNKNOWN_CAUSE)
    cause = cause[:1].upper() + cause[1:]
    if len(groups) >= MAX_EXTERNAL_GROUPS:
        cause = UNKNOWN_CAUSE
        if groups[-1].cause == cause:
            return groups[-1]
    for group in groups:
        if (group.cause, group.day, group.incident_count) == (cause, voyage.sailed, incident_count):
            return group
    groups.append(ExternalChangeGroup(day=voyage.sailed, cause=cause, incident_count=incident_count))
    return groups[-1]


def _update_destination_name(game: Game, voyage: Voyage) -> None:
    """Set the destination of `voyage` to the current public name of the system at the end of its path."""
    if voyage.course.destination and voyage.course.path:
        system_id = voyage.course.path[-1]
        names = game.entities.get_names(StarSystem, ids=[system_id], public=True)
        voyage.course.destination = names.get(system_id, HIDDEN_DESTINATION_NAME)
