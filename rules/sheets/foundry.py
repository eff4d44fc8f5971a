"""Reading an actor exported from one of Foundry VTT's Rogue Trader systems.

Two of the systems share an id and give `advance` different meanings, so they are told apart by shape. An export holds
no reliable totals, so they are computed.
"""

from typing import Any

from pydantic_core import from_json

from rules.characters.characteristics import CHARACTERISTIC_NAMES, find_characteristic
from rules.characters.navigator_powers import MASTERY_BONUSES, append_mastery, normalize_navigator_entry
from rules.errors import UserError
from rules.sheets.ability_entries import read_abilities
from rules.sheets.foundry_bestiary import read_bestiary_actor
from rules.sheets.foundry_json import find_number, get_number, get_text, get_value, list_children, split_camel_case
from rules.sheets.models import MAX_ENTRY_LENGTH, ParsedSheet
from rules.sheets.origins import CREATION_XP, normalize_career
from rules.sheets.skill_entries import read_skills
from rules.sheets.weapon_lines import normalize_weapon_line

_ADVANCE_POINTS = {"simple": 5, "intermediate": 10, "trained": 15, "proficient": 20, "expert": 25}
_TRAINING_BONUSES = {"trained": 0, "expert": 10, "veteran": 20, "0": 0, "10": 10, "20": 20}
_TRAINING_FLAGS = {"plus20": 20, "advance20": 20, "plus10": 10, "advance10": 10, "trained": 0}
_NUMBER_PATHS = {
    "wounds": ("wounds.max", "resources.wounds.max"),
    "fate_max": ("fate.max", "resources.fate.max"),
    "fate": ("fate.value", "resources.fate.value"),
    "fatigue": ("fatigue.value", "resources.fatigue"),
    "insanity": ("insanity", "insanity.value", "insanity.points"),
    "corruption": ("corruption", "corruption.value", "corruption.points"),
    "psy_rating": ("psy.rating",),
    "xp_total": ("experience.total", "experience.value", "advancement.totalXp"),
    "xp_spent": ("experience.used", "advancement.spentXp"),
}
_GEAR_TYPES = ("gear", "tool", "drug", "consumable", "cybernetic", "ammunition", "forceField", "weaponModification")
_LOCATION_KEYS = {"Head": ("head",), "Body": ("body",), "Arms": ("arms", "leftArm", "rightArm")}
_LOCATION_KEYS["Legs"] = ("legs", "leftLeg", "rightLeg")

type Item = tuple[str, str, Any]
"""An embedded item's type, name and `system` object."""


def read_actor(text: str) -> ParsedSheet:
    """Return the character in the JSON `text`. Raises UserError if it is not a Foundry actor."""
    try:
        actor = from_json(text)
    except ValueError as error:
        raise UserError(f"That JSON is damaged ({error}). In Foundry, use Export Data on the actor again.") from error
    system = get_value(actor, "system", "data")
    if not isinstance(get_value(system, "characteristics"), dict):
        raise UserError("That JSON is not a Foundry character. In Foundry, right-click the actor and use Export Data.")
    sheet = ParsedSheet()
    sheet.set_text("name", get_text(actor, "name"))
    if get_value(system, "characteristics.ws") is not None:
        read_bestiary_actor(sheet, system)
        return sheet
    items = [
        (get_text(item, "type"), get_text(item, "name"), get_value(item, "system", "data"))
        for _, item in list_children(actor, "items")
    ]
    counts_points = _counts_advances_in_points(actor, system)
    _read_characteristics(sheet, system, items, counts_points=counts_points)
    _read_numbers(sheet, system, items, counts_points=counts_points)
    for key, skill in (*list_children(system, "skills"), *list_children(system, "trainedSkills")):
        _read_skill(sheet, key, skill)
    for item in items:
        _read_item(sheet, *item)
    for _, weapon in list_children(system, "weapons.simple"):
        sheet.add_entry("weapons", _format_weapon(get_text(weapon, "name"), weapon))
    _read_armour(sheet, system, items)
    sheet.numbers["melee_excludes_bonus"] = 1
    return sheet


