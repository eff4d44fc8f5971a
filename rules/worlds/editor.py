"""GM edits to the structure of a system: adding, re-rolling, removing and renaming its parts."""

import re

from rules.books import Book, BookSet
from rules.dice import Dice
from rules.errors import UserError
from rules.game import Game
from rules.text import sanitize_line, validate_name
from rules.worlds import features, generator, names, tables
from rules.worlds.bestiary.generator import PRIMITIVE
from rules.worlds.deposits import CATEGORY_NAMES, roll_abundance, roll_deposit
from rules.worlds.elements import add_element, apply_feature_resources, insert_place, roll_system_element, roll_zone
from rules.worlds.enemy_fleets import assign_enemy_ships, list_fleet_parts
from rules.worlds.inhabitants import (
    STARFARERS,
    get_inhabitant_species,
    populate_worlds,
    remove_inhabitants,
    roll_inhabitants,
    set_inhabitants,
    update_rakgol_depletion,
)
from rules.worlds.models import (
    MAX_NOTES_LENGTH,
    MAX_PARTS,
    MAX_PLACES,
    ROCKY_KINDS,
    AnyWorldPart,
    Creature,
    Deposit,
    Inhabitants,
    LoneCreature,
    NamedWorldPart,
    PirateFleet,
    Place,
    PlaceContainer,
    StarSystem,
    SystemFeature,
    Territory,
    WorldEntity,
)
from rules.worlds.planets import OrbitContext
from rules.worlds.regional_variants import VARIANT_ID_PREFIX, get_variant_sources, roll_regional_variant
from rules.worlds.repository import delete_world_entity, is_named_after, is_solid, save_world_entity
from rules.worlds.species import resolve_pending_species, roll_lone_species, roll_native_species
from rules.worlds.surroundings import refresh_surroundings
from rules.worlds.territories import add_territory
from rules.worlds.tree import SolarZone, WorldNode, get_root_node

MAX_PLACES_PER_ZONE = 20
_LIST_SEPARATOR_PATTERN = r"\n|,(?![^(]*\))"  # skips commas in parentheses, as in "Resistance (Cold, Heat)"
_RUINED_EMPIRE = "ruined-empire"


def finalize_edit(game: Game, entity: WorldEntity, log_message: str) -> None:
    """Complete an edit of `entity`: name its new parts, save it, and log `log_message` for the GM only."""
    if isinstance(entity, PlaceContainer):
        update_rakgol_depletion(game.dice, entity.list_all_places())
        names.assign_place_names(game.dice, entity.get_index_fields().name, entity.places)
        resolve_pending_species(game.dice, game.campaign.enabled_books, entity.list_all_places())
    save_world_entity(game, entity)
    if isinstance(entity, StarSystem):
        refresh_surroundings(game, entity)
    game.log_note(log_message, secret=True)


def get_addition_options(node: WorldNode) -> dict[str, str]:
    """Return the labels, by id, of the parts that can be added under `node`."""
    system_tables, part = tables.load_system_tables(), node.part
    if isinstance(part, StarSystem):
        return {row.id: row.name for row in system_tables.features.rows if not part.has_feature(row.id)}
    if isinstance(part, SolarZone):
        return {kind.id: kind.name for kind in system_tables.kinds.rows if not kind.satellite}
    if isinstance(part, Territory):
        return {"organic": CATEGORY_NAMES["organic"], "creature": "Creature"} | {
            addition_id: f"Regional Variant of {source.name}"
            for addition_id, source in get_variant_sources(node.get_place(), part).items()
        }
    if not (isinstance(part, Place) and is_solid(part)):
        return {}
    options: dict[str, str] = {}
    if part.kind in ("planet", "gas-giant"):
        options |= {kind.id: kind.name for kind in system_tables.kinds.rows if kind.satellite}
    if part.kind in ROCKY_KINDS:
        options |= {
            terrain.id: f"Territory: {terrain.name}" for terrain in tables.load_environment_tables().terrains.rows
        }
    options |= {str(category): name for category, name in CATEGORY_NAMES.items()} | {"creature": "Creature"}
    return options if part.inhabitants else options | {"inhabitants": "Inhabitants"}


