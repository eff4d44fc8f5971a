"""Builds a pack from a campaign, and saves a draft's pack into one."""

from collections.abc import Iterator
from copy import deepcopy
from hashlib import sha256
from typing import Any

from rules.custom_tables import services
from rules.custom_tables.compiler import RowCompiler
from rules.custom_tables.models import MAX_DRAFT_COUNT, MAX_PACK_ENTRIES, Pack, PackFoe, PackGear, TableDraft
from rules.custom_tables.projections import list_visible_tables
from rules.entity import MAX_NAME_LENGTH
from rules.errors import UserError
from rules.fight.models import FoeGroup
from rules.game import Game
from rules.npcs.models import Npc
from rules.npcs.services import add_npc
from rules.search import make_comparison_key
from rules.ships import homebrew
from rules.ships.shipyard_state import Shipyard
from rules.ships.tables import LAUNCHER_KINDS, WEAPON_KINDS, ComponentType, HullType
from rules.table_overrides import MAX_TABLE_COUNT, CustomTable, TableDefinition
from rules.text import validate_name
from rules.treasure.inventory import require_item_capacity
from rules.treasure.models import UNPOSTED_HOLDER_ID, TreasureItem

_MAX_PACK_NUMBER = 9_999


def build_pack(game: Game) -> Pack:
    """Return the campaign's tables, NPCs with a stat block, gear with entered numbers, and homebrew ship entries."""
    yard = game.entities.get_singleton(Shipyard)
    foes = [
        PackFoe(
            name=npc.name,
            type=npc.type,
            description=npc.description,
            profile=npc.profile,
            stat_block_text=npc.stat_block_text,
        )
        for npc in reversed(game.entities.find_all(Npc))
        if npc.profile
    ]
    gear_by_key = {
        make_comparison_key(item.name): PackGear(
            name=item.name[:MAX_NAME_LENGTH], design=item.design, custom=item.custom, overrides=item.overrides
        )
        for item in reversed(game.entities.find_all(TreasureItem))
        if (item.overrides or (item.custom and not item.has_no_profile)) and item.is_stackable
    }
    if max(len(foes), len(gear_by_key)) > MAX_PACK_ENTRIES:
        raise UserError(f"A pack holds {MAX_PACK_ENTRIES} foes and as much gear. Export the whole campaign instead.")
    tables = list_visible_tables(game, include_secrets=True)
    return Pack(tables=tables, foes=foes, gear=[*gear_by_key.values()], hulls=yard.hulls, components=yard.parts)


def build_item(gear: PackGear) -> TreasureItem:
    return TreasureItem(
        design=gear.design,
        holder=UNPOSTED_HOLDER_ID,
        given_name=gear.name,
        custom=gear.custom,
        overrides=gear.overrides,
    )


def _iter_numbers(value: Any) -> Iterator[float]:
    if isinstance(value, int | float):
        yield value
    elif isinstance(value, dict | list):
        for child in value.values() if isinstance(value, dict) else value:
            yield from _iter_numbers(child)


def _validate_pack(game: Game, pack: Pack) -> None:
    """Raise UserError if `pack` holds something that the forms for its kind would refuse."""
    if not any(names_by_section := [*pack.get_names_by_section().values()]):
        raise UserError("That pack is empty.")
    for names in names_by_section:
        if invalid_name := next((name for name in names if validate_name(name) != name), None):
            raise UserError(f"The name “{validate_name(invalid_name)}” has line breaks or invisible characters.")
        keys = [make_comparison_key(name) for name in names]
        if repeated_name := next((name for name, key in zip(names, keys, strict=True) if keys.count(key) > 1), None):
            raise UserError(f"Two entries are called “{repeated_name}”. Rename one in the file.")
    for table in pack.tables:
        game.checkpoint()
        services.validate_definition(table)
    entries: list[PackFoe | PackGear | HullType | ComponentType] = [
        *pack.foes,
        *pack.gear,
        *pack.hulls,
        *pack.components,
    ]
    for entry in entries:
        game.checkpoint()
        if not (
            all(abs(number) <= _MAX_PACK_NUMBER for number in _iter_numbers(entry.model_dump(mode="json")))
            and _is_playable(entry)
        ):
            raise UserError(f"“{entry.name}” has a number out of range, or lacks a value that it needs.")


