"""The turn order, automatic play, and the end of a fight."""

from rules.damage.conditions import add_condition, is_dead_or_dying
from rules.damage.ongoing_harm import ResolveOngoingHarm
from rules.damage.turn_order import is_in_fight
from rules.errors import UserError
from rules.fight import roster, tactics, turn_phases, weapons
from rules.fight.attacks import BeginAttack
from rules.fight.availability import find_problem
from rules.fight.context import Combatant, FightContext, FightEffect
from rules.fight.models import OUTCOME_LABELS, FightOutcome, FightTurn
from rules.fight.movement import leave_melee
from rules.fight.orders import perform_order
from rules.fight.tables import load_action_table
from rules.flows import Effects
from rules.health.recovery import end_scene_conditions
from rules.log_events import HeadlineEvent

ASSUMED_WOUNDS = 10  # past it, a combatant whose Wounds are unknown falls unconscious


class ContinueFight(FightEffect):
    """Effect that plays on until a user must act. Every change to a fight is followed by one."""

    do: str = "fight.continue"

    def apply_in_fight(self, ctx: FightContext) -> Effects:
        fight = ctx.fight
        if fight.waiting:  # the suspended agenda ends with another ContinueFight
            return []
        if fight.free_attacks:
            return [BeginAttack(attack=fight.free_attacks.pop(0)), self]
        weapons.consume_thrown_grenades(ctx)
        _process_casualties(ctx)
        if outcome := _find_outcome(ctx):
            return finish_fight(ctx, outcome)
        actor = ctx.actor
        if actor and actor.can_act and _has_actions_left(ctx, actor):
            if not (fight.turn.is_automatic or _plays_automatically(ctx, actor)):
                return []
            fight.turn.is_automatic = True
            if order := tactics.choose_order(ctx, actor):
                return [*perform_order(ctx, order), self]
        if actor and not fight.turn.is_delayed:
            turn_phases.close_turn(ctx, actor)
        fight.turn, fight.interrupted_turn = fight.interrupted_turn or FightTurn(), None
        return [self] if actor else [*_start_next_turn(ctx), self]


class _GrantActions(FightEffect):
    do: str = "fight.grant_actions"

    def apply_in_fight(self, ctx: FightContext) -> Effects:
        if actor := ctx.actor:
            turn_phases.grant_actions(ctx, actor)
            turn, user_id = ctx.fight.turn, actor.explorer.user_id if actor.explorer else None
            if turn.half_actions and user_id and not turn.is_automatic and user_id != ctx.game.user_id:
                ctx.game.ping_user_ids.append(user_id)
        return []


def _has_actions_left(ctx: FightContext, actor: Combatant) -> bool:
    turn = ctx.fight.turn
    if turn.half_actions or not actor.has_ability("Assassin Strike") or "end_turn" in turn.actions:
        return turn.half_actions > 0
    weapon = weapons.get_selected_weapon(ctx, actor)
    return not find_problem(ctx, actor, load_action_table()["assassin_strike"], None, weapon)


def _plays_automatically(ctx: FightContext, actor: Combatant) -> bool:
    fight = ctx.fight
    if fight.round > fight.last_input_round + 1:
        return False
    is_npc_round = fight.always_automatic or fight.automatic_round == fight.round
    is_out_of_control = actor.has_condition("shock_fleeing") or actor.has_condition("shock_berserk")
    return actor.state.plays_automatically or is_out_of_control or (actor.is_npc and is_npc_round)


def _start_next_turn(ctx: FightContext) -> Effects:
    fight = ctx.fight
    while True:
        if not fight.queue:
            _start_round(ctx)
        actor = ctx.combatants.get(fight.queue.pop(0))
        if actor and not (actor.state.exit_reason or is_dead_or_dying(actor.character)):
            break
    fight.turn = FightTurn(actor=actor.number, is_automatic=_plays_automatically(ctx, actor))
    return [*turn_phases.open_turn(ctx, actor), _GrantActions()]


def _start_round(ctx: FightContext) -> None:
    fight = ctx.fight
    for state in fight.combatants:
        state.used_this_round, state.surprised = [], state.surprised and not fight.round
    fight.round += 1
    fight.queue = ctx.sort_by_initiative(ctx.combatants)
    ctx.game.log_note(f"Round {fight.round}")


