"""Reads a table from rows of cells: a Markdown table, CSV, or cells copied from a spreadsheet."""

import csv
import io
import re
from collections import Counter

from rules.custom_tables.list_reader import read_preamble
from rules.custom_tables.markup import strip_markdown
from rules.custom_tables.ranges import DICE_PATTERN, RANGE_PATTERN, RawRow, RawTable, build_raw_row, number_rows
from rules.errors import UserError

MAX_COLUMN_COUNT = 30

type Grid = list[list[str]]

_RANGE_CELL = re.compile(rf"'?{RANGE_PATTERN}(?:\.0*|[):])?", re.IGNORECASE)
_HEADER_CELL = re.compile(
    rf"{DICE_PATTERN}|#|no\.?|(?:dice |die )?(?:roll|range|result|name|text|description|effect|event|weight"
    r"|entry|outcome|min|max|from|to|low|high)s?",
    re.IGNORECASE,
)
_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_DATE_CELL = re.compile(rf"\d\d?-(?:{_MONTHS})|(?:{_MONTHS})-\d\d?|\d{{1,4}}[-/.]\d\d?[-/.]\d{{1,4}}", re.IGNORECASE)


def read_grid(text: str, *, is_csv_file: bool) -> RawTable | None:
    """Return the table in `text`, or None if `text` is not divided into cells."""
    lines = [line for line in text.split("\n") if line.strip()]
    pipe_count = sum("|" in line for line in lines)
    if pipe_count and (2 * pipe_count > len(lines) or any(re.match(r" *\|? *:?--+:? *\|", line) for line in lines)):
        grid = [re.split(r"(?<!\\)\|", line.strip().removeprefix("|")) for line in lines if line.strip("|-:+= `")]
        table = _read_cells("a Markdown table", [[strip_markdown(cell) for cell in cells] for cells in grid])
        if is_csv_file or any(line.lstrip().startswith("|") for line in lines) or _has_roll_column(grid):
            return table
    text = re.sub(r"\Asep=.\n", "", text)
    grids = {delimiter: _split_cells(text, delimiter) for delimiter in "\t;," if delimiter in text}
    for delimiter, grid in grids.items():
        if _has_roll_column(grid) or _has_header(grid):
            return _read_cells("spreadsheet cells" if delimiter == "\t" else "CSV", grid)
    return _read_cells("CSV", _split_cells(text, ",")) if is_csv_file else None


