"""Voyages with no posted Navigator match release 1.1.0."""

import json
from pathlib import Path

from rules.warp.models import Voyage
from rules.worlds.surroundings import enter_warp
from tests.support.decisions import resolve_all_randomly
from tests.support.passages import create_navigator_game
from tests.support.voyage_traces import TRACE_COUNT, trace_voyage

RELEASED_TRACES = json.loads(Path(__file__).with_name("npc_voyages_1.1.0.json").read_text())


def test_the_same_dice_give_the_released_outcomes():
    assert [trace_voyage(seed)[1] for seed in range(TRACE_COUNT)] == RELEASED_TRACES["outcomes"]


def test_a_released_voyage_continues_without_stages_although_a_navigator_is_posted():
    game = create_navigator_game()
    enter_warp(game)
    voyage = game.entities.add(Voyage.model_validate(RELEASED_TRACES["open_voyage"]))
    resolve_all_randomly(game, voyage)
    assert (voyage.ending, voyage.passage, voyage.sailed) == ("arrived", None, voyage.length)
