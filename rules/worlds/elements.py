"""Generation and placement of System Elements (pages 14-17)."""

from collections.abc import Set

from rules.dice import Dice
from rules.errors import UserError
from rules.worlds import tables
from rules.worlds.deposits import add_abundance_modifier, roll_abundance, roll_deposit
from rules.worlds.models import ROCKY_KINDS, Deposit, GraveyardHulk, Place
from rules.worlds.planets import OrbitContext, roll_gas_giant, roll_satellite, roll_world
from rules.worlds.tables import ZONES, DepositCategory, GraveyardRow, Zone

ASTEROID_KINDS = ("asteroid-belt", "asteroid-cluster")
EMPIRE_DEPOSIT_CATEGORIES: dict[str, DepositCategory] = {"xenos-empire": "ruins", "human-empire": "archeotech"}


def roll_zone(dice: Dice, zone: Zone, size: str, effects: Set[str]) -> list[Place]:
    """Roll the elements of `zone` on Table 1-3. The number of rolls depends on `size`."""
    system_tables, orbit = tables.load_system_tables(), OrbitContext(zone, effects)
    places: list[Place] = []
    for _ in range(max(1, dice.roll_die(5) + system_tables.sizes[size].elements)):
        kind = system_tables.elements[zone].roll_row(dice).id
        if kind != "none" and not _increment_zone_hazard(places, kind, zone):
            places.append(roll_system_element(dice, kind, orbit))
    return places


def add_element(dice: Dice, places: list[Place], kind: str, orbit: OrbitContext, *, added_by: str = "") -> Place:
    """Roll an element of `kind`, insert it into `places` at a random index within its zone, and return it."""
    if existing_hazard := _increment_zone_hazard(places, kind, orbit.zone):
        return existing_hazard
    place = roll_system_element(dice, kind, orbit)
    place.added_by = added_by
    insert_place(dice, places, place)
    return place


def insert_place(dice: Dice, places: list[Place], place: Place) -> None:
    inner_zones = ZONES[: ZONES.index(place.zone)]
    zone_start_index = sum([other.zone in inner_zones for other in places])
    places.insert(zone_start_index + dice.roll_die(sum([other.zone == place.zone for other in places]) + 1) - 1, place)


def _increment_zone_hazard(places: list[Place], kind: str, zone: Zone) -> Place | None:
    if tables.load_system_tables().kinds[kind].zone_wide:
        for place in places:
            if place.kind == kind and place.zone == zone:
                place.count += 1
                return place
    return None


def roll_system_element(dice: Dice, kind: str, orbit: OrbitContext) -> Place:
    """Roll a place of `kind` with the System Features' modifiers applied, but no name or inhabitants."""
    if orbit.parent:
        place = roll_satellite(dice, kind, orbit)
    elif kind == "planet":
        place = roll_world(dice, orbit)
    elif kind == "gas-giant":
        place = roll_gas_giant(dice, orbit)
    else:
        place = Place(kind=kind, zone=orbit.zone)
        roll_place_contents(dice, place)
    if orbit.effects:
        for body in (place, *place.satellites):
            apply_feature_resources(dice, body, orbit.effects)
    return place


def roll_place_contents(dice: Dice, place: Place, origin: str = "") -> None:
    """Replace the contents of a belt, cluster, station or graveyard with newly rolled ones."""
    system_tables = tables.load_system_tables()
    if place.kind in ASTEROID_KINDS:
        place.deposits = [roll_deposit(dice, place, "mineral") for _ in range(dice.roll_die(5))]
    elif place.kind == "derelict-station":
        station = system_tables.stations[origin] if origin else system_tables.stations.roll_row(dice)
        place.origin, place.hull_integrity = station.id, dice.roll_sum(4, 10)
        place.deposits = [roll_relic_deposit(dice, place, station.relics) for _ in range(dice.roll_die(5) - 1)]
    elif place.kind == "starship-graveyard":
        _roll_graveyard(dice, place, origin)


