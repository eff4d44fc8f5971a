"""`/campaign log`: a paginated, filtered view of the journal."""

from dataclasses import dataclass, replace
from typing import Self

from bot.core.context import Context, Response
from bot.core.control_arguments import CompositeArgument
from bot.core.controls import StalenessPolicy, control_handler
from bot.db.journal_terms import split_terms
from bot.db.records import JournalEntry
from bot.ui import SEPARATOR, PrivateScreen, ScreenPart, SelectOption, format_events, format_subtext
from bot.ui.formatting import expand_causes, format_event
from bot.ui.markdown import render_markdown
from cogs.campaign.formatting import format_entry_heading, format_entry_title, format_event_preview
from cogs.campaign.log_filters import LogFilter, describe_filter, load_matching_entries
from cogs.campaign.log_folding import LogItem, fold_entries, format_run, get_run_label
from rules.crew import Role
from rules.errors import UserError
from rules.game import Game
from rules.log_events import LogEvent
from rules.models import Campaign
from rules.pagination import Page

ENTRY_PAGE_SIZE, MAX_EVENTS_PER_ENTRY, EVENT_PAGE_SIZE = 6, 3, 12
MAX_FOLDED_ENTRIES, MAX_RANKED_EVENTS = 150, 100  # for one page, and in one search result
EXPAND_PAGE_INDEX = -1


@dataclass(frozen=True)
class _LogCursor(CompositeArgument):
    """A position in the journal, or among its public entries only: gaps would show players where secret ones are."""

    number: int
    public: bool

    def __str__(self) -> str:
        return f"p{self.number}" if self.public else str(self.number)

    @classmethod
    def from_string(cls, text: str) -> Self:
        return cls(int(text.removeprefix("p")), public=text.startswith("p"))


@dataclass(frozen=True)
class _LogPageArgument(CompositeArgument):
    before: _LogCursor | None = None
    log_filter: LogFilter | None = None


@dataclass(frozen=True)
class _LogEntryArgument(CompositeArgument):
    """The entry at `cursor` or, if `page_index` is EXPAND_PAGE_INDEX, the run of entries that begins there."""

    cursor: _LogCursor
    page_index: int | None = None
    log_filter: LogFilter | None = None


@control_handler("campaign.log", Campaign, Role.ANYONE, StalenessPolicy.BROWSE)
def _show_log_page(ctx: Context, _: Campaign, argument: _LogPageArgument) -> Response:
    before = _restrict_cursor(ctx, argument.before) if argument.before else None
    return build_log_screen(ctx, before, argument.log_filter or LogFilter())


@control_handler("campaign.entry", Campaign, Role.ANYONE, StalenessPolicy.BROWSE)
def _show_log_entry(ctx: Context, campaign: Campaign, argument: _LogEntryArgument) -> Response:
    cursor, log_filter = _restrict_cursor(ctx, argument.cursor), argument.log_filter
    next_cursor = replace(cursor, number=cursor.number + 1)
    if argument.page_index == EXPAND_PAGE_INDEX:
        return build_log_screen(ctx, next_cursor, replace(log_filter or LogFilter(), unfolded=1))
    entries = _load_entries(ctx, 1, next_cursor, LogFilter())
    if not entries or _get_cursor(entries[0], public=cursor.public) != cursor:
        raise UserError("That entry is not in this campaign's log.")
    page = Page.from_items(_list_visible_events(ctx.game, entries[0]), argument.page_index or 0, EVENT_PAGE_SIZE)
    return PrivateScreen(
        format_entry_heading(ctx.game, entries[0]),
        format_events(ctx.game, page.items, include_secrets=True),
        _show_log_entry.build_pager(campaign, page, lambda index: _LogEntryArgument(cursor, index, log_filter)),
        _show_log_page.build_button(campaign, "Back to the log", _LogPageArgument(next_cursor, log_filter)),
    )


def _restrict_cursor(ctx: Context, cursor: _LogCursor) -> _LogCursor:
    """Return `cursor`, converted to a public one if the user is not a GM."""
    if cursor.public or ctx.game.is_gm:
        return cursor
    public_number = ctx.await_result(ctx.repository.find_public_number(ctx.loaded_campaign.campaign_id, cursor.number))
    return _LogCursor(public_number, public=True)


