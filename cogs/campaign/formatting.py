"""Text formatting for lists of campaigns and for journal entries."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta

from bot.core.journal_titles import upgrade_title
from bot.db.campaigns import GRACE_PERIOD_SECONDS, CampaignSummary
from bot.db.records import GUILD_SCOPE_ID, JournalEntry
from bot.ui import ScreenPart, Text, format_events, format_mention, format_subtext, join_markdown, truncate_text
from bot.ui.formatting import get_explorer_name
from bot.ui.markdown import format_omitted_count, get_utf16_length
from rules.game import Game
from rules.log_events import HeadlineEvent, LogEvent

_MAX_LABEL_LENGTH = 100  # Discord's limit for a suggestion and for a select option
_MAX_LISTED_SCOPES = 3
_MAX_LISTED_CAMPAIGNS = 12  # their entries fit in one message
_EPOCH, _MAX_TIMESTAMP = datetime(1970, 1, 1, tzinfo=UTC), 2**37  # an imported log can hold times past the year 9999


def build_labels(summaries: Sequence[CampaignSummary]) -> dict[str, str]:
    """Return a distinct label for each campaign id. Copies that would read the same are numbered in list order."""
    details = {summary.id: f" · day {summary.day:,}{_format_last_played(summary)}" for summary in summaries}
    label_counts = Counter((summary.name.casefold(), details[summary.id]) for summary in summaries)
    copy_numbers = Counter[tuple[str, str]]()
    labels = {}
    for summary in summaries:
        key = summary.name.casefold(), details[summary.id]
        copy_numbers[key] += 1
        suffix = details[summary.id] + (f" · copy {copy_numbers[key]}" if label_counts[key] > 1 else "")
        labels[summary.id] = truncate_text(summary.name, _MAX_LABEL_LENGTH - get_utf16_length(suffix)) + suffix
    return labels


def _format_last_played(summary: CampaignSummary) -> str:
    if summary.last_played_at is None:
        return ""
    played_at = _EPOCH + timedelta(seconds=min(summary.last_played_at, _MAX_TIMESTAMP))
    return f" · played {played_at.day} {played_at:%b %Y %H:%M} UTC"


def _format_campaign_entry(summary: CampaignSummary, label: str, *, is_current: bool) -> list[Text]:
    """Return a list entry: `label`, then where the campaign is played or when it is erased."""
    status: Text
    if summary.deleted_at is not None:
        status = t"Deleted <t:{summary.deleted_at}:f> · erased <t:{summary.deleted_at + GRACE_PERIOD_SECONDS}:R>"
    else:
        scope_texts = [
            "everywhere else" if scope_id == GUILD_SCOPE_ID else t"<#{scope_id}>" for scope_id in summary.scope_ids
        ]
        omitted_text = f" and {len(scope_texts) - _MAX_LISTED_SCOPES} more" * (len(scope_texts) > _MAX_LISTED_SCOPES)
        scope_list = join_markdown(", ", scope_texts[:_MAX_LISTED_SCOPES])
        status = t"Where: {scope_list}{omitted_text}" if scope_texts else "Not in any channel"
    name, separator, details = label.rpartition(" · day ")
    created = t"added <t:{summary.created_at}:f>" if summary.created_at else None
    return [
        t"**{name}**{' (here)' * is_current}{separator}{details}",
        format_subtext(join_markdown(" · ", [status, created])),
    ]


def format_campaign_list(summaries: Sequence[CampaignSummary], current_id: str) -> ScreenPart:
    """Return the entries of the first _MAX_LISTED_CAMPAIGNS of `summaries`, and the omitted count."""
    labels = build_labels(summaries)
    entries = [
        _format_campaign_entry(summary, labels[summary.id], is_current=summary.id == current_id)
        for summary in summaries[:_MAX_LISTED_CAMPAIGNS]
    ]
    omitted_count = len(summaries) - len(entries)
    return entries, format_omitted_count(omitted_count, ", suggested as you type in the campaign option")


def format_entry_title(game: Game, entry: JournalEntry, *, include_secrets: bool | None = None) -> str:
    """Return the title of `entry` for display, with the explorer's name if all of its events concern one explorer.

    The result must not be saved. `include_secrets` defaults to whether the user is a GM.
    """
    include_secrets = game.is_gm if include_secrets is None else include_secrets
    title = upgrade_title(entry.title)
    explorer_ids = {event.who for event in entry.events if include_secrets or not event.secret}
    if len(explorer_ids) == 1 and (explorer_id := explorer_ids.pop()):
        return f"{title} ({get_explorer_name(game, explorer_id)})"
    return title


def format_entry_heading(game: Game, entry: JournalEntry) -> ScreenPart:
    title_text = format_entry_title(game, entry)
    user_mention = format_mention(entry.user_id) if entry.user_id else None
    title = t"~~{title_text}~~ (undone)" if entry.undone else t"**{title_text}**"
    details = join_markdown(" · ", [game.calendar.format_date(entry.day), user_mention, t"<t:{entry.time}:R>"])
    return [title, format_subtext(details)]


def format_event_preview(game: Game, events: list[LogEvent], limit: int) -> Iterator[ScreenPart]:
    """Yield the first `limit` of `events`, with headlines reduced to their titles, and the omitted count."""
    short_events = [
        HeadlineEvent(title=event.title, who=event.who, secret=event.secret)
        if isinstance(event, HeadlineEvent)
        else event
        for event in events[:limit]
    ]
    yield format_events(game, short_events, include_secrets=True)
    if len(events) > limit:
        yield format_subtext(f"and {len(events) - limit} more")
