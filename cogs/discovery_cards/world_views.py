"""Adds a world's sites and their phenomena to that world's screen."""

from collections.abc import Iterator

from bot.core.screens import screen_addition
from bot.ui import ScreenPart, format_omitted_count
from cogs.discovery_cards import formatting
from rules.discovery.projections import list_visible_sites
from rules.game import Game
from rules.worlds.models import WorldPartSummary

MAX_SITES_LISTED, MAX_DETAILED_PHENOMENA = 4, 3


@screen_addition(WorldPartSummary, order=50)
def _build_sites_addition(game: Game, world: WorldPartSummary) -> Iterator[ScreenPart]:
    sites = sorted(list_visible_sites(game, world.id), key=lambda site: not site.phenomena)
    brief = sum(len(site.phenomena) for site in sites) > MAX_DETAILED_PHENOMENA
    for site in sites[:MAX_SITES_LISTED]:
        yield t"**Discovery site: {site.name}** · {formatting.STAGE_LABELS[site.stage]}"
        yield formatting.format_phenomena(site.phenomena, brief=brief)
    yield format_omitted_count(len(sites) - MAX_SITES_LISTED, ": see /discovery list")
