"""The icon of a place of any kind, at any size."""

from dataclasses import replace
from functools import lru_cache
from random import Random

from PIL import Image

from bot.imaging import Colour
from bot.imaging.geometry import Point
from cogs.explore.images import debris, light_sources
from cogs.explore.images.globes import draw_globe
from cogs.explore.images.noise import paste_centred
from cogs.explore.images.surfaces import create_layer_rng
from rules.worlds.models import WORLD_KINDS
from rules.worlds.projections import PlaceProjection

WARP_STORM_COLOUR: Colour = (206, 84, 226)
HAZARD_COLOURS: dict[str, Colour] = {
    "dust-cloud": (206, 142, 124),
    "gravity-riptide": (110, 160, 250),
    "radiation-bursts": (150, 226, 96),
    "solar-flares": (255, 150, 56),
}
_SPRITE_KINDS = frozenset(
    {"large-asteroid", "asteroid-belt", "asteroid-cluster", "derelict-station", "starship-graveyard", *HAZARD_COLOURS}
)
_CHART_SPRITE_RADIUS, _CHART_VARIANT_COUNT = 60, 3
_RELATIVE_SIZES = {
    "low-mass": 0.72, "small": 0.72, "small-dense": 0.72, "large": 0.88, "large-dense": 0.88, "vast": 1.0,
    "gas-dwarf": 0.88, "gas-giant": 1.0, "massive-gas-giant": 1.0, "lesser-moon": 0.6, "large-asteroid": 0.6,
}  # fmt: skip


def get_relative_size(place: PlaceProjection) -> float:
    """Return the size of `place` as a fraction of the largest, using only the data in its projection."""
    return _RELATIVE_SIZES.get(place.body or place.kind, 0.88 if place.kind in WORLD_KINDS else 1)


def clear_hidden_flags(place: PlaceProjection) -> PlaceProjection:
    """Return a copy of `place` and its satellites with `hidden` false, so that no hidden marks are drawn."""
    return replace(place, hidden=False, satellites=tuple(map(clear_hidden_flags, place.satellites)))


def draw_place_icon(image: Image.Image, place: PlaceProjection, centre: Point, radius: int) -> None:
    if place.warp_storm:
        paste_centred(
            image,
            light_sources.draw_vortex(
                create_layer_rng(place, "warp"), round(radius * 1.7), WARP_STORM_COLOUR, eye_radius=0.4
            ),
            centre,
        )
    paste_centred(image, _render_icon(place, radius), centre)


def draw_chart_icon(image: Image.Image, place: PlaceProjection, centre: Point, radius: int) -> None:
    """Like `draw_place_icon`, but anything other than a globe is one of a few cached variants of its kind."""
    if place.kind not in _SPRITE_KINDS or place.warp_storm:
        draw_place_icon(image, place, centre, radius)
        return
    sprite = _render_chart_sprite(place.kind, place.origin, len(place.hulks), place.look % _CHART_VARIANT_COUNT)
    size = round(sprite.width * radius / _CHART_SPRITE_RADIUS)
    paste_centred(image, sprite.resize((size, size), Image.Resampling.BILINEAR), centre)


@lru_cache(maxsize=64)
def _render_chart_sprite(kind: str, origin: str, hulk_count: int, variant: int) -> Image.Image:
    return _render_sprite(Random(variant), kind, _CHART_SPRITE_RADIUS, origin, hulk_count)


def _render_icon(place: PlaceProjection, radius: int) -> Image.Image:
    if place.kind not in _SPRITE_KINDS:
        return draw_globe(place, radius)
    return _render_sprite(create_layer_rng(place, place.kind), place.kind, radius, place.origin, len(place.hulks))


def _render_sprite(rng: Random, kind: str, radius: int, origin: str, hulk_count: int) -> Image.Image:
    match kind:
        case "large-asteroid":
            return debris.draw_asteroid(rng, radius)
        case "asteroid-belt" | "asteroid-cluster":
            return debris.draw_asteroid_field(rng, radius, belt=kind == "asteroid-belt")
        case "derelict-station":
            return debris.draw_station(rng, radius, origin)
        case "starship-graveyard":
            return debris.draw_graveyard(rng, radius, hulk_count or 3)
        case "dust-cloud":
            return light_sources.draw_nebula(rng, round(radius * 1.35), HAZARD_COLOURS[kind])
        case "gravity-riptide":
            return light_sources.draw_vortex(rng, round(radius * 1.25), HAZARD_COLOURS[kind])
        case "radiation-bursts":
            return light_sources.draw_radiation_burst(rng, round(radius * 1.25), HAZARD_COLOURS[kind])
    return light_sources.draw_solar_flare(rng, round(radius * 1.25), HAZARD_COLOURS[kind])
