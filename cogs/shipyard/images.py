"""The ship schematic image: weapon arcs, component states and three meters."""

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from PIL import Image, ImageDraw

from bot.imaging import (
    BLUE,
    BONE,
    GOLD,
    GREEN,
    INK,
    LINE,
    MUTED,
    PANEL,
    RED,
    VIOLET,
    Colour,
    blend_colours,
    create_starfield,
    draw_text,
)
from bot.imaging.geometry import Box, Point, get_paste_corner, mirror_outline
from bot.imaging.typefaces import load_font
from bot.ui import ImageSpec
from cogs.shipyard.formatting import format_component_state, format_kind_heading, list_armament
from rules.ships.components import Component, ComponentCondition
from rules.ships.models import Ship
from rules.ships.tables import ESSENTIAL_KINDS, FiringArc, HullClass, WeaponSlot
from rules.ships.validation import list_missing_essentials

WIDTH, MARGIN, HEADER_HEIGHT, FOOTER_HEIGHT = 1200, 36, 140, 130
PLAN_SIZE, SUPERSAMPLE_FACTOR = 520, 2  # side of the plan view in pixels, and its anti-aliasing scale factor
LIST_LEFT, ROW_HEIGHT, TILE_GAP = MARGIN + PLAN_SIZE + 24, 52, 8
ORANGE: Colour = (240, 140, 60)
WEAPON_COLOURS = (GOLD, BLUE, VIOLET, (90, 210, 205), (235, 150, 190), BONE)
STATE_COLOURS = {
    ComponentCondition.DEPRESSURISED: BLUE,
    ComponentCondition.UNPOWERED: VIOLET,
    ComponentCondition.DAMAGED: ORANGE,
    ComponentCondition.BURNING: RED,
    ComponentCondition.DESTROYED: RED,
}
ARC_START_ANGLES = {"fore": 225, "starboard": 315, "aft": 45, "port": 135}  # degrees clockwise from the right
# Text, rotation, x, y
ARC_LABELS = ("FORE", 0, 0, -1), ("AFT", 0, 0, 1), ("PORT", 90, -1, 0), ("STARBOARD", -90, 1, 0)
# The starboard outline from bow to stern, in hundredths of the hull's half-length.
SHIP_HALF_OUTLINE = (
    (0, -100), (7, -90), (17, -66), (18, -54), (11, -50), (11, -34), (16, -30), (16, 22), (12, 26), (12, 38), (23, 46),
    (25, 80), (19, 88), (0, 88),
)  # fmt: skip
STATION_HALF_OUTLINE = ((0, -80), (9, -80), (9, -42), (42, -9), (80, -9), (80, 9), (42, 9), (9, 42), (9, 80), (0, 80))
HULL_DIMENSIONS = {  # half-length in pixels, and width scale factor
    HullClass.TRANSPORT: (135, 1.7),
    HullClass.RAIDER: (120, 1.0),
    HullClass.FRIGATE: (132, 1.15),
    HullClass.LIGHT_CRUISER: (145, 1.25),
    HullClass.CRUISER: (152, 1.45),
    HullClass.BATTLECRUISER: (158, 1.5),
    HullClass.GRAND_CRUISER: (160, 1.7),
    HullClass.STATION: (150, 1.0),
}
MOUNT_OFFSETS = {
    WeaponSlot.PROW: (0, -66),
    WeaponSlot.DORSAL: (0, -8),
    WeaponSlot.PORT: (-30, -4),
    WeaponSlot.STARBOARD: (30, -4),
    WeaponSlot.KEEL: (0, 0),
}


class SchematicMeter(NamedTuple):
    label: str
    value: int
    max_value: int
    is_warning: bool


class WeaponMount(NamedTuple):
    slot: WeaponSlot | None
    arcs: tuple[FiringArc, ...]
    is_working: bool


class ComponentTile(NamedTuple):
    name: str
    state: str
    colour: Colour


def build_schematic_image(ship: Ship, meters: Sequence[SchematicMeter]) -> ImageSpec:
    damage_text = (
        "; ".join(
            f"{component.name} {format_component_state(component)}"
            for component in ship.components
            if format_component_state(component)
        )
        or "all components sound"
    )
    weapons_text = (
        ", ".join(f"{weapon.name} ({weapon.slot or 'hold'})" for weapon in list_armament(ship)) or "no weapons"
    )
    meters_text = ", ".join(f"{meter.label} {meter.value} of {meter.max_value}" for meter in meters)
    return ImageSpec(
        partial(_draw_schematic, ship, meters),
        f"Schematic of {ship.name}: {meters_text}; {weapons_text}; {damage_text}.",
    )


