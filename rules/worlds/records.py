"""Systems and planets as JSON-compatible records with rulebook names, for `voidfarer generate` and the JSON export.

An export serializes projections, in which a value that players do not know is blank and becomes None. The generator
serializes its models, since projecting millions of them would be slow.
"""

from functools import cache
from typing import Any

from rules.books import DEFAULT_BOOKS, BookSet
from rules.characters.records import serialize_profile
from rules.dice import Dice
from rules.errors import UserError
from rules.worlds import generator, tables
from rules.worlds.bestiary.models import BestiaryDesign
from rules.worlds.bestiary.tables import load_creature_tables, load_trait_table
from rules.worlds.deposits import CATEGORY_NAMES, get_abundance_level, get_resource_name
from rules.worlds.models import (
    ROCKY_KINDS,
    WORLD_KINDS,
    Creature,
    Inhabitants,
    PirateFleet,
    Place,
    StarSystem,
    Territory,
)
from rules.worlds.pirates import get_flagship_type_name
from rules.worlds.projections import (
    CreatureProjection,
    InhabitantsProjection,
    PirateFleetProjection,
    PlaceProjection,
    StarSystemProjection,
    TerritoryProjection,
    project_inhabitants,
)
from rules.worlds.species import roll_lone_species
from rules.worlds.tables import ZONES, DepositCategory

type WorldRecord = dict[str, Any]
type _AnyPlace = Place | PlaceProjection


def generate_system_record(dice: Dice, books: BookSet = DEFAULT_BOOKS) -> WorldRecord:
    return serialize_system(generator.generate_system(dice, books=books))


def generate_planet_record(dice: Dice, zone: str | None = None, books: BookSet = DEFAULT_BOOKS) -> WorldRecord:
    if zone is not None and zone not in ZONES:
        raise UserError(f"“{zone}” is not a zone. The zones are {', '.join(ZONES)}.")
    return serialize_planet(generator.generate_planet(dice, zone, books=books).world)


def generate_creature_record(dice: Dice, books: BookSet = DEFAULT_BOOKS) -> WorldRecord:
    return serialize_creature(roll_lone_species(dice, books))


def serialize_system(system: StarSystem | StarSystemProjection) -> WorldRecord:
    system_tables, stars = tables.load_system_tables(), system.stars
    feature_rows = [(system_tables.features[feature.type], feature.effects) for feature in system.features]
    record = {
        "name": system.name,
        "star": system_tables.stars["binary" if len(stars) > 1 else stars[0].type].name if stars else None,
        "features": [row.name for row, _ in feature_rows],
        "effects": {
            row.name: [effect.name for effect in row.effects if effect.id in effect_ids]
            for row, effect_ids in feature_rows
        },
        "stars": [
            {"type": system_tables.stars[star.type].name, "colour": system_tables.colours[star.colour].name}
            for star in stars
        ],
        "pirates": system.pirates and _serialize_pirates(system.pirates),
        "zones": [
            {
                "name": system_tables.zones[zone].name,
                "size": system_tables.sizes[system.zones[zone]].name if zone in system.zones else None,
                "elements": [_serialize_place(place) for place in system.places if place.zone == zone],
            }
            for zone in ZONES
        ],
    }
    return _add_notes(record, system.description, system.notes)


def serialize_planet(place: _AnyPlace) -> WorldRecord:
    """Return the record of `place` outside a system, which includes its zone."""
    return _serialize_place(place) | {"zone": tables.load_system_tables().zones[place.zone].name}


def _add_notes(record: WorldRecord, description: str, gm_notes: str) -> WorldRecord:
    if description:
        record["description"] = description
    if gm_notes:
        record["gm_notes"] = gm_notes
    return record


def _serialize_place(place: _AnyPlace) -> WorldRecord:
    kind, is_model = place.kind, isinstance(place, Place)
    is_known = is_model or place.surveyed
    record = _serialize_conditions(
        kind, place.body, place.gravity, place.atmosphere, place.composition, place.climate, place.habitability
    ).copy()
    record["name"] = place.name
    if kind in ROCKY_KINDS:
        record["landmasses"], record["islands"] = (place.landmasses, place.islands) if is_known else (None, None)
        record["warp_storm"] = place.warp_storm
        record["territories"] = [_serialize_territory(territory) for territory in place.territories]
        # A projection's list also has its territories' species.
        nested_ids = () if is_model else {creature.id for land in place.territories for creature in land.species}
        record["species"] = [
            serialize_creature(creature) for creature in place.species if creature.id not in nested_ids
        ]
    elif kind == "gas-giant":
        rings = {"debris": place.debris_rings, "dust": place.dust_rings}
        conditions = {"titan": place.titan, "rings": rings, "perpetual_storms": place.perpetual_storms}
        record |= conditions if is_known else dict.fromkeys(conditions)
    elif place.origin:
        record |= _serialize_wreck(place)
    elif kind in ("solar-flares", "radiation-bursts"):
        record["instances"] = place.count
    if place.body or kind in WORLD_KINDS:
        record["satellites"] = [_serialize_place(satellite) for satellite in place.satellites]
    record["resources"] = [
        _serialize_deposit(deposit.category, deposit.resource, deposit.abundance).copy()
        for deposit in (place.list_all_deposits() if isinstance(place, Place) and place.territories else place.deposits)
    ]
    record["inhabitants"] = place.inhabitants and _serialize_inhabitants(place.inhabitants)
    return _add_notes(record, place.description, place.notes)


