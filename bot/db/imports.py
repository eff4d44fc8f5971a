"""Staged imports: campaigns that are stored but not playable until someone confirms them."""

import time
import zlib
from collections.abc import Iterator
from typing import Any

from pydantic_core import from_json, to_json
from sqlalchemy import func, select

from bot.db.columns import get_index_columns
from bot.db.models import CAMPAIGN_TABLE, ENTITY_TABLE
from bot.db.purge import build_batch_delete
from bot.db.records import WriteBatch, WriteStatement
from bot.db.repository import Repository
from rules.entity import Entity
from rules.models import Campaign

IMPORT_TTL_HOURS = 12  # after which the purge erases an unconfirmed import
# The limits of one transaction, which every other guild's commit may have to wait for.
MAX_BATCH_ROWS, MAX_BATCH_BYTES = 400, 256 << 10
# The replaced campaign can be played while the import is staged, and its revisions rise meanwhile.
_REVISION_MARGIN = 1_000

type RowValues = dict[str, Any]


class _RowBuffer:
    """Rows in compressed batches, each of the size of one transaction."""

    def __init__(self) -> None:
        self.row_count = self.byte_count = 0
        self._batches: list[bytes] = []
        self._pending_rows: list[bytes] = []
        self._pending_bytes = 0

    def append(self, row: RowValues) -> None:
        self._pending_rows.append(encoded := to_json(row))
        self._pending_bytes += len(encoded)
        self.row_count += 1
        if len(self._pending_rows) == MAX_BATCH_ROWS or self._pending_bytes >= MAX_BATCH_BYTES:
            self._flush()

    def read_batches(self) -> Iterator[list[RowValues]]:
        self._flush()
        for batch in self._batches:
            yield from_json(zlib.decompress(batch))

    def _flush(self) -> None:
        if self._pending_rows:
            self._batches.append(zlib.compress(b"[%b]" % b",".join(self._pending_rows), level=1))
            self._pending_rows, self._pending_bytes = [], 0


class ImportRows:
    """The validated rows of an import, without the columns that depend on where it is stored."""

    def __init__(self) -> None:
        self.entities, self.log_entries = _RowBuffer(), _RowBuffer()
        self.campaign, self.campaign_index = Campaign(), 0
        self.entity_count = self.byte_count = self._public_count = 0

    def add_entity(self, entity: Entity) -> None:
        """Buffer the row of `entity`. The `Campaign` is kept apart, because it is written last."""
        if isinstance(entity, Campaign):
            self.campaign, self.campaign_index = entity, self.entity_count
        else:
            self.entities.append(row := _build_entity_row(entity, self.entity_count))
            self.byte_count += len(row["body"])
        self.entity_count += 1

    def add_log_entry(self, row: RowValues) -> None:
        """Buffer the journal row `row`, with the next `number` and `public_number`."""
        self._public_count += row["public"]
        self.byte_count += len(row["title"]) + len(row["facts"])
        public_number = self._public_count if row["public"] else None
        self.log_entries.append(row | {"number": self.log_entries.row_count + 1, "public_number": public_number})


def _build_entity_row(entity: Entity, index: int) -> RowValues:
    row = get_index_columns(entity.get_index_fields())
    row |= {"kind": entity.kind, "id": entity.id, "version": entity.version, "body": entity.model_dump_json()}
    return row | {"position": index - 2**32}  # negative, so that every entity created later sorts after it


def build_staging_statements(guild_id: int, campaign_id: str) -> list[WriteStatement]:
    """Return statements that expire the guild's staged import and insert `campaign_id`. Save them under its lock."""
    now = int(time.time())
    is_staged = CAMPAIGN_TABLE.c.import_expires_at.is_not(None)
    times = {"created_at": now, "deleted_at": now, "import_expires_at": now + IMPORT_TTL_HOURS * 3600}
    return [
        CAMPAIGN_TABLE.update().where(CAMPAIGN_TABLE.c.guild_id == guild_id, is_staged).values(import_expires_at=0),
        CAMPAIGN_TABLE.insert().values(id=campaign_id, guild_id=guild_id, **times),
    ]


async def write_import(repository: Repository, guild_id: int, campaign_id: str, rows: ImportRows) -> None:
    """Write `rows` to a staged campaign, one small transaction at a time."""
    guild_campaign_ids = select(CAMPAIGN_TABLE.c.id).where(CAMPAIGN_TABLE.c.guild_id == guild_id)
    max_revision_query = select(func.coalesce(func.max(ENTITY_TABLE.c.revision), 0)).where(
        ENTITY_TABLE.c.campaign_id.in_(guild_campaign_ids)
    )
    # Above the revision of every button posted in the guild, so that none acts on the import.
    revision = (await repository.fetch_rows(max_revision_query))[0][0] + _REVISION_MARGIN
    entity_columns = {"campaign_id": campaign_id, "revision": revision, "undone_at": revision, "stamp": 0}
    for batch in rows.entities.read_batches():
        await repository.save_batch(WriteBatch(entity_rows=[row | entity_columns for row in batch]))
    for batch in rows.log_entries.read_batches():
        await repository.save_batch(
            WriteBatch(journal_rows=[row | {"campaign_id": campaign_id, "restore": None} for row in batch])
        )
    # Last, because a campaign without this row is in no list: an interrupted import cannot be confirmed.
    await repository.save_batch(
        WriteBatch(entity_rows=[_build_entity_row(rows.campaign, rows.campaign_index) | entity_columns])
    )


async def expire_import(repository: Repository, campaign_id: str) -> None:
    """Mark `campaign_id` for erasure, unless it is playable or any action has modified it.

    Release 1.0 staged an import as a deleted campaign, in which every `stamp` is 0.
    """
    has_actions = (
        select(ENTITY_TABLE.c.id).where(ENTITY_TABLE.c.campaign_id == campaign_id, ENTITY_TABLE.c.stamp > 0).exists()
    )
    is_staged = CAMPAIGN_TABLE.c.import_expires_at.is_not(None) | (
        CAMPAIGN_TABLE.c.deleted_at.is_not(None) & ~has_actions
    )
    statement = CAMPAIGN_TABLE.update().where(CAMPAIGN_TABLE.c.id == campaign_id, is_staged).values(import_expires_at=0)
    await repository.save_batch(WriteBatch(statements=[statement]))


async def erase_expired_imports(repository: Repository, guild_id: int) -> None:
    """Erase the guild's expired imports in small transactions. The purge completes this if it is interrupted."""
    is_expired = (CAMPAIGN_TABLE.c.guild_id == guild_id) & (CAMPAIGN_TABLE.c.import_expires_at == 0)
    for (campaign_id,) in await repository.fetch_rows(select(CAMPAIGN_TABLE.c.id).where(is_expired)):
        while (statement := await build_batch_delete(repository, campaign_id)) is not None:
            await repository.save_batch(WriteBatch(statements=[statement]))
        await repository.save_batch(
            WriteBatch(statements=[CAMPAIGN_TABLE.delete().where(CAMPAIGN_TABLE.c.id == campaign_id)], erases_data=True)
        )
