"""A voyage's live screen."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from bot.core.context import Context, Response
from bot.core.controls import StaleControlError, StalenessPolicy, control_handler
from bot.core.screens import build_screen_additions, public_screen
from bot.decisions import build_decision_panel, build_flow_response, build_gm_button
from bot.shared.ship_status import GAUGE_LABELS, format_months, format_ship_gauges
from bot.ui import (
    NEW_ROW,
    PRIMARY,
    SEPARATOR,
    Accent,
    ImageSpec,
    PublicScreen,
    ScreenPart,
    format_count,
    format_events,
    format_subtext,
    join_markdown,
)
from cogs.warp import images
from cogs.warp.formatting import (
    CATEGORY_EMOJI,
    format_change,
    format_chronicle_entry,
    format_elapsed_time,
    format_incident,
    format_leg_odds,
    format_progress,
    is_notable,
    iter_voyage_conditions,
    limit_terms,
)
from cogs.warp.log_views import build_voyage_log_button
from cogs.warp.navigator_views import build_passage_summary, build_target_prompt
from rules.campaign import resolution
from rules.crew import Role
from rules.decisions import Choice
from rules.game import Game
from rules.log_events import HeadlineEvent, LogEvent
from rules.ships.models import get_flagship
from rules.warp import projections
from rules.warp.legs import ENDING_TITLES
from rules.warp.models import Voyage
from rules.warp.projections import VoyageProjection
from rules.warp.tables import WarpEventCategory

MAX_EARLIER_INCIDENTS, MAX_EARLIER_LOG_LINES, MAX_INCIDENT_LOG_LINES, MAX_SUMMARY_INCIDENTS = 3, 8, 9, 8
MAX_NET_CHANGES_LENGTH = 600


@public_screen(Voyage)
def _build_voyage_screen(game: Game, voyage: Voyage) -> PublicScreen:
    projection = projections.project_voyage(game, voyage)
    accent = Accent.WARP if not projection.ending else Accent.GOOD if projection.ending == "arrived" else Accent.BAD
    return PublicScreen(
        _build_summary_section(game, voyage, projection)
        if projection.ending
        else _build_progress_section(game, projection),
        SEPARATOR,
        build_screen_additions(game, voyage),
        build_target_prompt(game, voyage),
        build_decision_panel(game, voyage),
        (
            _accept_default_option.build_button(voyage, "Carry on", decision.number, style=PRIMARY)
            for decision in voyage.waiting[:1]
            if decision.secret
        ),
        NEW_ROW,
        build_voyage_log_button(voyage),
        build_gm_button(voyage),
        accent=accent,
    )


@control_handler("warp.carry_on", Voyage, Role.GM, StalenessPolicy.SHARED)
def _accept_default_option(ctx: Context, voyage: Voyage, decision_number: int) -> Response:
    """Resolve a secret choice with its first option, without showing it to the GM."""
    choice = next((decision for decision in voyage.waiting if decision.number == decision_number), None)
    if not isinstance(choice, Choice):
        raise StaleControlError
    resolution.resolve_choice(ctx.game, voyage, choice, 0)
    return build_flow_response(ctx, voyage)


def _build_track_image(projection: VoyageProjection) -> ImageSpec:
    labels = [f"{incident.name} on day {incident.day}" for incident in projection.incidents if not incident.skipped]
    alt_text = f"The voyage's track. {format_progress(projection)}. {'; '.join(labels[-MAX_SUMMARY_INCIDENTS:])}"
    return ImageSpec(partial(images.render_voyage_track, projection), alt_text)


def _build_progress_section(game: Game, projection: VoyageProjection) -> ScreenPart:
    notes = [
        f"{format_count(projection.consecutive_warp_days, 'day')} in the warp without a break",
        f"{projection.elapsed} since departure" * (projection.elapsed != projection.consecutive_warp_days),
    ]
    leg_text = f"leg {projection.leg_number}" + f" of {projection.leg_count}" * (not projection.passage)
    is_preparing = bool(projection.passage) and not projection.sailed
    return [
        t"## {projection.title}",
        join_markdown(" · ", [t"**{format_progress(projection)}**", leg_text * (not is_preparing)]),
        None if is_preparing else format_subtext(join_markdown(" · ", notes)),
        build_passage_summary(projection),
        format_subtext(format_leg_odds(projection)) if projection.modifiers else None,
        [text for _, text in iter_voyage_conditions(projection)],
        _build_track_image(projection),
        format_ship_gauges(get_flagship(game)),
        SEPARATOR,
        _build_recent_section(game, projection),
    ]


def _build_recent_section(game: Game, projection: VoyageProjection) -> ScreenPart:
    """Return the active incident's log. Earlier events are shown in full until a decision is resolved."""
    active_incident, log_events = projection.active_incident, projection.recent_events
    if active_incident is None:
        return _format_recent_events(game, projection, log_events, MAX_EARLIER_LOG_LINES + MAX_INCIDENT_LOG_LINES)
    headline_indexes = [
        index
        for index, event in enumerate(log_events)
        if isinstance(event, HeadlineEvent) and event.title == active_incident.name
    ]
    headline_index = headline_indexes[-1] if headline_indexes else None
    events_before = () if headline_index is None else log_events[:headline_index]
    events_after = log_events if headline_index is None else log_events[headline_index + 1 :]
    if projection.is_unanswered:
        earlier_lines = _format_recent_events(game, projection, events_before, MAX_EARLIER_LOG_LINES)
    else:
        earlier_incidents = [incident for incident in projection.incidents if incident != active_incident]
        earlier_lines = [format_incident(incident) for incident in earlier_incidents[-MAX_EARLIER_INCIDENTS:]]
    return [
        earlier_lines,
        SEPARATOR,
        t"### {CATEGORY_EMOJI[active_incident.category]} {active_incident.name}",
        active_incident.summary,
        _format_recent_events(game, projection, events_after, MAX_INCIDENT_LOG_LINES),
    ]


