"""The upgrade of a version 1 explorer's typed targets, which included characteristics under any spelling."""

from typing import Any

from rules.characters.characteristics import find_characteristic
from rules.search import make_comparison_key
from rules.skills import normalize_skill_name

_TOUGHNESS_BONUS_KEYS = ("toughnessbonus", "tb")
_MAX_TOUGHNESS_BONUS = 20


def upgrade_typed_targets(body: dict[str, Any], max_note_count: int) -> dict[str, Any]:
    """Return `body` with each entry of its `skills` under its normalized name, or in the field that rules read.

    Of two spellings with different values, the one that version 1 read is kept, and the other becomes a note.
    """
    entries, notes = body.get("skills", {}), body.get("notes", [])
    if not (isinstance(entries, dict) and isinstance(notes, list)):
        return body  # validation rejects it
    skills: dict[str, Any] = {}
    characteristics: dict[str, Any] = {}
    names = {text: normalize_skill_name(text) for text in entries}
    for text in sorted(entries, key=lambda text: names[text] != text):
        value, characteristic = entries[text], find_characteristic(text)
        if make_comparison_key(text) in _TOUGHNESS_BONUS_KEYS and value in range(_MAX_TOUGHNESS_BONUS + 1):
            stored_value = body["stated_toughness_bonus"] = body.get("stated_toughness_bonus") or value
        elif characteristic:
            stored_value = characteristics.setdefault(characteristic, value)
        else:
            stored_value = skills.setdefault(names[text], value)
        if stored_value != value and len(notes) < max_note_count:
            notes = [*notes, f"Also entered: {text} {value}"]
    return body | {"skills": skills, "notes": notes, "profile": body["profile"] | {"characteristics": characteristics}}
