"""Short text for world projections, used in titles, lists and select menus."""

from collections import Counter
from collections.abc import Iterable

from bot.ui import format_count, join_with_dots
from cogs.explore.images.descriptions import format_star_type, get_kind_name
from rules.tables import CatalogueRow
from rules.worlds import tables
from rules.worlds.bestiary.tables import load_creature_tables
from rules.worlds.deposits import get_abundance_level, get_resource_name
from rules.worlds.projections import (
    CreatureProjection,
    DepositProjection,
    InhabitantsProjection,
    PirateFleetProjection,
    PlaceProjection,
    SolarZoneProjection,
    StarSystemProjection,
    SystemFeatureProjection,
    TerritoryProjection,
    WorldPartProjection,
)

_PART_EMOJIS = {
    "planet": "🌍", "gas-giant": "🪐", "moon": "🌕", "lesser-moon": "🌑", "large-asteroid": "🪨", "asteroid-belt": "🪨",
    "asteroid-cluster": "🪨", "derelict-station": "🛰️", "starship-graveyard": "⚰️", "dust-cloud": "🌫️",
    "gravity-riptide": "🌀", "radiation-bursts": "☢️", "solar-flares": "🔥",
    StarSystemProjection: "☀️", SolarZoneProjection: "⭕", SystemFeatureProjection: "✨",
    PirateFleetProjection: "🏴", TerritoryProjection: "🏞️", DepositProjection: "💎",
    CreatureProjection: "🐾", InhabitantsProjection: "🏛️",
}  # fmt: skip


def get_part_emoji(projection: WorldPartProjection) -> str | None:
    return _PART_EMOJIS.get(projection.kind if isinstance(projection, PlaceProjection) else type(projection))


def format_part_title(projection: WorldPartProjection) -> str:
    match projection:
        case SystemFeatureProjection():
            return tables.load_system_tables().features[projection.type].name
        case PirateFleetProjection():
            return "Pirate fleet"
        case DepositProjection():
            return get_resource_name(projection.category, projection.resource)
        case InhabitantsProjection(name=""):
            return tables.load_inhabitant_tables().species[projection.species].name
        case PlaceProjection() if projection.count > 1:
            return f"{projection.name} ×{projection.count}"
    return projection.name


def format_part_summary(projection: WorldPartProjection) -> str:
    return join_with_dots(*_list_summary_items(projection))


def _list_summary_items(projection: WorldPartProjection) -> list[str]:
    match projection:
        case StarSystemProjection():
            return [format_star_type(projection), *map(format_part_title, projection.features)]
        case SolarZoneProjection():
            return [
                projection.size and tables.load_system_tables().sizes[projection.size].name,
                format_count(len(projection.places), "element"),
            ]
        case SystemFeatureProjection():
            return [tables.load_system_tables().features[projection.type].summary]
        case PirateFleetProjection():
            ship_count = len(projection.vessels) + projection.raiders + bool(projection.flagship)
            return [
                tables.load_system_tables().fleets[projection.fleet].name,
                projection.captain and tables.load_system_tables().captains[projection.captain].name,
                format_count(ship_count, "ship"),
                "a station" * projection.station,
            ]
        case PlaceProjection():
            return _list_place_summary_items(projection)
        case TerritoryProjection():
            environment_tables = tables.load_environment_tables()
            return [
                environment_tables.terrains[projection.terrain].name,
                ", ".join(format_row_counts(environment_tables.traits[trait] for trait in projection.traits)),
            ]
        case DepositProjection():
            level = get_abundance_level(projection.abundance)
            return [f"{level.name} ({projection.abundance})" if level else "Exhausted"]
        case CreatureProjection() if projection.archetype:
            nature_names = ", ".join(nature.name for nature in list_nature_rows(projection))
            return [tables.load_species_tables().archetypes[projection.archetype].name, nature_names]
        case CreatureProjection() if projection.bestiary_base:
            creature_tables, design = load_creature_tables(), projection.bestiary
            flora_type = creature_tables.flora_types.rows_by_id.get(design.flora_type if design else "")
            return [creature_tables.bases_by_id[projection.bestiary_base].name, flora_type.name if flora_type else ""]
        case InhabitantsProjection():
            inhabitant_tables = tables.load_inhabitant_tables()
            return [
                projection.name and inhabitant_tables.species[projection.species].name,
                inhabitant_tables.developments[projection.development].name,
            ]
    return ["Creature"]


def _list_place_summary_items(place: PlaceProjection) -> list[str]:
    planet_tables, system_tables = tables.load_planet_tables(), tables.load_system_tables()
    items = [get_kind_name(place) * (get_kind_name(place) != place.name)]
    if place.climate and place.habitability:
        items = [planet_tables.climates[place.climate].name, planet_tables.habitabilities[place.habitability].name]
    elif place.body:
        items = [planet_tables.get_body(place.body).name]
    elif place.origin:
        items.append(
            (system_tables.stations.rows_by_id.get(place.origin) or system_tables.graveyards[place.origin]).name
        )
    if not place.surveyed:
        items += ["life" * place.life, "no life" * place.lifeless]
    if place.inhabitants:
        items.append(tables.load_inhabitant_tables().species[place.inhabitants.species].name)
    elif place.vox:
        items.append("vox traffic")
    satellite_text = format_count(len(place.satellites), "satellite") if place.satellites else ""
    return [*items, "warp storm" * place.warp_storm, satellite_text]


def list_nature_rows(creature: CreatureProjection) -> list[CatalogueRow]:
    natures = tables.load_species_tables().get_natures_by_id()
    return [natures[nature_id] for nature_id in (creature.nature, *creature.extra_natures) if nature_id in natures]


def group_repeated_rows(rows: Iterable[CatalogueRow]) -> list[tuple[str, CatalogueRow]]:
    """Return (label, row) for each distinct row. The label has a "×N" suffix if the row repeats."""
    all_rows = list(rows)
    counts = Counter(row.id for row in all_rows)
    rows_by_id = {row.id: row for row in all_rows}
    return [(row.name + f" ×{counts[row.id]}" * (counts[row.id] > 1), row) for row in rows_by_id.values()]


def format_row_counts(rows: Iterable[CatalogueRow]) -> list[str]:
    return [name for name, _ in group_repeated_rows(rows)]
