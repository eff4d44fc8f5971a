"""Captions and alt text for the images."""

from itertools import accumulate

from bot.ui import format_count, truncate_text
from rules.surface.geography import get_compass_point
from rules.surface.projections import SurfaceMap
from rules.worlds import tables
from rules.worlds.projections import PlaceProjection, StarSystemProjection

_MAX_ALT_TEXT_LENGTH = 1000
_MAX_ZONE_TEXT_LENGTH = 260  # three zones must fit in an alt text


def get_kind_name(place: PlaceProjection) -> str:
    return tables.load_system_tables().kinds[place.kind].name


def list_visual_traits(place: PlaceProjection) -> list[str]:
    """Return labels for the attributes that determine the appearance of `place`."""
    planet_tables, system_tables = tables.load_planet_tables(), tables.load_system_tables()
    if place.climate and place.habitability:
        atmosphere_text = "Airless"
        if place.composition and place.atmosphere:
            atmosphere = planet_tables.atmospheres[place.atmosphere]
            atmosphere_text = f"{atmosphere.name} {planet_tables.compositions[place.composition].name} Air"
        return [
            planet_tables.climates[place.climate].name,
            planet_tables.habitabilities[place.habitability].name,
            atmosphere_text,
        ]
    if place.body:
        return [
            planet_tables.get_body(place.body).name,
            *(["Ringed"] if place.debris_rings or place.dust_rings else []),
        ]
    if place.origin:
        return [(system_tables.stations.rows_by_id.get(place.origin) or system_tables.graveyards[place.origin]).name]
    if system_tables.kinds[place.kind].zone_wide:
        return [f"Throughout the {system_tables.zones[place.zone].name}"]
    is_unsurveyed = system_tables.kinds[place.kind].solid and not place.surveyed
    return [get_kind_name(place), *(["Not surveyed"] if is_unsurveyed else [])]


def format_star_type(system: StarSystemProjection) -> str:
    system_tables = tables.load_system_tables()
    stars = [
        f"{system_tables.stars[star.type].name} {system_tables.colours[star.colour].name}" for star in system.stars
    ]
    if len(stars) > 1:
        return f"{' and '.join(dict.fromkeys(stars))} binary"
    return f"{stars[0]} star" if stars else "Not scanned"


def format_place_alt_text(place: PlaceProjection) -> str:
    details = list_visual_traits(place)
    if place.inhabitants:
        details.append("Inhabited (unrevealed)" if place.inhabitants.hidden else "Inhabited")
    if place.warp_storm:
        details.append("In a warp storm")
    if place.satellites:
        details.append(format_count(len(place.satellites), "satellite"))
    return f"Portrait of {_format_place_name(place)}: {', '.join(details).lower()}."


def format_system_alt_text(system: StarSystemProjection) -> str:
    sentences = [f"Chart of {system.name}", format_star_type(system)]
    for zone in tables.load_system_tables().zones.rows:
        names = [_format_place_name(place) for place in system.places if place.zone == zone.id]
        shown_count = sum(length <= _MAX_ZONE_TEXT_LENGTH for length in accumulate(len(name) + 2 for name in names))
        if shown_count < len(names):
            names[shown_count:] = [f"and {len(names) - shown_count} more"]
        sentences.append(f"{zone.name}: {', '.join(names) or 'nothing charted'}")
    return ". ".join(sentences) + "."


def format_surface_alt_text(surface: SurfaceMap) -> str:
    regions = [
        f"{region.name} in the {get_compass_point(region.position)}"
        for region in surface.regions.values()
        if region.territory
    ]
    return truncate_text(f"Map of {surface.place.name}: {', '.join(regions) or 'open country'}.", _MAX_ALT_TEXT_LENGTH)


def _format_place_name(place: PlaceProjection) -> str:
    return f"{place.name} (unrevealed)" if place.hidden else place.name
