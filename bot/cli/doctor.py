"""`voidfarer doctor`: read-only checks of a host's set-up."""

import asyncio
import os
import shutil
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import discord
from sqlalchemy import URL, Connection, NullPool, create_engine, inspect, text

from bot.config import Settings, load_settings
from bot.core.permissions import PERMISSIONS
from bot.core.retry import TRANSIENT_ERRORS, describe_error
from bot.db.application import SELECT_APPLICATION_ID, ApplicationMismatchError
from bot.db.backup_rotation import DAY_SECONDS, MIN_FREE_BYTES, BackupRotation, get_backup_rotation
from bot.db.engine import (
    DATABASE_ERRORS,
    DatabaseSetupError,
    create_database_engine,
    format_database_error,
    get_revision,
    needs_migration,
    parse_database_url,
)
from bot.db.models import SETTING_TABLE

TIMEOUT_SECONDS = 15


@dataclass(frozen=True, slots=True)
class Diagnostic:
    """The result of one check of `subject`."""

    status: Literal["ok", "warning", "problem"]  # a problem stops the bot from working
    subject: str
    message: str


def run_doctor() -> None:
    """Print one line for each diagnostic, and exit with status 1 if any is a problem."""
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    diagnostics = asyncio.run(collect_diagnostics(load_settings()))
    for diagnostic in diagnostics:
        print(f"{diagnostic.status:<8}{diagnostic.subject}: {diagnostic.message}")
    sys.exit(int(any(diagnostic.status == "problem" for diagnostic in diagnostics)))


async def collect_diagnostics(settings: Settings) -> list[Diagnostic]:
    """Check the token, application, database, disk space and backups of `settings`. Modifies nothing."""
    application_id, diagnostics = await _check_discord(settings.get_token())
    url = settings.get_database_url(create_directory=False)
    try:
        if backups := get_backup_rotation(url, settings.backup_days, settings.backup_directory):
            diagnostics += _check_disk_space(backups)
            diagnostics.append(_check_backups(backups))
            diagnostics += _check_sqlite(backups.database_path, application_id, is_default=not settings.database_url)
        else:
            diagnostics += await _check_postgresql(url, application_id)
    except DATABASE_ERRORS as error:
        diagnostics.append(
            Diagnostic("problem", "Database", f"{format_database_error(error)}. Check VOIDFARER_DATABASE_URL.")
        )
    return diagnostics


async def _check_discord(token: str) -> tuple[int | None, list[Diagnostic]]:
    """Return the id of the application of `token`, if it is known, and the diagnostics. Uses no gateway login."""
    if not token:
        return None, [Diagnostic("problem", "Token", "DISCORD_TOKEN is not set. Put it in the environment or in .env.")]
    try:
        async with discord.Client(intents=discord.Intents.none()) as client, asyncio.timeout(TIMEOUT_SECONDS):
            await client.login(token)
            _, _, limit = await client.http.get_bot_gateway()
    except discord.LoginFailure, ValueError:  # aiohttp raises ValueError for a line break in the token
        message = "Discord rejected DISCORD_TOKEN. Reset it on the developer portal's Bot page, and use the new one."
        return None, [Diagnostic("problem", "Token", message)]
    except (discord.HTTPException, *TRANSIENT_ERRORS) as error:
        message = f"Discord cannot be reached ({describe_error(error)}). Check the network, or try again later."
        return None, [Diagnostic("problem", "Token", message)]
    assert client.application
    message = f"Accepted. {limit['remaining']} of today's {limit['total']} logins remain."
    if limit["remaining"] < limit["total"] / 2:
        diagnostic = Diagnostic("warning", "Token", f"{message} Look in the bot's log for repeated restarts.")
    else:
        diagnostic = Diagnostic("ok", "Token", message)
    return client.application.id, [diagnostic, *_check_application(client.application)]


def _check_application(application: discord.AppInfo) -> Iterator[Diagnostic]:
    invite_url = discord.utils.oauth_url(application.id, permissions=PERMISSIONS)
    yield Diagnostic("ok", "Application", f"{application.name} ({application.id}). Invite it with {invite_url}")
    if application.interactions_endpoint_url:
        message = "Commands go to its Interactions Endpoint URL. Clear that on the portal's General Information page."
        yield Diagnostic("problem", "Application", message)
    if application.bot_require_code_grant:
        message = "The invite link will fail. Turn off Requires OAuth2 Code Grant on the portal's Bot page."
        yield Diagnostic("problem", "Application", message)


