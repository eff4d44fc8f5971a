"""Lays out tables and stat blocks."""

from collections.abc import Sequence
from itertools import accumulate, batched, zip_longest

from bot.export.document import RichText, Span, StatBlock, Table
from bot.export.pdf.boxes import LayoutBox, Rule, keep_together
from bot.export.pdf.styles import BRASS, CELL, LABEL, LIGHT_GREY, NOTE, SCORE, PageGeometry, TextStyle
from bot.export.pdf.text import lay_out_text, measure_width_range
from bot.imaging import Colour

_CELL_GAP, _ROW_PADDING, _SPACE_BEFORE = 8, 2, 6
_MAX_WORD_WIDTH = 70  # a longer word may be broken, so that it does not starve the other columns
_MAX_UNBROKEN_LINE_COUNT = 12
_MAX_NARROW_COLUMN_COUNT = 3
_SCORES_PER_ROW = 9


def lay_out_table(table: Table, geometry: PageGeometry, width: float) -> list[LayoutBox]:
    """Return the boxes of `table` at `width`, or across the page if it has many columns that do not fit in that."""
    header = [(Span(text),) for text in table.headers]
    ranges = [
        [measure_width_range(cell or (), LABEL if index == 0 else CELL) for index, cell in enumerate(column)]
        for column in zip_longest(header, *table.rows)
    ]
    minimums = [min(_MAX_WORD_WIDTH, max(low for low, _ in column)) + _CELL_GAP + 1 for column in ranges]
    maximums = [max(high for _, high in column) + _CELL_GAP + 1 for column in ranges]
    if len(ranges) > _MAX_NARROW_COLUMN_COUNT and sum(maximums) > width:
        width = geometry.body_width
    widths = _distribute_width(minimums, maximums, width + _CELL_GAP)
    header_boxes = _add_bottom_rule(_lay_out_row(header, LABEL, widths), width, BRASS, 0.8)
    header_boxes[0].space_before = _SPACE_BEFORE
    boxes = list(header_boxes)
    for index, row in enumerate(table.rows):
        row_boxes = _add_bottom_rule(_lay_out_row(row, CELL, widths), width, LIGHT_GREY, 0.4)
        if index in {0, len(table.rows) - 1}:
            boxes[-1].keep_with_next = True
        for box in row_boxes:
            box.repeated_header = header_boxes[:_MAX_UNBROKEN_LINE_COUNT]
        boxes += row_boxes
    for box in boxes:
        box.is_wide = width > geometry.column_width
    return boxes


def lay_out_stat_block(block: StatBlock, width: float) -> list[LayoutBox]:
    """Return the scores of `block` as a ruled grid that is `width` wide, followed by its lines."""
    boxes: list[LayoutBox] = []
    for scores in batched(block.scores, _SCORES_PER_ROW, strict=False):
        cell_width, grid = width / len(scores), []
        for style, texts in (
            (LABEL, [score.label for score in scores]),
            (SCORE, [score.value for score in scores]),
            (NOTE, [score.detail for score in scores]),
        ):
            # Shrinking the row keeps a label such as "Manoeuvrability" on one line.
            longest_word = max(measure_width_range((Span(text),), style)[0] for text in texts)
            size = style.size * max(0.6, min(1, (cell_width - 4) / (longest_word + 1)))
            cells = [
                lay_out_text((Span(text),), style._replace(size=size), cell_width - 2, left=left, alignment=0.5)
                for index, text in enumerate(texts)
                if (left := index * cell_width + 1)
            ]
            grid += _merge_cells(cells, style.leading)
        grid = [LayoutBox(2, [Rule(0, 0, width, 0, BRASS, 0.8)], _SPACE_BEFORE), *grid]
        for box in grid[1:]:
            box.elements += [Rule(n * cell_width, 0, 0, box.height, LIGHT_GREY) for n in range(1, len(scores))]
        boxes += _add_bottom_rule(grid, width, BRASS, 0.8)
    keep_together(boxes)
    if boxes and block.lines:
        boxes[-1].keep_with_next = True
    for line in block.lines:
        boxes += lay_out_text(line, CELL._replace(space_before=2.5), width)
    return boxes


def _distribute_width(minimums: Sequence[float], maximums: Sequence[float], total: float) -> list[float]:
    """Return column widths that sum to `total`. Narrow columns get their maximum first, so numbers do not wrap."""
    if sum(maximums) <= total or sum(minimums) >= total:
        weights = maximums if sum(maximums) <= total else minimums
        return [weight * total / sum(weights) for weight in weights]
    widths, spare = list(minimums), total - sum(minimums)
    for rank, index in enumerate(sorted(range(len(widths)), key=lambda index: maximums[index] - minimums[index])):
        extra = min(maximums[index] - minimums[index], spare / (len(widths) - rank))
        widths[index] += extra
        spare -= extra
    return widths


def _lay_out_row(row: Sequence[RichText], style: TextStyle, widths: Sequence[float]) -> list[LayoutBox]:
    cells = [
        lay_out_text(cell, style, width - _CELL_GAP, left=left)
        for cell, width, left in zip(row, widths, accumulate(widths, initial=0.0), strict=False)
    ]
    boxes = _merge_cells(cells, style.leading) or [LayoutBox(style.leading)]
    boxes[0].space_before = _ROW_PADDING
    keep_together(boxes[:_MAX_UNBROKEN_LINE_COUNT])
    return boxes


def _merge_cells(cells: Sequence[Sequence[LayoutBox]], leading: float) -> list[LayoutBox]:
    """Return one box for each line of a row, so that a row taller than a column can be split."""
    return [
        LayoutBox(leading, [element for line in lines if line for element in line.elements])
        for lines in zip_longest(*cells)
    ]


def _add_bottom_rule(boxes: list[LayoutBox], width: float, colour: Colour, thickness: float) -> list[LayoutBox]:
    boxes[-1].height += _ROW_PADDING
    boxes[-1].elements.append(Rule(0, boxes[-1].height, width, 0, colour, thickness))
    return boxes
