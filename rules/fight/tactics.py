"""Chooses sensible orders, for automatic turns and for the main button of a manual one."""

from rules.damage.conditions import get_toughness_bonus
from rules.fight import availability, weapons
from rules.fight.availability import Order
from rules.fight.context import Combatant, FightContext
from rules.fight.modifiers import FULL_AUTO_ACTIONS, list_attack_modifiers
from rules.fight.movement import get_half_move, get_size_step
from rules.fight.orders import select_weapon
from rules.fight.tables import load_action_table
from rules.fight.weapons import FightWeapon
from rules.skills import sum_modifiers

STALEMATE_ROUNDS = 15  # without a casualty, after which automatic combatants withdraw
# A fixed estimate, since the ranking of a player's attacks must not reveal a foe's armour or Toughness
_ASSUMED_REDUCTION = 6
_MELEE_ACTIONS = ("aimed_attack", "attack", "charge", "multiple_attacks", "dual_attack", "all_out")
_RANGED_ACTIONS = ("aimed_attack", "attack", "semi_auto", "full_auto", "multiple_attacks", "dual_attack")
_URGENT_ACTIONS = ("extinguish", "break_free", "grapple_damage", "grapple_escape", "stand", "kiss")


def _is_available(
    ctx: FightContext, actor: Combatant, action_id: str, target: Combatant | None, weapon: FightWeapon
) -> bool:
    return not availability.find_problem(ctx, actor, load_action_table()[action_id], target, weapon)


def _estimate_damage(actor: Combatant, target: Combatant, weapon: FightWeapon) -> float:
    reduction = get_toughness_bonus(target.character) + 3 if target.explorer else _ASSUMED_REDUCTION
    penetration = min(3, weapon.profile.penetration) - weapon.has_quality("Primitive")
    return max(weapon.average_damage / 10, weapon.average_damage + penetration - reduction)


def _score_attack(ctx: FightContext, actor: Combatant, target: Combatant, weapon: FightWeapon, action_id: str) -> float:
    """Return a rough expected damage. Blasts that would catch an ally score 0."""
    aim_bonus = max(actor.state.aim_bonus, 10 * (action_id == "aimed_attack"))
    modifiers = list_attack_modifiers(ctx, actor, target, weapon, action_id, aim_bonus)
    chance = min(95, max(1, actor.get_base_target(weapon.skill) + sum_modifiers(modifiers))) / 100
    multiplier = 1.0
    if action_id in {"semi_auto", "full_auto"}:
        extra_hits = chance * (4 if action_id in FULL_AUTO_ACTIONS else 1.6)
        multiplier += min(availability.get_rate_of_fire(weapon, action_id) - 1, extra_hits)
    elif action_id == "multiple_attacks":
        attack_count = availability.get_melee_attack_count(actor) if weapon.is_melee else 1
        multiplier = attack_count if attack_count > 1 else 1.5 if actor.has_ability("Two-Weapon Wielder") else 0.6
    elif action_id == "dual_attack":
        multiplier = 2
    elif action_id == "all_out":  # it gives up the Reaction
        multiplier = (
            1 + chance if actor.has_ability("Furious Assault") else 1 if actor.has_condition("frenzied") else 0.6
        )
    if radius := weapons.get_blast_radius(actor, weapon):
        victims = [other for other in ctx.list_active() if other.get_distance(target) <= radius]
        multiplier *= len(victims) * all(other.state.side != actor.state.side for other in victims)
    return (0.65 if weapon.has_quality("Flame") else chance) * multiplier * _estimate_damage(actor, target, weapon)


def rank_attacks(
    ctx: FightContext, actor: Combatant, target: Combatant, weapon: FightWeapon
) -> list[tuple[float, str]]:
    """Return the score and id of each available ordinary attack, the best first."""
    action_ids = _MELEE_ACTIONS if weapon.is_melee else _RANGED_ACTIONS
    available_ids = (action_id for action_id in action_ids if _is_available(ctx, actor, action_id, target, weapon))
    scores = [(_score_attack(ctx, actor, target, weapon, action_id), action_id) for action_id in available_ids]
    return sorted(scores, key=lambda pair: -pair[0])


def recommend_action(ctx: FightContext, actor: Combatant, target: Combatant | None) -> str:
    """Return the id of the best action with the selected weapon, or "" to end the turn."""
    weapon, turn = weapons.get_selected_weapon(ctx, actor), ctx.fight.turn
    candidates = list(_URGENT_ACTIONS)
    if actor.state.is_fleeing or actor.has_condition("shock_fleeing"):
        candidates += ["flee", "retreat"]
    candidates += ["take_cover"] * actor.has_condition("pinned") + ["phase"] * actor.has_condition("incorporeal")
    if target and target.state.side == actor.state.side:
        candidates += ["first_aid", "advance_full" if actor.get_distance(target) > 2 else "defend"]
    elif target:
        candidates += ["gaze"] * (not turn.actions and not target.is_helpless)
        candidates += [action_id for score, action_id in rank_attacks(ctx, actor, target, weapon)[:1] if score]
        if weapon.is_melee:
            candidates += _list_approach_actions(actor, target)
        else:
            is_empty = weapons.get_ammunition(actor, weapon) == 0
            is_too_far = actor.get_distance(target) > weapon.range * (1 if weapon.has_quality("Flame") else 4)
            candidates += ["unjam", *["reload"] * is_empty, "brace", *["advance_full"] * is_too_far, "take_cover"]
    return next((action_id for action_id in candidates if _is_available(ctx, actor, action_id, target, weapon)), "")


