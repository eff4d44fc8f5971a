"""The fonts, colours and page geometry of the PDF format. Lengths are in points."""

from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from reportlab.lib import pagesizes
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

from bot.imaging import Colour

TITLE_FONT, REGULAR_FONT = "Cinzel-Bold", "FiraSansCondensed-Regular"
BOLD_FONT, ITALIC_FONT = "FiraSansCondensed-SemiBold", "FiraSansCondensed-Italic"

BLACK: Colour = (24, 24, 30)
GREY: Colour = (92, 96, 110)
LIGHT_GREY: Colour = (200, 200, 206)
BRASS: Colour = (150, 110, 30)
DARK_BRASS: Colour = (116, 80, 14)
CRIMSON: Colour = (124, 28, 36)
LINK_BLUE: Colour = (24, 68, 128)
SECRET_VIOLET: Colour = (108, 64, 170)

SIDE_MARGIN, TOP_MARGIN, BOTTOM_MARGIN, GUTTER = 48, 64, 58, 20
PAPER_SIZES = {"a4": pagesizes.A4, "letter": pagesizes.LETTER}


class TextStyle(NamedTuple):
    """The appearance of a paragraph. A span's emphasis overrides `font`."""

    font: str
    size: float
    leading: float
    colour: Colour = BLACK
    space_before: float = 0


BODY = TextStyle(REGULAR_FONT, 9.5, 12.4, BLACK, 3.5)
NOTE = TextStyle(REGULAR_FONT, 8.3, 10.6, GREY, 1)
QUOTE = TextStyle(ITALIC_FONT, 9.5, 12.4, BLACK, 4)
CELL = TextStyle(REGULAR_FONT, 8.6, 11)
LABEL = TextStyle(BOLD_FONT, 8, 11, CRIMSON)
SCORE = TextStyle(BOLD_FONT, 11, 14)
SUBHEADING = TextStyle(BOLD_FONT, 10, 13, DARK_BRASS, 6)
WARNING = TextStyle(BOLD_FONT, 9.5, 13, SECRET_VIOLET, 3)
COVER_TITLE = TextStyle(TITLE_FONT, 34, 42)
CHAPTER_TITLE = TextStyle(TITLE_FONT, 22, 28, CRIMSON, 28)
WIDE_TITLE = TextStyle(TITLE_FONT, 17, 22, BLACK, 20)
COLUMN_TITLE = TextStyle(TITLE_FONT, 12, 15.5, BLACK, 14)
MINOR_TITLE = TextStyle(TITLE_FONT, 10.5, 13, CRIMSON, 12)


@dataclass(frozen=True, slots=True)
class PageGeometry:
    """A page with one or two columns inside its margins. The paper is `zoom` times its size."""

    width: float
    height: float
    column_count: int = 2
    zoom: float = 1

    @property
    def body_width(self) -> float:
        return self.width - 2 * SIDE_MARGIN

    @property
    def body_height(self) -> float:
        return self.height - TOP_MARGIN - BOTTOM_MARGIN

    @property
    def column_width(self) -> float:
        return (self.body_width + GUTTER) / self.column_count - GUTTER


@cache
def load_font(name: str) -> TTFont:
    """Return the bundled font `name`, and register it with ReportLab."""
    font = TTFont(name, str(files("bot.imaging") / "fonts" / f"{name}.ttf"))
    pdfmetrics.registerFont(font)
    return font


def has_glyphs(text: str, font: str) -> bool:
    """Return whether the bundled font named `font` has a glyph for every character of `text`."""
    return all(map(load_font(font).face.charToGlyph.get, map(ord, text)))


@lru_cache(maxsize=4096)
def measure_text(text: str, font: str) -> float:
    """Return the width of `text` in the bundled font named `font`, at size 1."""
    return load_font(font).stringWidth(text, 1)
