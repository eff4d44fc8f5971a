"""System Features: rolling their effects, applying them to a system and reverting them (pages 8-12)."""

from collections.abc import Callable

from rules.dice import Dice
from rules.worlds import names, tables
from rules.worlds.deposits import remove_abundance_modifier, roll_abundance
from rules.worlds.elements import (
    ASTEROID_KINDS,
    add_element,
    apply_feature_resources,
    roll_relic_deposit,
    set_station_builders,
)
from rules.worlds.inhabitants import STARFARERS, remove_inhabitants, settle_starfarers
from rules.worlds.models import PirateFleet, Place, StarSystem, SystemFeature
from rules.worlds.planets import OrbitContext
from rules.worlds.tables import ZONES, Zone

MIN_STARFARER_PLANETS = 4


def roll_features(dice: Dice) -> list[SystemFeature]:
    table, feature_count = tables.load_system_tables().features, max(1, dice.roll_die(5) - 2)
    feature_ids: list[str] = []
    while len(feature_ids) < feature_count:
        if (rolled_id := table.roll_row(dice).id) not in feature_ids:
            feature_ids.append(rolled_id)
    return [roll_feature(dice, feature_id) for feature_id in feature_ids]


def roll_feature(dice: Dice, feature_id: str) -> SystemFeature:
    row = tables.load_system_tables().features[feature_id]
    options = [effect.id for effect in row.effects if not effect.always]
    if row.choose == "extras":
        selected_ids = [option for option in options if dice.roll_optional_rule()]
    else:
        selected_ids = [dice.pick_one(options)] if row.choose == "one" else dice.pick_nonempty_subset(options)
    return SystemFeature(type=feature_id, effects=[effect.id for effect in row.effects if effect.always] + selected_ids)


def apply_features(dice: Dice, system: StarSystem, features: list[SystemFeature]) -> None:
    """Add and remove the parts that `features` require. Per-place modifiers must already be applied."""
    active_ids = {step_id for feature in features for step_id in (feature.type, *feature.effects)}
    for step_id, apply_step in _FEATURE_STEPS.items():
        if step_id in active_ids:
            apply_step(dice, system)


def remove_feature(dice: Dice, system: StarSystem, feature: SystemFeature) -> None:
    """Remove `feature` and everything that it added. Planets removed by a Stellar Anomaly are not restored."""
    cause = feature.type
    system.features = [other for other in system.features if other is not feature]
    system.places = [place for place in system.places if place.added_by != cause]
    if cause == "pirate-den":
        system.pirates = None
    for place in system.list_all_places():
        place.deposits = [deposit for deposit in place.deposits if deposit.added_by != cause]
        for deposit in place.deposits:
            remove_abundance_modifier(deposit, cause)
        if place.inhabitants and place.inhabitants.added_by == cause:
            remove_inhabitants(dice, place)
        if cause == "warp-turbulence":
            place.warp_storm = False


def enforce_feature_requirements(dice: Dice, system: StarSystem) -> None:
    """After a re-roll, add any parts that the system's features require and that are now missing."""
    places, effects = system.list_all_places(), system.get_effect_ids()
    if system.has_feature(STARFARERS):
        _ensure_starfarer_planets(dice, system)
        starfarer_places = [p for p in places if p.inhabitants and p.inhabitants.added_by == STARFARERS]
        if not any(
            p.kind == "planet" and p.inhabitants and p.inhabitants.development == "voidfarers" for p in starfarer_places
        ):
            for place in starfarer_places:
                remove_inhabitants(dice, place)
            _add_starfarer_settlements(dice, system)
    if not any(part.added_by == "ruined-empire" for part in system.iter_parts()) and system.has_feature(
        "ruined-empire"
    ):
        _add_empire_ruins(dice, system)
    if "warp-storm" in effects and not any(place.warp_storm for place in places):
        _add_warp_storm(dice, system)


def _list_planets(system: StarSystem) -> list[Place]:
    return [place for place in system.places if place.kind == "planet"]


