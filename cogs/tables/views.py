"""The list of tables, one table's screen, and the screen of a built-in table."""

from bot.core.context import Context, Response
from bot.core.controls import StalenessPolicy, control_handler
from bot.core.screens import gm_screen
from bot.shared.removal import CONFIRM_LABEL, CONFIRMED, Confirmation, build_loss_prompt
from bot.ui import (
    DANGER,
    PRIMARY,
    SEPARATOR,
    Accent,
    PrivateScreen,
    ScreenPart,
    SelectOption,
    Text,
    format_count,
    format_subtext,
    mark_if_hidden,
)
from cogs.tables import formatting, forms
from cogs.tables.roll_views import roll_and_respond
from rules.crew import Role
from rules.custom_tables import services, targets
from rules.custom_tables.compiler import RowCompiler
from rules.custom_tables.projections import project_table
from rules.custom_tables.ranges import list_range_problems
from rules.game import Game
from rules.models import Campaign
from rules.name_resolver import get_visible_names, resolve_entity
from rules.pagination import Page
from rules.table_overrides import CustomTable, TableAccess, list_enabled_rows

TABLE_PAGE_SIZE = 20
_ACCESS_LABELS: dict[TableAccess, tuple[str, str]] = {
    "secret": ("Secret", "Only GMs see it and roll it"),
    "shared": ("Shared", "Players see it and roll it. A GM applies the effects"),
    "applied": ("Shared, and players' rolls apply effects", "A player's roll changes the campaign at once"),
}


def build_list_screen(game: Game, page_index: int = 0) -> PrivateScreen:
    names, shared_ids = get_visible_names(game, CustomTable), game.entities.get_names(CustomTable, public=True)
    page = Page.from_items(sorted(names, key=lambda key: names[key].casefold()), page_index, TABLE_PAGE_SIZE)
    options = [SelectOption(key, mark_if_hidden(names[key], key not in shared_ids)) for key in page.items]
    empty_text = (
        "None yet. Enter one with /table add or /table import." if game.is_gm else "The GM has shared no table."
    )
    return PrivateScreen(
        t"## Tables",
        [t"- {option.label}" for option in options] or empty_text,
        _open_table.build_select(game.campaign, "Show one…", options),
        _show_list_page.build_pager(game.campaign, page),
    )


@control_handler("table.list", Campaign, Role.ANYONE, StalenessPolicy.BROWSE)
def _show_list_page(ctx: Context, _: Campaign, page_index: int) -> Response:
    return build_list_screen(ctx.game, page_index)


@control_handler("table.open", Campaign, Role.ANYONE, StalenessPolicy.BROWSE)
def _open_table(ctx: Context, _: Campaign, table_id: str) -> Response:
    return build_table_screen(ctx.game, resolve_entity(ctx.game, CustomTable, table_id))


def build_table_screen(
    game: Game, table: CustomTable, page_index: int = 0, notice: Text | None = None
) -> PrivateScreen:
    definition = project_table(game, table, include_secrets=game.is_gm)
    page = formatting.get_row_page(definition, page_index)
    return PrivateScreen(
        notice,
        t"## {mark_if_hidden(table.name, table.access == 'secret')}",
        definition.description,
        format_subtext(formatting.format_summary(definition)),
        [format_subtext(problem) for problem in list_range_problems(definition)],
        SEPARATOR,
        formatting.format_rows(RowCompiler(game) if game.is_gm else None, definition, page),
        _show_row_page.build_pager(table, page),
        SEPARATOR,
        _roll_table.build_button(table, "Roll", style=PRIMARY),
        _build_gm_controls(table, page.index) if game.is_gm else None,
        accent=Accent.SECRET if table.access == "secret" else Accent.GOLD,
    )


@gm_screen(CustomTable)
def _build_saved_screen(game: Game, table: CustomTable) -> PrivateScreen:
    return build_table_screen(
        game, table, notice="Saved." + " Only GMs see it until you share it." * (table.access == "secret")
    )


