"""Automatic backups of SQLite, and their expiry."""

import shutil
import sqlite3
import time
from contextlib import closing

import pytest
from alembic import command
from sqlalchemy import NullPool, create_engine

from bot.db import backup_rotation
from bot.db.backup_rotation import CHECK_INTERVAL_SECONDS, DAY_SECONDS, get_backup_rotation
from bot.db.engine import DatabaseSetupError, _load_migration_config
from tests.support.database import insert_campaign
from tests.support.repositories import build_earnings_batch, get_wealth, open_repository

START_TIME = 1_800_000_000  # 2027-01-15 08:00:00 UTC


@pytest.fixture
async def url(tmp_path):
    url = f"sqlite:///{tmp_path}/live.db"
    async with open_repository(url) as repository:
        await insert_campaign(repository, 1)
    return url


@pytest.fixture
def old_url(tmp_path):
    url = f"sqlite:///{tmp_path}/live.db"
    with create_engine(url, poolclass=NullPool).begin() as connection:
        command.upgrade(_load_migration_config(connection), "0001")
    return url


def simulate_full_disk(monkeypatch):
    usage = shutil.disk_usage(".")._replace(free=1 << 20)
    monkeypatch.setattr(backup_rotation.shutil, "disk_usage", lambda _: usage)


async def test_a_backup_holds_what_is_still_in_the_write_ahead_log(url, tmp_path):
    async with open_repository(url) as repository:
        await repository.save_batch(await build_earnings_batch(repository, 1, 3))
        get_backup_rotation(url, 7).rotate_backups(START_TIME)
    async with open_repository(f"sqlite:///{tmp_path}/backups/live.db.daily.20270115T080000Z.db") as restored:
        assert await get_wealth(restored, 1) == 43


@pytest.mark.parametrize("retention_days", [1, 3])
def test_a_backup_is_made_each_day_and_none_outlives_the_retention(url, retention_days):
    rotation, created_paths = get_backup_rotation(url, retention_days), set()
    for now in range(START_TIME, START_TIME + 9 * DAY_SECONDS // 2, CHECK_INTERVAL_SECONDS):
        rotation.rotate_backups(now)
        existing = rotation.list_backups()
        created_paths |= {backup.path for backup in existing}
        assert now - existing[-1].created_at <= DAY_SECONDS
        assert now + CHECK_INTERVAL_SECONDS - existing[0].created_at <= retention_days * DAY_SECONDS
    assert len(created_paths) == 5
    assert len(rotation.list_backups()) == retention_days


def test_only_its_own_files_are_deleted(url, tmp_path):
    rotation = get_backup_rotation(url, 7, tmp_path)
    kept = ["voidfarer-20200101-000000.db", "other.db.daily.20200101T000000Z.db", "live.db"]
    deleted = ["live.db.schema0001.20200101T000000Z.db", "live.db.daily.20270115T070000Z.db.partial"]
    for name in kept + deleted:
        (tmp_path / name).touch()
    rotation.rotate_backups(START_TIME)
    assert {path.name for path in tmp_path.iterdir()} == {*kept, "live.db.daily.20270115T080000Z.db"}


def test_with_backups_off_none_is_made_and_the_old_ones_still_expire(url):
    get_backup_rotation(url, 7).rotate_backups(START_TIME)
    rotation = get_backup_rotation(url, 0)
    rotation.rotate_backups(START_TIME + 2 * DAY_SECONDS)
    assert len(rotation.list_backups()) == 1
    rotation.rotate_backups(START_TIME + 7 * DAY_SECONDS)
    assert rotation.list_backups() == []


@pytest.mark.parametrize("failure", ["full disk", "corrupt database"])
def test_the_newest_backup_survives_while_no_new_one_can_be_made(url, monkeypatch, failure):
    rotation = get_backup_rotation(url, 7)
    rotation.rotate_backups(START_TIME)
    rotation.rotate_backups(START_TIME + DAY_SECONDS)
    if failure == "full disk":
        simulate_full_disk(monkeypatch)
    else:
        content = rotation.database_path.read_bytes()
        rotation.database_path.write_bytes(content[:8192].ljust(len(content), b"\xff"))
    with pytest.raises((OSError, sqlite3.DatabaseError)):
        rotation.rotate_backups(START_TIME + 20 * DAY_SECONDS)
    assert [path.name for path in rotation.directory.iterdir()] == ["live.db.daily.20270116T080000Z.db"]


async def test_a_migration_is_preceded_by_one_backup_of_the_old_schema(old_url, monkeypatch):
    rotation = get_backup_rotation(old_url, 7)
    with monkeypatch.context() as patch:
        patch.setattr(time, "time", lambda: START_TIME - 10 * 365 * DAY_SECONDS)
        rotation.back_up_before_migration()  # an earlier start, whose migration failed
    rotation.back_up_before_migration()
    [backup] = rotation.list_backups()
    async with open_repository(old_url):
        rotation.back_up_before_migration()
    assert rotation.list_backups() == [backup]
    with closing(sqlite3.connect(backup.path)) as database:
        assert database.execute("SELECT version_num FROM alembic_version").fetchall() == [("0001",)]


def test_a_migration_is_rejected_if_its_backup_fails(old_url, monkeypatch):
    simulate_full_disk(monkeypatch)
    with pytest.raises(DatabaseSetupError, match="VOIDFARER_BACKUP_DAYS=0"):
        get_backup_rotation(old_url, 7).back_up_before_migration()
    get_backup_rotation(old_url, 0).back_up_before_migration()
