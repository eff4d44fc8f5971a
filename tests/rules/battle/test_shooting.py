"""Shooting tests. The flagship has Mars macrocannons and a Sunsear.

The raider has Armour 15, 1 shield and Hull Integrity 30.
"""

import pytest

from rules.battle import shooting
from rules.battle.generator import FoeSpec
from rules.battle.geometry import Pose
from rules.battle.models import IntelLevel
from rules.battle.shooting import FireWeapons, ToggleGhostField
from rules.campaign import resolution
from rules.errors import UserError
from rules.ships.components import Component, ComponentCondition, ComponentOverrides
from rules.ships.tables import WeaponSlot
from tests.support.battles import DuelFixture
from tests.support.ships import get_component, get_gauge_values


def build_fire_order(duel, *weapons):
    return FireWeapons(target=duel.enemy.id, weapons=[weapon.number for weapon in weapons])


def test_macrobatteries_are_summed_against_armour_once():
    duel = DuelFixture(enemy_position=(3, 0))
    # At 30 + 10, the 20 scores 3 hits and the 30 scores 2. One is stopped, and four do 28 + 8, less 15.
    duel.run_order(FireWeapons(target=duel.enemy.id), 20, 30, 7, 7, 7, 7)
    assert get_gauge_values(duel.enemy.ship) == (9, 79, 79)
    with pytest.raises(UserError, match="has fired"):
        duel.run_order(FireWeapons(target=duel.enemy.id))


def test_hit_count_is_capped_at_weapon_strength():
    duel = DuelFixture(enemy_position=(3, 0))
    duel.run_order(build_fire_order(duel, duel.player.ship.weapons[0]), 1, 10, 10)
    assert duel.enemy.ship.hull_integrity == 30 - (24 - 15)


def test_lance_fires_after_batteries_drop_shields_and_ignores_armour():
    duel = DuelFixture(enemy_position=(3, 0))
    lance = duel.player.ship.add_component(Component(base="titanforge_lance"), WeaponSlot.PROW)
    duel.run_order(build_fire_order(duel, lance, duel.player.ship.weapons[0]), 40, 40, 6)
    assert duel.enemy.ship.hull_integrity == 20


def test_a_critical_offers_only_scanned_components():
    duel = DuelFixture(enemy_position=(3, 0))
    duel.player.ship.crew_rating, duel.enemy.unit.intel = 40, IntelLevel.ESSENTIALS
    duel.run_order(build_fire_order(duel, duel.player.ship.weapons[1]), 10, 1, 1, 1, 2)
    assert duel.enemy.ship.hull_integrity == 29
    choice = duel.battle.waiting[0]
    assert [option.label for option in choice.options] == [
        get_component(duel.enemy.ship, base).name for base in ("geller_field", "vitae", "voidsmen")
    ]
    resolution.resolve_choice(duel.game, duel.battle, choice, 1)
    assert get_component(duel.enemy.ship, "vitae").conditions == [ComponentCondition.DAMAGED]


@pytest.mark.parametrize(
    ("kind", "slot", "arcs"),
    [
        ("raider", WeaponSlot.PROW, "f"), ("daemonship", WeaponSlot.PROW, "fps"), ("raider", WeaponSlot.DORSAL, "fps"),
        ("daemonship", WeaponSlot.PORT, "p"), ("daemonship", WeaponSlot.STARBOARD, "s"),
        ("station", WeaponSlot.KEEL, "fpsa"),
    ],
)  # fmt: skip
def test_firing_arcs_depend_on_slot_and_hull_size(kind, slot, arcs):
    enemy = DuelFixture(foes=[FoeSpec(type=kind)]).enemy
    weapon = enemy.ship.add_component(Component(base="mars_macrocannons"), slot)
    poses_by_arc = {"f": Pose(0, 4, 0), "p": Pose(-4, 0, 0), "s": Pose(4, 0, 0), "a": Pose(0, -4, 0)}
    assert (
        "".join(
            arc
            for arc, pose in poses_by_arc.items()
            if shooting.get_shot_range_modifier(enemy, weapon, Pose(0, 0, 0), pose) is not None
        )
        == arcs
    )


@pytest.mark.parametrize(
    ("enemy_position", "weapon_count"), [((12, 0), 2), ((13, 0), 1), ((18, 0), 1), ((19, 0), 0), ((-3, 0), 0)]
)
def test_only_weapons_in_arc_and_range_are_listed(enemy_position, weapon_count):
    duel = DuelFixture(enemy_position=enemy_position)
    assert len(shooting.list_weapons_covering(duel.battle_ctx, duel.player, duel.enemy)) == weapon_count


def test_surprise_and_weapon_accuracy_modify_target_number():
    duel = DuelFixture(enemy_position=(5, 0))
    duel.enemy.unit.surprised, mars = True, duel.player.ship.weapons[0]
    mars.tweaks = ComponentOverrides(accuracy=5)
    duel.run_order(build_fire_order(duel, mars), 55)
    assert '"target":55,"roll":55,"passed":true' in duel.public_log


@pytest.mark.parametrize(("heading", "lost"), [(6, 5), (2, 9)])
def test_armoured_prow_applies_only_to_hits_from_fore_arc(heading, lost):
    duel = DuelFixture(enemy_position=(3, 0))
    duel.enemy.unit.pose = Pose(3, 0, heading)
    duel.enemy.ship.add_component(Component(base="armoured_prow"))
    duel.run_order(build_fire_order(duel, duel.player.ship.weapons[0]), 20, 10, 10)
    assert duel.enemy.ship.hull_integrity == 30 - lost


@pytest.mark.parametrize(("intel", "is_visible"), [(IntelLevel.WEAPONS, False), (IntelLevel.DEFENCES, True)])
def test_ghost_field_penalty_is_hidden_until_scanned(intel, is_visible):
    duel = DuelFixture(enemy_position=(3, 0))
    duel.enemy.ship.add_component(Component(base="ghost_field"))
    duel.start_turn(duel.enemy)
    duel.run_order(ToggleGhostField())
    assert not duel.public_log
    duel.start_turn(duel.player)
    duel.enemy.unit.intel, mars = intel, duel.player.ship.weapons[0]
    assert (
        "Ghost" in str(shooting.build_shot_check(duel.battle_ctx, duel.player, mars, duel.enemy).modifiers)
    ) is is_visible
    duel.run_order(build_fire_order(duel, mars), 21)
    assert '"passed":false' in duel.public_log
    assert ('"target":20' in duel.public_log) is is_visible


def test_enemy_shot_log_hides_skill_and_weapons():
    duel = DuelFixture(enemy_position=(-3, 0))
    duel.start_turn(duel.enemy)
    duel.run_order(FireWeapons(target=duel.player.id), 30, 99, 10, 10)
    assert get_gauge_values(duel.player.ship) == (29, 94, 94)
    assert not [secret for secret in ("Mars", "Sunsear", "1d10+2", '"target"') if secret in duel.public_log]
