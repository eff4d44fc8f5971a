"""Homebrew hulls and components, parsed from name-value pairs that a GM enters."""

import re
import zlib
from collections.abc import Iterable

from rules.crew import Role
from rules.dice import DiceAmount, normalize_text, parse_formula
from rules.errors import UserError
from rules.game import Game
from rules.ships.drafts import ShipDraft
from rules.ships.maximums import preserve_hull_damage, track_gauge_maximums
from rules.ships.models import Ship
from rules.ships.ordnance import NOVA_SHELL_CAPACITY, SQUADRONS_PER_STRENGTH
from rules.ships.shipyard_state import Shipyard
from rules.ships.stat_lines import parse_named_values, split_weapon_capacity
from rules.ships.stats import OBJECTIVE_THEME_TAGS, ShipBonus, ShipStat
from rules.ships.tables import (
    WEAPON_KINDS,
    ComponentKind,
    ComponentOrigin,
    ComponentSize,
    ComponentType,
    HullClass,
    HullType,
    LauncherProfile,
    ShipWeaponProfile,
    WeaponSlot,
)
from rules.skills import list_skill_names

MAX_HOMEBREW_HULLS, MAX_HOMEBREW_COMPONENTS_PER_KIND, MAX_WEAPON_SLOTS, MAX_STAT_VALUE = 15, 8, 12, 999
HULL_FIELDS_BY_LABEL = {
    "Speed": "speed", "Manoeuvrability": "manoeuvrability", "Detection": "detection", "Hull Integrity": "integrity",
    "Armour": "armour", "Turrets": "turrets", "Space": "space", "Ship Points": "points",
}  # fmt: skip
STATS_BY_LABEL = {
    "Speed": ShipStat.SPEED, "Manoeuvrability": ShipStat.MANOEUVRABILITY, "Detection": ShipStat.DETECTION,
    "Armour": ShipStat.ARMOUR, "Turrets": ShipStat.TURRETS, "Shields": ShipStat.SHIELDS,
    "Hull Integrity": ShipStat.MAX_HULL,
    "Crew Population": ShipStat.MAX_POPULATION, "Morale": ShipStat.MAX_MORALE, "Stores": ShipStat.MAX_STORES,
    "Power": ShipStat.POWER, "Space": ShipStat.SPACE,
}  # fmt: skip
_EFFECT_STATS = {name: stat for name, stat in STATS_BY_LABEL.items() if stat not in (ShipStat.POWER, ShipStat.SPACE)}
_THEMES_BY_LABEL = {f"{theme.capitalize()} AP": theme for theme in OBJECTIVE_THEME_TAGS}
_PROFILE_LABELS: dict[ComponentKind, tuple[str, ...]] = {
    **dict.fromkeys(WEAPON_KINDS, ("Strength", "Damage", "Crit", "Range")),
    ComponentKind.TORPEDO_TUBES: ("Strength", "Capacity"),
    ComponentKind.LANDING_BAY: ("Strength",),
    ComponentKind.NOVA_CANNON: ("Damage", "Range"),
}
_LAUNCHER_SLOTS = {
    ComponentKind.TORPEDO_TUBES: (WeaponSlot.PROW, WeaponSlot.KEEL),
    ComponentKind.LANDING_BAY: (WeaponSlot.PORT, WeaponSlot.STARBOARD, WeaponSlot.KEEL),
    ComponentKind.NOVA_CANNON: (WeaponSlot.PROW,),
}
NOVA_MIN_RANGE = 6


def _parse_bounded_integer(name: str, text: str, min_value: int = -MAX_STAT_VALUE) -> int:
    if not re.fullmatch(r"[+-]?[0-9]{1,6}", text) or not min_value <= int(text) <= MAX_STAT_VALUE:
        raise UserError(f"{name} must be a whole number from {min_value} to {MAX_STAT_VALUE}.")
    return int(text)


def parse_named_integers(text: str, names: Iterable[str], min_value: int = -MAX_STAT_VALUE) -> dict[str, int]:
    return {
        name: _parse_bounded_integer(name, value, min_value) for name, value in parse_named_values(text, names).items()
    }


def _parse_slot_counts(text: str) -> dict[str, int]:
    if normalize_text(text).lower() in ("-", "none"):
        return {}
    return parse_named_integers(text, [slot.capitalize() for slot in WeaponSlot], min_value=0)


def _require_names(provided_names: Iterable[str], names: Iterable[str]) -> None:
    if missing := [name for name in names if name not in provided_names]:
        raise UserError(f"Give a number for {', '.join(missing)}.")


def _make_homebrew_id(entry_type: str, name: str) -> str:
    """Return an id derived from `name`, so that re-entering a name replaces its entry.

    The id is short enough for a control's custom id.
    """
    return f"own_{entry_type}_{zlib.crc32(name.casefold().encode()):08x}"


