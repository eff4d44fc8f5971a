"""Reminders, on an injected clock."""

import asyncio
from contextlib import contextmanager
from types import SimpleNamespace

import discord
import pytest
from sqlalchemy import event, text

from bot.core.executor import ActionExecutor
from bot.db.due_times import LEASE_SECONDS, build_due_query, claim_timers
from bot.db.models import DUE_TIME_TABLE
from bot.db.purge import purge_campaigns
from bot.db.records import BoundStatement, WriteBatch
from bot.db.repository import Repository
from bot.scheduler import Scheduler
from rules.decisions import Choice, ChoiceOption, SkillCheck
from tests.support.scheduling import build_checks, load_timer_rows, start_wait


@contextmanager
def record_statements(repository):
    statements, engines = [], [repository.writer.engine, repository.readers.engine]

    def record_statement(_connection, _cursor, statement, *_):
        statements.append(statement)

    for engine in engines:
        event.listen(engine, "before_cursor_execute", record_statement)
    yield statements
    for engine in engines:
        event.remove(engine, "before_cursor_execute", record_statement)


async def test_those_still_awaited_are_reminded_once_with_a_link(harness, clock):
    message = await start_wait(harness, build_checks(0, 1, 2))
    assert await clock.advance_hours(23) == []
    harness.script_dice(1)
    await harness.players[0].press_button("Rogue Trader: Agility")
    [reminder] = await clock.advance_hours(1)
    assert "Explorator and Void-master must roll: Jump" in reminder
    assert f"/{harness.guild.id}/{harness.channel.id}/{message.message.id})" in reminder
    assert clock.pinged_user_ids == {harness.players[1].id, harness.players[2].id}
    assert await clock.advance_hours(24) == []


async def test_interval_can_be_switched_off_and_changed(harness, clock):
    await start_wait(harness, build_checks(0))
    assert "Reminder: off" in (await harness.gm.run_command("campaign settings", reminder_hours=0)).text
    assert await clock.advance_hours(30) == []
    await harness.gm.run_command("campaign settings", reminder_hours=2)
    assert await clock.advance_hours(1) == []
    assert len(await clock.advance_hours(1)) == 1


async def test_answered_wait_is_silent_until_it_is_undone(harness, clock):
    await start_wait(harness, build_checks(0))
    harness.script_dice(1)
    with record_statements(harness.bot.repository) as statements:
        await harness.players[0].press_button("Agility")
    assert not any("due_time" in statement for statement in statements)
    assert await clock.advance_hours(24) == []
    assert await load_timer_rows(harness) == []
    await harness.gm.run_command("campaign undo")
    await harness.gm.press_button("Undo")
    assert await clock.advance_hours(23) == []
    assert len(await clock.advance_hours(1)) == 1


@pytest.mark.parametrize("is_npc", [False, True])
async def test_ship_test_pings_its_officer_or_the_gm_of_an_npc(harness, clock, is_npc):
    def build_effects(game):
        officer = game.crew[1]
        officer.set_target("Tech-Use", 50)
        game.campaign.stations = {officer.id: ["enginarium"]}
        if is_npc:
            officer.is_npc, officer.user_id = True, None
        return [SkillCheck(prompt="Mend", skills=["Tech-Use"], aboard=True)]

    await start_wait(harness, build_effects)
    await clock.advance_hours(24)
    assert clock.pinged_user_ids == {harness.gm.id if is_npc else harness.players[1].id}


async def test_secret_decision_pings_only_the_gm_and_is_not_described(harness, clock):
    options = [ChoiceOption(label="Zqoption")]
    await start_wait(harness, lambda game: [Choice(prompt="Zq", secret=True, only=[game.crew[0].id], options=options)])
    [reminder] = await clock.advance_hours(24)
    assert "Zq" not in reminder
    assert clock.pinged_user_ids == {harness.gm.id}


async def test_waits_of_one_channel_share_a_message_after_a_restart(harness, clock):
    for seat in range(3):
        await start_wait(harness, build_checks(seat), f"Trouble {seat}")
    await harness.restart_bot()
    clock.attach_to_bot()
    [reminder] = await clock.advance_hours(72)
    assert reminder.count("Go to the message") == 3


async def test_reminder_is_dropped_after_a_long_outage(harness, clock):
    await start_wait(harness, build_checks(0))
    assert await clock.advance_hours(24 * 9) == []
    assert [row.due_at for row in await load_timer_rows(harness)] == [None]


