"""The nine characteristics (Rogue Trader core rulebook, chapter I)."""

from rules.search import make_comparison_key

CHARACTERISTIC_NAMES = {
    "WS": "Weapon Skill", "BS": "Ballistic Skill", "S": "Strength", "T": "Toughness", "Ag": "Agility",
    "Int": "Intelligence", "Per": "Perception", "WP": "Willpower", "Fel": "Fellowship",
}  # fmt: skip
"""Full names by abbreviation. Profiles use the abbreviations as keys, and tests use the full names."""

_ALIASES = {"Str": "S", "Tou": "T", "Tgh": "T", "Agi": "Ag", "Agl": "Ag", "Wil": "WP", "Will": "WP"}
_ABBREVIATIONS_BY_KEY = {
    make_comparison_key(text): abbreviation
    for abbreviation, name in CHARACTERISTIC_NAMES.items()
    for text in (abbreviation, name)
} | {make_comparison_key(alias): abbreviation for alias, abbreviation in _ALIASES.items()}


def find_characteristic(text: str) -> str | None:
    """Return the abbreviation of the characteristic that `text` names in any case, or None."""
    return _ABBREVIATIONS_BY_KEY.get(make_comparison_key(text))