def _upsert_entry[T: (HullType, ComponentType)](game: Game, entries: list[T], entry: T) -> None:
    """Add `entry` as unreleased, or replace the entry of the same name and keep that one's visibility."""
    yard = game.entities.get_singleton(Shipyard)
    existing = next((other for other in entries if other.id == entry.id), None)
    if existing is None:
        entries.append(entry)
        yard.unreleased.append(entry.id)
        game.log_note(f"Added, hidden from the players: {entry.name}", secret=True)
        return
    if existing.name.casefold() != entry.name.casefold() or _get_category(existing) != _get_category(entry):
        raise UserError(
            f"That would replace {existing.name} ({_get_category(existing)}). Use another name, or delete it first."
        )
    entries[entries.index(existing)] = entry
    game.log_note(f"Corrected in the shipyard: {entry.name}", secret=entry.id in yard.unreleased)
    for draft in game.entities.find_all(ShipDraft, open=True):
        _correct_ship(draft.ship, entry)
    for ship in game.entities.find_all(Ship):
        with (preserve_hull_damage if isinstance(entry, HullType) else track_gauge_maximums)(game, ship):
            if _correct_ship(ship, entry):
                game.log_note(f"{ship.name} now uses the corrected {entry.name}", secret=ship.npc)


def _correct_ship(ship: Ship, entry: HullType | ComponentType) -> bool:
    """Replace the copies of `entry` in `ship`, and return whether any changed.

    Components that no longer fit stay installed, and `validation` reports them.
    """
    if isinstance(entry, ComponentType):
        return sum(component.correct_type(entry) for component in ship.components) > 0
    if ship.hull_id != entry.id or ship.custom_hull == entry:
        return False
    ship.custom_hull = entry
    return True


def _get_category(entry: HullType | ComponentType) -> str:
    return "hull" if isinstance(entry, HullType) else entry.kind.label


def add_homebrew_hull(game: Game, name: str, hull_class: HullClass, stats_text: str, slots_text: str) -> HullType:
    game.require_role(Role.GM)
    stats_text, capacity_text = split_weapon_capacity(stats_text)
    numbers = parse_named_integers(stats_text, HULL_FIELDS_BY_LABEL)
    _require_names(numbers, HULL_FIELDS_BY_LABEL)
    for label in numbers.keys() - {"Manoeuvrability", "Detection"}:
        _parse_bounded_integer(label, str(numbers[label]), min_value=int(label == "Hull Integrity"))
    slot_counts = _parse_slot_counts(slots_text or capacity_text)
    if capacity_text and _parse_slot_counts(capacity_text) != slot_counts:
        raise UserError(
            f"Which weapon slots are right: “{capacity_text}” or “{slots_text}”? Delete the other one from the form."
        )
    if sum(slot_counts.values()) > MAX_WEAPON_SLOTS:
        raise UserError(f"A hull has at most {MAX_WEAPON_SLOTS} weapon slots.")
    hull = HullType.model_validate(
        {HULL_FIELDS_BY_LABEL[label]: value for label, value in numbers.items()}
        | {"id": _make_homebrew_id("hull", name), "name": name, "hull_class": hull_class}
        | {"slots": [slot for slot in WeaponSlot for _ in range(slot_counts.get(slot.capitalize(), 0))]}
    )
    return _add_hull(game, hull)


def _add_hull(game: Game, hull: HullType) -> HullType:
    shipyard = game.entities.get_singleton(Shipyard)
    _upsert_entry(game, shipyard.hulls, hull)
    if len(shipyard.hulls) > MAX_HOMEBREW_HULLS:
        raise UserError(f"A campaign can add {MAX_HOMEBREW_HULLS} hulls. Delete one first.")
    return hull


def add_homebrew_component(
    game: Game, name: str, kind: ComponentKind, origin: ComponentOrigin, stats_text: str, effects_text: str
) -> ComponentType:
    """Add a component type to the shipyard, replacing any of the same name.

    `stats_text` holds its costs and any weapon profile. A drive's Power is the amount generated.
    In `effects_text`, everything after "Rule:" is free text for the GM to apply.
    """
    game.require_role(Role.GM)
    weapon_labels = _PROFILE_LABELS.get(kind, ())
    effects_text, *rule_texts = re.split(r"(?i)\brule\s*:", effects_text, maxsplit=1)
    values = parse_named_values(stats_text, ["Power", "Space", "Ship Points", *weapon_labels])
    _require_names(values, ["Power", "Space", *weapon_labels])
    strength_dice: DiceAmount = 0
    if "d" in values.get("Strength", "") and kind is not ComponentKind.LANDING_BAY:
        strength_dice, values["Strength"] = _parse_strength_dice(values["Strength"])
    numbers = {
        label: _parse_bounded_integer(label, value, min_value=0) for label, value in values.items() if label != "Damage"
    }
    power = {"generates" if kind is ComponentKind.DRIVE else "power": numbers["Power"]}
    bonuses = parse_named_integers(effects_text, [*_EFFECT_STATS, *_THEMES_BY_LABEL, *list_skill_names()])
    if kind is ComponentKind.VOID_SHIELD:
        bonuses.setdefault("Shields", 1)
    part = ComponentType(
        id=_make_homebrew_id("part", name),
        name=name,
        summary=", ".join(f"{label} {value:+}" for label, value in bonuses.items()),
        kind=kind,
        origin=origin,
        sizes=(ComponentSize.model_validate(power | {"space": numbers["Space"]}),),
        points=numbers.get("Ship Points", 0),
        bonuses=tuple(_build_bonus(label, value) for label, value in bonuses.items()),
        weapon=_build_weapon(kind, numbers, values["Damage"], strength_dice) if kind in WEAPON_KINDS else None,
        launcher=_build_launcher(kind, numbers, values.get("Damage", "0"), strength_dice)
        if kind in _LAUNCHER_SLOTS
        else None,
        slots=_LAUNCHER_SLOTS.get(kind, ()),
        rule="".join(rule_texts).strip(),
    )
    return _add_component(game, part)


