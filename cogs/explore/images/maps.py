"""Rendering of a surface map: its title, symbols, labels, route and legend."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from random import Random

import numpy as np
from PIL import Image, ImageDraw

from bot.imaging import BONE, GOLD, INK, MUTED, Colour, blend_colours, draw_text, labels, truncate_to_width
from bot.imaging.geometry import Box, Point, compute_free_mask, list_boxes_around
from bot.imaging.printing import preserve_print_colours
from cogs.explore.images.descriptions import list_visual_traits
from cogs.explore.images.map_symbols import render_symbol
from cogs.explore.images.map_terrain import TERRAIN_COLOURS, MapBackground, draw_map_background
from cogs.explore.images.noise import paste_centred
from rules.surface.geography import MAP_HEIGHT, MAP_WIDTH
from rules.surface.noise import PixelArray
from rules.surface.projections import MapMarker, MapRegion, SurfaceMap
from rules.worlds import tables
from rules.worlds.deposits import CATEGORY_NAMES

MARKER_NAMES = {str(category): name for category, name in CATEGORY_NAMES.items()} | {
    "settlement": "Settlement", "colony": "Colony", "site": "Site", "expedition": "Expedition", "team": "Team",
}  # fmt: skip
_HEADER_HEIGHT, _LEGEND_ROW_HEIGHT, _MARGIN = 96, 36, 20
_FONT_SIZE, _SMALL_FONT_SIZE, _MAX_LABEL_WIDTH = 30, 25, 190
_MARKER_SIZE, _LANDMARK_SIZE = 34, 28
_LABELLED_KINDS = ("colony", "site", "expedition")
_SEA_LANDMARKS = ("reef", "whirlpool")
_SCALE_BAR_KM = 100
_PRINT_OPACITY = 0.5  # of the ground, which would otherwise take much ink
_CANDIDATE_COUNT = 60
_MAX_LANDMARK_COUNT = 48  # on one map; more would hide the ground
_BOUNDS = Box(6, 6, MAP_WIDTH - 6, MAP_HEIGHT - 6)
_LABEL_DIRECTIONS = ((1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1))


def draw_surface_map(surface: SurfaceMap) -> Image.Image:
    """Return the image of `surface`, 960 pixels wide."""
    background = draw_map_background(surface)
    background = replace(background, image=preserve_print_colours(background.image, _PRINT_OPACITY))
    _MapPainter(surface, background).draw_overlays()
    legend = list(_lay_out_legend(surface))
    legend_top = _HEADER_HEIGHT + MAP_HEIGHT + 28
    image = Image.new("RGB", (MAP_WIDTH, legend_top + legend[-1][3] + 28 if legend else legend_top - 26), INK)
    image.paste(background.image, (0, _HEADER_HEIGHT))
    ImageDraw.Draw(image).rectangle(
        (0, _HEADER_HEIGHT - 2, MAP_WIDTH - 1, _HEADER_HEIGHT + MAP_HEIGHT + 1), None, GOLD, 2
    )
    place, text_width = surface.place, MAP_WIDTH - 2 * _MARGIN
    title_size = labels.choose_title_size(place.name, text_width, 44)
    draw_text(image, (MAP_WIDTH / 2, 32), place.name, title_size, typeface="title", max_width=text_width)
    draw_text(
        image, (MAP_WIDTH / 2, 72), "  ·  ".join(list_visual_traits(place)), _FONT_SIZE, GOLD, max_width=text_width
    )
    for symbol_id, name, x, y in legend:
        paste_centred(image, render_symbol(symbol_id, _LANDMARK_SIZE), (x + _LANDMARK_SIZE / 2, legend_top + y))
        labels.draw_label(image, x + _LANDMARK_SIZE + 5, legend_top + y, name, MUTED, size=_SMALL_FONT_SIZE)
    return image


def _list_drawn_landmarks(surface: SurfaceMap, region: MapRegion) -> list[str]:
    """Return the distinct landmarks of `region`, up to its share of `_MAX_LANDMARK_COUNT`."""
    landmarks = list(dict.fromkeys(region.territory.landmarks if region.territory else ()))
    return landmarks[: _MAX_LANDMARK_COUNT // len(surface.regions)]


def _lay_out_legend(surface: SurfaceMap) -> Iterator[tuple[str, str, float, int]]:
    """Yield the id, name and position of each symbol that `surface` uses."""
    used_ids: set[str] = {marker.kind for marker in surface.markers} | ({"team"} if surface.team_slot else set())
    used_ids.update(
        landmark for region in surface.regions.values() for landmark in _list_drawn_landmarks(surface, region)
    )
    names = MARKER_NAMES | {row.id: row.name for row in tables.load_environment_tables().landmarks.rows}
    x, y = float(_MARGIN), 0
    for symbol_id, name in names.items():
        if symbol_id in used_ids:
            width = _LANDMARK_SIZE + 5 + labels.measure_text_width(name, _SMALL_FONT_SIZE)
            if x + width > MAP_WIDTH - _MARGIN:
                x, y = _MARGIN, y + _LEGEND_ROW_HEIGHT
            yield symbol_id, name, x, y
            x += width + 22


class _MapPainter:
    """Draws symbols and labels on a background, each where it covers none of the earlier ones."""

    def __init__(self, surface: SurfaceMap, background: MapBackground) -> None:
        self._surface, self._background, self._image = surface, background, background.image
        self._canvas = ImageDraw.Draw(self._image, "RGBA")
        self._occupied_boxes: list[Box] = []

    def draw_overlays(self) -> None:
        surface = self._surface
        self._draw_trail()
        self._draw_scale_bar()
        if surface.team_slot:
            position = surface.regions[surface.team_slot].position
            paste_centred(self._image, render_symbol("team", 40), position)
            self._occupied_boxes.append(Box.from_circle(position, 20))
        for region in sorted(surface.regions.values(), key=lambda region: not region.territory):
            self._draw_region_label(region)
        # Hidden markers come last, so that they displace nothing that players see.
        for marker in surface.markers:
            if not marker.hidden:
                self._draw_marker(marker)
        for region in surface.regions.values():
            for landmark in _list_drawn_landmarks(surface, region):
                self._draw_symbol(region, f"{region.slot} {landmark}", landmark, _LANDMARK_SIZE)
        for marker in surface.markers:
            if marker.hidden:
                self._draw_marker(marker)

    def _draw_trail(self) -> None:
        for start, end in pairwise(self._surface.regions[slot].position for slot in self._surface.trail):
            for x, y in np.linspace(start, end, int(math.dist(start, end) / 15) + 2).tolist():
                self._canvas.ellipse(Box.from_circle((x, y), 5), BONE, INK, 2)

    def _draw_scale_bar(self) -> None:
        length, text = _SCALE_BAR_KM / self._surface.km_per_unit, f"{_SCALE_BAR_KM} km"
        box = Box(8, MAP_HEIGHT - 38, length + 108, MAP_HEIGHT - 8)
        self._canvas.rounded_rectangle(box, 6, (*INK, 170))
        y = box.centre[1]
        self._canvas.line((18, y - 6, 18, y + 4, 18 + length, y + 4, 18 + length, y - 6), BONE, 2)
        labels.draw_label(self._image, length + 28, y, text, size=_SMALL_FONT_SIZE)
        self._occupied_boxes.append(box)

    def _draw_region_label(self, region: MapRegion) -> None:
        if territory := region.territory:
            colour = blend_colours(TERRAIN_COLOURS[territory.terrain], (255, 255, 255), 0.6)
            self._draw_label(
                region.position, region.name.removeprefix("The "), colour, _FONT_SIZE, hidden=territory.hidden
            )
        else:
            self._draw_label(region.position, region.name, BONE, _SMALL_FONT_SIZE, opacity=165)

    def _draw_label(
        self, anchor: Point, text: str, colour: Colour, size: int, *, hidden: bool = False, opacity: int = 205
    ) -> None:
        """Draw `text` on or beside `anchor`. It is omitted if there is no room; the message's text has every name."""
        lines = labels.wrap_text(text, _MAX_LABEL_WIDTH, size)
        if any(line.endswith("…") for line in lines):
            lines = tuple(truncate_to_width(line, 230, size) for line in labels.wrap_text(text, 230, size))
        width = max(labels.measure_text_width(line, size) for line in lines) + 16 + labels.HIDDEN_ICON_WIDTH * hidden
        height = len(lines) * (size + 1) + 7
        boxes = [Box.from_centre(anchor, width, height)]
        boxes += [
            box for gap in (0, 21, 40) for box in list_boxes_around(anchor, width, height, gap, _LABEL_DIRECTIONS)
        ]
        boxes = [box.translate_by(max(0, 6 - box.left) + min(0, _BOUNDS.right - box.right), 0) for box in boxes]
        free_mask = compute_free_mask(boxes, self._occupied_boxes)
        free_boxes = (box for box, is_free in zip(boxes, free_mask, strict=True) if is_free)
        if not (box := next((box for box in free_boxes if box.top > 0 and box.bottom < MAP_HEIGHT), None)):
            return
        self._occupied_boxes.append(box)
        self._canvas.rounded_rectangle(box, 7, (*INK, opacity))
        for index, line in enumerate(lines):
            centre = box.centre[0], box.top + 4 + (index + 0.5) * (size + 1)
            labels.draw_centred_label(self._image, centre, line, colour, hidden=hidden and not index, size=size)

    def _draw_marker(self, marker: MapMarker) -> None:
        position = self._draw_symbol(self._surface.regions[marker.slot], marker.id, marker.kind, _MARKER_SIZE)
        if position and marker.hidden:
            self._canvas.ellipse(Box.from_circle(position, _MARKER_SIZE / 2 + 4), None, labels.HIDDEN_COLOUR, 3)
        if position and marker.kind in _LABELLED_KINDS:
            self._draw_label(position, marker.name, BONE, _SMALL_FONT_SIZE, hidden=marker.hidden)

    def _draw_symbol(self, region: MapRegion, seed: str, symbol_id: str, size: int) -> Point | None:
        """Draw `symbol_id` at a position in `region` that `seed` selects, and return it; None if there is no room."""
        rng = Random(f"{self._surface.place.look} {seed}")
        angles = np.array([rng.uniform(0, math.tau) for _ in range(_CANDIDATE_COUNT)])
        radii = np.linspace(rng.uniform(40, 80), 140, _CANDIDATE_COUNT)
        x: PixelArray = radii * np.cos(angles)
        y: PixelArray = radii * np.sin(angles)
        x = (x + region.position[0]).clip(size, MAP_WIDTH - size)
        y = (y + region.position[1]).clip(size, MAP_HEIGHT - size)
        boxes: PixelArray = np.stack([x, y, x, y], 1)
        boxes += Box.from_circle((0, 0), size / 2)
        elevation = self._background.get_elevation(x, y)
        is_suitable = elevation < -0.05 if symbol_id in _SEA_LANDMARKS else elevation > 0.08
        is_inside = self._background.get_owners(x, y) == region.slot
        scores = compute_free_mask(boxes, self._occupied_boxes) * (1 + is_suitable + is_inside * 2)
        if not scores[index := int(scores.argmax())]:
            return None
        self._occupied_boxes.append(Box(*boxes[index].tolist()))
        position = float(x[index]), float(y[index])
        paste_centred(self._image, render_symbol(symbol_id, size), position)
        return position
