"""Handlers that resolve decisions. A control holds its decision's number, so a stale press matches no decision."""

from bot.core.context import Context
from bot.core.controls import StaleControlError
from bot.decisions.arguments import DecisionArgument, ForcedResultArgument, GroupChoiceArgument
from rules.assistance import find_assistance_problem
from rules.campaign import default_answers, repetition, resolution
from rules.campaign.assignment import list_own_explorers
from rules.crew import Explorer
from rules.decisions import Choice, SkillCheck, get_assignee_ids
from rules.errors import UserError
from rules.flows import Decision, Flow
from rules.game import Game
from rules.ships import checks
from rules.skills import sum_modifiers


def find_own_decision(ctx: Context, flow: Flow) -> Decision | None:
    """Return the first public decision of `flow` assigned to an explorer that the user plays, or None."""
    return next(
        (
            decision
            for explorer in list_own_explorers(ctx.game)
            for decision in flow.waiting
            if not decision.secret and explorer.id in get_assignee_ids(decision)
        ),
        None,
    )


def list_eligible_explorers(game: Game, check: SkillCheck) -> list[Explorer]:
    """Return the crew members who may take `check`."""
    return [explorer for explorer in game.crew if not check.only or explorer.id in check.only]


def list_insight_holders(game: Game, check: SkillCheck) -> list[Explorer]:
    """Return the eligible explorers who hold an Insight card for a skill of `check`."""
    return [
        explorer
        for explorer in list_eligible_explorers(game, check)
        if any(map(explorer.find_insight_card, check.skills))
    ]


def require_pending_decision[D: Decision](ctx: Context, flow: Flow, decision_number: int, decision_type: type[D]) -> D:
    """Return the pending decision of `flow` that has `decision_number`.

    Raises StaleControlError unless it is a pending `decision_type`, and UserError if the user may not resolve it.
    """
    decision = next((decision for decision in flow.waiting if decision.number == decision_number), None)
    if not isinstance(decision, decision_type):
        raise StaleControlError
    resolution.require_decision_permission(ctx.game, decision)
    return decision


def require_unrolled_check(ctx: Context, flow: Flow, decision_number: int) -> SkillCheck:
    """Return the pending check that has `decision_number`. Raises StaleControlError if it has been rolled."""
    check = require_pending_decision(ctx, flow, decision_number, SkillCheck)
    if check.setback:
        raise StaleControlError
    return check


def require_check_and_skill(ctx: Context, flow: Flow, argument: DecisionArgument) -> tuple[SkillCheck, str]:
    """Return the unrolled check and the skill that `argument` identifies. The default is the check's first skill."""
    check = require_unrolled_check(ctx, flow, argument.decision_number)
    return check, check.skills[argument.index or 0]


def choose_option(ctx: Context, flow: Flow, argument: DecisionArgument) -> None:
    """Resolve the choice that `argument` identifies with the option at `argument.index`."""
    choice = require_pending_decision(ctx, flow, argument.decision_number, Choice)
    resolution.resolve_choice(ctx.game, flow, choice, argument.index or 0)


def choose_own_option(ctx: Context, flow: Flow, argument: GroupChoiceArgument) -> None:
    """Resolve the user's own choice, out of several identical ones, with the selected option.

    `max_decision_number` prevents a second press from resolving a decision that the first one created.
    """
    own_decision = find_own_decision(ctx, flow)
    if not (
        isinstance(own_decision, Choice)
        and own_decision.number <= argument.max_decision_number
        and argument.option_index < len(own_decision.options)
    ):
        raise UserError("You have no choice to make here. A GM can choose for someone else with More options…")
    resolution.resolve_choice(ctx.game, flow, own_decision, argument.option_index)


