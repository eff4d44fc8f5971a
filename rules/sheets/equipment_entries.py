"""Reading lists of weapons, armour and gear."""

import re

from rules.sheets.markup import mask_brackets, split_outside_brackets
from rules.sheets.models import AmbiguityOption, ParsedSheet, get_strength_bonus
from rules.sheets.weapon_lines import DAMAGE_PATTERN, find_melee_damage, get_damage_bonus, normalize_weapon_line

_EMPTY_ENTRIES = ("none", "n/a", "-", "0", "nil")
_LOCATION_PATTERN = re.compile(r"\b(?:head|body|arms?|legs?|all)\b", re.IGNORECASE)
_POINTS_PATTERN = re.compile(r"(?<![\w.])(?:AP ?)?(\d{1,2})(?: ?AP)?(?![\w.])", re.IGNORECASE)
_UNIFORM_PATTERN = re.compile(
    r"([^\d(]{0,80}?)[ (:,-]{0,3}(?:all:? ?)?(?:AP:? ?)?(\d{1,2})(?: ?AP)?\)?,?(?: ?\(?all(?: locations)?)?\)?",
    re.IGNORECASE,
)


def read_equipment(sheet: ParsedSheet, text: str, field: str) -> None:
    """Add the entries in the line `text` to `sheet`, under "weapons" or "gear"."""
    damage = DAMAGE_PATTERN.search(masked_text := mask_brackets(text))
    is_one_weapon = damage and (damage[3] or (damage[2] and field == "weapons") or "pen " in masked_text.lower())
    for part in [text] if is_one_weapon else split_outside_brackets(text):
        entry = part.removeprefix("and ").removeprefix("or ")
        if entry.lower() in _EMPTY_ENTRIES:
            continue
        if len(entry) > 300 or entry.startswith("["):
            sheet.add_unread(entry)
            continue
        has_statistics = field == "weapons" or re.search(r"\bPen\b", entry, re.IGNORECASE)
        line = normalize_weapon_line(entry, get_strength_bonus(sheet.profile)) if has_statistics else entry
        if re.search(r"\+ ?SB\b", entry, re.IGNORECASE):
            sheet.numbers["melee_excludes_bonus"] = 0
        if field == "weapons" and line in sheet.entries.get(field, ()):  # one for each hand
            sheet.entries[field].remove(line)
            line = entry = f"2 {line}"
        sheet.add_entry("weapons" if line != entry else field, line)


def ask_about_melee_damage(sheet: ParsedSheet) -> None:
    """Settle whether a player's sheet counts the Strength Bonus in its melee damage, or ask."""
    strength_bonus = get_strength_bonus(sheet.profile)
    damages = [damage for line in sheet.entries.get("weapons", ()) if (damage := find_melee_damage(line))]
    if not (damages and strength_bonus) or "melee_excludes_bonus" in sheet.numbers:
        return
    if any(0 <= get_damage_bonus(damage) < strength_bonus for damage in damages):
        sheet.numbers["melee_excludes_bonus"] = 1
        return
    name = damages[0].string.partition(" (Melee;")[0]
    sheet.add_ambiguity(
        f"{name} does {damages[0][0]}. Does the melee damage on this sheet include the Strength Bonus?",
        [
            AmbiguityOption(label=f"No, add {strength_bonus} to it", numbers={"melee_excludes_bonus": 1}),
            AmbiguityOption(label="Yes, it is included", numbers={"melee_excludes_bonus": 0}),
        ],
    )


def read_armour(sheet: ParsedSheet, text: str) -> None:
    """Set the armour of `sheet` from `text`, or ask if `text` has several numbers without hit locations."""
    text = text.strip(" .")
    points = list(dict.fromkeys(map(int, _POINTS_PATTERN.findall(text))))
    if not text or text.lower() in _EMPTY_ENTRIES:
        return
    if (uniform := _UNIFORM_PATTERN.fullmatch(text)) and not _LOCATION_PATTERN.search(uniform[1]):
        sheet.set_text("armour", f"{uniform[1]} (All {uniform[2]})" if uniform[1] else f"All {uniform[2]}")
    elif not points or _LOCATION_PATTERN.search(text):
        sheet.set_text("armour", text)
    else:
        options = [AmbiguityOption(label=f"All {value}", texts={"armour": f"All {value}"}) for value in points[:20]]
        if slashed := re.search(r"\b(\d{1,2})/(\d{1,2})/(\d{1,2})/(\d{1,2})\b", text):
            orders = ("Head {}, Body {}, Arms {}, Legs {}", "Head {}, Arms {}, Body {}, Legs {}")
            readings = dict.fromkeys(order.format(*slashed.groups()) for order in orders)
            options = [AmbiguityOption(label=reading, texts={"armour": reading}) for reading in readings]
        sheet.add_ambiguity(f"The armour is “{text[:100]}”. Which is it?", [*options, AmbiguityOption(label="None")])
