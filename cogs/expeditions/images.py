"""Rendering of a landing site's landscape: a sky, layers of hills, and silhouettes specific to the site."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from random import Random

import numpy as np
from PIL import Image, ImageDraw

from bot.imaging import BONE, INK, Colour, blend_colours, create_starfield, draw_text
from bot.imaging.geometry import Point

WIDTH, HEIGHT, HORIZON_Y, LAYER_COUNT, SUPERSAMPLING = 1200, 480, 270, 4, 2

type Silhouette = list[Point]
"""A polygon with its base at (0, 0), about 1 unit high. Positive y is up."""


def _build_tower_outline(rng: Random) -> Silhouette:
    half_width, shoulder_height = rng.uniform(0.08, 0.16), rng.uniform(0.5, 0.75)
    left = [
        (-half_width, 0),
        (-half_width, shoulder_height),
        (-half_width / 2, shoulder_height),
        (-half_width / 2, 0.85),
    ]
    return [*left, (0, rng.uniform(0.8, 1.3)), *((-x, y) for x, y in reversed(left))]


def _build_spike_outline(rng: Random) -> Silhouette:
    skew = rng.uniform(-0.45, 0.45)
    return [(-0.14, 0), (skew / 4 - 0.06, 0.5), (skew, 1.1), (skew / 4 + 0.06, 0.45), (0.14, 0)]


def _build_arc_outline(width: float, base: float, height: float) -> Silhouette:
    return [(-width * np.cos(angle), base + height * np.sin(angle)) for angle in np.linspace(0, np.pi, 16)]


def _build_mound_outline(rng: Random) -> Silhouette:
    return _build_arc_outline(rng.uniform(0.16, 0.3), 0, rng.uniform(0.5, 0.9))


def _build_tree_outline(rng: Random) -> Silhouette:
    trunk_height, skew = rng.uniform(0.55, 0.8), rng.uniform(-0.08, 0.08)
    canopy = [(x + skew, y) for x, y in _build_arc_outline(rng.uniform(0.25, 0.45), trunk_height, 0.22)]
    return [(-0.04, 0), (skew - 0.02, trunk_height), *canopy, (skew + 0.02, trunk_height), (0.04, 0)]


def _build_arch_outline(rng: Random) -> Silhouette:
    width = rng.uniform(0.5, 0.8)
    outer = [(x, y * rng.uniform(0.88, 1.08)) for x, y in _build_arc_outline(width, 0, 0.85)]
    return [*outer, *reversed(_build_arc_outline(width * 0.55, 0, 0.55))]


def _build_hulk_outline(rng: Random) -> Silhouette:
    hull = [
        (-1.5, -0.3),
        (-1.5, 0.25),
        (-1.1, 0.25),
        (-1.1, 0.5),
        (-0.95, 0.5),
        (-0.9, 0.95),
        (-0.85, 0.5),
        (-0.7, 0.5),
    ]
    hull += [
        (-0.65, 0.75),
        (-0.6, 0.25),
        (-0.1, 0.25),
        (-0.05, 0.45),
        (0, 0.25),
        (0.35, 0.25),
        (0.4, 0.42),
        (0.45, 0.25),
    ]
    hull += [(0.8, 0.25), (0.85, 0.36), (1.2, 0.25), (1.55, -0.12), (0.85, -0.2), (0.8, -0.08)]
    return [(x * 1.3, y * 1.3 + (x + 1.1) * 0.25) for x, y in hull]


def _build_gun_outline(rng: Random) -> Silhouette:
    side, muzzle_height = rng.choice([-1, 1]), rng.uniform(0.45, 0.8)
    back = [(-0.4, 0), (-0.33, 0.25), (-0.15, 0.25), (-0.12, 0.4), (0.1, 0.4)]
    front = [(0.16, 0.33), (0.18, 0.25), (0.36, 0.25), (0.44, 0)]
    return [(x * side, y) for x, y in [*back, (0.62, muzzle_height + 0.04), (0.64, muzzle_height), *front]]


@dataclass(frozen=True, slots=True)
class Scenery:
    sky_colour: Colour
    build_outline: Callable[[Random], Silhouette]
    silhouette_counts: tuple[int, int, int, int]  # per layer, farthest first
    ruggedness: int


SCENERY_BY_SITE = {
    "derelict-vessel": Scenery((222, 150, 92), _build_hulk_outline, (0, 1, 0, 0), 26),
    "death-zone": Scenery((176, 168, 140), _build_spike_outline, (0, 2, 0, 1), 12),
    "lost-city": Scenery((120, 168, 220), _build_tower_outline, (22, 12, 4, 0), 14),
    "warrens-and-hollows": Scenery((214, 160, 70), _build_mound_outline, (12, 8, 4, 0), 18),
    "xenoform-biome": Scenery((70, 210, 196), _build_tree_outline, (14, 8, 4, 2), 30),
    "hidden-oasis": Scenery((240, 196, 130), _build_tree_outline, (0, 0, 4, 0), 48),
    "caverns": Scenery((130, 140, 190), _build_arch_outline, (0, 2, 1, 0), 52),
    "jungle": Scenery((128, 200, 110), _build_tree_outline, (50, 30, 14, 4), 20),
    "chaos-scarred-region": Scenery((220, 70, 150), _build_spike_outline, (14, 9, 6, 3), 36),
    "ancient-warzone": Scenery((226, 96, 64), _build_gun_outline, (5, 3, 2, 0), 20),
}


def draw_landing_site(scenery_id: str, title: str) -> Image.Image:
    image = _draw_landscape(scenery_id)
    draw_text(image, (WIDTH / 2, HEIGHT - 42), title, 50, typeface="title", max_width=WIDTH - 80)
    return image


def _draw_landscape(scenery_id: str) -> Image.Image:
    scenery, rng = SCENERY_BY_SITE.get(scenery_id, SCENERY_BY_SITE["death-zone"]), Random(scenery_id)
    image = create_starfield(WIDTH, HEIGHT, scenery.sky_colour)
    x, y, radius = rng.uniform(150, WIDTH - 150), rng.uniform(70, 120), rng.uniform(30, 60)
    ImageDraw.Draw(image).circle((x, y), radius, blend_colours(scenery.sky_colour, BONE, 0.55))
    sky_gradient = (np.clip(np.arange(HEIGHT) / HORIZON_Y, 0, 1) ** 2.2 * 235).astype(np.uint8)
    image.paste(scenery.sky_colour, mask=Image.fromarray(sky_gradient[:, None].repeat(WIDTH, 1)))
    for layer_index in range(LAYER_COUNT):
        image.paste(
            blend_colours(scenery.sky_colour, INK, 0.42 + 0.58 * layer_index / (LAYER_COUNT - 1)),
            mask=_build_layer_mask(scenery, layer_index, rng),
        )
    return image


def _build_layer_mask(scenery: Scenery, layer_index: int, rng: Random) -> Image.Image:
    """Return the mask of one layer of hills and its silhouettes, supersampled for antialiasing."""
    mask = Image.new("L", (WIDTH * SUPERSAMPLING, HEIGHT * SUPERSAMPLING))
    draw, xs = ImageDraw.Draw(mask), np.linspace(0, WIDTH, 121)
    ridge = np.full_like(xs, HORIZON_Y + 38 * layer_index)
    for knot_count in 5, 14, 50:
        heights = [
            rng.uniform(-1, 1) * scenery.ruggedness * (5 / knot_count) ** 0.8 / (1 + layer_index / 2)
            for _ in range(knot_count)
        ]
        ridge += np.interp(xs, np.linspace(0, WIDTH, knot_count), heights)
    outlines: list[Silhouette] = [[(0, HEIGHT), *zip(xs, ridge, strict=True), (WIDTH, HEIGHT)]]
    for left, right in pairwise(np.linspace(0, WIDTH, scenery.silhouette_counts[layer_index] + 1)):
        x = rng.uniform(left * 0.8 + right * 0.2, left * 0.2 + right * 0.8)
        size = rng.uniform(70, 130) * (1 + layer_index * 0.35)
        base_y = float(np.interp(x, xs, ridge)) + 16
        outlines.append(
            [(x + dx * size, base_y - dy * size if dy else HEIGHT) for dx, dy in scenery.build_outline(rng)]
        )
    for outline in outlines:
        draw.polygon([(x * SUPERSAMPLING, y * SUPERSAMPLING) for x, y in outline], 255)
    return mask.reduce(SUPERSAMPLING)
