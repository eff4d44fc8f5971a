"""Tests of ramming, boarding and Hit and Run."""

import pytest

from rules.battle import assault, extended_actions
from rules.battle.assault import AttemptAssault
from rules.battle.extended_actions import TakeExtendedAction
from rules.battle.manoeuvres import AttemptManoeuvre, Course, MoveShip
from rules.battle.turns import EndTurn
from rules.campaign import resolution
from rules.ships.components import Component
from tests.support import decisions
from tests.support.battles import DuelFixture
from tests.support.dice import ScriptedDice
from tests.support.ships import configure_flagship, get_gauge_values


def create_duel_after_move(enemy_position=(5, 0)):
    duel = DuelFixture(enemy_position=enemy_position)
    duel.run_order(MoveShip(course=Course(4)))
    return duel


def choose_option(duel, label, *faces):
    duel.game.dice = ScriptedDice(*faces)
    decisions.choose_option(duel.game, duel.battle, label)


@pytest.mark.parametrize(
    ("enemy_position", "expected_kinds"), [((5, 0), ["ram", "board"]), ((4, 1), ["board"]), ((6, 0), [])]
)
def test_assault_requires_adjacent_enemy_and_ram_requires_fore_arc(enemy_position, expected_kinds):
    duel = create_duel_after_move(enemy_position)
    assert [
        assault_kind for assault_kind, _ in assault.list_available_assaults(duel.battle_ctx, duel.player)
    ] == expected_kinds


def test_frigate_ram_damage_is_armour_plus_1d10():
    duel = create_duel_after_move()
    duel.run_order(AttemptAssault(way="ram", target=duel.enemy.id), 30, 7, 5)
    assert (duel.enemy.ship.hull_integrity, duel.player.ship.hull_integrity) == (30 - (18 + 7 - 15), 35 - (15 + 5 - 18))


def test_armoured_prow_increases_ram_damage():
    duel = create_duel_after_move()
    duel.player.ship.add_component(Component(base="armoured_prow"))
    duel.run_order(AttemptAssault(way="ram", target=duel.enemy.id), 30, 7, 2, 5)
    assert (duel.enemy.ship.hull_integrity, duel.player.ship.hull_integrity) == (30 - (22 + 9 - 15), 35)


@pytest.mark.parametrize(("surrender_roll", "outcome"), [(74, ""), (75, "victory")])
def test_boarding_adds_turret_and_crew_modifiers_and_loser_may_surrender(surrender_roll, outcome):
    duel = create_duel_after_move()
    duel.enemy.ship.population = duel.enemy.ship.morale = 80
    duel.run_order(AttemptAssault(way="board", target=duel.enemy.id), 30)
    duel.run_order(EndTurn(), 50, 50)  # 30 + 20 for turrets + 20 for crew wins by 2 degrees against 40 + 10
    assert '"target":70' not in duel.public_log
    choose_option(duel, "1d5 Crew and Morale, 1 Hull Integrity", 3, 5, surrender_roll)
    assert get_gauge_values(duel.enemy.ship) == (29, 76, 74)
    assert duel.battle.outcome == outcome


@pytest.mark.parametrize(("d100", "is_grappled"), [(50, False), (51, True)])
def test_break_away_ends_boarding_only_on_success(d100, is_grappled):
    duel = create_duel_after_move()
    duel.run_order(AttemptAssault(way="board", target=duel.enemy.id), 30)
    duel.run_order(EndTurn(), 99, 99)
    duel.run_order(AttemptManoeuvre(id="break_away"), d100)
    assert (bool(duel.player.unit.grappled), duel.enemy.unit.wrong_footed) == (is_grappled, is_grappled)


def test_low_morale_prevents_boarding_and_raids():
    duel = create_duel_after_move()
    duel.player.ship.morale = 19
    assert [assault_kind for assault_kind, _ in assault.list_available_assaults(duel.battle_ctx, duel.player)] == [
        "ram"
    ]
    assert not extended_actions.get_action_targets(duel.battle_ctx, duel.player, "hit_and_run")


def test_a_raid_picks_one_of_two_criticals_and_costs_hull_by_degrees():
    duel = DuelFixture(enemy_position=(5, 0))
    duel.run_order(TakeExtendedAction(action="hit_and_run", what=duel.enemy.id), 20, 20, 51, 3, 4)
    assert '"target":20' not in duel.public_log
    choose_option(duel, "Sensors Damaged")
    assert (duel.enemy.ship.injuries, duel.enemy.ship.hull_integrity) == (["sensors"], 28)


@pytest.mark.parametrize(("faces", "crew"), [((59,), 100), ((60, 4), 96)])
def test_four_degrees_of_failure_lose_the_raiders(faces, crew):
    duel = DuelFixture(enemy_position=(5, 0))
    duel.run_order(TakeExtendedAction(action="hit_and_run", what=duel.enemy.id), *faces)
    assert duel.player.ship.population == crew


def test_a_teleportarium_needs_no_pilot_and_servitors_choose_the_critical():
    duel = DuelFixture(enemy_position=(5, 0))
    configure_flagship(duel.game, "teleportarium", "murder_servitors")
    duel.run_order(TakeExtendedAction(action="hit_and_run", what=duel.enemy.id), 80, 51)
    assert len(duel.battle.waiting[0].options) == 6


def test_explorers_repel_a_raid_with_their_preparations_and_maze():
    duel = DuelFixture(enemy_position=(5, 0), explorers=1)
    configure_flagship(duel.game, "tenebro_maze", history="haunted", morale=90)
    duel.player.unit.repelling = 15
    duel.start_turn(duel.enemy)
    duel.run_order(TakeExtendedAction(action="hit_and_run", what=duel.player.id), 20, 45)
    assert duel.battle.turn.challenge.target == 40 + 10 - 5
    resolution.roll_check(
        duel.game, duel.battle, duel.battle.waiting[0], "Command", duel.game.crew[0], base_target=30, roll=55
    )
    assert duel.battle.last.target == 30 + 10 + 15 + 10
    assert "throws the raiders back" in duel.public_log
