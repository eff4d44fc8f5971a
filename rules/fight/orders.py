"""Carries out the actions of the current turn."""

from rules.assistance import EXCEPTIONAL_LEADER, LEADERSHIP_BONUS
from rules.damage.conditions import add_condition, add_fatigue, remove_condition
from rules.errors import UserError
from rules.fight import availability, item_powers, natures, weapons
from rules.fight.attacks import BeginAttack, roll_pinning
from rules.fight.availability import APPROACH_ACTIONS, MOVING_SHOT_ACTIONS, RETREAT_ACTIONS, Order
from rules.fight.contests import CONTEST_SKILLS, resolve_contest
from rules.fight.context import Combatant, FightContext
from rules.fight.models import Attack, Stance
from rules.fight.modifiers import MAX_RANGE_MULTIPLE, get_two_weapon_modifier
from rules.fight.movement import get_charge_distance, get_half_move, move_away, move_towards
from rules.fight.tables import ActionRow, load_action_table
from rules.fight.weapons import UNARMED_KEY, FightWeapon
from rules.flows import Effects
from rules.health.infection import infect_explorer
from rules.health.medicae import build_first_aid_check
from rules.skills import Modifier

SUPPRESSION_RADIUS = 10
_HALF_MOVES_BY_ACTION = {
    "advance_full": 2,
    "retreat_full": 2,
    "tactical_advance": 2,
    "hip_shot": 2,
    "run": 6,
    "flee": 6,
}
_STANCES_BY_ACTION: dict[str, Stance] = {
    "all_out": "all_out", "guarded": "guarded", "defend": "defensive", "run": "running", "flee": "running",
    "charge": "charging",
}  # fmt: skip


def select_weapon(ctx: FightContext, actor: Combatant, key: str) -> None:
    """Select the weapon `key`, as a Ready action if it is not in hand. Raises UserError if that is impossible."""
    if (weapon := weapons.find_weapon(ctx, actor, key)) is None:
        raise UserError("That weapon can no longer be used.")
    cost, turn = weapons.get_ready_cost(actor, weapon), ctx.fight.turn
    if cost:
        if cost > turn.half_actions or "ready" in turn.actions:
            raise UserError("Readying a weapon takes a Half Action, once a turn, and none is left for it.")
        turn.half_actions -= cost
        turn.actions.append("ready")
        actor.state.aim_bonus = 0
        ctx.log_note(actor, f"Readies {weapon.name}")
    if weapon.key not in actor.state.held_weapons and "causes-frenzy" in weapon.tags:
        weapons.edit_weapon_state(actor, weapon).is_sated = False
    weapons.hold_weapon(ctx, actor, weapon)
    item_powers.apply_weapon_frenzy(ctx, actor)


def get_move_distance(actor: Combatant, action_id: str) -> int:
    """Return the metres that the action `action_id` can move `actor`."""
    if action_id == "charge":
        return get_charge_distance(actor)
    half_move_count = _HALF_MOVES_BY_ACTION.get(action_id, 1)
    if actor.has_ability("Sprint"):
        half_move_count = {"advance_full": 3, "retreat_full": 3, "run": 12, "flee": 12}.get(action_id, half_move_count)
    return get_half_move(actor) * half_move_count


