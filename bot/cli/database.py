"""`voidfarer backup`, `voidfarer move` and `voidfarer change-application`."""

import asyncio
import sys
from pathlib import Path

from bot.config import Settings, load_settings
from bot.db import backup
from bot.db.application import set_application
from bot.db.backup_rotation import get_backup_rotation
from bot.db.engine import DATABASE_ERRORS, format_database_error
from bot.db.repository import Repository


def run_backup(path: Path) -> None:
    """Back up the configured SQLite database to `path`. Exits with a one-line message on failure."""
    try:
        print(f"Backed up to {backup.create_backup(load_settings().get_database_url(), path)}")
    except DATABASE_ERRORS as error:
        sys.exit(f"No backup was made: {format_database_error(error)}")


def run_move(target_url: str) -> None:
    """Copy the configured SQLite database to `target_url`. Exits with a one-line message on failure."""
    try:
        campaign_count = asyncio.run(backup.copy_database(_back_up_before_migration(load_settings()), target_url))
    except DATABASE_ERRORS as error:
        sys.exit(f"Nothing was moved: {format_database_error(error)}")
    print(
        f"Campaigns copied: {campaign_count}. Point VOIDFARER_DATABASE_URL at the new database. "
        "Once that works, delete the old file and its backups: the bot no longer erases anything from them."
    )


def run_change_application(application_id: int) -> None:
    """Bind the configured database to `application_id`. Exits with a one-line message on failure."""

    async def save_application(url: str) -> None:
        repository = Repository(url)
        try:
            await repository.migrate_schema()
            await set_application(repository, application_id)
        finally:
            await repository.close()

    try:
        asyncio.run(save_application(_back_up_before_migration(load_settings())))
    except DATABASE_ERRORS as error:
        sys.exit(f"The application was not changed: {format_database_error(error)}")
    print(
        f"The database now belongs to application {application_id}. "
        "Each server finds its campaigns again when it invites that application."
    )


def _back_up_before_migration(settings: Settings) -> str:
    """Back up the configured database if opening it will migrate it, and return its URL."""
    url = settings.get_database_url()
    if backups := get_backup_rotation(url, settings.backup_days, settings.backup_directory):
        backups.back_up_before_migration()
    return url
