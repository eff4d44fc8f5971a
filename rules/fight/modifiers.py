"""The terms of attack rolls and Reactions."""

from collections.abc import Iterator

from rules.fight.context import Combatant, FightContext
from rules.fight.movement import get_size_step
from rules.fight.tables import load_action_table
from rules.fight.weapons import FightWeapon, is_trained
from rules.skills import Modifier

POINT_BLANK_DISTANCE, MAX_RANGE_MULTIPLE = 2, 4
SEMI_AUTO_ACTIONS = ("semi_auto", "moving_semi_auto")
FULL_AUTO_ACTIONS = ("full_auto", "moving_full_auto")
BURST_ACTIONS = (*SEMI_AUTO_ACTIONS, *FULL_AUTO_ACTIONS, "suppress")
_NEXT_RANGE_BAND = {30: 10, 10: 0, 0: -10, -10: -30, -30: -30}  # by the modifier of a band
_PARRY_MODIFIERS = {"Balanced": 10, "Unbalanced": -10, "Defensive": 15}
_SIGHTLESS_SENSES = ("Unnatural Senses", "Sonar Sense")


def get_range_modifier(distance: int, weapon_range: int) -> Modifier:
    """Return the range band of `distance` metres for a weapon whose Range is `weapon_range`."""
    if distance <= POINT_BLANK_DISTANCE:
        return Modifier("Point Blank", 30)
    if distance * 2 < weapon_range:
        return Modifier("Short range", 10)
    if distance > 3 * weapon_range:
        return Modifier("Extreme range", -30)
    return Modifier("Long range", -10) if distance > 2 * weapon_range else Modifier("Normal range", 0)


def is_unaware(attacker: Combatant, target: Combatant) -> bool:
    return target.state.surprised or attacker.state.ambushing


def is_unbraced(combatant: Combatant, weapon: FightWeapon) -> bool:
    """Return whether `weapon` is Heavy and lacks the bracing that `combatant` needs. A fixed gun needs none."""
    if weapon.weapon_class != "Heavy" or combatant.state.braced or weapon.is_natural or "braced" in weapon.tags:
        return False
    return not any(map(combatant.has_ability, ("Bulging Biceps", "Auto-stabilised")))


def list_attack_modifiers(
    ctx: FightContext, attacker: Combatant, target: Combatant, weapon: FightWeapon, action_id: str, aim_bonus: int = 0
) -> list[Modifier]:
    """Return the situational terms of the attack `action_id`. Providers add those of the attacker's own state."""
    modifiers = [
        _get_action_modifier(attacker, weapon, action_id),
        Modifier("Size", 10 * get_size_step(target)),
    ]
    if aim_bonus and not weapon.has_quality("Inaccurate"):
        modifiers += [Modifier("Aim", aim_bonus), Modifier("Accurate", 10 * weapon.has_quality("Accurate"))]
    modifiers += [
        Modifier("Unaware target", 30 * is_unaware(attacker, target)),
        Modifier("Stunned target", 20 * target.has_condition("stunned")),
        Modifier("Untrained", -20 * (not is_trained(attacker, weapon))),
        Modifier("Weapon quality", weapon.combat.get("attack", 0)),
        Modifier("Weapon Master", 10 * attacker.has_ability("Weapon Master", weapon.weapon_class)),
        Modifier("Hulking armour", 10 * bool(target.find_item("hulking") and not get_size_step(target))),
        Modifier("Unstoppable", 30 * (weapon.has_quality("Overbearing") and attacker.has_ability("Unstoppable"))),
        Modifier(
            "Bloodlust",
            20 * ("ranged-frenzy" in weapon.tags and not weapon.is_melee and attacker.has_condition("frenzied")),
        ),
        Modifier("Foul weather", -20 * ("weather" in ctx.fight.environment)),
    ]
    if weapon.is_melee:
        modifiers += _iter_melee_modifiers(ctx, attacker, target, weapon)
    else:
        modifiers += _iter_ranged_modifiers(ctx, attacker, target, weapon, action_id, aim_bonus)
    return [modifier for modifier in modifiers if modifier.value]


def _get_action_modifier(attacker: Combatant, weapon: FightWeapon, action_id: str) -> Modifier:
    row = load_action_table()[action_id]
    value = row.modifier
    if action_id == "charge" and attacker.has_ability("Berserk Charge"):
        value = 20
    elif action_id == "called_shot" and attacker.has_ability("Precise Blow" if weapon.is_melee else "Sharpshooter"):
        value = 0
    elif action_id.startswith("moving_") and attacker.has_ability("Auto-stabilised"):
        value = load_action_table()[action_id.removeprefix("moving_")].modifier
    elif action_id == "called_shot" and not weapon.is_melee and attacker.has_ability("Deadeye Shot"):
        value = -10
    return Modifier(row.name, value)


