"""The bundled fonts, and the reduction of any text to characters that they have glyphs for."""

import re
import unicodedata
from functools import cache, lru_cache
from importlib.resources import files
from typing import Literal

from PIL import ImageFont

type Typeface = Literal["title", "label"]

OMISSION_MARK = "[…]"  # replaces words that have no glyphs; the message's text has the real name

_FONT_FILES = {"title": "Cinzel-Bold.ttf", "label": "FiraSansCondensed-Medium.ttf"}
_PROBE_FONT_SIZE = 24
_NONCHARACTER = "\uffff"  # no font maps it, so it renders as the missing-glyph box
_NONCHARACTER_RUN = re.compile(f"{_NONCHARACTER}(?: *{_NONCHARACTER})*")


@cache
def load_font(size: int, typeface: Typeface = "label") -> ImageFont.FreeTypeFont:
    """Return the bundled font of `typeface` at `size` pixels."""
    path = files("bot.imaging") / "fonts" / _FONT_FILES[typeface]
    return ImageFont.truetype(str(path), size, layout_engine=ImageFont.Layout.BASIC)


@lru_cache(maxsize=4096)
def _measure_character_advance(character: str, size: int, typeface: Typeface) -> int:
    return round(load_font(size, typeface).getlength(character))


def measure_advance(text: str, size: int, typeface: Typeface) -> int:
    """Return the advance width of the drawable `text` in pixels. Text is drawn without kerning, so it is a sum."""
    return sum(_measure_character_advance(character, size, typeface) for character in text)


@lru_cache(maxsize=4096)
def _render_probe(character: str, typeface: Typeface) -> bytes:
    return bytes(load_font(_PROBE_FONT_SIZE, typeface).getmask(character))


def _has_glyphs(text: str, typeface: Typeface) -> bool:
    # Pillow does not expose a font's character map, so compare each rendering with the missing-glyph box.
    missing_glyph = _render_probe(_NONCHARACTER, typeface)
    return all(_render_probe(character, typeface) != missing_glyph for character in text)


def _substitute_character(character: str) -> str:
    """Return the label font's equivalent of `character`, else `_NONCHARACTER` for a letter or digit, else ""."""
    if character.isspace():
        return " "
    if unicodedata.category(character) == "Cf":  # invisible formatting, such as a joiner or a direction mark
        return ""
    if _has_glyphs(character, "label"):
        return character
    # Decomposition maps full-width, mathematical and unusually accented letters to plain ones.
    base_text = "".join(part for part in unicodedata.normalize("NFKD", character) if not unicodedata.combining(part))
    if base_text.strip() and _has_glyphs(base_text, "label"):
        return base_text
    return _NONCHARACTER if character.isalnum() else ""


@lru_cache(maxsize=1024)
def _resolve_unicode_text(text: str, typeface: Typeface) -> tuple[str, Typeface]:
    text = unicodedata.normalize("NFC", text)
    drawable_text = "".join(map(_substitute_character, text))
    if drawable_text != text:
        drawable_text = _NONCHARACTER_RUN.sub(OMISSION_MARK, " ".join(drawable_text.split())) or OMISSION_MARK
    return drawable_text, typeface if _has_glyphs(drawable_text, typeface) else "label"


def resolve_text(text: str, typeface: Typeface = "label") -> tuple[str, Typeface]:
    """Return `text` reduced to drawable characters, and `typeface` if it has all of them, otherwise "label".

    Symbols without a glyph are removed. `OMISSION_MARK` replaces each run of letters without glyphs, and a text
    of which nothing remains.
    """
    if text.isascii() and text.isprintable():
        return text, typeface
    return _resolve_unicode_text(text, typeface)


def to_drawable_text(text: str) -> str:
    """Return the text that `resolve_text` gives for a label."""
    return resolve_text(text)[0]
