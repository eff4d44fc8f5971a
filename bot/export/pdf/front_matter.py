"""Lays out the cover, the contents list, a handout's title and the running heads."""

import math
from collections.abc import Iterable, Iterator

from bot.export.document import Document, Span
from bot.export.pdf import styles
from bot.export.pdf.boxes import Bookmark, LayoutBox, Page, PlacedBox, Rule
from bot.export.pdf.sections import lay_out_banner
from bot.export.pdf.styles import BOTTOM_MARGIN, SIDE_MARGIN, TOP_MARGIN, PageGeometry, TextStyle
from bot.export.pdf.text import lay_out_text, lay_out_title
from bot.ui import LOCK_EMOJI

_LOCK_LEGEND = f"{LOCK_EMOJI} marks what the players do not know."
_PAGE_NUMBER_WIDTH = 26
_LONG_TITLE_LENGTH = 60


def lay_out_cover(document: Document, volume_label: str, geometry: PageGeometry) -> Page:
    """Return the cover. `volume_label` is blank if there is one volume."""
    frame = LayoutBox(0)
    for inset, thickness in ((34, 1.4), (39, 0.4)):
        width, height = geometry.width - 2 * inset, geometry.height - 2 * inset
        frame.elements += [Rule(inset, y, width, 0, styles.BRASS, thickness) for y in (inset, inset + height)]
        frame.elements += [Rule(x, inset, 0, height, styles.BRASS, thickness) for x in (inset, inset + width)]
    frame.elements += _build_compass_rose(geometry.width / 2, geometry.height * 0.3, 112)
    is_long = len(document.title) > _LONG_TITLE_LENGTH
    lines = (
        ("A gazetteer of", TextStyle(styles.TITLE_FONT, 13, 20, styles.CRIMSON)),
        (document.title, styles.WIDE_TITLE if is_long else styles.COVER_TITLE._replace(space_before=6)),
        (volume_label, TextStyle(styles.TITLE_FONT, 15, 20, styles.CRIMSON, 10)),
        (document.subtitle, TextStyle(styles.REGULAR_FONT, 13, 18, styles.GREY, 12)),
        (document.notice, styles.WARNING._replace(size=11, space_before=36)),
        (_LOCK_LEGEND * document.has_secrets, styles.BODY._replace(colour=styles.GREY)),
    )
    page, y = [PlacedBox(0, 0, frame)], geometry.height * 0.52
    for text, style in lines:
        for box in lay_out_title(text, style, geometry.body_width - 40, alignment=0.5) if text else ():
            page.append(PlacedBox(SIDE_MARGIN + 20, y + box.space_before, box))
            y += box.space_before + box.height
    return page


def _build_compass_rose(centre_x: float, centre_y: float, radius: float) -> Iterator[Rule]:
    def build_line(start: tuple[float, float], end: tuple[float, float], thickness: float) -> Rule:
        """`start` and `end` are a fraction of `radius` and a fraction of a turn."""
        (x, y), (end_x, end_y) = (
            (distance * radius * math.sin(turn * math.tau), -distance * radius * math.cos(turn * math.tau))
            for distance, turn in (start, end)
        )
        return Rule(centre_x + x, centre_y + y, end_x - x, end_y - y, styles.BRASS, thickness)

    for step in range(128):
        for distance, thickness in ((0.74, 0.4), (0.8, 0.4), (0.83, 1.1)):
            yield build_line((distance, step / 128), (distance, (step + 1) / 128), thickness)
        yield build_line((0.74 if step % 4 == 0 else 0.77, step / 128), (0.8, step / 128), 0.4)
    for point in range(8):
        turn, length = point / 8, 0.66 if point % 2 else 1.12
        yield build_line((0, 0), (length, turn), 0.7)
        yield build_line((0, 0), (0.22, turn + 1 / 16), 0.7)
        for side in (-1, 1):
            yield build_line((0.22, turn + side / 16), (length, turn), 0.7)
        for hatch in range(1, 9):
            yield build_line((0.22 * hatch / 9, turn + 1 / 16), (length, turn), 0.3)


