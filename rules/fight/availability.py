"""Which actions a combatant can take now, and why not the others."""

from rules.armour import Location
from rules.damage.injuries import can_shoot
from rules.entity import SavedModel
from rules.fight import weapons
from rules.fight.context import Combatant, FightContext
from rules.fight.modifiers import BURST_ACTIONS, FULL_AUTO_ACTIONS, MAX_RANGE_MULTIPLE, SEMI_AUTO_ACTIONS, is_unbraced
from rules.fight.movement import MIN_CHARGE_DISTANCE, get_charge_distance, get_half_move, get_size_step
from rules.fight.tables import ActionRow, load_action_table
from rules.fight.weapons import FightWeapon
from rules.health.medicae import can_receive_first_aid

MAX_AID_DISTANCE, MAX_GAZE_DISTANCE = 2, 5
APPROACH_ACTIONS = ("advance", "advance_full", "run", "tactical_advance")
RETREAT_ACTIONS = ("retreat", "retreat_full", "disengage", "flee")
MOVING_SHOT_ACTIONS = ("moving_semi_auto", "moving_full_auto", "hip_shot")
_MOVE_ACTIONS = (*APPROACH_ACTIONS, *RETREAT_ACTIONS, *MOVING_SHOT_ACTIONS, "charge", "take_cover")
_HOLDER_ACTIONS = ("grapple_damage", "grapple_throw", "grapple_push", "grapple_release")
_HELD_ACTIONS = ("grapple_escape", "grapple_slip", "grapple_reverse")
_REQUIRED_ABILITIES = {
    "hip_shot": "Hip Shooting", "frenzy": "Frenzy", "phase": "Phase", "gaze": "Hypnotic Gaze",
    "kiss": "Genestealer's Kiss", "disarm": "Disarm", "assassin_strike": "Assassin Strike",
}  # fmt: skip
_REQUIRED_CONDITIONS = {"extinguish": "on_fire", "break_free": "snared", "stand": "prone"}


class Order(SavedModel):
    """One action of the current turn."""

    action: str
    target: int = 0  # a combatant's number; 0 uses the selected target
    location: Location | None = None  # of a Called Shot


def get_action_cost(actor: Combatant, row: ActionRow, weapon: FightWeapon) -> int:
    """Return the Half Actions that `row` costs `actor`."""
    if row.id == "reload" and not weapons.get_reload_cost(actor, weapon):
        return 0
    if row.id == "stand" and actor.has_ability("Leap Up"):
        return 0
    if row.id in {"semi_auto", "full_auto"} and actor.has_ability("Auto-stabilised"):
        return 1
    return 1 if row.id == "unjam" and actor.has_ability("Technical Knock") else row.cost


def get_melee_attack_count(actor: Combatant) -> int:
    if actor.has_ability("Lightning Attack"):
        return 3
    return 2 if actor.has_ability("Swift Attack") or actor.has_ability("Multiple Arms") else 1


def find_patient(actor: Combatant, target: Combatant | None) -> Combatant:
    """Return `target` if it is an ally within reach, or else `actor`."""
    is_ally = target and target.state.side == actor.state.side
    return target if target and is_ally and actor.get_distance(target) <= MAX_AID_DISTANCE else actor


def list_available_actions(ctx: FightContext, actor: Combatant, target: Combatant | None) -> list[ActionRow]:
    weapon = weapons.get_selected_weapon(ctx, actor)
    return [row for row in load_action_table().rows if not find_problem(ctx, actor, row, target, weapon)]


