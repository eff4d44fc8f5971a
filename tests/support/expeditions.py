"""Test factories for in-memory expeditions, and helpers that run their encounters."""

from rules.campaign import resolution
from rules.campaign.engine import run_effects
from rules.decisions import Choice
from rules.dice import Dice
from rules.expeditions import encounters, services, tables
from rules.worlds import generator
from rules.worlds.models import Territory
from rules.worlds.repository import PlaceLocation, save_world_entity


def create_world(game, traits=(), **overrides):
    """Create an unrevealed, temperate, Verdant world with one swamp and no species or deposits.

    `overrides` replace any of its fields.
    """
    planet = generator.generate_planet(Dice(1), "primary-biosphere", "verdant", "Hesper")
    defaults = {"gravity": "normal", "atmosphere": "moderate", "composition": "pure", "climate": "temperate"}
    defaults |= {"body": "large", "species": [], "deposits": [], "inhabitants": None, "satellites": []}
    defaults |= {"territories": [Territory(name="The Sump", terrain="swamp", traits=list(traits))]}
    for name, value in (defaults | overrides).items():
        setattr(planet.world, name, value)
    return PlaceLocation(save_world_entity(game, planet), planet.world)


def create_posted_expedition(game, site="jungle", motive="lost-explorator", location=None):
    expedition = services.create_expedition(
        game, services.build_setting(game, location, site=site), motive, "warp-touched", "scoundrels"
    )
    services.post_expedition(game, expedition)
    return expedition


def trigger_hazard(game, scope, hazard, variant="", dice=None):
    """Prepare, trigger and run `hazard`, and return its encounter. `dice` replace the game's after preparation."""
    encounter = encounters.prepare_encounter(game, scope, tables.get_hazards_by_id()[hazard])
    if variant:
        encounters.set_encounter_hazard(game, encounter, tables.get_hazards_by_id()[hazard], variant)
    game.dice = dice or game.dice
    encounters.trigger_encounter(game, encounter)
    run_effects(game, encounter)
    return encounter


def grant_reward(game, expedition, reward, option_id="", count=1):
    encounter = encounters.claim_reward(game, expedition, reward, option_id, count)
    run_effects(game, encounter)
    return encounter


def resolve_decision(game, flow, roll=None, base=40, index=0):
    """Resolve the pending decision at `index`: a choice with its last option, or a test with its first skill."""
    decision = flow.waiting[index]
    if isinstance(decision, Choice):
        resolution.resolve_choice(game, flow, decision, len(decision.options) - 1)
    else:
        explorer = next((member for member in game.crew if member.id in decision.only or not decision.only), None)
        resolution.roll_check(game, flow, decision, decision.skills[0], explorer, base_target=base, roll=roll)
