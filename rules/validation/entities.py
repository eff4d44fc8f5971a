"""The checks that need only one entity."""

import re
from collections.abc import Container, Iterator
from functools import cache

from rules.battle.models import Battle
from rules.colony.models import ColonySchedule
from rules.dice import parse_formula
from rules.discovery.cards import DiscoveryDeck
from rules.discovery.models import DiscoverySite
from rules.endeavours.models import EndeavourLedger
from rules.endeavours.standing import DynastyStanding
from rules.entity import MAX_NAME_LENGTH, Entity
from rules.errors import UserError
from rules.expeditions.models import Encounter
from rules.models import Calendar, Campaign, Dynasty, Surroundings
from rules.references import FieldPath
from rules.ships import tables
from rules.ships.components import Component
from rules.ships.drafts import ShipDraft
from rules.ships.models import Ship, create_default_ship
from rules.ships.shipyard_state import Shipyard
from rules.table_overrides import ADDED_ROW_ID, DisabledRows
from rules.tables import RollTable
from rules.text import sanitize_line
from rules.treasure import tables as treasure_tables
from rules.treasure.market import Market
from rules.treasure.models import TreasureItem
from rules.treasure.stats import ItemBaseStats
from rules.unit_of_work import SINGLETON_ID
from rules.validation.constraints import describe_unknown_id
from rules.validation.effect_trees import check_effect_trees
from rules.validation.fields import check_fields
from rules.validation.violations import DELETE, Edit, FieldProblem, Repair, build_repair, format_kind, quote_text
from rules.warp.models import Voyage
from rules.worlds import tables as world_tables
from rules.worlds.models import Creature, WorldEntity
from rules.worlds.name_index import NameIndex

SINGLETONS = (
    Campaign,
    Calendar,
    Dynasty,
    Surroundings,
    ColonySchedule,
    DiscoveryDeck,
    EndeavourLedger,
    DynastyStanding,
    Shipyard,
    Market,
    DisabledRows,
)
_ENTITY_ID = re.compile(r"[\w.:-]{1,40}", re.ASCII)


def format_entity_label(entity: Entity) -> str:
    """Return the kind and name of `entity`, for the start of a message."""
    kind = format_kind(entity.kind).capitalize()
    if entity.id == SINGLETON_ID:
        return kind
    try:
        name = "" if isinstance(entity, NameIndex) else entity.get_index_fields().name
    except LookupError:  # its name comes from an unknown table row, which `check_entity` reports
        name = ""
    return f"{kind} {quote_text(name or entity.id)}"


def check_entity(entity: Entity) -> Iterator[FieldProblem]:
    """Yield the findings of every check that needs only `entity`."""
    if not _ENTITY_ID.fullmatch(entity.id) or (isinstance(entity, SINGLETONS) and entity.id != SINGLETON_ID):
        yield FieldProblem(("id",), f"is {quote_text(entity.id)}, which is not a valid id for it")
    if findings := list(check_effect_trees(entity)):
        yield from findings
        return  # the other checks would traverse the oversized tree
    yield from check_fields(entity)
    match entity:
        case Ship():
            yield from _check_ship(entity, ())
        case ShipDraft():
            yield from _check_ship(entity.ship, ("ship",))
        case Battle():
            yield from _check_battle(entity)
        case TreasureItem():
            yield from _check_item(entity)
        case Voyage():
            yield from _check_voyage(entity)
        case Encounter(added_row=None) if entity.hazard == ADDED_ROW_ID:
            repair = build_repair("Clear it.", ("hazard",), "")
            yield FieldProblem(("hazard",), "names a danger of the GM's, but the danger is missing", repair)
        case DiscoverySite(stage="exhausted", draws=[]):
            repair = build_repair("Mark it as left, so that it can be revisited.", ("stage",), "left")
            yield FieldProblem(("stage",), "is exhausted, but no card was drawn", repair)
        case WorldEntity():
            yield from _check_creatures(entity)


def _check_ship(ship: Ship, path: FieldPath) -> Iterator[FieldProblem]:
    if not ship.custom_hull and ship.hull_id not in tables.load_hull_table().rows_by_id:
        hull, hull_path = create_default_ship().hull, (*path, "hull_id")
        repair = build_repair(f"Give it the {hull.name} hull, and keep its components.", hull_path, hull.id)
        yield FieldProblem(hull_path, describe_unknown_id(ship.hull_id), repair)
    for index, component in enumerate(ship.components):
        yield from _check_component(component, (*path, "components", index))


def _check_component(component: Component, path: FieldPath) -> Iterator[FieldProblem]:
    if component.custom or component.base in tables.load_component_table().rows_by_id:
        return
    name = sanitize_line(component.base[:MAX_NAME_LENGTH]) or "Unknown component"
    placeholder = tables.ComponentType(
        id=name, name=name, kind=tables.ComponentKind.FACILITY, sizes=(tables.ComponentSize(),)
    )
    edits = Edit((*path, "custom"), placeholder.model_dump(mode="json")), Edit((*path, "slot"), None)
    repair = Repair("Keep it as a facility that has no effect and takes no Power or Space.", edits)
    yield FieldProblem((*path, "base"), describe_unknown_id(component.base), repair)


