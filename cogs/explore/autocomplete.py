"""Autocomplete and resolution of the options that name a system, place or creature, or one of its attributes."""

from bot.core.context import Context
from bot.ui import join_with_dots
from cogs.explore.formatting import format_part_summary
from cogs.explore.views import NOT_FOUND_MESSAGE
from rules.errors import UserError
from rules.search import find_equal_name, format_unique_label, group_duplicate_keys, resolve_name, strip_label_details
from rules.worlds import repository, tables
from rules.worlds.attributes import list_attributes
from rules.worlds.editable_attribute import EditableAttribute
from rules.worlds.models import get_ref_entity_id
from rules.worlds.name_index import NameIndexEntry
from rules.worlds.surroundings import find_current_system
from rules.worlds.tree import WorldNode, find_node, get_root_node

REROLL_VALUE = "re-roll"
NOTHING_CHARTED_MESSAGE = (
    "There is no system, planet or creature to show yet. A GM makes one with /explore system, and reveals it."
)
_MAX_DETAILED_LABELS = 4


def suggest_names(ctx: Context) -> dict[str, str]:
    """Return autocomplete labels, by reference, for systems, places and creatures."""
    entries = repository.search_name_index(ctx.game, ctx.search_text)
    labels = {entry.ref: repository.format_entry_label(entry) for entry in entries}
    # Details require loading the entity, so they are limited to duplicates whose label names no system.
    duplicate_groups = group_duplicate_keys({entry.ref: labels[entry.ref] for entry in entries if not entry.within})
    for ref in [ref for refs in duplicate_groups for ref in refs][:_MAX_DETAILED_LABELS]:
        if node := _find_node_by_ref(ctx, ref):
            summary = format_part_summary(node.build_projection(gm=ctx.game.is_gm))
            labels[ref] = format_unique_label(
                ref, join_with_dots(labels[ref], "hidden" * (not node.is_revealed), summary)
            )
    return labels


def suggest_nearby_places(ctx: Context) -> dict[str, str]:
    """Return autocomplete labels with the places of the ship's system first. Players get only those places."""
    system, game = find_current_system(ctx.game), ctx.game
    local_labels = {system.id: f"{system.name} · System's edge"} if system and (game.is_gm or system.revealed) else {}
    for place in system.list_all_places() if system else ():
        if system and (game.is_gm or place.revealed):
            location = repository.PlaceLocation(system, place)
            local_labels[location.ref] = repository.format_location_label(location)
    if not game.is_gm:
        return local_labels
    return local_labels | {ref: label for ref, label in suggest_names(ctx).items() if ref not in local_labels}


def resolve_node(ctx: Context, query: str) -> WorldNode:
    """Return the node that `query`, a reference or a name, identifies. Raises UserError if there is none.

    A blank `query` gives the ship's system, or else the newest system, planet or creature.
    """
    if not query.strip():
        return _get_default_node(ctx)
    if node := _find_node_by_ref(ctx, query.strip()):
        return node
    entries = repository.search_name_index(ctx.game, query)
    names = repository.get_candidate_names(query, entries)
    # Generic names such as Solar Flares recur across systems, so for those the ship's system takes precedence.
    local_names = {
        entry.ref: entry.name
        for entry in entries
        if get_ref_entity_id(entry.ref) == ctx.game.surroundings.system and _has_generic_name(entry)
    }
    local_ref = find_equal_name(query, local_names)
    ref = local_ref or resolve_name(strip_label_details(query), names, "known place or creature")
    if node := _find_node_by_ref(ctx, ref):
        return node
    raise UserError(NOT_FOUND_MESSAGE)


def _has_generic_name(entry: NameIndexEntry) -> bool:
    kind_row = tables.load_system_tables().kinds.rows_by_id.get(entry.kind)
    return kind_row is not None and kind_row.name.casefold() == entry.name.casefold()


def _find_node_by_ref(ctx: Context, ref: str) -> WorldNode | None:
    entity_id, _, part_id = ref.partition(".")
    entity = repository.find_world_entity(ctx.game, entity_id) if entity_id.isascii() and entity_id.isalnum() else None
    node = find_node(entity, part_id) if entity else None
    return node if node and (ctx.game.is_gm or node.is_revealed) else None


def _get_default_node(ctx: Context) -> WorldNode:
    game = ctx.game
    if (system := find_current_system(game)) and (game.is_gm or system.revealed):
        return get_root_node(system)
    for entry in repository.list_newest_entries(game, 1):
        if entity := repository.find_world_entity(game, get_ref_entity_id(entry.ref)):
            return get_root_node(entity)
    raise UserError(NOTHING_CHARTED_MESSAGE)


def resolve_node_or_ship_system(ctx: Context, query: str) -> WorldNode:
    """Return the node that `query` names, or the ship's system if it is blank.

    For a player, a hidden system raises the same UserError as no system.
    """
    if query.strip():
        return resolve_node(ctx, query)
    if (system := find_current_system(ctx.game)) and (ctx.game.is_gm or system.revealed):
        return get_root_node(system)
    if ctx.game.is_gm:
        raise UserError("The ship is in no system. Give the name option, or move the ship there with /explore travel.")
    raise UserError(
        "The ship is in no system that the explorers know of. A GM must reveal its system with /explore reveal, "
        "or move it to one with /explore travel."
    )


def _list_target_attributes(ctx: Context) -> list[EditableAttribute]:
    return list_attributes(
        ctx.game.dice, resolve_node(ctx, ctx.interaction.namespace.name or ""), ctx.game.campaign.enabled_books
    )


def suggest_fields(ctx: Context) -> dict[str, str]:
    return {attribute.id: attribute.name for attribute in _list_target_attributes(ctx)}


def suggest_field_values(ctx: Context) -> dict[str, str]:
    attribute = resolve_attribute(_list_target_attributes(ctx), ctx.interaction.namespace.field or "")
    labels = attribute.options if isinstance(attribute.options, dict) else {}
    return labels | {REROLL_VALUE: "Re-roll"} if attribute.reroll else labels


def resolve_attribute(attributes: list[EditableAttribute], query: str) -> EditableAttribute:
    matched_id = resolve_name(query, {attribute.id: attribute.name for attribute in attributes}, "field here")
    return next(attribute for attribute in attributes if attribute.id == matched_id)
