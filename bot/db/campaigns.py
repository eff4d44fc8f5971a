"""Listing a guild's campaigns, and the statements that bind, delete and restore one."""

import time
from dataclasses import dataclass

from pydantic_core import from_json
from sqlalchemy import Executable, select

from bot.db.models import BINDING_TABLE, CAMPAIGN_TABLE, DUE_TIME_TABLE, ENTITY_TABLE, JOURNAL_TABLE
from bot.db.records import WriteStatement
from bot.db.repository import Repository
from rules.models import Calendar, Campaign

GRACE_PERIOD_DAYS = 30
GRACE_PERIOD_SECONDS = GRACE_PERIOD_DAYS * 24 * 3600


@dataclass(frozen=True, slots=True)
class CampaignSummary:
    """A campaign's name, GMs, channel bindings and timestamps, in Unix seconds."""

    id: str
    name: str
    gm_user_ids: list[int]
    scope_ids: list[int]
    day: int  # in the game
    last_played_at: int | None  # None if the log is empty
    created_at: int | None  # None if release 1.0 created it
    deleted_at: int | None  # also set on a staged import, which is not playable either
    import_expires_at: int | None  # set only on a staged import


@dataclass(frozen=True, slots=True)
class PlayableCampaign:
    """A campaign that is neither deleted nor a staged import."""

    id: str
    name: str
    guild_id: int


async def list_playable_campaigns(repository: Repository) -> list[PlayableCampaign]:
    """Return the playable campaigns of every guild, by name."""
    campaign, entity = CAMPAIGN_TABLE.c, ENTITY_TABLE.c
    rows = await repository.fetch_rows(
        select(campaign.id, entity.name, campaign.guild_id)
        .where(entity.campaign_id == campaign.id, entity.kind == Campaign.kind, campaign.deleted_at.is_(None))
        .order_by(entity.name, campaign.id)
    )
    return [PlayableCampaign(*row) for row in rows]


async def list_guild_campaigns(repository: Repository, guild_id: int) -> list[CampaignSummary]:
    """Return every stored campaign of `guild_id`, including deleted ones and staged imports, by name and then age."""
    bindings = await repository.fetch_rows(
        select(BINDING_TABLE.c.campaign_id, BINDING_TABLE.c.place_id).where(BINDING_TABLE.c.guild_id == guild_id)
    )
    campaign, calendars = CAMPAIGN_TABLE.c, ENTITY_TABLE.alias()
    calendar = select(calendars.c.body).where(calendars.c.campaign_id == campaign.id, calendars.c.kind == Calendar.kind)
    last_entry = (
        select(JOURNAL_TABLE.c.time)
        .where(JOURNAL_TABLE.c.campaign_id == campaign.id)
        .order_by(JOURNAL_TABLE.c.number.desc())
    )
    rows = await repository.fetch_rows(
        select(campaign.id, ENTITY_TABLE.c.name, ENTITY_TABLE.c.body, calendar.limit(1).scalar_subquery())
        .add_columns(last_entry.limit(1).scalar_subquery())
        .add_columns(campaign.created_at, campaign.deleted_at, campaign.import_expires_at)
        .where(
            campaign.guild_id == guild_id,
            ENTITY_TABLE.c.campaign_id == campaign.id,
            ENTITY_TABLE.c.kind == Campaign.kind,
        )
        .order_by(ENTITY_TABLE.c.name, campaign.created_at.nulls_first(), campaign.id)
    )
    return [
        CampaignSummary(
            campaign_id,
            name,
            from_json(body)["gms"],
            [scope_id for owner_id, scope_id in bindings if owner_id == campaign_id],
            from_json(calendar_body or "{}").get("day", 0),
            *times,
        )
        for campaign_id, name, body, calendar_body, *times in rows
    ]


def build_bind_statements(guild_id: int, scope_id: int, campaign_id: str) -> list[WriteStatement]:
    """Return the statements that bind the channel or category `scope_id` to `campaign_id`."""
    return [
        BINDING_TABLE.delete().where(BINDING_TABLE.c.guild_id == guild_id, BINDING_TABLE.c.place_id == scope_id),
        BINDING_TABLE.insert().values(guild_id=guild_id, place_id=scope_id, campaign_id=campaign_id),
    ]


def build_delete_statements(guild_id: int, campaign_id: str) -> list[WriteStatement]:
    """Return the statements that unbind `campaign_id` and mark it deleted, for purging after the grace period."""
    return [
        BINDING_TABLE.delete().where(BINDING_TABLE.c.guild_id == guild_id, BINDING_TABLE.c.campaign_id == campaign_id),
        CAMPAIGN_TABLE.update().where(CAMPAIGN_TABLE.c.id == campaign_id).values(deleted_at=int(time.time())),
        DUE_TIME_TABLE.delete().where(DUE_TIME_TABLE.c.campaign_id == campaign_id),
    ]


def build_restore_statement(campaign_id: str) -> Executable:
    """Return the statement that clears the deletion mark of `campaign_id`."""
    return (
        CAMPAIGN_TABLE.update()
        .where(CAMPAIGN_TABLE.c.id == campaign_id)
        .values(deleted_at=None, import_expires_at=None)
    )
