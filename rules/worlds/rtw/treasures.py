"""Import of a workspace's treasures, as unposted items."""

from dataclasses import replace
from typing import cast

from rules.books import DEFAULT_BOOKS
from rules.dice import Dice
from rules.entity import MAX_NAME_LENGTH
from rules.ships.tables import ComponentKind, HullClass
from rules.tables import Catalogue, CatalogueRow
from rules.text import sanitize_line
from rules.treasure import components, tables
from rules.treasure.generator import ItemDesign
from rules.treasure.models import UNPOSTED_HOLDER_ID, TreasureItem
from rules.treasure.stats import CraftsmanshipGrade, ItemBaseStats, ItemType
from rules.worlds.rtw.import_report import ImportReport
from rules.worlds.rtw.nodes import RtwLabel, RtwNode
from rules.worlds.rtw.vocabulary import find_row_id, require_row_id

_MAX_LABEL_COUNT = 8  # of an item's marks


def convert_treasure(node: RtwNode, report: ImportReport, hull_class: HullClass | None) -> TreasureItem:
    """Return the unposted item of `node`, with any curse hidden. A ship component fits `hull_class` if possible.

    Raises UnknownValueError if its type, origin or craftsmanship is unknown.
    """
    generator_tables, name = tables.load_generator_tables(), report.convert_name(node)
    item_type = cast("ItemType", require_row_id(generator_tables.types, node.treasure_type, "type"))
    origin = generator_tables.origins[require_row_id(generator_tables.origins, node.origin, "origin")]
    grade = require_row_id(generator_tables.craftsmanship, node.craftsmanship, "craftsmanship")
    mark_labels = [*node.miracles_of_the_dark_age, node.xenos_construction, node.mark_of_the_curse]
    mark_labels = report.truncate_list(list(filter(None, mark_labels)), f"marks of {name}", _MAX_LABEL_COUNT)
    design = ItemDesign(
        item_type,
        craftsmanship=cast("CraftsmanshipGrade", grade),
        origin=origin.id,
        marks=_convert_labels(tables.load_mark_table(origin.marks), mark_labels, name, report) if origin.marks else (),
        quirks=_convert_labels(tables.load_quirk_table(), [node.quirk1, node.quirk2], name, report),
        apparent_craftsmanship=generator_tables.origins[origin.passes_for].craftsmanship if origin.passes_for else None,
    )
    item = TreasureItem(design=design, holder=UNPOSTED_HOLDER_ID, curse_hidden=design.is_concealable)
    base_name = sanitize_line(node.treasure_name.content[:MAX_NAME_LENGTH]) if node.treasure_name else ""
    if item_type == "component":
        item.design = _add_component_base(design, base_name, Dice(f"{node.id} {base_name}"), hull_class)
        model_name = components.get_component_name(item.design.base)
        report.add_omission(f"The model of {name}", f"the file gives only its kind, so it is a {model_name}")
    elif base_id := _find_base_id(item_type, base_name):
        item.design = replace(design, base=base_id)
    else:
        item.custom, item.given_name = ItemBaseStats(), base_name or "Unknown item"
        report.add_omission(f"The profile of {name}", "it is in no table, so it has only its name, origin and quirks")
    # The tool's own name starts with the origin, which would reveal a curse.
    if not name.casefold().startswith(origin.name.casefold()):
        item.given_name = name
    report.omit_notes(node, "players can read an item's note")
    return item


def _convert_labels[E: CatalogueRow](
    table: Catalogue[E], labels: list[RtwLabel | None], item_name: str, report: ImportReport
) -> tuple[str, ...]:
    row_ids = set()
    for label in filter(None, labels):
        with report.skip_on_unknown_value(f"A mark or quirk of {item_name}"):
            row_ids.add(require_row_id(table, label.content, "name"))
    return tuple(row.id for row in table.rows if row.id in row_ids)


def _find_base_id(item_type: ItemType, base_name: str) -> str:
    """Return the id of the treasure table's item, or of the equipment, called `base_name`; "" if there is none."""
    if base_id := find_row_id(tables.load_base_item_tables()[item_type], base_name):
        return base_id
    armoury_tables = map(tables.load_armoury_table, tables.ARMOURY_TABLE_NAMES)
    row_ids = ((table, find_row_id(table, base_name)) for table in armoury_tables)
    return next((row_id for table, row_id in row_ids if row_id and table[row_id].type == item_type), "")


def _add_component_base(design: ItemDesign, kind_name: str, dice: Dice, hull_class: HullClass | None) -> ItemDesign:
    """Return `design` with a component of the kind `kind_name`, and a true type of another kind if it is Deceitful."""
    kind_table = tables.load_generator_tables().components
    kind_id = require_row_id(kind_table, kind_name, "kind")

    def pick_component_id(row_id: str) -> str:
        return components.pick_component_id(dice, ComponentKind(row_id), hull_class, DEFAULT_BOOKS)

    design = replace(design, base=pick_component_id(kind_id))
    if any(tables.get_marks_by_id()[mark_id].disguises for mark_id in design.marks):
        other_kind_ids = [row.id for row in kind_table.rows if row.id != kind_id]
        return replace(design, true_base=pick_component_id(dice.pick_one(other_kind_ids)))
    return design
