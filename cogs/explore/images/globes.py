"""Rendering of lit spheres with their atmospheres and rings."""

import numpy as np
from PIL import Image

from bot.imaging import blend_colours
from bot.imaging.printing import is_printing
from cogs.explore.images.noise import (
    LIGHT_DIRECTION,
    SphereGeometry,
    add_light,
    blend_planes,
    build_coordinate_grid,
    build_sphere,
    build_sprite,
    linear_step,
    paste_centred,
    to_colour_planes,
)
from cogs.explore.images.surfaces import (
    SurfaceLayers,
    build_surface,
    create_layer_rng,
    get_gas_giant_palette,
    get_polar_axis,
)
from rules.surface.noise import PixelArray
from rules.worlds.projections import PlaceProjection

RING_OUTER_RADIUS = 2.05  # in the globe's radii
_SPECULAR_HALF_VECTOR = (-0.43, -0.187, 0.883)  # halfway from the light to the viewer
_RING_SAMPLES_PER_RADIUS = 400


def has_rings(place: PlaceProjection) -> bool:
    return bool(place.debris_rings or place.dust_rings)


def draw_globe(place: PlaceProjection, radius: int) -> Image.Image:
    # Discord scales an image down, which smooths all but the smallest globes and the thin lines of rings.
    if radius < (70 if is_printing() or has_rings(place) else 24):
        return _render_globe(place, radius * 2).reduce(2)
    return _render_globe(place, radius)


def _render_globe(place: PlaceProjection, radius: int) -> Image.Image:
    geometry = build_sphere(radius)
    surface_layers = build_surface(place, geometry)
    if not has_rings(place):
        return _apply_lighting(geometry, surface_layers, 1)
    density = _build_ring_density(place)
    body = _apply_lighting(geometry, surface_layers, 1 - _compute_ring_shadow(place, geometry, density) * 0.8)
    return _composite_rings(place, body, radius, density)


def _apply_lighting(sphere: SphereGeometry, surface: SurfaceLayers, shadow_factor: PixelArray | float) -> Image.Image:
    illumination = sphere.illumination
    if surface.relief is not None:
        illumination = illumination + surface.relief * sphere.z * (sphere.radius / 520) * linear_step(
            illumination, -0.12, 0.1
        )
    daylight = linear_step(illumination, -0.06 * surface.atmosphere_density, 1)
    daylight = daylight * (1.75 - daylight * 0.68) * shadow_factor
    planes = surface.colour
    planes *= daylight + 0.05
    if surface.specular_mask is not None:
        specular = linear_step(sphere.dot_normals(_SPECULAR_HALF_VECTOR), 0.955, 1)
        add_light(planes, (128, 120, 102), specular * specular * specular * surface.specular_mask)
    if surface.emission is not None:
        planes += surface.emission
    for colour, intensity in surface.night_lights:
        add_light(planes, colour, intensity * linear_step(sphere.illumination, 0.24, -0.04))
    if not surface.atmosphere_density:
        return build_sprite(planes, sphere.mask)
    twilight, depth = linear_step(sphere.illumination, -0.42, 0.5), 1 - sphere.z
    haze = (depth * depth * 0.85 + 0.05) * twilight * min(surface.atmosphere_density, 1)
    blend_planes(
        planes,
        to_colour_planes(blend_colours(surface.sky_colour, (255, 255, 255), 0.15)),
        np.maximum(haze, (1 - sphere.mask) * linear_step(twilight, 0, 0.3)),
    )
    halo = linear_step(sphere.distance, 1.025 + 0.038 * surface.atmosphere_density, 0.995)
    return build_sprite(
        planes, np.maximum(sphere.mask, halo * halo * twilight * min(surface.atmosphere_density + 0.3, 1))
    )


def _build_ring_density(place: PlaceProjection) -> PixelArray:
    """Return ring opacity by distance from the centre.

    Dust rings are diffuse, and debris rings sharp and bright. More rings of either kind make the band wider.
    """
    rng = create_layer_rng(place, "rings")
    distance = (
        np.arange(int(RING_OUTER_RADIUS * _RING_SAMPLES_PER_RADIUS) + 2, dtype=np.float32) / _RING_SAMPLES_PER_RADIUS
    )
    inner_radius = max(1.2, 1.62 - 0.13 * (place.debris_rings + place.dust_rings))
    grooves = sum(
        np.sin(distance * harmonic * rng.uniform(9, 13) + rng.uniform(0, 7)) / harmonic**0.5
        for harmonic in (1, 2, 4, 7, 12)
    )
    density: PixelArray = np.zeros_like(distance)
    if place.dust_rings:
        density += (
            linear_step(distance, inner_radius - 0.1, inner_radius + 0.15)
            * linear_step(distance, RING_OUTER_RADIUS, 1.8)
            * (0.42 + grooves * 0.07)
        )
    if place.debris_rings:
        gap = linear_step(np.abs(distance - rng.uniform(inner_radius + 0.14, 1.82)), 0.012, 0.03)
        density += (
            linear_step(distance, inner_radius, inner_radius + 0.02)
            * linear_step(distance, 1.95, 1.93)
            * gap
            * (0.56 + grooves * 0.17)
        )
    opacity: PixelArray = np.tanh(density.clip(0, None) * 1.3)
    return opacity


def _sample_ring_density(density: PixelArray, distance: PixelArray) -> PixelArray:
    return density.take((distance * _RING_SAMPLES_PER_RADIUS).astype(np.intp), mode="clip")


def _compute_ring_shadow(place: PlaceProjection, sphere: SphereGeometry, density: PixelArray) -> PixelArray:
    pole = get_polar_axis(place)
    ray_length = np.maximum(sphere.dot_normals(pole) * (-1 / float(np.dot(pole, LIGHT_DIRECTION))), 0)
    return _sample_ring_density(density, np.sqrt(np.abs(1 + ray_length * (2 * sphere.illumination + ray_length))))


def _composite_rings(place: PlaceProjection, body: Image.Image, radius: int, density: PixelArray) -> Image.Image:
    pole = get_polar_axis(place)
    x, y = build_coordinate_grid(round(radius * RING_OUTER_RADIUS), body.height // 2, radius)
    z = x * (-pole[0] / pole[2]) + y * (-pole[1] / pole[2])
    screen_distance_squared = x * x + y * y
    distance_squared = screen_distance_squared + z * z
    thickness = _sample_ring_density(density, np.sqrt(distance_squared))
    sunward = x * LIGHT_DIRECTION[0] + y * LIGHT_DIRECTION[1] + z * LIGHT_DIRECTION[2]
    shadow = linear_step(distance_squared - sunward * sunward, 1.05, 0.95) * (sunward < 0)
    brightness = (0.55 + thickness * 0.55) * (1 - shadow * 0.92)
    visibility = np.maximum(linear_step(screen_distance_squared, 1 - 1.4 / radius, 1 + 1.4 / radius), z > 0)
    rings = build_sprite(
        to_colour_planes(blend_colours(get_gas_giant_palette(place)[2], (226, 214, 194), 0.6)) * brightness,
        thickness * visibility,
    )
    composite = Image.new("RGBA", rings.size)
    composite.paste(body, ((rings.width - body.width) // 2, 0))
    paste_centred(composite, rings, (rings.width / 2, rings.height / 2))
    return composite
