"""Removing an undone reveal from the players' log. The GM's log keeps all of it."""

from bot.core.context import Context
from bot.db.records import JournalEntry
from bot.db.redaction import build_entry_rewrite_statements
from rules.campaign.secrecy import reveals_secret
from rules.entity import ENTITY_TYPES
from rules.game import Game
from rules.log_events import LogEvent, NoteEvent

UNDO_TITLE, REDACTED_TITLE = "Undo", "Withdrawn by the GM"


def is_reveal(game: Game, entry: JournalEntry) -> bool:
    """Return whether undoing `entry` hides something again. Call it before the undo."""
    return any(
        reveals_secret(
            ENTITY_TYPES[record.kind].deserialize(record.body, record.version),
            game.entities.get(ENTITY_TYPES[record.kind], record.id),
        )
        for record in entry.undo_records
        if record.body
    )


def redact_reveal(ctx: Context, reveal: JournalEntry) -> None:
    """Redact `reveal`, and the later entries that were undone to reach it, which can name the secret too."""
    campaign_id, later_count = ctx.loaded_campaign.campaign_id, ctx.loaded_campaign.last_entry_number - reveal.number
    later_entries = ctx.await_result(ctx.repository.list_journal_entries(campaign_id, later_count))
    for entry in (
        reveal,
        *(later_entry for later_entry in later_entries if later_entry.undone or later_entry.title == UNDO_TITLE),
    ):
        if entry.title == REDACTED_TITLE or all(event.secret for event in entry.events):
            continue
        # The entry stays public, so that the players' log has no gap in its numbers.
        events: list[LogEvent] = [
            NoteEvent(text="Only a GM can read this entry"),
            NoteEvent(text=entry.title, secret=True),
            *(event.model_copy(update={"secret": True}) for event in entry.events),
        ]
        ctx.write_batch.statements += build_entry_rewrite_statements(campaign_id, entry.number, REDACTED_TITLE, events)
