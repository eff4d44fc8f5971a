"""Screens for browsing a world entity: the GM's private version, the players' version and the public post."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import batched
from typing import Final, Literal, Self

from bot.core.context import Context, Response
from bot.core.control_arguments import CompositeArgument
from bot.core.controls import StalenessPolicy, control_handler
from bot.core.screens import build_live_screen, build_screen_additions, gm_screen, part_screen, public_screen
from bot.ui import (
    LOCK_EMOJI,
    LOCK_LEGEND,
    MAX_SELECT_OPTIONS,
    NEW_ROW,
    PRIMARY,
    SEPARATOR,
    Accent,
    Button,
    PrivateScreen,
    PublicScreen,
    ScreenPart,
    SelectOption,
    format_subtext,
)
from bot.ui.components import Screen, sort_parts_by_type
from cogs.explore import formatting, page_views
from cogs.explore.node_buttons import build_node_buttons
from cogs.explore.surface_views import MAP_PART_SUFFIX, build_map_post
from rules.crew import Role
from rules.errors import UserError
from rules.game import Game
from rules.worlds import tables, visibility
from rules.worlds.models import LoneCreature, LonePlanet, PirateFleet, Place, StarSystem, WorldEntity, WorldPartSummary
from rules.worlds.pirates import build_pirate_flagship
from rules.worlds.projections import WorldPartProjection
from rules.worlds.tree import WorldNode, find_node, get_root_node

type Audience = Literal["g", "p"]
GM_AUDIENCE: Final = "g"
PLAYER_AUDIENCE: Final = "p"
MAX_SELECT_MENUS = 6
NOT_FOUND_MESSAGE = "That is no longer available. /explore list shows what you can open."
_UNSCANNED_HINT = "Until it is scanned, posting it tells the players only its name and what you have revealed."


@dataclass(frozen=True)
class NodeView(CompositeArgument):
    """A part and the audience whose projection to show, encoded without a separator.

    In a select menu, `part_id` holds the menu's index, and the selection identifies the part.
    """

    audience: Audience
    part_id: str

    def __str__(self) -> str:
        return self.audience + self.part_id

    @classmethod
    def from_string(cls, text: str) -> Self:
        return super().from_string(text[:1] + cls.separator + text[1:])


def require_visible_node(ctx: Context, entity: WorldEntity, part_id: str) -> WorldNode:
    """Return the node `part_id` of `entity`. Raises UserError if it is missing or hidden from the current user."""
    node = find_node(entity, part_id)
    if node is None or not (ctx.game.is_gm or node.is_revealed):
        raise UserError(NOT_FOUND_MESSAGE)
    return node


def build_private_node_screen(game: Game, node: WorldNode, *header: ScreenPart) -> PrivateScreen:
    return build_gm_node_screen(game, node, *header) if game.is_gm else _build_player_node_screen(game, node, *header)


def build_screen_within_limits[S: Screen](
    node: WorldNode, projection: WorldPartProjection, audience: Audience, build_screen: Callable[[ScreenPart], S]
) -> S:
    """Return `build_screen` applied to the page of `node`.

    If that exceeds the message limits, the notes are truncated and a button opens them in full.
    """
    full_screen = build_screen(page_views.build_page(projection, list_breadcrumbs(node)))
    if full_screen.is_within_text_limit:
        return full_screen
    read_more_button = _show_full_notes.build_button(node.entity, "Read more", NodeView(audience, node.id))
    return build_screen(page_views.build_page(projection, list_breadcrumbs(node), read_more_button))


def build_gm_node_screen(game: Game, node: WorldNode, *header: ScreenPart) -> PrivateScreen:
    projection, entity = node.build_projection(gm=True), node.entity

    def build_screen(page: ScreenPart) -> PrivateScreen:
        return PrivateScreen(
            header,
            page,
            _format_pirate_flagship(game, node.part) if isinstance(node.part, PirateFleet) else None,
            SEPARATOR,
            _format_ship_location(game, node, gm=True),
            format_subtext(LOCK_LEGEND) if _has_hidden_children(projection) else None,
            format_subtext(_UNSCANNED_HINT) if isinstance(node.part, StarSystem) and not node.part.scanned else None,
            format_subtext(f"Seed: {entity.seed}") if entity.seed and not node.parent else None,
            _build_child_selects(node, projection, GM_AUDIENCE),
            _set_node_visibility.build_select(entity, "What players know", _build_visibility_options(node), node.id),
            _build_back_button(node, GM_AUDIENCE),
            _post_to_channel.build_button(entity, "Post to channel", node.id, style=PRIMARY),
            show_node.build_button(entity, "Players' view", NodeView(PLAYER_AUDIENCE, node.id))
            if node.is_revealed
            else None,
            build_node_buttons(game, node, "edit"),
            NEW_ROW,
            build_node_buttons(game, node, "travel"),
            _collect_feature_additions(game, node),
            accent=Accent.SECRET,
        )

    return build_screen_within_limits(node, projection, GM_AUDIENCE, build_screen)


def _build_player_node_screen(game: Game, node: WorldNode, *header: ScreenPart) -> PrivateScreen:
    projection, entity = node.build_projection(gm=False), node.entity

    def build_screen(page: ScreenPart) -> PrivateScreen:
        return PrivateScreen(
            header,
            page,
            SEPARATOR,
            _format_ship_location(game, node, gm=False),
            _build_child_selects(node, projection, PLAYER_AUDIENCE),
            _build_back_button(node, PLAYER_AUDIENCE),
            _post_to_channel.build_button(entity, "Post to channel", node.id, style=PRIMARY)
            if game.role >= Role.EXPLORER
            else None,
            show_node.build_button(entity, "GM's view", NodeView(GM_AUDIENCE, node.id)) if game.is_gm else None,
            build_node_buttons(game, node, "travel"),
            _collect_feature_additions(game, node),
            accent=Accent.VOID,
        )

    return build_screen_within_limits(node, projection, PLAYER_AUDIENCE, build_screen)


def build_node_post(game: Game, node: WorldNode) -> PublicScreen:
    """Return a new public message for `node`, as a live screen. Raises UserError if `node` is secret."""
    screen = _build_part_post(game, node.ref) if node.parent else build_live_screen(game, node.entity)
    if screen is None:
        raise UserError("The explorers know nothing of that.")
    screen.force_new_message = True
    return screen


@part_screen(WorldPartSummary)
def _build_part_post(game: Game, ref: str) -> PublicScreen | None:
    if ref.endswith(MAP_PART_SUFFIX):
        return build_map_post(game, ref)
    entity_id, _, part_id = ref.partition(".")
    entity = game.entities.get(StarSystem, entity_id) or game.entities.get(LonePlanet, entity_id)
    if not (entity and (node := find_node(entity, part_id)) and node.is_revealed):
        return None
    screen = _build_public_node_screen(game, node)
    screen.live_entity = WorldPartSummary(id=ref, name="", revealed=True)
    return screen


def _build_public_node_screen(game: Game, node: WorldNode) -> PublicScreen:
    projection = node.build_projection(gm=False)
    footer = [_collect_feature_additions(game, node), *_build_child_selects(node, projection, PLAYER_AUDIENCE)]
    return build_screen_within_limits(
        node, projection, PLAYER_AUDIENCE, lambda page: PublicScreen(page, footer, accent=Accent.VOID)
    )


def _build_public_root_screen(game: Game, entity: WorldEntity) -> PublicScreen:
    return _build_public_node_screen(game, get_root_node(entity))


def _build_gm_root_screen(game: Game, entity: WorldEntity) -> PrivateScreen:
    return build_gm_node_screen(game, get_root_node(entity))


_SYSTEM_SCREEN = public_screen(StarSystem)(_build_public_root_screen)
_SYSTEM_GM_SCREEN = gm_screen(StarSystem)(_build_gm_root_screen)
_PLANET_SCREEN = public_screen(LonePlanet)(_build_public_root_screen)
_PLANET_GM_SCREEN = gm_screen(LonePlanet)(_build_gm_root_screen)
_CREATURE_SCREEN = public_screen(LoneCreature)(_build_public_root_screen)
_CREATURE_GM_SCREEN = gm_screen(LoneCreature)(_build_gm_root_screen)


def list_breadcrumbs(node: WorldNode) -> list[str]:
    """Return the names of the ancestors of `node`, which are always revealed if `node` is."""
    if isinstance(node.entity, LonePlanet) and not node.parent:
        return [tables.load_system_tables().zones[node.entity.world.zone].name]
    return [ancestor.name for ancestor in node.get_path()[:-1]]


def _format_ship_location(game: Game, node: WorldNode, *, gm: bool) -> ScreenPart:
    """Return a line with the ship's location. For private screens only: in a public post it would go stale."""
    surroundings, system = game.surroundings, node.part
    if surroundings.system != node.entity.id:
        return None
    if not isinstance(system, StarSystem):
        return t"**The ship is here.**" if surroundings.place == node.id else None
    if (place := system.find_place(surroundings.place)) and (gm or place.revealed):
        return t"**The ship is at {place.name}.**"
    return t"**The ship is in the {tables.load_system_tables().zones[surroundings.zone].name}.**"


