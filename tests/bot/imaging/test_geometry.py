"""Property tests of the geometry and label placement shared by all images."""

from itertools import pairwise, product
from math import dist, tau

import numpy as np
import pytest
from hypothesis import given, settings, strategies

from bot.imaging import geometry
from bot.imaging.geometry import Box

quick_settings = settings(max_examples=40, derandomize=True, deadline=None, database=None)
coordinates, lengths = strategies.integers(0, 12), strategies.integers(1, 8)
points = strategies.tuples(coordinates, coordinates)
boxes = strategies.builds(
    lambda point, width, height: Box(0, 0, width, height).translate_by(*point), points, lengths, lengths
)


def get_pixels(box, padding=0):
    return set(product(range(box.left, box.right + padding), range(box.top, box.bottom + padding)))


@quick_settings
@given(strategies.lists(boxes, min_size=1, max_size=5), strategies.lists(boxes, max_size=3), strategies.booleans())
def test_box_is_free_if_it_shares_no_pixel(candidates, occupied_boxes, allow_touching):
    padding = 0 if allow_touching else 1
    occupied_pixels = {pixel for box in occupied_boxes for pixel in get_pixels(box, padding)}
    expected = [get_pixels(box, padding).isdisjoint(occupied_pixels) for box in candidates]
    assert geometry.compute_free_mask(candidates, occupied_boxes, allow_touching=allow_touching).tolist() == expected


@quick_settings
@given(strategies.lists(boxes, min_size=1, max_size=5), boxes)
def test_first_free_box_in_bounds_is_found(candidates, occupied_box):
    bounds = Box(1, 1, 16, 16)
    free_pixels = get_pixels(bounds) - get_pixels(occupied_box)
    expected = next((index for index, box in enumerate(candidates) if get_pixels(box) <= free_pixels), None)
    assert geometry.find_free_index(candidates, [occupied_box], bounds) == expected


@quick_settings
@given(boxes, points)
def test_clamped_point_is_nearest_point_of_box(box, point):
    assert box.clamp_point(point) == min(get_pixels(box, 1), key=lambda pixel: dist(pixel, point))


@quick_settings
@given(points, lengths, lengths, lengths)
def test_candidate_boxes_have_given_size_and_gap(anchor, width, height, gap):
    candidates = geometry.list_boxes_around(anchor, width, height, gap, [(0, 1), (0, -1), (1, 0), (-1, 0)])
    assert [(box.area, dist(anchor, box.clamp_point(anchor))) for box in candidates] == [(width * height, gap)] * 4


@quick_settings
@given(points, strategies.floats(0, tau), lengths)
def test_bearing_is_polar_angle_plus_quarter_turn(centre, angle, distance):
    point = geometry.get_polar_point(centre, angle, distance)
    assert dist(centre, point) == pytest.approx(distance)
    assert geometry.get_bearing_point(centre, angle + tau / 4, distance) == pytest.approx(point, abs=1e-9)


@quick_settings
@given(strategies.floats(0, tau), strategies.integers(200, 900))
def test_routed_path_clears_obstacle_at_midpoint(angle, length):
    start, end = (0, 0), geometry.get_polar_point((0, 0), angle, length)
    obstacle = end[0] / 2, end[1] / 2
    path = geometry.route_path(start, end, np.array([start, obstacle, end]), 44)
    assert [*path[0], *path[-1]] == pytest.approx([*start, *end], abs=1e-9)
    assert min(dist(point, obstacle) for point in path) >= 44


def test_dots_are_evenly_spaced_around_corner():
    dots = geometry.list_dot_positions([(0, 0), (30, 0), (30, 30)], 10, 10)
    assert np.allclose(dots, [(10, 0), (20, 0), (30, 0), (30, 10), (30, 20)])


def test_dashes_alternate_with_gaps():
    assert geometry.list_dashes([(x, 0) for x in range(5)]) == [((0, 0), (1, 0)), ((2, 0), (3, 0))]


def test_grid_reserves_each_box_in_bounds_once_before_reusing_any():
    grid = geometry.OccupancyGrid(200, 0, 100)
    candidates = [Box(left, 12, right, 42) for left, right in pairwise(range(-30, 151, 60))]
    assert [grid.reserve_best_box(candidates) for _ in range(3)] == [candidates[1], candidates[2], candidates[1]]
    assert [grid.is_occupied(box.centre) for box in candidates] == [False, True, True]