def _counts_advances_in_points(actor: Any, system: Any) -> bool:
    """Return whether the actor is from the system in which `advance` is points, and not steps of 5."""
    return (
        get_text(actor, "type") == "explorer"
        or get_text(system, "characteristics.weaponSkill.advance").isalpha()
        or (
            any(get_value(skill, "advance") is not None for _, skill in list_children(system, "skills"))
            and not any(get_value(skill, "plus10") is not None for _, skill in list_children(system, "skills"))
        )
    )


def _read_characteristics(sheet: ParsedSheet, system: Any, items: list[Item], *, counts_points: bool) -> None:
    for key, values in list_children(system, "characteristics"):
        if not (name := find_characteristic(key)) or (score := find_number(values, "base", "value", "total")) is None:
            continue
        if find_number(values, "base") is not None:
            advance = _ADVANCE_POINTS.get(get_text(values, "advance"), get_number(values, "advance"))
            score += advance * (1 if counts_points else 5) + get_number(values, "modifier")
        addition = get_number(values, "unnatural", "unnatural.base")
        for item_type, _, item in items:
            if item_type in ("talent", "trait", "originPath") or get_value(item, "equipped") is True:
                score += get_number(item, f"modifiers.characteristics.{key}")
            for modifier_key, modifier in list_children(item, "modifiers.characteristic"):
                if key in (modifier_key, get_text(modifier, "propertyKey")):
                    score += get_number(modifier, "valueBonus", "characteristicModifier")
                    addition += get_number(modifier, "unnaturalBonus", "unnaturalModifier")
        sheet.set_number(name, score)
        if counts_points and name in sheet.numbers:
            sheet.add_unnatural_bonus(name, score // 10 + addition)
        else:
            sheet.add_unnatural_trait(name, get_number(values, "unnatural", "bonusMultiplier"))
        if temporary := get_number(values, "tempModifier"):
            sheet.add_unread(f"A temporary {temporary:+} to {CHARACTERISTIC_NAMES[name]}")


def _read_numbers(sheet: ParsedSheet, system: Any, items: list[Item], *, counts_points: bool) -> None:
    for field, paths in _NUMBER_PATHS.items():
        if (value := find_number(system, *paths)) is not None:
            sheet.set_number(field, value)
    if (value := find_number(system, "wounds.value", "resources.wounds.value")) is not None:
        damage = value if counts_points else max(0, sheet.numbers.get("wounds", 0) - value)
        sheet.set_number("damage", damage + get_number(system, "wounds.critical", "resources.criticalDamage"))
    if counts_points and "xp_total" in sheet.numbers:
        skills = [skill for _, skill in list_children(system, "skills")]
        purchases = [values for _, values in list_children(system, "characteristics")] + skills
        purchases += [speciality for skill in skills for _, speciality in list_children(skill, "specialities")]
        purchases += [item for item_type, _, item in items if item_type in ("talent", "psychicPower")]
        cost = sum(get_number(purchase, "cost") for purchase in purchases) + get_number(system, "psy.cost")
        sheet.set_number("xp_spent", CREATION_XP + cost)
    career = get_text(system, "bio.career", "originPath.career", "identity.careerPath")
    sheet.set_text("career", normalize_career(career))
    sheet.set_text("home_world", get_text(system, "bio.homeWorld", "originPath.homeWorld", "identity.homeWorld"))


def _find_training(skill: Any) -> int | None:
    if any(get_value(skill, flag) is not None for flag in _TRAINING_FLAGS):
        return next((bonus for flag, bonus in _TRAINING_FLAGS.items() if get_value(skill, flag) is True), None)
    return _TRAINING_BONUSES.get(get_text(skill, "advance"))


def _read_skill(sheet: ParsedSheet, key: str, skill: Any) -> None:
    group, _, speciality = key.partition("_")
    members = list_children(skill, "specialities") or list_children(skill, "entries")
    if not members and get_value(skill, "isSpecialist") is not True:
        members = [(speciality, skill)]
    for member_key, member in members:
        if (bonus := _find_training(member)) is None:
            continue
        name = split_camel_case(member_key) if member_key or member is skill else get_text(member, "name")
        if group.startswith("adv"):  # plain skills, grouped by their characteristic
            read_skills(sheet, name, bonus)
        else:
            read_skills(sheet, f"{split_camel_case(group)} ({name})", bonus)


def _read_item(sheet: ParsedSheet, item_type: str, name: str, item: Any) -> None:
    if speciality := get_text(item, "specialization"):
        name = name if "(" in name else f"{name} ({speciality})"
    for key, modifier in list_children(item, "modifiers.skill", "modifiers.skills"):
        value = modifier if isinstance(modifier, int) else get_number(modifier, "rollBonus", "skillModifier")
        if value:
            sheet.add_unread(f"{value:+} to {split_camel_case(key or get_text(modifier, 'propertyKey'))} from {name}")
    if item_type == "skill":
        if (bonus := _find_training(item)) is not None:
            read_skills(sheet, name, bonus)
    elif item_type in ("talent", "trait", "specialAbility"):
        if name == "Psy Rating" or (item_type == "trait" and "(" not in name):
            name = f"{name} {get_number(item, 'rating', 'level') or ''}"
        is_trait = "trait" in (item_type, get_text(item, "category"))
        read_abilities(sheet, name, "traits" if is_trait else "talents")
    elif item_type in ("psychicPower", "psychicTechnique"):
        sheet.add_entry("powers", name)
    elif item_type.casefold() == "navigatorpower":
        mastery = get_text(item, "mastery", "level").title()
        entry = append_mastery(name, mastery) if mastery in MASTERY_BONUSES else normalize_navigator_entry(name)
        sheet.add_entry("powers", entry)
    elif item_type == "weapon":
        sheet.add_entry("weapons", _format_weapon(name, item))
    elif item_type in _GEAR_TYPES:
        quantity = get_number(item, "quantity")
        sheet.add_entry("gear", f"{quantity} {name}" if quantity > 1 else name)
    elif item_type not in ("armour", "armor"):
        sheet.add_unread(f"{split_camel_case(item_type)}: {name}")


def _format_weapon(name: str, weapon: Any) -> str:
    craftsmanship = get_text(weapon, "craftsmanship").title()
    if craftsmanship in ("Poor", "Good", "Best") and not name.startswith(craftsmanship):
        name = f"{craftsmanship} Craftsmanship {name}"
    damage = get_text(weapon, "damage.formula", "damage")
    if bonus := get_number(weapon, "damage.bonus"):
        damage += f"{bonus:+}"
    details = [weapon_class := get_text(weapon, "class").title()]
    details.append(f"{damage} {get_text(weapon, 'damage.type', 'damageType')}")
    details.append(f"Pen {get_number(weapon, 'damage.penetration', 'penetration', 'pen')}")
    if weapon_class != "Melee":
        rates = get_value(weapon, "attack.rateOfFire", "rateOfFire")
        semi, full = get_number(rates, "semi", "burst"), get_number(rates, "full")
        rate = f"{'S' if get_value(rates, 'single') else '-'}/{semi}/{full}" if rates else get_text(weapon, "rof")
        distance, clip = get_number(weapon, "attack.range.value", "range"), get_number(weapon, "clip.max", "clip")
        details += [rate.replace("/0", "/-"), f"{distance}m" * bool(distance), f"Clip {clip}" * bool(clip)]
        details.append(f"Reload {get_text(weapon, 'reload').replace('-', '')}")
    details.append(get_text(weapon, "special"))
    for key, quality in list_children(weapon, "special"):
        details.append(split_camel_case(key if quality is True else quality if isinstance(quality, str) else ""))
    line = f"{name} ({'; '.join(filter(None, details))})"[:400]
    return normalized if (normalized := normalize_weapon_line(line)) != line or damage[:1].isdigit() else name


def _read_armour(sheet: ParsedSheet, system: Any, items: list[Item]) -> None:
    pieces = []
    for item_type, name, item in [*items, ("armour", "Armour", {"ap": get_value(system, "armour.locations")})]:
        parts = get_value(item, "part", "armourPoints", "ap")
        points = {label: max(get_number(parts, key) for key in keys) for label, keys in _LOCATION_KEYS.items()}
        if item_type not in ("armour", "armor"):
            continue
        if get_value(item, "equipped") is False:
            sheet.add_entry("gear", name)
        elif any(points.values()):
            pieces.append(f"{name} ({', '.join(f'{label} {value}' for label, value in points.items() if value)})")
    if (total := get_number(system, "armour.total")) and get_text(system, "armour.mode") != "locations":
        pieces = [f"All {total}"]
    while len(", ".join(pieces)) > MAX_ENTRY_LENGTH:
        sheet.add_entry("gear", pieces.pop())
    sheet.set_text("armour", ", ".join(pieces))