def _process_casualties(ctx: FightContext) -> None:
    for combatant in ctx.combatants.values():
        state = combatant.state
        character = combatant.character
        if not character.profile.wounds and character.wounds > ASSUMED_WOUNDS and combatant.is_active:
            ctx.log_note(combatant, f"Wounds are not recorded, so {ASSUMED_WOUNDS} are assumed")
            add_condition(ctx.game, character, "unconscious", until_day=ctx.game.calendar.day + 1)
        if state.is_leaving and combatant.is_active:
            state.exit_reason = "fled"
            ctx.log_note(combatant, "Gets away")
        is_down, state.is_leaving = not combatant.is_active, False
        if is_down and not state.is_down:
            leave_melee(ctx, combatant)
            ctx.fight.last_casualty_round = ctx.fight.round
        state.is_down = is_down
        if state.holding and not (combatant.can_act and state.holding in ctx.combatants):
            state.holding = 0


def _find_outcome(ctx: FightContext) -> FightOutcome:
    """Return the outcome, or "" while both sides can fight. Hidden foes attack before a victory is declared."""
    fight, active = ctx.fight, ctx.list_active()
    sides = {combatant.state.side for combatant in active}
    if "explorers" not in sides:
        party = [combatant for combatant in ctx.combatants.values() if combatant.state.side == "explorers"]
        return "escape" if any(combatant.state.exit_reason == "fled" for combatant in party) else "defeat"
    if "foes" not in sides:
        while fight.hidden_groups:
            roster.reveal_group(ctx, 0)
        if not any(combatant.state.side == "foes" for combatant in ctx.list_active()):
            return "victory"
    # With everyone incapacitated for good, no turn would ever wait for a user.
    is_stuck = fight.round > fight.last_input_round + tactics.STALEMATE_ROUNDS and not any(
        combatant.can_act for combatant in active
    )
    return "ended" if is_stuck else ""


def finish_fight(ctx: FightContext, outcome: FightOutcome) -> Effects:
    """End the fight with `outcome`, and return the tests that end the explorers' fires and Blood Loss."""
    game, fight = ctx.game, ctx.fight
    fight.clear_pending()
    weapons.consume_thrown_grenades(ctx)
    fight.outcome, fight.turn, fight.interrupted_turn = outcome, FightTurn(), None
    fight.queue, fight.free_attacks = [], []
    foes = [combatant for combatant in ctx.combatants.values() if combatant.state.side == "foes"]
    summary = f"Round {fight.round}. Foes out of the fight: {sum(not foe.is_active for foe in foes)} of {len(foes)}."
    game.log_events(HeadlineEvent(title=f"{OUTCOME_LABELS[outcome]}: {fight.name}", summary=summary))
    effects: Effects = []
    for combatant in ctx.combatants.values():
        combatant.state.is_down = not combatant.is_active
        if explorer := combatant.explorer:
            if not is_in_fight(game, explorer):  # one who fled may have entered another fight
                end_scene_conditions(game, explorer)
            effects.append(ResolveOngoingHarm(who=explorer.id))
    return effects


def require_ongoing(ctx: FightContext) -> None:
    if ctx.fight.outcome:
        raise UserError("That fight is over.")


def require_turn(ctx: FightContext) -> Combatant:
    """Return the acting combatant. Raises UserError unless the user may give it an order now."""
    require_ongoing(ctx)
    game, actor = ctx.game, ctx.actor
    if actor is None:
        raise UserError("It is nobody's turn. A GM continues the fight with its main button.")
    if not (game.can_control(actor.explorer) if actor.explorer else game.is_gm):
        player = "The GM plays it" if actor.is_npc else "Only their player or a GM can play it"
        raise UserError(f"It is not your turn: {actor.name} is acting. {player}.")
    if ctx.fight.waiting:
        raise UserError("A Reaction or another decision must be answered first.")
    ctx.fight.last_input_round = ctx.fight.round
    return actor


def end_turn(ctx: FightContext) -> None:
    ctx.fight.turn.half_actions = 0
    ctx.fight.turn.actions.append("end_turn")


def use_delayed_action(ctx: FightContext, combatant: Combatant) -> None:
    """Interrupt the current turn with the Half Action that `combatant` saved."""
    fight = ctx.fight
    if not (combatant.state.has_delayed_action and combatant.can_act) or fight.waiting or fight.interrupted_turn:
        raise UserError("There is no delayed Half Action to take now.")
    combatant.state.has_delayed_action = False
    fight.interrupted_turn, fight.turn = fight.turn, FightTurn(actor=combatant.number, half_actions=1, is_delayed=True)
