"""Erasing expired campaigns.

One transaction makes a campaign unreachable and writes a marker to the `setting` table. Its rows are then deleted in
small transactions, and the marker last, so an interrupted purge resumes and never leaves a restorable part.
"""

import asyncio
from bisect import bisect_right
from collections.abc import Collection
from itertools import accumulate

from sqlalchemy import ColumnElement, Executable, exists, func, literal, or_, select, true, tuple_

from bot.db.campaigns import GRACE_PERIOD_SECONDS
from bot.db.models import (
    BINDING_TABLE,
    CAMPAIGN_TABLE,
    DUE_TIME_TABLE,
    ENTITY_TABLE,
    GUILD_TABLE,
    JOURNAL_INDEX_TABLE,
    JOURNAL_TABLE,
    LIVE_MESSAGE_TABLE,
    SETTING_TABLE,
)
from bot.db.presence import is_on_shards
from bot.db.records import WriteBatch, WriteStatement
from bot.db.repository import Repository

BATCH_SIZE, MAX_BATCH_CHARACTERS = 200, 1 << 20
_MARKER_PREFIX = "purge:"  # followed by the campaign's id, which is also the marker's value


async def purge_campaigns(
    repository: Repository,
    now: float,
    shard_count: int = 1,
    shard_ids: Collection[int] = (0,),
    stop_event: asyncio.Event | None = None,
) -> int:
    """Erase the expired campaigns of the guilds on `shard_ids`, and return how many were erased.

    A campaign expires GRACE_PERIOD_SECONDS after its deletion or after the bot's removal from its guild, and an
    unconfirmed import at `import_expires_at`. Once `stop_event` is set, the remaining rows are left for the next call.
    """
    cutoff = int(now) - GRACE_PERIOD_SECONDS
    has_left = (GUILD_TABLE.c.left_at < cutoff) & is_on_shards(GUILD_TABLE.c.guild_id, shard_count, shard_ids)
    await _cancel_active_guild_purges(repository, has_left)
    is_expired = is_on_shards(CAMPAIGN_TABLE.c.guild_id, shard_count, shard_ids) & or_(
        CAMPAIGN_TABLE.c.deleted_at < cutoff,
        CAMPAIGN_TABLE.c.import_expires_at <= int(now),
        CAMPAIGN_TABLE.c.guild_id.in_(select(GUILD_TABLE.c.guild_id).where(has_left)),
    )
    for (campaign_id,) in await repository.fetch_rows(select(CAMPAIGN_TABLE.c.id).where(is_expired)):
        await repository.save_batch(WriteBatch(statements=_build_claim_statements(campaign_id, is_expired)))
    if await repository.fetch_rows(select(GUILD_TABLE.c.guild_id).where(has_left).limit(1)):
        await repository.save_batch(WriteBatch(statements=[GUILD_TABLE.delete().where(has_left)]))
    erased_count = 0
    marked_ids_query = select(SETTING_TABLE.c.value).where(SETTING_TABLE.c.key.startswith(_MARKER_PREFIX))
    for (campaign_id,) in await repository.fetch_rows(marked_ids_query):
        while (statement := await build_batch_delete(repository, campaign_id)) is not None:
            if stop_event and stop_event.is_set():
                return erased_count
            await repository.save_batch(WriteBatch(statements=[statement]))
        delete_marker = SETTING_TABLE.delete().where(SETTING_TABLE.c.key == _MARKER_PREFIX + campaign_id)
        delete_bindings = BINDING_TABLE.delete().where(BINDING_TABLE.c.campaign_id == campaign_id)
        delete_messages = LIVE_MESSAGE_TABLE.delete().where(LIVE_MESSAGE_TABLE.c.campaign_id == campaign_id)
        statements: list[WriteStatement] = [delete_bindings, delete_messages, delete_marker]
        await repository.save_batch(WriteBatch(statements=statements, erases_data=True))
        erased_count += 1
    await repository.writer.scrub_files()  # also whatever an earlier erasure had to postpone
    return erased_count


async def _cancel_active_guild_purges(repository: Repository, has_left: ColumnElement[bool]) -> None:
    """Cancel the purge of each guild with a journal entry after `left_at`. Release 1.0.0 did not cancel these."""
    is_active = exists().where(
        CAMPAIGN_TABLE.c.guild_id == GUILD_TABLE.c.guild_id,
        JOURNAL_TABLE.c.campaign_id == CAMPAIGN_TABLE.c.id,
        JOURNAL_TABLE.c.time > GUILD_TABLE.c.left_at,
    )
    for (guild_id,) in await repository.fetch_rows(select(GUILD_TABLE.c.guild_id).where(has_left, is_active)):
        await repository.save_batch(
            WriteBatch(statements=[GUILD_TABLE.delete().where(GUILD_TABLE.c.guild_id == guild_id, has_left)])
        )


def _build_claim_statements(campaign_id: str, is_expired: ColumnElement[bool]) -> list[WriteStatement]:
    """Return statements that mark `campaign_id` and make it unreachable, unless it has been restored meanwhile."""
    key = _MARKER_PREFIX + campaign_id
    marker = select(literal(key), CAMPAIGN_TABLE.c.id).where(CAMPAIGN_TABLE.c.id == campaign_id, is_expired)
    is_marked = exists().where(SETTING_TABLE.c.key == key)
    return [
        SETTING_TABLE.insert().from_select(["key", "value"], marker),
        CAMPAIGN_TABLE.delete().where(CAMPAIGN_TABLE.c.id == campaign_id, is_marked),
        BINDING_TABLE.delete().where(BINDING_TABLE.c.campaign_id == campaign_id, is_marked),
        DUE_TIME_TABLE.delete().where(DUE_TIME_TABLE.c.campaign_id == campaign_id, is_marked),
        # Without its resident rows it cannot be loaded, even if a concurrent restore binds it to a channel.
        ENTITY_TABLE.delete().where(
            ENTITY_TABLE.c.campaign_id == campaign_id, ENTITY_TABLE.c.resident == true(), is_marked
        ),
    ]


async def build_batch_delete(repository: Repository, campaign_id: str) -> Executable | None:
    """Return a statement that deletes the next batch of rows of `campaign_id`, or None if it has none left."""
    for table, key_columns, size_expression in (
        (
            JOURNAL_INDEX_TABLE,
            (JOURNAL_INDEX_TABLE.c.block_number,),
            _build_length_expression(JOURNAL_INDEX_TABLE.c.gm_terms),
        ),
        (ENTITY_TABLE, (ENTITY_TABLE.c.kind, ENTITY_TABLE.c.id), _build_length_expression(ENTITY_TABLE.c.body)),
        (
            JOURNAL_TABLE,
            (JOURNAL_TABLE.c.number,),
            _build_length_expression(JOURNAL_TABLE.c.facts) + _build_length_expression(JOURNAL_TABLE.c.restore),
        ),
    ):
        in_campaign = table.c.campaign_id == campaign_id
        query = select(size_expression, *key_columns).where(in_campaign).order_by(*key_columns).limit(BATCH_SIZE)
        if rows := await repository.fetch_rows(query):
            row_count = max(1, bisect_right(list(accumulate(row[0] for row in rows)), MAX_BATCH_CHARACTERS))
            return table.delete().where(in_campaign, tuple_(*key_columns) <= tuple_(*rows[row_count - 1][1:]))
    return None


def _build_length_expression(column: ColumnElement[str]) -> ColumnElement[int]:
    return func.coalesce(func.length(column), 0)
