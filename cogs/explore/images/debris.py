"""Sprites of non-spherical solid objects: asteroids, stations and hulks."""

import cmath
from collections.abc import Sequence
from random import Random

import numpy as np
from PIL import Image, ImageDraw

from bot.imaging import Colour
from bot.imaging.geometry import Point
from cogs.explore.images.noise import (
    LIGHT_DIRECTION,
    build_coordinate_grid,
    build_sprite,
    compute_slope,
    linear_step,
    paste_centred,
    to_colour_planes,
)
from rules.surface.noise import get_texel_indexes, sample_texture

type Polygon = Sequence[Point]

ROCK_COLOUR: Colour = (176, 160, 142)
_STEEL_COLOUR: Colour = (172, 182, 198)
_WRAITHBONE_COLOUR: Colour = (236, 224, 196)

# (polygon, brightness) pairs of a ship with its prow on the right and towers at the stern.
_HULK_POLYGONS: tuple[tuple[Polygon, int], ...] = (
    (((-1, -0.07), (-0.86, -0.1), (-0.86, 0.12), (-1, 0.1)), 120),
    (((-0.72, 0.1), (-0.68, 0.3), (-0.6, 0.3), (-0.46, 0.1)), 100),
    (((-0.8, -0.1), (-0.76, -0.25), (-0.7, -0.25), (-0.67, -0.46), (-0.64, -0.25), (-0.57, -0.25), (-0.55, -0.35),
      (-0.52, -0.2), (-0.42, -0.18), (-0.38, -0.1)), 215),
    *((((x, -0.08), (x + 0.02, -0.17), (x + 0.04, -0.22), (x + 0.06, -0.15), (x + 0.1, -0.08)), 190)
      for x in (-0.3, -0.12, 0.06, 0.24)),
    (((-0.88, -0.13), (-0.4, -0.11), (0.55, -0.08), (0.55, 0.02), (-0.88, 0.02)), 185),
    (((-0.88, 0.02), (0.55, 0.02), (0.55, 0.09), (-0.4, 0.11), (-0.88, 0.15)), 110),
    *((((x, -0.04), (x + 0.05, -0.04), (x + 0.05, 0.05), (x, 0.05)), 50) for x in (-0.4, -0.27, -0.14, 0, 0.13, 0.26)),
    (((0.48, -0.16), (0.68, -0.13), (0.88, 0), (1, 0.14), (0.52, 0.17)), 235),
    (((0.51, 0.08), (0.94, 0.08), (1, 0.14), (0.52, 0.17)), 140),
)  # fmt: skip
_HULK_PLACEMENTS: tuple[tuple[float, complex], ...] = (  # the size and position of each hulk
    (0.66, 0.02 + 0.1j), (0.38, -0.42 - 0.48j), (0.36, 0.36 + 0.62j), (0.28, 0.5 - 0.5j), (0.24, -0.55 + 0.58j),
    (0.15, 0.05 - 0.82j), (0.12, 0.84 - 0.22j), (0.12, -0.84 - 0.15j),
)  # fmt: skip


def draw_asteroid(rng: Random, radius: int, colour: Colour = ROCK_COLOUR) -> Image.Image:
    x, y = build_coordinate_grid(radius, radius, radius)
    angle = np.arctan2(y, x)
    edge_noise = sum(
        np.sin(angle * harmonic + rng.uniform(0, 7)) * 0.17 / harmonic**1.1 for harmonic in (2, 3, 5, 8, 13)
    )
    edge_radius = 0.8 + edge_noise * linear_step(np.sqrt(x * x + y * y), 0.1, 0.8)
    x, y = x / edge_radius, y / edge_radius
    distance_squared = x * x + y * y
    z = np.sqrt(np.maximum(1 - distance_squared, 0))
    zoom = min(330, radius * 3)
    texel_indexes = get_texel_indexes(x / (1 + z) * zoom + 1024, y / (1 + z) * zoom + 1024)
    height = sample_texture("terrain", rng, texel_indexes) * 0.7 + sample_texture("craters", rng, texel_indexes) * 2
    illumination = (
        x * LIGHT_DIRECTION[0]
        + y * LIGHT_DIRECTION[1]
        + z * LIGHT_DIRECTION[2]
        + compute_slope(height) * z * (0.5 * radius / zoom)
    )
    return build_sprite(
        to_colour_planes(colour) * ((linear_step(illumination, 0, 1) + 0.1) * (1 + height * 0.07)),
        linear_step(distance_squared, 1, 1 - 3 / radius),
    )


