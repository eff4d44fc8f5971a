"""Posted messages hold these encodings, so they never change."""

import pytest

from cogs.expeditions.gm_views import _PartChange, _RewardChoice
from cogs.explore.editor_views import _PendingEdit
from cogs.explore.list_views import _ChartListPage
from cogs.explore.views import NodeView
from cogs.sector.map_views import _RevealScope


@pytest.mark.parametrize(
    ("argument", "encoded"),
    [
        (NodeView("g", ""), "g"),
        (NodeView("p", "outer-reaches"), "pouter-reaches"),
        (_ChartListPage("", -1), ":-1"),
        (_PendingEdit("re-roll", ""), "re-roll:"),
        (_PendingEdit("set", "a1", "climate", "4"), "set:a1:climate:4"),
        (_RevealScope("a1"), "a1"),
        (_RevealScope("a1", with_neighbours=True), "a1+"),
        (_RewardChoice("loot"), "loot"),
        (_RewardChoice("loot", "sell"), "loot/sell"),
        (_PartChange("motive", "0"), "motive/0"),
    ],
)
def test_argument_round_trips_through_released_encoding(argument, encoded):
    assert str(argument) == encoded
    assert type(argument).from_string(encoded) == argument


def test_blank_last_field_keeps_its_separator():
    assert str(_PartChange("site", "")) == "site/"
    assert str(_PendingEdit("set", "", "star", "")) == "set::star:"
    assert _PendingEdit.from_string("set::star:") == _PendingEdit("set", "", "star")
