"""The ships of a Pirate Den (page 10)."""

from rules.books import DEFAULT_BOOKS, BookSet
from rules.dice import Dice
from rules.ships.enemies import generate_enemy_ship, load_enemy_tables
from rules.ships.generator import generate_pirate_flagship
from rules.ships.models import Ship
from rules.ships.tables import HullClass
from rules.worlds.models import PirateFleet
from rules.worlds.tables import load_system_tables


def build_pirate_flagship(pirates: PirateFleet, books: BookSet = DEFAULT_BOOKS) -> Ship | None:
    """Build the fleet's flagship deterministically from its seed.

    Returns None for a fleet that only lists `vessels`.
    """
    if not pirates.flagship:
        return None
    dice = Dice(pirates.flagship_seed)
    if pirates.flagship_class:
        ship = generate_enemy_ship(dice, pirates.flagship_class)
    else:
        ship = generate_pirate_flagship(dice, HullClass(pirates.flagship.replace("-", "_")), books)
    ship.name, ship.crew_rating = pirates.name or ship.name, max(ship.crew_rating, pirates.crew_rating)
    if pirates.captain:
        ship.crew_rating = max(ship.crew_rating, load_system_tables().captains[pirates.captain].flagship_rating)
    return ship


def get_flagship_type_name(flagship: str, flagship_class: str) -> str:
    """Return the name of the class `flagship_class` or, if that is empty, of the size `flagship`."""
    if flagship_class:
        return load_enemy_tables().ships[flagship_class].full_name
    return load_system_tables().flagships[flagship].name


def set_pirate_captain(pirates: PirateFleet, captain_id: str) -> None:
    """Give the den the captain `captain_id` with their species and flagship. A blank id only removes the captain."""
    if captain_id and captain_id != pirates.captain:
        captain = load_system_tables().captains[captain_id]
        pirates.fleet, pirates.flagship, pirates.name = captain.fleet, captain.flagship, captain.flagship_name
    pirates.captain = captain_id


def get_raider_name(captain_id: str) -> str:
    return load_system_tables().captains[captain_id].raider_name if captain_id else "Wolfpack Raider"
