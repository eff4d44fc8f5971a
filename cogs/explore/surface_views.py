"""The screens of a world's surface map, and the button on a world's screen that opens it."""

from collections import Counter
from collections.abc import Iterator

from bot.core.context import Context, Response
from bot.core.controls import StalenessPolicy, control_handler
from bot.core.screens import rebuild_live_screen, screen_addition
from bot.ui import (
    LOCK_EMOJI,
    MAX_SELECT_OPTIONS,
    Accent,
    PrivateScreen,
    PublicScreen,
    ScreenPart,
    SelectOption,
    Text,
    format_omitted_count,
    format_subtext,
    join_with_dots,
    truncate_text,
)
from cogs.explore.images import build_surface_image
from cogs.explore.images.descriptions import list_visual_traits
from cogs.explore.images.maps import MARKER_NAMES
from rules.crew import Role
from rules.errors import UserError
from rules.formatting import format_count
from rules.game import Game
from rules.models import Campaign
from rules.surface.geography import get_compass_point
from rules.surface.projections import MapMarker, MapRegion, SurfaceMap, is_mapped, project_surface, require_map
from rules.worlds import repository, tables
from rules.worlds.models import WorldPartSummary
from rules.worlds.repository import PlaceLocation

MAP_PART_SUFFIX = "/map"  # distinguishes the live message of a world's map from that of its page
_MAX_REGION_TEXT_LENGTH = 2600  # of all the lines of one map
_MAX_LIST_LENGTH = 700  # of one line of a region's details


def _join_counted(names: list[str]) -> str:
    text = ", ".join(name if count == 1 else f"{name} ×{count}" for name, count in Counter(names).items())
    return truncate_text(text, _MAX_LIST_LENGTH)


def _format_marker(marker: MapMarker) -> str:
    is_deposit = marker.kind in tables.load_resource_tables().types
    name = marker.name if is_deposit else f"{marker.name} ({MARKER_NAMES[marker.kind].lower()})"
    return f"{LOCK_EMOJI} {name}" if marker.hidden else name


def get_terrain_name(region: MapRegion) -> str:
    """Return the name of the terrain of `region`."""
    return (
        tables.load_environment_tables().terrains[region.territory.terrain].name if region.territory else "Open country"
    )


def format_region_details(surface: SurfaceMap, region: MapRegion) -> Iterator[Text]:
    """Yield a line each for the traits, landmarks and markers of `region`."""
    environment_tables, territory = tables.load_environment_tables(), region.territory
    if territory and territory.traits:
        yield t"**Traits** {_join_counted([environment_tables.traits[trait].name for trait in territory.traits])}"
    if territory and territory.landmarks:
        names = [environment_tables.landmarks[landmark].name for landmark in territory.landmarks]
        yield t"**Landmarks** {_join_counted(names)}"
    if markers := surface.list_markers(region.slot):
        yield t"**Found here** {_join_counted([_format_marker(marker) for marker in markers])}"


def _format_region_lines(surface: SurfaceMap) -> Iterator[Text | None]:
    """Yield a line for each region that has a territory, a marker or the team, as far as they fit."""
    regions = [
        region
        for region in sorted(surface.regions.values(), key=lambda region: not region.territory)
        if region.territory or surface.list_markers(region.slot) or region.slot == surface.team_slot
    ]
    text_length = 0
    for index, region in enumerate(regions):
        contents = ["the team"] * (region.slot == surface.team_slot)
        contents += map(_format_marker, surface.list_markers(region.slot))
        details = join_with_dots(get_terrain_name(region), get_compass_point(region.position), _join_counted(contents))
        if (text_length := text_length + len(region.name) + len(details) + 12) > _MAX_REGION_TEXT_LENGTH:
            yield format_omitted_count(len(regions) - index, ": choose a region below")
            return
        lock = f"{LOCK_EMOJI} " * bool(region.territory and region.territory.hidden)
        yield t"{lock}**{region.name}** · {details}"
    if not surface.place.territories:
        yield format_subtext("No territory is known here. The zones are open country that a trek can cross.")


def _build_map_parts(game: Game, surface: SurfaceMap, *, gm: bool) -> list[ScreenPart]:
    regions = sorted(surface.regions.values(), key=lambda region: not region.territory)[:MAX_SELECT_OPTIONS]
    options = [
        SelectOption(f"{surface.ref}/{region.slot}", region.name, get_terrain_name(region)) for region in regions
    ]
    islands_text = format_count(surface.place.islands, "small island") * bool(surface.place.islands)
    route_text = " → ".join(surface.regions[slot].name for slot in surface.trail[-6:])
    return [
        t"## Surface of {surface.place.name}",
        format_subtext(join_with_dots(*list_visual_traits(surface.place), islands_text)),
        build_surface_image(surface),
        list(_format_region_lines(surface)),
        format_subtext(f"Latest route: {route_text}") if len(surface.trail) > 1 else None,
        (_show_gm_region if gm else _show_region).build_select(game.campaign, "Details of a region…", options),
    ]


