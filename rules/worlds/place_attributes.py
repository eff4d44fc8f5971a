"""Editable attributes of a place, its territories and its deposits."""

from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from functools import partial
from typing import Any

from rules.dice import Dice
from rules.tables import Catalogue
from rules.worlds import planets, tables, territories
from rules.worlds.attribute_updates import update_dependent_attributes, update_world_attribute
from rules.worlds.deposits import (
    EXOTIC_MATERIAL,
    MAX_ABUNDANCE,
    add_abundance_modifier,
    remove_abundance_modifier,
    roll_abundance,
    set_exotic_bonus,
)
from rules.worlds.editable_attribute import (
    EditableAttribute,
    build_boolean_attribute,
    build_field_attribute,
    get_row_names,
)
from rules.worlds.elements import insert_place, roll_place_contents, set_hulk_count, set_hulk_fleets
from rules.worlds.inhabitants import RAKGOL, apply_rakgol_cap
from rules.worlds.models import (
    MAX_ISLANDS,
    MAX_PARTS,
    ROCKY_KINDS,
    Deposit,
    Place,
    Territory,
)
from rules.worlds.tree import WorldNode


def iter_world_attributes(dice: Dice, node: WorldNode, world: Place) -> Iterator[EditableAttribute]:
    planet_tables = tables.load_planet_tables()
    orbit = node.get_orbit_context()
    stage_tables = dict[str, Catalogue[Any]]()
    if world.kind == "gas-giant":
        stage_tables = {"body": planet_tables.giant_bodies, "gravity": planet_tables.giant_gravities}
    elif world.kind in ROCKY_KINDS:
        stage_tables = {
            "body": planet_tables.bodies,
            "gravity": planet_tables.gravities,
            "atmosphere": planet_tables.atmospheres,
        }
        stage_tables |= {"composition": planet_tables.compositions} if world.atmosphere != "none" else {}
        stage_tables |= {"climate": planet_tables.climates, "habitability": planet_tables.habitabilities}
    for stage, table in stage_tables.items():
        update_stage = partial(update_world_attribute, dice, world, orbit, stage)
        yield EditableAttribute(
            stage, stage.capitalize(), getattr(world, stage), get_row_names(table), update_stage, update_stage
        )

    def set_titan(titan: bool) -> None:
        previous_world, world.titan = copy(world), titan
        update_dependent_attributes(dice, previous_world, orbit, world, orbit)

    if world.kind in ROCKY_KINDS:
        reroll_landmasses = partial(planets.roll_landmasses, dice, world, orbit)
        yield replace(build_field_attribute(world, "landmasses", "Landmasses", range(13)), reroll=reroll_landmasses)
        yield build_field_attribute(world, "islands", "Small islands", range(MAX_ISLANDS + 1))
        yield build_boolean_attribute("storm", "Warp storm", world.warp_storm, partial(setattr, world, "warp_storm"))
    elif world.kind == "gas-giant":
        yield build_field_attribute(world, "debris_rings", "Rings of debris", range(19))
        yield build_field_attribute(world, "dust_rings", "Rings of dust", range(19))
        storms = build_field_attribute(world, "perpetual_storms", "Perpetual Storms", range(10))
        yield replace(storms, reroll=lambda: storms.set_value(dice.roll_die(5)))
        if world.body == "massive-gas-giant":
            yield build_boolean_attribute("titan", "Warms its moons", world.titan, set_titan)


def iter_place_attributes(dice: Dice, node: WorldNode, place: Place) -> Iterator[EditableAttribute]:
    system_tables, orbit = tables.load_system_tables(), node.get_orbit_context()

    def set_zone(zone: tables.Zone) -> None:
        previous_place, place.zone = copy(place), zone
        if node.system:
            insert_place(dice, node.system.places, node.get_containing_list().pop(node.get_list_index()))
        update_dependent_attributes(dice, previous_place, orbit, place, replace(orbit, zone=zone))

    origins = {
        "derelict-station": get_row_names(system_tables.stations),
        "starship-graveyard": get_row_names(system_tables.graveyards),
    }
    if place.kind in origins:
        set_origin = partial(roll_place_contents, dice, place)
        yield EditableAttribute("origin", "Origin", place.origin, origins[place.kind], set_origin, set_origin)
    if place.kind == "derelict-station":
        yield build_field_attribute(place, "hull_integrity", "Hull Integrity", range(201))
    if place.kind == "starship-graveyard" and place.origin:
        yield EditableAttribute(
            "hulks", "Hulks", len(place.hulks), range(1, MAX_PARTS + 1), partial(set_hulk_count, dice, place)
        )
        fleets = list(dict.fromkeys(hulk.fleet for hulk in place.hulks))
        yield EditableAttribute(
            "fleets", "Builders", fleets, get_row_names(system_tables.fleets), partial(set_hulk_fleets, place)
        )
    if system_tables.kinds[place.kind].zone_wide:
        yield build_field_attribute(place, "count", "Instances", range(1, 10))
    elif not orbit.parent:
        yield EditableAttribute("zone", "Zone", place.zone, get_row_names(system_tables.zones), set_zone)


