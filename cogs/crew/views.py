"""The screens and controls of an explorer's sheet."""

from dataclasses import dataclass

from bot.core.context import Context, Response
from bot.core.control_arguments import CompositeArgument
from bot.core.controls import StalenessPolicy, control_handler
from bot.core.screens import build_screen_additions
from bot.shared import sheet
from bot.ui import (
    SEPARATOR,
    PrivateScreen,
    ScreenPart,
    SelectOption,
    TextField,
    format_events,
    format_mention,
    format_subtext,
    join_markdown,
    truncate_text,
)
from bot.ui.components import sort_parts_by_type
from cogs.crew.purchases import MAX_ADVANCE_LENGTH, buy_advance
from cogs.crew.sheet_edits import get_undamaged_scores
from cogs.crew.sheet_forms import SHEET_FORMS, SheetFormName
from cogs.crew.sheet_pages import SECTION_LABELS, SheetSection, get_section_page
from rules.campaign import experience
from rules.characters.careers import ADVANCE_NAMES, ADVANCE_SIZE, MAX_XP, find_career
from rules.characters.characteristics import CHARACTERISTIC_NAMES
from rules.crew import Explorer, Role
from rules.game import Game
from rules.pagination import Page

NOTE_PAGE_SIZE = 6
_LIST_LENGTHS = (400, 200, 80, 30, 0)  # the overview uses the first at which it fits in a message


@dataclass(frozen=True)
class SectionCursor(CompositeArgument):
    """A page of a section of the sheet."""

    section: SheetSection
    page_index: int = 0


@control_handler("crew.notes", Explorer, Role.ANYONE, StalenessPolicy.BROWSE)
def _show_notes_page(ctx: Context, explorer: Explorer, page_index: int) -> Response:
    return build_sheet_screen(ctx.game, explorer, page_index)


@control_handler("crew.section", Explorer, Role.ANYONE, StalenessPolicy.BROWSE)
def _show_section(ctx: Context, explorer: Explorer, cursor: SectionCursor) -> Response:
    if cursor.section is SheetSection.OVERVIEW:
        return build_sheet_screen(ctx.game, explorer)
    return build_section_screen(ctx.game, explorer, cursor)


@control_handler("crew.strike", Explorer, Role.EXPLORER)
def _delete_note(ctx: Context, explorer: Explorer, note_index: int) -> Response:
    ctx.game.require_ownership(explorer)
    del explorer.notes[note_index]
    ctx.game.log_note("Deletes a note from the sheet", explorer_id=explorer.id)
    return build_sheet_screen(ctx.game, explorer)


@control_handler("crew.ask_edit", Explorer, Role.EXPLORER, StalenessPolicy.BROWSE)
def _open_form(ctx: Context, explorer: Explorer, form_name: SheetFormName) -> Response:
    ctx.game.require_ownership(explorer)
    form = SHEET_FORMS[form_name]
    return _submit_form.build_modal(explorer, form.title, *form.build_fields(explorer), argument=form_name)


@control_handler("crew.edit", Explorer, Role.EXPLORER, StalenessPolicy.SHARED, prefill=_open_form.handler)
def _submit_form(ctx: Context, explorer: Explorer, form_name: SheetFormName) -> Response:
    ctx.game.require_ownership(explorer)
    previous_body = explorer.model_dump()
    SHEET_FORMS[form_name].save(ctx.game, explorer, ctx.fields)
    if not ctx.game.events and explorer.model_dump() != previous_body:
        # The text is not logged, because /crew forget-me could not erase it.
        ctx.game.log_note("Edits the sheet", explorer_id=explorer.id)
    ctx.is_setup = explorer.name != previous_body["name"]  # the set-up summary lists the name
    return build_sheet_screen(ctx.game, explorer)


@control_handler("crew.advance", Explorer, Role.EXPLORER)
def _buy_characteristic(ctx: Context, explorer: Explorer, characteristic: str) -> Response:
    ctx.game.require_ownership(explorer)
    buy_advance(ctx.game, explorer, characteristic, None)
    return build_section_screen(ctx.game, explorer, SectionCursor(SheetSection.XP))


@control_handler("crew.ask_buy", Explorer, Role.EXPLORER, StalenessPolicy.BROWSE)
def _open_purchase_modal(ctx: Context, explorer: Explorer) -> Response:
    ctx.game.require_ownership(explorer)
    hint = "Such as Dodge, Pilot (Flyers) +10, Jaded or WS"
    return _submit_purchase.build_modal(
        explorer,
        f"Spend XP ({explorer.xp_unspent:,} left)",
        TextField("advance", "Skill, talent or characteristic", hint=hint, max_length=MAX_ADVANCE_LENGTH),
        TextField("cost", "Cost in XP", max_length=8),
    )


