"""Rendering of the star map image."""

from functools import cache
from itertools import combinations, pairwise
from math import dist

import numpy as np
from PIL import Image, ImageDraw

from bot.imaging import (
    BLUE,
    BONE,
    GOLD,
    GREEN,
    INK,
    LINE,
    MUTED,
    RED,
    Colour,
    blend_colours,
    create_starfield,
    draw_text,
    labels,
)
from bot.imaging.geometry import (
    SOLID_WEIGHT,
    Box,
    OccupancyGrid,
    Point,
    get_paste_corner,
    interpolate_path,
    list_boxes_around,
    list_dot_positions,
    route_path,
)
from cogs.sector.formatting import FACTION_BADGES
from rules.sector.layout import get_cell_position
from rules.sector.projections import MapLink, MapSystem, StarMapProjection

type LegendEntry = tuple[str, Colour, str]  # a glyph, its colour and its caption

HEADER_HEIGHT, MARGIN, LEGEND_ROW_HEIGHT, MIN_WIDTH = 96, 110, 40, 820
MIN_STAR_CLEARANCE, DOT_SPACING = 44, 13  # a link that passed closer to a star would appear to connect to it
_ICON_DIRECTIONS = (0, -1), (1, 0), (-1, 0), (0.8, -0.8), (-0.8, -0.8), (0.8, 0.8), (-0.8, 0.8), (0, 1)
_NAME_DIRECTIONS = (
    (0, 1), (0, -1), (1, 0), (-1, 0), (0.5, 1), (-0.5, 1), (0.5, -1), (-0.5, -1),
    (0.9, 0.75), (-0.9, 0.75), (0.9, -0.75), (-0.9, -0.75),
)  # fmt: skip
_LINK_QUALITY_STYLES: dict[str, tuple[Colour, str]] = {"well_mapped": (BLUE, "Well-mapped"), "maw": (RED, "The Maw")}
_RING_RADIUS, _SUPERSAMPLING = 21, 4
_ROUND_GLYPHS = {"dots": (3, 0), "hollow": (10, 3), "ring": (15, 5)}  # legend glyphs as (radius, ring width)
_SHAPES = {  # polygons with coordinates from -1 to 1
    "ship": [(0, -1), (0.75, 0.9), (0, 0.45), (-0.75, 0.9)],
    "colony": [(-0.9, 0.9), (-0.9, 0), (-0.35, 0), (0, -1), (0.35, 0), (0.9, 0), (0.9, 0.9)],
    "exit": [(-0.7, -0.8), (0.9, 0), (-0.7, 0.8)],
}


def draw_map(star_map: StarMapProjection) -> Image.Image:
    positions, width, legend_top = _compute_star_positions(star_map)
    legend_rows = _layout_legend(star_map, width)
    image = create_starfield(width, legend_top + LEGEND_ROW_HEIGHT * len(legend_rows) + 34, (40, 50, 96))
    occupancy = OccupancyGrid(image.width, HEADER_HEIGHT, legend_top)
    for system_id, star in star_map.stars.items():
        for _, colour in (FACTION_BADGES[faction.badge] for faction in star.factions[:1]):
            _paste_mask(image, _build_glow_mask(92, 110), positions[system_id], colour)
        occupancy.add_weight(Box.from_circle(positions[system_id], _RING_RADIUS + 4), SOLID_WEIGHT)
    star_positions = np.array([*positions.values()])
    course = [
        position
        for a, b in pairwise(star_map.course)
        for position in route_path(positions[a], positions[b], star_positions, MIN_STAR_CLEARANCE)
    ]
    if course:
        ImageDraw.Draw(image).line(course, blend_colours(INK, GOLD, 0.3), 16, "curve")
    links = [
        (route_path(positions[system_id], positions[link.to], star_positions, MIN_STAR_CLEARANCE), link)
        for system_id, star in star_map.stars.items()
        for link in star.links
        if not link.leaves_map and star.cell < star_map.stars[link.to].cell
    ]
    links.sort(key=lambda entry: dist(entry[0][0], entry[0][-1]))
    dots = [
        (dot, _get_link_colour(link))
        for path, link in links
        for dot in list_dot_positions(path, DOT_SPACING, _RING_RADIUS + 6)
    ]
    for dot, _ in dots:
        occupancy.add_weight(Box.from_centre(dot, 12, 12), 1)
    for system_id, star in star_map.stars.items():
        _draw_star(image, star, positions[system_id], is_focus=system_id == star_map.focus)
    # Weight each link's midpoint, so that names leave it free for the day label.
    midpoint_boxes = [Box.from_centre(interpolate_path(path, [0.5])[0], 30, 30) for path, _ in links]
    for box in midpoint_boxes:
        occupancy.add_weight(box, 6)
    for system_id, star in star_map.stars.items():
        ring_radius = _RING_RADIUS + 8 * (system_id == star_map.focus)
        _draw_system_name(
            image, occupancy, star, positions[system_id], ring_radius, GOLD if system_id == star_map.focus else BONE
        )
    for (path, link), box in zip(links, midpoint_boxes, strict=True):
        occupancy.add_weight(box, -6)
        _draw_day_label(image, occupancy, path, link)
    for system_id, star in star_map.stars.items():
        _draw_system_icons(
            image,
            occupancy,
            star,
            positions[system_id],
            _RING_RADIUS + 8 * (system_id == star_map.focus),
            has_ship=system_id == star_map.ship_system_id,
        )
    for dot, colour in dots:
        if not occupancy.is_occupied(dot):
            _paste_mask(image, _build_disc_mask(3), dot, colour)
    if star_map.voyage and course:
        [position] = interpolate_path(course, [star_map.progress])
        _paste_mask(image, _build_disc_mask(22), position, INK)
        _paste_mask(image, _build_shape_mask("ship", 17), position, GOLD)
    _draw_header_and_legend(image, star_map, legend_rows, legend_top)
    return image


