"""Choosing the book that each native species comes from, and fitting Bestiary species to their world."""

from collections.abc import Iterable

from rules.books import Book, BookSet
from rules.dice import Dice
from rules.errors import UserError
from rules.worlds import names, tables
from rules.worlds.bestiary.generator import FAUNA, FLORA, PRIMITIVE, VALUABLE_PERCENT, roll_chance, roll_design
from rules.worlds.bestiary.models import BestiaryDesign
from rules.worlds.bestiary.profiles import ROOTED_MOVEMENT, roll_profile
from rules.worlds.bestiary.tables import load_creature_tables
from rules.worlds.creatures import roll_creature
from rules.worlds.inhabitants import INHABITANTS_CAUSE
from rules.worlds.models import MAX_PARTS, Creature, Place, Territory

PREDATOR_ARCHETYPES = ("apex-predator", "shadowed-stalker", "venomous-terror")
PREDATOR_BASE = "predator"
_MIN_BESTIARY_ROLL = 4  # on a d10; a lower roll gives a species of Stars of Inequity
_MAX_HARSH_WORLD_ROLL = 6  # on a d10, for a Hot or Cold World
_TEMPERATE = "temperate"
_HARSH_WORLD_TYPES = {"hot": "desert", "cold": "ice"}  # by climate
_EXTREME_WORLD_TYPES = {"burning": "volcanic", "ice": "ice"}
_PRIMITIVE_DEVELOPMENTS = ("pre-industrial", "primitive-clans")


def get_archetype_names(books: BookSet) -> dict[str, str]:
    """Return the labels, by id, of the archetypes and Bestiary base profiles that `books` offers."""
    labels = {row.id: row.name for row in tables.load_species_tables().archetypes.rows}
    if Book.KORONUS_BESTIARY in books:
        labels |= {FAUNA: "Any fauna", FLORA: "Any flora"}
        labels |= {row.id: row.name for row in load_creature_tables().bases_by_id.values()}
    return labels


def is_rooted(creature: Creature) -> bool:
    return creature.profile.movement == ROOTED_MOVEMENT


def can_hunt(creature: Creature) -> bool:
    """Return whether `creature` can be a hazard's attacking beast: it moves, and is not a primitive species."""
    return not is_rooted(creature) and creature.type_id != PRIMITIVE


def create_bestiary_creature(dice: Dice, design: BestiaryDesign) -> Creature:
    profile = roll_profile(dice, design)
    name = (
        names.roll_invented_word(dice)
        if design.is_primitive
        else names.roll_creature_name(dice, FLORA if design.is_flora else design.base)
    )
    return Creature(name=name, bestiary=design, profile=profile)


def roll_lone_species(dice: Dice, books: BookSet, archetype: str = "", world_type: str = "") -> Creature:
    """Roll a species that has no world. `archetype` is a key of `get_archetype_names`.

    Raises UserError if an argument needs the Bestiary and `books` lacks it, or if the arguments conflict.
    """
    is_default_archetype = archetype in tables.load_species_tables().archetypes.rows_by_id
    if not (world_type or (archetype and not is_default_archetype)):
        return _roll_from_books(dice, books, "", archetype)
    if Book.KORONUS_BESTIARY not in books:
        raise UserError("That needs The Koronus Bestiary, which is switched off.")
    if world_type and (is_default_archetype or archetype == PRIMITIVE):
        raise UserError("A world applies only to the Bestiary's flora and fauna. Leave out the world or the archetype.")
    return create_bestiary_creature(dice, roll_design(dice, archetype, world_type))


def roll_native_species(dice: Dice, books: BookSet, world: Place, territory: Territory | None = None) -> Creature:
    """Roll a species of `world`, or of its `territory`, from `books`."""
    return _roll_from_books(dice, books, roll_habitat(dice, books, world, territory))


def roll_predator(dice: Dice, books: BookSet, world: Place | None, territory: Territory | None) -> Creature:
    """Roll a hunting species from `books`, fitted to `world` if there is one."""
    if _roll_is_bestiary(dice, books):
        world_type = roll_habitat(dice, books, world, territory) if world else ""
        return create_bestiary_creature(dice, roll_design(dice, PREDATOR_BASE, world_type))
    return _roll_from_books(dice, books, "", dice.pick_one(PREDATOR_ARCHETYPES))


def _roll_is_bestiary(dice: Dice, books: BookSet) -> bool:
    return Book.KORONUS_BESTIARY in books and dice.roll_die(10) >= _MIN_BESTIARY_ROLL


def _roll_from_books(dice: Dice, books: BookSet, world_type: str, archetype: str = "") -> Creature:
    if not archetype and _roll_is_bestiary(dice, books):
        return create_bestiary_creature(dice, roll_design(dice, world_type=world_type))
    creature = roll_creature(dice, archetype)
    if Book.KORONUS_BESTIARY in books and roll_chance(dice, VALUABLE_PERCENT):
        creature.profile.traits = sorted([*creature.profile.traits, "Valuable"])
    return creature


def roll_habitat(dice: Dice, books: BookSet, world: Place, territory: Territory | None) -> str:
    """Return the world type of a species, or "" without a roll if `books` lacks the Bestiary."""
    if Book.KORONUS_BESTIARY not in books:
        return ""
    return get_territory_world_type(world, territory) if territory else resolve_world_type(dice, world)


def resolve_world_type(dice: Dice, world: Place) -> str:
    """Return the Bestiary world type of `world`. For a Hot or Cold World it is rolled once, and saved."""
    if not (harsh_type := _HARSH_WORLD_TYPES.get(world.climate)):
        return _EXTREME_WORLD_TYPES.get(world.climate, _TEMPERATE)
    if world.world_type not in (harsh_type, _TEMPERATE):
        world.world_type = harsh_type if dice.roll_die(10) <= _MAX_HARSH_WORLD_ROLL else _TEMPERATE
    return world.world_type


def get_territory_world_type(world: Place, territory: Territory) -> str:
    is_extreme = "extreme-temperature" in territory.traits
    if territory.terrain == "wasteland" and is_extreme:
        return _HARSH_WORLD_TYPES.get(world.climate, _TEMPERATE)
    is_tropical = world.climate in ("hot", "burning") or (world.climate == _TEMPERATE and is_extreme)
    return "jungle" if territory.terrain == "forest" and is_tropical else _TEMPERATE


def resolve_pending_species(dice: Dice, books: BookSet, places: Iterable[Place]) -> None:
    """Apply `books` to the species and inhabitants that were just rolled in `places`.

    It follows every other roll, because a world type depends on the final climate and territory traits. It rolls no
    dice unless `books` has the Bestiary.
    """
    has_bestiary = Book.KORONUS_BESTIARY in books
    for place in places:
        for territory in (None, *place.territories):
            species = territory.species if territory else place.species
            for index, creature in enumerate(species):
                if creature.is_pending and has_bestiary:
                    species[index] = roll_native_species(dice, books, place, territory)
                    species[index].added_by = creature.added_by
                creature.is_pending = False
        if (inhabitants := place.inhabitants) and inhabitants.is_pending:
            inhabitants.is_pending = False
            is_primitive = inhabitants.species == "xenos" and inhabitants.development in _PRIMITIVE_DEVELOPMENTS
            if has_bestiary and is_primitive and place.has_ecosystem and len(place.species) < MAX_PARTS:
                place.species.append(primitive := create_bestiary_creature(dice, roll_design(dice, PRIMITIVE)))
                primitive.added_by = INHABITANTS_CAUSE
