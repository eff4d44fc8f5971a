"""Decoding a custom id's argument and a selection by the handler's annotations."""

from dataclasses import dataclass
from typing import Literal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.core.control_arguments import CompositeArgument, InvalidArgumentError, decode_arguments


@dataclass(frozen=True)
class ListPosition(CompositeArgument):
    separator = ":"

    list_id: Literal["hold", "crew"]
    page_index: int = 0
    item_id: str | None = None


def show_page(ctx, entity, page_index: int = 0): ...
def show_list(ctx, entity, position: ListPosition): ...
def move_item(ctx, entity, item_id: str, slot_index: int): ...
def lift_effects(ctx, entity, indexes: list[int]): ...
def show_optional_list(ctx, entity, position: ListPosition | None): ...
def refresh_screen(ctx, entity): ...


@pytest.mark.parametrize(
    ("handler", "argument", "selected_values", "expected"),
    [
        (refresh_screen, "ignored", ["ignored"], []),
        (show_page, "3", None, [3]),
        (show_page, "-1", None, [-1]),
        (show_page, "", None, [0]),
        (show_page, "ignored", ["4"], [4]),
        (show_list, "hold", None, [ListPosition("hold")]),
        (show_list, "crew:2:a:b", None, [ListPosition("crew", 2, "a:b")]),
        (show_optional_list, "", None, [None]),
        (show_optional_list, "hold:1", None, [ListPosition("hold", 1)]),
        (move_item, "abc", ["2"], ["abc", 2]),
        (lift_effects, "", ["1", "3"], [[1, 3]]),
        (lift_effects, "", [], [[]]),
    ],
)
def test_arguments_are_decoded_by_annotation(handler, argument, selected_values, expected):
    assert decode_arguments(handler, argument, selected_values) == expected


@pytest.mark.parametrize(("handler", "argument"), [(show_page, "x"), (show_list, "bridge:1"), (move_item, "abc")])
def test_a_value_of_the_wrong_type_is_rejected(handler, argument):
    with pytest.raises(InvalidArgumentError):
        decode_arguments(handler, argument, None)


def test_a_composite_argument_omits_trailing_none_fields():
    assert (str(ListPosition("hold", 2)), str(ListPosition("hold", 2, "abc"))) == ("hold:2", "hold:2:abc")


@given(st.builds(ListPosition, st.just("crew"), st.integers(-1, 999), st.none() | st.text(min_size=1)))
def test_a_composite_argument_survives_encoding(position):
    assert ListPosition.from_string(str(position)) == position
