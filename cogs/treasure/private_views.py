"""The private screens of items, lists and caches, and their controls."""

from collections.abc import Iterator
from functools import partial
from typing import cast

from bot.core.context import Context, Response
from bot.core.controls import StalenessPolicy, control_handler
from bot.core.screens import build_live_screen, build_screen_additions
from bot.shared.export_button import build_export_button
from bot.ui import (
    DANGER,
    LOCK_EMOJI,
    MAX_SELECT_OPTIONS,
    NEW_ROW,
    PRIMARY,
    SECONDARY,
    SEPARATOR,
    SUCCESS,
    Accent,
    Button,
    PrivateScreen,
    ScreenPart,
    SelectField,
    SelectOption,
    TextField,
    format_count,
    format_subtext,
)
from cogs.treasure import equipment_views, formatting, item_lists
from cogs.treasure.item_lists import ALL_ITEMS_LIST_ID, CACHE_LIST_PREFIX, ItemListCursor, ReturnCursor
from rules.campaign.engine import run_scene
from rules.crew import Explorer, Role
from rules.entity import MAX_NAME_LENGTH
from rules.errors import UserError
from rules.game import Game
from rules.models import Campaign
from rules.skills import MAX_TOTAL_MODIFIER
from rules.treasure import creation, curses, inventory, projections, repairs, tables
from rules.treasure.models import HOLD_ID, UNPOSTED_HOLDER_ID, TreasureCache, TreasureItem
from rules.treasure.projections import ItemProjection
from rules.treasure.stats import CraftsmanshipGrade

_EMPTY_LIST_MESSAGE = "Nothing here yet. /treasure add records what you already have, and /treasure acquire buys more."


def build_cache_screen(game: Game, cache: TreasureCache, page_index: int = 0) -> PrivateScreen:
    parts = build_cache_page(game, cache, page_index, for_gm=game.is_gm)
    if cache.posted:
        return PrivateScreen(parts)
    buttons = (
        _post_cache.build_button(cache, "Post to channel", style=PRIMARY),
        _discard_cache.build_button(cache, "Discard", style=DANGER),
    )
    return PrivateScreen(parts, format_subtext("Only you can see this cache."), NEW_ROW, buttons, accent=Accent.SECRET)


def build_item_screen(game: Game, item: TreasureItem, return_cursor: ReturnCursor = None) -> PrivateScreen:
    """Return the item's screen with the controls that the user may use, and a Back button if `return_cursor` is set."""
    projection = projections.project_item(game, item)
    return PrivateScreen(
        formatting.build_item_card(projection),
        _build_gm_secrets_section(game, item) if game.is_gm else None,
        SEPARATOR,
        build_screen_additions(game, item) if game.role >= Role.CAPTAIN else build_export_button(item),
        equipment_views.build_use_buttons(game, item, projection),
        NEW_ROW,
        _build_item_buttons(game, item, projection, return_cursor),
        equipment_views.build_upgrade_select(game, item),
        _give_item.build_select(item, "Give it to…", _build_recipient_options(game, item), return_cursor)
        if inventory.can_manage_item(game, item) and is_transferable(projection)
        else None,
        _set_craftsmanship.build_select(
            item, "Change its craftsmanship…", _build_craftsmanship_options(), return_cursor
        )
        if game.is_gm
        else None,
        accent=Accent.GOLD if item.posted else Accent.SECRET,
    )