def _get_darkness_modifier(ctx: FightContext, attacker: Combatant, weapon: FightWeapon, value: int) -> Modifier:
    can_see = "ignores-darkness" in weapon.tags or any(map(attacker.has_ability, ("Dark Sight", *_SIGHTLESS_SENSES)))
    is_dark = "darkness" in ctx.fight.environment and not can_see
    return Modifier("Darkness", value * is_dark // (1 + attacker.has_ability("Blind Fighting")))


def _get_ground_modifier(ctx: FightContext) -> Modifier:
    environment = ctx.fight.environment
    return Modifier("Deep snow or ice", -30) if "snow" in environment else Modifier("Mud", -10 * ("mud" in environment))


def _iter_melee_modifiers(
    ctx: FightContext, attacker: Combatant, target: Combatant, weapon: FightWeapon
) -> Iterator[Modifier]:
    helpers = [other for other in ctx.list_engaged(target) if other is not attacker]
    defender_count = len({target, *ctx.list_engaged(attacker)})
    if (ratio := (1 + len(helpers)) // defender_count) >= 2 and not target.has_ability("Combat Master"):
        yield Modifier("Ganging up", 10 * min(2, ratio - 1))
        if attacker.has_ability("Double Team"):
            yield Modifier("Double Team", 10 + 10 * any(helper.has_ability("Double Team") for helper in helpers))
    hated_groups = ",".join(attacker.character.profile.list_arguments("Hatred")).casefold().split(",")
    stems = filter(None, (group.strip().removesuffix("s") for group in hated_groups))
    yield Modifier("Hatred", 10 * any(stem in target.name.casefold() for stem in stems))
    yield Modifier("Prone target", 10 * target.has_condition("prone"))
    yield Modifier("Running target", 20 * (target.state.stance == "running"))
    yield Modifier("Defensive Stance", -20 * (target.state.stance == "defensive"))
    yield Modifier("Grappled target", 20 * ctx.is_grappling(target))
    yield Modifier("Higher ground", 10 * (attacker.state.high_ground and not target.state.high_ground))
    yield Modifier("Defensive weapon", -10 * weapon.has_quality("Defensive"))
    counts_as_armed = any(map(attacker.has_ability, ("Unarmed Warrior", "Unarmed Master", "Natural Weapons")))
    yield Modifier("Unarmed", -20 * (weapon.is_unarmed and not counts_as_armed and bool(target.state.held_weapons)))
    yield _get_darkness_modifier(ctx, attacker, weapon, -20)
    yield _get_ground_modifier(ctx)


def _iter_ranged_modifiers(
    ctx: FightContext, attacker: Combatant, target: Combatant, weapon: FightWeapon, action_id: str, aim_bonus: int
) -> Iterator[Modifier]:
    distance, is_burst = attacker.get_distance(target), action_id in BURST_ACTIONS
    range_modifier = get_range_modifier(distance, weapon.range)
    if not target.state.has_moved and target.find_item("camouflage"):
        range_modifier = Modifier("Camouflaged target", _NEXT_RANGE_BAND[range_modifier.value])
    ignores_range = attacker.has_ability("Marksman") or (aim_bonus >= 20 and "telescopic" in weapon.tags)
    if not (ctx.list_engaged(attacker) if range_modifier.value > 0 else ignores_range):
        yield range_modifier
    melee = ctx.list_engaged(target)
    if (
        melee
        and attacker not in melee
        and not any(not other.can_act or other.is_helpless or other.state.surprised for other in (target, *melee))
    ):
        yield Modifier("Into melee", -20)
    stance = target.state.stance
    yield Modifier("Prone target", -10 * (target.has_condition("prone") and distance > POINT_BLANK_DISTANCE))
    yield Modifier("Running target", -20 * (stance == "running"))
    yield Modifier("Hard Target", -20 * (stance in {"running", "charging"} and target.has_ability("Hard Target")))
    yield Modifier("Unbraced", -30 * is_unbraced(attacker, weapon))
    yield Modifier("Twin-linked", 20 * weapon.has_quality("Twin-linked"))
    yield Modifier("Sight", weapon.combat.get("burst_attack" if is_burst else "single_shot_attack", 0))
    is_obscured = "fog" in ctx.fight.environment or ctx.fight.round <= ctx.fight.smoke_until_round > 0
    fog_penalty = -10 if attacker.has_ability("Blind Fighting") else -20
    yield Modifier(
        "Fog or smoke", fog_penalty * (is_obscured and not any(map(attacker.has_ability, _SIGHTLESS_SENSES)))
    )
    yield _get_darkness_modifier(ctx, attacker, weapon, -30)


def list_reaction_modifiers(ctx: FightContext, defender: Combatant, parry_weapon: FightWeapon | None) -> list[Modifier]:
    """Return the terms of a Parry with `parry_weapon`, or of a Dodge if it is None."""
    modifiers = [Modifier("Guarded Attack", 10 * (defender.state.stance == "guarded")), _get_ground_modifier(ctx)]
    if parry_weapon:
        modifiers += [
            Modifier(name, value) for name, value in _PARRY_MODIFIERS.items() if parry_weapon.has_quality(name)
        ]
        modifiers.append(Modifier("Weapon quality", parry_weapon.combat.get("parry", 0)))
    return modifiers


def get_two_weapon_modifier(attacker: Combatant, weapons: tuple[FightWeapon, FightWeapon], index: int) -> Modifier:
    """Return the penalty of the attack with `weapons[index]`. Index 1 is the off hand."""
    is_ambidextrous = attacker.has_ability("Ambidextrous")
    value = -10 if is_ambidextrous and attacker.has_ability("Two-Weapon Wielder") else -20
    if attacker.has_ability("Gunslinger") and all(weapon.weapon_class == "Pistol" for weapon in weapons):
        value += 10
    if index and not (is_ambidextrous or attacker.has_ability("Two-Weapon Wielder")):
        value -= 20
    return Modifier("Two weapons", value)
