"""The gazetteer's chapter of the campaign's own tables."""

from collections.abc import Iterator

from bot.export.document import Block, DocumentSection, Span, Table
from bot.export.gazetteer import document_chapter
from bot.export.screen_blocks import convert_to_blocks
from bot.ui import format_subtext
from cogs.tables.formatting import format_summary
from rules.custom_tables.projections import project_table
from rules.game import Game
from rules.table_overrides import CustomTable


@document_chapter(CustomTable, "The campaign's tables", 80)
def _build_table_sections(game: Game, table: CustomTable, include_secrets: bool) -> Iterator[DocumentSection]:
    def iter_blocks() -> Iterator[Block]:
        definition = project_table(game, table, include_secrets=include_secrets)
        yield from convert_to_blocks(definition.description, format_subtext(format_summary(definition)))
        rows = [[(Span(row.range_label),), (Span(" ".join(row.text.split())),)] for row in definition.rows]
        roll_ranges = [(row.low, row.high) for row in definition.rows]
        yield Table([definition.formula, "Result"], rows, definition.formula, roll_ranges)

    properties = {"formula": table.definition.formula}
    yield DocumentSection(
        table.id, "table", table.name, iter_blocks(), is_secret=table.access == "secret", properties=properties
    )
