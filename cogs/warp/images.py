"""The voyage progress image: the course as a curve, with a marker for each incident."""

from collections.abc import Iterator
from functools import cache
from math import atan2, cos, sin, tau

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
    VIOLET,
    Colour,
    blend_colours,
    create_starfield,
    draw_text,
)
from bot.imaging.geometry import Box, Point, compute_free_mask, get_bearing_point, list_dashes
from bot.imaging.labels import measure_text_width
from bot.imaging.typefaces import to_drawable_text
from cogs.warp.formatting import format_progress
from rules.warp.projections import IncidentProjection, VoyageProjection
from rules.warp.tables import WarpEventCategory

WIDTH, HEIGHT, MARGIN, MIDLINE, WAVE_AMPLITUDE = 1200, 420, 110, 240, 20
SUPERSAMPLE_FACTOR = 2  # shapes are drawn at this scale, then downscaled for antialiasing
SUPERSAMPLED_ROWS = (MIDLINE - 110, MIDLINE + 60)  # the pixel rows that contain the shapes
STAR_OFFSET = 42  # distance from each end of the course to its star
LABEL_FONT_SIZE = 32
ORANGE = blend_colours(RED, GOLD, 0.5)


# (colour, corner count), so that categories differ by shape as well as by colour.
_MARKER_STYLES: dict[WarpEventCategory, tuple[Colour, int]] = {
    WarpEventCategory.CALAMITY: (RED, 8),
    WarpEventCategory.DISASTER: (ORANGE, 5),
    WarpEventCategory.THREAT: (GOLD, 3),
    WarpEventCategory.ILL_FORTUNE: (VIOLET, 6),
    WarpEventCategory.LOST_TIME: (MUTED, 4),
    WarpEventCategory.RISK_REWARD: (BLUE, 4),
    WarpEventCategory.CLEAR_SAILING: (GREEN, 24),
}
_SHIP_POLYGON = (  # from the ram, aft along the spires, and forward along the keel
    (60, 13), (52, 0), (40, -10), (30, -11), (28, -5), (20, -5), (19, -11), (17, -5), (10, -5), (9, -12), (7, -5),
    (0, -5), (-1, -13), (-3, -5), (-10, -5), (-10, -12), (-15, -12), (-17, -22), (-19, -12), (-22, -12), (-22, -21),
    (-25, -23), (-27, -35), (-29, -23), (-32, -21), (-32, -13), (-35, -13), (-37, -24), (-39, -13), (-44, -11),
    (-44, -7), (-52, -9), (-52, -1), (-46, 0), (-52, 1), (-52, 10), (-44, 8), (-42, 12), (-30, 12), (-28, 20),
    (-25, 12), (-14, 12), (-12, 8), (28, 8), (30, 13),
)  # fmt: skip


def render_voyage_track(projection: VoyageProjection) -> Image.Image:
    image = _render_background().copy()
    band = image.crop((0, SUPERSAMPLED_ROWS[0], WIDTH, SUPERSAMPLED_ROWS[1]))
    band = band.resize((band.width * SUPERSAMPLE_FACTOR, band.height * SUPERSAMPLE_FACTOR), Image.Resampling.NEAREST)
    canvas = ImageDraw.Draw(band, "RGBA")
    _draw_course(canvas, projection)
    # If incidents share a day, the most severe is drawn last, on top.
    incidents = sorted((incident for incident in projection.incidents if not incident.skipped), key=_get_severity)
    radius = max(6, min(17, (WIDTH - 2 * MARGIN) / projection.leg_count * 0.42))
    for day in () if projection.ending else projection.upcoming_leg_days:
        canvas.circle(
            _to_supersampled(_get_day_point(projection, day - 0.5)),
            radius * SUPERSAMPLE_FACTOR * 0.55,
            INK,
            MUTED,
            SUPERSAMPLE_FACTOR * 2,
        )
    for incident in incidents:
        _draw_marker(canvas, _get_day_point(projection, incident.day - 0.5), incident.category, radius)
    _draw_ship(canvas, projection)
    image.paste(band.reduce(SUPERSAMPLE_FACTOR), (0, SUPERSAMPLED_ROWS[0]))
    _draw_labels(image, projection, incidents)
    return image


