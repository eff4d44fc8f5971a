"""The tactical map image."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from math import ceil, floor, inf, radians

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
    truncate_to_width,
)
from bot.imaging.geometry import (
    Box,
    Point,
    find_free_index,
    get_paste_corner,
    get_polar_point,
    list_boxes_around,
    mirror_outline,
)
from bot.imaging.labels import measure_text_width
from rules.battle.geometry import Pose
from rules.battle.mines import MINEFIELD_RADIUS
from rules.battle.projections import BattleProjection, MarkerProjection, ShipCombatantProjection
from rules.ships.tables import HullClass

WIDTH, HEIGHT, MARGIN, MAX_PIXELS_PER_VOID_UNIT = 1200, 800, 90, 40
LABEL_FONT_SIZE, MAX_DRAWN_RANGES, CROWDED_SHIP_COUNT = 34, 3, 5
SPRITE_SIZE, CROWDED_SPRITE_SIZE = 100, 64
MARKER_RADIUS, MARKER_FONT_SIZE, MAX_MARKER_VIEW_DISTANCE = 24, 32, 15
_IMAGE_BOUNDS = Box(0, 0, WIDTH, HEIGHT)
_LABEL_DIRECTIONS = (0, 1), (0, -1), (1, 0), (-1, 0), (0.8, 0.8), (-0.8, 0.8), (0.8, -0.8), (-0.8, -0.8)
_ARC_CENTRES = {"fore": 0, "starboard": 90, "aft": 180, "port": 270}

# The starboard half of each outline, from the bow, in hundredths of a sprite.
_OUTLINES = {
    HullClass.RAIDER: [(0, -36), (7, -8), (19, 24), (7, 18), (5, 28), (0, 24)],
    HullClass.FRIGATE: [(0, -40), (11, -20), (7, -16), (8, 8), (17, 20), (17, 30), (6, 28), (5, 34), (0, 34)],
    HullClass.TRANSPORT: [(0, -38), (9, -27), (9, -18), (16, -16), (16, 20), (9, 22), (11, 34), (0, 34)],
    HullClass.LIGHT_CRUISER: [(0, -46), (14, -26), (9, -22), (10, -6), (15, -4), (15, 12), (21, 30), (9, 40), (0, 40)],
    HullClass.CRUISER: [(0, -49), (18, -27), (12, -23), (18, -12), (18, 16), (25, 26), (23, 38), (10, 45), (0, 45)],
    HullClass.BATTLECRUISER: [
        (0, -49),
        (16, -33),
        (9, -29),
        (9, -18),
        (20, -14),
        (20, 14),
        (26, 26),
        (22, 42),
        (0, 47),
    ],
    HullClass.GRAND_CRUISER: [
        (0, -49),
        (12, -44),
        (20, -24),
        (27, -18),
        (27, 24),
        (19, 30),
        (21, 43),
        (8, 47),
        (0, 47),
    ],
    HullClass.STATION: [(0, -40), (7, -19), (24, -24), (19, -7), (40, 0), (19, 7), (24, 24), (7, 19), (0, 40)],
}


@dataclass(frozen=True, slots=True)
class _BattleViewport:
    """The region of the map that the image shows, centred on (`x`, `y`)."""

    x: float
    y: float
    scale: float  # pixels per Void Unit
    sprite_size: int  # width of a ship sprite in pixels

    @classmethod
    def from_projection(cls, projection: BattleProjection) -> _BattleViewport:
        active_combatants = [combatant for combatant in projection.combatants if not combatant.exit_reason]
        combatants = active_combatants or projection.combatants
        points = [pose[:2] for combatant in combatants for pose in (combatant.pose, *combatant.trail)] or [(0, 0)]
        points += [  # a salvo far from every ship would only shrink the map
            marker.pose[:2]
            for marker in projection.markers
            if any(marker.pose.get_distance_to(other.pose) <= MAX_MARKER_VIEW_DISTANCE for other in combatants)
        ]
        if (actor := projection.acting_combatant) and actor.weapons:
            padding = max(weapon.profile.range for weapon in actor.weapons) * 3 // 4
            points += [(actor.pose.x + padding * sign, actor.pose.y + padding * sign) for sign in (1, -1)]
        xs, ys = zip(*points, strict=True)
        span_x, span_y = max(1, max(xs) - min(xs)), max(1, max(ys) - min(ys))
        scale = min(MAX_PIXELS_PER_VOID_UNIT, (WIDTH - 3 * MARGIN) / span_x, (HEIGHT - 2 * MARGIN) / span_y)
        return cls(
            (max(xs) + min(xs)) / 2,
            (max(ys) + min(ys)) / 2,
            scale,
            CROWDED_SPRITE_SIZE if len(combatants) > CROWDED_SHIP_COUNT else SPRITE_SIZE,
        )

    def to_pixels(self, pose: Pose) -> Point:
        return WIDTH / 2 + (pose.x - self.x) * self.scale, HEIGHT / 2 - (pose.y - self.y) * self.scale


def draw_battle_map(projection: BattleProjection) -> Image.Image:
    image, viewport = create_starfield(WIDTH, HEIGHT), _BattleViewport.from_projection(projection)
    draw = ImageDraw.Draw(image, "RGBA")
    combatants = [
        candidate
        for candidate in projection.combatants
        if _IMAGE_BOUNDS.contains_box(Box.from_circle(viewport.to_pixels(candidate.pose), 0))
    ]
    if projection.acting_combatant:
        _draw_firing_arcs(image, draw, viewport, projection.acting_combatant, projection.max_firing_range or inf)
    _draw_grid(image, draw, viewport)
    for combatant in combatants:
        _draw_trail(draw, viewport, combatant)
    for minefield in projection.minefields:
        _draw_minefield(image, draw, viewport, minefield)
    if projection.blast:
        _draw_blast(draw, viewport, projection.blast)
    marker_centres = _get_marker_centres(viewport, projection)
    for marker in marker_centres:
        _draw_marker_course(draw, viewport, marker)
    occupied_boxes = [Box.from_circle(centre, MARKER_RADIUS) for centre in marker_centres.values()]
    _draw_labels(image, draw, viewport, combatants, occupied_boxes)
    for combatant in sorted(
        combatants, key=lambda candidate: (not candidate.exit_reason, candidate is projection.acting_combatant)
    ):
        _draw_ship(image, draw, viewport, combatant, is_acting=combatant is projection.acting_combatant)
    for marker, centre in marker_centres.items():
        _draw_marker(image, draw, marker, centre, occupied_boxes)
    draw_text(image, (WIDTH - 24, 36), f"Round {projection.round}", 34, GOLD, typeface="title", anchor="rm")
    draw_text(image, (WIDTH - 24, 74), "North is up", 26, MUTED, anchor="rm")
    return image


def _get_combatant_colour(combatant: ShipCombatantProjection) -> Colour:
    colour = RED if combatant.side == "enemy" else GREEN if combatant.npc else GOLD
    return blend_colours(colour, LINE, 0.65) if combatant.exit_reason else colour


def _get_marker_colour(marker: MarkerProjection) -> Colour:
    return RED if marker.side == "enemy" else GREEN if marker.npc else GOLD


def _get_marker_centres(viewport: _BattleViewport, projection: BattleProjection) -> dict[MarkerProjection, Point]:
    """Return the pixel position of each marker in view. Those on an occupied square are fanned out around it."""
    square_counts = Counter(combatant.pose[:2] for combatant in projection.combatants)
    centres = {}
    for marker in projection.markers:
        centre, index = viewport.to_pixels(marker.pose), square_counts[marker.pose[:2]]
        square_counts[marker.pose[:2]] += 1
        if index:
            centre = get_polar_point(centre, radians(65 * index - 115), viewport.sprite_size / 2 + MARKER_RADIUS / 2)
        if _IMAGE_BOUNDS.contains_box(Box.from_circle(centre, 0)):
            centres[marker] = centre
    return centres


def _draw_minefield(image: Image.Image, draw: ImageDraw.ImageDraw, viewport: _BattleViewport, point: Pose) -> None:
    centre = viewport.to_pixels(point)
    if _IMAGE_BOUNDS.contains_box(Box.from_circle(centre, 0)):
        draw.ellipse(Box.from_circle(centre, (MINEFIELD_RADIUS + 0.5) * viewport.scale), (*RED, 50), (*RED, 200), 3)
        draw_text(image, centre, "Mines", MARKER_FONT_SIZE, blend_colours(RED, BONE, 0.3))


def _draw_blast(draw: ImageDraw.ImageDraw, viewport: _BattleViewport, point: Pose) -> None:
    radius = max(1.5 * viewport.scale, viewport.sprite_size * 0.6)
    draw.ellipse(Box.from_circle(viewport.to_pixels(point), radius), (*GOLD, 70), (*BONE, 200), 3)


def _draw_marker_course(draw: ImageDraw.ImageDraw, viewport: _BattleViewport, marker: MarkerProjection) -> None:
    """Draw the last move of `marker` as a thin line, and a salvo's next move as a dotted one."""
    colour, (x, y) = _get_marker_colour(marker), viewport.to_pixels(marker.pose)
    for start in marker.trail:
        draw.line([viewport.to_pixels(start), (x, y)], (*colour, 90), 2)
    if marker.next_pose:
        (end_x, end_y), dot_count = viewport.to_pixels(marker.next_pose), 10
        for index in range(1, dot_count + 1):
            dot_centre = x + (end_x - x) * index / dot_count, y + (end_y - y) * index / dot_count
            draw.ellipse(Box.from_circle(dot_centre, 5), (*colour, 220))


