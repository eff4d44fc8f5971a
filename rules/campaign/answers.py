"""Records how a flow's questions were answered, so that `rules.campaign.repetition` can repeat the answers."""

import re

from rules.flows import Decision, Flow, RecordedAnswer
from rules.game import Game

MAX_RECORDED_ANSWERS = 8
_VARIABLE_TEXT_PATTERN = re.compile(r" \(.*?\)|\d+")


def get_question_key(decision: Decision) -> str:
    """Return a key that is equal for every repetition of `decision`. Numbers and parentheses are ignored."""
    return "|".join([decision.do, decision.topic or _VARIABLE_TEXT_PATTERN.sub("", decision.prompt), *decision.only])


def find_answer(flow: Flow, decision: Decision) -> RecordedAnswer | None:
    """Return the recorded answer to the question of `decision`, or None."""
    question = get_question_key(decision)
    return next((answer for answer in flow.answers if answer.question == question), None)


def record_answer(flow: Flow, decision: Decision, answer: RecordedAnswer) -> None:
    """Make `answer` the latest answer of `flow`, unless `decision` is secret."""
    if decision.secret:
        return
    if answer.skill and flow.answers and flow.answers[-1].option:
        answer.parent_question = flow.answers[-1].question
    discard_answer(flow, decision)
    flow.answers = [*flow.answers, answer][-MAX_RECORDED_ANSWERS:]


def discard_answer(flow: Flow, decision: Decision) -> None:
    """Remove the recorded answer to the question of `decision`, so that it is asked again."""
    question = get_question_key(decision)
    flow.answers = [answer for answer in flow.answers if answer.question != question]


def get_spendable_amounts(game: Game) -> list[int]:
    """Return the dynasty's wealth and the crew's total Fate Points."""
    return [game.dynasty.wealth, sum(explorer.fate for explorer in game.crew)]


def has_spent_since(game: Game, earlier_amounts: list[int]) -> bool:
    """Return whether any value of `get_spendable_amounts` is now below its value in `earlier_amounts`."""
    return any(now < before for now, before in zip(get_spendable_amounts(game), earlier_amounts, strict=True))
