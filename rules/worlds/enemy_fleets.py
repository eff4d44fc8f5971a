"""Xenos and Chaos ship classes in Pirate Dens and Starship Graveyards, if the campaign's books enable them."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

from rules.books import BookSet
from rules.dice import Dice
from rules.ships.enemies import (
    EnemyShipEntry,
    is_species_enabled,
    list_enemy_ships,
    load_enemy_tables,
    roll_enemy_class,
)
from rules.ships.tables import HullClass
from rules.worlds import tables
from rules.worlds.models import PirateFleet, Place, StarSystem, WorldEntity

HUMAN_DEN_WEIGHT = 5


def list_fleet_parts(entity: WorldEntity) -> list[PirateFleet | Place]:
    """Return the Pirate Den and the graveyards of `entity`."""
    if not isinstance(entity, StarSystem):
        return []
    return [*filter(None, [entity.pirates]), *(place for place in entity.places if place.hulks)]


def assign_enemy_ships(
    dice: Dice, entity: WorldEntity, books: BookSet, existing_parts: Sequence[PirateFleet | Place] = ()
) -> None:
    """Roll the species and ship classes of the fleet parts of `entity` that are not in `existing_parts`.

    Rolls no dice unless `books` enables a species.
    """
    for part in list_fleet_parts(entity):
        if any(part is existing_part for existing_part in existing_parts):
            continue
        if isinstance(part, PirateFleet):
            _roll_den_species(dice, part, books)
        else:
            _reduce_hulk_counts(part, books)
            update_hulk_classes(dice, part, books)


def _roll_den_species(dice: Dice, pirates: PirateFleet, books: BookSet) -> None:
    species_rows = (row for row in load_enemy_tables().species.rows if row.book in books)
    if weighted_ids := [row.id for row in species_rows for _ in range(row.den_weight)]:
        pirates.fleet = dice.pick_one([*[pirates.fleet] * HUMAN_DEN_WEIGHT, *weighted_ids])
        update_den_ships(dice, pirates, books)


def update_den_ships(dice: Dice, pirates: PirateFleet, books: BookSet) -> None:
    """Give the den ships of its species if `books` enables it, and replace the ships of any other species."""
    entries = [find_vessel_class(vessel) for vessel in pirates.vessels]
    foreign_indexes = {index for index, entry in enumerate(entries) if entry and entry.species != pirates.fleet}
    pirates.vessels = [vessel for index, vessel in enumerate(pirates.vessels) if index not in foreign_indexes]
    pirates.raiders += len(foreign_indexes)
    if pirates.flagship_class and load_enemy_tables().ships[pirates.flagship_class].species != pirates.fleet:
        pirates.flagship_class = ""
    if not is_species_enabled(pirates.fleet, books):
        return
    if not pirates.captain:  # an infamous captain has raiders of their own type
        pirates.vessels += [roll_enemy_class(dice, pirates.fleet).full_name for _ in range(pirates.raiders)]
        pirates.vessels, pirates.raiders = sorted(pirates.vessels), 0
    if pirates.flagship and not pirates.flagship_class:
        # Page 10: such a fleet's flagship is often a light cruiser or a cruiser.
        entries_of_species = [row for row in load_enemy_tables().ships.rows if row.species == pirates.fleet]
        cruisers = [row for row in entries_of_species if row.hull_class in (HullClass.LIGHT_CRUISER, HullClass.CRUISER)]
        pirates.flagship_class = dice.pick_one(cruisers or entries_of_species).id


def find_vessel_class(vessel: str) -> EnemyShipEntry | None:
    """Return the ship class whose full name is `vessel`, or None."""
    return next((entry for entry in load_enemy_tables().ships.rows if entry.full_name == vessel), None)


def list_vessel_classes(pirates: PirateFleet, books: BookSet) -> list[EnemyShipEntry | None]:
    """Return the class of each listed vessel, or None. An imported name needs only to contain the class name."""
    entries = list_enemy_ships(books, pirates.fleet)
    return [
        find_vessel_class(vessel) or next((entry for entry in entries if entry.name.split()[0] in vessel), None)
        for vessel in pirates.vessels
    ]


def _reduce_hulk_counts(graveyard: Place, books: BookSet) -> None:
    """Divide the hulk count of each enabled species by its `hulk_divisor`, rounding up."""
    seen_counts, kept_hulks = Counter[str](), []
    for hulk in graveyard.hulks:
        divisor = load_enemy_tables().species[hulk.fleet].hulk_divisor if is_species_enabled(hulk.fleet, books) else 1
        if seen_counts[hulk.fleet] % divisor == 0:
            kept_hulks.append(hulk)
        seen_counts[hulk.fleet] += 1
    graveyard.hulks = kept_hulks


@cache
def _get_species_by_class_name() -> dict[str, str]:
    return {entry.name: entry.species for entry in load_enemy_tables().ships.rows}


def update_hulk_classes(dice: Dice, graveyard: Place, books: BookSet) -> None:
    """Roll a class for each hulk with a generic type or another species' class. Other names are kept."""
    name_tables = tables.load_name_tables()
    species_by_class_name = _get_species_by_class_name()
    for hulk in graveyard.hulks:
        is_foreign = species_by_class_name.get(hulk.vessel, hulk.fleet) != hulk.fleet
        is_generic = hulk.vessel in name_tables.warships or hulk.vessel in name_tables.traders
        if is_species_enabled(hulk.fleet, books) and (is_foreign or is_generic):
            hulk.vessel = roll_enemy_class(dice, hulk.fleet).name
        elif is_foreign:
            hulk.vessel = dice.pick_one(name_tables.warships)


def update_edited_fleet(dice: Dice, part: object, attribute_id: str, books: BookSet) -> None:
    """Update the ship classes of `part` if the edit of `attribute_id` can have changed its species or hulks."""
    if isinstance(part, PirateFleet) and attribute_id in ("fleet", "captain"):
        update_den_ships(dice, part, books)
    elif isinstance(part, Place) and attribute_id in ("origin", "hulks", "fleets"):
        update_hulk_classes(dice, part, books)
