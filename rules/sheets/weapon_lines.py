"""Writing a weapon's statistics as a line in the notation of `Profile.weapons`."""

import re

from rules.sheets.markup import split_outside_brackets

DAMAGE_PATTERN = re.compile(
    r"(?<![\w+])(\d{0,2}d(?:10|5))((?: ?[+-] ?(?:\d{1,3}(?![\dd])|SB\b)){0,4})"
    r"(?: ?\(?(Energy|Impact|Rending|Explosive|[EIRX])\b\)?)?(?![\w+])",
    re.IGNORECASE,
)
_STATISTIC_PATTERNS = {
    "class": r"^(Melee|Pistol|Basic|Heavy|Thrown)\b",
    "rate": r"(?:\bRoF:? ?)?(?<![\w/])([S1-] ?/ ?(?:\d{1,2}|-) ?/ ?(?:\d{1,2}|-))(?![\w/])",
    "range": r"(?:\bRange:? ?)?\b(\d{1,4} ?m|SB ?x ?\d|\d ?x ?SB)\b",
    "Pen": r"\b(?:Penetration|Pen|AP)[:.]? ?(\d{1,2})\b",
    "Clip": r"\bClip:? ?(\d{1,4})\b",
    "Reload": r"\b(?:Reload|Rld):? ?(\d{0,2} ?(?:Full|Half))\b",
}
_STATISTICS_START = re.compile(r"[(\[:]| - |\b(?:\d{1,4} ?m\b|\d{0,2}d(?:10|5)|Melee\b)", re.IGNORECASE)
_FILLER_PATTERN = re.compile(r"\b(?:Damage|Dam|Dmg|Special|Qualities|Range|RoF|Clip|Reload|Rld|Pen)\b:?", re.IGNORECASE)
_EXPLOSIVE_NAME = re.compile(r"grenade|missile|bomb", re.IGNORECASE)


def normalize_weapon_line(text: str, strength_bonus: int | None = None) -> str:
    """Return `text` as "Name (Class; range; rate; damage; Pen N; Clip N; Reload N; qualities)".

    Text without a damage roll is returned unchanged. A written "+SB" counts as `strength_bonus`.
    """
    last_roll = next(reversed(list(DAMAGE_PATTERN.finditer(text))), None)
    if not last_roll or not last_roll.start():
        return text
    bracket_index = text.rfind("(", 0, last_roll.start())
    if bracket_index > 0 and ")" not in text[bracket_index : last_roll.start()]:
        start = bracket_index
    else:
        start = match.start() if (match := _STATISTICS_START.search(text, 1)) else last_roll.start()
    name, details = text[:start].strip(" :-,"), text[start:].strip(" :-.")
    if details[0] in "([" and details[-1] in ")]":
        details = details[1:-1].strip()
    if not (damage := DAMAGE_PATTERN.search(details)):
        return text
    details, found = f"{details[: damage.start()]};{details[damage.end() :]}", {}
    for key, pattern in _STATISTIC_PATTERNS.items():
        if match := re.search(pattern, details, re.IGNORECASE):
            found[key], details = match[1].replace(" ", ""), details.replace(match[0], ";", 1)
    if not found.keys() & {"class", "rate", "range", "Clip"}:
        found["class"] = "Thrown" if _EXPLOSIVE_NAME.search(name) else "Melee"
    terms = damage[2].upper().replace(" ", "").replace("SB", str(strength_bonus or 0))
    bonus = sum(map(int, re.findall(r"[+-]\d{1,4}", terms)))
    damage_type = "X" if (damage[3] or "").lower() == "explosive" else (damage[3] or "")[:1].upper()
    qualities = [part for part in split_outside_brackets(_FILLER_PATTERN.sub(";", details)) if part.strip("-() ")]
    parts = [
        found.get("class", "").title(),
        found.get("range"),
        found.get("rate", "").upper(),
        f"{_format_roll(damage[1], bonus)} {damage_type}".strip(),
        *(f"{key} {found[key].title()}" for key in ("Pen", "Clip", "Reload") if key in found),
        ", ".join(qualities),
    ]
    return f"{name} ({'; '.join(filter(None, parts))})"


def find_melee_damage(line: str) -> re.Match[str] | None:
    """Return the match of DAMAGE_PATTERN in the normalized `line`, or None unless it is a melee weapon's."""
    index = line.find("(Melee;")
    return DAMAGE_PATTERN.search(line, index) if index >= 0 else None


def get_damage_bonus(damage: re.Match[str]) -> int:
    """Return the sum of the numbers that `damage`, a match of DAMAGE_PATTERN, adds to its dice."""
    return sum(map(int, re.findall(r"[+-]\d{1,3}", damage[2].replace(" ", ""))))


def shift_melee_damage(line: str, amount: int) -> str:
    """Return the normalized `line` with `amount` added to its damage if it is a melee weapon's."""
    if not (damage := find_melee_damage(line)):
        return line
    return line[: damage.start()] + _format_roll(damage[1], get_damage_bonus(damage) + amount) + line[damage.end(2) :]


def _format_roll(dice: str, bonus: int) -> str:
    return f"{'1' * dice.lower().startswith('d')}{dice.lower()}{f'{bonus:+}' if bonus else ''}"
