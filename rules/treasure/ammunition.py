"""The loaded rounds, spare clips and jammed state of a weapon, and the use of expendable items."""

from rules.errors import UserError
from rules.game import Game
from rules.treasure import inventory
from rules.treasure.models import DEFAULT_SPARE_CLIP_COUNT, TreasureItem

MAX_SPARE_CLIP_COUNT = 999


def get_clip_size(item: TreasureItem) -> int | None:
    """Return the capacity of `item`'s clip, or None if it uses no ammunition."""
    weapon = item.get_profile().weapon
    return (weapon.clip or None) if weapon else None


def get_loaded_rounds(item: TreasureItem) -> int | None:
    """Return the number of rounds in `item`'s clip, or None if it uses no ammunition."""
    clip_size = get_clip_size(item)
    return clip_size if clip_size is None or item.rounds_in_clip is None else min(clip_size, item.rounds_in_clip)


def spend_rounds(item: TreasureItem, round_count: int) -> int:
    """Remove up to `round_count` rounds from the clip, and return how many were fired."""
    loaded_rounds = get_loaded_rounds(item)
    if loaded_rounds is None:
        return round_count
    fired_count = min(round_count, loaded_rounds)
    item.rounds_in_clip = loaded_rounds - fired_count
    return fired_count


def reload_weapon(item: TreasureItem) -> None:
    """Replace the clip with a spare one. Raises UserError if that is impossible or the clip is full."""
    weapon = item.get_profile().weapon
    if not (weapon and weapon.clip) or "drains-willpower" in item.get_profile().tags:
        raise UserError(f"{item.name} takes no clips.")
    if get_loaded_rounds(item) == weapon.clip:
        raise UserError(f"{item.name} is already fully loaded.")
    if not item.spare_clips:
        raise UserError(f"{item.name} has no spare clips left.")
    item.rounds_in_clip, item.spare_clips = None, item.spare_clips - 1


def clear_jam(item: TreasureItem) -> None:
    """End a jam. The rounds in the clip are lost."""
    item.jammed = False
    if get_clip_size(item):
        item.rounds_in_clip = 0


def consume_item(game: Game, item: TreasureItem) -> None:
    """Use up one of the stack `item`, such as a grenade. The last one removes the entity."""
    if item.quantity > 1:
        item.quantity -= 1
    else:
        game.entities.remove(item)


def set_ammunition(game: Game, item: TreasureItem, loaded_rounds: int, spare_clip_count: int, *, jammed: bool) -> None:
    """Record the values that the item's keeper entered."""
    inventory.require_item_permission(game, item)
    clip_size = get_clip_size(item) or 0
    if not 0 <= loaded_rounds <= clip_size:
        raise UserError(f"The clip of {item.name} holds from 0 to {clip_size:,} rounds.")
    if not 0 <= spare_clip_count <= MAX_SPARE_CLIP_COUNT:
        raise UserError(f"A weapon has from 0 to {MAX_SPARE_CLIP_COUNT} spare clips.")
    item.rounds_in_clip = None if loaded_rounds == clip_size else loaded_rounds
    item.spare_clips, item.jammed = spare_clip_count, jammed
    inventory.log_item_note(game, item, f"{item.name}: {format_ammunition(item)}")


def needs_resupply(item: TreasureItem) -> bool:
    return item.jammed or item.rounds_in_clip is not None or item.spare_clips < DEFAULT_SPARE_CLIP_COUNT


def resupply_weapon(game: Game, item: TreasureItem) -> None:
    """Fill the clip, end any jam, and raise the spare clips to the default count."""
    spare_clip_count = max(item.spare_clips, DEFAULT_SPARE_CLIP_COUNT)
    set_ammunition(game, item, get_clip_size(item) or 0, spare_clip_count, jammed=False)


def format_ammunition(item: TreasureItem) -> str:
    """Return a summary such as "20 of 24 loaded, 3 spare clips, jammed"; "" if there is nothing to state."""
    parts = ["jammed"] if item.jammed else []
    if clip_size := get_clip_size(item):
        spare_text = f"{item.spare_clips} spare {'clip' if item.spare_clips == 1 else 'clips'}"
        parts[:0] = f"{get_loaded_rounds(item):,} of {clip_size:,} loaded", spare_text
    return ", ".join(parts)
