"""Adding generated treasure to a campaign, either directly or as a GM-only preview to post later."""

from typing import cast

from rules.errors import UserError
from rules.game import Game
from rules.operations import Operation
from rules.ships.models import get_flagship
from rules.treasure import equipped, inventory, profiles, tables
from rules.treasure.generator import ItemDesign, TreasureRequest, TreasureTableRoll, roll_design
from rules.treasure.models import HOLD_ID, UNPOSTED_HOLDER_ID, TreasureCache, TreasureItem
from rules.treasure.stats import CraftsmanshipGrade, ItemType
from rules.treasure.tables import OriginId

MAX_CACHE_ITEMS = 50


def _roll_item(game: Game, request: TreasureRequest, holder: str, *, hide_curse: bool) -> TreasureItem:
    roll_log: list[TreasureTableRoll] = []
    design = roll_design(game.dice, request, get_flagship(game).hull.hull_class, roll_log, game.campaign.enabled_books)
    # A ship component is too large for anyone to carry.
    holder = HOLD_ID if design.type == "component" and holder != UNPOSTED_HOLDER_ID else holder
    return TreasureItem(
        design=design,
        holder=holder,
        curse_hidden=hide_curse and design.is_concealable,
        shows_curses=not hide_curse,
        request=request,
        throws=roll_log,
    )


def build_treasure_request(
    item_type: ItemType | None = None,
    origin: OriginId | None = None,
    craftsmanship: CraftsmanshipGrade | None = None,
    base: ItemDesign | None = None,
    mark: str = "",
) -> TreasureRequest:
    """Return a TreasureRequest in which `base` determines the type and `mark` the origin.

    Raises UserError if they conflict with `item_type` or `origin`.
    """
    generator_tables = tables.load_generator_tables()
    if base and item_type not in (None, base.type):
        raise UserError(
            f"{profiles.format_item_name(base)} is not of type {generator_tables.types[item_type or ''].name}. "
            "Leave the type out."
        )
    if mark:
        mark_origin = next(
            row
            for row in generator_tables.origins.rows
            if row.marks and mark in tables.load_mark_table(row.marks).rows_by_id
        )
        if origin not in (None, mark_origin.id):
            raise UserError(
                f"{tables.get_marks_by_id()[mark].name} comes only from {mark_origin.name}. Leave the origin out."
            )
        origin = cast("OriginId", mark_origin.id)
    item_type = base.type if base else item_type
    return TreasureRequest(
        (item_type,) if item_type else (), origin, craftsmanship, base=base.base if base else "", mark=mark
    )


def grant_treasure(
    game: Game, request: TreasureRequest, count: int = 1, holder: str = HOLD_ID, title: str = ""
) -> list[TreasureItem]:
    """Generate `count` items for `holder` and post them. Curses stay hidden until a GM reveals them."""
    items = [game.entities.add(_roll_item(game, request, holder, hide_curse=True)) for _ in range(count)]
    _log_treasure_found(game, items)
    for item in items:
        equipped.grant_lucky_fate_point(game, item)
    game.queue_post(_group_into_cache(game, items, title))
    return items


def create_unposted_treasure(
    game: Game, request: TreasureRequest, count: int = 1, *, hide_curses: bool = True
) -> TreasureItem | TreasureCache:
    """Generate `count` items that only a GM can see until they are posted."""
    if not 1 <= count <= MAX_CACHE_ITEMS:
        raise UserError(f"Roll from 1 to {MAX_CACHE_ITEMS} items at a time.")
    inventory.require_item_capacity(game, count)
    items = [
        game.entities.add(_roll_item(game, request, UNPOSTED_HOLDER_ID, hide_curse=hide_curses)) for _ in range(count)
    ]
    game.log_note(f"Treasure rolled: {items[0].name if count == 1 else f'a cache of {count}'}", secret=True)
    return _group_into_cache(game, items)


def reroll_item(game: Game, item: TreasureItem) -> TreasureItem:
    """Replace `item` with a new roll, which keeps the name and note that the GM wrote."""
    if item.posted or item.request is None:
        raise UserError("Only treasure that has not been posted can be rolled again.")
    # The GM's latest choice for a curse overrides the option of the original roll.
    hide_curse = item.curse_hidden if item.design.is_concealable else not item.shows_curses
    replacement = _roll_item(game, item.request, UNPOSTED_HOLDER_ID, hide_curse=hide_curse)
    replacement.id, replacement.given_name, replacement.note = item.id, item.given_name, item.note
    game.log_note(f"Treasure rolled again: {replacement.name}", secret=True)
    return game.entities.add(replacement)


def list_cache_items(game: Game, cache: TreasureCache) -> list[TreasureItem]:
    game.entities.prefetch_keys((TreasureItem.kind, item_id) for item_id in cache.items)
    return [item for item_id in cache.items if (item := game.entities.get(TreasureItem, item_id))]


def post_treasure(game: Game, item_or_cache: TreasureItem | TreasureCache) -> None:
    """Move the unposted items of `item_or_cache` to the hold, and post it publicly."""
    items = list_cache_items(game, item_or_cache) if isinstance(item_or_cache, TreasureCache) else [item_or_cache]
    if not items:
        raise UserError(t"Nothing is left in that cache. Roll another with {Operation.ROLL_TREASURE}.")
    unposted_items = [item for item in items if not item.posted]
    for item in unposted_items:
        item.holder = HOLD_ID
    if isinstance(item_or_cache, TreasureCache):
        item_or_cache.posted = True
    _log_treasure_found(game, unposted_items)
    game.queue_post(item_or_cache)


def discard_cache(game: Game, cache: TreasureCache) -> None:
    """Delete the unposted `cache` and its unposted items. Items that were already posted remain."""
    if cache.posted:
        raise UserError("That cache has been posted. Discard its items one at a time.")
    for item in list_cache_items(game, cache):
        if not item.posted:
            game.entities.remove(item)
    game.entities.remove(cache)
    game.log_note("An unposted cache is discarded", secret=True)


def _group_into_cache(game: Game, items: list[TreasureItem], title: str = "") -> TreasureItem | TreasureCache:
    if len(items) == 1:
        return items[0]
    cache = game.entities.add(TreasureCache(items=[item.id for item in items], posted=items[0].posted))
    cache.title = title or cache.title
    return cache


def _log_treasure_found(game: Game, items: list[TreasureItem]) -> None:
    if items:
        description = items[0].name if len(items) == 1 else f"a cache of {len(items)} items"
        game.log_note(
            f"Treasure found: {description}",
            explorer_id="" if items[0].holder == HOLD_ID or items[1:] else items[0].holder,
        )
