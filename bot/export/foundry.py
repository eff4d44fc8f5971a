"""The `foundry` format: a JournalEntry for Foundry VTT's Import Data, in the schema of version 12."""

import base64
import hashlib
import html
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from pydantic_core import to_json

from bot.export.document import (
    Block,
    BulletList,
    Document,
    Figure,
    Heading,
    Paragraph,
    RichText,
    Span,
    StatBlock,
    Table,
    get_plain_text,
)
from bot.export.rendering import RenderOptions, RenderSteps, encode_jpeg, format_part_name
from bot.export.zip_parts import FileNameAllocator, pack_zip_parts
from bot.ui import LOCK_EMOJI, FileAttachment
from rules.custom_tables.foundry import CORE_VERSION, build_foundry_table
from rules.table_overrides import CustomRow, TableDefinition

_SORT_STEP, _MAX_TITLE_LEVEL = 100_000, 3
_ENVELOPE_BYTES = 2048  # the entry's fields other than its pages
_JPEG_QUALITY = 70
_LINK_PATTERN = re.compile(r"@UUID\[\.(\w{16})\]\{([^}]*)\}")
_WORD_JOINER = "\u2060"

type _Page = dict[str, Any]


def render_foundry_files(document: Document, options: RenderOptions) -> RenderSteps:
    """Render `document` as one or more journals, followed by a ZIP file of its roll tables if it has any."""
    roll_tables: list[FileAttachment] = []
    pages: list[_Page] = []
    part_number, byte_count = 1, _ENVELOPE_BYTES
    for page in _iter_pages(document, roll_tables):
        if page:
            page_bytes = len(to_json(page)) + 32  # with its `sort`
            if pages and byte_count + page_bytes > options.max_file_bytes:
                yield from _write_journal(document, pages, options, part_number, is_last=False)
                pages, part_number, byte_count = [], part_number + 1, _ENVELOPE_BYTES
            pages.append(page)
            byte_count += page_bytes
        yield None
    yield from _write_journal(document, pages, options, part_number, is_last=True)
    yield from pack_zip_parts(roll_tables, replace(options, file_stem=f"{options.file_stem}-tables"))


def _write_journal(
    document: Document, pages: list[_Page], options: RenderOptions, part_number: int, *, is_last: bool
) -> RenderSteps:
    """Yield the journal of `pages`. A link to another part becomes text, since import gives each entry a new id."""
    page_ids = {page["_id"] for page in pages}
    for number, page in enumerate(pages, 1):
        text = page["text"]
        text["content"] = _LINK_PATTERN.sub(lambda link: link[0] if link[1] in page_ids else link[2], text["content"])
        page["sort"] = number * _SORT_STEP
        yield None
    name = document.title if is_last and part_number == 1 else f"{document.title}, part {part_number}"
    journal = {"name": name, "pages": pages, "_stats": {"coreVersion": CORE_VERSION}}
    file_name = format_part_name(f"{options.file_stem}-journal", ".json", part_number, is_last=is_last)
    yield FileAttachment(file_name, to_json(journal))


def _iter_pages(document: Document, roll_tables: list[FileAttachment]) -> Iterator[_Page | None]:
    """Yield each page, and None after each block. Appends the file of each roll table to `roll_tables`."""
    preamble = "".join(f"<p>{_escape_text(text)}</p>" for text in (document.notice, document.subtitle) if text)
    if not document.is_handout:
        top_entries = (entry for entry in document.outline.values() if not entry.depth)
        for chapter_title, entries in groupby(top_entries, key=lambda entry: entry.chapter_title):
            links = BulletList([(Span(entry.title, target_id=entry.id),) for entry in entries])
            preamble += _format_block(Heading(chapter_title)) + _format_block(links)
        yield _build_page("contents page", "Contents", preamble, 0)
        preamble = ""
    allocator = FileNameAllocator()
    for chapter in document.iter_chapters():
        for section in chapter.sections:
            fragments, preamble = [preamble], ""
            for block in section.blocks:
                fragments.append(_format_block(block))
                if isinstance(block, Table) and block.formula:
                    file_name = f"{allocator.allocate_name(section.title)}.json"
                    roll_tables.append(FileAttachment(file_name, to_json(_build_roll_table(section.title, block))))
                yield None
            title = section.title + f" {LOCK_EMOJI}" * section.is_secret
            yield _build_page(section.id, title, "".join(fragments), document.outline[section.id].depth)


def _build_page(section_id: str, title: str, content: str, depth: int) -> _Page:
    return {
        "_id": _get_page_id(section_id),
        "name": title.strip() or "Untitled",
        "type": "text",
        "title": {"show": True, "level": min(depth + 1, _MAX_TITLE_LEVEL)},
        "text": {"format": 1, "content": content},  # 1 is HTML
        "ownership": {"default": -1},  # inherited from the entry
    }


def _build_roll_table(name: str, table: Table) -> dict[str, Any]:
    rows = [
        CustomRow(low=low, high=high, text=get_plain_text(row[-1]))
        for row, (low, high) in zip(table.rows, table.roll_ranges, strict=True)
    ]
    return build_foundry_table(TableDefinition(name=name, formula=table.formula, rows=rows))


def _get_page_id(section_id: str) -> str:
    """Return the 16 letters and digits that Foundry requires of an id."""
    return hashlib.blake2b(section_id.encode(), digest_size=8).hexdigest()


def _escape_text(text: str) -> str:
    """Return `text` as HTML in which Foundry finds no `[[roll]]` or `@Type[link]`.

    Foundry searches the decoded text, so an entity would not do. An invisible character breaks both patterns.
    """
    return html.escape(text).replace("[", f"{_WORD_JOINER}[")


def _format_spans(spans: RichText) -> str:
    fragments = []
    for span in spans:
        text = _escape_text(span.text)
        if span.target_id:
            text = f"@UUID[.{_get_page_id(span.target_id)}]{{{text.replace('{', '(').replace('}', ')')}}}"
        text = f"<em>{text}</em>" if span.italic else text
        fragments.append(f"<strong>{text}</strong>" if span.bold else text)
    return "".join(fragments)


def _format_table(headers: Sequence[str], rows: Iterable[Iterable[str]]) -> str:
    header_cells = "".join(f"<th>{_escape_text(header)}</th>" for header in headers)
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    return f"<table><thead><tr>{header_cells}</tr></thead><tbody>{body}</tbody></table>"


def _format_block(block: Block) -> str:
    match block:
        case Heading(text):
            return f"<h3>{_escape_text(text)}</h3>"
        case Paragraph(spans, style):
            text = _format_spans(spans)
            paragraph = f"<p><small>{text}</small></p>" if style == "note" else f"<p>{text}</p>"
            return f"<blockquote>{paragraph}</blockquote>" if style == "quote" else paragraph
        case BulletList(items):
            return f"<ul>{''.join(f'<li>{_format_spans(item)}</li>' for item in items)}</ul>"
        case Table(headers, rows):
            return _format_table(headers, (map(_format_spans, row) for row in rows))
        case StatBlock(scores, lines):
            values = [_escape_text(score.value + f" ({score.detail})" * bool(score.detail)) for score in scores]
            table = _format_table([score.label for score in scores], [values])
            return table + "".join(f"<p>{_format_spans(line)}</p>" for line in lines)
        case Figure():
            data = base64.b64encode(encode_jpeg(block, _JPEG_QUALITY)).decode()
            return f'<figure><img src="data:image/jpeg;base64,{data}" alt="{_escape_text(block.alt_text)}"></figure>'
