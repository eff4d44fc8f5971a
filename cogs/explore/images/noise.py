"""Pixel array operations and sphere geometry."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PIL import Image

from bot.imaging import Colour
from bot.imaging.geometry import Point
from bot.imaging.printing import preserve_print_colours
from rules.surface.noise import TEXTURE_SIZE, PixelArray, get_texel_indexes

type Vector = tuple[float, float, float]

TEXELS_PER_RADIUS = 470  # of the stereographic projection of a sphere
LIGHT_DIRECTION: Vector = (-0.76, -0.33, 0.56)  # x runs right, y down and z towards the viewer


def linear_step(values: PixelArray, start: float, end: float) -> PixelArray:
    """Map `values` linearly from 0 at `start` to 1 at `end`, clamped to that range."""
    result: PixelArray = values - start
    result *= 1 / (end - start)
    return result.clip(0, 1, out=result)


def to_colour_planes(colour: Colour) -> PixelArray:
    return np.array(colour, np.float32).reshape(3, 1, 1)


@lru_cache(maxsize=128)
def _build_gradient_table(colours: tuple[Colour, ...]) -> PixelArray:
    """Return 256 interpolated colours, each packed in a uint32 so that one lookup gives all three channels."""
    stops = np.linspace(0, 255, len(colours))
    planes = [np.interp(np.arange(256), stops, plane) for plane in zip(*colours, strict=True)]
    return np.stack([*planes, np.zeros(256)], axis=1).astype(np.uint8).view(np.uint32).ravel()


def apply_gradient(values: PixelArray, start: float, end: float, colours: tuple[Colour, ...]) -> PixelArray:
    """Map `values` to colour planes, with `colours` evenly spaced from `start` to `end`."""
    packed = _build_gradient_table(colours).take(
        ((values - start) * (255 / (end - start))).astype(np.intp), mode="clip"
    )
    planes: PixelArray = packed.view(np.uint8).reshape(*values.shape, 4).transpose(2, 0, 1)
    return planes[:3].astype(np.float32, order="C")


def blend_planes(planes: PixelArray, overlay: PixelArray, alpha: PixelArray) -> None:
    """Blend `overlay` into `planes` in place by `alpha`, one plane at a time to stay in the CPU cache."""
    delta = np.empty_like(planes[0])
    for plane, colour in zip(planes, overlay, strict=True):
        np.subtract(colour, plane, out=delta)
        delta *= alpha
        plane += delta


def add_light(planes: PixelArray, colour: Colour, strength: PixelArray) -> None:
    for plane, channel_value in zip(planes, colour, strict=True):
        plane += strength * channel_value


def compute_slope(height: PixelArray) -> PixelArray:
    """Return the gradient of the `height` map towards the light, for each pixel."""
    gradient = np.zeros_like(height)
    gradient[1:, 2:] = height[1:, 2:] - height[:-1, :-2]
    return gradient


def build_sprite(planes: PixelArray, alpha: PixelArray) -> Image.Image:
    bands = [np.broadcast_to(plane, alpha.shape) for plane in (*planes, alpha * 255)]
    return Image.merge("RGBA", [Image.fromarray(band.clip(0, 255).astype(np.uint8)) for band in bands])


def paste_centred(image: Image.Image, overlay: Image.Image, centre: Point) -> None:
    corner = round(centre[0] - overlay.width / 2), round(centre[1] - overlay.height / 2)
    if image.mode == "RGBA":
        image.alpha_composite(overlay, corner)
    else:
        image.paste(preserve_print_colours(overlay), corner, overlay)


def build_coordinate_grid(half_width: int, half_height: int, pixels_per_unit: float) -> tuple[PixelArray, PixelArray]:
    """Return a row of x and a column of y coordinates with the origin at the centre."""
    x, y = ((np.arange(-half, half, dtype=np.float32) + 0.5) / pixels_per_unit for half in (half_width, half_height))
    return x[None, :], y[:, None]


@dataclass(frozen=True, slots=True)
class SphereGeometry:
    radius: int
    x: PixelArray
    y: PixelArray
    z: PixelArray
    distance: PixelArray  # from the centre of the disc
    u: PixelArray  # stereographic projection, which keeps craters circular on the surface
    v: PixelArray
    texel_indexes: PixelArray  # texture indexes of (u, v)
    illumination: PixelArray  # the cosine of the light's angle
    mask: PixelArray

    def dot_normals(self, direction: Vector) -> PixelArray:
        """Return the dot product of each pixel's surface normal with `direction`."""
        cosine: PixelArray = self.z * direction[2]
        cosine += self.x * direction[0]
        cosine += self.y * direction[1]
        return cosine


def build_sphere(radius: int) -> SphereGeometry:
    half_size = round(radius * 1.07)  # margin for the atmosphere
    x, y = build_coordinate_grid(half_size, half_size, radius)
    distance = np.sqrt(x * x + y * y)
    z = np.sqrt(np.maximum(1 - distance * distance, 0))
    u, v = x / (1 + z), y / (1 + z)
    illumination = x * LIGHT_DIRECTION[0] + y * LIGHT_DIRECTION[1] + z * LIGHT_DIRECTION[2]
    texel_indexes = get_texel_indexes(
        u * TEXELS_PER_RADIUS + TEXTURE_SIZE / 2, v * TEXELS_PER_RADIUS + TEXTURE_SIZE / 2
    )
    return SphereGeometry(
        radius,
        x,
        y,
        z,
        distance,
        u,
        v,
        texel_indexes,
        illumination,
        linear_step(distance, 1 + 0.7 / radius, 1 - 0.7 / radius),
    )
