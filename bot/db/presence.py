"""Tracking which guilds have removed the bot.

A `server` row with `left_at` schedules a purge. A guild without a row is never purged: that is the state of one that
uses the commands without the bot as a member, whose removal Discord does not report.
"""

import time
from collections.abc import Collection
from itertools import batched

from sqlalchemy import ColumnElement, select

from bot.db.models import GUILD_TABLE
from bot.db.records import WriteBatch
from bot.db.repository import Repository

_BATCH_SIZE = 500


def is_on_shards(guild_id: ColumnElement[int], shard_count: int, shard_ids: Collection[int]) -> ColumnElement[bool]:
    """Return the SQL condition that Discord routes `guild_id` to one of `shard_ids`."""
    return ((guild_id // (1 << 22)) % shard_count).in_(list(shard_ids))


class PresenceTracker:
    """Records in the database which guilds the bot is a member of."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._left_guild_ids: set[int] = set()  # cached, so that activity in other guilds costs no query

    async def load_left_guild_ids(self) -> None:
        """Cache the ids of the guilds that have a purge scheduled."""
        rows = await self._repository.fetch_rows(
            select(GUILD_TABLE.c.guild_id).where(GUILD_TABLE.c.left_at.is_not(None))
        )
        self._left_guild_ids = {guild_id for (guild_id,) in rows}

    async def record_joined(self, guild_ids: Collection[int]) -> None:
        """Record that the bot is a member of `guild_ids`, which cancels their purges."""
        await self._save_rows(guild_ids, None)
        self._left_guild_ids.difference_update(guild_ids)

    async def record_left(self, guild_ids: Collection[int]) -> None:
        """Record that the bot has left `guild_ids`, which starts their grace period."""
        self._left_guild_ids.update(guild_ids)
        await self._save_rows(guild_ids, int(time.time()))

    async def record_activity(self, guild_id: int) -> None:
        """Cancel the purge of `guild_id`, if one is scheduled."""
        if guild_id in self._left_guild_ids:
            delete = GUILD_TABLE.delete().where(GUILD_TABLE.c.guild_id == guild_id, GUILD_TABLE.c.left_at.is_not(None))
            await self._repository.save_batch(WriteBatch(statements=[delete]))
            self._left_guild_ids.discard(guild_id)

    async def reconcile_shard(self, guild_ids: set[int], shard_count: int, shard_id: int) -> None:
        """Record that the bot is in exactly `guild_ids` among the guilds of `shard_id`."""
        on_shard = is_on_shards(GUILD_TABLE.c.guild_id, shard_count, [shard_id])
        rows = await self._repository.fetch_rows(
            select(GUILD_TABLE.c.guild_id).where(GUILD_TABLE.c.left_at.is_(None), on_shard)
        )
        stored_ids = {guild_id for (guild_id,) in rows}
        await self.record_joined(guild_ids - stored_ids)
        await self.record_left(stored_ids - guild_ids)

    async def _save_rows(self, guild_ids: Collection[int], left_at: int | None) -> None:
        for batch in batched(guild_ids, _BATCH_SIZE, strict=False):
            delete = GUILD_TABLE.delete().where(GUILD_TABLE.c.guild_id.in_(batch))
            insert = GUILD_TABLE.insert().values([{"guild_id": guild_id, "left_at": left_at} for guild_id in batch])
            await self._repository.save_batch(WriteBatch(statements=[delete, insert]))
