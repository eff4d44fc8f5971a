"""Hits that cause a condition instead of rolled damage: the Stun action and special grenades."""

from rules.armour import combine_armour_layers
from rules.damage.conditions import add_condition, add_fatigue, get_toughness_bonus
from rules.damage.injuries import list_effective_armour_layers
from rules.damage.models import Hit
from rules.damage.rolls import roll_damage
from rules.fight.context import Combatant, FightContext
from rules.fight.hits import apply_hit
from rules.fight.models import Attack
from rules.fight.weapons import FightWeapon
from rules.health.fear import roll_hallucination
from rules.skills import Modifier


def apply_special_hit(
    ctx: FightContext, attacker: Combatant, victim: Combatant, weapon: FightWeapon, attack: Attack
) -> bool:
    """Apply `attack` if it is a special hit, and return whether it was."""
    game, character, tags = ctx.game, victim.character, weapon.tags
    if attack.action == "stun":
        _apply_stun_action(ctx, attacker, victim, weapon)
    elif "stuns" in tags:
        if not ctx.roll_test(victim, "Toughness").passed:
            add_condition(game, character, "stunned", rounds=game.dice.roll_die(5))
    elif "blinds" in tags:
        if not victim.find_item("flash-proof") and not (result := ctx.roll_test(victim, "Toughness")).passed:
            add_condition(game, character, "blinded", rounds=max(1, result.degrees))
    elif "hallucinogen" in tags:
        modifiers = [Modifier("Hallucinogen", -10)]
        if not (victim.find_item("gas-proof") or ctx.roll_test(victim, "Toughness", modifiers, ["gas"]).passed):
            roll_hallucination(game, character)
    elif "graviton" in tags:
        if not ctx.roll_test(victim, "Strength", [Modifier("Graviton", -30)]).passed:
            add_condition(game, character, "prone")
            apply_hit(ctx, victim, Hit(damage=roll_damage(game.dice, "1d5"), source=weapon.name), attacker)
    else:
        return "plants-only" in tags
    return True


def _apply_stun_action(ctx: FightContext, attacker: Combatant, victim: Combatant, weapon: FightWeapon) -> None:
    game = ctx.game
    armour_points = combine_armour_layers(list_effective_armour_layers(game, victim.character), "head")
    resistance = get_toughness_bonus(victim.character) + armour_points * (1 + weapon.has_quality("Primitive"))
    margin = game.dice.roll_die(10) + attacker.get_bonus("S") - game.dice.roll_die(10) - resistance
    if margin < 0:
        ctx.log_note(victim, "Is not Stunned")
        return
    add_condition(game, victim.character, "stunned", rounds=max(1, margin))
    add_fatigue(game, victim.character, 1, reason="Stun", in_fight=True)
