"""Unlit surface textures of worlds. Each layer has its own RNG, so revealing one does not change the others."""

import math
from dataclasses import dataclass, field
from random import Random

import numpy as np

from bot.imaging import Colour, blend_colours
from cogs.explore.images.noise import (
    SphereGeometry,
    Vector,
    apply_gradient,
    blend_planes,
    compute_slope,
    linear_step,
    to_colour_planes,
)
from rules.surface.geography import create_ground_rng, get_sea_level, sample_height
from rules.surface.noise import PixelArray, get_texel_indexes, sample_texture
from rules.worlds import tables
from rules.worlds.projections import PlaceProjection

type Palette = tuple[Colour, ...]

_RUST: Palette = ((84, 48, 38), (146, 80, 50), (192, 122, 76), (224, 178, 132))
_SAND: Palette = ((126, 88, 54), (186, 142, 86), (218, 184, 124), (238, 218, 176))
_STONE: Palette = ((70, 70, 76), (116, 114, 114), (160, 156, 150), (206, 202, 194))
_UMBER: Palette = ((78, 62, 50), (130, 106, 76), (170, 146, 108), (204, 190, 164))
_SLATE: Palette = ((58, 66, 82), (102, 112, 128), (148, 154, 164), (200, 206, 214))
_MAUVE: Palette = ((70, 54, 70), (122, 94, 106), (168, 138, 136), (212, 194, 184))
_GROUND_PALETTES: dict[str, tuple[Palette, ...]] = {
    "burning": (
        ((30, 22, 22), (62, 42, 36), (104, 68, 50), (150, 108, 78)),
        ((28, 24, 26), (56, 48, 48), (96, 80, 68), (158, 132, 84)),
    ),
    "hot": (_RUST, _SAND, _SAND),
    "temperate": (_UMBER, _UMBER, _SAND, _MAUVE),
    "cold": (_SLATE, _UMBER, _MAUVE, _RUST),
    "ice": (
        ((96, 140, 178), (170, 202, 224), (220, 234, 244), (246, 250, 255)),
        ((132, 122, 128), (192, 192, 204), (224, 230, 238), (250, 250, 250)),
        ((84, 146, 156), (164, 208, 210), (216, 236, 236), (246, 252, 252)),
    ),
    "": (_STONE, _STONE, _SLATE, _UMBER),
}
_GREEN: Palette = ((118, 140, 66), (62, 112, 50), (26, 72, 42))
_FOLIAGE_PALETTES: tuple[Palette, ...] = (
    _GREEN,
    _GREEN,
    _GREEN,
    ((104, 142, 92), (44, 112, 84), (20, 72, 66)),
    ((160, 116, 66), (132, 62, 50), (80, 36, 46)),
)
_SEA_PALETTES: dict[str, Palette] = {
    "pure": ((10, 32, 84), (14, 52, 116), (20, 78, 142), (52, 146, 172)),
    "tainted": ((12, 42, 68), (16, 64, 92), (26, 90, 110), (70, 146, 136)),
}
_GAS_GIANT_PALETTES: tuple[Palette, ...] = (
    ((112, 66, 44), (186, 128, 84), (232, 208, 170), (168, 104, 68), (244, 232, 210)),
    ((150, 116, 70), (208, 176, 116), (236, 216, 166), (190, 156, 104), (246, 236, 204)),
    ((24, 48, 130), (48, 96, 192), (96, 152, 226), (56, 108, 200), (196, 222, 248)),
    ((34, 96, 108), (78, 160, 160), (164, 216, 204), (96, 170, 172), (220, 242, 232)),
    ((66, 40, 100), (128, 88, 156), (204, 164, 196), (146, 96, 150), (238, 216, 222)),
    ((66, 84, 52), (134, 150, 88), (210, 208, 148), (150, 140, 84), (236, 234, 196)),
)
_SCORCHED_GIANT: Palette = ((56, 20, 22), (138, 48, 32), (222, 126, 62), (150, 58, 40), (248, 204, 140))
_LAVA: Palette = ((0, 0, 0), (96, 12, 2), (226, 66, 8), (255, 150, 36), (255, 226, 130))
_SKY_COLOURS: dict[str, Colour] = {
    "pure": (104, 168, 255),
    "tainted": (140, 190, 214),
    "toxic": (186, 204, 100),
    "corrosive": (240, 178, 84),
    "deadly": (196, 116, 204),
}
_ATMOSPHERE_DENSITIES = {"thin": 0.45, "moderate": 0.8, "heavy": 1.15}
_CLOUD_THRESHOLDS = {"thin": 0.9, "moderate": 0.1, "heavy": -0.6}  # lower is cloudier
_ICE_CAP_THRESHOLDS = {"hot": 1.04, "temperate": 0.85, "cold": 0.56}  # the sine of the latitude
_CITY_THRESHOLDS = {  # lower is more built up
    "voidfarers": -0.5, "advanced-industry": -0.3, "basic-industry": 0.4, "colony": 1.0, "pre-industrial": 1.3,
}  # fmt: skip
_CITY_LIGHT_COLOURS: dict[str, Colour] = {
    "eldar": (150, 230, 255), "orks": (255, 130, 56), "rakgol": (150, 255, 100), "xenos": (130, 255, 220),
}  # fmt: skip


