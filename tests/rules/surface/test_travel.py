import math
from collections import Counter
from fractions import Fraction

import icepool
import pytest

from rules import teams
from rules.campaign.default_answers import roll_remaining_checks
from rules.campaign.engine import run_effects
from rules.dice import Dice
from rules.errors import UserError
from rules.skill_tests import SkillTestRequest, build_target
from rules.surface import geography, services, travel
from rules.surface.projections import project_terrain
from rules.validation.validator import validate_campaign
from rules.worlds import generator
from rules.worlds.repository import PlaceLocation, save_world_entity
from tests.support.decisions import resolve_all_randomly
from tests.support.dice import ScriptedDice
from tests.support.expeditions import create_world, resolve_decision
from tests.support.factories import create_game
from tests.support.treks import build_territory, create_trek, list_prompts, start_leg

QUIET_EVENT = 1


@pytest.fixture
def fixed_route(monkeypatch):
    """Make each half of a leg 160 map units of land, which is 120 km on a Large world."""
    monkeypatch.setattr(travel, "measure_route", lambda *_: (160, 0))


def plan_leg(game, world, trek):
    return travel.plan_leg(game, trek, project_terrain(world, gm=True), 2)


@pytest.mark.usefixtures("fixed_route")
@pytest.mark.parametrize(
    ("terrain", "traits", "mode", "expected_days"),
    [
        ("plains", [], "foot", 3 + 3),
        ("wasteland", [], "foot", 3 + 3),
        ("rad-zone", [], "foot", 3 + 3),
        ("forest", [], "foot", 8),  # 3 + 4.5
        ("swamp", [], "foot", 8),
        ("mountain", [], "foot", 3 + 6),
        ("plains", ["broken-ground"], "foot", 3 + 6),
        ("plains", ["broken-ground"] * 2, "foot", 3 + 12),
        ("swamp", ["stagnant"], "foot", 3 + 9),
        ("plains", [], "vehicle", 2),  # 0.8 + 0.8
        ("swamp", ["stagnant"], "vehicle", 4),  # 0.8 + 2.4
        ("swamp", ["stagnant"], "lander", 1),
    ],
)
def test_leg_days_follow_terrain_traits_and_mode(terrain, traits, mode, expected_days):
    game, world, trek = create_trek(build_territory(2, terrain, traits=traits), mode=mode)
    plan = plan_leg(game, world, trek)
    assert (plan.km, plan.days) == (240, expected_days)


@pytest.mark.parametrize(
    ("agilities", "gravity", "expected_km"),
    [((45, 29), "normal", 30), ((35,), "low", 70), ((45,), "high", 30), ((15,), "high", 15), ((99,), "low", 140)],
)
def test_march_has_the_slowest_agility_bonus_under_gravity(agilities, gravity, expected_km):
    game, _, trek = create_trek(explorer_count=len(agilities))
    for explorer, agility in zip(game.crew, agilities, strict=True):
        explorer.profile.characteristics["Ag"] = agility
    assert travel.get_km_per_day(game, trek, gravity) == expected_km


def test_sea_is_crossed_at_boat_speed_whatever_the_terrain(monkeypatch):
    monkeypatch.setattr(travel, "measure_route", lambda *_: (0, 200))
    game, world, trek = create_trek(build_territory(2, "mountain"), mode="vehicle")
    assert plan_leg(game, world, trek) == travel.LegPlan(km=300, sea_km=300, days=6, origin_days=3)


def test_route_is_split_between_land_and_sea():
    _, world, _ = create_trek(habitability="verdant", landmasses=3)
    land, sea = geography.measure_route(world.place, (0, 0), (900, 600))
    assert land + sea == pytest.approx(math.hypot(900, 600))
    assert min(land, sea) > 0


