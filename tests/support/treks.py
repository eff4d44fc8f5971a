"""Test factories for in-memory treks."""

from rules.campaign.engine import run_effects
from rules.surface import services
from rules.worlds.models import Territory
from tests.support.dice import ScriptedDice
from tests.support.expeditions import create_world
from tests.support.factories import create_game


def build_territory(slot, terrain="plains", **fields):
    return Territory(**{"name": f"Land {slot}", "terrain": terrain, "map_slot": slot, "revealed": True} | fields)


def create_trek(*territories, mode="foot", explorer_count=1, **overrides):
    """Return a game, its world and a trek in slot 1. The world has no seas unless `overrides` give it some.

    Every explorer has a Toughness Bonus of 4, and the dice fail the test if they are rolled.
    """
    game = create_game(explorer_count=explorer_count)
    for explorer in game.crew:
        explorer.stated_toughness_bonus = 4
    world = create_world(game, **{"territories": list(territories), "habitability": "inhospitable"} | overrides)
    world.place.revealed = True
    trek, effects = services.start_trek(game, world, 1, mode)
    game.dice = ScriptedDice()
    run_effects(game, trek, *effects)
    return game, world, trek


def start_leg(game, trek, slot=2):
    run_effects(game, trek, services.start_leg(game, trek, slot))


def list_prompts(trek):
    return [decision.prompt for decision in trek.waiting]
