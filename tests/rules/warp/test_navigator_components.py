"""The components that help a Navigator's stages or an Astropath's message."""

import pytest

from rules.psychic import focus, messages
from rules.psychic.area import Area
from rules.skill_tests import build_target
from tests.support.passages import (
    create_navigator_game,
    play_until_exit,
    roll_navigator_check,
    start_passage,
)
from tests.support.psykers import create_psyker
from tests.support.ships import configure_flagship


def list_targets(game, skill):
    return [event.result.target for event in game.events if event.fact == "tested" and event.result.skill == skill]


@pytest.mark.parametrize(
    ("component_id", "expected_targets"),
    [("warp_antenna", [70, 50, 20]), ("warp_sextant", [50, 70, 40]), ("albanov_1", [50, 50, 30])],
)
def test_component_modifies_only_its_stage(component_id, expected_targets):
    game = create_navigator_game()
    configure_flagship(game, component_id)
    voyage = start_passage(game, 1)
    play_until_exit(game, voyage, 1)
    roll_navigator_check(game, voyage, 1)
    assert [*list_targets(game, "Awareness"), *list_targets(game, "Perception")] == expected_targets


def test_choir_chambers_add_10_to_sending():
    game, psyker = create_psyker()
    configure_flagship(game, "choir_chambers")
    content = messages.build_content(game, "Port", "Hail", "distant_solar")
    plan = focus.plan_focus(Area(game), psyker, messages.build_sending(game, psyker, content, "unfettered").use)
    assert build_target(game, plan.request).total == 45 + 25 + 10
