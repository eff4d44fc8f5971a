"""Tests of Initiative, the end of a battle and complete simulated battles."""

from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.battle import gm_overrides, shooting
from rules.battle.generator import FoeSpec, load_foe_type_table
from rules.battle.geometry import Pose
from rules.battle.manoeuvres import Course, MoveShip
from rules.battle.models import Battle
from rules.battle.setup import StartBattle
from rules.battle.tactics import PlayAutomaticTurn
from rules.battle.turns import STANDOFF_ROUND_COUNT, EndBattle, StartNextTurn
from rules.campaign import resolution
from rules.campaign.engine import run_effects, run_scene
from rules.dice import Dice
from rules.errors import UserError
from rules.ships.components import ComponentCondition
from rules.ships.effects import ChangeMorale, InflictCritical
from rules.ships.generator import create_wolfpack_raider
from rules.ships.models import get_flagship
from rules.worlds import generator, repository, surroundings
from tests.support.battles import DuelFixture, assert_battle_invariants, simulate_random_battle
from tests.support.dice import ScriptedDice
from tests.support.factories import create_game


@pytest.mark.parametrize(("enemy_roll", "first_ship_name"), [(5, "Patient Avarice"), (6, "Jackal")])
def test_initiative_is_1d10_and_the_detection_bonus(enemy_roll, first_ship_name):
    game = create_game(ScriptedDice(5, enemy_roll), explorer_count=2)
    run_scene(game, "", StartBattle(foes=[FoeSpec(ship=game.entities.add(create_wolfpack_raider("Jackal")).id)]))
    (battle,) = game.entities.find_all(Battle)
    assert [unit.initiative for unit in battle.units] == [6, enemy_roll + 1]
    assert game.entities.get(type(get_flagship(game)), battle.turn.ship).name == first_ship_name
    assert game.ping_user_ids == ([1] if first_ship_name == "Jackal" else [101, 102])


def test_an_effect_starts_a_battle_and_a_second_reinforces_it():
    game, foe_types = create_game(), [row for row in load_foe_type_table().rows if not row.book]
    for foes in [FoeSpec(type="daemonship")], [FoeSpec(type=foe_type.id) for foe_type in foe_types]:
        run_scene(game, "", StartBattle(foes=foes))
    (battle,) = game.entities.find_all(Battle)
    assert len({unit.pose for unit in battle.units}) == 2 + len(foe_types)
    assert any("Voidfarer's own" in getattr(event, "text", "") for event in game.events)


def test_a_lost_flagship_starts_no_battle():
    game = create_game()
    get_flagship(game).fate = "hulk"
    run_scene(game, "", StartBattle())
    assert not game.entities.find_all(Battle)


def test_a_player_cannot_act_in_an_enemys_turn():
    duel = DuelFixture(explorers=1)
    duel.start_turn(duel.enemy)
    duel.game.user_id = 101
    with pytest.raises(UserError, match="Jackal's turn"):
        duel.run_order(MoveShip(course=Course(10)))


def test_mutiny_test_is_deferred_to_end_of_battle():
    duel = DuelFixture()
    duel.run_order(ChangeMorale(lose=65))
    assert not duel.battle.waiting
    duel.run_order(EndBattle(outcome="ended"))
    assert "mutiny" in duel.battle.waiting[0].prompt
    resolution.force_check_result(duel.game, duel.battle, duel.battle.waiting[0], passed=True)
    assert (duel.player.ship.morale, duel.player.ship.battle, duel.battle.get_index_fields().open) == (35, "", False)


def test_fire_persists_after_battle():
    duel = DuelFixture()
    duel.player.ship.weapons[0].add_condition(ComponentCondition.BURNING)
    duel.run_order(EndBattle(outcome="ended"))
    assert "on fire" in duel.battle.waiting[0].prompt


@pytest.mark.parametrize(("faces", "hull"), [((5,), 35), ((6, 30), 35), ((6, 31, 3, 10, 10), 25)])
def test_plasma_explosion_damages_nearby_ships(faces, hull):
    duel = DuelFixture()
    duel.run_order(InflictCritical(ship=duel.enemy.id, result=11), 8, *faces)
    assert (duel.player.ship.hull_integrity, duel.battle.outcome) == (hull, "victory")


@pytest.mark.parametrize(("d100", "outcome"), [(50, "victory"), (51, "ruin")])
def test_warp_explosion_ignores_armour_and_rift_may_destroy_ship(d100, outcome):
    duel = DuelFixture(enemy_position=(2, 0))
    duel.run_order(InflictCritical(ship=duel.enemy.id, result=11), 10, 1, 1, 2, 31, 4, d100)
    assert (duel.player.ship.hull_integrity, duel.battle.outcome) == (31, outcome)


