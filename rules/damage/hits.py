"""The one path of every hit on a character: fields, location, cover, armour, Toughness, Wounds and qualities."""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil

from rules.armour import (
    LOCATIONS,
    ArmourAttack,
    combine_armour_layers,
    format_location,
    get_hit_location,
    get_machine_armour,
    list_wearables,
)
from rules.characters.character import Character
from rules.characters.weapons import has_quality
from rules.crew import Explorer
from rules.damage.conditions import add_condition, apply_lethal_result, get_toughness_bonus, is_dead_or_dying
from rules.damage.criticals import apply_critical_result
from rules.damage.injuries import list_effective_armour_layers
from rules.damage.models import DamageResult, Hit
from rules.damage.reporting import (
    log_character_change,
    log_character_note,
    log_character_roll,
    resolve_resistance_test,
    roll_resistance_test,
)
from rules.damage.rolls import DamageRoll, roll_damage
from rules.dice import Roll
from rules.game import Game
from rules.skills import Modifier

TOXIC_MODIFIER_PER_WOUND, SHOCKING_BONUS_PER_ARMOUR_POINT = -5, 10
CRACK_SHOT_DAMAGE, CRIPPLING_STRIKE_DAMAGE = 2, 4
BIONIC_TOUGHNESS_BONUS, POTENT_TOXINS_MODIFIER = 2, -20
_ANTI_DAEMONIC_QUALITIES = ("Force", "Holy", "Sanctified")


def apply_damage(game: Game, victim: Character, hit: Hit) -> DamageResult:
    """Apply `hit` to `victim`, log it and return the result. A victim who is dead or dying is unaffected."""
    is_body_hit = has_quality(hit.qualities, "Flame") or victim.profile.has_ability("Strange Physiology")
    result = DamageResult(location="body" if is_body_hit else hit.location)
    if is_dead_or_dying(victim):
        return result
    if not (hit.ignores_armour or hit.ignores_fields) and _roll_force_field(game, victim):
        result.stopped_by_field = True
        return result
    wounds = compute_wounds(game, victim, hit, result)
    add_wounds(game, victim, wounds, hit, result)
    if not is_dead_or_dying(victim):
        _apply_qualities(game, victim, hit, result)
        if _is_poisonous(hit, result):
            apply_poison(game, victim, hit, result)
    result.is_lethal = is_dead_or_dying(victim)
    return result


def _roll_force_field(game: Game, victim: Character) -> bool:
    fields = [(field, entity) for entity in list_wearables(game, victim) if (field := entity.get_force_field())]
    if not fields:
        return False
    field, entity = max(fields, key=lambda pair: pair[0].rating)
    roll = game.dice.roll_formula("1d100")
    is_stopped = roll.total <= field.rating
    outcome = "stops the hit" if is_stopped else "does not stop the hit"
    if roll.total <= field.overload_threshold:
        entity.overload_force_field()
        outcome += ", and overloads"
    log_character_roll(game, victim, f"{field.name} ({field.rating} or less)", roll, outcome)
    return is_stopped


def _has_natural_weapon_trait(hit: Hit, trait: str) -> bool:
    return bool(hit.is_natural_weapon and hit.attacker and hit.attacker.profile.has_ability(trait))


def compute_wounds(game: Game, victim: Character, hit: Hit, result: DamageResult) -> int:
    """Log and return the damage of `hit` after its reductions, and set the location and armour of `result`."""
    damage = hit.damage if isinstance(hit.damage, DamageRoll) else roll_damage(game.dice, hit.damage)
    total = damage.total + hit.extra_damage
    ignores_daemonic = (
        hit.ignores_daemonic
        or any(has_quality(hit.qualities, quality) for quality in _ANTI_DAEMONIC_QUALITIES)
        or bool(hit.attacker and hit.attacker.profile.has_ability("Daemonic"))
    )
    toughness_bonus = 0 if hit.ignores_toughness else get_toughness_bonus(victim, ignores_daemonic=ignores_daemonic)
    reductions = {"Toughness Bonus": toughness_bonus}
    if not hit.ignores_armour:
        reductions |= _compute_protection(game, victim, hit, total, result)
    elif hit.is_fire:
        reductions["armour"] = get_machine_armour(victim)
    result.has_penetrated = total > sum(reductions.values()) - toughness_bonus
    if not hit.ignores_toughness and any(
        result.location in entity.list_bionic_locations() for entity in list_wearables(game, victim)
    ):
        reductions["for bionics"] = BIONIC_TOUGHNESS_BONUS
    wounds = max(0, total - sum(reductions.values()))
    reductions_text = " and ".join(f"{points} {name}" for name, points in reductions.items() if points)
    notes = [*damage.notes, *([f"{hit.extra_damage:+} more"] if hit.extra_damage else [])]
    outcome = ", ".join(filter(None, (*notes, reductions_text and f"{wounds} after {reductions_text}")))
    label = f"Damage to the {format_location(result.location)}" if result.location else "Damage"
    log_character_roll(game, victim, label, damage.roll, outcome)
    if not (wounds or isinstance(victim, Explorer)) and total:
        log_character_note(game, victim, "The hit does no damage")
    return wounds