def _build_gm_controls(table: CustomTable, page_index: int) -> ScreenPart:
    access_options = [
        SelectOption(access, *labels, selected=access == table.access) for access, labels in _ACCESS_LABELS.items()
    ]
    return [
        _ask_edit.build_button(table, "Edit…", page_index),
        _remove_table.build_button(table, "Remove", style=DANGER),
        _set_access.build_select(table, "Who may use it…", access_options),
        _set_target.build_select(table, "Add its rows to…", formatting.list_target_options(table.definition.target)),
    ]


@control_handler("table.rows", CustomTable, Role.ANYONE, StalenessPolicy.BROWSE)
def _show_row_page(ctx: Context, table: CustomTable, page_index: int) -> Response:
    return build_table_screen(ctx.game, table, page_index)


@control_handler("table.roll", CustomTable, Role.ANYONE, StalenessPolicy.SHARED)
def _roll_table(ctx: Context, table: CustomTable) -> Response:
    return roll_and_respond(ctx, table)


@control_handler("table.ask_edit", CustomTable, Role.GM)
def _ask_edit(_ctx: Context, table: CustomTable, page_index: int) -> Response:
    return forms.build_table_edit_modal(table, page_index)


@control_handler("table.access", CustomTable, Role.GM)
def _set_access(ctx: Context, table: CustomTable, access: TableAccess) -> Response:
    services.set_access(ctx.game, table, access)
    return build_table_screen(ctx.game, table)


@control_handler("table.target", CustomTable, Role.GM)
def _set_target(ctx: Context, table: CustomTable, target_id: str) -> Response:
    services.set_target(ctx.game, table, "" if target_id == formatting.NO_TARGET else target_id)
    return build_table_screen(ctx.game, table)


@control_handler("table.remove", CustomTable, Role.GM)
def _remove_table(ctx: Context, table: CustomTable, confirmation: Confirmation = None) -> Response:
    if not confirmation:
        losses = [
            f"Its {format_count(len(table.definition.rows), 'row')} will be deleted.",
            "Other tables can no longer roll it.",
        ]
        confirm_button = _remove_table.build_button(table, CONFIRM_LABEL, CONFIRMED, style=DANGER)
        return build_loss_prompt(
            ctx, f"Remove {table.name}?", losses, confirm_button, _show_row_page.build_button(table, "Cancel", 0)
        )
    services.remove_table(ctx.game, table)
    return PrivateScreen(t"**{table.name}** is removed. /campaign undo brings it back.")


def build_builtin_screen(game: Game, target_id: str) -> PrivateScreen:
    target = targets.require_target(target_id)
    enabled_rows, tables = (
        list_enabled_rows(game, target_id, target.rows),
        game.entities.find_all(CustomTable, parent=target_id),
    )
    options = [SelectOption(row.id, row.name, row.summary, selected=row not in enabled_rows) for row in target.rows]
    return PrivateScreen(
        t"## {target.label}",
        [t"- ~~{option.label}~~ (off)" if option.selected else t"- {option.label}" for option in options],
        SEPARATOR,
        t"**Your rows**",
        [t"- {table.name}: {format_count(len(table.added_rows), 'row')}" for table in tables[:TABLE_PAGE_SIZE]]
        or "None yet.",
        _disable_rows.build_select(
            game.campaign, "Switch off rows…", options, target_id, min_values=0, max_values=len(options)
        ),
        _open_table.build_select(
            game.campaign, "Show your rows…", [SelectOption(table.id, table.name) for table in tables[:TABLE_PAGE_SIZE]]
        ),
        _ask_added_rows.build_button(game.campaign, "Add rows…", target_id, style=PRIMARY),
        accent=Accent.SECRET,
    )


@control_handler("table.disable", Campaign, Role.GM, StalenessPolicy.SHARED)
def _disable_rows(ctx: Context, _: Campaign, target_id: str, row_ids: list[str]) -> Response:
    targets.set_disabled_rows(ctx.game, target_id, row_ids)
    return build_builtin_screen(ctx.game, target_id)


@control_handler("table.ask_add", Campaign, Role.GM, StalenessPolicy.BROWSE)
def _ask_added_rows(ctx: Context, _: Campaign, target_id: str) -> Response:
    return forms.build_paste_modal(ctx.game, targets.require_target(target_id).label, target_id)
