"""The `/table` commands."""

import re
from collections.abc import Callable
from functools import partial

import discord
from discord.app_commands import Range

from bot.core.cog import FeatureGroupCog
from bot.core.commands import make_entity_autocompleter, slash_command
from bot.core.context import Context, Response
from bot.export.file_jobs import run_in_worker
from bot.shared.autocomplete import suggest_crew
from bot.shared.uploads import read_text_attachment
from bot.ui import FileAttachment, PrivateScreen, format_subtext
from cogs.tables import forms, views
from cogs.tables.roll_views import roll_and_respond
from rules.crew import Explorer, Role
from rules.custom_tables import writers
from rules.custom_tables.models import Pack
from rules.custom_tables.packs import build_pack
from rules.custom_tables.parser import MAX_FILE_BYTES
from rules.custom_tables.projections import project_table
from rules.custom_tables.targets import get_targets
from rules.entity import MAX_NAME_LENGTH
from rules.errors import UserError
from rules.name_resolver import resolve_entity
from rules.search import resolve_name
from rules.table_overrides import CustomTable, TableDefinition

_SUGGEST_TABLES = make_entity_autocompleter(CustomTable)
_EXPORT_FORMATS: dict[str, tuple[str, str, Callable[[TableDefinition], str]]] = {
    "markdown": ("Markdown", "md", writers.write_markdown),
    "csv": ("CSV", "csv", writers.write_csv),
    "foundry": ("Foundry RollTable", "json", writers.write_foundry),
    "pack": ("Voidfarer pack", "pack.json", lambda table: writers.write_pack(Pack(tables=[table]))),
}


def _get_target_labels(_ctx: Context) -> dict[str, str]:
    return {target_id: target.label for target_id, target in get_targets().items()}


class TableCog(FeatureGroupCog, name="table", group_description="Your own random tables"):
    """The `/table` commands."""

    @slash_command("add", Role.GM)
    def add_table(self, ctx: Context, name: Range[str, 1, MAX_NAME_LENGTH] | None = None) -> Response:
        """Paste a table into a form. You see a preview before it is saved.

        Args:
            name: What to call it
        """
        return forms.build_paste_modal(ctx.game, name or "")

    @slash_command("import", Role.GM)
    def import_table(
        self, ctx: Context, file: discord.Attachment, name: Range[str, 1, MAX_NAME_LENGTH] | None = None
    ) -> Response:
        """Upload a table or a pack. You see a preview before it is saved.

        Args:
            file: A list, Markdown, CSV, a Foundry RollTable or a Voidfarer pack
            name: What to call the table. The file's own title, unless you say
        """
        return forms.start_preview(ctx, read_text_attachment(ctx, file, MAX_FILE_BYTES), name or "", file.filename)

    @slash_command(
        "roll",
        Role.ANYONE,
        autocomplete={"name": _SUGGEST_TABLES, "explorer": suggest_crew},
    )
    def roll_table(
        self,
        ctx: Context,
        name: str,
        modifier: Range[int, -1000, 1000] = 0,
        explorer: str | None = None,
        apply: bool = True,
    ) -> Response:
        """Roll on a table. A secret table's result is shown to the GM alone.

        Args:
            name: Which table
            modifier: Added to the roll
            explorer: For a GM: who takes its tests and harm. Everyone aboard, unless you say
            apply: False shows the effects without applying them
        """
        game = ctx.game
        table = resolve_entity(game, CustomTable, name)
        if explorer:
            game.require_role(Role.GM)
        target = resolve_entity(game, Explorer, explorer, open=True) if explorer else None
        # With a modifier, a player could select a row.
        return roll_and_respond(ctx, table, modifier, target, apply=apply and (game.is_gm or not modifier))

    @slash_command("list", Role.ANYONE, autocomplete={"name": _SUGGEST_TABLES})
    def list_tables(self, ctx: Context, name: str | None = None) -> Response:
        """The tables that you may see. A GM also edits, shares and removes them here.

        Args:
            name: Open this one
        """
        game = ctx.game
        return (
            views.build_table_screen(game, resolve_entity(game, CustomTable, name))
            if name
            else views.build_list_screen(game)
        )

    @slash_command("builtin", Role.GM, autocomplete={"name": _get_target_labels}, warm_up={"name": "Colony events"})
    def show_builtin_table(self, ctx: Context, name: str) -> Response:
        """Add rows to, or switch off rows of, the warp events, expedition dangers or colony events.

        Args:
            name: Which built-in table
        """
        return views.build_builtin_screen(ctx.game, resolve_name(name, _get_target_labels(ctx), "built-in table"))

    @slash_command(
        "export",
        Role.ANYONE,
        permission_text="Anyone, for a shared table. Otherwise a GM",
        autocomplete={"name": _SUGGEST_TABLES},
        choices={"format": {key: label for key, (label, _, _) in _EXPORT_FORMATS.items()}},
    )
    def export_table(self, ctx: Context, name: str | None = None, format: str | None = None) -> Response:  # noqa: A002
        """Download a table. With no name, a GM gets a pack of all tables, foes, gear, hulls and components.

        Args:
            name: Which table
            format: Markdown, unless you say
        """
        game = ctx.game
        if name:
            table = project_table(game, resolve_entity(game, CustomTable, name), include_secrets=game.is_gm)
            label, extension, write_table = _EXPORT_FORMATS[format or "markdown"]
            content = ctx.await_result(run_in_worker(partial(write_table, table))).encode()
            stem = re.sub(r"[^a-z0-9]+", "-", table.name.lower()).strip("-") or "table"
            return PrivateScreen(t"**{table.name}** as {label}", FileAttachment(f"{stem}.{extension}", content))
        if format not in (None, "pack"):
            raise UserError("That format holds one table. Fill in name too.")
        game.require_role(Role.GM)
        pack = build_pack(game)
        counts = [f"{section.title()} {len(names)}" for section, names in pack.get_names_by_section().items() if names]
        if not counts:
            raise UserError("This campaign has no tables, foes, gear, hulls or components of its own yet.")
        content = ctx.await_result(run_in_worker(partial(writers.write_pack, pack))).encode()
        if len(content) > MAX_FILE_BYTES:
            raise UserError(f"The pack would exceed {MAX_FILE_BYTES >> 20} MiB. Export the tables one by one, by name.")
        return PrivateScreen(
            t"**Your pack** {' · '.join(counts)}",
            format_subtext("It includes secret content. Load it in another campaign with /table import."),
            FileAttachment("voidfarer.pack.json", content),
        )
