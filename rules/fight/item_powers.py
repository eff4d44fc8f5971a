"""What the miracles, constructions, curses and quirks of items do in a fight, other than modify a roll."""

from rules.armour import reduce_armour_points
from rules.damage.conditions import add_condition, damage_characteristic, remove_condition
from rules.damage.hits import add_wounds
from rules.damage.models import DamageResult, Hit
from rules.fight import weapons
from rules.fight.context import Combatant, FightContext
from rules.fight.weapons import FightWeapon
from rules.health.tracks import change_track
from rules.treasure.item_use import is_power_available
from rules.treasure.models import TreasureItem
from rules.treasure.tables import SessionPowerId


def get_fear_rating(ctx: FightContext, combatant: Combatant) -> int:
    """Return the Fear rating of `combatant`, with Mindkiller armour and a held Imposing weapon; 0 if it has none."""
    rating = max(combatant.character.profile.get_rating("Fear"), combatant.state.has_gained_fear)
    held_weapons = weapons.list_held_weapons(ctx, combatant) if rating and combatant.explorer else []
    return min(4, rating + max((weapon.combat.get("fear", 0) for weapon in held_weapons), default=0))


def list_available_powers(combatant: Combatant, power_id: SessionPowerId) -> list[TreasureItem]:
    """Return the equipped items whose once-a-session power `power_id` is unused."""
    return [item for item, _ in combatant.equipment if is_power_available(combatant.game, item, power_id)]


def apply_weapon_frenzy(ctx: FightContext, combatant: Combatant) -> None:
    """Start a Frenzy if `combatant` holds a Bloodlust weapon that has not killed since it was drawn."""
    held_weapons = weapons.list_held_weapons(ctx, combatant) if combatant.find_item("causes-frenzy") else []
    for weapon in held_weapons:
        is_active = "causes-frenzy" in weapon.tags and not weapons.get_weapon_state(combatant, weapon).is_sated
        if is_active and not combatant.has_condition("frenzied"):
            ctx.log_note(combatant, f"{weapon.name} starts a Frenzy, which lasts until it kills")
            add_condition(ctx.game, combatant.character, "frenzied")


def trade_wounds_for_damage(ctx: FightContext, actor: Combatant) -> None:
    """Inflict 1d5 damage on `actor`, and add twice as much to its next attack of this turn."""
    roll = ctx.game.dice.roll_formula("1d5")
    ctx.fight.turn.damage_bonus = 2 * roll.total
    ctx.log_note(actor, f"Overexerts for +{2 * roll.total} damage")
    add_wounds(ctx.game, actor.character, roll.total, Hit(damage=roll.total, source="overexertion"), roll=roll)


def refill_drained_clip(ctx: FightContext, combatant: Combatant) -> None:
    """Refill each empty Death-Dream weapon of `combatant`, for 1d10 Insanity."""
    for item, profile in combatant.equipment:
        if "drains-willpower" in profile.tags and item.rounds_in_clip == 0 and combatant.explorer:
            item.rounds_in_clip, roll = None, ctx.game.dice.roll_formula("1d10")
            change_track(ctx.game, combatant.explorer, "insanity", roll.total, roll, reason=f"{item.name} refills")


def apply_item_hit_effects(
    ctx: FightContext, attacker: Combatant, victim: Combatant, weapon: FightWeapon, result: DamageResult
) -> None:
    """Apply what `weapon`, and the armour of both combatants, add to a hit that no field stopped."""
    game, tags = ctx.game, weapon.tags
    if result.is_lethal:
        if (item := attacker.find_item("fear-on-kill")) and not attacker.state.has_gained_fear:
            attacker.state.has_gained_fear = True
            ctx.log_note(attacker, f"Causes Fear (1) for the rest of the fight, because of {item.name}")
        if "causes-frenzy" in tags:
            weapons.edit_weapon_state(attacker, weapon).is_sated = True
            remove_condition(game, attacker.character, "frenzied")
        return
    if "strips-armour" in tags and result.armour_points:
        reduce_armour_points(game, victim.character, result.location or "body", 1)
        ctx.log_note(victim, f"{weapon.name} strips 1 Armour Point")
    armour = victim.find_item("degrades-weapons") if weapon.is_melee and weapon.hand_count else None
    if armour and result.location in armour.get_profile().armour and "unbreakable" not in tags:
        weapons.edit_weapon_state(attacker, weapon).damage_lost += 1
        ctx.log_note(attacker, f"{weapon.name} corrodes, and loses 1 Damage")
    is_mental_attack = result.wounds and {"drains-willpower", "inflicts-insanity"} & tags
    if not is_mental_attack or ctx.roll_test(victim, "Willpower").passed:
        return
    if "drains-willpower" in tags and weapon.item:
        roll, weapon.item.rounds_in_clip = game.dice.roll_formula("1d10"), None
        damage_characteristic(game, victim.character, "WP", roll.total, roll=roll, reason=weapon.name)
        ctx.log_note(attacker, f"{weapon.name} drains Willpower, and refills its clip")
        return
    roll = game.dice.roll_formula("1d5")
    if victim.explorer:
        change_track(game, victim.explorer, "insanity", roll.total, roll, reason=weapon.name)
    else:  # a foe has no Insanity track
        ctx.log_note(victim, f"Gains {roll.total} Insanity")
