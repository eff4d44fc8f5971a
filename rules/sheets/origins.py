"""Careers and home worlds, and sheets that list the dice rolled at creation in place of totals."""

import re

from rules.characters.characteristics import CHARACTERISTIC_NAMES
from rules.sheets.labels import build_alternation, find_field
from rules.sheets.models import AmbiguityOption, ParsedSheet

CREATION_XP = 4_500  # counted as spent by a new explorer
_CAREERS_BY_PREFIX = {
    "rogue": "Rogue Trader", "arch": "Arch-militant", "astropath": "Astropath Transcendent", "explor": "Explorator",
    "mission": "Missionary", "navig": "Navigator", "senes": "Seneschal", "void": "Void-master",
}  # fmt: skip
_CAREER = build_alternation("|".join([*_CAREERS_BY_PREFIX.values(), "Astropath", "Astropath Transcendant"]))
_CAREER_PATTERN = re.compile(rf"\b(?:{_CAREER})$", re.IGNORECASE)
# Rogue Trader core rulebook, chapter I: the Fate Points for each result of 1d10.
_FATE_POINTS_BY_HOME_WORLD = {
    "death": "2222233333", "void": "3333344444", "forge": "2222233334", "hive": "2222233344",
    "imperial": "3333333344", "noble": "2223333334",
}  # fmt: skip
_RAW_ROLL_PATTERN = re.compile(r"\bbefore (?:\w{1,12} ){0,2}modifiers", re.IGNORECASE)
_NOTED_TOTAL_PATTERN = re.compile(r"(?:=|\bat) (\d{1,2})\b")


def normalize_career(text: str) -> str:
    """Return the rulebook's spelling of the career `text`, or `text` if it is not one of the eight."""
    if not _CAREER_PATTERN.match(text):
        return text
    return next((name for prefix, name in _CAREERS_BY_PREFIX.items() if text.lower().startswith(prefix)), text)


def split_title(title: str) -> tuple[str, str]:
    """Return the name and the career in a title such as "Ilse Varn, Seneschal". The career may be ""."""
    match = _CAREER_PATTERN.search(title)
    name = title[: match.start()] if match else title
    if match and (name.rstrip().endswith((",", "-")) or len(name.split()) >= 2):
        return name.strip(" ,-"), normalize_career(match[0])
    return title, ""


def find_fate_points(home_world: str, roll: int) -> int | None:
    """Return the starting Fate Points for the 1d10 result `roll` on `home_world`, or None if either is unknown."""
    points = next((row for key, row in _FATE_POINTS_BY_HOME_WORLD.items() if home_world.lower().startswith(key)), None)
    return int(points[roll - 1]) if points and 1 <= roll <= len(points) else None


def ask_about_raw_rolls(sheet: ParsedSheet, rows: list[list[str]]) -> None:
    """If a note in `rows` says that the scores exclude the origin's modifiers, ask which scores to use."""
    if not any(_RAW_ROLL_PATTERN.search(cell) for row in rows for cell in row):
        return
    rolls = {name: sheet.numbers.pop(name) for name in CHARACTERISTIC_NAMES if name in sheet.numbers}
    totals = {}
    for label, _, note, *_ in (row for row in rows if len(row) > 2):
        field = "wounds" if label.lower() == "wound roll" else find_field(label)
        if field in (*rolls, "wounds") and (total := _NOTED_TOTAL_PATTERN.search(note)):
            totals[str(field)] = int(total[1])
    options = [AmbiguityOption(label="The rolls as they are written", numbers=rolls)]
    if totals:
        label = f"The totals in its notes: {', '.join(f'{name} {total}' for name, total in totals.items())}"
        options.insert(0, AmbiguityOption(label=label, numbers=rolls | totals))
    sheet.add_ambiguity("The sheet's characteristics are rolls before origin modifiers. Which should be used?", options)
