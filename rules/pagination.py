"""Pages of a list."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil


def count_pages(item_count: int, page_size: int) -> int:
    """Return the number of pages that `item_count` items fill. An empty list has one page."""
    return max(1, ceil(item_count / page_size))


@dataclass(frozen=True, slots=True)
class Page[T]:
    """The `items` of the page at the zero-based `index`, out of `item_count` items on `page_count` pages."""

    items: list[T]
    index: int
    page_count: int
    item_count: int

    @classmethod
    def from_items(cls, items: Sequence[T], index: int, page_size: int) -> Page[T]:
        """Return the page of `items` at `index`. An index out of range gives the first or the last page."""
        page_count = count_pages(len(items), page_size)
        index = max(0, min(index, page_count - 1))
        return cls(list(items[index * page_size : (index + 1) * page_size]), index, page_count, len(items))
