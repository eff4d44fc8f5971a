"""Parsing of the lists and scores that are typed into a sheet's modals."""

import re
from collections.abc import Collection, Iterable

from bot.ui import parse_int
from rules.characters.characteristics import CHARACTERISTIC_NAMES, find_characteristic
from rules.characters.tables import find_skill_row, load_skill_table
from rules.crew import MAX_ENTRY_LENGTH, MAX_TARGET_NUMBER
from rules.errors import UserError
from rules.search import find_misspelled_name
from rules.skills import normalize_skill_name
from rules.text import sanitize_line, validate_length

TRAINING_BONUSES = (0, 10, 20)
_ENTRY_PATTERN = re.compile(r"(?:\([^()]*\)|[^,;])+")  # commas in brackets do not separate entries
_SKILL_PATTERN = re.compile(r"(?P<name>.*?)(?:\s*\(?\+\s*(?P<training>\d+)\)?|(?:\s*[=:]\s*|\s+)(?P<target>\d+))?")
_SCORE_PATTERN = re.compile(r"(?i:weapon skill|ballistic skill)|[^\W\d_]+|-?\d+")


def split_entries(text: str) -> list[str]:
    """Return the lines of `text`, or its comma-separated entries if it is one line."""
    parts = text.splitlines() if "\n" in text else _ENTRY_PATTERN.findall(text)
    return [validate_length(MAX_ENTRY_LENGTH, "entry", entry) for entry in map(sanitize_line, parts) if entry]


def parse_characteristics(text: str, max_value: int) -> dict[str, int]:
    """Return the numbers in `text` by abbreviation. It holds pairs such as "WS 38", or nine numbers in order.

    Raises UserError for an unknown or repeated name, a number without a name, or one outside 0 to `max_value`.
    """
    tokens: list[str] = _SCORE_PATTERN.findall(text)
    numbers = [token for token in tokens if token[-1].isdigit()]
    names = [find_characteristic(token) for token in tokens[: len(tokens) - len(numbers)]]
    if len(numbers) == len(CHARACTERISTIC_NAMES) and (not names or names == list(CHARACTERISTIC_NAMES)):
        tokens = [token for pair in zip(CHARACTERISTIC_NAMES, numbers, strict=True) for token in pair]
    values: dict[str, int] = {}
    characteristic = None
    for token in tokens:
        if not token[-1].isdigit():
            if not (characteristic := find_characteristic(token)):
                raise UserError(f"“{token}” is not a characteristic. Use {', '.join(CHARACTERISTIC_NAMES)}.")
        elif characteristic is None:
            raise UserError(f"The number {token} has no name before it. Write WS 38, or all nine numbers in order.")
        elif characteristic in values:
            raise UserError(f"{characteristic} is there twice. Keep one.")
        else:
            values[characteristic], characteristic = parse_int(token, characteristic, 0, max_value), None
    return values


def parse_skill_entry(entry: str) -> tuple[str, int | None, int | None]:
    """Return the skill of `entry`, the training bonus of "Dodge +10", and the target number of "Dodge = 45"."""
    match = _SKILL_PATTERN.fullmatch(entry)
    if not (match and match["name"]):
        raise UserError(f"“{entry}” names no skill.")
    skill = normalize_skill_name(match["name"])
    if (training := match["training"]) and int(training) not in TRAINING_BONUSES:
        raise UserError(f"Training in {skill} must be +10 or +20, not +{training}.")
    target = parse_int(match["target"], f"The target of {skill}", 1, MAX_TARGET_NUMBER) if match["target"] else None
    return skill, int(training) if training else None, target


def parse_skills(entries: Iterable[str], known_entries: Collection[str]) -> tuple[list[str], dict[str, int]]:
    """Return the trained skills among `entries` in profile notation, and the typed target numbers by skill.

    Raises UserError if an entry is a characteristic, or is new and misspells a skill. `known_entries` are kept as they
    are.
    """
    trained_entries: list[str] = []
    targets: dict[str, int] = {}
    for entry in entries:
        if entry in known_entries:
            skill, separator, target_text = entry.rpartition(" = ")
            if separator and target_text.isdecimal():
                targets[skill] = int(target_text)
            else:
                trained_entries.append(entry)
            continue
        skill, training, target = parse_skill_entry(entry)
        if find_characteristic(skill):
            raise UserError(f"{skill} is a characteristic. Enter it with Edit characteristics.")
        require_correct_spelling(skill)
        if target:
            targets[skill] = target
        else:
            trained_entries += [f"{name} +{training}" if training else name for name in _expand_specialities(skill)]
    return list(dict.fromkeys(trained_entries)), targets


def require_correct_spelling(skill: str) -> None:
    """Raise UserError if `skill` is not in the catalogue but is close to a skill that is."""
    if find_skill_row(skill):
        return
    if similar_skill := find_misspelled_name(skill, [row.name for row in load_skill_table().rows]):
        raise UserError(f"There is no skill called “{skill}”. Did you mean {similar_skill}? Nothing was changed.")


def _expand_specialities(skill: str) -> list[str]:
    """Return one skill for each speciality: "Common Lore (Tech, War)" gives two."""
    group, _, specialities = skill.partition(" (")
    if "," not in specialities or not find_skill_row(group):
        return [skill]
    return [normalize_skill_name(f"{group} ({name.strip()})") for name in specialities.removesuffix(")").split(",")]
