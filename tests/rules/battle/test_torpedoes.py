"""Torpedo tests. The flagship's crew attacks at 30 + 20. The raider's turrets fire at 40 + 5, and it has Armour 15."""

import pytest

from rules.battle import gm_overrides
from rules.battle.extended_actions import TakeExtendedAction
from rules.battle.generator import FoeSpec
from rules.battle.geometry import Pose
from rules.battle.models import IntelLevel
from rules.battle.projections import project_battle
from rules.battle.torpedoes import LaunchTorpedoes, list_ready_tubes
from rules.errors import UserError
from rules.ships.components import Component, ComponentCondition
from rules.ships.ordnance import TorpedoStock
from tests.support.battles import DuelFixture
from tests.support.ships import get_gauge_values

MISS = 99


def create_duel(enemy_position=(6, 0), warhead="plasma", guidance="standard", tubes_id="gryphonne_tubes", **options):
    duel = DuelFixture(enemy_position, **options)
    duel.tubes = duel.add_launcher(tubes_id)
    duel.tubes.torpedoes = [TorpedoStock(warhead=warhead, guidance=guidance, count=12)]
    return duel


def launch(duel, *faces, then=None, **options):
    duel.run_order(LaunchTorpedoes(tubes=duel.tubes.number, target=duel.enemy.id, **options), *faces, then=then)


def test_hits_skip_shields_and_each_lose_armour():
    duel = create_duel()
    launch(duel, MISS, 40, 4, 4, 5, 5)  # 1 degree gives 2 hits: 22 - 15 and 24 - 15
    assert duel.enemy.ship.hull_integrity == 30 - 7 - 9
    assert (duel.tubes.ordnance_count, duel.battle.salvoes[0].count) == (8, 2)
    assert duel.battle.salvoes[0].pose[:2] == (10, 0)


def test_low_damage_dice_are_rerolled_once():
    duel = create_duel()
    launch(duel, MISS, 50, 3, 1, 4)
    assert duel.enemy.ship.hull_integrity == 30 - (1 + 4 + 14 - 15)


def test_critical_die_causes_critical():
    duel = create_duel()
    launch(duel, MISS, 50, 10, 4, 3)
    assert (duel.enemy.ship.hull_integrity, duel.enemy.ship.injuries) == (17, ["sensors"])


@pytest.mark.parametrize(("turret_roll", "remaining_count"), [(46, 4), (45, 3), (26, 3), (25, 2), (5, 1)])
def test_turrets_destroy_one_torpedo_and_one_per_two_degrees(turret_roll, remaining_count):
    duel = create_duel()
    launch(duel, turret_roll, MISS)
    assert duel.battle.salvoes[0].count == remaining_count


def test_ship_bonuses_do_not_apply_to_torpedoes():
    duel = create_duel()
    duel.player.ship.add_component(Component(base="logis_targeter"))
    launch(duel, MISS, MISS)
    assert duel.battle.last.target == 50


def test_wide_salvo_reaches_two_void_units_and_half_hit():
    duel = create_duel((6, 2))
    duel.run_order(LaunchTorpedoes(tubes=duel.tubes.number, is_wide=True), MISS, 1, 4, 4, 4, 4)
    assert (duel.battle.last.target, duel.battle.salvoes[0].count) == (30, 2)
    duel = create_duel((6, 2))
    duel.run_order(LaunchTorpedoes(tubes=duel.tubes.number))
    assert duel.battle.salvoes[0].count == 4


def test_salvo_moves_at_start_of_own_turn_until_range_is_spent():
    duel = create_duel((-30, 0), guidance="short_burn")
    duel.run_order(LaunchTorpedoes(tubes=duel.tubes.number))
    duel.battle.queue = [duel.enemy.id, duel.player.id]
    duel.end_turn()
    assert duel.battle.salvoes[0].pose[:2] == (15, 0)
    duel.end_turn()
    assert not duel.battle.salvoes
    assert "runs out of fuel" in duel.public_log


def test_accelerated_tubes_add_distance_and_accuracy():
    duel = create_duel((15, 0), tubes_id="accelerated_tubes")
    launch(duel, MISS, MISS)
    assert duel.battle.last.target == 60


def test_salvo_leads_moving_target():
    duel = create_duel((18, 0))
    duel.enemy.unit.pose, duel.enemy.unit.trail = Pose(18, 0, 0), [Pose(18, -6, 0)]
    launch(duel)
    assert duel.battle.salvoes[0].bearing == 72  # towards (18, 6)


def test_salvo_attacks_friendly_ship_in_its_path():
    duel = create_duel((30, 0), foes=[FoeSpec(count=2)])
    duel.others[0].unit.side, duel.others[0].unit.pose = "dynasty", Pose(5, 1, 0)
    launch(duel, MISS, 50, 4, 4)
    assert duel.others[0].ship.hull_integrity == 23


