"""Converts the text of screens to document blocks, so that a feature writes its content once for both."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby

from bot.export.document import Block, BulletList, Heading, Paragraph, RichText, Span
from bot.ui import ScreenPart, Text
from bot.ui.components import extract_markdown

# Users' text has a backslash before each mark, so every bare mark was written by a screen.
_INLINE_TOKEN_PATTERN = re.compile(r"\\[\\*_~|`\[<#>-]|\*\*|\*|`|~~|<@[!&]?\d+>|[^\\*`~<]+|.")
_LINE_PREFIX_PATTERN = re.compile(r"(?:(#{1,6}|-#|-|>) )?(.*)")
_CONTROL_CHARACTER_PATTERN = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")


def parse_spans(text: Text) -> RichText:
    """Return the spans of one line of screen text."""
    return _parse_inline_markdown(extract_markdown(text))


def convert_to_blocks(*parts: ScreenPart, links: Iterable[tuple[str, str]] = ()) -> Iterator[Block]:
    """Yield the text of `parts` as blocks, without their controls and images.

    Each of `links` is a name and a section id. It links the first unlinked bold span that has that name.
    """
    target_ids_by_name: dict[str, list[str]] = {}
    for name, target_id in links:
        target_ids_by_name.setdefault(name, []).append(target_id)

    def parse_line(markdown: str) -> RichText:
        return tuple(
            replace(span, target_id=target_ids.pop(0))
            if span.bold and (target_ids := target_ids_by_name.get(span.text))
            else span
            for span in _parse_inline_markdown(markdown)
        )

    matches = filter(None, map(_LINE_PREFIX_PATTERN.match, extract_markdown(*parts).split("\n")))
    lines = ((match[1] or "", spans) for match in matches if (spans := parse_line(match[2].strip())))
    for prefix, group in groupby(lines, key=lambda line: line[0]):
        if prefix == "-":
            yield BulletList([spans for _, spans in group])
        elif prefix.startswith("#"):
            yield from (Heading("".join(span.text for span in spans)) for _, spans in group)
        else:
            yield from (
                Paragraph(spans, "note" if prefix == "-#" else "quote" if prefix else "body") for _, spans in group
            )


def _parse_inline_markdown(markdown: str) -> RichText:
    spans: list[Span] = []
    is_bold = is_italic = False
    for token in _INLINE_TOKEN_PATTERN.findall(_CONTROL_CHARACTER_PATTERN.sub(" ", markdown)):
        if token == "**":
            is_bold = not is_bold
        elif token == "*":
            is_italic = not is_italic
        elif token not in {"`", "~~"}:
            # A mention is a Discord id, which means nothing in a file.
            text = token[-1] if token[0] == "\\" else "a player" if token.startswith("<@") else token
            if spans and (spans[-1].bold, spans[-1].italic) == (is_bold, is_italic):
                text = spans.pop().text + text
            spans.append(Span(text, is_bold, is_italic))
    return tuple(spans)
