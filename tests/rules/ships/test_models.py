import pytest

from rules.campaign import resolution
from rules.campaign.engine import run_scene
from rules.decisions import SkillCheck
from rules.effects import AdvanceDays
from rules.ships import checks, validation
from rules.ships.acquisition import (
    build_acquisition_modifiers,
    build_component_acquisition_modifiers,
    roll_acquisition_test,
)
from rules.ships.components import Component, ComponentCondition, ComponentOverrides
from rules.ships.effects import ChangeStores
from rules.ships.models import Ship, create_default_ship, get_flagship
from rules.ships.stats import ShipBonus, ShipStat, ShipTestTag
from rules.ships.tables import WeaponSlot, load_component_table
from rules.ships.travel import adjust_trip_days, list_warp_navigation_modifiers
from rules.skills import Modifier
from tests.support.decisions import roll_crew_check
from tests.support.dice import ScriptedDice
from tests.support.factories import create_game
from tests.support.ships import configure_flagship, get_component, get_gauge_values


def sum_check_modifiers(game, skill, *tags, aboard=True):
    check = SkillCheck(prompt="Test", skills=[skill], aboard=aboard, tags=list(tags))
    return sum(term.value for term in checks.list_check_modifiers(game, check, skill))


def test_default_flagship_is_valid_sword_at_full_strength():
    ship = get_flagship(create_game())
    assert (ship.hull.name, get_gauge_values(ship), ship.stores_days) == ("Sword-class frigate", (35, 100, 100), 180)
    assert validation.list_validation_errors(ship, 50) == []
    stats = (
        ShipStat.SPEED,
        ShipStat.MANOEUVRABILITY,
        ShipStat.DETECTION,
        ShipStat.ARMOUR,
        ShipStat.TURRETS,
        ShipStat.SHIELDS,
    )
    assert [ship.get_stat(stat) for stat in stats] == [8, 20, 15, 18, 2, 1]


def test_stat_breakdown_lists_each_term():
    ship = configure_flagship(create_game(), "deep_void")
    assert ship.get_stat_breakdown(ShipStat.DETECTION) == [Modifier("hull", 15), Modifier("Deep Void Augur Array", 10)]


def test_damaged_component_keeps_only_drawbacks_and_structural_bonuses():
    ship = configure_flagship(create_game(), "armour_plating", "bulkheads")
    for component in ship.components:
        component.add_condition(ComponentCondition.DAMAGED)
    stats = ShipStat.ARMOUR, ShipStat.MANOEUVRABILITY, ShipStat.MAX_HULL, ShipStat.SHIELDS
    assert [ship.get_stat(stat) for stat in stats] == [18, 18, 38, 0]


def test_crippled_ship_has_reduced_handling_and_weapon_strength():
    ship = configure_flagship(create_game(), hull_integrity=0)
    assert [ship.get_stat(stat) for stat in (ShipStat.SPEED, ShipStat.MANOEUVRABILITY, ShipStat.DETECTION)] == [
        4,
        10,
        5,
    ]
    assert [ship.get_weapon_profile(weapon).strength for weapon in ship.weapons] == [2, 2]


@pytest.mark.parametrize(("morale", "command"), [(80, 0), (79, -5), (50, -5), (49, -15), (10, -15), (9, -30)])
def test_threshold_penalties_apply_only_below_threshold(morale, command):
    game = create_game()
    configure_flagship(game, morale=morale)
    assert sum_check_modifiers(game, "Command") == command


def test_wrothful_oddity_changes_stats_in_battle():
    ship = configure_flagship(create_game(), oddity="wrothful")
    stats = ShipStat.SPEED, ShipStat.MANOEUVRABILITY, ShipStat.DETECTION
    assert [ship.get_stat(stat) for stat in stats] == [7, 15, 10]
    ship.battle = "any"
    assert [ship.get_stat(stat) for stat in stats] == [9, 27, 15]


def test_check_tags_select_ship_modifiers():
    game = create_game()
    ship = configure_flagship(game, oddity="blasphemous")
    assert (sum_check_modifiers(game, "Scrutiny", "detection"), sum_check_modifiers(game, "Scrutiny")) == (15, 0)
    assert (
        sum_check_modifiers(game, "Tech-Use", "repair"),
        sum_check_modifiers(game, "Pilot (Space Craft)", "manoeuvrability"),
    ) == (10, 20)
    assert (
        sum_check_modifiers(game, "Willpower", "aboard", aboard=False),
        sum_check_modifiers(game, "Willpower", aboard=False),
    ) == (-5, 0)
    get_component(ship, "m100").add_condition(ComponentCondition.DAMAGED)
    assert sum_check_modifiers(game, "Scrutiny", "detection") == 0


def test_active_ghost_field_replaces_void_shields():
    ship = configure_flagship(create_game(), "ghost_field")
    assert (ship.get_stat(ShipStat.SHIELDS), ship.get_stat(ShipStat.ENEMY_SHOOTING)) == (1, 0)
    ship.ghosting = True
    assert ship.get_stat(ShipStat.SHIELDS) == 0
    assert ship.get_stat(ShipStat.ENEMY_SHOOTING) == -20
    assert ship.get_stat(ShipStat.ENEMY_SHOOTING, ShipTestTag.LANCE) == -30


