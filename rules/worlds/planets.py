"""Planet Creation: rocky worlds, gas giants and satellites (pages 19-28). Inhabitants are rolled separately."""

from collections.abc import Set
from dataclasses import dataclass

from rules.dice import Dice
from rules.worlds import tables
from rules.worlds.creatures import roll_pending_creature
from rules.worlds.deposits import roll_abundance, roll_deposit
from rules.worlds.models import Place
from rules.worlds.tables import PRIMARY, ZONES, Zone
from rules.worlds.territories import get_planet_size, roll_territories


@dataclass(frozen=True, slots=True)
class OrbitContext:
    """The external inputs to a world's rolls: its zone, the System Feature effects and its parent body."""

    zone: Zone
    effects: Set[str] = frozenset()  # ids of the System Feature effects
    parent: Place | None = None

    @property
    def effective_zone(self) -> Zone:
        """The zone used for the world's rolls. The moons of a titan count as one zone nearer the star."""
        return ZONES[max(0, ZONES.index(self.zone) - 1)] if self.parent and self.parent.titan else self.zone


def roll_world(dice: Dice, orbit: OrbitContext, habitability: str = "") -> Place:
    """Roll a planet, or a moon if `orbit` has a parent. If `habitability` is given, re-roll until it matches."""
    world = Place(kind="moon" if orbit.parent else "planet", zone=orbit.zone)
    while not world.habitability or habitability not in ("", world.habitability):
        roll_body(dice, world, orbit)
        roll_gravity(dice, world, orbit)
        roll_atmosphere(dice, world, orbit)
        roll_composition(dice, world, orbit)
        roll_climate(dice, world, orbit)
        roll_habitability(dice, world, orbit)
    if not orbit.parent:
        roll_satellites(dice, world, orbit)
    roll_landmasses(dice, world, orbit)
    if world.has_ecosystem:
        roll_territories(dice, world)
        roll_species(dice, world)
    roll_resources(dice, world)
    return world


def roll_gas_giant(dice: Dice, orbit: OrbitContext) -> Place:
    giant = Place(kind="gas-giant", zone=orbit.zone)
    roll_body(dice, giant, orbit)
    roll_gravity(dice, giant, orbit)
    roll_satellites(dice, giant, orbit)
    return giant


def roll_body(dice: Dice, world: Place, orbit: OrbitContext) -> None:
    planet_tables = tables.load_planet_tables()
    if world.kind == "gas-giant":
        world.body = planet_tables.giant_bodies.roll_row(dice).id
        world.titan = world.body == "massive-gas-giant" and orbit.zone != tables.INNER and dice.roll_die(10) >= 8
        return
    world.body = planet_tables.bodies.roll_row(dice).id
    while orbit.parent and is_larger_than_parent(world, orbit.parent):
        world.body = planet_tables.bodies.roll_row(dice).id


def is_larger_than_parent(moon: Place, parent: Place) -> bool:
    bodies = tables.load_planet_tables().bodies.rows_by_id
    return moon.body in bodies and parent.body in bodies and bodies[moon.body].roll > bodies[parent.body].roll


def roll_gravity(dice: Dice, world: Place, orbit: OrbitContext) -> None:
    planet_tables = tables.load_planet_tables()
    table = planet_tables.giant_gravities if world.kind == "gas-giant" else planet_tables.gravities
    world.gravity = (
        table.get_row(10) if world.titan else table.roll_row(dice, planet_tables.get_body(world.body).gravity)
    ).id


def roll_atmosphere(dice: Dice, world: Place, orbit: OrbitContext) -> None:
    planet_tables = tables.load_planet_tables()
    world.atmosphere = planet_tables.atmospheres.roll_row(
        dice, planet_tables.get_gravity(world.gravity).atmosphere + _has_atmosphere_bonus(orbit)
    ).id


