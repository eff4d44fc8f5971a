"""Loads campaigns. Every query is indexed by campaign, so its cost does not depend on other campaigns."""

from collections.abc import Sequence
from functools import cache
from itertools import batched
from typing import Any

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Executable,
    Integer,
    Row,
    Select,
    bindparam,
    case,
    func,
    null,
    or_,
    select,
    true,
    union_all,
)
from sqlalchemy.exc import DBAPIError

from bot.db.cache import ReadCache
from bot.db.columns import get_filter_columns
from bot.db.engine import prepare_database
from bot.db.journal_index import index_filled_blocks
from bot.db.models import BINDING_TABLE, ENTITY_TABLE, JOURNAL_TABLE
from bot.db.pool import create_connection_pool
from bot.db.records import (
    EVENTS_ADAPTER,
    GUILD_SCOPE_ID,
    MAX_UNDO_DEPTH,
    UNDO_RECORDS_ADAPTER,
    ChannelScope,
    JournalEntry,
    LoadedCampaign,
    WriteBatch,
)
from bot.db.writer import BatchWriter
from rules.crew import Explorer
from rules.entity import EntityKey
from rules.snapshot import EntityRecord, Query, QueryResult, Snapshot

_entity_columns = ENTITY_TABLE.c
_RECORD_COLUMNS = tuple(
    _entity_columns[name] for name in ("kind", "id", "body", "version", "revision", "undone_at", "stamp", "resident")
)


def _select_last_numbers(campaign_id: str | ColumnElement[str]) -> list[ColumnElement[int]]:
    """Return subqueries for the highest `number` and `public_number` in the journal of `campaign_id`."""
    return [
        select(func.coalesce(func.max(column), 0)).where(JOURNAL_TABLE.c.campaign_id == campaign_id).scalar_subquery()
        for column in (JOURNAL_TABLE.c.number, JOURNAL_TABLE.c.public_number)
    ]


def _build_campaign_query() -> Executable:
    """Return one query for the bound campaign, its last entry number, its preloaded entities and one by key."""
    scope_parameters = [bindparam(f"scope{rank}", type_=BigInteger) for rank in range(3)]
    scope_ranks = [(BINDING_TABLE.c.place_id == parameter, rank) for rank, parameter in enumerate(scope_parameters)]
    binding = (
        select(BINDING_TABLE.c.campaign_id)
        .where(
            BINDING_TABLE.c.guild_id == bindparam("guild"),
            BINDING_TABLE.c.place_id.in_([*scope_parameters, GUILD_SCOPE_ID]),
        )
        .order_by(case(*scope_ranks, else_=3))
        .limit(1)
        .cte("binding")
    )
    campaign_id = select(binding.c.campaign_id).scalar_subquery()
    entity_query = select(*_RECORD_COLUMNS, _entity_columns.campaign_id, *_select_last_numbers(campaign_id)).where(
        _entity_columns.campaign_id == campaign_id
    )
    return union_all(
        entity_query.where(_entity_columns.resident == true()),
        entity_query.where(_entity_columns.kind == bindparam("kind"), _entity_columns.id == bindparam("id")),
    )


_CAMPAIGN_QUERY = _build_campaign_query()
_ENTITIES_BY_ID_QUERY = select(*_RECORD_COLUMNS).where(
    _entity_columns.campaign_id == bindparam("campaign"),
    _entity_columns.kind == bindparam("kind"),
    _entity_columns.id.in_(bindparam("ids", expanding=True)),
)


@cache
def _build_entity_query(parameter_names: tuple[str, ...], *, with_bodies: bool) -> Select[*tuple[Any, ...]]:
    """Return the query for entities, newest first, with a bind parameter for each of `parameter_names`.

    A name is "ids", "offset", "limit" or a column that must equal the parameter.
    """
    columns = _RECORD_COLUMNS if with_bodies else _RECORD_COLUMNS[:2]
    statement = select(*columns, _entity_columns.name).where(_entity_columns.body.is_not(None))
    for name in parameter_names:
        match name:
            case "ids":
                statement = statement.where(_entity_columns.id.in_(bindparam(name, expanding=True)))
            case "offset":
                statement = statement.offset(bindparam(name, type_=Integer))
            case "limit":
                statement = statement.limit(bindparam(name, type_=Integer))
            case _:
                statement = statement.where(_entity_columns[name] == bindparam(name))
    # The addition stops SQLite from scanning the kind's index to avoid a sort.
    position = _entity_columns.position + 0 if "ids" in parameter_names else _entity_columns.position
    return statement.order_by(position.desc())


@cache
def _build_count_query(entity_query: Select[*tuple[Any, ...]]) -> Executable:
    """Return the query for the number of matches of `entity_query` on all its pages."""
    return entity_query.with_only_columns(func.count()).order_by(None).offset(None).limit(None)


