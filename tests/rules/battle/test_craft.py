"""Attack craft tests. A Jovian bay holds two each of Fury (+10), Starhawk (+0) and Shark (+5) squadrons."""

import pytest

from rules.battle import gm_overrides, ordnance
from rules.battle.craft import LaunchCraft, RedirectWing, WingOrder
from rules.battle.extended_actions import TakeExtendedAction
from rules.battle.manoeuvres import Course, MoveShip
from rules.battle.projections import project_battle
from rules.battle.torpedoes import LaunchTorpedoes
from rules.campaign import resolution
from rules.campaign.engine import run_effects
from rules.errors import UserError
from rules.ships.components import Component, ComponentCondition
from tests.support.battles import DuelFixture
from tests.support.dice import ScriptedDice

MISS = 99
PATROL = WingOrder(mission="patrol")


def create_duel(enemy_position=(6, 0), bay_id="jovian_bay"):
    duel = DuelFixture(enemy_position)
    duel.bay = duel.add_launcher(bay_id)
    return duel


def launch_strike(duel, **counts):
    duel.run_order(LaunchCraft(counts=counts, order=WingOrder(mission="strike", target=duel.enemy.id)))


def repeat_turn(duel, *faces):
    duel.battle.queue = [duel.player.id]
    duel.end_turn(*faces)


def test_bomber_damage_is_summed_past_shields():
    duel = create_duel()
    launch_strike(duel, bomber=2)
    duel.end_turn(MISS, 15, 5, 5, 5)  # 30 + 5, passed by 2 degrees, gives 3 hits of 9
    assert duel.enemy.ship.hull_integrity == 30 - (27 - 15)
    assert (duel.battle.wings[0].mission, len(duel.bay.squadrons)) == ("return", 4)


def test_bomber_hits_are_capped_and_four_degrees_cause_critical():
    duel = create_duel()
    duel.player.ship.crew_rating = 60
    launch_strike(duel, bomber=1)
    duel.end_turn(MISS, 1, 1, 1, 1, 3)
    assert (duel.enemy.ship.hull_integrity, duel.enemy.ship.injuries) == (29, ["sensors"])


def test_escort_penalises_turrets_and_is_lost_first():
    duel = create_duel()
    launch_strike(duel, bomber=1, fighter=1)
    duel.end_turn(35, 10, MISS)  # the turrets need 45 - 10; the Furies lose 10 - 3 - 1
    assert [squadron.craft for squadron in duel.battle.wings[0].squadrons] == ["starhawk"]
    assert [squadron.craft_count for squadron in duel.bay.squadrons if squadron.craft == "fury"] == [20, 14]


def test_squadron_without_craft_is_lost():
    duel = create_duel()
    launch_strike(duel, bomber=1)
    duel.battle.wings[0].squadrons[0].losses = 8
    duel.end_turn(45, 10)
    assert (duel.battle.wings, len(duel.bay.squadrons)) == ([], 5)


def test_squadrons_at_half_strength_count_as_half():
    duel = create_duel()
    squadrons = [squadron for squadron in duel.bay.squadrons if squadron.craft == "starhawk"]
    assert sum(term.value for term in ordnance.list_craft_modifiers(duel.player, squadrons)) == 5
    squadrons[0].losses = 5
    assert ordnance.list_craft_modifiers(duel.player, squadrons) == []


def test_assault_boats_add_ten_for_each_landed_squadron():
    duel = create_duel()
    launch_strike(duel, assault_boat=2)
    duel.end_turn(MISS, 30, 60, MISS, 3, 3)  # both land at 40, and the raid needs 30 + 10 + 20
    assert duel.enemy.ship.injuries == ["sensors"]


def test_launch_uses_extended_action_and_ready_squadrons():
    duel = create_duel((60, 0))
    for counts in ({"bomber": 2, "fighter": 1}, {"bomber": 1, "assault_boat": 1}, {"fighter": 1}, {}):
        with pytest.raises(UserError):
            launch_strike(duel, **counts)
    launch_strike(duel, bomber=2)
    with pytest.raises(UserError, match="Extended Action"):
        duel.run_order(TakeExtendedAction(action="ready_craft"))
    duel.start_turn(duel.player)
    assert ordnance.count_ready_squadrons(duel.player) == 0
    duel.run_order(TakeExtendedAction(action="ready_craft"), 40)
    assert ordnance.count_ready_squadrons(duel.player) == 2


