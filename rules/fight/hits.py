"""The damage of an attack that has hit: locations, Righteous Fury and the consequences for the fight."""

from collections.abc import Sequence
from dataclasses import replace

from rules.armour import Location, format_location, get_hit_location
from rules.damage.conditions import add_condition, add_fatigue, get_toughness_bonus, is_dead_or_dying
from rules.damage.hits import apply_damage
from rules.damage.models import DamageResult, Hit
from rules.damage.rolls import DamageRoll, roll_damage
from rules.fight import item_powers, natures, weapons
from rules.fight.context import Combatant, FightContext
from rules.fight.models import Attack
from rules.fight.modifiers import BURST_ACTIONS
from rules.fight.movement import get_direction, set_position
from rules.fight.weapons import FightWeapon
from rules.log_events import RollEvent
from rules.skill_tests import SkillTestRequest, resolve_test

MAX_FURY_ROLLS = 10
EXTRA_HIT_DISTANCE = 2
_FOLLOWING_AREAS = {
    "head": ("head", "arm", "body", "arm", "body"),
    "arm": ("arm", "body", "head", "body", "arm"),
    "body": ("body", "arm", "head", "arm", "body"),
    "leg": ("leg", "body", "arm", "head", "body"),
}
_LOCATIONS_BY_AREA: dict[str, tuple[Location, Location]] = {
    "head": ("head", "head"),
    "body": ("body", "body"),
    "arm": ("right_arm", "left_arm"),
    "leg": ("right_leg", "left_leg"),
}


def reverse_digits(roll: int) -> int:
    """Return the d100 `roll` with its digits swapped: 37 gives 73, 10 gives 1 and 100 gives 100."""
    return roll % 10 * 10 + roll % 100 // 10 or 100


def get_following_location(first_location: Location, hit_index: int) -> Location:
    """Return the location of the hit `hit_index`, counted from 0, of an attack that first hit `first_location`."""
    if not hit_index:
        return first_location
    area = _FOLLOWING_AREAS[first_location.rpartition("_")[2]][min(hit_index - 1, 4)]
    return _LOCATIONS_BY_AREA[area][first_location.startswith("left")]


def _get_first_location(ctx: FightContext, attacker: Combatant, weapon: FightWeapon, attack: Attack) -> Location:
    if attack.location or weapon.has_quality("Flame"):
        return attack.location or "body"
    if attack.blast_centre is not None or not attack.roll:
        return get_hit_location(ctx.game.dice.roll_die(100))
    if weapon.is_melee and attacker.has_ability("Sure Strike") and get_hit_location(attack.roll) == "head":
        return "head"
    return get_hit_location(reverse_digits(attack.roll))


def apply_attack_hits(ctx: FightContext, attacker: Combatant, victim: Combatant, attack: Attack) -> bool:
    """Apply the hits of `attack`, and return whether a critical result grants a free attack.

    Once an NPC `victim` is down, a burst's remaining hits pass to an NPC within 2 m that has no more cover.
    """
    weapon = weapons.require_attack_weapon(ctx, attacker, attack.weapon)
    first_location, grants_free_attack = _get_first_location(ctx, attacker, weapon, attack), False
    for hit_index in range(attack.hit_count):
        ctx.game.checkpoint()
        if hit_index and not victim.is_active:
            neighbours = (
                other
                for other in ctx.list_allies(victim)
                if other.get_distance(victim) <= EXTRA_HIT_DISTANCE and other.state.cover <= victim.state.cover
            )
            neighbour = next((other for other in neighbours if not other.explorer), None)
            if attack.action not in BURST_ACTIONS or neighbour is None:
                break
            victim = neighbour
            ctx.log_interaction(attacker, victim, "The rest of the burst", "hit")
        is_second_weapon = bool(hit_index and attack.second_weapon)
        if is_second_weapon:
            weapon = weapons.require_attack_weapon(ctx, attacker, attack.second_weapon)
        location = first_location if is_second_weapon else get_following_location(first_location, hit_index)
        hit = _build_hit(ctx, attacker, victim, weapon, attack, hit_index)
        result = apply_hit(ctx, victim, replace(hit, location=location, ignores_toughness=is_second_weapon), attacker)
        grants_free_attack |= result.grants_free_attack
        _apply_weapon_specials(ctx, victim, weapon, attack, result)
        if not (result.stopped_by_field or victim.has_condition("incorporeal")):
            item_powers.apply_item_hit_effects(ctx, attacker, victim, weapon, result)
            natures.apply_delirium(ctx, attacker, victim, result)
        if weapon.is_melee:
            _shock_attacker(ctx, attacker, victim)
    return grants_free_attack


