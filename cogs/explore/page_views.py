"""Page content for each type of world part. GM and player pages differ only in their projection."""

from collections import Counter
from collections.abc import Iterable, Iterator

from bot.ui import (
    LOCK_EMOJI,
    Button,
    ScreenPart,
    Section,
    Text,
    format_count,
    format_omitted_count,
    format_subtext,
    join_markdown,
    truncate_text,
)
from cogs.explore.creature_pages import build_creature_body
from cogs.explore.formatting import format_part_summary, format_part_title, group_repeated_rows
from cogs.explore.images import build_place_image, build_system_image
from cogs.explore.images.descriptions import format_star_type, get_kind_name
from rules.tables import CatalogueRow
from rules.worlds import tables
from rules.worlds.deposits import CATEGORY_NAMES, get_abundance_level, get_resource_name
from rules.worlds.hazards import get_ring_difficulty
from rules.worlds.pirates import get_flagship_type_name, get_raider_name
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

MAX_LIST_LINES = 14  # the select menus have the full lists
NOTE_PREVIEW_LENGTH = 200  # used when the full notes do not fit on the page


def build_page(
    projection: WorldPartProjection, breadcrumbs: Iterable[str] = (), read_more_button: Button | None = None
) -> Iterator[ScreenPart]:
    """Yield the page of `projection`. With `read_more_button`, the notes are truncated and the button opens them."""
    yield t"## {format_part_title(projection)}"
    if breadcrumb_text := " › ".join(breadcrumbs):
        yield format_subtext(breadcrumb_text)
    if isinstance(projection, StarSystemProjection):
        yield build_system_image(projection)
    elif isinstance(projection, PlaceProjection):
        yield build_place_image(projection)
    if read_more_button and (projection.description or projection.notes):
        yield Section(join_markdown("\n", format_notes(projection, NOTE_PREVIEW_LENGTH)), read_more_button)
    else:
        yield format_notes(projection)
    yield from build_page_body(projection)


def format_notes(projection: WorldPartProjection, max_length: int | None = None) -> list[Text]:
    description, gm_notes = (
        truncate_text(text, max_length) if max_length else text for text in (projection.description, projection.notes)
    )
    return [description, t"{LOCK_EMOJI} **GM's notes**", gm_notes] if gm_notes else [description]


def list_children(projection: WorldPartProjection) -> list[WorldPartProjection]:
    """Return the parts that can be opened from the page of `projection`, in display order."""
    match projection:
        case StarSystemProjection():
            return [*projection.places, *projection.features, *filter(None, [projection.pirates])]
        case SolarZoneProjection():
            return [child for place in projection.places for child in (place, *place.satellites)]
        case PlaceProjection():
            inhabitants = [projection.inhabitants] if projection.inhabitants else []
            return [
                *inhabitants,
                *projection.satellites,
                *projection.territories,
                *projection.species,
                *projection.deposits,
            ]
        case TerritoryProjection():
            return [*projection.species, *projection.compounds]
    return []


def build_page_body(projection: WorldPartProjection) -> Iterable[ScreenPart]:
    match projection:
        case StarSystemProjection():
            return _build_system_body(projection)
        case SolarZoneProjection():
            return _build_zone_body(projection)
        case SystemFeatureProjection():
            return _build_feature_body(projection)
        case PirateFleetProjection():
            return _build_pirates_body(projection)
        case PlaceProjection():
            return _build_place_body(projection)
        case TerritoryProjection():
            return _build_territory_body(projection)
        case DepositProjection():
            return _build_deposit_body(projection)
        case CreatureProjection():
            return build_creature_body(projection)
        case InhabitantsProjection():
            return _build_inhabitants_body(projection)
    return ()


def format_list_item(projection: WorldPartProjection, parent: WorldPartProjection | None = None) -> Text:
    """Return a list item for `projection`. The lock icon is omitted if `parent` is itself hidden."""
    lock_suffix = f" {LOCK_EMOJI}" * (projection.hidden and not (parent and parent.hidden))
    text = join_markdown(" · ", [t"**{format_part_title(projection)}**", format_part_summary(projection)])
    return t"- {text}{lock_suffix}"


