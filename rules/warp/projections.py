"""Viewer-specific projections of a voyage. Public screens and images use only these."""

from collections.abc import Iterator
from dataclasses import dataclass
from operator import itemgetter

from rules.crew import Explorer
from rules.game import Game
from rules.log_events import LogEvent, RollEvent
from rules.ships.models import get_flagship
from rules.skills import Modifier
from rules.warp.events import WarpEventRow, load_warp_events
from rules.warp.models import (
    ChangeGroup,
    ExternalChangeGroup,
    GaugeValues,
    PortentTruth,
    Voyage,
    VoyageEnding,
    VoyageIncident,
)
from rules.warp.navigation import list_passage_modifiers
from rules.warp.passage import ESTIMATE_STAGE
from rules.warp.tables import SteeringRow, WarpEventCategory, load_warp_tables


@dataclass(frozen=True, slots=True)
class ChangeProjection:
    """A `RecordedChange` with its explorer's current name, if it has an explorer."""

    label: str
    amount: int
    condition: str
    explorer_name: str


@dataclass(frozen=True, slots=True)
class ExternalCauseProjection:
    day: int
    name: str
    changes: GaugeValues
    other_changes: tuple[ChangeProjection, ...]


@dataclass(frozen=True, slots=True)
class IncidentProjection:
    """An incident as one viewer sees it."""

    day: int
    name: str
    summary: str
    category: WarpEventCategory
    roll_events: tuple[RollEvent, ...]
    changes: GaugeValues
    other_changes: tuple[ChangeProjection, ...]
    delay: int
    skipped: bool
    hidden: bool = False  # hidden from players; true only in the GM's projection
    truth: PortentTruth = ""


@dataclass(frozen=True, slots=True)
class PassageProjection:
    """What players know of a Navigator's passage. The hidden results are included only after the arrival."""

    stage: int
    estimate: int | None
    expected_days: int | None  # `estimate` plus the days that events have added
    modifiers: tuple[Modifier, ...]  # to Navigation (Warp)
    calendar_drift_days: int
    steering: SteeringRow | None
    is_off_course: bool


@dataclass(frozen=True, slots=True)
class VoyageProjection:
    """A voyage as players see it. With a `passage`, the days and legs ahead come from the estimate."""

    passage: PassageProjection | None
    title: str
    ship_name: str
    destination: str
    planned: int
    length: int
    sailed: int
    becalmed: int
    in_realspace: int
    other_days: int
    elapsed: int
    consecutive_warp_days: int
    leg_number: int
    leg_count: int
    upcoming_leg_days: tuple[int, ...]  # the start day of each leg not yet rolled
    modifiers: tuple[Modifier, ...]
    clear_sailing_percent: int
    storms: tuple[tuple[int, int], ...]
    storm_left: int
    watched: bool
    hunted: bool
    incidents: tuple[IncidentProjection, ...]
    active_incident: IncidentProjection | None
    is_unanswered: bool  # no decision of the active incident has been resolved
    recent_events: tuple[LogEvent, ...]
    start_gauges: GaugeValues
    latest_gauges: GaugeValues
    net_changes: tuple[ChangeProjection, ...]  # to everything but the gauges
    has_gauge_changes: bool  # true even if they cancel out
    ending: VoyageEnding


def _project_changes(game: Game, group: ChangeGroup) -> tuple[ChangeProjection, ...]:
    def get_explorer_name(explorer_id: str) -> str:
        explorer = game.entities.get(Explorer, explorer_id)
        return explorer.name if explorer else "A former explorer"

    return tuple(
        ChangeProjection(change.label, change.amount, change.condition, change.who and get_explorer_name(change.who))
        for change in group.other_changes
        if change.amount or change.condition
    )


def _list_groups(voyage: Voyage) -> list[VoyageIncident | ExternalChangeGroup]:
    """Return the incidents and the external causes in the order in which they began."""
    keyed_groups: list[tuple[int, VoyageIncident | ExternalChangeGroup]] = [
        *((group.incident_count, group) for group in voyage.external_changes),
        *enumerate(voyage.chronicle),
    ]
    return [group for _, group in sorted(keyed_groups, key=itemgetter(0))]


def _project_net_changes(game: Game, voyage: Voyage) -> tuple[ChangeProjection, ...]:
    """Return the total of each number, and the latest condition of each component that changed."""
    total = ChangeGroup(day=0)
    for group in _list_groups(voyage):
        for change in group.other_changes:
            if not change.condition:
                total.add_change(change.model_copy())
    total.other_changes += voyage.component_changes.values()
    return _project_changes(game, total)


