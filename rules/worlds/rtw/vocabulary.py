"""Mapping of workspace terms to table row ids, and conversion of workspace HTML to text."""

import re
from collections.abc import Mapping
from functools import cache
from html.parser import HTMLParser

from rules.tables import Catalogue, CatalogueRow, TableModel, load_table
from rules.text import sanitize_line

_BLOCK_TAGS = {"p", "div", "br", "li", "tr", "ul", "ol", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6"}


class UnknownValueError(Exception):
    """Raised for a workspace value that matches no table row. The part that contains it is omitted."""


class RtwVocabulary(TableModel):
    aliases: dict[str, str]
    colours: dict[str, str]
    hull_classes: dict[str, str]
    hulk_states: dict[str, str]
    effects: dict[str, tuple[str, ...]]
    characteristics: dict[str, str]


@cache
def load_vocabulary() -> RtwVocabulary:
    return load_table(__package__, "vocabulary", RtwVocabulary)


def _normalize_term(term: str) -> str:
    return re.sub(r"[\W_]", "", term).casefold()


_ROW_ID_CACHE: dict[int, dict[str, str]] = {}  # keyed by id(table), which is stable because tables are cached


def find_row_id[E: CatalogueRow](table: Catalogue[E], term: str) -> str:
    """Return the id of the row of `table` whose name, id or alias matches `term`, or "" if none does."""
    if (index := _ROW_ID_CACHE.get(id(table))) is None:
        index = {alias: row_id for alias, row_id in load_vocabulary().aliases.items() if row_id in table.rows_by_id}
        index |= {_normalize_term(key): row.id for row in table.rows for key in (row.name, row.id)}
        _ROW_ID_CACHE[id(table)] = index
    return index.get(_normalize_term(term), "")


def require_row_id[E: CatalogueRow](table: Catalogue[E], term: str, field_label: str) -> str:
    if row_id := find_row_id(table, term):
        return row_id
    raise UnknownValueError(
        f"its {field_label} “{sanitize_line(term[:40])}” is not in the book"
        if term.strip()
        else f"it has no {field_label}"
    )


def find_id_by_keyword(keywords: Mapping[str, str], text: str) -> str:
    return next((row_id for keyword, row_id in keywords.items() if keyword in text.casefold()), "")


class _HtmlTextExtractor(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.fragments: list[str] = []
        self.in_hidden_element = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.in_hidden_element = tag in ("script", "style")
        self.fragments.append(
            "\n• " if tag == "li" else "\n" if tag in _BLOCK_TAGS else " " if tag in ("td", "th") else ""
        )
        if tag == "img":
            self.fragments.append("(picture)")

    def handle_endtag(self, tag: str) -> None:
        self.in_hidden_element = False
        if tag in _BLOCK_TAGS:
            self.fragments.append("\n")

    def handle_data(self, data: str) -> None:
        if not self.in_hidden_element:
            self.fragments.append(data)


def extract_text_lines(html: str) -> list[str]:
    if not html:
        return []
    parser = _HtmlTextExtractor()
    parser.feed(html)
    parser.close()
    return list(filter(None, map(sanitize_line, "".join(parser.fragments).splitlines())))
