"""The modals that paste and edit a table, and the preview that they lead to."""

from dataclasses import dataclass

from bot.core.context import Context, Response
from bot.core.control_arguments import CompositeArgument
from bot.core.controls import StalenessPolicy, control_handler
from bot.core.screens import build_gm_screen
from bot.export.file_jobs import run_in_worker
from bot.shared.uploads import build_paste_fields, get_pasted_text
from bot.ui import (
    SEPARATOR,
    SUCCESS,
    Accent,
    ModalSpec,
    PrivateScreen,
    ScreenPart,
    SelectOption,
    TextField,
    format_count,
    format_subtext,
    truncate_text,
)
from bot.ui.markdown import get_utf16_length
from bot.ui.modals import MAX_FIELD_LENGTH
from cogs.tables import formatting
from rules.crew import Role
from rules.custom_tables import packs
from rules.custom_tables.compiler import RowCompiler
from rules.custom_tables.list_reader import read_edited_rows
from rules.custom_tables.models import ClashPolicy, Pack, TableDraft
from rules.custom_tables.parser import parse_content
from rules.custom_tables.ranges import RawRow, RawTable, build_definition, list_range_problems
from rules.entity import MAX_NAME_LENGTH, Entity
from rules.errors import UserError
from rules.game import Game
from rules.models import Campaign
from rules.table_overrides import MAX_DESCRIPTION_LENGTH, CustomRow, CustomTable, TableDefinition
from rules.validation.entities import check_entity

_CLASH_LABELS: dict[ClashPolicy, str] = {
    "rename": "Keep both, and number the new one",
    "replace": "Replace the campaign's",
    "skip": "Keep the campaign's, and skip the new one",
}
_ROWS_HINT = "Such as “01-50 Calm” or “51-00 Riot; Morale -1d5”, one a line"


def build_paste_modal(game: Game, name: str = "", target_id: str = "") -> ModalSpec:
    return _submit_pasted_table.build_modal(
        game.campaign,
        "Add a table",
        TextField("name", "Name", name or None, "Blank uses the pasted title", False, MAX_NAME_LENGTH),
        *build_paste_fields("rows", "Rows: a list, Markdown or CSV", _ROWS_HINT),
        TextField("dice", "Dice", None, "Such as 2d10. Blank works it out from the rows", False, 20),
        argument=target_id,
    )


@control_handler("table.add", Campaign, Role.GM, StalenessPolicy.BROWSE)
def _submit_pasted_table(ctx: Context, _: Campaign, target_id: str = "") -> Response:
    text = get_pasted_text(ctx, "rows")
    return start_preview(ctx, text, ctx.fields.get_text("name"), "", ctx.fields.get_text("dice"), target_id)


def start_preview(
    ctx: Context, text: str, name: str, file_name: str, formula: str = "", target_id: str = ""
) -> PrivateScreen:
    """Parse `text` off the event loop, store it as a draft, and return its preview."""
    draft = ctx.await_result(run_in_worker(lambda: _check_draft(parse_content(text, name, file_name, formula))))
    for table in draft.pack.tables:
        table.target = target_id or table.target
    return build_preview(ctx.game, packs.add_draft(ctx.game, draft))


def _check_draft(draft: TableDraft) -> TableDraft:
    """Return `draft`. Raises UserError if its content would make the campaign invalid."""
    entities: list[Entity] = [draft, *map(packs.build_item, draft.pack.gear)]
    for entity in entities:
        if problem := next(check_entity(entity.model_copy(update={"id": "preview"})), None):
            raise UserError(f"That cannot be imported: {' '.join(map(str, problem.path))} {problem.problem}.")
    return draft


