"""Vector drawings of the symbols that carry meaning in screen text, and that the bundled fonts have no glyph for."""

from reportlab.pdfgen.canvas import Canvas

from bot.export.pdf.styles import BLACK, BRASS, CRIMSON, GREY, LINK_BLUE, SECRET_VIOLET
from bot.imaging import Colour

SYMBOL_FONT = "symbol"
SYMBOL_WIDTH = 0.8  # of the font size

# Outlines are in hundredths of the font size, from the left end of the baseline, with the y axis up.
type _Polygon = tuple[tuple[float, float], ...]
type _Disc = tuple[float, float, float]

_GREEN: Colour = (36, 120, 76)
_GAUGE_CELL = ((2, 10), (62, 10), (76, 56), (16, 56))
_SQUARE = ((8, 2), (70, 2), (70, 64), (8, 64))
_STEM = ((26, -2), (54, -2), (40, 30))
_CHECK_MARK = ((4, 32), (30, 0), (76, 62), (66, 70), (29, 22), (14, 41))
_DISC_COLOURS = {
    "⚫": BLACK, "🔴": CRIMSON, "🔵": LINK_BLUE, "🟢": _GREEN, "🟡": (222, 184, 40), "🟠": (222, 124, 30),
    "🟣": SECRET_VIOLET, "🟤": (120, 80, 50),
}  # fmt: skip

# Each symbol's colour, polygons and discs.
_FILLED: dict[str, tuple[Colour, tuple[_Polygon, ...], tuple[_Disc, ...]]] = {
    "🔒": (SECRET_VIOLET, (((12, 0), (68, 0), (68, 42), (12, 42)),), ()),
    "▰": (BRASS, (_GAUGE_CELL,), ()),
    "▶": (BLACK, (((14, 2), (70, 33), (14, 64)),), ()),
    "⚠": (CRIMSON, (((36, 22), (44, 22), (45, 48), (35, 48)),), ((40, 12, 5),)),
    "♦": (CRIMSON, (((40, -2), (70, 35), (40, 72), (10, 35)),), ()),
    "♥": (CRIMSON, (((40, -2), (72, 40), (40, 52), (8, 40)),), ((23, 50, 18), (57, 50, 18))),
    "♠": (BLACK, (((40, 74), (70, 38), (40, 26), (10, 38)), _STEM), ((23, 28, 16), (57, 28, 16))),
    "♣": (BLACK, (_STEM,), ((40, 55, 17), (22, 28, 17), (58, 28, 17), (40, 34, 9))),
    **dict.fromkeys("✅✔✓☑", (_GREEN, (_CHECK_MARK,), ())),
    **{symbol: (colour, (), ((40, 33, 28),)) for symbol, colour in _DISC_COLOURS.items()},
}
_STROKED: dict[str, tuple[Colour, tuple[_Polygon, ...], tuple[_Disc, ...]]] = {
    "🔒": (SECRET_VIOLET, (), ((40, 50, 17),)),
    "▱": (BRASS, (_GAUGE_CELL,), ()),
    "⚠": (CRIMSON, (((4, 0), (76, 0), (40, 72)),), ()),
    **dict.fromkeys("◻☐", (GREY, (_SQUARE,), ())),
    **dict.fromkeys("⚪⭕", (GREY, (), ((40, 33, 26),))),
}
SYMBOLS = "".join(_FILLED | _STROKED)


def draw_symbol(canvas: Canvas, symbol: str, x: float, y: float, size: float) -> None:
    """Draw `symbol`, which is one of SYMBOLS, with its baseline starting at the canvas position (`x`, `y`)."""
    form_name = f"symbol{ord(symbol)}"
    if not canvas.hasForm(form_name):
        canvas.beginForm(form_name, -10, -10, 100, 100)
        _draw_outlines(canvas, symbol)
        canvas.endForm()
    canvas.saveState()
    canvas.transform(size / 100, 0, 0, size / 100, x, y)
    canvas.doForm(form_name)
    canvas.restoreState()


def _draw_outlines(canvas: Canvas, symbol: str) -> None:
    canvas.setLineWidth(7)
    for is_filled, drawings in ((True, _FILLED), (False, _STROKED)):
        colour, polygons, discs = drawings.get(symbol, (BLACK, (), ()))
        red, green, blue = (channel / 255 for channel in colour)
        canvas.setFillColorRGB(red, green, blue)
        canvas.setStrokeColorRGB(red, green, blue)
        for first_point, *points in polygons:
            path = canvas.beginPath()
            path.moveTo(*first_point)
            for point in points:
                path.lineTo(*point)
            path.close()
            canvas.drawPath(path, stroke=not is_filled, fill=is_filled)
        for disc in discs:
            canvas.circle(*disc, stroke=not is_filled, fill=is_filled)