@dataclass(slots=True)
class SurfaceLayers:
    colour: PixelArray
    relief: PixelArray | None = None
    specular_mask: PixelArray | None = None  # open water
    emission: PixelArray | None = None  # emitted light, visible on both the day and night sides
    night_lights: list[tuple[Colour, PixelArray]] = field(default_factory=list)  # visible on the night side only
    sky_colour: Colour = (0, 0, 0)
    atmosphere_density: float = 0


def create_layer_rng(place: PlaceProjection, layer: str) -> Random:
    return Random(f"{place.look} {layer}")


def get_polar_axis(place: PlaceProjection) -> Vector:
    """Return the unit vector to the north pole, tilted towards the viewer so that rings are not edge-on."""
    rng = create_layer_rng(place, "axis")
    tilt, roll = rng.uniform(0.24, 0.36), rng.choice((-0.2, 0.14, 0.24, 0.32)) + rng.uniform(-0.04, 0.04)
    return math.sin(roll) * math.cos(tilt), -math.cos(roll) * math.cos(tilt), math.sin(tilt)


def get_city_light_colour(species: str) -> Colour:
    return _CITY_LIGHT_COLOURS.get(species, (255, 200, 110))


def get_gas_giant_palette(place: PlaceProjection) -> Palette:
    is_scorched = place.titan or place.zone == "inner-cauldron"
    return _SCORCHED_GIANT if is_scorched else create_layer_rng(place, "palette").choice(_GAS_GIANT_PALETTES)


def build_surface(place: PlaceProjection, sphere: SphereGeometry) -> SurfaceLayers:
    if not place.surveyed:
        return _build_unsurveyed_surface(place, sphere)
    return _build_gas_giant_surface(place, sphere) if place.kind == "gas-giant" else _build_rocky_surface(place, sphere)


def _build_unsurveyed_surface(place: PlaceProjection, sphere: SphereGeometry) -> SurfaceLayers:
    """Return a placeholder surface: a dark sphere with lines of latitude and longitude."""
    latitude = np.arcsin(sphere.dot_normals(get_polar_axis(place)).clip(-1, 1))
    x, y, _ = get_polar_axis(place)
    longitude = np.arcsin(((sphere.y * x - sphere.x * y) / math.hypot(x, y) / (np.cos(latitude) + 1e-4)).clip(-1, 1))
    width = max(0.05, 9 / sphere.radius)
    lines = linear_step(np.minimum(np.abs(np.sin(latitude * 8)), np.abs(np.sin(longitude * 8))), width, 0)
    colour = to_colour_planes((44, 54, 76)) * np.ones_like(sphere.z)
    return SurfaceLayers(
        colour,
        emission=to_colour_planes((34, 62, 88)) * (lines * sphere.z),
        sky_colour=(96, 140, 190),
        atmosphere_density=0.5,
    )


def _apply_storm_swirl(
    sphere: SphereGeometry, rng: Random, size: float, swirl_angle: float
) -> tuple[PixelArray, PixelArray, PixelArray]:
    """Return the sphere's u and v swirled around a storm on its day side, and the storm's mask."""
    x, y = rng.uniform(-0.26, 0.02), rng.choice((-0.14, 0.12, 0.2))
    u, v, storm = sphere.u.copy(), sphere.v.copy(), np.zeros_like(sphere.u)
    scale = 2 / (1 + x * x + y * y)
    storm_slices = tuple(
        slice(*np.searchsorted(sphere.x[0], (centre * scale - extent, centre * scale + extent)))
        for centre, extent in ((y, size * 5), (x, size * 7))
    )
    du, dv = u[storm_slices] - x, v[storm_slices] - y
    storm[storm_slices] = np.exp((du * du * 0.45 + dv * dv) * (-1 / size**2))
    cos, sin = np.cos(storm[storm_slices] * swirl_angle) - 1, np.sin(storm[storm_slices] * swirl_angle)
    u[storm_slices] += du * cos - dv * sin * 1.5
    v[storm_slices] += du * sin * 0.67 + dv * cos
    return u, v, storm


