"""Building a campaign's export file and gazetteers from a database snapshot. The caller holds a job slot."""

from collections.abc import Iterator

from bot.core.registry import Registry
from bot.db.read_transaction import open_campaign_reader
from bot.db.repository import Repository
from bot.export.archive.writer import ArchiveWriter
from bot.export.document import Document
from bot.export.entity_index import EntityIndex
from bot.export.file_jobs import run_steps
from bot.export.formats import load_renderer
from bot.export.gazetteer import build_gazetteer
from bot.export.rendering import RenderOptions
from bot.ui import FileAttachment


async def build_archive(
    repository: Repository, campaign_id: str, file_stem: str, max_file_bytes: int, *, include_log: bool
) -> FileAttachment:
    """Return the export file of `campaign_id`. Raises UserError if it would exceed `max_file_bytes`."""
    writer = ArchiveWriter(max_file_bytes)
    async with open_campaign_reader(repository, campaign_id) as reader:
        async for entity_rows in reader.read_entities():
            await run_steps(writer.write_entities(entity_rows))
        if include_log:
            async for log_rows in reader.read_log_entries():
                await run_steps(writer.write_log_entries(log_rows))
    content, suffix = writer.finish()
    return FileAttachment(file_stem + suffix, content)


async def build_gazetteer_files(
    repository: Repository,
    registry: Registry,
    campaign_id: str,
    format_name: str,
    options: RenderOptions,
    *,
    include_secrets: bool,
) -> list[FileAttachment]:
    """Return the gazetteer of `campaign_id` in the format `format_name`, as one or more files."""
    index = await load_entity_index(repository, campaign_id)
    documents: list[Document] = []

    def iter_outline_steps() -> Iterator[None]:
        documents.append((yield from build_gazetteer(registry, index, include_secrets=include_secrets)))

    await run_steps(iter_outline_steps())
    return await render_document_files(documents[0], format_name, options)


async def render_document_files(document: Document, format_name: str, options: RenderOptions) -> list[FileAttachment]:
    """Return the files of `document` in the format `format_name`, rendered on the worker thread."""
    files: list[FileAttachment] = []

    def iter_render_steps() -> Iterator[None]:
        for file in load_renderer(format_name)(document, options):
            files.extend(filter(None, [file]))
            yield

    await run_steps(iter_render_steps())
    return files


async def load_entity_index(repository: Repository, campaign_id: str) -> EntityIndex:
    """Copy the campaign's entities, so that the read transaction ends before the slow rendering starts."""
    index = EntityIndex()
    async with open_campaign_reader(repository, campaign_id) as reader:
        async for rows in reader.read_entities():
            await run_steps(index.add_rows(rows))
    return index
