"""Specifications of the NPC ships in a battle, and their generation."""

from functools import cache
from typing import Literal

from rules.battle.models import PirateDenLink
from rules.books import DEFAULT_BOOKS, Book, BookSet, is_book_enabled
from rules.dice import Dice
from rules.entity import SavedModel
from rules.game import Game
from rules.references import ShipId
from rules.ships import generator
from rules.ships.enemies import generate_enemy_ship, load_enemy_tables
from rules.ships.models import Ship, create_equipped_ship
from rules.ships.tables import HullClass, HullType, load_hull_table
from rules.tables import Catalogue, CatalogueRow, TableModel, load_table

_RAIDER_COUNT_BY_HULL_CLASS = {
    HullClass.LIGHT_CRUISER: 2,
    HullClass.CRUISER: 3,
    HullClass.BATTLECRUISER: 4,
    HullClass.GRAND_CRUISER: 4,
}
_RAIDER_RATING_WITHOUT_EXPLORERS = 30


class FoeLoadout(TableModel):
    hull: HullType | str  # a str is an id in the hull table
    rating: int
    components: tuple[str, ...]
    weapons: tuple[str, ...]  # in the order of the hull's slots


class FoeTypeEntry(CatalogueRow):
    """A kind of NPC ship, built from `design`, by the generator named in `make`, or randomly for `role`."""

    design: FoeLoadout | None = None
    make: Literal["raider", "station", "pirate", "enemy"] | None = None
    role: str = "warship"
    hull_class: HullClass = HullClass.FRIGATE
    budget: int = generator.DEFAULT_SHIP_POINT_BUDGET
    fearless: bool = False
    book: Book | None = None  # the supplement that must be enabled for a GM to select it
    replaced_by: str = ""  # the foe type that this one stands in for until that type's book is enabled


@cache
def load_foe_type_table() -> Catalogue[FoeTypeEntry]:
    """Return the rows of `data/foes.toml`, followed by one for each xenos or Chaos ship class."""
    table = load_table(__package__, "foes", Catalogue[FoeTypeEntry])
    enemy_rows = (
        FoeTypeEntry(
            id=entry.id,
            name=entry.full_name,
            summary=f"{entry.full_name}: {entry.species_entry.summary} {entry.provenance}".replace("  ", " "),
            make="enemy",
            book=entry.book,
        )
        for entry in load_enemy_tables().ships.rows
    )
    return Catalogue[FoeTypeEntry](title=table.title, book=table.book, rows=(*table.rows, *enemy_rows))


def resolve_foe_type(type_id: str, books: BookSet) -> FoeTypeEntry:
    """Return the foe type `type_id`, or the type that it stands in for if `books` enables that one."""
    table = load_foe_type_table()
    replacement = table.rows_by_id.get(table[type_id].replaced_by)
    return replacement if replacement and is_book_enabled(replacement.book, books) else table[type_id]


class FoeSpec(SavedModel):
    """Either `count` new ships of `type` (an id in `data/foes.toml`), or the existing ship `ship`."""

    type: str = "raider"
    count: int = 1
    name: str = ""
    rating: int | None = None  # overrides the crew rating of the type
    ship: ShipId = ""
    den: PirateDenLink | None = None


def build_balanced_foe_spec(game: Game, ships: list[Ship]) -> FoeSpec:
    """Return a spec of enough raiders to match `ships`, with a lower rating if there are no explorers."""
    raider_count = sum(_RAIDER_COUNT_BY_HULL_CLASS.get(ship.hull.hull_class, 1) for ship in ships)
    return FoeSpec(count=raider_count, rating=None if game.crew else _RAIDER_RATING_WITHOUT_EXPLORERS)


def generate_foe_ship(dice: Dice, spec: FoeSpec, books: BookSet = DEFAULT_BOOKS) -> Ship:
    """Return a new NPC ship for `spec`. Its default name is random, so that it does not reveal the type."""
    ship = _create_ship_of_type(dice, foe_type := resolve_foe_type(spec.type, books), books)
    ship.name = spec.name or (ship.name if foe_type.make == "enemy" else generator.generate_ship_name(dice))
    ship.npc = True
    ship.crew_rating = spec.rating or ship.crew_rating
    return ship


def _create_ship_of_type(dice: Dice, foe_type: FoeTypeEntry, books: BookSet) -> Ship:
    if loadout := foe_type.design:
        hull = load_hull_table()[loadout.hull] if isinstance(loadout.hull, str) else loadout.hull
        ship = create_equipped_ship(foe_type.name, hull, loadout.components, loadout.weapons)
        ship.crew_rating, ship.ghosting = loadout.rating, "ghost_field" in loadout.components
        return ship
    match foe_type.make:
        case "raider":
            return generator.create_wolfpack_raider()
        case "enemy":
            return generate_enemy_ship(dice, foe_type.id)
        case "station":
            return generator.create_wayfarer_station()
        case "pirate":
            return generator.generate_pirate_flagship(dice, books=books)
    return generator.generate_ship(dice, foe_type.budget, foe_type.role, [foe_type.hull_class], books)