def _format_part_list(
    heading: str, projections: Iterable[WorldPartProjection], parent: WorldPartProjection
) -> Iterator[Text]:
    items = list(projections)
    if items and heading:
        yield t"### {heading}"
    yield from (format_list_item(projection, parent) for projection in items[:MAX_LIST_LINES])
    if overflow_line := format_omitted_count(len(items) - MAX_LIST_LINES, ", listed below"):
        yield overflow_line


def _format_resources(deposits: Iterable[DepositProjection], parent: WorldPartProjection) -> Iterator[Text]:
    """Yield one line per resource, combining all its deposits."""
    levels_by_resource: dict[str, dict[str, list[str]]] = {}
    for deposit in sorted(deposits, key=lambda deposit: -deposit.abundance):
        level = get_abundance_level(deposit.abundance)
        lock_suffix = f" {LOCK_EMOJI}" * (deposit.hidden and not parent.hidden)
        levels = levels_by_resource.setdefault(format_part_title(deposit), {})
        levels.setdefault(level.name if level else "Exhausted", []).append(f"{deposit.abundance}{lock_suffix}")
    if levels_by_resource:
        yield t"### Resources"
    for name, levels in levels_by_resource.items():
        amounts = ", ".join(f"{level} ({', '.join(abundances)})" for level, abundances in levels.items())
        yield t"- **{name}** · {amounts}"


def _format_row_with_summary(label: Text, row: CatalogueRow) -> Iterator[Text]:
    yield label
    if row.summary:
        yield format_subtext(row.summary)


def _build_system_body(system: StarSystemProjection) -> Iterator[ScreenPart]:
    system_tables = tables.load_system_tables()
    yield join_markdown(" · ", [t"**{format_star_type(system)}**", "vox traffic" * system.vox])
    for feature in system.features:
        effects = [
            effect.name for effect in system_tables.features[feature.type].effects if effect.id in feature.effects
        ]
        lock_suffix = f" {LOCK_EMOJI}" * (feature.hidden and not system.hidden)
        summary = ", ".join(effects) or format_part_summary(feature)
        yield t"- {join_markdown(': ', [t'**{format_part_title(feature)}**', summary])}{lock_suffix}"
    if system.pirates:
        yield format_list_item(system.pirates, system)
    for zone in tables.ZONES:
        places, size = [place for place in system.places if place.zone == zone], system.zones.get(zone)
        if places or size:
            yield t"### {system_tables.zones[zone].name}{f' ({size})' if size and size != 'normal' else ''}"
            yield list(_format_part_list("", places, system)) or format_subtext(
                "Empty." if system.gm else "Nothing found."
            )


def _build_zone_body(zone: SolarZoneProjection) -> Iterator[ScreenPart]:
    system_tables = tables.load_system_tables()
    yield system_tables.zones[zone.id].summary
    if zone.size:
        yield t"**{system_tables.sizes[zone.size].name}**: {system_tables.sizes[zone.size].days} days to cross."
    yield from _format_part_list("Elements", zone.places, zone)


def _build_feature_body(feature: SystemFeatureProjection) -> Iterator[ScreenPart]:
    table = tables.load_system_tables().features
    row = table[feature.type]
    yield row.summary
    yield [t"- **{effect.name}**: {effect.summary}" for effect in row.effects if effect.id in feature.effects]
    yield format_subtext(table.format_citation(row))


def _build_pirates_body(pirates: PirateFleetProjection) -> Iterator[ScreenPart]:
    yield format_part_summary(pirates)
    if pirates.flagship:
        type_name = get_flagship_type_name(pirates.flagship, pirates.flagship_class)
        yield t"- **{pirates.name or 'Flagship'}** · {type_name}, the flagship"
    if pirates.raiders:
        yield t"- {format_count(pirates.raiders, get_raider_name(pirates.captain))} (core rulebook p. 209)"
    if pirates.station:
        yield t"- A Wayfarer Station (core rulebook p. 210)"
    yield [t"- {vessel}" for vessel in pirates.vessels]
    if pirates.crew_rating:
        yield t"**Crew rating** {pirates.crew_rating}"
    yield format_subtext("Stars of Inequity p. 10")


