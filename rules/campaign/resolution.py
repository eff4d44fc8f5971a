"""Resolution of a flow's pending decisions: permissions, target numbers and follow-up effects."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from rules import fate, teams
from rules.assistance import find_assistance_problem
from rules.campaign import answers
from rules.campaign.assignment import list_own_explorers, list_skip_effects
from rules.campaign.engine import run_effects
from rules.crew import Explorer, Role
from rules.decisions import Choice, SkillCheck, get_assignee_ids
from rules.discovery.cards import format_card
from rules.errors import UserError
from rules.flows import Decision, Effect, Flow, RecordedAnswer
from rules.formatting import join_with_commas
from rules.game import Game
from rules.log_events import SkillTestEvent
from rules.ships.checks import build_check_request
from rules.ships.models import find_ship_or_flagship
from rules.ships.stats import ShipTestTag
from rules.skill_tests import (
    ASHORE_TAG,
    MAX_HELPERS,
    RolledTest,
    SkillTestRequest,
    add_degrees,
    list_bonus_degrees,
    resolve_rating_test,
    roll_test,
)
from rules.skills import Modifier, SkillResult, resolve_opposed

CREW_TAKER_NAME = "The crew"
_ASHORE_FLOW_KINDS = ("colony", "encounter", "site")

type FateUse = Literal["", "bonus", "degree"]


def require_decision_permission(game: Game, decision: Decision) -> None:
    """Raise UserError unless the current user may resolve `decision`."""
    if game.is_gm:
        return
    is_acting_captain = decision.by is Role.CAPTAIN and game.captain and game.is_deputy_for(game.captain)
    game.require_role(Role.GM if decision.secret else Role.EXPLORER if is_acting_captain else decision.by)
    assignee_ids = get_assignee_ids(decision)
    if assignee_ids and not any(explorer.id in assignee_ids for explorer in list_own_explorers(game)):
        names = [explorer.name for explorer in game.crew if explorer.id in assignee_ids]
        raise UserError(f"Only {' or '.join([*names, 'a GM'])} can answer that.")


def can_resolve_decision(game: Game, decision: Decision) -> bool:
    """Return whether the current user may resolve `decision`."""
    try:
        require_decision_permission(game, decision)
    except UserError:
        return False
    return True


def resolve_choice(game: Game, flow: Flow, choice: Choice, index: int) -> None:
    """Select option `index` of `choice`, log it and run the option's effects in `flow`."""
    require_decision_permission(game, choice)
    first_event_index, option = len(game.events), choice.options[index]
    explorer_id = choice.only[0] if len(choice.only) == 1 else ""
    text = f"{'Chooses' if explorer_id else 'Chosen:'} {option.label}"
    game.log_note(text, explorer_id=explorer_id or option.who, secret=choice.secret)
    answers.record_answer(flow, choice, RecordedAnswer(question=answers.get_question_key(choice), option=option.label))
    resume_flow(game, flow, choice, option.then, first_event_index)


def skip_decision(game: Game, flow: Flow, decision: Decision) -> None:
    """Discard `decision` without any of its outcomes, end the state that waited on it, and resume `flow`.

    Requires the GM role.
    """
    game.require_role(Role.GM)
    first_event_index = len(game.events)
    game.log_note(f"Skipped by the GM: {decision.prompt}", secret=decision.secret)
    resume_flow(game, flow, decision, list_skip_effects(game, flow, decision), first_event_index)


def get_check_crew_rating(game: Game, check: SkillCheck) -> int:
    """Return the Crew Rating of the ship that `check` applies to, or 0 if there is no such ship."""
    ship = find_ship_or_flagship(game, check.ship)
    return ship.effective_crew_rating if ship else 0


def offer_assistance(game: Game, flow: Flow, check: SkillCheck, helper: Explorer) -> None:
    """Add `helper` to the helpers of the unrolled `check`, or remove them if they are one.

    Raises UserError if `helper` cannot assist it, or it has `MAX_HELPERS`.
    """
    first_event_index, helper_ids = len(game.events), [other for other in check.helpers if other != helper.id]
    if helper.id not in check.helpers:
        taker = game.entities.get(Explorer, check.only[0]) if len(check.only) == 1 else None
        problems = [find_assistance_problem(game, helper, taker, skill) for skill in check.list_assistable_skills()]
        if all(problems):
            raise UserError(next(filter(None, problems), "This test cannot be assisted."))
        if len(helper_ids) >= MAX_HELPERS:
            raise UserError(f"This test already has {MAX_HELPERS} helpers, which is the limit.")
        helper_ids.append(helper.id)
    game.log_note("Offers assistance" if helper.id in helper_ids else "Withdraws assistance", explorer_id=helper.id)
    flow.waiting[flow.waiting.index(check)] = check.model_copy(update={"helpers": helper_ids})
    run_effects(game, flow, first_event_index=first_event_index)