def _is_playable(entry: PackFoe | PackGear | HullType | ComponentType) -> bool:
    match entry:
        case PackFoe():
            return entry.profile.wounds > 0
        case PackGear():
            return entry.design.type != "component" and not entry.design.origin
        case HullType():
            numbers = (entry.speed, entry.armour, entry.turrets, entry.space, entry.points, entry.integrity - 1)
            return min(numbers) >= 0 and len(entry.slots) <= homebrew.MAX_WEAPON_SLOTS
        case ComponentType():
            has_misplaced_weapon = entry.weapon and entry.kind not in WEAPON_KINDS
            return (entry.kind in LAUNCHER_KINDS) == bool(entry.launcher) and not has_misplaced_weapon


def _get_existing_ids(game: Game, pack: Pack) -> dict[str, dict[str, str]]:
    """Return the campaign's ids by comparison key of the name, for each section that `pack` has."""
    yard = game.entities.get_singleton(Shipyard) if pack.hulls or pack.components else Shipyard()
    names_by_section = {
        "tables": game.entities.get_names(CustomTable),
        "foes": game.entities.get_names(Npc) if pack.foes else {},
        "gear": game.entities.get_names(TreasureItem) if pack.gear else {},
        "hulls": {hull.id: hull.name for hull in yard.hulls},
        "components": {part.id: part.name for part in yard.parts},
    }
    return {
        section: {make_comparison_key(name): entry_id for entry_id, name in names.items()}
        for section, names in names_by_section.items()
    }


def list_clashes(game: Game, draft: TableDraft) -> list[str]:
    """Return the names in `draft` that the campaign already uses, apart from that of the edited table."""
    existing_ids = _get_existing_ids(game, draft.pack)
    return [
        name
        for section, names in draft.pack.get_names_by_section().items()
        for name in names
        if existing_ids[section].get(make_comparison_key(name), draft.edited_table_id) != draft.edited_table_id
    ]


def resolve_clashes(game: Game, draft: TableDraft) -> Pack:
    """Return the pack that saving `draft` stores. A name that still clashes in it replaces the campaign's entry."""
    existing_ids, sections, renames = _get_existing_ids(game, draft.pack), dict[str, list[Any]](), []
    for section, entries in draft.pack:
        used_keys = {*existing_ids[section], *(make_comparison_key(entry.name) for entry in entries)}
        sections[section] = []
        for entry in entries:
            game.checkpoint()
            name = entry.name
            if existing_ids[section].get(make_comparison_key(name), draft.edited_table_id) != draft.edited_table_id:
                if draft.clash_policy == "skip":
                    continue
                if draft.clash_policy == "rename":
                    names = (f"{entry.name[: MAX_NAME_LENGTH - 4]} {number}" for number in range(2, 1000))
                    name = next(name for name in names if make_comparison_key(name) not in used_keys)
                    used_keys.add(make_comparison_key(name))
                    renames += [(entry.name, name)] * (section in ("tables", "foes") and not draft.pack.is_single_table)
            rows = {"rows": [row.model_copy() for row in entry.rows]} if section == "tables" else {}
            sections[section].append(entry.model_copy(update={"name": name} | rows))
    for table in sections["tables"]:
        for old_name, new_name in renames:
            game.checkpoint()
            services.replace_references(table, old_name, new_name)
    return Pack(**sections)


def build_compiler(game: Game, pack: Pack, edited_table_id: str = "") -> tuple[RowCompiler, dict[str, TableDefinition]]:
    """Return a compiler that also knows the content of `pack`, and its tables by the ids that it gives them."""
    existing_ids = _get_existing_ids(game, Pack())["tables"]
    tables = {
        edited_table_id or existing_ids.get(make_comparison_key(table.name), f"new{index}"): table
        for index, table in enumerate(pack.tables)
    }
    foes = [FoeGroup(name=foe.name, profile=foe.profile) for foe in pack.foes]
    return RowCompiler(game, {table.name: table_id for table_id, table in tables.items()}, foes), tables


