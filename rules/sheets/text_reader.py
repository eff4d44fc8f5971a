"""Reading a stat block or sheet in plain text, with or without its line breaks."""

import re
from dataclasses import dataclass
from itertools import pairwise

from rules.characters.characteristics import CHARACTERISTIC_NAMES
from rules.characters.navigator_powers import MASTERY_BONUSES, normalize_navigator_entry
from rules.errors import UserError
from rules.sheets import labels, origins
from rules.sheets.ability_entries import find_ability, read_abilities, read_unlabelled_lines, restore_line_breaks
from rules.sheets.equipment_entries import ask_about_melee_damage, read_armour, read_equipment
from rules.sheets.markup import has_open_bracket, mask_brackets, split_outside_brackets
from rules.sheets.models import MAX_OPTION_COUNT, NUMBER_FIELDS, AmbiguityOption, ParsedSheet
from rules.sheets.scores import ScoreReader
from rules.sheets.skill_entries import ask_about_basic_skills, has_ticks, read_skills, read_ticked_skills

_COLON_PATTERN = re.compile(r"(?: ?\0{3,20})? ?[:=] ?")
_DIGIT_PATTERN = re.compile(r"(?: ?\0{3,7}(?= \d))?(?: -)? ?(?=\d)")
_TRAINING_LABEL_PATTERN = re.compile(r"(?:^|(?<=[a-z.\0] ))(?:Skills (?:at )?)?\+([123]0)(?: skills)?:", re.IGNORECASE)
_HYPHENATION_PATTERN = re.compile(r"(?<=[a-z])(?:- (?=[a-z])|(-) (?=Use))")
_SHEET_FIELDS = {"career", "home_world", "xp_total", "xp_spent", "fate_max"}
_EITHER = r"\b(?:and )?either "
_MAX_JOINED_LENGTH = 4_000


@dataclass
class _Section:
    field: str | None  # None for text under no label
    lines: list[str]
    label: str = ""
    is_inline: bool = False  # its value starts on the label's line
    bonus: int = 0  # the training of the skills that it lists


def read_text(text: str) -> ParsedSheet:
    """Return what `text`, which has no markup or tables, says about one character."""
    sheet = ParsedSheet()
    scores = ScoreReader(sheet)
    if "\n" not in text.strip():
        text = restore_line_breaks(_HYPHENATION_PATTERN.sub(lambda match: match[1] or "", text))
    text = re.sub(r"(?<=[a-z)])\.{3,80}+ ?(?=\d)", ": ", text)  # leader dots
    text = re.sub(r"\n{3,}", "\n\n", "\n".join(" ".join(line.split()) for line in text.split("\n")))
    text = re.sub(r"(?im)^Skills? [^\n,]{0,30}\+10%? \+20[^\n]{0,80}", "Skills:", text)  # the header of a tick table
    sections = _split_sections(text := scores.extract_rows(text))
    if not scores.candidates and not any(section.field in CHARACTERISTIC_NAMES for section in sections):
        sections = _split_sections(scores.extract_bare_row(text))
    for section in sections:
        if section.field and section.field not in labels.LIST_FIELDS:
            _read_scalar(scores, section)
    _store_numbers(scores)
    if sections[0].field is None:
        _read_title(sheet, sections[0])
    for section in sections:
        if section.field is None:
            for paragraph in "\n".join(section.lines).split("\n\n"):
                read_unlabelled_lines(sheet, [line for line in paragraph.split("\n") if line])
        elif section.field == "skills" and has_ticks(skill_text := "\n".join(section.lines)):
            read_ticked_skills(sheet, skill_text)
        elif section.field in ("skills", "talents", "traits", "powers", "navigator_powers"):
            _read_list(sheet, section)
    ask_about_basic_skills(sheet)
    for total_bonus in scores.candidates["toughness_bonus"][:1]:
        sheet.add_unnatural_bonus("T", total_bonus)
    scores.apply_marks()
    for section in sections:  # after the traits, because a weapon's damage may use the Strength Bonus
        if section.field in ("weapons", "gear"):
            _read_list(sheet, section)
    read_armour(sheet, ", ".join(line for part in sections if part.field == "armour" for line in _join_lines(part)))
    if _SHEET_FIELDS & {*sheet.numbers, *sheet.texts}:  # a printed stat block always includes the bonus
        ask_about_melee_damage(sheet)
    return sheet


def _split_sections(text: str) -> list[_Section]:
    sections = [_Section(None, [])]
    for line in text.split("\n"):
        is_heading, line = line.startswith("#"), line.lstrip("# ")
        prefix, labelled_sections = _split_line(line)
        current = sections[-1]
        if current.field and (is_heading or _is_complete(current, prefix)):
            sections.append(current := _Section(None, []))
        if prefix or not labelled_sections:
            current.lines.append(prefix)
        sections += labelled_sections
    return sections