def _build_place_body(place: PlaceProjection) -> Iterator[ScreenPart]:
    kinds = tables.load_system_tables().kinds
    kind = kinds[place.kind]
    if place.body:
        yield from _format_world_conditions(place)
    else:
        yield join_markdown(
            " · ", [t"**{get_kind_name(place)}**", "not surveyed" * (kind.solid and not place.surveyed)]
        )
        yield kind.summary
        yield "There is life here." if place.life else "It shows no sign of life." if place.lifeless else None
        yield from _format_wreck_details(place)
    if place.warp_storm:
        yield t"**A warp storm** surrounds it. Only a GM can send the ship there."
    if place.inhabitants:
        yield from _format_part_list("Inhabitants", [place.inhabitants], place)
    elif place.vox:
        yield "Vox traffic comes from here."
    yield from _format_part_list("In orbit", place.satellites, place)
    yield from _format_part_list("Territories", place.territories, place)
    yield from _format_part_list("Notable species", place.species, place)
    yield from _format_resources(place.deposits, place)
    yield format_subtext(kinds.format_citation(kind))


def _format_world_conditions(world: PlaceProjection) -> Iterator[ScreenPart]:
    planet_tables = tables.load_planet_tables()
    body, gravity = planet_tables.get_body(world.body), planet_tables.get_gravity(world.gravity)
    if world.climate and world.habitability:
        habitability_row = planet_tables.habitabilities[world.habitability]
        yield from _format_row_with_summary(t"**Habitability** {habitability_row.name}", habitability_row)
        yield from _format_row_with_summary(
            t"**Climate** {planet_tables.climates[world.climate].name}", planet_tables.climates[world.climate]
        )
    if world.atmosphere:
        atmosphere_rows = [
            planet_tables.atmospheres[world.atmosphere],
            *filter(None, [planet_tables.compositions.rows_by_id.get(world.composition)]),
        ]
        yield t"**Atmosphere** {', '.join(row.name for row in atmosphere_rows)}"
        yield [format_subtext(row.summary) for row in atmosphere_rows if row.summary]
    yield from _format_row_with_summary(t"**Gravity** {gravity.name.removesuffix(' Gravity')}", gravity)
    yield from _format_row_with_summary(t"**Body** {body.name}", body)
    if world.titan:
        yield format_subtext("It is nearly a star, and its moons are as warm as those a zone further in.")
    if world.landmasses:
        landmass_text = format_count(world.landmasses, "continent or archipelago", "continents or archipelagos")
        yield t"**Landmasses** {landmass_text}"
    if world.islands:
        yield t"**Small islands** {world.islands}"
    if world.perpetual_storms:
        storm_row = tables.load_environment_tables().landmarks["perpetual-storm"]
        yield from _format_row_with_summary(t"**Perpetual Storms** ×{world.perpetual_storms}", storm_row)
    if world.debris_rings:
        yield t"**Rings of debris** ×{world.debris_rings}"
        difficulty = get_ring_difficulty(world.debris_rings)
        yield format_subtext(f"Flying through takes Pilot (Space Craft) + Manoeuvrability at {difficulty:+}.")
    if world.dust_rings:
        yield t"**Rings of dust** ×{world.dust_rings}"
        yield format_subtext(f"Augur tests are at {-20 - 5 * ((world.dust_rings - 1) // 2)} in or through them.")


