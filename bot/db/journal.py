"""Converts an action's changes to entity rows and a journal entry, and undoes journal entries."""

import secrets
import time

from bot.db.columns import get_index_columns, get_record_columns
from bot.db.journal_index import build_invalidation_statement
from bot.db.models import CAMPAIGN_TABLE, JOURNAL_TABLE
from bot.db.records import (
    EVENTS_ADAPTER,
    MAX_UNDO_DEPTH,
    UNDO_RECORDS_ADAPTER,
    JournalEntry,
    LoadedCampaign,
    UndoRecord,
    WriteBatch,
)
from rules.campaign.creation import create_campaign
from rules.dice import Dice
from rules.entity import ENTITY_TYPES, IndexFields
from rules.errors import UserError
from rules.game import Game
from rules.snapshot import EntityRecord, Snapshot

_POSITIONS_PER_ENTRY = 100_000  # size of the range of `position` values reserved for each action's entities
_MISSING_RECORD = EntityRecord(None, 0)


def record_action(
    write_batch: WriteBatch,
    loaded_campaign: LoadedCampaign,
    game: Game,
    title: str,
    *,
    undone_entry: JournalEntry | None = None,
    is_irreversible: bool = False,
) -> None:
    """Add the changed entities and log events of `game` to `write_batch`, and update the snapshot.

    Adds nothing if there are neither. `undone_entry` is the entry that this action undoes, if any. Neither an undo nor
    an action with `is_irreversible` can be undone.
    """
    entry_number, undo_records = loaded_campaign.last_entry_number + 1, []
    undone_records = undone_entry.undo_records if undone_entry else []
    restored_stamps = {(record.kind, record.id): record.stamp for record in undone_records}
    for index, (key, entity, body) in enumerate(list(game.entities.iter_changes())):
        previous = loaded_campaign.snapshot.rows.get(key) or _MISSING_RECORD
        index_fields, revision = entity.get_index_fields() if entity else IndexFields(), previous.revision + 1
        undone_at = revision if undone_entry else previous.undone_at
        updated_record = EntityRecord(
            body,
            ENTITY_TYPES[key[0]].version,
            revision,
            undone_at,
            restored_stamps.get(key, entry_number),
            index_fields.resident,
        )
        loaded_campaign.snapshot.rows[key] = updated_record
        undo_records.append(UndoRecord(*key, previous.version, previous.stamp, previous.body))
        write_batch.entity_rows.append(
            {"campaign_id": loaded_campaign.campaign_id, "kind": key[0], "id": key[1]}
            | {"position": entry_number * _POSITIONS_PER_ENTRY + index}
            | get_index_columns(index_fields)
            | get_record_columns(updated_record)
        )
    if not (undo_records or game.events):
        return
    is_public = any(not event.secret for event in game.events)
    loaded_campaign.last_entry_number = entry_number
    loaded_campaign.last_public_number += is_public
    is_undoable = undo_records and not (undone_entry or is_irreversible)
    write_batch.journal_rows.append({
        "campaign_id": loaded_campaign.campaign_id,
        "number": entry_number,
        "public": is_public,
        "public_number": loaded_campaign.last_public_number if is_public else None,
        "undone": False,
        "user_id": game.user_id or None,
        "time": int(time.time()),
        "day": game.calendar.day,
        "title": title,
        "facts": EVENTS_ADAPTER.dump_json(game.events).decode(),
        "restore": UNDO_RECORDS_ADAPTER.dump_json(undo_records).decode() if is_undoable else None,
    })  # fmt: skip
    if undone_entry:
        update_statement = JOURNAL_TABLE.update().where(JOURNAL_TABLE.c.campaign_id == loaded_campaign.campaign_id)
        write_batch.statements.append(
            update_statement.where(JOURNAL_TABLE.c.number == undone_entry.number).values(undone=True, restore=None)
        )
        write_batch.statements.append(build_invalidation_statement(loaded_campaign.campaign_id, undone_entry.number))
    if entry_number % MAX_UNDO_DEPTH == 0:
        update_statement = JOURNAL_TABLE.update().where(JOURNAL_TABLE.c.campaign_id == loaded_campaign.campaign_id)
        is_expired = JOURNAL_TABLE.c.number.between(entry_number - 2 * MAX_UNDO_DEPTH, entry_number - MAX_UNDO_DEPTH)
        write_batch.statements.append(update_statement.where(is_expired).values(restore=None))


def record_new_campaign(
    write_batch: WriteBatch, guild_id: int, user_id: int, *, can_manage_server: bool, name: str = ""
) -> LoadedCampaign:
    """Add a new campaign, not yet bound to a channel, to `write_batch`, and return it as if loaded."""
    loaded_campaign = LoadedCampaign(secrets.token_hex(8), 0, Snapshot(is_complete=True))
    game = Game(loaded_campaign.snapshot, Dice(), user_id)
    create_campaign(game, can_manage_server=can_manage_server)
    game.campaign.name = name or game.campaign.name
    game.log_note("The campaign is founded")
    record_action(write_batch, loaded_campaign, game, "Founding", is_irreversible=True)
    write_batch.statements.append(
        CAMPAIGN_TABLE.insert().values(id=loaded_campaign.campaign_id, guild_id=guild_id, created_at=int(time.time()))
    )
    return loaded_campaign


def filter_undoable(game: Game, entries: list[JournalEntry]) -> list[JournalEntry]:
    """Return the `entries` whose entities all still carry that entry's stamp.

    Undoing one of these discards no other action's changes.
    """
    game.entities.prefetch_keys((record.kind, record.id) for entry in entries for record in entry.undo_records)

    def get_current_stamp(record: UndoRecord) -> int:
        return (game.entities.snapshot.rows.get((record.kind, record.id)) or _MISSING_RECORD).stamp

    return [
        entry
        for entry in entries
        if entry.undo_records and all(get_current_stamp(record) == entry.number for record in entry.undo_records)
    ]


def undo_entry(game: Game, entry: JournalEntry) -> None:
    """Restore the entities that `entry` changed, and remove those that it created.

    Raises UserError if a later action has changed any of them.
    """
    if not filter_undoable(game, [entry]):
        raise UserError("What that action touched has changed since. Undo the later actions first.")
    for undo_record in entry.undo_records:
        entity_type = ENTITY_TYPES[undo_record.kind]
        if undo_record.body:
            game.entities.add(entity_type.deserialize(undo_record.body, undo_record.version))
        elif created_entity := game.entities.get(entity_type, undo_record.id):
            game.entities.remove(created_entity)
