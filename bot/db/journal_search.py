"""Searches one campaign's journal through `journal_index`."""

from bisect import bisect_right
from collections.abc import Sequence

from sqlalchemy import func, or_, select

from bot.db import journal_index, journal_terms
from bot.db.journal_terms import BLOCK_SIZE, Clause
from bot.db.models import JOURNAL_INDEX_TABLE, JOURNAL_TABLE
from bot.db.records import EVENTS_ADAPTER, JournalEntry, LoadedCampaign
from bot.db.repository import Repository

_BLOCKS_PER_QUERY = 256  # bounds the memory and the uninterrupted CPU time of a search


class JournalSearch:
    """The searches of one action, which must hold its guild's lock.

    Without `include_secrets`, they read only the terms of public events, and return only public entries.
    """

    def __init__(self, repository: Repository, loaded_campaign: LoadedCampaign, *, include_secrets: bool) -> None:
        self._repository, self._campaign_id = repository, loaded_campaign.campaign_id
        self._end_number = loaded_campaign.last_entry_number + 1
        self._full_block_count = loaded_campaign.last_entry_number // BLOCK_SIZE
        self._include_secrets, self._column_name = include_secrets, "gm_terms" if include_secrets else "public_terms"
        self._partial_block_terms: str | None = None

    async def find_numbers(self, clauses: Sequence[Clause]) -> list[int]:
        """Return the ascending numbers of the entries that match all of `clauses`, which must not be empty."""
        if self._partial_block_terms is None:
            await self._index_missing_blocks()
            columns = await journal_index.encode_block(self._repository, self._campaign_id, self._full_block_count)
            self._partial_block_terms = columns[self._column_name]
        block, numbers = JOURNAL_INDEX_TABLE.c, list[int]()
        terms = block[self._column_name]
        query = select(block.block_number, terms).where(
            block.campaign_id == self._campaign_id,
            # `match_block` applies the other clauses: each predicate in SQL is another pass over the terms.
            or_(*(self._repository.build_contains(terms, f"\n{prefix}") for prefix in clauses[0])),
        )
        for start in range(0, self._full_block_count, _BLOCKS_PER_QUERY):
            in_range = block.block_number.between(start, min(start + _BLOCKS_PER_QUERY, self._full_block_count) - 1)
            rows = await self._repository.fetch_rows(query.where(in_range).order_by(block.block_number))
            for block_number, encoded_terms in rows:
                numbers += journal_terms.match_block(block_number, encoded_terms, clauses)
        numbers += journal_terms.match_block(self._full_block_count, self._partial_block_terms, clauses)
        return numbers

    async def find_session_range(self, session: int, current_session: int) -> range:
        """Return the entry numbers of `session`. The range is empty if the log does not reach back to it."""
        start_numbers = await self._find_term(journal_terms.format_session_term(session))
        start_number = max(start_numbers, default=1)
        if session == current_session:
            return range(start_number, self._end_number)
        return range(
            start_number, max(await self._find_term(journal_terms.format_session_term(session + 1)), default=0)
        )

    async def limit_range(self, numbers: range, limit: int) -> range:
        """Return the end of `numbers` that holds its last `limit` public entries. Secret entries do not count."""
        if len(numbers) <= limit:
            return numbers
        entry = JOURNAL_TABLE.c
        last_public_number = await self._repository.find_public_number(self._campaign_id, numbers[-1])
        query = select(entry.number).where(
            entry.campaign_id == self._campaign_id, entry.public_number == last_public_number - limit + 1
        )
        rows = await self._repository.fetch_rows(query)
        return range(max(numbers.start, rows[0][0]), numbers.stop) if rows else numbers

    async def find_place_numbers(self, name: str, *, is_system: bool) -> set[int]:
        """Return the numbers of the entries that contain the words of `name`, or in which the flagship was there."""
        clauses = [[f"{word} "] for word in journal_terms.split_terms(name)]
        numbers = set(await self.find_numbers(clauses) if clauses else ())
        if arrivals := await self._find_term(journal_terms.format_arrival_term(name, is_system=is_system)):
            move_term = journal_terms.SYSTEM_MOVE_TERM if is_system else journal_terms.PLACE_MOVE_TERM
            moves = [*await self._find_term(move_term), self._end_number]
            for arrival in arrivals:
                numbers.update(range(arrival, moves[bisect_right(moves, arrival)]))
        return numbers

    async def load_entries(self, descending_numbers: Sequence[int], limit: int) -> list[JournalEntry]:
        """Return the first `limit` visible entries of `descending_numbers`, without their undo records."""
        entry, entries = JOURNAL_TABLE.c, list[JournalEntry]()
        columns = entry.number, entry.user_id, entry.time, entry.day, entry.title, entry.undone, entry.public_number
        query = select(*columns, entry.facts).where(entry.campaign_id == self._campaign_id)
        if not self._include_secrets:
            query = query.where(entry.public)
        for start in range(0, len(descending_numbers), BLOCK_SIZE):
            in_batch = entry.number.in_(list(descending_numbers[start : start + BLOCK_SIZE]))
            batch_query = query.where(in_batch).order_by(entry.number.desc()).limit(limit - len(entries))
            for *values, facts in await self._repository.fetch_rows(batch_query):
                entries.append(JournalEntry(*values, events=EVENTS_ADAPTER.validate_json(facts), undo_records=[]))  # type: ignore[misc]
            if len(entries) == limit:
                break
        return entries

    async def _find_term(self, term: str) -> list[int]:
        return await self.find_numbers([[f"{term} "]])

    async def _index_missing_blocks(self) -> None:
        block = JOURNAL_INDEX_TABLE.c
        in_campaign = block.campaign_id == self._campaign_id
        [(row_count,)] = await self._repository.fetch_rows(select(func.count()).where(in_campaign))
        if row_count < self._full_block_count:
            rows = await self._repository.fetch_rows(select(block.block_number).where(in_campaign))
            for block_number in set(range(self._full_block_count)) - {row[0] for row in rows}:
                await journal_index.index_block(self._repository, self._campaign_id, block_number)
