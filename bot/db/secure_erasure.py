"""Removing the copies of erased data that SQLite leaves in its files.

`secure_delete` zeroes deleted rows, but old pages stay in the write-ahead log until it is truncated, and rebalancing a
b-tree can leave a copy of a row in a page's unused space until VACUUM rewrites the file.
"""

from sqlalchemy import Connection, select
from sqlalchemy.dialects.sqlite import insert

from bot.db.models import SETTING_TABLE

_SETTING_KEY = "vacuum_pending"
REQUEST_VACUUM = insert(SETTING_TABLE).values(key=_SETTING_KEY, value="1").on_conflict_do_nothing()


def vacuum_if_requested(connection: Connection, max_bytes: int | None = None) -> bool:
    """Run a requested VACUUM unless the database exceeds `max_bytes`. Returns whether it ran."""
    if not connection.scalar(select(SETTING_TABLE.c.value).where(SETTING_TABLE.c.key == _SETTING_KEY)):
        return False
    size = connection.exec_driver_sql("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
    if size.scalar_one() > (max_bytes or float("inf")):
        return False
    connection.exec_driver_sql("VACUUM")
    connection.execute(SETTING_TABLE.delete().where(SETTING_TABLE.c.key == _SETTING_KEY))
    connection.commit()
    return True


def truncate_wal(connection: Connection) -> bool:
    """Empty the write-ahead log. Returns False if a reader of an older snapshot prevents it."""
    busy_timeout = connection.exec_driver_sql("PRAGMA busy_timeout").scalar_one()
    connection.exec_driver_sql("PRAGMA busy_timeout=100")  # every guild's writes wait meanwhile
    try:
        return not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar_one()
    finally:
        connection.exec_driver_sql(f"PRAGMA busy_timeout={busy_timeout}")
