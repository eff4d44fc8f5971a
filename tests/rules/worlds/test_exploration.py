"""Tests of scans, surveys, ruin identification and in-system travel."""

import pytest

from rules.campaign import resolution
from rules.campaign.engine import run_scene
from rules.decisions import SkillCheck
from rules.effects import ChangeHarmTrack
from rules.errors import UserError
from rules.ships import checks
from rules.ships.effects import ChangeMorale
from rules.ships.models import get_flagship
from rules.worlds import repository, travel, visibility
from rules.worlds.features import roll_pirates
from rules.worlds.models import Deposit, Inhabitants, Place, Star, StarSystem, SystemFeature
from rules.worlds.pirates import build_pirate_flagship
from rules.worlds.surroundings import clear_ship_location, set_ship_location
from rules.worlds.tables import ZONES
from rules.worlds.tree import find_node
from tests.support.dice import ScriptedDice
from tests.support.factories import create_game

INNER, PRIMARY, OUTER = ZONES


def build_place(kind, zone, **fields):
    return Place(kind=kind, zone=zone, name=f"{kind} {zone}", **fields)


def create_game_in_system(*places, feature="haven", effects=(), ship_place=None, **fields):
    """Return a game and a system of `places`, with the ship at `ship_place` or else at the system's edge.

    The default frigate has Detection +15, Manoeuvrability +20, Armour 18, one shield and crew rating 30.
    """
    game = create_game(ScriptedDice(), explorer_count=1)
    features = [SystemFeature(type=feature, effects=list(effects))]
    system = StarSystem(
        name="Hesper", stars=[Star(type="dull", colour="red")], places=places, features=features, **fields
    )
    repository.save_world_entity(game, system)
    set_ship_location(game, system, ship_place.zone if ship_place else OUTER, ship_place)
    return game, system


def resolve_crew_check(game, scene, roll, *faces):
    game.dice, check = ScriptedDice(*faces), scene.waiting[0]
    resolution.roll_check(game, scene, check, check.skills[0], None, roll=roll)


def run_trip(game, system, end, *faces):
    game.dice = ScriptedDice(*faces)
    return run_scene(game, "Trip", *travel.build_trip_effects(game, system, end))


@pytest.mark.parametrize(("roll", "found"), [(46, 0), (45, 0), (35, 1), (15, 3)])
def test_scan_reveals_worlds_and_one_finding_per_degree(roll, found):
    giant = build_place("gas-giant", OUTER, satellites=[build_place("lesser-moon", OUTER)])
    riptide = build_place("gravity-riptide", OUTER)
    game, system = create_game_in_system(giant, riptide, *[build_place("dust-cloud", OUTER) for _ in range(3)])
    game.dice = ScriptedDice(2)
    scene = run_scene(game, "Scan", visibility.start_scan(game, system))
    assert [candidate for candidate in system.list_all_places() if candidate.revealed] == [giant]
    resolve_crew_check(game, scene, roll, *[1] * found)
    assert (sum(candidate.revealed for candidate in system.places), riptide.revealed, giant.surveyed) == (
        1 + found,
        False,
        False,
    )


def test_scan_detects_life_and_vox_without_revealing_inhabitants():
    inhabitants = Inhabitants(species="orks", development="voidfarers")
    world = build_place("planet", PRIMARY, habitability="verdant", inhabitants=inhabitants)
    game, system = create_game_in_system(world)
    game.dice = ScriptedDice(2)
    resolve_crew_check(game, run_scene(game, "Scan", visibility.start_scan(game, system)), 1, 1, 1)
    projection = find_node(system, world.id).build_projection(gm=False)
    assert (projection.life, projection.vox, projection.inhabitants, projection.habitability) == (True, True, None, "")


def test_explorers_scan_once_a_visit_and_survey_only_from_orbit():
    world = build_place("planet", PRIMARY, revealed=True)
    game, system = create_game_in_system(world, revealed=True)
    game.user_id = 101
    visibility.start_scan(game, system)
    with pytest.raises(UserError, match="on this visit"):
        visibility.start_scan(game, system)
    with pytest.raises(UserError, match="not at"):
        visibility.survey_place(game, find_node(system, world.id))
    set_ship_location(game, system, PRIMARY, world)
    visibility.survey_place(game, find_node(system, world.id))
    assert world.surveyed