def _draw_marker(
    image: Image.Image, draw: ImageDraw.ImageDraw, marker: MarkerProjection, centre: Point, occupied_boxes: list[Box]
) -> None:
    """Draw a salvo as a filled dart and a wing as a hollow chevron, with a label if one fits."""
    colour, bow_angle = _get_marker_colour(marker), 45 * marker.pose.heading - 90
    vertices = ((0, 1.2), (155, 1), (205, 1)) if marker.is_salvo else ((0, 1), (125, 1.1), (180, 0.3), (235, 1.1))
    points = [get_polar_point(centre, radians(bow_angle + angle), MARKER_RADIUS * length) for angle, length in vertices]
    draw.polygon(points, colour if marker.is_salvo else INK)
    draw.line([*points, *points[:2]], INK if marker.is_salvo else colour, 2 if marker.is_salvo else 5, "curve")
    text = f"{marker.label.split()[-1]} ×{marker.count}"
    width = measure_text_width(text, MARKER_FONT_SIZE) + 12
    boxes = list_boxes_around(centre, width, MARKER_FONT_SIZE + 6, MARKER_RADIUS + 2, _LABEL_DIRECTIONS)
    if (index := find_free_index(boxes, occupied_boxes, _IMAGE_BOUNDS)) is not None:
        occupied_boxes.append(boxes[index])
        draw.rounded_rectangle(boxes[index], 6, (*INK, 200))
        draw_text(image, boxes[index].centre, text, MARKER_FONT_SIZE, blend_colours(colour, BONE, 0.3))


