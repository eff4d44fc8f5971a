"""The real process through Discord's outages, a lost shard session, a changed token and an upgrade."""

import asyncio
import gzip
import sqlite3
from contextlib import closing
from pathlib import Path

from tests.support.fake_discord import APP_ID
from tests.support.hosts import HostedDiscord
from tests.support.polling import wait_until

RELEASE_DIRECTORY = Path(__file__).parents[1] / "formats/released/1.0.0"


def query_rows(discord, statement):
    with closing(sqlite3.connect(discord.working_directory / "bot.db", autocommit=True)) as database:
        return database.execute(statement).fetchall()


async def test_bot_waits_for_an_unreachable_discord_and_retries_a_failed_command_sync():
    async with HostedDiscord(start_bot=False) as discord:
        discord.is_unreachable = True
        discord.injected_errors += [("/commands", 503, 0)]
        start_task = asyncio.create_task(discord.start_bot())
        await wait_until(lambda: discord.processes and "Retrying in 1 s" in discord.log)
        discord.is_unreachable = False
        discord.injected_errors += [("applications/@me", 503, 0)]
        await start_task
        assert "Profit Factor 40" in (await (await discord.create_guild()).gm.run_command("campaign status")).text
        assert "Retrying in 2 s" in discord.log
        assert "could not be synced" in discord.log
        assert "Traceback" not in discord.log
        assert (discord.sync_count, discord.injected_errors) == (1, [])


async def test_bot_does_not_log_in_while_the_daily_limit_is_nearly_used_and_still_stops_cleanly():
    async with HostedDiscord(start_bot=False) as discord:
        discord.login_limit_overrides = {"remaining": 10, "reset_after": 3_600_000}
        start_task = asyncio.create_task(discord.start_bot())
        await wait_until(lambda: discord.processes and "Connecting in 3600 s" in discord.log)
        await asyncio.sleep(0.5)
        assert not start_task.done()
        start_task.cancel()
        discord.processes[0].terminate()
        assert await asyncio.wait_for(discord.processes[0].wait(), 10) == 0


async def test_another_applications_token_is_rejected_until_the_host_changes_the_application(database_url):
    async with HostedDiscord(env={"VOIDFARER_DATABASE_URL": database_url}) as discord:
        guild = await discord.create_guild()
        await guild.gm.run_command("campaign adjust", profit_factor=2)
        await discord.kill_bots()
        discord.application_overrides = {"id": "42"}
        status, output = await discord.run_cli()
        assert (status, discord.sync_count) == (1, 1)
        assert f"belongs to application {APP_ID}" in output
        assert "`voidfarer change-application 42`" in output
        assert "Traceback" not in output
        assert (await discord.run_cli("change-application", "42"))[0] == 0
        await discord.start_bot()
        assert "Profit Factor 42" in (await guild.gm.run_command("campaign status")).text


async def test_a_guild_that_invites_the_bot_back_while_one_shard_has_no_session_is_not_purged():
    async with HostedDiscord(env={"VOIDFARER_SHARD_COUNT": "2"}) as discord:
        await discord.wait_for_shards(2)
        guild = await discord.create_guild()
        await guild.gm.run_command("campaign status")
        await asyncio.sleep(3)  # discord.py reports a shard ready 2 s after its last guild arrives
        await discord.dispatch_event(guild, "GUILD_DELETE", {"id": guild.id})
        await wait_until(lambda: query_rows(discord, "SELECT 1 FROM server WHERE left_at IS NOT NULL"))
        [socket] = discord._list_open_sockets(guild)
        await socket.send_json({"op": 9, "d": False})  # Invalid Session; the next READY lists the guild again
        await wait_until(lambda: query_rows(discord, "SELECT left_at FROM server") == [(None,)])


async def test_a_released_database_is_backed_up_before_it_is_migrated():
    async with HostedDiscord(start_bot=False) as discord:
        (discord.working_directory / "bot.db").write_bytes(
            gzip.decompress(next(RELEASE_DIRECTORY.glob("*.db.gz")).read_bytes())
        )
        await discord.start_bot(VOIDFARER_BACKUP_DAYS="3")
        [backup] = (discord.working_directory / "backups").iterdir()
        with closing(sqlite3.connect(backup)) as database:
            assert database.execute("SELECT version_num FROM alembic_version").fetchall() == [("0001",)]
        assert backup.stat().st_mode & 0o077 == 0
        assert "3 days more" in (await (await discord.create_guild()).gm.run_command("crew forget-me")).text
