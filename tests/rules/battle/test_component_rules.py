"""The battle rules of the supplements' components."""

import pytest

from rules.battle import assault, component_rules, extended_actions, manoeuvres, tactics
from rules.battle.checks import load_battle_action_table
from rules.battle.component_rules import DeployComponent
from rules.battle.extended_actions import TakeExtendedAction
from rules.battle.geometry import EAST, Pose
from rules.battle.manoeuvres import Course, MoveShip
from rules.battle.shooting import FireWeapons
from rules.battle.turns import EndTurn
from rules.errors import UserError
from rules.ships import homebrew
from rules.ships.components import Component
from rules.ships.stats import ShipStat
from rules.ships.tables import ComponentKind
from tests.support.battles import DuelFixture
from tests.support.ships import configure_flagship, get_component


def add_component(combatant, type_id, **fields):
    return combatant.ship.add_component(Component(base=type_id, **fields))


def end_player_turn(duel):
    duel.start_turn(duel.player)
    duel.battle.turn.moved = True
    duel.run_order(EndTurn())


@pytest.mark.parametrize(("tech_use_roll", "damage_faces"), [(20, []), (21, [1])])
def test_castellan_shield_doubles_on_tech_use_at_minus_10(tech_use_roll, damage_faces):
    duel = DuelFixture((4, 0))
    configure_flagship(duel.game, "castellan_shield")
    duel.enemy.unit.pose = Pose(4, 0, 6)
    duel.start_turn(duel.enemy)
    weapon = get_component(duel.enemy.ship, "mars_macrocannons")
    duel.run_order(FireWeapons(target=duel.player.id, weapons=[weapon.number]), 30, tech_use_roll, *damage_faces)
    assert f"2 hits, {2 - len(damage_faces)} stopped by shields" in duel.public_log


def test_countermeasures_last_1d5_plus_1_turns_once():
    duel = DuelFixture()
    order = DeployComponent(component=add_component(duel.player, "countermeasures").number)
    duel.run_order(order, 1)
    assert duel.player.ship.get_stat(ShipStat.ENEMY_TORPEDOES) == -30
    for expected in (-20, -20, 0):
        end_player_turn(duel)
        assert duel.player.ship.get_stat(ShipStat.ENEMY_SHOOTING) == expected
    duel.start_turn(duel.player)
    with pytest.raises(UserError, match="cannot use that component"):
        duel.run_order(order)


def test_graviton_flare_lowers_every_detection_for_two_turns_daily():
    duel = DuelFixture()
    duel.run_order(DeployComponent(component=add_component(duel.player, "graviton_flare").number))
    assert duel.enemy.ship.get_stat(ShipStat.DETECTION) == 10 - 30
    assert component_rules.list_deployable_components(duel.battle_ctx, duel.player) == []
    for expected in (-15, 15):
        end_player_turn(duel)
        assert duel.player.ship.get_stat(ShipStat.DETECTION) == expected


def test_minefield_is_laid_at_plus_20_and_hits_a_ship_that_enters():
    duel = DuelFixture((-10, 0))
    bay = add_component(duel.player, "minelayer")
    duel.run_order(TakeExtendedAction(action="lay_mines"), 50)
    assert (duel.battle.minefields, bay.charge_count) == ([Pose(-3, 0, EAST)], 2)
    duel.start_turn(duel.enemy)
    duel.run_order(MoveShip(course=Course(10)), 1, 10, 10)
    assert duel.enemy.ship.hull_integrity == 30 - (24 - 15)  # 3 hits, less 1 shield


def test_recommended_course_avoids_a_minefield():
    duel = DuelFixture((20, 0))
    duel.battle.minefields = [Pose(8, 0, EAST)]
    limits = manoeuvres.get_move_limits(duel.battle_ctx, duel.player)
    assert tactics.rank_courses(duel.battle_ctx, duel.player, limits)[0][1].distance == 4


def test_grapple_cannon_boards_on_ballistic_skill_and_holds_at_minus_40():
    duel = DuelFixture((1, 0))
    add_component(duel.player, "grapple_cannon")
    duel.battle.turn.moved = True
    check = assault.build_assault_check(duel.battle_ctx, duel.player, "board", duel.enemy)
    assert (check.skills, check.difficulty) == (["Ballistic Skill"], -10)
    duel.run_order(assault.AttemptAssault(way="board", target=duel.enemy.id), 20)
    break_away = load_battle_action_table("manoeuvres")["break_away"]
    assert manoeuvres.build_manoeuvre_check(duel.battle_ctx, duel.enemy, break_away).difficulty == -40


@pytest.mark.parametrize(("distance", "expected"), [(30, "Tech-Use"), (31, "Intimidate")])
def test_hymn_casters_require_tech_use_before_a_hail(distance, expected):
    duel = DuelFixture((distance, 0))
    add_component(duel.enemy, "hymn_casters", mode_number=1)
    check = extended_actions.build_first_action_check(duel.battle_ctx, duel.player, "hail", duel.enemy.id)
    assert check.skills[0] == expected


def test_failed_vox_test_prevents_the_hail():
    duel = DuelFixture()
    add_component(duel.enemy, "hymn_casters", mode_number=1)
    duel.run_order(TakeExtendedAction(action="hail", what=duel.enemy.id), 21)
    assert "hails" not in duel.public_log


@pytest.mark.parametrize(("distance", "expected"), [(30, [5]), (31, [])])
def test_flag_bridge_aids_the_pilots_of_allies(distance, expected):
    duel = DuelFixture((distance, 0))
    duel.enemy.unit.side = "dynasty"
    add_component(duel.enemy, "flag_bridge")
    check = manoeuvres.build_pilot_check(duel.battle_ctx, duel.player, "Steer", 0)
    assert [modifier.value for modifier in check.modifiers] == expected


def test_jammer_ends_silent_running():
    duel = DuelFixture()
    duel.player.unit.silent = True
    add_component(duel.player, "jammer", mode_number=1)
    end_player_turn(duel)
    assert not duel.player.unit.silent


def test_homebrew_strength_dice_are_rolled_for_each_shot():
    duel = DuelFixture((2, 0))
    text = "Power 1, Space 1, Strength 1d5, Damage 1d10, Crit 9, Range 5"
    part = homebrew.add_homebrew_component(duel.game, "Gunz", ComponentKind.MACROBATTERY, "standard", text, "")
    weapon = add_component(duel.player, part.id, custom=part)
    duel.run_order(FireWeapons(target=duel.enemy.id, weapons=[weapon.number]), 1, 2, 1)
    assert "2 hits" in duel.public_log


def test_grav_repulsors_protect_the_ramming_ship():
    duel = DuelFixture((1, 0))
    add_component(duel.player, "grav_repulsors", mode_number=1)
    duel.battle.turn.moved = True
    duel.run_order(assault.AttemptAssault(way="ram", target=duel.enemy.id), 1, 1, 5)
    assert duel.player.ship.hull_integrity == 35 - (15 + 5 - 1 - 18)