def test_achievement_points_depend_on_theme_and_crew_population():
    ship = configure_flagship(create_game(), "trophy_room", "lighter_bay", "observation_dome")
    assert [ship.get_stat(ShipStat.ACHIEVEMENT, theme) for theme in ("trade", "exploration", "creed")] == [100, 100, 0]
    ship.population = 39
    assert ship.get_stat(ShipStat.ACHIEVEMENT, "trade") == 0


def test_component_name_and_overrides_survive_serialization():
    ship = create_default_ship()
    ship.components.remove(get_component(ship, "sunsear"))
    tweaks = ComponentOverrides(power=-9, damage=4, bonuses=[ShipBonus(stat=ShipStat.MAX_MORALE, value=-3)])
    ship.add_component(Component(base="ryza", own_name="Widow", tweaks=tweaks), WeaponSlot.DORSAL)
    ship = Ship.deserialize(ship.model_dump_json(), 1)
    assert (ship.get_weapon_profile(get_component(ship, "ryza")).damage, ship.power_used) == ("1d10+8", 29)
    assert ship.get_stat_breakdown(ShipStat.MAX_MORALE)[-1] == Modifier("Widow", -3)


@pytest.mark.parametrize("speed", [0, 1, 7, 50])
def test_a_stat_can_be_set_even_while_it_is_halved(speed):
    ship = configure_flagship(create_game(), hull_integrity=0)
    ship.set_stat(ShipStat.SPEED, speed)
    assert ship.get_stat(ShipStat.SPEED) == speed


@pytest.mark.parametrize(
    ("bases", "fields", "faces", "days"),
    [
        ((), {}, (), 31),
        (("runecaster",), {}, (), 16),
        ((), {"oddity": "skittish"}, (2,), 17),
        ((), {"oddity": "skittish"}, (5,), 7),
        ((), {"history": "temperamental_engine"}, (6, 2), 45),
        ((), {"history": "temperamental_engine"}, (7, 5), 1),
        ((), {"population": 79}, (3,), 34),
    ],
)
def test_ship_traits_adjust_trip_duration(bases, fields, faces, days):
    game = create_game(ScriptedDice(*faces))
    assert adjust_trip_days(game, configure_flagship(game, *bases, **fields), 31) == days


def test_warp_navigation_sums_components_and_oddity():
    ship = configure_flagship(create_game(), "warpsbane", "runecaster", oddity="blasphemous")
    assert sum(term.value for term in list_warp_navigation_modifiers(ship)) == 45


def test_elapsed_days_consume_stores_unless_supplied():
    game = create_game(ScriptedDice())
    run_scene(game, "Time", AdvanceDays(days=100), AdvanceDays(days=3650, supplied=True), AdvanceDays(days=109))
    assert (get_flagship(game).stores_days, get_gauge_values(get_flagship(game))) == (0, (35, 100, 100))


def test_month_without_stores_causes_scurvy_and_tech_use_test():
    game = create_game(ScriptedDice(2, 4, 1))
    scene = run_scene(game, "Time", AdvanceDays(days=210))
    roll_crew_check(game, scene, 31)
    assert (get_gauge_values(get_flagship(game)), get_component(get_flagship(game), "jovian_2").conditions) == (
        (35, 96, 98),
        ["damaged"],
    )


def test_lost_stores_cause_daily_starvation_until_resupplied():
    game = create_game(ScriptedDice())
    run_scene(game, "Rot", ChangeStores(all=True), AdvanceDays(days=5), ChangeStores(gain=1), AdvanceDays(days=40))
    assert get_gauge_values(get_flagship(game)) == (35, 95, 90)


def test_century_without_stores_requests_at_most_two_tests():
    game = create_game()
    scene = run_scene(game, "Time", AdvanceDays(days=36_500))
    while scene.waiting:
        resolution.force_check_result(game, scene, scene.waiting[0], passed=True)
    assert scene.decisions_asked <= 2
    assert get_gauge_values(get_flagship(game)) == (35, 0, 0)


@pytest.mark.parametrize(("roll", "passed"), [(50, True), (51, False)])
def test_acquisition_target_is_based_on_profit_factor(roll, passed):
    modifiers = build_acquisition_modifiers("rare", "negligible", "good")
    assert roll_acquisition_test(create_game(ScriptedDice(roll)), "Boltgun", modifiers).passed is passed


def test_acquisition_modifiers_have_no_cap():
    assert (
        roll_acquisition_test(
            create_game(), "Rations", build_acquisition_modifiers("ubiquitous", "negligible", commerce=-2)
        ).target
        == 136
    )


@pytest.mark.parametrize(
    ("base", "modifier"),
    [("trophy_room", 0), ("barracks", -10), ("ryza", -40), ("warpsbane", -30), ("runecaster", -50)],
)
def test_component_acquisition_modifier_depends_on_cost_and_kind(base, modifier):
    assert sum(term.value for term in build_component_acquisition_modifiers(load_component_table()[base])) == modifier