def _build_gas_giant_surface(place: PlaceProjection, sphere: SphereGeometry) -> SurfaceLayers:
    rng, palette, (x, y, _) = create_layer_rng(place, "bands"), get_gas_giant_palette(place), get_polar_axis(place)
    u, v, storm = _apply_storm_swirl(sphere, rng, rng.uniform(0.04, 0.075), 4.5)
    latitude = sphere.dot_normals(get_polar_axis(place)) + (u - sphere.u) * (2 * x) + (v - sphere.v) * (2 * y)
    eddies = sample_texture("terrain", rng, get_texel_indexes((v * x - u * y) * 420 + 512, latitude * 760 + 1024))
    latitude += eddies * rng.uniform(0.008, 0.022)
    heights = np.linspace(-1.2, 1.2, 1024, dtype=np.float32)
    belts = sum(
        np.sin(heights * harmonic * rng.uniform(3, 4.4) + rng.uniform(0, 7)) / harmonic**0.75
        for harmonic in (1, 2, 3, 5, 9, 17)
    )
    bands = np.take(belts, ((latitude + 1.2) * 426).astype(np.intp), mode="clip")
    colour = apply_gradient(bands + eddies * 0.16, -2, 2, palette)
    blend_planes(
        colour,
        to_colour_planes(blend_colours(palette[rng.choice((0, 4))], (200, 90, 60), 0.25)),
        linear_step(storm, 0.35, 1) * 0.7,
    )
    surface = SurfaceLayers(colour, sky_colour=palette[2], atmosphere_density=0.55)
    if place.titan:
        surface.emission = to_colour_planes((120, 26, 6)) * linear_step(bands, 0.8, -1.6)
    return surface


def _build_rocky_surface(place: PlaceProjection, sphere: SphereGeometry) -> SurfaceLayers:
    surface, _, land_mask = build_ground(place, sphere)
    _add_settlements(place, sphere, surface, land_mask)
    if surface.atmosphere_density:
        _add_clouds(place, sphere, surface, has_seas=surface.specular_mask is not None)
    return surface


def build_ground(
    place: PlaceProjection, sphere: SphereGeometry, min_height: PixelArray | None = None
) -> tuple[SurfaceLayers, PixelArray, PixelArray]:
    """Return the layers of a rocky world without clouds or cities, its heights and its mask of ice-free land.

    Ground below `min_height` is raised to it, which adds islands.
    """
    rng = create_ground_rng(place.look)
    height = sample_height(rng, sphere.texel_indexes)
    if min_height is not None:
        height = np.maximum(height, min_height)
    patches = sample_texture("terrain", rng, sphere.texel_indexes)
    colour = apply_gradient(height * 0.6 + patches * 0.6, -2, 2, rng.choice(_GROUND_PALETTES[place.climate]))
    surface = SurfaceLayers(
        colour,
        sky_colour=_SKY_COLOURS.get(place.composition, _SKY_COLOURS["tainted"]),
        atmosphere_density=_ATMOSPHERE_DENSITIES.get(place.atmosphere, 0),
    )
    habitability_row = tables.load_planet_tables().habitabilities[place.habitability or "inhospitable"]
    latitude = np.abs(sphere.dot_normals(get_polar_axis(place)))
    relief, land_mask = height * 0.75, sphere.mask

    if surface.atmosphere_density < 0.5 and not habitability_row.seas:
        craters = sample_texture("craters", create_layer_rng(place, "craters"), sphere.texel_indexes) * (
            1 - surface.atmosphere_density
        )
        relief = relief * 0.6 + craters * 2.2
        colour *= 1 + craters * 0.14
    if habitability_row.life:
        _add_vegetation(place, colour, patches - height * 0.35 - latitude * latitude)
    if (sea_level := get_sea_level(place)) is not None:
        land_mask = linear_step(height, sea_level - 0.02, sea_level + 0.02)
        surface.specular_mask = 1 - land_mask
        blend_planes(
            colour,
            apply_gradient(
                height, sea_level - 1.1, sea_level, _SEA_PALETTES.get(place.composition, _SEA_PALETTES["tainted"])
            ),
            surface.specular_mask,
        )
    relief = compute_slope(relief) * land_mask
    if place.climate == "burning":
        cracks = linear_step(np.abs(patches), 0.13, 0) * linear_step(height, 1.2, -0.4)
        surface.emission = apply_gradient(np.maximum(cracks, linear_step(height, -1, -2.2)), 0, 1, _LAVA)
    elif place.climate == "ice":
        blend_planes(
            colour, to_colour_planes((62, 108, 150)), linear_step(np.abs(height - patches * 0.4), 0.07, 0) * 0.55
        )
    elif habitability_row.water and place.climate:
        ice_threshold = _ICE_CAP_THRESHOLDS[place.climate]
        ice = linear_step(latitude + patches * 0.035 + height * 0.04, ice_threshold, ice_threshold + 0.03)
        blend_planes(colour, to_colour_planes((232, 240, 248)), ice * 0.94)
        land_mask = land_mask * (1 - ice)
        if surface.specular_mask is not None:
            surface.specular_mask *= 1 - ice
    surface.relief = relief
    return surface, height, land_mask


