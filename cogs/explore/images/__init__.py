"""Images of worlds and systems. They are drawn only from projections, so they cannot leak hidden data."""

from functools import partial

from bot.ui import ImageSpec
from cogs.explore.images.charts import draw_system_chart
from cogs.explore.images.descriptions import format_place_alt_text, format_surface_alt_text, format_system_alt_text
from cogs.explore.images.maps import draw_surface_map
from cogs.explore.images.portraits import draw_place_portrait
from rules.surface.projections import SurfaceMap
from rules.worlds.projections import PlaceProjection, StarSystemProjection


def build_place_image(place: PlaceProjection) -> ImageSpec:
    """Return the image of `place` and its satellites. An unsurveyed world is drawn as a dark disc."""
    return ImageSpec(partial(draw_place_portrait, place), format_place_alt_text(place))


def build_surface_image(surface: SurfaceMap) -> ImageSpec:
    """Return the image of `surface`, which `project_surface` builds for the GM or the players."""
    return ImageSpec(partial(draw_surface_map, surface), format_surface_alt_text(surface))


def build_system_image(system: StarSystemProjection) -> ImageSpec:
    return ImageSpec(partial(draw_system_chart, system), format_system_alt_text(system))