def build_preview(game: Game, draft: TableDraft, table_index: int = 0, page_index: int = 0) -> PrivateScreen:
    pack, clashes = packs.resolve_clashes(game, draft), packs.list_clashes(game, draft)
    compiler = packs.build_compiler(game, pack, draft.edited_table_id)[0]
    clash_options = [
        SelectOption(key, label, selected=key == draft.clash_policy) for key, label in _CLASH_LABELS.items()
    ]
    table_index = max(0, min(table_index, len(pack.tables) - 1))
    return PrivateScreen(
        None if draft.pack.is_single_table else _format_pack(draft, pack, table_index),
        _format_table(compiler, draft, pack.tables[table_index], table_index, page_index) if pack.tables else None,
        SEPARATOR,
        t"**Already in this campaign:** {truncate_text(', '.join(clashes), 300)}" if clashes else None,
        _set_clash_policy.build_select(draft, "If a name is taken…", clash_options) if clashes else None,
        format_subtext("Nothing is stored until you press Save."),
        _save_draft.build_button(draft, "Save", style=SUCCESS),
        _ask_correction.build_button(draft, "Edit…", page_index) if draft.pack.is_single_table else None,
        _discard_draft.build_button(draft, "Cancel"),
        accent=Accent.SECRET,
    )


def _format_pack(draft: TableDraft, pack: Pack, table_index: int) -> ScreenPart:
    first_index = max(0, min(table_index - 12, len(pack.tables) - 25))  # a select holds 25, around the current one
    options = [
        SelectOption(str(index), table.name, formatting.format_summary(table), selected=index == table_index)
        for index, table in enumerate(pack.tables[first_index : first_index + 25], start=first_index)
    ]
    return [
        t"## Import this pack?",
        [
            t"**{section.title()} ({len(names)})** {truncate_text(', '.join(names), 160)}"
            for section, names in pack.get_names_by_section().items()
            if names
        ],
        format_subtext("Everything new stays hidden from the players."),
        _preview_table.build_select(draft, "Preview a table…", options),
    ]


def _format_table(
    compiler: RowCompiler, draft: TableDraft, table: TableDefinition, table_index: int, page_index: int
) -> ScreenPart:
    page = formatting.get_row_page(table, page_index)
    compiled_rows = [(row.range_label, compiler.compile_row(row.text, table.target)) for row in table.rows]
    effect_count = sum(bool(compiled.steps) for _, compiled in compiled_rows)
    warned_labels = [label for label, compiled in compiled_rows if compiled.warnings]
    notes = [*list_range_problems(table), *draft.notes]
    if warned_labels:
        notes.insert(
            0,
            f"Some text was not understood as an effect or a table. See {truncate_text(', '.join(warned_labels), 80)}.",
        )
    return [
        t"## Save {table.name}?" if draft.pack.is_single_table else t"### {table.name}",
        f"Read as {draft.layout}: " * bool(draft.layout) + formatting.format_summary(table),
        format_subtext(truncate_text(table.description, 200)) if table.description else None,
        f"Effects were found in {format_count(effect_count, 'row')}." if effect_count else None,
        (f"⚠️ {note}" for note in notes[:6]),
        f"⚠️ And {len(notes) - 6} more." if len(notes) > 6 else None,
        SEPARATOR,
        formatting.format_rows(compiler, table, page),
        _preview_page.build_pager(draft, page, lambda index: _PreviewPosition(table_index, index)),
    ]


@dataclass(frozen=True)
class _PreviewPosition(CompositeArgument):
    table_index: int
    page_index: int


@control_handler("table.preview_page", TableDraft, Role.GM, StalenessPolicy.BROWSE)
def _preview_page(ctx: Context, draft: TableDraft, position: _PreviewPosition) -> Response:
    return build_preview(ctx.game, draft, position.table_index, position.page_index)


@control_handler("table.preview_table", TableDraft, Role.GM, StalenessPolicy.BROWSE)
def _preview_table(ctx: Context, draft: TableDraft, table_index: int) -> Response:
    return build_preview(ctx.game, draft, table_index)


