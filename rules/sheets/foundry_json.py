"""Reading values from a Foundry VTT document, whose fields may be absent, null or of another type."""

import re
from typing import Any

from rules.sheets.markup import normalize_characters


def get_value(document: Any, *paths: str) -> Any:
    """Return the value at the first of the dotted `paths` that has a non-null one in `document`, or None."""
    for path in paths:
        value = document
        for key in path.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        if value is not None:
            return value
    return None


def find_number(document: Any, *paths: str) -> int | None:
    """Return the first integer at `paths`, which may be stored as a string, or None."""
    matches = (re.match(r"[+-]?\d{1,9}", get_text(document, path)) for path in paths)
    return next((int(match[0]) for match in matches if match), None)


def get_number(document: Any, *paths: str) -> int:
    """Like `find_number`, but 0 if there is none."""
    return find_number(document, *paths) or 0


def get_text(document: Any, *paths: str) -> str:
    """Return the first non-blank string or number at `paths` as text, or ""."""
    values = (get_value(document, path) for path in paths)
    texts = (normalize_characters(str(value)[:2_000]).strip() for value in values if type(value) in (str, int, float))
    return next(filter(None, texts), "")


def list_children(document: Any, *paths: str) -> list[tuple[str, Any]]:
    """Return the keys and values of the object at `paths`. An array's elements have the key ""."""
    value = get_value(document, *paths)
    if isinstance(value, dict):
        return [(key[:100], child) for key, child in value.items()][:500]
    return [("", child) for child in value[:500]] if isinstance(value, list) else []


def split_camel_case(key: str) -> str:
    """Return `key` as capitalized words: "commonLore" gives "Common Lore"."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", key).title()
