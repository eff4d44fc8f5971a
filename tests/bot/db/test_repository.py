import asyncio
import sqlite3
from random import Random

import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy.exc import IntegrityError
from sqlmodel import SQLModel

from bot.db import backup, journal
from bot.db.engine import SCHEMA_REVISION, DatabaseSetupError, _load_migration_config, get_revision
from bot.db.pool import create_connection_pool
from bot.db.records import MAX_UNDO_DEPTH, ChannelScope, WriteBatch
from bot.db.repository import Repository
from rules.dice import Dice
from rules.flows import Scene
from rules.game import Game
from rules.snapshot import Query
from tests.support.database import insert_campaign
from tests.support.postgres import create_temporary_database, requires_postgres
from tests.support.repositories import build_earnings_batch, get_wealth


async def test_migrations_match_models_and_schema_revision(database_url):
    def migrate_and_compare(connection):
        command.upgrade(_load_migration_config(connection), "head")
        context = MigrationContext.configure(connection)
        return get_revision(connection), compare_metadata(context, SQLModel.metadata)

    pool = create_connection_pool(database_url, is_writer=True)
    revision, differences = await pool.run_function(migrate_and_compare)
    await pool.close_connections()
    assert revision == SCHEMA_REVISION
    assert differences == []


async def test_conflicting_write_fails_without_affecting_others_in_transaction(repository):
    max_guild_id = 2**63 - 1
    for guild_id in 1, max_guild_id:
        await insert_campaign(repository, guild_id)
    batches = [
        await build_earnings_batch(repository, 1, 1),
        await build_earnings_batch(repository, 1, 10),
        await build_earnings_batch(repository, max_guild_id, 100),
    ]
    results = await asyncio.gather(*map(repository.save_batch, batches), return_exceptions=True)
    assert [type(result) for result in results] == [type(None), IntegrityError, type(None)]
    assert [await get_wealth(repository, 1), await get_wealth(repository, max_guild_id)] == [41, 140]


async def test_old_journal_entries_are_kept_without_undo_data(repository):
    campaign_id = await insert_campaign(repository, 1)
    for _ in range(2 * MAX_UNDO_DEPTH - 1):
        await repository.save_batch(await build_earnings_batch(repository, 1, 1))
    assert len(await repository.list_journal_entries(campaign_id, 1000)) == 2 * MAX_UNDO_DEPTH
    assert len(await repository.list_journal_entries(campaign_id, 1000, undoable_only=True)) == MAX_UNDO_DEPTH


async def test_database_from_newer_release_is_rejected_unmodified(tmp_path):
    path = tmp_path / "newer.db"
    with sqlite3.connect(path) as connection:
        connection.executescript(
            "CREATE TABLE alembic_version (version_num); INSERT INTO alembic_version VALUES ('9999')"
        )
    connection.close()
    original_bytes = path.read_bytes()
    with pytest.raises(DatabaseSetupError, match="newer release"):
        await Repository(f"sqlite:///{path}").migrate_schema()
    assert path.read_bytes() == original_bytes


@requires_postgres
async def test_database_moves_to_postgresql_only_if_target_is_empty(tmp_path):
    source_url = f"sqlite:///{tmp_path}/old.db"
    source = Repository(source_url)
    await source.migrate_schema()
    await insert_campaign(source, 7)
    await source.save_batch(await build_earnings_batch(source, 7, 3))
    await source.close()
    async with create_temporary_database() as url:
        assert await backup.copy_database(source_url, url) == 1
        with pytest.raises(DatabaseSetupError, match="holds campaigns already"):
            await backup.copy_database(source_url, url)
        target = Repository(url)
        await target.save_batch(await build_earnings_batch(target, 7, 1))
        assert await get_wealth(target, 7) == 44
        await target.close()


async def test_cached_names_reflect_writes_from_any_process(repository, database_url):
    async def add_and_count_scenes(connection, new_titles=None):
        loaded_campaign, batch, query = (
            await connection.load_campaign(ChannelScope(1, (1, 1, 0))),
            WriteBatch(),
            Query(Scene.kind, with_bodies=False),
        )
        await connection.load_missing(loaded_campaign, query)
        game = Game(loaded_campaign.snapshot, Dice())
        for title in new_titles or ():
            game.entities.add(Scene(title=title))
        count = len(game.entities.get_names(Scene))
        journal.record_action(batch, loaded_campaign, game, "Scenes")
        await connection.save_batch(batch)
        return count

    await insert_campaign(repository, 1)
    await add_and_count_scenes(repository, map(str, range(150)))
    assert [
        await add_and_count_scenes(repository),
        await add_and_count_scenes(repository, ["ours"]),
        await add_and_count_scenes(repository),
    ] == [150, 151, 151]
    other_repository = Repository(database_url)
    await add_and_count_scenes(other_repository, ["theirs"])
    await other_repository.close()
    await repository.save_batch(await build_earnings_batch(repository, 1, 1))
    assert await add_and_count_scenes(repository) == 152


async def test_sql_name_ranking_matches_in_memory_ranking(repository):
    random = Random(7)

    def generate_word(max_length):
        return "".join(random.choices("abé%", k=random.randint(1, max_length)))

    await insert_campaign(repository, 1)
    loaded_campaign, batch = await repository.load_campaign(ChannelScope(1, (1, 1, 0))), WriteBatch()
    game = Game(loaded_campaign.snapshot, Dice())
    newest_first = [game.entities.add(Scene(title=generate_word(8))).title for _ in range(60)][::-1]
    journal.record_action(batch, loaded_campaign, game, "Scenes")
    await repository.save_batch(batch)
    for _ in range(40):
        query = Query(
            Scene.kind, limit=45, preferred_texts=tuple(generate_word(3) for _ in range(random.randint(1, 5)))
        )
        await repository.load_missing(loaded_campaign, query)
        assert [*loaded_campaign.snapshot.query_results[query].names.values()] == sorted(
            newest_first, key=query.rank_name
        )[:45]
