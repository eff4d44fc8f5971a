"""The encoded forms of order arguments, which posted messages hold."""

import pytest

from cogs.battle.order_arguments import AttackArgument, ExtendedActionArgument, MovementArgument
from rules.battle.manoeuvres import Course


@pytest.mark.parametrize(
    ("encoded", "argument"),
    [
        ("8,-2,3,0", MovementArgument(Course(8, -2, 3))),
        ("plot", MovementArgument("plot")),
        ("ram:0123456789ab", AttackArgument("ram", "0123456789ab")),
        ("repair", ExtendedActionArgument("repair", None)),
        ("field:", ExtendedActionArgument("field", "")),
        ("vent:3", ExtendedActionArgument("vent", "3")),
    ],
)
def test_order_argument_round_trips(encoded, argument):
    assert str(argument) == encoded
    assert type(argument).from_string(encoded) == argument
