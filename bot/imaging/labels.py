"""Text labels shared by maps, charts and portraits, and the icon for information hidden from players."""

from functools import cache, lru_cache

from PIL import Image, ImageDraw

from bot.imaging import BONE, Colour, draw_text, truncate_to_width
from bot.imaging.geometry import Point
from bot.imaging.typefaces import Typeface, measure_advance, resolve_text, to_drawable_text

LABEL_FONT_SIZE, LINE_HEIGHT = 27, 30
HIDDEN_COLOUR: Colour = (196, 160, 250)
HIDDEN_ICON_WIDTH = 32


@lru_cache(maxsize=4096)
def _measure_word_advance(word: str, size: int, typeface: Typeface) -> float:
    return measure_advance(f"{word} ", size, typeface)


def measure_text_width(text: str, size: int = LABEL_FONT_SIZE, typeface: Typeface = "label") -> float:
    """Return the width of `text` in pixels at font size `size`."""
    text, typeface = resolve_text(text, typeface)
    total_advance = sum(_measure_word_advance(word, size, typeface) for word in text.split(" "))
    return total_advance - _measure_word_advance("", size, typeface)


def wrap_text(text: str, max_width: float, size: int = LABEL_FONT_SIZE) -> tuple[str, ...]:
    """Return `text` as one line if it fits `max_width`, otherwise as two lines of similar length.

    A line that is still too wide is truncated.
    """
    text = to_drawable_text(text)
    if measure_text_width(text, size) <= max_width:
        return (text,)
    space_indexes = [index for index, character in enumerate(text) if character == " "]
    if not space_indexes:
        return (truncate_to_width(text, max_width, size),)
    split_index = min(space_indexes, key=lambda index: abs(index - len(text) / 2))
    halves = text[:split_index], text[split_index + 1 :]
    return tuple(
        half if measure_text_width(half, size) <= max_width else truncate_to_width(half, max_width, size)
        for half in halves
    )


def strip_parent_name(name: str, parent_name: str) -> str:
    """Return `name` without the prefix `parent_name`, the body that it orbits: "Hesper IV" becomes "IV"."""
    suffix = name.removeprefix(parent_name)
    return (suffix.lstrip(" -") or name) if suffix[:1] in " -" else name


def choose_title_size(text: str, max_width: float, max_size: int) -> int:
    """Return the font size `max_size` if the title `text` fits `max_width` at that size, otherwise 36."""
    return max_size if measure_text_width(text, max_size, "title") <= max_width else 36


@cache
def _render_hidden_icon() -> Image.Image:
    mask = Image.new("L", (104, 88))
    canvas = ImageDraw.Draw(mask)
    canvas.arc((-6, 14, 110, 134), 212, 328, 255, 9)
    canvas.arc((-6, -46, 110, 74), 32, 148, 255, 9)
    canvas.ellipse((38, 30, 66, 58), 255)
    canvas.line((18, 84, 86, 4), 255, 10)
    return mask.reduce(4)


def draw_label(
    image: Image.Image,
    left: float,
    centre_y: float,
    text: str,
    colour: Colour = BONE,
    *,
    hidden: bool = False,
    size: int = LABEL_FONT_SIZE,
) -> float:
    """Draw `text` starting at x = `left`, and return the x coordinate of its end.

    If `hidden`, a crossed-out eye icon precedes the text.
    """
    if hidden:
        image.paste(HIDDEN_COLOUR, (round(left), round(centre_y) - 11), _render_hidden_icon())
        left += HIDDEN_ICON_WIDTH
    # Drawn word by word, because word masks are cached and names share most of their words.
    for word in to_drawable_text(text).split(" "):
        draw_text(image, (left, centre_y), word, size, colour, anchor="lm")
        left += _measure_word_advance(word, size, "label")
    return left - _measure_word_advance("", size, "label")


def draw_centred_label(
    image: Image.Image,
    centre: Point,
    text: str,
    colour: Colour = BONE,
    *,
    hidden: bool = False,
    size: int = LABEL_FONT_SIZE,
) -> None:
    """Draw `text`, with the crossed-out eye icon if `hidden`, centred on `centre`."""
    draw_label(
        image,
        centre[0] - (measure_text_width(text, size) + HIDDEN_ICON_WIDTH * hidden) / 2,
        centre[1],
        text,
        colour,
        hidden=hidden,
        size=size,
    )
