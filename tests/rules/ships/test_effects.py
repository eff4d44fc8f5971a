import pytest

from rules.campaign import resolution
from rules.campaign.engine import run_scene
from rules.dice import Dice
from rules.ships.component_effects import InflictConditions, list_burning_components
from rules.ships.components import Component, ComponentCondition, ComponentOverrides
from rules.ships.critical_effects import CriticalTargeting
from rules.ships.effects import (
    ChangeCrewPopulation,
    ChangeHullIntegrity,
    ChangeMorale,
    ChangeRepairParts,
    CheckMutiny,
    DamageComponents,
    FireSalvo,
    IgniteComponent,
    InflictCritical,
)
from rules.ships.gauge_effects import leave_battle
from rules.ships.generator import create_wolfpack_raider, generate_ship
from rules.ships.models import GAUGES, get_flagship
from rules.ships.stats import ShipStat, ShipTrait
from tests.support.decisions import resolve_all_randomly, roll_crew_check
from tests.support.dice import ScriptedDice
from tests.support.factories import create_game
from tests.support.ships import configure_flagship, get_component, get_gauge_values


@pytest.mark.parametrize(("casualties", "expected"), [(0, 100), (1, 96), (2, 92)])
def test_lost_hull_costs_crew_and_morale(casualties, expected):
    game = create_game(ScriptedDice(4))
    run_scene(game, "Shoals", ChangeHullIntegrity(lose="1d5", casualties=casualties))
    assert get_gauge_values(get_flagship(game)) == (31, expected, expected)


def test_gauges_stay_within_their_bounds():
    game = create_game()
    configure_flagship(game, hull_integrity=2, population=99)
    run_scene(game, "Mixed", ChangeCrewPopulation(gain=9), ChangeHullIntegrity(lose=9), ChangeRepairParts(lose=1))
    assert (get_gauge_values(get_flagship(game)), get_flagship(game).repair_parts) == ((0, 98, 98), 0)


@pytest.mark.parametrize(("loss", "population", "morale"), [(5, 98, 93), (2, 99, 96), (0, 100, 100)])
def test_components_modify_crew_and_morale_losses(loss, population, morale):
    game = create_game()
    ship = configure_flagship(game, "reclamation", "m1r")
    run_scene(game, "Plague", ChangeCrewPopulation(lose=loss), ChangeMorale(lose=loss))
    assert get_gauge_values(ship) == (35, population, morale)


@pytest.mark.parametrize(("loss", "test_count"), [(30, 0), (31, 1), (61, 2), (99, 3)])
def test_each_morale_threshold_crossed_requests_command_test(loss, test_count):
    game = create_game()
    scene = run_scene(game, "Dread", ChangeMorale(lose=loss))
    while scene.waiting:
        resolution.force_check_result(game, scene, scene.waiting[0], passed=True)
    assert scene.decisions_asked == test_count


def test_battle_defers_mutiny_tests_and_merges_them():
    game = create_game()
    ship = configure_flagship(game, battle="any")
    assert not run_scene(game, "Dread", ChangeMorale(lose=95)).waiting
    assert len(leave_battle(ship)) == 1
    assert leave_battle(ship) == []


@pytest.mark.parametrize(
    ("skill", "faces", "expected"),
    [("Command", (2, 3), (98, 97)), ("Charm", (7,), (100, 93)), ("Intimidate", (7,), (99, 93))],
)
def test_mutiny_losses_depend_on_skill_used(skill, faces, expected):
    game = create_game(ScriptedDice(90, *faces))
    scene = run_scene(game, "Sedition", CheckMutiny())
    roll_crew_check(game, scene, 31)
    roll_crew_check(game, scene, 10, skill)
    assert (get_gauge_values(get_flagship(game))[1:], scene.waiting) == (expected, [])


@pytest.mark.parametrize(("mutineers", "fate", "waiting"), [(11, "", 1), (10, "seized", 0)])
def test_mutineers_seize_ship_when_winning_by_three_degrees(mutineers, fate, waiting):
    game = create_game(ScriptedDice(mutineers))
    ship = configure_flagship(game, crew_rating=40)
    scene = run_scene(game, "Sedition", CheckMutiny())
    roll_crew_check(game, scene, 99)
    roll_crew_check(game, scene, 99)
    assert (ship.fate, len(scene.waiting)) == (fate, waiting)


