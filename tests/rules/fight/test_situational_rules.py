"""Attack rules that depend on a talent or on another combatant's state."""

from rules.damage.conditions import add_condition
from rules.fight import weapons
from rules.fight.modifiers import list_attack_modifiers
from rules.fight.movement import engage_combatants
from tests.support.fights import Duel


def get_shot_modifiers(duel):
    ctx = duel.ctx
    attacker = ctx.combatants[1]
    weapon = weapons.get_selected_weapon(ctx, attacker)
    modifiers = list_attack_modifiers(ctx, attacker, ctx.combatants[2], weapon, "attack")
    return {modifier.reason: modifier.value for modifier in modifiers}


def test_blind_fighting_halves_fog_penalty():
    duel = Duel("Lasgun", talents=["Blind Fighting"])
    duel.fight.environment = ["fog"]
    assert get_shot_modifiers(duel)["Fog or smoke"] == -10


def test_unaware_combatant_waives_penalty_for_shooting_into_melee():
    duel = Duel("Lasgun", foe_count=2)
    engage_combatants(duel.ctx.combatants[2], duel.ctx.combatants[3])
    assert get_shot_modifiers(duel)["Into melee"] == -20
    duel.get_state(3).surprised = True
    assert "Into melee" not in get_shot_modifiers(duel)


def test_tearing_applies_to_both_rolls_against_helpless_target():
    duel = Duel("Chainsword", distance=1)
    add_condition(duel.game, duel.foe, "snared")
    duel.perform("attack", 50, 1, 4, 2, 6)
    assert duel.foe.wounds == (4 + 5) + (6 + 5) - 3


def test_broodlord_kiss_infects_explorer_who_fails_toughness():
    duel = Duel(distance=1)
    duel.foe.profile.talents = ["Genestealer's Kiss", "Hypnotic Gaze"]
    add_condition(duel.game, duel.explorer, "snared")
    duel.perform("kiss", 21, 3, 4, actor=2)
    assert duel.explorer.find_condition("broodlord_host")
