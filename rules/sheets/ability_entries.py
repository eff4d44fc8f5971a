"""Reading lists of talents and traits."""

import re
from functools import cache

from rules.characters.characteristics import CHARACTERISTIC_NAMES, find_characteristic
from rules.characters.tables import load_talent_table, load_trait_table
from rules.search import find_misspelled_name, make_comparison_key
from rules.sheets.markup import list_bracket_contents, mask_brackets, split_outside_brackets
from rules.sheets.models import AmbiguityOption, ParsedSheet
from rules.sheets.skill_entries import MAX_NAME_WORD_COUNT, find_skill_name, read_skills

_NAME_END_PATTERN = re.compile(r"[(\[:_]| - | x? ?\d|$", re.IGNORECASE)
_TRAINING_PATTERN = re.compile(r"(basic|pistol|melee|heavy|thrown|flame|exotic)(?:weapons?|wep)?(?:training|prof)")
_PSY_RATING_PATTERN = re.compile(r"\bPs[yi] Rating:? ?\(?(\d{1,2})\b", re.IGNORECASE)
_TAG_PATTERN = re.compile(r"\((?:talent|trait|skill)s?(?:, ?\d{1,5} ?xp)?\)|\(\d{1,5} ?xp\)", re.IGNORECASE)
_ALIASES = {"twowepwielder": "Two-Weapon Wielder", "weptraining": "Weapon Training"}
# In brackets after any other catalogued name, text is a reminder of the rule.
_NAMES_WITH_ARGUMENT = re.compile(
    "Training|Enemy|Reputation|Hatred|Senses|Peer|Resistance|Rival|Talented|Wielder|Natural Weapons|Size|Unnatural"
)
_MAX_ARGUMENT_WORD_COUNT = 4


@cache
def _get_abilities_by_key() -> dict[str, tuple[str, str]]:
    tables = {"talents": load_talent_table(), "traits": load_trait_table()}
    return {make_comparison_key(row.name): (field, row.name) for field, table in tables.items() for row in table.rows}


def restore_line_breaks(text: str) -> str:
    """Return `text`, which lost its line breaks, with a paragraph started at each talent that has a description."""
    names = sorted((row.name for row in load_talent_table().rows), key=len, reverse=True)
    pattern = rf"([,:;] )?\b(?:(?:{'|'.join(map(re.escape, names))})(?=:| \()|Psy Rating(?= \d))"
    return re.sub(pattern, lambda match: match[0] if match[1] else f"\n\n{match[0]}", text)


def find_ability(text: str) -> tuple[str, str] | None:
    """Return the field ("talents" or "traits") and the catalogue name of the ability that `text` starts with."""
    name = _split_name(text)[0]
    key, abilities = make_comparison_key(name), _get_abilities_by_key()
    if training := _TRAINING_PATTERN.fullmatch(key):
        key = f"{training[1]}weapontraining"
    elif key.startswith("unnatural") and (characteristic := find_characteristic(key.removeprefix("unnatural"))):
        key = make_comparison_key(f"Unnatural {CHARACTERISTIC_NAMES[characteristic]}")
    key = make_comparison_key(_ALIASES.get(key, key))
    if key not in abilities and 9 < len(key) < 30:
        key = find_misspelled_name(key, (other for other in abilities if other[0] == key[0])) or key
    return abilities.get(key)


def _split_name(text: str) -> tuple[str, str]:
    match = _NAME_END_PATTERN.search(text)
    index = match.start() if match else len(text)
    return text[:index].strip(" ."), text[index:].strip()


def read_abilities(sheet: ParsedSheet, text: str, field: str) -> None:
    """Add the talents and traits in the line `text` to `sheet`. An unknown one is kept as text under `field`."""
    masked_text = mask_brackets(text)
    is_described = re.match(r"[^,;]{1,60}?(?::| - )", masked_text)
    parts = [text] if is_described else split_outside_brackets(text)
    if not is_described and any(len(_split_name(part)[0].split()) > MAX_NAME_WORD_COUNT + 2 for part in parts[:1]):
        parts = [text]  # prose
    for part in parts:
        _read_ability(sheet, part, field)