@pytest.mark.parametrize(
    ("faces", "shields", "hull"),
    [
        ((51,), None, 35),  # a miss
        ((50,), None, 35),  # one hit, absorbed by the shield
        ((30, 5, 5), None, 35),  # 18 damage does not exceed Armour 18
        ((20, 10, 9, 1), None, 21),  # 3 of 4 hits: 32 less 18
        ((20, 10), 3, 35),
    ],
)
def test_shields_and_armour_reduce_salvo_damage(faces, shields, hull):
    game = create_game(ScriptedDice(*faces))
    run_scene(game, "Daemonship", FireSalvo(weapon="ryza", ballistic_skill=50, shields=shields))
    assert get_flagship(game).hull_integrity == hull
    assert not game.dice.faces


def test_critical_deals_at_least_one_damage_and_ryza_hits_two_components():
    game = create_game(ScriptedDice(10, 1, 1, 1, 2, 1, 1))
    run_scene(game, "Daemonship", FireSalvo(weapon="ryza", ballistic_skill=50))
    ship = get_flagship(game)
    assert get_gauge_values(ship) == (34, 99, 99)
    assert [component.base for component in ship.components if not component.is_working] == [
        "geller_field",
        "single_shield",
    ]


def test_a_lance_ignores_armour():
    game = create_game(ScriptedDice(50, 3))
    run_scene(game, "Ambush", FireSalvo(weapon="titanforge_lance", ballistic_skill=50, shields=0))
    assert get_flagship(game).hull_integrity == 28


def test_damage_to_crippled_ship_becomes_critical_result():
    game = create_game(ScriptedDice(50, 2, 8))
    ship = configure_flagship(game, hull_integrity=0)
    run_scene(game, "Ambush", FireSalvo(weapon="titanforge_lance", ballistic_skill=50, shields=0))
    assert (ship.injuries, ship.get_stat(ShipStat.SPEED)) == (["engines_wrecked"], 1)


@pytest.mark.parametrize(
    ("result", "faces", "injury", "fate"),
    [
        (3, (), "sensors", ""),
        (4, (7,), "thrusters", ""),
        (4, (8,), "thrusters_wrecked", ""),
        (6, (7,), "engines", ""),
        (11, (7,), "hulk", "hulk"),
        (12, (9,), "plasma_explosion", "destroyed"),
        (30, (10,), "warp_explosion", "destroyed"),
    ],
)
def test_critical_results_set_ship_injury_and_fate(result, faces, injury, fate):
    game = create_game(ScriptedDice(*faces, fallback_seed=0))
    run_scene(game, "Hit", InflictCritical(result=result))
    assert (get_flagship(game).injuries, get_flagship(game).fate) == ([injury], fate)


def test_hull_breach_halves_crew_and_destroys_components():
    game = create_game(ScriptedDice(1, 1, 8))
    ship = configure_flagship(game, battle="any")
    run_scene(game, "Hit", InflictCritical(result=9))
    assert (get_gauge_values(ship), get_component(ship, "jovian_2").conditions) == ((35, 50, 50), ["destroyed"])


def test_decapitation_requests_dodge_test_from_each_explorer():
    game = create_game(ScriptedDice(8, 8, 1, 1), explorer_count=2)
    game.crew[0].skills["Toughness"] = 35
    scene = run_scene(game, "Hit", InflictCritical(result=8))
    resolution.force_check_result(game, scene, scene.waiting[0], passed=False)
    assert [explorer.wounds for explorer in game.crew] == [16 - 3, 0]
    assert get_component(get_flagship(game), "combat_bridge").conditions == ["depressurised", "damaged"]


def test_critical_target_options_include_only_known_components():
    game = create_game()
    raider = game.entities.add(create_wolfpack_raider())
    known_numbers = [weapon.number for weapon in raider.weapons]
    scene = run_scene(
        game,
        "Hit",
        InflictCritical(ship=raider.id, result=2, aim=CriticalTargeting(known=known_numbers, explorers_pick=True)),
    )
    assert [option.label for option in scene.waiting[0].options] == [weapon.name for weapon in raider.weapons]
    assert not run_scene(
        game, "Hit", InflictCritical(ship=raider.id, result=2, aim=CriticalTargeting(known=[], explorers_pick=True))
    ).waiting