def build_item_list_screen(game: Game, cursor: ItemListCursor, header: ScreenPart = None) -> PrivateScreen:
    if cursor.list_id.startswith(CACHE_LIST_PREFIX):
        cache = game.entities.get(TreasureCache, cursor.list_id.removeprefix(CACHE_LIST_PREFIX))
        if cache and (cache.posted or game.is_gm):
            return build_cache_screen(game, cache, cursor.page_index)
    list_names = item_lists.get_list_names(game)
    cursor = cursor if cursor.list_id in list_names else ItemListCursor(HOLD_ID)
    page = item_lists.get_item_page(game, cursor)
    parts, options = item_lists.build_page_content(
        game, list_names[cursor.list_id], page, for_gm=game.is_gm, show_holder=cursor.list_id == ALL_ITEMS_LIST_ID
    )
    list_options = [
        SelectOption(list_id, name, selected=list_id == cursor.list_id) for list_id, name in list_names.items()
    ]
    return PrivateScreen(
        header,
        parts,
        None if page.item_count else _EMPTY_LIST_MESSAGE,
        _build_unposted_list_button(game) if game.is_gm and cursor.list_id == HOLD_ID else None,
        _show_selected_item.build_select(
            game.campaign, "Look at an item…", options, ItemListCursor(cursor.list_id, page.index)
        ),
        _build_unposted_cache_select(game) if cursor.list_id == UNPOSTED_HOLDER_ID else None,
        show_item_list.build_select(game.campaign, "Show another list…", list_options),
        show_item_list.build_pager(game.campaign, page, partial(ItemListCursor, cursor.list_id)),
        accent=Accent.SECRET if cursor.list_id == UNPOSTED_HOLDER_ID else Accent.GOLD,
    )


def build_cache_page(game: Game, cache: TreasureCache, page_index: int, *, for_gm: bool) -> list[ScreenPart]:
    page = item_lists.get_cache_item_page(game, cache, page_index, for_gm=for_gm)
    parts, options = item_lists.build_page_content(game, f"💰 {cache.title}", page, for_gm=for_gm, show_holder=True)
    cursor = ItemListCursor(CACHE_LIST_PREFIX + cache.id, page.index)
    return [
        parts,
        _show_selected_item.build_select(game.campaign, "Look at an item…", options, cursor),
        show_item_list.build_pager(game.campaign, page, partial(ItemListCursor, cursor.list_id)),
    ]


def _build_unposted_list_button(game: Game) -> ScreenPart:
    count = game.entities.get_page(TreasureItem, 0, 1, parent=UNPOSTED_HOLDER_ID).item_count
    label, cursor = f"Not yet posted ({count:,})", ItemListCursor(UNPOSTED_HOLDER_ID)
    return show_item_list.build_button(game.campaign, label, cursor, emoji=LOCK_EMOJI) if count else None


def _build_unposted_cache_select(game: Game) -> ScreenPart:
    options = [
        SelectOption(CACHE_LIST_PREFIX + cache.id, f"A cache of {format_count(len(cache.items), 'item')}")
        for cache in game.entities.get_page(TreasureCache, 0, MAX_SELECT_OPTIONS, public=False).items
    ]
    # The argument only makes the custom id unique. It is never decoded, because the handler receives the selection.
    return show_item_list.build_select(game.campaign, "Open a cache…", options, cast("ItemListCursor", "caches"))


def _build_gm_secrets_section(game: Game, item: TreasureItem) -> Iterator[ScreenPart]:
    secrets = projections.project_item_secrets(game, item)
    yield formatting.format_hidden_curse(secrets)
    yield equipment_views.format_codex_world(game, item)
    if secrets.table_rolls:
        yield SEPARATOR, formatting.format_table_rolls(secrets.table_rolls)