class Repository:
    """Access to the database at `url`, through one writer, a pool of readers and a read cache."""

    def __init__(self, url: str) -> None:
        self.url = url
        self.writer = BatchWriter(create_connection_pool(url, is_writer=True))
        self.readers = create_connection_pool(url, is_writer=False)
        self._cache = ReadCache()

    async def migrate_schema(self) -> None:
        """Upgrade the database schema. Raises one of DATABASE_ERRORS on failure."""
        await prepare_database(self.url)

    async def close(self) -> None:
        """Close all database connections."""
        await self.readers.close_connections()
        await self.writer.pool.close_connections()

    async def save_batch(self, write_batch: WriteBatch) -> None:
        """Write `write_batch` and update the read cache. Returns once the transaction is durable."""
        await self.writer.save_batch(write_batch)
        self._cache.record_write(write_batch)
        await index_filled_blocks(self, write_batch)

    async def fetch_rows(self, statement: Executable, **parameters: Any) -> Sequence[Row[*tuple[Any, ...]]]:
        """Execute `statement` with `parameters` and return its rows. Retries once if the connection was lost."""
        try:
            return await self._execute_query(statement, parameters)
        except (DBAPIError, TimeoutError) as error:
            if isinstance(error, DBAPIError) and not error.connection_invalidated:
                raise
            return await self._execute_query(statement, parameters)  # the pool has replaced the dead connection

    async def _execute_query(
        self, statement: Executable, parameters: dict[str, Any]
    ) -> Sequence[Row[*tuple[Any, ...]]]:
        return await self.readers.run_function(lambda connection: connection.execute(statement, parameters).all())

    async def load_campaign(self, channel_scope: ChannelScope, entity_key: EntityKey | None = None) -> LoadedCampaign:
        """Return the campaign bound to `channel_scope`, with its preloaded entities and `entity_key`.

        The result has an empty `campaign_id` if no campaign is bound.
        """
        kind, entity_id = entity_key or ("", "")
        scope_parameters = {f"scope{rank}": scope_id for rank, scope_id in enumerate(channel_scope.scope_ids)}
        rows = await self.fetch_rows(
            _CAMPAIGN_QUERY, guild=channel_scope.guild_id, kind=kind, id=entity_id, **scope_parameters
        )
        if not rows:
            return LoadedCampaign(snapshot=Snapshot(is_complete=True))
        campaign_id, last_number, last_public_number = rows[0][-3:]
        loaded_campaign = LoadedCampaign(
            campaign_id, last_number, Snapshot({entity_key: None} if entity_key else {}), last_public_number
        )
        loaded_campaign.snapshot.rows |= _build_entity_records(rows)
        self._cache.populate_snapshot(loaded_campaign)
        return loaded_campaign

    async def load_campaign_with_explorers(self, campaign_id: str) -> LoadedCampaign:
        """Return `campaign_id`, regardless of its bindings, with its preloaded entities and all its explorers."""
        [(last_number, last_public_number)] = await self.fetch_rows(select(*_select_last_numbers(campaign_id)))
        condition = or_(_entity_columns.resident == true(), _entity_columns.kind == Explorer.kind)
        loaded_campaign = LoadedCampaign(campaign_id, last_number, Snapshot(is_complete=True), last_public_number)
        loaded_campaign.snapshot.rows = _build_entity_records(
            await self.fetch_rows(select(*_RECORD_COLUMNS).where(_entity_columns.campaign_id == campaign_id, condition))
        )
        return loaded_campaign

    async def load_missing(self, loaded_campaign: LoadedCampaign, request: Query | tuple[EntityKey, ...]) -> None:
        """Load the query or entity keys in `request` into `loaded_campaign.snapshot`."""
        rows: dict[EntityKey, EntityRecord | None]
        if isinstance(request, Query):
            rows, result = await self._run_entity_query(loaded_campaign.campaign_id, request)
            loaded_campaign.snapshot.query_results[request] = result
            if not request.preferred_texts:  # autocomplete queries differ on every keystroke, so they are not cached
                self._cache.record_read(loaded_campaign, rows, {request: result})
        else:
            rows = dict.fromkeys(request)
            for kind in {kind for kind, _ in request}:
                for ids in batched((key[1] for key in request if key[0] == kind), 1000, strict=False):
                    rows |= _build_entity_records(
                        await self.fetch_rows(
                            _ENTITIES_BY_ID_QUERY, campaign=loaded_campaign.campaign_id, kind=kind, ids=ids
                        )
                    )
            self._cache.record_read(loaded_campaign, rows, {})
        loaded_campaign.snapshot.rows |= rows

    async def _run_entity_query(
        self, campaign_id: str, query: Query
    ) -> tuple[dict[EntityKey, EntityRecord | None], QueryResult]:
        ids = None if query.ids is None else list(query.ids)
        options = {"campaign_id": campaign_id, "ids": ids, "offset": query.offset or None, "limit": query.limit}
        parameters = get_filter_columns(query) | {name: value for name, value in options.items() if value is not None}
        statement = base_statement = _build_entity_query(tuple(parameters), with_bodies=query.with_bodies)
        if query.kinds is not None:
            contains_text = or_(*(self.build_contains(_entity_columns.body, text) for text in query.body_texts))
            statement = statement.where(_entity_columns.kind.in_(query.kinds), contains_text)
        if query.preferred_texts:
            rank = self._build_rank_expression(query.preferred_texts)
            statement = statement.order_by(None).order_by(rank, _entity_columns.position.desc())
        rows = await self.fetch_rows(statement, **parameters)
        match_count = len(rows)
        if query.with_bodies and not query.preferred_texts and (query.offset or match_count == query.limit):
            [(match_count,)] = await self.fetch_rows(_build_count_query(base_statement), **parameters)
        names = {(row[0], row[1]): row[-1] for row in rows}
        return _build_entity_records(rows if query.with_bodies else []), QueryResult(names, match_count)

    def build_contains(self, column: ColumnElement[str], text: str) -> ColumnElement[bool]:
        """Return the condition that `column` contains `text`, in which no character is a wildcard."""
        # LIKE is several times slower.
        find_substring = func.instr if self.readers.engine.dialect.name == "sqlite" else func.strpos
        return find_substring(column, text) > 0

    def _build_rank_expression(self, preferred_texts: tuple[str, ...]) -> ColumnElement[int]:
        """Return `Query.rank_name` as a SQL expression.

        Most names contain none of `preferred_texts`. That case is tested first, with only the texts that contain no
        other.
        """
        contains_by_text = {text: self.build_contains(_entity_columns.name, text) for text in preferred_texts}
        minimal_conditions = [
            contains_by_text[text]
            for text in contains_by_text
            if not any(other in text for other in contains_by_text if other != text)
        ]
        ranks = [(contains_by_text[text], rank) for rank, text in enumerate(preferred_texts)]
        return case((~or_(*minimal_conditions), len(preferred_texts)), *ranks)

    async def list_journal_entries(
        self,
        campaign_id: str,
        limit: int,
        *,
        before: int | None = None,
        public_only: bool = False,
        undoable_only: bool = False,
    ) -> list[JournalEntry]:
        """Return up to `limit` journal entries numbered below `before`, newest first.

        With `public_only`, only public entries are read and `before` is a `public_number`. With `undoable_only`, only
        those that have undo records are read, and the records are included.
        """
        journal_columns = JOURNAL_TABLE.c
        columns = (
            journal_columns.number,
            journal_columns.user_id,
            journal_columns.time,
            journal_columns.day,
            journal_columns.title,
            journal_columns.undone,
            journal_columns.public_number,
        )
        query = select(*columns, journal_columns.facts, journal_columns.restore if undoable_only else null())
        query = query.where(journal_columns.campaign_id == campaign_id)
        number = journal_columns.public_number if public_only else journal_columns.number
        if before is not None:
            query = query.where(number < before)
        if public_only:
            query = query.where(number.is_not(None), journal_columns.public == true())
        if undoable_only:
            last_entry_query = (
                select(func.max(journal_columns.number))
                .where(journal_columns.campaign_id == campaign_id)
                .correlate(None)
            )
            query = query.where(
                journal_columns.restore.is_not(None),
                journal_columns.number > last_entry_query.scalar_subquery() - MAX_UNDO_DEPTH,
            )
        return [
            JournalEntry(
                *row[:7],
                events=EVENTS_ADAPTER.validate_json(row[7]),
                undo_records=UNDO_RECORDS_ADAPTER.validate_json(row[8] or "[]"),
            )  # type: ignore[misc]
            for row in await self.fetch_rows(query.order_by(number.desc()).limit(limit))
        ]

    async def find_public_number(self, campaign_id: str, number: int) -> int:
        """Return the `public_number` of the latest public entry up to journal entry `number`, or 0."""
        entry = JOURNAL_TABLE.c
        query = select(entry.public_number).where(
            entry.campaign_id == campaign_id, entry.number <= number, entry.public_number.is_not(None)
        )
        rows = await self.fetch_rows(query.order_by(entry.number.desc()).limit(1))
        return int(rows[0][0]) if rows else 0


def _build_entity_records(rows: Sequence[Row[*tuple[Any, ...]]]) -> dict[EntityKey, EntityRecord | None]:
    return {(row[0], row[1]): EntityRecord(*row[2:8]) for row in rows}