def _format_recent_events(
    game: Game, projection: VoyageProjection, log_events: Sequence[LogEvent], limit: int
) -> ScreenPart:
    """Format the last `limit` of `log_events`, with table rolls as subtext.

    Only the last headline keeps its summary.
    """
    last_headline = next((event for event in reversed(log_events) if isinstance(event, HeadlineEvent)), None)
    shortened_events = [
        HeadlineEvent(title=event.title, summary=event.summary * (event is last_headline))
        if isinstance(event, HeadlineEvent)
        else event
        for event in log_events
    ]
    table_rolls = [
        table_roll
        for incident in projection.incidents
        if incident.category is not WarpEventCategory.CLEAR_SAILING
        for table_roll in incident.roll_events
    ]
    lines, shown_events = format_events(game, shortened_events, limit=limit), shortened_events[-limit:]
    first_event_line = len(lines) - len(shown_events)
    return [
        lines[:first_event_line],
        [
            format_subtext(text) if event in table_rolls else text
            for text, event in zip(lines[first_event_line:], shown_events, strict=True)
        ],
    ]


def _build_summary_section(game: Game, voyage: Voyage, projection: VoyageProjection) -> ScreenPart:
    applied_incidents = [incident for incident in projection.incidents if not incident.skipped]
    category_counts = Counter(incident.category for incident in applied_incidents)
    notable_incidents = [
        incident for incident in applied_incidents if incident.category is not WarpEventCategory.CLEAR_SAILING
    ]
    changes = [
        f"{name} {before} → {after} ({after - before:+})"
        for gauge, name in GAUGE_LABELS.items()
        if (before := projection.start_gauges[gauge]) != (after := projection.latest_gauges[gauge])
    ]
    changes += limit_terms([format_change(change) for change in projection.net_changes], MAX_NET_CHANGES_LENGTH)
    entries = [entry for entry in projections.list_chronicle_entries(game, voyage, gm=False) if is_notable(entry)]
    has_changes = projection.has_gauge_changes or any(entry.other_changes for entry in entries)
    destination_text = f" at {projection.destination}" * bool(projection.destination and projection.ending == "arrived")
    title = ENDING_TITLES[projection.ending]
    final_events = [
        event for event in projection.recent_events if not (isinstance(event, HeadlineEvent) and event.title == title)
    ]
    start_stores = format_months(projection.start_gauges["stores_days"])
    latest_stores = format_months(projection.latest_gauges["stores_days"])
    count_labels = [
        f"{count} {category.label}" for category in WarpEventCategory if (count := category_counts[category])
    ]
    overflow_line = format_subtext(f"The last {MAX_SUMMARY_INCIDENTS}; the Chronicle has them all.")
    return [
        t"## {title}{destination_text}",
        format_elapsed_time(projection),
        build_passage_summary(projection),
        _build_track_image(projection),
        t"**{projection.ship_name}**",
        changes or ("Every loss was recovered." if has_changes else "No losses."),
        f"Stores {start_stores} → {latest_stores}",
        SEPARATOR,
        t"**{format_count(projection.leg_number, 'leg')}, {format_count(len(notable_incidents), 'event')}**",
        format_subtext(" · ".join(count_labels)) if count_labels else None,
        overflow_line if len(entries) > MAX_SUMMARY_INCIDENTS else None,
        [format_chronicle_entry(entry) for entry in entries[-MAX_SUMMARY_INCIDENTS:]],
        SEPARATOR,
        _format_recent_events(game, projection, final_events, MAX_EARLIER_LOG_LINES),
    ]
