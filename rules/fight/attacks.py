"""Attack rolls: ammunition, jams, the number of hits, and area weapons."""

from dataclasses import replace

from rules.damage.conditions import add_condition
from rules.damage.models import Hit
from rules.damage.rolls import roll_damage
from rules.fight import natures, weapons
from rules.fight.availability import get_rate_of_fire
from rules.fight.context import Combatant, FightContext, FightEffect
from rules.fight.fate import offer_fate_point
from rules.fight.hits import apply_attack_hits, apply_hit, format_hit_summary
from rules.fight.models import Attack
from rules.fight.modifiers import (
    BURST_ACTIONS,
    FULL_AUTO_ACTIONS,
    MAX_RANGE_MULTIPLE,
    POINT_BLANK_DISTANCE,
    is_unbraced,
    list_attack_modifiers,
)
from rules.fight.movement import engage_combatants, get_direction
from rules.fight.reactions import AttackEffect, OfferReaction
from rules.fight.tables import load_action_table
from rules.fight.weapons import FightWeapon
from rules.flows import Effects
from rules.skill_tests import SkillTestRequest, resolve_test
from rules.skills import Modifier

JAM_ROLL, BURST_JAM_ROLL, UNRELIABLE_JAM_ROLL = 96, 94, 91
MAX_TARGET_SPACING = 10  # metres between the targets of two guns
FLAME_CONE_DEPTH = 4  # metres around the target that a 30 degree cone covers on the line
_BLADE_KEYWORDS = ("blade", "sword", "knife", "cutlass", "dagger", "stiletto", "sabre", "axe")


def build_attack_request(
    ctx: FightContext, attacker: Combatant, target: Combatant, weapon: FightWeapon, attack: Attack
) -> SkillTestRequest:
    modifiers = list_attack_modifiers(ctx, attacker, target, weapon, attack.action, attack.aim_bonus)
    request = ctx.build_request(attacker, weapon.skill, [*modifiers, *attack.modifiers], ["attack"])
    return replace(request, item_id=weapon.item.id) if weapon.item else request


def count_hits(weapon: FightWeapon, attack: Attack, distance: int) -> int:
    """Return the hits of the successful `attack` at `distance` metres."""
    degrees, hit_count = attack.degrees, 1
    if attack.action in BURST_ACTIONS:
        hit_count += degrees if attack.action in FULL_AUTO_ACTIONS else degrees // 2
    hit_count = min(attack.shot_count, hit_count * (1 + weapon.has_quality("Storm")))
    hit_count += weapon.has_quality("Twin-linked") and degrees >= 2
    hit_count += degrees // 2 * (weapon.has_quality("Scatter") and distance <= POINT_BLANK_DISTANCE)
    return 2 if attack.second_weapon else hit_count


class BeginAttack(FightEffect):
    """Effect that spends the ammunition of `attack` and rolls it. If its target is down, it may move on."""

    do: str = "fight.attack"

    attack: Attack

    def apply_in_fight(self, ctx: FightContext) -> Effects:
        attack, attacker, target = self.attack, *map(ctx.combatants.get, (self.attack.attacker, self.attack.target))
        if not (attacker and attacker.can_act and (weapon := weapons.find_weapon(ctx, attacker, attack.weapon))):
            return []
        if not (target and target.is_active) and not (
            target := _find_next_target(ctx, attacker, target, weapon, attack)
        ):
            return []
        attack = attack.model_copy(update={"target": target.number})
        if weapon.is_melee:
            if attacker.get_distance(target) <= 1 and not attack.is_free:
                engage_combatants(attacker, target)
            if natures.is_deadly_ambush(attacker, target):
                return [ResolveAttack(attack=attack.model_copy(update={"location": "head"}), passed=True)]
            if target.is_helpless:
                return [ResolveAttack(attack=attack, passed=True)]
            return [RollAttack(attack=attack)]
        if weapons.get_ammunition(attacker, weapon) == 0 or weapons.is_jammed(attacker, weapon):
            return []
        attack.shot_count = _fire_weapon(ctx, attacker, weapon, attack.action)
        if attack.second_weapon:
            _fire_weapon(ctx, attacker, weapons.require_attack_weapon(ctx, attacker, attack.second_weapon), "attack")
        target.state.was_shot_at = True
        return (
            _spray_flame(ctx, attacker, target, weapon, attack)
            if weapon.has_quality("Flame")
            else [RollAttack(attack=attack)]
        )


def _find_next_target(
    ctx: FightContext, attacker: Combatant, fallen: Combatant | None, weapon: FightWeapon, attack: Attack
) -> Combatant | None:
    """Return who an attack on `fallen` passes to. A second gun needs Independent Targeting past 10 m from it."""
    if ctx.list_engaged(attacker) or weapon.is_melee or attack.action != "multiple_attacks" or not fallen:
        return next(iter(ctx.list_engaged(attacker)), None)
    is_unrestricted = attacker.has_ability("Independent Targeting")
    candidates = (
        other
        for other in ctx.list_opponents(attacker)
        if (is_unrestricted or other.get_distance(fallen) <= MAX_TARGET_SPACING)
        and attacker.get_distance(other) <= MAX_RANGE_MULTIPLE * weapon.range
    )
    return next(candidates, None)


