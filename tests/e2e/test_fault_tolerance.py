"""After any failure the response is accurate, if one can be sent, and no action is lost or applied twice."""

import asyncio
import os
import random
import re
import resource
import sqlite3
from contextlib import closing

import pytest

from tests.support.fake_discord import FakeDiscord
from tests.support.postgres import requires_postgres, start_cluster
from tests.support.tcp_proxy import start_proxy

KILL_COUNT = int(os.environ.get("VOIDFARER_TEST_KILLS", "3"))


async def read_counters(guild):
    """Return the Profit Factor gained and the number of repair parts, from `/campaign status`."""
    text = (await guild.gm.run_command("campaign status")).text
    parts_match = re.search(r"(\d+) repair part", text)
    return int(re.search(r"Profit Factor (\d+)", text)[1]) - 40, int(parts_match[1]) if parts_match else 0


def increment_counters(guild):
    """Add 1 Profit Factor and 1 repair part: one action that changes two entities."""
    return guild.gm.run_command("campaign adjust", profit_factor=1, repair_parts=1)


async def test_process_killed_under_load_keeps_confirmed_actions_atomically(discord):
    discord.followup_wait_seconds, rng = 0, random.Random(1)
    guilds = [await discord.create_guild() for _ in range(8)]
    confirmed_counts = dict.fromkeys(guilds, 0)

    async def increment_forever(guild):
        while True:
            confirmed_counts[guild] = (
                int(re.search(r"Profit Factor (\d+)", (await increment_counters(guild)).text)[1]) - 40
            )

    for _ in range(KILL_COUNT):
        tasks = [asyncio.create_task(increment_forever(guild)) for guild in guilds]
        await asyncio.sleep(rng.uniform(0.1, 0.4))
        await discord.kill_bots()
        await asyncio.sleep(0.05)  # let in-flight responses arrive
        for task in tasks:
            task.cancel()
        await discord.start_bot()
        for guild in guilds:
            profit, parts = await read_counters(guild)
            assert profit == parts
            assert profit - confirmed_counts[guild] in (0, 1)  # one may be committed but unconfirmed
            confirmed_counts[guild] = profit
    assert sum(confirmed_counts.values()) > KILL_COUNT


async def test_full_disk_saves_nothing_and_bot_recovers():
    async with FakeDiscord() as discord:
        guild, pid = await discord.create_guild(), discord.processes[0].pid
        await increment_counters(guild)
        wal_size = (discord.working_directory / "bot.db-wal").stat().st_size
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (wal_size, resource.RLIM_INFINITY))
        assert "nothing was changed" in (await increment_counters(guild)).text
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        await increment_counters(guild)
        assert await read_counters(guild) == (2, 2)


async def test_failure_after_partial_writes_rolls_back_action():
    async with FakeDiscord() as discord:
        guild = await discord.create_guild()
        await increment_counters(guild)
        with closing(sqlite3.connect(discord.working_directory / "bot.db", autocommit=True)) as database:
            # Profit Factor is written before the ship, and the log's entry before both.
            database.execute(
                "CREATE TRIGGER fault BEFORE UPDATE ON thing WHEN NEW.kind = 'ship' BEGIN SELECT RAISE(FAIL, 'no'); END"
            )
            entry_count = database.execute("SELECT count(*) FROM journal").fetchall()
            reply = await increment_counters(guild)
            assert "nothing was changed" in reply.text
            assert re.search(r"Reference: (\w+)", reply.text)[1] in discord.log
            assert database.execute("SELECT count(*) FROM journal").fetchall() == entry_count
            database.execute("DROP TRIGGER fault")
        await increment_counters(guild)
        assert await read_counters(guild) == (2, 2)


async def test_locked_database_is_awaited_and_timeout_is_reported():
    async with FakeDiscord() as discord:
        discord.response_timeout_seconds, guild = 15, await discord.create_guild()
        await increment_counters(guild)
        with closing(sqlite3.connect(discord.working_directory / "bot.db")) as locking_connection:
            locking_connection.execute("BEGIN IMMEDIATE")
            assert "nothing was changed" in (await increment_counters(guild)).text
            asyncio.get_running_loop().call_later(2, locking_connection.rollback)
            await increment_counters(guild)
        assert await read_counters(guild) == (2, 2)
        assert any("Profit Factor 42" in message.text for message in guild.bystander.visible_messages[:-1])
        assert discord.faults == []  # both were acknowledged in time


@requires_postgres
async def test_bot_recovers_from_postgresql_restart():
    async with start_cluster() as cluster, FakeDiscord(env={"VOIDFARER_DATABASE_URL": cluster.url}) as discord:
        guild = await discord.create_guild()
        await increment_counters(guild)
        await cluster.run_pg_ctl("restart")
        assert "Profit Factor 42" in (await increment_counters(guild)).text
        await cluster.run_pg_ctl("stop")
        assert "nothing was changed" in (await increment_counters(guild)).text
        await cluster.run_pg_ctl("start")
        await increment_counters(guild)
        assert await read_counters(guild) == (3, 3)


@requires_postgres
async def test_a_silently_dead_connection_is_reported_and_play_resumes(database_url):
    async with start_proxy(database_url) as proxy, FakeDiscord(env={"VOIDFARER_DATABASE_URL": proxy.url}) as discord:
        discord.response_timeout_seconds, guild = 20, await discord.create_guild()
        await increment_counters(guild)
        proxy.stop_forwarding()
        assert "nothing was changed" in (await increment_counters(guild)).text
        proxy.resume_forwarding()
        await increment_counters(guild)
        assert await read_counters(guild) == (2, 2)
        assert discord.faults == []


@pytest.mark.parametrize(("status", "code", "expects_response"), [(500, 0, True), (404, 10062, False)])
async def test_action_is_applied_once_when_response_fails_or_expires(discord, status, code, expects_response):
    guild = await discord.create_guild()
    await increment_counters(guild)
    discord.injected_errors.append(("/callback", status, code))
    discord.response_timeout_seconds = 5 if expects_response else 0.5
    assert ("Profit Factor 42" in (await increment_counters(guild)).text) == expects_response
    assert await read_counters(guild) == (2, 2)


async def test_queue_limit_rejects_burst_but_not_sequential_actions(discord):
    discord.followup_wait_seconds, discord.response_timeout_seconds = 0, 20
    busy_guild, idle_guild = await discord.create_guild(), await discord.create_guild()
    *burst_replies, idle_reply = await asyncio.gather(
        *(increment_counters(busy_guild) for _ in range(200)), increment_counters(idle_guild)
    )
    rejected_count = sum("too many actions waiting" in reply.text for reply in burst_replies)
    assert rejected_count > 0
    assert "Profit Factor 41" in idle_reply.text
    for _ in range(100):
        await increment_counters(busy_guild)
    assert await read_counters(busy_guild) == (300 - rejected_count,) * 2
