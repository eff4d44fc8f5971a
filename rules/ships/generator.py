"""NPC ship generation. Ships are GM-only and at full strength; the caller adds them to the game."""

from collections.abc import Collection
from functools import cache

from rules.books import DEFAULT_BOOKS, BookSet, is_book_enabled
from rules.dice import Dice
from rules.errors import UserError
from rules.ships import tables
from rules.ships.autofill import ShipAutofiller
from rules.ships.models import Ship, create_empty_ship, create_equipped_ship
from rules.ships.stats import ShipStat
from rules.ships.tables import HullClass, HullType
from rules.ships.validation import get_ship_point_cost
from rules.tables import Catalogue, CatalogueRow, TableModel, load_table

DEFAULT_SHIP_POINT_BUDGET, MAX_SHIP_POINT_BUDGET = 50, 300
RESERVED_COMPONENT_POINTS = 4  # Ship Points that hull selection tries to leave for components
PIRATE_CREW_RATING = 40


class ShipRoleEntry(CatalogueRow):
    classes: tuple[HullClass, ...]
    favours: tuple[str, ...]
    extras: tuple[str, ...]


class StockShipLoadout(TableModel):
    components: tuple[str, ...]
    weapons: tuple[str, ...]  # in the order of the hull's slots


class NpcShipTables(Catalogue[ShipRoleEntry]):
    first_names: tuple[str, ...]
    last_names: tuple[str, ...]
    profiles: dict[str, StockShipLoadout]  # keyed by hull id


@cache
def load_npc_ship_tables() -> NpcShipTables:
    return load_table(__package__, "npcs", NpcShipTables)


def generate_ship_name(dice: Dice) -> str:
    return f"{dice.pick_one(load_npc_ship_tables().first_names)} {dice.pick_one(load_npc_ship_tables().last_names)}"


def list_affordable_hulls(
    points: int, classes: Collection[HullClass] = tuple(HullClass), books: BookSet = DEFAULT_BOOKS
) -> list[HullType]:
    """Return the hulls that leave RESERVED_COMPONENT_POINTS of `points`, or else all affordable ones."""
    hulls = [hull for hull in tables.list_hulls_for_sale(books) if hull.hull_class in classes]
    return [hull for hull in hulls if hull.points + RESERVED_COMPONENT_POINTS <= points] or [
        candidate for candidate in hulls if candidate.points <= points
    ]


def generate_ship(
    dice: Dice,
    budget: int = DEFAULT_SHIP_POINT_BUDGET,
    role: str = "warship",
    classes: Collection[HullClass] = (),
    books: BookSet = DEFAULT_BOOKS,
) -> Ship:
    """Return a valid NPC ship that costs at most `budget` Ship Points.

    `role` is "warship", "pirate", "merchant" or "explorer". The hull is one of `classes`, or else of the role's
    classes, if `budget` allows it.
    """
    role_entry = load_npc_ship_tables()[role]
    hulls = list_affordable_hulls(budget, classes or role_entry.classes, books) or list_affordable_hulls(
        budget, books=books
    )
    if not hulls or budget > MAX_SHIP_POINT_BUDGET:
        min_hull_cost = min(hull.points for hull in tables.load_hull_table().rows)
        raise UserError(
            f"Give a budget from {min_hull_cost} Ship Points, the price of the cheapest hull, "
            f"to {MAX_SHIP_POINT_BUDGET}."
        )
    max_hull_cost = max(hull.points for hull in hulls)
    ship = create_empty_ship(
        generate_ship_name(dice), dice.pick_one([hull for hull in hulls if hull.points >= max_hull_cost - 5])
    )
    ship.npc, ship.oddity = True, tables.load_oddity_table().roll_row(dice).id
    ship.history = ship.history or dice.pick_one([row for row in tables.load_history_table().rows if not row.grants]).id
    outfitter = ShipAutofiller(ship, budget, dice, role_entry.favours, books)
    outfitter.complete_ship()
    extras = [tables.load_component_table()[component_id] for component_id in role_entry.extras]
    extras = [part for part in extras if is_book_enabled(part.book, books)]
    for part in dice.pick_distinct(extras, len(extras)):
        outfitter.install_random_component([part])
    outfitter.randomize_craftsmanship()
    remaining_points = budget - get_ship_point_cost(ship)
    ship.crew_rating = max(
        quality.rating
        for quality in tables.load_crew_quality_table().rows
        if quality.points is not None and quality.points <= remaining_points
    )
    ship.fill_gauges()
    return ship


def _create_stock_ship(hull_id: str, name: str, crew_rating: int) -> Ship:
    hull, loadout = tables.load_hull_table()[hull_id], load_npc_ship_tables().profiles[hull_id]
    ship = create_equipped_ship(name or hull.name, hull, loadout.components, loadout.weapons)
    # The Manoeuvrability of a stock hull is the ship's total, which already includes its components.
    if component_bonus := ship.get_stat(ShipStat.MANOEUVRABILITY) - hull.manoeuvrability:
        ship.custom_hull = hull.model_copy(update={"manoeuvrability": hull.manoeuvrability - component_bonus})
    ship.npc, ship.crew_rating = True, crew_rating
    return ship


def create_wolfpack_raider(name: str = "", crew_rating: int = PIRATE_CREW_RATING) -> Ship:
    return _create_stock_ship("wolfpack", name, crew_rating)


def create_wayfarer_station(name: str = "", crew_rating: int = 30) -> Ship:
    return _create_stock_ship("wayfarer", name, crew_rating)


def generate_pirate_flagship(
    dice: Dice, required_class: HullClass | None = None, books: BookSet = DEFAULT_BOOKS
) -> Ship:
    """Return the lead ship of a Pirate Den: a frigate (80%), a raider or a light cruiser."""
    options = [(55, HullClass.FRIGATE)] * 8 + [(50, HullClass.RAIDER), (70, HullClass.LIGHT_CRUISER)]
    budget, hull_class = dice.pick_one([option for option in options if required_class in (None, option[1])])
    ship = generate_ship(dice, budget, "pirate", [hull_class], books)
    ship.crew_rating = max(ship.crew_rating, PIRATE_CREW_RATING)
    return ship
