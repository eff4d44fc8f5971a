"""Manually entered items: name lookup, and the values that override a profile."""

from dataclasses import dataclass, replace
from typing import cast

from rules.books import ALL_BOOKS, BookSet, is_book_enabled
from rules.crew import Explorer, Role
from rules.errors import UserError
from rules.game import Game
from rules.operations import Operation
from rules.search import make_comparison_key
from rules.ships.tables import list_enabled_components, load_component_table
from rules.text import validate_name
from rules.treasure import catalogue, inventory, profiles, stat_lines, tables
from rules.treasure.generator import ItemDesign
from rules.treasure.models import HOLD_ID, TreasureItem
from rules.treasure.stats import (
    CraftsmanshipGrade,
    ItemBaseStats,
    ItemType,
    ProfileOverrides,
)


@dataclass(frozen=True, slots=True)
class ProfileInput:
    """Profile values as the user entered them. Omitted values are "" or None."""

    damage: str = ""
    penetration: int | None = None
    qualities: str = ""
    range: int | None = None
    rate: str = ""
    clip: int | None = None
    reload: str = ""
    armour: str = ""
    kg: float | None = None


def get_designs_by_name(books: BookSet = ALL_BOOKS) -> dict[str, ItemDesign]:
    """Return the design of every item that has a profile in the tables of `books`, keyed by name."""
    treasure_bases = {
        row.name: ItemDesign(cast("ItemType", item_type), row.id)
        for item_type, table in tables.load_base_item_tables().items()
        for row in table.rows
    }
    equipment_designs = {entry.name: entry.design for entry in catalogue.get_armoury_entries().values()}
    return (
        treasure_bases
        | equipment_designs
        | {row.name: ItemDesign("component", row.id) for row in list_enabled_components(books)}
    )


def find_design_by_name(name: str) -> ItemDesign | None:
    """Return the design of the armoury entry or ship component named `name`, or None."""
    if design := catalogue.find_armoury_design(name):
        return design
    key = make_comparison_key(name)
    component_ids = (row.id for row in load_component_table().rows if make_comparison_key(row.name) == key)
    return next((ItemDesign("component", component_id) for component_id in component_ids), None)


def require_enabled_base(game: Game, design: ItemDesign) -> None:
    """Raise UserError if `design` is a ship component from a book that the campaign has not enabled."""
    row = load_component_table().rows_by_id.get(design.base) if design.type == "component" else None
    if row and row.book and not is_book_enabled(row.book, game.campaign.enabled_books):
        raise UserError(f"{row.name} is from {row.book.label}, which is switched off.")


def build_item(
    name: str,
    item_type: ItemType | None = None,
    grade: CraftsmanshipGrade = "common",
    profile_input: ProfileInput | None = None,
) -> TreasureItem:
    """Return a new item without adding it to the campaign.

    A `name` from the tables supplies the profile; each value in `profile_input` overrides only that value.
    """
    name, overrides = validate_name(name), parse_profile_input(profile_input or ProfileInput())
    known_design = find_design_by_name(name)
    if known_design and item_type not in (None, known_design.type):
        known_design = None
    if known_design and grade != "common":
        known_design = replace(known_design, craftsmanship=grade)
    if known_design and overrides == ProfileOverrides():
        return TreasureItem(design=known_design)
    if item_type == "component":
        raise UserError("A ship component takes its numbers from the shipyard. Pick its name from the suggestions.")
    base = tables.get_base_item(known_design.base) if known_design and known_design.type != "component" else None
    if not (overrides.damage or (base and base.weapon)):
        if overrides.qualities and (overrides.armour or (base and base.armour)):
            overrides.armour_qualities = tuple(sorted({*overrides.armour_qualities, *overrides.qualities}))
            overrides.qualities = None
        if any(overrides.get_weapon_values().values()):
            raise UserError("Give the weapon's damage too, such as 1d10+4 R.")
    if known_design and base:
        is_table_name = make_comparison_key(name) == make_comparison_key(profiles.format_item_name(known_design))
        return TreasureItem(design=known_design, given_name="" if is_table_name else name, overrides=overrides)
    item_type = item_type or (
        "ranged" if overrides.is_ranged else "melee" if overrides.damage else "armour" if overrides.armour else "gear"
    )
    return TreasureItem(
        design=ItemDesign(item_type, craftsmanship=grade),
        given_name=name,
        custom=ItemBaseStats(
            kg=overrides.kg, weapon=overrides.apply_to_weapon(None, item_type), armour=overrides.armour or {}
        ),
        overrides=ProfileOverrides(armour_qualities=overrides.armour_qualities) if overrides.armour_qualities else None,
    )


def reject_misspelled_name(item: TreasureItem) -> None:
    """Raise UserError if `item` has no profile and its name is probably a misspelling of an armoury entry."""
    if item.has_no_profile and (suggestion := catalogue.find_similar_armoury_name(item.name)):
        raise UserError(f"Did you mean {suggestion}? If this is something else, give its type or its numbers too.")


def add_manual_item(
    game: Game, item: TreasureItem, recipient: Explorer | None, quantity: int = 1, note: str = ""
) -> TreasureItem:
    """Add `item` for `recipient`, or to the hold if None. Only a GM may add to others or to the hold."""
    game.require_role(Role.EXPLORER)
    if item.design.type == "component":
        if not game.is_gm:
            raise UserError(
                t"Only a GM can add a ship component. The Captain acquires one with {Operation.REFIT_SHIP}."
            )
        require_enabled_base(game, item.design)
        if recipient or quantity != 1:
            raise UserError("Ship components go into the hold, one at a time.")
    if not game.is_gm and (recipient is None or not game.can_edit_sheet(recipient)):
        raise UserError(t"You can add items only to your own sheet. Then pass them on with {Operation.GIVE_ITEM}.")
    inventory.require_item_capacity(game)
    item.holder = recipient.id if recipient else HOLD_ID
    item.quantity, item.note = inventory.validate_quantity(quantity), inventory.validate_note(note)
    game.log_note(
        f"{'Records' if recipient else 'Added to the hold:'} {inventory.format_name_and_quantity(item)}",
        explorer_id=recipient.id if recipient else "",
    )
    return game.entities.add(item)


def parse_profile_input(profile_input: ProfileInput) -> ProfileOverrides:
    """Parse `profile_input`. Raises UserError if a field contradicts the stat line in `profile_input.damage`."""
    overrides = stat_lines.parse_weapon_overrides(profile_input.damage) if profile_input.damage else ProfileOverrides()
    values = {
        "penetration": profile_input.penetration,
        "range": profile_input.range,
        "clip": profile_input.clip,
        "kg": profile_input.kg,
        "rate": stat_lines.parse_rate(profile_input.rate) if profile_input.rate else None,
        "reload": stat_lines.parse_reload(profile_input.reload) if profile_input.reload else None,
        "qualities": stat_lines.parse_qualities(profile_input.qualities) if profile_input.qualities else None,
    }
    for name, value in values.items():
        if value is None:
            continue
        if getattr(overrides, name) not in (None, value):
            label = {"kg": "weight", "rate": "rate of fire"}.get(name, name)
            raise UserError(f"Which is right for its {label}: the damage line or the option? Give only one of them.")
        setattr(overrides, name, value)
    if profile_input.armour:
        overrides.armour, overrides.armour_qualities = stat_lines.parse_armour(profile_input.armour)
    return overrides