@pytest.mark.parametrize(
    ("skill", "faces", "reported_species"),
    [("Forbidden Lore (Xenos)", [40], "eldar"), ("Trade (Archeology)", [21, 5, 6, 9], "ork")],
)
def test_failed_identification_is_wrong_but_indistinguishable_from_success(skill, faces, reported_species):
    ruins = Deposit(category="ruins", resource="eldar", abundance=50)
    game, system = create_game_in_system(build_place("planet", PRIMARY, deposits=[ruins]))
    visibility.reveal_node(node := find_node(system, ruins.id))
    assert node.build_projection(gm=False).resource == ""
    game.dice = ScriptedDice(*faces)
    visibility.identify_ruins(game, node, skill, 40)
    assert (node.build_projection(gm=False).resource, node.build_projection(gm=False).believed, ruins.resource) == (
        reported_species,
        "",
        "eldar",
    )
    assert [event.text for event in game.events if not event.secret] == [
        f"Identified on planet primary-biosphere: {reported_species.title()} Ruins"
    ]


def test_travel_days_depend_on_zone_sizes():
    inner, first, second = build_place("planet", INNER), build_place("planet", PRIMARY), build_place("planet", PRIMARY)
    zones = {INNER: "weak", PRIMARY: "normal", OUTER: "dominant"}
    _, system = create_game_in_system(inner, first, second, zones=zones)
    assert travel.get_days_by_zone(system, None, inner) == {OUTER: 21, PRIMARY: 14, INNER: 5}
    assert travel.get_days_by_zone(system, first, None) == {PRIMARY: 7, OUTER: 21}
    assert travel.get_days_by_zone(system, first, second) == {PRIMARY: 2}
    system.features[0].effects = ["swift-currents"]
    assert sum(travel.get_days_by_zone(system, first, inner).values()) == 6
    assert sum(travel.get_days_by_zone(system, None, first).values()) == 28


def test_trip_advances_calendar_and_moves_ship():
    game, system = create_game_in_system(world := build_place("planet", PRIMARY))
    run_trip(game, system, world)
    assert (game.calendar.day, game.surroundings.place, get_flagship(game).stores_days) == (21, world.id, 180 - 21)


def test_asteroid_belt_can_be_crossed_or_bypassed():
    game, system = create_game_in_system(
        world := build_place("planet", PRIMARY), belt := build_place("asteroid-belt", OUTER)
    )
    scene, initial_hull = run_trip(game, system, world), get_flagship(game).hull_integrity
    with pytest.raises(UserError, match="under way"):
        travel.build_trip_effects(game, system, world)
    resolution.resolve_choice(game, scene, scene.waiting[0], 0)
    game.dice, check = ScriptedDice(5, 5, 5, 5), scene.waiting[0]
    resolution.roll_check(
        game, scene, check, check.skills[0], None, situational_modifier=-20, roll=90
    )  # against 30 + 20 + 20 - 20
    assert (get_flagship(game).hull_integrity, game.calendar.day, belt.revealed) == (initial_hull - (24 - 18), 21, True)
    scene = run_trip(game, system, None, 3)
    resolution.resolve_choice(game, scene, scene.waiting[0], 1)
    assert game.calendar.day == 42 + 5


def test_riptide_damages_ship_until_escape_and_is_then_revealed():
    game, system = create_game_in_system(
        world := build_place("planet", PRIMARY), riptide := build_place("gravity-riptide", OUTER)
    )
    scene, initial_hull = run_trip(game, system, world), get_flagship(game).hull_integrity
    resolve_crew_check(game, scene, 26, 2)  # spotting it needs 30 + 15 - 20
    resolve_crew_check(game, scene, 31, 3)  # and breaking free 30 + 20 - 20
    resolve_crew_check(game, scene, 30)
    assert (get_flagship(game).hull_integrity, riptide.revealed, scene.waiting) == (initial_hull - 5, True, [])
    assert not run_trip(game, system, None).waiting


def test_riding_a_riptide_saves_a_day_for_each_degree():
    game, system = create_game_in_system(world := build_place("planet", PRIMARY), build_place("gravity-riptide", OUTER))
    scene = run_trip(game, system, world)
    resolve_crew_check(game, scene, 25)
    resolution.resolve_choice(game, scene, scene.waiting[0], 1)
    resolve_crew_check(game, scene, 10)
    assert game.calendar.day == 21 - 2