def find_problem(
    ctx: FightContext, actor: Combatant, row: ActionRow, target: Combatant | None, weapon: FightWeapon
) -> str:
    """Return why `actor` cannot take the action `row` now, or "" if it can."""
    turn = ctx.fight.turn
    if get_action_cost(actor, row, weapon) > turn.half_actions:
        return "It takes a Full Action, and only a Half Action is left."
    if (row.id in turn.actions and row.id != "reload") or (row.is_attack and "any_attack" in turn.actions):
        return "A turn has one attack, and its two Half Actions must differ."
    if (ability := _REQUIRED_ABILITIES.get(row.id)) and not actor.has_ability(ability):
        return f"It needs {ability}."
    if (condition_id := _REQUIRED_CONDITIONS.get(row.id)) and not actor.has_condition(condition_id):
        return "There is no need for it."
    if actor.has_condition("snared") and row.id != "break_free":
        return "A snared combatant can only try to break free."
    if turn.is_panicking and row.id != "extinguish":
        return "A combatant who is panicking in the flames can only try to put them out."
    grapple_actions = _HOLDER_ACTIONS if actor.state.holding else _HELD_ACTIONS if ctx.find_holder(actor) else ()
    if row.id not in grapple_actions and (grapple_actions or row.id in {*_HOLDER_ACTIONS, *_HELD_ACTIONS}):
        return "A grapple has its own actions."
    return (
        _find_target_problem(actor, row, target)
        or (_find_move_problem(ctx, actor, row, target) if row.id in _MOVE_ACTIONS else "")
        or (find_weapon_problem(ctx, actor, row, target, weapon) if row.weapon else "")
        or ("" if _is_applicable(ctx, actor, row, target, weapon) else "It would do nothing now.")
    )


def _find_target_problem(actor: Combatant, row: ActionRow, target: Combatant | None) -> str:
    if row.target in {"", "ally"}:
        return ""
    if target is None or target is actor or (row.target != "any" and target.state.side == actor.state.side):
        return "Select an opponent as the target first."
    if row.is_attack and actor.has_condition("incorporeal"):
        return "An incorporeal combatant cannot attack."
    if row.target == "engaged" and target.number not in actor.state.engaged_with:
        return "The target must be in melee with the attacker."
    return ""


def _find_move_problem(ctx: FightContext, actor: Combatant, row: ActionRow, target: Combatant | None) -> str:
    half_move, is_engaged = get_half_move(actor), bool(ctx.list_engaged(actor))
    if not half_move or (actor.has_condition("prone") and row.id not in {"take_cover", "retreat", "advance"}):
        return "The combatant cannot move like that now."
    if actor.has_condition("breathless") and row.id in {"run", "charge", "flee"}:
        return "A breathless combatant cannot Run or Charge."
    if actor.has_condition("mutation_misshapen") and row.id == "run":
        return "A Misshapen combatant cannot Run."
    if actor.has_condition("pinned") and row.id != "take_cover" and (actor.state.cover or row.id != "retreat"):
        return "A pinned combatant must take or keep cover."
    if row.id in RETREAT_ACTIONS:
        if actor.has_condition("frenzied"):
            return "A frenzied combatant cannot retreat."
        return "The combatant is not in melee." if row.id == "disengage" and not is_engaged else ""
    if actor.has_condition("shock_fleeing"):
        return "A combatant who is fleeing in Shock can only move away."
    if is_engaged:
        return "The combatant is in melee. Disengage or fall back first."
    if row.id in {"take_cover", "tactical_advance"} and bool(actor.state.cover) != (row.id == "tactical_advance"):
        return "The combatant is already in cover." if actor.state.cover else "It must start from cover."
    if row.id == "take_cover":
        return "" if ctx.fight.cover_points else "There is no cover here."
    distance = actor.get_distance(target) if target else 0
    if row.id == "charge" and not MIN_CHARGE_DISTANCE <= distance <= get_charge_distance(actor) + 1:
        return f"A Charge needs a target from {MIN_CHARGE_DISTANCE} to {get_charge_distance(actor) + 1} m away."
    return ""


