"""The gazetteer's chapter on expeditions."""

from collections.abc import Iterator

from bot.export.document import Block, DocumentSection, Paragraph, Span
from bot.export.gazetteer import document_chapter
from bot.export.screen_blocks import convert_to_blocks
from cogs.expeditions import formatting
from rules.expeditions import projections
from rules.expeditions.models import Expedition
from rules.game import Game


@document_chapter(Expedition, "Expeditions", 55)
def _build_expedition_sections(game: Game, expedition: Expedition, secrets: bool) -> Iterator[DocumentSection]:
    projection, stage = projections.project_expedition(game, expedition), formatting.STAGE_LABELS[expedition.stage]
    location_name = formatting.format_location(game, expedition) if secrets else projection.location
    location = Span(location_name, target_id=expedition.setting.world) if location_name else None

    def iter_blocks() -> Iterator[Block]:
        location_spans = (location, Span(" · ")) if location else ()
        yield Paragraph((Span(f"{projection.category} · "), *location_spans, Span(stage)))
        yield from convert_to_blocks(projection.hook_text, t"*{projection.site_description}*")
        for label, names in (
            ("Team", projection.team),
            ("Met", projection.triggered_hazards),
            ("In force", projection.active_hazards),
            ("Won", projection.granted_rewards),
        ):
            yield from convert_to_blocks(t"**{label}** {', '.join(names)}" if names else None)
        if secrets:
            yield from convert_to_blocks(formatting.format_gm_details(game, expedition))

    yield DocumentSection(
        expedition.id,
        "expedition",
        projection.name,
        iter_blocks(),
        is_secret=not expedition.get_index_fields().public,
        properties={"type": projection.category, "stage": stage, "location": location or ""},
    )