def roll_composition(dice: Dice, world: Place, orbit: OrbitContext) -> None:
    airless = world.atmosphere == "none"
    world.composition = (
        "" if airless else tables.load_planet_tables().compositions.roll_row(dice, 2 * _has_atmosphere_bonus(orbit)).id
    )


def _has_atmosphere_bonus(orbit: OrbitContext) -> bool:
    return "sweet-air" in orbit.effects and orbit.effective_zone == PRIMARY


def roll_climate(dice: Dice, world: Place, orbit: OrbitContext) -> None:
    zone = tables.load_system_tables().zones[orbit.effective_zone]
    if world.atmosphere != "none":
        world.climate = tables.load_planet_tables().climates.roll_row(dice, zone.climate).id
    else:
        world.climate = dice.pick_one(zone.airless) if len(zone.airless) > 1 else zone.airless[0]


def is_breathable(world: Place) -> bool:
    return bool(world.composition) and tables.load_planet_tables().compositions[world.composition].breathable


def roll_habitability(dice: Dice, world: Place, orbit: OrbitContext) -> None:
    if not is_breathable(world):
        world.habitability = "inhospitable"
        return
    planet_tables = tables.load_planet_tables()
    climate = planet_tables.climates[world.climate]
    result = dice.roll_die(10) + climate.habitability + 2 * ("fertile-worlds" in orbit.effects)
    world.habitability = planet_tables.habitabilities.get_row(min(result, climate.habitability_cap)).id


def roll_landmasses(dice: Dice, world: Place, orbit: OrbitContext) -> None:
    is_divided = dice.roll_die(10) >= (4 if tables.load_planet_tables().habitabilities[world.habitability].seas else 8)
    world.landmasses = dice.roll_die(5) if is_divided else 0


def roll_species(dice: Dice, world: Place) -> None:
    species_count = dice.roll_total(tables.load_planet_tables().habitabilities[world.habitability].species)
    world.species = [roll_pending_creature(dice) for _ in range(species_count)]


def roll_resources(dice: Dice, world: Place) -> None:
    """Roll the world's deposits on Tables 1-16 and 1-17."""
    size, additional_table = get_planet_size(world), tables.load_resource_tables().additional
    world.deposits = [roll_deposit(dice, world, "mineral") for _ in range(dice.roll_total(size.minerals))]
    for _ in range(dice.roll_total(size.additional)):
        category = additional_table.roll_row(dice).id
        while category == "organic" and not world.has_ecosystem:
            category = additional_table.roll_row(dice).id
        world.deposits.append(roll_deposit(dice, world, category))


def roll_satellites(dice: Dice, world: Place, orbit: OrbitContext) -> None:
    """Roll the world's rings and satellites on Table 1-8. Full moons are listed first."""
    planet_tables = tables.load_planet_tables()
    gravity = planet_tables.get_gravity(world.gravity)
    table = planet_tables.giant_orbitals if world.kind == "gas-giant" else planet_tables.orbitals
    orbital_ids = [
        table.roll_row(dice, gravity.orbital_roll).id for _ in range(max(1, dice.roll_total(gravity.orbitals)))
    ]
    world.debris_rings, world.dust_rings = orbital_ids.count("debris-rings"), orbital_ids.count("dust-rings")
    satellite_orbit = OrbitContext(orbit.zone, orbit.effects, world)
    world.satellites = [
        roll_satellite(dice, kind, satellite_orbit)
        for kind in ("moon", "lesser-moon", "large-asteroid")
        for _ in range(orbital_ids.count(kind))
    ]


def roll_satellite(dice: Dice, kind: str, orbit: OrbitContext) -> Place:
    if kind == "moon":
        return roll_world(dice, orbit)
    satellite = Place(kind=kind, zone=orbit.zone)
    if kind == "lesser-moon" and dice.roll_die(10) >= 6:
        abundance = roll_abundance(dice, satellite, orbit.parent, "mineral")
        satellite.deposits.append(roll_deposit(dice, satellite, "mineral", abundance=abundance))
    return satellite
