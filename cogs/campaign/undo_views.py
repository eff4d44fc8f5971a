"""`/campaign undo`: previews and undoes a recent action."""

from dataclasses import dataclass

from bot.core.context import Context, Response
from bot.core.control_arguments import CompositeArgument
from bot.core.controls import StalenessPolicy, control_handler
from bot.core.journal_titles import upgrade_title
from bot.db import journal
from bot.db.records import MAX_UNDO_DEPTH, JournalEntry
from bot.ui import (
    DANGER,
    MAX_SELECT_OPTIONS,
    SEPARATOR,
    Accent,
    PrivateScreen,
    PublicScreen,
    SelectOption,
    format_subtext,
)
from bot.ui.formatting import expand_causes
from cogs.campaign.formatting import format_entry_heading, format_entry_title, format_event_preview
from cogs.campaign.redaction import UNDO_TITLE, is_reveal, redact_reveal
from rules.crew import Role
from rules.errors import UserError
from rules.log_events import ChangeEvent, HeadlineEvent, NoteEvent
from rules.models import Campaign
from rules.pagination import Page
from rules.validation import describe_new_violations

MAX_PREVIEW_EVENTS, MAX_CONFLICT_LINES = 10, 8
NOT_UNDOABLE_MESSAGE = (
    "That action can no longer be undone: it is undone already, or what it touched has changed since."
)


@dataclass(frozen=True)
class _UndoPageArgument(CompositeArgument):
    entry_number: int
    page_index: int


@dataclass(frozen=True)
class _UndoArgument(CompositeArgument):
    entry_number: int
    entry_time: int  # distinguishes the entry from one with the same number in a campaign since bound to the channel


@control_handler("campaign.ask_undo", Campaign, Role.GM, StalenessPolicy.BROWSE)
def _preview_undo(ctx: Context, _: Campaign, entry_number: int | None = None) -> Response:
    return build_undo_screen(ctx, entry_number)


@control_handler("campaign.undo_page", Campaign, Role.GM, StalenessPolicy.BROWSE)
def _show_undo_page(ctx: Context, _: Campaign, argument: _UndoPageArgument) -> Response:
    return build_undo_screen(ctx, argument.entry_number, argument.page_index)


@control_handler("campaign.undo", Campaign, Role.GM, StalenessPolicy.BROWSE)
def _confirm_undo(ctx: Context, campaign: Campaign, argument: _UndoArgument) -> Response:
    game = ctx.game
    entries = _load_undoable_entries(ctx, 1, before=argument.entry_number + 1)
    entry = next((entry for entry in entries if _UndoArgument(entry.number, entry.time) == argument), None)
    if entry is None:
        raise UserError(NOT_UNDOABLE_MESSAGE)
    public_events = [event for event in entry.events if not event.secret]
    hides_secret = is_reveal(game, entry)
    if hides_secret:
        redact_reveal(ctx, entry)
    if public_events and hides_secret:
        ctx.add_followup(
            PublicScreen(t"**The GM has undone an action that revealed something.** Play on as if it had not.")
        )
        game.log_note("Undone: an action that revealed something")
    elif public_events:  # formatted before the undo, which may remove explorers that the events name
        ctx.add_followup(
            PublicScreen(
                t"**The GM has undone “{format_entry_title(game, entry, include_secrets=False)}”.**",
                "These results no longer count:",
                format_event_preview(game, expand_causes(public_events, entry.title), 4),
            )
        )
    journal.undo_entry(game, entry)
    _require_consistent_undo(ctx, entry)
    ctx.undone_entry, ctx.journal_title = entry, UNDO_TITLE
    game.log_note(f"Undone: {upgrade_title(entry.title)}", secret=hides_secret or not public_events)
    redaction_note = (
        "What it revealed is hidden again, in the players' log too. Delete any message that still shows it."
    )
    return PrivateScreen(
        t"Undone: **{upgrade_title(entry.title)}**",
        format_subtext(redaction_note) if hides_secret else None,
        _preview_undo.build_button(campaign, "Undo another"),
        accent=Accent.SECRET,
    )


def _require_consistent_undo(ctx: Context, entry: JournalEntry) -> None:
    """Raise UserError, naming the dependants, if undoing `entry` has introduced a violation."""
    if not (conflicts := describe_new_violations(ctx.game)) or _restores_earlier_state(ctx, entry):
        return
    lines = [f"• {conflict}" for conflict in conflicts[:MAX_CONFLICT_LINES]]
    if omitted_count := len(conflicts) - len(lines):
        lines.append(f"• And {omitted_count} more.")
    heading = f"{entry.title} cannot be undone yet. First undo the later actions behind these conflicts:"
    raise UserError("\n".join([heading, *lines]))


def _restores_earlier_state(ctx: Context, entry: JournalEntry) -> bool:
    """Return whether undoing `entry` gives exactly the campaign before it. That is always allowed."""
    campaign_id, later_count = ctx.loaded_campaign.campaign_id, ctx.loaded_campaign.last_entry_number - entry.number
    [latest_entry] = ctx.await_result(ctx.repository.list_journal_entries(campaign_id, 1, undoable_only=True))
    later_entries = ctx.await_result(ctx.repository.list_journal_entries(campaign_id, later_count))
    undo_count = sum(later.title == UNDO_TITLE for later in later_entries)
    return latest_entry.number == entry.number and undo_count == sum(later.undone for later in later_entries)


def _load_undoable_entries(ctx: Context, limit: int = MAX_UNDO_DEPTH, before: int | None = None) -> list[JournalEntry]:
    entries = ctx.await_result(
        ctx.repository.list_journal_entries(ctx.loaded_campaign.campaign_id, limit, before=before, undoable_only=True)
    )
    return journal.filter_undoable(ctx.game, entries)


def build_undo_screen(ctx: Context, entry_number: int | None, page_index: int = 0) -> PrivateScreen:
    game, entries = ctx.game, _load_undoable_entries(ctx)
    if not entries:
        return PrivateScreen(
            "There is nothing to undo.", format_subtext(f"Undo reaches back through the last {MAX_UNDO_DEPTH} actions.")
        )
    entry = next((entry for entry in entries if entry_number in (None, entry.number)), None)
    if entry is None:
        raise UserError(NOT_UNDOABLE_MESSAGE)
    other_options = [
        SelectOption(str(other.number), format_entry_title(game, other), _format_entry_summary(other))
        for other in entries
        if other is not entry
    ]
    page = Page.from_items(other_options, page_index, MAX_SELECT_OPTIONS)
    return PrivateScreen(
        t"### This will be reversed",
        format_entry_heading(game, entry),
        format_event_preview(game, expand_causes(entry.events, entry.title), MAX_PREVIEW_EVENTS),
        SEPARATOR,
        _confirm_undo.build_button(game.campaign, "Undo", _UndoArgument(entry.number, entry.time), style=DANGER),
        _preview_undo.build_select(game.campaign, "An earlier action instead…", page.items),
        _show_undo_page.build_pager(game.campaign, page, lambda index: _UndoPageArgument(entry.number, index)),
        accent=Accent.SECRET,
    )


def _format_entry_summary(entry: JournalEntry) -> str:
    for event in entry.events:
        match event:
            case HeadlineEvent():
                return event.title
            case NoteEvent():
                return event.text
            case ChangeEvent():
                return f"{event.what} {event.before} → {event.after}"
    return ""
