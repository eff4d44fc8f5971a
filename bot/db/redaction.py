"""Statements and queries that remove a user's identity or a secret from saved journal entries."""

import asyncio

from pydantic_core import to_json
from sqlalchemy import func, select

from bot.db.journal_index import build_invalidation_statement
from bot.db.models import CAMPAIGN_TABLE, ENTITY_TABLE, JOURNAL_INDEX_TABLE, JOURNAL_TABLE
from bot.db.records import EVENTS_ADAPTER, WriteStatement
from bot.db.repository import Repository
from rules.log_events import LogEvent
from rules.models import Campaign
from rules.skills import list_skill_names

ERASED_SKILL_NAME = "A custom skill"
_GENERIC_SKILL_NAMES = frozenset({"", "Test", ERASED_SKILL_NAME})


async def list_stored_campaign_ids(repository: Repository, guild_id: int) -> list[str]:
    """Return the id of every campaign of `guild_id`, including deleted ones and staged imports."""
    query = select(CAMPAIGN_TABLE.c.id).where(
        CAMPAIGN_TABLE.c.guild_id == guild_id,
        ENTITY_TABLE.c.campaign_id == CAMPAIGN_TABLE.c.id,
        ENTITY_TABLE.c.kind == Campaign.kind,
    )
    return [campaign_id for (campaign_id,) in await repository.fetch_rows(query)]


def build_user_erasure_statements(campaign_id: str, user_id: int) -> list[WriteStatement]:
    """Return the statements that clear `user_id` as an entry's author, and drop the undo records that contain it."""
    update = JOURNAL_TABLE.update().where(JOURNAL_TABLE.c.campaign_id == campaign_id)
    return [
        update.where(JOURNAL_TABLE.c.user_id == user_id).values(user_id=None),
        update.where(JOURNAL_TABLE.c.restore.contains(str(user_id))).values(restore=None),
    ]


def build_entry_rewrite_statements(
    campaign_id: str, entry_number: int, title: str, events: list[LogEvent]
) -> list[WriteStatement]:
    """Return the statements that replace the `title` and `events` of the journal entry `entry_number`."""
    return [
        JOURNAL_TABLE.update()
        .where(JOURNAL_TABLE.c.campaign_id == campaign_id, JOURNAL_TABLE.c.number == entry_number)
        .values(title=title, facts=EVENTS_ADAPTER.dump_json(events).decode()),
        build_invalidation_statement(campaign_id, entry_number),
    ]


async def build_skill_erasure_statements(
    repository: Repository, campaign_id: str, explorer_id: str
) -> list[WriteStatement]:
    """Return the statements that replace each skill name that is not in the catalogue, in tests by `explorer_id`."""
    entry, known_skills = JOURNAL_TABLE.c, frozenset(list_skill_names())
    query = (
        select(entry.facts)
        .distinct()
        .where(entry.campaign_id == campaign_id, entry.facts.contains(explorer_id), entry.facts.contains('"tested"'))
    )
    custom_skills = set[str]()
    for (events_json,) in await repository.fetch_rows(query):
        tests = (event for event in EVENTS_ADAPTER.validate_json(events_json) if event.fact == "tested")
        custom_skills |= {test.result.skill for test in tests if test.who == explorer_id} - known_skills
        await asyncio.sleep(0)
    update = JOURNAL_TABLE.update().where(entry.campaign_id == campaign_id, entry.facts.contains(explorer_id))
    statements: list[WriteStatement] = [
        update.values(facts=func.replace(entry.facts, _encode_skill(skill), _encode_skill(ERASED_SKILL_NAME)))
        for skill in sorted(custom_skills - _GENERIC_SKILL_NAMES)
    ]
    index_deletion = JOURNAL_INDEX_TABLE.delete().where(JOURNAL_INDEX_TABLE.c.campaign_id == campaign_id)
    return [*statements, index_deletion] if statements else []


def _encode_skill(skill: str) -> str:
    """Return the JSON member in which a saved `SkillResult` holds `skill`."""
    return to_json({"skill": skill}).decode()[1:-1]
