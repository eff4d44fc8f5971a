"""What happens to a combatant at the start and end of its turn: Fear, Shock, Pinning, fire and durations."""

from rules.damage.conditions import is_dead_or_dying, remove_condition
from rules.damage.hits import add_wounds
from rules.damage.injuries import is_limited_to_half_actions
from rules.damage.models import Hit
from rules.damage.rounds import advance_round
from rules.fight import item_powers, natures
from rules.fight.context import Combatant, FightContext
from rules.fight.fate import EndStun, offer_fate_point
from rules.fight.hits import apply_damage_consequences
from rules.flows import Effects
from rules.health.fear import FearSource, apply_fear_failure, build_fear_check, log_fear_immunity
from rules.skill_tests import find_immunity
from rules.skills import Modifier

_SNAP_OUT_CONDITION_IDS = ("shock_frozen", "shock_fleeing", "shock_berserk")
_HALF_ACTION_CONDITION_IDS = ("pinned", "shock_startled", "shock_sickened")


def open_turn(ctx: FightContext, actor: Combatant) -> Effects:
    """End what lasted until this turn, and return the decisions that precede its actions."""
    state = actor.state
    state.stance, state.overwatch_weapon, state.has_delayed_action = "", "", False
    state.has_moved = False
    if actor.is_active:
        natures.apply_fumes(ctx, actor)
    if not actor.is_active:
        return []
    if state.is_vanishing and actor.can_act:
        state.exit_reason = "fled"
        ctx.log_note(actor, "Vanishes")
        return []
    item_powers.apply_weapon_frenzy(ctx, actor)
    _regenerate_wounds(ctx, actor)
    for condition_id in filter(actor.has_condition, _SNAP_OUT_CONDITION_IDS):
        if ctx.roll_test(actor, "Willpower", tags=["fear"]).passed:
            remove_condition(ctx.game, actor.character, condition_id)
    if actor.has_condition("locked_in") and ctx.roll_test(actor, "Willpower").passed:
        remove_condition(ctx.game, actor.character, "locked_in")
    if state.was_hurt and not actor.explorer and actor.has_ability("Bestial") and not actor.has_condition("frenzied"):
        state.is_fleeing |= not ctx.roll_test(actor, "Willpower", tags=["fear"]).passed
    effects = _test_fear(ctx, actor)
    if actor.has_condition("stunned"):
        prompt = "You are Stunned, and will lose this turn."
        effects += offer_fate_point(ctx, actor, prompt, "End being Stunned", [EndStun(combatant=actor.number)], [])
    return effects


def _regenerate_wounds(ctx: FightContext, actor: Combatant) -> None:
    """Remove Damage equal to the Regeneration rating of a hurt `actor` that passes a Toughness test."""
    character = actor.character
    rating = character.wounds and character.profile.get_rating("Regeneration")
    if rating and ctx.roll_test(actor, "Toughness").passed:
        character.wounds = max(0, character.wounds - rating)
        ctx.log_note(actor, "Regenerates")


def _test_fear(ctx: FightContext, actor: Combatant) -> Effects:
    """Test against the most fearsome opponent, unless `actor` has faced that rating in this fight."""
    sources = (
        FearSource(rating=rating, is_warp=other.has_ability("Daemonic"))
        for other in ctx.list_opponents(actor)
        if (other.has_ability("Fear") or other.state.has_gained_fear)
        and (rating := item_powers.get_fear_rating(ctx, other))
    )
    source = max(sources, key=lambda source: (source.rating, source.is_warp), default=None)
    if source is None or source.rating <= actor.state.fear_rating_faced:
        return []
    actor.state.fear_rating_faced, explorer = source.rating, actor.explorer
    if explorer and explorer.fate and actor.state.offers_fate and not ctx.fight.turn.is_automatic:
        check = build_fear_check(ctx.game, explorer, source)
        modifiers = ctx.list_aura_modifiers(actor, "Willpower", source.tags)
        return [check.model_copy(update={"modifiers": modifiers})] if check else []
    if not log_fear_immunity(ctx.game, actor.character, source):
        result = ctx.roll_steadiness(actor, Modifier(f"Fear ({source.rating})", source.difficulty), source.tags)
        if not result.passed:
            apply_fear_failure(ctx.game, actor.character, source, result.degrees)
    return []


def grant_actions(ctx: FightContext, actor: Combatant) -> None:
    """Set the Half Actions of the turn that `actor` is starting."""
    turn = ctx.fight.turn
    if ctx.list_engaged(actor):
        remove_condition(ctx.game, actor.character, "pinned")
    if actor.state.surprised or not actor.can_act or (actor.is_npc and actor.has_condition("hallucinating")):
        return
    is_limited = is_limited_to_half_actions(actor.character) or any(
        map(actor.has_condition, _HALF_ACTION_CONDITION_IDS)
    )
    turn.half_actions = 1 if is_limited else 2
    if actor.has_condition("on_fire") and not find_immunity(actor.character, ["fear"], "Willpower"):
        turn.is_panicking = not ctx.roll_test(actor, "Willpower").passed
        turn.half_actions = 2 if turn.is_panicking else turn.half_actions


def close_turn(ctx: FightContext, actor: Combatant) -> None:
    game, state, turn, character = ctx.game, actor.state, ctx.fight.turn, actor.character
    if state.exit_reason or is_dead_or_dying(character):
        return
    item_powers.refill_drained_clip(ctx, actor)
    if actor.has_condition("pinned"):
        modifier = Modifier("Not shot at", 30 * (not state.was_shot_at))
        if ctx.roll_steadiness(actor, modifier, ["pinning"]).passed:
            remove_condition(game, character, "pinned")
    if actor.has_ability("Warp Instability") and state.was_hurt and not turn.has_dealt_damage:
        result = ctx.roll_test(actor, "Willpower")
        if not result.passed:
            wounds = 1 + result.degrees
            add_wounds(game, character, wounds, Hit(damage=wounds, is_minor_foe=True, source="Warp Instability"))
    remove_condition(game, character, "shock_startled")
    if (summoning := character.find_condition("summoned")) and summoning.rounds == 1:
        state.exit_reason = "removed"
    damage_result = advance_round(game, character, is_minor_foe=state.minor, is_active=bool(turn.actions))
    apply_damage_consequences(ctx, actor, damage_result)
    state.was_shot_at = state.was_hurt = state.ambushing = False
