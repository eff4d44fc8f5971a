"""Reading the actors of a Foundry VTT bestiary pack, whose fields are the text of spreadsheet cells."""

import re
from typing import Any

from rules.characters.characteristics import CHARACTERISTIC_NAMES, find_characteristic
from rules.sheets.ability_entries import read_abilities
from rules.sheets.equipment_entries import read_equipment
from rules.sheets.foundry_json import find_number, get_text, list_children
from rules.sheets.markup import split_outside_brackets
from rules.sheets.models import AmbiguityOption, ParsedSheet
from rules.sheets.skill_entries import read_skills
from rules.sheets.weapon_lines import DAMAGE_PATTERN

_SIZES = ("Miniscule", "Puny", "Scrawny", "Average", "Hulking", "Enormous", "Massive")
_LOCATIONS_PATTERN = re.compile(r"\b(\d{1,2})/(\d{1,2})/(\d{1,2})/(\d{1,2})\b")
_LOCATIONS_FORMAT = "Head {}, Body {}, Arms {}, Legs {}"


def read_bestiary_actor(sheet: ParsedSheet, system: Any) -> None:
    """Fill `sheet` from the `system` object of a bestiary actor."""
    for name in CHARACTERISTIC_NAMES:
        if (score := find_number(system, path := f"characteristics.{name.lower()}")) is not None:
            sheet.set_number(name, score)
            if addition := re.search(r"\(\+?(\d{1,2})\)", get_text(system, path)):
                sheet.add_unnatural_bonus(name, int(addition[1]) + score // 10 * ("+" in addition[0]))
    if (wounds := find_number(system, "wounds")) is not None:
        sheet.set_number("wounds", wounds)
    if movement := _LOCATIONS_PATTERN.search(get_text(system, "move").replace("/\n", "/")):
        sheet.set_text("movement", movement[0])
    if (size := re.search(r"[+-][123]0", get_text(system, "size"))) is not None:
        sheet.add_entry("traits", f"Size ({_SIZES[int(size[0]) // 10 + 3]})")
    for line in re.split(r"[|\n]", get_text(system, "skills")):
        _read_skill_line(sheet, line)
    for entry in split_outside_brackets(get_text(system, "training")):
        if not entry.endswith("()"):
            read_abilities(sheet, entry.replace("(", " Weapon Training (", 1), "talents")
    _read_rows(sheet, [row for _, row in list_children(system, "weapons")])
    if "armour" not in sheet.texts:
        _read_armour_total(sheet, get_text(system, "armourPoints").replace("\n", ""))


def _read_skill_line(sheet: ParsedSheet, line: str) -> None:
    label, _, text = line.partition(":")
    if label.strip() != "Choice":
        read_skills(sheet, text if find_characteristic(label) else line)
        return
    options = []
    for alternative in split_outside_brackets(text, " or "):
        choice = ParsedSheet()
        read_skills(choice, alternative.replace(" or ", " "))
        entries = choice.entries.get("skills", [])
        options += [AmbiguityOption(label=entry, entries={"skills": [entry]}) for entry in entries]
    sheet.add_ambiguity("The sheet offers a choice of skills. Which is it?", [*options, AmbiguityOption(label="None")])


def _read_rows(sheet: ParsedSheet, rows: list[Any]) -> None:
    """Read the weapons table, in which a row of gear and then the talents follow the weapons."""
    is_past_weapons = False
    for row in rows:
        name, text = " ".join(get_text(row, "name").split()), get_text(row, "range")
        if name.startswith("Gear/"):
            for line in text.splitlines():
                _read_gear_line(sheet, line)
        elif name.startswith("Talents/"):
            is_past_weapons = True
        elif is_past_weapons:
            if not name.startswith("Unnatural Char"):  # the characteristics have these
                read_abilities(sheet, name, "talents")
        elif damage := get_text(row, "damage"):
            if not DAMAGE_PATTERN.fullmatch(damage):
                sheet.add_unread(f"The damage of {name}: {damage}")
                sheet.add_entry("weapons", name)
                continue
            rate = get_text(row, "rof").strip("-") and get_text(row, "rof")
            details = [text, rate, damage] if rate else ["Melee", damage]
            details += [f"{key} {value}" for key in ("pen", "clip", "reload") if (value := get_text(row, key))]
            name = re.sub(r"^\((\d{1,3})\)", r"\1", name)
            read_equipment(sheet, f"{name} ({'; '.join([*details, get_text(row, 'qualities')])})", "weapons")


def _read_gear_line(sheet: ParsedSheet, line: str) -> None:
    if line.startswith("Armour:") and (points := _LOCATIONS_PATTERN.search(line)):
        name = line[len("Armour:") : points.start()].strip(" ,(")
        sheet.set_text("armour", f"{name} ({_LOCATIONS_FORMAT.format(*points.groups())})")
        if total_bonus := re.search(r"\bTB (\d{1,2})", line):
            sheet.add_unnatural_bonus("T", int(total_bonus[1]))
    else:
        read_equipment(sheet, line.removeprefix("Gear:").replace(". ", ", "), "gear")


def _read_armour_total(sheet: ParsedSheet, text: str) -> None:
    """Read `text`, which counts the Toughness Bonus: "3+2 all", or a total for each location."""
    bonus, totals = sheet.profile.toughness_bonus, _LOCATIONS_PATTERN.search(text)
    if uniform := re.fullmatch(r"\d{1,2} ?\+ ?(\d{1,2}) all", text, re.IGNORECASE):
        sheet.set_text("armour", f"All {uniform[1]}")
    elif totals and min(map(int, totals.groups())) >= bonus:
        sheet.set_text("armour", _LOCATIONS_FORMAT.format(*(int(total) - bonus for total in totals.groups())))
    elif text:
        sheet.add_unread(f"Armour with Toughness Bonus: {text}")
