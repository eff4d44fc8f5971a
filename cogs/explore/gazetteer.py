"""Gazetteer chapters for systems, lone planets and creatures, built from the same pages as their screens."""

from collections.abc import Callable, Iterator
from functools import partial

from bot.export.document import Block, DocumentSection, Figure, Paragraph, PropertyValue, Span
from bot.export.gazetteer import document_chapter
from bot.export.screen_blocks import convert_to_blocks
from bot.shared.stat_block_document import build_profile_block
from cogs.explore import creature_pages, page_views
from cogs.explore.formatting import format_part_summary, format_part_title
from cogs.explore.images import build_place_image, build_surface_image, build_system_image
from cogs.explore.views import list_breadcrumbs
from rules.game import Game
from rules.surface.projections import is_mapped, project_surface
from rules.worlds import records, repository, tables
from rules.worlds.models import ROCKY_KINDS, Deposit, LoneCreature, LonePlanet, StarSystem, WorldEntity
from rules.worlds.projections import (
    CreatureProjection,
    DepositProjection,
    InhabitantsProjection,
    PirateFleetProjection,
    PlaceProjection,
    StarSystemProjection,
    SystemFeatureProjection,
    TerritoryProjection,
    WorldPartProjection,
)
from rules.worlds.tree import SolarZone, WorldNode, get_root_node

_SECTION_KINDS: dict[type, str] = {
    StarSystemProjection: "system", SystemFeatureProjection: "feature", PirateFleetProjection: "pirates",
    PlaceProjection: "element", TerritoryProjection: "territory", DepositProjection: "deposit",
    CreatureProjection: "species", InhabitantsProjection: "inhabitants",
}  # fmt: skip


def get_section_id(node: WorldNode) -> str:
    """Return the id of the section of `node`: a system's id, or the reference of any other part."""
    return node.entity.id if isinstance(node.part, StarSystem) else node.ref


def _build_entity_sections(game: Game, entity: WorldEntity, secrets: bool) -> Iterator[DocumentSection]:
    for node in get_root_node(entity).iter_subtree():
        if (secrets or node.is_revealed) and _has_own_section(node, secrets):
            projection, ancestors = node.build_projection(gm=secrets), _list_ancestors(node)
            is_world = (
                isinstance(projection, PlaceProjection) and tables.load_system_tables().kinds[projection.kind].solid
            )
            yield DocumentSection(
                get_section_id(node),
                "world" if is_world else _SECTION_KINDS[type(projection)],
                format_part_title(projection),
                _iter_node_blocks(game, node, projection, secrets),
                parent_id=get_section_id(ancestors[-1]) if ancestors else "",
                is_secret=not node.is_revealed,
                properties=_build_properties(node, projection),
                build_record=_get_record_builder(projection),
            )


def _has_own_section(node: WorldNode, secrets: bool) -> bool:
    """Return whether `node` needs a section. Zones and deposits are covered by their parent's section.

    The exception is identified ruins in the GM's export, whose section says what the explorers were told.
    """
    if isinstance(node.part, Deposit):
        return secrets and bool(node.part.believed)
    return not isinstance(node.part, SolarZone)


def _list_ancestors(node: WorldNode) -> list[WorldNode]:
    return [ancestor for ancestor in node.get_path()[:-1] if not isinstance(ancestor.part, SolarZone)]


def _get_record_builder(projection: WorldPartProjection) -> Callable[[], records.WorldRecord] | None:
    match projection:
        case StarSystemProjection():
            return partial(records.serialize_system, projection)
        case PlaceProjection():
            return partial(records.serialize_planet, projection)
        case CreatureProjection():
            return partial(records.serialize_creature, projection)
    return None


def _build_properties(node: WorldNode, projection: WorldPartProjection) -> dict[str, PropertyValue]:
    properties: dict[str, PropertyValue] = {"summary": format_part_summary(projection)}
    if node.system and node.parent:
        properties["system"] = Span(node.system.name, target_id=node.system.id)
    if isinstance(projection, PlaceProjection):
        planet_tables = tables.load_planet_tables()
        properties |= {"zone": tables.load_system_tables().zones[projection.zone].name, "surveyed": projection.surveyed}
        if projection.climate and projection.habitability:
            properties["climate"] = planet_tables.climates[projection.climate].name
            properties["habitability"] = planet_tables.habitabilities[projection.habitability].name
    return properties


def _iter_node_blocks(game: Game, node: WorldNode, projection: WorldPartProjection, secrets: bool) -> Iterator[Block]:
    breadcrumbs = [
        Span(name, target_id=get_section_id(ancestor) if ancestor is not node else "")
        for name, ancestor in zip(list_breadcrumbs(node), node.get_path(), strict=False)
    ]
    if breadcrumbs:
        yield Paragraph(tuple(span for crumb in breadcrumbs for span in (Span(" › "), crumb))[1:], "note")
    if isinstance(projection, StarSystemProjection):
        yield Figure(build_system_image(projection), "chart")
    elif isinstance(projection, PlaceProjection) and projection.body:
        yield Figure(build_place_image(projection), "portrait")
    yield from convert_to_blocks(page_views.format_notes(projection))
    if isinstance(projection, CreatureProjection):
        yield from convert_to_blocks(creature_pages.format_creature_description(projection))
        if projection.profile:
            yield build_profile_block(projection.profile)
        yield from convert_to_blocks(creature_pages.format_creature_footnotes(projection))
        return
    children = page_views.list_children(projection)
    if isinstance(projection, StarSystemProjection):
        children.sort(key=lambda child: tables.ZONES.index(child.zone) if isinstance(child, PlaceProjection) else -1)
    links = [(format_part_title(child), f"{node.entity.id}.{child.id}") for child in children]
    yield from convert_to_blocks(page_views.build_page_body(projection), links=links)
    if isinstance(projection, PlaceProjection) and projection.territories:
        assert isinstance(node.entity, StarSystem | LonePlanet)
        world = repository.PlaceLocation(node.entity, node.get_place())
        if world.place.kind in ROCKY_KINDS and (secrets or is_mapped(world)):
            yield Figure(build_surface_image(project_surface(game, world, gm=secrets)), "surface map")


_SYSTEM_CHAPTER = document_chapter(StarSystem, "Star systems", 40)(_build_entity_sections)
_PLANET_CHAPTER = document_chapter(LonePlanet, "Other planets", 41)(_build_entity_sections)
_CREATURE_CHAPTER = document_chapter(LoneCreature, "Other creatures", 42)(_build_entity_sections)
