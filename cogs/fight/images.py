"""The image of a fight: numbered markers above a scale in metres."""

from collections.abc import Sequence

from PIL import Image, ImageDraw

from bot.imaging import BLUE, BONE, GOLD, GREEN, INK, LINE, MUTED, PANEL, RED, blend_colours, draw_text
from rules.fight.projections import CombatantProjection

WIDTH, MARGIN, HEADER_HEIGHT, SCALE_HEIGHT = 960, 70, 62, 66
RADIUS, LANE_HEIGHT, MIN_LANE_COUNT, MAX_LANE_COUNT = 23, 92, 2, 6
MIN_SPAN = 10  # metres
_TICK_STEPS = (2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10**6)
_HEALTH_COLOURS = (GREEN, GOLD, (232, 132, 70), RED)


def _assign_lanes(
    combatants: Sequence[CombatantProjection], x_by_number: dict[int, float]
) -> dict[int, tuple[float, int]]:
    """Return the x and lane of each marker. A marker takes the first free lane, and shifts sideways if none is."""
    slots: dict[int, tuple[float, int]] = {}
    spans_by_lane: list[list[tuple[float, int]]] = [[] for _ in range(MAX_LANE_COUNT)]
    for combatant in sorted(combatants, key=lambda combatant: (not combatant.is_explorer, combatant.number)):
        half_width = 58 if combatant.is_explorer else RADIUS + 7
        shifts = (sign * step * 30 for step in range(30) for sign in (1, -1))
        candidates = (
            (x, lane)
            for shift in shifts
            if half_width <= (x := x_by_number[combatant.number] + shift) <= WIDTH - half_width
            for lane, spans in enumerate(spans_by_lane)
            if all(abs(x - other_x) >= half_width + other_width for other_x, other_width in spans)
        )
        x, lane = slots[combatant.number] = next(candidates, (x_by_number[combatant.number], 0))
        spans_by_lane[lane].append((x, half_width))
    return slots


def draw_fight(combatants: Sequence[CombatantProjection], title: str) -> Image.Image:
    standing = [combatant for combatant in combatants if not combatant.exit_label]
    positions = [combatant.position for combatant in standing] or [0]
    span = max(MIN_SPAN, max(positions) - min(positions))
    left = (min(positions) + max(positions) - span) / 2
    scale = (WIDTH - 2 * MARGIN) / span
    slots = _assign_lanes(standing, {one.number: MARGIN + (one.position - left) * scale for one in standing})
    lane_count = max([MIN_LANE_COUNT, *(lane + 1 for _, lane in slots.values())])
    ground_y = HEADER_HEIGHT + 10 + lane_count * LANE_HEIGHT
    image = Image.new("RGB", (WIDTH, ground_y + SCALE_HEIGHT), INK)
    canvas = ImageDraw.Draw(image)
    canvas.rectangle((0, 0, WIDTH, HEADER_HEIGHT), PANEL)
    canvas.rectangle((0, ground_y, WIDTH, image.height), PANEL)
    draw_text(image, (24, HEADER_HEIGHT / 2), title, 30, GOLD, anchor="lm", max_width=560)
    foe_count = sum(combatant.side == "foes" for combatant in standing)
    draw_text(
        image,
        (WIDTH - 24, HEADER_HEIGHT / 2),
        f"{len(standing) - foe_count} against {foe_count}",
        28,
        MUTED,
        anchor="rm",
    )
    step = next((step for step in _TICK_STEPS if span / step <= 7), span)
    for metres in range(0, span + 1, step):
        x = MARGIN + (min(positions) + metres - left) * scale
        if x <= WIDTH - MARGIN + 1:
            canvas.line((x, HEADER_HEIGHT, x, ground_y), PANEL, 2)
            canvas.line((x, ground_y, x, ground_y + 12), MUTED, 2)
            draw_text(image, (x, ground_y + 36), f"{metres} m", 26, MUTED)
    canvas.line((0, ground_y, WIDTH, ground_y), LINE, 2)
    centres = {number: (x, ground_y - 58 - lane * LANE_HEIGHT) for number, (x, lane) in slots.items()}
    for combatant in standing:
        for number in combatant.engaged_with:
            if number > combatant.number and number in centres:
                canvas.line((centres[combatant.number], centres[number]), blend_colours(INK, RED, 0.7), 4)
    for combatant in standing:
        _draw_marker(image, canvas, combatant, centres[combatant.number])
    return image


def _draw_marker(
    image: Image.Image, canvas: ImageDraw.ImageDraw, combatant: CombatantProjection, centre: tuple[float, float]
) -> None:
    (x, y), is_foe = centre, combatant.side == "foes"
    colour = RED if is_foe else BLUE
    fill = blend_colours(INK, colour, 0.35)
    outline, width = (GOLD, 6) if combatant.is_acting else (colour, 3)
    box = (x - RADIUS, y - RADIUS, x + RADIUS, y + RADIUS)
    if is_foe:
        canvas.rounded_rectangle(box, 8, fill, outline, width)
    else:
        canvas.ellipse(box, fill, outline, width)
    draw_text(image, centre, str(combatant.number), 28, BONE)
    if combatant.has_cover:
        wall_x = x + (RADIUS + 6) * (-1 if is_foe else 1)
        canvas.rectangle((wall_x - 3, y - 10, wall_x + 3, y + RADIUS), MUTED)
    segment_width = 2 * RADIUS / 3
    for index in range(3):
        is_lit = index < max(1, 3 - combatant.health_level)
        segment_x = x - RADIUS + index * segment_width
        segment = (segment_x + 1, y + RADIUS + 4, segment_x + segment_width - 2, y + RADIUS + 9)
        canvas.rectangle(segment, _HEALTH_COLOURS[combatant.health_level] if is_lit else LINE)
    if combatant.is_explorer:
        draw_text(image, (x, y + RADIUS + 23), combatant.name.partition(" ")[0], 26, BONE, max_width=112)
