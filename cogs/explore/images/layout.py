"""Layout of a system chart. Orbits are spaced among the projected places, so no gap reveals a hidden one."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random
from typing import NamedTuple

import numpy as np

from bot.imaging import labels
from bot.imaging.geometry import Box, compute_free_mask
from cogs.explore.images.descriptions import get_kind_name
from cogs.explore.images.globes import RING_OUTER_RADIUS, has_rings
from cogs.explore.images.icons import get_relative_size
from rules.worlds.models import WORLD_KINDS
from rules.worlds.projections import PlaceProjection, StarSystemProjection
from rules.worlds.tables import ZONES, Zone

WIDTH, MAX_HEIGHT = 1200, 1400
HEADER_HEIGHT, FOOTER_HEIGHT, MARGIN = 128, 84, 14
STAR_X, STAR_CLEARANCE = 40, 155
ORBIT_ASPECT_RATIO = 0.55  # orbits are ellipses, taller than wide, which leaves room near the star
NAME_FONT_SIZE, LINE_HEIGHT = 31, 32
MAX_CHART_PLACES = 40
MAX_MOON_DOTS, MOON_DOT_SPACING = 8, 14
_MIN_ZONE_ORBIT, _MAX_ZONE_ORBIT = 175, 1150
_MIN_PLACE_ORBIT, _MAX_PLACE_ORBIT = 250, 1110
_MIN_ZONE_WIDTH = 255
_MAX_FILL_RATIO = 0.55  # scales whose markers would cover more of the chart are skipped
_ZONE_WIDTH_WEIGHTS = {"weak": 1.0, "normal": 2.0, "dominant": 3.5}


class _ChartScale(NamedTuple):
    height: int
    radius: int
    label_width: int
    show_kinds: bool  # whether the kind of place is shown under its name


_SCALES = (
    _ChartScale(800, 60, 280, True),
    _ChartScale(800, 48, 255, True),
    _ChartScale(800, 38, 230, True),
    _ChartScale(960, 44, 230, True),
    _ChartScale(960, 34, 215, False),
    _ChartScale(1200, 32, 215, False),
    _ChartScale(MAX_HEIGHT, 26, 215, False),
)


@dataclass(frozen=True, slots=True)
class ChartMarker:
    place: PlaceProjection
    orbit: float
    x: float
    y: float
    radius: int
    name_lines: tuple[str, ...]
    kind_label: str
    label_box: Box
    box: Box  # bounds of the icon, the moon dots and the label


@dataclass(frozen=True, slots=True)
class SystemChartLayout:
    height: int
    zones: dict[Zone, tuple[float, float]]  # inner and outer orbit radius of each zone
    markers: list[ChartMarker]
    omitted_count: int


def get_axis_y(height: int) -> float:
    return (HEADER_HEIGHT + height - FOOTER_HEIGHT) / 2


def get_orbit_x(orbit: float, y: float, height: int) -> float:
    """Return the x at which `orbit` crosses the row `y`, or STAR_X if it does not."""
    return STAR_X + math.sqrt(max(0, orbit**2 - ((y - get_axis_y(height)) * ORBIT_ASPECT_RATIO) ** 2))


def compute_chart_layout(system: StarSystemProjection) -> SystemChartLayout:
    """Lay out `system` at the largest scale that fits every place. If none does, worlds have priority."""
    selected_indexes = sorted(
        range(len(system.places)), key=lambda index: system.places[index].kind not in WORLD_KINDS
    )[:MAX_CHART_PLACES]
    places = [system.places[index] for index in sorted(selected_indexes)]
    zones = _compute_zone_bounds(system, places)
    orbits: list[tuple[PlaceProjection, float]] = []
    for zone, (start, end) in zones.items():
        zone_places = [place for place in places if place.zone == zone]
        min_orbit, max_orbit = max(start, _MIN_PLACE_ORBIT), min(end, _MAX_PLACE_ORBIT)
        orbits += [
            (place, min_orbit + (max_orbit - min_orbit) * (index + 0.6) / (len(zone_places) + 0.2))
            for index, place in enumerate(zone_places)
        ]
    markers: list[ChartMarker] = []
    for scale in _SCALES:
        measured_markers = [_measure_marker(system, place, orbit, scale) for place, orbit in orbits]
        required_area = sum(marker.box.area for marker in measured_markers)
        max_area = _MAX_FILL_RATIO * WIDTH * (scale.height - HEADER_HEIGHT - FOOTER_HEIGHT)
        if scale is not _SCALES[-1] and required_area > max_area:
            continue
        for target_positions in _iter_position_patterns(system.look, len(places)):
            markers = _position_markers(measured_markers, scale, target_positions)
            if len(markers) == len(places):
                return SystemChartLayout(scale.height, zones, markers, len(system.places) - len(markers))
    return SystemChartLayout(_SCALES[-1].height, zones, markers, len(system.places) - len(markers))


def _compute_zone_bounds(
    system: StarSystemProjection, places: list[PlaceProjection]
) -> dict[Zone, tuple[float, float]]:
    weights = [
        _ZONE_WIDTH_WEIGHTS[system.zones.get(zone, "normal")] + sum(place.zone == zone for place in places)
        for zone in ZONES
    ]
    flexible_width = _MAX_ZONE_ORBIT - _MIN_ZONE_ORBIT - _MIN_ZONE_WIDTH * len(ZONES)
    zones, start = {}, float(_MIN_ZONE_ORBIT)
    for zone, weight in zip(ZONES, weights, strict=True):
        end = start + _MIN_ZONE_WIDTH + flexible_width * weight / sum(weights)
        zones[zone], start = (start, end), end
    return zones


def _iter_position_patterns(seed: int, count: int) -> Iterator[list[float]]:
    """Yield lists of preferred vertical positions from 0 to 1: scattered patterns first, then packed ones."""
    phase = Random(seed).random()
    for stride in (0.382, 0.29):
        yield [(phase + index * stride) % 1 * 0.9 + 0.05 for index in range(count)]
    yield [index % 2 for index in range(count)]
    yield [0] * count


def _measure_marker(
    system: StarSystemProjection, place: PlaceProjection, orbit: float, scale: _ChartScale
) -> ChartMarker:
    """Return the marker of `place` with its boxes measured, positioned at the origin."""
    radius = round(
        scale.radius * get_relative_size(place) * (1.2 if place.kind == "gas-giant" and not has_rings(place) else 1)
    )
    extent_ratio = RING_OUTER_RADIUS if has_rings(place) else 1.1
    radius = min(radius, int((WIDTH - 4 - STAR_X - orbit) / extent_ratio))
    name, kind = _wrap_place_name(system, place, scale), _get_kind_label(place) if scale.show_kinds else ""
    widths = [labels.measure_text_width(line, NAME_FONT_SIZE) for line in name]
    label_half_width = (
        max(widths[0] + labels.HIDDEN_ICON_WIDTH * place.hidden, widths[-1], labels.measure_text_width(kind)) / 2 + 4
    )
    moon_count = min(len(place.satellites), MAX_MOON_DOTS + 1)
    half_width = max(label_half_width, radius * extent_ratio, moon_count * MOON_DOT_SPACING / 2 + 6) + 7
    label_box = Box(
        -label_half_width, radius + 4, label_half_width, radius + 4 + LINE_HEIGHT * (len(name) + bool(kind))
    )
    box = Box(-half_width, -radius - (26 if moon_count else 4), half_width, label_box.bottom + 4)
    return ChartMarker(place, orbit, 0, 0, radius, name, kind, label_box, box)


def _position_markers(
    measured_markers: list[ChartMarker], scale: _ChartScale, target_positions: list[float]
) -> list[ChartMarker]:
    """Move each marker along its orbit to the unoccupied position nearest its target."""
    axis_y = get_axis_y(scale.height)
    occupied_boxes = [Box(0, axis_y - STAR_CLEARANCE, STAR_CLEARANCE, axis_y + STAR_CLEARANCE)]
    markers: list[ChartMarker] = []
    for marker, target_position in zip(measured_markers, target_positions, strict=True):
        box, label_half_width = marker.box, marker.label_box.right
        y = np.arange(HEADER_HEIGHT - box.top, scale.height - FOOTER_HEIGHT - box.bottom, 8)
        x = STAR_X + np.sqrt(np.maximum(0, marker.orbit**2 - ((y - axis_y) * ORBIT_ASPECT_RATIO) ** 2))
        # The horizontal shift that keeps the label inside the margins.
        shift = np.minimum(0, WIDTH - MARGIN - x - label_half_width) + np.maximum(0, MARGIN + label_half_width - x)
        left, right = x + box.left + np.minimum(shift, 0), x + box.right + np.maximum(shift, 0)
        candidates = np.array([left, y + box.top, right, y + box.bottom]).T
        free_indexes = np.flatnonzero(compute_free_mask(candidates, occupied_boxes) & (x > STAR_X + marker.radius))
        if len(free_indexes):
            best_index = free_indexes[np.abs(free_indexes - target_position * len(y)).argmin()]
            occupied_boxes.append(Box(*candidates[best_index]))
            label_box = marker.label_box.translate_by(x[best_index] + shift[best_index], y[best_index])
            markers.append(
                replace(
                    marker, x=float(x[best_index]), y=float(y[best_index]), label_box=label_box, box=occupied_boxes[-1]
                )
            )
        elif scale is not _SCALES[-1]:
            break
    return markers


def _wrap_place_name(system: StarSystemProjection, place: PlaceProjection, scale: _ChartScale) -> tuple[str, ...]:
    count_suffix = f" ×{place.count}" if place.count > 1 else ""
    lines = labels.wrap_text(place.name + count_suffix, scale.label_width, NAME_FONT_SIZE)
    if any(line.endswith("…") for line in lines):
        return labels.wrap_text(
            labels.strip_parent_name(place.name, system.name) + count_suffix, scale.label_width, NAME_FONT_SIZE
        )
    return lines


def _get_kind_label(place: PlaceProjection) -> str:
    return "" if place.kind in WORLD_KINDS or place.name == get_kind_name(place) else get_kind_name(place)