def _split_cells(text: str, delimiter: str) -> Grid:
    try:
        return list(csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise UserError("A quotation mark is never closed, or a cell is too long. Correct it and try again.") from error


def _is_roll_cell(cell: str) -> bool:
    """A date counts, so that a range which a spreadsheet converted is reported."""
    return bool(_RANGE_CELL.fullmatch(cell) or _DATE_CELL.fullmatch(cell))


def _has_roll_column(grid: Grid) -> bool:
    rows = [cells for cells in grid if any(cell.strip() for cell in cells)]
    counts = Counter(
        index
        for cells in rows
        if len(cells) > 1
        for index, cell in enumerate(cells[:MAX_COLUMN_COUNT])
        if _is_roll_cell(cell.strip("* "))
    )
    return 2 * max(counts.values(), default=0) > len(rows) - min(2, len(rows) // 3)


def _is_header(cells: list[str]) -> bool:
    return any(_HEADER_CELL.fullmatch(cell.strip()) for cell in cells)


def _has_header(grid: Grid) -> bool:
    """Return whether one of the first rows has at least two column titles."""
    return any(sum(bool(_HEADER_CELL.fullmatch(cell.strip())) for cell in cells) > 1 for cells in grid[:5])


def _read_cells(layout: str, grid: Grid) -> RawTable:
    if (width := max(map(len, grid), default=0)) > MAX_COLUMN_COUNT:
        raise UserError(f"That table has {width} columns. The most is {MAX_COLUMN_COUNT}.")
    grid = [[" ".join(cell.split()) for cell in cells] + [""] * (width - len(cells)) for cells in grid]
    grid, table = [cells for cells in grid if any(cells)], RawTable(layout, [])
    counts = [sum(_is_roll_cell(cells[index]) for cells in grid) for index in range(width)]
    header_index = next((index for index, cells in enumerate(grid[:6]) if _is_column_header(cells, width)), None)
    header = [""] * width if header_index is None else grid[header_index]
    roll_column = _find_roll_column(grid, header, counts)
    if roll_column is None:
        has_markdown_header = header_index is None and "Markdown" in layout and len(grid) > 1
        start = int(has_markdown_header) if header_index is None else header_index + 1
    else:
        start = next(index for index, cells in enumerate(grid) if _is_roll_cell(cells[roll_column]))
    if start and (header_index is None or header_index >= start):
        header_index = start - 1 if sum(map(bool, grid[start - 1])) > 1 or roll_column is None else None
        header = [""] * width if header_index is None else grid[header_index]
    read_preamble(table, [" ".join(cells).strip() for index, cells in enumerate(grid[:start]) if index != header_index])
    body = [cells for cells in grid[start:] if cells != header]
    if roll_column is None:
        table.rows = _read_unnumbered_rows(body, header)
        table.formula = ""
        return table
    if dice := re.search(DICE_PATTERN, header[roll_column], re.IGNORECASE):
        table.formula = dice[0]
    _read_numbered_rows(table, body, header, roll_column)
    return table


def _is_column_header(cells: list[str], width: int) -> bool:
    has_roll = any(_RANGE_CELL.fullmatch(cell) for cell in cells)
    return _is_header(cells) and not has_roll and (sum(map(bool, cells)) > 1 or width <= 2)


def _find_roll_column(grid: Grid, header: list[str], counts: list[int]) -> int | None:
    """Return the index of the column of rolls: one with a title that says so, or else the first one of numbers."""
    for index, title in enumerate(header):
        if counts[index] and re.search(
            rf"{DICE_PATTERN}|^(?:roll|range|dice|die|min|from|low)\b", title, re.IGNORECASE
        ):
            return index
    for index, count in enumerate(counts):
        is_first = not any(cells[:index] != [""] * index for cells in grid)
        lows = [match["low"] for cells in grid if (match := _RANGE_CELL.fullmatch(cells[index]))]
        is_sequence = is_first or ({"1", "01"} & set(lows[:1]) and len(set(lows)) == len(lows))
        if count and 3 * count >= len(grid) and is_sequence and not header[index].lower().startswith("weight"):
            return index
    return None


def _join_cells(cells: list[str], header: list[str], columns: list[int]) -> str:
    """Return the cells of `columns` as "name: detail; detail". A bare number gets its column's title."""
    columns = [index for index in columns if cells[index].strip("-–—")]
    columns.sort(key=lambda index: (header[index].lower() != "name", header[index].lower().startswith("effect")))
    texts = [
        f"{header[index]} {cells[index]}".strip()
        if re.fullmatch(r"[-+\u2212]?[0-9][0-9d+-]{0,9}", cells[index]) and len(columns) > 1
        else re.sub(r"^'(?=[-+=@])", "", cells[index])
        for index in columns
    ]
    if len(texts) < 2:
        return "".join(texts)
    return f"{texts[0]}{' ' if texts[0][-1] in '.:!?' else ': '}{'; '.join(texts[1:])}"


def _read_unnumbered_rows(body: Grid, header: list[str]) -> list[RawRow]:
    weight_column = next((index for index, title in enumerate(header) if title.lower().startswith("weight")), None)
    columns = [index for index in range(len(header)) if index != weight_column]
    rows, total = number_rows([_join_cells(cells, header, columns) for cells in body]), 0
    if weight_column is not None:
        for row, cells in zip(rows, body, strict=True):
            if not re.fullmatch(r"[1-9][0-9]{0,3}", cells[weight_column]):
                raise UserError(f"The weight of “{row.text[:40]}” must be a whole number above 0.")
            row.low, row.high = total + 1, (total := total + int(cells[weight_column]))
    return rows


def _list_column_rows(body: Grid, index: int) -> list[RawRow]:
    """Return the ranges in the column `index`, or none if it has any other text."""
    matches = [_RANGE_CELL.fullmatch(cells[index]) for cells in body if cells[index]]
    return [build_raw_row(match, "") for match in matches if match] if all(matches) else []


def _read_numbered_rows(table: RawTable, body: Grid, header: list[str], roll_column: int) -> None:
    width = len(header)
    high_column = next((i for i, title in enumerate(header) if title.lower() in ("max", "to", "high")), None)
    if high_column is None and roll_column + 2 < width and not header[roll_column + 1]:
        lows, highs = _list_column_rows(body, roll_column), _list_column_rows(body, roll_column + 1)
        is_bound = (
            len(lows) == len(highs) > 1 and highs[0].low != lows[0].low and lows[1].low == (highs[0].low or 0) + 1
        )
        high_column = roll_column + 1 if is_bound else None
    # Books print a long table as several blocks side by side.
    starts = [roll_column]
    for index in range(roll_column + 2, width - 1):
        previous_rows, rows = _list_column_rows(body, starts[-1]), _list_column_rows(body, index)
        if previous_rows and rows and rows[0].low == (previous_rows[-1].high or 0) + 1:
            starts.append(index)
    for start, end in zip(starts, [*starts[1:], width], strict=True):
        first_column = 0 if start == roll_column else start
        columns = [index for index in range(first_column, end) if index not in (start, high_column)]
        for cells in body:
            roll_text, text = cells[start], _join_cells(cells, header, columns)
            if high_column is not None and roll_text and cells[high_column]:
                roll_text = f"{roll_text}-{cells[high_column]}"
            if match := _RANGE_CELL.fullmatch(roll_text):
                table.rows.append(build_raw_row(match, text))
            elif _DATE_CELL.fullmatch(roll_text):
                raise UserError(
                    f"A spreadsheet turned a range into the date “{roll_text}”. Format that column as text."
                )
            elif not roll_text and table.rows:
                table.rows[-1].text += f" {text}"
            else:
                table.notes.append(f"“{' '.join(cells).strip()[:40]}” has no roll, so it is left out.")