def _get_cursor(entry: JournalEntry, *, public: bool) -> _LogCursor:
    return _LogCursor((entry.public_number or 0) if public else entry.number, public)


def _load_entries(ctx: Context, limit: int, before: _LogCursor | None, log_filter: LogFilter) -> list[JournalEntry]:
    number, public = (before.number, before.public) if before else (None, not ctx.game.is_gm)
    campaign_id, is_selective = ctx.loaded_campaign.campaign_id, log_filter.is_selective
    entries = ctx.await_result(
        ctx.repository.list_journal_entries(
            campaign_id, 1 if is_selective else limit, before=number, public_only=public
        )
    )
    if is_selective and entries:
        return load_matching_entries(ctx, log_filter, limit, entries[0].number + 1, public_only=public)
    return entries


def _load_items(ctx: Context, before: _LogCursor | None, log_filter: LogFilter) -> tuple[list[LogItem], bool]:
    """Return the items of one page, and whether older entries match."""
    entries = _load_entries(ctx, ENTRY_PAGE_SIZE + 1, before, log_filter)
    if log_filter.words or log_filter.unfolded or not any(map(get_run_label, entries)):
        items = [LogItem([entry]) for entry in entries[:ENTRY_PAGE_SIZE]]
    else:
        entries = _load_entries(ctx, MAX_FOLDED_ENTRIES + 1, before, log_filter)
        items = fold_entries(entries[:MAX_FOLDED_ENTRIES])[:ENTRY_PAGE_SIZE]
    return items, sum(len(item.entries) for item in items) < len(entries)


def _list_visible_events(game: Game, entry: JournalEntry) -> list[LogEvent]:
    return expand_causes((event for event in entry.events if game.is_gm or not event.secret), entry.title)


def _format_item(game: Game, item: LogItem, search_words: list[str]) -> ScreenPart:
    if item.run_label:
        return format_run(game, item)
    events = _list_visible_events(game, item.entries[0])

    def count_matches(event: LogEvent) -> int:
        game.checkpoint()
        event_words = split_terms(render_markdown(format_event(game, event)))
        return sum(any(word.startswith(search_word) for word in event_words) for search_word in search_words)

    if search_words and len(events) > MAX_EVENTS_PER_ENTRY:  # so that the preview shows what matched
        events[:MAX_RANKED_EVENTS] = sorted(events[:MAX_RANKED_EVENTS], key=count_matches, reverse=True)
    return format_entry_heading(game, item.entries[0]), format_event_preview(game, events, MAX_EVENTS_PER_ENTRY)


def build_log_screen(ctx: Context, before: _LogCursor | None, log_filter: LogFilter) -> PrivateScreen:
    game, is_public = ctx.game, before.public if before else not ctx.game.is_gm
    items, has_older = _load_items(ctx, before, log_filter)
    filter_argument = None if log_filter == LogFilter() else log_filter
    options = [
        SelectOption(
            str(
                _LogEntryArgument(
                    _get_cursor(item.entries[0], public=is_public),
                    EXPAND_PAGE_INDEX if item.run_label else None,
                    filter_argument,
                )
            ),
            item.run_title if item.run_label else format_entry_title(game, item.entries[0]),
            game.calendar.format_date(item.entries[0].day),
        )
        for item in items
    ]
    latest_argument = _LogPageArgument(None, replace(log_filter, unfolded=None) if log_filter.is_selective else None)
    older_cursor = _get_cursor(items[-1].entries[-1], public=is_public) if has_older else None
    empty_text = "No entry matches." if log_filter.is_selective else "Nothing has happened yet."
    return PrivateScreen(
        t"## Captain's log",
        format_subtext(describe_filter(game, log_filter)) if log_filter.is_selective else None,
        [[SEPARATOR, _format_item(game, item, (log_filter.words or "").split())] for item in items] or empty_text,
        _show_log_entry.build_select(game.campaign, "Read one in full…", options),
        _show_log_page.build_button(game.campaign, "Latest", latest_argument) if before else None,
        _show_log_page.build_button(game.campaign, "Older", _LogPageArgument(older_cursor, filter_argument))
        if older_cursor
        else None,
    )
