"""Reading a whole campaign in batches from one read transaction, without blocking its actions."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import NamedTuple

from sqlalchemy import BigInteger, Executable, String, bindparam, false, select, true, tuple_, union_all
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.db.engine import create_database_engine
from bot.db.models import ENTITY_TABLE, JOURNAL_TABLE
from bot.db.repository import Repository

ENTITY_BATCH_SIZE, LOG_BATCH_SIZE = 100, 500
_BEGIN_BY_DIALECT = {"sqlite": "BEGIN", "postgresql": "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"}


class EntityExportRow(NamedTuple):
    """The columns of an entity that exports and gazetteers read."""

    position: int
    kind: str
    id: str
    version: int
    name: str
    public: bool
    open: bool
    waiting: bool
    parent: str
    resident: bool
    body: str


class JournalExportRow(NamedTuple):
    """The columns of a journal entry that an export reads. `facts` is the JSON of its log events."""

    number: int
    title: str
    user_id: int | None
    time: int
    day: int
    undone: bool
    facts: str


def _build_entity_query() -> Executable:
    """Select the batch after a sort key. The index on `position` starts with `waiting`, so each value is a branch."""
    entity = ENTITY_TABLE.c
    sort_key = entity.position, entity.kind, entity.id
    position = bindparam("position", type_=BigInteger)
    remaining = select(*(entity[name] for name in EntityExportRow._fields)).where(
        entity.campaign_id == bindparam("campaign_id"),
        entity.body.is_not(None),
        entity.position >= position,
        tuple_(*sort_key) > tuple_(position, bindparam("kind", type_=String), bindparam("id", type_=String)),
    )
    branches = [
        select(remaining.where(entity.waiting == value).order_by(*sort_key).limit(ENTITY_BATCH_SIZE).subquery())
        for value in (false(), true())
    ]
    return union_all(*branches).order_by("position", "kind", "id").limit(ENTITY_BATCH_SIZE)


_ENTITY_QUERY = _build_entity_query()
_LOG_QUERY = (
    select(*(JOURNAL_TABLE.c[name] for name in JournalExportRow._fields))
    .where(JOURNAL_TABLE.c.campaign_id == bindparam("campaign_id"), JOURNAL_TABLE.c.number > bindparam("number"))
    .order_by(JOURNAL_TABLE.c.number)
    .limit(LOG_BATCH_SIZE)
)


class CampaignReader:
    """Reads the rows of `campaign_id` from the open transaction of `connection`."""

    def __init__(self, connection: AsyncConnection, campaign_id: str) -> None:
        self._connection, self._campaign_id = connection, campaign_id

    async def read_entities(self) -> AsyncIterator[list[EntityExportRow]]:
        """Yield batches of the campaign's entities, oldest first."""
        cursor = {"campaign_id": self._campaign_id, "position": -(2**62), "kind": "", "id": ""}
        while rows := [EntityExportRow(*row) for row in await self._connection.execute(_ENTITY_QUERY, cursor)]:
            yield rows
            cursor |= {"position": rows[-1].position, "kind": rows[-1].kind, "id": rows[-1].id}

    async def read_log_entries(self) -> AsyncIterator[list[JournalExportRow]]:
        """Yield batches of the campaign's log, oldest first."""
        cursor = {"campaign_id": self._campaign_id, "number": 0}
        while rows := [JournalExportRow(*row) for row in await self._connection.execute(_LOG_QUERY, cursor)]:
            yield rows
            cursor["number"] = rows[-1].number


@asynccontextmanager
async def open_campaign_reader(repository: Repository, campaign_id: str) -> AsyncIterator[CampaignReader]:
    """Yield a reader of a consistent view of `campaign_id`.

    Its connection is outside the pool that actions use, so the caller must limit the number of open readers.
    """
    engine = create_database_engine(repository.url, is_writer=False)
    try:
        async with engine.connect() as connection:
            await connection.exec_driver_sql(_BEGIN_BY_DIALECT[connection.dialect.name])
            yield CampaignReader(connection, campaign_id)
            await connection.exec_driver_sql("COMMIT")
    finally:
        await engine.dispose()  # after an error, closing the connection ends the transaction