def find_weapon_problem(
    ctx: FightContext, actor: Combatant, row: ActionRow, target: Combatant | None, weapon: FightWeapon
) -> str:
    """Return why `weapon` cannot make the attack `row` on `target`, or "" if it can."""
    if row.weapon != "any" and weapon.is_melee != (row.weapon == "melee"):
        return f"It needs a {row.weapon} weapon."
    if weapon.has_quality("Overbearing") and target and get_size_step(target) >= get_size_step(actor):
        return f"{weapon.name} needs a smaller target."
    if weapon.is_melee:
        is_in_reach = target and (
            target.number in actor.state.engaged_with or actor.get_distance(target) <= weapon.range
        )
        return "" if is_in_reach or row.id == "charge" else "The target is out of reach. Charge or advance first."
    if not can_shoot(actor.character):
        return "A blinded combatant cannot shoot."
    if weapons.is_jammed(actor, weapon):
        return f"{weapon.name} is jammed."
    if weapons.get_ammunition(actor, weapon) == 0:
        return f"{weapon.name} is empty."
    if weapons.get_weapon_state(actor, weapon).ready_round > ctx.fight.round:
        return f"{weapon.name} is recharging."
    if (weapon.weapon_class != "Pistol" or row.id in {"suppress", "overwatch"}) and ctx.list_engaged(actor):
        return "Only a pistol can be fired in melee."
    max_range = weapon.range * (1 if weapon.has_quality("Flame") else MAX_RANGE_MULTIPLE)
    if row.target and target and actor.get_distance(target) > max_range:
        return f"{weapon.name} reaches {max_range} m."
    if row.id in {*BURST_ACTIONS, "overwatch"} and is_unbraced(actor, weapon):
        return "A Heavy weapon must be braced for a burst."
    if row.id in MOVING_SHOT_ACTIONS and weapon.weapon_class not in {"Pistol", "Basic"}:
        return "It needs a Pistol or Basic weapon."
    return "" if get_rate_of_fire(weapon, row.id) else f"{weapon.name} has no such rate of fire."


def get_rate_of_fire(weapon: FightWeapon, action_id: str) -> int:
    """Return the shots that `weapon` fires in the action `action_id`; 0 if it lacks that mode."""
    if action_id in SEMI_AUTO_ACTIONS:
        return weapon.semi_auto
    if action_id in {*FULL_AUTO_ACTIONS, "suppress", "overwatch"}:
        return weapon.full_auto
    return int(weapon.single_shot)


def find_second_weapon(ctx: FightContext, actor: Combatant, target: Combatant | None) -> FightWeapon | None:
    """Return the off-hand weapon of `actor`, if it can attack `target`."""
    row = load_action_table()["attack"]
    others = weapons.list_held_weapons(ctx, actor)[1:]
    return next((weapon for weapon in others if not find_weapon_problem(ctx, actor, row, target, weapon)), None)


def _is_applicable(
    ctx: FightContext, actor: Combatant, row: ActionRow, target: Combatant | None, weapon: FightWeapon
) -> bool:
    match row.id:
        case "multiple_attacks":
            has_talent = weapon.is_melee and get_melee_attack_count(actor) > 1
            return has_talent or find_second_weapon(ctx, actor, target) is not None
        case "dual_attack":
            has_talent = actor.has_ability("Dual Strike" if weapon.is_melee else "Dual Shot")
            second_weapon = find_second_weapon(ctx, actor, target) if has_talent else None
            return bool(second_weapon and second_weapon.is_melee == weapon.is_melee)
        case "aimed_attack" | "called_shot":
            return not weapon.has_quality("Flame")
        case "overexert":
            return bool(actor.find_item("trades-wounds-for-damage")) and "any_attack" not in ctx.fight.turn.actions
        case "free_shot":
            return bool(actor.find_item("free-shot"))
        case "reload":
            return weapons.can_reload(actor, weapon)
        case "unjam":
            return weapons.is_jammed(actor, weapon)
        case "brace":
            return is_unbraced(actor, weapon)
        case "maximal":
            return "plasma" in weapon.tags and weapon.has_quality("Overheats")
        case "drop_prone":
            return not actor.has_condition("prone")
        case "frenzy":
            return not actor.has_condition("frenzied")
        case "assassin_strike":
            return "any_attack" in ctx.fight.turn.actions and bool(ctx.list_engaged(actor)) and weapon.is_melee
        case "disarm":
            return bool(target and weapons.get_selected_weapon(ctx, target).hand_count)
        case "delay":
            return not ctx.fight.turn.is_delayed
        case "gaze":
            return bool(target and actor.get_distance(target) <= MAX_GAZE_DISTANCE and not target.is_helpless)
        case "kiss":
            return bool(target and target.explorer and target.is_helpless)
        case "first_aid":
            patient = find_patient(actor, target)
            needs_aid = patient.explorer is not None and can_receive_first_aid(ctx.game, patient.explorer)
            return needs_aid and not actor.character.is_untrained_advanced("Medicae") and actor.explorer is not None
    return True