def draw_asteroid_field(rng: Random, radius: int, *, belt: bool) -> Image.Image:
    """Return a sprite of an asteroid cluster or, with `belt`, a belt segment.

    A large belt sprite is twice as wide as it is tall.
    """
    image = Image.new("RGBA", (radius * (4 if belt and radius > 100 else 2), radius * 2))
    draw, centre = ImageDraw.Draw(image), complex(image.width / 2, radius)

    def to_image_coordinates(point: complex) -> complex:
        stretched = complex(point.real * 2.1, point.imag * 0.6 - point.real * 0.4)
        return centre + (stretched if image.width > image.height else point)

    for _ in range(radius * 2):
        particle = to_image_coordinates(cmath.rect(radius * 0.95 * rng.random() ** 0.6, rng.uniform(0, 7)))
        size = rng.random() ** 5 * (1 + radius / 80)
        draw.ellipse(
            (particle.real, particle.imag, particle.real + size, particle.imag + size),
            (*ROCK_COLOUR, rng.randint(70, 230)),
        )
    radius_ratios = (
        (0.16, 0.2, 0.24, 0.28, 0.46) if radius < 100 else (*[0.04] * 9, *[0.07] * 6, 0.1, 0.12, 0.15, 0.2, 0.3)
    )
    start_angle = rng.uniform(0, 7)
    for index, radius_ratio in enumerate(reversed(radius_ratios)):
        # A golden-angle spiral prevents overlaps.
        position = to_image_coordinates(
            cmath.rect(radius * (0.5 + 0.4 * index / len(radius_ratios)) * bool(index), start_angle + index * 2.4)
        )
        paste_centred(image, draw_asteroid(rng, max(4, round(radius * radius_ratio))), (position.real, position.imag))
    return image