def _build_item_buttons(
    game: Game, item: TreasureItem, projection: ItemProjection, return_cursor: ReturnCursor
) -> Iterator[ScreenPart]:
    if game.role >= Role.EXPLORER:
        label, style = ("Post again", SECONDARY) if item.posted else ("Post to channel", PRIMARY)
        yield _post_item.build_button(item, label, return_cursor, style=style)
    if game.is_gm and not item.posted and item.request:
        yield _reroll_item.build_button(item, "Roll again", return_cursor)
    if game.is_gm and item.curse_hidden:
        yield _prompt_reveal_curse.build_button(item, "Reveal curse", return_cursor, emoji=LOCK_EMOJI)
    elif game.is_gm and item.design.is_concealable and not item.posted:
        yield _conceal_curse.build_button(item, "Hide curse", return_cursor, emoji=LOCK_EMOJI)
    if projection.broken and item.posted and game.role >= Role.EXPLORER:
        yield start_item_repair.build_button(item, "Repair", style=PRIMARY)
    if game.is_gm and (projection.broken or projection.conditions or projection.has_lost_armour or projection.fouled):
        yield _restore_item.build_button(item, "Restore, no test", return_cursor, style=SUCCESS)
    if inventory.can_manage_item(game, item) and projection.holder and is_transferable(projection):
        yield _toggle_item_packed.build_button(item, "Use it" if projection.packed else "Put away", return_cursor)
    yield NEW_ROW
    if inventory.can_manage_item(game, item):
        yield _open_edit_modal.build_button(item, "Rename…", return_cursor)
        if not projection.installed:
            yield None if projection.broken else _open_break_modal.build_button(item, "Break…", return_cursor)
            yield _prompt_discard_item.build_button(item, "Discard", return_cursor, style=DANGER)
    if return_cursor:
        yield show_item_list.build_button(game.campaign, "Back", return_cursor)


def is_transferable(projection: ItemProjection) -> bool:
    return projection.posted and projection.profile.type != "component"


def _build_recipient_options(game: Game, item: TreasureItem) -> list[SelectOption]:
    holder_names = {explorer.id: explorer.name for explorer in game.crew} | {HOLD_ID: "The hold"}
    return [SelectOption(holder, name) for holder, name in holder_names.items() if holder != item.holder]


def _build_craftsmanship_options() -> list[SelectOption]:
    return [SelectOption(row.id, row.name) for row in tables.load_generator_tables().craftsmanship.rows]


def _redraw_item_screen(ctx: Context, item: TreasureItem, return_cursor: ReturnCursor) -> Response:
    """Return the item's private screen if the control was on a private message, else its live screen."""
    if ctx.is_from_private_message:
        return build_item_screen(ctx.game, item, return_cursor)
    return build_live_screen(ctx.game, item)


def _build_confirmation_screen(
    item: TreasureItem, question: str, confirm_button: Button, return_cursor: ReturnCursor
) -> PrivateScreen:
    return PrivateScreen(
        question, confirm_button, show_item_controls.build_button(item, "Cancel", return_cursor), accent=Accent.BAD
    )


@control_handler("treasure.list", Campaign, Role.ANYONE, StalenessPolicy.BROWSE)
def show_item_list(ctx: Context, campaign: Campaign, cursor: ItemListCursor) -> Response:
    return build_item_list_screen(ctx.game, cursor)


@control_handler("treasure.open", Campaign, Role.ANYONE, StalenessPolicy.BROWSE)
def _show_selected_item(ctx: Context, campaign: Campaign, return_cursor: ReturnCursor, item_id: str) -> Response:
    return build_item_screen(ctx.game, inventory.require_visible_item(ctx.game, item_id), return_cursor)


@control_handler("treasure.manage", TreasureItem, Role.ANYONE, StalenessPolicy.BROWSE)
def show_item_controls(ctx: Context, item: TreasureItem, return_cursor: ReturnCursor) -> Response:
    return build_item_screen(ctx.game, item, return_cursor)


@control_handler("treasure.post", TreasureItem, Role.EXPLORER)
def _post_item(ctx: Context, item: TreasureItem, return_cursor: ReturnCursor) -> Response:
    creation.post_treasure(ctx.game, item)
    ctx.journal_subject = item.name
    return _redraw_item_screen(ctx, item, return_cursor)


@control_handler("treasure.post_cache", TreasureCache, Role.GM)
def _post_cache(ctx: Context, cache: TreasureCache) -> Response:
    creation.post_treasure(ctx.game, cache)
    return build_cache_screen(ctx.game, cache)


