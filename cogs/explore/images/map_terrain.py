"""The background of a surface map: the portrait's ground, with coasts, a graticule and tinted territories."""

import math
from dataclasses import dataclass
from functools import cache
from random import Random

import numpy as np
from PIL import Image, ImageDraw

from bot.imaging import BONE, INK, Colour, blend_colours
from bot.imaging.geometry import Point
from cogs.explore.images.map_symbols import render_terrain_mask
from cogs.explore.images.noise import TEXELS_PER_RADIUS, SphereGeometry
from cogs.explore.images.surfaces import build_ground, create_layer_rng, get_polar_axis
from rules.surface.geography import MAP_HEIGHT, MAP_WIDTH, get_map_texel_indexes, get_sea_level, sample_map_height
from rules.surface.noise import PixelArray, sample_texture
from rules.surface.projections import MapRegion, SurfaceMap

TERRAIN_COLOURS: dict[str, Colour] = {
    "forest": (70, 200, 96),
    "mountain": (216, 196, 226),
    "plains": (236, 214, 96),
    "swamp": (56, 206, 190),
    "wasteland": (240, 132, 72),
    "rad-zone": (196, 250, 50),
}
_STEP = 2  # map units per sample; the layers are computed at this resolution and enlarged
_REGION_RADIUS, _EXPANSIVE_SCALE = 128, math.sqrt(1.5)  # an Expansive territory has 1.5 times the area
_FIELD_LEVELS_PER_UNIT = 8
_PATTERN_SPACING, _PATTERN_SIZE = 26, 17
_COAST_ALPHA = [max(0, 190 - abs(level - 128) * 38) for level in range(256)]
_CONTOUR_ALPHA = [(70, 36, 0)[min(2, abs(level % 32 - 16))] for level in range(256)]
_ZONE_ALPHA = [round(np.interp(level, (0, 4, 12, 18, 28), (0, 0, 120, 120, 0))) for level in range(256)]
_TERRITORY_ALPHA = [round(np.interp(level, (0, 8, 16, 30, 42, 200), (0, 0, 250, 250, 130, 56))) for level in range(256)]


@dataclass(frozen=True, slots=True)
class MapBackground:
    image: Image.Image
    elevation: PixelArray  # above sea level, for each sample
    owners: PixelArray  # the slot of the region that contains each sample, or 0

    def get_elevation(self, x: PixelArray, y: PixelArray) -> PixelArray:
        """Return the height above sea level at the map coordinates `x` and `y`."""
        return _sample_layer(self.elevation, x, y)

    def get_owners(self, x: PixelArray, y: PixelArray) -> PixelArray:
        """Return the slot of the region at the map coordinates `x` and `y`, or 0 outside every region."""
        return _sample_layer(self.owners, x, y)


def _sample_layer(layer: PixelArray, x: PixelArray, y: PixelArray) -> PixelArray:
    rows, columns = y.clip(0, MAP_HEIGHT - 1) // _STEP, x.clip(0, MAP_WIDTH - 1) // _STEP
    values: PixelArray = layer[rows.astype(np.intp), columns.astype(np.intp)]
    return values


@cache
def _build_sample_grid() -> tuple[PixelArray, PixelArray, SphereGeometry]:
    """Return the map coordinates of the samples, and their points on the portrait's sphere."""
    x = np.arange(0, MAP_WIDTH, _STEP, dtype=np.float32)[None, :]
    y = np.arange(0, MAP_HEIGHT, _STEP, dtype=np.float32)[:, None]
    u, v = (x - MAP_WIDTH / 2) / TEXELS_PER_RADIUS, (y - MAP_HEIGHT / 2) / TEXELS_PER_RADIUS
    scale, ones = 2 / (1 + u * u + v * v), np.ones((1, 1), np.float32)
    texel_indexes = get_map_texel_indexes(x, y)
    return x, y, SphereGeometry(0, u * scale, v * scale, scale - 1, ones, u, v, texel_indexes, ones, ones)