def add_part(game: Game, node: WorldNode, addition_id: str, name: str = "") -> WorldNode:
    """Roll an unrevealed part of type `addition_id` under `node`, and return its node.

    Raises UserError if `node` does not accept that type or is full.
    """
    if addition_id not in (options := get_addition_options(node)):
        raise UserError(f"That cannot be added to {node.name}.")
    _validate_capacity(node, addition_id)
    existing_fleet_parts = list_fleet_parts(node.entity)
    part = _roll_addition(game.dice, node, addition_id, game.campaign.enabled_books)
    assign_enemy_ships(game.dice, node.entity, game.campaign.enabled_books, existing_fleet_parts)
    if name and isinstance(part, NamedWorldPart):
        part.name = validate_name(name)
    finalize_edit(game, node.entity, f"Added to {node.name}: {options[addition_id]}")
    return WorldNode(node.entity, part, node)


def _validate_capacity(node: WorldNode, addition_id: str) -> None:
    child_parts = [child.part for child in node.list_children()]
    is_creature = addition_id == "creature" or addition_id.startswith(VARIANT_ID_PREFIX)
    default_type = Deposit if addition_id in CATEGORY_NAMES else Creature if is_creature else Place
    part_type = Territory if addition_id in tables.load_environment_tables().terrains.rows_by_id else default_type
    max_count = MAX_PLACES_PER_ZONE if part_type is Place else MAX_PARTS
    is_system_full = (
        isinstance(node.entity, PlaceContainer)
        and len(node.entity.list_all_places()) >= MAX_PLACES
        and part_type is Place
    )
    if addition_id != "inhabitants" and (
        is_system_full or sum(isinstance(part, part_type) for part in child_parts) >= max_count
    ):
        raise UserError(f"{node.name} has no room for more of those. Remove one first.")


def _roll_addition(dice: Dice, node: WorldNode, addition_id: str, books: BookSet) -> AnyWorldPart:
    parent_part, entity = node.part, node.entity
    if isinstance(parent_part, StarSystem):
        return add_feature(dice, parent_part, features.roll_feature(dice, addition_id))
    assert isinstance(entity, PlaceContainer)
    if isinstance(parent_part, SolarZone):
        return _populate_place(
            dice,
            entity,
            add_element(dice, entity.places, addition_id, OrbitContext(parent_part.id, entity.get_effect_ids())),
        )
    assert isinstance(parent_part, Place | Territory)
    place = node.get_place()
    if addition_id == "creature":
        parent_part.species.append(creature := roll_native_species(dice, books, place, node.find_nearest(Territory)))
        return creature
    if isinstance(parent_part, Territory) and (source := get_variant_sources(place, parent_part).get(addition_id)):
        parent_part.species.append(creature := roll_regional_variant(dice, place, source, parent_part))
        return creature
    if addition_id in CATEGORY_NAMES:
        deposit = roll_deposit(
            dice,
            place,
            addition_id,
            abundance=roll_abundance(dice, place, node.get_orbit_context().parent, addition_id),
        )
        (parent_part.compounds if isinstance(parent_part, Territory) else parent_part.deposits).append(deposit)
        return deposit
    if addition_id == "inhabitants":
        set_inhabitants(
            dice, place, inhabitants := roll_inhabitants(dice, place, get_inhabitant_species(entity.list_all_places()))
        )
        return inhabitants
    if addition_id in tables.load_environment_tables().terrains.rows_by_id:
        return add_territory(dice, place, addition_id)
    place.satellites.append(
        moon := roll_system_element(dice, addition_id, OrbitContext(place.zone, entity.get_effect_ids(), place))
    )
    return _populate_place(dice, entity, moon)


def add_feature(dice: Dice, system: StarSystem, feature: SystemFeature) -> SystemFeature:
    for place in system.list_all_places():
        apply_feature_resources(dice, place, set(feature.effects))
    system.features.append(feature)
    features.apply_features(dice, system, [feature])
    for place in system.places:
        if not place.id and not place.inhabitants:
            _populate_place(dice, system, place)
    features.enforce_feature_requirements(dice, system)
    return feature


def _populate_place(dice: Dice, entity: PlaceContainer, place: Place) -> Place:
    has_starfarers = isinstance(entity, StarSystem) and entity.has_feature(STARFARERS)
    populate_worlds(
        dice,
        [world for world in (place, *place.satellites) if world.has_ecosystem or not has_starfarers],
        entity.list_all_places(),
    )
    return place


