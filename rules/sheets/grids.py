"""Converting spreadsheets and tables to lines of "Label: value"."""

import csv
import io
import re

from rules.characters.characteristics import CHARACTERISTIC_NAMES
from rules.errors import UserError
from rules.sheets.labels import IGNORED_FIELD, LIST_FIELDS, find_field
from rules.sheets.skill_entries import find_skill_name

type Row = list[str]

_TOTAL_HEADERS = ("total", "current", "final", "score")
_TRAINING_HEADERS = {"t": 0, "trained": 0, "+10": 10, "10": 10, "+20": 20, "20": 20}
_UNTICKED_CELLS = ("", "-", "0", "no", "n", "false", "[ ]", "[]", "☐", "o")
_WEAPON_PREFIXES = {"pen": "Pen ", "penetration": "Pen ", "clip": "Clip ", "reload": "Reload ", "rld": "Reload "}
_DAMAGE_HEADERS = ("damage", "dam", "dmg")


def read_spreadsheet(text: str) -> list[Row] | None:
    """Return the rows of `text` if it is comma-, semicolon- or tab-separated with labels in cells; otherwise None."""
    best_rows, best_count = None, 2
    for delimiter in ",;\t":
        try:
            rows = list(csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True))
        except csv.Error:
            continue
        label_count = sum(
            find_field(cell) in CHARACTERISTIC_NAMES and "(" not in cell[:1] and not any(map(str.isdigit, cell))
            for row in rows
            if len(row) > 1
            for cell in row
        )
        if label_count > best_count:
            best_rows, best_count = rows, label_count
    if best_rows is None:
        return None
    return [["; ".join(filter(None, cell.strip().splitlines())) for cell in row] for row in best_rows]


def find_field_table(rows: list[Row]) -> list[Row] | None:
    """Return `rows` as a field, its value and its notes if they have a header of "Field" and "Value"; else None."""
    for row_index, row in enumerate(rows[:10]):
        keys = [cell.lower() for cell in row]
        if "field" in keys and "value" in keys:
            columns = keys.index("field"), keys.index("value")
            return [
                [
                    *("".join(other[index : index + 1]) for index in columns),
                    " ".join(cell for index, cell in enumerate(other) if index not in columns),
                ]
                for other in rows[:row_index] + rows[row_index + 1 :]
            ]
    return None


def split_table_rows(text: str) -> list[Row]:
    """Return the cells of each line of `text`, without the rules under Markdown table headers."""
    lines = (line for line in text.split("\n") if not ("--" in line and not line.strip("-|:+= \t")))
    return [
        [cell.strip() for cell in re.split(r"\|\||!!|[|\t]", line.strip(" ").removeprefix("|").removesuffix("|"))]
        for line in lines
    ]


def split_characters(rows: list[Row], max_count: int) -> list[list[Row]]:
    """Return a table for each character if `rows` has several named ones, in rows or in columns; else `[rows]`."""
    name_row = next((row for row in rows if row and find_field(row[0]) == "name"), [])
    score_rows = [row for row in rows if row and find_field(row[0]) in CHARACTERISTIC_NAMES]
    columns = [
        index
        for index, cell in enumerate(name_row)
        if index and cell and not find_field(cell) and cell.lower() not in ("bonus", "stat", "base", *_TOTAL_HEADERS)
        if sum("".join(row[index : index + 1]).isdecimal() for row in score_rows) >= 5
    ]
    tables = [[[row[0], row[index]] for row in rows if len(row) > index] for index in columns]
    has_total_row = any(row[0].lower() in _TOTAL_HEADERS for row in rows if row)
    for index, row in enumerate(rows if len(tables) < 2 else ()):
        fields = list(map(find_field, row))
        if len(set(fields) & CHARACTERISTIC_NAMES.keys()) >= 5:
            if "name" not in fields and fields[0] is None and row[0] in ("", "PC", "NPC") and not has_total_row:
                row = ["Name", *row[1:]]
            if "name" in map(find_field, row):
                tables = [[row, other] for other in rows[index + 1 :] if _is_character_row(other)]
                if len(tables) == 1:  # without any row of units or totals
                    others = [other for other in rows[index + 1 :] if len(other) != len(row)]
                    return [[*rows[:index], *tables[0], *others]]
            break
    if len(tables) > max_count:
        raise UserError(f"That table has {len(tables):,} characters. The most is {max_count}.")
    return tables if len(tables) > 1 else [rows]


def _is_character_row(row: Row) -> bool:
    return sum(map(str.isdecimal, row)) >= 5 and row[0].lower() not in ("total", "totals", "average", "sum")


