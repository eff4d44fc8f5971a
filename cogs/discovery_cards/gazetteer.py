"""The discovery sites' chapter of the gazetteer."""

from collections.abc import Iterator

from bot.export.gazetteer import gazetteer_chapter
from bot.ui import ScreenPart, get_explorer_name
from cogs.discovery_cards import formatting
from cogs.discovery_cards.gm_views import format_face_down_cards, format_gm_subtitle
from rules.discovery import projections, tables
from rules.discovery.models import DiscoverySite
from rules.game import Game


@gazetteer_chapter(DiscoverySite, "Discovery sites", 60)
def _build_site_entry(game: Game, site: DiscoverySite, secrets: bool) -> Iterator[ScreenPart]:
    projection = projections.project_site(game, site)
    yield t"### {projection.name}"
    yield format_gm_subtitle(game, site) if secrets else formatting.format_summary(projection)
    yield projection.description
    for draw in site.draws:
        effect_text = tables.format_card_effect(draw.card, projection.difficulty)
        yield t"{get_explorer_name(game, draw.who)} drew {tables.format_card_title(draw.card)}: {effect_text}."
    if projection.stage != "exhausted":
        yield formatting.format_face_up_cards(projection.spread, projection.difficulty, brief=True)
        yield format_face_down_cards(site) if secrets else None
    yield formatting.format_phenomena(projections.project_phenomena(site) if secrets else projection.phenomena)