@pytest.mark.usefixtures("fixed_route")
def test_leg_duration_matches_exact_odds():
    durations = Counter()
    for roll in range(1, 101):
        game, _, trek = create_trek(build_territory(2, landmarks=["mountain"]))
        first_day, game.dice = game.calendar.day, ScriptedDice(QUIET_EVENT)
        start_leg(game, trek)
        resolve_decision(game, trek, roll=roll, base=20)
        assert game.calendar.day - first_day == trek.days
        durations[trek.days] += 1
    # The target is 20 + 20 for the Mountain. A failure costs a day, and another for every two degrees.
    expected = icepool.d100.map(lambda roll: 6 if roll <= 40 else 7 + (roll - 40) // 20)
    assert {days: Fraction(count, 100) for days, count in durations.items()} == {
        days: expected.probability(days) for days in expected.outcomes()
    }


@pytest.mark.usefixtures("fixed_route")
@pytest.mark.parametrize(
    ("mode", "rolls", "faces", "expected_days"),
    [("vehicle", [1, 60], [1], 2), ("vehicle", [1, 61], [1], 3), ("lander", [60], [], 1), ("lander", [61], [4], 5)],
)
def test_failed_drive_or_pilot_test_costs_repairs(mode, rolls, faces, expected_days):
    game, _, trek = create_trek(mode=mode, climate="ice", gravity="high")
    game.dice = ScriptedDice(*faces)
    start_leg(game, trek)
    for roll in rolls:
        resolve_decision(game, trek, roll=roll)
    assert (trek.days, trek.slot, trek.waiting) == (expected_days, 2, [])


def test_perpetual_storm_hinders_the_pilot():
    game, _, trek = create_trek(build_territory(2, landmarks=["perpetual-storm"]), mode="lander")
    game.dice = ScriptedDice(1)
    start_leg(game, trek)
    resolve_decision(game, trek, roll=50)
    assert trek.last.target == 40 + 20 - 20


@pytest.mark.usefixtures("fixed_route")
@pytest.mark.parametrize(
    ("traits", "overrides", "expected_prompts"),
    [
        ([], {}, ["Find the way"]),
        (["virulent"], {}, ["Find the way", *["Fight off the fever"] * 3]),
        (["ruined"], {}, ["Master your Fear (1)", "Find the way"]),
        (["exotic-nature"], {}, ["Master your Fear (1)", "Find the way"]),
        (["extreme-temperature"], {}, ["Find the way", "Endure the hour"]),
        (["extreme-temperature"], {"climate": "cold"}, ["Find the way", "Endure the hour"]),
        ([], {"gravity": "high"}, ["Find the way", "Bear the weight"]),
        ([], {"gravity": "low", "climate": "hot"}, ["Find the way", "Endure the hour"]),
        ([], {"composition": "toxic"}, ["Find the way"]),
    ],
)
def test_conditions_cost_tests(traits, overrides, expected_prompts):
    game, _, trek = create_trek(build_territory(2, traits=traits), **overrides)
    game.dice, prompts = ScriptedDice(QUIET_EVENT), []
    start_leg(game, trek)
    while trek.waiting:
        prompts += list_prompts(trek)
        resolve_decision(game, trek, roll=1)
    assert prompts == expected_prompts


def start_virulent_march(max_wounds):
    """Return a game and a trek whose two explorers have three daily tests each, the first of them pending."""
    game, _, trek = create_trek(build_territory(1, traits=["virulent"]), build_territory(2), explorer_count=2)
    for explorer in game.crew:
        explorer.profile.wounds = max_wounds
    start_leg(game, trek)
    return game, trek


@pytest.mark.usefixtures("fixed_route")
def test_rolling_remaining_checks_covers_every_virulent_day():
    game, trek = start_virulent_march(max_wounds=10)
    game.dice = ScriptedDice(99, 1, 99, 1, 99, 99)
    assert roll_remaining_checks(game, trek)
    assert ([explorer.wounds for explorer in game.crew], list_prompts(trek)) == ([3, 1], ["Find the way"])


@pytest.mark.usefixtures("fixed_route")
def test_rolling_remaining_checks_stops_at_critical_damage():
    game, trek = start_virulent_march(max_wounds=1)
    game.dice = ScriptedDice(99, 1, 99, *[1] * 10)
    assert roll_remaining_checks(game, trek)
    assert game.crew[0].critical_damage == 1
    assert "Fight off the fever" in list_prompts(trek)


def test_team_without_sealed_suits_breathes_bad_air():
    game, _, trek = create_trek(composition="toxic")
    assert trek.setting.protection == "sealed"
    services.set_protection(game, trek, "none")
    start_leg(game, trek)
    resolve_decision(game, trek, roll=1)
    assert list_prompts(trek) == ["Survive the air"]


def test_heavy_air_gives_one_level_of_fatigue():
    game, _, trek = create_trek(atmosphere="heavy")
    game.dice = ScriptedDice(QUIET_EVENT, QUIET_EVENT)
    for slot in 2, 1:
        start_leg(game, trek, slot)
        resolve_decision(game, trek, roll=1)
        assert game.crew[0].fatigue == 1


@pytest.mark.parametrize(("hours_face", "expected_wounds"), [(8, 4), (9, 0)])
def test_seals_fail_within_a_day_in_heavy_deadly_air(hours_face, expected_wounds):
    game, _, trek = create_trek(composition="deadly", atmosphere="heavy")
    game.dice = ScriptedDice(hours_face, *[3] * bool(expected_wounds), QUIET_EVENT)
    start_leg(game, trek)
    resolve_decision(game, trek, roll=1)
    assert game.crew[0].wounds == expected_wounds


def test_entering_a_hidden_territory_reveals_only_it():
    game, world, trek = create_trek(build_territory(2, revealed=False), build_territory(3, revealed=False))
    start_leg(game, trek)
    assert [territory.revealed for territory in world.place.territories] == [True, False]


@pytest.mark.usefixtures("fixed_route")
def test_skipping_the_remaining_tests_keeps_the_days():
    game, _, trek = create_trek(
        build_territory(1, traits=["virulent"]), build_territory(2, traits=["ruined", "virulent"])
    )
    start_leg(game, trek)
    services.skip_remaining_tests(game, trek)
    run_effects(game, trek)
    assert (trek.days, trek.slot, trek.waiting) == (6, 2, [])


def test_trek_with_no_team_is_refused():
    game = create_game()
    with pytest.raises(UserError, match="needs a team"):
        services.start_trek(game, create_world(game, revealed=True), 1, "foot")


def test_player_cannot_act_or_leave_during_a_test():
    game, _, trek = create_trek(explorer_count=2)
    start_leg(game, trek)
    game.user_id = 101
    for act in (
        lambda: services.start_leg(game, trek, 3),
        lambda: services.leave_team(game, trek, game.crew[0]),
        lambda: services.end_trek(game, trek),
    ):
        with pytest.raises(UserError, match="must first answer"):
            act()


def test_removed_member_loses_their_test_and_the_last_one_ends_the_trek():
    game, _, trek = create_trek(explorer_count=2, climate="ice")
    start_leg(game, trek)
    resolve_decision(game, trek, roll=1)
    services.set_team(game, trek, [game.crew[1].id])
    assert [decision.only for decision in trek.waiting] == [[game.crew[1].id]]
    services.leave_team(game, trek, game.crew[1])
    assert (trek.ended, trek.waiting, teams.get_locations(game)) == (True, [], {})


def test_recalling_teams_ends_the_trek():
    game, _, trek = create_trek()
    assert [team.format_sentence() for team in teams.list_away_teams(game)] == ["Explorer 1 is on a trek on Hesper."]
    teams.recall_teams(game)
    assert (trek.ended, teams.get_locations(game)) == (True, {})


@pytest.mark.parametrize("seed", range(12))
def test_random_trek_leaves_a_valid_campaign(seed):
    game = create_game(Dice(seed), explorer_count=2)
    planet = save_world_entity(
        game, generator.generate_planet(game.dice, "primary-biosphere", ["verdant", ""][seed % 2])
    )
    planet.world.revealed = True
    trek, effects = services.start_trek(
        game, PlaceLocation(planet, planet.world), 1, ["foot", "vehicle", "lander"][seed % 3]
    )
    run_effects(game, trek, *effects)
    for slot in range(2, 6):
        resolve_all_randomly(game, trek)
        start_leg(game, trek, slot)
    resolve_all_randomly(game, trek)
    assert trek.trail == [1, 2, 3, 4, 5]
    assert not validate_campaign(game)


def test_territory_modifies_any_test_by_the_team():
    game, _, trek = create_trek(build_territory(1, "wasteland", traits=["desolate"]), explorer_count=2)
    services.leave_team(game, trek, game.crew[1])
    targets = [build_target(game, SkillTestRequest("Survival", explorer, 40)).total for explorer in game.crew]
    assert targets == [30, 40]


@pytest.mark.parametrize(
    ("climate", "expected_target"), [("ice", 40 - 30 + 10), ("hot", 40 - 10 + 10), ("temperate", 40)]
)
def test_opposite_temperature_eases_a_harsh_climate(climate, expected_target):
    game, _, trek = create_trek(build_territory(2, traits=["opposite-temperature"]), climate=climate)
    game.dice = ScriptedDice(QUIET_EVENT)
    start_leg(game, trek)
    for _ in range(2):
        resolve_decision(game, trek, roll=1)
    assert (trek.last.skill, trek.last.target) == ("Toughness", expected_target)