def _draw_grid(image: Image.Image, draw: ImageDraw.ImageDraw, viewport: _BattleViewport) -> None:
    """Draw labelled major grid lines, and a minor line per Void Unit if the scale allows it."""
    major_step = next(
        (major_step for major_step in (5, 10, 20, 50, 100, 200) if major_step * viewport.scale >= 90), 1000
    )
    minor_step = 1 if viewport.scale >= 16 else major_step

    def get_line_coordinates(centre: float, pixels: int) -> range:
        half_span = pixels / 2 / viewport.scale
        return range(ceil((centre - half_span) / minor_step) * minor_step, floor(centre + half_span) + 1, minor_step)

    for x in get_line_coordinates(viewport.x, WIDTH):
        left = round(viewport.to_pixels(Pose(x, 0, 0))[0])
        draw.rectangle((left, 0, left, HEIGHT), (*LINE, 45 if x % major_step else 150))
        if not x % major_step and 70 < left < WIDTH - 40:
            draw_text(image, (left + 6, HEIGHT - 20), str(x), 26, MUTED, anchor="lm")
    for y in get_line_coordinates(viewport.y, HEIGHT):
        top = round(viewport.to_pixels(Pose(0, y, 0))[1])
        draw.rectangle((0, top, WIDTH, top), (*LINE, 45 if y % major_step else 150))
        if not y % major_step and 90 < top < HEIGHT - 40:
            draw_text(image, (8, top - 16), str(y), 26, MUTED, anchor="lm")


def _draw_firing_arcs(
    image: Image.Image,
    draw: ImageDraw.ImageDraw,
    viewport: _BattleViewport,
    actor: ShipCombatantProjection,
    max_firing_range: float,
) -> None:
    """Shade the firing arcs of `actor`, more opaquely at short range and where weapons overlap."""
    centre, bow_angle = viewport.to_pixels(actor.pose), 45 * actor.pose.heading - 90
    ranges_and_arcs = sorted(
        {(weapon.profile.range, weapon.arcs) for weapon in actor.weapons if weapon.is_working}, reverse=True
    )[:MAX_DRAWN_RANGES]
    if not ranges_and_arcs:
        return
    for weapon_range, arcs in ranges_and_arcs:
        for start, end in _merge_arc_spans(bow_angle + _ARC_CENTRES[arc] for arc in arcs):
            for range_factor, alpha in (2, 16), (1, 24), (0.5, 24):
                radius = max(1, min(max_firing_range, weapon_range * range_factor) * viewport.scale)
                draw.pieslice(Box.from_circle(centre, radius), start, end, (*BLUE, alpha))
            radius = max(1, min(max_firing_range, weapon_range) * viewport.scale)
            draw.arc(Box.from_circle(centre, radius), start, end, (*BLUE, 200), 2)
    edge_length = min(max_firing_range, 2 * ranges_and_arcs[0][0]) * viewport.scale
    for edge_angle in range(bow_angle + 45, bow_angle + 405, 90):
        draw.line([centre, get_polar_point(centre, radians(edge_angle), edge_length)], (*BLUE, 110), 2)
    ranges = " and ".join(map(str, sorted({weapon_range for weapon_range, _ in ranges_and_arcs})))
    draw_text(image, (24, 36), f"Arcs drawn at Range {ranges} VU", 26, BLUE, anchor="lm")


