"""Reading lists of skills."""

import re
from functools import cache
from itertools import pairwise

from rules.characters.characteristics import find_characteristic
from rules.characters.profile import split_skill_entry
from rules.characters.tables import SkillRow, find_skill_row, load_skill_table
from rules.search import find_misspelled_name, make_comparison_key
from rules.sheets.labels import build_alternation
from rules.sheets.markup import list_bracket_contents, mask_brackets, split_outside_brackets
from rules.sheets.models import AmbiguityOption, ParsedSheet

_ALIASES = {
    "Speak": "Speak Language", "Language": "Speak Language", "Languages": "Speak Language", "Navigate": "Navigation",
    "Com Lore": "Common Lore", "Forb Lore": "Forbidden Lore", "For Lore": "Forbidden Lore", "Cipher": "Ciphers",
    "Schol Lore": "Scholastic Lore", "Sch Lore": "Scholastic Lore", "Demolitions": "Demolition", "Perform": "Performer",
    "Piloting": "Pilot", "Move Silently": "Silent Move", "Intimidation": "Intimidate", "Speak Lang": "Speak Language",
}  # fmt: skip
_BONUS_PATTERN = re.compile(r"\+ ?(\d{1,2})(?!\d)%?")
_UNCHOSEN_PATTERN = re.compile(r"(?:pick|choose|any) (?:one|two|\d)|as appropriate|any$", re.IGNORECASE)
_UNTRAINED_PATTERN = re.compile(r"\buntrained\b|\bas basic\b", re.IGNORECASE)
_FILLER_PATTERN = re.compile(r"\b(?:trained|skills?|and|basic|advanced)\b|[\0:=.,%-]|\d{1,3}", re.IGNORECASE)
_TICK_PATTERN = re.compile(r"(?<!\S)[xX✓✔☑](?!\S)")
MAX_NAME_WORD_COUNT = 6


@cache
def _get_names_by_key() -> dict[str, str]:
    names = {row.name: row.name for row in load_skill_table().rows} | _ALIASES
    return {make_comparison_key(alias): name for alias, name in names.items()}


@cache
def _get_name_pattern() -> re.Pattern[str]:
    names = "|".join([*(row.name for row in load_skill_table().rows), *_ALIASES])
    return re.compile(rf"\b(?:{build_alternation(names)})(?![^\W\d])", re.IGNORECASE)


def find_skill_name(text: str) -> str | None:
    """Return the catalogue name of the skill that `text` starts with, or None."""
    match = _get_name_pattern().match(text)
    return _get_names_by_key().get(make_comparison_key(match[0])) if match else None


def read_skills(sheet: ParsedSheet, text: str, default_bonus: int = 0) -> None:
    """Add the skills in the list `text` to `sheet`. An unknown skill is kept as text."""
    row: SkillRow | None = None
    for part in split_outside_brackets(text, r"[;•]|,(?! ?\+)"):
        matches = list(_get_name_pattern().finditer(mask_brackets(part)))
        if row and not matches and part.partition("+")[0].strip() in row.specialities:  # "Pilot: Flyers, Personal"
            _read_skill(sheet, row, part, default_bonus)
            continue
        if not matches or matches[0].start():
            _read_unknown_skill(sheet, part[: matches[0].start()] if matches else part, default_bonus)
        for match, end in zip(matches, [*(other.start() for other in matches[1:]), len(part)], strict=False):
            if row := find_skill_row(find_skill_name(match[0]) or ""):
                _read_skill(sheet, row, part[match.end() : end], default_bonus)


def has_ticks(text: str) -> bool:
    """Return whether `text` has a tick mark of a skill table."""
    return bool(_TICK_PATTERN.search(text))


def read_ticked_skills(sheet: ParsedSheet, text: str) -> None:
    """Ask what the ticks mean in `text`, a table of skills whose columns were lost in copying."""
    starts = [match.start() for match in _get_name_pattern().finditer(mask_brackets(text))]
    readings = {"Its first tick means Basic": ParsedSheet(), "Its first tick means Trained": ParsedSheet()}
    for start, end in pairwise([*starts, len(text)]):
        entry = text[start:end].partition("\n")[0]
        row, tick_count = find_skill_row(find_skill_name(entry) or ""), len(_TICK_PATTERN.findall(entry))
        for reading, basic_tick_count in zip(readings.values(), (bool(row and row.basic), 0), strict=True):
            if tick_count > basic_tick_count:
                read_skills(reading, entry, min(20, 10 * (tick_count - basic_tick_count - 1)))
    options = [AmbiguityOption(label=label, entries=reading.entries) for label, reading in readings.items()]
    question = "The columns of the skill table were lost, so each tick counts as one step. For a Basic skill:"
    sheet.add_ambiguity(question, [*options, AmbiguityOption(label="Leave the skills out")])