def _shock_attacker(ctx: FightContext, attacker: Combatant, wearer: Combatant) -> None:
    item = wearer.find_item("shocks-attackers")
    if item and attacker.is_active and not ctx.roll_test(attacker, "Agility").passed:
        ctx.log_note(attacker, f"Is shocked by {item.name}")
        damage = roll_damage(ctx.game.dice, "1d5+2")
        apply_hit(ctx, attacker, Hit(damage=damage, damage_type="E", qualities=["Shocking"], source=item.name))


def roll_attack_damage(
    ctx: FightContext, attacker: Combatant, victim: Combatant, weapon: FightWeapon, attack: Attack, hit_index: int = 0
) -> DamageRoll:
    """Roll the damage of the hit `hit_index` of `attack`, before Righteous Fury."""
    state, profile = weapons.get_weapon_state(attacker, weapon), weapon.profile
    is_aimed_shot = attack.aim_bonus and weapon.weapon_class == "Basic" and attack.action not in BURST_ACTIONS
    accurate_dice = min(2, attack.degrees // 2) if is_aimed_shot and weapon.has_quality("Accurate") else 0
    extra_dice = state.maximal + accurate_dice
    formula = profile.damage + f"+{extra_dice}d10" * bool(extra_dice)
    bonus = 3 * (attack.action == "charge" and attacker.has_ability("Brutal Charge")) - state.damage_lost
    bonus += natures.get_overbearing_bonus(attacker, victim, weapon, attack.action)
    bonus += 0 if hit_index else attack.damage_bonus
    return roll_damage(
        ctx.game.dice, formula, profile.qualities, bonus=bonus, degrees=0 if hit_index else attack.degrees
    )


def _build_hit(
    ctx: FightContext, attacker: Combatant, victim: Combatant, weapon: FightWeapon, attack: Attack, hit_index: int
) -> Hit:
    profile, is_maximal = weapon.profile, weapons.get_weapon_state(attacker, weapon).maximal
    damage = None if hit_index else attack.first_damage
    damage = damage or roll_attack_damage(ctx, attacker, victim, weapon, attack, hit_index)
    armour_factor = 0.5 if natures.is_deadly_ambush(attacker, victim) else 1
    extra_damage, ten_count = 0, _count_fury_dice(weapon, damage)
    if weapon.is_melee and victim.is_helpless:
        second_roll = _roll_extra_damage(ctx, attacker, weapon, "Helpless target", profile.qualities)
        extra_damage, ten_count = second_roll.total, ten_count + _count_fury_dice(weapon, second_roll)
    if ten_count and _confirm_fury(ctx, attacker, weapon, attack, is_automatic=victim.is_helpless and ten_count > 1):
        armour_factor *= "fury-ignores-armour" not in weapon.tags
        for _ in range(MAX_FURY_ROLLS):
            fury_roll = _roll_extra_damage(ctx, attacker, weapon, "Righteous Fury")
            extra_damage += fury_roll.total
            if not _count_fury_dice(weapon, fury_roll):
                break
    if weapon.has_quality("Flame") and damage.has_natural_nine and "never-jams" not in weapon.tags:
        weapons.jam_weapon(ctx, attacker, weapon)
    if attacker.explorer and not victim.explorer:  # `apply_damage` logs a foe's reductions, so its roll is secret
        ctx.game.log_events(RollEvent(what="Damage", roll=damage.roll, who=attacker.explorer.id))
    is_first_attack = "attacked" not in victim.state.used_this_round
    victim.state.used_this_round += ["attacked"] * is_first_attack
    cover = victim.state.cover and victim.state.cover + victim.has_ability("Last Man Standing")
    return Hit(
        damage=damage,
        extra_damage=extra_damage,
        damage_type=profile.damage_type,
        penetration=profile.penetration
        + 2 * is_maximal
        + natures.get_overbearing_bonus(attacker, victim, weapon, attack.action),
        armour_factor=armour_factor,
        ignores_fields="bypasses-fields" in weapon.tags and attack.degrees >= 3,
        qualities=profile.qualities,
        cover=0 if weapon.is_melee else cover,
        attacker=attacker.character,
        is_melee=weapon.is_melee,
        is_natural_weapon=weapon.is_natural,
        doubles_armour=weapon.has_quality("Scatter") and attacker.get_distance(victim) > 2 * weapon.range,
        is_indirect_blast=attack.blast_centre is not None and attack.blast_centre != victim.state.position,
        is_first_attack=is_first_attack,
        source=weapon.name,
    )


def _count_fury_dice(weapon: FightWeapon, damage: DamageRoll) -> int:
    """Return the dice of `damage` that can cause Righteous Fury. A Potent weapon also counts a natural 9."""
    return damage.natural_ten_count + (damage.has_natural_nine and weapon.combat.get("fury_threshold", 0) < 0)


def _roll_extra_damage(
    ctx: FightContext, attacker: Combatant, weapon: FightWeapon, label: str, qualities: Sequence[str] = ()
) -> DamageRoll:
    damage = roll_damage(ctx.game.dice, weapon.profile.damage, qualities)
    if attacker.explorer:
        ctx.game.log_events(RollEvent(what=label, roll=damage.roll, who=attacker.explorer.id))
    else:
        ctx.log_note(attacker, f"{label} adds {damage.total} damage")
    return damage


def _confirm_fury(
    ctx: FightContext, attacker: Combatant, weapon: FightWeapon, attack: Attack, *, is_automatic: bool
) -> bool:
    """Repeat the attack roll, and return whether it hits."""
    request = SkillTestRequest(
        weapon.skill,
        attacker.character,
        attack.target_number or attacker.get_base_target(weapon.skill),
        secret=not attacker.explorer,
        uses_providers=False,
        reason="to confirm Righteous Fury",
    )
    return is_automatic or resolve_test(ctx.game, request).passed


def _apply_weapon_specials(
    ctx: FightContext, victim: Combatant, weapon: FightWeapon, attack: Attack, result: DamageResult
) -> None:
    game, character = ctx.game, victim.character
    if is_dead_or_dying(character) or result.stopped_by_field or victim.has_condition("incorporeal"):
        return
    if "causes-blood-loss" in weapon.tags and attack.degrees >= 3:
        add_condition(game, character, "blood_loss")
    if weapon.is_unarmed and not weapon.is_natural and result.wounds >= max(1, get_toughness_bonus(character)):
        add_fatigue(game, character, 1, reason="unarmed blow", in_fight=True)


def apply_hit(ctx: FightContext, victim: Combatant, hit: Hit, attacker: Combatant | None = None) -> DamageResult:
    """Apply `hit` through `apply_damage`, then its effects on cover, weapons, position and bystanders."""
    is_warp_attack = hit.ignores_daemonic or any(name in {"Force", "Warp Weapon"} for name in hit.qualities)
    if victim.has_condition("incorporeal") and not is_warp_attack:
        ctx.log_note(victim, "The hit passes through")
        return DamageResult()
    result = apply_damage(ctx.game, victim.character, replace(hit, is_minor_foe=victim.state.minor))
    victim.state.cover = max(0, victim.state.cover - result.cover_damaged)
    if result.wounds:
        victim.state.was_hurt = True
        natures.review_vanisher(victim, result.wounds)
        ctx.fight.turn.has_dealt_damage |= attacker is ctx.actor
    if attacker and result.is_lethal and attacker.has_ability("Feeding"):
        attacker.character.wounds = max(0, attacker.character.wounds - ctx.game.dice.roll_die(5))
        ctx.log_note(attacker, "Feeds on the kill and heals")
    apply_damage_consequences(ctx, victim, result, attacker)
    return result


def apply_damage_consequences(
    ctx: FightContext, victim: Combatant, result: DamageResult, attacker: Combatant | None = None
) -> None:
    """Apply the parts of `result` that `apply_damage` leaves to its caller."""
    held_weapon = (
        weapons.get_selected_weapon(ctx, victim) if result.drops_held_item or result.destroys_held_item else None
    )
    if held_weapon and held_weapon.hand_count and not result.is_lethal:
        (weapons.destroy_weapon if result.destroys_held_item else weapons.drop_weapon)(ctx, victim, held_weapon)
    if result.push_metres and attacker:
        set_position(ctx, victim, victim.state.position + result.push_metres * get_direction(attacker, victim))
    for explosion in result.explosions:
        if explosion.detonates_grenades and all(weapon.is_melee for weapon in weapons.list_weapons(ctx, victim)):
            continue  # it carries no ammunition
        for bystander in ctx.list_active():
            if bystander is not victim and bystander.get_distance(victim) <= explosion.radius:
                damage = roll_damage(ctx.game.dice, explosion.damage)
                apply_hit(ctx, bystander, Hit(damage=damage, damage_type=explosion.damage_type, source="explosion"))


def format_hit_summary(attack: Attack) -> str:
    """Return "hit", "hit to the Head" for a Called Shot, or "3 hits"."""
    if attack.hit_count > 1:
        return f"{attack.hit_count} hits"
    return f"hit to the {format_location(attack.location)}" if attack.location else "hit"
