"""Rendering of a system chart: the star on the left, with zones and orbits extending to the right."""

from dataclasses import replace
from functools import cache

import numpy as np
from PIL import Image, ImageDraw

from bot.imaging import (
    BONE,
    GOLD,
    INK,
    MUTED,
    Colour,
    blend_colours,
    draw_text,
    labels,
    list_background_stars,
    truncate_to_width,
)
from bot.imaging.geometry import compute_free_mask
from bot.imaging.printing import is_printing
from cogs.explore.images.debris import ROCK_COLOUR
from cogs.explore.images.descriptions import format_star_type
from cogs.explore.images.icons import HAZARD_COLOURS, clear_hidden_flags, draw_chart_icon
from cogs.explore.images.layout import (
    FOOTER_HEIGHT,
    HEADER_HEIGHT,
    LINE_HEIGHT,
    MAX_HEIGHT,
    MAX_MOON_DOTS,
    MOON_DOT_SPACING,
    NAME_FONT_SIZE,
    ORBIT_ASPECT_RATIO,
    STAR_X,
    WIDTH,
    ChartMarker,
    SystemChartLayout,
    compute_chart_layout,
    get_axis_y,
    get_orbit_x,
)
from cogs.explore.images.light_sources import draw_point_light, draw_star
from cogs.explore.images.noise import build_coordinate_grid, linear_step, paste_centred
from cogs.explore.images.surfaces import create_layer_rng
from rules.surface.noise import PixelArray
from rules.worlds import tables
from rules.worlds.projections import StarSystemProjection
from rules.worlds.tables import INNER

_ZONE_COLOURS: dict[str, Colour] = {
    "inner-cauldron": (244, 132, 76), "primary-biosphere": (96, 208, 150), "outer-reaches": (112, 156, 250),
}  # fmt: skip
_STAR_RADII = {"mighty": 118, "vigorous": 92, "luminous": 84, "dull": 112, "anomalous": 78}
_SPACE_COLOUR: Colour = (13, 16, 28)
_ORBIT_COLOUR: PixelArray = np.array(blend_colours(MUTED, BONE, 0.4), np.float32)
_BELT_ROCK_COUNT = 330
_STRIP_HEIGHT = 40  # in pixels
_SAMPLES_PER_PIXEL = 2  # subpixel sampling keeps the zone borders smooth
_ORBIT_RADII = np.arange(1400 * _SAMPLES_PER_PIXEL, dtype=np.float32) / _SAMPLES_PER_PIXEL


def draw_system_chart(system: StarSystemProjection) -> Image.Image:
    if system.hidden:  # all its parts are hidden too, so one mark in the header replaces theirs
        features = tuple(replace(feature, hidden=False) for feature in system.features)
        system = replace(system, features=features, places=tuple(map(clear_hidden_flags, system.places)))
    layout = compute_chart_layout(system)
    image = _draw_background(layout)
    _draw_stars(image, system, get_axis_y(layout.height))
    for marker in layout.markers:
        if marker.place.kind == "asteroid-belt":
            _draw_asteroid_belt(image, layout, marker)
    for marker in layout.markers:
        draw_chart_icon(image, marker.place, (marker.x, marker.y), marker.radius)
    for marker in layout.markers:
        _draw_moon_dots(image, marker)
        _draw_marker_label(image, marker)
    _draw_header(image, system, layout)
    _draw_footer(image, system, layout)
    return image


