"""Roll ranges: their notation, the dice that they imply, and their gaps and overlaps."""

import re
from dataclasses import dataclass, field

from rules.dice import MAX_DIE_SIDES, add_constant, normalize_text, parse_formula
from rules.errors import UserError
from rules.table_overrides import (
    MAX_DESCRIPTION_LENGTH,
    MAX_ROLL_TOTAL,
    MAX_ROW_COUNT,
    MAX_ROW_LENGTH,
    CustomRow,
    TableDefinition,
    format_range,
)
from rules.text import sanitize_line, validate_length, validate_name

_NUMBER = r"[-\u2212]?[0-9]{1,5}"
RANGE_PATTERN = (
    rf"(?P<at_most>(?:≤|<=|up to) ?)?(?P<low>{_NUMBER})"
    rf"(?: ?(?:[-‐‑‒–—―\u2212~]{{1,2}}|\.\.|to) ?(?P<high>{_NUMBER})(?![0-9]|d[0-9]))?%?"
    r"(?P<open_end>\+| or (?:more|higher|above|less|lower|below))?"
)
DICE_PATTERN = r"(?<![\w.])[0-9]{0,2}d(?:[0-9]{1,4}|%)(?:[+-][0-9]{1,3}(?![0-9d]))?(?![\w%])"
_MULTIPLE_DICE_FORMULAS = {(2, 12): "2d6", (2, 20): "2d10", (3, 18): "3d6", (3, 30): "3d10"}
_D66_TOTALS = [10 * tens + units for tens in range(1, 7) for units in range(1, 7)]


@dataclass(slots=True)
class RawRow:
    """A row as the source has it. `low` and `high` are None for an open end."""

    low: int | None
    high: int | None
    text: str
    digit_count: int = 0  # of the upper bound as written, which tells 0, 00 and 000 apart


@dataclass(slots=True)
class RawTable:
    layout: str  # for the preview, such as "a numbered list"
    rows: list[RawRow]
    name: str = ""
    formula: str = ""
    description: str = ""
    notes: list[str] = field(default_factory=list)


def build_raw_row(match: re.Match[str], text: str) -> RawRow:
    """Return the row for a `match` of RANGE_PATTERN."""
    high_text, open_end = match["high"] or match["low"], (match["open_end"] or "").lower()
    low, high = int(normalize_text(match["low"])), int(normalize_text(high_text))
    if match["at_most"] or open_end.endswith(("less", "lower", "below")):
        return RawRow(None, high, text, len(high_text))
    return RawRow(low, None if open_end else high, text, len(high_text))


def number_rows(texts: list[str]) -> list[RawRow]:
    return [RawRow(number, number, text) for number, text in enumerate(texts, start=1)]


def get_formula_bounds(notation: str) -> tuple[int, int]:
    """Return the minimum and maximum total of the dice `notation`."""
    formula = parse_formula(notation)
    bounds = [sorted((count, count * sides)) for count, sides in formula.groups]
    return formula.constant + sum(low for low, _ in bounds), formula.constant + sum(high for _, high in bounds)


def build_definition(raw: RawTable, name: str) -> TableDefinition:
    """Resolve the ranges and dice of `raw`, and append each assumption to `raw.notes`.

    Raises UserError if a range is reversed or a limit is exceeded.
    """
    if len(raw.rows) > MAX_ROW_COUNT:
        raise UserError(f"That table has {len(raw.rows):,} rows. The most is {MAX_ROW_COUNT:,}.")
    if not any(sanitize_line(row.text) for row in raw.rows):
        raise UserError("No rows were found. Put one result on each line, such as “01-50 Calm”.")
    _resolve_zeros(raw.rows)
    _renumber_d66(raw)
    formula = str(parse_formula(raw.formula)) if raw.formula else _infer_formula(raw)
    min_total, max_total = get_formula_bounds(formula)
    bounds = [bound for row in raw.rows for bound in (row.low, row.high) if bound is not None]
    if (min_total, min(bounds), max(bounds)) == (1, 0, max_total - 1):  # a d100 that is read as 00 to 99
        formula, min_total, max_total = add_constant(formula, -1), 0, max_total - 1
    rows = []
    for row in raw.rows:
        low = min(min_total, row.high or 0) if row.low is None else row.low
        high = max(max_total, low) if row.high is None else row.high
        if low > high or max(-low, high) > MAX_ROLL_TOTAL:
            raise UserError(f"The range {low}-{high} of “{row.text[:40]}” cannot be rolled. Write it as in 01-50.")
        if text := sanitize_line(row.text):
            validate_length(MAX_ROW_LENGTH, f"row ({format_range(low, high)})", text)
            rows.append(CustomRow(low=low, high=high, text=text))
        else:
            raw.notes.append(f"Row {format_range(low, high)} has no text, so it is left out.")
    description = sanitize_line(raw.description)
    if len(description) > MAX_DESCRIPTION_LENGTH:
        raw.notes.append(f"The description is cut to {MAX_DESCRIPTION_LENGTH} characters.")
    return TableDefinition(
        name=validate_name(name),
        formula=formula,
        description=description[:MAX_DESCRIPTION_LENGTH],
        rows=sorted(rows, key=lambda row: (row.low, row.high)),
    )


