"""Data structures passed between the runtime and the database layer."""

from dataclasses import dataclass, field
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import Executable

from rules.log_events import LogEvent
from rules.snapshot import Snapshot

GUILD_SCOPE_ID = 0  # the scope id of a guild's default campaign
MAX_UNDO_DEPTH = 200  # number of latest journal entries that keep their undo records


@dataclass(frozen=True, slots=True)
class ChannelScope:
    """Where an interaction happened: its guild, and its thread, channel and category ids, in that order.

    Outside a thread, the first id is the channel's. The category id is 0 if there is none.
    """

    guild_id: int
    scope_ids: tuple[int, int, int]


@dataclass(slots=True)
class LoadedCampaign:
    """A campaign as loaded for one action. `campaign_id` is empty if none is bound to the channel."""

    campaign_id: str = ""
    last_entry_number: int = 0
    snapshot: Snapshot = field(default_factory=Snapshot)
    last_public_number: int = 0


@dataclass(frozen=True, slots=True)
class UndoRecord:
    """The state of an entity before an action. `body` is None if the action created the entity.

    `stamp` is the number of the journal entry that wrote that body.
    """

    kind: str
    id: str
    version: int
    stamp: int
    body: str | None


@dataclass(frozen=True, slots=True)
class JournalEntry:
    """The record of one action: its user, Unix time, campaign day, log events and undo records."""

    number: int
    user_id: int | None
    time: int
    day: int
    title: str
    undone: bool
    public_number: int | None
    events: list[LogEvent]
    undo_records: list[UndoRecord]


@dataclass(frozen=True, slots=True)
class BoundStatement:
    """A `statement` to execute once for each of `parameter_rows`, which must not be empty.

    Frequent statements are constants with bind parameters, because building one takes longer than executing it.
    """

    statement: Executable
    parameter_rows: list[dict[str, Any]]


type WriteStatement = Executable | BoundStatement


@dataclass(slots=True)
class WriteBatch:
    """All the writes of one interaction, saved in one transaction. `statements` run after the row inserts."""

    entity_rows: list[dict[str, Any]] = field(default_factory=list)
    journal_rows: list[dict[str, Any]] = field(default_factory=list)
    statements: list[WriteStatement] = field(default_factory=list)
    erases_data: bool = False  # the old values must also leave SQLite's files

    def extend_with(self, other: WriteBatch) -> None:
        """Append the rows and statements of `other`."""
        self.entity_rows += other.entity_rows
        self.journal_rows += other.journal_rows
        self.statements += other.statements
        self.erases_data |= other.erases_data

    def __bool__(self) -> bool:
        return bool(self.journal_rows or self.entity_rows or self.statements)


EVENTS_ADAPTER = TypeAdapter(list[LogEvent])
UNDO_RECORDS_ADAPTER = TypeAdapter(list[UndoRecord])