def reroll_part(game: Game, node: WorldNode) -> WorldNode:
    """Re-roll the part at `node` and its descendants, and return the new node.

    The part keeps its id and notes. A place also keeps its name.
    """
    dice, part, entity, old_name = game.dice, node.part, node.entity, node.name
    existing_fleet_parts = list_fleet_parts(entity)
    if isinstance(part, StarSystem):
        new_system = generator.generate_system(dice, part.name, game.campaign.enabled_books)
        for field in ("stars", "zones", "features", "places", "pirates", "scanned", "seed"):
            setattr(part, field, getattr(new_system, field))
        existing_fleet_parts = list_fleet_parts(entity)  # the generator has assigned their ships
    elif isinstance(part, SolarZone):
        assert isinstance(entity, StarSystem)
        _reroll_zone(dice, entity, part)
    else:
        new_part = _replace_part(dice, node, part, game.campaign.enabled_books)
        new_part.id = part.id
        if isinstance(new_part, NamedWorldPart) and isinstance(part, NamedWorldPart):
            new_part.notes, new_part.description = part.notes, part.description
        node = node.with_part(new_part)
        if not node.parent:
            entity.seed = ""
    if isinstance(entity, StarSystem):
        features.enforce_feature_requirements(dice, entity)
    assign_enemy_ships(dice, entity, game.campaign.enabled_books, existing_fleet_parts)
    finalize_edit(game, entity, f"Rolled again: {old_name}")
    return node


def _reroll_zone(dice: Dice, system: StarSystem, zone: SolarZone) -> None:
    """Re-roll the places in `zone`, except those added by a System Feature."""
    system.places = [place for place in system.places if place.zone != zone.id or place.added_by]
    for place in roll_zone(dice, zone.id, system.zones[zone.id], system.get_effect_ids()):
        insert_place(dice, system.places, place)
        _populate_place(dice, system, place)


def _replace_part(dice: Dice, node: WorldNode, old_part: AnyWorldPart, books: BookSet) -> AnyWorldPart:
    entity = node.entity
    new_part: AnyWorldPart
    match old_part:
        case Place():
            return _replace_place(dice, node, old_part)
        case SystemFeature() if isinstance(entity, StarSystem):
            features.remove_feature(dice, entity, old_part)
            unused_feature_ids = [
                row.id for row in tables.load_system_tables().features.rows if not entity.has_feature(row.id)
            ]
            return add_feature(dice, entity, features.roll_feature(dice, dice.pick_one(unused_feature_ids)))
        case PirateFleet() if isinstance(entity, StarSystem):
            new_part = entity.pirates = features.roll_pirates(dice)
        case Inhabitants() if isinstance(entity, PlaceContainer):
            remove_inhabitants(dice, place := node.get_place())
            set_inhabitants(
                dice, place, new_part := roll_inhabitants(dice, place, get_inhabitant_species(entity.list_all_places()))
            )
        case Creature() if isinstance(entity, LoneCreature):
            new_part = entity.creature = _reroll_creature(dice, node, old_part, books)
        case Creature():
            new_part = node.get_containing_list()[node.get_list_index()] = _reroll_creature(dice, node, old_part, books)
        case Deposit():
            abundance = roll_abundance(dice, node.get_place(), node.get_orbit_context().parent, old_part.category)
            new_part = node.get_containing_list()[node.get_list_index()] = roll_deposit(
                dice, node.get_place(), old_part.category, abundance=abundance
            )
            apply_feature_resources(
                dice, node.get_place(), node.get_orbit_context().effects & {"xenos-empire", "human-empire"}
            )
        case _:
            new_part = add_territory(
                dice, node.get_place(), "rad-zone" if getattr(old_part, "terrain", "") == "rad-zone" else ""
            )
            territories, index = node.get_containing_list(), node.get_list_index()
            new_part.map_slot = territories[index].map_slot
            territories[index] = territories.pop()
    new_part.added_by = old_part.added_by if not isinstance(old_part, Inhabitants) else ""
    return new_part


def _reroll_creature(dice: Dice, node: WorldNode, creature: Creature, books: BookSet) -> Creature:
    """Return a replacement for `creature`. A primitive species is replaced by another while `books` allows it."""
    if creature.type_id == PRIMITIVE and Book.KORONUS_BESTIARY in books:
        return roll_lone_species(dice, books, PRIMITIVE)
    if world := node.find_nearest(Place):
        return roll_native_species(dice, books, world, node.find_nearest(Territory))
    return roll_lone_species(dice, books)