def _is_complete(section: _Section, next_line: str) -> bool:
    """Return whether `next_line` is past the end of `section`."""
    last_line = next((line for line in reversed(section.lines[-3:]) if line), "")
    if section.field not in labels.LIST_FIELDS:
        return bool(last_line) or section.field == "heading"
    if last_line.endswith(",") or has_open_bracket(last_line):
        return False
    return section.is_inline and (not next_line or last_line.endswith("."))


def _split_line(line: str) -> tuple[str, list[_Section]]:
    """Return the text of `line` before its first label, and a section for each label."""
    masked_line = mask_brackets(line)
    has_training_groups = "trained:" in line.lower()
    spans = [
        (match.start(), match.end(), "skills", int(match[1]))
        for match in _TRAINING_LABEL_PATTERN.finditer(masked_line)
        if has_training_groups or not match.start()
    ]
    position = 0
    for match in labels.LABEL_PATTERN.finditer(masked_line):
        name = labels.find_field(match[1])
        if name and match.start() >= position and (end := _find_value_start(masked_line, match, name)) is not None:
            spans.append((match.start(), position := end, name, 0))
    spans.sort()
    sections = []
    for (start, end, name, bonus), (next_start, *_) in pairwise([*spans, (len(line), 0, "", 0)]):
        value = line[end:next_start].strip(" ;" if next_start == len(line) else " ,;/")
        sections.append(_Section(name, [value] if value else [], line[start:end].strip(), bool(value), bonus))
    return line[: spans[0][0]].strip() if spans else line, sections


def _find_value_start(line: str, match: re.Match[str], name: str) -> int | None:
    """Return the index in `line` of the value of the label `match`, or None if it is an ordinary word there."""
    before = line[max(0, match.start() - 12) : match.start()].rstrip()
    if before.lower().endswith(("unnatural", "natural")):
        return None
    follows_word = before[-1:].isalpha()
    if colon := _COLON_PATTERN.match(line, match.end()):
        if name in (*labels.NUMERIC_FIELDS, "movement"):
            is_ordinary_word = follows_word and not line[colon.end() : colon.end() + 1].isdigit()
        else:
            is_ordinary_word = follows_word and (match[1].islower() or match[1].lower() in ("weapon", "basic", "ap"))
        is_statistic = before and match[1].lower() in ("special", "class", "ap") and re.search(r"\dd\d", line[:400])
        return None if is_ordinary_word or is_statistic else colon.end()
    if re.search(r"(?:^|\s)[+-]\d{1,2}$", before):  # a modifier in a note, such as "+5 BS"
        return None
    if not before and match.end() == len(line):
        return match.end()
    digit = _DIGIT_PATTERN.match(line, match.end())
    if not digit or match[1].lower() == "ap":
        is_separated = not before and line.startswith(" - ", match.end())
        is_list = name in labels.LIST_FIELDS and match[1].endswith("s") and match[1].istitle() and not follows_word
        if is_list and re.match(r" [A-Z]", line[match.end() : match.end() + 2]):
            return match.end()
        return match.end() + 3 if is_separated else None
    if name not in labels.NUMERIC_FIELDS and name not in ("movement", "armour", labels.IGNORED_FIELD):
        return None
    if name == "psy_rating" and before and not before[-1].isdigit():
        return None  # in a list of talents
    is_unmistakable = name in ("WS", "rank", "wounds", "fate_max", "xp_total", "movement") and not match[1].islower()
    return digit.end() if not follows_word or is_unmistakable else None


def _read_scalar(scores: ScoreReader, section: _Section) -> None:
    sheet, name, value = scores.sheet, section.field or "", " ".join(section.lines).strip()
    if name in CHARACTERISTIC_NAMES:
        is_read = scores.read_characteristic(name, value)
    elif name in labels.NUMERIC_FIELDS:
        is_read = scores.read_number(name, value)
    elif name == "movement":
        rates = re.findall(r"\d{1,3}(?:\.5)?", value)
        if is_read := len(rates) == 4:
            sheet.set_text(name, "/".join(rates))
    elif name == "heading":
        section.field = None
        return
    elif is_read := name != labels.IGNORED_FIELD and name not in sheet.texts:
        # A wiki template's caption, or a label that is not known here, may follow the value.
        value = re.split(r" Illustration Credit| \w{1,20}:", value, maxsplit=1)[0].strip(" ,.")
        sheet.set_text(name, origins.normalize_career(value) if name == "career" else value)
    is_followed_by_text = name in labels.NUMERIC_FIELDS and len(mask_brackets(value).replace("\0", "").split()) > 8
    if value and (not is_read or is_followed_by_text):
        sheet.add_unread(f"{section.label} {value}")