@cache
def _render_background() -> Image.Image:
    """Return a starfield with a violet glow along the course."""
    y, x = np.mgrid[0:HEIGHT:2, 0:WIDTH:2].astype(np.float32)
    depth = y - MIDLINE - WAVE_AMPLITUDE * np.sin((x - MARGIN) / (WIDTH - 2 * MARGIN) * tau * 1.5)
    turbulence = np.sin(depth / 9 + 2.4 * np.sin(x / 95 + depth / 45) + 1.3 * np.sin(x / 41 - depth / 30))
    glow = np.exp(-((depth / 75) ** 2)) * (0.3 + 0.12 * turbulence) * np.sqrt(np.sin(x / WIDTH * tau / 2))
    mask = Image.fromarray((glow * 255).astype(np.uint8)).resize((WIDTH, HEIGHT), Image.Resampling.BICUBIC)
    image = create_starfield(WIDTH, HEIGHT, blend_colours(INK, VIOLET, 0.55))
    image.paste(VIOLET, mask=mask)
    return image


def _get_severity(incident: IncidentProjection) -> int:
    return -list(WarpEventCategory).index(incident.category)


def _get_day_point(projection: VoyageProjection, day: float) -> Point:
    fraction = min(1, max(0, day / max(1, projection.length)))
    return MARGIN + fraction * (WIDTH - 2 * MARGIN), MIDLINE + WAVE_AMPLITUDE * sin(fraction * tau * 1.5)


def _to_supersampled(point: Point) -> Point:
    return point[0] * SUPERSAMPLE_FACTOR, (point[1] - SUPERSAMPLED_ROWS[0]) * SUPERSAMPLE_FACTOR


def _sample_course(projection: VoyageProjection, start_day: float, end_day: float) -> list[Point]:
    step_count = max(1, round(120 * (end_day - start_day) / max(1, projection.length)))
    return [
        _to_supersampled(_get_day_point(projection, start_day + (end_day - start_day) * step / step_count))
        for step in range(step_count + 1)
    ]


def _list_band_vertices(points: list[Point], half_height: int) -> list[Point]:
    """Return the outline of a band along `points`. It is drawn much faster than a wide line with joints."""
    return [(x, y + side * half_height * SUPERSAMPLE_FACTOR) for side in (1, -1) for x, y in points[::side]]


def _draw_course(canvas: ImageDraw.ImageDraw, projection: VoyageProjection) -> None:
    for start_day, end_day in projection.storms:
        storm_points = _sample_course(projection, start_day, end_day)
        for radius in (30, 21, 12):
            canvas.polygon(_list_band_vertices(storm_points, radius), (*RED, 45))
    remaining_points = _sample_course(projection, projection.sailed, projection.length)
    for dash in list_dashes(remaining_points):
        canvas.line(dash, MUTED, 3 * SUPERSAMPLE_FACTOR)
    sailed_points = _sample_course(projection, 0, projection.sailed)
    canvas.polygon(_list_band_vertices(sailed_points, 3), blend_colours(VIOLET, BONE, 0.55))
    for day, side, colour in (0, -1, BONE), (projection.length, 1, GOLD):
        x, y = _get_day_point(projection, day)
        centre = _to_supersampled((x + side * STAR_OFFSET, y))
        canvas.line((_to_supersampled((x, y)), centre), colour, 2 * SUPERSAMPLE_FACTOR)
        for radius in range(38, 12, -4):
            canvas.circle(centre, radius * SUPERSAMPLE_FACTOR, (*colour, 14))
        canvas.circle(centre, 11 * SUPERSAMPLE_FACTOR, colour)


def _iter_polygon_vertices(
    centre: Point, vertex_count: int, radius: float, rotation: float, inner_ratio: float
) -> Iterator[Point]:
    for vertex_index in range(vertex_count):
        angle, distance = (
            rotation + tau * vertex_index / vertex_count,
            radius * (inner_ratio if vertex_index % 2 else 1),
        )
        yield get_bearing_point(centre, angle, distance)


