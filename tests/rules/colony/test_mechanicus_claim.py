"""Tests of Trannarch's claim to a colony's archeotech."""

import pytest

from rules.battle.models import Battle
from rules.campaign.engine import run_effects
from rules.colony.mechanicus_claim import start_claim
from rules.errors import UserError
from rules.models import Surroundings
from tests.support.colonies import create_harvesting_colony, get_trait_totals, select_option
from tests.support.dice import ScriptedDice
from tests.support.expeditions import resolve_decision
from tests.support.factories import create_game


def create_claim(*, is_in_orbit=False):
    game = create_game(explorer_count=1)
    colony, deposit = create_harvesting_colony(game, "research", category="archeotech", resource="archeotech")
    if is_in_orbit:
        surroundings = game.entities.get_singleton(Surroundings)
        surroundings.system, _, surroundings.place = colony.world.partition(".")
    run_effects(game, colony, start_claim(game, colony))
    return game, colony, deposit


def test_compromise_keeps_half_of_cache():
    game, colony, deposit = create_claim()
    select_option(game, colony, "Negotiate")
    resolve_decision(game, colony, 20, base=40)
    assert (deposit.abundance, bool(colony.harvest), colony.waiting) == (25, True, [])


def test_failed_negotiation_leaves_surrender_or_refusal():
    game, colony, deposit = create_claim()
    select_option(game, colony, "Negotiate")
    resolve_decision(game, colony, 21, base=40)
    assert [option.label for option in colony.waiting[0].options] == ["Hand it over", "Refuse"]
    select_option(game, colony, "Hand it over")
    assert (deposit.abundance, colony.harvest, colony.size) == (0, None, 3)
    with pytest.raises(UserError, match="no archeotech"):
        start_claim(game, colony)


def test_refusal_damages_colony():
    game, colony, deposit = create_claim()
    game.dice = ScriptedDice(2, 2, 2, 2)
    select_option(game, colony, "Refuse")
    assert (deposit.abundance, colony.size, get_trait_totals(colony)[1]) == (0, 2, 6)


def test_won_battle_keeps_cache():
    game, colony, deposit = create_claim(is_in_orbit=True)
    select_option(game, colony, "Fight")
    assert len(game.entities.find_all(Battle)[0].units) == 4
    select_option(game, colony, "The dynasty")
    assert (deposit.abundance, colony.size) == (50, 3)
