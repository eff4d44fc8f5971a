"""The height field that a world's portrait and map share, and positions on the map.

Positions depend only on the world's `look`, so no edit moves them. One map unit is one texel and one pixel.
"""

import math
from functools import lru_cache
from random import Random

import numpy as np

from rules.surface.noise import TEXTURE_SIZE, PixelArray, get_texel_indexes, sample_texture
from rules.worlds import tables
from rules.worlds.models import Place
from rules.worlds.projections import PlaceProjection

type MapPoint = tuple[float, float]

MAP_WIDTH, MAP_HEIGHT = 960, 640
_SLOT_POSITION_COUNT = 32  # later slots reuse these positions
_GRID_STEP, _MARGIN_X, _MARGIN_Y = 12, 84, 64
_MAX_SCORED_HEIGHT, _MAX_SCORED_DISTANCE, _DISTANCE_PER_HEIGHT = 0.9, 230, 105
_ROUTE_SAMPLE_COUNT = 20
_COMPASS_POINTS = (
    ("north-west", "north", "north-east"),
    ("west", "centre", "east"),
    ("south-west", "south", "south-east"),
)


def create_ground_rng(look: int) -> Random:
    """Return the RNG that `sample_height` expects for the world with image seed `look`."""
    return Random(f"{look} ground")


def sample_height(rng: Random, texel_indexes: PixelArray) -> PixelArray:
    """Return the height at each of `texel_indexes`. Heights have mean 0 and standard deviation 1."""
    height: PixelArray = (
        sample_texture("terrain", rng, texel_indexes) * 0.8 + sample_texture("billows", rng, texel_indexes) * 0.6
    )
    return height


def get_map_texel_indexes(x: PixelArray, y: PixelArray) -> PixelArray:
    """Return the texture indexes of the map coordinates `x` and `y`. The map's centre is the portrait's."""
    return get_texel_indexes(x + (TEXTURE_SIZE - MAP_WIDTH) / 2, y + (TEXTURE_SIZE - MAP_HEIGHT) / 2)


def sample_map_height(look: int, x: PixelArray, y: PixelArray) -> PixelArray:
    """Return the heights at the map coordinates `x` and `y`."""
    return sample_height(create_ground_rng(look), get_map_texel_indexes(x, y))


def get_sea_level(place: Place | PlaceProjection) -> float | None:
    """Return the height below which `place` is under water, or None if it has no seas."""
    if not tables.load_planet_tables().habitabilities[place.habitability or "inhospitable"].seas:
        return None
    return (0.05 + 0.12 * min(place.landmasses, 5) if place.landmasses else -0.4) - 0.45 * (place.climate == "hot")


@lru_cache(maxsize=64)
def _list_slot_positions(look: int) -> tuple[MapPoint, ...]:
    """Choose each position in turn, preferring high ground that is far from the earlier positions."""
    x, y = np.meshgrid(
        np.arange(_MARGIN_X, MAP_WIDTH - _MARGIN_X + 1, _GRID_STEP),
        np.arange(_MARGIN_Y, MAP_HEIGHT - _MARGIN_Y + 1, _GRID_STEP),
    )
    offsets = ((0, 0), (-40, 0), (40, 0), (0, -30), (0, 30))
    height = np.mean([sample_map_height(look, x + dx, y + dy) for dx, dy in offsets], axis=0)
    edge_distance = np.minimum(np.minimum(x, MAP_WIDTH - x), np.minimum(y, MAP_HEIGHT - y))
    ground_score = height.clip(-0.6, _MAX_SCORED_HEIGHT) + height * 0.05 + np.minimum(edge_distance, 130) / 200
    distance, positions = np.full(x.shape, float(_MAX_SCORED_DISTANCE)), []
    for _ in range(_SLOT_POSITION_COUNT):
        crowding = (distance < distance.max() * 0.6) * 10
        index = np.argmax(ground_score + distance / _DISTANCE_PER_HEIGHT - crowding)
        positions.append((float(x.flat[index]), float(y.flat[index])))
        # Labels are wide, so horizontal distance counts for less.
        distance = np.minimum(distance, np.hypot((x - x.flat[index]) * 0.85, y - y.flat[index]))
    return tuple(positions)


def get_slot_position(look: int, slot: int) -> MapPoint:
    """Return the centre of the 1-based `slot` on the map of the world with image seed `look`."""
    return _list_slot_positions(look)[(slot - 1) % _SLOT_POSITION_COUNT]


def get_compass_point(position: MapPoint) -> str:
    """Return the ninth of the map that contains `position`, such as "north-east" or "centre"."""
    return _COMPASS_POINTS[int(position[1] * 3 / MAP_HEIGHT)][int(position[0] * 3 / MAP_WIDTH)]


def get_midpoint(start: MapPoint, end: MapPoint) -> MapPoint:
    """Return the point halfway from `start` to `end`."""
    return (start[0] + end[0]) / 2, (start[1] + end[1]) / 2


def measure_route(place: Place | PlaceProjection, start: MapPoint, end: MapPoint) -> tuple[float, float]:
    """Return the map units over land and over sea on the straight line from `start` to `end`."""
    length, sea_level = math.dist(start, end), get_sea_level(place)
    if sea_level is None:
        return length, 0
    x, y = np.linspace(start, end, _ROUTE_SAMPLE_COUNT).T
    sea_length = length * float(np.mean(sample_map_height(place.look, x, y) < sea_level))
    return length - sea_length, sea_length