def _merge_arc_spans(centres: Iterator[int]) -> list[tuple[int, int]]:
    """Return the (start, end) angles of 90-degree arcs around `centres`, merging adjacent ones."""
    spans: list[tuple[int, int]] = []
    for centre in sorted(centres):
        is_adjacent = spans and spans[-1][1] == centre - 45
        spans.append((spans.pop()[0] if is_adjacent else centre - 45, centre + 45))
    return spans


def _draw_trail(draw: ImageDraw.ImageDraw, viewport: _BattleViewport, combatant: ShipCombatantProjection) -> None:
    points = [viewport.to_pixels(pose) for pose in (*combatant.trail, combatant.pose)]
    colour = (*_get_combatant_colour(combatant), 150)
    for segment in pairwise(points):
        draw.line(segment, colour, 4)
    if combatant.trail:
        draw.ellipse(Box.from_circle(points[0], 7), INK, colour, 3)


@lru_cache(maxsize=64)
def _render_ship_mask(hull_class: HullClass, heading: int, pixels: int, border: int = 0) -> Image.Image:
    """Return the mask of a hull outline, anti-aliased by supersampling."""
    half_outline, size = _OUTLINES[hull_class], pixels * 4
    mask, scale = Image.new("L", (size, size)), size / 112
    outline = [(size / 2 + x * scale, size / 2 + y * scale) for x, y in mirror_outline(half_outline)]
    draw = ImageDraw.Draw(mask)
    draw.polygon(outline, 255)
    if border:
        draw.line([*outline, outline[1]], 255, border * 8, "curve")
    return mask.rotate(-45 * heading).reduce(4)


def _draw_ship(
    image: Image.Image,
    draw: ImageDraw.ImageDraw,
    viewport: _BattleViewport,
    combatant: ShipCombatantProjection,
    *,
    is_acting: bool,
) -> None:
    centre, size = viewport.to_pixels(combatant.pose), viewport.sprite_size
    corner = get_paste_corner(centre, (size, size))
    if is_acting:
        draw.ellipse(Box.from_circle(centre, size / 2 + 2), (*INK, 90), BONE, 3)
    if combatant.exit_reason != "destroyed":
        image.paste(INK, corner, _render_ship_mask(combatant.hull_class, combatant.pose.heading, size, 3))
        image.paste(
            _get_combatant_colour(combatant),
            corner,
            _render_ship_mask(combatant.hull_class, combatant.pose.heading, size),
        )
    if combatant.exit_reason in ("hulk", "destroyed", "lifeless"):
        for angle in 45, 135:
            draw.line([get_polar_point(centre, radians(angle), side * size / 4) for side in (1, -1)], MUTED, 5)


def _draw_labels(
    image: Image.Image,
    draw: ImageDraw.ImageDraw,
    viewport: _BattleViewport,
    combatants: list[ShipCombatantProjection],
    occupied_boxes: list[Box],
) -> None:
    """Draw each ship's label where it overlaps nothing. On a crowded map, draw only its marker number."""
    occupied_boxes += [
        Box.from_circle(viewport.to_pixels(combatant.pose), viewport.sprite_size / 3) for combatant in combatants
    ]
    for combatant in sorted(combatants, key=lambda candidate: candidate.npc):
        anchor = viewport.to_pixels(combatant.pose)
        texts = [str(combatant.marker or "?")]
        if len(combatants) <= CROWDED_SHIP_COUNT:
            texts.insert(0, truncate_to_width(f"{texts[0]} {combatant.name}", 340, LABEL_FONT_SIZE))
        text, box = _choose_label(texts, anchor, viewport.sprite_size, occupied_boxes)
        occupied_boxes.append(box)
        draw.line([anchor, box.clamp_point(anchor)], (*BONE, 130), 2)
        draw.rounded_rectangle(box, 8, (*INK, 215), (*_get_combatant_colour(combatant), 200), 2)
        draw_text(image, box.centre, text, LABEL_FONT_SIZE, MUTED if combatant.exit_reason else BONE)


def _choose_label(texts: list[str], anchor: Point, sprite_size: int, occupied_boxes: list[Box]) -> tuple[str, Box]:
    """Return the first of `texts` that has a free box near `anchor`, and that box; otherwise the last candidate."""
    for text in texts:
        width = measure_text_width(text, LABEL_FONT_SIZE) + 18
        for gap in sprite_size / 2 + 4, sprite_size + 12:
            boxes = list_boxes_around(anchor, width, LABEL_FONT_SIZE + 10, gap, _LABEL_DIRECTIONS)
            if (index := find_free_index(boxes, occupied_boxes, _IMAGE_BOUNDS)) is not None:
                return text, boxes[index]
    return texts[-1], boxes[-1]
