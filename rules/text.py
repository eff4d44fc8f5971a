"""Normalization and validation of text input."""

import re
import unicodedata

from rules.entity import MAX_NAME_LENGTH
from rules.errors import UserError

# Control characters other than tab and line feed, direction overrides and isolates, and lone surrogates.
_UNSAFE_CHARACTERS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_LINE_BREAKS = re.compile("\r\n|[\r\x0b\x0c\x85]")
# Format characters that are part of spelling: the non-joiner (Persian) and the joiner (emoji, Indic).
_JOINERS = frozenset("\u200c\u200d")
# Letters and symbols that have no glyph: the Hangul fillers, the blank Braille pattern and the null notehead.
_BLANK_FILLERS = frozenset("\u115f\u1160\u3164\uffa0\u2800\U0001d159")


def sanitize_text(text: str) -> str:
    """Return `text` with line feeds as its line breaks, and without characters that are unsafe to store or display."""
    return _UNSAFE_CHARACTERS.sub("", _LINE_BREAKS.sub("\n", text))


def sanitize_line(text: str) -> str:
    """Return `text` without line breaks, control characters or direction overrides, or "" if nothing is visible."""
    collapsed = " ".join(text.split())
    sanitized = "".join(
        character
        for character in collapsed
        if character in _JOINERS or unicodedata.category(character) not in ("Cc", "Cf", "Cs")
    )
    return sanitized.strip() if any(map(_is_visible, sanitized)) else ""


def _is_visible(character: str) -> bool:
    """Separators and combining marks, which include the variation selectors, show nothing by themselves."""
    return (
        character not in _JOINERS and character not in _BLANK_FILLERS and unicodedata.category(character)[0] not in "ZM"
    )


def validate_name(text: str, max_length: int = MAX_NAME_LENGTH) -> str:
    """Return `text` sanitized to one line. Raises UserError if it is blank or exceeds `max_length`."""
    if not (name := sanitize_line(text)):
        raise UserError("That name is blank. Type at least one letter.")
    return validate_length(max_length, "name", name)


def validate_length(max_length: int, field_label: str, text: str) -> str:
    """Return `text`, or raise a UserError that names `field_label` if it exceeds `max_length`."""
    if len(text) > max_length:
        raise UserError(f"That {field_label} has {len(text):,} characters. The most is {max_length:,}.")
    return text