def _format_wreck_details(place: PlaceProjection) -> Iterator[ScreenPart]:
    system_tables = tables.load_system_tables()
    stations, graveyards = system_tables.stations.rows_by_id, system_tables.graveyards.rows_by_id
    if origin := stations.get(place.origin) or graveyards.get(place.origin):
        yield from _format_row_with_summary(t"**Origin** {origin.name}", origin)
    if place.hull_integrity:
        yield t"**Hull Integrity** {place.hull_integrity}"
    if place.hulks:
        yield t"### {format_count(len(place.hulks), 'hulk')}"
    for (fleet, vessel, state), count in Counter((hulk.fleet, hulk.vessel, hulk.state) for hulk in place.hulks).items():
        fleet_name, state_name = system_tables.fleets[fleet].name, system_tables.hulk_states[state].name
        yield t"- {fleet_name} {vessel}{f' ×{count}' * (count > 1)} · {state_name}"


def _build_territory_body(territory: TerritoryProjection) -> Iterator[ScreenPart]:
    environment_tables = tables.load_environment_tables()
    terrain = environment_tables.terrains[territory.terrain]
    yield from _format_row_with_summary(
        t"**{terrain.name}**{f' on landmass {territory.landmass}' * bool(territory.landmass)}", terrain
    )
    if territory.former:
        peaks_note = " Its peaks still give +10 Navigation (Surface)." * (territory.former == "mountain")
        yield f"It has been laid waste, and was once {environment_tables.terrains[territory.former].name}.{peaks_note}"
    for heading, labelled_rows in (
        ("Traits", group_repeated_rows(environment_tables.traits[trait] for trait in territory.traits)),
        ("Landmarks", group_repeated_rows(environment_tables.landmarks[landmark] for landmark in territory.landmarks)),
    ):
        yield t"### {heading}" if labelled_rows else None
        yield [t"- **{name}**: {row.summary}" for name, row in labelled_rows]
    yield format_subtext("A landmark in sight gives +10 Navigation (Surface).") if territory.landmarks else None
    yield from _format_part_list("Notable species", territory.species, territory)
    yield from _format_resources(territory.compounds, territory)
    yield format_subtext("Stars of Inequity pp. 24-27 and 32-33")


def _build_deposit_body(deposit: DepositProjection) -> Iterator[ScreenPart]:
    table, level = tables.load_resource_tables().types[deposit.category], get_abundance_level(deposit.abundance)
    row = table.rows_by_id.get(deposit.resource)
    yield t"**Abundance** {format_part_summary(deposit)}"
    yield format_subtext(level.summary) if level else None
    category = CATEGORY_NAMES[deposit.category] * (CATEGORY_NAMES[deposit.category] != format_part_title(deposit))
    yield join_markdown(": ", [category, row.summary if row else "Nobody has worked out who built them."])
    if deposit.believed:
        accuracy = "rightly" if deposit.believed == deposit.resource else "wrongly"
        believed_name = get_resource_name(deposit.category, deposit.believed)
        yield t"{LOCK_EMOJI} The explorers have **{accuracy}** identified them as: {believed_name}."
    yield format_subtext(table.format_citation(row))


def _build_inhabitants_body(inhabitants: InhabitantsProjection) -> Iterator[ScreenPart]:
    inhabitant_tables = tables.load_inhabitant_tables()
    species = inhabitant_tables.species[inhabitants.species]
    development = inhabitant_tables.developments[inhabitants.development]
    yield from _format_row_with_summary(t"**Species** {species.name}", species)
    yield from _format_row_with_summary(t"**Development** {development.name}", development)
    if inhabitants.settlements > 1:
        yield t"**Settlements** {inhabitants.settlements}"
    if inhabitants.maiden:
        yield t"**Maiden World**"
        yield format_subtext("When an Endeavour here begins, a d10 of 7 or more brings a Misfortune at Eldar hands.")
    if inhabitants.devolution:
        yield t"**Devolved** Without a Shaper they have grown {inhabitants.devolution}: stronger, and less clever."
    if inhabitants.depletion_years:
        yield f"They have been left to strip this world for {format_count(inhabitants.depletion_years, 'year')}."
    if inhabitants.scoured:
        yield f"All the surface is one Rad-Zone, except for {inhabitants.scoured} areas."
    if inhabitants.lost_technology:
        yield t"{LOCK_EMOJI} **Lost technology** They still have {inhabitants.lost_technology}."
    yield format_subtext(inhabitant_tables.species.format_citation(species))
