"""A revealed system with a Rak'Gol world, raw compounds and a pirate den."""

from rules.dice import Dice
from rules.worlds.creatures import roll_creature
from rules.worlds.features import roll_pirates
from rules.worlds.models import Deposit, Inhabitants, Place, Star, StarSystem
from rules.worlds.repository import save_world_entity
from rules.worlds.tables import load_system_tables


def add_guarded_system(game):
    """Add the system Lair, whose world Hesper has a Curative, a Toxin and a cache. Every explorer has 3 damage."""
    resources = [("organic", "curative"), ("organic", "toxin"), ("archeotech", "archeotech")]
    world = Place(
        name="Hesper",
        kind="planet",
        zone="primary-biosphere",
        deposits=[Deposit(category=category, resource=resource, abundance=50) for category, resource in resources],
        inhabitants=Inhabitants(name="The Brood", species="rakgol", development="voidfarers"),
        species=[roll_creature(Dice(1), "apex-predator", "brute")],
    )
    system_tables = load_system_tables()
    star = Star(type=system_tables.stars.rows[0].id, colour=system_tables.colours.rows[0].id)
    system = StarSystem(name="Lair", stars=[star], places=[world], pirates=roll_pirates(Dice(1)), revealed=True)
    for part in system.iter_parts():
        part.revealed = True
    for explorer in game.crew:
        explorer.wounds = 3
    return save_world_entity(game, system)
