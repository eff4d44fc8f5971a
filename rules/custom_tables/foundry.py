"""Reads and writes Foundry VTT's RollTable documents."""

import html
import re
from typing import Any

from rules.custom_tables.markup import strip_html
from rules.custom_tables.ranges import RawRow, RawTable
from rules.dice import parse_formula
from rules.errors import UserError
from rules.table_overrides import TableDefinition

CORE_VERSION = "12.331"  # Foundry migrates an older document and refuses a newer one


def _get_text(document: dict[str, Any], key: str) -> str:
    return value if isinstance(value := document.get(key), str) else ""


def read_foundry_table(document: dict[str, Any]) -> RawTable:
    """Return the table in `document`, of any Foundry version. Raises UserError if a result is malformed."""
    table = RawTable("a Foundry RollTable", [], _get_text(document, "name"), _get_text(document, "formula").strip())
    table.description = strip_html(_get_text(document, "description"))
    try:
        parse_formula(table.formula or "1")
    except UserError:
        table.notes.append(f"The formula “{table.formula[:40]}” is not plain dice, so the rows decide the die.")
        table.formula = ""
    if document.get("replacement") is False:
        table.notes.append("Foundry drew each row only once. Here a row can come up again.")
    if not isinstance(results := document.get("results"), list) or not all(isinstance(row, dict) for row in results):
        raise UserError("That JSON has no list of results. Export the RollTable from Foundry with Export Data.")
    previous_high = 0
    for number, result in enumerate(results, start=1):
        bounds = result.get("range")
        if bounds is None:
            weight = result.get("weight")
            bounds = [previous_high + 1, previous_high + (weight if type(weight) is int and weight > 0 else 1)]
        if (
            not isinstance(bounds, list)
            or [re.fullmatch(r"-?[0-9]{1,5}", str(b)) is None for b in bounds] != [False] * 2
        ):
            raise UserError(f"Result {number} needs a range of two whole numbers, such as [1, 5].")
        low, previous_high = map(int, bounds)
        table.rows.append(RawRow(low, previous_high, _read_result_text(result)))
    return table


def _read_result_text(result: dict[str, Any]) -> str:
    match result:
        case {"flags": {"voidfarer": {"text": str(source)}}} if _encode_text(source) in (
            result.get("text"),
            result.get("description"),
        ):
            return source  # our own export, and not edited in Foundry
    name, description, text = (strip_html(_get_text(result, key)) for key in ("name", "description", "text"))
    link = "".join(_get_text(result, key) for key in ("documentCollection", "collection", "documentUuid"))
    if "RollTable" in link and result.get("type") not in (0, "text") and (name or text):
        return f"[[{name or text}]]"
    return ": ".join(dict.fromkeys(filter(None, (name, description or text))))


def _encode_text(text: str) -> str:
    """Return `text` as HTML without the square brackets in which Foundry finds rolls and links."""
    return html.escape(re.sub(r"\]+", ")", re.sub(r"\[+", "(", text)), quote=False)


def build_foundry_table(table: TableDefinition) -> dict[str, Any]:
    """Return `table` as a RollTable for Foundry's Import Data."""
    results = [
        {
            "_id": f"voidfarer{index:07}",
            "type": "text",
            "text": _encode_text(row.text),
            "range": [row.low, row.high],
            "weight": row.high - row.low + 1,
            "drawn": False,
            "flags": {"voidfarer": {"text": row.text}},
        }
        for index, row in enumerate(table.rows)
    ]
    return {
        "name": table.name,
        "description": _encode_text(table.description),
        "formula": table.formula,
        "replacement": True,
        "displayRoll": True,
        "results": results,
        "_stats": {"coreVersion": CORE_VERSION},
    }