@pytest.mark.parametrize(("count", "face", "struck"), [(1, 9, False), (1, 10, True), (3, 6, False), (3, 7, True)])
def test_flare_probability_increases_with_instance_count(count, face, struck):
    wreck = build_place("derelict-station", INNER)
    game, system = create_game_in_system(wreck, build_place("solar-flares", INNER, count=count), ship_place=wreck)
    game.dice, initial_hull = ScriptedDice(face, 3, 10, 10), get_flagship(game).hull_integrity
    run_scene(game, "Wait", travel.build_wait_effect(game, system, 1))
    assert initial_hull - get_flagship(game).hull_integrity == struck * (26 - 18)  # three hits, less one for the shield


def test_planet_shields_ship_from_flares():
    world = build_place("planet", INNER)
    game, system = create_game_in_system(world, build_place("solar-flares", INNER, count=9), ship_place=world)
    run_scene(game, "Wait", travel.build_wait_effect(game, system, 30))
    assert (game.calendar.day, get_flagship(game).population) == (30, 100)


@pytest.mark.parametrize(("count", "detection"), [(1, 8), (3, -2)])
def test_radiation_halves_detection_and_surge_disables_augurs(count, detection):
    wreck = build_place("derelict-station", INNER)
    game, system = create_game_in_system(wreck, build_place("radiation-bursts", INNER, count=count), ship_place=wreck)
    game.dice = ScriptedDice(1)
    scene = run_scene(game, "Wait", travel.build_wait_effect(game, system, 1))
    assert (
        sum(modifier.value for modifier in checks.list_check_modifiers(game, scene.waiting[0], "Scrutiny"))
        == 10 + detection
    )
    resolve_crew_check(game, scene, 99, 3)
    assert not get_flagship(game).has_working_augurs


def test_churning_well_costs_one_hull_integrity_per_two_degrees():
    world = build_place("planet", OUTER)
    game, system = create_game_in_system(world, feature="gravity-tides", effects=["churning-wells"])
    scene, initial_hull = run_trip(game, system, world), get_flagship(game).hull_integrity
    resolve_crew_check(game, scene, 70)  # against 20
    game.dice = ScriptedDice(20, 45)
    run_scene(game, "Wait", travel.build_wait_effect(game, system, 2))
    assert initial_hull - get_flagship(game).hull_integrity == 2 + 1


def test_ill_omened_penalties_apply_until_ship_leaves_system():
    effects = ["dread-arrival", "low-spirits", "maddening", "sapped-will", "creeping-fear", "fickle-fate"]
    game, system = create_game_in_system(feature="ill-omened", effects=effects)
    ship, (explorer,) = get_flagship(game), game.crew
    scene = run_scene(game, "Arrival", travel.EnterSystem(system=system.id))
    game.dice = ScriptedDice(4)
    resolution.force_check_result(game, scene, scene.waiting[0], passed=False)
    assert ship.morale == 96
    run_scene(game, "Woe", ChangeMorale(lose=2), ChangeHarmTrack(who=explorer.id, track="insanity", gain=3))
    assert (ship.morale, explorer.insanity) == (93, 6)

    explorer.fate, game.dice = 1, ScriptedDice(35, 9)
    scene = run_scene(game, "Dread", SkillCheck(prompt="Resist", skills=["Willpower"], tags=["fear"]))
    resolution.roll_check(game, scene, scene.waiting[0], "Willpower", explorer, base_target=40)
    resolution.reroll_with_fate(game, scene, scene.waiting[0])
    assert (scene.last.target, scene.last.passed, explorer.fate) == (20, False, 0)

    assert not run_scene(game, "Return", travel.EnterSystem(system=system.id)).waiting
    clear_ship_location(game)
    run_scene(game, "Woe", ChangeMorale(lose=2))
    assert ship.morale == 91


def test_pirate_flagship_is_deterministic():
    pirates = roll_pirates(ScriptedDice(2, 5, 10, fallback_seed=0))
    assert (pirates.raiders, pirates.station, pirates.crew_rating) == (6, True, 40)
    assert build_pirate_flagship(pirates).hull.hull_class == "light_cruiser"
    assert build_pirate_flagship(pirates) == build_pirate_flagship(pirates)


def test_trip_estimate_uses_only_revealed_data():
    near, far = build_place("planet", INNER), build_place("planet", PRIMARY)
    zones = {INNER: "dominant", PRIMARY: "weak", OUTER: "normal"}
    game, system = create_game_in_system(
        near, far, feature="gravity-tides", effects=["swift-currents"], ship_place=far, zones=zones
    )
    assert travel.estimate_trip_days(game, system, near) == 7 + 7
    system.scanned = True
    assert travel.estimate_trip_days(game, system, near) == 5 + 11
    system.features[0].revealed = True
    assert travel.estimate_trip_days(game, system, near) == (5 + 11) / 2