def import_homebrew_entry(game: Game, entry: HullType | ComponentType) -> None:
    """Add `entry` from a pack under the id that its name gives, replacing any of the same name."""
    if isinstance(entry, HullType):
        _add_hull(game, entry.model_copy(update={"id": _make_homebrew_id("hull", entry.name)}))
    else:
        _add_component(game, entry.model_copy(update={"id": _make_homebrew_id("part", entry.name)}))


def _add_component(game: Game, part: ComponentType) -> ComponentType:
    shipyard = game.entities.get_singleton(Shipyard)
    _upsert_entry(game, shipyard.parts, part)
    if sum(other.kind is part.kind for other in shipyard.parts) > MAX_HOMEBREW_COMPONENTS_PER_KIND:
        raise UserError(
            f"A campaign can add {MAX_HOMEBREW_COMPONENTS_PER_KIND} components of each kind. Delete one first."
        )
    return part


def _parse_strength_dice(text: str) -> tuple[str, str]:
    """Return the normalized formula `text` and its maximum result."""
    formula = parse_formula(text)
    if any(count < 1 for count, _ in formula.groups) or formula.constant < 0:
        raise UserError("Strength must be a number, or dice with nothing subtracted, such as 1d5+1.")
    return str(formula), str(formula.constant + sum(count * sides for count, sides in formula.groups))


def _build_weapon(
    kind: ComponentKind, numbers: dict[str, int], damage: str, strength_dice: DiceAmount
) -> ShipWeaponProfile | None:
    """Return the weapon's profile, or None if all its numbers are 0, as for a grapple cannon."""
    if damage == "0" and not any(numbers[name] for name in ("Strength", "Crit", "Range")):
        return None
    strength, weapon_range = (
        _parse_bounded_integer(name, str(numbers[name]), min_value=1) for name in ("Strength", "Range")
    )
    return ShipWeaponProfile(
        strength=strength,
        damage=0 if damage == "0" else str(parse_formula(damage)),
        crit=numbers["Crit"],
        range=weapon_range,
        lance=kind is ComponentKind.LANCE,
        strength_dice=strength_dice,
    )


def _build_launcher(
    kind: ComponentKind, numbers: dict[str, int], damage: str, strength_dice: DiceAmount
) -> LauncherProfile:
    if kind is ComponentKind.NOVA_CANNON:
        max_range = _parse_bounded_integer("Range", str(numbers["Range"]), min_value=NOVA_MIN_RANGE + 1)
        return LauncherProfile(
            capacity=NOVA_SHELL_CAPACITY, damage=str(parse_formula(damage)), min_range=NOVA_MIN_RANGE, range=max_range
        )
    strength = _parse_bounded_integer("Strength", str(numbers["Strength"]), min_value=1)
    return LauncherProfile(
        strength=strength,
        strength_dice=strength_dice,
        capacity=numbers.get("Capacity", min(MAX_STAT_VALUE, strength * SQUADRONS_PER_STRENGTH)),
    )


def _build_bonus(name: str, value: int) -> ShipBonus:
    if name in _THEMES_BY_LABEL:
        return ShipBonus(value=value, stat=ShipStat.ACHIEVEMENT, when=(_THEMES_BY_LABEL[name],))
    return (
        ShipBonus(value=value, stat=_EFFECT_STATS[name])
        if name in _EFFECT_STATS
        else ShipBonus(value=value, skills=(name,))
    )


def delete_homebrew_entry(game: Game, entry_id: str) -> None:
    """Remove the homebrew hull or component `entry_id` from the shipyard. Ships that use it keep it."""
    game.require_role(Role.GM)
    shipyard = game.entities.get_singleton(Shipyard)
    for entry in (*shipyard.hulls, *shipyard.parts):
        if entry.id == entry_id:
            game.log_note(f"No longer in the shipyard: {entry.name}", secret=entry.id in shipyard.unreleased)
    shipyard.unreleased = [other_id for other_id in shipyard.unreleased if other_id != entry_id]
    shipyard.hulls = [hull for hull in shipyard.hulls if hull.id != entry_id]
    shipyard.parts = [part for part in shipyard.parts if part.id != entry_id]