def build_attack(ctx: FightContext, actor: Combatant, target: Combatant, weapon: FightWeapon, order: Order) -> Attack:
    """Return the first attack of `order`, without changing anything."""
    state, is_standard = actor.state, order.action in {"attack", "aimed_attack"}
    attack = Attack(
        attacker=actor.number,
        target=target.number,
        weapon=UNARMED_KEY if order.action == "grapple" else weapon.key,
        action=order.action,
        location=order.location if order.action == "called_shot" else None,
        aim_bonus=max(state.aim_bonus, 10 * (order.action == "aimed_attack")),
        modifiers=[Modifier("Fate Point", 10)] * ctx.fight.turn.has_fate_bonus,
        is_unavoidable=is_standard and weapon.is_melee and state.feint_target == target.number,
    )
    attack.damage_bonus = ctx.fight.turn.damage_bonus
    if state.has_leadership_bonus:
        attack.modifiers.append(Modifier(EXCEPTIONAL_LEADER, LEADERSHIP_BONUS))
    if order.action == "charge" and actor.has_ability("Doom Diver"):
        dive_modifier, attack.damage_bonus = natures.get_dive_bonuses(actor, actor.get_distance(target))
        attack.modifiers.append(dive_modifier)
    second_weapon = None
    if order.action in {"dual_attack", "multiple_attacks"}:
        second_weapon = availability.find_second_weapon(ctx, actor, target)
    if second_weapon and order.action == "dual_attack":
        attack.second_weapon = second_weapon.key
    elif second_weapon and _uses_two_weapons(actor, weapon):
        attack.modifiers = [*attack.modifiers, get_two_weapon_modifier(actor, (weapon, second_weapon), 0)]
    return attack


def _uses_two_weapons(actor: Combatant, weapon: FightWeapon) -> bool:
    """A talent's extra melee attacks have no penalty, so they are preferred to the off hand."""
    return not weapon.is_melee or availability.get_melee_attack_count(actor) == 1


def perform_order(ctx: FightContext, order: Order) -> Effects:
    """Take the action `order` in the current turn, and return its effects. Raises UserError if it is unavailable."""
    actor, row, turn = ctx.actor, load_action_table().rows_by_id.get(order.action), ctx.fight.turn
    if actor is None or row is None or not actor.can_act:
        raise UserError("That action cannot be taken now.")
    actor.state.target = order.target or actor.state.target
    target, weapon = ctx.find_target(actor), weapons.get_selected_weapon(ctx, actor)
    if problem := availability.find_problem(ctx, actor, row, target, weapon):
        raise UserError(f"{row.name} is not possible. {problem}")
    attack = build_attack(ctx, actor, target, weapon, order) if target and (row.weapon or row.id == "grapple") else None
    turn.half_actions -= availability.get_action_cost(actor, row, weapon)
    turn.actions += [row.id, "any_attack"] if row.is_attack else [row.id]
    state = actor.state
    state.has_acted, state.aim_bonus, state.feint_target = True, 0, 0
    state.stance = _STANCES_BY_ACTION.get(row.id, state.stance)
    if row.id != "reload" and weapons.get_weapon_state(actor, weapon).reload_progress:
        weapons.edit_weapon_state(actor, weapon).reload_progress = 0
    effects: Effects = []
    if row.id in {*APPROACH_ACTIONS, *MOVING_SHOT_ACTIONS, *RETREAT_ACTIONS, "charge"}:
        effects += _move_actor(ctx, actor, target, row)
    if attack and target and row.target:
        turn.has_fate_bonus, turn.damage_bonus, state.has_leadership_bonus = False, 0, False
        return effects + _begin_attacks(ctx, actor, target, weapon, attack)
    if row.id in CONTEST_SKILLS:
        opponent = ctx.combatants.get(state.holding) or ctx.find_holder(actor) or target
        assert opponent
        resolve_contest(ctx, actor, opponent, row)
        return []
    return effects + _perform_simple_action(ctx, actor, target, weapon, row)


