"""The gazetteer's chapters on Endeavours and the dynasty's standing."""

from collections.abc import Iterator

from bot.export.document import DocumentSection
from bot.export.gazetteer import document_chapter, gazetteer_chapter
from bot.export.screen_blocks import convert_to_blocks
from bot.ui import ScreenPart
from cogs.endeavours.formatting import format_summary
from cogs.endeavours.standing_views import format_grant_line, format_relationship, list_sorted_relationships
from rules.endeavours.grants import ColonyGrant
from rules.endeavours.models import Endeavour
from rules.game import Game
from rules.models import Campaign


@gazetteer_chapter(Endeavour, "Endeavours", 14)
def _build_endeavour_entry(game: Game, endeavour: Endeavour, secrets: bool) -> ScreenPart:
    return t"### {endeavour.name}", format_summary(game, endeavour, secrets=secrets)


@document_chapter(Campaign, "The dynasty's standing", 12)
def _build_standing_sections(game: Game, _: Campaign, _include_secrets: bool) -> Iterator[DocumentSection]:
    if lines := [format_relationship(relationship) for relationship in list_sorted_relationships(game)]:
        yield DocumentSection("standing", "standing", "Friends, enemies and havens", convert_to_blocks(lines))
    if grant_lines := [format_grant_line(game, grant) for grant in game.entities.find_all(ColonyGrant)]:
        yield DocumentSection(
            "colony-grants", "standing", "Colonies won and not yet founded", convert_to_blocks(grant_lines)
        )
