"""Text formatting for voyages and their incidents."""

from collections.abc import Iterator
from itertools import accumulate

from bot.shared.ship_status import GAUGE_LABELS
from bot.ui import Text, format_count, format_dice_roll, format_subtext, join_markdown
from rules.formatting import format_modifiers
from rules.warp.projections import ChangeProjection, ExternalCauseProjection, IncidentProjection, VoyageProjection
from rules.warp.tables import WarpEventCategory

MAX_COST_LENGTH = 110
CATEGORY_EMOJI = {
    WarpEventCategory.CALAMITY: "💀",
    WarpEventCategory.DISASTER: "🔥",
    WarpEventCategory.THREAT: "⚠️",
    WarpEventCategory.ILL_FORTUNE: "🕯️",
    WarpEventCategory.LOST_TIME: "⏳",
    WarpEventCategory.RISK_REWARD: "💎",
    WarpEventCategory.CLEAR_SAILING: "✨",
}
PORTENT_TRUTH_LABELS = {"true": "it is true", "partial": "it lacks a crucial detail", "false": "it is false"}


def format_change(change: ChangeProjection) -> str:
    """Return `change` as, for example, "Profit Factor -3", "Isolde: Insanity +2" or "Bridge is damaged"."""
    if change.condition:
        return f"{change.label} is {change.condition}"
    return f"{change.explorer_name}: " * bool(change.explorer_name) + f"{change.label} {change.amount:+}"


def format_incident_cost(entry: IncidentProjection | ExternalCauseProjection, max_length: int = MAX_COST_LENGTH) -> str:
    """Return the changes and delay of `entry`, such as "Hull -3, Crew -3, +4 days", within about `max_length`."""
    terms = [f"{name} {change:+}" for gauge, name in GAUGE_LABELS.items() if (change := entry.changes.get(gauge))]
    if isinstance(entry, IncidentProjection) and entry.delay:
        terms.append(f"+{format_count(entry.delay, 'day')}")
    return ", ".join(limit_terms([*terms, *map(format_change, entry.other_changes)], max_length))


def limit_terms(terms: list[str], max_length: int) -> list[str]:
    """Return the first `terms` that total at most `max_length` characters, then a count of the others."""
    kept_count = sum(length <= max_length for length in accumulate(map(len, terms)))
    return terms[:kept_count] + [f"and {len(terms) - kept_count} more"] * (kept_count < len(terms))


def format_chronicle_entry(
    entry: IncidentProjection | ExternalCauseProjection, max_length: int = MAX_COST_LENGTH
) -> Text:
    if isinstance(entry, IncidentProjection):
        return format_incident(entry, max_length)
    return join_markdown(" · ", [t"▫️ Day {entry.day}", t"**{entry.name}**", format_incident_cost(entry, max_length)])


def is_notable(entry: IncidentProjection | ExternalCauseProjection) -> bool:
    """Return whether `entry` changed something, or is an event other than clear sailing."""
    if format_incident_cost(entry):
        return True
    return isinstance(entry, IncidentProjection) and entry.category is not WarpEventCategory.CLEAR_SAILING


def format_leg_odds(projection: VoyageProjection) -> str:
    """Return the chance of clear sailing on each leg, and the modifiers that produce it."""
    odds_text = f"Chance of clear sailing on each leg: {projection.clear_sailing_percent}%"
    odds_text += ", or more if the Navigator saw the hazards" * bool(projection.passage)
    return f"{odds_text}. On its d10, higher is safer: {format_modifiers(projection.modifiers)}"


def format_incident(incident: IncidentProjection, max_length: int = MAX_COST_LENGTH) -> Text:
    name = t"~~{incident.name}~~ (skipped)" if incident.skipped else t"**{incident.name}**"
    secret_text = "🔒" if incident.hidden else f"🔒 {PORTENT_TRUTH_LABELS[incident.truth]}" if incident.truth else ""
    return join_markdown(
        " · ",
        [
            t"{CATEGORY_EMOJI[incident.category]} Day {incident.day}",
            name,
            format_incident_cost(incident, max_length),
            secret_text,
        ],
    )


def format_table_rolls(incident: IncidentProjection) -> Text | None:
    roll_texts = [f"{format_dice_roll(event.roll)} → {event.result}" for event in incident.roll_events]
    return format_subtext(" · ".join(roll_texts)) if roll_texts else None


def format_elapsed_time(projection: VoyageProjection) -> str:
    """Return the elapsed days by cause, such as "19 days: 12 planned, 4 added, 3 in realspace"."""
    added_days, passage = projection.sailed - projection.planned, projection.passage
    if not passage and projection.elapsed == projection.planned == projection.sailed:
        return f"{format_count(projection.elapsed, 'day')}, as planned"
    if added_days > 0:
        course_terms = [f"{projection.planned} planned", f"{added_days} added"]
    else:
        course_terms = [f"{projection.sailed} on course"]
    pauses = {
        "becalmed": projection.becalmed,
        "in realspace": projection.in_realspace,
        "on other matters": projection.other_days,
    }
    terms = [*course_terms, *(f"{days} {label}" for label, days in pauses.items() if days)]
    sentences = [format_count(projection.elapsed, "day") + f": {', '.join(terms)}" * (len(terms) > 1)]
    if passage and passage.estimate:
        sentences.append(f"The estimate was {format_count(passage.estimate, 'day')}")
    if passage and passage.calendar_drift_days:
        sentences.append(f"{projection.elapsed + passage.calendar_drift_days:,} days passed in realspace")
    return ". ".join(sentences)


def format_progress(projection: VoyageProjection) -> str:
    if not (passage := projection.passage):
        return f"Day {projection.sailed} of {projection.length}"
    if not projection.sailed:
        return f"About {format_count(passage.estimate, 'day')}" if passage.estimate else "No estimate yet"
    if passage.expected_days is None or projection.ending == "arrived":
        return f"Day {projection.sailed}"
    if projection.sailed > passage.expected_days:
        return f"Day {projection.sailed}, {projection.sailed - passage.expected_days} overdue"
    return f"Day {projection.sailed} of about {passage.expected_days}"


def iter_voyage_conditions(projection: VoyageProjection) -> Iterator[tuple[str, str]]:
    """Yield (key, text) for each ongoing condition. `adjust_voyage` takes the key to end it."""
    if projection.storm_left:
        yield "storm", f"🌩️ In a warp storm for {format_count(projection.storm_left, 'more day')}"
    if projection.watched:
        yield "watched", "👁️ A daemon attacks if a leg's d10 is 2 or less"
    if projection.hunted:
        yield "hunted", "🎯 A Daemonship will strike at journey's end"
