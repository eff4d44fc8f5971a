"""Reading an uploaded Rogue Trader Generator Tools workspace, and the screen that reports its import."""

from collections.abc import Iterator
from functools import partial

import discord

from bot.core.context import Context
from bot.export.file_jobs import JobType, get_file_jobs, run_in_worker
from bot.ui import SEPARATOR, Accent, FileAttachment, PrivateScreen, ScreenPart, Text, format_count, format_subtext
from rules.ships.tables import HullClass
from rules.worlds.models import WORLD_KINDS, StarSystem
from rules.worlds.rtw import workspace
from rules.worlds.rtw.workspace import ImportedWorkspace

MAX_LIST_LINES = 8  # the attached report has the full lists


async def read_workspace(ctx: Context, file: discord.Attachment, hull_class: HullClass) -> ImportedWorkspace:
    """Download and parse `file`, in a job slot that limits the uploads in memory across all servers."""
    async with get_file_jobs(ctx.repository).acquire_slot(
        JobType.WORKSPACE_IMPORT, ctx.channel_scope.guild_id, ctx.game.user_id
    ):
        return await run_in_worker(partial(workspace.parse_workspace, await file.read(), file.filename, hull_class))


def format_import_summary(imported: ImportedWorkspace) -> str:
    """Return the counts of imported entities, or "" if there are none."""
    counts = (
        (len(imported.systems), "system"),
        (len(imported.creatures), "creature"),
        (len(imported.ships), "ship"),
        (len(imported.treasures), "treasure"),
    )
    labels = [format_count(count, noun) for count, noun in counts if count]
    return " and ".join(filter(None, (", ".join(labels[:-1]), *labels[-1:])))


def build_import_screen(imported: ImportedWorkspace, summary: str) -> PrivateScreen:
    entries = [(system.name, _format_system_contents(system)) for system in imported.systems]
    entries += [(entity.creature.name, "a creature") for entity in imported.creatures]
    entries += [(ship.name, f"an NPC ship, {ship.hull.name}") for ship in imported.ships]
    entries += [(item.name, "a treasure" + ", with a hidden curse" * item.curse_hidden) for item in imported.treasures]
    needs_report = max(len(entries), len(imported.omissions)) > MAX_LIST_LINES or any(
        omission.text for omission in imported.omissions
    )
    return PrivateScreen(
        t"## {f'Imported {summary}' if summary else 'Nothing was imported'}",
        _truncate_lines([t"- **{name}**: {contents}" for name, contents in entries]),
        t"### Not imported" if imported.omissions else None,
        _truncate_lines([t"- {omission.subject}: {omission.reason}" for omission in imported.omissions]),
        SEPARATOR,
        format_subtext("The report has every line, and any text that was left out.") if needs_report else None,
        format_subtext(
            "Players see none of it until you reveal it. "
            "/explore list opens systems and creatures, and /campaign undo takes it back."
        )
        if summary
        else None,
        format_subtext("/shipyard fleet lists the ships. /treasure hold lists the treasures under Not yet posted.")
        if imported.ships or imported.treasures
        else None,
        FileAttachment("import-report.txt", _format_import_report(entries, imported).encode())
        if needs_report
        else None,
        accent=Accent.SECRET,
    )


def _truncate_lines(lines: list[Text]) -> Iterator[ScreenPart]:
    yield lines[:MAX_LIST_LINES]
    if len(lines) > MAX_LIST_LINES:
        yield t"- and {len(lines) - MAX_LIST_LINES:,} more"


def _format_system_contents(system: StarSystem) -> str:
    places = system.list_all_places()
    world_count = sum(place.kind in WORLD_KINDS for place in places)
    counts = (
        (world_count, "world", ""),
        (len(places) - world_count, "other place", ""),
        (sum(len(place.territories) for place in places), "territory", "territories"),
        (sum(len(place.list_all_deposits()) for place in places), "deposit", ""),
        (sum(len(place.list_all_species()) for place in places), "species", "species"),
        (len(system.pirates.vessels) if system.pirates else 0, "pirate ship", ""),
    )
    return ", ".join(format_count(*count) for count in counts if count[0]) or "only its star"


def _format_import_report(entries: list[tuple[str, str]], imported: ImportedWorkspace) -> str:
    lines = ["IMPORTED", *(f"{name}: {contents}" for name, contents in entries), "", "NOT IMPORTED"]
    for omission in imported.omissions:
        lines += [f"{omission.subject}: {omission.reason}", *(f"    {line}" for line in omission.text.splitlines())]
    return "\n".join(lines) + "\n"
