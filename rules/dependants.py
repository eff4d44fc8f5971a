"""Finds the entities that refer to an entity, from the declarations in `rules.references`."""

from collections.abc import Collection
from itertools import batched

from rules.entity import ENTITY_TYPES, Entity, EntityKey
from rules.flows import import_rule_modules
from rules.game import Game
from rules.references import list_referrer_kinds

_MAX_IDS_PER_QUERY = 100


def load_referrer_keys(game: Game, target_keys: Collection[EntityKey], *, include_weak: bool) -> list[EntityKey]:
    """Load the stored entities that may refer to any of `target_keys`, and return their keys.

    The database searches only the kinds that declare such a reference, and returns only bodies that contain an id.
    """
    if not target_keys:
        return []
    import_rule_modules()
    kinds_by_target = {kind: list_referrer_kinds(kind, include_weak=include_weak) for kind, _ in target_keys}
    kinds = frozenset[str]().union(*kinds_by_target.values())
    target_ids = [entity_id for kind, entity_id in target_keys if kinds_by_target[kind]]
    id_batches = batched(target_ids, _MAX_IDS_PER_QUERY, strict=False)
    return list({key: None for ids in id_batches for key in game.entities.load_keys_containing(kinds, frozenset(ids))})


def list_current_referrers(game: Game, referrer_keys: list[EntityKey]) -> list[Entity]:
    """Return the entities of `referrer_keys`, and every other loaded entity, since this action may have changed it."""
    for kind, entity_id in referrer_keys:
        game.entities.get(ENTITY_TYPES[kind], entity_id)
    return game.entities.list_loaded()
