"""Boundary tests of firing arcs and range bands."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.battle.geometry import Pose, get_range_modifier

pose_strategy = st.builds(Pose, st.integers(-50, 50), st.integers(-50, 50), st.integers(0, 7))


@pytest.mark.parametrize(
    ("heading", "x", "y", "arcs"),
    [
        (0, 0, 5, "fore"), (0, 9, 10, "fore"), (0, 10, 10, "fore starboard"), (0, 10, 9, "starboard"),
        (0, 10, -9, "starboard"), (0, 10, -10, "starboard aft"), (0, 9, -10, "aft"), (0, -9, -10, "aft"),
        (0, -10, -10, "port aft"), (0, -10, -9, "port"), (0, -10, 9, "port"), (0, -10, 10, "fore port"),
        (0, -9, 10, "fore"), (1, 10, 1, "fore"), (1, 10, 0, "fore starboard"), (1, 10, -1, "starboard"),
        (1, 0, 10, "fore port"), (1, -1, 10, "port"), (1, -3, -3, "aft"), (3, 0, 0, "fore"),
    ],
)  # fmt: skip
def test_arcs_are_quadrants_with_shared_boundaries(heading, x, y, arcs):
    assert Pose(0, 0, heading).list_arcs_containing(Pose(x, y, 0)) == arcs.split()


@pytest.mark.parametrize(
    ("weapon_range", "distance", "modifier"),
    [(6, 0, 10), (6, 3, 10), (6, 4, 0), (6, 6, 0), (6, 7, -10), (6, 12, -10), (6, 13, None), (9, 4, 10), (9, 5, 0)],
)
def test_range_modifier_at_band_boundaries(weapon_range, distance, modifier):
    assert get_range_modifier(distance, weapon_range) == modifier


def test_distance_is_rounded_euclidean():
    assert [Pose(0, 0, 0).get_distance_to(Pose(x, y, 0)) for x, y in [(3, 4), (1, 1), (5, 5), (-8, 0)]] == [5, 1, 7, 8]


@given(pose_strategy, pose_strategy)
def test_the_bearing_agrees_with_the_arc(origin, other):
    if origin[:2] != other[:2]:
        quadrant = ("fore", "starboard", "aft", "port")[(origin.get_bearing_to(other) + 45) % 360 // 90]
        on_an_edge = origin.get_bearing_to(other) % 90 == 45
        assert on_an_edge or origin.list_arcs_containing(other) == [quadrant]


@given(pose_strategy, st.integers(1, 30))
def test_move_ends_on_heading_within_one_unit_of_distance(start, distance):
    end = start.move_forward(distance)
    assert abs(start.get_distance_to(end) - distance) <= 1
    assert start.get_bearing_to(end) == 0