def _check_battle(battle: Battle) -> Iterator[FieldProblem]:
    for index, unit in enumerate(battle.units):
        if unit.pose.heading not in range(8):
            path = ("units", index, "pose", 2)
            yield FieldProblem(
                path, f"is the heading {unit.pose.heading}, outside 0 to 7", build_repair("Set it to 0.", path, 0)
            )
        if unit.final:
            yield from _check_ship(unit.final, ("units", index, "final"))


def _check_item(item: TreasureItem) -> Iterator[FieldProblem]:
    if item.part:
        yield from _check_component(item.part, ("part",))
    if item.overrides and item.overrides.damage is not None:
        yield from _check_dice(item.overrides.damage, ("overrides", "damage"))
    if item.custom and item.custom.weapon:
        yield from _check_dice(item.custom.weapon.damage, ("custom", "weapon", "damage"))
    for index, throw in enumerate(item.throws):
        if throw.row not in _get_treasure_tables().get(throw.table, ()):
            path = ("throws", index)
            repair = build_repair("Remove that roll from the item's record of its dice.", path, DELETE)
            yield FieldProblem(path, describe_unknown_id(f"{throw.table}: {throw.row}"), repair)
    design, origin = item.design, treasure_tables.load_generator_tables().origins.rows_by_id.get(item.design.origin)
    mark_ids = treasure_tables.load_mark_table(origin.marks).rows_by_id if origin and origin.marks else {}
    if bool(mark_ids) != bool(design.marks) or any(mark not in mark_ids for mark in design.marks):
        edits = (Edit(("design", "origin"), ""), Edit(("design", "marks"), []), Edit(("curse_hidden",), False))
        problem = f"is {quote_text(', '.join(design.marks))}, which does not fit the origin {quote_text(design.origin)}"
        yield FieldProblem(("design", "marks"), problem, Repair("Keep the item, without an origin or marks.", edits))
    yield from _check_item_base(item)


def _check_item_base(item: TreasureItem) -> Iterator[FieldProblem]:
    """Check `design.base` by computing the profile, because its table depends on the item's type and custom stats."""
    try:
        item.get_index_fields()
        item.get_profile()
    except (LookupError, UserError) as error:
        if error.args[:1] == (item.design.base,):  # any other cause is reported by its own check
            name = item.given_name or sanitize_line(item.design.base[:MAX_NAME_LENGTH]) or "Unknown item"
            edits = (
                Edit(("design",), {"type": "gear", "craftsmanship": item.design.craftsmanship}),
                Edit(("given_name",), name),
                Edit(("custom",), (item.custom or ItemBaseStats()).model_dump(mode="json")),
                Edit(("curse_hidden",), False),
            )
            repair = Repair(f"Keep it as ordinary gear named {quote_text(name)}.", edits)
            yield FieldProblem(("design", "base"), describe_unknown_id(item.design.base), repair)


@cache
def _get_treasure_tables() -> dict[str, Container[str]]:
    """Return the row ids of each table that `TreasureItem.throws` can name."""
    generator = treasure_tables.load_generator_tables()
    names = [name for name, value in generator if isinstance(value, RollTable)]
    names += [
        "quirks",
        *treasure_tables.load_base_item_tables(),
        *(row.marks for row in generator.origins.rows if row.marks),
    ]
    return {name: treasure_tables.get_table_by_name(name).rows_by_id for name in names}


def _check_dice(notation: str, path: FieldPath) -> Iterator[FieldProblem]:
    try:
        parse_formula(notation)
    except UserError:
        yield FieldProblem(
            path, f"is {quote_text(notation)}, which is not dice", build_repair("Set it to 1d10.", path, "1d10")
        )


def _check_voyage(voyage: Voyage) -> Iterator[FieldProblem]:
    if invalid_indexes := [index for index in voyage.playing if index not in range(len(voyage.chronicle))]:
        valid_indexes = [index for index in voyage.playing if index in range(len(voyage.chronicle))]
        repair = build_repair("Remove that number from the list.", ("playing",), valid_indexes)
        yield FieldProblem(("playing",), f"names event {invalid_indexes[0]} of only {len(voyage.chronicle)}", repair)


def _check_creatures(entity: WorldEntity) -> Iterator[FieldProblem]:
    natures = world_tables.load_species_tables().natures
    for part in entity.iter_parts():
        if type(part) is not Creature or not (part.archetype and part.nature):
            continue
        if part.nature not in natures[part.archetype].rows_by_id:
            yield FieldProblem(
                (), f"has a creature, {quote_text(part.name)}, whose nature {describe_unknown_id(part.nature)}"
            )
