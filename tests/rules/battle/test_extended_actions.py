"""Tests of each Extended Action, with crew rating 30 and Detection 15."""

import pytest

from rules.battle import extended_actions, intel, manoeuvres
from rules.battle.checks import load_battle_action_table
from rules.battle.extended_actions import TakeExtendedAction, VentBurningComponent
from rules.battle.manoeuvres import AttemptManoeuvre, Course, MoveShip
from rules.battle.models import IntelLevel
from rules.battle.projections import project_combatant_details
from rules.battle.shooting import FireWeapons
from rules.battle.turns import EndBattle, EndTurn
from rules.campaign import resolution
from rules.errors import UserError
from rules.ships.components import ComponentCondition, ComponentOverrides
from tests.support.battles import DuelFixture
from tests.support.ships import get_component, get_gauge_values


def test_action_table_has_drydock_actions_firefighting_and_ordnance_actions():
    assert len(load_battle_action_table("actions").rows) == 14 + 1 + 4


def test_lock_on_bonus_applies_to_one_weapon():
    duel = DuelFixture(enemy_position=(5, 0))
    duel.run_order(TakeExtendedAction(action="lock_on", what=str(duel.player.ship.weapons[0].number)), 25)
    duel.run_order(FireWeapons(target=duel.enemy.id), 99, 98)
    assert '"target":40,"roll":99' in duel.public_log
    assert '"target":30,"roll":98' in duel.public_log


def test_exertion_bonus_applies_to_one_test_plus_one_per_three_degrees():
    duel = DuelFixture(enemy_position=(5, 0))
    duel.run_order(TakeExtendedAction(action="backs"), 30)
    duel.run_order(FireWeapons(target=duel.enemy.id), 99, 98)
    assert '"target":35,"roll":99' in duel.public_log
    assert '"target":30,"roll":98' in duel.public_log
    duel.start_turn(duel.player)
    duel.player.ship.crew_rating = 40
    duel.run_order(TakeExtendedAction(action="backs"), 10)
    assert duel.battle.turn.urged == 2


def test_aid_action_adds_bonus_to_manoeuvre_test():
    duel = DuelFixture()
    duel.run_order(TakeExtendedAction(action="aid", what="manoeuvrability"), 10)
    duel.run_order(AttemptManoeuvre(id="speed"), 99)
    assert '"target":60' in duel.public_log


@pytest.mark.parametrize(
    ("faces", "distances", "injuries"), [((20,), [10, 6], []), ((49,), [8, 4], []), ((50, 7), [4, 2], ["engines"])]
)
def test_flank_speed_adds_distance_or_damages_engines(faces, distances, injuries):
    duel = DuelFixture()
    duel.run_order(TakeExtendedAction(action="flank_speed"), *faces)
    assert (manoeuvres.get_move_limits(duel.battle_ctx, duel.player).distances, duel.player.ship.injuries) == (
        distances,
        injuries,
    )


@pytest.mark.parametrize(("d100", "count", "armour"), [(46, 0, None), (45, 6, None), (35, 8, None), (25, 11, 15)])
def test_a_focused_augury_shows_more_with_each_degree(d100, count, armour):
    duel = DuelFixture()
    duel.run_order(TakeExtendedAction(action="focused_augury", what=duel.enemy.id), d100)
    details = project_combatant_details(duel.battle_ctx, duel.enemy)
    assert (len(details.components) + len(details.combatant.weapons), details.stats.get("Armour")) == (count, armour)
    assert "Morale" not in details.combatant.gauges


def test_a_disguise_hides_weapons_from_the_best_scan():
    duel = DuelFixture()
    duel.enemy.ship.history, duel.enemy.unit.intel = "wolf", IntelLevel.EVERYTHING
    assert not [component for component in intel.list_known_components(duel.enemy) if component.weapon]


@pytest.mark.parametrize(("d100", "is_detected"), [(35, True), (36, False)])
def test_an_active_augury_reaches_5_further_for_each_degree(d100, is_detected):
    duel = DuelFixture(enemy_position=(25, 0))
    duel.enemy.unit.silent = True
    duel.run_order(TakeExtendedAction(action="active_augury"), d100)
    assert (duel.enemy.unit.silent, duel.enemy.unit.intel) == (
        not is_detected,
        IntelLevel.HULL if is_detected else IntelLevel.NOTHING,
    )


@pytest.mark.parametrize(
    ("action", "d100", "lost", "after"),
    [("triage", 10, 9, (93, 91)), ("hold_fast", 10, 9, (91, 94)), ("hold_fast", 10, 2, (98, 99))],
)
def test_triage_and_hold_fast_reduce_latest_loss(action, d100, lost, after):
    duel = DuelFixture()
    assert not extended_actions.get_action_targets(duel.battle_ctx, duel.player, action)
    duel.player.ship.population = duel.player.ship.morale = 100 - lost
    duel.run_order(TakeExtendedAction(action=action), d100)
    assert get_gauge_values(duel.player.ship)[1:] == after


