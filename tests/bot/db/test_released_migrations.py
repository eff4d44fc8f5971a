"""The rows of each released database migrate on the database under test, which can be PostgreSQL."""

import gzip
from pathlib import Path

import pytest
from alembic import command
from sqlalchemy import MetaData, NullPool, create_engine, func, select

from bot.db.engine import _load_migration_config, create_database_engine, get_revision, prepare_database
from bot.db.journal_terms import BLOCK_SIZE
from bot.db.models import ENTITY_TABLE
from rules.entity import ENTITY_TYPES
from rules.flows import import_rule_modules

RELEASE_DIRECTORIES = sorted(Path(__file__).parents[2].joinpath("formats", "released").iterdir())


def copy_released_rows(connection, source_path):
    """Copy the SQLite file `source_path` at its own revision, and return its count of entities."""
    with create_engine(f"sqlite:///{source_path}", poolclass=NullPool).connect() as source:
        command.upgrade(_load_migration_config(connection), get_revision(source))
        metadata = MetaData()
        metadata.reflect(connection)
        for table in metadata.sorted_tables:
            if table.name != "alembic_version" and (rows := source.execute(table.select()).mappings().all()):
                connection.execute(table.insert(), list(map(dict, rows)))
        if "journal_index" not in metadata.tables:  # the migration indexes only full blocks
            journal = metadata.tables["journal"]
            last_entry = source.execute(journal.select().order_by(journal.c.number.desc())).mappings().first()
            unnumbered_entry = {name: value for name, value in last_entry.items() if name != "public_number"}
            numbers = range(last_entry["number"] + 1, last_entry["number"] + BLOCK_SIZE)
            connection.execute(journal.insert(), [unnumbered_entry | {"number": number} for number in numbers])
        return source.scalar(select(func.count()).select_from(ENTITY_TABLE))


@pytest.mark.parametrize("directory", RELEASE_DIRECTORIES, ids=lambda directory: directory.name)
async def test_released_rows_migrate_and_stay_readable(database_url, tmp_path, directory):
    import_rule_modules()
    source_path = tmp_path / "released.db"
    source_path.write_bytes(gzip.decompress((directory / "database.db.gz").read_bytes()))
    engine = create_database_engine(database_url, is_writer=True)
    try:
        async with engine.begin() as connection:
            released_count = await connection.run_sync(copy_released_rows, source_path)
        await prepare_database(database_url)
        async with engine.connect() as connection:
            rows = (await connection.execute(ENTITY_TABLE.select())).all()
    finally:
        await engine.dispose()
    assert len(rows) >= released_count > 20
    assert all(ENTITY_TYPES[row.kind].deserialize(row.body, row.version).id == row.id for row in rows if row.body)