@cache
def _build_orbit_index_map() -> PixelArray:
    """Return the index into `_ORBIT_RADII` of each pixel of a chart of maximum height."""
    x, y = build_coordinate_grid(WIDTH, MAX_HEIGHT // 2, 1)
    x, y = x[:, WIDTH:] - STAR_X, (y + MAX_HEIGHT / 2 - get_axis_y(MAX_HEIGHT)) * ORBIT_ASPECT_RATIO
    orbits: PixelArray = np.hypot(x * _SAMPLES_PER_PIXEL, y * _SAMPLES_PER_PIXEL).astype(np.uint16)
    return orbits


def _map_orbit_values_to_pixels(values: PixelArray, height: int) -> PixelArray:
    """Return an image array in which each pixel has the element of `values` for its orbit.

    Works in strips to limit memory, because NumPy widens the indexes to 8 bytes.
    """
    orbits = _build_orbit_index_map()[(MAX_HEIGHT - height) // 2 :][:height]
    pixels = np.empty(orbits.shape, values.dtype)
    axis_row = round(get_axis_y(height))
    for top in range(0, axis_row, _STRIP_HEIGHT):
        values.take(orbits[top : top + _STRIP_HEIGHT], mode="clip", out=pixels[top : top + _STRIP_HEIGHT])
    pixels[axis_row:] = pixels[axis_row - 1 :: -1][: height - axis_row]  # orbits are symmetric about the axis
    return pixels


def _draw_background(layout: SystemChartLayout) -> Image.Image:
    """Return the zones, background stars and orbits. They are composed in one array, to copy the pixels only once."""
    pixels = _map_orbit_values_to_pixels(_build_zone_colours(layout), layout.height)
    channels = pixels.view(np.uint8).reshape(layout.height, WIDTH, 4)
    if not is_printing():
        rows, columns, colours = list_background_stars(WIDTH, layout.height)
        channels[rows, columns, :3] = colours
    _draw_orbits(channels, layout)
    image = Image.new("RGB", (WIDTH, layout.height), None)  # not filled, which saves 1 ms
    image.frombytes(pixels.data, "raw", "RGBX")
    return image


def _build_zone_colours(layout: SystemChartLayout) -> PixelArray:
    """Return the packed colour at each of `_ORBIT_RADII`, with ripples in zones that have a zone-wide hazard."""
    light = np.full((len(_ORBIT_RADII), 4), (*_SPACE_COLOUR, 0), np.float32)
    for zone, (start, end) in layout.zones.items():
        zone_mask = linear_step(_ORBIT_RADII, end + 1, end - 1) * (
            1 if zone == INNER else linear_step(_ORBIT_RADII, start - 1, start + 1)
        )
        tint = (
            zone_mask * (0.035 + 0.11 * linear_step(_ORBIT_RADII, start, end) ** 3)
            + linear_step(np.abs(_ORBIT_RADII - end), 1.8, 0.4) * 0.3
        )
        light[:, :3] += tint[:, None] * _ZONE_COLOURS[zone]
        kinds = {marker.place.kind for marker in layout.markers if marker.place.zone == zone}
        for kind, wavelength in (("solar-flares", 13), ("radiation-bursts", 5)):
            if kind in kinds:
                ripples = (
                    np.sin(_ORBIT_RADII / wavelength) ** 4
                    * zone_mask
                    * linear_step(_ORBIT_RADII, end + 60, start)
                    * 0.09
                )
                light[:, :3] += ripples[:, None] * HAZARD_COLOURS[kind]
    return light.clip(0, 255).astype(np.uint8).view(np.uint32).ravel()


def _draw_orbits(channels: PixelArray, layout: SystemChartLayout) -> None:
    """Blend a line into `channels` along each orbit. Lines fade at their ends, and behind labels."""
    rows: PixelArray = np.arange(HEADER_HEIGHT - 16, layout.height + 10 - FOOTER_HEIGHT)[:, None]
    fade: PixelArray = linear_step(np.minimum(rows - rows[0], rows[-1] - rows).astype(np.float32), 0, 60)
    squared_offsets: PixelArray = np.square((rows - get_axis_y(layout.height)) * ORBIT_ASPECT_RATIO)
    is_behind_label = np.zeros(channels.shape[:2], np.bool_)
    for marker in layout.markers:
        left, top, right, bottom = map(round, marker.label_box)
        is_behind_label[top:bottom, left:right] = True
    for marker in layout.markers:
        if marker.place.kind in HAZARD_COLOURS or marker.place.kind == "asteroid-belt":
            continue
        squared_x: PixelArray = marker.orbit**2 - squared_offsets
        x: PixelArray = np.sqrt(squared_x.clip(0)) + STAR_X
        columns: PixelArray = x.astype(np.intp) + np.arange(-1, 3)
        alpha: PixelArray = linear_step(np.abs(columns - x), 1.5, 0.3)
        alpha *= fade * (squared_x > 0)
        alpha *= np.where(is_behind_label[rows, columns], 0.25, 1)
        alpha *= 0.4 if marker.place.body else 0.24
        background: PixelArray = channels[rows, columns, :3]
        channels[rows, columns, :3] = background + (_ORBIT_COLOUR - background) * alpha[..., None]


def _draw_stars(image: Image.Image, system: StarSystemProjection, y: float) -> None:
    colours = tables.load_system_tables().colours
    if not system.stars:
        draw_star(image, (STAR_X + 30, y), (70, 78, 100), 70)
        draw_text(image, (STAR_X + 30, y), "?", 72, INK, typeface="title")
    placements = (
        [(STAR_X, y, 1.0)] if len(system.stars) == 1 else [(STAR_X + 10, y - 55, 0.72), (STAR_X + 60, y + 92, 0.45)]
    )
    for star, (x, star_y, scale) in zip(system.stars, placements, strict=False):
        draw_star(image, (x, star_y), colours[star.colour].rgb, round(_STAR_RADII.get(star.type, 84) * scale))


def _draw_asteroid_belt(image: Image.Image, layout: SystemChartLayout, belt: ChartMarker) -> None:
    draw, rng = ImageDraw.Draw(image), np.random.default_rng(create_layer_rng(belt.place, "belt").getrandbits(32))
    shades = [blend_colours(INK, ROCK_COLOUR, shade_index / 8) for shade_index in range(3, 9)]
    y: PixelArray = rng.uniform(HEADER_HEIGHT, layout.height - FOOTER_HEIGHT, _BELT_ROCK_COUNT)
    squared_x: PixelArray = np.square(rng.triangular(belt.orbit - 22, belt.orbit, belt.orbit + 22, len(y)))
    squared_x -= np.square((y - get_axis_y(layout.height)) * ORBIT_ASPECT_RATIO)
    x: PixelArray = np.sqrt(squared_x.clip(0)) + STAR_X
    sizes: PixelArray = rng.random(len(y)) ** 4 * 4 + 1
    boxes: PixelArray = np.array([x, y, x + sizes, y + sizes]).T
    is_visible = compute_free_mask(boxes, [marker.label_box for marker in layout.markers]) & (squared_x > 0)
    for index, box in enumerate(boxes[is_visible].tolist()):
        draw.ellipse(box, shades[index % len(shades)])


def _draw_moon_dots(image: Image.Image, marker: ChartMarker) -> None:
    """Draw one dot per satellite above `marker`. The dot of a hidden satellite is hollow."""
    moons, draw = marker.place.satellites, ImageDraw.Draw(image)
    left, y = marker.x - (min(len(moons), MAX_MOON_DOTS + 1) - 1) * MOON_DOT_SPACING / 2, marker.y - marker.radius - 14
    for index, moon in enumerate(moons[:MAX_MOON_DOTS]):
        x, size = left + index * MOON_DOT_SPACING, 5 if moon.kind == "moon" else 3
        if moon.hidden:
            draw.circle((x, y), size + 0.5, outline=labels.HIDDEN_COLOUR, width=2)
        else:
            paste_centred(image, draw_point_light(size * 2 + 2, blend_colours(INK, MUTED, 0.7)), (x, y))
    if len(moons) > MAX_MOON_DOTS:
        draw_text(image, (left + MAX_MOON_DOTS * MOON_DOT_SPACING + 2, y), "+", labels.LABEL_FONT_SIZE, MUTED)


def _draw_marker_label(image: Image.Image, marker: ChartMarker) -> None:
    place, x = marker.place, marker.label_box.centre[0]
    colour = blend_colours(HAZARD_COLOURS[place.kind], BONE, 0.4) if place.kind in HAZARD_COLOURS else BONE
    for row, line in enumerate(marker.name_lines):
        y = marker.label_box.top + LINE_HEIGHT * (row + 0.5)
        labels.draw_centred_label(image, (x, y), line, colour, hidden=place.hidden and row == 0, size=NAME_FONT_SIZE)
    if marker.kind_label:
        labels.draw_centred_label(image, (x, marker.label_box.bottom - LINE_HEIGHT / 2), marker.kind_label, MUTED)


def _draw_header(image: Image.Image, system: StarSystemProjection, layout: SystemChartLayout) -> None:
    corner_labels = (
        [("GM's chart", False), ("All unrevealed" if system.hidden else "Unrevealed", True)] if system.gm else []
    )
    title_width = WIDTH - 60 - 215 * bool(corner_labels)
    draw_text(
        image,
        (30, 48),
        system.name,
        labels.choose_title_size(system.name, title_width, 54),
        typeface="title",
        anchor="lm",
        max_width=title_width,
    )
    for row, (text, hidden) in enumerate(corner_labels):
        left = WIDTH - 30 - labels.measure_text_width(text) - labels.HIDDEN_ICON_WIDTH * hidden
        labels.draw_label(image, left, 28 + row * labels.LINE_HEIGHT, text, labels.HIDDEN_COLOUR, hidden=hidden)
    notes = [(f"{layout.omitted_count} more not shown", False)] if layout.omitted_count else []
    notes += [(tables.load_system_tables().features[feature.type].name, feature.hidden) for feature in system.features]
    left = labels.draw_label(image, 32, 100, format_star_type(system), GOLD)
    for index, (text, hidden) in enumerate(notes):
        is_last = index == len(notes) - 1
        if left + 26 + labels.HIDDEN_ICON_WIDTH + labels.measure_text_width(text) > WIDTH - (30 if is_last else 90):
            labels.draw_label(image, left + 26, 100, f"+{len(notes) - index}", MUTED)
            break
        left = labels.draw_label(image, left + 26, 100, text, MUTED, hidden=hidden)


def _draw_footer(image: Image.Image, system: StarSystemProjection, layout: SystemChartLayout) -> None:
    system_tables, y = tables.load_system_tables(), layout.height - 54
    for zone, (start, end) in layout.zones.items():
        left, right = (get_orbit_x(orbit, y, layout.height) for orbit in (start, end))
        size, x = system.zones.get(zone, "normal"), (left + right) / 2
        name = truncate_to_width(system_tables.zones[zone].name, right - left - 12, 30)
        draw_text(image, (x, y + 10 * (size == "normal")), name, 30, _ZONE_COLOURS[zone])
        if size != "normal":
            labels.draw_centred_label(image, (x, y + labels.LINE_HEIGHT), system_tables.sizes[size].name, MUTED)
