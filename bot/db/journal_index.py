"""Maintains `journal_index`, the derived table of search terms, with one row for each full block of entries.

The action that fills a block indexes it, so the others write nothing extra. An action that rewrites an entry deletes
its block's row in the same transaction, and a search rebuilds any row that is missing.
"""

import asyncio
import logging
import time
from collections.abc import Sequence
from typing import Any, Protocol

from sqlalchemy import Executable, Row, select
from sqlalchemy.dialects import postgresql, sqlite

from bot.db.engine import format_database_error
from bot.db.journal_terms import BLOCK_SIZE, BlockBuilder
from bot.db.models import JOURNAL_INDEX_TABLE, JOURNAL_TABLE
from bot.db.records import WriteBatch
from bot.db.writer import BatchWriter

log = logging.getLogger(__name__)

_TIME_SLICE_SECONDS = 0.005


class _Database(Protocol):
    writer: BatchWriter

    async def fetch_rows(self, statement: Executable, **parameters: Any) -> Sequence[Row[*tuple[Any, ...]]]: ...


def build_block_query(campaign_id: str, block_number: int) -> Executable:
    """Return the query for the arguments of `BlockBuilder.add_entry`, for each entry of `block_number`."""
    entry, first_number = JOURNAL_TABLE.c, block_number * BLOCK_SIZE + 1
    return select(entry.number, entry.title, entry.undone, entry.facts).where(
        entry.campaign_id == campaign_id, entry.number.between(first_number, first_number + BLOCK_SIZE - 1)
    )


def build_invalidation_statement(campaign_id: str, entry_number: int) -> Executable:
    """Return the statement that deletes the index row which covers `entry_number`."""
    block = JOURNAL_INDEX_TABLE.c
    return JOURNAL_INDEX_TABLE.delete().where(
        block.campaign_id == campaign_id, block.block_number == (entry_number - 1) // BLOCK_SIZE
    )


async def encode_block(database: _Database, campaign_id: str, block_number: int) -> dict[str, str]:
    """Return the term columns of `block_number`, computed from its journal entries."""
    rows, builder = await database.fetch_rows(build_block_query(campaign_id, block_number)), BlockBuilder()
    deadline = time.monotonic() + _TIME_SLICE_SECONDS
    for row in rows:
        builder.add_entry(*row)
        if time.monotonic() > deadline:
            await asyncio.sleep(0)
            deadline = time.monotonic() + _TIME_SLICE_SECONDS
    return builder.encode_columns()


async def index_block(database: _Database, campaign_id: str, block_number: int) -> None:
    """Write the index row of the full block `block_number`, unless it exists."""
    columns = await encode_block(database, campaign_id, block_number)
    insert = (sqlite if database.writer.engine.dialect.name == "sqlite" else postgresql).insert(JOURNAL_INDEX_TABLE)
    statement = insert.values(campaign_id=campaign_id, block_number=block_number, **columns).on_conflict_do_nothing()
    await database.writer.save_batch(WriteBatch(statements=[statement]))


async def index_filled_blocks(database: _Database, saved_batch: WriteBatch) -> None:
    """Index each block that `saved_batch` has filled. An error is only logged, because the batch is saved."""
    try:
        for row in saved_batch.journal_rows:
            if row["number"] % BLOCK_SIZE == 0:
                await index_block(database, row["campaign_id"], row["number"] // BLOCK_SIZE - 1)
    except Exception as error:
        log.warning("A journal block is left for the next search to index: %s", format_database_error(error))
