"""Draws the print variant of a figure and sizes it for the page."""

import math
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import NamedTemporaryFile

from PIL import Image

from bot.export.document import Figure
from bot.export.pdf.boxes import LayoutBox, Picture
from bot.export.pdf.styles import PageGeometry
from bot.imaging.printing import draw_print_negative, invert_for_print
from bot.ui.image_rendering import draw_on_image_thread

_JPEG_QUALITY = 72
_MAX_PIXELS_PER_POINT = 2.5  # 180 dpi
# The maximum scale in points per pixel, and the maximum height as a fraction of the page's body.
_BOOK_LIMITS = {"star map": (0.45, 0.8), "chart": (0.42, 0.46), "portrait": (0.238, 0.3), "schematic": (0.36, 0.45)}
_HANDOUT_LIMITS = _BOOK_LIMITS | {"chart": (0.45, 0.55), "portrait": (0.45, 0.4)}
_DEFAULT_LIMITS = 0.45, 0.55


def lay_out_figure(figure: Figure, geometry: PageGeometry, image_directory: Path, *, is_featured: bool) -> LayoutBox:
    """Return a box with the image of `figure`, centred, and save the image in `image_directory`.

    `is_featured` is true for the subject of a handout, whose images are larger. Blocks on the image thread.
    """
    negative = draw_on_image_thread(replace(figure.image, draw=partial(draw_print_negative, figure.image.draw)))
    is_wide = figure.kind in {"star map", "chart"} or (is_featured and figure.kind != "portrait")
    max_width = geometry.body_width if is_wide else geometry.column_width
    max_scale, max_height_fraction = (_HANDOUT_LIMITS if is_featured else _BOOK_LIMITS).get(
        figure.kind, _DEFAULT_LIMITS
    )
    scale = min(max_scale, max_width / negative.width, geometry.body_height * max_height_fraction / negative.height)
    width, height = negative.width * scale, negative.height * scale
    max_size = math.ceil(width * _MAX_PIXELS_PER_POINT), math.ceil(height * _MAX_PIXELS_PER_POINT)
    negative.thumbnail(max_size, Image.Resampling.HAMMING)
    with NamedTemporaryFile(suffix=".jpg", dir=image_directory, delete=False) as file:
        invert_for_print(negative).save(file, "JPEG", quality=_JPEG_QUALITY, optimize=True)
    path = Path(file.name)
    has_border = figure.kind == "chart"  # its tints reach the edges
    min_scale = 0.95 if figure.kind == "star map" else 0.7  # the star map has the smallest labels
    picture = Picture((max_width - width) / 2, 0, width, height, path, path.stat().st_size, has_border, min_scale)
    return LayoutBox(
        height + 5, [picture], space_before=7, keep_with_next=figure.kind != "surface map", is_wide=is_wide
    )