def _compute_star_positions(star_map: StarMapProjection) -> tuple[dict[str, Point], int, int]:
    """Return each system's pixel position, the image width and the y of the top of the legend."""
    points = {key: get_cell_position(star.cell) for key, star in star_map.stars.items()}
    xs, ys = zip(*points.values(), strict=True)
    x_span, y_span = max(xs) - min(xs), max(ys) - min(ys)
    # A smaller image shows larger text on a phone, but adjacent systems need space for their labels.
    adjacent_pair_count = sum(dist(a, b) < 1.1 for a, b in combinations(points.values(), 2))
    pitch = 200 if adjacent_pair_count > 6 or max(x_span, y_span) < 4 else 150
    width = max(MIN_WIDTH, round(x_span * pitch) + 2 * MARGIN)
    left, top = width / 2 - (x_span / 2 + min(xs)) * pitch, HEADER_HEIGHT + 100 - min(ys) * pitch
    positions = {key: (left + x * pitch, top + y * pitch) for key, (x, y) in points.items()}
    return positions, width, HEADER_HEIGHT + 200 + round(y_span * pitch)


def _get_link_colour(link: MapLink) -> Colour:
    colour = _LINK_QUALITY_STYLES.get(link.quality, (MUTED, ""))[0]
    return blend_colours(INK, colour, 0.6) if link.hidden else colour


def _paste_mask(image: Image.Image, mask: Image.Image, position: Point, colour: Colour) -> None:
    image.paste(colour, get_paste_corner(position, mask.size), mask)


@cache
def _build_glow_mask(radius: int, strength: int) -> Image.Image:
    span = np.linspace(-1, 1, 2 * radius)
    return Image.fromarray(((1 - np.hypot(span[:, None], span)).clip(0) ** 1.8 * strength).astype(np.uint8))


@cache
def _build_disc_mask(radius: int, ring_width: int = 0, segment_index: int = 0, segment_count: int = 1) -> Image.Image:
    """Return the mask of a disc or, with `ring_width`, of one of a ring's `segment_count` equal segments."""
    size = 2 * radius * _SUPERSAMPLING
    mask, arc = Image.new("L", (size, size)), 360 / segment_count
    ImageDraw.Draw(mask).arc(
        (0, 0, size - 1, size - 1),
        segment_index * arc - 90,
        (segment_index + 1) * arc - 90,
        255,
        (ring_width or radius) * _SUPERSAMPLING,
    )
    return mask.reduce(_SUPERSAMPLING)


@cache
def _build_shape_mask(name: str, radius: int) -> Image.Image:
    half_size = radius * _SUPERSAMPLING
    mask = Image.new("L", (2 * half_size, 2 * half_size))
    ImageDraw.Draw(mask).polygon([((x + 1) * half_size, (y + 1) * half_size) for x, y in _SHAPES[name]], 255)
    return mask.reduce(_SUPERSAMPLING)


def _draw_star(image: Image.Image, star: MapSystem, position: Point, *, is_focus: bool) -> None:
    if star.hidden:
        _paste_mask(image, _build_disc_mask(10, 3), position, labels.HIDDEN_COLOUR)
    else:
        _paste_mask(image, _build_glow_mask(38, 255), position, (255, 226, 170))
        _paste_mask(image, _build_disc_mask(8), position, (255, 250, 236))
    for segment_index, faction in enumerate(star.factions):
        _paste_mask(
            image,
            _build_disc_mask(_RING_RADIUS, 5, segment_index, len(star.factions)),
            position,
            FACTION_BADGES[faction.badge][1],
        )
    if is_focus:
        _paste_mask(image, _build_disc_mask(_RING_RADIUS + 8, 2), position, GOLD)


