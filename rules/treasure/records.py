"""Treasure as JSON-compatible records for `voidfarer generate`, which hides no curse, and the JSON export."""

from typing import Any

from rules.books import DEFAULT_BOOKS, BookSet
from rules.dice import Dice
from rules.treasure import components, profiles, tables
from rules.treasure.generator import ItemDesign, TreasureRequest, roll_design
from rules.treasure.models import TreasureItem
from rules.treasure.projections import ItemProjection

_UNCONSTRAINED_REQUEST = TreasureRequest()


def generate_treasure_record(dice: Dice, books: BookSet = DEFAULT_BOOKS) -> dict[str, Any]:
    design = roll_design(dice, _UNCONSTRAINED_REQUEST, books=books)
    return {"name": profiles.format_item_name(design)} | _serialize_design(design, profiles.build_profile(design))


def serialize_item(item: TreasureItem, projection: ItemProjection, *, include_secrets: bool) -> dict[str, Any]:
    """Return the record of a campaign's `item` as players know it. `include_secrets` adds a hidden curse's design."""
    record = {
        "name": projection.name,
        **_serialize_design(item.effective_design, projection.profile),
        "origin": projection.origin and projection.origin.name,
        "quantity": projection.quantity,
        "holder": projection.holder or None,
        "note": projection.note,
    }
    if include_secrets and item.design != item.effective_design:
        record["true_design"] = _serialize_design(item.design, profiles.build_profile(item.design))
    return record


def _serialize_design(design: ItemDesign, profile: profiles.ItemProfile) -> dict[str, Any]:
    generator_tables = tables.load_generator_tables()
    record: dict[str, Any] = {
        "type": generator_tables.types[design.type].name,
        "origin": generator_tables.origins[design.origin].name if design.origin else None,
        "craftsmanship": generator_tables.craftsmanship[profile.craftsmanship].name,
        "base": profile.base_name,
        "marks": [tables.get_marks_by_id()[mark].name for mark in design.marks],
        "quirks": [tables.load_quirk_table()[quirk].name for quirk in design.quirks],
        "profile": _serialize_profile(profile),
        "rules": [{"name": rule.name, "text": rule.text} for rule in profile.rules],
    }
    if design.true_base:
        record["poses_as"] = components.get_component_name(design.base)
    return record


def _serialize_profile(profile: profiles.ItemProfile) -> dict[str, Any]:
    if weapon := profile.weapon:
        return {
            "class": weapon.wielded,
            "range_m": weapon.range,
            "rate_of_fire": weapon.rate or None,
            "damage": weapon.damage,
            "damage_type": weapon.damage_type,
            "penetration": weapon.penetration,
            "clip": weapon.clip,
            "reload": weapon.reload or None,
            "qualities": list(weapon.qualities),
            "weight_kg": profile.kg,
        }
    if stats := profile.fitting:
        return {
            "power": stats.power,
            "power_generated": stats.output,
            "space": stats.space,
            "strength": stats.strength,
            "damage": stats.damage,
            "crit_rating": stats.crit,
            "range_vu": stats.range,
            "morale": stats.morale,
            "test_bonus": profile.bonus,
        }
    if profile.armour:
        return {"armour": dict(profile.armour), "strength": profile.strength, "weight_kg": profile.kg}
    return {"test_bonus": profile.bonus, "weight_factor": profile.weight_factor}
