"""Dodge and Parry, and the damage of the hits that they do not cancel."""

from dataclasses import replace

from rules.damage.injuries import can_dodge
from rules.decisions import ChoiceOption
from rules.dice import parse_formula
from rules.fight import item_powers, weapons
from rules.fight.context import Combatant, FightContext, FightEffect
from rules.fight.fate import DefaultOutcome, build_choice, offer_fate_point
from rules.fight.hits import apply_attack_hits, format_hit_summary, roll_attack_damage
from rules.fight.models import Attack
from rules.fight.modifiers import is_unaware, list_reaction_modifiers
from rules.fight.movement import engage_combatants, get_half_move
from rules.fight.special_hits import apply_special_hit
from rules.fight.weapons import FightWeapon
from rules.flows import Effects
from rules.skill_tests import SkillTestRequest, resolve_test
from rules.skills import Modifier
from rules.treasure.item_use import spend_session_power

POWER_FIELD_DESTRUCTION_PERCENT = 75
_EXTRA_REACTION_TALENTS = {"Dodge": "Step Aside", "Parry": "Wall of Steel"}


class AttackEffect(FightEffect):
    """Base class for a step of `attack`. It does nothing if the attacker or target has left the fight."""

    attack: Attack

    def apply_in_fight(self, ctx: FightContext) -> Effects:
        attacker, target = map(ctx.combatants.get, (self.attack.attacker, self.attack.target))
        if not (attacker and target) or target.state.exit_reason:
            return []
        weapon = weapons.require_attack_weapon(ctx, attacker, self.attack.weapon)
        return self.apply_to_attack(ctx, attacker, target, weapon)

    def apply_to_attack(
        self, ctx: FightContext, attacker: Combatant, target: Combatant, weapon: FightWeapon
    ) -> Effects:
        raise NotImplementedError


def _has_reaction(defender: Combatant, reaction: str) -> bool:
    used, talent = defender.state.used_this_round, _EXTRA_REACTION_TALENTS[reaction]
    allowance = 1 + (defender.state.stance == "defensive")
    return used.count("reaction") < allowance or (defender.has_ability(talent) and talent not in used)


def _build_reaction_request(
    ctx: FightContext, defender: Combatant, reaction: str, weapon: FightWeapon
) -> SkillTestRequest:
    parry_weapon = weapons.find_parry_weapon(ctx, defender) if reaction == "Parry" else None
    modifiers = list_reaction_modifiers(ctx, defender, parry_weapon)
    modifiers.append(Modifier(weapon.name, weapon.combat.get("foe_parry" if parry_weapon else "foe_dodge", 0)))
    request = ctx.build_request(defender, "Weapon Skill" if reaction == "Parry" else "Dodge", modifiers, ["reaction"])
    return replace(request, item_id=parry_weapon.item.id) if parry_weapon and parry_weapon.item else request


def get_reaction_targets(
    ctx: FightContext, attacker: Combatant, defender: Combatant, weapon: FightWeapon, attack: Attack
) -> dict[str, int]:
    """Return the target number of each Reaction that `defender` can make against `attack`, the best first."""
    is_unable = not defender.can_act or defender.is_helpless or defender is ctx.actor or ctx.is_grappling(defender)
    if is_unable or attack.is_unavoidable or is_unaware(attacker, defender) or defender.state.stance == "all_out":
        return {}
    can_escape = bool(get_half_move(defender))
    if attack.blast_centre is not None:
        edge_distance = weapons.get_blast_radius(attacker, weapon) - abs(defender.state.position - attack.blast_centre)
        can_escape = can_escape and edge_distance <= defender.get_bonus("Ag")
    is_parryable = weapon.is_melee and not weapon.has_quality("Flexible") and not defender.has_condition("frenzied")
    is_possible = {
        "Dodge": can_escape and can_dodge(defender.character),
        "Parry": is_parryable and weapons.find_parry_weapon(ctx, defender) is not None,
    }
    targets = {
        reaction: ctx.build_target(_build_reaction_request(ctx, defender, reaction, weapon)).total
        for reaction, possible in is_possible.items()
        if possible and _has_reaction(defender, reaction)
    }
    return dict(sorted(((name, total) for name, total in targets.items() if total > 0), key=lambda pair: -pair[1]))