async def test_timers_follow_deletion_restore_import_and_purge(harness, clock):
    await start_wait(harness, build_checks(0))
    file = await harness.export_campaign()
    await harness.gm.run_command("campaign delete")
    await harness.gm.press_button("Delete campaign")
    assert await clock.advance_hours(24) == []
    await harness.gm.run_command("campaign restore")
    assert await clock.advance_hours(23) == []
    assert len(await clock.advance_hours(1)) == 1
    await harness.gm.run_command("campaign import", file=file)
    await harness.gm.press_button("Replace")
    assert len(await clock.advance_hours(24)) == 1
    assert len(await load_timer_rows(harness)) == 1
    await harness.bot.presence.record_left([harness.guild.id])
    await purge_campaigns(harness.bot.repository, clock.now + 40 * 24 * 3600)
    assert await load_timer_rows(harness) == []


async def test_channel_that_plays_another_campaign_gets_no_reminder(harness, clock):
    await start_wait(harness, build_checks(0))
    await harness.gm.run_command("campaign new", name="Another")
    assert await clock.advance_hours(24) == []


@pytest.mark.parametrize(
    ("error_type", "status", "expected_attempts", "expected_reason"),
    [
        (discord.Forbidden, 403, 1, "Send Messages"),
        (discord.NotFound, 404, 1, "deleted or locked"),
        (discord.DiscordServerError, 503, 3, "unavailable"),
    ],
)
async def test_failed_post_has_bounded_retries_and_shows_in_status(
    harness, clock, error_type, status, expected_attempts, expected_reason
):
    await start_wait(harness, build_checks(0))
    attempts = []

    async def reject_message(channel_id, *, params):
        attempts.append(channel_id)
        raise error_type(SimpleNamespace(status=status, reason=""), "")

    harness.bot.http.send_message = reject_message
    for hours in 24, 1, 1, 1, 1:
        await clock.advance_hours(hours)
    assert len(attempts) == expected_attempts
    status_text = (await harness.gm.run_command("campaign status")).text
    assert "A reminder could not be posted" in status_text
    assert expected_reason in status_text


async def test_concurrent_schedulers_fire_once(harness, clock):
    await start_wait(harness, build_checks(0))
    executors = [ActionExecutor(Repository(harness.database_url), harness.bot.registry) for _ in range(4)]
    for executor in executors:
        executor.clock = lambda: clock.now + 24 * 3600
    await asyncio.gather(*(Scheduler(harness.bot, executor, lambda: [0]).run_tick() for executor in executors))
    for executor in executors:
        await executor.repository.close()
    assert sum("Reminder" in message.text for message in harness.gm.visible_messages) == 1


async def test_claim_of_a_dead_process_expires(harness, clock):
    await start_wait(harness, build_checks(0))
    [row] = await load_timer_rows(harness)
    assert await claim_timers(harness.bot.repository, row.campaign_id, row.due_at)
    assert await clock.advance_hours(24) == []
    assert len(await clock.advance_hours(LEASE_SECONDS / 3600)) == 1


async def test_idle_tick_is_one_indexed_query_and_other_shards_are_ignored(harness, clock):
    await start_wait(harness, build_checks(0))
    repository, [row] = harness.bot.repository, await load_timer_rows(harness)
    rows = [row._asdict() | {"campaign_id": str(number), "guild_id": number << 22} for number in range(10_000)]
    await repository.save_batch(WriteBatch(statements=[BoundStatement(DUE_TIME_TABLE.insert(), rows)]))
    with record_statements(repository) as statements:
        await clock.advance_hours(1)
    assert len(statements) == 1
    query = build_due_query(int(clock.now), 1, [0], 50).compile(
        repository.writer.engine, compile_kwargs={"literal_binds": True}
    )
    await repository.save_batch(WriteBatch(statements=[text("ANALYZE")]))
    explain = "EXPLAIN QUERY PLAN" if repository.writer.engine.dialect.name == "sqlite" else "EXPLAIN"
    assert "due_time_by_due_at" in str(await repository.fetch_rows(text(f"{explain} {query}")))
    await repository.save_batch(WriteBatch(statements=[DUE_TIME_TABLE.delete().filter_by(campaign_id=row.campaign_id)]))
    due_rows = await repository.fetch_rows(build_due_query(row.due_at, 4, [1], 50))
    assert {int(campaign_id) % 4 for (campaign_id,) in due_rows} == {1}