def validate_draft(game: Game, draft: TableDraft) -> Pack:
    """Return the result of `resolve_clashes`. Raises UserError if it is invalid or its tables loop."""
    _validate_pack(game, draft.pack)
    if draft.edited_table_id and (clashes := list_clashes(game, draft)):
        raise UserError(f"A table is already called “{clashes[0]}”. Choose another name.")
    pack = resolve_clashes(game, draft)
    services.require_bounded_nesting(game, *build_compiler(game, pack, draft.edited_table_id))
    return pack


def add_draft(game: Game, draft: TableDraft) -> TableDraft:
    validate_draft(game, draft)
    return services.add_bounded(game, draft, MAX_DRAFT_COUNT)


def compute_digest(definition: TableDefinition) -> str:
    """Return a digest of `definition`, by which a draft detects a later change."""
    return sha256(definition.model_dump_json().encode()).hexdigest()


def save_draft(game: Game, draft: TableDraft) -> list[CustomTable]:
    """Store the content of `draft`, hidden from players unless it replaces shared content, and return its tables."""
    edited_table = game.entities.get(CustomTable, draft.edited_table_id) if draft.edited_table_id else None
    if edited_table and compute_digest(edited_table.definition) != draft.edited_digest:
        raise UserError(
            f"{edited_table.definition.name} has changed since this preview. Open the table and edit it again."
        )
    pack = validate_draft(game, draft)
    existing_ids = _get_existing_ids(game, pack)
    for foe in pack.foes:
        if npc := game.entities.get(Npc, existing_ids["foes"].get(make_comparison_key(foe.name), "")):
            npc.profile, npc.stat_block_text = deepcopy(foe.profile), foe.stat_block_text
            game.log_note(f"Stat block replaced: {npc.name}", secret=True)
        else:
            add_npc(game, Npc(**dict(foe)))
    for gear in pack.gear:
        _save_gear(game, gear, existing_ids["gear"].get(make_comparison_key(gear.name), ""))
    for hull in pack.hulls:
        homebrew.import_homebrew_entry(game, hull)
    for component in pack.components:
        homebrew.import_homebrew_entry(game, component)
    tables = [
        _save_table(
            game, table, draft.edited_table_id or existing_ids["tables"].get(make_comparison_key(table.name), "")
        )
        for table in pack.tables
    ]
    if len(game.entities.get_names(CustomTable)) > MAX_TABLE_COUNT:
        raise UserError(f"A campaign can have {MAX_TABLE_COUNT} tables. Remove some first.")
    compiler = RowCompiler(game)
    for table in tables:
        services.update_added_rows(compiler, table)
    game.entities.remove(draft)
    return tables


def _save_gear(game: Game, gear: PackGear, replaced_id: str) -> None:
    item = game.entities.get(TreasureItem, replaced_id) if replaced_id else None
    if item and not item.is_stackable:
        raise UserError(f"{item.name} is a treasure or a ship component, which a pack cannot replace. Keep both.")
    if item:
        item.design, item.given_name, item.custom, item.overrides = gear.design, gear.name, gear.custom, gear.overrides
    else:
        require_item_capacity(game)
        game.entities.add(build_item(gear))
    game.log_note(f"Gear {'replaced' if item else 'prepared'}: {gear.name}", secret=True)


def _save_table(game: Game, definition: TableDefinition, replaced_id: str) -> CustomTable:
    game.log_note(f"Table saved: {definition.name}", secret=True)
    if not (table := game.entities.get(CustomTable, replaced_id) if replaced_id else None):
        return game.entities.add(CustomTable(definition=definition))
    definition.target = definition.target or table.definition.target
    services.validate_definition(definition)
    old_name, table.definition = table.name, definition
    if make_comparison_key(old_name) != make_comparison_key(table.name):
        services.rename_references(game, old_name, table.name)
    return table
