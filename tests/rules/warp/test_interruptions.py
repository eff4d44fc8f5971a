"""A voyage resumes when the site or battle that suspended it ends."""

import pytest

from rules.battle import gm_overrides, setup
from rules.battle.context import BattleContext
from rules.battle.generator import FoeSpec
from rules.battle.models import Battle
from rules.battle.turns import ResolveCasualties
from rules.campaign import resolution
from rules.campaign.engine import run_effects
from rules.discovery import services
from rules.discovery.cards import is_black, list_cards_except
from rules.discovery.models import DealtCard, DiscoverySite
from rules.ships.models import get_flagship
from rules.treasure.models import TreasureItem
from tests.support.decisions import choose_option
from tests.support.dice import ScriptedDice
from tests.support.factories import create_game
from tests.support.voyages import create_voyage_with_event, get_event_rolls, run_voyage


def create_voyage_at_site(event, explorer_count=0):
    game = create_game(ScriptedDice(*get_event_rolls(event), fallback_seed=0), explorer_count)
    voyage = run_voyage(game, 5)
    choose_option(game, voyage, "Open a discovery site")
    [site] = game.entities.find_all(DiscoverySite)
    site.phenomena = []
    return game, voyage, site


def create_voyage_in_battle():
    game = create_game(ScriptedDice(fallback_seed=0))
    voyage = create_voyage_with_event(game, "false_distress_call")
    choose_option(game, voyage, "Answer the call")
    choose_option(game, voyage, "Start the battle")
    return game, voyage, game.entities.find_all(Battle)[0]


@pytest.mark.parametrize(
    ("event", "in_realspace", "becalmed", "morale"), [("derelict", 12, 0, 100), ("ghost_vessel", 0, 12, 99)]
)
def test_leaving_site_resumes_voyage_and_adds_visit_days(event, in_realspace, becalmed, morale):
    game, voyage, site = create_voyage_at_site(event)
    site.hours = 12 * 24
    run_effects(game, site, *services.leave_site(game, site))
    assert (voyage.ending, voyage.elapsed, game.calendar.day) == ("arrived", 17, 17)
    assert (voyage.in_realspace, voyage.becalmed, get_flagship(game).morale) == (in_realspace, becalmed, morale)


@pytest.mark.parametrize("card", [card for card in list_cards_except([]) if is_black(card)][:13])
def test_black_card_resumes_voyage_after_pending_decisions(card):
    game, voyage, site = create_voyage_at_site("derelict", explorer_count=1)
    site.cards = [DealtCard(card=card)]
    services.join_team(game, site, game.crew[0])
    run_effects(game, site, *services.start_draw(game, site))
    while site.waiting:
        assert not voyage.ending
        resolution.skip_decision(game, site, site.waiting[0])
    assert voyage.ending == "arrived"


def test_closing_site_after_sailing_on_does_not_affect_voyage():
    game = create_game(ScriptedDice(*get_event_rolls("derelict"), fallback_seed=0))
    voyage = run_voyage(game, 10)
    choose_option(game, voyage, "Open a discovery site")
    game.dice = ScriptedDice(*get_event_rolls("mutation_plague"))
    choose_option(game, voyage, "Sail on")
    [site], pending_decisions = game.entities.find_all(DiscoverySite), list(voyage.waiting)
    run_effects(game, site, *services.leave_site(game, site))
    assert (voyage.waiting, voyage.active_incident.event) == (pending_decisions, "mutation_plague")


@pytest.mark.parametrize(
    ("side", "out", "plunder"),
    [("enemy", "hulk", True), ("enemy", "disengaged", False), ("dynasty", "disengaged", False)],
)
def test_pirates_are_plundered_only_if_they_are_caught(side, out, plunder):
    game, voyage, battle = create_voyage_in_battle()
    next(unit for unit in battle.units if unit.side == side).out = out
    battle.clear_pending()
    run_effects(game, battle, ResolveCasualties())
    assert (bool(game.entities.find_all(TreasureItem)), voyage.waiting, voyage.active_incident) == (plunder, [], None)


def test_the_gm_rules_on_plunder_after_ending_the_battle():
    game, voyage, battle = create_voyage_in_battle()
    run_effects(game, battle, *gm_overrides.end_battle(BattleContext(game, battle)))
    choose_option(game, voyage, "Beaten and plundered")
    assert game.entities.find_all(TreasureItem)


def test_the_voyage_waits_for_a_battle_that_it_did_not_start():
    game = create_game(ScriptedDice(*get_event_rolls("derelict"), fallback_seed=0))
    voyage = run_voyage(game, 5)
    run_effects(game, battle := setup.create_battle(game, "Ambush", [get_flagship(game)], [FoeSpec()]))
    choose_option(game, voyage, "Leave it be")
    assert not voyage.ending
    run_effects(game, battle, *gm_overrides.end_battle(BattleContext(game, battle)))
    assert voyage.ending == "arrived"
