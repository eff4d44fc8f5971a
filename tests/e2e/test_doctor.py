"""`voidfarer doctor`, against the loopback Discord."""

import shutil
import sqlite3
import time
from contextlib import closing

import pytest

from bot.cli import doctor
from bot.config import Settings
from bot.db.backup_rotation import DAY_SECONDS, get_backup_rotation
from tests.support.fake_discord import APP_ID
from tests.support.hosts import HostedDiscord
from tests.support.polling import wait_until
from tests.support.postgres import find_free_port, requires_postgres
from tests.support.repositories import open_repository


def read_files(directory):
    return {path: path.is_file() and path.read_bytes() for path in directory.rglob("*")}


async def collect_diagnostic_lines(url, **settings):
    """Run the checks in this process. Without a token they make no request."""
    settings = Settings(_env_file=None, DISCORD_TOKEN=None, database_url=url, **settings)
    return [
        f"{diagnostic.status} {diagnostic.subject}: {diagnostic.message}"
        for diagnostic in await doctor.collect_diagnostics(settings)
    ]


@pytest.fixture
async def url(tmp_path):
    async with open_repository(url := f"sqlite:///{tmp_path}/bot.db"):
        pass
    return url


async def test_a_working_host_passes_and_nothing_changes():
    async with HostedDiscord() as discord:
        await (await discord.create_guild()).gm.run_command("campaign status")
        await wait_until(lambda: "Backed up" in discord.log)
        assert (await discord.run_cli("doctor"))[0] == 0  # while the bot runs
        discord.processes[0].terminate()
        await discord.processes[0].wait()
        initial_files, discord.request_methods = read_files(discord.working_directory), []
        status, output = await discord.run_cli("doctor")
        assert read_files(discord.working_directory) == initial_files
    assert (status, set(discord.request_methods)) == (0, {"GET"})
    subjects = ["Token", "Application", "Disk space", "Backups", "Database", "Migration"]
    assert [line.partition(":")[0] for line in output.splitlines()] == [f"ok      {name}" for name in subjects]
    assert "stand.in.token" not in output


async def test_before_the_first_start_doctor_passes_and_creates_nothing():
    async with HostedDiscord(start_bot=False) as discord:
        status, output = await discord.run_cli("doctor", VOIDFARER_DATABASE_URL="")
        assert (status, read_files(discord.working_directory)) == (0, {})
    assert "does not exist yet" in output


async def test_each_problem_on_discords_side_says_what_to_do():
    async with HostedDiscord() as discord:
        discord.application_overrides = {
            "id": "42",
            "interactions_endpoint_url": "https://example.org/",
            "bot_require_code_grant": True,
        }
        discord.login_limit_overrides = {"remaining": 120}
        status, output = await discord.run_cli("doctor")
        assert status == 1
        for expected in APP_ID, "change-application 42", "Endpoint URL", "Code Grant", "120 of today's 1000 logins":
            assert expected in output
        for http_status, expected in (401, "rejected DISCORD_TOKEN"), (503, "cannot be reached"):
            discord.injected_errors.append(("users/@me", http_status, 0))
            status, output = await discord.run_cli("doctor")
            assert status == 1
            assert expected in output
            assert "ok      Database" in output


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("sqlite:////no/such/directory/bot.db", "/no/such/directory must be a directory"),
        ("mysql://host/name", "must be SQLite or PostgreSQL"),
        ("not a url", "cannot be parsed"),
        ("postgresql://user:secret/name", "cannot be parsed"),
        ("postgresql://user:secret@127.0.0.1:{port}/name?sslmod=require", "sslmod is not supported"),
        ("postgresql://user:secret@127.0.0.1:{port}/name", "Connect call failed"),
    ],
)
async def test_an_unusable_url_is_a_problem(url, expected):
    lines = await collect_diagnostic_lines(url.format(port=find_free_port()))
    assert lines[0].startswith("problem Token: DISCORD_TOKEN is not set")
    assert lines[-1].startswith("problem Database")
    assert expected in lines[-1]
    assert "secret" not in lines[-1]


@pytest.mark.parametrize(
    ("revision", "expected"), [("0001", "ok Migration: The bot migrates"), ("9999", "problem Migration")]
)
async def test_another_schema_revision_is_reported_and_not_migrated(url, tmp_path, revision, expected):
    with closing(sqlite3.connect(tmp_path / "bot.db", autocommit=True)) as database:
        database.execute("UPDATE alembic_version SET version_num = ?", [revision])
        database.execute("DROP TABLE setting")
    initial_files = read_files(tmp_path)
    assert (await collect_diagnostic_lines(url))[-1].startswith(expected)
    assert read_files(tmp_path) == initial_files


async def test_a_damaged_file_is_a_problem(url, tmp_path):
    content = (tmp_path / "bot.db").read_bytes()
    (tmp_path / "bot.db").write_bytes(content[:-4096].ljust(len(content), b"\xff"))
    line = (await collect_diagnostic_lines(url))[-1]
    assert line.startswith("problem Database")
    assert "restore a backup" in line


async def test_low_disk_space_and_missing_or_stale_backups_are_reported(url, monkeypatch):
    assert "warning Backups: None yet" in "\n".join(await collect_diagnostic_lines(url))
    assert "warning Backups: VOIDFARER_BACKUP_DAYS is 0" in "\n".join(
        await collect_diagnostic_lines(url, backup_days=0)
    )
    get_backup_rotation(url, 7).rotate_backups(time.time() - 3 * DAY_SECONDS)
    usage = shutil.disk_usage(".")._replace(free=10 << 20)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    output = "\n".join(await collect_diagnostic_lines(url))
    assert "warning Backups: The last one is 72 h old" in output
    assert "problem Disk space: 10 MiB free" in output
    assert "warning Disk space: Backups need" in output


@requires_postgres
async def test_postgresql_is_checked_without_being_migrated(database_url):
    for _ in range(2):
        assert "ok Migration: The bot migrates the database at its next start." in await collect_diagnostic_lines(
            database_url
        )
    async with open_repository(database_url):
        assert "ok Migration: The schema is up to date." in await collect_diagnostic_lines(database_url)
    read_only_url = f"{database_url}?options=-c%20default_transaction_read_only%3Don"
    assert "is read-only for this user" in (await collect_diagnostic_lines(read_only_url))[1]