def _resolve_zeros(rows: list[RawRow]) -> None:
    """Read a zero that ends a range, or follows other rows, as the die's top face: 10, 100 or 1,000."""
    previous_high = 0
    ends_at_top_face = max(row.high or 0 for row in rows) in (9, 99, 999)
    is_descending = len(rows) > 2 and (rows[0].low or 0) > (rows[1].low or 0) > 0
    for row in rows:
        is_top_face = (row.low or 0) > 0 or (previous_high > 0 and not is_descending and ends_at_top_face)
        if row.high == 0 and (is_top_face or (previous_high > 0 and row.digit_count > 1)):
            row.high = 10 ** max(row.digit_count, len(str(row.low or previous_high)))
            row.low = row.low or row.high
        previous_high = row.high or 0


def _renumber_d66(raw: RawTable) -> None:
    bounds = [bound for row in raw.rows for bound in (row.low, row.high)]
    if raw.formula.lower() not in ("", "d66", "1d66") or not (11 in bounds and 66 in bounds):
        return
    if all(bound in _D66_TOTALS for bound in bounds):
        for row in raw.rows:
            row.low, row.high = (_D66_TOTALS.index(bound or 0) + 1 for bound in (row.low, row.high))
        raw.formula = "1d36"
        raw.notes.append("The d66 results are renumbered 1 to 36, with the same odds.")


def _infer_formula(raw: RawTable) -> str:
    bounds = [bound for row in raw.rows for bound in (row.low, row.high) if bound is not None]
    low, high = min(bounds), max(bounds)
    if any(row.low is None for row in raw.rows):
        low = min(low, 1)
    if any(row.high is None for row in raw.rows):
        high = next((sides for sides in (5, 10, 20, 100) if high <= sides + 1), high)
    elif low == 1 and 90 <= high < 100 and len(raw.rows) < high:
        high = 100
    if formula := _MULTIPLE_DICE_FORMULAS.get((low, high)):
        raw.notes.append(f"No dice are named, so {formula} is assumed.")
        return formula
    offset = min(0, low - 1)
    if not 1 <= high - offset <= MAX_DIE_SIDES:
        raise UserError(f"The rows run from {low} to {high}, and a die has at most {MAX_DIE_SIDES:,} sides.")
    return str(parse_formula(f"1d{high - offset}{offset:+}"))


def list_range_problems(table: TableDefinition) -> list[str]:
    """Return a sentence for the gaps, one for the overlaps and one for the unreachable rows, if `table` has them."""
    min_total, max_total = get_formula_bounds(table.formula)
    gaps: list[tuple[int, int]] = []
    overlaps: list[tuple[int, int]] = []
    covered_total = -MAX_ROLL_TOTAL - 1
    for row in table.rows:
        gap_start, gap_end = max(covered_total + 1, min_total), min(row.low - 1, max_total)
        if gap_start <= gap_end:
            gaps.append((gap_start, gap_end))
        if row.low <= covered_total:
            overlap_end = min(row.high, covered_total)
            if overlaps and row.low <= overlaps[-1][1] + 1:
                overlaps[-1] = overlaps[-1][0], max(overlap_end, overlaps[-1][1])
            else:
                overlaps.append((row.low, overlap_end))
        covered_total = max(covered_total, row.high)
    if covered_total < max_total:
        gaps.append((max(covered_total + 1, min_total), max_total))
    unreachable = sorted({(row.low, row.high) for row in table.rows if row.low > max_total or row.high < min_total})
    messages = (
        (gaps, "Gap: no row covers {}. Such a roll is made again."),
        (overlaps, "Overlap: several rows cover {}. One of them is picked at random."),
        (unreachable, f"Only a modifier to {table.formula} reaches {{}}."),
    )
    return [message.format(_format_ranges(ranges)) for ranges, message in messages if ranges]


def _format_ranges(ranges: list[tuple[int, int]], limit: int = 12) -> str:
    suffix = f" and {len(ranges) - limit} more" if len(ranges) > limit else ""
    return ", ".join(format_range(low, high) for low, high in ranges[:limit]) + suffix
