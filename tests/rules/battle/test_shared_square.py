"""A ship on an enemy's square: its firing arcs, and the suggested course."""

import pytest

from rules.battle import manoeuvres, shooting, tactics
from rules.ships.tables import WeaponSlot
from tests.support.battles import DuelFixture


@pytest.mark.parametrize(
    ("slot", "can_fire"), [(WeaponSlot.PORT, False), (WeaponSlot.STARBOARD, False), (WeaponSlot.DORSAL, True)]
)
def test_only_weapons_with_a_fore_arc_fire_on_the_same_square(slot, can_fire):
    duel = DuelFixture((0, 0))
    weapon = duel.player.ship.weapons[0]
    weapon.slot = slot
    assert (weapon in shooting.list_weapons_covering(duel.battle_ctx, duel.player, duel.enemy)) is can_fire


@pytest.mark.parametrize("enemy_position", [(4, 0), (8, 0)])
def test_suggested_course_avoids_the_enemy_square(enemy_position):
    duel = DuelFixture(enemy_position)
    limits = manoeuvres.get_move_limits(duel.battle_ctx, duel.player)
    _, course = tactics.rank_courses(duel.battle_ctx, duel.player, limits)[0]
    assert course.list_waypoints(duel.player.unit.pose)[-1][:2] != enemy_position