def build_taker_request(
    game: Game, flow: Flow, check: SkillCheck, skill: str, taker: Explorer, extra_modifiers: Sequence[Modifier] = ()
) -> SkillTestRequest:
    """Return the request for `taker` to roll `check` with `skill`, counting the helpers who can assist that roll."""
    request = build_check_request(check, skill, taker, extra_modifiers=extra_modifiers)
    helpers = [explorer for explorer in game.crew if explorer.id in check.helpers]
    helper_count = sum(not find_assistance_problem(game, helper, taker, skill) for helper in helpers)
    return replace(
        request,
        tags=[*request.tags, *[ASHORE_TAG] * (flow.kind in _ASHORE_FLOW_KINDS)],
        helper_count=helper_count if skill in check.list_assistable_skills() else 0,
    )


def roll_check(
    game: Game,
    flow: Flow,
    check: SkillCheck,
    skill: str,
    taker: Explorer | None,
    *,
    base_target: int | None = None,
    situational_modifier: int = 0,
    roll: int | None = None,
    fate_use: FateUse = "",
) -> None:
    """Roll `check` with `skill`, or use the manually rolled d100 `roll`.

    `base_target`, if given, is saved on `taker`'s sheet. Without a `taker` it is an NPC's target number; without
    either, the ship's Crew Rating is used. A failure stays pending if `taker` has a Fate Point. `fate_use` spends one
    on a bonus before the roll, or on a degree after a pass.

    Raises UserError if the check was already rolled, or if `taker` or the crew cannot take it.
    """
    require_decision_permission(game, check)
    if check.setback:
        raise UserError(
            "That test has been rolled and failed. Spend a Fate Point to re-roll it, or accept the failure."
        )
    first_event_index = len(game.events)
    taker_name = "" if taker else CREW_TAKER_NAME if base_target is None else "An NPC"
    answer = RecordedAnswer(
        question=answers.get_question_key(check),
        skill=skill,
        taker=taker.id if taker else "",
        npc_target=None if taker else base_target,
        modifier=situational_modifier,
    )
    answers.record_answer(flow, check, answer)
    modifiers = [Modifier("situation", situational_modifier)]
    if fate_use and not (taker and taker.fate):
        raise UserError("Whoever rolls this test has no Fate Point to spend.")
    if taker:
        _require_taker_presence(game, flow, check, taker)
        if base_target is not None:
            taker.set_target(skill, base_target)
        if not _can_roll(game, check, skill, taker):
            result = SkillResult(skill, 0, None, False, 0, taker.id)
            reason = "an Advanced skill cannot be tested untrained"
            game.log_events(SkillTestEvent(result=result, who=taker.id, why=reason, secret=check.secret))
            finish_check(game, flow, check, result, _roll_opponent_test(game, check, skill), first_event_index)
            return
        modifiers += [fate.buy_fate_bonus(game, taker)] if fate_use == "bonus" else []
        request = build_taker_request(game, flow, check, skill, taker, modifiers)
    elif base_target is None and not check.aboard:
        raise UserError("The ship's crew cannot take this test.")
    else:
        base_target = get_check_crew_rating(game, check) if base_target is None else base_target
        request = build_check_request(check, skill, base_target=base_target, extra_modifiers=modifiers)
    rolled = roll_test(game, request, roll)
    if taker and fate_use == "degree" and rolled.result.passed and fate.spend_fate_point(game, taker):
        rolled = RolledTest(
            add_degrees(rolled.result, 1), join_with_commas(rolled.explanation, "+1 degree for a Fate Point")
        )
    result, reason = rolled.result, join_with_commas(rolled.explanation, "rolled by hand" * bool(roll))
    game.log_events(*check.build_log_events(result, taker_name=taker_name, reason=reason))
    opponent_result = _roll_opponent_test(game, check, skill)
    if not result.passed and taker and taker.fate:
        bonus_degrees = sum(term.value for term in list_bonus_degrees(request))
        flow.waiting[flow.waiting.index(check)] = check.model_copy(
            update={"setback": result, "against": opponent_result, "bonus_degrees": bonus_degrees}
        )
        run_effects(game, flow, first_event_index=first_event_index)
    else:
        finish_check(game, flow, check, result, opponent_result, first_event_index)


def _can_roll(game: Game, check: SkillCheck, skill: str, taker: Explorer) -> bool:
    """Return false if no eligible explorer can test any skill of `check`, so that it fails unrolled.

    Raises UserError if `taker` cannot roll `skill`, but another skill or another taker could.
    """
    is_personal = check.only == [taker.id] and not check.aboard
    if not taker.can_act and not is_personal:
        raise UserError(f"{taker.name} cannot act, so someone else must take this test.")
    if not taker.is_untrained_advanced(skill):
        return True
    eligible = (
        explorer for explorer in game.crew if explorer.can_act and (not check.only or explorer.id in check.only)
    )
    if not check.aboard and all(other.is_untrained_advanced(name) for other in eligible for name in check.skills):
        return False
    raise UserError(
        f"{taker.name} is not trained in {skill}, and an Advanced skill cannot be tested untrained. Use another skill "
        "or leave it to someone else. If the sheet is wrong, press Adjust… and enter the target number."
    )


