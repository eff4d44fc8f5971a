"""Lays out a document's sections as boxes."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from bot.export.document import (
    Block,
    BulletList,
    Document,
    DocumentSection,
    Figure,
    Heading,
    OutlineEntry,
    Paragraph,
    Span,
    StatBlock,
    Table,
)
from bot.export.pdf import styles
from bot.export.pdf.boxes import Bookmark, LayoutBox, Rule, TextRun, keep_together
from bot.export.pdf.figures import lay_out_figure
from bot.export.pdf.styles import PageGeometry
from bot.export.pdf.tables import lay_out_stat_block, lay_out_table
from bot.export.pdf.text import lay_out_text, lay_out_title
from bot.ui import LOCK_EMOJI

_INDENT = 10
_MAX_SUBTITLE_LINE_COUNT = 3
_MAX_UNBROKEN_HEIGHT = 130  # of a section that is never split between columns


class SectionLayout(NamedTuple):
    """A section's boxes, which start with its title."""

    entry: OutlineEntry
    boxes: list[LayoutBox]


def lay_out_sections(
    document: Document, geometry: PageGeometry, image_directory: Path
) -> Iterator[SectionLayout | None]:
    """Yield the layout of each section of `document`, and None after each block. Images are saved as files."""
    parent_ids = {entry.parent_id for entry in document.outline.values()}
    wide_chapter_titles = {entry.chapter_title for entry in document.outline.values() if entry.depth}
    for chapter in document.iter_chapters():
        for section in chapter.sections:
            entry = document.outline[section.id]
            blocks = [_classify_figure(block, section) for block in section.blocks]
            is_featured = document.is_handout and not entry.depth
            if section.kind == "system" and section.id not in parent_ids and not is_featured:
                blocks = [block for block in blocks if not isinstance(block, Figure)]  # its chart would be empty
            if any(isinstance(block, Figure) for block in blocks):
                wide_chapter_titles.add(chapter.title)
            if entry.depth or entry.title != (document.title if document.is_handout else chapter.title):
                is_wide = not entry.depth and chapter.title in wide_chapter_titles
                boxes = _lay_out_section_title(section, entry.depth, geometry, is_wide=is_wide)
                level: int | None = entry.depth + (not document.is_handout)
            else:  # the chapter's heading or the handout's title already names it
                boxes, level = [LayoutBox(0, keep_with_next=True)], 0 if document.is_handout else None
            boxes[0].bookmarks = [Bookmark(section.id, section.title, level, entry)]
            yield from _append_blocks(boxes, blocks, geometry, image_directory, is_featured=is_featured)
            if sum(box.height for box in boxes) <= _MAX_UNBROKEN_HEIGHT:
                keep_together(boxes)
            if section.id not in parent_ids:
                boxes[-1].keep_with_next = False
            yield SectionLayout(entry, boxes)


def _classify_figure(block: Block, section: DocumentSection) -> Block:
    """Only a system's chart needs the page's width. Any other, such as a colony's history, is sized as a schematic."""
    if isinstance(block, Figure) and block.kind == "chart" and section.kind != "system":
        return replace(block, kind="schematic")
    return block


def lay_out_banner(title: str, geometry: PageGeometry) -> list[LayoutBox]:
    """Return the heading of a chapter or handout, across the page and above a double rule."""
    boxes = lay_out_title(title, styles.CHAPTER_TITLE, geometry.body_width)
    rules = Rule(0, 1, geometry.body_width, 0, styles.BRASS, 1.2), Rule(0, 3.5, geometry.body_width, 0, styles.BRASS)
    boxes.append(LayoutBox(8, list(rules), keep_with_next=True))
    for box in boxes:
        box.is_wide = True
    return boxes


def _lay_out_section_title(
    section: DocumentSection, depth: int, geometry: PageGeometry, *, is_wide: bool
) -> list[LayoutBox]:
    is_major = not depth or section.kind == "world"
    style = styles.WIDE_TITLE if is_wide else styles.COLUMN_TITLE if is_major else styles.MINOR_TITLE
    width = geometry.body_width if is_wide else geometry.column_width
    boxes = lay_out_title(section.title + f" {LOCK_EMOJI}" * section.is_secret, style, width)
    if is_major:
        boxes.append(LayoutBox(3, [Rule(0, 0.5, width, 0, styles.BRASS, 0.8 if is_wide else 0.4)], keep_with_next=True))
    for box in boxes:
        box.is_wide = is_wide
    return boxes


def _append_blocks(
    boxes: list[LayoutBox], blocks: Sequence[Block], geometry: PageGeometry, image_directory: Path, *, is_featured: bool
) -> Generator[None]:
    title_box_count = len(boxes)
    for index, block in enumerate(blocks):
        block_boxes = _lay_out_block(block, geometry, image_directory, is_featured=is_featured)
        if isinstance(block, Paragraph) and block_boxes:
            if block.style == "note":  # it explains the preceding text, or is a subtitle
                block_boxes[-1].keep_with_next = len(boxes) == title_box_count
                boxes[-1].keep_with_next = True
            elif all(span.bold for span in block.spans) and len(block_boxes) == 1:  # it acts as a heading
                block_boxes[0].keep_with_next, block_boxes[0].space_before = True, 6
        elif isinstance(block, Figure) and index == 1 and len(boxes) - title_box_count <= _MAX_SUBTITLE_LINE_COUNT:
            boxes[-1].keep_with_next = True  # the title, a subtitle and the figure open the section together
        boxes += block_boxes
        yield


def _lay_out_block(
    block: Block, geometry: PageGeometry, image_directory: Path, *, is_featured: bool
) -> list[LayoutBox]:
    width = geometry.column_width
    match block:
        case Heading(text):
            return lay_out_title(text, styles.SUBHEADING, width)
        case Paragraph(spans, "quote"):
            boxes = lay_out_text(spans, styles.QUOTE, width - _INDENT, left=_INDENT)
            for box in boxes:
                box.elements.append(Rule(2, 0, 0, box.height, styles.BRASS, 1))
            return boxes
        case Paragraph(spans, style):
            return lay_out_text(spans, styles.NOTE if style == "note" else styles.BODY, width)
        case BulletList(items):
            return [box for item in items for box in _lay_out_list_item(item, width)]
        case Table():
            return lay_out_table(block, geometry, width)
        case StatBlock():
            return lay_out_stat_block(block, width)
        case Figure():
            return [lay_out_figure(block, geometry, image_directory, is_featured=is_featured)]


def _lay_out_list_item(spans: tuple[Span, ...], width: float) -> list[LayoutBox]:
    boxes = lay_out_text(spans, styles.BODY._replace(space_before=1.8), width - _INDENT, left=_INDENT)
    if boxes:
        baseline = boxes[0].elements[0].y
        boxes[0].elements.insert(0, TextRun(1, baseline, 4, "•", styles.REGULAR_FONT, styles.BODY.size, styles.BRASS))
    return boxes
