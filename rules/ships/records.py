"""Ships as JSON-compatible records for `voidfarer generate` and the JSON export."""

from typing import Any

from rules.books import BookSet
from rules.dice import Dice
from rules.ships.generator import generate_ship, load_npc_ship_tables
from rules.ships.models import Ship
from rules.ships.stats import ShipStat
from rules.ships.validation import get_ship_point_cost

_BUDGETS = range(35, 95, 5)
_STATS = ("speed", "manoeuvrability", "detection", "armour", "turrets", "shields", "power", "space")


def generate_random_ship(dice: Dice, books: BookSet) -> tuple[Ship, str]:
    """Return a ship with a random budget, and the id of its random role."""
    role = dice.pick_one(load_npc_ship_tables().rows).id
    return generate_ship(dice, dice.pick_one(_BUDGETS), role, books=books), role


def generate_ship_record(dice: Dice, books: BookSet) -> dict[str, Any]:
    return serialize_ship(*generate_random_ship(dice, books))


def serialize_ship(ship: Ship, role: str | None = None) -> dict[str, Any]:
    """Return the record of `ship`. Only a generated ship has a `role`."""
    return {
        "name": ship.name,
        "role": role,
        "hull": ship.hull.name,
        "hull_class": ship.hull.hull_class,
        "ship_points": get_ship_point_cost(ship),
        "hull_integrity": ship.hull_integrity,
        "crew_rating": ship.effective_crew_rating,
        **{stat: ship.get_stat(ShipStat(stat)) for stat in _STATS},
        "complications": [row.name for row in ship.complications],
        "components": [
            {
                "name": component.name,
                "kind": component.kind,
                "slot": component.slot,
                "book": component.type.book,
                "craftsmanship": component.quality.grade,
                "weapon": component.weapon and ship.get_weapon_profile(component),
                "launcher": component.type.launcher,
            }
            for component in ship.components
        ],
    }