def _draw_schematic(ship: Ship, meters: Sequence[SchematicMeter]) -> Image.Image:
    armament, hull_class = list_armament(ship), ship.hull.hull_class
    non_weapons = sorted(
        (component for component in ship.components if not (component.type.weapon or component.type.launcher)),
        key=lambda component: component.kind not in ESSENTIAL_KINDS,
    )
    tiles = [
        *(ComponentTile(format_kind_heading(kind), "missing", LINE) for kind in list_missing_essentials(ship)),
        *map(_build_component_tile, non_weapons),
    ]
    row_count = len(armament) + -(-len(tiles) // 2)
    body_height = max(PLAN_SIZE, row_count * (ROW_HEIGHT + TILE_GAP))
    height = HEADER_HEIGHT + body_height + FOOTER_HEIGHT
    image = create_starfield(WIDTH, height)
    draw_text(image, (WIDTH / 2, 52), ship.name, 50, GOLD, typeface="title", max_width=WIDTH - 2 * MARGIN)
    draw_text(image, (WIDTH / 2, 104), ship.hull.name, 30, MUTED, max_width=WIDTH - 2 * MARGIN)
    mounts = tuple(WeaponMount(weapon.slot, weapon.get_arcs(hull_class), weapon.is_working) for weapon in armament)
    plan = _draw_plan_view(hull_class, mounts)
    image.paste(plan, (MARGIN, HEADER_HEIGHT + (body_height - PLAN_SIZE) // 2), plan)
    top = HEADER_HEIGHT + (body_height - row_count * (ROW_HEIGHT + TILE_GAP) + TILE_GAP) // 2
    list_width = WIDTH - MARGIN - LIST_LEFT
    for index, weapon in enumerate(armament):
        _draw_tile(
            image,
            LIST_LEFT + ROW_HEIGHT + TILE_GAP,
            top,
            list_width - ROW_HEIGHT - TILE_GAP,
            _build_component_tile(weapon),
        )
        ImageDraw.Draw(image).rounded_rectangle(
            (LIST_LEFT, top, LIST_LEFT + ROW_HEIGHT, top + ROW_HEIGHT), 8, _get_weapon_colour(index)
        )
        draw_text(image, (LIST_LEFT + ROW_HEIGHT / 2, top + ROW_HEIGHT / 2), str(index + 1), 32, INK)
        top += ROW_HEIGHT + TILE_GAP
    for index, tile in enumerate(tiles):
        row, column = divmod(index, 2)
        _draw_tile(
            image,
            LIST_LEFT + column * (list_width + TILE_GAP) // 2,
            top + row * (ROW_HEIGHT + TILE_GAP),
            (list_width - TILE_GAP) // 2,
            tile,
        )
    for index, meter in enumerate(meters):
        width = (WIDTH - MARGIN * (len(meters) + 1)) // len(meters)
        _draw_meter(image, MARGIN + index * (width + MARGIN), HEADER_HEIGHT + body_height + 46, width, meter)
    return image


def _get_weapon_colour(index: int) -> Colour:
    return WEAPON_COLOURS[index % len(WEAPON_COLOURS)]


def _build_component_tile(component: Component) -> ComponentTile:
    short_name = format_kind_heading(component.kind) if component.kind in ESSENTIAL_KINDS else component.type.short
    name = component.own_name or short_name or component.name
    if component.conditions:
        worst_condition = component.conditions[-1]
        return ComponentTile(
            name,
            "no air" if worst_condition is ComponentCondition.DEPRESSURISED else worst_condition,
            STATE_COLOURS[worst_condition],
        )
    return ComponentTile(name, "shut down", VIOLET) if component.shut_down else ComponentTile(name, "", GREEN)


def _draw_tile(image: Image.Image, left: int, top: int, width: int, tile: ComponentTile) -> None:
    draw, centre_y = ImageDraw.Draw(image), top + ROW_HEIGHT / 2
    fill, outline = (blend_colours(PANEL, tile.colour, 0.22), tile.colour) if tile.state else (PANEL, LINE)
    draw.rounded_rectangle((left, top, left + width, top + ROW_HEIGHT), 8, fill, outline, 2)
    if tile.state:
        draw_text(image, (left + 14, top + 15), tile.name, 24, anchor="lm", max_width=width - 24)
        draw_text(
            image, (left + 14, top + 38), tile.state.upper(), 21, blend_colours(tile.colour, BONE, 0.4), anchor="lm"
        )
    else:
        draw.rounded_rectangle((left + 10, top + 14, left + 15, top + ROW_HEIGHT - 14), 2, tile.colour)
        draw_text(image, (left + 26, centre_y), tile.name, 28, anchor="lm", max_width=width - 34)


def _draw_meter(image: Image.Image, left: int, top: int, width: int, meter: SchematicMeter) -> None:
    draw, colour = ImageDraw.Draw(image), RED if meter.is_warning else GREEN
    draw_text(image, (left, top), meter.label, 30, MUTED, anchor="ls")
    draw_text(image, (left + width, top), f"{meter.value} / {meter.max_value}", 34, anchor="rs")
    draw.rounded_rectangle((left, top + 16, left + width, top + 42), 6, PANEL, LINE, 2)
    if filled_width := round(width * min(1, max(0, meter.value) / max(1, meter.max_value))):
        draw.rounded_rectangle((left, top + 16, left + max(filled_width, 12), top + 42), 6, colour)


@lru_cache(maxsize=2)
def _draw_plan_view(hull_class: HullClass, weapons: tuple[WeaponMount, ...]) -> Image.Image:
    """Draw the ship from above, prow up, with one ring per weapon over the arcs that it covers."""
    size = PLAN_SIZE * SUPERSAMPLE_FACTOR
    image, centre = Image.new("RGBA", (size, size)), size // 2
    draw = ImageDraw.Draw(image)

    def get_ring_bounds(radius: float) -> Box:
        return Box.from_circle((centre, centre), radius * SUPERSAMPLE_FACTOR)

    for start in ARC_START_ANGLES.values():
        draw.pieslice(get_ring_bounds(PLAN_SIZE / 2 - 2), start, start + 90, (*INK, 200), LINE, SUPERSAMPLE_FACTOR)
    ring_spacing = min(17, 54 / max(1, len(weapons)))
    for index, (_, arcs, is_working) in enumerate(weapons):
        for arc in arcs:
            start, colour = ARC_START_ANGLES[arc], _get_weapon_colour(index) if is_working else LINE
            draw.arc(
                get_ring_bounds(216 - index * ring_spacing),
                start + 2,
                start + 88,
                colour,
                round(ring_spacing * 0.65 * SUPERSAMPLE_FACTOR),
            )
    length, width_factor = HULL_DIMENSIONS[hull_class]
    _draw_hull(draw, centre, hull_class, length * SUPERSAMPLE_FACTOR / 100, width_factor)
    slots = [weapon.slot for weapon in weapons]
    for index, slot in enumerate(slots):
        if slot:
            offset_x, offset_y = MOUNT_OFFSETS[slot]
            offset_index = slots[:index].count(slot) - (slots.count(slot) - 1) / 2
            x = centre + offset_x * length * SUPERSAMPLE_FACTOR / 100
            y = (
                centre
                + (offset_y * length / 100 + offset_index * min(42, 200 / slots.count(slot))) * SUPERSAMPLE_FACTOR
            )
            draw.circle((x, y), 19 * SUPERSAMPLE_FACTOR, _get_weapon_colour(index), INK, 2 * SUPERSAMPLE_FACTOR)
            draw.text((x, y), str(index + 1), INK, load_font(27 * SUPERSAMPLE_FACTOR), "mm")
    for text, rotation, x, y in ARC_LABELS:
        mask = Image.new("L", (170 * SUPERSAMPLE_FACTOR, 34 * SUPERSAMPLE_FACTOR))
        ImageDraw.Draw(mask).text(
            (mask.width / 2, mask.height / 2), text, 255, load_font(24 * SUPERSAMPLE_FACTOR), "mm"
        )
        mask = mask.rotate(rotation, expand=True)
        corner = get_paste_corner(
            (centre + x * 234 * SUPERSAMPLE_FACTOR, centre + y * 234 * SUPERSAMPLE_FACTOR), mask.size
        )
        image.paste(MUTED, corner, mask)
    return image.reduce(SUPERSAMPLE_FACTOR)


def _draw_hull(
    draw: ImageDraw.ImageDraw, centre: int, hull_class: HullClass, scale: float, width_factor: float
) -> None:
    def to_pixels(x: float, y: float) -> Point:
        return centre + x * scale * width_factor, centre + y * scale

    def build_polygon(half_outline: Sequence[Point]) -> list[Point]:
        return [to_pixels(x, y) for x, y in mirror_outline(half_outline)]

    fill_colour, outline_colour = blend_colours(PANEL, LINE, 0.55), blend_colours(LINE, BONE, 0.55)
    if hull_class is HullClass.STATION:
        draw.circle(to_pixels(0, 0), 66 * scale, None, outline_colour, 7 * SUPERSAMPLE_FACTOR)
        draw.polygon(build_polygon(STATION_HALF_OUTLINE), fill_colour, outline_colour, 2 * SUPERSAMPLE_FACTOR)
        return
    for x in -13, 0, 13:
        draw.polygon([to_pixels(x - 5, 88), to_pixels(x + 5, 88), to_pixels(x, 108 - abs(x) / 2)], BLUE)
    draw.polygon(build_polygon(SHIP_HALF_OUTLINE), fill_colour, outline_colour, 2 * SUPERSAMPLE_FACTOR)
    draw.polygon(
        build_polygon(SHIP_HALF_OUTLINE[:5]),
        blend_colours(fill_colour, GOLD, 0.4),
        outline_colour,
        2 * SUPERSAMPLE_FACTOR,
    )
    for y in range(-24, 22, 8):
        draw.line(
            [to_pixels(-16, y), to_pixels(16, y)], blend_colours(fill_colour, outline_colour, 0.35), SUPERSAMPLE_FACTOR
        )
    draw.line([to_pixels(0, -100), to_pixels(0, 46)], outline_colour, SUPERSAMPLE_FACTOR)
    draw.polygon(build_polygon(((0, 44), (9, 52), (9, 76), (0, 76))), PANEL, outline_colour, SUPERSAMPLE_FACTOR)
