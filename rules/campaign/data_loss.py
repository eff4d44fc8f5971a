"""Clears the references to whatever an action removes, and describes what is lost.

Dependants come from the declarations in `rules.references`. Only their wording is specific to a kind.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from rules.dependants import list_current_referrers, load_referrer_keys
from rules.entity import Entity, EntityKey
from rules.flows import import_rule_modules
from rules.game import Game
from rules.models import Surroundings
from rules.references import FoundReference, find_references, list_referrer_kinds, replace_reference
from rules.sector.models import Faction, SectorWorld, attach_world_names
from rules.sector.waypoints import Waypoint, get_visible_system_names
from rules.treasure.models import TreasureItem
from rules.warp.models import HIDDEN_DESTINATION_NAME, Voyage
from rules.worlds.models import NamedWorldPart, StarSystem, WorldEntity
from rules.worlds.tree import SolarZone, WorldNode, get_root_node

_KIND_NOUNS = {"colony_grant": "reward", "endeavour": "Endeavour", "encounter": "danger", "sector_world": "world"}


@dataclass(slots=True)
class _RemovedTargets:
    """The names of the removed entities and parts, by entity key and part id. A blank part id is the entity."""

    names: dict[tuple[EntityKey, str], str] = field(default_factory=dict)

    def find_name(self, reference: FoundReference) -> str | None:
        """Return the name of the outermost removed part that `reference` names, or else of its removed entity."""
        keys = (
            ((kind, reference.target_id), part_id) for part_id in (*reference.part_ids, "") for kind in reference.kinds
        )
        return next((self.names[key] for key in keys if key in self.names), None)


def release_references(game: Game, edited_entity: WorldEntity | None = None) -> list[str]:
    """Clear every reference to the entities that this action removes, and to the parts removed from `edited_entity`.

    Returns a line for the GM for each dependant, note and description that is lost. The lines describe the stored
    campaign, so they include dependants that the action has already updated.
    """
    removed_entities = game.entities.list_removed()
    targets, text_losses = _RemovedTargets(), list[str]()
    for entity in removed_entities:
        import_rule_modules()
        if list_referrer_kinds(entity.kind, include_weak=False):
            targets.names[entity.key, ""] = _get_entity_name(game, entity)
    stored_entity = edited_entity and game.entities.deserialize_stored(edited_entity.key)
    if isinstance(stored_entity, WorldEntity):
        removed_nodes = _list_removed_nodes(game, stored_entity)
        targets.names |= {(stored_entity.key, node.id): node.name for node in removed_nodes}
        text_losses += _list_written_text(removed_nodes)
    if not targets.names:
        return []
    referrer_keys = load_referrer_keys(game, {key for key, _ in targets.names}, include_weak=bool(edited_entity))
    lines = [
        line
        for key in referrer_keys
        if (key, "") not in targets.names and (referrer := game.entities.deserialize_stored(key))
        for reference in find_references(referrer)
        if (target_name := targets.find_name(reference))
        for line in _describe_loss(game, referrer, reference, target_name)
    ]
    for entity in list_current_referrers(game, referrer_keys):
        _clear_references(entity, targets)
    return [*sorted(set(lines)), *text_losses]


def update_dependants(game: Game) -> None:
    """Bring the entities that refer to others up to date with this action. It runs after every handler but an undo.

    It queries only if the action removes a possible reference target, or renames, hides or reveals a system.
    """
    release_references(game)
    for system in game.entities.list_added():
        if isinstance(system, StarSystem):
            stored_system = game.entities.deserialize_stored(system.key)
            if stored_system and stored_system.get_index_fields() != system.get_index_fields():
                for voyage in game.entities.find_all(Voyage, open=True):
                    if voyage.course.path[-1:] == [system.id]:
                        voyage.course.destination = system.name if system.revealed else HIDDEN_DESTINATION_NAME


def _clear_references(entity: Entity, targets: _RemovedTargets) -> None:
    for reference in reversed(list(find_references(entity))):
        if not reference.weak and targets.find_name(reference):
            replace_reference(entity, reference, None)
            if isinstance(entity, TreasureItem) and reference.path == ("holder",):
                entity.installed = entity.packed = False


def _get_entity_name(game: Game, entity: Entity) -> str:
    if isinstance(entity, SectorWorld):
        return next((world.name for world in attach_world_names(game, [entity], gm=True)), "a deleted world")
    return entity.get_index_fields().name or f"the {_get_kind_noun(entity)}"


def _get_kind_noun(entity: Entity) -> str:
    return _KIND_NOUNS.get(entity.kind, entity.kind.replace("_", " "))


def _describe_loss(game: Game, referrer: Entity, reference: FoundReference, target_name: str) -> Iterator[str]:
    match referrer, reference.path:
        case Surroundings(), _:
            yield f"The ship is no longer at {target_name}"
        case SectorWorld(controller=controller_id), ("id",):
            faction = game.entities.get(Faction, controller_id) if controller_id else None
            yield f"{faction.name if faction else 'The sub-sector'} loses the world {target_name}"
        case SectorWorld(), ("controller",):
            yield f"The world {_get_entity_name(game, referrer)} has no controller"
        case Faction(name=name), ("home",):
            yield f"{name} loses its home world {target_name}"
        case TreasureItem(name=name), ("holder",):
            yield f"The item {name} goes to the hold"
        case Waypoint(links=links), ("id",):
            for name in get_visible_system_names(game, links, gm=True).values():
                yield f"The route to {name} is deleted"
        case Voyage(), ("course", "path", _) if not referrer.ending:
            yield f"The voyage under way loses {target_name} from its course"
        case _ if not reference.weak:
            name = referrer.get_index_fields().name
            yield f"The {_get_kind_noun(referrer)}{f' {name}' * bool(name)} loses {target_name}"


def _list_removed_nodes(game: Game, stored_entity: WorldEntity) -> list[WorldNode]:
    entity = game.entities.get(type(stored_entity), stored_entity.id)
    remaining_ids = {entity.id, *(part.id for part in entity.iter_parts())} if entity else set()
    return [
        node
        for node in get_root_node(stored_entity).iter_subtree()
        if not isinstance(node.part, SolarZone) and node.id not in remaining_ids
    ]


def _list_written_text(removed_nodes: list[WorldNode]) -> Iterator[str]:
    for node in removed_nodes:
        if isinstance(node.part, NamedWorldPart | StarSystem):
            if node.part.notes:
                yield f"The GM's notes on {node.name} are deleted"
            if node.part.description:
                yield f"The description of {node.name} is deleted"
