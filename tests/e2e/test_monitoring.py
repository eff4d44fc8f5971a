"""The health check and the metrics through the real process."""

import asyncio
import os
import re
import socket
import sqlite3
from contextlib import closing

import aiohttp
import pytest
from prometheus_client.parser import text_string_to_metric_families

from bot.db.models import DUE_TIME_TABLE
from tests.e2e.test_scheduler import restart_after_hours
from tests.support.fake_discord import FakeDiscord
from tests.support.fake_discord.server import SITECUSTOMIZE_DIRECTORY, VOIDFARER_EXECUTABLE


@pytest.fixture
def bound_socket():
    with socket.socket() as bound_socket:
        bound_socket.bind(("127.0.0.1", 0))
        yield bound_socket


@pytest.fixture
def free_port(bound_socket):
    with bound_socket:
        return bound_socket.getsockname()[1]


async def run_cli(working_directory, *arguments, **env):
    """Return the exit status and the combined output of `voidfarer`."""
    process = await asyncio.create_subprocess_exec(
        VOIDFARER_EXECUTABLE,
        *arguments,
        cwd=working_directory,
        env=os.environ | env,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
    )
    output, _ = await process.communicate()
    return process.returncode, output.decode()


async def fetch_metrics(port):
    """Return the value of each sample, by its name followed by its label values."""
    async with aiohttp.request("GET", f"http://127.0.0.1:{port}/metrics") as response:
        families = text_string_to_metric_families(await response.text())
    return {(sample.name, *sample.labels.values()): sample.value for family in families for sample in family.samples}


async def wait_for_sample(port, key, expected_value):
    async with asyncio.timeout(60):
        while (metrics := await fetch_metrics(port)).get(key) != expected_value:  # noqa: ASYNC110
            await asyncio.sleep(0.1)
    return metrics


async def test_health_and_metrics_follow_the_state_of_the_bot(free_port, tmp_path):
    database_url, port_env = f"sqlite:///{tmp_path}/bot.db", {"VOIDFARER_MONITORING_PORT": str(free_port)}
    async with FakeDiscord(env={"VOIDFARER_DATABASE_URL": database_url, **port_env}) as discord:
        discord.response_timeout_seconds = 60
        guild = await discord.create_guild()
        await wait_for_sample(free_port, ("voidfarer_health", "scheduler"), 1)
        assert await run_cli(tmp_path, "health", **port_env) == (0, "healthy\n")

        await guild.gm.run_command("campaign status")
        await guild.players[0].run_command("crew join")
        await guild.players[0].run_command("explore system", name="Zqname")
        await guild.gm.run_command("explore system", name="Zqname")
        await guild.gm.run_command("campaign settings", deadline_hours=48)
        await guild.gm.run_command("battle start")
        metrics = await wait_for_sample(free_port, ("voidfarer_action_latency_seconds_count",), 6)
        assert metrics["voidfarer_actions_total", "/explore system", "user_error"] == 1
        assert metrics["voidfarer_actions_total", "/explore system", "ok"] == 1
        assert metrics["voidfarer_action_duration_seconds_count", "/explore system"] == 2
        assert metrics["voidfarer_image_latency_seconds_count",] >= 2
        assert metrics["voidfarer_images_pending",] == metrics["voidfarer_actions_pending",] == 0
        assert metrics["voidfarer_event_loop_lag_seconds_count",] > 0
        assert metrics["process_resident_memory_bytes",] > 10_000_000
        assert not re.search(r"Zq|\d{6}", str(list(metrics)))

        with closing(sqlite3.connect(tmp_path / "bot.db", autocommit=True)) as connection:
            connection.execute(f"ALTER TABLE {DUE_TIME_TABLE.name} RENAME TO renamed")
            assert await run_cli(tmp_path, "health", **port_env) == (1, "unhealthy: failed checks: database\n")
            connection.execute(f"ALTER TABLE renamed RENAME TO {DUE_TIME_TABLE.name}")
        await wait_for_sample(free_port, ("voidfarer_health", "database"), 1)

        await asyncio.gather(
            wait_for_sample(free_port, ("voidfarer_health", "gateway"), 0), discord.invalidate_session(guild)
        )
        await wait_for_sample(free_port, ("voidfarer_health", "gateway"), 1)

        await restart_after_hours(discord, database_url, 24)
        await wait_for_sample(free_port, ("voidfarer_timers_total", "reminder", "ok"), 1)
        discord.processes[0].terminate()
        assert await discord.processes[0].wait() == 0
    status, output = await run_cli(tmp_path, "health", **port_env)
    assert (status, output) == (1, f"unhealthy: no response from 127.0.0.1 port {free_port}: Connection refused\n")


async def test_monitoring_is_not_imported_by_default():
    async with FakeDiscord(env={"PYTHONPROFILEIMPORTTIME": "1"}) as discord:
        assert "bot.telemetry" in discord.log
        assert not re.search(r"prometheus|bot\.monitoring", discord.log)


async def test_a_port_in_use_ends_the_process_with_one_line(bound_socket, tmp_path):
    bound_socket.listen()
    port = bound_socket.getsockname()[1]
    status, output = await run_cli(
        tmp_path,
        DISCORD_TOKEN="stand.in.token",
        STANDIN=f"127.0.0.1:{port}",
        PYTHONPATH=SITECUSTOMIZE_DIRECTORY,
        VOIDFARER_DATABASE_URL=f"sqlite:///{tmp_path}/bot.db",
        VOIDFARER_MONITORING_PORT=str(port),
    )
    [line] = output.splitlines()
    assert status == 1
    assert line.startswith(f"Monitoring cannot listen on 127.0.0.1 port {port}: Address already in use.")


@pytest.mark.parametrize(
    ("variable", "value"),
    [("VOIDFARER_MONITORING_PORT", ""), ("VOIDFARER_MONITORING_PORT", "70000"), ("VOIDFARER_MONITORING_HOST", "a b")],
)
async def test_the_probe_names_a_missing_or_invalid_setting(tmp_path, variable, value):
    status, output = await run_cli(tmp_path, "health", **{variable: value})
    [line] = output.splitlines()
    assert status == 1
    assert line.startswith(variable)
