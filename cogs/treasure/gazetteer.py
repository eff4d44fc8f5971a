"""Treasure's chapter of the gazetteer."""

from collections.abc import Iterator

from bot.export.document import DocumentSection, Span
from bot.export.gazetteer import document_chapter
from bot.export.screen_blocks import convert_to_blocks
from cogs.treasure import formatting
from rules.game import Game
from rules.treasure import projections
from rules.treasure.models import TreasureItem
from rules.treasure.records import serialize_item


@document_chapter(TreasureItem, "Treasure and equipment", 30)
def _build_item_sections(game: Game, item: TreasureItem, secrets: bool) -> Iterator[DocumentSection]:
    projection = projections.project_item(game, item)
    _heading, *card = formatting.build_item_card(projection)
    hidden_curse = formatting.format_hidden_curse(projections.project_item_secrets(game, item)) if secrets else None
    yield DocumentSection(
        item.id,
        "item",
        formatting.format_name_and_quantity(projection),
        convert_to_blocks(card, hidden_curse),
        is_secret=not item.posted,
        properties={
            "type": projection.profile.type,
            "craftsmanship": projection.profile.craftsmanship,
            "quantity": projection.quantity,
            "holder": Span(projection.holder, target_id=item.holder) if projection.holder else "",
        },
        build_record=lambda: serialize_item(item, projection, include_secrets=secrets),
    )