def _draw_marker(canvas: ImageDraw.ImageDraw, centre: Point, category: WarpEventCategory, radius: float) -> None:
    colour, corner_count = _MARKER_STYLES[category]
    is_star = category in (WarpEventCategory.CALAMITY, WarpEventCategory.DISASTER)
    size = (
        radius * SUPERSAMPLE_FACTOR * (0.55 if category is WarpEventCategory.CLEAR_SAILING else 1.4 if is_star else 1.1)
    )
    rotation = tau / 8 * (category is WarpEventCategory.LOST_TIME)
    vertex_count, inner_ratio = (2 * corner_count, 0.55) if is_star else (corner_count, 1)
    for layer_radius, fill in (size + 4 * SUPERSAMPLE_FACTOR, INK), (size, colour):
        vertices = _iter_polygon_vertices(_to_supersampled(centre), vertex_count, layer_radius, rotation, inner_ratio)
        canvas.polygon(list(vertices), fill)


def _draw_ship(canvas: ImageDraw.ImageDraw, projection: VoyageProjection) -> None:
    """Draw the ship above the course, so that it covers no marker."""
    (x, y), step = _get_day_point(projection, _get_ship_day(projection)), projection.length / 100
    (x0, y0), (x1, y1) = (_get_day_point(projection, _get_ship_day(projection) + side * step) for side in (-1, 1))
    tilt = atan2(y1 - y0, x1 - x0) / 2

    def transform_points(points: tuple[Point, ...]) -> list[Point]:
        return [
            _to_supersampled((x + a * cos(tilt) - b * sin(tilt), y - 46 + a * sin(tilt) + b * cos(tilt)))
            for a, b in points
        ]

    if not projection.ending:
        for engine in -5, 5:
            canvas.polygon(transform_points(((-53, engine - 4), (-82, engine), (-53, engine + 4))), (*BLUE, 210))
    canvas.polygon(transform_points(_SHIP_POLYGON), LINE if projection.ending == "lost" else BONE)


def _get_ship_day(projection: VoyageProjection) -> float:
    return projection.sailed if projection.ending else projection.sailed - 0.5


def _draw_labels(image: Image.Image, projection: VoyageProjection, incidents: list[IncidentProjection]) -> None:
    draw_text(image, (44, 52), projection.ship_name, 42, GOLD, typeface="title", anchor="lm", max_width=760)
    draw_text(image, (WIDTH - 44, 52), format_progress(projection), 42, anchor="rm")
    if projection.destination and not projection.ending:
        caption = f"bound for {to_drawable_text(projection.destination)}"
        draw_text(image, (46, 98), caption, LABEL_FONT_SIZE, MUTED, anchor="lm", max_width=760)
    if projection.storm_left and not projection.ending:
        draw_text(image, (WIDTH - 44, 98), "Warp storm", LABEL_FONT_SIZE, RED, anchor="rm")
    _draw_incident_labels(image, projection, incidents)


def _draw_incident_labels(
    image: Image.Image, projection: VoyageProjection, incidents: list[IncidentProjection]
) -> None:
    """Label the active incident first, then the most severe, while either of two rows has space."""
    canvas = ImageDraw.Draw(image)
    upper_y, lower_y = MIDLINE + 92, MIDLINE + 136
    occupied_boxes: list[Box] = []
    incidents = sorted(
        incidents,
        key=lambda incident: (incident != projection.active_incident, -_get_severity(incident), -incident.day),
    )
    for incident in incidents[:16]:
        if incident.category is WarpEventCategory.CLEAR_SAILING:
            continue
        x, y = _get_day_point(projection, incident.day - 0.5)
        colour = _MARKER_STYLES[incident.category][0]
        width = measure_text_width(incident.name, LABEL_FONT_SIZE) + 28
        label_x = min(WIDTH - width / 2 - 10, max(width / 2 + 10, x))
        for label_y in upper_y, lower_y:
            box = Box.from_centre((label_x, label_y), width, LABEL_FONT_SIZE)
            if compute_free_mask([box], occupied_boxes, allow_touching=False)[0]:
                occupied_boxes.append(box)
                # A leader line to the lower row is omitted if it would cross a label in the upper row.
                if label_y == upper_y or not any(other.contains_point((x, upper_y)) for other in occupied_boxes):
                    canvas.line((x, y + 28, x, label_y - 22), blend_colours(INK, colour, 0.6), 2)
                    occupied_boxes.append(Box.from_circle((x, upper_y), 2))
                draw_text(image, (label_x, label_y), incident.name, LABEL_FONT_SIZE, blend_colours(colour, BONE, 0.3))
                break
