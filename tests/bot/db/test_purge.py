"""The purge erases only what has expired, in small transactions."""

import asyncio
import time
from itertools import pairwise

import pytest
from sqlalchemy import event, func, select

from bot.db import campaigns, journal, purge
from bot.db.application import ApplicationMismatchError, set_application, verify_application
from bot.db.campaigns import GRACE_PERIOD_SECONDS
from bot.db.models import BINDING_TABLE, CAMPAIGN_TABLE, ENTITY_TABLE, GUILD_TABLE, JOURNAL_TABLE, SETTING_TABLE
from bot.db.presence import PresenceTracker
from bot.db.records import GUILD_SCOPE_ID, ChannelScope, WriteBatch
from rules.dice import Dice
from rules.flows import Scene
from rules.game import Game
from tests.support.database import insert_campaign
from tests.support.repositories import build_earnings_batch, get_wealth, open_repository

ODD_SHARD_GUILD_ID = 1 << 22


def get_expired_time():
    return time.time() + GRACE_PERIOD_SECONDS + 60


async def count_rows(repository, campaign_id):
    tables = ENTITY_TABLE, JOURNAL_TABLE, BINDING_TABLE
    return sum(
        [
            (await repository.fetch_rows(select(func.count()).where(table.c.campaign_id == campaign_id)))[0][0]
            for table in tables
        ]
    )


async def create_large_deleted_campaign(repository, guild_id):
    campaign_id = await insert_campaign(repository, guild_id)
    loaded_campaign, write_batch = await repository.load_campaign(ChannelScope(guild_id, (1, 1, 0))), WriteBatch()
    for index in range(3 * purge.BATCH_SIZE):
        game = Game(loaded_campaign.snapshot, Dice())
        game.entities.add(Scene(title=f"Unmistakable {index}"))
        journal.record_action(write_batch, loaded_campaign, game, "Scene")
    write_batch.statements += campaigns.build_delete_statements(guild_id, campaign_id)
    await repository.save_batch(write_batch)
    return campaign_id


@pytest.mark.parametrize("restart", [False, True])
async def test_a_command_that_saves_nothing_cancels_the_purge(harness, restart):
    await harness.gm.run_command("campaign adjust", profit_factor=5)
    await harness.bot.on_guild_remove(harness.bot.get_guild(harness.guild.id))
    if restart:
        harness.bot.presence = PresenceTracker(harness.bot.repository)
        await harness.bot.presence.load_left_guild_ids()
    await harness.bystander.run_command("campaign status")
    await harness.bot.presence.reconcile_shard(set(), 1, 0)  # invited without the `bot` scope, it is in no server list
    assert await purge.purge_campaigns(harness.bot.repository, get_expired_time()) == 0
    assert await harness.load_profit_factor() == 45


async def test_a_server_that_has_the_bot_is_kept_even_if_its_invitation_was_not_saved(harness):
    await harness.gm.run_command("campaign adjust", profit_factor=5)
    await harness.gm.run_command("campaign new", name="Second")
    deleted_id = (await harness._load_campaign()).campaign_id
    await harness.bot.repository.save_batch(
        WriteBatch(statements=campaigns.build_delete_statements(harness.guild.id, deleted_id))
    )
    await harness.bot.presence.record_left([harness.guild.id])
    assert await harness.bot.purge_expired(get_expired_time()) == 1
    assert await harness.load_profit_factor() == 45


async def test_activity_in_a_server_that_has_the_bot_costs_no_query(repository):
    presence, statements = PresenceTracker(repository), []
    await presence.record_left([1, 2])
    await presence.record_joined([1])
    for engine in repository.writer.engine, repository.readers.engine:
        event.listen(engine, "before_cursor_execute", lambda *arguments: statements.append(arguments[2]))
    await presence.record_activity(1)
    assert statements == []
    await presence.record_activity(2)
    await presence.record_activity(2)
    assert len(statements) == 1


async def test_a_journal_entry_after_left_at_cancels_the_purge_of_that_whole_server_only(repository):
    now = int(time.time())
    idle_id, played_id, abandoned_id = [await insert_campaign(repository, guild_id) for guild_id in (1, 1, 2)]
    backdate = JOURNAL_TABLE.update().where(JOURNAL_TABLE.c.campaign_id != played_id).values(time=now - 1000)
    removals = GUILD_TABLE.insert().values([{"guild_id": guild_id, "left_at": now - 500} for guild_id in (1, 2)])
    await repository.save_batch(WriteBatch(statements=[backdate, removals]))
    assert await purge.purge_campaigns(repository, get_expired_time()) == 1
    assert await purge.purge_campaigns(repository, get_expired_time() + 10 * GRACE_PERIOD_SECONDS) == 0
    assert {key for (key,) in await repository.fetch_rows(select(CAMPAIGN_TABLE.c.id))} == {idle_id, played_id}
    assert await count_rows(repository, abandoned_id) == 0


