"""Autocomplete and resolution of the command options that name an item or a recipient."""

from bot.core.context import Context
from cogs.treasure import item_lists
from rules.crew import Explorer
from rules.entity import MAX_NAME_LENGTH
from rules.name_resolver import get_visible_names, resolve_entity
from rules.search import find_equal_name, rank_matches, resolve_name
from rules.treasure import catalogue, manual_entry
from rules.treasure.generator import ItemDesign
from rules.treasure.models import HOLD_ID, TreasureItem


def get_recipient_choices(ctx: Context) -> dict[str, str]:
    return item_lists.get_holder_names(ctx.game)


def resolve_recipient(ctx: Context, option_value: str) -> Explorer | None:
    """Return the explorer that `option_value` names or @mentions, or None for the hold."""
    active_explorers = (ctx.game.find_active_explorer(explorer.user_id or 0) for explorer in ctx.game.crew)
    ids_by_mention = {f"<@{explorer.user_id}>": explorer.id for explorer in active_explorers if explorer}
    holder_id = resolve_name(
        ids_by_mention.get(option_value.strip(), option_value), get_recipient_choices(ctx), "explorer"
    )
    return None if holder_id == HOLD_ID else ctx.game.entities.require(Explorer, holder_id)


def get_item_choices(ctx: Context) -> dict[str, str]:
    """Return {item id: label}. Labels include the holder, since several items can share a name."""
    game = ctx.game
    # The user's own items are listed first
    own_holder = {game.current_explorer.id: game.current_explorer.name} if game.current_explorer else {}
    holder_names = own_holder | get_recipient_choices(ctx)
    held_item_labels = {
        key: f"{name} · {holder_name}"
        for holder_id, holder_name in holder_names.items()
        for key, name in game.entities.get_names(TreasureItem, parent=holder_id).items()
    }
    return held_item_labels | {
        key: name for key, name in get_visible_names(ctx.game, TreasureItem).items() if key not in held_item_labels
    }


def resolve_item(ctx: Context, option_value: str) -> TreasureItem:
    """Return the item that `option_value` names, preferring the user's own item of that name."""
    if " · " in option_value:  # after the command is edited, Discord sends the label, not the id
        return resolve_entity(ctx.game, TreasureItem, resolve_name(option_value, get_item_choices(ctx), "item"))
    if explorer := ctx.game.current_explorer:
        own_item_names = ctx.game.entities.get_names(TreasureItem, parent=explorer.id)
        option_value = find_equal_name(option_value, own_item_names) or option_value
    return resolve_entity(ctx.game, TreasureItem, option_value)


def get_base_item_choices(ctx: Context) -> dict[str, str]:
    return {name: name for name in manual_entry.get_designs_by_name(ctx.game.campaign.enabled_books)}


def resolve_base_item(ctx: Context, option_value: str) -> ItemDesign:
    """Return the design of the base item that `option_value` names."""
    if design := catalogue.find_treasure_base_design(option_value) or manual_entry.find_design_by_name(option_value):
        manual_entry.require_enabled_base(ctx.game, design)
        return design
    return manual_entry.get_designs_by_name()[resolve_name(option_value, get_base_item_choices(ctx), "base item")]


def prepend_search_text(names: dict[str, str], ctx: Context) -> dict[str, str]:
    """Return `names`, preceded by the user's input if no name contains it.

    For free-text options: Enter selects the first suggestion, which must not be a fuzzy match.
    """
    input_text = ctx.search_text.strip()[:MAX_NAME_LENGTH]
    entry = catalogue.find_armoury_entry(input_text)
    is_alias = entry and input_text.casefold() not in entry.name.casefold()  # "bolter" must not select Heavy Bolter
    if not input_text or (not is_alias and any(input_text.casefold() in name.casefold() for name in names)):
        return names
    return {input_text: input_text} | names


def get_purchasable_item_choices(ctx: Context) -> dict[str, str]:
    return prepend_search_text({name: name for name in get_equipment_choices(ctx).values()}, ctx)


def get_equipment_choices(ctx: Context) -> dict[str, str]:
    ids_by_name = {entry.name: entry.id for entry in catalogue.get_armoury_entries().values()}
    return {entry_id: name for name, entry_id in ids_by_name.items()}


def resolve_equipment(ctx: Context, option_value: str) -> catalogue.ArmouryEntry:
    """Return the entry that `option_value` names. A lookup is read-only, so a single fuzzy match is accepted."""
    if entry := catalogue.find_armoury_entry(option_value):
        return entry
    names = get_equipment_choices(ctx)
    matches = rank_matches(option_value, names)
    entry_id = matches[0] if len(matches) == 1 else resolve_name(option_value, names, "equipment")
    return catalogue.get_armoury_entries()[entry_id]
