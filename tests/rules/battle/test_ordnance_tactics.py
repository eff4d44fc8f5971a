"""Automatic turns with ordnance."""

import pytest

from rules.battle import manoeuvres, tactics
from rules.battle.generator import FoeSpec
from rules.battle.geometry import Pose
from rules.battle.ordnance_tactics import choose_launcher_attack, choose_ordnance_action, list_threatened_squares
from rules.battle.torpedoes import LaunchTorpedoes
from rules.validation import validate_campaign
from tests.support.battles import DuelFixture, assert_battle_invariants, simulate_ordnance_battle


@pytest.mark.parametrize("seed", range(20))
def test_seeded_battle_ends_within_bounds(seed):
    game, battle = simulate_ordnance_battle(seed, assert_battle_invariants)
    assert battle.outcome
    assert validate_campaign(game) == []


def test_npc_holds_torpedoes_when_friend_is_in_path():
    duel = DuelFixture((-12, 0), foes=[FoeSpec(type="chaos_infidel", count=2)])
    duel.start_turn(duel.enemy)
    assert isinstance(choose_launcher_attack(duel.battle_ctx, duel.enemy), LaunchTorpedoes)
    duel.others[0].unit.pose = Pose(-6, 0, 0)
    assert choose_launcher_attack(duel.battle_ctx, duel.enemy) is None


def test_npc_carrier_strikes_unless_ordnance_threatens_and_avoids_salvo_path():
    duel = DuelFixture((14, 0), foes=[FoeSpec(type="chaos_devastation")])
    assert choose_ordnance_action(duel.battle_ctx, duel.enemy).order.mission == "strike"
    duel.run_order(LaunchTorpedoes(tubes=duel.add_launcher("voss_tubes").number))
    duel.enemy.unit.pose = Pose(15, 4, 4)
    duel.start_turn(duel.enemy)
    battle_ctx = duel.battle_ctx
    assert choose_ordnance_action(battle_ctx, duel.enemy).order.mission == "patrol"
    _, course = tactics.rank_courses(battle_ctx, duel.enemy, manoeuvres.get_move_limits(battle_ctx, duel.enemy))[0]
    assert (15, 0) in list_threatened_squares(battle_ctx, duel.enemy)
    assert course.distance == 7  # half Speed would end on (15, 0)