@control_handler("crew.buy", Explorer, Role.EXPLORER, StalenessPolicy.SHARED)
def _submit_purchase(ctx: Context, explorer: Explorer) -> Response:
    ctx.game.require_ownership(explorer)
    cost = ctx.fields.get_int("cost", "The cost", 0, MAX_XP)
    buy_advance(ctx.game, explorer, ctx.fields.get_text("advance"), cost)
    return build_section_screen(ctx.game, explorer, SectionCursor(SheetSection.XP))


def build_sheet_screen(game: Game, explorer: Explorer, page_index: int = 0) -> PrivateScreen:
    """Return the overview of the sheet, with page `page_index` of its notes and the parts that other features add."""
    notes = Page.from_items(list(enumerate(explorer.notes)), page_index, NOTE_PAGE_SIZE)
    note_options = [SelectOption(str(index), note) for index, note in notes.items] if _can_edit(game, explorer) else []
    additions = sort_parts_by_type(build_screen_additions(game, explorer))
    is_blank = not (explorer.skills or explorer.profile.skills or explorer.profile.characteristics)
    for max_length in _LIST_LENGTHS:
        game.checkpoint()
        screen = PrivateScreen(
            t"## {explorer.name}",
            _format_subtitle(game, explorer),
            sheet.format_identity(game, explorer),
            SEPARATOR,
            sheet.format_scores(explorer),
            sheet.format_status(game, explorer, max_length),
            SEPARATOR,
            format_subtext("No skills yet. Each is asked for the first time it is tested.") if is_blank else None,
            sheet.format_abilities(explorer, max_length),
            t"**Notes**" if notes.items else None,
            [truncate_text(note, max(20, max_length)) for _, note in notes.items],
            additions,
            _show_notes_page.build_pager(explorer, notes),
            _build_navigation(game, explorer, SheetSection.OVERVIEW),
            _delete_note.build_select(explorer, "Delete a note…", note_options),
        )
        if screen.is_within_text_limit:
            break
    return screen


def build_section_screen(game: Game, explorer: Explorer, cursor: SectionCursor) -> PrivateScreen:
    """Return one page of a detail section, below the latest log events of the action."""
    section = cursor.section
    page = get_section_page(game, explorer, section, cursor.page_index)
    return PrivateScreen(
        t"### {explorer.name}: {SECTION_LABELS[section]}",
        [format_events(game, game.events, limit=5), SEPARATOR] if game.events else None,
        page.items or format_subtext("Nothing is recorded here yet."),
        _build_purchase_controls(explorer) if section is SheetSection.XP and _can_edit(game, explorer) else None,
        _show_section.build_pager(explorer, page, lambda page_index: SectionCursor(section, page_index)),
        _build_navigation(game, explorer, section),
    )


def _can_edit(game: Game, explorer: Explorer) -> bool:
    return game.can_edit_sheet(explorer) and game.role >= Role.EXPLORER


def _format_subtitle(game: Game, explorer: Explorer) -> ScreenPart:
    title = "Captain" if explorer is game.captain else "Explorer" if explorer.aboard else "Not in the crew"
    owner = format_mention(explorer.user_id) if explorer.user_id else "NPC officer, run by the GM" * explorer.is_npc
    return format_subtext(join_markdown(" · ", [title, owner]))


def _build_navigation(game: Game, explorer: Explorer, current_section: SheetSection) -> ScreenPart:
    sections = [
        SelectOption(section.value, label) for section, label in SECTION_LABELS.items() if section != current_section
    ]
    forms = [SelectOption(name.value, form.title, form.description) for name, form in SHEET_FORMS.items()]
    return [
        _show_section.build_select(explorer, "Show more…", sections),
        _open_form.build_select(explorer, "Edit…", forms) if _can_edit(game, explorer) else None,
    ]


def _build_purchase_controls(explorer: Explorer) -> ScreenPart:
    options = [
        SelectOption(
            name,
            f"{CHARACTERISTIC_NAMES[name]} {score} → {score + ADVANCE_SIZE}",
            f"{cost:,} XP · {ADVANCE_NAMES[explorer.advance_counts.get(name, 0)]} advance",
        )
        for name, score in get_undamaged_scores(explorer).items()
        if score and (cost := experience.find_advance_cost(explorer, name)) and cost <= explorer.xp_unspent
    ]
    career_hint = "Enter one of the eight careers under Edit… to see what characteristics cost."
    return [
        None if find_career(explorer.career) else format_subtext(career_hint),
        _buy_characteristic.build_select(explorer, "Raise a characteristic…", options),
        _open_purchase_modal.build_button(explorer, "Buy a skill or talent…"),
    ]
