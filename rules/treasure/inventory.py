"""Operations on existing items, and the permission checks for them."""

from dataclasses import replace

from rules.crew import Explorer, Role
from rules.errors import UserError
from rules.flows import Scene
from rules.game import Game
from rules.operations import Operation
from rules.text import sanitize_line, validate_length, validate_name
from rules.treasure import equipped, ship_installation
from rules.treasure.models import HOLD_ID, TreasureItem
from rules.treasure.stats import CraftsmanshipGrade

MAX_ITEMS, MAX_NOTE_LENGTH, MAX_QUANTITY = 5_000, 300, 100_000


def require_visible_item(game: Game, item_id: str) -> TreasureItem:
    """Return the item `item_id`. For a player, an unposted item raises the same UserError as a missing one."""
    item = game.entities.get(TreasureItem, item_id)
    if item is None or not (item.posted or game.is_gm):
        raise UserError(t"That item is no longer in this campaign. {Operation.LIST_ITEMS} lists what there is.")
    return item


def can_manage_item(game: Game, item: TreasureItem) -> bool:
    """Return whether the user is a GM, carries `item`, or is the Captain and it is in the hold or a ship."""
    if item.installed or item.holder == HOLD_ID:
        return game.role >= Role.CAPTAIN
    return game.is_gm or any(explorer.id == item.holder and game.can_edit_sheet(explorer) for explorer in game.crew)


def require_item_permission(game: Game, item: TreasureItem) -> None:
    if ship_installation.find_installed_component(game, item):
        raise UserError(t"{item.name} is installed. Take it out with {Operation.REFIT_SHIP} first.")
    if not can_manage_item(game, item):
        required_role = "the Captain" if item.installed or item.holder == HOLD_ID else "its owner"
        raise UserError(f"Only {required_role} or a GM can do that with {item.name}.")


def require_item_capacity(game: Game, count: int = 1) -> None:
    if game.entities.get_page(TreasureItem, 0, 1).item_count + count > MAX_ITEMS:
        raise UserError(
            t"A campaign records at most {MAX_ITEMS:,} items. Discard some from {Operation.LIST_ITEMS} first."
        )


def log_item_note(game: Game, item: TreasureItem, text: str, explorer_id: str = "") -> None:
    game.log_note(text, explorer_id=explorer_id, secret=not item.posted)


def transfer_item(
    game: Game, item: TreasureItem, recipient: Explorer | None, quantity: int | None = None
) -> TreasureItem:
    """Move `item` to `recipient`, or to the hold if None, and return the moved item.

    A `quantity` smaller than the stack is split into a new item.
    """
    require_item_permission(game, item)
    holder = recipient.id if recipient else HOLD_ID
    if item.holder == holder:
        raise UserError(
            f"{recipient.name} already has {item.name}." if recipient else f"{item.name} is already in the hold."
        )
    if recipient and item.design.type == "component":
        raise UserError(t"Nobody can carry a ship component. Install it with {Operation.REFIT_SHIP}.")
    if quantity is not None and not 1 <= quantity <= item.quantity:
        raise UserError(f"Give from 1 to {item.quantity:,}: that is all there is of {item.name}.")
    if quantity and quantity < item.quantity:
        require_item_capacity(game)
        item = split_stack(game, item, quantity)
    item.holder, item.installed, item.packed, item.armed_powers = holder, False, False, []
    game.log_note(
        f"Receives {format_name_and_quantity(item)}"
        if recipient
        else f"Stowed in the hold: {format_name_and_quantity(item)}",
        explorer_id=recipient.id if recipient else "",
    )
    equipped.grant_lucky_fate_point(game, item)
    return item


def set_item_packed(game: Game, item: TreasureItem, *, packed: bool) -> None:
    """Set whether `item` is packed. A packed item gives no armour, bonuses or penalties."""
    require_item_permission(game, item)
    if not any(explorer.id == item.holder for explorer in game.crew):
        raise UserError(f"Nobody aboard is carrying {item.name}.")
    item.packed = packed
    game.log_note(f"{'Puts away' if packed else 'Takes up'} {item.name}", explorer_id=item.holder)
    equipped.grant_lucky_fate_point(game, item)


def split_stack(game: Game, stack: TreasureItem, quantity: int) -> TreasureItem:
    """Remove `quantity` from `stack` and return it as a new item; return `stack` if that is all of it."""
    if quantity == stack.quantity:
        return stack
    stack.quantity -= quantity
    return game.entities.add(stack.model_copy(update={"id": "", "quantity": quantity, "repair_scene": ""}, deep=True))


def find_pending_repair_scene(game: Game, item: TreasureItem) -> Scene | None:
    """Return the repair scene of `item` if it is still waiting on a test, or None."""
    scene = game.entities.get(Scene, item.repair_scene) if item.repair_scene else None
    return scene if scene and scene.waiting else None


def update_item_details(game: Game, item: TreasureItem, name: str, note: str, quantity: int | None = None) -> None:
    """Set the name, note and quantity of `item`. An empty `name` restores the generated name."""
    if not can_manage_item(game, item):
        require_item_permission(game, item)
    previous_name = item.name
    if sanitize_line(name) != previous_name:
        item.given_name = validate_name(name) if name.strip() or item.custom else ""
    item.note = validate_note(note)
    if quantity is not None and quantity != item.quantity:
        if not item.is_stackable:
            raise UserError("Treasure and ship components have no quantity. Add each one separately.")
        log_item_note(game, item, f"{item.name}: {item.quantity:,} → {quantity:,}")
        item.quantity = validate_quantity(quantity)
    ship_installation.sync_installed_component(game, item)
    log_item_note(
        game,
        item,
        f"{item.name} is edited" if item.name == previous_name else f"{previous_name} is renamed {item.name}",
    )


def set_craftsmanship(game: Game, item: TreasureItem, grade: CraftsmanshipGrade) -> None:
    game.require_role(Role.GM)
    item.design = replace(item.design, craftsmanship=grade, apparent_craftsmanship=None)
    if item.part and item.part.craftsmanship != "common" and item.part.quality.grade != grade:
        item.part.craftsmanship = item.part.get_default_craftsmanship(grade).id
    ship_installation.sync_installed_component(game, item)
    log_item_note(game, item, f"{item.name} is now of {grade.title()} craftsmanship")


def discard_item(game: Game, item: TreasureItem) -> None:
    require_item_permission(game, item)
    if not game.is_gm and "dogged" in item.get_profile().tags:
        raise UserError(f"{item.name} is Dogged, so it always turns up again. Only a GM can discard it.")
    if scene := find_pending_repair_scene(game, item):
        scene.clear_pending()
    game.entities.remove(item)
    log_item_note(game, item, f"Discarded: {format_name_and_quantity(item)}")


def format_name_and_quantity(item: TreasureItem) -> str:
    return item.name if item.quantity == 1 else f"{item.name} ×{item.quantity:,}"


def validate_note(text: str) -> str:
    return validate_length(MAX_NOTE_LENGTH, "note", sanitize_line(text))


def validate_quantity(quantity: int) -> int:
    if not 1 <= quantity <= MAX_QUANTITY:
        raise UserError(f"A quantity is from 1 to {MAX_QUANTITY:,}.")
    return quantity