@control_handler("table.clash", TableDraft, Role.GM)
def _set_clash_policy(ctx: Context, draft: TableDraft, clash_policy: ClashPolicy) -> Response:
    draft.clash_policy = clash_policy
    return build_preview(ctx.game, draft)


@control_handler("table.save", TableDraft, Role.GM)
def _save_draft(ctx: Context, draft: TableDraft) -> Response:
    tables = packs.save_draft(ctx.game, draft)
    if tables and draft.pack.is_single_table and (screen := build_gm_screen(ctx.game, tables[0])):
        return screen
    return ctx.build_summary(format_subtext("See /table list, /npc list, /treasure hold and the shipyard."))


@control_handler("table.discard", TableDraft, Role.GM)
def _discard_draft(ctx: Context, draft: TableDraft) -> Response:
    ctx.game.entities.remove(draft)
    return PrivateScreen("Nothing was saved.")


def _format_editable_rows(rows: list[CustomRow]) -> str:
    return "\n".join(f"{row.range_label}: {row.text}" for row in rows)


def _list_editable_rows(table: TableDefinition, page_index: int) -> list[CustomRow]:
    """Return all rows if they fit in a text field, and otherwise those of the page `page_index`."""
    fits = get_utf16_length(_format_editable_rows(table.rows)) <= MAX_FIELD_LENGTH
    return table.rows if fits else formatting.get_row_page(table, page_index).items


def _build_edit_fields(table: TableDefinition, page_index: int) -> list[TextField]:
    rows = _list_editable_rows(table, page_index)
    label = "Rows" if rows is table.rows else "The rows of this page"
    return [
        TextField("name", "Name", table.name, max_length=MAX_NAME_LENGTH),
        TextField("dice", "Dice", table.formula, "Blank works it out from the rows", required=False),
        TextField("rows", label, _format_editable_rows(rows), _ROWS_HINT, False, MAX_FIELD_LENGTH, multiline=True),
        TextField("description", "Description", table.description or None, "", False, MAX_DESCRIPTION_LENGTH, True),
    ]


def _read_edit_fields(ctx: Context, table: TableDefinition, page_index: int) -> Pack:
    fields, edited_ids = ctx.fields, set(map(id, _list_editable_rows(table, page_index)))
    rows = [RawRow(row.low, row.high, row.text) for row in table.rows if id(row) not in edited_ids]
    rows += read_edited_rows(fields.get_text("rows"))
    raw = RawTable("", rows, formula=fields.get_text("dice"), description=fields.get_text("description"))
    return Pack(tables=[build_definition(raw, fields.get_text("name")).model_copy(update={"target": table.target})])


@control_handler("table.ask_correct", TableDraft, Role.GM)
def _ask_correction(_ctx: Context, draft: TableDraft, page_index: int) -> Response:
    fields = _build_edit_fields(draft.pack.tables[0], page_index)
    return _correct_draft.build_modal(draft, "Edit the table", *fields, argument=page_index)


@control_handler("table.correct", TableDraft, Role.GM)
def _correct_draft(ctx: Context, draft: TableDraft, page_index: int) -> Response:
    draft.pack, draft.notes = _read_edit_fields(ctx, draft.pack.tables[0], page_index), []
    packs.validate_draft(ctx.game, draft)
    return build_preview(ctx.game, draft, 0, page_index)


def build_table_edit_modal(table: CustomTable, page_index: int) -> ModalSpec:
    fields = _build_edit_fields(table.definition, page_index)
    return _edit_table.build_modal(table, "Edit the table", *fields, argument=page_index)


@control_handler("table.edit", CustomTable, Role.GM)
def _edit_table(ctx: Context, table: CustomTable, page_index: int) -> Response:
    pack = _read_edit_fields(ctx, table.definition, page_index)
    draft = TableDraft(pack=pack, edited_table_id=table.id, edited_digest=packs.compute_digest(table.definition))
    return build_preview(ctx.game, packs.add_draft(ctx.game, draft), 0, page_index)