async def test_a_shard_neither_marks_nor_purges_another_shards_servers(repository):
    presence = PresenceTracker(repository)
    for guild_id in 1, ODD_SHARD_GUILD_ID:
        await insert_campaign(repository, guild_id)
        await presence.record_joined([guild_id])
    await presence.reconcile_shard(set(), 2, 0)
    assert await purge.purge_campaigns(repository, get_expired_time(), 2, [1]) == 0
    assert await purge.purge_campaigns(repository, get_expired_time(), 2, []) == 0
    assert await purge.purge_campaigns(repository, get_expired_time(), 2, [0, 1]) == 1
    assert await get_wealth(repository, ODD_SHARD_GUILD_ID) == 40


async def test_an_unconfirmed_import_is_erased_when_it_expires(repository):
    staged_id, _ = await insert_campaign(repository, 1), await insert_campaign(repository, 2)
    stage = CAMPAIGN_TABLE.update().where(CAMPAIGN_TABLE.c.id == staged_id).values(import_expires_at=5_000_000_000)
    await repository.save_batch(WriteBatch(statements=[stage]))
    assert await purge.purge_campaigns(repository, 4_999_999_999) == 0
    assert await purge.purge_campaigns(repository, 5_000_000_000) == 1
    assert await count_rows(repository, staged_id) == 0
    assert await get_wealth(repository, 2) == 40


async def test_a_campaign_restored_after_the_purge_has_listed_it_is_kept_whole(repository, monkeypatch):
    campaign_id, save = await create_large_deleted_campaign(repository, 1), repository.save_batch
    expected = await count_rows(repository, campaign_id)

    async def restore_and_save(write_batch):
        await save(WriteBatch(statements=[campaigns.build_restore_statement(campaign_id)]))
        await save(write_batch)

    monkeypatch.setattr(repository, "save_batch", restore_and_save)
    assert await purge.purge_campaigns(repository, get_expired_time()) == 0
    assert await count_rows(repository, campaign_id) == expected


async def test_each_transaction_is_small_and_an_interrupted_purge_leaves_nothing_restorable(repository, monkeypatch):
    campaign_id, save, stop_event = (
        await create_large_deleted_campaign(repository, 1),
        repository.save_batch,
        asyncio.Event(),
    )
    await insert_campaign(repository, 2)
    row_counts = [await count_rows(repository, campaign_id)]

    async def save_and_count(write_batch):
        await save(write_batch)
        await save(await build_earnings_batch(repository, 2, 1))
        row_counts.append(await count_rows(repository, campaign_id))
        if len(row_counts) == 3:
            stop_event.set()

    monkeypatch.setattr(repository, "save_batch", save_and_count)
    assert await purge.purge_campaigns(repository, get_expired_time(), stop_event=stop_event) == 0
    assert 0 < row_counts[-1] < row_counts[0]
    assert await campaigns.list_guild_campaigns(repository, 1) == []
    await save(
        WriteBatch(
            statements=[
                campaigns.build_restore_statement(campaign_id),
                *campaigns.build_bind_statements(1, GUILD_SCOPE_ID, campaign_id),
            ]
        )
    )
    assert not (await repository.load_campaign(ChannelScope(1, (1, 1, 0)))).campaign_id

    assert await purge.purge_campaigns(repository, time.time()) == 1
    assert row_counts[-1] == 0
    assert max(before - after for before, after in pairwise(row_counts)) <= purge.BATCH_SIZE
    assert await repository.fetch_rows(select(SETTING_TABLE)) == []
    assert await get_wealth(repository, 2) == 40 + len(row_counts) - 1


async def test_large_rows_are_deleted_one_to_a_transaction(repository):
    campaign_id, deletes = await insert_campaign(repository, 1), []
    for _ in range(2):
        await repository.save_batch(await build_earnings_batch(repository, 1, 1))
    enlarge = JOURNAL_TABLE.update().values(facts=" " * (purge.MAX_BATCH_CHARACTERS + 1))
    await repository.save_batch(WriteBatch(statements=[enlarge, *campaigns.build_delete_statements(1, campaign_id)]))
    event.listen(repository.writer.engine, "before_cursor_execute", lambda *args: deletes.append(args[2]))
    assert await purge.purge_campaigns(repository, get_expired_time()) == 1
    assert sum(statement.startswith("DELETE FROM journal") for statement in deletes) == 3


async def test_a_purged_campaign_is_in_neither_the_sqlite_file_nor_its_log(tmp_path):
    async with open_repository(f"sqlite:///{tmp_path}/purged.db") as repository:
        await create_large_deleted_campaign(repository, 1)
        assert b"Unmistakable" in b"".join(path.read_bytes() for path in tmp_path.glob("purged.db*"))
        await purge.purge_campaigns(repository, get_expired_time())
        assert b"Unmistakable" not in b"".join(path.read_bytes() for path in tmp_path.glob("purged.db*"))


async def test_a_first_or_changed_application_does_not_mark_the_servers_of_another_as_left(repository):
    presence = PresenceTracker(repository)
    await insert_campaign(repository, 1)
    await presence.record_joined([1])  # by release 1.0.0, which stored no application id
    await verify_application(repository, 100)
    await presence.reconcile_shard(set(), 1, 0)
    await presence.record_joined([1])
    with pytest.raises(ApplicationMismatchError, match="voidfarer change-application 200"):
        await verify_application(repository, 200)
    await set_application(repository, 200)
    await verify_application(repository, 200)
    await presence.reconcile_shard(set(), 1, 0)
    assert await purge.purge_campaigns(repository, get_expired_time()) == 0
