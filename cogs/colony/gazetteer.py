"""The colonies' chapter of the gazetteer."""

from collections.abc import Iterator

from bot.export.document import Block, DocumentSection, Figure, Paragraph, Span
from bot.export.gazetteer import document_chapter
from bot.export.screen_blocks import convert_to_blocks
from cogs.colony import formatting
from cogs.colony.views import build_history_image, list_colony_hazards
from rules.colony import projections
from rules.colony.models import Colony
from rules.game import Game


@document_chapter(Colony, "Colonies", 50)
def _build_colony_sections(game: Game, colony: Colony, secrets: bool) -> Iterator[DocumentSection]:
    projection = projections.project_colony(game, colony, gm=secrets)
    location = Span(projection.location_name, target_id=colony.world) if projection.location_name else None
    yield DocumentSection(
        colony.id,
        "colony",
        projection.name,
        _iter_colony_blocks(game, colony, projection, location),
        is_secret=not colony.get_index_fields().public,
        properties={"type": projection.type.name, "size": projection.size, "location": location or ""},
    )


def _iter_colony_blocks(
    game: Game, colony: Colony, projection: projections.ColonyProjection, location: Span | None
) -> Iterator[Block]:
    yield Paragraph((Span(f"{projection.type.name} · "), location) if location else (Span(projection.type.name),))
    yield from convert_to_blocks(f"{formatting.format_summary(projection)}.", projection.charter)
    if (details := projection.details) and projection.stage not in formatting.CLOSED_STAGE_LABELS:
        hazards = list_colony_hazards(game, colony)
        yield from convert_to_blocks(
            formatting.format_income(projection, details),
            formatting.format_characteristics(projection, details, None),
            formatting.format_assets(game, details),
            formatting.format_hazards(hazards, len(hazards)),
        )
        if history_image := build_history_image(game, projection, details):
            yield Figure(history_image, "chart")
