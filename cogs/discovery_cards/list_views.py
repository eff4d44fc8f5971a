"""The paginated list of discovery sites."""

from bot.core.context import Context, Response
from bot.core.controls import StalenessPolicy, control_handler
from bot.core.screens import build_visible_screen
from bot.ui import Accent, PrivateScreen, ScreenPart, SelectOption, format_subtext
from cogs.discovery_cards import formatting
from rules.crew import Role
from rules.discovery.models import DiscoverySite
from rules.discovery.projections import SiteProjection, project_site
from rules.game import Game
from rules.models import Campaign
from rules.worlds import repository

SITE_PAGE_SIZE = 10


def build_list_screen(game: Game, page_index: int) -> PrivateScreen:
    page = game.entities.get_page(DiscoverySite, page_index, SITE_PAGE_SIZE, public=None if game.is_gm else True)
    repository.prefetch_refs(game, (site.world for site in page.items))
    sites = [project_site(game, site) for site in page.items]
    site_options = [SelectOption(site.id, site.name, formatting.format_summary(site)) for site in sites]
    return PrivateScreen(
        t"## Discovery sites",
        [_format_list_entry(site) for site in sites]
        or "None has been found yet. A GM deals one with /discovery start.",
        _show_selected_site.build_select(game.campaign, "Show one…", site_options),
        _show_list_page.build_pager(game.campaign, page),
        accent=Accent.VOID,
    )


def _format_list_entry(site: SiteProjection) -> ScreenPart:
    details = [formatting.format_summary(site), *(phenomenon.name for phenomenon in site.phenomena)]
    return t"**{site.name}**", format_subtext(" · ".join(details))


@control_handler("site.list", Campaign, Role.ANYONE, StalenessPolicy.BROWSE)
def _show_list_page(ctx: Context, _: Campaign, page_index: int) -> Response:
    return build_list_screen(ctx.game, page_index)


@control_handler("site.open", Campaign, Role.ANYONE, StalenessPolicy.BROWSE)
def _show_selected_site(ctx: Context, _: Campaign, site_id: str) -> Response:
    return build_visible_screen(ctx.game, ctx.game.entities.require(DiscoverySite, site_id))
