"""The map screen and its controls."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Self

from bot.core.context import Context, Response
from bot.core.control_arguments import CompositeArgument
from bot.core.controls import StalenessPolicy, control_handler
from bot.core.screens import build_screen_additions
from bot.ui import (
    LOCK_LEGEND,
    MAX_SELECT_OPTIONS,
    NEW_ROW,
    PRIMARY,
    SECONDARY,
    SEPARATOR,
    Accent,
    ImageSpec,
    PrivateScreen,
    PublicScreen,
    ScreenPart,
    SelectOption,
    Text,
    format_count,
    format_events,
    format_omitted_count,
    format_subtext,
    join_markdown,
    join_with_dots,
    mark_if_hidden,
    truncate_text,
)
from cogs.sector.formatting import format_chart, format_faction_name, format_world_line, get_quality_name
from cogs.sector.images import draw_map
from rules.campaign.engine import run_scene
from rules.crew import Role
from rules.errors import UserError
from rules.game import Game
from rules.models import Campaign
from rules.name_resolver import resolve_entity
from rules.pagination import Page
from rules.sector import map_editor
from rules.sector.charts import get_worst_chart
from rules.sector.projections import MapLink, MapSystem, StarMapProjection, crop_to_focus, project_star_map
from rules.sector.routes import find_route
from rules.sector.waypoints import Waypoint, get_visible_system_names
from rules.warp.departure import build_trip
from rules.warp.models import MAX_VOYAGE_DAYS
from rules.worlds.models import StarSystem
from rules.worlds.travel import require_ship_idle
from rules.worlds.tree import get_root_node
from rules.worlds.visibility import reveal_for_posting

SYSTEM_PAGE_SIZE, MAX_WORLDS_LISTED = 25, 8
CLOSE_UP_THRESHOLD = 12  # a map of more systems is unreadable on a phone without a close-up


@dataclass(frozen=True)
class _MapPage(CompositeArgument):
    separator = ":"

    focus_id: str
    page_index: int


@dataclass(frozen=True)
class _SystemPair(CompositeArgument):
    origin_id: str
    destination_id: str


@dataclass(frozen=True)
class _RevealScope(CompositeArgument):
    """The systems to reveal, encoded as `system_id` with the suffix "+" if `with_neighbours` is true."""

    system_id: str
    with_neighbours: bool = False

    def __str__(self) -> str:
        return self.system_id + "+" * self.with_neighbours

    @classmethod
    def from_string(cls, text: str) -> Self:
        return cls(text.removesuffix("+"), text.endswith("+"))


def build_map_screen(
    game: Game,
    focus: str = "",
    *header: ScreenPart,
    page_index: int | None = None,
    plotted_route: Sequence[str] = (),
    zoomed: bool = False,
) -> PrivateScreen:
    projection, campaign = project_star_map(game, focus, gm=game.is_gm, plotted_route=plotted_route), game.campaign
    if not projection.stars:
        gm_hint = "/sector generate charts a whole sub-sector, and /explore system rolls one system."
        return PrivateScreen(
            t"## The sub-sector", gm_hint if game.is_gm else "No system has been revealed yet.", accent=Accent.VOID
        )
    star = projection.stars.get(projection.focus)
    is_large = bool(star) and len(projection.stars) > CLOSE_UP_THRESHOLD
    is_ship_elsewhere = bool(star) and projection.ship_system_id not in ("", projection.focus)
    has_revealed_systems = any(not system.hidden for system in projection.stars.values())
    zoom_control, zoom_label = (_show_whole_map, "Whole map") if zoomed else (_focus_system, "Close up")
    return PrivateScreen(
        header,
        _build_map_body(game, projection, page_index, zoomed=zoomed and is_large),
        zoom_control.build_button(campaign, zoom_label, projection.focus) if is_large else None,
        _show_route.build_button(campaign, "Route from the ship", star.id) if star and is_ship_elsewhere else None,
        build_screen_additions(game, Waypoint(id=star.id))
        if star and is_ship_elsewhere and not projection.voyage
        else None,
        _post_map.build_button(
            campaign,
            "Post to channel",
            projection.focus,
            style=PRIMARY if has_revealed_systems and not is_ship_elsewhere else SECONDARY,
        )
        if game.role >= Role.EXPLORER
        else None,
        NEW_ROW,
        _build_gm_buttons(game, projection, star) if star and game.is_gm else None,
        _build_secret_link_select(game, projection) if game.is_gm else None,
        accent=Accent.SECRET if game.is_gm else Accent.VOID,
    )


def _build_map_body(
    game: Game, star_map: StarMapProjection, page_index: int | None, *, zoomed: bool = False
) -> Iterator[ScreenPart]:
    stars = sorted(star_map.stars.values(), key=lambda star: star.name.casefold())
    selected_system = star_map.stars.get(star_map.focus or star_map.ship_system_id)
    if page_index is None:
        page_index = stars.index(selected_system) // SYSTEM_PAGE_SIZE if selected_system else 0
    system_page = Page.from_items(stars, page_index, SYSTEM_PAGE_SIZE)
    linked_pairs = {frozenset((star.id, link.to)) for star in stars for link in star.links}
    count_text = f"{format_count(len(stars), 'system')}, {format_count(len(linked_pairs), 'link')}"
    if star_map.voyage:
        ship_text = f"The ship is in the warp: {star_map.voyage}."
    elif star_map.ship_system_id:
        ship_text = f"The ship is in {star_map.ship_system_name}."
    else:
        ship_text = "The ship is in no charted system."
    yield t"## The sub-sector"
    yield ship_text
    yield format_subtext(count_text + ". There are more: name one with /sector map system:" * star_map.is_truncated)
    drawn_map = crop_to_focus(star_map) if zoomed else star_map
    names = ", ".join(star.name for star in stars if star.id in drawn_map.stars)
    yield ImageSpec(
        partial(draw_map, drawn_map), f"{'Part of a' if zoomed else 'A'} star map of {count_text}. {ship_text} {names}"
    )
    if selected_system:
        yield _format_system_details(selected_system)
    yield SEPARATOR
    system_options = [
        SelectOption(star.id, mark_if_hidden(star.name, star.hidden), _format_system_summary(star))
        for star in system_page.items
    ]
    yield _focus_system.build_select(game.campaign, "Look at a system…", system_options)
    exits = {
        link.to: SelectOption(link.to, link.name, f"{format_count(link.days, 'day')} from {star.name}")
        for star in stars
        for link in star.links
        if link.leaves_map
    }
    yield _focus_system.build_select(game.campaign, "Beyond this map…", [*exits.values()][:SYSTEM_PAGE_SIZE], "beyond")
    yield _show_map_page.build_pager(
        game.campaign, system_page, lambda index: _MapPage(star_map.focus or stars[0].id, index)
    )
    yield NEW_ROW


def _format_system_summary(star: MapSystem) -> str:
    notes = [
        *(faction.name for faction in star.factions),
        format_count(len(star.colonies), "colony", "colonies") * bool(star.colonies),
    ]
    links = ", ".join(f"{link.name} {link.days}d" for link in star.links) or "No links"
    return truncate_text(join_with_dots(*notes, links), 100)


def _format_link(link: MapLink) -> Text:
    quality = get_quality_name(link.quality) * (link.quality != "ordinary")
    terms = [mark_if_hidden(link.name, link.hidden), format_count(link.days, "day"), quality, format_chart(link.chart)]
    return t"- {join_markdown(' · ', terms)}"


def _format_system_details(star: MapSystem) -> Iterator[ScreenPart]:
    yield t"### {mark_if_hidden(star.name, star.hidden)}"
    if star.factions:
        yield f"Held by {', '.join(format_faction_name(faction.badge, faction.name) for faction in star.factions)}"
    yield [format_world_line(named_world) for named_world in star.worlds[:MAX_WORLDS_LISTED]]
    yield format_omitted_count(len(star.worlds) - MAX_WORLDS_LISTED, ", in /sector world")
    if star.colonies:
        names = (mark_if_hidden(colony.name, colony.hidden) + " (a rival's)" * colony.rival for colony in star.colonies)
        yield truncate_text(f"Colonies: {', '.join(names)}", 400)
    yield [_format_link(link) for link in star.links] or "No links are known."
    if star.hidden or any(link.hidden for link in star.links):
        yield format_subtext(LOCK_LEGEND)


def _build_gm_buttons(game: Game, star_map: StarMapProjection, star: MapSystem) -> Iterator[ScreenPart]:
    if star.hidden:
        yield _reveal_systems.build_button(game.campaign, "Reveal", _RevealScope(star.id))
    neighbour_ids = [link.to for link in star.links]
    if set(neighbour_ids) - get_visible_system_names(game, neighbour_ids, gm=False).keys():
        yield _reveal_systems.build_button(
            game.campaign, "Reveal with its neighbours", _RevealScope(star.id, with_neighbours=True)
        )
    if star_map.ship_system_id != star.id and not star_map.voyage:
        yield _move_ship_to_system.build_button(
            game.campaign, "Put the ship here", star.id, style=SECONDARY if star_map.ship_system_id else PRIMARY
        )


def _build_secret_link_select(game: Game, star_map: StarMapProjection) -> ScreenPart:
    """Return a select menu of the secret links whose ends are both revealed, those of the focused system first."""
    options_by_pair: dict[frozenset[str], SelectOption] = {}
    for star in sorted(star_map.stars.values(), key=lambda star: star.id != star_map.focus):
        for link in star.links:
            if link.revealable:
                value, label = str(_SystemPair(star.id, link.to)), f"{star.name} to {link.name}"
                option = SelectOption(value, label, format_count(link.days, "day"))
                options_by_pair.setdefault(frozenset((star.id, link.to)), option)
    options = [*options_by_pair.values()][:MAX_SELECT_OPTIONS]
    return _reveal_links.build_select(game.campaign, "Reveal secret links…", options, max_values=len(options))


@control_handler("sector.reveal_links", Campaign, Role.GM, StalenessPolicy.BROWSE)
def _reveal_links(ctx: Context, campaign: Campaign, encoded_pairs: list[str]) -> Response:
    game, pairs = ctx.game, [_SystemPair.from_string(text) for text in encoded_pairs]
    for pair in pairs:
        map_editor.reveal_link(game, pair.origin_id, pair.destination_id)
    ctx.journal_title = "Links revealed on the map"
    focus_id = pairs[0].origin_id if pairs else ""
    return build_map_screen(game, focus_id, format_events(game, game.events, include_secrets=True, limit=5), SEPARATOR)


@control_handler("sector.look", Campaign, Role.ANYONE, StalenessPolicy.BROWSE)
def _focus_system(ctx: Context, campaign: Campaign, system_id: str) -> Response:
    return build_map_screen(ctx.game, system_id, zoomed=True)


@control_handler("sector.whole", Campaign, Role.ANYONE, StalenessPolicy.BROWSE)
def _show_whole_map(ctx: Context, campaign: Campaign, focus_id: str) -> Response:
    return build_map_screen(ctx.game, focus_id)


@control_handler("sector.map_page", Campaign, Role.ANYONE, StalenessPolicy.BROWSE)
def _show_map_page(ctx: Context, campaign: Campaign, target: _MapPage) -> Response:
    return build_map_screen(ctx.game, target.focus_id, page_index=target.page_index)


@control_handler("sector.post", Campaign, Role.EXPLORER, StalenessPolicy.BROWSE)
def _post_map(ctx: Context, campaign: Campaign, focus_id: str) -> Response:
    projection = project_star_map(ctx.game, focus_id, gm=False)
    if not projection.stars:
        raise UserError("Players know of no system yet. Look at one on the map, and press Reveal.")
    return PublicScreen(_build_map_body(ctx.game, projection, None), accent=Accent.VOID)


@control_handler("sector.plot", Campaign, Role.ANYONE, StalenessPolicy.BROWSE)
def _show_route(ctx: Context, campaign: Campaign, system_id: str) -> Response:
    game, destination = ctx.game, resolve_entity(ctx.game, StarSystem, system_id)
    origin_id = game.surroundings.system
    if origin_id in ("", destination.id):
        raise UserError("The ship has moved since this was drawn. Open /sector map again.")
    public_route = find_route(game, origin_id, destination.id, gm=False)
    if not (route := public_route or (game.is_gm and find_route(game, origin_id, destination.id, gm=True))):
        raise UserError(f"No known route reaches {destination.name} from the ship within {MAX_VOYAGE_DAYS} days.")
    names = get_visible_system_names(game, route.systems, gm=game.is_gm)
    route_text = truncate_text(" → ".join(names.get(key, "Here") for key in route.systems), 600)
    title = mark_if_hidden(f"{format_count(route.days, 'day')} if nothing delays the ship", not public_route)
    return build_map_screen(
        game,
        destination.id,
        t"**{title}** · {join_with_dots(get_quality_name(route.quality), format_chart(get_worst_chart(route.links)))}",
        route_text,
        SEPARATOR,
        plotted_route=route.systems,
    )


@control_handler("sector.reveal", Campaign, Role.GM, StalenessPolicy.BROWSE)
def _reveal_systems(ctx: Context, campaign: Campaign, scope: _RevealScope) -> Response:
    game, system_id = ctx.game, scope.system_id
    star = project_star_map(game, system_id, gm=True).stars.get(system_id)
    system_ids = [system_id, *(link.to for link in (star.links if star and scope.with_neighbours else ()))]
    game.entities.prefetch_keys((StarSystem.kind, key) for key in system_ids)
    for key in system_ids:
        reveal_for_posting(game, get_root_node(game.entities.require(StarSystem, key)))
    ctx.journal_title = "Revealed on the map"
    return build_map_screen(game, system_id)


@control_handler("sector.put_ship", Campaign, Role.GM, StalenessPolicy.BROWSE)
def _move_ship_to_system(ctx: Context, campaign: Campaign, system_id: str) -> Response:
    game = ctx.game
    system = game.entities.require(StarSystem, system_id)
    require_ship_idle(game)
    if game.surroundings.system != system.id:
        scene = run_scene(game, "The GM moves the ship", *build_trip(game, system, None))
        if game.surroundings.system == system.id:
            scene.title = ctx.journal_title = f"The ship is in {system.name}"
    return build_map_screen(game, system.id)
