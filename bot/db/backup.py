"""Copies a whole database: a SQLite backup, or a transfer to PostgreSQL."""

import json
import re
import sqlite3
import time
from contextlib import closing
from pathlib import Path
from typing import Any

from sqlalchemy import func, select
from sqlmodel import SQLModel

from bot.db.engine import DatabaseSetupError, create_database_engine, parse_database_url, prepare_database
from bot.db.models import CAMPAIGN_TABLE

COPY_BATCH_SIZE = 500
_MAX_INT32 = 2**31 - 1
_JSON_ESCAPE = re.compile(r"\\\\|\\u0000")  # an escaped backslash is matched so that it is skipped


def get_sqlite_path(url: str) -> Path:
    """Return the path of the SQLite file at `url`.

    Raises DatabaseSetupError if `url` is not a SQLite URL or the file does not exist.
    """
    parsed_url = parse_database_url(url)
    if parsed_url.get_backend_name() != "sqlite":
        raise DatabaseSetupError("this command copies SQLite; for PostgreSQL, use pg_dump")
    if not (path := Path(parsed_url.database or "")).is_file():
        raise DatabaseSetupError(f"there is no database at {path}")
    return path


def create_backup(url: str, target: Path) -> Path:
    """Copy a consistent snapshot to `target`, a new file or a directory. Safe while the bot runs.

    Never overwrites a file or leaves a partial copy. Returns the path of the copy.
    """
    source = get_sqlite_path(url)
    if target.is_dir():
        target /= time.strftime("voidfarer-%Y%m%d-%H%M%S.db")
    if target.exists():
        raise FileExistsError(f"{target} exists already; name a new file or a directory")
    partial_path = target.with_name(f"{target.name}.partial")
    try:
        partial_path.write_bytes(b"")
        with closing(sqlite3.connect(source)) as connection:
            # Unlike a copy of the pages, this fails on a corrupt table and omits free space.
            connection.execute("VACUUM INTO ?", [str(partial_path.absolute())])
        return partial_path.rename(target)
    finally:
        partial_path.unlink(missing_ok=True)


async def copy_database(source_url: str, target_url: str) -> int:
    """Copy every row into an empty database, in one transaction. Returns the number of campaigns."""
    get_sqlite_path(source_url)
    source, target = (
        create_database_engine(url, is_writer=True, statement_timeout=False) for url in (source_url, target_url)
    )
    try:
        await prepare_database(source_url)
        await prepare_database(target_url)
        async with source.begin() as source_connection, target.begin() as target_connection:
            if await target_connection.scalar(select(CAMPAIGN_TABLE.c.id).limit(1)):
                raise DatabaseSetupError("the target holds campaigns already")
            await source_connection.exec_driver_sql("BEGIN")  # one snapshot for every table
            for table in SQLModel.metadata.sorted_tables:
                await target_connection.execute(table.delete())
                result = await source_connection.stream(select(table))
                async for rows in result.mappings().partitions(COPY_BATCH_SIZE):
                    await target_connection.execute(table.insert(), [_make_portable(dict(row)) for row in rows])
            return (await target_connection.execute(select(func.count()).select_from(CAMPAIGN_TABLE))).scalar_one()
    finally:
        await source.dispose()
        await target.dispose()


def _make_portable(row: dict[str, Any]) -> dict[str, Any]:
    """Replace the values that release 1.0.0 could import into SQLite and that PostgreSQL rejects."""
    row = {name: value.replace("\0", "\ufffd") if isinstance(value, str) else value for name, value in row.items()}
    # A NUL in a body would reach the `name` column when the body is next saved or restored by an undo.
    if row.get("body"):
        row["body"] = _replace_escaped_nuls(row["body"])
    if "\\u0000" in (row.get("restore") or ""):
        records = json.loads(row["restore"])
        row["restore"] = json.dumps(
            [record | {"body": record["body"] and _replace_escaped_nuls(record["body"])} for record in records]
        )
    if "day" in row:
        row["day"] = max(-_MAX_INT32, min(row["day"], _MAX_INT32))
    return row


def _replace_escaped_nuls(document: str) -> str:
    return _JSON_ESCAPE.sub(lambda escape: "\\ufffd" if escape[0] == "\\u0000" else escape[0], document)
