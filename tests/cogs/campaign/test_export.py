"""Snapshots, scheduling and file sizes of `/campaign export`."""

import asyncio
import io
import random
import zipfile

import pytest

from bot.db.read_transaction import JournalExportRow, open_campaign_reader
from bot.export import file_jobs
from bot.export.archive.writer import ArchiveWriter
from bot.export.document_files import DocumentWriter
from bot.export.file_jobs import FileJobs, JobType
from bot.export.writers import load_entity_index
from cogs.campaign import export_views
from rules.errors import UserError
from rules.snapshot import Query
from rules.treasure import creation
from rules.treasure.generator import TreasureRequest
from rules.treasure.models import TreasureItem
from rules.unit_of_work import UnitOfWork
from tests.support.archives import parse_archive
from tests.support.documents import render_gazetteer
from tests.support.features import load_registry


async def add_items(harness, item_count):
    return await harness.edit_game(lambda game: creation.grant_treasure(game, TreasureRequest(), item_count))


async def get_campaign_id(harness):
    return (await harness._load_campaign()).campaign_id


async def test_a_snapshot_does_not_see_later_commits(harness):
    await harness.create_crew(1)
    await add_items(harness, 250)
    expected = parse_archive((await harness.export_campaign())[1])
    async with open_campaign_reader(harness.bot.repository, await get_campaign_id(harness)) as snapshot:
        batches = snapshot.read_entities()
        entity_rows = await anext(batches)
        await harness.edit_game(
            lambda game: [game.entities.remove(item) for item in game.entities.find_all(TreasureItem)]
        )
        entity_rows += [row async for batch in batches for row in batch]
        log_rows = [row async for batch in snapshot.read_log_entries() for row in batch]
    assert [row.id for row in entity_rows] == [line["body"]["id"] for line in expected if "thing" in line]
    assert sum(row.kind == TreasureItem.kind for row in entity_rows) == 250
    assert [row.title for row in log_rows] == [line["title"] for line in expected if "title" in line]
    assert not any(
        line.get("thing") == TreasureItem.kind for line in parse_archive((await harness.export_campaign())[1])
    )


async def test_the_index_answers_queries_as_the_database_does(harness):
    await harness.create_crew(2)
    items = await add_items(harness, 30)
    loaded_campaign = await harness._load_campaign()
    index_snapshot = (
        (await load_entity_index(harness.bot.repository, loaded_campaign.campaign_id)).create_game().entities.snapshot
    )
    for query in [
        Query(""),
        Query(TreasureItem.kind, offset=5, limit=10),
        Query(TreasureItem.kind, parent=items[0].get_index_fields().parent, public=True),
        Query(TreasureItem.kind, ids=frozenset({items[3].id, items[9].id, "missing"}), with_bodies=False),
        Query(TreasureItem.kind, preferred_texts=(items[4].name,)),
    ]:
        await harness.bot.repository.load_missing(loaded_campaign, query)
        index_snapshot.load_missing(query)
        actual, expected = index_snapshot.query_results[query], loaded_campaign.snapshot.query_results[query]
        assert (list(actual.names.items()), actual.total) == (list(expected.names.items()), expected.total)


async def test_the_gazetteers_lookups_scan_a_bounded_number_of_rows(harness, monkeypatch):
    """Each item looks up the flagship among all loaded rows, which is quadratic if all items stay loaded."""
    await harness.create_crew(1)
    await add_items(harness, 300)
    index, scanned_row_counts = await load_entity_index(harness.bot.repository, await get_campaign_id(harness)), []
    list_preloaded = UnitOfWork.list_preloaded

    def record_scan(entities, entity_type):
        scanned_row_counts.append(len(entities.snapshot.rows))
        return list_preloaded(entities, entity_type)

    monkeypatch.setattr(UnitOfWork, "list_preloaded", record_scan)
    document = render_gazetteer(load_registry(), index, include_secrets=False)
    assert document.partition("## Treasure and equipment")[2].count("\n### ") == 300
    assert max(scanned_row_counts) < 50


