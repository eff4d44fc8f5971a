"""Test factories for sub-sectors."""

from itertools import pairwise

from rules.dice import Dice
from rules.sector import map_editor, ownership
from rules.sector.tables import load_trait_tables
from rules.worlds import generator, tables
from rules.worlds.models import SystemFeature
from rules.worlds.repository import save_world_entity
from rules.worlds.surroundings import set_ship_location


def create_system(game, name, *features, revealed=True, features_known=True):
    """Create a system whose only System Features are `features`."""
    system = generator.generate_system(Dice(1), name)
    feature_table = tables.load_system_tables().features
    system.features = [
        SystemFeature(
            type=feature_id,
            effects=[effect.id for effect in feature_table[feature_id].effects if effect.always],
            revealed=features_known,
        )
        for feature_id in features
    ]
    system.revealed, system.pirates = revealed, None
    return save_world_entity(game, system)


def link_in_sequence(game, *systems, days=10):
    """Link each of `systems` to the next, put the ship in the first, and return them."""
    for origin, destination in pairwise(systems):
        map_editor.link_systems(game, origin, destination, days)
    set_ship_location(game, systems[0], tables.OUTER)
    return systems


def create_controlled_world(game, faction, trait, speciality="", *, system=None, armoury=0, honour=0):
    """Register `system`, or a new system, as a world with `trait` that `faction` controls."""
    named_world = ownership.register_world(game, system or create_system(game, f"World {game.entities.generate_id()}"))
    world = named_world.world
    world.controller, world.armoury, world.honour = faction.id, armoury, honour
    world.type, world.trait, world.speciality = load_trait_tables().traits[trait].type, trait, speciality
    return named_world
