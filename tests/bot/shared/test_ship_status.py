"""Formatting of the ship's status values."""

import pytest

from bot.shared.ship_status import format_months


@pytest.mark.parametrize(
    ("days", "expected"), [(180, "6 months"), (179, "5.9 months"), (30, "1 month"), (1, "0.1 months"), (0, "0 months")]
)
def test_stores_never_round_to_full_or_empty(days, expected):
    assert format_months(days) == expected
