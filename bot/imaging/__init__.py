"""The palette, text drawing and starfield background shared by all images.

Images are 960 to 1200 pixels wide and shown at about a third of that on a phone, so the minimum font size is 26.
"""

from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from bot.imaging.geometry import Point
from bot.imaging.printing import SCREEN_BACKGROUND, is_printing
from bot.imaging.typefaces import Typeface, load_font, measure_advance, resolve_text

type Colour = tuple[int, int, int]

INK: Colour = SCREEN_BACKGROUND
PANEL: Colour = (24, 28, 42)
LINE: Colour = (66, 74, 98)
MUTED: Colour = (150, 158, 180)
BONE: Colour = (234, 227, 208)
GOLD: Colour = (214, 174, 86)
BLUE: Colour = (96, 178, 230)
VIOLET: Colour = (170, 112, 240)
GREEN: Colour = (92, 196, 146)
RED: Colour = (226, 84, 96)

_FIRST_STAR_INDEX = 128  # in the starfield palette
_MAX_IMAGE_SIZE = 1600, 2400  # the largest sector map


def truncate_to_width(text: str, max_width: float, size: int, typeface: Typeface = "label") -> str:
    """Return the drawable form of `text`, truncated with an ellipsis if it is wider than `max_width` pixels."""
    text, typeface = resolve_text(text, typeface)
    while (text_width := measure_advance(text, size, typeface)) > max_width and len(text) > 2:
        text = text[: min(len(text) - 2, int(len(text) * max_width / text_width))].rstrip() + "…"
    return text


@lru_cache(maxsize=2048)
def _render_glyph(
    character: str, size: int, typeface: Typeface, vertical_anchor: str
) -> tuple[Image.Image, int, int, int]:
    """Return the mask of `character`, its x and y offsets from the origin, and its advance width."""
    loaded_font = load_font(size, typeface)
    left, top, right, bottom = map(int, loaded_font.getbbox(character, anchor=f"l{vertical_anchor}"))
    mask = Image.new("L", (right - left, bottom - top))
    ImageDraw.Draw(mask).text((-left, -top), character, 255, loaded_font, f"l{vertical_anchor}")
    return mask, left, top, measure_advance(character, size, typeface)


@lru_cache(maxsize=512)
def _render_text_mask(text: str, size: int, typeface: Typeface, anchor: str) -> tuple[Image.Image, int, int]:
    """Return the mask of `text` and its x and y offsets from `anchor`.

    It is composed from cached glyphs, because FreeType takes 0.5 ms per word. These layouts have no kerning.
    """
    cursor_x, glyphs = 0, []
    for character in text or " ":
        glyph_mask, x, y, advance = _render_glyph(character, size, typeface, anchor[1])
        glyphs.append((glyph_mask, cursor_x + x, y))
        cursor_x += advance
    left, right = min(x for _, x, _ in glyphs), max(x + glyph_mask.width for glyph_mask, x, _ in glyphs)
    top, bottom = min(y for _, _, y in glyphs), max(y + glyph_mask.height for glyph_mask, _, y in glyphs)
    mask = Image.new("L", (right - left, bottom - top))
    for glyph_mask, x, y in glyphs:
        mask.paste(255, (x - left, y - top), glyph_mask)
    return mask, left - {"l": 0, "m": (cursor_x + 1) // 2, "r": cursor_x}[anchor[0]], top


def draw_text(
    image: Image.Image,
    position: Point,
    text: str,
    size: int = 28,
    colour: Colour = BONE,
    *,
    typeface: Typeface = "label",
    anchor: str = "mm",
    max_width: float | None = None,
) -> None:
    """Draw one line of `text` on `image` at `position`, truncated to `max_width` if that is given.

    `anchor` is any Pillow text anchor except the top and bottom ones. `resolve_text` handles missing glyphs.
    """
    text, typeface = resolve_text(text, typeface)
    if max_width is not None:
        text = truncate_to_width(text, max_width, size, typeface)
    mask, left, top = _render_text_mask(text, size, typeface, anchor)
    image.paste(colour, (round(position[0]) + left, round(position[1]) + top), mask)


def blend_colours(start: Colour, end: Colour, fraction: float) -> Colour:
    """Interpolate linearly from `start`, at `fraction` 0, to `end`, at 1."""
    red, green, blue = (round(x + (y - x) * fraction) for x, y in zip(start, end, strict=True))
    return red, green, blue


def create_starfield(width: int, height: int, tint: Colour = BLUE) -> Image.Image:
    """Return a new RGB image of stars with a faint nebula coloured `tint`. In print mode it is blank."""
    if is_printing():
        return Image.new("RGB", (width, height), INK)
    image = _render_starfield_indexes().crop((0, 0, width, height))
    image.putpalette(_build_starfield_palette(tint))
    return image.convert("RGB")


@lru_cache(maxsize=8)
def list_background_stars(width: int, height: int) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.uint8]]:
    """Return the rows, columns and colours of the stars that `create_starfield` draws at this size."""
    indexes = np.asarray(_render_starfield_indexes().crop((0, 0, width, height)))
    rows, columns = np.nonzero(indexes >= _FIRST_STAR_INDEX)
    palette = np.frombuffer(_build_starfield_palette(INK), np.uint8).reshape(-1, 3)
    return rows, columns, palette[indexes[rows, columns]]


@lru_cache(maxsize=64)
def _build_starfield_palette(tint: Colour) -> bytes:
    nebula = [blend_colours(INK, tint, level / 255) for level in range(_FIRST_STAR_INDEX)]
    stars = [blend_colours(PANEL, BONE, 0.15 + 0.7 * level / _FIRST_STAR_INDEX) for level in range(_FIRST_STAR_INDEX)]
    return bytes(channel for colour in nebula + stars for channel in colour)


@cache
def _render_starfield_indexes() -> Image.Image:
    """Return the starfield as one palette index per pixel. It is shared by every size and tint."""
    rng, (width, height) = np.random.default_rng(40_816), _MAX_IMAGE_SIZE
    noise_size = (width // 8, height // 8)
    noise = sum(
        np.asarray(
            Image.fromarray(rng.random((cells * 3, cells * 3), np.float32)).resize(noise_size, Image.Resampling.BICUBIC)
        )
        / cells
        for cells in (2, 4, 8, 16)
    )
    mask = Image.fromarray((np.clip(noise - 0.35, 0, 1) * 110).astype(np.uint8))
    image = mask.resize((width, height), Image.Resampling.BILINEAR)
    canvas = ImageDraw.Draw(image)
    for x, y, brightness in rng.random((width * height // 2600, 3)).tolist():
        left, top, size = int(x * width), int(y * height), int(brightness > 0.9)
        canvas.rectangle((left, top, left + size, top + size), int(_FIRST_STAR_INDEX * (1 + brightness**3)))
    return image
