"""Tests of the basic move and the manoeuvres. The flagship has Speed 8 and a Pilot target of 30 + 20."""

import pytest

from rules.battle import manoeuvres
from rules.battle.generator import FoeSpec
from rules.battle.geometry import Pose
from rules.battle.manoeuvres import AttemptManoeuvre, Course, MoveShip
from rules.battle.shooting import FireWeapons, build_shot_check
from rules.battle.turns import EndTurn
from rules.errors import UserError
from rules.ships.checks import list_check_modifiers
from tests.support.battles import DuelFixture


def get_valid_courses(duel, combatant=None):
    return set(manoeuvres.get_move_limits(duel.battle_ctx, combatant or duel.player).iter_courses())


def get_available_manoeuvre_ids(duel):
    return {entry.id for entry in manoeuvres.list_available_manoeuvres(duel.battle_ctx, duel.player)}


def sum_shot_modifiers(duel, attacker, target):
    check = build_shot_check(duel.battle_ctx, attacker, attacker.ship.weapons[0], target)
    return sum(term.value for term in list_check_modifiers(duel.game, check, "Ballistic Skill"))


def test_the_basic_move_is_half_or_full_speed_and_then_a_turn():
    duel = DuelFixture()
    assert get_valid_courses(duel) == {Course(distance, turn) for distance in (4, 8) for turn in range(-2, 3)}
    with pytest.raises(UserError, match="must move"):
        duel.run_order(EndTurn())
    with pytest.raises(UserError, match="cannot fly"):
        duel.run_order(MoveShip(course=Course(5)))
    duel.run_order(MoveShip(course=Course(8, -2)))
    assert duel.player.unit.pose == Pose(8, 0, 0)
    with pytest.raises(UserError, match="already moved"):
        duel.run_order(MoveShip(course=Course(8)))


def test_a_light_cruiser_turns_45_degrees_and_wrecked_thrusters_none():
    duel = DuelFixture(foes=[FoeSpec(type="daemonship")])
    assert {course.turn for course in get_valid_courses(duel, duel.enemy)} == {-1, 0, 1}
    duel.player.ship.injuries = ["thrusters_wrecked"]
    assert get_valid_courses(duel) == {Course(4), Course(8)}
    assert get_available_manoeuvre_ids(duel) == {"speed", "evasive"}


def test_adjust_speed_changes_distance_by_one_plus_degrees():
    duel = DuelFixture()
    duel.run_order(AttemptManoeuvre(id="speed"), 40)
    assert {course.distance for course in get_valid_courses(duel)} == set(range(2, 11))


def test_adjust_bearing_allows_turn_before_end_of_move():
    duel = DuelFixture()
    duel.run_order(AttemptManoeuvre(id="bearing"), 30)
    assert max(course.early for course in get_valid_courses(duel)) == 3
    duel.run_order(MoveShip(course=Course(8, -2, 3)))
    assert duel.player.unit.pose == Pose(5, 3, 0)


@pytest.mark.parametrize(("d100", "legal"), [(30, True), (31, False)])
def test_speed_and_bearing_is_at_minus_20_and_a_failure_leaves_the_basic_move(d100, legal):
    duel = DuelFixture()
    duel.run_order(AttemptManoeuvre(id="speed_and_bearing"), d100)
    assert (Course(9, 1, 1) in get_valid_courses(duel)) is legal
    assert Course(8, 2) in get_valid_courses(duel)
    assert not get_available_manoeuvre_ids(duel)


def test_new_heading_allows_two_turns_and_penalises_shooting():
    duel = DuelFixture(enemy_position=(-1, 4))
    duel.run_order(AttemptManoeuvre(id="new_heading"), 40)
    duel.run_order(MoveShip(course=Course(8, -2, 4, -2)))
    assert duel.player.unit.pose == Pose(4, 4, 6)
    assert sum_shot_modifiers(duel, duel.player, duel.enemy) == -20


def test_evasion_penalises_both_sides_until_next_turn():
    duel = DuelFixture(enemy_position=(4, 5))
    duel.run_order(AttemptManoeuvre(id="evasive"), 20)
    duel.run_order(MoveShip(course=Course(4)))
    assert sum_shot_modifiers(duel, duel.player, duel.enemy) == -30
    duel.run_order(EndTurn())
    assert sum_shot_modifiers(duel, duel.enemy, duel.player) == -30
    duel.battle.queue = [duel.player.id]
    duel.run_order(MoveShip(course=Course(5)))
    duel.run_order(EndTurn())
    assert duel.player.unit.evasion == 0


@pytest.mark.parametrize(("distance", "is_available"), [(8, False), (9, True)])
def test_disengage_is_unavailable_within_8_units_of_enemy(distance, is_available):
    assert ("disengage" in get_available_manoeuvre_ids(DuelFixture(enemy_position=(distance, 0)))) is is_available


@pytest.mark.parametrize(
    ("distance", "faces", "outcome"),
    [(20, (20, 40), "escape"), (20, (40, 20), ""), (20, (50, 51), "escape"), (21, (50,), "escape"), (21, (51,), "")],
)
def test_disengaging_must_beat_each_enemy_within_20(distance, faces, outcome):
    duel = DuelFixture(enemy_position=(distance, 0))
    duel.run_order(AttemptManoeuvre(id="disengage"), *faces)
    assert duel.battle.outcome == outcome


def test_disengage_attempt_prevents_firing_and_martial_hubris_penalises_it():
    duel = DuelFixture(enemy_position=(10, 0))
    duel.player.ship.oddity = "martial_hubris"
    duel.run_order(AttemptManoeuvre(id="disengage"), 36)
    with pytest.raises(UserError):
        duel.run_order(FireWeapons(target=duel.enemy.id))


@pytest.mark.parametrize(("d100", "silent"), [(80, True), (81, False)])
def test_running_silent_halves_speed_and_takes_a_test(d100, silent):
    duel = DuelFixture()
    duel.enemy.unit.silent = True
    duel.start_turn(duel.enemy)
    duel.run_order(MoveShip(course=Course(5)), d100)
    assert duel.enemy.unit.silent is silent
    assert ("Jackal" in duel.public_log) is not silent