def _enlarge_layer(layer: PixelArray) -> Image.Image:
    return Image.fromarray(layer.clip(0, 255).astype(np.uint8)).resize(
        (MAP_WIDTH, MAP_HEIGHT), Image.Resampling.BILINEAR
    )


def _get_window(centre: Point, radius: float) -> tuple[slice, slice]:
    rows, columns = (
        slice(max(0, int((value - radius) / _STEP)), int((value + radius) / _STEP)) for value in centre[::-1]
    )
    return rows, columns


def draw_map_background(surface: SurfaceMap) -> MapBackground:
    """Return the ground of `surface` with its territories, but no symbols or text."""
    place, (x, y, sphere) = surface.place, _build_sample_grid()
    rng, sea_level = create_layer_rng(place, "borders"), get_sea_level(place)
    noise_indexes = get_map_texel_indexes(x * 2, y * 2)
    warp_x, warp_y = (sample_texture("terrain", rng, noise_indexes) for _ in range(2))
    island_heights = None if sea_level is None else _build_island_heights(surface, sea_level, warp_x, warp_y)
    layers, height, _ = build_ground(place, sphere, island_heights)
    assert layers.relief is not None
    planes = layers.colour
    planes *= (layers.relief * 0.6).clip(-0.4, 0.4) + {"ice": 0.72, "cold": 0.78}.get(place.climate, 0.86)
    if layers.emission is not None:
        planes += layers.emission * 0.7
    image = Image.merge("RGB", [_enlarge_layer(plane) for plane in planes])
    elevation = np.ones_like(height) if sea_level is None else height - sea_level
    if sea_level is not None:
        image.paste(INK, mask=_enlarge_layer(elevation * 160 + 128).point(_COAST_ALPHA))
    else:
        image.paste(INK, mask=_enlarge_layer(height * 40 + 128).point(_CONTOUR_ALPHA))
    _draw_graticule(image, surface)
    owners, border_distance = _partition_regions(surface, x + warp_x * 13, y + warp_y * 13)
    border_distance = np.minimum(border_distance, elevation * 45)
    for region in surface.regions.values():
        _draw_region(image, region, owners, border_distance)
    return MapBackground(image, elevation, owners)


def _build_island_heights(surface: SurfaceMap, sea_level: float, warp_x: PixelArray, warp_y: PixelArray) -> PixelArray:
    """Return minimum heights that raise the world's small islands, and an island under any region that is at sea."""
    place, (x, y, _) = surface.place, _build_sample_grid()
    rng = create_layer_rng(place, "islands")
    points = np.array([(rng.uniform(30, MAP_WIDTH - 30), rng.uniform(30, MAP_HEIGHT - 30)) for _ in range(200)])
    offshore_points = points[sample_map_height(place.look, *points.T) < sea_level - 0.35][: place.islands]
    centres = np.array([region.position for region in surface.regions.values()])
    submerged_centres = centres[sample_map_height(place.look, *centres.T) < sea_level + 0.1]
    heights = np.full(warp_x.shape, -9, np.float32)
    for island_centres, radius in (offshore_points, 11), (submerged_centres, 52):
        for centre_x, centre_y in island_centres.tolist():
            rows, columns = window = _get_window((centre_x, centre_y), radius * 4)
            distance: PixelArray = np.hypot(x[:, columns] - centre_x, y[rows] - centre_y) / radius
            roughness: PixelArray = warp_x[window] + warp_y[window]
            roughness *= distance.clip(0, 1) * 0.2
            island: PixelArray = distance**1.5
            island *= -0.6
            island += roughness
            island += sea_level + 0.6
            heights[window] = heights[window].clip(island)
    return heights


def _get_region_radius(region: MapRegion) -> float:
    return _REGION_RADIUS * (_EXPANSIVE_SCALE if region.territory and "expansive" in region.territory.traits else 1)


