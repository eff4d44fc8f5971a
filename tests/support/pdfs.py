"""Reading PDF files with PDFium, which shares no code with the renderer."""

import ctypes
import re
from contextlib import closing
from typing import NamedTuple

import pypdfium2
from pypdfium2 import raw

_MIN_SIDE_MARGIN, _BODY_BOTTOM, _BODY_TOP_MARGIN = 45, 56, 60
_SUBHEADING_SIZE = 10


class PageObject(NamedTuple):
    """A text run or an image. The y axis points up."""

    left: float
    bottom: float
    right: float
    top: float
    text: str = ""
    is_heading: bool = False


def open_pdf(content):
    return closing(pypdfium2.PdfDocument(content))


def list_page_texts(content):
    """Return the text of each page, with single spaces for whitespace."""
    with open_pdf(content) as pdf:
        return [" ".join(page.get_textpage().get_text_bounded().split()) for page in pdf]


def list_bookmarks(content):
    """Return the level, title and page index of each bookmark."""
    with open_pdf(content) as pdf:
        return [(item.level, item.get_title(), item.get_dest().get_index()) for item in pdf.get_toc()]


def extract_pdf_text(content):
    """Return all the text of a PDF file: its metadata, bookmarks and pages."""
    with open_pdf(content) as pdf:
        metadata = list(pdf.get_metadata_dict().values())
    return "\n".join([*metadata, *(title for _, title, _ in list_bookmarks(content)), *list_page_texts(content)])


def list_links(content):
    """Return the page index, text and destination page index of each link."""
    links = []
    with open_pdf(content) as pdf:
        for page_index, page in enumerate(pdf):
            text_page, position, link, area = page.get_textpage(), ctypes.c_int(), raw.FPDF_LINK(), raw.FS_RECTF()
            while raw.FPDFLink_Enumerate(page, position, link):
                raw.FPDFLink_GetAnnotRect(link, area)
                bottom, top = sorted((area.bottom, area.top))
                text = text_page.get_text_bounded(area.left + 1, bottom + 3, area.right - 1, top - 3).strip()
                links.append((page_index, text, raw.FPDFDest_GetDestPageIndex(pdf, raw.FPDFLink_GetDest(pdf, link))))
    return links


def _list_page_objects(page):
    objects = []
    for item in page.get_objects([raw.FPDF_PAGEOBJ_TEXT, raw.FPDF_PAGEOBJ_IMAGE], 1, textpage=page.get_textpage()):
        if item.type == raw.FPDF_PAGEOBJ_IMAGE:
            objects.append(PageObject(*item.get_bounds()))
        elif text := item.extract().strip():
            font_name = item.get_font().get_base_name()
            is_heading = "Cinzel" in font_name or ("SemiBold" in font_name and item.get_font_size() == _SUBHEADING_SIZE)
            objects.append(PageObject(*item.get_bounds(), text, is_heading))
    return objects


def list_layout_faults(content):
    """Return a description of each overflow, overlap, missing glyph and heading at the foot of a column."""
    faults = []
    with open_pdf(content) as pdf:
        for page_number, page in enumerate(pdf, 1):
            (width, height), objects = page.get_size(), _list_page_objects(page)
            page_faults = [
                ("overflow", item)
                for item in objects
                if item.left < _MIN_SIDE_MARGIN
                or item.right > width - _MIN_SIDE_MARGIN
                or not 30 < item.bottom < item.top < height - 30
                or (item.bottom < _BODY_BOTTOM and not re.fullmatch(f"{page_number}|.* holds secrets.", item.text))
            ]
            page_faults += [("overlap", item) for item in _find_overlaps(objects)]
            text_page = page.get_textpage()
            codes = {raw.FPDFText_GetUnicode(text_page, index) for index in range(text_page.count_chars())}
            page_faults += [("missing glyph", code) for code in codes & {0, 0xFFFD, 0xFFFE}]
            body = [item for item in objects if item.bottom >= _BODY_BOTTOM and item.top <= height - _BODY_TOP_MARGIN]
            page_faults += [("orphaned heading", item) for item in body if _is_orphaned(item, body, width)]
            faults += [f"{kind} on page {page_number}: {subject}" for kind, subject in page_faults]
    return faults


def _find_overlaps(objects):
    objects = sorted(objects, key=lambda item: item.bottom)
    for index, item in enumerate(objects):
        for other in objects[index + 1 :]:
            if other.bottom > item.top - 2:
                break
            if min(item.right, other.right) - max(item.left, other.left) > 2:
                yield item


def _is_orphaned(heading, body, page_width):
    """A heading needs text below it in its column. A centred one is on the cover, and a contents line has a number."""
    if not heading.is_heading or abs(heading.left + heading.right - page_width) < 8:
        return False
    is_left = heading.left < page_width / 2
    column = [item for item in body if (item.left < page_width / 2) == is_left]
    return not any(
        not item.is_heading
        and (item.top < heading.bottom or (item.text.isdigit() and abs(item.bottom - heading.bottom) < 3))
        for item in column
    )


def measure_ink_coverage(content):
    """Return the mean darkness of each page, from 0 for white to 1 for black."""
    with open_pdf(content) as pdf:
        return [1 - page.render(scale=0.3, grayscale=True).to_numpy().mean() / 255 for page in pdf]
