from fractions import Fraction
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.discovery.cards import CARDS
from rules.discovery.projections import CardSpreadProjection


def compute_black_chance_by_enumeration(spread):
    """Return the chance of a black draw over every possible assignment of the unseen cards."""
    seen = {*spread.in_play, *spread.removed, *spread.drawn, *spread.absent}
    face_down_count, face_up_cards = spread.in_play.count(None), [card for card in spread.in_play if card]
    assignments = permutations(
        [card for card in CARDS if card not in seen], face_down_count + spread.removed.count(None)
    )
    black = [card[-1] in "♠♣" for assignment in assignments for card in (*face_up_cards, *assignment[:face_down_count])]
    return Fraction(sum(black), len(black))


@pytest.mark.parametrize(
    "spread",
    [
        CardSpreadProjection((None, None)),
        CardSpreadProjection(("Q♠", "3♥", None), ("J♦", None), ("2♥",), ("7♠", "9♣")),
        CardSpreadProjection(("Q♠", "A♣"), (None,)),
    ],
)
def test_black_chance_with_full_deck_matches_enumeration(spread):
    assert spread.black_chance == compute_black_chance_by_enumeration(spread)


@given(st.permutations(CARDS), st.integers(0, 3), st.integers(1, 3), st.integers(0, 1))
def test_black_chance_with_reduced_deck_matches_enumeration(deck, up, down, removed_unseen):
    in_play, removed = (*deck[:up], *[None] * down), (deck[3], *[None] * removed_unseen)
    spread = CardSpreadProjection(in_play, removed, (deck[4],), tuple(deck[10:]))
    assert spread.black_chance == compute_black_chance_by_enumeration(spread)


def test_worst_red_card_is_face_up_and_in_play():
    assert CardSpreadProjection(("2♥", "A♦", "J♠", None), removed=("J♥",)).worst_red_card == "A♦"
    assert CardSpreadProjection(("J♠", None), drawn=("J♥",)).worst_red_card is None
