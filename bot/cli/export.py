"""`voidfarer export`: a campaign, its gazetteer or a handout, from the configured database."""

import asyncio
import sys
from dataclasses import dataclass, replace
from pathlib import Path

from bot.cli import files
from bot.config import load_settings
from bot.db.campaigns import PlayableCampaign, list_playable_campaigns
from bot.db.engine import DATABASE_ERRORS, format_database_error, require_current_schema
from bot.db.repository import Repository
from bot.export.document import Document, OutlineEntry
from bot.export.entity_index import EntityIndex
from bot.export.gazetteer import build_gazetteer, extract_handout
from bot.export.rendering import RenderOptions, make_file_stem
from bot.export.writers import build_archive, load_entity_index
from rules.errors import UserError
from rules.search import make_comparison_key

_MAX_LISTED_COUNT = 50


@dataclass(frozen=True, slots=True)
class ExportRequest:
    """The command's arguments. `campaign` and `entity` are names or ids, and can be blank."""

    campaign: str
    what: str  # "campaign", "gm" or "players"
    format_name: str
    entity: str
    output_directory: Path
    options: RenderOptions  # whose `file_stem` is replaced


def run_export(request: ExportRequest) -> None:
    """Write the files of `request`. Only reads the database, so the bot can be running."""
    try:
        index = asyncio.run(_read_campaign(load_settings().get_database_url(create_directory=False), request))
        if index:
            _write_gazetteer(index, request)
    except UserError as error:
        sys.exit(f"Nothing was exported: {error}")
    except DATABASE_ERRORS as error:
        sys.exit(f"Nothing was exported: {format_database_error(error)}")


async def _read_campaign(url: str, request: ExportRequest) -> EntityIndex | None:
    """Return the campaign's entities, or write its archive and return None if that is what `request` asks for."""
    await require_current_schema(url)
    repository = Repository(url)
    try:
        campaign = _select_campaign(await list_playable_campaigns(repository), request.campaign)
        files.prepare_directory(request.output_directory)
        if request.what != "campaign":
            return await load_entity_index(repository, campaign.id)
        file_stem = make_file_stem(campaign.name, "campaign")
        archive = await build_archive(repository, campaign.id, file_stem, files.UNLIMITED_FILE_BYTES, include_log=True)
        files.write_new_file(archive, request.output_directory)
        return None
    finally:
        await repository.close()


def _select_campaign(campaigns: list[PlayableCampaign], text: str) -> PlayableCampaign:
    if not campaigns:
        raise UserError("the database has no campaign.")
    key = make_comparison_key(text)
    matches = [row for row in campaigns if not text or row.id == text or make_comparison_key(row.name) == key]
    if len(matches) == 1:
        return matches[0]
    reason = "there are several campaigns" if matches else f"no campaign is called “{text}”"
    lines = [f"{row.id}  {row.name} (server {row.guild_id})" for row in matches or campaigns]
    raise UserError(_format_candidates(reason, lines))


def _select_section(document: Document, text: str) -> OutlineEntry:
    key, entries = make_comparison_key(text), document.outline.values()
    matches = [entry for entry in entries if entry.id == text or make_comparison_key(entry.title) == key]
    matches = matches or [entry for entry in entries if key and key in make_comparison_key(entry.title)]
    if len(matches) == 1:
        return matches[0]
    if not matches:
        raise UserError(f"that gazetteer has nothing called “{text}”.")
    lines = [f"{entry.id}  {entry.title} ({entry.kind})" for entry in matches]
    raise UserError(_format_candidates(f"several things are called “{text}”", lines))


def _format_candidates(reason: str, lines: list[str]) -> str:
    overflow_lines = [f"and {len(lines) - _MAX_LISTED_COUNT:,} more"] * (len(lines) > _MAX_LISTED_COUNT)
    return "\n  ".join([f"{reason}. Give one of these ids or names:", *lines[:_MAX_LISTED_COUNT], *overflow_lines])


def _write_gazetteer(index: EntityIndex, request: ExportRequest) -> None:
    steps = build_gazetteer(files.load_registry(), index, include_secrets=request.what == "gm", limits_images=False)
    document = files.run_to_completion(steps)
    if request.entity:
        document = extract_handout(document, _select_section(document, request.entity).id)
    options = replace(request.options, file_stem=f"{make_file_stem(document.title, 'campaign')}-{request.what}")
    files.write_document(document, request.format_name, options, request.output_directory)