def _check_sqlite(path: Path, application_id: int | None, *, is_default: bool) -> list[Diagnostic]:
    directory = _find_existing_path(path.parent) if is_default else path.parent  # the bot creates only the default
    if not (directory.is_dir() and os.access(directory, os.W_OK)):
        raise DatabaseSetupError(f"{directory} must be a directory that this user can write to")
    if not path.exists():
        return [Diagnostic("ok", "Database", f"{path} does not exist yet. The bot creates it at its first start.")]
    if not os.access(path, os.R_OK | os.W_OK):
        raise DatabaseSetupError(f"this user must be able to read and write {path}")
    # Opening a closed database with mode=ro would leave -wal and -shm files behind.
    mode = {"mode": "ro"} if Path(f"{path}-wal").exists() else {"immutable": "1"}
    url = URL.create("sqlite", database=path.as_uri(), query={"uri": "true", **mode})
    with create_engine(url, poolclass=NullPool).connect() as connection:
        if connection.exec_driver_sql("PRAGMA quick_check(1)").scalar() != "ok":
            return [Diagnostic("problem", "Database", f"{path} is damaged. Stop the bot and restore a backup.")]
        return [Diagnostic("ok", "Database", f"SQLite at {path}."), *_check_schema(connection, application_id)]


async def _check_postgresql(url: str, application_id: int | None) -> list[Diagnostic]:
    engine = create_database_engine(url, is_writer=False)
    try:
        async with engine.connect() as connection:
            query = (
                "SELECT pg_size_pretty(pg_database_size(current_database())),"
                " current_setting('transaction_read_only') = 'off' AND has_schema_privilege(current_schema(), 'CREATE')"
            )
            size, is_writable = (await connection.execute(text(query))).one()
            schema_diagnostics = await connection.run_sync(_check_schema, application_id)
    finally:
        await engine.dispose()
    location = f"PostgreSQL at {parse_database_url(url).host or 'the default host'}"
    if is_writable:
        diagnostic = Diagnostic("ok", "Database", f"{location}.")
    else:
        message = f"{location} is read-only for this user. Connect to the primary server, as the database's owner."
        diagnostic = Diagnostic("problem", "Database", message)
    return [
        diagnostic,
        *schema_diagnostics,
        Diagnostic("ok", "Disk space", f"The database takes {size}. Check the free space on its server."),
        Diagnostic(
            "warning", "Backups", "The bot does not back up PostgreSQL. Use your provider's backups or pg_dump."
        ),
    ]


def _check_schema(connection: Connection, application_id: int | None) -> list[Diagnostic]:
    revision = get_revision(connection)
    try:
        is_outdated = needs_migration(revision)
    except DatabaseSetupError as error:
        return [Diagnostic("problem", "Migration", f"The database cannot be used: {error}.")]
    state = "The bot migrates the database at its next start." if is_outdated else "The schema is up to date."
    diagnostics = [Diagnostic("ok", "Migration", state)]
    stored_id = connection.scalar(SELECT_APPLICATION_ID) if inspect(connection).has_table(SETTING_TABLE.name) else None
    if stored_id and application_id and int(stored_id) != application_id:
        diagnostics.append(
            Diagnostic("problem", "Database", str(ApplicationMismatchError(int(stored_id), application_id)))
        )
    return diagnostics


def _find_existing_path(path: Path) -> Path:
    """Return `path` or its nearest ancestor that exists."""
    return next(candidate for candidate in (path, *path.absolute().parents) if candidate.exists())


def _check_disk_space(backups: BackupRotation) -> Iterator[Diagnostic]:
    free_bytes = shutil.disk_usage(_find_existing_path(backups.database_path)).free
    message = f"{free_bytes >> 20:,} MiB free for the database."
    if free_bytes < MIN_FREE_BYTES:
        yield Diagnostic("problem", "Disk space", f"{message} Free some space, or actions will soon fail to save.")
    else:
        yield Diagnostic("ok", "Disk space", message)
    missing_count = max(1, backups.retention_days + 1 - len(backups.list_backups()))
    required_bytes = missing_count * backups.get_database_size() + MIN_FREE_BYTES
    if backups.retention_days and shutil.disk_usage(_find_existing_path(backups.directory)).free < required_bytes:
        message = f"Backups need {required_bytes >> 20:,} MiB free in {backups.directory}."
        yield Diagnostic("warning", "Disk space", f"{message} Free some space, or lower VOIDFARER_BACKUP_DAYS.")


def _check_backups(backups: BackupRotation) -> Diagnostic:
    if not backups.retention_days:
        return Diagnostic(
            "warning", "Backups", "VOIDFARER_BACKUP_DAYS is 0. Raise it, or run `voidfarer backup` yourself."
        )
    directory = _find_existing_path(backups.directory)
    if not (directory.is_dir() and os.access(directory, os.W_OK)):
        message = f"{backups.directory} cannot be written. Set VOIDFARER_BACKUP_DIRECTORY to a directory that can."
        return Diagnostic("problem", "Backups", message)
    if not (existing_backups := backups.list_backups()):
        status: Literal["ok", "warning"] = "warning" if backups.database_path.exists() else "ok"
        return Diagnostic(status, "Backups", f"None yet in {backups.directory}. The bot makes one when it starts.")
    age_seconds = time.time() - existing_backups[-1].created_at
    message = f"The last one is {age_seconds / 3600:.0f} h old: {existing_backups[-1].path}."
    if age_seconds > DAY_SECONDS + 3600:
        return Diagnostic("warning", "Backups", f"{message} Start the bot, or look in its log for a failed backup.")
    return Diagnostic("ok", "Backups", message)