def lay_out_handout_title(document: Document, volume_label: str, geometry: PageGeometry) -> list[LayoutBox]:
    """Return the boxes that precede a handout's first section."""
    boxes = lay_out_banner(document.title, geometry)
    subtitle = " · ".join(filter(None, [document.subtitle, volume_label]))
    boxes += lay_out_text((Span(subtitle),), styles.NOTE, geometry.body_width)
    if document.has_secrets:
        boxes += lay_out_text((Span(f"{document.notice} {_LOCK_LEGEND}"),), styles.WARNING, geometry.body_width)
    boxes.append(LayoutBox(5))
    for box in boxes:
        box.is_wide = box.keep_with_next = True
    return boxes


def lay_out_contents(bookmarks: Iterable[tuple[Bookmark, int]], geometry: PageGeometry) -> list[LayoutBox]:
    """Return the contents list of chapters, top-level sections and worlds. Each bookmark has its page number."""
    boxes, width = lay_out_banner("Contents", geometry), geometry.column_width
    boxes[0].bookmarks = [Bookmark("contents", "Contents", 0)]
    for bookmark, page_number in bookmarks:
        if not (entry := bookmark.entry):
            boxes[-1].keep_with_next = boxes[-1].is_wide
            style, indent = styles.MINOR_TITLE._replace(leading=14, space_before=8), 0
        elif bookmark.level is not None and not entry.depth:
            style, indent = styles.BODY._replace(space_before=1), 8
        elif entry.kind == "world" and entry.depth == 1:
            style, indent = styles.NOTE._replace(space_before=0), 18
        else:
            continue
        title_width = width - indent - _PAGE_NUMBER_WIDTH
        lines = lay_out_title(bookmark.title, style, title_width, left=indent, target_id=bookmark.id)
        number_spans = (Span(str(page_number), bold=not entry, target_id=bookmark.id),)
        [number] = lay_out_text(number_spans, style, width, alignment=1)[0].elements
        last_run = lines[-1].elements[-1]
        leader_x = last_run.x + last_run.width + 4
        lines[-1].elements += [Rule(leader_x, number.y, number.x - 4 - leader_x, 0, styles.LIGHT_GREY, 0.3), number]
        lines[-1].keep_with_next = not entry
        boxes += lines
    return boxes


def lay_out_running_heads(document: Document, topic: str, page_number: int, geometry: PageGeometry) -> Page:
    """Return a page's header, which is omitted if `topic` is blank, and its footer."""
    width, footer_y = geometry.body_width, geometry.height - BOTTOM_MARGIN + 16
    notice_style = styles.NOTE._replace(colour=styles.SECRET_VIOLET)
    page = [
        PlacedBox(SIDE_MARGIN, footer_y, box)
        for box in (
            *lay_out_text((Span(document.notice),), notice_style, width),
            *lay_out_text((Span(str(page_number)),), styles.LABEL._replace(size=9), width, alignment=1),
        )
    ]
    if topic:
        title_box = _lay_out_truncated(document.title, styles.MINOR_TITLE._replace(size=8, leading=10.6), width * 0.4)
        topic_box = _lay_out_truncated(topic, styles.NOTE, width * 0.52, alignment=1)
        title_box.elements.append(Rule(0, 13, width, 0, styles.LIGHT_GREY))
        page += [
            PlacedBox(SIDE_MARGIN, TOP_MARGIN - 28, title_box),
            PlacedBox(SIDE_MARGIN + width * 0.48, TOP_MARGIN - 28, topic_box),
        ]
    return page


def _lay_out_truncated(text: str, style: TextStyle, width: float, alignment: float = 0) -> LayoutBox:
    lines = lay_out_title(text, style, width, alignment=alignment)
    while len(lines) > 1:
        text = text[: len(text) * 3 // 4]
        lines = lay_out_title(text.rstrip() + "…", style, width, alignment=alignment)
    return lines[0]
