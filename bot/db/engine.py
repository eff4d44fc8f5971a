"""Creates database engines and runs schema migrations."""

import asyncio
import logging
import sqlite3
from pathlib import Path
from typing import TYPE_CHECKING, Any

from asyncpg.exceptions import InterfaceError, PostgresError
from sqlalchemy import URL, Column, Connection, Engine, MetaData, String, Table, create_engine, event, inspect, make_url
from sqlalchemy.exc import ArgumentError, OperationalError, SQLAlchemyError
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from bot.db import postgresql
from bot.db.models import ENTITY_TABLE
from bot.db.secure_erasure import vacuum_if_requested

if TYPE_CHECKING:
    from alembic.config import Config

log = logging.getLogger(__name__)

# The newest file in `migrations/versions`. Alembic takes 10 MB, so it is imported only for another revision.
SCHEMA_REVISION = "0005"
_VERSION_TABLE = Table("alembic_version", MetaData(), Column("version_num", String(32), primary_key=True))
READER_COUNT = 4  # connections
_DRIVERS = {"sqlite": "sqlite+aiosqlite", "postgresql": "postgresql+asyncpg", "postgres": "postgresql+asyncpg"}
_SQLITE_CONNECT_ARGUMENTS = {"cached_statements": 48}  # each length of an IN list is another statement
_MIGRATION_LOCK_KEY = 0x766F6964  # arbitrary, but must be the same in every process
_MAX_CONNECTION_AGE_SECONDS = 200  # NAT gateways silently drop connections that are idle for four minutes


class DatabaseSetupError(Exception):
    """The database's URL, schema version or content prevents its use. The message gives the reason."""


DATABASE_ERRORS = (
    DatabaseSetupError,
    postgresql.InvalidUrlParameterError,
    SQLAlchemyError,
    PostgresError,
    InterfaceError,
    sqlite3.Error,
    OSError,
)
"""Every exception type of database access. While connecting, driver errors are not wrapped by SQLAlchemy."""


def parse_database_url(url: str) -> URL:
    """Parse `url` and set its async driver, which the URLs of hosting providers omit.

    Raises DatabaseSetupError for an unsupported backend or a SQLite URL without a file.
    """
    try:
        parsed_url = make_url(url.strip())
    except ArgumentError:  # its message can quote part of the password
        raise DatabaseSetupError(
            "its URL cannot be parsed; percent-encode any special characters in a password"
        ) from None
    if (backend := parsed_url.get_backend_name()) not in _DRIVERS:
        raise DatabaseSetupError(f"it must be SQLite or PostgreSQL, not {backend}")
    if backend == "sqlite" and parsed_url.database in (None, "", ":memory:"):
        raise DatabaseSetupError("a SQLite URL needs a file, as in sqlite:////data/voidfarer.db")
    return parsed_url.set(drivername=_DRIVERS[backend])


def create_database_engine(url: str, *, is_writer: bool, statement_timeout: bool = True) -> AsyncEngine:
    """Return an engine with one connection if `is_writer`, or else with a few for reads that open no transaction.

    With `statement_timeout`, a PostgreSQL statement raises TimeoutError after `postgresql.TIMEOUT_SECONDS`.
    """
    parsed_url, options = parse_database_url(url), _get_engine_options(is_writer=is_writer)
    if parsed_url.get_backend_name() == "sqlite":
        engine = create_async_engine(parsed_url, connect_args=_SQLITE_CONNECT_ARGUMENTS, **options)
        event.listen(engine.sync_engine, "connect", _set_sqlite_pragmas)
        return engine
    parsed_url, arguments = postgresql.split_url(parsed_url)
    if statement_timeout:
        arguments["command_timeout"] = postgresql.TIMEOUT_SECONDS
        arguments["connection_class"] = postgresql.WriterConnection if is_writer else postgresql.TerminatingConnection
    engine = create_async_engine(
        parsed_url, connect_args=arguments, pool_recycle=_MAX_CONNECTION_AGE_SECONDS, **options
    )
    event.listen(engine.sync_engine, "handle_error", postgresql.invalidate_pool_on_timeout)
    return engine


def create_sqlite_engine(url: str, *, is_writer: bool) -> Engine:
    """Like `create_database_engine` for a SQLite `url`, but with the blocking driver, for use on worker threads."""
    parsed_url, options = parse_database_url(url).set(drivername="sqlite"), _get_engine_options(is_writer=is_writer)
    engine = create_engine(parsed_url, connect_args=_SQLITE_CONNECT_ARGUMENTS, **options)
    event.listen(engine, "connect", _set_sqlite_pragmas)
    return engine


