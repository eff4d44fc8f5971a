"""Nova cannon tests. Within half Range the flagship's crew needs 30 - 20 + 10. The raider has 1 shield."""

import pytest

from rules.battle.generator import FoeSpec
from rules.battle.geometry import Pose
from rules.battle.manoeuvres import list_available_manoeuvres
from rules.battle.nova_cannons import FireNovaCannon
from rules.errors import UserError
from tests.support.battles import DuelFixture
from tests.support.ships import get_gauge_values


def fire_cannon(duel, *faces, cannon_id="mars_nova", point=(10, 0)):
    cannon = duel.add_launcher(cannon_id)
    duel.run_order(FireNovaCannon(cannon=cannon.number, point=Pose(*point, 0)), *faces)
    return cannon


def test_shields_count_and_armour_does_not():
    duel = DuelFixture((10, 0))
    cannon = fire_cannon(duel, 20, 3, 1, 1, 2, 2)
    assert (duel.enemy.ship.hull_integrity, cannon.shells, cannon.reload_rounds) == (30 - 6 - 8, 39, 2)
    assert not {"evasive", "new_heading"} & {row.id for row in list_available_manoeuvres(duel.battle_ctx, duel.player)}


def test_two_degrees_add_two_hits_to_one_ship_in_blast():
    duel = DuelFixture((10, 0), foes=[FoeSpec(count=2)])
    duel.others[0].unit.pose, duel.player.ship.crew_rating = Pose(11, 1, 0), 40
    fire_cannon(duel, 10, 1, 1, 1, 1, 1, 2, 1, 1)
    assert (duel.enemy.ship.hull_integrity, duel.others[0].ship.hull_integrity) == (18, 24)


def test_damage_dice_totalling_ten_cause_critical():
    duel = DuelFixture((10, 0))
    fire_cannon(duel, 20, 2, 5, 5, 3)
    assert (duel.enemy.ship.hull_integrity, duel.enemy.ship.injuries) == (16, ["sensors"])


@pytest.mark.parametrize(("roll", "expected_x"), [(50, 13), (51, 7)])
def test_miss_drifts_long_on_even_roll(roll, expected_x):
    duel = DuelFixture((10, 0))
    fire_cannon(duel, roll)
    assert duel.battle.blast[:2] == (expected_x, 0)


def test_ryza_cannon_misfires_at_five_degrees():
    duel = DuelFixture((10, 0))
    fire_cannon(duel, 70, 3, cannon_id="ryza_nova")
    assert duel.player.ship.injuries == ["sensors"]


def test_jovian_cannon_costs_morale():
    duel = DuelFixture((10, 0))
    fire_cannon(duel, 20, 2, 1, 1, 4, cannon_id="jovian_nova")
    assert get_gauge_values(duel.enemy.ship) == (21, 91, 87)


@pytest.mark.parametrize("point", [(6, 0), (41, 0), (0, 10)])
def test_point_must_be_in_fore_arc_and_range(point):
    with pytest.raises(UserError, match="fore arc"):
        fire_cannon(DuelFixture(), point=point)


@pytest.mark.parametrize(("hull_integrity", "manoeuvre"), [(0, ""), (35, "evasive")])
def test_cannon_cannot_fire_crippled_or_after_hard_manoeuvre(hull_integrity, manoeuvre):
    duel = DuelFixture()
    duel.player.ship.hull_integrity, duel.battle.turn.manoeuvre = hull_integrity, manoeuvre
    with pytest.raises(UserError, match="cannot fire"):
        fire_cannon(duel)
