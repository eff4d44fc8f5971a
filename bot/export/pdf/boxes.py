"""The display list that layout produces and the painter draws. The y axis points down."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from bot.export.document import OutlineEntry
from bot.imaging import Colour


class TextRun(NamedTuple):
    """Text in one font, whose baseline starts at (`x`, `y`). A `target_id` makes it a link."""

    x: float
    y: float
    width: float
    text: str
    font: str  # or SYMBOL_FONT
    size: float
    colour: Colour
    target_id: str = ""


class Rule(NamedTuple):
    """A straight line from (`x`, `y`) to (`x` + `width`, `y` + `height`)."""

    x: float
    y: float
    width: float
    height: float
    colour: Colour
    thickness: float = 0.4


class Picture(NamedTuple):
    """A JPEG image whose top left corner is at (`x`, `y`)."""

    x: float
    y: float
    width: float
    height: float
    path: Path  # ReportLab would decode an image in memory to hash it, and keep the pixels until a garbage collection
    file_bytes: int
    has_border: bool
    min_scale: float  # to which it may shrink, to avoid a gap at the foot of a page


class Bookmark(NamedTuple):
    """A link destination. `level` is 0 for a chapter, or None to leave it out of the bookmarks."""

    id: str
    title: str
    level: int | None
    entry: OutlineEntry | None = None


type Element = TextRun | Rule | Picture


@dataclass(slots=True)
class LayoutBox:
    """An indivisible horizontal strip of a column or, if `is_wide`, of the page."""

    height: float
    elements: list[Element] = field(default_factory=list)
    space_before: float = 0  # dropped at the top of a column
    keep_with_next: bool = False
    is_wide: bool = False
    bookmarks: Sequence[Bookmark] = ()
    repeated_header: Sequence[LayoutBox] = ()  # precedes the box at the top of a column


class PlacedBox(NamedTuple):
    """A box and the position of its top left corner on the page."""

    x: float
    y: float
    box: LayoutBox


type Page = list[PlacedBox]


def keep_together(boxes: Sequence[LayoutBox]) -> None:
    """Prevent a column break between any two of `boxes`."""
    for box in boxes[:-1]:
        box.keep_with_next = True


def estimate_file_bytes(boxes: Sequence[LayoutBox]) -> int:
    """Return approximately how many bytes `boxes` add to a file."""
    byte_count = 0
    for box in boxes:
        byte_count += 15 + 400 * len(box.bookmarks)
        for element in box.elements:
            if isinstance(element, Picture):
                byte_count += element.file_bytes + 400
            elif isinstance(element, TextRun):
                byte_count += 15 + len(element.text) // 2 + 200 * bool(element.target_id)
    return byte_count
