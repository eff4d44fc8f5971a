"""Import of planets and the other System Elements."""

from rules.entity import MAX_NAME_LENGTH
from rules.text import sanitize_line
from rules.worlds import tables
from rules.worlds.editor import MAX_PLACES_PER_ZONE
from rules.worlds.models import MAX_ISLANDS, ROCKY_KINDS, WORLD_KINDS, GraveyardHulk, Place
from rules.worlds.rtw import contents
from rules.worlds.rtw.import_report import ImportReport, collect_node_notes
from rules.worlds.rtw.nodes import RtwNode
from rules.worlds.rtw.vocabulary import (
    UnknownValueError,
    find_id_by_keyword,
    find_row_id,
    load_vocabulary,
    require_row_id,
)
from rules.worlds.tables import Zone

_SPECIES_LIST_TYPES = ("native-species", "notable-species", "primitive-xenos")
_MAX_INSTANCE_COUNT = 20  # rings, landmasses, or instances of a hazard


def convert_places(
    nodes: list[RtwNode], zone: Zone, parent_name: str, report: ImportReport, *, as_satellites: bool = False
) -> list[Place]:
    """Convert `nodes` to the elements of a zone or, with `as_satellites`, to the satellites of a world."""
    kinds = tables.load_system_tables().kinds
    places: list[Place] = []
    for node in nodes:
        kind = "moon" if as_satellites and node.type == "planet" else find_row_id(kinds, node.type)
        if not kind or kinds[kind].satellite != as_satellites:
            report.skip_misplaced_node(node, parent_name)
        elif len(places) >= MAX_PLACES_PER_ZONE:
            report.skip_node(node, f"the most in one zone or orbit is {MAX_PLACES_PER_ZONE}", parent_name)
        else:
            with report.skip_on_unknown_value(node, parent_name):
                place = _convert_place(node, kind, zone, report)
                if kinds[kind].zone_wide and (
                    existing_hazard := next((other for other in places if other.kind == kind), None)
                ):
                    # Each node stores the instance count of the whole zone.
                    existing_hazard.count = max(
                        place.count,
                        existing_hazard.count,
                        min(_MAX_INSTANCE_COUNT, sum(n.type == node.type for n in nodes)),
                    )
                    if place.notes:
                        report.skip_node(
                            node, "it is merged with the first of its kind, whose notes are kept", parent_name
                        )
                else:
                    places.append(place)
    return places


def _convert_place(node: RtwNode, kind: str, zone: Zone, report: ImportReport) -> Place:
    place = Place(kind=kind, zone=zone, name=report.convert_name(node))
    _set_place_attributes(place, node, report)
    if tables.load_system_tables().kinds[kind].solid:
        place.deposits = contents.convert_deposits(node, report)
        with report.skip_on_unknown_value(f"The inhabitants of {place.name}"):
            place.inhabitants = contents.convert_inhabitants(node, place)
    natives: list[RtwNode] = []
    orbital_nodes: list[RtwNode] = []
    container_nodes: list[RtwNode] = []
    for child in node.children:
        if child.type in _SPECIES_LIST_TYPES and kind in ROCKY_KINDS:
            natives += child.children
            container_nodes.append(child)
        elif child.type == "orbital-features" and (kind in ("planet", "gas-giant") or not child.children):
            orbital_nodes += child.children
            container_nodes.append(child)
        else:
            report.skip_misplaced_node(child, place.name)
    rings = [orbital for orbital in orbital_nodes if orbital.type == "planetary-ring"]
    _set_ring_counts(place, rings, report)
    moons = [orbital for orbital in orbital_nodes if orbital.type != "planetary-ring"]
    place.satellites = convert_places(moons, zone, place.name, report, as_satellites=True)
    if kind in ROCKY_KINDS and node.environment:
        contents.add_territories(place, node.environment, natives, report)
    place.species = contents.convert_creatures(natives, place.name, report)
    if node.num_islands > 0:
        place.islands = report.clamp_number(node.num_islands, MAX_ISLANDS, f"Small islands of {place.name}")
    place.notes = report.convert_notes(node, collect_node_notes(container_nodes + rings))
    return place


def _set_place_attributes(place: Place, node: RtwNode, report: ImportReport) -> None:
    planet_tables, system_tables = tables.load_planet_tables(), tables.load_system_tables()
    if place.kind in WORLD_KINDS:
        place.warp_storm = node.warp_storm
    if place.kind in ROCKY_KINDS:
        place.body = require_row_id(planet_tables.bodies, node.body, "Body")
        place.gravity = require_row_id(planet_tables.gravities, node.gravity, "Gravity")
        place.atmosphere = require_row_id(planet_tables.atmospheres, node.atmospheric_presence, "atmosphere")
        if place.atmosphere != "none":
            place.composition = require_row_id(planet_tables.compositions, node.atmospheric_composition, "air")
        place.climate = require_row_id(planet_tables.climates, node.climate, "Climate")
        place.habitability = require_row_id(planet_tables.habitabilities, node.habitability, "Habitability")
        place.landmasses = report.clamp_number(node.num_continents, _MAX_INSTANCE_COUNT, f"Landmasses of {place.name}")
    elif place.kind == "gas-giant":
        body, _, body_suffix = node.body.partition("(")
        place.body = require_row_id(planet_tables.giant_bodies, body, "Body")
        place.titan = node.titan or bool(body_suffix)
        place.gravity = require_row_id(planet_tables.giant_gravities, node.gravity, "Gravity")
    elif place.kind == "derelict-station":
        place.origin = require_row_id(system_tables.stations, node.station_origin, "origin")
        place.hull_integrity = max(0, node.hull_integrity)
    elif place.kind == "starship-graveyard":
        place.origin = require_row_id(system_tables.graveyards, node.fleet_composition, "origin")
        for wreck in report.truncate_list(node.hulks, f"hulks of {place.name}"):
            with report.skip_on_unknown_value(f"A hulk of {place.name}"):
                state = find_id_by_keyword(load_vocabulary().hulk_states, wreck.integrity) or wreck.integrity
                hulk = GraveyardHulk(
                    fleet=require_row_id(system_tables.fleets, wreck.race, "builder"),
                    vessel=report.truncate_text(
                        sanitize_line(wreck.ship_name), MAX_NAME_LENGTH, f"A hulk's name in {place.name}"
                    ),
                    state=require_row_id(system_tables.hulk_states, state, "state"),
                )
                place.hulks.append(hulk)
    elif system_tables.kinds[place.kind].zone_wide:
        instances = max(1, node.num_solar_flares_in_this_zone, node.num_radiation_bursts_in_this_zone)
        place.count = report.clamp_number(instances, _MAX_INSTANCE_COUNT, f"Instances of {place.name}")


def _set_ring_counts(place: Place, rings: list[RtwNode], report: ImportReport) -> None:
    counts = {"debris": 0, "dust": 0}
    for ring in rings:
        with report.skip_on_unknown_value(ring, place.name):
            if (material := ring.ring_type.strip().casefold()) not in counts:
                raise UnknownValueError("it is neither debris nor dust")
            counts[material] += max(1, ring.count)
    place.debris_rings, place.dust_rings = (
        report.clamp_number(n, _MAX_INSTANCE_COUNT, f"Rings of {place.name}") for n in counts.values()
    )
