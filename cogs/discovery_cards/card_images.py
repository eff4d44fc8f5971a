"""Playing card images. The fonts have no suit glyphs, so suits are drawn as polygons."""

import math
from functools import cache, lru_cache

from PIL import Image, ImageDraw

from bot.imaging import BONE, GOLD, INK, Colour, blend_colours, draw_text
from bot.imaging.geometry import Point, get_bearing_point, get_polar_point, mirror_outline
from bot.imaging.labels import measure_text_width
from rules.discovery.cards import Card, get_rank, get_suit, is_black
from rules.discovery.tables import get_outcome_row

CARD_ASPECT_RATIO = 1.42
SABLE: Colour = (24, 26, 40)
CRIMSON: Colour = (172, 28, 44)
NAVY: Colour = (22, 32, 66)
BRASS: Colour = (164, 128, 58)

_RESAMPLING_FILTER = Image.Resampling.LANCZOS
_TEMPLATE_WIDTH = 720  # card templates are drawn at this width, then downscaled for antialiasing
_MIN_LABELLED_WIDTH = 130  # narrower cards omit the outcome's name


def get_card_height(width: int) -> int:
    return round(width * CARD_ASPECT_RATIO)


def _build_heart_polygon(point_count: int = 120) -> list[Point]:
    """Return points on the parametric heart curve, scaled to the range -1 to 1, tip downwards."""
    angles = [math.tau * step / point_count for step in range(point_count)]
    return [
        (
            math.sin(t) ** 3,
            -(13 * math.cos(t) - 5 * math.cos(2 * t) - 2 * math.cos(3 * t) - math.cos(4 * t) + 2.5) / 14.6,
        )
        for t in angles
    ]


def _build_circle_polygon(x: float, y: float, radius: float) -> list[Point]:
    return [get_polar_point((x, y), math.tau * step / 60, radius) for step in range(60)]


def _build_suit_polygons(symbol: str) -> list[list[Point]]:
    stem_edge = [(0.04 + 0.34 * (step / 12) ** 2.6, step / 12) for step in range(13)]
    stem = mirror_outline(stem_edge)
    match symbol:
        case "♥":
            return [[(x * 0.96, y * 0.94) for x, y in _build_heart_polygon()]]
        case "♠":
            return [[(x * 0.88, -y * 0.8 - 0.2) for x, y in _build_heart_polygon()], stem]
        case "♣":
            leaves = [_build_circle_polygon(x, y, 0.43) for x, y in ((0, -0.55), (-0.52, 0.17), (0.52, 0.17))]
            return [*leaves, _build_circle_polygon(0, 0, 0.24), stem]
    diamond = [
        (math.copysign(abs(x) ** 2.4, x), math.copysign(abs(y) ** 2.4, y)) for x, y in _build_circle_polygon(0, 0, 1)
    ]
    return [[(x * 0.8, y) for x, y in diamond]]


@lru_cache(maxsize=128)
def _render_suit_mask(symbol: str, size: int) -> Image.Image:
    half_size = size * 2
    mask = Image.new("L", (2 * half_size, 2 * half_size))
    for outline in _build_suit_polygons(symbol):
        ImageDraw.Draw(mask).polygon([(half_size + x * half_size, half_size + y * half_size) for x, y in outline], 255)
    return mask.reduce(4)


def draw_suit_symbol(image: Image.Image, centre: Point, symbol: str, size: int, colour: Colour) -> None:
    image.paste(colour, (round(centre[0] - size / 2), round(centre[1] - size / 2)), _render_suit_mask(symbol, size))


def _create_card_base(fill_colour: Colour, border_colour: Colour) -> tuple[Image.Image, ImageDraw.ImageDraw]:
    width, height = _TEMPLATE_WIDTH, get_card_height(_TEMPLATE_WIDTH)
    card = Image.new("RGBA", (width, height), (*border_colour, 0))
    draw = ImageDraw.Draw(card)
    draw.rounded_rectangle((0, 0, width - 1, height - 1), 52, fill_colour, border_colour, 8)
    draw.rounded_rectangle((28, 28, width - 29, height - 29), 30, outline=BRASS, width=5)
    return card, draw


