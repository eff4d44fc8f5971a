"""The Bestial Natures and weapon rules of native species that act in a fight (Stars of Inequity, pages 34-39)."""

from rules.damage.conditions import get_toughness_bonus
from rules.damage.hits import apply_poison
from rules.damage.models import DamageResult, Hit
from rules.fight.context import Combatant, FightContext
from rules.fight.movement import get_size_step
from rules.fight.weapons import FightWeapon
from rules.health.fear import roll_hallucination
from rules.health.tracks import change_track
from rules.skills import Modifier

FUME_RADIUS, LONG_DIVE_DISTANCE = 10, 100


def is_deadly_ambush(attacker: Combatant, target: Combatant) -> bool:
    return (target.state.surprised or attacker.state.ambushing) and attacker.has_ability("Deadly Ambusher")


def get_overbearing_bonus(attacker: Combatant, target: Combatant, weapon: FightWeapon, action_id: str) -> int:
    """Return what Overbearing adds to both the Damage and the Penetration of `weapon`."""
    size_difference = max(0, get_size_step(attacker) - get_size_step(target))
    return weapon.has_quality("Overbearing") * size_difference * (2 if action_id == "charge" else 1)


def get_dive_bonuses(attacker: Combatant, distance: int) -> tuple[Modifier, int]:
    """Return the attack modifier and damage that a Doom Diver adds to an ordinary Charge of `distance` metres."""
    multiplier = attacker.has_ability("Doom Diver") * (2 if distance > LONG_DIVE_DISTANCE else 1)
    return Modifier("Doom Diver", 10 * multiplier), 3 * multiplier


def review_vanisher(victim: Combatant, wounds: int) -> None:
    """Mark a Vanisher to escape if the hit of `wounds` exceeded its Toughness Bonus or left under half its Wounds."""
    character = victim.character
    if wounds and victim.has_ability("Vanisher") and not victim.explorer:
        is_severe = wounds > get_toughness_bonus(character) or 2 * character.wounds > character.profile.wounds
        victim.state.is_vanishing |= is_severe


def apply_delirium(ctx: FightContext, attacker: Combatant, victim: Combatant, result: DamageResult) -> None:
    if not (result.was_exposed_to_poison and attacker.has_ability("Delirium Bringer") and victim.is_active):
        return
    if not (test := ctx.roll_test(victim, "Toughness", tags=["poison"])).passed:
        roll_hallucination(ctx.game, victim.character)
        if victim.explorer and test.degrees >= 2:
            change_track(ctx.game, victim.explorer, "insanity", test.degrees // 2, reason="delirium")


def apply_fumes(ctx: FightContext, actor: Combatant) -> None:
    """Poison `actor`, once, if an opponent with Poisonous Presence is within FUME_RADIUS."""
    for other in ctx.list_opponents(actor):
        if other.has_ability("Poisonous Presence") and actor.get_distance(other) <= FUME_RADIUS:
            ctx.log_interaction(other, actor, "Poisonous fumes", "inhaled")
            hit = Hit(damage=0, attacker=other.character, is_natural_weapon=True, is_minor_foe=actor.state.minor)
            apply_poison(ctx.game, actor.character, hit, result := DamageResult(location="body"), ["gas"])
            apply_delirium(ctx, other, actor, result)
            return