def _compute_protection(game: Game, victim: Character, hit: Hit, total: int, result: DamageResult) -> dict[str, int]:
    """Return the Armour Points of `victim`'s armour and cover against `hit`. Penetration is spent on cover first."""
    is_warp_weapon = has_quality(hit.qualities, "Warp Weapon") or _has_natural_weapon_trait(hit, "Warp Weapon")
    layers = list_effective_armour_layers(game, victim)
    cover = 0 if has_quality(hit.qualities, "Flame") else hit.cover
    is_primitive = has_quality(hit.qualities, "Primitive")
    attack = ArmourAttack(hit.penetration, is_primitive, hit.doubles_armour, hit.is_indirect_blast, hit.is_first_attack)
    if result.location is None:
        distinct_points = {
            (combine_armour_layers(layers, location), combine_armour_layers(layers, location, attack))
            for location in LOCATIONS
        }
        if cover or len(distinct_points) > 1:
            result.location = get_hit_location(game.dice.roll_die(100))
    location = result.location or "body"
    result.armour_points = combine_armour_layers(layers, location)
    cover *= location in hit.covered_locations
    cover_points = max(0, cover - hit.penetration)
    result.cover_damaged = cover > 0 and total > cover_points
    attack = attack._replace(penetration=max(0, hit.penetration - cover))
    armour_points = int(combine_armour_layers(layers, location, attack) * hit.armour_factor)
    return {"armour": 0 if is_warp_weapon else armour_points, "cover": cover_points}


def add_wounds(
    game: Game,
    victim: Character,
    wounds: int,
    hit: Hit | None = None,
    result: DamageResult | None = None,
    roll: Roll | None = None,
) -> DamageResult:
    """Add `wounds`, which no longer have any reduction, and apply the Critical Damage that they cause.

    `hit` gives the damage type and talents, and defaults to Impact outside a fight. `result` is updated and returned.
    """
    hit = hit or Hit(damage=wounds, in_fight=False)
    result = result or DamageResult(location=hit.location)
    reasons = [hit.source] if hit.source else []
    remaining_wounds = max(0, victim.profile.wounds - victim.wounds)
    critical_damage = max(0, wounds - remaining_wounds) if victim.profile.wounds else 0
    if critical_damage:
        talent, bonus = (
            ("Crippling Strike", CRIPPLING_STRIKE_DAMAGE) if hit.is_melee else ("Crack Shot", CRACK_SHOT_DAMAGE)
        )
        if hit.attacker and hit.attacker.profile.has_ability(talent):
            critical_damage += bonus
            reasons.append(f"{talent} +{bonus}")
        if victim.profile.has_ability("True Grit"):
            critical_damage = ceil(critical_damage / 2)
            reasons.append("True Grit halves the Critical Damage")
        for entity in list_wearables(game, victim):
            critical_damage -= entity.absorb_critical_damage(game, result.location or "body", critical_damage)
        wounds = remaining_wounds + critical_damage
    victim.wounds = log_character_change(
        game, victim, "Wounds taken", victim.wounds, victim.wounds + wounds, roll=roll, reason=", ".join(reasons)
    )
    result.wounds += wounds
    result.critical_damage += critical_damage
    is_depleted = bool(wounds) and 0 < victim.profile.wounds <= victim.wounds
    if (is_depleted and victim.profile.has_ability("Strange Physiology")) or (
        critical_damage and hit.is_minor_foe and not isinstance(victim, Explorer)
    ):
        apply_lethal_result(game, victim)
    elif critical_damage and not is_dead_or_dying(victim):
        apply_critical_result(game, victim, hit, result)
    elif wounds and not isinstance(victim, Explorer):
        log_character_note(game, victim, "Wounded")
    result.is_lethal = is_dead_or_dying(victim)
    return result


def _apply_qualities(game: Game, victim: Character, hit: Hit, result: DamageResult) -> None:
    wounds = result.wounds
    if has_quality(hit.qualities, "Snare") and not roll_resistance_test(game, victim, "Agility"):
        add_condition(game, victim, "snared")
    if not wounds:
        return
    if has_quality(hit.qualities, "Shocking"):
        modifier = Modifier("armour", SHOCKING_BONUS_PER_ARMOUR_POINT * result.armour_points)
        if not roll_resistance_test(game, victim, "Toughness", [modifier]):
            add_condition(game, victim, "stunned", rounds=ceil(wounds / 2))
    if has_quality(hit.qualities, "Flame") and not roll_resistance_test(game, victim, "Agility", tags=["fire"]):
        add_condition(game, victim, "on_fire")


def _is_poisonous(hit: Hit, result: DamageResult) -> bool:
    is_delivered = result.wounds or (result.has_penetrated and _has_natural_weapon_trait(hit, "Deadly Touch"))
    is_venomous = _has_natural_weapon_trait(hit, "Toxic") and not _has_natural_weapon_trait(hit, "Poisonous Presence")
    return bool(is_delivered) and (is_venomous or has_quality(hit.qualities, "Toxic"))


def apply_poison(game: Game, victim: Character, hit: Hit, result: DamageResult, tags: Sequence[str] = ()) -> None:
    """Roll `victim`'s test against the poison of `hit`, with the extra `tags`, and add its damage to `result`."""
    if victim.profile.has_ability("Daemonic"):
        return
    is_toxic_weapon, is_potent = has_quality(hit.qualities, "Toxic"), _has_natural_weapon_trait(hit, "Potent Toxins")
    modifiers = [
        Modifier("Toxic", TOXIC_MODIFIER_PER_WOUND * result.wounds * is_toxic_weapon),
        Modifier("Potent Toxins", POTENT_TOXINS_MODIFIER * is_potent),
    ]
    test = resolve_resistance_test(game, victim, "Toughness", modifiers, ["poison", *tags])
    result.was_exposed_to_poison = test.roll is not None
    if not test.passed:
        poison = replace(
            hit, damage=roll_damage(game.dice, "1d10"), extra_damage=test.degrees * is_potent, damage_type="I",
            qualities=(), attacker=None, ignores_armour=True, ignores_toughness=is_toxic_weapon, source="poison",
        )  # fmt: skip
        add_wounds(game, victim, compute_wounds(game, victim, poison, result), poison, result)
