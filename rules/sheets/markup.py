"""Removing Markdown, BBCode, wiki and HTML markup, and splitting text outside brackets.

Every pattern in this package bounds its repeats or is anchored, so that matching takes linear time.
"""

import html
import re
import unicodedata

from rules.dice import DASH_REPLACEMENTS
from rules.text import sanitize_text

_TRANSLATIONS = str.maketrans(
    DASH_REPLACEMENTS | dict.fromkeys("†‡\u00ad\u200b\ufeff`") | {"×": "x", "’": "'", "\u2028": "\n"}
)
_TAG_NAMES = "b|i|u|s|em|strong|span|font|color|colour|size|url|a|center|spoiler|quote|code|table|tbody|thead|img"
_SUBSTITUTIONS = [
    (re.compile(pattern, re.IGNORECASE | re.MULTILINE), replacement)
    for pattern, replacement in (
        (r"<!--[^<>]{0,200}-->|!\[[^\[\]\n]{0,100}\]\([^()\n]{0,300}\)", ""),
        (r"\[([^\[\]\n]{1,100})\]\([^()\s]{1,300}\)", r"\1"),
        (r"\[\[(?:[^\[\]|\n]{1,100}\|)?([^\[\]|\n]{1,100})\]\]", r"\1"),
        (r"\s{0,9}[\[<]/t[dh][\]>]\s{0,9}", "|"),
        (r"[\[<](?:/?(?:tr|p|div|ul|ol|li|list|h\d)|br ?/?|\*)(?:[= ][^\[\]<>\n]{0,200})?[\]>]", "\n"),
        (rf"[\[<]/?(?:{_TAG_NAMES}|t[dh])(?:[= ][^\[\]<>\n]{{0,200}})?[\]>]", ""),
        (r"^(?:\{\|[^\n]{0,200}|\|[-}])\n|^! |(?<=\|\|)~", ""),
        (r"^ {0,9}={2,6} ?([^=\n]{1,100})={2,6}", r"# \1"),
        (r"^ {0,9}(?:[-*+>] |[•·▪◦] ?)", ""),
        (r"\*|__|'{2,3}", ""),
    )
]
_OPENING_BRACKETS, _CLOSING_BRACKETS = "([", ")]"
_BRACKET_PATTERN = re.compile(r"[(\[][^()\[\]]{0,400}(?:[(\[][^()\[\]]{0,100}[)\]][^()\[\]]{0,200}){0,6}[)\]]")


def normalize_characters(text: str) -> str:
    """Return `text` with plain dashes, spaces and letters, and without footnote marks."""
    return unicodedata.normalize("NFKC", sanitize_text(text)).translate(_TRANSLATIONS)


def strip_markup(text: str) -> str:
    """Return `text` without markup. Table cells are separated by "|", and a heading keeps its "#"."""
    for pattern, replacement in _SUBSTITUTIONS:
        text = pattern.sub(replacement, text)
    # `html.unescape` converts a reference's digits to an integer, which fails for thousands of them.
    return normalize_characters(re.sub(r"&#?\w{1,8};", lambda match: html.unescape(match[0]), text))


def mask_brackets(text: str) -> str:
    """Return `text` with each bracketed passage replaced by as many NUL characters."""
    return _BRACKET_PATTERN.sub(lambda match: "\0" * len(match[0]), text)


def split_outside_brackets(text: str, separator_pattern: str = "[,;•]") -> list[str]:
    """Return the non-blank parts of `text` between the matches of `separator_pattern` that are outside brackets."""
    parts, start = [], 0
    for match in re.finditer(separator_pattern, mask_brackets(text), re.IGNORECASE):
        parts.append(text[start : match.start()])
        start = match.end()
    return [stripped for part in (*parts, text[start:]) if (stripped := part.strip(" .\n"))]


def list_bracket_contents(text: str) -> list[str]:
    """Return the content of each outermost pair of brackets in `text`."""
    return [match[0][1:-1].strip() for match in _BRACKET_PATTERN.finditer(text)]


def has_open_bracket(text: str) -> bool:
    """Return whether `text` opens more brackets than it closes."""
    return sum(map(text.count, _OPENING_BRACKETS)) > sum(map(text.count, _CLOSING_BRACKETS))
