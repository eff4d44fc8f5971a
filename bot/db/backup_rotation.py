"""Automatic backups of a SQLite database: one a day and one before each migration, deleted after a retention period."""

import asyncio
import errno
import logging
import re
import shutil
import time
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import URL, NullPool, create_engine

from bot.config import DEFAULT_BACKUP_DAYS
from bot.db.backup import create_backup
from bot.db.engine import (
    DATABASE_ERRORS,
    DatabaseSetupError,
    format_database_error,
    get_revision,
    needs_migration,
    parse_database_url,
)

log = logging.getLogger(__name__)

DAY_SECONDS = 24 * 3600
CHECK_INTERVAL_SECONDS = 600
MIN_FREE_BYTES = 64 << 20  # must remain free after a backup


@dataclass(frozen=True, order=True, slots=True)
class Backup:
    """A backup file, ordered by its Unix time `created_at`."""

    created_at: float
    path: Path
    label: str  # "daily", or "schema" and the revision that it has


@dataclass(frozen=True, slots=True)
class BackupRotation:
    """The automatic backups of `database_path` in `directory`. Its synchronous methods block on the disk."""

    database_path: Path
    directory: Path
    retention_days: int  # 0 turns backups off

    def list_backups(self, suffix: str = ".db") -> list[Backup]:
        """Return this database's automatic backups, oldest first. Files with other names are never touched."""
        pattern = rf"{re.escape(self.database_path.name)}\.(daily|schema\w+)\.(\d{{8}}T\d{{6}}Z){re.escape(suffix)}"
        return sorted(
            Backup(datetime.fromisoformat(match[2]).timestamp(), path, match[1])
            for path in self.directory.glob("*")
            if (match := re.fullmatch(pattern, path.name))
        )

    def get_database_size(self) -> int:
        """Return the bytes in the database file and its write-ahead log, which bound the size of a backup."""
        paths = self.database_path, Path(f"{self.database_path}-wal")
        return sum(path.stat().st_size for path in paths if path.exists())

    def back_up_before_migration(self) -> None:
        """Back up the database if it has an older schema. Raises DatabaseSetupError if that backup fails."""
        if not (self.retention_days and self.database_path.exists()):
            return
        with create_engine(self._get_url(), poolclass=NullPool).connect() as connection:
            revision = get_revision(connection)
        if revision is None or not needs_migration(revision):
            return
        label = f"schema{revision}"
        try:
            path = self._create_backup(label, time.time())
        except DATABASE_ERRORS as error:
            raise DatabaseSetupError(
                f"the backup before its migration failed ({format_database_error(error)}); "
                f"make room in {self.directory}, or set VOIDFARER_BACKUP_DAYS=0 to migrate without one"
            ) from error
        for backup in self.list_backups():  # a migration that fails at every restart must not fill the disk
            if backup.label == label and backup.path != path:
                backup.path.unlink()

    def rotate_backups(self, now: float) -> None:
        """Make the daily backup if it is due at `now`, and delete the expired ones.

        If the backup fails, the error is raised and the newest backup is kept: the database may be damaged.
        """
        for partial_backup in self.list_backups(".db.partial"):  # left by a killed process
            partial_backup.path.unlink()
        # Backups made before they were turned off still expire.
        cutoff = now + CHECK_INTERVAL_SECONDS - (self.retention_days or DEFAULT_BACKUP_DAYS) * DAY_SECONDS
        backups = self.list_backups()
        expired = [backup for backup in backups if backup.created_at <= cutoff]
        is_due = not any(max(cutoff, now - DAY_SECONDS) < backup.created_at <= now for backup in backups)
        try:
            if self.retention_days and is_due:
                self._create_backup("daily", now)
        except DATABASE_ERRORS:
            expired = [backup for backup in expired if backup != backups[-1]]
            raise
        finally:
            for backup in expired:
                backup.path.unlink()

    async def run_forever(self) -> None:
        """Call `rotate_backups` in a thread every CHECK_INTERVAL_SECONDS, and log its failures."""
        while True:
            try:
                await asyncio.to_thread(self.rotate_backups, time.time())
            except DATABASE_ERRORS as error:
                log.error("The daily backup to %s failed: %s", self.directory, format_database_error(error))
            await asyncio.sleep(CHECK_INTERVAL_SECONDS)

    def _get_url(self) -> URL:
        return URL.create("sqlite", database=str(self.database_path))

    def _create_backup(self, label: str, now: float) -> Path:
        self.directory.mkdir(parents=True, exist_ok=True)
        if shutil.disk_usage(self.directory).free < self.get_database_size() + MIN_FREE_BYTES:
            raise OSError(errno.ENOSPC, "Not enough free disk space")
        timestamp = datetime.fromtimestamp(now, UTC).strftime("%Y%m%dT%H%M%SZ")
        path = self.directory / f"{self.database_path.name}.{label}.{timestamp}.db"
        if not path.exists():
            create_backup(self._get_url().render_as_string(), path)
            log.info("Backed up to %s", path)
        return path


def get_backup_rotation(url: str, retention_days: int, directory: Path | None = None) -> BackupRotation | None:
    """Return the rotation for `url`, or None for PostgreSQL. `directory` defaults to `backups` beside the database."""
    parsed_url = parse_database_url(url)
    if parsed_url.get_backend_name() != "sqlite":
        return None
    database_path = Path(parsed_url.database or "").absolute()
    return BackupRotation(database_path, directory or database_path.with_name("backups"), retention_days)
