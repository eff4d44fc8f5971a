"""Breaks rich text into lines. Text never passes through ReportLab's paragraph markup, so it needs no escaping."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bot.export.document import RichText, Span
from bot.export.pdf.boxes import LayoutBox, TextRun, keep_together
from bot.export.pdf.styles import BOLD_FONT, ITALIC_FONT, TITLE_FONT, TextStyle, has_glyphs, measure_text
from bot.export.pdf.symbols import SYMBOL_FONT, SYMBOL_WIDTH, SYMBOLS
from bot.imaging.typefaces import OMISSION_MARK, to_drawable_text
from bot.ui import LOCK_EMOJI

_TOKEN_PATTERN = re.compile(rf"\s+|[{SYMBOLS}]|[^\s{SYMBOLS}]+")
_TRAILING_TOKENS = {LOCK_EMOJI, "·", "›"}  # never start a line
_MAX_UNBROKEN_LINE_COUNT = 4
_MAX_TITLE_LENGTH = 300


class _Fragment(NamedTuple):
    text: str
    font: str
    target_id: str
    width: float  # at size 1


type _Word = list[_Fragment]  # starts with the space that precedes it, if any


def lay_out_text(
    spans: RichText, style: TextStyle, width: float, *, left: float = 0, alignment: float = 0
) -> list[LayoutBox]:
    """Return one box for each line of `spans`, between x = `left` and `left` + `width`.

    `alignment` is 0 for left, 0.5 for centred and 1 for right. A paragraph leaves no single line at a column break.
    """
    boxes = []
    baseline = (style.leading + style.size * 0.68) / 2
    for line in _break_lines(_split_tokens(spans, style.font), width / style.size):
        x = left + alignment * (width - _measure_fragments(line) * style.size)
        box = LayoutBox(style.leading)
        for text, font, target_id, unit_width in line:
            run_width = unit_width * style.size
            box.elements.append(TextRun(x, baseline, run_width, text, font, style.size, style.colour, target_id))
            x += run_width
        boxes.append(box)
    if boxes:
        boxes[0].space_before = style.space_before
    for group in (boxes,) if len(boxes) <= _MAX_UNBROKEN_LINE_COUNT else (boxes[:2], boxes[-2:]):
        keep_together(group)
    return boxes


def lay_out_title(
    title: str, style: TextStyle, width: float, *, alignment: float = 0, target_id: str = "", left: float = 0
) -> list[LayoutBox]:
    """Return at least one line for `title`, each kept with the next box."""
    if len(title) > _MAX_TITLE_LENGTH:
        title = title[:_MAX_TITLE_LENGTH] + "…"
    if style.font == TITLE_FONT and not has_glyphs(to_drawable_text(title), TITLE_FONT):
        style = style._replace(font=BOLD_FONT)
    boxes = lay_out_text((Span(title, target_id=target_id),), style, width, left=left, alignment=alignment)
    boxes = boxes or lay_out_title(OMISSION_MARK, style, width, alignment=alignment, target_id=target_id, left=left)
    for box in boxes:
        box.keep_with_next = True
    return boxes


def measure_width_range(spans: RichText, style: TextStyle) -> tuple[float, float]:
    """Return the width of the longest word of `spans`, and their width on one line."""
    widths = [_measure_fragments(word) * style.size for word in _split_tokens(spans, style.font)]
    return max(widths, default=0), sum(widths)


def _measure_fragments(fragments: list[_Fragment]) -> float:
    return sum(fragment.width for fragment in fragments)


def _split_tokens(spans: RichText, base_font: str) -> Iterator[_Word]:
    """Yield the words of `spans`, reduced to drawable characters."""
    word: _Word = []
    space: _Fragment | None = None
    for span in spans:
        font = BOLD_FONT if span.bold else ITALIC_FONT if span.italic else base_font
        for token in _TOKEN_PATTERN.findall(span.text):
            if token.isspace():
                space = _Fragment(" ", font, span.target_id, measure_text(" ", font))
                continue
            if token in SYMBOLS and len(token) == 1:
                fragment = _Fragment(token, SYMBOL_FONT, "", SYMBOL_WIDTH)
            else:
                text = to_drawable_text(token)
                is_repeated = word and word[-1].text == OMISSION_MARK
                if text == OMISSION_MARK != token and (is_repeated or not any(map(str.isalnum, token))):
                    continue
                text_font = font if text.isascii() or has_glyphs(text, font) else BOLD_FONT
                fragment = _Fragment(text, text_font, span.target_id, measure_text(text, text_font))
            if space and word:
                if token not in _TRAILING_TOKENS:
                    yield word
                    word = []
                word.append(space)
            word.append(fragment)
            space = None
    if word:
        yield word


def _break_lines(words: Iterator[_Word], max_width: float) -> Iterator[list[_Fragment]]:
    """Yield lines of at most `max_width`. A word that is wider than a line is broken between characters."""
    line: list[_Fragment] = []
    line_width = 0.0
    for word in words:
        is_too_wide = _measure_fragments(word[word[0].text == " " :]) > max_width
        for piece in _split_characters(word) if is_too_wide else (word,):
            if line and line_width + _measure_fragments(piece) > max_width:
                yield line
                line, line_width = [], 0
            for fragment in piece:
                if not line and fragment.text == " ":
                    continue
                line_width += fragment.width
                if line and fragment.font != SYMBOL_FONT and line[-1][1:3] == fragment[1:3]:
                    text, font, target_id, width = line[-1]
                    line[-1] = _Fragment(text + fragment.text, font, target_id, width + fragment.width)
                else:
                    line.append(fragment)
    if line:
        yield line


def _split_characters(word: _Word) -> Iterator[_Word]:
    for fragment in word:
        if fragment.font == SYMBOL_FONT:
            yield [fragment]
        else:
            for character in fragment.text:
                yield [fragment._replace(text=character, width=measure_text(character, fragment.font))]