@control_handler("treasure.discard_cache", TreasureCache, Role.GM)
def _discard_cache(ctx: Context, cache: TreasureCache) -> Response:
    creation.discard_cache(ctx.game, cache)
    return ctx.build_summary()


@control_handler("treasure.reroll", TreasureItem, Role.GM)
def _reroll_item(ctx: Context, item: TreasureItem, return_cursor: ReturnCursor) -> Response:
    return _redraw_item_screen(ctx, creation.reroll_item(ctx.game, item), return_cursor)


@control_handler("treasure.regrade", TreasureItem, Role.GM)
def _set_craftsmanship(
    ctx: Context, item: TreasureItem, return_cursor: ReturnCursor, grade: CraftsmanshipGrade
) -> Response:
    inventory.set_craftsmanship(ctx.game, item, grade)
    return _redraw_item_screen(ctx, item, return_cursor)


@control_handler("treasure.ask_reveal", TreasureItem, Role.GM)
def _prompt_reveal_curse(ctx: Context, item: TreasureItem, return_cursor: ReturnCursor) -> Response:
    if not item.posted:
        return _reveal_curse.handler(ctx, item, return_cursor)
    will_uninstall = item.installed and item.design.true_base
    removal_warning = " It is really another component, so it moves to the hold." if will_uninstall else ""
    question = f"Tell the players that {item.name} is cursed? The curse then takes effect.{removal_warning}"
    return _build_confirmation_screen(
        item, question, _reveal_curse.build_button(item, "Reveal it", return_cursor, style=DANGER), return_cursor
    )


@control_handler("treasure.reveal", TreasureItem, Role.GM)
def _reveal_curse(ctx: Context, item: TreasureItem, return_cursor: ReturnCursor) -> Response:
    curses.reveal_curse(ctx.game, item)
    if not ctx.game.entities.get(TreasureItem, item.id):
        return ctx.build_summary()
    return _redraw_item_screen(ctx, item, return_cursor)


@control_handler("treasure.conceal", TreasureItem, Role.GM)
def _conceal_curse(ctx: Context, item: TreasureItem, return_cursor: ReturnCursor) -> Response:
    curses.conceal_curse(ctx.game, item)
    return _redraw_item_screen(ctx, item, return_cursor)


@control_handler("treasure.ask_give", TreasureItem, Role.EXPLORER)
def open_give_modal(ctx: Context, item: TreasureItem) -> Response:
    inventory.require_item_permission(ctx.game, item)
    if not (recipient_options := _build_recipient_options(ctx.game, item)):
        raise UserError("There is nobody to give it to yet. Players come aboard with /crew join.")
    quantity_fields = [TextField("quantity", "How many", item.quantity, max_length=7)] if item.quantity > 1 else []
    return _give_item.build_modal(
        item, f"Give {item.name}", SelectField("to", "To whom", recipient_options), *quantity_fields
    )


@control_handler("treasure.give", TreasureItem, Role.EXPLORER)
def _give_item(ctx: Context, item: TreasureItem, return_cursor: ReturnCursor, selected_holder_id: str) -> Response:
    holder_id = ctx.fields.get_text("to") or selected_holder_id
    quantity = ctx.fields.get_int("quantity", "The number given", 1, item.quantity, item.quantity)
    recipient = None if holder_id == HOLD_ID else ctx.game.entities.require(Explorer, holder_id)
    transferred_item = inventory.transfer_item(ctx.game, item, recipient, quantity)
    if transferred_item is not item:
        ctx.game.queue_post(transferred_item)
    return _redraw_item_screen(ctx, item, return_cursor)


@control_handler("treasure.pack", TreasureItem, Role.EXPLORER)
def _toggle_item_packed(ctx: Context, item: TreasureItem, return_cursor: ReturnCursor) -> Response:
    inventory.set_item_packed(ctx.game, item, packed=not item.packed)
    return _redraw_item_screen(ctx, item, return_cursor)


