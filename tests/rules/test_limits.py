"""One action's effects, agenda, decisions and log events are bounded."""

import pytest

from rules.campaign.engine import run_scene
from rules.combinators import Repeat
from rules.decisions import Choice, ChoiceOption, ConcurrentDecisions
from rules.effects import ChangeProfitFactor
from rules.errors import UserError
from rules.limits import MAX_AGENDA_LENGTH, MAX_LOG_EVENTS_PER_ACTION, MAX_PENDING_DECISIONS
from tests.support.factories import create_game


def build_nested_repeat(depth, times):
    effect = Repeat(times=0, effects=[])
    for _ in range(depth):
        effect = Repeat(times=times, effects=[effect])
    return effect


@pytest.mark.parametrize(
    ("effect", "expected_limit"),
    [
        (build_nested_repeat(30, 100_000), "10,000 queued effects"),
        (build_nested_repeat(30, 9_000), "10,000 queued effects"),
        (Repeat(times=5_000, effects=[ChangeProfitFactor(gain=1)] * 5_000), "10,000 queued effects"),
        (build_nested_repeat(30, 2), "200,000 effects"),
        (
            ConcurrentDecisions(
                decisions=[Choice(prompt="?", options=[ChoiceOption(label="Yes")])] * (MAX_PENDING_DECISIONS + 1)
            ),
            "500 decisions",
        ),
    ],
    ids=["deep", "deep-below-the-limit-at-each-level", "wide", "exponential-with-a-short-agenda", "decisions"],
)
def test_effects_past_a_limit_are_rejected(effect, expected_limit):
    with pytest.raises(UserError, match=expected_limit):
        run_scene(create_game(), "Scene", effect)


def test_a_full_agenda_is_applied():
    game = create_game()
    run_scene(game, "Scene", Repeat(times=MAX_AGENDA_LENGTH, effects=[ChangeProfitFactor(gain=1)]))
    assert game.dynasty.profit_factor == 40 + MAX_AGENDA_LENGTH


def test_log_events_past_the_limit_are_rejected():
    game = create_game()
    game.log_note("Line")
    game.events *= MAX_LOG_EVENTS_PER_ACTION
    with pytest.raises(UserError, match="100,000 log lines"):
        game.log_note("One more")
