"""The text of a table's rows, for its screen and its preview."""

from collections.abc import Iterator

from bot.ui import SelectOption, Text, format_count, format_subtext, join_with_dots, truncate_text
from rules.custom_tables.compiler import RowCompiler
from rules.custom_tables.targets import get_targets
from rules.pagination import Page
from rules.table_overrides import CustomRow, TableDefinition

NO_TARGET = "none"
_PAGE_ROW_COUNT, _PAGE_TEXT_LENGTH = 15, 1_100  # escaping and the effect lines can triple the length


def get_row_page(table: TableDefinition, page_index: int) -> Page[CustomRow]:
    """Return the page of rows at `page_index`. Long rows make a page shorter."""
    pages: list[list[CustomRow]] = [[]]
    text_length = 0
    for row in table.rows:
        text_length += len(row.text)
        if pages[-1] and (len(pages[-1]) == _PAGE_ROW_COUNT or text_length > _PAGE_TEXT_LENGTH):
            pages.append([])
            text_length = len(row.text)
        pages[-1].append(row)
    page_index = max(0, min(page_index, len(pages) - 1))
    return Page(pages[page_index], page_index, len(pages), len(table.rows))


def format_summary(table: TableDefinition) -> str:
    target = get_targets().get(table.target)
    return join_with_dots(
        table.formula, format_count(len(table.rows), "row"), f"added to {target.label}" if target else None
    )


def format_rows(compiler: RowCompiler | None, table: TableDefinition, page: Page[CustomRow]) -> Iterator[Text]:
    """Yield a line for each row of `page`, followed by how `compiler` reads it, if one is given."""
    for row in page.items:
        yield t"**{row.range_label}** {row.text}"
        if compiler:
            compiled = compiler.compile_row(row.text, table.target)
            if compiled.steps:
                yield format_subtext(
                    truncate_text(f"Effect: {'; '.join(step.description for step in compiled.steps)}", 400)
                )
            if compiled.warnings:
                yield format_subtext(f"⚠️ {compiled.warnings[0]}")


def list_target_options(selected_id: str) -> list[SelectOption]:
    labels = {NO_TARGET: "Only rolled with /table roll"} | {
        target_id: f"Also in {target.label}" for target_id, target in get_targets().items()
    }
    return [SelectOption(key, label, selected=key == (selected_id or NO_TARGET)) for key, label in labels.items()]
