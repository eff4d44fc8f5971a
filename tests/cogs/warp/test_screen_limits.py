"""Every event's screens stay within Discord's limits with the longest names and largest crew."""

import pytest

from bot.core.screens import build_gm_screen, build_live_screen
from bot.ui.components import MAX_TEXT_LENGTH
from bot.ui.markdown import get_utf16_length
from rules.campaign import resolution
from rules.crew import MAX_CREW_SIZE, InsightCard
from rules.decisions import Choice
from rules.dice import Dice
from rules.entity import MAX_NAME_LENGTH
from rules.ships.models import get_flagship
from rules.warp.events import load_warp_events
from tests.support.factories import create_game
from tests.support.voyages import create_voyage_with_event

pytestmark = pytest.mark.usefixtures("active_registry")


@pytest.mark.parametrize("explorer_count", [5, MAX_CREW_SIZE])
@pytest.mark.parametrize("event_id", [event.id for event in load_warp_events().rows])
def test_the_screens_keep_within_discords_limits(event_id, explorer_count):
    game = create_game(Dice(f"{event_id} {explorer_count}"), explorer_count)
    get_flagship(game).name = "*" * MAX_NAME_LENGTH
    for explorer in game.crew:
        explorer.name, explorer.fate = "_" * MAX_NAME_LENGTH, 1
        explorer.insights = [InsightCard(card="2♣", skills=["Command", "Tech-Use"], degrees=1)]
    voyage = create_voyage_with_event(game, event_id)
    while voyage.waiting:
        for screen in build_live_screen(game, voyage), build_gm_screen(game, voyage):  # too many components would raise
            assert sum(get_utf16_length(block) for block in screen.blocks if isinstance(block, str)) <= MAX_TEXT_LENGTH
        decision = min(voyage.waiting, key=lambda candidate: bool(getattr(candidate, "setback", None)))
        if isinstance(decision, Choice):
            resolution.resolve_choice(game, voyage, decision, game.dice.roll_die(len(decision.options)) - 1)
        elif decision.setback:
            resolution.accept_failure(game, voyage, decision)
        else:
            taker = next(candidate for candidate in game.crew if not decision.only or candidate.id in decision.only)
            resolution.roll_check(game, voyage, decision, decision.skills[0], taker, base_target=30)
