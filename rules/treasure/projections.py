"""Projections of items. A player's projection omits any hidden curse, so no screen can leak it."""

from dataclasses import dataclass
from typing import Literal

from rules.crew import Explorer
from rules.game import Game
from rules.ships.components import ComponentCondition
from rules.ships.models import get_flagship
from rules.treasure import ammunition, components, item_use, ship_installation, tables
from rules.treasure.catalogue import get_armoury_entries
from rules.treasure.generator import ItemDesign, TreasureTableRoll
from rules.treasure.models import HOLD_ID, UNPOSTED_HOLDER_ID, TreasureItem
from rules.treasure.profiles import ItemProfile
from rules.treasure.tables import SessionPowerId, TreasureMarkRow, TreasureOriginRow

type PowerState = Literal["available", "armed", "used"]


@dataclass(frozen=True, slots=True)
class ItemProjection:
    id: str
    name: str
    profile: ItemProfile
    origin: TreasureOriginRow | None
    marks: list[TreasureMarkRow]
    disguise_name: str  # name of the component that a Deceitful item appears to be
    source: str
    holder: str  # name of its explorer or ship; empty in the hold
    quantity: int
    note: str
    posted: bool
    installed: bool
    packed: bool
    broken: bool
    conditions: list[ComponentCondition]  # of a ship component in the hold
    repair_tests: list[tuple[str, int]]  # remaining (skill, difficulty) tests
    has_lost_armour: bool
    fouled: bool
    ammunition: str  # empty if the item has no clip and is not jammed
    has_no_profile: bool
    power_states: dict[SessionPowerId, PowerState]


@dataclass(frozen=True, slots=True)
class TableRollProjection:
    table: str
    face: int
    modifier: int
    result: str


@dataclass(frozen=True, slots=True)
class ItemSecretsProjection:
    """GM-only details of an item. `revealed_item` is the item with its hidden curse revealed, or None."""

    table_rolls: list[TableRollProjection]
    revealed_item: ItemProjection | None


def project_item(game: Game, item: TreasureItem) -> ItemProjection:
    installation = ship_installation.find_installed_component(game, item)
    ship, design = installation[0] if installation else get_flagship(game), item.effective_design
    profile = item.get_profile(ship.hull.hull_class)
    return ItemProjection(
        id=item.id,
        name=item.name,
        profile=profile,
        # Omit Finely Wrought: a hidden curse appears as that origin, even if the GM chose another craftsmanship.
        origin=tables.load_generator_tables().origins[design.origin] if design.marks else None,
        marks=[tables.get_marks_by_id()[mark] for mark in design.marks],
        disguise_name=components.get_component_name(design.base) if design.true_base else "",
        source=_format_source_citation(design),
        holder=ship.name if installation else _get_carrier_name(game, item.holder),
        quantity=item.quantity,
        note=item.note,
        posted=item.posted,
        installed=bool(installation),
        packed=item.packed,
        broken=item.broken and not installation,  # for an installed item, the ship sheet shows the condition
        conditions=[] if installation else item.conditions,
        repair_tests=item.list_repair_tests(),
        has_lost_armour=bool(item.armour_lost),
        fouled=item.fouled,
        ammunition=ammunition.format_ammunition(item) if profile.weapon else "",
        has_no_profile=item.has_no_profile,
        power_states={power_id: _get_power_state(game, item, power_id) for power_id in profile.session_powers},
    )


def project_item_secrets(game: Game, item: TreasureItem) -> ItemSecretsProjection:
    revealed_item = project_item(game, item.model_copy(update={"curse_hidden": False})) if item.curse_hidden else None
    return ItemSecretsProjection([_project_table_roll(table_roll) for table_roll in item.throws], revealed_item)


def get_hidden_curse_name(item: TreasureItem) -> str:
    """Return the name of the hidden curse of `item`, or "". For GM screens only."""
    return tables.get_marks_by_id()[item.design.marks[0]].name if item.curse_hidden else ""


def _get_power_state(game: Game, item: TreasureItem, power_id: SessionPowerId) -> PowerState:
    if not item_use.is_power_available(game, item, power_id):
        return "used"
    return "armed" if power_id in item.armed_powers else "available"


def _get_carrier_name(game: Game, holder: str) -> str:
    if holder in (HOLD_ID, UNPOSTED_HOLDER_ID):
        return ""
    explorer = game.entities.get(Explorer, holder)
    return explorer.name if explorer else "nobody"


def _format_source_citation(design: ItemDesign) -> str:
    if design.origin and (name := tables.load_generator_tables().origins[design.origin].marks):
        return tables.load_mark_table(name).format_citation(tables.get_marks_by_id()[design.marks[0]])
    table = tables.load_base_item_tables().get(design.type)
    if not (table and design.base):
        return ""
    return table.format_citation() if design.base in table.rows_by_id else get_armoury_entries()[design.base].citation


def _project_table_roll(table_roll: TreasureTableRoll) -> TableRollProjection:
    table = tables.get_table_by_name(table_roll.table)
    return TableRollProjection(
        table.title.partition(": ")[2], table_roll.face, table_roll.modifier, table[table_roll.row].name
    )
