"""Places boxes on pages of two columns. The columns are balanced above each wide box and on the last page."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from bot.export.pdf.boxes import LayoutBox, Page, Picture, PlacedBox
from bot.export.pdf.styles import GUTTER, SIDE_MARGIN, TOP_MARGIN, PageGeometry

_MID_SECTION_PENALTY = 60  # how much taller balanced columns may be, so that the second starts with a title
_SECOND_COLUMN_PENALTY = 25  # keeps a few lines in one column
_HEADER_ALLOWANCE = 40  # for a table header that is repeated above a group

type _Group = list[LayoutBox]  # has no column break inside


def paginate_boxes(boxes: Iterable[LayoutBox], geometry: PageGeometry) -> Iterator[Page]:
    """Yield the pages that hold `boxes`."""
    paginator = _Paginator(geometry)
    for group in _group_boxes(boxes, geometry.body_height - _HEADER_ALLOWANCE):
        yield from paginator.add_group(group)
    paginator.balance_columns()
    if paginator.page:
        yield paginator.page


def _group_boxes(boxes: Iterable[LayoutBox], max_height: float) -> Iterator[_Group]:
    """Yield the runs of boxes that are kept together, splitting any that is taller than `max_height`."""
    group: _Group = []
    height = 0.0
    for box in boxes:
        if group and (not group[-1].keep_with_next or height + box.space_before + box.height > max_height):
            yield group
            group, height = [], 0
        group.append(box)
        height += box.space_before + box.height
    if group:
        yield group


def _measure_boxes(boxes: Sequence[LayoutBox]) -> float:
    return sum(box.space_before + box.height for box in boxes)


def _measure_top_adjustment(group: _Group) -> float:
    """Return the change in the height of `group` when it starts a column."""
    header = group[0].repeated_header
    return _measure_boxes(header) - (header or group)[0].space_before


def _shrink_picture(group: _Group, excess_height: float) -> _Group | None:
    """Return `group` made `excess_height` shorter by scaling its wide picture, or None if that would be too small."""
    for index, box in enumerate(group):
        if box.is_wide and box.elements and isinstance(picture := box.elements[0], Picture):
            scale = 1 - excess_height / picture.height
            if scale >= picture.min_scale:
                width, height = picture.width * scale, picture.height * scale
                picture = picture._replace(x=picture.x + (picture.width - width) / 2, width=width, height=height)
                shrunk_box = replace(box, height=box.height - excess_height, elements=[picture])
                return [*group[:index], shrunk_box, *group[index + 1 :]]
    return None


class _Paginator:
    def __init__(self, geometry: PageGeometry) -> None:
        self._geometry = geometry
        self.page: Page = []
        self._used_height = 0.0  # by the boxes in `page`
        self._columns: list[list[_Group]] = [[]]  # not yet placed
        self._column_height = 0.0  # of the last of `_columns`

    def add_group(self, group: _Group) -> Iterator[Page]:
        """Add `group`, and yield the current page if it does not fit there."""
        wide_count = max((index + 1 for index, box in enumerate(group) if box.is_wide), default=0)
        if self._geometry.column_count == 1:
            wide_count = len(group)
        if wide_count:
            self.balance_columns()
            excess_height = self._used_height + _measure_boxes(group) - self._geometry.body_height
            if self.page and excess_height > 0:
                if shrunk_group := _shrink_picture(group, excess_height):
                    group = shrunk_group
                else:
                    yield self._finish_page()
            self._used_height = self._place_boxes(group[:wide_count], 0, is_column_top=not self.page)
            group = group[wide_count:]
        if not group:
            return
        height, top_height = _measure_boxes(group), _measure_boxes(group) + _measure_top_adjustment(group)
        free_height = self._geometry.body_height - self._used_height - self._get_top_space(group)
        if self._columns[-1] and self._column_height + height <= free_height:
            self._columns[-1].append(group)
            self._column_height += height
            return
        if self._columns[-1] and len(self._columns) == 1 and top_height <= free_height:
            self._columns.append([])
        elif self._columns[-1] or (self.page and top_height > free_height):
            yield self._finish_page()
        self._columns[-1].append(group)
        self._column_height = top_height

    def balance_columns(self) -> None:
        """Place the pending groups in two columns of similar height."""
        groups = [group for column in self._columns for group in column]
        if not groups:
            return
        free_height = self._geometry.body_height - self._used_height - self._get_top_space(groups[0])
        heights = [_measure_boxes(group) for group in groups]
        costs = {}
        for index in range(1, len(groups) + 1):
            height, penalty = sum(heights[:index]) + _measure_top_adjustment(groups[0]), 0
            if index < len(groups):
                height = max(height, sum(heights[index:]) + _measure_top_adjustment(groups[index]))
                penalty = _SECOND_COLUMN_PENALTY + _MID_SECTION_PENALTY * (not groups[index][0].bookmarks)
            if height <= free_height:
                costs[index] = height + penalty
        if costs:
            split_index = min(reversed(costs), key=costs.__getitem__)
            self._columns = [groups[:split_index], groups[split_index:]]
        self._place_columns()

    def _get_top_space(self, next_group: _Group) -> float:
        """Return the gap above the pending columns, which start with `next_group` if they are empty."""
        first_group = self._columns[0][0] if self._columns[0] else next_group
        return min(first_group[0].space_before, 6) if self.page else 0

    def _place_columns(self) -> None:
        if self._columns[0]:
            self._used_height += self._get_top_space(self._columns[0][0])
            self._used_height = max(
                self._place_boxes([box for group in column for box in group], index, is_column_top=True)
                for index, column in enumerate(self._columns)
                if column
            )
        self._columns, self._column_height = [[]], 0

    def _place_boxes(self, boxes: Sequence[LayoutBox], column_index: int, *, is_column_top: bool) -> float:
        """Place `boxes` below the used part of the page, and return the height that is then used."""
        x, y = SIDE_MARGIN + column_index * (self._geometry.column_width + GUTTER), self._used_height
        if is_column_top:
            boxes = [*boxes[0].repeated_header, *boxes]
            y -= boxes[0].space_before
        for box in boxes:
            self.page.append(PlacedBox(x, TOP_MARGIN + y + box.space_before, box))
            y += box.space_before + box.height
        return y

    def _finish_page(self) -> Page:
        self._place_columns()
        page, self.page, self._used_height = self.page, [], 0
        return page
