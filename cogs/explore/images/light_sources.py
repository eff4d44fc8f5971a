"""Sprites of luminous objects: stars, nebulae, vortices, bursts and flares."""

from functools import cache, lru_cache
from random import Random

import numpy as np
from PIL import Image

from bot.imaging import INK, Colour, blend_colours
from bot.imaging.geometry import Point, get_paste_corner
from bot.imaging.printing import is_printing, to_print_negative
from cogs.explore.images.noise import apply_gradient, build_coordinate_grid, build_sprite, linear_step, to_colour_planes
from rules.surface.noise import TEXTURE_SIZE, PixelArray, get_texel_indexes, sample_texture

_WHITE: Colour = (255, 255, 255)
_STAR_MASK_RADIUS = 118  # star masks are rendered at this radius, then scaled down
_MAX_GAS_RADIUS = 150  # larger gas sprites are rendered at this radius, then scaled up


def _build_radial_grid(radius: int) -> tuple[PixelArray, PixelArray, PixelArray]:
    half_size = min(radius, _MAX_GAS_RADIUS)
    x, y = build_coordinate_grid(half_size, half_size, half_size)
    return x, y, np.sqrt(x * x + y * y)


def _render_gas(intensity: PixelArray, colour: Colour, radius: int) -> Image.Image:
    planes = apply_gradient(
        intensity, 0, 1.25, (blend_colours(colour, (30, 10, 60), 0.55), colour, blend_colours(colour, _WHITE, 0.85))
    )
    unscaled_sprite = build_sprite(planes, linear_step(intensity, 0, 0.8))
    bands = [band.resize((radius * 2, radius * 2), Image.Resampling.BILINEAR) for band in unscaled_sprite.split()]
    return Image.merge("RGBA", bands)


def _sample_radial_noise(rng: Random, x: PixelArray, y: PixelArray, radial_texels: PixelArray) -> PixelArray:
    """Return noise in polar coordinates that wraps once around the centre without a seam."""
    return sample_texture(
        "terrain",
        rng,
        get_texel_indexes(radial_texels + TEXTURE_SIZE, (np.arctan2(y, x) / (2 * np.pi) + 1) * TEXTURE_SIZE),
    )


def draw_nebula(rng: Random, radius: int, colour: Colour) -> Image.Image:
    x, y, distance = _build_radial_grid(radius)
    drift = sample_texture("billows", rng, get_texel_indexes(x * 200 + 512, y * 200 + 512))
    wisps = sample_texture("terrain", rng, get_texel_indexes(x * 230 + drift * 26 + 512, y * 300 - drift * 20 + 512))
    return _render_gas(linear_step(distance, 1, 0.1) ** 1.2 * (0.8 + wisps * 0.3), colour, radius)


def draw_vortex(rng: Random, radius: int, colour: Colour, eye_radius: float = 0.1) -> Image.Image:
    x, y, distance = _build_radial_grid(radius)
    twist = np.sqrt(distance) * 7
    cos, sin = np.cos(twist), np.sin(twist)
    arms = _sample_radial_noise(rng, x * cos - y * sin, x * sin + y * cos, distance * 170)
    return _render_gas(
        linear_step(distance, 1, eye_radius)
        * linear_step(distance, eye_radius * 0.6, eye_radius * 1.6)
        * (0.75 + arms * 0.36),
        colour,
        radius,
    )


def draw_radiation_burst(rng: Random, radius: int, colour: Colour) -> Image.Image:
    x, y, distance = _build_radial_grid(radius)
    pulses = np.cos(distance * (7 * np.pi)) ** 2 if radius > 100 else np.cos(distance * (3.5 * np.pi)) ** 2
    intensity = (
        linear_step(distance, 1, 0)
        * (0.25 + pulses * pulses * 0.75)
        * (1 + _sample_radial_noise(rng, x, y, distance * 40) * 0.3)
    )
    return _render_gas(intensity + linear_step(distance, 0.25, 0), colour, radius)


def draw_solar_flare(rng: Random, radius: int, colour: Colour) -> Image.Image:
    x, y, distance = _build_radial_grid(radius)
    flame_noise = _sample_radial_noise(rng, x, y, distance * 110) * linear_step(distance, 0.15, 0.5)
    return _render_gas(
        linear_step(distance - flame_noise * 0.13, 0.85, 0.15) ** 1.6 * linear_step(distance, 1, 0.8) * 1.3,
        colour,
        radius,
    )


@cache
def _build_star_masks() -> tuple[Image.Image, Image.Image]:
    """Return the two masks shared by all stars: one for the star's colour and one for the white overlay."""
    rng = Random(0)
    x, y = build_coordinate_grid(_STAR_MASK_RADIUS * 3, _STAR_MASK_RADIUS * 3, _STAR_MASK_RADIUS)
    distance = np.sqrt(x * x + y * y)
    altitude = np.maximum(distance - 1, 0)
    streamers = 1 + _sample_radial_noise(rng, x, y, distance * 30) * 0.2 * linear_step(altitude, 0, 0.3)
    corona = (np.exp(altitude * -7) * 0.5 + np.exp(altitude * -1.7) * 0.5 * streamers) * linear_step(distance, 3, 1.6)
    z = np.sqrt(np.maximum(1 - distance * distance, 0))
    surface_brightness = (
        z
        + sample_texture("terrain", rng, get_texel_indexes(x / (1 + z) * 1500 + 8192, y / (1 + z) * 1500 + 8192)) * 0.07
    )
    disc_mask = linear_step(distance, 1.01, 0.98)
    whiteness = (
        linear_step(surface_brightness, 0, 0.55) * 0.3 + linear_step(surface_brightness, 0.55, 1.1) * 0.5
    ) * disc_mask
    whiteness += linear_step(corona, 0.3, 1) * 0.35 * (1 - disc_mask)
    opacity = np.maximum(disc_mask, corona).clip(0, 1)
    white = opacity * whiteness
    colour_mask, white_mask = (
        Image.fromarray((mask * 255).astype(np.uint8)) for mask in ((opacity - white) / (1 - white), white)
    )
    return colour_mask, white_mask


def draw_star(image: Image.Image, centre: Point, colour: Colour, radius: int) -> None:
    """Draw a star on `image`, with a corona that extends to three times `radius`."""
    corner = get_paste_corner(centre, (radius * 6, radius * 6))
    fills = colour, _WHITE
    if is_printing():  # a darker corona outlines a white star on white paper
        fills = to_print_negative(blend_colours(colour, INK, 0.2)), to_print_negative(_WHITE)
    for fill, mask in zip(fills, _build_star_masks(), strict=True):
        image.paste(fill, corner, mask.resize((radius * 6, radius * 6), Image.Resampling.NEAREST))


@lru_cache(maxsize=64)
def draw_point_light(radius: int, colour: Colour) -> Image.Image:
    _, _, distance = _build_radial_grid(radius)
    intensity = linear_step(distance, 1, 0) ** 2.5 * 2
    return build_sprite(to_colour_planes(colour) + intensity * 60, intensity.clip(0, 1))
