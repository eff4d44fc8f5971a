"""The optional supplements that a campaign can enable, in addition to the core rules and the five default sources."""

from collections.abc import Collection, Iterable
from enum import StrEnum


class Book(StrEnum):
    """An optional supplement. The values are persisted and must not change."""

    INTO_THE_STORM = "into_the_storm"
    BATTLEFLEET_KORONUS = "battlefleet_koronus"
    HOSTILE_ACQUISITIONS = "hostile_acquisitions"
    KORONUS_BESTIARY = "koronus_bestiary"
    SOUL_REAVER = "soul_reaver"

    @property
    def label(self) -> str:
        return _BOOK_LABELS[self]


_BOOK_LABELS = {
    Book.INTO_THE_STORM: "Into the Storm",
    Book.BATTLEFLEET_KORONUS: "Battlefleet Koronus",
    Book.HOSTILE_ACQUISITIONS: "Hostile Acquisitions",
    Book.KORONUS_BESTIARY: "The Koronus Bestiary",
    Book.SOUL_REAVER: "The Soul Reaver",
}

type BookSet = frozenset[Book]
"""The enabled supplements. It is hashable, so it can be a cache key."""

DEFAULT_BOOKS: BookSet = frozenset()
ALL_BOOKS: BookSet = frozenset(Book)


def is_book_enabled(book: Book | None, books: Collection[Book]) -> bool:
    """Return whether content from `book` is available under `books`. None denotes the default sources."""
    return book is None or book in books


def sort_books(books: Iterable[Book]) -> list[Book]:
    """Return `books` without duplicates, in declaration order."""
    return sorted(set(books), key=list(Book).index)