def _partition_regions(surface: SurfaceMap, x: PixelArray, y: PixelArray) -> tuple[PixelArray, PixelArray]:
    """Return the slot that owns each sample, and the sample's distance from that region's border."""
    best: PixelArray = np.zeros_like(x)
    second_best: PixelArray = np.zeros_like(x)
    owners: PixelArray = np.zeros(x.shape, np.int32)
    for region in surface.regions.values():
        radius = _get_region_radius(region)
        window = _get_window(region.position, radius + 40)
        offset_x: PixelArray = x[window] - region.position[0]
        offset_y: PixelArray = y[window] - region.position[1]
        distance: PixelArray = np.hypot(offset_x, offset_y)
        depth: PixelArray = radius - distance
        window_best, window_second_best = best[window], second_best[window]
        np.putmask(owners[window], depth > window_best, region.slot)
        runner_up: PixelArray = np.minimum(depth, window_best)
        np.maximum(window_second_best, runner_up, out=window_second_best)
        np.maximum(window_best, depth, out=window_best)
    border_distance: PixelArray = best - second_best
    border_distance *= 0.6
    return owners, border_distance


def _draw_region(image: Image.Image, region: MapRegion, owners: PixelArray, border_distance: PixelArray) -> None:
    rows, columns = window = _get_window(region.position, _get_region_radius(region) + 40)
    depth = border_distance[window] * (owners[window] == region.slot)
    field = Image.fromarray((depth * _FIELD_LEVELS_PER_UNIT).clip(0, 255).astype(np.uint8))
    field = field.resize((field.width * _STEP, field.height * _STEP), Image.Resampling.BILINEAR)
    left, top = columns.start * _STEP, rows.start * _STEP
    if not region.territory:
        image.paste(BONE, (left, top), field.point(_ZONE_ALPHA))
        return
    colour = TERRAIN_COLOURS[region.territory.terrain]
    image.paste(colour, (left, top), field.point(_TERRITORY_ALPHA))
    pattern, rng = render_terrain_mask(region.territory.terrain, _PATTERN_SIZE), Random(region.slot)
    pattern_colour, stride = blend_colours(colour, INK, 0.85), _PATTERN_SPACING // _STEP
    for row, column in np.argwhere(depth[::stride, ::stride] > 9).tolist():
        x, y = left + column * _PATTERN_SPACING + (row % 2 * 12 - 14), top + row * _PATTERN_SPACING - 8
        image.paste(pattern_colour, (x + rng.randint(-3, 3), y + rng.randint(-3, 3)), pattern)


def _draw_graticule(image: Image.Image, surface: SurfaceMap) -> None:
    """Draw lines of latitude and longitude in the stereographic projection of the portrait's sphere."""
    pole, canvas = get_polar_axis(surface.place), ImageDraw.Draw(image, "RGBA")
    ring_radius = math.hypot(pole[0], pole[1])
    east_x, east_y = -pole[1] / ring_radius, pole[0] / ring_radius
    basis: PixelArray = np.array([(east_x, east_y, 0), (-pole[2] * east_y, pole[2] * east_x, ring_radius), pole])
    for line in _list_graticule_lines():
        normals: PixelArray = line @ basis
        points: PixelArray = normals[:, :2] / (normals[:, 2:] + 1.0001)
        points *= TEXELS_PER_RADIUS
        points += (MAP_WIDTH / 2, MAP_HEIGHT / 2)
        far_indexes: PixelArray = np.flatnonzero(normals[:, 2] < -0.5)
        for segment in np.split(points, far_indexes):
            if len(segment) > 2:
                canvas.line(segment[1:].ravel().tolist(), (255, 255, 255, 34))


@cache
def _list_graticule_lines() -> list[PixelArray]:
    """Return each parallel and meridian as unit vectors, with z towards the north pole."""

    def to_vector(latitude_degrees: int, longitude_degrees: int) -> tuple[float, float, float]:
        latitude, longitude = math.radians(latitude_degrees), math.radians(longitude_degrees)
        return math.cos(latitude) * math.sin(longitude), math.cos(latitude) * math.cos(longitude), math.sin(latitude)

    lines = [[to_vector(latitude, longitude) for longitude in range(-180, 181, 6)] for latitude in range(-60, 81, 20)]
    lines += [[to_vector(latitude, longitude) for latitude in range(-80, 81, 4)] for longitude in range(0, 360, 20)]
    return [np.array(line) for line in lines]
