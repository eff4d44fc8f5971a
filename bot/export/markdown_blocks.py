"""Document blocks as CommonMark with tables, for the Markdown and vault formats."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from bot.export.document import Block, BulletList, Figure, Heading, Paragraph, RichText, Span, StatBlock, Table

# CommonMark's inline marks, and Obsidian's tags, maths, block ids, highlights and comments.
_INLINE_MARKUP_PATTERN = re.compile(r"[\\*_~|`\[\]<#$^]|&(?=#?\w+;)|=(?==)|(?<==)=|%(?=%)|(?<=%)%")
_BLOCK_MARKUP_PATTERN = re.compile(r"^(?:\d+(?=[.)](?: |$))|(?=>|[-+](?:[ -]|$)))")


def escape_markdown(text: str) -> str:
    """Return `text` on one line, with a backslash before each character that could start inline markup."""
    return _INLINE_MARKUP_PATTERN.sub(r"\\\g<0>", " ".join(text.splitlines()))


@dataclass(frozen=True, slots=True)
class MarkdownFormatter:
    """Formats blocks. The dialects differ in their links and images."""

    format_link: Callable[[Span, bool], str]  # the second argument is whether the link is in a table
    format_figure: Callable[[Figure], str]

    def format_block(self, block: Block, heading_level: int) -> str:
        """Return `block` without a trailing newline. A subheading below level 6 is a bold paragraph."""
        match block:
            case Heading(text):
                text = escape_markdown(text)
                return f"{'#' * heading_level} {text}" if heading_level <= 6 else f"**{text}**"
            case Paragraph(spans, style):
                return "> " * (style == "quote") + self._format_line(spans)
            case BulletList(items):
                return "\n".join(f"- {self._format_line(item)}" for item in items)
            case Table(headers, rows):
                cells = ([self.format_spans(cell, is_in_table=True) for cell in row] for row in rows)
                return _format_table([escape_markdown(header) for header in headers], cells)
            case StatBlock(scores, lines):
                values = [escape_markdown(score.value + f" ({score.detail})" * bool(score.detail)) for score in scores]
                table = _format_table([escape_markdown(score.label) for score in scores], [values])
                return "\n\n".join([table, *map(self._format_line, lines)])
            case Figure():
                return self.format_figure(block)

    def format_spans(self, spans: RichText, *, is_in_table: bool = False) -> str:
        """Return `spans` as inline Markdown."""
        return "".join(self._format_span(span, is_in_table=is_in_table) for span in spans)

    def _format_line(self, spans: RichText) -> str:
        return _BLOCK_MARKUP_PATTERN.sub(r"\g<0>\\", self.format_spans(spans).strip())

    def _format_span(self, span: Span, *, is_in_table: bool) -> str:
        text = self.format_link(span, is_in_table) if span.target_id else escape_markdown(span.text)
        marker, content = "**" * span.bold + "*" * span.italic, text.strip()
        # A delimiter next to whitespace is not emphasis.
        return text.replace(content, f"{marker}{content}{marker}", 1) if content else text


def _format_table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (headers, ["---"] * len(headers), *rows))
