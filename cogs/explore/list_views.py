"""The paged list of systems, lone planets and creatures."""

from dataclasses import dataclass

from bot.core.context import Context, Response
from bot.core.control_arguments import CompositeArgument
from bot.core.controls import StalenessPolicy, control_handler
from bot.ui import (
    LOCK_LEGEND,
    Accent,
    PrivateScreen,
    format_subtext,
)
from cogs.explore import autocomplete, page_views
from cogs.explore.views import build_part_option, build_private_node_screen
from rules.crew import Role
from rules.models import Campaign
from rules.worlds.models import (
    LoneCreature,
    LonePlanet,
    StarSystem,
    WorldEntity,
)
from rules.worlds.tree import get_root_node

LIST_PAGE_SIZE = 12
ENTITY_TYPES_BY_KIND: dict[str, type[WorldEntity]] = {
    entity_type.kind: entity_type for entity_type in (StarSystem, LonePlanet, LoneCreature)
}


@dataclass(frozen=True)
class _ChartListPage(CompositeArgument):
    separator = ":"

    kind_filter: str
    page_index: int


def build_chart_list_screen(ctx: Context, kind_filter: str, page_index: int) -> PrivateScreen:
    game = ctx.game
    entity_types = [ENTITY_TYPES_BY_KIND[kind_filter]] if kind_filter else list(ENTITY_TYPES_BY_KIND.values())
    page = game.entities.get_combined_page(
        entity_types, page_index, LIST_PAGE_SIZE, public=None if game.is_gm else True
    )
    projections = {entity.id: get_root_node(entity).build_projection(gm=game.is_gm) for entity in page.items}
    empty_message = "Nothing yet. /explore system rolls one." if game.is_gm else "Nothing has been revealed yet."
    options = [build_part_option(entity_id, projection) for entity_id, projection in projections.items()]
    return PrivateScreen(
        t"## The charts",
        [page_views.format_list_item(projection) for projection in projections.values()] or empty_message,
        format_subtext(LOCK_LEGEND) if any(projection.hidden for projection in projections.values()) else None,
        _open_list_entry.build_select(game.campaign, "Open one", options),
        _show_list_page.build_pager(game.campaign, page, lambda index: _ChartListPage(kind_filter, index)),
        accent=Accent.SECRET if game.is_gm else Accent.VOID,
    )


@control_handler("explore.list", Campaign, Role.ANYONE, StalenessPolicy.BROWSE)
def _show_list_page(ctx: Context, campaign: Campaign, target: _ChartListPage) -> Response:
    return build_chart_list_screen(ctx, target.kind_filter, target.page_index)


@control_handler("explore.open", Campaign, Role.ANYONE, StalenessPolicy.BROWSE)
def _open_list_entry(ctx: Context, campaign: Campaign, entity_id: str) -> Response:
    return build_private_node_screen(ctx.game, autocomplete.resolve_node(ctx, entity_id))