def _fire_weapon(ctx: FightContext, attacker: Combatant, weapon: FightWeapon, action_id: str) -> int:
    """Spend the ammunition of the action `action_id`, and return the number of shots."""
    state, ammunition = weapons.edit_weapon_state(attacker, weapon), weapons.get_ammunition(attacker, weapon)
    cost_per_shot = (1 + weapon.has_quality("Twin-linked")) * (3 if state.maximal else 1)
    shot_count = max(1, get_rate_of_fire(weapon, action_id))
    if ammunition is not None:
        shot_count = max(1, min(shot_count, ammunition // cost_per_shot))
        weapons.spend_ammunition(attacker, weapon, min(ammunition, shot_count * cost_per_shot))
    if weapon.has_quality("Recharge") or state.maximal:
        state.ready_round = ctx.fight.round + 2
    return shot_count


def _spray_flame(
    ctx: FightContext, attacker: Combatant, target: Combatant, weapon: FightWeapon, attack: Attack
) -> Effects:
    modifiers = [
        Modifier("Untrained firer", 20 * (not weapons.is_trained(attacker, weapon))),
        Modifier("Unbraced firer", 30 * is_unbraced(attacker, weapon)),
        Modifier("Cleanse and Purify", -20 * attacker.has_ability("Cleanse and Purify")),
    ]
    for victim in ctx.list_active():
        is_in_cone = victim.get_distance(target) <= FLAME_CONE_DEPTH and attacker.get_distance(victim) <= weapon.range
        is_exposed = victim.state.side != attacker.state.side or victim.number in target.state.engaged_with
        if victim is attacker or not (is_in_cone and is_exposed):
            continue
        has_evaded = victim.can_act and ctx.roll_test(victim, "Agility", modifiers, ["fire"]).passed
        ctx.log_interaction(attacker, victim, weapon.name, "evaded" if has_evaded else "hit")
        if not has_evaded:
            apply_attack_hits(ctx, attacker, victim, attack.model_copy(update={"hit_count": 1}))
    return []


class RollAttack(AttackEffect):
    """Effect that rolls `attack`, and offers a Fate Point unless `is_reroll`."""

    do: str = "fight.roll_attack"

    is_reroll: bool = False

    def apply_to_attack(
        self, ctx: FightContext, attacker: Combatant, target: Combatant, weapon: FightWeapon
    ) -> Effects:
        request = build_attack_request(ctx, attacker, target, weapon, self.attack)
        result, is_reroll = resolve_test(ctx.game, request), self.is_reroll
        is_blade = weapon.is_melee and any(word in weapon.name.casefold() for word in _BLADE_KEYWORDS)
        if not (result.passed or is_reroll) and is_blade and attacker.use_once_per_round("Blademaster"):
            result, is_reroll = resolve_test(ctx.game, replace(request, reason="Blademaster re-roll")), True
        if (
            result.passed
            and (armour := target.find_item("rerolls-first-hit"))
            and "field" not in target.state.used_this_round
        ):
            target.state.used_this_round.append("field")
            modifiers = [*request.modifiers, Modifier(armour.name, -10)]
            result = resolve_test(ctx.game, replace(request, modifiers=modifiers, reason="forced re-roll"))
            is_reroll = True
        update = {"roll": result.roll or 0, "target_number": result.target, "degrees": result.degrees}
        attack = self.attack.model_copy(update=update)
        resolve: Effects = [ResolveAttack(attack=attack, passed=result.passed)]
        if is_reroll:
            return resolve
        if not result.passed or attack.roll >= _get_jam_roll(attacker, weapon, attack):
            reroll: Effects = [RollAttack(attack=self.attack, is_reroll=True)]
            return offer_fate_point(
                ctx, attacker, f"The attack fails, with a roll of {attack.roll}.", "Re-roll", reroll, resolve
            )
        improved, distance = attack.model_copy(update={"degrees": attack.degrees + 1}), attacker.get_distance(target)
        if count_hits(weapon, improved, distance) > count_hits(weapon, attack, distance):
            prompt = "The attack hits. One more degree would add a hit."
            return offer_fate_point(
                ctx, attacker, prompt, "Add a degree", [ResolveAttack(attack=improved, passed=True)], resolve
            )
        return resolve


def _is_malfunction_proof(weapon: FightWeapon) -> bool:
    return ("never-overheats" if weapon.has_quality("Overheats") else "never-jams") in weapon.tags


def _get_jam_roll(attacker: Combatant, weapon: FightWeapon, attack: Attack) -> int:
    """Return the lowest natural roll that misses and may jam; 101 for a melee weapon."""
    if weapon.is_melee:
        return 101
    if _is_malfunction_proof(weapon):
        return JAM_ROLL
    is_ork_with_own_gun = "ork-made" in weapon.tags and attacker.has_ability("Mob Rule")
    is_unreliable = weapon.has_quality("Unreliable") and not is_ork_with_own_gun
    if is_unreliable or weapon.has_quality("Overheats") or not weapons.is_trained(attacker, weapon):
        return UNRELIABLE_JAM_ROLL
    return BURST_JAM_ROLL if attack.action in BURST_ACTIONS else JAM_ROLL


class ResolveAttack(AttackEffect):
    """Effect that turns the final roll of `attack` into a jam, a miss or hits."""

    do: str = "fight.resolve_attack"

    passed: bool

    def apply_to_attack(
        self, ctx: FightContext, attacker: Combatant, target: Combatant, weapon: FightWeapon
    ) -> Effects:
        attack = self.attack.model_copy()
        is_plain = attack.action in {"attack", "aimed_attack", "multiple_attacks"}
        label = weapon.name if is_plain else f"{load_action_table()[attack.action].name} ({weapon.name})"
        if attack.roll >= _get_jam_roll(attacker, weapon, attack) or (
            "jams-on-miss" in weapon.tags and not self.passed
        ):
            ctx.log_interaction(attacker, target, label, "miss")
            return _apply_malfunction(ctx, attacker, weapon, attack)
        attack.hit_count = count_hits(weapon, attack, attacker.get_distance(target)) if self.passed else 0
        attack.degrees *= self.passed
        if radius := weapons.get_blast_radius(attacker, weapon):
            offset = 0 if self.passed else ctx.game.dice.roll_die(5) * (1 if ctx.game.dice.roll_one_in(2) else -1)
            ctx.log_interaction(attacker, target, label, f"lands {abs(offset)} m off" if offset else "hit")
            centre = target.state.position + offset * get_direction(attacker, target)
            return _detonate_blast(ctx, attack.model_copy(update={"blast_centre": centre}), radius)
        ctx.log_interaction(attacker, target, label, format_hit_summary(attack) if self.passed else "miss")
        if not self.passed:
            return []
        effects: Effects = [OfferReaction(attack=attack)]
        if attack.action == "all_out" and not attack.is_free and attacker.use_once_per_round("Furious Assault"):
            attacker.state.used_this_round.append("reaction")
            second = Attack(attacker=attack.attacker, target=attack.target, weapon=attack.weapon, action="all_out")
            effects.append(BeginAttack(attack=second.model_copy(update={"is_free": True})))
        return effects


def _detonate_blast(ctx: FightContext, attack: Attack, radius: int) -> Effects:
    attacker, centre = ctx.combatants[attack.attacker], attack.blast_centre or 0
    if weapons.require_attack_weapon(ctx, attacker, attack.weapon).has_quality("Smoke"):
        duration = ctx.game.roll_and_log("Rounds of smoke", "2d10")
        ctx.fight.smoke_until_round = max(ctx.fight.smoke_until_round, ctx.fight.round + duration)
        return []
    return [
        OfferReaction(
            attack=attack.model_copy(
                update={
                    "target": victim.number,
                    "hit_count": max(1, attack.hit_count),
                    "degrees": attack.degrees * (victim.number == attack.target),
                }
            )
        )
        for victim in ctx.list_active()
        if abs(victim.state.position - centre) <= radius
    ]


def _apply_malfunction(ctx: FightContext, attacker: Combatant, weapon: FightWeapon, attack: Attack) -> Effects:
    dice, radius = ctx.game.dice, weapons.get_blast_radius(attacker, weapon)
    if _is_malfunction_proof(weapon) or (weapon.has_quality("Reliable") and dice.roll_die(10) < 10):
        return []
    if weapon.weapon_class == "Thrown":
        if radius and dice.roll_die(10) == 10:
            ctx.log_note(attacker, f"{weapon.name} explodes at once")
            update = {"blast_centre": attacker.state.position, "degrees": 0, "is_unavoidable": True}
            return _detonate_blast(ctx, attack.model_copy(update=update), radius)
        if radius:
            ctx.log_note(attacker, f"{weapon.name} is a dud")
    elif weapon.has_quality("Overheats"):
        ctx.log_note(attacker, f"{weapon.name} overheats, and cannot fire next round")
        weapons.edit_weapon_state(attacker, weapon).ready_round = ctx.fight.round + 2
        if weapon.hand_count and not attacker.has_ability("Machine"):
            weapons.drop_weapon(ctx, attacker, weapon)
        else:  # a built-in weapon cannot be dropped
            damage = roll_damage(dice, weapon.profile.damage)
            apply_hit(ctx, attacker, Hit(damage=damage, damage_type="E", location="right_arm", source="overheating"))
    else:
        weapons.jam_weapon(ctx, attacker, weapon)
    return []


def roll_pinning(ctx: FightContext, victim: Combatant, weapon: FightWeapon) -> None:
    """Pin `victim` unless it is immune or passes Willpower -20."""
    victim.state.was_shot_at = True
    is_immune = victim.has_ability("Last Man Standing") and weapon.weapon_class in {"Pistol", "Basic"}
    if is_immune or victim.has_condition("frenzied") or victim.has_condition("pinned") or ctx.list_engaged(victim):
        return
    if not ctx.roll_steadiness(victim, Modifier("Pinning", -20), ["pinning"]).passed:
        add_condition(ctx.game, victim.character, "pinned")