def test_crippled_undercrewed_ship_skips_even_rounds_and_shutdowns_expire():
    duel = DuelFixture()
    duel.enemy.ship.hull_integrity, duel.enemy.ship.population = 0, 19
    duel.player.ship.weapons[0].shut_down, duel.battle.queue, acting_rounds = 2, [], []
    for _ in range(6):
        run_effects(duel.game, duel.battle, StartNextTurn())
        acting_rounds += [duel.battle.round] * (duel.battle.turn.ship == duel.enemy.id)
    assert acting_rounds == [3, 5]
    assert duel.player.ship.weapons[0].is_working


def test_battle_without_losses_ends_in_standoff():
    duel = DuelFixture()
    while not duel.battle.outcome:
        run_effects(duel.game, duel.battle, *gm_overrides.skip_turn(duel.battle_ctx))
    assert (duel.battle.outcome, duel.battle.round) == ("standoff", STANDOFF_ROUND_COUNT)


def test_npc_turns_to_fire_and_disengages_when_badly_damaged():
    duel = DuelFixture(enemy_position=(-5, 4))
    duel.start_turn(duel.enemy)
    duel.run_order(PlayAutomaticTurn(), then=1)
    assert "Jackal fires on Patient Avarice" in duel.public_log
    duel.enemy.ship.hull_integrity, duel.enemy.unit.pose = 7, Pose(30, 0, 2)
    duel.start_turn(duel.enemy)
    duel.run_order(PlayAutomaticTurn(), 1)
    assert duel.enemy.unit.out == "disengaged"


def test_removing_the_acting_ship_passes_the_turn_on():
    duel = DuelFixture(foes=[FoeSpec(count=2)])
    duel.start_turn(duel.enemy)
    run_effects(duel.game, duel.battle, *gm_overrides.remove_combatant(duel.battle_ctx, duel.enemy))
    assert (duel.enemy.ship.battle, duel.battle.turn.ship, duel.battle.outcome) == ("", duel.player.id, "")


@settings(max_examples=25)
@given(st.integers(0, 10**9))
def test_npc_battles_end_within_bounds_and_can_be_saved(seed):
    _, battle = simulate_random_battle(seed, assert_battle_invariants)
    assert Battle.deserialize(battle.model_dump_json(), Battle.version) == battle


@pytest.mark.parametrize(("faces", "rebels_in"), [((1, 4), 4), ((2,), 0), ((3,), 0)])
def test_rebellious_trait_triggers_in_one_of_three_battles(faces, rebels_in):
    game = create_game(ScriptedDice(5, *faces, 5))
    get_flagship(game).oddity = "rebellious"
    run_scene(game, "", StartBattle(foes=[FoeSpec(ship=game.entities.add(create_wolfpack_raider("Jackal")).id)]))
    assert game.entities.find_all(Battle)[0].units[0].rebels_in == rebels_in


def test_rebellious_trait_unpowers_one_component_once():
    duel = DuelFixture()
    duel.player.unit.rebels_in, unpowered_counts = 3, {}
    while duel.battle.round < 6:
        run_effects(duel.game, duel.battle, StartNextTurn())
        unpowered_counts[duel.battle.round] = sum(
            ComponentCondition.UNPOWERED in entry.conditions for entry in duel.player.ship.components
        )
    assert [unpowered_counts[entry] for entry in (2, 3, 5)] == [0, 1, 1]


def test_nebula_limits_firing_range_to_3d10():
    game = create_game()
    systems = (generator.generate_system(Dice(seed)) for seed in count())
    system, cloud = next(
        (candidate, location) for candidate in systems for location in candidate.places if location.kind == "dust-cloud"
    )
    surroundings.set_ship_location(game, repository.save_world_entity(game, system), cloud.zone, cloud)
    game.dice = ScriptedDice(9, 1, 2, 3, 2)
    duel = DuelFixture(
        enemy_position=(7, 0), game=game, foes=[FoeSpec(ship=game.entities.add(create_wolfpack_raider("Jackal")).id)]
    )
    assert shooting.list_shootable_enemies(duel.battle_ctx, duel.player)
    duel.enemy.unit.pose = Pose(8, 0, 0)
    assert not shooting.list_shootable_enemies(duel.battle_ctx, duel.player)