def _store_numbers(scores: ScoreReader) -> None:
    sheet, numbers = scores.sheet, scores.sheet.numbers
    if all(len(set(scores.candidates[name])) > 1 for name in ("WS", "BS", "Fel", "wounds")):
        raise UserError("That text has several stat blocks. Import them one at a time.")
    for name in NUMBER_FIELDS:
        sheet.set_number(name, *scores.candidates[name])
    for roll in scores.candidates["fate_roll"][:1] if "fate_max" not in numbers else ():
        if fate_points := origins.find_fate_points(sheet.texts.get("home_world", ""), roll):
            numbers["fate_max"] = fate_points
        else:
            sheet.add_unread(f"Fate roll {roll}")
    if (available := numbers.pop("xp_available", None)) is not None:
        if "xp_total" not in numbers and "xp_spent" in numbers:
            sheet.set_number("xp_total", numbers["xp_spent"] + available)
        elif "xp_spent" not in numbers and "xp_total" in numbers:
            sheet.set_number("xp_spent", numbers["xp_total"] - available)
    is_asked = any("xp_spent" in option.numbers for ambiguity in sheet.ambiguities for option in ambiguity.options)
    if (total := numbers.get("xp_total")) and "xp_spent" not in numbers and not is_asked:
        labels_by_xp = {min(total, origins.CREATION_XP): "Only the 4,500 of character creation", total: "All of it"}
        options = [AmbiguityOption(label=label, numbers={"xp_spent": xp}) for xp, label in labels_by_xp.items()]
        sheet.add_ambiguity(f"How much of the {total:,} XP is spent?", options)


def _read_title(sheet: ParsedSheet, section: _Section) -> None:
    """Take the name from the first line of `section`, the text before any label, unless a label gave one."""
    lines = [line for line in section.lines if line]
    if "name" in sheet.texts or not lines or len(lines[0].split()) > 8 or find_ability(lines[0]):
        return
    title = lines[0].strip().removesuffix(" Profile")
    name, career = origins.split_title(title.strip(" ,;:"))
    if any(map(str.isalpha, name)):
        sheet.set_text("name", name)
        sheet.set_text("career", sheet.texts.get("career", career))
        section.lines = [line for line in section.lines if line.strip().removesuffix(" Profile") != title]


def _join_lines(section: _Section) -> list[str]:
    """Return the lines of a list, with those that were wrapped in the middle of an entry joined."""
    lines = [line for line in section.lines if line]
    is_sentence = bool(lines) and lines[-1].endswith(".") and (section.is_inline or "," in lines[0])
    is_sentence = is_sentence and not any(":" in line or line.endswith(".") for line in lines[:-1])
    joined: list[str] = []
    for line in lines:
        previous = joined[-1] if joined and len(joined[-1]) < _MAX_JOINED_LENGTH else ""
        if previous and (is_sentence or has_open_bracket(previous) or previous[-1] in ",-" or line[0] in "(+"):
            is_hyphenated = previous[-1] == "-" and previous[-2:-1].isalpha()
            joined[-1] = (
                previous.removesuffix("-" * line[0].islower()) + line if is_hyphenated else f"{previous} {line}"
            )
        else:
            joined.append(line)
    return joined


def _read_entries(sheet: ParsedSheet, section: _Section, text: str) -> None:
    if section.field == "skills":
        read_skills(sheet, text, section.bonus)
    elif section.field in ("talents", "traits"):
        read_abilities(sheet, text, section.field)
    elif section.field in ("powers", "navigator_powers"):
        name, colon, description = text.partition(":")
        if (mastery := description.strip(" .").title()) in MASTERY_BONUSES:
            name, colon = f"{name} ({mastery})", ""
        if colon and "discipline" not in name.casefold():  # one power, followed by its rules
            sheet.add_unread(description)
        for entry in split_outside_brackets(description if colon and "discipline" in name.casefold() else name):
            if entry.casefold() not in {"none", "n/a", "-"}:
                is_navigator_power = section.field == "navigator_powers"
                sheet.add_entry("powers", normalize_navigator_entry(entry) if is_navigator_power else entry)
    else:
        read_equipment(sheet, text, section.field or "")


def _read_list(sheet: ParsedSheet, section: _Section) -> None:
    for line in _join_lines(section):
        either = re.search(_EITHER, mask_brackets(line))
        _read_entries(sheet, section, line[: either.start()] if either else line)
        for group in split_outside_brackets(line[either.start() :], _EITHER) if either else ():
            # In "a or b, c, or d" every entry is an alternative; in "a or b, c" the last is not.
            parts = split_outside_brackets(group)
            count = max((index for index, part in enumerate(parts, 1) if re.search(r"\bor ", part)), default=1)
            alternatives = split_outside_brackets(", ".join(parts[:count]), r",|\bor\b")[:MAX_OPTION_COUNT]
            if options := [_read_alternative(section, text.removeprefix("a ")) for text in alternatives]:
                sheet.add_ambiguity(f"The sheet offers a choice of {section.field}. Which is it?", options)
            _read_entries(sheet, section, ", ".join(parts[count:]))


def _read_alternative(section: _Section, text: str) -> AmbiguityOption:
    choice = ParsedSheet()
    for entry in split_outside_brackets(text, " and "):
        _read_entries(choice, section, entry)
    label = re.sub(r" ?\([^()]{0,30}\dd\d[^()]{0,200}\)", "", text[:400])[:100]
    return AmbiguityOption(label=label or "None", entries=choice.entries, ambiguities=choice.ambiguities)
