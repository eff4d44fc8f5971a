"""Divides a document into volumes, each a whole book with its own cover, contents and page numbers."""

from collections.abc import Generator, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.export.document import Document, Figure
from bot.export.pdf import front_matter
from bot.export.pdf.boxes import Bookmark, LayoutBox, Page, estimate_file_bytes
from bot.export.pdf.pagination import paginate_boxes
from bot.export.pdf.painter import paint_pages
from bot.export.pdf.sections import SectionLayout, lay_out_banner, lay_out_sections
from bot.export.pdf.styles import PAPER_SIZES, PageGeometry
from bot.export.rendering import RenderOptions, RenderSteps, format_part_name
from bot.ui import FileAttachment
from rules.errors import UserError

MAX_VOLUME_BYTES = 8 << 20  # whatever the upload limit, since writing a volume takes five times its size in memory
_LARGE_TYPE_ZOOM = 1.3
_FIXED_BYTES = 90_000  # fonts and cover


def render_pdf_files(document: Document, options: RenderOptions) -> RenderSteps:
    """Render `document` as one PDF file, or as several volumes if that is too large."""
    with TemporaryDirectory(prefix="voidfarer-pdf-") as image_directory:
        yield from _render_volumes(document, options, Path(image_directory))


def _render_volumes(document: Document, options: RenderOptions, image_directory: Path) -> RenderSteps:
    geometry = _choose_geometry(document, options.paper_size, image_directory)
    max_bytes = min(options.max_file_bytes, MAX_VOLUME_BYTES)
    pending: list[SectionLayout] = []
    pending_bytes, volume_number = _FIXED_BYTES, 1

    def write_volume(section_count: int, *, is_input_exhausted: bool) -> RenderSteps:
        """Write the first `section_count` pending sections, or fewer if the estimate of their size was too low."""
        nonlocal pending_bytes, volume_number
        while True:
            is_last = is_input_exhausted and section_count == len(pending)
            label = "" if is_last and volume_number == 1 else f"Volume {volume_number}"
            content = yield from _render_volume(document, pending[:section_count], label, geometry)
            if len(content) <= max_bytes:
                break
            if section_count <= 1:
                raise UserError(f"One entry of the PDF is larger than the file size limit of {max_bytes:,} bytes.")
            section_count = _find_volume_end(pending, max(1, section_count * max_bytes // len(content) * 9 // 10))
        yield FileAttachment(format_part_name(options.file_stem, ".pdf", volume_number, is_last=is_last), content)
        del pending[:section_count]
        pending_bytes = _FIXED_BYTES + sum(estimate_file_bytes(section.boxes) for section in pending)
        volume_number += 1

    for section in lay_out_sections(document, geometry, image_directory):
        if section:
            pending.append(section)
            pending_bytes += estimate_file_bytes(section.boxes)
            if pending_bytes > max_bytes and len(pending) > 1:
                yield from write_volume(_find_volume_end(pending, len(pending) - 1), is_input_exhausted=False)
        yield None
    while pending or volume_number == 1:
        yield from write_volume(len(pending), is_input_exhausted=True)


def _choose_geometry(document: Document, paper_size: str, image_directory: Path) -> PageGeometry:
    """Return two columns, or one column of larger type for a handout that has only text and then fits on one page."""
    width, height = PAPER_SIZES[paper_size]
    if document.is_handout and len(document.outline) == 1:
        section = next(next(document.iter_chapters()).sections)
        if not any(isinstance(block, Figure) for block in section.blocks):
            geometry = PageGeometry(width / _LARGE_TYPE_ZOOM, height / _LARGE_TYPE_ZOOM, 1, _LARGE_TYPE_ZOOM)
            sections = list(filter(None, lay_out_sections(document, geometry, image_directory)))
            if len(list(paginate_boxes(_iter_body_boxes(document, sections, "", geometry), geometry))) == 1:
                return geometry
    return PageGeometry(width, height)


def _find_volume_end(sections: Sequence[SectionLayout], max_count: int) -> int:
    """Return the largest count up to `max_count` that separates no section from its parent, else `max_count`."""
    return next((index for index in range(max_count, 0, -1) if not sections[index].entry.depth), max_count)


def _render_volume(
    document: Document, sections: Sequence[SectionLayout], label: str, geometry: PageGeometry
) -> Generator[None, None, bytes]:
    body_pages = []
    for page in paginate_boxes(_iter_body_boxes(document, sections, label, geometry), geometry):
        body_pages.append(page)
        yield
    front_pages: list[Page] = []
    if not document.is_handout:
        # The number of contents pages does not depend on the page numbers in them, so a second pass is exact.
        for _ in range(2):
            bookmarks = [
                (bookmark, page_number)
                for page_number, page in enumerate(body_pages, len(front_pages) + 1)
                for bookmark in _list_bookmarks(page)
            ]
            contents_pages = paginate_boxes(front_matter.lay_out_contents(bookmarks, geometry), geometry)
            front_pages = [front_matter.lay_out_cover(document, label, geometry), *contents_pages]
            yield
    pages = front_pages + body_pages
    for page_number, (page, topic) in enumerate(zip(pages, _list_topics(document, pages), strict=True), 1):
        if page_number > 1 or document.is_handout:
            page.extend(front_matter.lay_out_running_heads(document, topic * (page_number > 1), page_number, geometry))
        yield
    return (yield from paint_pages(document, ", ".join(filter(None, [document.title, label])), pages, geometry))


def _iter_body_boxes(
    document: Document, sections: Sequence[SectionLayout], label: str, geometry: PageGeometry
) -> Iterator[LayoutBox]:
    if document.is_handout:
        yield from front_matter.lay_out_handout_title(document, label, geometry)
    chapters = groupby(sections, key=lambda section: section.entry.chapter_title)
    for index, (title, chapter_sections) in enumerate(chapters):
        if not document.is_handout:
            banner = lay_out_banner(title, geometry)
            banner[0].bookmarks = [Bookmark(f"chapter {index}", title, 0)]
            yield from banner
        for section in chapter_sections:
            yield from section.boxes


def _list_bookmarks(page: Page) -> list[Bookmark]:
    return [bookmark for _, _, box in page for bookmark in box.bookmarks]


def _list_topics(document: Document, pages: Sequence[Page]) -> list[str]:
    """Return each page's running head: the chapter at its top, and the top-level section that continues there."""
    topics, topic = [], ""
    for page in pages:
        top_bookmarks = _list_bookmarks(page[:1])
        page_topic = topic
        for bookmark in _list_bookmarks(page):
            if not (entry := bookmark.entry):
                topic = bookmark.title
            elif not entry.depth and bookmark.level:
                topic = f"{entry.chapter_title} · {entry.title}"
            if bookmark in top_bookmarks:
                page_topic = topic
        topics.append(document.subtitle if document.is_handout else page_topic)
    return topics
