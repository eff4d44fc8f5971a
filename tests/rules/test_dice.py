from collections import Counter

import icepool
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from rules.dice import Dice, parse_formula
from rules.errors import UserError
from rules.tables import RollTable, RollTableRow


@pytest.mark.parametrize(
    ("notation", "expected"),
    [
        ("d5", "1d5"),
        ("1D100", "1d100"),
        (" 2d10 + 5 ", "2d10+5"),
        ("1d5–2", "1d5-2"),
        ("d%", "1d100"),
        ("２d６−d4", "2d6-1d4"),
    ],
)
def test_parse_formula_normalizes_notation(notation, expected):
    assert str(parse_formula(notation)) == expected


@pytest.mark.parametrize("notation", ["", "d", "0d6", "1d0", "101d6", "1d1001", "1d6+", "1d6 2", "2d6*2", "9" * 6000])
def test_parse_formula_rejects_malformed_or_oversized_notation(notation):
    with pytest.raises(UserError):
        parse_formula(notation)


@given(st.integers(1, 100), st.integers(1, 1000), st.integers(-99, 99), st.integers())
def test_roll_total_is_sum_of_faces_and_constant(count, sides, constant, seed):
    roll = Dice(seed).roll_formula(f"{count}d{sides}{constant:+}")
    assert len(roll.faces) == count
    assert all(1 <= face <= sides for face in roll.faces)
    assert roll.total == sum(roll.faces) + constant


def test_roll_totals_match_exact_distribution():
    dice, distribution, roll_count = Dice(1), 2 @ icepool.d10 - icepool.d5, 40_000
    counts = Counter(dice.roll_formula("2d10-1d5").total for _ in range(roll_count))
    for total in distribution.outcomes():
        assert counts[total] / roll_count == pytest.approx(float(distribution.probability(total)), abs=0.005)


def build_roll_table(*roll_ranges):
    rows = [{"id": str(index), "name": "Row", "roll": roll_range} for index, roll_range in enumerate(roll_ranges)]
    return RollTable[RollTableRow].model_validate({"title": "Test", "book": "None", "die": 10, "rows": rows})


@pytest.mark.parametrize("spans", [([1, 4], [6, 10]), ([1, 5], [5, 10]), ([2, 10],), ([1, 9],)])
def test_table_with_gap_or_overlap_is_rejected(spans):
    with pytest.raises(ValidationError):
        build_roll_table(*spans)


def test_out_of_range_roll_returns_first_or_last_row():
    assert [build_roll_table(1, [2, 9], 10).get_row(result).id for result in (-7, 1, 2, 10, 30)] == [
        "0",
        "0",
        "1",
        "2",
        "2",
    ]