def build_map_screen(game: Game, world: PlaceLocation) -> PublicScreen:
    """Return the players' live map of `world`, as a new message. Raises UserError if they have none."""
    require_map(game, world, gm=False)
    screen = rebuild_live_screen(game, (WorldPartSummary.kind, world.ref + MAP_PART_SUFFIX))
    assert screen
    screen.force_new_message = True
    return screen


def build_map_post(game: Game, part_id: str) -> PublicScreen | None:
    """Return the live map for `part_id`, a world's reference plus `MAP_PART_SUFFIX`; None if players have none."""
    world = repository.resolve_ref(game, part_id.removesuffix(MAP_PART_SUFFIX))
    if not (world and is_mapped(world)):
        return None
    screen = PublicScreen(
        _build_map_parts(game, project_surface(game, world, gm=False), gm=False),
        _show_gm_map.build_button(game.campaign, "GM", world.ref, emoji=LOCK_EMOJI),
        accent=Accent.VOID,
    )
    screen.live_entity = WorldPartSummary(id=part_id, name="", revealed=True)
    return screen


def build_gm_map_screen(game: Game, world: PlaceLocation) -> PrivateScreen:
    """Return the map of `world` with its secrets."""
    return PrivateScreen(
        _build_map_parts(game, project_surface(game, world, gm=True), gm=True),
        format_subtext(
            f"{LOCK_EMOJI} is hidden from the players. On the map, it has a violet ring or a crossed-out eye."
        ),
        accent=Accent.SECRET,
        force_new_message=True,
    )


def _require_world(game: Game, ref: str) -> PlaceLocation:
    world = repository.resolve_ref(game, ref)
    if not (world and (game.is_gm or world.place.revealed)):
        raise UserError("That world is no longer charted.")
    return world


def _build_region_screen(game: Game, region_ref: str, *, gm: bool) -> PrivateScreen:
    world_ref, _, slot_text = region_ref.partition("/")
    surface = project_surface(game, _require_world(game, world_ref), gm=gm)
    if not (region := next((region for region in surface.regions.values() if str(region.slot) == slot_text), None)):
        raise UserError("That region is no longer on the map.")
    trait_rows = tables.load_environment_tables().traits
    traits = [trait_rows[trait] for trait in dict.fromkeys(region.territory.traits if region.territory else ())]
    return PrivateScreen(
        t"## {region.name}",
        format_subtext(
            f"{get_terrain_name(region)} in the {get_compass_point(region.position)} of {surface.place.name}"
        ),
        list(format_region_details(surface, region)) or "Nothing has been found here.",
        [format_subtext(f"{trait.name}: {trait.summary}") for trait in traits],
        force_new_message=True,
    )


@control_handler("surface.region", Campaign, Role.ANYONE, StalenessPolicy.BROWSE)
def _show_region(ctx: Context, _: Campaign, region_ref: str) -> Response:
    return _build_region_screen(ctx.game, region_ref, gm=False)


@control_handler("surface.gm_region", Campaign, Role.GM, StalenessPolicy.BROWSE)
def _show_gm_region(ctx: Context, _: Campaign, region_ref: str) -> Response:
    return _build_region_screen(ctx.game, region_ref, gm=True)


@control_handler("surface.gm_map", Campaign, Role.GM, StalenessPolicy.BROWSE)
def _show_gm_map(ctx: Context, _: Campaign, world_ref: str) -> Response:
    return build_gm_map_screen(ctx.game, _require_world(ctx.game, world_ref))


@control_handler("surface.map", Campaign, Role.ANYONE, StalenessPolicy.BROWSE)
def _show_map(ctx: Context, _: Campaign, world_ref: str) -> Response:
    return build_map_screen(ctx.game, _require_world(ctx.game, world_ref))


@screen_addition(WorldPartSummary, order=70)
def _build_map_button(game: Game, world: WorldPartSummary) -> ScreenPart:
    if not (repository.is_ready_to_land(game, world.id) and is_mapped(repository.resolve_ref(game, world.id))):
        return None
    return _show_map.build_button(game.campaign, "Surface map", world.id)
