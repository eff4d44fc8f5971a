import pytest

from rules.armour import compute_armour_points
from rules.characters.character import Character
from rules.characters.profile import Profile
from rules.characters.weapons import DAMAGE_TYPE_NAMES
from rules.damage import injuries
from rules.damage.hits import apply_damage
from rules.damage.models import Explosion, Hit
from rules.damage.tables import load_critical_table
from rules.dice import Dice
from rules.log_events import ChangeEvent
from rules.skill_tests import SkillTestRequest, build_target
from tests.support.dice import ScriptedDice
from tests.support.factories import create_game

# Levels 1 to 10 for an unarmoured victim when every die rolls its maximum, so that every test fails.
# F is Fatigue, St is rounds Stunned, BL is Blood Loss and Pr is Prone.
EXPECTED_OUTCOMES = {
    "energy_arm": "- F1 F2+St1 F3+St1 F5 F5+BL F5+St1 F10+St1+BL dead dead",
    "energy_body": "- F1 F2+St1 F10 F5+Pr F5+St10+Pr St20 St20 dead dead",
    "energy_head": "- - F1+St1 F2 F3 F5 F10 dead dead dead",
    "energy_leg": "F1 - St1 F5 F1 F2+BL F5+St1 F10+St1+BL dead dead",
    "explosive_arm": "F1 F2 F3 F5+St1 F5+BL F5+BL dead dead dead dead",
    "explosive_body": "F5+Pr F10 F20 F5+St1+Pr F10+St1+Pr F10+St1+BL F10+St10+BL+Pr dead dead dead",
    "explosive_head": "F1 F2 F2 F2+St1+Pr F5+St10 dead dead dead dead dead",
    "explosive_leg": "- F1+Pr F1+St1 F5+Pr F5+BL F10+BL dead dead dead dead",
    "impact_arm": "- F1 F1 F1+St1 F1 F1+BL F2 dead dead dead",
    "impact_body": "- F1 F2+St1 F5+St1 F5+St2 F5+St2+Pr F5 F10+BL+Pr dead dead",
    "impact_head": "F1 F1 F2 F5 St1 F2+St5 St10 dead dead dead",
    "impact_leg": "F1 F1 F1+St1 F5 F5 F2+BL F2+Pr dead dead dead",
    "rending_arm": "- F1 F2 F2+Pr F5+BL F3+BL F5+BL dead dead dead",
    "rending_body": "F1 F1+St1 F2+St1 F5 F5 F10+Pr F5+BL dead dead dead",
    "rending_head": "F1 F1 F2 F5+St1 F5+St5 F5+BL F10+BL dead dead dead",
    "rending_leg": "F1 F1+Pr F1+BL F2 F5 F5+BL F10+BL dead dead dead",
}


class MaximumDice(Dice):
    def roll_die(self, sides):
        return sides


def create_victim(**profile_fields):
    scores = dict.fromkeys(("WS", "BS", "S", "T", "Ag", "Per", "Fel"), 40)
    return Character(name="Victim", wounds=10, profile=Profile(characteristics=scores, wounds=10, **profile_fields))


def apply_critical_row(row_id, victim, dice=None):
    type_name, area, level = row_id.split("_")
    game = create_game()
    game.dice, victim.wounds = dice or MaximumDice(), victim.profile.wounds
    location = f"left_{area}" if area in {"arm", "leg"} else area
    [damage_type] = (key for key, name in DAMAGE_TYPE_NAMES.items() if name == type_name.title())
    hit = Hit(
        damage=int(level), damage_type=damage_type, location=location, ignores_armour=True, ignores_toughness=True
    )
    return game, apply_damage(game, victim, hit)


@pytest.mark.parametrize("column", EXPECTED_OUTCOMES)
def test_every_row_with_maximum_dice(column):
    outcomes = []
    for level in range(1, 11):
        victim = create_victim()
        game, result = apply_critical_row(f"{column}_{level}", victim)
        assert result.critical_ids == [f"{column}_{level}"]
        changes = [event for event in game.events if isinstance(event, ChangeEvent) and "Fatigue" in event.what]
        fatigue, stun = sum(max(0, event.after - event.before) for event in changes), victim.find_condition("stunned")
        terms = [
            fatigue and f"F{fatigue}",
            stun and f"St{stun.rounds}",
            victim.find_condition("blood_loss") and "BL",
            victim.find_condition("prone") and "Pr",
        ]
        outcomes.append("dead" if result.is_lethal else "+".join(filter(None, terms)) or "-")
    assert outcomes == EXPECTED_OUTCOMES[column].split()


def test_every_row_leaves_a_character_that_can_be_saved():
    assert len(load_critical_table().rows) == 160
    for seed, row in enumerate(load_critical_table().rows * 3):
        victim = create_victim(armour="All 3") if seed % 3 else Character(name="Blank", profile=Profile(wounds=10))
        apply_critical_row(row.id, victim, Dice(seed))
        assert Character.model_validate_json(victim.model_dump_json()) == victim


def test_running_total_selects_the_row():
    game, victim = create_game(), create_victim()
    apply_damage(game, victim, Hit(damage=5, location="left_leg"))
    assert apply_damage(game, victim, Hit(damage=6, damage_type="R", location="head")).critical_ids == [
        "rending_head_3"
    ]


def test_lost_eye_has_a_lasting_modifier_and_the_second_blinds():
    victim = create_victim()
    game, _ = apply_critical_row("rending_head_4", victim, ScriptedDice(1))
    victim.fatigue = 0
    assert build_target(game, SkillTestRequest("Ballistic Skill", victim)).total == 30
    apply_critical_row("rending_head_4", victim)
    assert not injuries.can_shoot(victim)


def test_lost_limbs_replace_lesser_injuries():
    victim = create_victim()
    apply_critical_row("impact_leg_7", victim)
    apply_critical_row("energy_leg_8", victim)
    apply_critical_row("energy_arm_6", victim)
    assert not victim.find_condition("broken_leg")
    assert injuries.has_halved_movement(victim)
    assert (injuries.can_dodge(victim), injuries.count_usable_hands(victim)) == (False, 1)


def test_halved_characteristics():
    victim = create_victim()
    apply_critical_row("energy_body_8", victim)
    assert (victim.characteristic_damage, victim.profile.characteristics["Fel"]) == ({"S": 20, "T": 20, "Ag": 20}, 20)
    victim = create_victim()
    game, _ = apply_critical_row("energy_arm_5", victim, ScriptedDice(1))
    assert build_target(game, SkillTestRequest("Weapon Skill", victim)).total == 20 - 10


def test_armour_is_damaged_destroyed_and_removed():
    victim = create_victim(armour="All 4")
    game, _ = apply_critical_row("rending_body_2", victim)
    assert (compute_armour_points(game, victim)["body"], victim.can_act) == (3, True)
    apply_critical_row("explosive_body_3", victim)
    apply_critical_row("rending_head_3", victim)
    victim.wounds = 0
    wounds = [apply_damage(game, victim, Hit(damage=6, location=name)).wounds for name in ("body", "head", "left_leg")]
    assert wounds == [2, 2, 0]


def test_results_for_the_caller():
    assert apply_critical_row("impact_arm_1", create_victim())[1].drops_held_item
    assert apply_critical_row("impact_body_6", create_victim())[1].push_metres == 5
    assert apply_critical_row("impact_head_10", create_victim())[1].grants_free_attack
    assert apply_critical_row("explosive_leg_10", create_victim())[1].explosions == [
        Explosion(2, "1d10+2", "I"),
        Explosion(10, "1d10+5", "X", detonates_grenades=True),
    ]
