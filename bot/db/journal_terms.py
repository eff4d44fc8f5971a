"""Extracts the search terms of journal entries, and encodes those of one block as posting lists.

A term is a folded word, "@" and an explorer's id, or "#" and a marker. Explorers' names are never indexed, so renaming
and erasure leave the index valid. A change to the terms needs a migration that empties `journal_index`.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from pydantic_core import from_json

from rules import log_patterns
from rules.search import make_comparison_key

BLOCK_SIZE = 128  # entries; an offset within a block is one byte
MAX_TERM_LENGTH = 40
SYSTEM_MOVE_TERM, PLACE_MOVE_TERM = "#jump", "#move"
_TEXT_FIELDS = ("title", "summary", "text", "what", "why", "cause", "by")
_WORD_PATTERN, _DIACRITIC_PATTERN = re.compile(r"[^\W_]+"), re.compile("[\u0300-\u036f]")

type Clause = Sequence[str]
"""Term prefixes, of which an entry must have at least one. A prefix that ends in a space matches a whole term."""


def split_terms(text: str) -> list[str]:
    """Return the words of `text`, without case and diacritics."""
    folded_text = _DIACRITIC_PATTERN.sub("", unicodedata.normalize("NFKD", text).casefold())
    return [word[:MAX_TERM_LENGTH] for word in _WORD_PATTERN.findall(folded_text)]


def format_explorer_term(explorer_id: str) -> str:
    """Return the term of the entries with an event about `explorer_id`."""
    return f"@{''.join(split_terms(explorer_id))}"


def format_session_term(session: int) -> str:
    """Return the term of the entry that starts `session`."""
    return f"#session{session}"


def format_arrival_term(name: str, *, is_system: bool) -> str:
    """Return the term of the entries in which the flagship arrives at the system or place `name`."""
    return f"#{'system' if is_system else 'place'}:{''.join(split_terms(make_comparison_key(name)))}"


def _iter_marker_terms(event: dict[str, Any]) -> Iterator[str]:
    text = event.get("text") or event.get("title") or ""
    if event.get("what") == log_patterns.SESSION_LABEL and "after" in event and not event.get("who"):
        yield format_session_term(event["after"])
    elif match := log_patterns.SYSTEM_ARRIVAL_PATTERN.fullmatch(text):
        yield from (SYSTEM_MOVE_TERM, PLACE_MOVE_TERM, format_arrival_term(match[1], is_system=True))
    elif match := log_patterns.PLACE_ARRIVAL_PATTERN.fullmatch(text):
        yield from (PLACE_MOVE_TERM, format_arrival_term(match[1], is_system=False))
    elif log_patterns.WARP_ENTRY_PATTERN.fullmatch(text):
        yield from (SYSTEM_MOVE_TERM, PLACE_MOVE_TERM)


def _extract_terms(title: str, events: list[dict[str, Any]], *, include_markers: bool) -> set[str]:
    texts, terms = {title}, set[str]()
    for event in events:
        texts.update(event.get(field, "") for field in _TEXT_FIELDS)
        result = event.get("result", "")
        texts.add(result["skill"] if isinstance(result, dict) else result)
        if include_markers:
            terms.update(_iter_marker_terms(event))
    terms.update(map(format_explorer_term, {event["who"] for event in events if event.get("who")}))
    return terms.union(split_terms(" ".join(texts)))


class BlockBuilder:
    """Collects the posting lists of one block: those that players search, and those that a GM searches."""

    def __init__(self) -> None:
        self._public_offsets, self._gm_offsets = (
            defaultdict[str, bytearray](bytearray),
            defaultdict[str, bytearray](bytearray),
        )

    def add_entry(self, number: int, title: str, undone: bool, facts: str) -> None:
        """Index the journal entry `number`. `facts` is the JSON of its log events."""
        offset, events = (number - 1) % BLOCK_SIZE, from_json(facts)
        public_events = [event for event in events if not event.get("secret")]
        include_markers = not undone and title != log_patterns.NOTE_TITLE
        terms = _extract_terms(title, public_events, include_markers=include_markers)
        for term in terms if public_events else ():
            self._public_offsets[term].append(offset)
        if secret_events := [event for event in events if event.get("secret")]:
            terms |= _extract_terms("", secret_events, include_markers=False)
        for term in terms:
            self._gm_offsets[term].append(offset)

    def encode_columns(self) -> dict[str, str]:
        """Return the values of the columns of `journal_index`: for each term, a line of it and its offsets in hex."""
        return {
            column: "".join(f"\n{term} {offsets.hex()}" for term, offsets in sorted(offsets_by_term.items())) + "\n"
            for column, offsets_by_term in (("public_terms", self._public_offsets), ("gm_terms", self._gm_offsets))
        }


def _find_offsets(encoded_terms: str, clause: Clause) -> set[int]:
    offsets = set[int]()
    for prefix in clause:
        position = encoded_terms.find(line_start := f"\n{prefix}")
        while position >= 0 and encoded_terms.startswith(line_start, position):  # sorted, so matches are adjacent
            start = encoded_terms.index(" ", position)
            position = encoded_terms.index("\n", start)
            offsets.update(bytes.fromhex(encoded_terms[start + 1 : position]))
    return offsets


def match_block(block_number: int, encoded_terms: str, clauses: Sequence[Clause]) -> Iterable[int]:
    """Return the ascending numbers of the entries in a block that match all of `clauses`, which must not be empty."""
    first_number = block_number * BLOCK_SIZE + 1
    offsets = set.intersection(*(_find_offsets(encoded_terms, clause) for clause in clauses))
    return [first_number + offset for offset in sorted(offsets)]
