"""Paginated item lists for the hold, an explorer or a cache. Callers add the controls."""

from dataclasses import dataclass

from bot.core.control_arguments import CompositeArgument
from bot.ui import ScreenPart, SelectOption, format_count, format_subtext
from cogs.treasure import formatting
from rules.crew import Explorer
from rules.game import Game
from rules.pagination import Page
from rules.ships.models import get_flagship
from rules.treasure import creation, projections
from rules.treasure.models import HOLD_ID, UNPOSTED_HOLDER_ID, TreasureCache, TreasureItem

ITEM_PAGE_SIZE = 10
ALL_ITEMS_LIST_ID, CACHE_LIST_PREFIX = "all", "cache-"


@dataclass(frozen=True)
class ItemListCursor(CompositeArgument):
    """A list id and page index, as a control argument."""

    separator = ":"

    list_id: str = HOLD_ID  # a holder id, ALL_ITEMS_LIST_ID, or CACHE_LIST_PREFIX plus a cache id
    page_index: int = 0


# The list that an item's screen was opened from. With None, the screen has no Back button.
ReturnCursor = ItemListCursor | None


def get_holder_names(game: Game) -> dict[str, str]:
    """Return {holder id: name} for the hold and each explorer."""
    return {HOLD_ID: "The hold"} | {explorer.id: explorer.name for explorer in game.crew}


def get_list_names(game: Game) -> dict[str, str]:
    """Return {list id: name} for the lists that the current user may open."""
    ship = get_flagship(game)
    list_names = get_holder_names(game) | {ship.id: f"Installed in {ship.name}", ALL_ITEMS_LIST_ID: "Everything"}
    return list_names | {UNPOSTED_HOLDER_ID: "Not yet posted"} if game.is_gm else list_names


def get_item_page(game: Game, cursor: ItemListCursor) -> Page[TreasureItem]:
    parent = None if cursor.list_id == ALL_ITEMS_LIST_ID else cursor.list_id
    return game.entities.get_page(
        TreasureItem,
        cursor.page_index,
        ITEM_PAGE_SIZE,
        parent=parent,
        public=not (game.is_gm and cursor.list_id == UNPOSTED_HOLDER_ID),
    )


def get_cache_item_page(game: Game, cache: TreasureCache, page_index: int, *, for_gm: bool) -> Page[TreasureItem]:
    return Page.from_items(
        [item for item in creation.list_cache_items(game, cache) if item.posted or for_gm], page_index, ITEM_PAGE_SIZE
    )


def build_page_content(
    game: Game, title: str, page: Page[TreasureItem], *, for_gm: bool, show_holder: bool
) -> tuple[list[ScreenPart], list[SelectOption]]:
    """Return the text parts of `page`, and the select options that open its items."""
    game.entities.prefetch_keys(
        (Explorer.kind, item.holder) for item in page.items if item.holder not in (HOLD_ID, UNPOSTED_HOLDER_ID)
    )
    parts: list[ScreenPart] = [t"### {title}", format_subtext(format_count(page.item_count, "item"))]
    options = []
    for item in page.items:
        projection = projections.project_item(game, item)
        curse_name = projections.get_hidden_curse_name(item) if for_gm else ""
        parts.append(
            formatting.format_list_entry(
                projection, curse_name=curse_name, show_holder=show_holder and bool(projection.holder)
            )
        )
        options.append(
            SelectOption(
                item.id,
                projection.name,
                formatting.format_profile_summary(projection.profile),
                formatting.ITEM_TYPE_EMOJI[projection.profile.type],
            )
        )
    return parts, options
