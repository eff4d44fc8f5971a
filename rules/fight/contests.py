"""Actions that are opposed tests: Feint, Knock-Down, Manoeuvre, Disarm, grapples and Hypnotic Gaze."""

from rules.damage.conditions import add_condition, add_fatigue
from rules.damage.models import Hit
from rules.damage.rolls import roll_damage
from rules.fight import weapons
from rules.fight.context import Combatant, FightContext
from rules.fight.hits import apply_hit
from rules.fight.movement import engage_combatants, get_direction, get_size_step, set_position
from rules.fight.tables import ActionRow
from rules.skill_tests import add_degrees
from rules.skills import resolve_opposed

CONTEST_SKILLS = {
    "feint": "Weapon Skill", "manoeuvre": "Weapon Skill", "disarm": "Weapon Skill", "gaze": "Willpower",
    "knock_down": "Strength", "grapple_damage": "Strength", "grapple_throw": "Strength", "grapple_push": "Strength",
    "grapple_escape": "Strength", "grapple_reverse": "Strength",
}  # fmt: skip
DECISIVE_MARGIN = 2


def resolve_contest(ctx: FightContext, actor: Combatant, target: Combatant, row: ActionRow) -> None:
    """Roll the opposed test of the action `row`, and apply it if `actor` wins."""
    is_grapple = row.id.startswith("grapple")
    has_momentum = row.id == "knock_down" and "advance" in ctx.fight.turn.actions
    tags = ["grapple"] if is_grapple else {"knock_down": ["takedown"], "gaze": ["mind_control"]}.get(row.id, [])
    result, opposing_result = ctx.roll_opposed(actor, target, CONTEST_SKILLS[row.id], 10 * has_momentum, tags)
    if is_grapple:
        size_difference = get_size_step(actor) - get_size_step(target)
        result = add_degrees(result, max(0, size_difference))
        opposing_result = add_degrees(opposing_result, max(0, -size_difference))
    is_immune = opposing_result.roll is None
    has_won = bool(resolve_opposed(result, opposing_result)) and not is_immune
    margin = result.degrees * result.passed - opposing_result.degrees * opposing_result.passed
    ctx.log_interaction(actor, target, row.name, "succeeds" if has_won else "fails")
    if has_won:
        _apply_victory(ctx, actor, target, row.id, margin)
    elif row.id == "knock_down" and margin <= -DECISIVE_MARGIN:
        add_condition(ctx.game, actor.character, "prone")


def _apply_victory(ctx: FightContext, actor: Combatant, target: Combatant, action_id: str, margin: int) -> None:
    game = ctx.game
    match action_id:
        case "feint":
            actor.state.feint_target = target.number
        case "disarm":
            weapons.drop_weapon(ctx, target, weapons.get_selected_weapon(ctx, target))
        case "gaze":
            add_condition(game, target.character, "entranced", rounds=game.dice.roll_total("1d5+1"))
        case "knock_down" | "grapple_throw":
            add_condition(game, target.character, "prone")
            if action_id == "knock_down" and margin >= DECISIVE_MARGIN:
                _deal_unarmed_damage(ctx, actor, target, "Knock-Down")
        case "grapple_damage":
            _deal_unarmed_damage(ctx, actor, target, "Grapple")
        case "manoeuvre" | "grapple_push":
            metres = 1 if action_id == "manoeuvre" else 1 + margin
            offset, held_number = metres * get_direction(actor, target), actor.state.holding
            for combatant in (actor, target):
                set_position(ctx, combatant, combatant.state.position + offset)
            engage_combatants(actor, target)
            actor.state.holding = held_number
        case _:
            target.state.holding = 0
            actor.state.holding = target.number if action_id == "grapple_reverse" else 0


def _deal_unarmed_damage(ctx: FightContext, actor: Combatant, target: Combatant, source: str) -> None:
    profile = weapons.build_unarmed(actor).profile
    damage = roll_damage(ctx.game.dice, profile.damage)
    hit = Hit(damage=damage, qualities=profile.qualities, location="body", is_melee=True, source=source)
    apply_hit(ctx, target, hit, actor)
    if target.is_active:
        add_fatigue(ctx.game, target.character, 1, reason=source, in_fight=True)