@control_handler("treasure.ask_edit", TreasureItem, Role.EXPLORER)
def _open_edit_modal(ctx: Context, item: TreasureItem, return_cursor: ReturnCursor) -> Response:
    name_length, note_length = max(MAX_NAME_LENGTH, len(item.name)), inventory.MAX_NOTE_LENGTH
    note_hint = "Everyone can read this"
    fields = [
        TextField(
            "name", "Name", item.name, "Leave blank for its original name", required=False, max_length=name_length
        ),
        TextField("note", "Note", item.note, note_hint, required=False, max_length=note_length, multiline=True),
    ]
    if item.is_stackable:
        fields.append(TextField("quantity", "How many", item.quantity, max_length=7))
    return _submit_edit_modal.build_modal(item, "Rename an item", *fields, argument=return_cursor)


@control_handler("treasure.edit", TreasureItem, Role.EXPLORER)
def _submit_edit_modal(ctx: Context, item: TreasureItem, return_cursor: ReturnCursor) -> Response:
    quantity = ctx.fields.get_int("quantity", "The quantity", 1, inventory.MAX_QUANTITY, item.quantity)
    inventory.update_item_details(ctx.game, item, ctx.fields.get_text("name"), ctx.fields.get_text("note"), quantity)
    return _redraw_item_screen(ctx, item, return_cursor)


@control_handler("treasure.ask_break", TreasureItem, Role.EXPLORER)
def _open_break_modal(ctx: Context, item: TreasureItem, return_cursor: ReturnCursor) -> Response:
    field = TextField("difficulty", "Tech-Use modifier to repair it", 0, "Such as -20", required=False, max_length=5)
    return _submit_break_modal.build_modal(item, "Break an item", field, argument=return_cursor)


@control_handler("treasure.break", TreasureItem, Role.EXPLORER)
def _submit_break_modal(ctx: Context, item: TreasureItem, return_cursor: ReturnCursor) -> Response:
    difficulty = ctx.fields.get_int("difficulty", "The modifier", -MAX_TOTAL_MODIFIER, MAX_TOTAL_MODIFIER, 0)
    return _redraw_item_screen(ctx, repairs.break_item(ctx.game, item, difficulty), return_cursor)


@control_handler("treasure.repair", TreasureItem, Role.EXPLORER, StalenessPolicy.SHARED)
def start_item_repair(ctx: Context, item: TreasureItem) -> Response:
    game = ctx.game
    check = repairs.build_repair_check(game, item)
    scene = inventory.find_pending_repair_scene(game, item) or run_scene(game, f"Repairing {item.name}", check)
    item.repair_scene = scene.id
    return build_live_screen(game, scene, force_new_message=True)


@control_handler("treasure.restore", TreasureItem, Role.GM)
def _restore_item(ctx: Context, item: TreasureItem, return_cursor: ReturnCursor) -> Response:
    repairs.restore_item(ctx.game, item)
    return _redraw_item_screen(ctx, item, return_cursor)


@control_handler("treasure.ask_discard", TreasureItem, Role.EXPLORER)
def _prompt_discard_item(ctx: Context, item: TreasureItem, return_cursor: ReturnCursor) -> Response:
    inventory.require_item_permission(ctx.game, item)
    confirm_button = _discard_item.build_button(item, "Discard it", return_cursor, style=DANGER)
    question = f"Discard {inventory.format_name_and_quantity(item)}? Only a GM's undo brings it back."
    return _build_confirmation_screen(item, question, confirm_button, return_cursor)


@control_handler("treasure.discard", TreasureItem, Role.EXPLORER)
def _discard_item(ctx: Context, item: TreasureItem, return_cursor: ReturnCursor) -> Response:
    inventory.discard_item(ctx.game, item)
    return ctx.build_summary(
        show_item_list.build_button(ctx.game.campaign, "Back", return_cursor or ItemListCursor(item.holder))
    )