def roll_for_crew(ctx: Context, flow: Flow, decision_number: int) -> None:
    """Have the ship's crew roll the check, with the skill that has the highest total modifier."""
    check = require_unrolled_check(ctx, flow, decision_number)
    best_skill = max(check.skills, key=lambda skill: sum_modifiers(checks.list_check_modifiers(ctx.game, check, skill)))
    resolution.roll_check(ctx.game, flow, check, best_skill, None)


def has_possible_helper(game: Game, check: SkillCheck) -> bool:
    """Return whether an explorer assists `check`, or could assist another explorer's roll of it."""
    taker = game.entities.get(Explorer, check.only[0]) if len(check.only) == 1 else None
    skills = check.list_assistable_skills() if len(game.crew) > 1 else []
    problems = (find_assistance_problem(game, helper, taker, skill) for skill in skills for helper in game.crew)
    return bool(check.helpers) or not all(problems)


def toggle_assistance(ctx: Context, flow: Flow, decision_number: int) -> None:
    """Make the user's explorer a helper of the check, or withdraw them. They need not be one of its assignees."""
    check = next((decision for decision in flow.waiting if decision.number == decision_number), None)
    if not isinstance(check, SkillCheck) or check.setback or check.secret:
        raise StaleControlError
    if not (helper := ctx.game.current_explorer):
        raise UserError("You have no explorer to assist with. To add an NPC's help, press Adjust… and enter +10.")
    resolution.offer_assistance(ctx.game, flow, check, helper)


def use_insight_card(ctx: Context, flow: Flow, decision_number: int) -> None:
    """Resolve the check with the user's Insight card. A GM without one uses the first holder's card."""
    check = require_unrolled_check(ctx, flow, decision_number)
    holders = list_insight_holders(ctx.game, check)
    own_holders = (explorer for explorer in list_own_explorers(ctx.game) if explorer in holders)
    taker = next(own_holders, ctx.game.current_explorer)
    if ctx.game.is_gm and holders and taker not in holders:
        taker = holders[0]
    if taker is None:
        raise StaleControlError
    resolution.resolve_with_insight(ctx.game, flow, check, taker)


def spend_fate_point(ctx: Context, flow: Flow, decision_number: int) -> None:
    """Spend a Fate Point to re-roll the failed check."""
    resolution.reroll_with_fate(ctx.game, flow, require_pending_decision(ctx, flow, decision_number, SkillCheck))


def accept_failed_check(ctx: Context, flow: Flow, decision_number: int) -> None:
    """Accept the failed check without spending a Fate Point."""
    resolution.accept_failure(ctx.game, flow, require_pending_decision(ctx, flow, decision_number, SkillCheck))


def force_result(ctx: Context, flow: Flow, argument: ForcedResultArgument) -> None:
    """Resolve the check as the pass or failure that the GM chose."""
    check = require_pending_decision(ctx, flow, argument.decision_number, SkillCheck)
    resolution.force_check_result(ctx.game, flow, check, passed=argument.passed)


def skip_pending_decision(ctx: Context, flow: Flow, decision_number: int) -> None:
    """Skip the decision that has `decision_number`."""
    resolution.skip_decision(ctx.game, flow, require_pending_decision(ctx, flow, decision_number, Decision))


def roll_for_everyone_left(ctx: Context, flow: Flow, max_decision_number: int) -> None:
    """Roll the players' pending tests. `max_decision_number` keeps a second press from rolling newer ones."""
    if (
        not 0
        < max((check.number for check in default_answers.list_player_checks(flow)), default=0)
        <= max_decision_number
    ):
        raise StaleControlError
    if not default_answers.roll_remaining_checks(ctx.game, flow):
        raise UserError("Nobody can roll those tests now. Rule a pass or a failure, or skip them.")


def repeat_previous_answers(ctx: Context, flow: Flow, decision_number: int) -> None:
    """Answer the decision that has `decision_number`, and its repetitions, as before."""
    repetition.repeat_answers(ctx.game, flow, require_pending_decision(ctx, flow, decision_number, Decision))
