"""Reading characteristics and other numbers."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from rules.characters.characteristics import CHARACTERISTIC_NAMES
from rules.errors import UserError
from rules.sheets.labels import CHARACTERISTIC_LABELS, build_alternation, find_field
from rules.sheets.markup import mask_brackets
from rules.sheets.models import NUMBER_FIELDS, AmbiguityOption, ParsedSheet

_LABEL = build_alternation("|".join(CHARACTERISTIC_LABELS.values()))
_EXTRA_LABEL = build_alternation("Inf|Ifl|Wounds|W|Fate Points|Fate|FP|Insanity|Corruption")
_HEADER_PATTERN = re.compile(
    rf"\b(?:(?:{_LABEL})[\s/,]{{1,4}}){{6,9}}+(?:(?:{_EXTRA_LABEL})\s{{1,4}}){{0,6}}+(?=[\d(-])", re.IGNORECASE
)
_HEADER_LABEL_PATTERN = re.compile(rf"\b(?:{_LABEL}|{_EXTRA_LABEL})\b", re.IGNORECASE)
_MARK = r"\( ?[x+]? ?\d{1,2} ?\)"
_CELL_PATTERN = re.compile(rf"[\s,/]{{0,4}}(?:({_MARK})|(\d{{1,3}}(?!\d)|-{{1,3}})%?)", re.IGNORECASE)
_BARE_ROW_PATTERN = re.compile(
    r"(?<![\d/+-])(?<![\d-][ ,;])(?:(?:\(\d{1,2}\) ?)?(?:\d\d|-{1,2})(?:[ ,;]{1,2}|$|(?=\n))){9,}+", re.MULTILINE
)
_MAX_INFERRED_MULTIPLIER, _MAX_RAISED_COUNT = 4, 3
_NUMBER = r"\d{1,3}(?:[,. ]\d{3}(?!\d))|\d{1,7}"
_NUMBER_PATTERN = re.compile(rf"({_NUMBER})(?:[.,]0{{1,2}})?(?![.,]?\d| ?d\d|k\b)(?: ?(?:/|of) ?({_NUMBER}))?")


@dataclass
class ScoreReader:
    """Collects every value that a text gives for each numeric field, so that a conflict becomes a question."""

    sheet: ParsedSheet
    candidates: defaultdict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    marks: list[tuple[str | None, str]] = field(default_factory=list)  # Unnatural marks; None if the column is unknown

    def extract_rows(self, text: str) -> str:
        """Read the rows of characteristics in `text`, and return it with a heading in place of each."""
        headers = list(_HEADER_PATTERN.finditer(text))
        if len(headers) > 1 and len(re.findall(r"\bWounds:? ?\d", text)) > 1:
            raise UserError(f"That text has {len(headers)} stat blocks. Import them one at a time.")
        for header in reversed(headers):
            fields = [find_field(label) or "" for label in _HEADER_LABEL_PATTERN.findall(header[0])]
            end = self._read_row(text, self._read_raised_bonuses(text, header.end(), len(fields)), fields)
            text = f"{text[: header.start()]}\nCharacteristics:\n{text[end:]}"
        return text

    def extract_bare_row(self, text: str) -> str:
        """Like `extract_rows`, for the first row of nine or more values that has no header."""
        if not (row := _BARE_ROW_PATTERN.search(text)) or not re.search(r"\d", row[0]):
            return text
        cells = row[0].replace(";", " ")
        end = self._read_row(cells, 0, list(CHARACTERISTIC_NAMES))
        self.sheet.add_unread(cells[end:])
        return f"{text[: row.start()]}\nCharacteristics:\n{text[row.end() :]}"

    def _read_raised_bonuses(self, text: str, start: int, column_count: int) -> int:
        """Read the Unnatural bonuses printed above the scores, which a PDF copies before them. Returns their end."""
        cells: list[re.Match[str]] = []
        position = start
        while len(cells) <= column_count + _MAX_RAISED_COUNT and (cell := _CELL_PATTERN.match(text, position)):
            cells += [cell] if cell[2] else []
            position = cell.end()
        surplus = cells[column_count:]
        if not 0 < len(surplus) <= _MAX_RAISED_COUNT or not any(cell[2].isdecimal() for cell in surplus):
            return start
        if "\n" in surplus[0][0] and "\n" not in text[start : surplus[0].start()]:  # the row is a line of its own
            return start
        bonuses = cells[: len(surplus)]
        if not all(re.fullmatch(r"[2-9]|1\d", cell[2]) for cell in bonuses):
            raise UserError(
                f"The row of characteristics has {len(cells)} values for {column_count} columns: "
                f"{' '.join(cell[2] for cell in cells)}. Remove the extra ones."
            )
        self.marks += [(None, f"({cell[2]})") for cell in bonuses]
        return bonuses[-1].end()

    def _read_row(self, text: str, position: int, fields: list[str]) -> int:
        """Read a value for each of `fields` from `position` in `text`, and return the position after them."""
        cells: list[str] = []
        while cell := _CELL_PATTERN.match(text, position):
            if cell[2] and len(cells) == len(fields):
                break
            position = cell.end()
            if cell[2]:
                cells.append(cell[2])
            elif not cells or len(cells) == len(fields):
                self.marks.append((None, cell[1]))
            else:  # the book prints a whole bonus before its score; a multiplier or an addition follows it
                is_suffix = not cell[1].strip("( )").isdecimal() or cell[0].startswith("(")
                self.marks.append((fields[len(cells) - is_suffix], cell[1]))
        if len(cells) < sum(name in CHARACTERISTIC_NAMES for name in fields):
            raise UserError(
                f"The row of characteristics has {len(cells)} values for {len(fields)} columns: {' '.join(cells)}. "
                "Write a dash for each one that the character lacks."
            )
        for name, value in zip(fields, cells, strict=False):
            if value.isdecimal() and name not in ("", "ignored"):
                self.candidates[name].append(int(value))
        return position

    def read_characteristic(self, characteristic: str, text: str) -> bool:
        """Read the score in `text`, which may hold its bonus or the sum that gave it. Returns whether there was one."""
        if text and not text.strip("- ,"):
            return True
        if not re.match(r"[(\[]?\d", text) or re.match(r"\d{1,2}d\d|\d{1,3}[.,]\d{0,2}[1-9]", text):
            return False
        outside = re.sub(r"[.,]0{1,2}\b", "", mask_brackets(text))
        if total := re.search(r"(?:=|\bat) ?(\d{1,3})\b", outside):
            numbers = [int(total[1])]
        else:
            leading = re.split(r"[^\d\0 +/%-]", outside, maxsplit=1)[0]
            numbers = [int(number.replace(" ", "")) for number in re.findall(r"(?:- ?)?\d{1,4}", leading)]
            if re.search(r"\d ?[+-] ?\d", leading) and sum(numbers[:-1]) != numbers[-1]:
                numbers = [sum(numbers)]
        scores = [number for number in numbers if number >= 10 or len(numbers) == 1] or numbers
        if len(scores) > 1 and scores[-1] in (sum(numbers[:-1]), sum(scores[:-1])):
            scores = scores[-1:]
        for mark in re.findall(_MARK, text, re.IGNORECASE)[:1] if scores else ():
            value = int(re.sub(r"\D", "", mark))
            if "x" in mark.lower() or (mark.strip("( )").isdecimal() and value < 20):
                self.marks.append((characteristic, mark))
            elif "+" in mark:
                self.sheet.add_unread(f"After {CHARACTERISTIC_NAMES[characteristic]}: {mark}")
            else:
                scores.append(value)
        self.candidates[characteristic] += scores
        return bool(scores)

    def read_number(self, name: str, text: str) -> bool:
        """Read the field `name` from `text`, such as "12", "8/12" or "10,500". Returns whether it held a number."""
        if not (match := _NUMBER_PATTERN.match(text)):
            return False
        low, high = (function(int(re.sub(r"\D", "", n)) for n in match.groups() if n) for function in (min, max))
        self.candidates[name].append(high)
        if low != high and name == "wounds" and high <= NUMBER_FIELDS[name][1]:
            options = [
                AmbiguityOption(label=f"{low} Wounds are left", numbers={"damage": high - low}),
                AmbiguityOption(label=f"{low} damage is taken", numbers={"damage": low}),
            ]
            self.sheet.add_ambiguity(f"Wounds are {match[0]}. What does {low} mean?", options)
        elif low != high and name == "xp_total" and high <= NUMBER_FIELDS[name][1]:
            options = [
                AmbiguityOption(label=f"{low:,} XP are spent", numbers={"xp_spent": low}),
                AmbiguityOption(label=f"{low:,} XP are unspent", numbers={"xp_spent": high - low}),
            ]
            self.sheet.add_ambiguity(f"XP are {match[0]}. What does {low:,} mean?", options)
        elif low != high and name == "fate_max":
            self.candidates["fate"].append(low)
        elif name in ("insanity", "corruption", "fatigue"):  # "12/100" is a value and its limit
            self.candidates[name][-1] = low
        elif name == "xp_total":
            for number, word in re.findall(rf"({_NUMBER}) (spent|unspent|available)", text.lower()):
                self.candidates["xp_spent" if word == "spent" else "xp_available"].append(
                    int(re.sub(r"\D", "", number))
                )
        return True

    def apply_marks(self) -> None:
        """Add the Unnatural traits that the marks beside the scores imply. Call it after the traits are read."""
        sheet = self.sheet
        for characteristic, mark in self.marks[:18]:
            value, profile = int(re.sub(r"\D", "", mark)), sheet.profile
            multipliers = {}
            for name in [characteristic] if characteristic else CHARACTERISTIC_NAMES:
                if bonus := profile.characteristics.get(name, 0) // 10:
                    total = value * bonus if "x" in mark.lower() else value + bonus * ("+" in mark)
                    if characteristic:
                        sheet.add_unnatural_bonus(name, total)
                    elif bonus < total <= _MAX_INFERRED_MULTIPLIER * bonus and total % bonus == 0:
                        multipliers[name] = total // bonus
            if characteristic or any(profile.get_multiplier(name) == factor for name, factor in multipliers.items()):
                continue
            if not multipliers or any(trait.startswith("Unnatural") for trait in profile.traits):
                sheet.add_unread(f"{mark} beside the characteristics")
                continue
            traits = [f"Unnatural {CHARACTERISTIC_NAMES[name]} (x{factor})" for name, factor in multipliers.items()]
            options = [AmbiguityOption(label=trait, entries={"traits": [trait]}) for trait in traits]
            question = f"Which characteristic does {mark} belong to?"
            sheet.add_ambiguity(question, [*options, AmbiguityOption(label="Leave it out")])
