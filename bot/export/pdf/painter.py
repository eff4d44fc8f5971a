"""Draws laid-out pages with ReportLab."""

import hashlib
import io
from collections.abc import Generator, Sequence
from pathlib import Path

from reportlab import rl_config
from reportlab.pdfgen.canvas import Canvas

from bot.export.document import Document
from bot.export.pdf.boxes import Page, Picture, Rule, TextRun
from bot.export.pdf.styles import BLACK, LIGHT_GREY, LINK_BLUE, REGULAR_FONT, PageGeometry, load_font
from bot.export.pdf.symbols import SYMBOL_FONT, draw_symbol
from bot.imaging import Colour

rl_config.useA85 = 0  # ASCII85 makes streams a quarter larger


def paint_pages(
    document: Document, title: str, pages: Sequence[Page], geometry: PageGeometry
) -> Generator[None, None, bytes]:
    """Return a PDF file of `pages`, yielding after each. A link whose target is not in `pages` is plain text."""
    size, font_name = (
        (geometry.width * geometry.zoom, geometry.height * geometry.zoom),
        load_font(REGULAR_FONT).fontName,
    )
    canvas = Canvas(
        io.BytesIO(),
        size,
        pageCompression=1,
        invariant=1,  # a fixed date and id, so that equal documents give equal files
        initialFontName=font_name,  # type: ignore[arg-type]  # the stub declares a number
        lang="en-GB",
    )
    canvas.setTitle(title)
    canvas.setSubject(document.notice)
    canvas.setAuthor("")
    canvas.setCreator("Voidfarer")
    if not document.is_handout:
        canvas.showOutline()
    painter = _PagePainter(canvas, pages, geometry)
    for page in pages:
        painter.paint_page(page)
        yield
    content: bytes = canvas.getpdfdata()  # type: ignore[no-untyped-call]
    return content


def _to_fractions(colour: Colour) -> tuple[float, float, float]:
    return colour[0] / 255, colour[1] / 255, colour[2] / 255


class _ImageFile:
    """ReportLab names an image after `str` of its path. A temporary path would make each export's bytes differ."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def __fspath__(self) -> str:
        return str(self._path)

    def __str__(self) -> str:
        return hashlib.sha256(self._path.read_bytes()).hexdigest()


class _PagePainter:
    def __init__(self, canvas: Canvas, pages: Sequence[Page], geometry: PageGeometry) -> None:
        self._canvas, self._page_height, self._zoom = canvas, geometry.height, geometry.zoom
        bookmark_ids = (bookmark.id for page in pages for _, _, box in page for bookmark in box.bookmarks)
        self._destination_names = {bookmark_id: f"d{index}" for index, bookmark_id in enumerate(bookmark_ids)}
        self._open_levels: list[int] = []  # of the latest bookmark and its ancestors

    def paint_page(self, page: Page) -> None:
        canvas = self._canvas
        canvas.scale(self._zoom, self._zoom)
        text = canvas.beginText()
        font: tuple[str, float] | None = None
        colour: Colour | None = None
        for left, top, box in page:
            for bookmark in box.bookmarks:
                name = self._destination_names[bookmark.id]
                canvas.bookmarkPage(name, "XYZ", left=left - 8, top=(self._page_height - top + 8) * self._zoom)
                if bookmark.level is not None:
                    self._add_outline_entry(bookmark.title, name, bookmark.level)
            for element in box.elements:
                x, y = round(left + element.x, 2), round(self._page_height - top - element.y, 2)
                match element:
                    case TextRun() if element.font == SYMBOL_FONT:
                        draw_symbol(canvas, element.text, x, y, element.size)
                    case TextRun():
                        is_link = self._add_link(element, x, y)
                        run_colour = LINK_BLUE if is_link and element.colour == BLACK else element.colour
                        if font != (element.font, element.size):
                            text.setFont(*(font := (element.font, element.size)))
                        if colour != run_colour:
                            text.setFillColorRGB(*_to_fractions(colour := run_colour))
                        text.setTextOrigin(x, y)
                        text.textLine(element.text)
                    case Rule():
                        canvas.setStrokeColorRGB(*_to_fractions(element.colour))
                        canvas.setLineWidth(element.thickness)
                        canvas.line(x, y, x + element.width, y - element.height)
                    case Picture():
                        canvas.drawImage(_ImageFile(element.path), x, y - element.height, element.width, element.height)
                        if element.has_border:
                            canvas.setStrokeColorRGB(*_to_fractions(LIGHT_GREY))
                            canvas.setLineWidth(0.4)
                            canvas.rect(x, y - element.height, element.width, element.height)
        canvas.drawText(text)
        canvas.showPage()

    def _add_link(self, run: TextRun, x: float, y: float) -> bool:
        """Make `run` a link if its target is in this file, and return whether it is."""
        if name := self._destination_names.get(run.target_id):
            self._canvas.linkRect("", name, (x, y - run.size * 0.25, x + run.width, y + run.size * 0.85), relative=1)
        return bool(name)

    def _add_outline_entry(self, title: str, destination_name: str, level: int) -> None:
        """ReportLab rejects a skipped level, which occurs when a section's parent is in an earlier volume."""
        self._open_levels = [*(open_level for open_level in self._open_levels if open_level < level), level]
        self._canvas.addOutlineEntry(title or " ", destination_name, len(self._open_levels) - 1, closed=True)