def _read_ability(sheet: ParsedSheet, text: str, field: str) -> None:
    text = _TAG_PATTERN.sub("", text).removeprefix("and ").strip()
    name, suffix = _split_name(text)
    if rating := _PSY_RATING_PATTERN.search(text):
        if int(rating[1]) > sheet.numbers.get("psy_rating", 0):  # sheets list each rating that was bought
            sheet.set_number("psy_rating", int(rating[1]))
        if not rating.start():
            return
    ability = find_ability(text)
    if not ability and (skill := find_skill_name(name)) and len(name) <= len(skill):
        read_skills(sheet, text)
    elif ability:
        _add_catalogued_ability(sheet, *ability, suffix)
    elif name.lower() in ("none", "n/a", "-"):
        return
    elif name and name[0].isupper() and len(name.split()) <= MAX_NAME_WORD_COUNT:
        argument = _find_argument(suffix) if not suffix.startswith((":", "-")) else ""
        sheet.add_entry(field, f"{name} ({argument})" if argument else name)
    else:
        sheet.add_unread(text)


def _find_argument(suffix: str) -> str:
    """Return the speciality or rating in `suffix`, the text after an ability's name; "" if it holds only prose."""
    contents = list_bracket_contents(suffix) if suffix.startswith(("(", "[")) else []
    argument = (contents[0] if contents else suffix.lstrip(":- ")).strip("_() .")
    is_prose = "[" in argument or any(len(part.split()) > _MAX_ARGUMENT_WORD_COUNT for part in argument.split(","))
    return "" if is_prose else argument


def _add_catalogued_ability(sheet: ParsedSheet, field: str, name: str, suffix: str) -> None:
    argument = _find_argument(suffix)
    if rating := re.fullmatch(r"(x?) ?(\d{1,3})(x?)", argument, re.IGNORECASE):
        is_multiplier = name.startswith("Unnatural") and name != "Unnatural Senses"
        argument = f"{'x' * bool(rating[1] or rating[3] or is_multiplier)}{rating[2]}"
    elif not (_NAMES_WITH_ARGUMENT.search(name) or (field == "traits" and suffix.startswith("("))):
        argument = ""
    if len(choices := argument.split(" or ")) > 1:
        options = [AmbiguityOption(label=choice, entries={field: [f"{name} ({choice})"]}) for choice in choices]
        sheet.add_ambiguity(f"The sheet says {name} ({argument}). Which is it?", options)
    else:
        sheet.add_entry(field, f"{name} ({argument})" if argument else name)


def read_unlabelled_lines(sheet: ParsedSheet, lines: list[str]) -> None:
    """Read the talents, traits and skills in `lines`, a paragraph without a label, and record the rest as unread."""
    known_count = sum(bool(find_ability(line)) for line in lines)
    is_ability_list = known_count >= 2 and known_count * 3 >= len(lines)
    for line in lines:
        name, suffix = _split_name(line)
        if find_ability(line) or _PSY_RATING_PATTERN.match(line) or (is_ability_list and len(name) > 2):
            read_abilities(sheet, line, "talents")
        elif (skill := find_skill_name(line)) and len(name.partition("+")[0].strip()) <= len(skill):
            read_skills(sheet, line)
        elif "(talent" in line.lower():
            _read_tagged_talents(sheet, line)
        else:
            if rating := _PSY_RATING_PATTERN.search(suffix):
                sheet.set_number("psy_rating", int(rating[1]))
            sheet.add_unread(line)


def _read_tagged_talents(sheet: ParsedSheet, line: str) -> None:
    """Read the catalogued talents in a note such as "Origin (200xp) Dark Soul, Jaded (Talent)"."""
    for part in split_outside_brackets(_TAG_PATTERN.sub(",", line)):
        if find_ability(part):
            read_abilities(sheet, part, "talents")
        else:
            sheet.add_unread(part)
