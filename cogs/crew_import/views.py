"""The private preview of an import, and its controls."""

from functools import partial

from bot.core.context import Context, Response
from bot.core.controls import StalenessPolicy, control_handler
from bot.export.file_jobs import run_in_worker
from bot.shared.inputs import build_name_field
from bot.shared.uploads import build_paste_fields, get_pasted_text
from bot.ui import (
    SEPARATOR,
    SUCCESS,
    FileAttachment,
    ModalSpec,
    PrivateScreen,
    ScreenPart,
    SelectOption,
    Text,
    TextField,
    format_count,
    format_mention,
    format_subtext,
)
from bot.ui.modals import MAX_FIELD_LENGTH
from cogs.crew_import import formatting
from rules.campaign import sheet_import
from rules.crew import Role
from rules.errors import UserError
from rules.game import Game
from rules.models import Campaign
from rules.sheets.entities import NEW_CHARACTER, NEW_OFFICER, SheetDraft
from rules.sheets.items import find_new_items
from rules.sheets.parser import parse_fragments, parse_sheets

_LINE_BREAK_NOTICE = (
    "That text has no line breaks. If parts are missing, run /crew import alone and paste into its form."
)
_LIST_BUDGET = 1_600  # characters for all the lists, so that the escaped preview fits in a message


def build_paste_modal(game: Game, destination: str) -> ModalSpec:
    return _submit_pasted_sheet.build_modal(
        game.campaign,
        "Import a character",
        *build_paste_fields("sheet", "Stat block or sheet", "Paste it as it is. You see a preview before it is saved."),
        argument=destination,
    )


@control_handler("crew.import", Campaign, Role.ANYONE, StalenessPolicy.BROWSE)
def _submit_pasted_sheet(ctx: Context, _campaign: Campaign, destination: str = "") -> Response:
    text = get_pasted_text(ctx, "sheet")
    return start_preview(ctx, text, destination)


def start_preview(ctx: Context, text: str, destination: str) -> PrivateScreen:
    """Parse `text` off the event loop, store it as a draft for `destination`, and return its preview."""
    sheets = ctx.await_result(run_in_worker(partial(parse_sheets, text)))
    has_lost_line_breaks = "\n" not in text and len(text) > 300 and bool(sheets[0].unread)
    notice = format_subtext(_LINE_BREAK_NOTICE) if has_lost_line_breaks else None
    return _build_preview(ctx.game, sheet_import.create_draft(ctx.game, sheets, destination), notice)


def _build_preview(game: Game, draft: SheetDraft, notice: Text | None = None) -> PrivateScreen:
    sheet, explorer = draft.sheets[0], sheet_import.find_target_explorer(game, draft)
    merged = sheet_import.build_merged_explorer(game, draft)
    lists = formatting.get_lists_by_title(sheet, explorer, merged, list(find_new_items(game, explorer, sheet).values()))
    max_length = _LIST_BUDGET // max(3, len(lists))
    report = formatting.build_report(lists, sheet.unread, max_length)
    is_ready, remaining_count = sheet_import.is_ready_to_save(game, draft), len(draft.sheets) - 1
    return PrivateScreen(
        notice,
        t"## Import {merged.name or 'a character'}?",
        _describe_target(game, draft),
        list(formatting.format_numbers(sheet)),
        [formatting.format_list(title, entries, max_length) for title, entries in lists.items()],
        formatting.format_missing_fields(sheet, merged),
        formatting.format_unread(sheet.unread),
        FileAttachment("import-report.txt", report.encode()) if report else None,
        SEPARATOR,
        _build_question(game, draft),
        None if merged.name else t"**No name was found.** Press Correct to give one.",
        format_subtext(f"{format_count(remaining_count, 'more character')} to come.") if remaining_count else None,
        _choose_target.build_select(draft, "Save it as…", _list_target_options(game, draft)),
        _save_sheet.build_button(draft, "Save", style=SUCCESS, disabled=not is_ready),
        _ask_for_corrections.build_button(draft, "Correct"),
        _discard_sheet.build_button(draft, "Skip" if remaining_count else "Cancel"),
    )


def _describe_target(game: Game, draft: SheetDraft) -> Text:
    if explorer := sheet_import.find_target_explorer(game, draft):
        return t"Save updates **{explorer.name}**, who keeps their harm, conditions and items."
    if draft.target == NEW_OFFICER:
        return "Save adds an NPC officer to the crew."
    if draft.target == NEW_CHARACTER:
        return t"Save adds a character for {format_mention(draft.owner_id or draft.author_id)}."
    return t"**Choose below whose sheet this is.** Nothing is saved yet."


def _list_target_options(game: Game, draft: SheetDraft) -> list[SelectOption]:
    labels = {other.id: f"Update {other.name}" for other in sheet_import.list_updatable_explorers(game, draft)}
    labels[NEW_CHARACTER] = "A new character" if draft.owner_id else "A new character of my own"
    if game.is_gm:
        labels[NEW_OFFICER] = "A new NPC officer"
    options = [SelectOption(value, label, selected=value == draft.target) for value, label in labels.items()]
    return options if len(options) > 1 else []