def list_chronicle_entries(
    game: Game, voyage: Voyage, *, gm: bool
) -> list[IncidentProjection | ExternalCauseProjection]:
    """Return the incidents that the viewer may see, and every external cause, in order."""
    entries: list[IncidentProjection | ExternalCauseProjection] = []
    for group in _list_groups(voyage):
        if isinstance(group, ExternalChangeGroup):
            changes = _project_changes(game, group)
            entries.append(ExternalCauseProjection(group.day, group.cause, dict(group.changes), changes))
        elif gm:
            entries.append(project_incident_for_gm(game, group))
        elif group.shown:
            entries.append(_project_incident_for_players(game, group))
    return entries


def _project_incident(
    game: Game,
    incident: VoyageIncident,
    event: WarpEventRow,
    *,
    gm: bool = False,
    hidden: bool = False,
    truth: PortentTruth = "",
) -> IncidentProjection:
    roll_events = tuple(roll_event for roll_event in incident.throws if gm or not roll_event.secret)
    return IncidentProjection(
        incident.day, event.name, event.summary, event.category, roll_events, dict(incident.changes),
        _project_changes(game, incident), incident.delay, incident.skipped, hidden, truth,
    )  # fmt: skip


def _project_incident_for_players(game: Game, incident: VoyageIncident) -> IncidentProjection:
    return _project_incident(game, incident, load_warp_events().get_visible_event(incident))


def project_incident_for_gm(game: Game, incident: VoyageIncident) -> IncidentProjection:
    event = load_warp_events().get_true_event(incident)
    hidden = not incident.shown or event.id != load_warp_events().get_visible_event(incident).id
    return _project_incident(game, incident, event, gm=True, hidden=hidden, truth=incident.truth)


def _iter_visible_incidents(game: Game, incidents: list[VoyageIncident]) -> Iterator[IncidentProjection]:
    return (_project_incident_for_players(game, incident) for incident in incidents if incident.shown)


def _project_passage(voyage: Voyage) -> PassageProjection | None:
    if not (passage := voyage.passage):
        return None
    has_arrived, has_estimate = voyage.ending == "arrived", passage.stage > ESTIMATE_STAGE
    return PassageProjection(
        stage=passage.stage,
        estimate=passage.estimate if has_estimate else None,
        expected_days=passage.expected_days if has_estimate else None,
        modifiers=tuple(list_passage_modifiers(voyage)),
        calendar_drift_days=passage.calendar_drift_days,
        steering=load_warp_tables().steering[passage.steering] if has_arrived and passage.steering else None,
        is_off_course=has_arrived and bool(passage.is_off_course),
    )


def project_voyage(game: Game, voyage: Voyage) -> VoyageProjection:
    leg_count = voyage.count_legs(voyage.visible_length)
    return VoyageProjection(
        passage=_project_passage(voyage),
        title=voyage.get_index_fields().name,
        ship_name=voyage.ship_name,
        destination=voyage.course.destination,
        planned=voyage.sailed if voyage.passage else voyage.planned,
        length=voyage.visible_length,
        sailed=voyage.sailed,
        becalmed=voyage.becalmed,
        in_realspace=voyage.in_realspace,
        other_days=voyage.other_days,
        elapsed=voyage.elapsed,
        consecutive_warp_days=voyage.unbroken,
        leg_number=voyage.legs,
        leg_count=leg_count,
        upcoming_leg_days=tuple(map(voyage.get_leg_day, range(voyage.legs, leg_count))),
        modifiers=tuple(voyage.list_leg_modifiers(get_flagship(game))),
        clear_sailing_percent=voyage.compute_clear_sailing_percent(get_flagship(game)),
        storms=tuple(voyage.storms),
        storm_left=voyage.storm_days_left,
        watched=voyage.watched,
        hunted=voyage.hunted,
        incidents=tuple(_iter_visible_incidents(game, voyage.chronicle)),
        active_incident=next(
            _iter_visible_incidents(game, [voyage.chronicle[index] for index in reversed(voyage.playing)]), None
        ),
        is_unanswered=voyage.decisions_asked - len(voyage.waiting) <= voyage.asked_before,
        recent_events=tuple(event for event in voyage.recent if not event.secret),
        start_gauges=dict(voyage.at_start),
        latest_gauges=dict(voyage.booked),
        net_changes=_project_net_changes(game, voyage),
        has_gauge_changes=any(
            amount
            for group in _list_groups(voyage)
            for gauge, amount in group.changes.items()
            if gauge != "stores_days"
        ),
        ending=voyage.ending,
    )