def _add_feature_element(dice: Dice, system: StarSystem, kind: str, cause: str, zone: Zone | None = None) -> Place:
    orbit = OrbitContext(zone or dice.pick_one(ZONES), system.get_effect_ids())
    return add_element(dice, system.places, kind, orbit, added_by=cause)


def _add_asteroids(dice: Dice, system: StarSystem) -> None:
    _add_feature_element(dice, system, dice.pick_one(ASTEROID_KINDS), "bountiful")


def _add_riptides(dice: Dice, system: StarSystem) -> None:
    for _ in range(dice.roll_die(5)):
        _add_feature_element(dice, system, "gravity-riptide", "gravity-tides")


def _add_planets(dice: Dice, system: StarSystem) -> None:
    for zone in ZONES:
        _add_feature_element(dice, system, "planet", "haven", zone)


def _remove_planets(dice: Dice, system: StarSystem) -> None:
    removed_planets = dice.pick_distinct(_list_planets(system), 2)
    system.places = [place for place in system.places if all(place is not other for other in removed_planets)]


def _ensure_starfarer_planets(dice: Dice, system: StarSystem) -> None:
    for _ in range(MIN_STARFARER_PLANETS - len(_list_planets(system))):
        _add_feature_element(dice, system, "planet", STARFARERS)


def _add_empire_ruins(dice: Dice, system: StarSystem) -> None:
    is_xenos = "xenos-empire" in system.get_effect_ids()
    builders = tables.load_resource_tables().types["ruins"].roll_row(dice).id if is_xenos else "archeotech"
    site_count = max(1, dice.roll_die(5) - 1)
    sites = dice.pick_distinct(_list_planets(system), site_count)
    while len(sites) < site_count:
        sites.append(
            _add_feature_element(
                dice, system, dice.pick_one(("starship-graveyard", "derelict-station")), "ruined-empire"
            )
        )
        if sites[-1].kind == "derelict-station":
            set_station_builders(dice, sites[-1], builders)
    for place in sites:
        abundance = roll_abundance(dice, place, None, "ruins") if place.kind == "starship-graveyard" else 0
        if place.kind != "planet":  # the ruins count towards a graveyard's or station's own number of resources
            del place.deposits[-1:]
        place.deposits.append(roll_relic_deposit(dice, place, builders, abundance))
        place.deposits[-1].added_by = "ruined-empire"
        apply_feature_resources(dice, place, {"xenos-empire" if is_xenos else "human-empire"})


def _add_warp_storm(dice: Dice, system: StarSystem) -> None:
    if planet_tables := _list_planets(system):
        dice.pick_one(planet_tables).warp_storm = True
        return
    for feature in system.features:
        feature.effects = [effect for effect in feature.effects if effect != "warp-storm"]


def _add_starfarer_settlements(dice: Dice, system: StarSystem) -> None:
    settle_starfarers(dice, system.list_all_places())


def roll_pirates(dice: Dice) -> PirateFleet:
    return PirateFleet(
        raiders=dice.roll_die(5) + 4,
        station=dice.roll_die(10) >= 5,
        flagship=tables.load_system_tables().flagships.roll_row(dice).id,
        flagship_seed=dice.roll_die(1_000_000_000),
        name=names.roll_descriptive_name(dice, "pirates"),
        added_by="pirate-den",
    )


def _add_pirates(dice: Dice, system: StarSystem) -> None:
    system.pirates = roll_pirates(dice)


def _apply_starfarers(dice: Dice, system: StarSystem) -> None:
    _ensure_starfarer_planets(dice, system)
    _add_starfarer_settlements(dice, system)


# In order of application: the Starfarers minimum must be the last step to change the planet count.
_FEATURE_STEPS: dict[str, Callable[[Dice, StarSystem], None]] = {
    "extra-asteroids": _add_asteroids,
    "extra-riptides": _add_riptides,
    "extra-planets": _add_planets,
    "fewer-planets": _remove_planets,
    STARFARERS: _apply_starfarers,
    "ruined-empire": _add_empire_ruins,
    "warp-storm": _add_warp_storm,
    "pirate-den": _add_pirates,
}