def _move_actor(ctx: FightContext, actor: Combatant, target: Combatant | None, row: ActionRow) -> Effects:
    """Move `actor`, and return the free attacks and Overwatch fire that the move provokes."""
    metres, state = get_move_distance(actor, row.id), actor.state
    attacks = [] if row.id == "disengage" else _list_parting_attacks(ctx, actor)
    if row.id in RETREAT_ACTIONS:
        move_away(ctx, actor, metres)
        ctx.log_note(actor, f"{'Flees' if row.id == 'flee' else 'Falls back'} {metres} m")
    elif target:
        moved = move_towards(ctx, actor, target, metres, keeps_cover=row.id == "tactical_advance")
        if row.id != "charge":
            ctx.log_note(
                actor,
                f"{'Runs' if row.id == 'run' else 'Advances'} {moved} m{', into melee' * bool(state.engaged_with)}",
            )
    is_weightless_dash = state.mobility.gravity == "zero" and row.id in {"run", "charge", "flee"}
    if is_weightless_dash and not ctx.roll_test(actor, "Agility", [Modifier("Zero Gravity", -20)]).passed:
        add_condition(ctx.game, actor.character, "prone")
    if actor.has_ability("Sprint") and row.id in {"advance_full", "retreat_full", "run", "flee"}:
        if state.sprint_round == ctx.fight.round - 1:
            add_fatigue(ctx.game, actor.character, 1, reason="Sprint", in_fight=True)
        state.sprint_round = ctx.fight.round
    for opponent in ctx.list_opponents(actor):
        key = opponent.state.overwatch_weapon
        weapon = weapons.find_weapon(ctx, opponent, key) if key and opponent.can_act else None
        if weapon and opponent.get_distance(actor) <= MAX_RANGE_MULTIPLE * weapon.range:
            opponent.state.overwatch_weapon = ""
            roll_pinning(ctx, actor, weapon)
            attacks.append(Attack(attacker=opponent.number, target=actor.number, weapon=key, action="full_auto"))
    return [BeginAttack(attack=attack) for attack in attacks]


def _list_parting_attacks(ctx: FightContext, actor: Combatant) -> list[Attack]:
    attacks = []
    for opponent in ctx.list_engaged(actor):
        held_weapons = weapons.list_held_weapons(ctx, opponent)
        key = next((weapon.key for weapon in held_weapons if weapon.is_melee), UNARMED_KEY)
        attacks.append(Attack(attacker=opponent.number, target=actor.number, weapon=key, is_free=True))
    return attacks


def _begin_attacks(
    ctx: FightContext, actor: Combatant, target: Combatant, weapon: FightWeapon, attack: Attack
) -> Effects:
    attacks = [attack]
    if attack.action == "suppress":
        victims = [other for other in ctx.list_opponents(actor) if other.get_distance(target) <= SUPPRESSION_RADIUS]
        for victim in victims:
            roll_pinning(ctx, victim, weapon)
        attack.target = ctx.game.dice.pick_one(victims).number
    elif attack.action == "multiple_attacks":
        further_attack = attack.model_copy(update={"aim_bonus": 0, "damage_bonus": 0, "modifiers": []})
        second_weapon = availability.find_second_weapon(ctx, actor, target)
        if second_weapon and _uses_two_weapons(actor, weapon):
            modifier = get_two_weapon_modifier(actor, (weapon, second_weapon), 1)
            attacks.append(further_attack.model_copy(update={"weapon": second_weapon.key, "modifiers": [modifier]}))
        else:
            attacks += [further_attack] * (availability.get_melee_attack_count(actor) - 1)
    return [BeginAttack(attack=attack) for attack in attacks]


