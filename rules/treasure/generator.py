"""Treasure generation from Tables 2-24 to 2-35."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import cast

from rules.books import DEFAULT_BOOKS, BookSet
from rules.dice import Dice
from rules.ships.tables import ComponentKind, HullClass, load_component_table
from rules.tables import RollTable, RollTableRow
from rules.treasure import components, tables
from rules.treasure.stats import CraftsmanshipGrade, ItemType
from rules.treasure.tables import TreasureMarkRow, TreasureOriginRow


@dataclass(frozen=True, slots=True)
class ItemDesign:
    """An item's definition as table row ids. Its profile is derived from these and is never saved."""

    type: ItemType
    base: str = ""  # empty for an item that is not in the tables
    craftsmanship: CraftsmanshipGrade = "common"
    origin: str = ""  # empty for an ordinary item that was bought or entered manually
    marks: tuple[str, ...] = ()
    quirks: tuple[str, ...] = ()
    true_base: str = ""  # the actual component type of a Deceitful item
    # Shown instead of `craftsmanship`, which would reveal a hidden curse
    apparent_craftsmanship: CraftsmanshipGrade | None = None
    upgrades: tuple[str, ...] = ()  # ids of the fitted weapon upgrades

    @property
    def is_concealable(self) -> bool:
        return bool(self.origin and tables.load_generator_tables().origins[self.origin].passes_for)

    def get_concealed_design(self) -> ItemDesign:
        """Return the design that players see while the curse is hidden."""
        if not self.is_concealable:
            return self
        origin = tables.load_generator_tables().origins[self.origin].passes_for
        grade = self.apparent_craftsmanship or self.craftsmanship
        return replace(self, origin=origin, craftsmanship=grade, marks=(), true_base="", apparent_craftsmanship=None)


@dataclass(frozen=True, slots=True)
class TreasureRequest:
    """Constraints on a treasure roll. Unset fields are rolled; one of `types` is picked uniformly."""

    types: tuple[ItemType, ...] = ()
    origin: str | None = None
    craftsmanship: CraftsmanshipGrade | None = None
    bonus: int = 0  # added to the Craftsmanship d10
    base: str = ""  # a base item id; requires exactly one element in `types`
    mark: str = ""  # a mark id from the table of `origin`


@dataclass(frozen=True, slots=True)
class TreasureTableRoll:
    """One die roll on the table named `table`, and the id of the resulting `row`."""

    table: str
    face: int
    row: str
    modifier: int = 0


def roll_design(
    dice: Dice,
    request: TreasureRequest,
    hull: HullClass | None = None,
    roll_log: list[TreasureTableRoll] | None = None,
    books: BookSet = DEFAULT_BOOKS,
) -> ItemDesign:
    """Roll a design for `request`. A ship component fits `hull` if possible.

    Each accepted die roll is appended to `roll_log`.
    """

    def roll_row[R: RollTableRow](
        name: str, table: RollTable[R], modifier: int = 0, should_reroll: Callable[[R], bool] | None = None
    ) -> R:
        while True:
            face = dice.roll_die(table.die)
            row = table.get_row(face + modifier)
            if not (should_reroll and should_reroll(row)):
                if roll_log is not None:
                    roll_log.append(TreasureTableRoll(name, face, row.id, modifier))
                return row

    def roll_distinct_rows[R: RollTableRow](
        name: str, table: RollTable[R], count: int, *, excluded_row: R | None = None
    ) -> list[R]:
        rows: list[R] = []
        for _ in range(count):
            rows.append(
                roll_row(
                    name, table, should_reroll=lambda row: row is excluded_row or any(row is other for other in rows)
                )
            )
        return sorted(rows, key=lambda row: row.roll)

    def roll_marks(origin: TreasureOriginRow) -> list[TreasureMarkRow]:
        if not origin.marks:
            return []
        table = tables.load_mark_table(origin.marks)
        mark = table[request.mark] if request.mark else roll_row(origin.marks, table)
        return roll_distinct_rows(origin.marks, table, mark.again, excluded_row=mark) if mark.again else [mark]

    generator_tables, types = tables.load_generator_tables(), request.types
    item_type = (
        types[0] if len(types) == 1 else dice.pick_one(types) if types else roll_row("types", generator_tables.types).id
    )
    if request.base:
        base = request.base
    elif item_type == "component":
        base = components.pick_component_id(
            dice, ComponentKind(roll_row("components", generator_tables.components).id), hull, books
        )
    else:
        base = roll_row(item_type, tables.load_base_item_tables()[item_type]).id
    origin = (
        generator_tables.origins[request.origin] if request.origin else roll_row("origins", generator_tables.origins)
    )
    marks, true_base = roll_marks(origin), ""
    if item_type == "component" and any(mark.disguises for mark in marks):
        apparent_kind = load_component_table()[base].kind
        true_kind = roll_row(
            "components", generator_tables.components, should_reroll=lambda row: row.id == apparent_kind
        )
        true_base = components.pick_component_id(dice, ComponentKind(true_kind.id), hull, books)
    grade = (
        request.craftsmanship
        or origin.craftsmanship
        or roll_row("craftsmanship", generator_tables.craftsmanship, origin.craftsmanship_bonus + request.bonus).id
    )
    quirks = roll_distinct_rows(
        "quirks", tables.load_quirk_table(), origin.quirks + sum(item_type in mark.extra_quirk for mark in marks)
    )
    return ItemDesign(
        cast("ItemType", item_type),
        base,
        cast("CraftsmanshipGrade", grade),
        origin.id,
        tuple(mark.id for mark in marks),
        tuple(quirk.id for quirk in quirks),
        true_base,
        generator_tables.origins[origin.passes_for].craftsmanship
        if origin.passes_for and not request.craftsmanship
        else None,
    )