def reroll_with_fate(game: Game, flow: Flow, check: SkillCheck) -> None:
    """Spend a Fate Point to re-roll the pending failure of `check`. The new result is final."""
    require_decision_permission(game, check)
    failure, first_event_index = _require_pending_failure(check), len(game.events)
    taker = game.entities.require(Explorer, failure.who)
    if not taker.fate:
        raise UserError(f"{taker.name} has no Fate Points left. Accept the roll.")
    if rolled := fate.reroll_failure(game, taker, failure.skill, failure.target, check.bonus_degrees):
        game.log_events(*check.build_log_events(rolled.result, reason=rolled.explanation))
    finish_check(game, flow, check, rolled.result if rolled else failure, check.against, first_event_index)


def accept_failure(game: Game, flow: Flow, check: SkillCheck) -> None:
    """Resolve `check` with its pending failure, without spending a Fate Point."""
    require_decision_permission(game, check)
    finish_check(game, flow, check, _require_pending_failure(check), check.against, len(game.events))


def consume_insight_card(game: Game, taker: Explorer, skills: list[str]) -> SkillResult:
    """Remove `taker`'s Insight card for one of `skills`, then log and return the passing result.

    Raises UserError if `taker` has no applicable card.
    """
    for skill in skills:
        if card := taker.find_insight_card(skill):
            taker.insights.remove(card)
            result = SkillResult(skill, 0, None, passed=True, degrees=card.degrees, who=taker.id)
            game.log_events(SkillTestEvent(result=result, who=taker.id, why=f"Insight card, {format_card(card.card)}"))
            return result
    raise UserError(f"{taker.name} holds no Insight card for {' or '.join(skills)}.")


def resolve_with_insight(game: Game, flow: Flow, check: SkillCheck, taker: Explorer) -> None:
    """Resolve `check` with one of `taker`'s Insight cards instead of a roll."""
    require_decision_permission(game, check)
    first_event_index = len(game.events)
    _require_taker_presence(game, flow, check, taker)
    result = consume_insight_card(game, taker, check.skills)
    finish_check(
        game, flow, check, result, check.against or _roll_opponent_test(game, check, result.skill), first_event_index
    )


def force_check_result(game: Game, flow: Flow, check: SkillCheck, *, passed: bool) -> None:
    """Resolve `check` as a pass or a failure with 0 degrees. Requires the GM role."""
    game.require_role(Role.GM)
    assignee_ids, first_event_index = get_assignee_ids(check), len(game.events)
    result = SkillResult(check.skills[0], 0, None, passed, 0, assignee_ids[0] if len(assignee_ids) == 1 else "")
    game.log_events(SkillTestEvent(result=result, who=result.who, why="the GM's ruling", secret=check.secret))
    finish_check(game, flow, check, result, None, first_event_index)


def _require_taker_presence(game: Game, flow: Flow, check: SkillCheck, taker: Explorer) -> None:
    """A site's own ship tests are exempt, since its team joins before the scan from orbit."""
    if (check.aboard or ShipTestTag.ABOARD in check.tags) and not isinstance(flow, teams.TeamHost):
        teams.require_ship_presence(game, taker, check.only)


def _require_pending_failure(check: SkillCheck) -> SkillResult:
    if check.setback is None:
        raise UserError("That test has not been rolled yet.")
    return check.setback


def _roll_opponent_test(game: Game, check: SkillCheck, skill: str) -> SkillResult | None:
    if check.opponent is None:
        return None
    # Secret, because the target number would reveal the enemy's rating.
    result = resolve_rating_test(game, skill, check.opponent.target, check.opponent.name, secret=True)
    game.log_note(f"{check.opponent.name}: {'pass' if result.passed else 'fail'}", secret=check.secret)
    return result


def finish_check(
    game: Game,
    flow: Flow,
    check: SkillCheck,
    result: SkillResult,
    opponent_result: SkillResult | None,
    first_event_index: int,
) -> None:
    """Run the outcome of `check` for the final `result`, opposed by `opponent_result` if given."""
    if opponent_result:
        has_won = resolve_opposed(result, opponent_result)
        result = replace(
            result,
            passed=bool(has_won),
            degrees=0 if has_won is None else (result if has_won else opponent_result).degrees,
        )
        outcome_text = "neither side wins" if has_won is None else "won" if has_won else "lost"
        game.log_note(f"Opposed test: {outcome_text}", secret=check.secret)
    flow.last = result
    resume_flow(game, flow, check, [*(check.passed if result.passed else check.failed), *check.then], first_event_index)


def resume_flow(game: Game, flow: Flow, decision: Decision, effects: list[Effect], first_event_index: int) -> None:
    """Remove the pending `decision` from `flow` and run `effects`."""
    flow.waiting = [other for other in flow.waiting if other.number != decision.number]
    initial_amounts = answers.get_spendable_amounts(game)
    with game.scope_cause(decision.caused_by):
        run_effects(game, flow, *effects, first_event_index=first_event_index)
    if answers.has_spent_since(game, initial_amounts):  # an answer that spends is never repeated unasked
        answers.discard_answer(flow, decision)