def test_salvo_of_lost_ship_moves_at_start_of_round():
    duel = DuelFixture((-15, 0), foes=[FoeSpec(count=2)])
    duel.start_turn(duel.enemy)
    duel.run_order(LaunchTorpedoes(tubes=duel.add_launcher("voss_tubes", duel.enemy).number))
    duel.enemy.unit.out, duel.battle.queue = "surrendered", []
    duel.start_turn(duel.player)
    duel.battle.queue = []
    duel.end_turn(MISS, 60, 8, 8)
    assert duel.player.ship.hull_integrity == 35 - (30 - 18)


def test_tubes_reload_for_one_turn_unless_crew_passes_test():
    duel = create_duel((-30, 0))
    duel.run_order(order := LaunchTorpedoes(tubes=duel.tubes.number))
    with pytest.raises(UserError, match="reloading"):
        duel.run_order(order)
    ready_counts = []
    for _ in range(2):
        duel.battle.queue = []
        duel.end_turn()
        duel.start_turn(duel.player)
        ready_counts.append(len(list_ready_tubes(duel.battle_ctx, duel.player)))
    assert ready_counts == [0, 1]
    duel.run_order(order)
    duel.run_order(TakeExtendedAction(action="reload", what=str(duel.tubes.number)), 20)
    assert (duel.battle.last.target, duel.tubes.reload_rounds) == (20, 0)


@pytest.mark.parametrize(("position", "options"), [((-6, 0), {}), ((6, 0), {"count": 5}), ((6, 0), {"stock_index": 1})])
def test_invalid_launch_changes_nothing(position, options):
    duel = create_duel(position)
    with pytest.raises(UserError):
        launch(duel, **options)
    assert (duel.tubes.ordnance_count, duel.battle.salvoes) == (12, [])


def test_guided_salvo_turns_45_degrees():
    duel = create_duel((-30, 0), guidance="guided")
    duel.run_order(LaunchTorpedoes(tubes=duel.tubes.number))
    duel.run_order(TakeExtendedAction(action="guide", what="1,port"), 45)
    duel.battle.queue = [duel.player.id]
    duel.end_turn()
    assert duel.battle.salvoes[0].pose[:2] == (17, 7)


def test_melta_warhead_starts_fire():
    duel = create_duel(warhead="melta")
    launch(duel, MISS, 50, 5, 5, then=1)
    assert duel.enemy.ship.hull_integrity == 20
    assert any(ComponentCondition.BURNING in component.conditions for component in duel.enemy.ship.components)


def test_vortex_warhead_ignores_armour_and_costs_morale():
    duel = create_duel(warhead="vortex")
    launch(duel, MISS, 50, 1, 2, 1, 3, 4)
    assert get_gauge_values(duel.enemy.ship) == (20, 90, 86)


def test_boarding_warhead_starts_raid_without_hull_damage():
    duel = create_duel(warhead="boarding", guidance="guided")
    launch(duel, MISS, 50, 5, 5, 40, MISS, 3, 3)
    assert (duel.enemy.ship.hull_integrity, duel.enemy.ship.injuries) == (30, ["sensors"])


def test_virus_costs_crew_each_turn_until_contained():
    duel = create_duel(warhead="virus")
    launch(duel, MISS, 50, 5, 5)
    duel.end_turn(1, 2, 3, 4, 5, 31)
    assert (get_gauge_values(duel.enemy.ship), duel.enemy.unit.is_infected) == ((30, 94, 91), True)
    duel.battle.queue = [duel.enemy.id]
    duel.end_turn(1, 1, 1, 1, 1, 30)
    assert not duel.enemy.unit.is_infected


def test_enemy_warhead_and_fuel_are_hidden_until_fully_scanned():
    duel = DuelFixture((-40, 0))
    duel.start_turn(duel.enemy)
    duel.enemy.unit.silent = True
    duel.run_order(LaunchTorpedoes(tubes=duel.add_launcher("voss_tubes", duel.enemy).number))
    (marker,) = project_battle(duel.battle_ctx).markers
    assert (marker.contents, marker.status, duel.enemy.unit.silent) == ("2 torpedoes", "course 090°", False)
    duel.enemy.unit.intel = IntelLevel.EVERYTHING
    assert project_battle(duel.battle_ctx).markers[0].contents == "2 Plasma torpedoes"


def test_removing_ship_removes_its_salvoes():
    duel = create_duel((-30, 0))
    duel.run_order(LaunchTorpedoes(tubes=duel.tubes.number))
    gm_overrides.remove_combatant(duel.battle_ctx, duel.player)
    assert not duel.battle.salvoes
