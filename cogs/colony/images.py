"""Colony history image: one bar chart per characteristic and one for value."""

from collections.abc import Sequence

from PIL import Image, ImageDraw

from bot.imaging import (
    BLUE,
    BONE,
    GOLD,
    GREEN,
    LINE,
    MUTED,
    PANEL,
    RED,
    Colour,
    blend_colours,
    create_starfield,
    draw_text,
)
from bot.imaging.geometry import Box
from rules.colony.models import ColonyHistoryEntry
from rules.colony.tables import COLONY_TRAITS

WIDTH, HEIGHT, MARGIN, GAP, FOOTER_HEIGHT = 1200, 660, 24, 16, 56
MIN_BAR_SLOTS = 6
PANELS = (
    ("size", BLUE), ("complacency", BLUE), ("order", BLUE),
    ("value", GOLD), ("productivity", BLUE), ("piety", BLUE),
)  # fmt: skip


def draw_history_chart(history: Sequence[ColonyHistoryEntry], date_range: str) -> Image.Image:
    image = create_starfield(WIDTH, HEIGHT, GOLD)
    width, height = (WIDTH - 2 * MARGIN - 2 * GAP) // 3, (HEIGHT - MARGIN - FOOTER_HEIGHT - GAP) // 2
    # Characteristics use the same scale as Size, because their states depend on that comparison.
    max_total = max(4, *(getattr(entry, name) for entry in history for name in ("size", *COLONY_TRAITS)))
    for index, (name, colour) in enumerate(PANELS):
        left, top = MARGIN + index % 3 * (width + GAP), MARGIN + index // 3 * (height + GAP)
        scale = max(4, *(entry.value for entry in history)) if name == "value" else max_total
        _draw_panel(image, Box(left, top, left + width, top + height), history, name, colour, scale)
    _draw_legend(image, date_range)
    return image


def format_chart_alt_text(name: str, history: Sequence[ColonyHistoryEntry]) -> str:
    first, last = history[0], history[-1]
    changes = (
        f"{field_name.title()} from {getattr(first, field_name)} to {getattr(last, field_name)}"
        for field_name, _ in PANELS
    )
    return f"Bar charts of the history of {name}: {', '.join(changes)}."


def _get_bar_colour(entry: ColonyHistoryEntry, name: str, colour: Colour) -> Colour:
    value = getattr(entry, name)
    return RED if not value else GREEN if name in COLONY_TRAITS and value > entry.size > 0 else colour


def _draw_panel(
    image: Image.Image,
    box: Box,
    history: Sequence[ColonyHistoryEntry],
    name: str,
    colour: Colour,
    scale: int,
) -> None:
    draw, (left, top, right, bottom) = ImageDraw.Draw(image), box
    draw.rectangle(box, PANEL, LINE, 2)
    latest_entry = history[-1]
    draw_text(image, (left + 18, top + 40), name.title(), 36, anchor="lm")
    draw_text(
        image,
        (right - 18, top + 40),
        str(getattr(latest_entry, name)),
        54,
        _get_bar_colour(latest_entry, name, colour),
        anchor="rm",
    )
    left, right, top, baseline = left + 18, right - 18, top + 84, bottom - 18
    bar_pitch, unit_height = (right - left) / max(MIN_BAR_SLOTS, len(history)), (baseline - top) / scale
    gap = min(6, int(bar_pitch / 5))
    draw.line((left, baseline, right, baseline), LINE, 2)
    size_line = []
    for index, entry in enumerate(history):
        start, end = round(left + index * bar_pitch), round(left + (index + 1) * bar_pitch)
        bar_colour = _get_bar_colour(entry, name, colour)
        fill = bar_colour if entry is latest_entry else blend_colours(PANEL, bar_colour, 0.7)
        draw.rectangle((start, baseline - max(5, getattr(entry, name) * unit_height), end - gap - 1, baseline), fill)
        size_line += [(start, baseline - entry.size * unit_height), (end, baseline - entry.size * unit_height)]
    if name in COLONY_TRAITS:
        draw.line(size_line, BONE, 3)


def _draw_legend(image: Image.Image, date_range: str) -> None:
    draw, y = ImageDraw.Draw(image), HEIGHT - FOOTER_HEIGHT // 2
    draw_text(image, (MARGIN, y), date_range, 30, MUTED, anchor="lm")
    for x, label, colour, half_height in (
        (730, "Size", BONE, 1),
        (860, "above Size", GREEN, 10),
        (1080, "at 0", RED, 3),
    ):
        draw.rectangle((x, y - half_height, x + 26, y + half_height), colour)
        draw_text(image, (x + 38, y), label, 30, MUTED, anchor="lm")
