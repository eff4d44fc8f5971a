"""Start-up, shutdown, backup and sharding of the bot process."""

import asyncio
import os
import socket
import subprocess

import pytest

from tests.support.fake_discord import SITECUSTOMIZE_DIRECTORY, VOIDFARER_EXECUTABLE, FakeDiscord
from tests.support.postgres import create_temporary_database, requires_postgres


def run_cli(working_directory, *arguments, **env):
    # Point the bot at a closed local port, even though it should exit before connecting.
    with socket.socket() as closed_socket:
        closed_socket.bind(("127.0.0.1", 0))
        env |= {"STANDIN": f"127.0.0.1:{closed_socket.getsockname()[1]}", "PYTHONPATH": SITECUSTOMIZE_DIRECTORY}
        env |= {"PATH": os.environ["PATH"], "HOME": str(working_directory)}
        return subprocess.run(
            [VOIDFARER_EXECUTABLE, *arguments],
            cwd=working_directory,
            env=env,
            capture_output=True,
            text=True,
            timeout=60,
        )


@pytest.mark.parametrize(
    ("env", "expected_error"),
    [
        ({}, "DISCORD_TOKEN is not set"),
        (
            {"DISCORD_TOKEN": "x", "VOIDFARER_DATABASE_URL": "sqlite:////no/such/directory/v.db"},
            "database cannot be used",
        ),
        ({"DISCORD_TOKEN": "x", "VOIDFARER_SHARD_IDS": "0-3"}, "needs VOIDFARER_SHARD_COUNT"),
    ],
)
def test_invalid_configuration_prints_one_error_line(tmp_path, env, expected_error):
    result = run_cli(tmp_path, **env)
    assert result.returncode == 1
    [line] = result.stderr.splitlines()
    assert expected_error in line


async def test_bot_logs_invite_exits_cleanly_and_reports_rejected_token(discord):
    await (await discord.create_guild()).gm.run_command("help")
    assert "permissions=274877942784" in discord.log  # bits 10, 11, 15 and 38: see docs/permissions.md
    discord.processes[0].terminate()
    assert await asyncio.wait_for(discord.processes[0].wait(), 10) == 0
    earlier_log = discord.log
    discord.injected_errors.append(("users/@me", 401, 0))
    with pytest.raises(RuntimeError):
        await discord.start_bot()
    [line] = discord.log.removeprefix(earlier_log).splitlines()
    assert "rejected DISCORD_TOKEN" in line
    assert "Traceback" not in discord.log


async def test_online_backup_can_be_restored(tmp_path):
    async with FakeDiscord() as discord:
        guild = await discord.create_guild()
        await guild.gm.run_command("campaign adjust", profit_factor=2)
        database_env = {"VOIDFARER_DATABASE_URL": f"sqlite:///{discord.working_directory}/bot.db"}
        assert (await asyncio.to_thread(run_cli, tmp_path, "backup", "copy.db", **database_env)).returncode == 0
        assert (
            "exists already" in (await asyncio.to_thread(run_cli, tmp_path, "backup", "copy.db", **database_env)).stderr
        )
        await guild.gm.run_command("campaign adjust", profit_factor=10)
        await discord.kill_bots()
        for database_file in discord.working_directory.glob("bot.db*"):
            database_file.unlink()
        (tmp_path / "copy.db").copy(discord.working_directory / "bot.db")
        await discord.start_bot()
        assert "Profit Factor 42" in (await guild.gm.run_command("campaign status")).text


@requires_postgres
async def test_shards_in_two_processes_start_together_on_an_empty_database():
    async with create_temporary_database() as url, FakeDiscord() as discord:
        await discord.kill_bots()
        shared_env = {"VOIDFARER_DATABASE_URL": url, "VOIDFARER_SHARD_COUNT": "2"}
        await asyncio.gather(*(discord.start_bot(VOIDFARER_SHARD_IDS=shard, **shared_env) for shard in "01"))
        await discord.wait_for_shards(2)
        for change in 1, 2:  # consecutive guilds are on different shards
            reply = await (await discord.create_guild()).gm.run_command("campaign adjust", profit_factor=change)
            assert f"Profit Factor {40 + change}" in reply.text
        assert (discord.sync_count, discord.faults) == (2, [])  # one sync by the first process, one by shard 0
