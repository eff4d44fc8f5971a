"""In-memory campaigns for testing rules without Discord or a database."""

from rules.campaign.creation import add_crew_member, create_campaign
from rules.dice import Dice
from rules.game import Game
from rules.snapshot import Snapshot

GM_USER_ID = 1


def create_game(dice=None, explorer_count=0):
    """Return a new campaign with the GM as the current user.

    Its `explorer_count` explorers have user ids 101, 102 and so on, and no Fate Points.
    """
    game = Game(Snapshot(is_complete=True), dice or Dice(0), GM_USER_ID, id_seed=0)
    create_campaign(game, can_manage_server=True)
    for number in range(1, explorer_count + 1):
        add_crew_member(game, 100 + number, f"Explorer {number}").fate = 0
    game.events.clear()
    return game


def get_saved_bodies(game):
    """Return the JSON body of every saved entity, by entity key."""
    return {key: row.body for key, row in game.entities.snapshot.rows.items() if row and row.body}
