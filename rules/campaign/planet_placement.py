"""Moves a lone planet into a system, and rewrites every declared reference to it."""

from rules.dependants import list_current_referrers, load_referrer_keys
from rules.entity import Entity
from rules.errors import UserError
from rules.game import Game
from rules.references import find_references, replace_reference
from rules.sector.models import SectorWorld
from rules.worlds import repository
from rules.worlds.editor import MAX_PLACES_PER_ZONE
from rules.worlds.elements import insert_place
from rules.worlds.models import MAX_PLACES, LonePlanet, StarSystem, WorldPartSummary
from rules.worlds.surroundings import refresh_surroundings
from rules.worlds.tables import Zone


def move_planet_to_system(game: Game, planet: LonePlanet, system: StarSystem, zone: Zone) -> None:
    """Move the world of `planet` and its satellites to `zone` of `system`, and remove `planet`. No value is re-rolled.

    If players know the world, they learn the name of `system`. Raises UserError if `zone` or `system` is full.
    """
    places = planet.list_all_places()
    is_zone_full = sum(place.zone == zone for place in system.places) >= MAX_PLACES_PER_ZONE
    if is_zone_full or len(system.list_all_places()) + len(places) > MAX_PLACES:
        raise UserError(f"{system.name} has no room for {planet.world.name} there. Choose another zone or system.")
    parts_by_old_id = {part.id: part for part in planet.iter_parts()}
    for part in system.iter_parts():
        if part.id in parts_by_old_id:
            parts_by_old_id[part.id].id = ""  # `save_world_entity` assigns an unused id
    for place in places:
        place.zone = zone
    insert_place(game.dice, system.places, planet.world)
    system.revealed |= planet.world.revealed
    system.seed = ""
    repository.save_world_entity(game, system)
    new_ids = {planet.id: system.id} | {old_id: part.id for old_id, part in parts_by_old_id.items()}
    target_keys = [planet.key, (SectorWorld.kind, planet.id)]  # the id of a sector world starts with the planet's
    for entity in list_current_referrers(game, load_referrer_keys(game, target_keys, include_weak=True)):
        _rewrite_references(game, entity, planet.id, new_ids)
    repository.delete_world_entity(game, planet)
    refresh_surroundings(game, system)
    game.log_note(f"{planet.world.name} is now in the system {system.name}", secret=not planet.world.revealed)


def _rewrite_references(game: Game, entity: Entity, planet_id: str, new_ids: dict[str, str]) -> None:
    for reference in list(find_references(entity)):
        old_ids = [*reference.target_id.split("."), *reference.part_ids]
        if old_ids[0] != planet_id:
            continue
        entity_id, *part_ids = (new_ids.get(old_id, old_id) for old_id in old_ids)
        new_value = part_ids[-1] if reference.is_relative else f"{entity_id}.{'/'.join(part_ids)}"
        if reference.path != ("id",):
            replace_reference(entity, reference, new_value)
        elif isinstance(entity, SectorWorld | WorldPartSummary):
            game.entities.remove(entity)
            game.entities.get(type(entity), new_value)  # loads the row that an earlier, undone move left
            moved_entity = game.entities.add(entity.model_copy(update={"id": new_value}))
            if isinstance(moved_entity, SectorWorld):
                moved_entity.system = entity_id
