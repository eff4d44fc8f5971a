"""Writes tables and packs as files that `rules.custom_tables.parser` reads back."""

import csv
import io
import json
import re
from typing import Any

from rules.custom_tables.foundry import build_foundry_table
from rules.custom_tables.markup import escape_markdown
from rules.custom_tables.models import PACK_FORMAT, PACK_VERSION, Pack
from rules.table_overrides import TableDefinition


def _format_json(document: dict[str, Any], indent: int | None = 1) -> str:
    return json.dumps(document, ensure_ascii=False, indent=indent) + "\n"


def write_pack(pack: Pack) -> str:
    content = pack.model_dump(mode="json", exclude_defaults=True)
    return _format_json({"format": PACK_FORMAT, "version": PACK_VERSION} | content, indent=None)


def write_foundry(table: TableDefinition) -> str:
    return _format_json(build_foundry_table(table))


def write_markdown(table: TableDefinition) -> str:
    lines = [
        f"# {escape_markdown(table.name)}",
        "",
        *[escape_markdown(table.description), ""] * bool(table.description),
    ]
    lines += [f"| {table.formula} | Result |", "|---|---|"]
    lines += [f"| {row.range_label} | {escape_markdown(row.text)} |" for row in table.rows]
    return "\n".join(lines) + "\n"


def write_csv(table: TableDefinition) -> str:
    """The bounds have a column each, because a spreadsheet reads "1-5" as a date. An apostrophe disables a formula."""
    output = io.StringIO()
    writer = csv.writer(output)
    writer.writerow([table.formula, "To", "Result"])
    writer.writerows([row.low, row.high, re.sub(r"^(?=[-+=@])", "'", row.text)] for row in table.rows)
    return output.getvalue()
