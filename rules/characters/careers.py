"""Careers, ranks and the XP cost of characteristic advances (Rogue Trader core rulebook, chapter II)."""

from bisect import bisect_right
from functools import cache

from rules.search import make_comparison_key
from rules.tables import Catalogue, CatalogueRow, load_table

MAX_XP = 999_999
ADVANCE_SIZE = 5
ADVANCE_NAMES = ("Simple", "Intermediate", "Trained", "Expert")
RANK_THRESHOLDS = (7_000, 10_000, 13_000, 17_000, 21_000, 25_000, 30_000)  # XP spent for ranks 2 to 8
_CHEAP_COSTS, _STANDARD_COSTS, _EXPENSIVE_COSTS = (100, 250, 500, 750), (250, 500, 750, 1_000), (500, 750, 1_000, 2_500)


class CareerRow(CatalogueRow):
    """A career, with the abbreviations of the characteristics that it advances below or above the standard cost."""

    cheap: tuple[str, ...]
    expensive: tuple[str, ...]

    def get_advance_costs(self, characteristic: str) -> tuple[int, ...]:
        """Return the XP cost of each advance of `characteristic`, in the order of purchase."""
        if characteristic in self.cheap:
            return _CHEAP_COSTS
        return _EXPENSIVE_COSTS if characteristic in self.expensive else _STANDARD_COSTS


@cache
def load_career_table() -> Catalogue[CareerRow]:
    return load_table(__package__, "careers", Catalogue[CareerRow])


def find_career(text: str) -> CareerRow | None:
    """Return the career whose name or id is `text`, ignoring case and punctuation, or None."""
    key = make_comparison_key(text)
    return next((row for row in load_career_table().rows if key in map(make_comparison_key, (row.name, row.id))), None)


def get_rank(xp_spent: int) -> int:
    """Return the rank, from 1 to 8, that `xp_spent` reaches."""
    return bisect_right(RANK_THRESHOLDS, xp_spent) + 1
