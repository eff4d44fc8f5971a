"""Loads and saves the messages that hold live screens."""

from collections.abc import Mapping
from dataclasses import dataclass
from sys import intern

from sqlalchemy import bindparam, select

from bot.db.models import LIVE_MESSAGE_TABLE
from bot.db.records import BoundStatement, WriteBatch
from bot.db.repository import Repository
from rules.entity import EntityKey

_KEY_COLUMN_NAMES = ("campaign_id", "kind", "id")
_DELETE_MESSAGE = LIVE_MESSAGE_TABLE.delete().filter_by(**{name: bindparam(name) for name in _KEY_COLUMN_NAMES})
_INSERT_MESSAGE = LIVE_MESSAGE_TABLE.insert()

type LiveMessageKey = tuple[str, EntityKey]
"""A campaign id and an entity key."""


@dataclass(frozen=True, slots=True)
class LiveMessageRecord:
    """The message of one live screen, and the dependency tokens of its content."""

    channel_id: int
    message_id: int
    dependencies: frozenset[str]


async def load_live_messages(repository: Repository, limit: int) -> dict[LiveMessageKey, LiveMessageRecord]:
    """Return the `limit` newest messages of all campaigns, oldest first."""
    query = select(LIVE_MESSAGE_TABLE).order_by(LIVE_MESSAGE_TABLE.c.message_id.desc()).limit(limit)
    return {
        (row.campaign_id, (row.kind, row.id)): LiveMessageRecord(
            row.channel_id, row.message_id, frozenset(map(intern, row.dependencies.split()))
        )
        for row in reversed(await repository.fetch_rows(query))
    }


async def save_live_messages(
    repository: Repository, records: Mapping[LiveMessageKey, LiveMessageRecord | None]
) -> None:
    """Replace the row of each key in `records`, or delete it if its record is None."""
    key_rows, message_rows = [], []
    for (campaign_id, entity_key), record in records.items():
        key_rows.append(key_row := dict(zip(_KEY_COLUMN_NAMES, (campaign_id, *entity_key), strict=True)))
        if record:
            message_columns = {"channel_id": record.channel_id, "message_id": record.message_id}
            message_rows.append(key_row | message_columns | {"dependencies": " ".join(sorted(record.dependencies))})
    write_batch = WriteBatch()
    for statement, rows in (_DELETE_MESSAGE, key_rows), (_INSERT_MESSAGE, message_rows):
        if rows:
            write_batch.statements.append(BoundStatement(statement, rows))
    await repository.save_batch(write_batch)
