"""The `markdown` format: one text file with a contents list and no images."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from bot.export.document import Document, Figure, OutlineEntry, Span
from bot.export.document_files import DocumentWriter
from bot.export.markdown_blocks import MarkdownFormatter, escape_markdown
from bot.export.rendering import RenderOptions, RenderSteps
from bot.ui import LOCK_EMOJI

_CONTENTS_TITLE = "Contents"
_BOLD_HEADING_LEVEL = 7  # subheadings are bold paragraphs, so that only the outline's headings have anchors


def render_markdown_files(document: Document, options: RenderOptions) -> RenderSteps:
    """Render `document` as a Markdown file, or as ZIP files if that is too large."""
    writer = DocumentWriter(options.file_stem, options.max_file_bytes)
    yield from writer.write(_iter_chunks(document))
    yield from writer.files


def _format_title(entry: OutlineEntry) -> str:
    return entry.title + f" {LOCK_EMOJI}" * entry.is_secret


def _has_heading(document: Document, entry: OutlineEntry) -> bool:
    """Return False for a section that its chapter's heading, or the handout's title, already names."""
    return bool(entry.depth) or entry.title != (document.title if document.is_handout else entry.chapter_title)


def _iter_chunks(document: Document) -> Iterator[str]:
    """Yield the document's text, one section at a time."""
    slug_counts = Counter[str]()

    def allocate_anchor(heading: str) -> str:
        """Return the anchor that GitHub and most editors derive for the next heading."""
        slug = re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
        slug_counts[slug] += 1
        return slug if slug_counts[slug] == 1 else f"{slug}-{slug_counts[slug] - 1}"

    preamble = [f"# {escape_markdown(document.title)}", document.notice, escape_markdown(document.subtitle)]
    yield "\n\n".join(filter(None, preamble)) + "\n"
    anchors: dict[str, str] = {}
    chapter_anchor = allocate_anchor(document.title)
    if not document.is_handout:
        allocate_anchor(_CONTENTS_TITLE)
        yield f"\n## {_CONTENTS_TITLE}\n\n"
    for chapter_title, entries in groupby(document.outline.values(), key=lambda entry: entry.chapter_title):
        if not document.is_handout:
            chapter_anchor = allocate_anchor(chapter_title)
            yield f"- [{escape_markdown(chapter_title)}](#{chapter_anchor})\n"
        for entry in entries:
            has_heading = _has_heading(document, entry)
            anchors[entry.id] = allocate_anchor(_format_title(entry)) if has_heading else chapter_anchor
            is_listed = has_heading and not entry.depth and not document.is_handout
            yield f"  - [{escape_markdown(entry.title)}](#{anchors[entry.id]})\n" * is_listed

    def format_link(span: Span, _is_in_table: bool) -> str:
        return f"[{escape_markdown(span.text)}](#{anchors[span.target_id]})"

    formatter = MarkdownFormatter(format_link, lambda _: "")
    for chapter in document.iter_chapters():
        if not document.is_handout:
            yield f"\n## {escape_markdown(chapter.title)}\n"
        for section in chapter.sections:
            entry = document.outline[section.id]
            level = min(6, entry.depth + (1 if document.is_handout else 3))
            paragraphs = [f"{'#' * level} {escape_markdown(_format_title(entry))}"] * _has_heading(document, entry)
            paragraphs += [
                formatter.format_block(block, _BOLD_HEADING_LEVEL)
                for block in section.blocks
                if not isinstance(block, Figure)
            ]
            yield "".join(f"\n{paragraph}\n" for paragraph in paragraphs)