class OfferReaction(AttackEffect):
    """Effect that asks the defender for a Reaction, or follows the defender's standing order."""

    do: str = "fight.offer_reaction"

    def apply_to_attack(
        self, ctx: FightContext, attacker: Combatant, target: Combatant, weapon: FightWeapon
    ) -> Effects:
        attack, order = self.attack, target.state.reaction_order
        targets = {} if order == "never" else get_reaction_targets(ctx, attacker, target, weapon, attack)
        if not targets:
            return [ApplyHits(attack=attack)]
        rolls = {reaction: RollReaction(attack=attack, reaction=reaction) for reaction in targets}
        best_roll = next(iter(rolls.values()))
        if order == "auto":
            return [best_roll]
        options = [ChoiceOption(label=f"{name} ({targets[name]})", then=[roll]) for name, roll in rolls.items()]
        options += [
            ChoiceOption(label="Take the hit", then=[DefaultOutcome(then=[ApplyHits(attack=attack)])]),
            ChoiceOption(label="Always react", then=[ReactAutomatically(combatant=target.number), best_roll]),
        ]
        source = weapon.name if attacker.explorer else f"{attacker.name} ({weapon.name})"
        victim_name = "" if target.explorer else f" on {target.name}"
        return [build_choice(target, f"{source}: {format_hit_summary(attack)}{victim_name}. React?", options)]


class ReactAutomatically(FightEffect):
    do: str = "fight.react_automatically"

    combatant: int

    def apply_in_fight(self, ctx: FightContext) -> Effects:
        if combatant := ctx.combatants.get(self.combatant):
            combatant.state.reaction_order = "auto"
        return []


class RollReaction(AttackEffect):
    """Effect that rolls the defender's `reaction`, "Dodge" or "Parry", and cancels hits."""

    do: str = "fight.react"

    reaction: str
    is_reroll: bool = False

    def apply_to_attack(
        self, ctx: FightContext, attacker: Combatant, target: Combatant, weapon: FightWeapon
    ) -> Effects:
        attack, is_parry = self.attack, self.reaction == "Parry"
        if not self.is_reroll:
            target.state.aim_bonus, target.state.overwatch_weapon = 0, ""
            if not target.use_once_per_round(_EXTRA_REACTION_TALENTS["Parry" if is_parry else "Dodge"]):
                target.state.used_this_round.append("reaction")
        result = resolve_test(ctx.game, _build_reaction_request(ctx, target, self.reaction, weapon))
        if not result.passed:
            hits: Effects = [ApplyHits(attack=attack)]
            reroll: Effects = [self.model_copy(update={"is_reroll": True})]
            prompt = f"The {self.reaction} fails, with a roll of {result.roll}."
            return hits if self.is_reroll else offer_fate_point(ctx, target, prompt, "Re-roll", reroll, hits)
        cancels_all = is_parry or attack.blast_centre is not None or bool(attack.second_weapon)
        hit_count = 0 if cancels_all else max(0, attack.hit_count - 1 - result.degrees)
        verb = "Parries" if is_parry else "Dodges"
        ctx.log_note(target, f"{verb} {attack.hit_count - hit_count} of {attack.hit_count} hits" if hit_count else verb)
        if hit_count:
            return [ApplyHits(attack=attack.model_copy(update={"hit_count": hit_count}))]
        return _apply_parry(ctx, attacker, target, weapon, attack) if is_parry else []


