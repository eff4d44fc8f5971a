"""Cached noise textures. Worlds sample the same few at offsets seeded by their `look`, which is fast."""

from functools import cache
from random import Random
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

type PixelArray = NDArray[Any]
"""One float32 per pixel. A colour image is three such planes, with values from 0 to 255."""
type TextureName = Literal["terrain", "billows", "craters", "sparks"]

TEXTURE_SIZE = 1024
_QUANTIZATION_STEP = 1 / 4096  # textures are stored as int16 multiples of this, half the size of float32


@cache
def _build_texture(name: TextureName) -> PixelArray:
    """Return the tileable texture `name` as a flat array, which can be sampled from any offset."""
    rng = np.random.default_rng(list(name.encode()))
    match name:
        case "terrain":
            tile = _generate_fractal_noise(rng, 1.9)
        case "billows":
            tile = _generate_fractal_noise(rng, 2.6)
        case "craters":
            tile = _generate_crater_heights(rng)
        case "sparks":
            tile = rng.random((TEXTURE_SIZE, TEXTURE_SIZE), np.float32) ** 7
    return (tile / _QUANTIZATION_STEP).astype(np.int16).ravel()


def _generate_fractal_noise(rng: np.random.Generator, smoothness: float) -> PixelArray:
    """Return a tile of fractal noise with mean 0 and standard deviation 1."""
    frequencies = np.hypot(
        np.fft.fftfreq(TEXTURE_SIZE, 1 / TEXTURE_SIZE)[:, None],
        np.fft.rfftfreq(TEXTURE_SIZE, 1 / TEXTURE_SIZE),
        dtype=np.float32,
    )
    amplitudes = np.hypot(frequencies, 3) ** -smoothness * (frequencies > 1)
    phase = rng.random(frequencies.shape, np.float32) * 2 * np.pi
    tile: PixelArray = np.fft.irfft2(amplitudes * (np.cos(phase) + 1j * np.sin(phase)))
    return tile / float(tile.std())


def _generate_crater_heights(rng: np.random.Generator) -> PixelArray:
    tile = np.zeros((TEXTURE_SIZE, TEXTURE_SIZE), np.float32)
    for radius in sorted((4 + 62 * rng.random(420) ** 9).tolist(), reverse=True):
        offsets = np.arange(-int(radius * 2), int(radius * 2) + 1)
        distance = np.hypot(offsets[:, None], offsets) / radius
        bowl = np.maximum(np.minimum(distance, 1) ** 3, 0.15) - 1 + 0.32 * np.exp(-np.abs(distance - 1) * 6)
        row, column = rng.integers(TEXTURE_SIZE, size=2)
        tile[np.ix_((offsets + row) % TEXTURE_SIZE, (offsets + column) % TEXTURE_SIZE)] += bowl * radius**0.8 / 22
    return tile


def get_texel_indexes(x: PixelArray, y: PixelArray) -> PixelArray:
    """Return each pixel's index into a flat texture, given `x` and `y` in texels."""
    return y.astype(np.int32) * TEXTURE_SIZE + x.astype(np.int32)


def sample_texture(name: TextureName, rng: Random, texel_indexes: PixelArray) -> PixelArray:
    offset_indexes = np.add(texel_indexes, rng.randrange(TEXTURE_SIZE * TEXTURE_SIZE), dtype=np.intp)
    offset_indexes &= TEXTURE_SIZE * TEXTURE_SIZE - 1
    values: PixelArray = _build_texture(name).take(offset_indexes, mode="clip") * np.float32(_QUANTIZATION_STEP)
    return values