def _list_approach_actions(actor: Combatant, target: Combatant) -> list[str]:
    gap, half_move = actor.get_distance(target) - 1, get_half_move(actor)
    if gap <= 0:
        return []
    if gap <= half_move:
        return ["advance"]
    # A Full Move that ends in Charge range keeps the next turn's Charge.
    return ["advance_full", "advance"] if gap <= 5 * half_move else ["frenzy", "run", "advance"]


def choose_target(ctx: FightContext, actor: Combatant) -> Combatant | None:
    """Return an opponent in melee, or else a near one that few others are fighting."""
    candidates = ctx.list_engaged(actor) or ctx.list_opponents(actor)
    attention = [ally.state.target for ally in ctx.list_allies(actor)]
    return min(
        candidates,
        key=lambda other: (
            actor.get_distance(other) + 3 * (len(other.state.engaged_with) + attention.count(other.number))
        ),
        default=None,
    )


def _score_weapon(ctx: FightContext, actor: Combatant, target: Combatant, weapon: FightWeapon) -> float:
    """Return the value of `weapon` against `target` over the next turns, discounted by any delay."""
    distance, ammunition = actor.get_distance(target), weapons.get_ammunition(actor, weapon)
    score = _score_attack(
        ctx, actor, target, weapon, "attack" if weapon.single_shot else "full_auto" if weapon.full_auto else "semi_auto"
    )
    if weapon.has_quality("Overbearing") and get_size_step(target) >= get_size_step(actor):
        return 0
    if weapon.is_melee:
        half_move = get_half_move(actor)
        score *= availability.get_melee_attack_count(actor)
        score = score if distance <= weapon.range else score / (1.5 + distance / (6 * half_move)) if half_move else 0
    elif (weapon.weapon_class != "Pistol" and ctx.list_engaged(actor)) or not weapon.is_harmful:
        score = 0
    elif ammunition == 0 or weapons.is_jammed(actor, weapon):
        score *= 0.5 * (ammunition != 0 or weapons.can_reload(actor, weapon))
    elif distance > weapon.range * (1 if weapon.has_quality("Flame") else 3):
        score *= 0.3
    else:
        score *= (2.5 if weapon.full_auto else 1.5 if weapon.semi_auto else 1) * (
            0.3 if weapon.payload or (weapon.item and weapon.weapon_class == "Thrown") else 1
        )
    return score * (0.7 if weapons.get_ready_cost(actor, weapon) else 1)


def recommend_weapon(ctx: FightContext, actor: Combatant, target: Combatant | None) -> FightWeapon | None:
    """Return a weapon that `actor` can ready now, if the selected one cannot attack `target` and that one can."""
    turn, selected = ctx.fight.turn, weapons.get_selected_weapon(ctx, actor)
    if not target or {"any_attack", "ready"} & set(turn.actions) or rank_attacks(ctx, actor, target, selected):
        return None
    candidates = (
        weapon
        for weapon in weapons.list_weapons(ctx, actor)
        if weapon.weapon_class != "Thrown"
        and weapons.get_ready_cost(actor, weapon) <= turn.half_actions
        and rank_attacks(ctx, actor, target, weapon)
    )
    return max(candidates, key=lambda weapon: _score_weapon(ctx, actor, target, weapon), default=None)


def equip_best_weapons(ctx: FightContext, combatant: Combatant) -> None:
    """Put the best weapon against the nearest opponent in the hand of `combatant`, and a second if a hand is free."""
    if target := ctx.find_target(combatant):
        ranked = sorted(
            weapons.list_weapons(ctx, combatant), key=lambda weapon: _score_weapon(ctx, combatant, target, weapon)
        )
        for weapon in ranked:
            if weapon.weapon_class != "Thrown" and (not weapon.is_unarmed or weapon is ranked[-1]):
                weapons.hold_weapon(ctx, combatant, weapon)


def choose_order(ctx: FightContext, actor: Combatant) -> Order | None:
    """Return the next order of an automatic turn, or None to end it. It may first ready another weapon."""
    fight, state = ctx.fight, actor.state
    state.is_fleeing |= fight.round - fight.last_casualty_round > STALEMATE_ROUNDS
    target = ctx.find_target(actor)
    if not fight.turn.actions:
        keeps_target = actor.explorer and target and target.number == state.target and target.state.side != state.side
        target = target if keeps_target and not state.engaged_with else choose_target(ctx, actor)
        if target and not ctx.is_grappling(actor):
            state.target = target.number
            options = weapons.list_weapons(ctx, actor)
            select_weapon(ctx, actor, max(options, key=lambda weapon: _score_weapon(ctx, actor, target, weapon)).key)
    action_id = recommend_action(ctx, actor, target)
    return Order(action=action_id, target=target.number if target else 0) if action_id else None