@cache
def _render_back_template() -> Image.Image:
    """Render the card back: a compass rose inside concentric rings."""
    card, draw = _create_card_base(NAVY, GOLD)
    centre, pattern_colour = (card.width / 2, card.height / 2), blend_colours(NAVY, GOLD, 0.25)
    for row, y in enumerate(range(79, card.height - 60, 48)):
        for x in range(72 + row % 2 * 48, card.width - 60, 96):
            if math.dist((x, y), centre) > 315:
                draw.regular_polygon((x, y, 14), 4, 45, pattern_colour)
    for radius, width in (290, 7), (250, 3), (150, 4):
        draw.circle(centre, radius, outline=BRASS, width=width)
    for tick in range(48):
        draw.line(
            [
                get_bearing_point(centre, math.tau * (tick / 48), 250),
                get_bearing_point(centre, math.tau * (tick / 48), 270 if tick % 3 else 290),
            ],
            BRASS,
            4,
        )
    for point_count, offset, length, inner_radius in (8, 1 / 16, 165, 60), (4, 1 / 8, 215, 56), (4, 0, 305, 66):
        for point_index in range(point_count):
            turn_fraction = offset + point_index / point_count
            for direction, colour in (-1, GOLD), (1, blend_colours(BRASS, INK, 0.3)):
                draw.polygon(
                    [
                        centre,
                        get_bearing_point(centre, math.tau * turn_fraction, length),
                        get_bearing_point(centre, math.tau * (turn_fraction + direction / 8), inner_radius),
                    ],
                    colour,
                )
    draw.circle(centre, 34, NAVY, GOLD, 7)
    draw.circle(centre, 12, GOLD)
    return card.reduce(2)


@cache
def _render_face_template(suit_colour: Colour) -> Image.Image:
    """Render an empty card face, with a circle for the suit and a band for the outcome's name."""
    card, draw = _create_card_base(BONE, blend_colours(BONE, BRASS, 0.6))
    centre, ring_colour = (card.width / 2, card.height * 0.48), blend_colours(BONE, BRASS, 0.45)
    draw.circle(centre, 215, blend_colours(BONE, GOLD, 0.22), ring_colour, 5)
    for tick in range(48):
        draw.line(
            [
                get_bearing_point(centre, math.tau * (tick / 48), 228),
                get_bearing_point(centre, math.tau * (tick / 48), 246 if tick % 2 else 264),
            ],
            ring_colour,
            5,
        )
    band = 28, card.height * 0.755, card.width - 29, card.height - 29
    draw.rounded_rectangle(band, 30, suit_colour, corners=(False, False, True, True))
    return card.reduce(2)


@lru_cache(maxsize=12)
def _get_scaled_template(suit_colour: Colour | None, width: int) -> Image.Image:
    template = _render_face_template(suit_colour) if suit_colour else _render_back_template()
    return template.resize((width, get_card_height(width)), _RESAMPLING_FILTER, reducing_gap=2)


def render_card(card: Card | None, width: int) -> Image.Image:
    """Return the face of `card`, or the back if it is None. The back is cached and must not be modified."""
    if card is None:
        return _get_scaled_template(None, width)
    suit_colour, height = SABLE if is_black(card) else CRIMSON, get_card_height(width)
    face = _get_scaled_template(suit_colour, width).copy()
    draw_text(
        face,
        (width * 0.09, height * 0.205),
        get_rank(card),
        round(width * 0.26),
        suit_colour,
        typeface="title",
        anchor="ls",
    )
    draw_suit_symbol(face, (width * 0.82, height * 0.135), get_suit(card), round(width * 0.16), suit_colour)
    draw_suit_symbol(face, (width / 2, height * 0.48), get_suit(card), round(width * 0.42), suit_colour)
    if width >= _MIN_LABELLED_WIDTH:
        size, name = round(width * 0.135), get_outcome_row(card).name
        lines = [name] if measure_text_width(name, size) < width * 0.84 else name.split()
        for index, line in enumerate(lines):
            draw_text(face, (width / 2, height * 0.862 + (index - (len(lines) - 1) / 2) * size), line, size)
    return face
