"""Name generation. No name depends on hidden data, so it is safe to show once its part is revealed."""

from collections.abc import Iterable
from itertools import count
from string import ascii_lowercase

from rules.dice import Dice
from rules.worlds import tables
from rules.worlds.models import Place

_ROMAN_UNITS = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")


def roll_invented_word(dice: Dice) -> str:
    name_tables = tables.load_name_tables()
    return (
        dice.pick_one(name_tables.starts)
        + (dice.pick_one(name_tables.middles) if dice.roll_die(2) == 1 else "")
        + dice.pick_one(name_tables.ends)
    )


def roll_proper_name(dice: Dice) -> str:
    """Return a random name for a star or a world."""
    name_tables, pattern_roll = tables.load_name_tables(), dice.roll_die(10)
    if pattern_roll <= 5:
        return roll_invented_word(dice)
    if pattern_roll <= 8:
        return f"{dice.pick_one(name_tables.founders)}'s {dice.pick_one(name_tables.legacies)}"
    return f"{dice.pick_one(name_tables.epithets)} {dice.pick_one(name_tables.omens)}"


def roll_descriptive_name(dice: Dice, subject: str) -> str:
    """Return a name such as "The Ashen Fen" for `subject`, a terrain or a kind of place."""
    name_tables = tables.load_name_tables()
    return f"The {dice.pick_one(name_tables.epithets)} {dice.pick_one(name_tables.nouns[subject])}"


def roll_creature_name(dice: Dice, archetype: str) -> str:
    name_tables = tables.load_name_tables()
    return f"{dice.pick_one(name_tables.hides)} {dice.pick_one(name_tables.nouns[archetype])}"


def roll_nation_name(dice: Dice, species: str) -> str:
    """Return a name for a civilisation of `species`, or "" for a well-known species that goes by its own name."""
    nouns = tables.load_name_tables().nouns.get(species)
    return f"The {roll_invented_word(dice)} {dice.pick_one(nouns)}" if nouns else ""


def assign_place_names(dice: Dice, system_name: str, places: Iterable[Place]) -> None:
    """Name each unnamed place. Worlds are numbered outwards from the star, but 1 in 3 gets a proper name."""
    places = list(places)
    used_names, orbit_number = {system_name, *(place.name for place in places)}, 0
    for place in places:
        is_numbered = place.kind in ("planet", "gas-giant")
        orbit_number += is_numbered
        if not place.name:
            if is_numbered:
                place.name = (
                    roll_proper_name(dice)
                    if dice.roll_die(3) == 1
                    else _build_numbered_name(system_name, orbit_number, used_names)
                )
            elif place.kind not in tables.load_name_tables().nouns:
                place.name = tables.load_system_tables().kinds[place.kind].name
                continue
            while not place.name or place.name in used_names:
                place.name = roll_proper_name(dice) if is_numbered else roll_descriptive_name(dice, place.kind)
            used_names.add(place.name)
        if place.satellites:
            assign_satellite_names(place)


def assign_satellite_names(parent: Place) -> None:
    used_names = {satellite.name for satellite in parent.satellites}
    unused_names = (name for letter in ascii_lowercase if (name := f"{parent.name}-{letter}") not in used_names)
    for satellite in parent.satellites:
        satellite.name = satellite.name or next(unused_names)


def _build_numbered_name(system_name: str, orbit_number: int, used_names: set[str]) -> str:
    return next(
        name
        for n in count(orbit_number)
        if (name := f"{system_name} {'X' * (n // 10)}{_ROMAN_UNITS[n % 10]}") not in used_names
    )