def _collect_feature_additions(game: Game, node: WorldNode) -> ScreenPart:
    """Return what other features add to the screen of `node`.

    Additions to a root are registered by entity type, and additions to any part by `WorldPartSummary`, whose id is the
    part's reference.
    """
    summary = WorldPartSummary(id=node.ref, name="", revealed=node.is_revealed)
    return sort_parts_by_type(
        None if node.parent else build_screen_additions(game, node.entity),
        None if isinstance(node.part, StarSystem) else build_screen_additions(game, summary),
    )


def _format_pirate_flagship(game: Game, pirates: PirateFleet) -> ScreenPart:
    if ship := build_pirate_flagship(pirates, game.campaign.enabled_books):
        weapons = ", ".join(weapon.name for weapon in ship.weapons)
        return t"{LOCK_EMOJI} **Flagship** {ship.hull.name}, crew rating {ship.crew_rating}, with {weapons}."
    return None


def _has_hidden_children(projection: WorldPartProjection) -> bool:
    return not projection.hidden and any(child.hidden for child in page_views.list_children(projection))


def _build_child_selects(node: WorldNode, projection: WorldPartProjection, audience: Audience) -> Iterator[ScreenPart]:
    children = page_views.list_children(projection)
    if isinstance(node.part, StarSystem) and (audience == GM_AUDIENCE or node.part.scanned):
        zones = node.list_children()[-len(tables.ZONES) :]
        children = [zone.build_projection(gm=audience == GM_AUDIENCE) for zone in zones] + children
    batches = list(batched(children, MAX_SELECT_OPTIONS, strict=False))
    for select_index, batch in enumerate(batches[:MAX_SELECT_MENUS]):
        placeholder = f"Look closer ({select_index + 1})" if select_index else "Look closer"
        options = [build_part_option(child.id, child) for child in batch]
        yield show_node.build_select(node.entity, placeholder, options, NodeView(audience, str(select_index)))