def _perform_simple_action(
    ctx: FightContext, actor: Combatant, target: Combatant | None, weapon: FightWeapon, row: ActionRow
) -> Effects:
    game, state, character = ctx.game, actor.state, actor.character
    match row.id:
        case "aim" | "full_aim":
            state.aim_bonus = row.modifier
            ctx.log_note(actor, "Takes aim")
        case "defend":
            ctx.log_note(actor, "Takes a Defensive Stance")
        case "overwatch":
            state.overwatch_weapon = weapon.key
            ctx.log_note(actor, "Goes on Overwatch")
        case "take_cover":
            state.cover = ctx.fight.cover_points
            ctx.log_note(actor, "Takes cover")
        case "brace":
            state.braced = True
            ctx.log_note(actor, f"Braces {weapon.name}")
        case "delay":
            state.has_delayed_action, ctx.fight.turn.half_actions = True, 0
            ctx.log_note(actor, "Delays a Half Action")
        case "stand":
            remove_condition(game, character, "prone")
        case "drop_prone" | "frenzy":
            add_condition(game, character, "frenzied" if row.id == "frenzy" else "prone")
        case "phase":
            if not remove_condition(game, character, "incorporeal"):
                add_condition(game, character, "incorporeal")
        case "maximal":
            weapon_state = weapons.edit_weapon_state(actor, weapon)
            weapon_state.maximal = not weapon_state.maximal
            ctx.log_note(actor, f"{weapon.name}: Maximal mode {'on' if weapon_state.maximal else 'off'}")
        case "overexert":
            item_powers.trade_wounds_for_damage(ctx, actor)
        case "reload":
            _reload_weapon(ctx, actor, weapon)
        case "grapple_release":
            state.holding = 0
            ctx.log_note(actor, "Releases the hold")
        case "flee":
            opponents = ctx.list_opponents(actor)
            if all(other.get_distance(actor) > 3 * get_half_move(other) + 1 for other in opponents):
                state.is_leaving = True
        case "first_aid":
            patient = availability.find_patient(actor, target).explorer
            assert patient
            return [build_first_aid_check(game, actor.explorer, patient)]
        case "kiss":
            assert target
            _apply_kiss(ctx, actor, target)
        case _:
            _perform_tested_action(ctx, actor, weapon, row)
    return []


def _perform_tested_action(ctx: FightContext, actor: Combatant, weapon: FightWeapon, row: ActionRow) -> None:
    skill = {
        "extinguish": "Agility",
        "unjam": "Ballistic Skill",
        "grapple_slip": "Contortionist",
        "assassin_strike": "Acrobatics",
        "break_free": max(("Strength", "Agility"), key=actor.get_base_target),
    }.get(row.id)
    if skill is None:
        return
    has_passed = ctx.roll_test(actor, skill, [Modifier(row.name, row.modifier)]).passed
    ctx.log_note(actor, f"{row.name}: {'succeeds' if has_passed else 'fails'}")
    if row.id == "extinguish":
        add_condition(ctx.game, actor.character, "prone")
    if not has_passed:
        return
    if row.id == "unjam":
        weapons.clear_jam(actor, weapon)
    elif row.id == "assassin_strike":
        move_away(ctx, actor, get_half_move(actor))
    elif row.id != "grapple_slip":
        remove_condition(ctx.game, actor.character, "on_fire" if row.id == "extinguish" else "snared")
    elif holder := ctx.find_holder(actor):
        holder.state.holding = 0


def _reload_weapon(ctx: FightContext, actor: Combatant, weapon: FightWeapon) -> None:
    """Spend the Half Action already paid, and as much of the rest of the turn as the reload needs."""
    state, turn = weapons.edit_weapon_state(actor, weapon), ctx.fight.turn
    remaining_cost = weapons.get_reload_cost(actor, weapon) - state.reload_progress - 1
    extra_cost = max(0, min(remaining_cost, turn.half_actions))
    turn.half_actions -= extra_cost
    state.reload_progress += 1 + extra_cost
    if remaining_cost <= extra_cost:
        weapons.refill_clip(actor, weapon)
    ctx.log_note(actor, f"{'Is reloading' if state.reload_progress else 'Reloads'} {weapon.name}")


def _apply_kiss(ctx: FightContext, actor: Combatant, target: Combatant) -> None:
    modifier = Modifier("Broodlord", -10 * actor.has_ability("Hypnotic Gaze"))
    has_resisted = ctx.roll_test(target, "Toughness", [modifier]).passed
    ctx.log_interaction(actor, target, "Genestealer's Kiss", "resisted" if has_resisted else "infected")
    if target.explorer and not has_resisted:
        infect_explorer(ctx.game, target.explorer, is_broodlord=bool(modifier.value))
