"""Applies the repairs that violations offer."""

from collections.abc import Iterable
from typing import Any

from pydantic_core import to_json

from rules.entity import ENTITY_TYPES, EntityKey
from rules.game import Game
from rules.validation.violations import DELETE, Edit, Violation
from rules.worlds import repository
from rules.worlds.models import WorldEntity


def apply_repairs(game: Game, violations: Iterable[Violation]) -> int:
    """Apply the repairs of `violations`, from one validation of the current `game`, and return their count."""
    edits_by_key: dict[EntityKey, list[Edit]] = {}
    repair_count, profit_factor = 0, None
    for violation in violations:
        if violation.key and violation.repair:
            edits_by_key.setdefault(violation.key, []).extend(violation.repair.edits)
            game.log_note(f"{violation.message} Repaired: {violation.repair.description}", secret=True)
            repair_count += 1
            if violation.key[0] == "dynasty":
                profit_factor = game.dynasty.profit_factor
    game.entities.prefetch_keys(edits_by_key)
    repaired_entities = []
    for (kind, entity_id), edits in edits_by_key.items():
        entity_type = ENTITY_TYPES[kind]
        document = game.entities.require(entity_type, entity_id).model_dump(mode="json")
        _apply_edits(document, edits)
        repaired_entities.append(game.entities.add(entity_type.model_validate_json(to_json(document))))
    for entity in repaired_entities:
        if isinstance(entity, WorldEntity):  # its name index follows its names
            repository.save_world_entity(game, entity)
    if profit_factor is not None:
        game.log_change("Profit Factor", profit_factor, game.dynasty.profit_factor, reason="a repair")
    return repair_count


def _apply_edits(document: dict[str, Any], edits: list[Edit]) -> None:
    # Every path is resolved before any edit, because a deletion shifts the later indexes of its list.
    targets = [(_get_container(document, edit), edit) for edit in edits]
    for container, edit in targets:
        container[edit.path[-1] if isinstance(container, list) else str(edit.path[-1])] = edit.value
    for container, edit in targets:
        if isinstance(container, list):
            container[:] = [element for element in container if element is not DELETE]
        elif container.get(str(edit.path[-1])) is DELETE:
            del container[str(edit.path[-1])]


def _get_container(document: Any, edit: Edit) -> Any:
    for segment in edit.path[:-1]:
        document = document[segment if isinstance(document, list) else str(segment)]
    return document
