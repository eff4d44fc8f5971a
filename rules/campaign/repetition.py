"""**Same for the rest**: repeats the recorded answers while a flow keeps asking the same questions."""

from collections.abc import Iterator

from rules.campaign import resolution
from rules.campaign.answers import find_answer, get_spendable_amounts, has_spent_since
from rules.colony.models import Colony
from rules.crew import Explorer
from rules.decisions import Choice, SkillCheck, WaitForFlow
from rules.effects import ChangeFatePoints, ChangeProfitFactor
from rules.errors import UserError
from rules.flows import Decision, Effects, Flow, RecordedAnswer
from rules.game import Game
from rules.ships.acquisition import RerollAcquisition
from rules.ships.models import GAUGES, Ship, find_ship_or_flagship
from rules.ships.risk import GAUGE_RESERVES, list_low_gauges

MAX_REPEATED_ANSWERS = 30
MAX_GAUGE_LOSS = 10  # in one run


def list_repeatable_answers(game: Game, flow: Flow, decision: Decision) -> list[RecordedAnswer]:
    """Return the answer to repeat for `decision`, then those to the checks that it led to. Empty if there is none."""
    answer = _find_valid_answer(game, flow, decision)
    if not answer or _describe_low_gauge(game, flow, decision):
        return []
    return [answer, *(other for other in flow.answers if other.parent_question == answer.question)]


def repeat_answers(game: Game, flow: Flow, decision: Decision) -> None:
    """Answer `decision` and its repetitions as before, until the flow asks something else or a stop condition holds.

    Raises UserError if the user may not answer `decision`, or it has no answer to repeat.
    """
    resolution.require_decision_permission(game, decision)
    if not (answers := list_repeatable_answers(game, flow, decision)):
        raise UserError("That can no longer be repeated. Answer it with one of the other buttons.")
    questions, ship = {answer.question for answer in answers}, _find_affected_ship(game, flow, decision)
    initial_gauges = {gauge: getattr(ship, gauge) for gauge in GAUGE_RESERVES} if ship else {}
    initial_amounts, initial_wounds = get_spendable_amounts(game), _sum_wounds(game)

    def iter_stop_reasons(next_decision: Decision) -> Iterator[str]:
        yield from filter(None, [_describe_low_gauge(game, flow, next_decision)])
        for gauge, initial_value in initial_gauges.items():
            if (loss := initial_value - getattr(ship, gauge)) >= MAX_GAUGE_LOSS:
                yield f"{GAUGES[gauge][0]} has fallen by {loss}"
        if has_spent_since(game, initial_amounts):
            yield "Profit Factor or a Fate Point was lost"
        if _sum_wounds(game) > initial_wounds:
            yield "an explorer was wounded"

    for _ in range(MAX_REPEATED_ANSWERS):
        _apply_answer(game, flow, decision)
        repeated_decisions = (
            pending
            for pending in flow.waiting
            if (answer := _find_valid_answer(game, flow, pending))
            and answer.question in questions
            and resolution.can_resolve_decision(game, pending)
        )
        if not (next_decision := next(repeated_decisions, None)):
            return
        decision = next_decision
        if stop_reason := next(iter_stop_reasons(decision), None):
            game.log_note(f"Stopped repeating, because {stop_reason}")
            flow.recent = [*flow.recent[1:], game.events[-1]]
            return


def _find_valid_answer(game: Game, flow: Flow, decision: Decision) -> RecordedAnswer | None:
    if decision.secret or isinstance(decision, WaitForFlow) or not (answer := find_answer(flow, decision)):
        return None
    if isinstance(decision, Choice):
        option = next((option for option in decision.options if option.label == answer.option), None)
        return answer if option and not option.who and not can_spend(option.then) else None
    assert isinstance(decision, SkillCheck)
    if answer.taker:
        can_roll = any(
            explorer.id == answer.taker and explorer.can_act and explorer.has_known_target(answer.skill)
            for explorer in game.crew
        )
    else:
        can_roll = decision.aboard or answer.npc_target is not None
    is_valid = can_roll and answer.skill in decision.skills and not decision.setback
    return answer if is_valid and not can_spend(decision.list_outcome_effects()) else None


def can_spend(effects: Effects) -> bool:
    """Return whether any of `effects` itself takes a Fate Point or Profit Factor."""
    return any(
        isinstance(effect, RerollAcquisition)
        or (isinstance(effect, ChangeProfitFactor | ChangeFatePoints) and effect.lose)
        for effect in effects
    )


def _apply_answer(game: Game, flow: Flow, decision: Decision) -> None:
    answer = find_answer(flow, decision)
    assert answer
    if isinstance(decision, Choice):
        labels = [option.label for option in decision.options]
        resolution.resolve_choice(game, flow, decision, labels.index(answer.option))
        return
    assert isinstance(decision, SkillCheck)
    taker = game.entities.require(Explorer, answer.taker) if answer.taker else None
    resolution.roll_check(
        game, flow, decision, answer.skill, taker, base_target=answer.npc_target, situational_modifier=answer.modifier
    )


def _find_affected_ship(game: Game, flow: Flow, decision: Decision) -> Ship | None:
    if isinstance(flow, Colony):
        return None
    ship_ids = (getattr(effect, "ship", "") for effect in (decision, *decision.list_outcome_effects()))
    return find_ship_or_flagship(game, next(filter(None, ship_ids), ""))


def _describe_low_gauge(game: Game, flow: Flow, decision: Decision) -> str | None:
    ship = _find_affected_ship(game, flow, decision)
    low_gauges = list_low_gauges(ship) if ship else []
    return next((f"{GAUGES[gauge][0]} is down to {getattr(ship, gauge)}" for gauge in low_gauges), None)


def _sum_wounds(game: Game) -> int:
    return sum(explorer.wounds for explorer in game.crew)
