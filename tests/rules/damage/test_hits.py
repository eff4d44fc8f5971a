from collections import Counter
from copy import deepcopy
from itertools import product

import icepool
import pytest

from rules.armour import ForceField
from rules.characters.character import Character
from rules.characters.profile import Profile
from rules.damage import hits
from rules.damage.conditions import add_condition, add_fatigue, damage_characteristic, get_toughness_bonus
from rules.damage.hits import apply_damage
from rules.damage.models import Hit
from rules.damage.rolls import roll_damage
from rules.damage.rounds import advance_round, end_rounds
from rules.expeditions.tables import load_foe_table
from rules.log_events import SkillTestEvent
from tests.support.dice import ScriptedDice
from tests.support.factories import create_game


def create_foe(wounds=20, **profile_fields):
    return Character(name="Foe", profile=Profile(characteristics={"T": 35, "Ag": 40}, wounds=wounds, **profile_fields))


def create_scripted_game(*faces):
    game = create_game(explorer_count=1)
    game.dice = ScriptedDice(*faces)
    return game


def get_durations(character):
    return {condition.id: condition.rounds for condition in character.conditions}


@pytest.mark.parametrize(
    ("profile_fields", "hit_fields", "expected_wounds"),
    [
        ({}, {}, 12),
        ({"armour": "All 4"}, {"penetration": 1}, 9),
        ({"armour": "All 4"}, {"penetration": 9}, 12),
        ({"armour": "All 4"}, {"penetration": 1, "qualities": ["Primitive"]}, 5),
        ({"armour": "All 4; Primitive"}, {"qualities": ["Primitive"]}, 8),
        ({"armour": "All 5; Primitive"}, {"penetration": 1}, 10),
        ({"armour": "Flak (All 3)"}, {"is_indirect_blast": True}, 7),
        ({"armour": "Good mesh (All 3)"}, {}, 8),
        ({"armour": "Good mesh (All 3)"}, {"is_first_attack": False}, 9),
        ({"armour": "All 4", "traits": ["Natural Armour (4)"]}, {}, 8),
        ({"traits": ["Machine (5)"]}, {}, 7),
        ({"armour": "All 4"}, {"qualities": ["Warp Weapon"]}, 12),
        ({"armour": "All 4"}, {"doubles_armour": True}, 4),
        ({"armour": "All 2"}, {"cover": 8, "penetration": 4}, 6),
        ({"armour": "All 2"}, {"cover": 4, "penetration": 5}, 11),
        ({}, {"cover": 8, "location": "head"}, 12),
        ({"traits": ["Unnatural Toughness (x3)"]}, {}, 6),
        ({"traits": ["Daemonic"]}, {}, 9),
        ({"traits": ["Daemonic"]}, {"qualities": ["Force"]}, 12),
        ({"traits": ["Daemonic"], "bonuses": {"T": 8}}, {"ignores_daemonic": True}, 11),
        ({"armour": "All 4"}, {"ignores_armour": True, "ignores_toughness": True}, 15),
    ],
)
def test_reductions_of_15_damage_against_toughness_bonus_3(profile_fields, hit_fields, expected_wounds):
    foe = create_foe(**profile_fields)
    result = apply_damage(create_scripted_game(), foe, Hit(damage=15, **{"location": "body"} | hit_fields))
    assert foe.wounds == result.wounds == expected_wounds


