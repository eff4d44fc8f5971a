"""The special rules of xenos and Chaos ships. The flagship has Armour 18, 1 shield and Hull Integrity 35."""

import pytest

from rules.battle import assault, manoeuvres, shooting
from rules.battle.generator import FoeSpec, generate_foe_ship
from rules.battle.geometry import EAST, Pose
from rules.battle.manoeuvres import AttemptManoeuvre, Course, MoveShip
from rules.battle.shooting import FireWeapons
from rules.battle.torpedoes import LaunchTorpedoes
from rules.books import ALL_BOOKS, DEFAULT_BOOKS
from rules.dice import Dice
from rules.ships.critical_effects import InflictCritical
from rules.ships.enemies import generate_enemy_ship, load_enemy_tables, roll_enemy_class
from rules.ships.gauge_effects import ChangeCrewPopulation
from rules.ships.stats import ShipStat
from rules.ships.validation import get_available_power
from rules.validation import validate_campaign
from tests.support.battles import DuelFixture
from tests.support.dice import ScriptedDice
from tests.support.ships import get_gauge_values


def create_duel(class_id, position=(-1, 0)):
    """Return a duel in which a ship of `class_id` is acting, by default with the flagship 1 VU ahead of it."""
    duel = DuelFixture(position, foes=[FoeSpec(type=class_id)])
    duel.start_turn(duel.enemy)
    return duel


def fire_weapon(duel, index, *faces):
    duel.run_order(FireWeapons(target=duel.player.id, weapons=[duel.enemy.ship.weapons[index].number]), *faces)


@pytest.mark.parametrize("entry", load_enemy_tables().ships.rows, ids=lambda entry: entry.id)
def test_class_has_its_profile_and_is_valid(entry):
    duel = create_duel(entry.id)
    ship, stats = duel.enemy.ship, ("speed", "manoeuvrability", "detection", "max_hull", "armour", "shields", "turrets")
    assert (*(ship.get_stat(ShipStat(stat)) for stat in stats), ship.crew_rating) == entry.profile
    assert get_available_power(ship) >= 0
    assert validate_campaign(duel.game) == []


@pytest.mark.parametrize("species", load_enemy_tables().species.rows, ids=lambda species: species.id)
def test_class_table_covers_every_roll(species):
    assert all(roll_enemy_class(ScriptedDice(100, face, 1), species.id).species == species.id for face in range(1, 101))


@pytest.mark.parametrize(("books", "hull_id"), [(DEFAULT_BOOKS, "dauntless"), (ALL_BOOKS, "enemy_eldar_shadow")])
def test_stand_in_is_replaced_when_its_book_is_enabled(books, hull_id):
    assert generate_foe_ship(Dice(1), FoeSpec(type="eldar_dragonship"), books).hull_id == hull_id


@pytest.mark.parametrize(
    ("class_id", "expected"), [("eldar_hemlock", (-20, -40, -30)), ("dark_eldar_corsair", (-20,) * 3)]
)
def test_field_penalises_attacks_and_scans(class_id, expected):
    ship, stat = generate_enemy_ship(Dice(1), class_id), ShipStat.ENEMY_SHOOTING
    assert (ship.get_stat(stat), ship.get_stat(stat, "lance"), ship.get_stat(ShipStat.ENEMY_AUGURY)) == expected


def test_pulsar_tests_again_for_at_most_three_hits():
    duel = create_duel("eldar_hemlock")
    fire_weapon(duel, 0, 50, 50, 50, 1, 2)
    assert duel.player.ship.hull_integrity == 35 - 4 - 5


def test_eldar_macrobatteries_have_bonus():
    duel = create_duel("eldar_nightshade")
    fire_weapon(duel, 0, 99)
    assert duel.battle.last.target == 40 + 10 + 10


def test_solar_sails_reroll_manoeuvre_and_turn_cruiser_90_degrees():
    duel = create_duel("eldar_shadow")
    duel.run_order(AttemptManoeuvre(id="speed"), 99, 76)
    assert (duel.battle.turn.degrees, manoeuvres.get_move_limits(duel.battle_ctx, duel.enemy).max_turn) == (0, 2)


def test_solar_sails_fire_from_any_square_of_move():
    duel = create_duel("eldar_hemlock", (-7, 1))
    duel.run_order(MoveShip(course=Course(15)))
    assert shooting.list_shootable_enemies(duel.battle_ctx, duel.enemy)[0].id == duel.player.id


def test_eldar_torpedoes_seek_and_cancel_turret_bonus():
    duel = create_duel("eldar_nightshade", (-5, 0))
    duel.run_order(LaunchTorpedoes(tubes=duel.enemy.ship.launchers[0].number), 31, 99)
    (salvo,) = duel.battle.salvoes
    assert (salvo.count, salvo.remaining_range, duel.battle.last.target) == (4, 30, 40 + 30)


def test_ork_strength_is_rolled_for_each_shot():
    duel = create_duel("onslaught")
    fire_weapon(duel, 2, 1, 3, 10, 10)  # 4 hits are capped at 3, and the shield stops one
    assert duel.player.ship.hull_integrity == 35 - (28 - 18)


def test_ork_ship_moves_further_without_turn():
    duel = create_duel("ork_savage", (20, 0))
    assert manoeuvres.get_move_limits(duel.battle_ctx, duel.enemy).max_turn == 1
    duel.run_order(MoveShip(course=Course(6)), 4)
    assert duel.enemy.unit.pose == Pose(30, 0, EAST)


def test_brute_has_ram_bonus_and_armoured_prow():
    duel = create_duel("ork_brute")
    assert assault.build_assault_check(duel.battle_ctx, duel.enemy, "ram", duel.player).difficulty == 0
    assert duel.enemy.ship.get_stat(ShipStat.ARMOUR, "fore") == 23


@pytest.mark.parametrize(("class_id", "loss"), [("ork_brute", 9), ("eldar_hemlock", 11), ("kroot_warsphere", 5)])
def test_species_modifies_crew_loss(class_id, loss):
    duel = create_duel(class_id)
    duel.run_order(ChangeCrewPopulation(ship=duel.enemy.id, lose=10))
    assert duel.enemy.ship.population == 100 - loss


def test_howlers_score_two_hits_per_degree():
    duel = create_duel("rakgol_butcher")
    fire_weapon(duel, 0, 20, 5, 5, 5, 5)  # 2 degrees give 5 hits, and the shield stops one
    assert duel.player.ship.hull_integrity == 35 - (32 - 18)


def test_stryxis_hits_cost_extra_crew():
    duel = create_duel("stryxis_xebec")
    fire_weapon(duel, 0, 30, 1, 1)
    assert get_gauge_values(duel.player.ship) == (35, 98, 100)


def test_warsphere_absorbs_criticals_and_limits_batteries_per_target():
    duel = create_duel("kroot_warsphere")
    duel.run_order(InflictCritical(ship=duel.enemy.id))
    assert duel.enemy.ship.hull_integrity == 95
    duel.run_order(FireWeapons(target=duel.player.id), *[99] * (4 + 2))
    assert not shooting.list_shootable_enemies(duel.battle_ctx, duel.enemy)


def test_pestilaan_cannot_be_boarded():
    duel = create_duel("chaos_pestilaan", (1, 0))
    duel.start_turn(duel.player)
    duel.battle.turn.moved = True
    assert [kind for kind, _ in assault.list_available_assaults(duel.battle_ctx, duel.player)] == ["ram"]
    duel.run_order(assault.FightRaid(target=duel.enemy.id, duty=""))
    assert "cannot be boarded" in duel.public_log
