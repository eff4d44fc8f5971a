"""Finds the violations that an action's changes introduce, without loading the whole campaign."""

from collections.abc import Iterable

from rules.battle.models import Battle
from rules.dependants import load_referrer_keys
from rules.entity import ENTITY_TYPES, Entity, EntityKey
from rules.game import Game
from rules.references import find_references
from rules.validation.campaign_index import CampaignIndex
from rules.validation.entities import format_entity_label
from rules.validation.violations import Violation, format_kind
from rules.warp.models import Voyage
from rules.worlds.models import PlaceContainer


def describe_new_violations(game: Game) -> list[str]:
    """Return a sentence for each violation between entities that this action's changes introduce.

    The same subset of the campaign is checked before and after the changes, so a violation that is only due to the
    missing entities is in both results.
    """
    keys = _load_affected_keys(game)
    stored = {key: entity for key in keys if (entity := game.entities.deserialize_stored(key))}
    current = {key: entity for key in keys if (entity := game.entities.get(ENTITY_TYPES[key[0]], key[1]))}
    stored_messages = {violation.message for violation in _check_entities(game, stored.values())}
    violations = (found for found in _check_entities(game, current.values()) if found.message not in stored_messages)
    return list(dict.fromkeys(_describe_violation(violation, stored, current) for violation in violations))


def _load_affected_keys(game: Game) -> list[EntityKey]:
    """Load the changed entities, their targets and referrers, and the resident, waiting and travelling entities."""
    changes = {key: entity for key, entity, _ in game.entities.iter_changes()}
    keys = list(changes)
    for key, entity in changes.items():
        for version in filter(None, (entity, game.entities.deserialize_stored(key))):
            references = (reference for reference in find_references(version) if not reference.weak)
            keys += ((kind, reference.target_id) for reference in references for kind in reference.kinds)
    # A reference to one of these can become invalid while the entity still exists.
    target_keys = [key for key, entity in changes.items() if not entity or isinstance(entity, PlaceContainer | Battle)]
    keys += load_referrer_keys(game, target_keys, include_weak=False)
    keys += (key for key, row in game.entities.snapshot.rows.items() if row and row.resident)
    keys += (entity.key for entity in game.entities.find_all(Entity, waiting=True))
    keys += (voyage.key for voyage in game.entities.find_all(Voyage, open=True))
    keys = [key for key in dict.fromkeys(keys) if key[0] in ENTITY_TYPES]
    game.entities.prefetch_keys(keys)
    return keys


def _check_entities(game: Game, entities: Iterable[Entity]) -> list[Violation]:
    index = CampaignIndex(game.operation_names)
    for entity in entities:
        index.keys.add(entity.key)
        index.add_entity(entity, format_entity_label(entity), within_limits=True)
    return list(index.check_campaign())


def _describe_violation(violation: Violation, stored: dict[EntityKey, Entity], current: dict[EntityKey, Entity]) -> str:
    if not (violation.key and (reference := violation.dangling_reference)):
        return violation.message
    label = format_entity_label(current[violation.key])
    if target := next((entity for key, entity in stored.items() if reference.points_to(key)), None):
        return f"{label} depends on {'a part of ' * (target.key in current)}{format_entity_label(target)}."
    return f"{label} would need a {format_kind(reference.kinds[0])} that is no longer in the campaign."
