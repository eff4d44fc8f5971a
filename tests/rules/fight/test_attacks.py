"""Worked examples of attacks. The explorer has WS and BS 40, and each foe has TB 3."""

from fractions import Fraction

import pytest
from icepool import d

from rules.errors import UserError
from rules.fight.hits import get_following_location, reverse_digits
from rules.fight.modifiers import get_range_modifier
from rules.treasure.models import TreasureItem
from tests.support.fights import Duel

CLUB = "Club (Melee; 1d10+3 I; Pen 0)"


def get_item(duel):
    return duel.game.entities.find_all(TreasureItem, parent=duel.explorer.id)[0]


@pytest.mark.parametrize(
    ("distance", "expected"), [(2, 30), (3, 10), (14, 10), (15, 0), (60, 0), (61, -10), (90, -10), (91, -30)]
)
def test_range_bands_of_a_30_metre_weapon(distance, expected):
    assert get_range_modifier(distance, 30).value == expected


def test_hit_locations_follow_the_reversed_roll_and_the_multiple_hit_table():
    assert [reverse_digits(roll) for roll in (37, 10, 5, 100)] == [73, 1, 50, 100]
    expected = ["left_leg", "left_leg", "body", "left_arm", "head", "body", "body"]
    assert [get_following_location("left_leg", index) for index in range(7)] == expected


def test_a_boltgun_shot_uses_tearing_penetration_and_one_round():
    duel = Duel("Boltgun", armour="All 6")
    duel.perform("aimed_attack", 45, 2, 7)
    assert duel.get_last_target_number() == 50
    assert duel.foe.wounds == 7 + 5 - (6 - 4) - 3
    assert get_item(duel).rounds_in_clip == 23


@pytest.mark.parametrize(
    ("action_id", "roll", "hit_count", "rounds_left"), [("semi_auto", 25, 2, 27), ("full_auto", 25, 4, 20)]
)
def test_bursts_add_hits_by_degrees(action_id, roll, hit_count, rounds_left):
    duel = Duel("Autogun")
    duel.perform(action_id, roll, *[5] * hit_count)
    assert (duel.foe.wounds, get_item(duel).rounds_in_clip) == (5 * hit_count, rounds_left)