def _apply_parry(
    ctx: FightContext, attacker: Combatant, defender: Combatant, weapon: FightWeapon, attack: Attack
) -> Effects:
    if not (parry_weapon := weapons.find_parry_weapon(ctx, defender)):
        return []
    is_breakable = weapon.hand_count and not (weapon.has_quality("Power Field") or weapon.has_quality("Warp Weapon"))
    if (
        parry_weapon.has_quality("Power Field")
        and is_breakable
        and ctx.game.dice.roll_die(100) <= POWER_FIELD_DESTRUCTION_PERCENT
    ):
        weapons.destroy_weapon(ctx, attacker, weapon)
    if attack.is_free or not defender.has_ability("Counter Attack"):
        return []
    counter = Attack(attacker=defender.number, target=attacker.number, weapon=parry_weapon.key, is_free=True)
    counter.modifiers = [Modifier("Counter Attack", -20)]
    ctx.fight.free_attacks.append(counter)
    return []


class ApplyHits(AttackEffect):
    do: str = "fight.hits"

    def apply_to_attack(
        self, ctx: FightContext, attacker: Combatant, target: Combatant, weapon: FightWeapon
    ) -> Effects:
        attack = self.attack
        if attack.action == "grapple":
            engage_combatants(attacker, target)
            attacker.state.holding = target.number
            ctx.log_interaction(attacker, target, "Grapple", "held")
        elif not apply_special_hit(ctx, attacker, target, weapon, attack):
            if attack.first_damage is None and _can_reroll_damage(ctx, attacker):
                return _offer_damage_reroll(ctx, attacker, target, weapon, attack)
            grants_free_attack = apply_attack_hits(ctx, attacker, target, attack)
            if grants_free_attack and weapon.is_melee and not attack.is_free:
                free_attack = Attack(attacker=attack.attacker, target=attack.target, weapon=attack.weapon, is_free=True)
                ctx.fight.free_attacks.append(free_attack)
        return []


def _can_reroll_damage(ctx: FightContext, attacker: Combatant) -> bool:
    is_automatic = attacker.state.plays_automatically or (attacker is ctx.actor and ctx.fight.turn.is_automatic)
    is_asked = attacker.state.offers_fate and not is_automatic
    return is_asked and bool(item_powers.list_available_powers(attacker, "damage-reroll"))


def _offer_damage_reroll(
    ctx: FightContext, attacker: Combatant, target: Combatant, weapon: FightWeapon, attack: Attack
) -> Effects:
    """Roll the first hit's damage, and offer a Cruel item's re-roll if the dice are below their average."""
    damage = roll_attack_damage(ctx, attacker, target, weapon, attack)
    keep: Effects = [ApplyHits(attack=attack.model_copy(update={"first_damage": damage}))]
    average = sum(count * (sides + 1) / 2 for count, sides in parse_formula(damage.roll.formula).groups)
    if sum(damage.roll.faces) >= average:
        return keep
    item = item_powers.list_available_powers(attacker, "damage-reroll")[0]
    options = [
        ChoiceOption(label=f"Keep {damage.total}", then=[DefaultOutcome(then=keep)]),
        ChoiceOption(label="Re-roll damage", then=[_RerollDamage(attack=attack)]),
    ]
    prompt = f"The damage is {damage.total} on {damage.roll.formula}. {item.name} can re-roll it, once a session."
    return [build_choice(attacker, prompt, options)]


class _RerollDamage(AttackEffect):
    do: str = "fight.reroll_damage"

    def apply_to_attack(
        self, ctx: FightContext, attacker: Combatant, target: Combatant, weapon: FightWeapon
    ) -> Effects:
        for item in item_powers.list_available_powers(attacker, "damage-reroll")[:1]:
            spend_session_power(ctx.game, item, "damage-reroll")
        damage = roll_attack_damage(ctx, attacker, target, weapon, self.attack)
        return [ApplyHits(attack=self.attack.model_copy(update={"first_damage": damage}))]