def _add_vegetation(place: PlaceProjection, colour: PixelArray, moisture: PixelArray) -> None:
    threshold = -1.5 if place.habitability == "verdant" else 0.1
    wasteland_count = sum(bool(territory.former) for territory in place.territories)
    threshold += min(wasteland_count, 4) * 0.3
    foliage = apply_gradient(
        moisture, threshold, threshold + 2, create_layer_rng(place, "foliage").choice(_FOLIAGE_PALETTES)
    )
    blend_planes(colour, foliage, linear_step(moisture, threshold, threshold + 0.6) * 0.94)


def _add_settlements(
    place: PlaceProjection, sphere: SphereGeometry, surface: SurfaceLayers, land_mask: PixelArray
) -> None:
    """Add city lights and Rad-Zones to `surface`."""
    inhabitants, rng = place.inhabitants, create_layer_rng(place, "people")
    rad_zone_count = sum(territory.terrain == "rad-zone" for territory in place.territories)
    if inhabitants and inhabitants.scoured:
        rad_zone_count = 9
    if rad_zone_count:
        rad_zone_mask = (
            linear_step(
                sample_texture("terrain", create_layer_rng(place, "scars"), sphere.texel_indexes),
                1.4 - rad_zone_count * 0.2,
                1.9 - rad_zone_count * 0.2,
            )
            * land_mask
        )
        blend_planes(surface.colour, to_colour_planes((58, 62, 34)), rad_zone_mask * 0.85)
        surface.night_lights.append(((22, 48, 10), rad_zone_mask))
    if inhabitants and inhabitants.development in _CITY_THRESHOLDS:
        threshold = _CITY_THRESHOLDS[inhabitants.development]
        population_density = sample_texture("terrain", rng, sphere.texel_indexes)
        # Always put one settlement on the night side, so that even a small population is visible.
        population_density += linear_step(np.abs(sphere.x - 0.62) + np.abs(sphere.y - 0.3), 0.35, 0) * 1.6
        districts = sample_texture("terrain", rng, get_texel_indexes(sphere.u * 1500 + 2048, sphere.v * 1500 + 2048))
        roads, hives = linear_step(np.abs(districts), 0.09, 0), linear_step(districts, 0.2, 1.9)
        towns = sample_texture("sparks", rng, get_texel_indexes(sphere.u * 260 + 512, sphere.v * 260 + 512))
        lights = (
            linear_step(population_density, threshold, threshold + 1.8)
            * (towns * (0.3 + hives * 2) + hives * hives * 0.8 + roads * 0.3)
            * land_mask
        )
        surface.night_lights.append((get_city_light_colour(inhabitants.species), lights))


def _add_clouds(place: PlaceProjection, sphere: SphereGeometry, surface: SurfaceLayers, *, has_seas: bool) -> None:
    rng, (x, y, _) = create_layer_rng(place, "clouds"), get_polar_axis(place)
    u, v = sphere.u, sphere.v
    threshold = _CLOUD_THRESHOLDS[place.atmosphere] + (0 if has_seas else 0.45)
    if any("perpetual-storm" in territory.landmarks for territory in place.territories):
        u, v, storm = _apply_storm_swirl(sphere, create_layer_rng(place, "storm"), 0.09, 6)
    else:
        storm = np.zeros((1, 1), np.float32)
    wind = sample_texture("billows", rng, sphere.texel_indexes)
    texel_indexes = get_texel_indexes(
        (v * x - u * y) * 620 + wind * 48 + 2048, (u * x + v * y) * 1100 + wind * 40 + 1024
    )
    clouds = linear_step(sample_texture("terrain", rng, texel_indexes) + storm * 1.5, threshold, threshold + 1.7) * 0.95
    surface.colour *= 1 - np.roll(clouds, (sphere.radius // 90, sphere.radius // 55), (0, 1)) * 0.4
    tint = 0.08 if place.composition in ("pure", "tainted") else 0.55
    blend_planes(
        surface.colour,
        to_colour_planes(
            blend_colours((150, 134, 124) if place.climate == "burning" else (255, 255, 255), surface.sky_colour, tint)
        ),
        clouds,
    )
    transparency = 1 - clouds
    for layer in (surface.relief, surface.specular_mask, surface.emission):
        if layer is not None:
            layer *= transparency