def test_npc_ship_changes_are_logged_as_secret():
    game = create_game()
    raider = game.entities.add(create_wolfpack_raider())
    scene = run_scene(game, "Hit", ChangeHullIntegrity(ship=raider.id, lose=25), ChangeMorale(ship=raider.id, lose=50))
    assert (get_gauge_values(raider), scene.waiting) == ((5, 75, 25), [])
    assert all(event.secret for event in game.events)


def test_effect_on_missing_ship_does_nothing():
    game = create_game()
    run_scene(game, "Hit", ChangeHullIntegrity(ship="gone", lose=5))
    assert (game.events, get_flagship(game).hull_integrity) == ([], 35)


def test_failed_firefighting_damages_component_and_spreads_fire():
    game = create_game(ScriptedDice(1, 2, 3, 1, 1, 1))
    ship, scene = get_flagship(game), run_scene(game, "Balefire", IgniteComponent(penalty=-10))
    assert get_gauge_values(ship) == (35, 98, 97)
    resolution.resolve_choice(game, scene, scene.waiting[0], 0)
    roll_crew_check(game, scene, 11)
    assert (get_component(ship, "geller_field").conditions, get_component(ship, "jovian_2").conditions) == (
        ["damaged"],
        ["burning"],
    )
    resolution.resolve_choice(game, scene, scene.waiting[0], 0)
    roll_crew_check(game, scene, 10)
    assert (list_burning_components(ship), scene.waiting) == ([], [])


def test_venting_extinguishes_fire():
    game = create_game(ScriptedDice(1, 1, 1, 2, 3, 4))
    scene = run_scene(game, "Balefire", IgniteComponent())
    resolution.resolve_choice(game, scene, scene.waiting[0], 1)
    assert (get_gauge_values(get_flagship(game)), get_component(get_flagship(game), "geller_field").conditions) == (
        (35, 97, 92),
        ["depressurised"],
    )


def test_a_damaged_munitorium_explodes():
    game = create_game(ScriptedDice(3, 4, fallback_seed=0))
    ship = configure_flagship(game, "munitorium", battle="any")
    run_scene(
        game, "Hit", InflictConditions(component=get_component(ship, "munitorium").number, conditions=["damaged"])
    )
    assert (ship.hull_integrity, len(list_burning_components(ship))) == (28, 1)


@pytest.mark.parametrize(("face", "working"), [(6, False), (7, True)])
def test_stoic_oddity_can_cancel_component_damage(face, working):
    game = create_game(ScriptedDice(1, face))
    ship = configure_flagship(game, oddity="stoic")
    run_scene(game, "Ace", DamageComponents())
    assert get_component(ship, "jovian_2").is_working is working


@pytest.mark.parametrize(
    ("trait", "damaged_counts", "expected_gauges"),
    [
        (ShipTrait.BULKY, [0, 1], (100, 100)),
        (ShipTrait.DEFLECTS, [2, 3], (100, 100)),
        (ShipTrait.INDESTRUCTIBLE, [0, 0], (100, 100)),
        (ShipTrait.ENTROPIC, [0, 0], (100, 100)),
        (ShipTrait.BLOODTHIRSTY, [1, 1], (98, 94)),
    ],
)
def test_treasure_traits_modify_consecutive_criticals(trait, damaged_counts, expected_gauges):
    game = create_game(ScriptedDice(1, 1, 2, 2))
    ship = configure_flagship(game, Component(base="barracks", tweaks=ComponentOverrides(traits=[trait])))
    for expected in damaged_counts:
        run_scene(
            game,
            "Hit",
            InflictConditions(component=ship.last_number, conditions=[ComponentCondition.DAMAGED], critical=2),
        )
        assert sum(not component.is_working for component in ship.components) == expected
    assert get_gauge_values(ship)[1:] == expected_gauges


@pytest.mark.parametrize("seed", range(40))
def test_random_damage_leaves_gauges_in_bounds_and_no_fire(seed):
    game = create_game(Dice(seed), explorer_count=1)
    ship = game.entities.add(generate_ship(game.dice, 40 + seed))
    ship.npc = False
    salvoes = [FireSalvo(ship=ship.id, weapon="ryza", ballistic_skill=60)] * 8
    scene = run_scene(
        game, "Ruin", IgniteComponent(ship=ship.id), *salvoes, InflictCritical(ship=ship.id, result=seed % 11 + 1)
    )
    resolve_all_randomly(game, scene)
    assert all(0 <= getattr(ship, gauge) <= ship.get_gauge_maximum(gauge) for gauge in GAUGES)
    assert list_burning_components(ship) == []