def test_shipped_foes_have_their_printed_toughness_bonus():
    for row in load_foe_table().rows:
        foe = Character(name=row.name, profile=deepcopy(row.profile))
        assert get_toughness_bonus(foe) == (row.toughness_bonus or row.profile.characteristics.get("T", 0) // 10)


@pytest.mark.parametrize(("dice_count", "qualities"), [(1, []), (1, ["Tearing"]), (2, ["Tearing"])])
def test_wound_distribution_matches_icepool(dice_count, qualities):
    game, counts, rolled_count = create_game(), Counter(), dice_count + len(qualities)
    for faces in product(range(1, 11), repeat=rolled_count):
        damage = roll_damage(ScriptedDice(*faces), f"{dice_count}d10+2", qualities)
        counts[apply_damage(game, create_foe(99, armour="All 5"), Hit(damage=damage, penetration=1)).wounds] += 1
        game.events.clear()
    expected = icepool.d10.highest(rolled_count, dice_count).map(lambda total: max(0, total + 2 - 3 - 4))
    assert icepool.Die(counts).simplify().equals(expected.simplify())


def test_damage_roll_reports_tens_and_applies_degrees_and_unstable():
    assert roll_damage(ScriptedDice(10, 2, 10), "2d10", ["Tearing"]).natural_ten_count == 2
    assert [roll_damage(ScriptedDice(face), "1d5").natural_ten_count for face in (9, 10)] == [0, 1]
    assert roll_damage(ScriptedDice(2, 7), "2d10+1", degrees=4, bonus=3).total == 15
    assert [roll_damage(ScriptedDice(7, face), "1d10", ["Unstable"]).total for face in (1, 5, 10)] == [4, 7, 14]


@pytest.mark.parametrize(
    ("attacker_talents", "victim_talents", "is_melee", "expected"),
    [
        ([], [], False, 3),
        (["Crack Shot"], [], False, 5),
        (["Crack Shot"], [], True, 3),
        (["Crippling Strike"], [], True, 7),
        (["Crippling Strike"], ["True Grit"], True, 4),
    ],
)
def test_talents_change_critical_damage(attacker_talents, victim_talents, is_melee, expected):
    foe, attacker = create_foe(10, talents=victim_talents), create_foe(talents=attacker_talents)
    result = apply_damage(create_game(), foe, Hit(damage=16, location="body", attacker=attacker, is_melee=is_melee))
    assert (foe.critical_damage, result.critical_ids) == (expected, [f"impact_body_{expected}"])


def test_minor_foe_dies_on_critical_damage_but_not_at_zero_wounds():
    game, foe = create_scripted_game(), create_foe(10)
    assert not apply_damage(game, foe, Hit(damage=13, is_minor_foe=True)).is_lethal
    assert apply_damage(game, foe, Hit(damage=4, is_minor_foe=True)).is_lethal
    assert get_durations(foe) == {"dead": None}


def test_explorer_is_dying_and_never_dead_and_unknown_wounds_are_never_critical():
    game = create_scripted_game()
    explorer = game.crew[0]
    assert not apply_damage(game, explorer, Hit(damage=50)).critical_ids
    explorer.profile.wounds, explorer.wounds = 10, 0
    assert apply_damage(game, explorer, Hit(damage=50, location="head", is_minor_foe=True)).is_lethal
    assert get_durations(explorer) == {"dying": None}


def test_public_events_about_a_foe_hold_no_numbers():
    game, foe = create_scripted_game(100, 100, 3), create_foe(20, armour="All 2")
    apply_damage(game, foe, Hit(damage=12, qualities=["Shocking", "Toxic"]))
    public_texts = [event.text for event in game.events if not event.secret]
    assert public_texts == ["Foe: Wounded", "Foe: Stunned", "Foe: Wounded"]


@pytest.mark.parametrize(("location", "expected_target", "rounds"), [("head", 35, 5), ("body", 75, 3)])
def test_shocking_uses_the_armour_of_the_location(location, expected_target, rounds):
    game, foe = create_scripted_game(76), create_foe(armour="Body 4")
    apply_damage(game, foe, Hit(damage=12, qualities=["Shocking"], location=location))
    assert [event.result.target for event in game.events if isinstance(event, SkillTestEvent)] == [expected_target]
    assert get_durations(foe) == {"stunned": rounds}


def test_toxic_quality_and_trait_differ():
    weapon_victim, trait_victim, daemon = create_foe(), create_foe(), create_foe(traits=["Daemonic"])
    apply_damage(create_scripted_game(16, 8), weapon_victim, Hit(damage=7, qualities=["Toxic"]))
    bite = Hit(damage=7, attacker=create_foe(traits=["Toxic"]), is_natural_weapon=True)
    apply_damage(create_scripted_game(35), trait_victim, bite)
    apply_damage(create_scripted_game(36, 8), trait_victim, bite)
    apply_damage(create_scripted_game(), daemon, Hit(damage=7, qualities=["Toxic"]))
    assert (weapon_victim.wounds, trait_victim.wounds, daemon.wounds) == (4 + 8, 4 + 4 + 8 - 3, 1)


def test_snare_needs_no_damage():
    foe = create_foe()
    apply_damage(create_scripted_game(41), foe, Hit(damage=0, qualities=["Snare"]))
    assert get_durations(foe) == {"snared": None}


def test_flame_ignores_cover_and_fire_burns_past_all_but_machine_armour():
    game, foe = create_scripted_game(41, 9), create_foe(armour="All 5", traits=["Machine (2)"])
    apply_damage(game, foe, Hit(damage=10, qualities=["Flame"], cover=16))
    advance_round(game, foe)
    assert (foe.wounds, foe.fatigue, get_durations(foe)) == (2 + 4, 1, {"on_fire": None})


@pytest.mark.parametrize(("roll", "expected_wounds", "overload_count"), [(10, 0, 1), (30, 0, 0), (31, 7, 0)])
def test_force_field(monkeypatch, roll, expected_wounds, overload_count):
    overloads = []

    class FieldGenerator:
        def list_bionic_locations(self):
            return ()

        def get_force_field(self):
            return ForceField("Refractor Field", 30, 10)

        def overload_force_field(self):
            overloads.append(self)

    monkeypatch.setattr(hits, "list_wearables", lambda game, character: [FieldGenerator()])
    result = apply_damage(create_scripted_game(roll), create_foe(), Hit(damage=10, qualities=["Warp Weapon"]))
    assert (result.wounds, len(overloads)) == (expected_wounds, overload_count)


@pytest.mark.parametrize(
    ("talents", "faces", "is_lethal"),
    [([], [10], True), ([], [11], False), (["Die Hard"], [10, 11], False), (["Die Hard"], [10, 10], True)],
)
def test_blood_loss(talents, faces, is_lethal):
    game, foe = create_scripted_game(*faces), create_foe(talents=talents)
    add_condition(game, foe, "blood_loss")
    assert advance_round(game, foe).is_lethal == is_lethal


def test_longer_duration_applies_and_expires():
    game, foe = create_scripted_game(), create_foe()
    for rounds in (1, 2, 1):
        add_condition(game, foe, "stunned", rounds=rounds)
    advance_round(game, foe)
    assert get_durations(foe) == {"stunned": 1}
    advance_round(game, foe)
    assert foe.can_act


@pytest.mark.parametrize(("roll", "can_act"), [(35, True), (36, False)])
def test_iron_jaw(roll, can_act):
    foe = create_foe(talents=["Iron Jaw"])
    add_condition(create_scripted_game(roll), foe, "stunned", rounds=1)
    assert foe.can_act == can_act


def test_fatigue_above_toughness_bonus_collapses_unless_duty_unto_death_defers_it():
    game, foe, zealot = create_scripted_game(), create_foe(), create_foe(talents=["Duty Unto Death"])
    add_fatigue(game, foe, 3)
    assert foe.can_act
    add_fatigue(game, foe, 2)
    assert (foe.fatigue, get_durations(foe)) == (3, {"unconscious": 7 * 12})
    add_fatigue(game, zealot, 5, in_fight=True)
    add_condition(game, zealot, "stunned", rounds=2)
    assert zealot.can_act
    end_rounds(game, zealot)
    assert zealot.fatigue == 3


def test_characteristic_damage():
    game, foe = create_scripted_game(), create_foe()
    damage_characteristic(game, foe, "T", 6)
    damage_characteristic(game, foe, "T", 10, permanent=True)
    assert (foe.profile.characteristics["T"], foe.get_characteristic("T"), get_toughness_bonus(foe)) == (25, 19, 1)
    damage_characteristic(game, foe, "T", 50)
    assert foe.find_condition("dead")