@pytest.mark.parametrize(("counts", "distance"), [({"bomber": 2}, 6 * 6), ({"bomber": 1, "fighter": 1}, 4 * 6)])
def test_wing_returns_and_lands_after_its_endurance(counts, distance):
    duel = create_duel((90, 0))
    launch_strike(duel, **counts)
    positions = []
    while duel.battle.wings:
        positions.append(duel.battle.wings[0].pose.x)
        repeat_turn(duel)
    assert (max(positions), len(duel.bay.squadrons)) == (distance, 6)


def test_patrol_follows_carrier_and_meets_salvo_with_half_its_squadrons():
    duel = create_duel((-6, 0))
    duel.run_order(LaunchCraft(counts={"fighter": 2}, order=PATROL))
    duel.run_order(MoveShip(course=Course(8)))
    duel.start_turn(duel.enemy)
    duel.run_order(LaunchTorpedoes(tubes=duel.add_launcher("gryphonne_tubes", duel.enemy).number), 20)
    assert (duel.battle.last.target, duel.battle.salvoes[0].count) == (40, 2)


@pytest.mark.parametrize(("own_roll", "enemy_roll", "counts"), [(65, 45, [1, 1]), (25, 45, [2]), (MISS, MISS, [2, 2])])
def test_dogfight_removes_squadron_per_degree_unless_four_ahead(own_roll, enemy_roll, counts):
    duel = create_duel((9, 0))
    duel.player.ship.crew_rating = 60
    duel.add_launcher("jovian_bay", duel.enemy)
    duel.start_turn(duel.enemy)
    duel.run_order(LaunchCraft(counts={"fighter": 2}, order=PATROL))
    duel.run_order(RedirectWing(number=1, order=WingOrder(mission="return")))
    duel.start_turn(duel.player)
    duel.run_order(LaunchCraft(counts={"fighter": 2}, order=WingOrder(mission="intercept", target_number=1)))
    duel.end_turn(own_roll, enemy_roll, then=1)  # against 75 and 55
    assert [wing.count for wing in duel.battle.wings] == counts


def test_failed_landing_damages_hold_bay():
    duel = create_duel((60, 0), "hold_bay")
    duel.run_order(LaunchCraft(counts={"fighter": 1}, order=PATROL))
    duel.run_order(RedirectWing(number=1, order=WingOrder(mission="return")))
    duel.end_turn(80)
    assert duel.bay.conditions == [ComponentCondition.DAMAGED]


def test_battle_end_recovers_wings_and_offers_repair_deck():
    duel = create_duel((60, 0))
    duel.player.ship.add_component(Component(base="craft_repair_deck"))
    launch_strike(duel, bomber=2)
    duel.battle.wings[0].squadrons[0].losses = 5
    run_effects(duel.game, duel.battle, *gm_overrides.end_battle(duel.battle_ctx))
    assert (duel.battle.wings, len(duel.bay.squadrons)) == ([], 6)
    (check,) = duel.battle.waiting
    duel.game.dice = ScriptedDice(10)
    resolution.roll_check(duel.game, duel.battle, check, "Tech-Use", None)
    assert sum(squadron.losses for squadron in duel.bay.squadrons) == 3


def test_enemy_wing_hides_roles_and_orders():
    duel = create_duel((60, 0))
    duel.add_launcher("jovian_bay", duel.enemy)
    duel.start_turn(duel.enemy)
    duel.run_order(LaunchCraft(counts={"bomber": 2}, order=WingOrder(mission="strike", target=duel.player.id)))
    (marker,) = project_battle(duel.battle_ctx).markers
    assert (marker.contents, marker.status) == ("2 squadrons", "")
    duel.enemy.unit.silent = True
    assert project_battle(duel.battle_ctx).markers == ()