def test_disinformation_lasts_for_the_battle():
    duel = DuelFixture()
    duel.player.ship.morale, duel.player.ship.crew_rating = 85, 40
    duel.run_order(TakeExtendedAction(action="disinformation"), 10, 4, 5)
    assert duel.player.ship.morale == 94
    duel.run_order(EndBattle(outcome="ended"))
    assert duel.player.ship.morale == 85


@pytest.mark.parametrize(("d5", "is_repaired"), [(2, True), (3, False)])
def test_repairs_take_1d5_turns_less_degrees(d5, is_repaired):
    duel = DuelFixture()
    (weapon := duel.player.ship.weapons[0]).add_condition(ComponentCondition.DAMAGED)
    # The Combat Bridge's +10 cancels the -10 difficulty
    duel.run_order(TakeExtendedAction(action="repairs", what=str(weapon.number)), 20, d5)
    duel.run_order(MoveShip(course=Course(4)))
    duel.run_order(EndTurn())
    assert weapon.is_working is is_repaired


@pytest.mark.parametrize(("d100", "jammed"), [(10, True), (11, False)])
def test_jamming_range_is_10_plus_degrees_and_blocks_hails(d100, jammed):
    duel = DuelFixture(enemy_position=(11, 0))
    duel.run_order(TakeExtendedAction(action="jam", what=duel.enemy.id), d100)
    duel.start_turn(duel.enemy)
    assert bool(extended_actions.get_action_targets(duel.battle_ctx, duel.enemy, "hail")) is not jammed


def test_gm_chooses_reply_to_hail():
    duel = DuelFixture()
    duel.run_order(TakeExtendedAction(action="hail", what=duel.enemy.id), 30)
    resolution.resolve_choice(duel.game, duel.battle, duel.battle.waiting[0], 3)
    assert (duel.enemy.unit.out, duel.battle.outcome) == ("surrendered", "victory")


def test_a_fire_is_fought_vented_or_spreads():
    for order, faces, conditions in [
        (lambda number: TakeExtendedAction(action="fight_fire", what=str(number)), (20,), []),
        (lambda number: VentBurningComponent(component=number), (1, 1, 1), [ComponentCondition.DEPRESSURISED]),
        (lambda number: TakeExtendedAction(action="fight_fire", what=str(number)), (21,), [ComponentCondition.DAMAGED]),
    ]:
        duel = DuelFixture()
        (quarters := get_component(duel.player.ship, "voidsmen")).add_condition(ComponentCondition.BURNING)
        duel.battle.turn.fires = [quarters.number]
        duel.run_order(order(quarters.number), *faces)
        duel.run_order(MoveShip(course=Course(4)))
        duel.run_order(EndTurn(), then=0)
        assert quarters.conditions == conditions


def test_each_explorer_has_one_action_but_the_helm_may_hail():
    duel = DuelFixture(explorers=2)
    game, battle, (first, second) = duel.game, duel.battle, duel.game.crew
    game.user_id = first.user_id
    duel.run_order(AttemptManoeuvre(id="speed"))
    resolution.roll_check(game, battle, battle.waiting[0], "Pilot (Space Craft)", first, base_target=40, roll=99)
    with pytest.raises(UserError, match="used your Extended Action"):
        duel.run_order(TakeExtendedAction(action="repel"))
    duel.run_order(TakeExtendedAction(action="hail", what=duel.enemy.id))
    resolution.roll_check(game, battle, battle.waiting[0], "Charm", first, base_target=40, roll=99)
    game.user_id = second.user_id
    duel.run_order(TakeExtendedAction(action="repel"))
    assert battle.waiting[0].only == [second.id]
    resolution.roll_check(game, battle, battle.waiting[0], "Command", second, base_target=40, roll=20)
    assert duel.player.unit.repelling == 20
    assert not extended_actions.get_action_targets(duel.battle_ctx, duel.player, "backs")


def test_ship_without_explorers_has_one_extended_action():
    duel = DuelFixture()
    duel.run_order(TakeExtendedAction(action="repel"), 99)
    with pytest.raises(UserError):
        duel.run_order(TakeExtendedAction(action="backs"))


@pytest.mark.parametrize(("faces", "is_under_repair"), [((31,), False), ((30, 31), False), ((30, 30, 3), True)])
def test_damaged_archeotech_takes_a_lore_test_before_its_repair(faces, is_under_repair):
    duel = DuelFixture()
    (weapon := duel.player.ship.weapons[0]).add_condition(ComponentCondition.DAMAGED)
    weapon.tweaks = ComponentOverrides(lore="Forbidden Lore (Archeotech)")
    duel.run_order(TakeExtendedAction(action="repairs", what=str(weapon.number)), *faces)
    assert "Forbidden Lore (Archeotech)" in duel.public_log
    assert bool(duel.player.unit.repairs) is is_under_repair