def set_station_builders(dice: Dice, station: Place, builders: str) -> None:
    """Re-roll `station` with an origin that belongs to `builders`, if Table 1-4 has one."""
    if origins := [row.id for row in tables.load_system_tables().stations.rows if row.relics == builders]:
        roll_place_contents(dice, station, dice.pick_one(origins))


def _roll_graveyard(dice: Dice, place: Place, origin: str) -> None:
    system_tables = tables.load_system_tables()
    row = system_tables.graveyards[origin] if origin else system_tables.graveyards.roll_row(dice)
    hulk_count = dice.roll_total(row.hulks)
    fleets = dice.pick_distinct(system_tables.fleets.rows, row.sides or hulk_count)
    place.origin = row.id
    place.hulks = [_roll_hulk(dice, row, fleets[index * len(fleets) // hulk_count].id) for index in range(hulk_count)]
    place.deposits = [
        roll_relic_deposit(dice, place, dice.pick_one(fleets).relics, roll_abundance(dice, place, None, "ruins"))
        for _ in range(dice.roll_die(10) + 2)
    ]


def _roll_hulk(dice: Dice, origin: GraveyardRow, fleet: str) -> GraveyardHulk:
    vessels = tables.load_name_tables().warships if origin.warships else tables.load_name_tables().traders
    return GraveyardHulk(fleet=fleet, vessel=dice.pick_one(vessels), state=dice.pick_one(origin.states))


def set_hulk_count(dice: Dice, graveyard: Place, hulk_count: int) -> None:
    """Add or remove hulks to reach `hulk_count`. New hulks belong to fleets already in `graveyard`."""
    fleets = [hulk.fleet for hulk in graveyard.hulks] or ["other"]
    origin = tables.load_system_tables().graveyards[graveyard.origin]
    new_hulks = [_roll_hulk(dice, origin, dice.pick_one(fleets)) for _ in range(hulk_count - len(graveyard.hulks))]
    graveyard.hulks = graveyard.hulks[:hulk_count] + new_hulks


def set_hulk_fleets(graveyard: Place, fleets: list[str]) -> None:
    """Distribute the hulks evenly among `fleets`. Raises UserError unless there is from 1 fleet to 1 per hulk."""
    if not 1 <= len(fleets) <= len(graveyard.hulks):
        raise UserError(f"Pick from 1 to {len(graveyard.hulks)} builders: no more than there are hulks.")
    for index, hulk in enumerate(graveyard.hulks):
        hulk.fleet = fleets[index * len(fleets) // len(graveyard.hulks)]


def roll_relic_deposit(dice: Dice, place: Place, builders: str, abundance: int = 0) -> Deposit:
    return roll_deposit(dice, place, "archeotech" if builders == "archeotech" else "ruins", builders, abundance)


def apply_feature_resources(dice: Dice, place: Place, effects: Set[str]) -> None:
    """Apply to `place` the extra deposits and Abundance bonuses of Bountiful and Ruined Empire."""
    extra_resources: list[str] = []
    if place.kind in ROCKY_KINDS:
        if "rich-planets" in effects:
            extra_resources.append("")
        if "exotic-planets" in effects and dice.roll_die(10) >= 7:
            extra_resources.append("exotic-material")
    elif "rich-asteroids" in effects and place.kind in ASTEROID_KINDS and dice.roll_die(10) >= 6:
        extra_resources = [""] * dice.roll_die(5)
    for resource in extra_resources:
        place.deposits.append(roll_deposit(dice, place, "mineral", resource))
        place.deposits[-1].added_by = "bountiful"
    for effect, category in EMPIRE_DEPOSIT_CATEGORIES.items():
        if effect in effects:
            for deposit in place.deposits:
                if deposit.category == category and "ruined-empire" not in deposit.shifts:
                    add_abundance_modifier(deposit, "ruined-empire", dice.roll_die(10) + 5)
