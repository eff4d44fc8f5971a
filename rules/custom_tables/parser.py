"""Recognises the format of pasted or uploaded text, and returns its content as a draft."""

import json
import re
from pathlib import PurePosixPath
from typing import Any

from pydantic import ValidationError

from rules.custom_tables.foundry import read_foundry_table
from rules.custom_tables.grid_reader import read_grid
from rules.custom_tables.list_reader import read_list
from rules.custom_tables.models import PACK_FORMAT, PACK_VERSION, Pack, TableDraft
from rules.custom_tables.ranges import RawTable, build_definition, number_rows
from rules.entity import MAX_NAME_LENGTH
from rules.errors import UserError
from rules.table_overrides import MAX_ROW_COUNT, MAX_TABLE_COUNT, MAX_TABLE_LENGTH
from rules.text import sanitize_line, sanitize_text

MAX_FILE_BYTES = 2**20
MAX_NOTE_COUNT = 20
_MAX_LINE_COUNT = 10 * MAX_ROW_COUNT


def parse_content(text: str, name: str = "", file_name: str = "", formula: str = "") -> TableDraft:
    """Return a draft of the table or pack in `text`. Raises UserError if it cannot be read.

    For a single table, `name` and `formula` override those in `text`, and `file_name` is the default name.
    """
    path = PurePosixPath(file_name)
    if re.match(r"\s*(?:\[\s*)?(?:\{\s*[\"}]|\[\s*\")", text) or path.suffix.lower() == ".json":
        document = _parse_json(text)
        if isinstance(document, dict) and document.get("format") == PACK_FORMAT:
            return TableDraft(pack=_parse_pack(document), layout="a pack")
        raw_tables = _read_json_tables(document)
    else:
        text = sanitize_text(text)
        if len(text) > 2 * MAX_TABLE_LENGTH or text.count("\n") > _MAX_LINE_COUNT:
            raise UserError(f"A table has at most {MAX_ROW_COUNT:,} rows and {MAX_TABLE_LENGTH:,} characters.")
        text = re.sub(r"\A---\n(?:[\w-]+:.*\n|\s+- .*\n){1,50}---\n", "", text)  # a note's front matter
        raw_tables = [read_grid(text, is_csv_file=path.suffix.lower() == ".csv") or read_list(text)]
    if len(raw_tables) == 1:
        raw_tables[0].formula = formula or raw_tables[0].formula
    tables = []
    for raw in raw_tables:
        found_name = sanitize_line(raw.name) or sanitize_line(path.stem.replace("_", " ")) or "Untitled table"
        tables.append(build_definition(raw, name if name and len(raw_tables) == 1 else found_name[:MAX_NAME_LENGTH]))
    notes = [sanitize_line(note) for raw in raw_tables for note in raw.notes]
    if len(notes) > MAX_NOTE_COUNT:
        notes[MAX_NOTE_COUNT:] = [f"And {len(notes) - MAX_NOTE_COUNT} more notes."]
    return TableDraft(pack=Pack(tables=tables), layout=raw_tables[0].layout, notes=notes)


def _parse_json(text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise UserError(f"That JSON is cut short or broken at line {error.lineno}. Upload the whole file.") from error
    except (RecursionError, ValueError) as error:
        raise UserError("That JSON is nested too deeply, or has a number that is too long.") from error


def _read_json_tables(document: Any) -> list[RawTable]:
    documents = document if isinstance(document, list) else [document]
    if documents and all(isinstance(entry, str) for entry in documents):
        return [RawTable("a JSON list", number_rows(documents))]
    if not 0 < len(documents) <= MAX_TABLE_COUNT or not all(isinstance(entry, dict) for entry in documents):
        raise UserError("That JSON is neither a Foundry RollTable nor a Voidfarer pack.")
    return [read_foundry_table(entry) for entry in documents]


def _parse_pack(document: dict[str, Any]) -> Pack:
    if document.get("version") != PACK_VERSION:
        raise UserError(f"This bot reads packs of version {PACK_VERSION}. Ask whoever hosts it to upgrade it.")
    try:
        pack = Pack.model_validate({key: value for key, value in document.items() if key not in ("format", "version")})
        pack.model_dump_json()  # fails on a lone surrogate, which could not be saved
    except ValidationError as error:
        problem = error.errors()[0]
        location = " ".join(str(part + 1) if isinstance(part, int) else part[:40] for part in problem["loc"])
        raise UserError(sanitize_line(f"The pack is not valid at {location}: {problem['msg'][:200]}.")) from error
    except ValueError as error:
        raise UserError("The pack contains text that is not valid Unicode.") from error
    for table in pack.tables:
        table.description = sanitize_line(table.description)
        table.rows.sort(key=lambda row: (row.low, row.high))
        for row in table.rows:
            row.text = sanitize_line(row.text)
            if row.low > row.high or not row.text:
                raise UserError(f"Row {row.range_label} of “{sanitize_line(table.name)}” is blank or runs backwards.")
    return pack