async def test_the_server_can_act_while_its_gazetteer_is_rendered(harness, monkeypatch):
    await harness.create_crew(1)
    lock_states = []

    async def record_lock_state(steps):
        lock_states.append(harness.bot.executor._queues[harness.guild.id].action_lock.locked())
        await file_jobs.run_steps(steps)

    monkeypatch.setattr("bot.export.writers.run_steps", record_lock_state)
    for export_format in "campaign", "gm", "players":
        await harness.export_campaign(what=export_format)
    assert set(lock_states) == {False}


async def test_repeated_requests_do_not_take_the_slots_of_a_gm_or_another_server():
    jobs, release, started_jobs = FileJobs(), asyncio.Event(), []

    async def run_job(*job):
        async with jobs.acquire_slot(*job):
            started_jobs.append(job)
            await release.wait()

    repeated_jobs = [(JobType.PLAYER_EXPORT, 1, user_id) for user_id in range(6)]
    other_jobs = [(JobType.GM_EXPORT, 1, 99), (JobType.PLAYER_EXPORT, 2, 0)]
    async with asyncio.TaskGroup() as tasks:
        for job in [*repeated_jobs, *other_jobs, (JobType.PLAYER_EXPORT, 3, 0)]:
            tasks.create_task(run_job(*job))
        await asyncio.sleep(0)
        assert started_jobs == [repeated_jobs[0], *other_jobs]
        with pytest.raises(UserError, match="your last file"):
            await run_job(*repeated_jobs[0])
        with pytest.raises(UserError, match="several files"):
            await run_job(JobType.PLAYER_EXPORT, 1, 7)
        release.set()
    assert len(started_jobs) == 9
    assert started_jobs[3] == (JobType.PLAYER_EXPORT, 3, 0)


def build_sections(section_count):
    """Return sections of 10 kB that compress to a little over half."""
    generator = random.Random(1)
    return [f"{generator.randbytes(5000).hex()}\n" for _ in range(section_count)]


def read_document(name, content):
    if name.endswith(".md"):
        return content.decode()
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        [member_name] = archive.namelist()
        return archive.read(member_name).decode()


@pytest.mark.parametrize(
    ("section_count", "expected_names"),
    [(99, ["gm.md"]), (120, ["gm.zip"]), (250, ["gm-part-1.zip", "gm-part-2.zip"])],
)
def test_a_document_is_compressed_and_then_split_to_fit(section_count, expected_names):
    writer, sections = DocumentWriter("gm", 1_000_000), build_sections(section_count)
    list(writer.write(sections))
    assert [file.name for file in writer.files] == expected_names
    assert max(len(file.content) for file in writer.files) <= 1_000_000
    assert "".join(read_document(file.name, file.content) for file in writer.files) == "".join(sections)


def test_a_document_is_split_into_as_many_files_as_it_needs():
    writer, sections = DocumentWriter("gm", 200_000), build_sections(200)
    list(writer.write(sections))
    assert len(writer.files) > 5
    assert "".join(read_document(file.name, file.content) for file in writer.files) == "".join(sections)


async def test_a_split_gazetteer_arrives_whole_and_in_private(harness, monkeypatch):
    await harness.create_crew(1)
    monkeypatch.setattr(export_views, "MAX_UPLOAD_BYTES", 1 << 20)
    sections = build_sections(250)
    monkeypatch.setattr("bot.export.markdown._iter_chunks", lambda _: iter(sections))
    reply = await harness.gm.run_command("campaign export", what="gm")
    assert reply.is_private
    assert "part 1 of 2" in reply.text
    files = [file for message in reply.messages for file in (await message.read_attachments()).items()]
    assert "".join(read_document(*file) for file in files) == "".join(sections)


def test_an_export_stops_as_soon_as_it_is_over_the_upload_limit():
    rows = iter([JournalExportRow(1, title, None, 0, 0, False, "[]") for title in build_sections(1000)])
    with pytest.raises(UserError, match="log: False"):
        list(ArchiveWriter(100_000).write_log_entries(rows))
    assert len(list(rows)) > 900