def _build_question(game: Game, draft: SheetDraft) -> ScreenPart:
    """Return the first open question with its select, or None."""
    ambiguities = sheet_import.list_open_ambiguities(game, draft)
    conflicts = sheet_import.list_open_conflicts(game, draft)
    if ambiguities:
        question, field = ambiguities[0].question, ""
        labels = {index: option.label for index, option in enumerate(ambiguities[0].options)}
    elif conflicts:
        question, field, labels = conflicts[0].question, conflicts[0].field, conflicts[0].labels_by_value
    else:
        return None
    options = [SelectOption(str(value), label or "Nothing") for value, label in labels.items()]
    return [
        t"### {format_count(len(ambiguities) + len(conflicts), 'question')} before you can save",
        question,
        _answer_question.build_select(draft, "Choose the answer…", options, field[:40]),
    ]


def _require_author(ctx: Context, draft: SheetDraft) -> None:
    if draft.author_id != ctx.game.user_id:
        raise UserError("That preview is someone else's. Start your own with /crew import.")


@control_handler("crew.import.answer", SheetDraft, Role.ANYONE)
def _answer_question(ctx: Context, draft: SheetDraft, field: str, value: int) -> Response:
    _require_author(ctx, draft)
    sheet, conflicts = draft.sheets[0], sheet_import.list_open_conflicts(ctx.game, draft)
    ambiguities = sheet_import.list_open_ambiguities(ctx.game, draft)
    if ambiguities and not field and 0 <= value < len(ambiguities[0].options):
        sheet.resolve_ambiguity(sheet.ambiguities.index(ambiguities[0]), value)
    elif conflicts and conflicts[0].field[:40] == field and value in conflicts[0].labels_by_value:
        draft.resolved_conflicts[conflicts[0].field] = value
    else:
        return _build_preview(ctx.game, draft, "The character changed meanwhile. Check the preview again.")
    return _build_preview(ctx.game, draft)


@control_handler("crew.import.target", SheetDraft, Role.ANYONE)
def _choose_target(ctx: Context, draft: SheetDraft, target: str) -> Response:
    _require_author(ctx, draft)
    sheet_import.set_target(ctx.game, draft, target)
    return _build_preview(ctx.game, draft)


@control_handler("crew.import.ask_correct", SheetDraft, Role.ANYONE)
def _ask_for_corrections(ctx: Context, draft: SheetDraft) -> Response:
    _require_author(ctx, draft)
    hint = "Such as “Wounds: 12” or “Skills: Dodge +10”, one a line."
    return _apply_corrections.build_modal(
        draft,
        "Correct the import",
        build_name_field(draft.sheets[0].name or None, required=False),
        TextField("corrections", "Values to change or add", None, hint, False, MAX_FIELD_LENGTH, multiline=True),
    )


@control_handler("crew.import.correct", SheetDraft, Role.ANYONE)
def _apply_corrections(ctx: Context, draft: SheetDraft) -> Response:
    _require_author(ctx, draft)
    # The heading keeps the first line from being read as a name.
    text = f"Characteristics:\n{ctx.fields.get_text('corrections')}"
    corrections = ctx.await_result(run_in_worker(partial(parse_fragments, text)))[0]
    sheet_import.correct_first_sheet(ctx.game, draft, ctx.fields.get_text("name"), corrections)
    return _build_preview(ctx.game, draft)


@control_handler("crew.import.save", SheetDraft, Role.ANYONE)
def _save_sheet(ctx: Context, draft: SheetDraft) -> Response:
    _require_author(ctx, draft)
    game = ctx.game
    if not sheet_import.is_ready_to_save(game, draft):
        return _build_preview(game, draft, "The character changed meanwhile, so nothing was saved. Check it again.")
    target = sheet_import.find_target_explorer(game, draft)
    is_first_import = not (target and sheet_import.find_baseline(game, target))
    explorer, item_count = sheet_import.save_first_sheet(game, draft)
    ctx.is_setup = True
    notice = t"**{explorer.name}** is saved{f', with {format_count(item_count, "new item")}' * bool(item_count)}."
    if is_first_import and (phrases := sheet_import.fill_vacant_posts(game, explorer)):
        notice += t" {explorer.name} {' and '.join(phrases)}."
    if sheet_import.advance_draft(game, draft):
        return _build_preview(game, draft, notice)
    return PrivateScreen(notice, format_subtext("/crew sheet shows it. A GM can undo the import."))


@control_handler("crew.import.discard", SheetDraft, Role.ANYONE)
def _discard_sheet(ctx: Context, draft: SheetDraft) -> Response:
    _require_author(ctx, draft)
    if sheet_import.advance_draft(ctx.game, draft):
        return _build_preview(ctx.game, draft)
    return PrivateScreen("That character was not imported.")
