"""Resolving the id or name that a user entered to an entity that the user may see."""

import re
from typing import Unpack

from rules.crew import Explorer
from rules.entity import Entity
from rules.game import Game
from rules.search import format_unique_label, group_duplicate_keys, rank_matches, resolve_name
from rules.unit_of_work import IndexFilters

_ENTITY_ID_PATTERN = re.compile(r"[0-9a-f]{12}")


def get_visible_names(game: Game, entity_type: type[Entity], **filters: Unpack[IndexFilters]) -> dict[str, str]:
    """Return the names, by id, of the entities of `entity_type` that match `filters` and the acting user may see."""
    if not game.is_gm:
        filters["public"] = True
    return game.entities.get_names(entity_type, **filters)


def suggest_entities(
    game: Game, entity_type: type[Entity], query: str, **filters: Unpack[IndexFilters]
) -> dict[str, str]:
    """Return labels, by id, for the visible entities that best match `query`. Duplicate names get details."""
    names = get_visible_names(game, entity_type, **filters)
    labels = {entity_id: names[entity_id] for entity_id in rank_matches(query, names)}
    if not (duplicate_groups := group_duplicate_keys(labels)):
        return labels
    hidden_ids = game.entities.get_names(entity_type, ids=labels, public=False) if game.is_gm else {}
    active_ids = game.entities.get_names(entity_type, ids=labels, open=True)
    for entity_ids in duplicate_groups:
        has_inactive_entity = any(entity_id not in active_ids for entity_id in entity_ids)
        for index, entity_id in enumerate(entity_ids):
            details = [
                _format_seat(game, entity_id) if entity_type is Explorer else _format_age(index),
                "active" * (has_inactive_entity and entity_id in active_ids),
                "hidden" * (entity_id in hidden_ids),
            ]
            labels[entity_id] = format_unique_label(
                entity_id, f"{names[entity_id]} · {', '.join(filter(None, details))}"
            )
    return labels


def _format_age(index: int) -> str:
    return "newest" if index == 0 else f"{index} before the newest"


def _format_seat(game: Game, explorer_id: str) -> str:
    for seat_number, explorer in enumerate(game.crew, start=1):
        if explorer.id == explorer_id:
            return (
                f"seat {seat_number}"
                + ", Captain" * (explorer is game.captain)
                + ", yours" * (explorer is game.current_explorer)
            )
    return "left the crew"


def resolve_entity[T: Entity](game: Game, entity_type: type[T], id_or_name: str, **filters: Unpack[IndexFilters]) -> T:
    """Return the entity of `entity_type` that `id_or_name` identifies, among those that match `filters`.

    Raises UserError unless exactly one matches. For a player, a non-public entity is treated as nonexistent.
    """
    if _ENTITY_ID_PATTERN.fullmatch(id_or_name) and not filters:
        entity = game.entities.get(entity_type, id_or_name)
        if entity and (game.is_gm or entity.get_index_fields().public):
            return entity
    names = get_visible_names(game, entity_type, **filters)
    return game.entities.require(entity_type, resolve_name(id_or_name, names, entity_type.kind))