def _draw_system_icons(
    image: Image.Image, occupancy: OccupancyGrid, star: MapSystem, position: Point, ring_radius: int, *, has_ship: bool
) -> None:
    has_exit = any(link.leaves_map for link in star.links)
    for shape, colour, radius, is_shown in (
        ("ship", GOLD, 18, has_ship),
        ("colony", GREEN, 13, star.colonies),
        ("exit", MUTED, 11, has_exit),
    ):
        if is_shown:
            candidates = list_boxes_around(position, 2 * radius, 2 * radius, ring_radius + 6, _ICON_DIRECTIONS)
            box = occupancy.reserve_best_box(candidates)
            _paste_mask(image, _build_shape_mask(shape, radius), (box.left + radius, box.top + radius), colour)


def _draw_day_label(image: Image.Image, occupancy: OccupancyGrid, path: list[Point], link: MapLink) -> None:
    text = str(link.days)
    width = labels.measure_text_width(text, 26) + 14
    box = occupancy.reserve_best_box(
        [Box.from_centre(position, width, 30) for position in interpolate_path(path, (0.5, 0.4, 0.6, 0.3, 0.7))],
        rank_penalty=5,
    )
    ImageDraw.Draw(image).rounded_rectangle(box, 8, INK, labels.HIDDEN_COLOUR if link.hidden else LINE)
    draw_text(
        image,
        (box.left + width / 2, box.top + 15),
        text,
        26,
        blend_colours(_LINK_QUALITY_STYLES.get(link.quality, (MUTED, ""))[0], BONE, 0.3),
    )


def _draw_system_name(
    image: Image.Image, occupancy: OccupancyGrid, star: MapSystem, position: Point, ring_radius: int, colour: Colour
) -> None:
    lines = labels.wrap_text(star.name, 150)
    width, height = max(map(labels.measure_text_width, lines)) + 8, labels.LINE_HEIGHT * len(lines)
    left, top, _, _ = occupancy.reserve_best_box(
        list_boxes_around(position, width, height, ring_radius + 5, _NAME_DIRECTIONS)
    )
    for row, line in enumerate(lines):
        text_colour = labels.HIDDEN_COLOUR if star.hidden and colour == BONE else colour
        labels.draw_centred_label(image, (left + width / 2, top + labels.LINE_HEIGHT * (row + 0.5)), line, text_colour)


def _layout_legend(star_map: StarMapProjection, width: int) -> list[list[tuple[float, LegendEntry]]]:
    """Return the legend for the symbols on `star_map`, as rows of (left x, entry)."""
    stars = star_map.stars.values()
    links = [link for star in stars for link in star.links]
    candidates: list[tuple[object, LegendEntry]] = [
        (
            star_map.ship_system_id in star_map.stars or (star_map.voyage and star_map.course),
            ("ship", GOLD, "The ship"),
        ),
        (any(star.colonies for star in stars), ("colony", GREEN, "Colony")),
        (links, ("dots", MUTED, "Link, in days")),
        *(
            (any(link.quality == key for link in links), ("dots", *style))
            for key, style in _LINK_QUALITY_STYLES.items()
        ),
        (any(link.leaves_map for link in links), ("exit", MUTED, "Leads off this map")),
        (
            any(star.hidden for star in stars) or any(link.hidden for link in links),
            ("hollow", labels.HIDDEN_COLOUR, "Unrevealed"),
        ),
    ]
    factions = sorted({faction for star in stars for faction in star.factions}, key=lambda faction: faction.badge)
    entries = [entry for is_shown, entry in candidates if is_shown] + [
        ("ring", FACTION_BADGES[faction.badge][1], faction.name) for faction in factions
    ]
    rows: list[list[tuple[float, LegendEntry]]] = []
    left = float(width)
    for entry in entries:
        entry_width = 74 + labels.measure_text_width(entry[2])
        if left + entry_width > width:
            rows.append([])
            left = 30
        rows[-1].append((left, entry))
        left += entry_width
    return rows


def _draw_header_and_legend(
    image: Image.Image, star_map: StarMapProjection, rows: list[list[tuple[float, LegendEntry]]], legend_top: int
) -> None:
    draw = ImageDraw.Draw(image)
    for edge in HEADER_HEIGHT, legend_top:
        draw.line((30, edge, image.width - 30, edge), blend_colours(INK, GOLD, 0.45), 2)
    draw_text(image, (30, 52), "The Sub-sector", 54, GOLD, typeface="title", anchor="lm")
    if star_map.gm:
        draw_text(image, (image.width - 30, 52), "GM's map", labels.LABEL_FONT_SIZE, labels.HIDDEN_COLOUR, anchor="rm")
    for row, entries in enumerate(rows):
        y = legend_top + 14 + LEGEND_ROW_HEIGHT * (row + 0.5)
        for left, (glyph, colour, caption) in entries:
            for x in (4, 17, 30) if glyph == "dots" else (17,):
                mask = (
                    _build_disc_mask(*_ROUND_GLYPHS[glyph]) if glyph in _ROUND_GLYPHS else _build_shape_mask(glyph, 13)
                )
                _paste_mask(image, mask, (left + x, y), colour)
            labels.draw_label(image, left + 44, y, caption, MUTED)
