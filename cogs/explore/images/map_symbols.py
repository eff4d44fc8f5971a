"""The symbols of a surface map. Each is a list of shapes on a square from -10 to 10, drawn with a dark outline."""

import math
from functools import cache

from PIL import Image, ImageDraw

from bot.imaging import BLUE, BONE, GOLD, GREEN, INK, RED, VIOLET, Colour
from bot.imaging.geometry import Point

type _Shape = tuple[Colour, list[Point]]

_SUPERSAMPLING = 3
_ROCK: Colour = (176, 160, 138)
_ICE: Colour = (206, 236, 250)
_EMBER: Colour = (255, 140, 50)


def _parse_points(coordinates: str) -> list[Point]:
    values = [float(value) for value in coordinates.replace(",", " ").split()]
    return list(zip(values[::2], values[1::2], strict=True))


def _build_ellipse(x_radius: float, y_radius: float, x: float = 0, y: float = 0) -> list[Point]:
    return [(x + x_radius * math.cos(i * math.tau / 24), y + y_radius * math.sin(i * math.tau / 24)) for i in range(24)]


def _build_star(point_count: int, inner_radius: float, twist: float = 0) -> list[Point]:
    angles = [(index + twist * (index % 2)) * math.pi / point_count for index in range(point_count * 2)]
    radii = (10, inner_radius) * point_count
    return [(radius * math.sin(angle), -radius * math.cos(angle)) for angle, radius in zip(angles, radii, strict=True)]


_SHAPES: dict[str, list[_Shape]] = {
    "canyon": [(_ROCK, _parse_points("-10,-6 -4,-6 -2,0 0,7 2,0 4,-6 10,-6 10,8 -10,8"))],
    "cave-network": [
        (_ROCK, _parse_points("-10,7 -8,-2 -3,-7 3,-7 8,-2 10,7")),
        (INK, _parse_points("-4,7 -4,1 0,-2 4,1 4,7")),
    ],
    "crater": [(_ROCK, _build_ellipse(10, 7)), ((70, 60, 54), _build_ellipse(6, 3.6))],
    "mountain": [(_ROCK, _parse_points("-10,8 0,-10 10,8")), (BONE, _parse_points("0,-10 5,-1 1,-3 -1,0 -5,-1"))],
    "volcano": [
        (_ROCK, _parse_points("-10,9 -3,-3 3,-3 10,9")),
        (_EMBER, _parse_points("-3,-2 -6,-9 -2,-7 0,-10 2,-7 6,-9 3,-2 0,3")),
    ],
    "glacier": [(_ICE, _parse_points("-10,8 -7,-3 -3,0 1,-9 5,-1 8,-3 10,8"))],
    "inland-sea": [(BLUE, _parse_points("-10,0 -7,-5 -1,-4 4,-7 10,-3 9,3 2,7 -6,6"))],
    "perpetual-storm": [((250, 236, 150), _parse_points("1,-10 -7,2 -1,2 -3,10 7,-3 1,-3 5,-10"))],
    "reef": [((250, 170, 150), _build_ellipse(3.4, 3.4, x, y)) for x, y in ((-6, 4), (0, -4), (6, 4))],
    "whirlpool": [(_ICE, _build_star(5, 5, 0.9)), (INK, _build_ellipse(2, 2))],
    "mineral": [(GOLD, _parse_points("0,10 -9,-2 -5,-8 5,-8 9,-2"))],
    "organic": [(GREEN, _parse_points("-8,8 -8,0 -4,-6 9,-9 6,4 0,8"))],
    "archeotech": [(BLUE, _build_star(8, 7)), (INK, _build_ellipse(3, 3))],
    "ruins": [(VIOLET, _parse_points("-9,9 -9,-8 3,-8 1,-4 -4,-4 -4,5 4,5 4,0 9,-3 9,9"))],
    "settlement": [(_EMBER, _parse_points("-8,9 -8,-1 0,-9 8,-1 8,9"))],
    "colony": [(BONE, _parse_points("-9,9 -9,-8 -5,-8 -5,-4 -2,-4 -2,-10 2,-10 2,-4 5,-4 5,-8 9,-8 9,9"))],
    "site": [(RED, _build_star(4, 4))],
    "expedition": [(RED, _parse_points("-7,10 -7,-10 9,-5 -4,1 -4,10"))],
    "team": [(BONE, _build_ellipse(10, 10)), (RED, _build_ellipse(6.4, 6.4))],
}

# Polylines that are repeated over a territory, so that its terrain does not depend on colour alone.
_TERRAIN_STROKES = {
    "forest": ("-6,4 0,-8 6,4 -6,4", "0,4 0,9"),
    "mountain": ("-10,6 -3,-7 3,4", "1,0 5,-4 10,6"),
    "plains": ("-5,4 -7,-1", "0,4 0,-4", "5,4 7,-1"),
    "swamp": ("-10,2 10,2", "-5,7 5,7", "-3,2 -4,-5", "3,2 4,-5"),
    "wasteland": ("-10,3 -4,-2 2,2 10,1",),
    "rad-zone": ("-6,-6 6,6", "-6,6 6,-6"),
}


def _scale_points(points: list[Point], size: int) -> list[Point]:
    scale = size * _SUPERSAMPLING / 24
    return [((x + 12) * scale, (y + 12) * scale) for x, y in points]


@cache
def render_symbol(symbol_id: str, size: int) -> Image.Image:
    """Return the RGBA symbol of the landmark or marker kind `symbol_id`, `size` pixels square."""
    image = Image.new("RGBA", (size * _SUPERSAMPLING,) * 2, (*INK, 0))
    canvas = ImageDraw.Draw(image)
    shapes = [(colour, _scale_points(points, size)) for colour, points in _SHAPES[symbol_id]]
    for _, points in shapes:
        canvas.line(points + points[:2], INK, 4 * _SUPERSAMPLING, "curve")
    for colour, points in shapes:
        canvas.polygon(points, colour)
    return image.reduce(_SUPERSAMPLING)


@cache
def render_terrain_mask(terrain: str, size: int) -> Image.Image:
    """Return the mask of one repeat of the pattern of `terrain`, `size` pixels square."""
    mask = Image.new("L", (size * _SUPERSAMPLING,) * 2)
    for stroke in _TERRAIN_STROKES[terrain]:
        ImageDraw.Draw(mask).line(_scale_points(_parse_points(stroke), size), 150, 5, "curve")
    return mask.reduce(_SUPERSAMPLING)
