"""Rendering of a close-up image of a place, with its satellites beside it."""

import cmath
import math

from PIL import Image

from bot.imaging import BLUE, GOLD, MUTED, Colour, create_starfield, draw_text, labels, truncate_to_width
from bot.imaging.geometry import Point
from bot.imaging.printing import is_printing
from cogs.explore.images.descriptions import list_visual_traits
from cogs.explore.images.globes import has_rings
from cogs.explore.images.icons import clear_hidden_flags, draw_place_icon, get_relative_size
from cogs.explore.images.light_sources import draw_point_light
from cogs.explore.images.noise import paste_centred
from cogs.explore.images.surfaces import create_layer_rng, get_city_light_colour
from rules.worlds.projections import PlaceProjection

WIDTH, HEIGHT = 960, 640
_CENTRE_Y = 276
_MAX_RADIUS, _MAX_RINGED_RADIUS = 211, 158
_MAX_SATELLITES_SHOWN = 12
_ZONE_TINTS: dict[str, Colour] = {"inner-cauldron": (150, 70, 50), "primary-biosphere": (50, 104, 150)}


def draw_place_portrait(place: PlaceProjection) -> Image.Image:
    image = create_starfield(WIDTH, HEIGHT, _ZONE_TINTS.get(place.zone, (78, 68, 150)))
    radius = round((_MAX_RINGED_RADIUS if has_rings(place) else _MAX_RADIUS) * get_relative_size(place))
    centre = (348 if place.satellites else WIDTH / 2, _CENTRE_Y)
    draw_place_icon(image, place, centre, radius)
    _draw_orbital_habitats(image, place, centre, radius)
    _draw_satellites(image, clear_hidden_flags(place) if place.hidden else place)
    if is_printing():  # the page has the name and traits as text
        return image
    size = labels.choose_title_size(place.name, WIDTH - 64, 48)
    draw_text(image, (WIDTH / 2, 558), place.name, size, typeface="title", max_width=WIDTH - 64)
    draw_text(image, (WIDTH / 2, 606), "  ·  ".join(list_visual_traits(place)), 27, GOLD, max_width=WIDTH - 64)
    if place.hidden:
        labels.draw_label(image, 24, 32, "Unrevealed", labels.HIDDEN_COLOUR, hidden=True)
    elif place.inhabitants and place.inhabitants.hidden:
        labels.draw_label(image, 24, 32, "Inhabitants", labels.HIDDEN_COLOUR, hidden=True)
    return image


def _draw_orbital_habitats(image: Image.Image, place: PlaceProjection, centre: Point, radius: int) -> None:
    """Draw points of light around `place` if its inhabitants live in orbit."""
    inhabitants = place.inhabitants
    if not inhabitants or inhabitants.development not in ("orbital-habitation", "voidfarers"):
        return
    rng = create_layer_rng(place, "habitats")
    for index in range(7):
        position = complex(*centre) + cmath.rect(
            radius * rng.uniform(1.06, 1.14), index * 0.2 + rng.uniform(-0.5, -0.4)
        )
        paste_centred(
            image,
            draw_point_light(rng.randint(7, 13), get_city_light_colour(inhabitants.species)),
            (position.real, position.imag),
        )


def _draw_satellites(image: Image.Image, place: PlaceProjection) -> None:
    moons = place.satellites
    if len(moons) > _MAX_SATELLITES_SHOWN:
        labels.draw_centred_label(image, (816, 512), f"and {len(moons) - _MAX_SATELLITES_SHOWN} more", BLUE)
        moons = moons[:_MAX_SATELLITES_SHOWN]
    column_count = 1 if len(moons) <= 4 else 2 if len(moons) <= 8 else 3
    row_count = math.ceil(len(moons) / column_count)
    width, height = 288 / column_count, min(168, 464 / max(row_count, 1))
    for index, moon in enumerate(moons):
        row, column = divmod(index, column_count)
        x, y = 664 + width * (column + 0.5), _CENTRE_Y - 24 + height * (row - (row_count - 1) / 2)
        max_radius = min(width * 0.4, height / 2 - 22, 53)
        radius = round(max_radius * get_relative_size(moon))
        draw_place_icon(image, moon, (x, y), radius)
        label_width, name = width - 8 - labels.HIDDEN_ICON_WIDTH * moon.hidden, moon.name
        if column_count > 1 or labels.measure_text_width(name) > label_width:
            name = labels.strip_parent_name(name, place.name)
        labels.draw_centred_label(
            image,
            (x, y + radius + 20),
            truncate_to_width(name, label_width, labels.LABEL_FONT_SIZE),
            MUTED,
            hidden=moon.hidden,
        )