def build_part_option(value: str, projection: WorldPartProjection) -> SelectOption:
    title, summary = formatting.format_part_title(projection), formatting.format_part_summary(projection)
    return SelectOption(value, title, summary, formatting.get_part_emoji(projection))


def _build_back_button(node: WorldNode, audience: Audience) -> Button | None:
    return show_node.build_button(node.entity, "Back", NodeView(audience, node.parent.id)) if node.parent else None


def _build_visibility_options(node: WorldNode) -> list[SelectOption]:
    part, descendants = node.part, [descendant for descendant in node.iter_subtree() if descendant is not node]
    if not hasattr(part, "revealed"):  # a zone
        return [SelectOption("hidden", "Hide all in this zone"), SelectOption("all", "Reveal all in this zone")]
    levels = {"hidden": ("Players know nothing of it", "Hides everything in it too")}
    levels["known"] = ("Players know that it is there", "") if descendants else ("Players know of it", "")
    current_level = "known" if part.revealed else "hidden"
    if isinstance(part, StarSystem):
        levels["known"] = ("Players know its name", "")
        levels["surveyed"] = ("Players have scanned it", "Its star, zones and worlds, and whether there is vox traffic")
        current_level = "surveyed" if part.scanned else current_level
    elif isinstance(part, Place) and tables.load_system_tables().kinds[part.kind].solid:
        levels["surveyed"] = ("Players know what a survey shows", "Conditions, land, people, minerals and ruins")
        current_level = "surveyed" if part.surveyed and visibility.is_fully_surveyed(part) else current_level
    if descendants:
        levels["all"] = ("Players know everything", "Everything in it, but never your notes or a creature's profile")
    return [
        SelectOption(level, label, detail, selected=level == current_level) for level, (label, detail) in levels.items()
    ]


@control_handler("explore.browse", WorldEntity, Role.ANYONE, StalenessPolicy.BROWSE)
def show_node(ctx: Context, entity: WorldEntity, view: NodeView, selected_part_id: str) -> Response:
    node = require_visible_node(ctx, entity, selected_part_id or view.part_id)
    if view.audience == GM_AUDIENCE:
        ctx.game.require_role(Role.GM)
        return build_gm_node_screen(ctx.game, node)
    return _build_player_node_screen(ctx.game, node)


@control_handler("explore.read", WorldEntity, Role.ANYONE, StalenessPolicy.BROWSE)
def _show_full_notes(ctx: Context, entity: WorldEntity, view: NodeView) -> Response:
    node = require_visible_node(ctx, entity, view.part_id)
    if gm := view.audience == GM_AUDIENCE:
        ctx.game.require_role(Role.GM)
    projection = node.build_projection(gm=gm)
    return PrivateScreen(
        t"## {formatting.format_part_title(projection)}",
        page_views.format_notes(projection),
        show_node.build_button(entity, "Back", NodeView(view.audience, node.id)),
        accent=Accent.SECRET if gm else Accent.VOID,
    )


@control_handler("explore.post", WorldEntity, Role.EXPLORER, StalenessPolicy.SHARED)
def _post_to_channel(ctx: Context, entity: WorldEntity, part_id: str) -> Response:
    game, node = ctx.game, require_visible_node(ctx, entity, part_id)
    if game.is_gm:
        visibility.reveal_for_posting(game, node)
    return build_node_post(game, node)


@control_handler("explore.knowledge", WorldEntity, Role.GM, StalenessPolicy.SHARED)
def _set_node_visibility(
    ctx: Context, entity: WorldEntity, part_id: str, level: visibility.VisibilityLevel
) -> Response:
    node = require_visible_node(ctx, entity, part_id)
    visibility.set_visibility(ctx.game, node, level, hide_descendants=level == "known")
    return build_gm_node_screen(ctx.game, node)