@cache
def _serialize_conditions(
    kind: str, body: str, gravity: str, atmosphere: str, composition: str, climate: str, habitability: str
) -> WorldRecord:
    planet_tables = tables.load_planet_tables()
    record: WorldRecord = {"name": "", "type": tables.load_system_tables().kinds[kind].name}
    if body or kind in WORLD_KINDS:
        record["body"] = planet_tables.get_body(body).name if body else None
        record["gravity"] = planet_tables.get_gravity(gravity).name if gravity else None
    if kind in ROCKY_KINDS:
        record["atmosphere"] = planet_tables.atmospheres[atmosphere].name if atmosphere else None
        record["composition"] = planet_tables.compositions[composition].name if composition else None
        record["climate"] = planet_tables.climates[climate].name if climate else None
        record["habitability"] = planet_tables.habitabilities[habitability].name if habitability else None
    return record


def _serialize_wreck(place: _AnyPlace) -> WorldRecord:
    system_tables = tables.load_system_tables()
    if place.kind == "derelict-station":
        return {"origin": system_tables.stations[place.origin].name, "hull_integrity": place.hull_integrity}
    fleets = system_tables.fleets.rows_by_id
    hulks = [{"builders": fleets[hulk.fleet].name, "vessel": hulk.vessel, "state": hulk.state} for hulk in place.hulks]
    return {"origin": system_tables.graveyards[place.origin].name, "hulks": hulks}


@cache
def _serialize_deposit(category: DepositCategory, resource: str, abundance: int) -> WorldRecord:
    level = get_abundance_level(abundance)
    return {
        "category": CATEGORY_NAMES[category],
        "type": get_resource_name(category, resource),
        "abundance": abundance,
        "level": level.name if level else "Exhausted",
    }


def _serialize_territory(territory: Territory | TerritoryProjection) -> WorldRecord:
    environments = tables.load_environment_tables()
    traits, landmarks = environments.traits.rows_by_id, environments.landmarks.rows_by_id
    record = {
        "name": territory.name,
        "terrain": environments.terrains[territory.terrain].name,
        "former_terrain": environments.terrains[territory.former].name if territory.former else None,
        "landmass": territory.landmass or None,
        "traits": [traits[trait].name for trait in territory.traits],
        "landmarks": [landmarks[landmark].name for landmark in territory.landmarks],
        "species": [serialize_creature(creature) for creature in territory.species],
    }
    return _add_notes(record, territory.description, territory.notes)


def _serialize_design(design: BestiaryDesign) -> WorldRecord:
    creature_tables = load_creature_tables()
    rows_by_key = {
        "flora_type": creature_tables.flora_types.rows_by_id.get(design.flora_type),
        "world": creature_tables.worlds.rows_by_id.get(design.world_type),
        "size": creature_tables.sizes[design.size],
        "society": creature_tables.societies.rows_by_id.get(design.society),
        "communication": creature_tables.communications.rows_by_id.get(design.communication),
    }
    return {
        "base": creature_tables.bases_by_id[design.base].name,
        **{key: row and row.name for key, row in rows_by_key.items()},
        "traits": [load_trait_table()[trait_id].name for trait_id in design.traits],
    }


def serialize_creature(creature: Creature | CreatureProjection) -> WorldRecord:
    """Return the record of `creature`. The players' projection has no nature and no profile."""
    species_tables = tables.load_species_tables()
    archetype, nature = creature.archetype, creature.nature
    record = {
        "name": creature.name,
        "archetype": species_tables.archetypes[archetype].name if archetype else None,
        "nature": species_tables.natures[archetype][nature].name if archetype and nature else None,
        "extra_natures": [species_tables.get_natures_by_id()[nature_id].name for nature_id in creature.extra_natures],
        **({"bestiary": _serialize_design(creature.bestiary)} if creature.bestiary else {}),
        **(serialize_profile(creature.profile) if creature.profile else {}),
    }
    return _add_notes(record, creature.description, creature.notes)


def _serialize_inhabitants(source: Inhabitants | InhabitantsProjection) -> WorldRecord:
    inhabitants = project_inhabitants(source, gm=True) if isinstance(source, Inhabitants) else source
    inhabitant_tables = tables.load_inhabitant_tables()
    record = {
        "name": inhabitants.name or None,
        "species": inhabitant_tables.species[inhabitants.species].name,
        "development": inhabitant_tables.developments[inhabitants.development].name,
        "starfarers": inhabitants.starfarers,
        "settlements": inhabitants.settlements,
        "maiden_world": inhabitants.maiden,
        "lost_technology": inhabitants.lost_technology or None,
        "devolution": inhabitants.devolution or None,
        "depletion_years": inhabitants.depletion_years,
        "areas_outside_rad_zone": inhabitants.scoured or None,
    }
    return _add_notes(record, inhabitants.description, inhabitants.notes)


def _serialize_pirates(pirates: PirateFleet | PirateFleetProjection) -> WorldRecord:
    system_tables = tables.load_system_tables()
    flagship_class = get_flagship_type_name(pirates.flagship, pirates.flagship_class) if pirates.flagship else None
    record = {
        "fleet": system_tables.fleets[pirates.fleet].name,
        "captain": system_tables.captains[pirates.captain].name if pirates.captain else None,
        "wolfpack_raiders": pirates.raiders,
        "flagship": flagship_class and {"name": pirates.name, "class": flagship_class},
        "vessels": list(pirates.vessels),
        "station": pirates.station,
        "crew_rating": pirates.crew_rating or None,
    }
    return _add_notes(record, pirates.description, pirates.notes)
