"""The rows of the `due_time` table: starting timers, and claiming those that are due."""

import secrets
from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum
from functools import cache

from sqlalchemy import BigInteger, ColumnElement, Executable, bindparam, exists, false, literal, select, true

from bot.db.models import DUE_TIME_TABLE, ENTITY_TABLE
from bot.db.presence import is_on_shards
from bot.db.records import BoundStatement, ChannelScope, WriteBatch
from bot.db.repository import Repository
from rules.entity import EntityKey

HOUR_SECONDS = 3600
LEASE_SECONDS = 600  # after which a claimed row is due again, in case its process died

_columns = DUE_TIME_TABLE.c
_NUMBER_PARAMETER_NAMES = ("guild", "channel", "parent", "category", "now", "due")  # in the order of their columns
_DELETE_TIMER = DUE_TIME_TABLE.delete().filter_by(
    campaign_id=bindparam("campaign"), kind=bindparam("entity_kind"), id=bindparam("entity_id")
)
_DELETE_SUSPENDED_TIMER = _DELETE_TIMER.where(_columns.due_at.is_(None), _columns.is_reminded == false())


class DeliveryFailure(StrEnum):
    """Why a reminder or deadline failed. The values are saved."""

    FORBIDDEN = "forbidden"
    CHANNEL_CLOSED = "channel_closed"
    UNAVAILABLE = "unavailable"
    INTERNAL = "internal"


@dataclass(frozen=True, slots=True)
class Timer:
    """A claimed row of the `due_time` table."""

    campaign_id: str
    entity_key: EntityKey
    channel_scope: ChannelScope
    started_at: int
    is_reminded: bool
    attempt_count: int
    claim_token: str

    def build_update(self, **values: object) -> Executable:
        """Return a statement that sets `values`, unless an action has restarted the timer since the claim."""
        return DUE_TIME_TABLE.update().where(*self._list_conditions()).values(**values)

    def build_delete(self) -> Executable:
        """Return a statement that deletes the row, unless an action has restarted the timer since the claim."""
        return DUE_TIME_TABLE.delete().where(*self._list_conditions())

    def _list_conditions(self) -> list[ColumnElement[bool]]:
        kind, entity_id = self.entity_key
        values = {"campaign_id": self.campaign_id, "kind": kind, "id": entity_id, "claim_token": self.claim_token}
        return [_columns[name] == value for name, value in values.items()]


@cache
def _build_insert_statement(*, is_for_one_entity: bool) -> Executable:
    entity = ENTITY_TABLE.c
    has_timer = exists().where(
        _columns.campaign_id == entity.campaign_id, _columns.kind == entity.kind, _columns.id == entity.id
    )
    numbers = (bindparam(name, type_=BigInteger) for name in _NUMBER_PARAMETER_NAMES)
    rows = select(entity.campaign_id, entity.kind, entity.id, *numbers, false(), literal(""), literal(0), literal(""))
    rows = rows.where(
        entity.campaign_id == bindparam("campaign"), entity.waiting == true(), entity.public == true(), ~has_timer
    )
    if is_for_one_entity:
        rows = rows.where(entity.kind == bindparam("entity_kind"), entity.id == bindparam("entity_id"))
    return DUE_TIME_TABLE.insert().from_select(list(_columns), rows)


def _list_key_parameters(campaign_id: str, keys: list[EntityKey]) -> list[dict[str, object]]:
    return [{"campaign": campaign_id, "entity_kind": kind, "entity_id": entity_id} for kind, entity_id in keys]


def build_start_statement(
    campaign_id: str, channel_scope: ChannelScope, now: int, due_at: int | None, keys: list[EntityKey] | None = None
) -> BoundStatement:
    """Return a statement that starts a timer for each public waiting entity that has none, or only for `keys`."""
    numbers = channel_scope.guild_id, *channel_scope.scope_ids, now, due_at
    parameters = dict(zip(_NUMBER_PARAMETER_NAMES, numbers, strict=True))
    rows = [{"campaign": campaign_id}] if keys is None else _list_key_parameters(campaign_id, keys)
    statement = _build_insert_statement(is_for_one_entity=keys is not None)
    return BoundStatement(statement, [{**row, **parameters} for row in rows])


def build_clear_statements(
    campaign_id: str, restarted_keys: list[EntityKey], continued_keys: list[EntityKey]
) -> list[BoundStatement]:
    """Return statements that delete the timers of `restarted_keys`, and the suspended ones of `continued_keys`."""
    return [
        BoundStatement(statement, _list_key_parameters(campaign_id, keys))
        for statement, keys in ((_DELETE_TIMER, restarted_keys), (_DELETE_SUSPENDED_TIMER, continued_keys))
        if keys
    ]


def build_restart_statement(campaign_id: str, now: int, due_at: int | None) -> Executable:
    """Return a statement that restarts every timer of `campaign_id` in its own channel."""
    return (
        DUE_TIME_TABLE.update()
        .where(_columns.campaign_id == campaign_id)
        .values(started_at=now, due_at=due_at, is_reminded=False, claim_token="", attempt_count=0, failure="")
    )


def build_due_query(now: int, shard_count: int, shard_ids: Collection[int], limit: int) -> Executable:
    """Return the query for the campaign ids of the `limit` most overdue timers on `shard_ids`."""
    is_due = (_columns.due_at <= now) & is_on_shards(_columns.guild_id, shard_count, shard_ids)
    return select(_columns.campaign_id).where(is_due).order_by(_columns.due_at).limit(limit)


async def claim_timers(repository: Repository, campaign_id: str, now: int) -> list[Timer]:
    """Lease and return the timers of `campaign_id` that are due at `now`. Of concurrent callers, one gets each."""
    claim_token = secrets.token_hex(8)
    claim = (
        DUE_TIME_TABLE.update()
        .where(_columns.campaign_id == campaign_id, _columns.due_at <= now)
        .values(claim_token=claim_token, due_at=now + LEASE_SECONDS, attempt_count=_columns.attempt_count + 1)
    )
    await repository.save_batch(WriteBatch(statements=[claim]))
    return await load_claimed_timers(repository, campaign_id, claim_token)


async def load_claimed_timers(repository: Repository, campaign_id: str, claim_token: str) -> list[Timer]:
    """Return the timers of `campaign_id` that still have `claim_token`, oldest first."""
    query = select(DUE_TIME_TABLE).where(_columns.campaign_id == campaign_id, _columns.claim_token == claim_token)
    return [
        Timer(
            campaign_id,
            (row.kind, row.id),
            ChannelScope(row.guild_id, (row.channel_id, row.parent_id, row.category_id)),
            row.started_at,
            row.is_reminded,
            row.attempt_count,
            claim_token,
        )
        for row in await repository.fetch_rows(query.order_by(_columns.started_at, _columns.id))
    ]


async def load_failures(repository: Repository, campaign_id: str) -> dict[EntityKey, DeliveryFailure]:
    """Return the failure of each timer of `campaign_id` that has one."""
    query = select(_columns.kind, _columns.id, _columns.failure).where(
        _columns.campaign_id == campaign_id, _columns.failure != ""
    )
    return {(row.kind, row.id): DeliveryFailure(row.failure) for row in await repository.fetch_rows(query)}


def build_failure_statement(campaign_id: str, key: EntityKey, failure: DeliveryFailure) -> Executable:
    """Return a statement that records `failure` on the current timer of `key`, if it has one."""
    return DUE_TIME_TABLE.update().filter_by(campaign_id=campaign_id, kind=key[0], id=key[1]).values(failure=failure)