def ask_about_basic_skills(sheet: ParsedSheet) -> None:
    """If `sheet` lists nearly every Basic skill, as a blank form does, ask whether they are all trained."""
    basic_names = [row.name for row in load_skill_table().rows if row.basic]
    entries = sheet.entries.get("skills", [])
    if sum(split_skill_entry(entry)[0] in basic_names for entry in entries) >= len(basic_names) - 2:
        sheet.entries["skills"] = [entry for entry in entries if entry not in basic_names]
        options = [
            AmbiguityOption(label="No, leave them untrained"),
            AmbiguityOption(label="Yes", entries={"skills": [entry for entry in entries if entry in basic_names]}),
        ]
        sheet.add_ambiguity("The sheet lists nearly every Basic skill. Are those with no bonus trained?", options)


def _read_unknown_skill(sheet: ParsedSheet, text: str, default_bonus: int) -> None:
    name = re.split(r"[(\[+:]", text, maxsplit=1)[0].strip()
    if name.lower() in ("", "none", "and", "-") or find_characteristic(name):
        return
    if len(name.split()) > 3 or not name[0].isupper():
        sheet.add_unread(text)
        return
    corrected_name = find_misspelled_name(name, _get_names_by_key().values()) if len(name) > 5 else None
    row = find_skill_row(corrected_name or "") or SkillRow(id="unknown", name=name, characteristic="")
    _read_skill(sheet, row, text.strip()[len(name) :], default_bonus)


def _read_skill(sheet: ParsedSheet, row: SkillRow, suffix: str, default_bonus: int) -> None:
    """Add the entries of `row`, whose specialities and training are in `suffix`, the text after its name."""
    if _UNTRAINED_PATTERN.search(suffix):
        return
    specialities, masked_suffix = [], mask_brackets(suffix)
    bonuses = _BONUS_PATTERN.findall(masked_suffix)
    for content in list_bracket_contents(suffix):
        if not _FILLER_PATTERN.sub("", _BONUS_PATTERN.sub("", content)).strip():
            bonuses += _BONUS_PATTERN.findall(content)
        elif not all(find_characteristic(part) for part in _BONUS_PATTERN.sub("", content).split("/")):
            specialities += split_outside_brackets(content, r"[,;]| and | & ")
    bonus = max(map(int, bonuses), default=default_bonus)
    remainder = " ".join(_FILLER_PATTERN.sub(" ", _TICK_PATTERN.sub("", _BONUS_PATTERN.sub("", masked_suffix))).split())
    if remainder and row.specialities and not specialities and len(remainder.split()) <= 4:
        specialities = [remainder]
    elif remainder and not find_characteristic(remainder):
        sheet.add_unread(f"After {row.name}: {suffix}")
    if specialities and row.characteristic and not row.specialities:
        sheet.add_unread(f"After {row.name}: {', '.join(specialities)}")
        specialities = []
    for speciality in specialities or [""]:
        own_bonus = max(map(int, _BONUS_PATTERN.findall(speciality)), default=bonus)
        name = _BONUS_PATTERN.sub("", speciality).strip(" ()")
        choices = row.specialities if _UNCHOSEN_PATTERN.match(name) else re.split(r"(?:^| )or ", name)
        if len(choices) > 1:
            entries = [_format_entry(row, choice, own_bonus) for choice in choices if choice]
            _ask_for_entry(sheet, f"The sheet says {row.name} ({name}). Which is it?", entries)
        else:
            sheet.add_entry("skills", _format_entry(row, name, own_bonus))


def _ask_for_entry(sheet: ParsedSheet, question: str, entries: list[str]) -> None:
    options = [AmbiguityOption(label=entry, entries={"skills": [entry]}) for entry in entries]
    sheet.add_ambiguity(question, [*options, AmbiguityOption(label="Leave it out")])


def _format_entry(row: SkillRow, speciality: str, bonus: int) -> str:
    key = make_comparison_key(speciality.lower().removeprefix("the "))
    known = next((name for name in row.specialities if make_comparison_key(name) == key), None)
    speciality = known or (len(key) > 3 and find_misspelled_name(key, row.specialities)) or speciality[:80]
    return f"{row.name}{f' ({speciality})' if speciality else ''}{f' +{bonus}' if bonus else ''}"