def test_hit_count_distribution_of_a_full_auto_burst_matches_icepool():
    expected = d(100).map(lambda roll: min(10, 1 + (60 - roll) // 10) if roll <= 60 else 0)
    duel, counts = Duel("Autogun", wounds=10_000), []
    for roll in range(1, 94):
        get_item(duel).rounds_in_clip, duel.foe.wounds = None, 0
        duel.perform("full_auto", roll, *[9] * (1 + (60 - roll) // 10 if roll <= 60 else 0))
        counts.append(duel.foe.wounds // 9)
    for hit_count in range(1, 7):
        assert Fraction(counts.count(hit_count), 100) == expected.probability(hit_count)


def test_mean_damage_of_a_tearing_hit_matches_icepool():
    duel = Duel("Boltgun", armour="All 6", wounds=10_000)
    for first_face in range(1, 10):
        for second_face in range(1, 10):
            get_item(duel).rounds_in_clip = None
            duel.perform("attack", 40, first_face, second_face)
    assert Fraction(duel.foe.wounds, 81) == (d(9).highest(2, 1) + 5 - 2 - 3).mean()


def test_righteous_fury_is_confirmed_once_and_chains_on_tens():
    duel = Duel("Lasgun", wounds=50)
    duel.perform("attack", 40, 10, 39, 10, 4)
    assert duel.foe.wounds == 13 + 13 + 7 - 3


def test_unconfirmed_righteous_fury_adds_nothing():
    duel = Duel("Lasgun")
    duel.perform("attack", 40, 10, 41)
    assert duel.foe.wounds == 10


def test_a_jam_blocks_the_gun_and_clearing_it_loses_the_clip():
    duel = Duel("Autogun")
    duel.perform("semi_auto", 94)
    with pytest.raises(UserError, match="Autogun is jammed"):
        duel.perform("attack")
    duel.perform("unjam", 40)
    assert (get_item(duel).jammed, get_item(duel).rounds_in_clip) == (False, 0)
    duel.perform("reload")  # 2 Full Actions
    assert get_item(duel).rounds_in_clip == 0
    duel.perform("reload")
    assert (get_item(duel).rounds_in_clip, get_item(duel).spare_clips) == (None, 2)


@pytest.mark.parametrize(("face", "is_jammed"), [(9, False), (10, True)])
def test_a_reliable_gun_jams_only_on_a_ten(face, is_jammed):
    duel = Duel("Lasgun")
    duel.perform("attack", 96, face)
    assert get_item(duel).jammed is is_jammed


def test_cover_protects_the_body_and_loses_a_point():
    duel = Duel("Lasgun")
    duel.get_state(2).cover = 4
    duel.perform("attack", 35, 9)
    assert (duel.foe.wounds, duel.get_state(2).cover) == (12 - 4 - 3, 3)
    duel.perform("called_shot", 20, 9, location="head")
    assert (duel.foe.wounds, duel.get_state(2).cover) == (5 + 9, 3)


def test_size_and_a_running_target_change_the_target_number():
    duel = Duel("Lasgun", traits=["Size (Hulking)"])
    duel.get_state(2).stance = "running"
    duel.perform("attack", 90)
    assert duel.get_last_target_number() == 40 + 10 - 20


def test_a_charge_engages_and_adds_strength_bonus():
    duel = Duel("Chainsword", distance=10)
    duel.perform("charge", 50, 6, 1)
    assert (duel.foe.wounds, duel.get_state(1).engaged_with) == (6 + 2 + 3 - 3, [2])
    with pytest.raises(UserError, match="from 4 to 10 m"):
        Duel("Chainsword", distance=11).perform("charge")


def test_the_second_attacker_gets_the_ganging_up_bonus():
    duel = Duel(distance=1, foe_count=2, weapons=[CLUB])
    duel.perform("advance", actor=3)
    duel.perform("attack", 90, actor=3)
    assert duel.get_last_target_number() == 50


def test_a_dodge_cancels_one_hit_and_one_more_for_each_degree():
    duel = Duel(weapons=["Autogun (Basic; 90m; S/3/10; 1d10+3 I; Pen 0; Clip 30; Reload 2 Full)"])
    duel.perform("full_auto", 35, actor=2)
    duel.choose("Dodge (30)", 20, 4)
    assert duel.explorer.wounds == 4
    duel.perform("attack", 35, 4, actor=2)  # the round's Reaction is spent
    assert duel.explorer.wounds == 8


def test_a_power_field_parry_destroys_the_weapon():
    duel = Duel("Power Sword", distance=1, weapons=[CLUB])
    duel.perform("attack", 35, actor=2)
    duel.choose("Parry (55)", 55, 75)  # Balanced +10, and a power sword's own +5
    assert duel.explorer.wounds == 0
    assert duel.get_state(2).weapon_states["0"].destroyed


def test_a_fate_point_rerolls_a_miss_without_more_ammunition():
    duel = Duel("Lasgun", fate=1)
    duel.perform("attack", 77)
    duel.choose("Re-roll", 40, 5)
    assert (duel.foe.wounds, duel.explorer.fate, get_item(duel).rounds_in_clip) == (5, 0, 59)


def test_a_grenade_hits_everyone_within_its_blast():
    duel = Duel("Frag Grenade", distance=9, foe_count=4)  # at 9, 11, 13 and 15 m
    duel.perform("attack", 40, *[50, 4, 4] * 3)
    assert [state.character.wounds for state in duel.fight.combatants[1:]] == [5, 5, 5, 0]


def test_a_flamer_makes_no_attack_roll_and_sets_its_victim_on_fire():
    duel = Duel("Flamer", distance=10)
    duel.perform("attack", 31, 5, 31)
    assert duel.foe.wounds == 6
    assert duel.foe.find_condition("on_fire")


def test_suppressing_fire_pins_those_who_fail_willpower():
    duel = Duel("Autogun", foe_count=2)
    duel.perform("suppress", 11, 10, 1, 90)
    assert [bool(state.character.find_condition("pinned")) for state in duel.fight.combatants[1:]] == [True, False]


def test_leaving_melee_provokes_a_free_attack_unless_disengaging():
    duel = Duel("Sword", distance=1, weapons=[CLUB])
    duel.perform("retreat", 35, 5)
    assert (duel.explorer.wounds, duel.get_state(2).engaged_with) == (5, [])
    Duel("Sword", distance=1, weapons=[CLUB]).perform("disengage")


def test_a_minor_foe_dies_on_any_critical_damage():
    duel = Duel("Lasgun", wounds=4)
    duel.perform("attack", 40, 5)
    assert duel.foe.find_condition("dead")


def test_lightning_attack_rolls_three_times():
    duel = Duel("Sword", distance=1, talents=["Lightning Attack"])
    duel.perform("multiple_attacks", 40, 5, 41, 40, 6)
    assert duel.foe.wounds == 5 + 6


def test_a_knock_down_won_by_two_degrees_also_fatigues():
    duel = Duel(distance=1)
    duel.perform("knock_down", 5, 90, 8)
    assert duel.foe.find_condition("prone")
    assert (duel.foe.wounds, duel.foe.fatigue) == (4 - 3 + 3 - 3, 1)


def test_a_grappled_foe_can_only_struggle():
    duel = Duel(distance=1)
    duel.get_state(2).held_weapons = []
    duel.perform("grapple", 40)
    with pytest.raises(UserError, match="A grapple has its own actions"):
        duel.perform("retreat", actor=2)
    duel.perform("grapple_escape", 10, 90, actor=2)
    assert duel.get_state(1).holding == 0


def test_overwatch_fires_when_an_opponent_moves():
    duel = Duel("Autogun")
    duel.perform("overwatch")
    duel.perform("advance", 5, 60, 5, actor=2)
    assert duel.foe.wounds == 5


def test_a_foes_numbers_are_only_in_secret_events():
    duel = Duel("Lasgun", armour="All 2")
    duel.game.events.clear()
    duel.perform("attack", 40, 9)
    public_text = " ".join(event.model_dump_json() for event in duel.game.events if not event.secret)
    assert "Wounded" in public_text
    assert "Toughness" not in public_text
    assert "Wounds taken" not in public_text