def flatten_rows(rows: list[Row]) -> str:
    """Return `rows` as text, with each cell of a table beside the label of its row or column."""
    lines: list[str] = []
    header: Row = []  # of the table that the current row is in
    index = 0
    while index < len(rows):
        row, index = rows[index], index + 1
        cells = [cell for cell in row if cell]
        keys = [cell.lower().strip(":. ") for cell in row]
        while len(cells) > 1 and index < len(rows) and not any(rows[index]):
            index += 1
        next_row = rows[index] if index < len(rows) else []
        if len(set(cells)) <= 1 and not (header and len(row) == len(header)):
            lines += cells[:1] or [""]
            header = []
        elif _is_weapon_header(keys) or _is_training_header(keys) or _is_total_header(keys):
            header = keys
            lines += ["Weapons:"] if _is_weapon_header(keys) else ["Skills:"] if _is_training_header(keys) else []
        elif _is_label_row(row) and len(next_row) > 1 and not _is_label_row(next_row, min_count=len(cells)):
            value_rows = [next_row]
            for other in rows[index + 1 : index + 6] if not find_field(row[0]) else ():
                if len(other) == len(row) and other[0].lower() in _TOTAL_HEADERS:
                    value_rows = rows[index : rows.index(other, index) + 1]
            if "".join(next_row).startswith("(") and index + 1 < len(rows) and not any(map(str.isdecimal, next_row)):
                pairs = zip(next_row + [""] * len(row), rows[index + 1], strict=False)
                value_rows = [next_row, [f"{mark} {value}" for mark, value in pairs]]
            lines += [_format_pair(*pair) for pair in zip(row, value_rows[-1], strict=False) if all(pair)] + [""]
            index, header = index + len(value_rows), []
        else:
            lines += _format_row(row, header)
    return "\n".join(lines)


def _is_label_row(row: Row, min_count: int = 2) -> bool:
    cells = [cell for cell in row if cell]
    label_count = sum(bool(find_field(cell)) and not any(map(str.isdigit, cell)) for cell in cells)
    has_number = any(cell[0].isdigit() for cell in cells)
    return label_count >= min_count and label_count * 2 > len(cells) and not has_number


def _is_weapon_header(keys: Row) -> bool:
    return any(key in keys for key in _DAMAGE_HEADERS) and ("pen" in keys or "penetration" in keys)


def _is_training_header(keys: Row) -> bool:
    return "+10" in keys and "+20" in keys


def _is_total_header(keys: Row) -> bool:
    return any(key in keys[1:] for key in _TOTAL_HEADERS) and not any(key[:1].isdigit() for key in keys)


def _format_pair(label: str, value: str) -> str:
    return f"{label.partition('(')[0].strip(': ')}: {value}" if find_field(label) else f"\n# {label}: {value}"


def _format_row(row: Row, header: Row) -> list[str]:
    pairs = list(zip(header, row, strict=False))
    if _is_weapon_header(header):
        details = [
            f"{_WEAPON_PREFIXES.get(key, '')}{cell}{'m' * (key == 'range' and cell.isdecimal())}"
            for key, cell in pairs[1:]
            if cell.strip("-") and key not in ("weight", "wt", "kg", "availability", "type")
        ]
        damage_type = dict(pairs).get("type", "")
        details = [f"{cell} {damage_type}" if re.match(r"\d?d\d", cell) else cell for cell in details]
        return [f"{row[0]} ({'; '.join(details)})"]
    if _is_training_header(header):
        return _format_ticked_skills(pairs)
    cells = [cell for cell in row if cell and not cell.strip(":").startswith("---")]
    is_whole_table = sum(find_field(cell) in CHARACTERISTIC_NAMES for cell in cells[:3]) == 3  # without line breaks
    if not cells or is_whole_table or not (field := find_field(cells[0])):
        return [" ".join(cells)]
    if total := next((cell for key, cell in pairs if key in _TOTAL_HEADERS and cell), None):
        return [_format_pair(cells[0], total)] if field in CHARACTERISTIC_NAMES else [" ".join(cells)]
    if len(cells) > 2 and find_field(cells[2]):
        return [_format_pair(*pair) for pair in zip(cells[::2], cells[1::2], strict=False)]
    if field in CHARACTERISTIC_NAMES or field == IGNORED_FIELD:
        return [_format_pair(cells[0], " ".join(cells[1:]))]
    return [_format_pair(cells[0], ", ".join(cells[1:]) if field in LIST_FIELDS else " ".join(cells[1:2]))]


def _format_ticked_skills(pairs: list[tuple[str, str]]) -> list[str]:
    """Return an entry for each ticked skill in a row. A row may hold several skills side by side."""
    bonuses: dict[str, int] = {}
    skill = ""
    for key, cell in pairs:
        if key == pairs[0][0] or (key not in _TRAINING_HEADERS and find_skill_name(cell)):
            skill = cell
        elif key in _TRAINING_HEADERS and skill and cell.lower() not in _UNTICKED_CELLS:
            bonuses[skill] = _TRAINING_HEADERS[key]
    return [f"{skill} +{bonus}" for skill, bonus in bonuses.items()]
