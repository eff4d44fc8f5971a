"""Helpers that create and play discovery sites with predetermined cards."""

from rules.campaign import resolution
from rules.campaign.engine import run_effects
from rules.discovery import services
from rules.discovery.cards import list_cards_except
from rules.discovery.effects import create_site
from rules.discovery.survey import DealCards
from tests.support.dice import ScriptedDice
from tests.support.factories import create_game


def get_deal_rolls(*cards, taken=()):
    """Return the die rolls that deal `cards` in order."""
    return [list_cards_except([*taken, *cards[:index]]).index(card) + 1 for index, card in enumerate(cards)]


def create_site_with_cards(*cards, difficulty=2, explorers=4, team=None):
    """Return a game and a site dealt with `cards`. `team` holds 0-based seat indexes (default: all)."""
    game = create_game(ScriptedDice(*get_deal_rolls(*cards)), explorers)
    site = create_site(game, "The Vault", difficulty)
    site.players = len(cards) - 1
    run_effects(game, site, DealCards())
    for seat_index in range(explorers) if team is None else team:
        services.join_team(game, site, game.crew[seat_index])
    return game, site


def draw_first_card(game, site, *faces, seat_index=0, fallback_seed=None):
    """Make the explorer at `seat_index` draw the leftmost card. `faces` scripts the following rolls."""
    game.dice = ScriptedDice(1, *faces, fallback_seed=fallback_seed)
    site.nominee = game.crew[seat_index].id
    run_effects(game, site, *services.start_draw(game, site))


def roll_pending_check(game, site, *faces, target=50):
    """Roll the first pending check with its first skill, as the first explorer who may take it."""
    check, game.dice = site.waiting[0], ScriptedDice(*faces)
    taker = next(explorer for explorer in game.crew if not check.only or explorer.id in check.only)
    resolution.roll_check(game, site, check, check.skills[0], taker, base_target=target)


def run_analysis(game, site, seat_index, *faces):
    run_effects(game, site, *services.start_analysis(game, site, game.crew[seat_index].id))
    roll_pending_check(game, site, *faces)
