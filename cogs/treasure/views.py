"""The live screens of items and caches, and the item sections of an explorer's sheet."""

from bot.core.screens import build_screen_additions, gm_screen, public_screen, screen_addition
from bot.ui import PRIMARY, Accent, PrivateScreen, PublicScreen, ScreenPart, join_with_dots
from cogs.treasure import equipment_views, formatting, item_lists
from cogs.treasure.item_lists import ItemListCursor
from cogs.treasure.private_views import (
    build_cache_page,
    build_cache_screen,
    build_item_screen,
    is_transferable,
    open_give_modal,
    show_item_controls,
    show_item_list,
    start_item_repair,
)
from rules.armour import compute_armour_points
from rules.crew import Explorer
from rules.game import Game
from rules.treasure import inventory, projections
from rules.treasure.models import TreasureCache, TreasureItem


@public_screen(TreasureItem)
def _build_public_item_screen(game: Game, item: TreasureItem) -> PublicScreen:
    projection = projections.project_item(game, item)
    return PublicScreen(
        formatting.build_item_card(projection),
        start_item_repair.build_button(item, "Repair", style=PRIMARY) if projection.broken else None,
        equipment_views.open_numbers_modal.build_button(item, "Enter numbers…") if projection.has_no_profile else None,
        open_give_modal.build_button(item, "Give…") if is_transferable(projection) else None,
        build_screen_additions(game, item),
        show_item_controls.build_button(item, "Manage…"),
        accent=Accent.BAD if projection.broken else Accent.GOLD,
    )


@gm_screen(TreasureItem)
def _build_item_gm_screen(game: Game, item: TreasureItem) -> PrivateScreen:
    return build_item_screen(game, item)


@public_screen(TreasureCache)
def _build_public_cache_screen(game: Game, cache: TreasureCache) -> PublicScreen:
    return PublicScreen(build_cache_page(game, cache, 0, for_gm=False))


@gm_screen(TreasureCache)
def _build_cache_gm_screen(game: Game, cache: TreasureCache) -> PrivateScreen:
    return build_cache_screen(game, cache)


@screen_addition(Explorer, order=10)
def _build_carried_items_section(game: Game, explorer: Explorer) -> ScreenPart:
    page = item_lists.get_item_page(game, ItemListCursor(explorer.id))
    if not page.item_count:
        return None
    names = [
        inventory.format_name_and_quantity(item) + " (broken)" * item.broken + " (put away)" * item.packed
        for item in page.items
    ]
    overflow_note = f"and {page.item_count - len(names):,} more" if page.page_count > 1 else None
    return (
        t"**Carries**",
        join_with_dots(*names, overflow_note),
        show_item_list.build_button(game.campaign, "Items", ItemListCursor(explorer.id)),
    )


@screen_addition(Explorer, order=20)
def _build_armour_section(game: Game, explorer: Explorer) -> ScreenPart:
    """Return the explorer's effective armour, or None if it equals the sheet's value at every location."""
    points = compute_armour_points(game, explorer)
    return (
        t"**Armour in play** {formatting.format_armour_points(points)}"
        if set(points.values()) != {explorer.armour}
        else None
    )