class _PolygonCanvas:
    """Supersampled canvas of flat-shaded polygons, with coordinates from -1 to 1.

    `render_sprite` downsamples, textures and lights it.
    """

    def __init__(self, radius: int) -> None:
        self.radius, self.scale = radius, 2 if radius > 100 else 4
        self.image = Image.new("LA", (radius * 2 * self.scale,) * 2)
        self.draw = ImageDraw.Draw(self.image)

    def draw_polygon(self, outline: Polygon, shade: int, rotation: complex = 1, position: complex = 0) -> None:
        """Draw `outline`, rotated and scaled by `rotation`, at `position`. A `shade` of 0 erases instead."""
        points = [(complex(x, y) * rotation + position + 1 + 1j) * self.radius * self.scale for x, y in outline]
        self.draw.polygon([(point.real, point.imag) for point in points], (shade, 255 if shade else 0))

    def erase_hole(self, rng: Random, position: complex, size: float) -> None:
        corners = [cmath.rect(size * rng.uniform(0.35, 1), index * cmath.tau / 11) for index in range(11)]
        self.draw_polygon([(corner.real, corner.imag) for corner in corners], 0, position=position)

    def draw_ring(
        self, size: float, width: float, aspect_ratio: float, sectors: range, rotation: complex, shade: int
    ) -> None:
        """Draw the given `sectors` of a ring that is divided into 36."""
        for index in sectors:
            arc = ((size, index), (size, index + 1), (size - width, index + 1), (size - width, index))
            corners = [cmath.rect(radius, sector * cmath.tau / 36) for radius, sector in arc]
            top = [(corner.real, corner.imag * aspect_ratio) for corner in corners]
            self.draw_polygon([*top[:2], *((x, y + width * 0.45) for x, y in top[1::-1])], shade // 2, rotation)
            self.draw_polygon(top, shade - 28 * (index % 2), rotation)

    def render_sprite(self, rng: Random, colour: Colour) -> Image.Image:
        shade, alpha = (np.asarray(band.reduce(self.scale), np.float32) / 255 for band in self.image.split())
        x, y = build_coordinate_grid(self.radius, self.radius, self.radius)
        panels = sample_texture("sparks", rng, get_texel_indexes(x * 30 + 512, y * 55 + 512))
        wear = sample_texture("terrain", rng, get_texel_indexes(x * 700 + 1024, y * 700 + 1024))
        light = shade * (0.92 + wear * 0.1 - panels * 0.35 - x * 0.2 - y * 0.1) + compute_slope(shade) * 0.35
        return build_sprite(
            to_colour_planes(colour) * light + to_colour_planes((26, 4, -12)) * linear_step(wear, 0.3, 1.4), alpha
        )


def draw_graveyard(rng: Random, radius: int, hulk_count: int) -> Image.Image:
    canvas = _PolygonCanvas(radius)
    placements = _HULK_PLACEMENTS
    if radius < 100:
        placements, hulk_count = ((0.95, -0.2j), (0.65, 0.1 + 0.5j)), 2
    for size, position in reversed(placements[:hulk_count]):
        rotation = cmath.rect(size, rng.uniform(-0.5, 0.5))
        facing = rng.choice((-1, 1))
        for outline, shade in _HULK_POLYGONS:
            canvas.draw_polygon(
                [(x * facing, y) for x, y in outline], round(shade * min(1, 0.55 + size)), rotation, position
            )
        for _ in range(2):
            canvas.erase_hole(
                rng, position + rotation * complex(rng.uniform(-0.5, 0.5), rng.uniform(-0.1, 0.1)), size * 0.15
            )
    for _ in range(radius // 4):
        shard = cmath.rect(rng.uniform(0.004, 0.02), rng.uniform(0, 7))
        shard_position = cmath.rect(rng.random() ** 0.5 * 0.95, rng.uniform(0, 7))
        canvas.draw_polygon(((-1, 0), (1, -0.5), (0.4, 0.6)), rng.randint(70, 200), shard, shard_position)
    return canvas.render_sprite(rng, _STEEL_COLOUR)


def draw_station(rng: Random, radius: int, origin: str) -> Image.Image:
    if origin == "ork-rok":
        return _draw_ork_rok(rng, radius)
    canvas, rotation = _PolygonCanvas(radius), cmath.rect(1, rng.uniform(-0.3, 0.3))
    if origin == "eldar-gate":
        canvas.draw_ring(0.8, 0.11, 1.12, range(11, 43), rotation, 250)
        for index in (-3, -2, -1, 0, 1, 2, 3):
            canvas.draw_polygon(
                ((-0.05, -0.7), (0, -0.99), (0.05, -0.7), (0, -0.58)), 255, rotation * cmath.rect(1, index * 0.72)
            )
    elif origin in ("egarian-void-maze", "stryxis-collection"):
        for index in range(26):
            shard = cmath.rect(0.95 - index * 0.022, rng.uniform(0, 7))
            for side, shade in ((1, rng.randint(80, 140)), (-1, rng.randint(170, 250))):
                canvas.draw_polygon(((0, 0), (0.72, 0.11 * side), (1, 0)), shade, shard)
    else:
        _draw_spire_station(rng, canvas, rotation)
    tints = {
        "egarian": (150, 214, 226),
        "eldar": _WRAITHBONE_COLOUR,
        "xenos": (160, 196, 172),
        "stryxis": (198, 160, 122),
    }
    return canvas.render_sprite(rng, tints.get(origin.partition("-")[0], _STEEL_COLOUR))


def _draw_spire_station(rng: Random, canvas: _PolygonCanvas, rotation: complex) -> None:
    """Draw a station of spires on a hub, inside a broken ring."""
    canvas.draw_ring(0.92, 0.14, 0.3, range(18, 36), rotation, 150)
    canvas.draw_polygon(((-0.8, -0.015), (0.8, -0.015), (0.8, 0.025), (-0.8, 0.025)), 130, rotation)
    for offset, spire_length in ((-0.3, 0.36), (0.3, 0.42), (-0.17, 0.6), (0.17, 0.55), (0, 0.97)):
        top, width = -spire_length * rng.uniform(0.85, 1), 0.055 + spire_length * 0.055
        profile = ((0, top), (0.2, top * 0.74), (0.55, top * 0.68), (0.55, top * 0.45), (1, top * 0.38), (1, 0.1),
                   (0.5, spire_length * 0.42), (0.15, spire_length * 0.55), (0, spire_length * 0.88))  # fmt: skip
        for side, shade in ((-1, 235), (1, 115)):
            canvas.draw_polygon([(offset + x * width * side, y) for x, y in profile], shade, rotation)
        for row in range(int(spire_length * 6)):
            window = ((-0.012, 0), (0, -0.02), (0.012, 0), (0.012, 0.04), (-0.012, 0.04))
            canvas.draw_polygon(window, 40, rotation, rotation * complex(offset - width * 0.25, -0.02 - row * 0.1))
    breach = rng.randint(2, 13)
    for sectors in (range(breach), range(breach + 2, 18)):
        canvas.draw_ring(0.92, 0.14, 0.3, sectors, rotation, 235)


def _draw_ork_rok(rng: Random, radius: int) -> Image.Image:
    canvas = _PolygonCanvas(radius)
    for index in range(9):
        gun = cmath.rect(rng.uniform(0.85, 0.98), index * 0.7 + rng.uniform(-0.2, 0.2))
        canvas.draw_polygon(((0.3, -0.1), (0.8, -0.08), (0.8, 0.08), (0.3, 0.1)), 170, gun)
        canvas.draw_polygon(((0.8, -0.03), (1, -0.03), (1, 0.03), (0.8, 0.03)), 220, gun)
    image = canvas.render_sprite(rng, (196, 104, 78))
    paste_centred(image, draw_asteroid(rng, round(radius * 0.8)), (radius, radius))
    return image
