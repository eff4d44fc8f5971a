"""The process's single database writer, with group commit: queued batches share one transaction and sync."""

import asyncio
import logging
import time
from functools import partial
from itertools import batched

from sqlalchemy import Connection
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import DBAPIError, OperationalError

from bot.db.engine import DATABASE_ERRORS, format_database_error
from bot.db.models import ENTITY_TABLE, JOURNAL_TABLE
from bot.db.pool import ConnectionPool
from bot.db.records import BoundStatement, WriteBatch
from bot.db.secure_erasure import REQUEST_VACUUM, truncate_wal, vacuum_if_requested

log = logging.getLogger(__name__)

SCRUB_RETRY_SECONDS = 2
# VACUUM blocks every write, so it is rate-limited, and a larger database waits for the next start.
MAX_ONLINE_VACUUM_BYTES, MIN_VACUUM_INTERVAL_SECONDS = 8 << 20, 10
_IMMUTABLE_COLUMNS = ("campaign_id", "kind", "id", "position")
_MAX_ROWS_PER_STATEMENT = 1000  # so that a large import does not block the event loop

type _QueuedBatch = tuple[WriteBatch, asyncio.Future[None]]


class CommitUnknownError(Exception):
    """The connection was lost during COMMIT, so it is unknown whether the transaction was saved."""


class BatchWriter:
    """Writes batches through one connection, combining those that queue up into one transaction."""

    def __init__(self, pool: ConnectionPool) -> None:
        self.pool, self.engine = pool, pool.engine
        self._write_lock = asyncio.Lock()
        self._queue: list[_QueuedBatch] = []
        insert = (sqlite if self.engine.dialect.name == "sqlite" else postgresql).insert(ENTITY_TABLE)
        self._upsert_entities = insert.on_conflict_do_update(
            index_elements=ENTITY_TABLE.primary_key,
            set_={column.name: column for column in insert.excluded if column.name not in _IMMUTABLE_COLUMNS},
        )
        self._insert_entries = JOURNAL_TABLE.insert()
        self._scrub_retry_time: float | None = None  # set while a truncation is pending
        self._next_vacuum_time = 0.0

    async def save_batch(self, write_batch: WriteBatch) -> None:
        """Queue `write_batch` and return once it is durable. Raises the database's error if it cannot be written."""
        saved_future = asyncio.get_running_loop().create_future()
        self._queue.append((write_batch, saved_future))
        async with self._write_lock:
            if not saved_future.done():
                queued_batches, self._queue = self._queue, []
                await self._flush_batches(queued_batches)
                is_retry_due = self._scrub_retry_time is not None and time.monotonic() >= self._scrub_retry_time
                if is_retry_due or any(queued.erases_data for queued, _ in queued_batches):
                    await self._scrub_files()
        await saved_future

    async def scrub_files(self) -> None:
        """Remove the copies of erased data from SQLite's files. Does nothing on PostgreSQL."""
        async with self._write_lock:
            await self._scrub_files()

    async def _scrub_files(self) -> None:
        """Never raises. If a reader holds an old snapshot, a later write tries again."""
        if self.engine.dialect.name != "sqlite":
            return
        self._scrub_retry_time = time.monotonic() + SCRUB_RETRY_SECONDS
        try:
            vacuum = partial(vacuum_if_requested, max_bytes=MAX_ONLINE_VACUUM_BYTES)
            if time.monotonic() >= self._next_vacuum_time and await self.pool.run_function(vacuum):
                self._next_vacuum_time = time.monotonic() + MIN_VACUUM_INTERVAL_SECONDS
            if await self.pool.run_function(truncate_wal):
                self._scrub_retry_time = None
        except DATABASE_ERRORS as error:
            log.warning(
                "Erased data could not be removed from the database's files yet: %s", format_database_error(error)
            )
            await self.pool.close_connections()

    async def _flush_batches(self, queued_batches: list[_QueuedBatch], *, is_retry: bool = False) -> None:
        try:
            await self.pool.run_function(partial(self._write_transaction, [batch for batch, _ in queued_batches]))
        except Exception as error:
            await self.pool.close_connections()  # a failed COMMIT can leave the connection inside its transaction
            is_disconnect = isinstance(error, DBAPIError) and error.connection_invalidated
            if (is_disconnect or isinstance(error, TimeoutError)) and not is_retry:
                await self._flush_batches(queued_batches, is_retry=True)
            elif len(queued_batches) > 1 and not isinstance(error, CommitUnknownError | OperationalError | OSError):
                for queued_batch in queued_batches:  # retry separately, so one invalid batch does not fail the others
                    await self._flush_batches([queued_batch])
            else:
                for _, saved_future in queued_batches:
                    saved_future.set_exception(error)
        else:
            for _, saved_future in queued_batches:
                saved_future.set_result(None)

    def _write_transaction(self, write_batches: list[WriteBatch], connection: Connection) -> None:
        journal_rows = (row for write_batch in write_batches for row in write_batch.journal_rows)
        for rows in batched(journal_rows, _MAX_ROWS_PER_STATEMENT, strict=False):
            connection.execute(self._insert_entries, rows)
        entity_rows = (row for write_batch in write_batches for row in write_batch.entity_rows)
        for rows in batched(entity_rows, _MAX_ROWS_PER_STATEMENT, strict=False):
            connection.execute(self._upsert_entities, rows)
        for write_batch in write_batches:
            for statement in write_batch.statements:
                if isinstance(statement, BoundStatement):
                    connection.execute(statement.statement, statement.parameter_rows)
                else:
                    connection.execute(statement)
            if write_batch.erases_data and self.engine.dialect.name == "sqlite":
                connection.execute(REQUEST_VACUUM)
        try:
            connection.commit()
        except (DBAPIError, OSError) as error:
            if getattr(error, "connection_invalidated", True):
                raise CommitUnknownError from error
            raise
