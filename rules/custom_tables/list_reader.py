"""Reads a table from a plain, bulleted or numbered list."""

import re
from itertools import pairwise

from rules.custom_tables.markup import strip_markdown
from rules.custom_tables.ranges import DICE_PATTERN, RANGE_PATTERN, RawRow, RawTable, build_raw_row, number_rows
from rules.entity import MAX_NAME_LENGTH
from rules.errors import UserError

_NUMBERED_LINE = re.compile(
    rf"[(\[]?{RANGE_PATTERN}(?:(?P<mark>\.(?![0-9])|[)\]]|:(?![0-9])| [-–—=:](?= )|[-–—](?![0-9]))| |$) ?(?P<text>.*)",
    re.IGNORECASE,
)
_BULLET = re.compile(r"[-*+–] |[•·▪◦] ?")
_HEADER = re.compile(
    rf"(?:roll|dice|die|{DICE_PATTERN}|[ ():])+(?:results?|effects?|events?|outcomes?|descriptions?|names?|[ /])*",
    re.IGNORECASE,
)


def read_preamble(table: RawTable, lines: list[str]) -> None:
    """Set the name, dice and description of `table` from the `lines` above its rows."""
    for line in lines:
        is_header = _HEADER.fullmatch(line[:60])
        dice = re.search(DICE_PATTERN, line, re.IGNORECASE)
        if dice and (is_header or not table.name or re.match("roll ", line, re.IGNORECASE)):
            table.formula = table.formula or dice[0]
        if is_header:
            continue
        title = re.sub(rf"\(?(?:roll )?{DICE_PATTERN}\)?", "", line, flags=re.IGNORECASE).strip("#:=-– ")
        if table.name or len(title) > MAX_NAME_LENGTH:
            table.description = f"{table.description} {line}".strip()
        else:
            table.name = title


def read_list(text: str) -> RawTable:
    lines = [" ".join(line.split()) for line in text.split("\n")]
    lines = [strip_markdown(line).strip() for line in lines if any(map(str.isalnum, line)) or line.strip("-=_*`~ ")]
    matches = [_NUMBERED_LINE.fullmatch(_remove_bullet(line)) for line in lines]
    return _read_numbered_lines(lines, matches) if _is_numbered(matches) else _read_plain_lines(lines)


def read_edited_rows(text: str) -> list[RawRow]:
    """Return the rows of an edit form, in which each line is a range and literal text. Raises UserError otherwise."""
    rows = []
    for line in filter(None, (" ".join(line.split()) for line in text.split("\n"))):
        if not (match := _NUMBERED_LINE.fullmatch(line)):
            raise UserError(f"“{line[:40]}” has no roll. Start each line with one, as in “01-50: Calm”.")
        rows.append(build_raw_row(match, match["text"]))
    return rows


def _remove_bullet(line: str) -> str:
    return line[match.end() :] if (match := _BULLET.match(line)) else line


def _is_consecutive(row: RawRow, next_row: RawRow) -> bool:
    return row.high is not None and next_row.low in (row.high + 1, 0 if row.high in (9, 99) else row.high + 1)


def _is_numbered(matches: list[re.Match[str] | None]) -> bool:
    """Return whether the leading numbers are rolls, and not quantities as in "3 pirates"."""
    found = [match for match in matches if match]
    rows = [build_raw_row(match, "") for match in found]
    marked_count = sum(bool(match["mark"] or match["high"] or match["low"].startswith("0")) for match in found)
    consecutive_count = sum(_is_consecutive(*pair) or _is_consecutive(*pair[::-1]) for pair in pairwise(rows))
    starts_at_one = any((row.low or 0) <= 1 for row in rows)
    if 2 * marked_count >= len(found) > 0 and (2 * len(found) > len(matches) or (len(found) > 1 and starts_at_one)):
        return True
    return 2 * consecutive_count >= len(found) > 1 and (starts_at_one or 2 * len(found) > len(matches))


def _read_numbered_lines(lines: list[str], matches: list[re.Match[str] | None]) -> RawTable:
    table, preamble, joined_count = RawTable("a numbered list", []), [], 0
    candidates = [(index, match) for index, match in enumerate(matches) if match]
    rows_by_index = {index: build_raw_row(match, match["text"]) for index, match in candidates}
    next_indexes = dict(pairwise(rows_by_index))
    has_marks = 2 * sum(bool(match["mark"] or match["high"]) for _, match in candidates) > len(candidates)
    for index, (line, match) in enumerate(zip(lines, matches, strict=True)):
        row, next_row = rows_by_index.get(index), rows_by_index.get(next_indexes.get(index, -1))
        if row and match and not (match["mark"] or match["high"]):
            # A title or a wrapped line can start with a number, which then interrupts the sequence.
            if not table.rows:
                row = None if next_row and next_row.low == 1 and (row.low or 0) > 2 else row
            elif not _is_consecutive(table.rows[-1], row):
                is_behind = has_marks and (row.low or 0) < (table.rows[-1].low or 0)
                is_interruption = _is_consecutive(table.rows[-1], next_row) if next_row else is_behind
                row = None if is_interruption or not table.rows[-1].text else row
        if row:
            table.rows.append(row)
        elif not table.rows:
            preamble.append(line)
        elif line.startswith("#") or _HEADER.fullmatch(line[:60]):
            table.notes.append(f"The heading “{line[:40]}” is left out.")
        else:
            joined_count += bool(table.rows[-1].text)
            table.rows[-1].text += f" {line}"
    if joined_count:
        table.notes.append(f"Lines without a roll, joined to the row above: {joined_count}.")
    if len(table.rows) > 1 and all(row.low == row.high == 1 for row in table.rows):  # Markdown renumbers these
        table.rows = number_rows([row.text for row in table.rows])
    read_preamble(table, preamble)
    return table


def _read_plain_lines(lines: list[str]) -> RawTable:
    table, texts, preamble = RawTable("a plain list", []), list[str](), []
    has_bullets = sum(bool(_BULLET.match(line)) for line in lines) > 1
    for index, line in enumerate(lines):
        is_title = line.startswith(("# ", "## ", "### ")) or line.endswith(":") or _HEADER.fullmatch(line[:60])
        has_dice_suffix = re.search(rf"\({DICE_PATTERN}\)$", line, re.IGNORECASE) and not index
        if _BULLET.match(line):
            texts.append(_remove_bullet(line))
        elif not texts and (has_bullets or is_title or has_dice_suffix):
            preamble.append(line)
        elif has_bullets:
            texts[-1] += f" {line}"
        else:
            texts.append(line)
    read_preamble(table, preamble)
    table.rows, table.formula = number_rows(texts), ""
    return table
