"""Import of a workspace's top-level ships, as NPC ships."""

import re

from rules.dice import Dice
from rules.entity import MAX_NAME_LENGTH
from rules.ships import installation, validation
from rules.ships.components import Component
from rules.ships.enemies import generate_enemy_ship, load_enemy_tables
from rules.ships.generator import create_wolfpack_raider
from rules.ships.models import Ship, create_empty_ship
from rules.ships.tables import (
    ComponentKind,
    ComponentSize,
    ComponentType,
    HullType,
    WeaponSlot,
    load_component_table,
    load_hull_table,
)
from rules.text import sanitize_line
from rules.worlds import tables
from rules.worlds.rtw.import_report import ImportReport
from rules.worlds.rtw.nodes import RtwComponent, RtwNode, RtwShip
from rules.worlds.rtw.vocabulary import UnknownValueError, find_id_by_keyword, find_row_id, load_vocabulary

_MAX_COMPONENT_COUNT = 30  # with a hull's or an enemy class's own components, within a ship's limit
_MAX_COMPONENT_COST = 100
_STOCK_HULL_ID = "wolfpack"


def convert_ship(node: RtwNode, report: ImportReport) -> Ship:
    """Return the NPC ship of `node`. Raises UnknownValueError if it has no data or no known class."""
    if not (rtw_ship := node.ship):
        raise UnknownValueError("it has no hull")
    name = report.convert_name(node)
    listed_components = [*rtw_ship.essential_components, *rtw_ship.supplemental_components, *rtw_ship.weapon_components]
    ship = _create_base_ship(name, rtw_ship, report, has_components=bool(listed_components))
    ship.name, ship.npc = name, True
    upgrades = [RtwComponent(componentName=upgrade) for upgrade in rtw_ship.ork_upgrades[: _MAX_COMPONENT_COUNT + 1]]
    unlisted_built_ins = list(ship.hull.built_in)
    for entry in report.truncate_list([*listed_components, *upgrades], f"components of {name}", _MAX_COMPONENT_COUNT):
        if (type_id := find_row_id(load_component_table(), entry.component_name)) in unlisted_built_ins:
            unlisted_built_ins.remove(type_id)
        else:
            _install_component(ship, entry, type_id, report)
    if missing_kinds := validation.list_missing_essentials(ship):
        report.add_omission(
            f"Essential components of {name}", f"the file has no {', '.join(kind.label for kind in missing_kinds)}"
        )
    ship.fill_gauges()
    report.omit_notes(node, "a ship has no notes")
    return ship


def _list_tokens(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def _create_base_ship(name: str, rtw_ship: RtwShip, report: ImportReport, *, has_components: bool) -> Ship:
    """Return a complete ship of an enemy or stock class, or else an empty hull."""
    words = _list_tokens(rtw_ship.ship_name[:200])
    species_id = find_row_id(tables.load_system_tables().fleets, rtw_ship.race)
    for entry in load_enemy_tables().ships.rows:
        if entry.species == species_id and set(_list_tokens(entry.name)) <= set(words):
            return generate_enemy_ship(Dice(0), entry.id)  # the dice give only its name
    # The tool's hull names differ from ours after the class name, which is the first word.
    hulls = load_hull_table().rows if species_id == "human" else ()
    hull = next((row for row in hulls if _list_tokens(row.name)[:1] == words[:1]), None)
    if hull and hull.id == _STOCK_HULL_ID and not has_components:
        return create_wolfpack_raider(name)
    return create_empty_ship(name, hull or _build_homebrew_hull(name, rtw_ship, report))


def _build_homebrew_hull(ship_name: str, rtw_ship: RtwShip, report: ImportReport) -> HullType:
    """Return a hull with the file's name and the numbers of the first catalogue hull of its class."""
    hull_class = find_id_by_keyword(load_vocabulary().hull_classes, rtw_ship.ship_class)
    template = next((row for row in load_hull_table().rows if row.hull_class == hull_class), None)
    hull_name = sanitize_line(rtw_ship.ship_name[:MAX_NAME_LENGTH])
    if not (template and hull_name):
        raise UnknownValueError("neither its hull nor its class is in the books")
    report.add_omission(
        f"The hull of {ship_name}", f"“{hull_name}” is in no table, so it is homebrew with a {template.name}'s numbers"
    )
    fields = {"id": "imported_hull", "name": hull_name, "summary": "", "page": None, "book": None, "for_sale": False}
    return template.model_copy(update=fields)


def _install_component(ship: Ship, entry: RtwComponent, type_id: str, report: ImportReport) -> None:
    """Install the catalogue component `type_id`, or else a homebrew one that only uses Power and Space."""
    slot = next((slot for slot in WeaponSlot if slot == entry.slot.strip().casefold()), None)
    if type_id and not validation.get_installation_error(ship, load_component_table()[type_id], slot):
        if replaced := installation.install_component(ship, component := Component(base=type_id), slot):
            report.add_omission(f"{replaced.name} of {ship.name}", f"{component.name} replaces it")
        return
    name = sanitize_line(entry.component_name[:MAX_NAME_LENGTH]) or "Unnamed component"
    power, space = (max(0, min(cost, _MAX_COMPONENT_COST)) for cost in (entry.power_cost, entry.space_cost))
    component_type = ComponentType(
        id=f"imported_{ship.last_number + 1}",
        name=name,
        kind=ComponentKind.FACILITY,
        sizes=(ComponentSize(power=power, space=space),),
        for_sale=False,
    )
    ship.add_component(Component(base=component_type.id, custom=component_type))
    cause = "the rules do not allow it there" if type_id else "it is in no table"
    report.add_omission(f"The effect of {name} on {ship.name}", f"{cause}, so it is homebrew with no effect")
