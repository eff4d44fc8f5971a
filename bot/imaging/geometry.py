"""Geometry and label placement for all images. Coordinates are in pixels, and y increases downwards."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from math import cos, dist, sin
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

type Point = tuple[float, float]

SOLID_WEIGHT = 40  # the weight at which a cell of an `OccupancyGrid` counts as occupied
_CURVE_OFFSETS = (0, 56, -56, 80, -80, 110, -110)  # from a straight path's midpoint, in order of preference
_PATH_FRACTIONS = np.linspace(0, 1, 33)[:, None]


class Box(NamedTuple):
    """An axis-aligned rectangle, with its edges in the order that Pillow takes."""

    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def from_centre(cls, centre: Point, width: float, height: float) -> Box:
        """Return the box of `width` and `height` that is centred on `centre`."""
        x, y = centre
        return cls(x - width / 2, y - height / 2, x + width / 2, y + height / 2)

    @classmethod
    def from_circle(cls, centre: Point, radius: float) -> Box:
        """Return the bounding box of the circle of `radius` around `centre`."""
        return cls.from_centre(centre, 2 * radius, 2 * radius)

    @property
    def centre(self) -> Point:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    @property
    def area(self) -> float:
        return (self.right - self.left) * (self.bottom - self.top)

    def translate_by(self, x: float, y: float) -> Box:
        """Return a copy moved right by `x` and down by `y`."""
        return Box(self.left + x, self.top + y, self.right + x, self.bottom + y)

    def contains_point(self, point: Point) -> bool:
        """Return whether `point` is inside this box and not on an edge."""
        return self.left < point[0] < self.right and self.top < point[1] < self.bottom

    def contains_box(self, other: Box) -> bool:
        """Return whether no part of `other` is outside this box."""
        return (
            self.left <= other.left
            and self.top <= other.top
            and other.right <= self.right
            and other.bottom <= self.bottom
        )

    def clamp_point(self, point: Point) -> Point:
        """Return the point of this box that is nearest to `point`."""
        return min(max(point[0], self.left), self.right), min(max(point[1], self.top), self.bottom)


def get_polar_point(centre: Point, angle: float, distance: float) -> Point:
    """Return the point at `distance` from `centre`, `angle` radians clockwise from the right."""
    return centre[0] + distance * cos(angle), centre[1] + distance * sin(angle)


def get_bearing_point(centre: Point, bearing: float, distance: float) -> Point:
    """Return the point at `distance` from `centre`, `bearing` radians clockwise from the top."""
    return centre[0] + distance * sin(bearing), centre[1] - distance * cos(bearing)


def get_paste_corner(centre: Point, size: tuple[int, int]) -> tuple[int, int]:
    """Return the top left pixel of an image of `size` that is centred on the pixel nearest to `centre`."""
    return round(centre[0]) - size[0] // 2, round(centre[1]) - size[1] // 2


def mirror_outline(half_outline: Sequence[Point]) -> list[Point]:
    """Return the polygon formed by `half_outline` and its reflection in x = 0."""
    return [*half_outline, *((-x, y) for x, y in reversed(half_outline))]


def route_path(start: Point, end: Point, obstacles: NDArray[np.float64], min_clearance: float) -> list[Point]:
    """Return a path from `start` to `end` that curves to stay `min_clearance` from each point in `obstacles`.

    Obstacles at `start` or `end` are ignored. If no curve is clear, return the one with the largest clearance.
    """
    if end < start:
        return route_path(end, start, obstacles, min_clearance)[::-1]
    span = np.subtract(end, start)
    straight_path = np.array(start) + _PATH_FRACTIONS * span
    unit_normal = np.array([span[1], -span[0]]) / dist(start, end)
    curve_shape = unit_normal * np.sqrt(4 * _PATH_FRACTIONS * (1 - _PATH_FRACTIONS))
    obstacles = obstacles[(obstacles != start).any(axis=1) & (obstacles != end).any(axis=1)]
    best_path, best_clearance = straight_path, -1.0
    for curve_offset in _CURVE_OFFSETS:
        path = straight_path + curve_offset * curve_shape
        clearance = np.linalg.norm(path[:, None] - obstacles, axis=2).min(initial=min_clearance)
        if clearance > best_clearance:
            best_path, best_clearance = path, clearance
        if clearance >= min_clearance:
            if not curve_offset:
                return [start, end]
            break
    return [(x, y) for x, y in best_path.tolist()]


def interpolate_path(path: Sequence[Point], fractions: Sequence[float]) -> list[Point]:
    """Return the point at each of `fractions` of the length of `path`."""
    cumulative_lengths = [0, *accumulate(dist(a, b) for a, b in pairwise(path))]
    offsets = np.multiply(fractions, cumulative_lengths[-1])
    xs, ys = (np.interp(offsets, cumulative_lengths, axis).tolist() for axis in zip(*path, strict=True))
    return list(zip(xs, ys, strict=True))


def list_dot_positions(path: Sequence[Point], spacing: int, end_margin: int) -> list[Point]:
    """Return points `spacing` apart along `path`, leaving about `end_margin` clear at each end."""
    length = sum(dist(a, b) for a, b in pairwise(path))
    offsets = range(end_margin, round(length) - end_margin + 3, spacing)
    return interpolate_path(path, [offset / length for offset in offsets])


def list_dashes(path: Sequence[Point]) -> list[tuple[Point, Point]]:
    """Return every second segment of `path`, starting with the first."""
    return list(pairwise(path))[::2]


def list_boxes_around(anchor: Point, width: float, height: float, gap: float, directions: Iterable[Point]) -> list[Box]:
    """Return a candidate box of `width` and `height` in each of `directions` from `anchor`.

    A direction with a component of 1 or -1 leaves `gap` between `anchor` and the box on that axis.
    """
    x_distance, y_distance = gap + width / 2, gap + height / 2
    return [
        Box.from_centre((anchor[0] + x * x_distance, anchor[1] + y * y_distance), width, height) for x, y in directions
    ]


def compute_free_mask(
    candidates: ArrayLike, occupied_boxes: Sequence[Box], *, allow_touching: bool = True
) -> NDArray[np.bool_]:
    """Return, for each of `candidates`, whether it overlaps none of `occupied_boxes`.

    `candidates` is a sequence of boxes, or an array with one row of four edges per box.
    """
    left, top, right, bottom = np.asarray(candidates).T
    lefts, tops, rights, bottoms = np.array(occupied_boxes).reshape(-1, 4).T[:, :, None]
    precedes = np.less if allow_touching else np.less_equal
    overlaps = precedes(left, rights) & precedes(lefts, right) & precedes(top, bottoms) & precedes(tops, bottom)
    free_mask: NDArray[np.bool_] = ~overlaps.any(axis=0)
    return free_mask


def find_free_index(candidates: Sequence[Box], occupied_boxes: Sequence[Box], bounds: Box) -> int | None:
    """Return the index of the first of `candidates` that is in `bounds` and overlaps none of `occupied_boxes`."""
    free_indexes = np.flatnonzero(compute_free_mask(candidates, occupied_boxes)).tolist()
    return next((index for index in free_indexes if bounds.contains_box(candidates[index])), None)


class OccupancyGrid:
    """A coarse grid of weights, for images so dense that a label may have no free position, only a best one."""

    _CELL_SIZE, _SIDE_MARGIN = 6, 4

    def __init__(self, width: int, top: int, bottom: int) -> None:
        self._width, self._bottom = width, bottom
        self._label_bounds = Box(self._SIDE_MARGIN, top, width - self._SIDE_MARGIN, bottom)
        self._weights = np.zeros((bottom // self._CELL_SIZE + 1, width // self._CELL_SIZE + 1), np.int32)

    def _get_cells(self, box: Box) -> NDArray[np.int32]:
        left, top, right, bottom = [int(edge / self._CELL_SIZE + 0.5) if edge > 0 else 0 for edge in box]
        return self._weights[top:bottom, left:right]

    def add_weight(self, box: Box, weight: int) -> None:
        """Add `weight`, which may be negative, to each cell that `box` covers."""
        self._get_cells(box)[:] += weight

    def is_occupied(self, point: Point) -> bool:
        """Return whether the cell at `point` has at least `SOLID_WEIGHT`."""
        x, y = point
        if not (0 <= x < self._width and y < self._bottom):
            return False
        return bool(self._weights[int(y / self._CELL_SIZE), int(x / self._CELL_SIZE)] >= SOLID_WEIGHT)

    def reserve_best_box(self, candidates: list[Box], rank_penalty: int = 0) -> Box:
        """Mark the least occupied of `candidates` as occupied, and return it. Boxes in bounds have priority.

        Each box's score is increased by `rank_penalty` times its index, which favours earlier boxes.
        """
        is_in_bounds = self._label_bounds.contains_point
        in_bounds_boxes = [box for box in candidates if is_in_bounds(box[:2]) and is_in_bounds(box[2:])]
        _, best_box = min(
            enumerate(in_bounds_boxes or candidates),
            key=lambda candidate: candidate[0] * rank_penalty + self._get_cells(candidate[1]).sum(),
        )
        self.add_weight(best_box, SOLID_WEIGHT)
        return best_box
