"""Generation of complete star systems and lone planets."""

from rules.books import DEFAULT_BOOKS, BookSet
from rules.dice import Dice
from rules.worlds import names, tables
from rules.worlds.elements import apply_feature_resources, roll_zone, set_station_builders
from rules.worlds.enemy_fleets import assign_enemy_ships
from rules.worlds.features import apply_features, roll_features
from rules.worlds.inhabitants import (
    RAKGOL,
    get_inhabitant_species,
    populate_worlds,
    set_inhabitants,
    update_rakgol_depletion,
)
from rules.worlds.models import LonePlanet, Place, Star, StarSystem
from rules.worlds.planets import OrbitContext, roll_world
from rules.worlds.species import resolve_pending_species
from rules.worlds.tables import ZONES, Zone

BINARY_STAR_DIE = 8  # sides of the die rolled on Table 1-2 for each star of a binary


def generate_system(dice: Dice, name: str = "", books: BookSet = DEFAULT_BOOKS) -> StarSystem:
    """Generate a star system. Apart from names, the result depends only on `dice`, not on `name`."""
    features = roll_features(dice)
    stars = roll_stars(dice)
    system = StarSystem(name=name, stars=stars, zones=roll_zone_sizes(dice, stars[0]), features=features, places=[])
    effects = system.get_effect_ids()
    for zone, size in system.zones.items():
        system.places.extend(roll_zone(dice, zone, size, effects))
    apply_features(dice, system, features)
    places = system.list_all_places()
    # In a system with Starfarers, only worlds with an ecosystem can have other inhabitants.
    populate_worlds(
        dice, [place for place in places if place.has_ecosystem] if system.has_feature("starfarers") else places, places
    )
    _assign_stations_to_voidfarers(dice, places, effects)
    if RAKGOL in get_inhabitant_species(places):
        update_rakgol_depletion(dice, places)
    rolled_name = names.roll_proper_name(dice)
    system.name = name or rolled_name
    names.assign_place_names(dice, system.name, system.places)
    resolve_pending_species(dice, books, system.list_all_places())
    assign_enemy_ships(dice, system, books)
    return system


def generate_planet(
    dice: Dice, zone: Zone | None = None, habitability: str = "", name: str = "", books: BookSet = DEFAULT_BOOKS
) -> LonePlanet:
    world = roll_world(dice, OrbitContext(zone or dice.pick_one(ZONES)), habitability)
    places = [world, *world.satellites]
    populate_worlds(dice, places, places)
    if habitability and world.inhabitants and world.habitability != habitability:
        set_inhabitants(dice, world, world.inhabitants, maiden=False)
    update_rakgol_depletion(dice, places)
    rolled_name = names.roll_proper_name(dice)
    world.name = name or rolled_name
    names.assign_satellite_names(world)
    resolve_pending_species(dice, books, places)
    return LonePlanet(places=[world])


def roll_stars(dice: Dice, star_type: str = "") -> list[Star]:
    """Roll on Table 1-2. Returns one star, or the two stars of a binary with the stronger first."""
    table = tables.load_system_tables().stars
    rows = [table[star_type] if star_type else table.roll_row(dice)]
    if rows[0].id == "binary":
        is_same_type = dice.roll_die(10) <= 7
        rows = (
            [table.get_row(dice.roll_die(BINARY_STAR_DIE))] * 2
            if is_same_type
            else [
                table.get_row(result)
                for result in sorted((dice.roll_die(BINARY_STAR_DIE), dice.roll_die(BINARY_STAR_DIE)))
            ]
        )
    return [Star(type=row.id, colour=dice.pick_one(row.colours)) for row in rows]


def roll_zone_sizes(dice: Dice, star: Star) -> dict[Zone, str]:
    sizes = dict.fromkeys(ZONES, "normal") | tables.load_system_tables().stars[star.type].zones
    if star.type == "anomalous" and dice.roll_optional_rule():
        sizes[dice.pick_one(ZONES)] = dice.pick_one(("dominant", "weak"))
    return sizes


def _assign_stations_to_voidfarers(dice: Dice, places: list[Place], effects: set[str]) -> None:
    """If the system has Voidfarers, re-roll its derelict stations as built by that species."""
    stations = [place for place in places if place.kind == "derelict-station" and not place.added_by]
    for place in places if stations else ():
        if place.inhabitants and place.inhabitants.development == "voidfarers":
            for station in stations:
                set_station_builders(
                    dice, station, tables.load_inhabitant_tables().species[place.inhabitants.species].relics
                )
                apply_feature_resources(dice, station, effects)
            return