def _get_engine_options(*, is_writer: bool) -> dict[str, Any]:
    # Errors are logged, and their parameters would put a campaign's secrets in the log.
    options: dict[str, Any] = {"max_overflow": 0, "hide_parameters": True}
    if is_writer:
        return options | {"pool_size": 1, "pool_reset_on_return": None}
    return options | {"pool_size": READER_COUNT, "isolation_level": "AUTOCOMMIT", "skip_autocommit_rollback": True}


def _set_sqlite_pragmas(connection: Any, _record: object) -> None:
    cursor = connection.cursor()
    cursor.execute("PRAGMA synchronous=FULL")
    cursor.execute("PRAGMA secure_delete=ON")  # overwrite purged data in the file
    # In KiB; every write invalidates the readers' page caches anyway
    cursor.execute("PRAGMA cache_size=-500")
    cursor.close()


def _load_migration_config(connection: Connection | None = None) -> Config:
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    return config


def needs_migration(revision: str | None) -> bool:
    """Return whether schema `revision` is out of date. Raises DatabaseSetupError if `revision` is unknown."""
    if revision in (None, SCHEMA_REVISION):
        return revision is None
    from alembic.script import ScriptDirectory

    scripts = ScriptDirectory.from_config(_load_migration_config())
    if revision not in {script.revision for script in scripts.walk_revisions()}:
        raise DatabaseSetupError("a newer release of Voidfarer wrote it, so upgrade the bot or restore an older backup")
    return True


def get_revision(connection: Connection) -> str | None:
    """Return the schema revision, or None for a database without tables."""
    return connection.scalar(_VERSION_TABLE.select()) if inspect(connection).has_table(_VERSION_TABLE.name) else None


async def require_current_schema(url: str) -> None:
    """Raise DatabaseSetupError unless the database at `url` exists and needs no migration. Changes nothing."""
    parsed_url = parse_database_url(url)
    if parsed_url.get_backend_name() == "sqlite" and not await asyncio.to_thread(
        Path(parsed_url.database or "").is_file
    ):
        raise DatabaseSetupError(f"there is no database at {parsed_url.database}")
    engine = create_database_engine(url, is_writer=False)
    try:
        async with engine.connect() as connection:
            revision = await connection.run_sync(get_revision)
    finally:
        await engine.dispose()
    if needs_migration(revision):
        raise DatabaseSetupError("an earlier release wrote the database, so start the bot once to migrate it")


async def prepare_database(url: str) -> None:
    """Migrate, and run a postponed VACUUM. The connection has no statement timeout, since both can take long."""
    engine = create_database_engine(url, is_writer=True, statement_timeout=False)
    try:
        async with engine.begin() as connection:
            await connection.run_sync(run_migrations)
        if engine.dialect.name == "sqlite":
            try:
                async with engine.connect() as connection:
                    await connection.run_sync(vacuum_if_requested)
            except OperationalError as error:  # such as a full disk; it stays requested
                log.warning("VACUUM failed: %s", format_database_error(error))
    finally:
        await engine.dispose()


def run_migrations(connection: Connection) -> None:
    """Create or upgrade the schema in one transaction, one process at a time."""
    is_sqlite = connection.dialect.name == "sqlite"
    if not is_sqlite:
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK_KEY})")
    is_outdated = needs_migration(get_revision(connection))
    if is_sqlite:
        connection.exec_driver_sql("PRAGMA journal_mode=WAL")
        # Python's driver opens no transaction for CREATE.
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    if is_outdated and get_revision(connection) is None:  # read again, now that the write lock is held
        ENTITY_TABLE.metadata.create_all(connection, checkfirst=False)
        _VERSION_TABLE.create(connection, checkfirst=True)
        connection.execute(_VERSION_TABLE.insert().values(version_num=SCHEMA_REVISION))
    elif is_outdated:
        from alembic import command

        command.upgrade(_load_migration_config(connection), "head")
    # A database that can be read but not written must fail now, not at the first action.
    connection.exec_driver_sql("UPDATE alembic_version SET version_num = version_num")


def format_database_error(error: Exception) -> str:
    """Return the first line of the driver's message for `error`, or the error's type name."""
    if isinstance(error, TimeoutError):
        return "the server did not answer within the timeout"
    return (str(getattr(error, "orig", None) or error) or type(error).__name__).splitlines()[0]