def iter_territory_attributes(dice: Dice, world: Place, territory: Territory) -> Iterator[EditableAttribute]:
    environment_tables = tables.load_environment_tables()

    def set_terrain(terrain: str = "") -> None:
        is_named_after_terrain = (
            territory.name.rpartition(" ")[2] in tables.load_name_tables().nouns[territory.former or territory.terrain]
        )
        territory.terrain, territory.former = terrain or environment_tables.base_terrains.roll_row(dice).id, ""
        if is_named_after_terrain and not territory.revealed:
            territories.assign_territory_name(dice, world, territory)
        territories.roll_traits(dice, world, territory)

    def set_traits(trait_ids: list[str]) -> None:
        for trait, dependent_parts in (
            ("notable-species", territory.species),
            ("unique-compound", territory.compounds),
        ):
            if trait in territory.traits and trait not in trait_ids:
                dependent_parts.clear()
        territory.traits = [trait for trait in territory.traits if trait in trait_ids]
        for trait in [trait for trait in trait_ids if trait not in territory.traits]:
            territories.add_trait(dice, world, territory, trait)

    def set_landmarks(landmark_ids: list[str]) -> None:
        retained_ids = [landmark for landmark in territory.landmarks if landmark in landmark_ids]
        territory.landmarks = retained_ids + [landmark for landmark in landmark_ids if landmark not in retained_ids]

    reroll_traits, reroll_landmarks = (
        partial(roll, dice, world, territory) for roll in (territories.roll_traits, territories.roll_landmarks)
    )
    yield EditableAttribute(
        "terrain", "Terrain", territory.terrain, get_row_names(environment_tables.terrains), set_terrain, set_terrain
    )
    yield EditableAttribute(
        "traits", "Traits", territory.traits, get_row_names(environment_tables.traits), set_traits, reroll_traits
    )
    yield EditableAttribute(
        "landmarks",
        "Landmarks",
        territory.landmarks,
        get_row_names(environment_tables.landmarks),
        set_landmarks,
        reroll_landmarks,
    )
    if world.landmasses > 1:
        yield build_field_attribute(territory, "landmass", "Landmass", range(world.landmasses + 1))


def iter_deposit_attributes(dice: Dice, node: WorldNode, deposit: Deposit) -> Iterator[EditableAttribute]:
    resource_table = tables.load_resource_tables().types[deposit.category]

    def set_abundance(abundance: int) -> None:
        deposit.abundance, deposit.shifts = abundance, {}

    def reroll_abundance() -> None:
        """Re-roll the base Abundance, then reapply the modifiers from System Features and inhabitants."""
        shifts = deposit.shifts
        set_abundance(roll_abundance(dice, node.get_place(), node.get_orbit_context().parent, deposit.category))
        for cause, change in shifts.items():
            add_abundance_modifier(deposit, cause, change)
        if RAKGOL in shifts:
            remove_abundance_modifier(deposit, RAKGOL)
            apply_rakgol_cap(dice, deposit)
        set_exotic_bonus(deposit, EXOTIC_MATERIAL in shifts)

    def set_resource(resource: str) -> None:
        deposit.resource = resource
        if resource != EXOTIC_MATERIAL:
            remove_abundance_modifier(deposit, EXOTIC_MATERIAL)

    if len(resource_table.rows) > 1:
        type_attribute = build_field_attribute(deposit, "resource", "Type", get_row_names(resource_table))
        yield replace(
            type_attribute, set_value=set_resource, reroll=lambda: set_resource(resource_table.roll_row(dice).id)
        )
    yield EditableAttribute(
        "abundance", "Abundance", deposit.abundance, range(MAX_ABUNDANCE + 1), set_abundance, reroll_abundance
    )
    if deposit.resource == EXOTIC_MATERIAL:
        has_bonus = EXOTIC_MATERIAL in deposit.shifts
        yield build_boolean_attribute("exotic", "Counts a band higher", has_bonus, partial(set_exotic_bonus, deposit))
    if deposit.category == "ruins":
        believed_id = deposit.believed or "nothing"
        options = {"nothing": "Nothing yet"} | get_row_names(resource_table)
        yield EditableAttribute(
            "believed",
            "Players take it for",
            believed_id,
            options,
            lambda builders: setattr(deposit, "believed", "" if builders == "nothing" else builders),
        )