def _replace_place(dice: Dice, node: WorldNode, old_place: Place) -> Place:
    """Re-roll `old_place`, and copy to the result whatever System Features added to it."""
    assert isinstance(node.entity, PlaceContainer)
    new_place = roll_system_element(dice, old_place.kind, node.get_orbit_context())
    for field in ("name", "look", "revealed", "added_by", "warp_storm", "count"):
        setattr(new_place, field, getattr(old_place, field))
    new_place.deposits += [deposit for deposit in old_place.deposits if deposit.added_by == _RUINED_EMPIRE]
    node.get_containing_list()[node.get_list_index()] = new_place
    if (inhabitants := remove_inhabitants(dice, old_place)) and inhabitants.added_by == STARFARERS:
        set_inhabitants(dice, new_place, inhabitants)
    return _populate_place(dice, node.entity, new_place)


def remove_part(game: Game, node: WorldNode) -> WorldNode | None:
    """Remove the part at `node` and everything that it added.

    Returns the parent node, or None if `node` is the root and the whole entity was deleted.
    """
    part, entity = node.part, node.entity
    if not node.parent:
        if isinstance(entity, StarSystem):
            refresh_surroundings(game, entity, deleted=True)
        delete_world_entity(game, entity)
        game.log_note(f"Deleted: {node.name}", secret=True)
        return None
    match part:
        case SolarZone() if isinstance(entity, StarSystem):
            entity.places = [place for place in entity.places if place.zone != part.id]
        case SystemFeature() if isinstance(entity, StarSystem):
            features.remove_feature(game.dice, entity, part)
        case PirateFleet() if isinstance(entity, StarSystem):
            entity.pirates = None
        case Inhabitants():
            remove_inhabitants(game.dice, node.get_place())
        case _:
            del node.get_containing_list()[node.get_list_index()]
    finalize_edit(game, entity, f"Removed: {node.name}")
    return node.parent


def update_part_text(
    game: Game, node: WorldNode, name: str = "", notes: str | None = None, description: str | None = None
) -> None:
    """Set whichever of `name`, `notes` and `description` are given.

    Raises UserError if the part has no text fields or a text exceeds MAX_NOTES_LENGTH.
    """
    part = node.part
    if not isinstance(part, NamedWorldPart | StarSystem):
        raise UserError(f"{node.name} has no name or notes of its own.")
    if (text_length := max(len(notes or ""), len(description or ""))) > MAX_NOTES_LENGTH:
        raise UserError(f"That would come to {text_length:,} characters. The most is {MAX_NOTES_LENGTH:,}.")
    part.notes = part.notes if notes is None else notes
    part.description = part.description if description is None else description
    if name and name != part.name:
        _rename_part(node, part, validate_name(name))
    finalize_edit(game, node.entity, f"Wrote on {node.name}")


def _rename_part(node: WorldNode, part: NamedWorldPart | StarSystem, name: str) -> None:
    """Rename `part` and every descendant place whose name starts with its old name."""
    old_name, part.name = part.name, name
    for descendant in list(node.iter_subtree())[1:] if old_name else ():
        if isinstance(descendant.part, Place) and is_named_after(descendant.part, old_name):
            descendant.part.name = name + descendant.part.name[len(old_name) :]


def update_creature_profile(
    game: Game, node: WorldNode, *, defence: str, skills: str, talents: str, traits: str, weapons: str
) -> None:
    """Replace the text fields of the creature's profile.

    `defence` is two lines, Movement then Armour, and `weapons` has one weapon per line. The other arguments are
    comma-separated. Raises UserError if `defence` is not two lines.
    """
    assert isinstance(node.part, Creature)
    profile, lines = node.part.profile, _split_entries(defence, "\n")
    if len(lines) != 2:
        raise UserError("Write Movement on one line and Armour on the next, such as 4/8/12/24 and All 2.")
    profile.movement, profile.armour = lines
    profile.skills, profile.talents, profile.traits = (
        _split_entries(text, _LIST_SEPARATOR_PATTERN) for text in (skills, talents, traits)
    )
    profile.weapons = _split_entries(weapons, "\n")
    finalize_edit(game, node.entity, f"Rewrote the profile of {node.name}")


def _split_entries(text: str, separator: str) -> list[str]:
    return list(filter(None, map(sanitize_line, re.split(separator, text))))


def create_world_entity(game: Game, entity: WorldEntity, seed: str) -> WorldNode:
    entity.seed = seed
    game.log_note(f"Created: {save_world_entity(game, entity).get_index_fields().name}", secret=True)
    return get_root_node(entity)
