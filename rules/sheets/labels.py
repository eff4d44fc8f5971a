"""The labels that stat blocks and sheets put before their values."""

import re

from rules.characters.characteristics import CHARACTERISTIC_NAMES
from rules.search import make_comparison_key

IGNORED_FIELD = "ignored"
CHARACTERISTIC_LABELS = {
    "WS": "WS|Weapon Skill", "BS": "BS|Ballistic Skill|Balistic Skill", "S": "S|Strength|Str|ST",
    "T": "T|Toughness|Tough|Tou|Tgh|TG", "Ag": "Ag|Agility|Agi|Agl", "Int": "Int|Intelligence|IN",
    "Per": "Per|Perception|PE", "WP": "WP|Will Power|Will|Wil", "Fel": "Fel|Fellowship|FE",
}  # fmt: skip
_NUMBER_LABELS = {
    "wounds": "Wounds|Total Wounds|Max Wounds|Maximum Wounds|Wounds Total|Wounds Max|W|HP",
    "damage": "Damage Taken|Wounds Taken",
    "fatigue": "Fatigue",
    "fate_max": "Fate|Fate Points|Total Fate Points|Total Fate|Max Fate|Fate Max|FP",
    "fate": "Current Fate|Current Fate Points|Fate Points Left",
    "insanity": "Insanity|Insanity Points|IP",
    "corruption": "Corruption|Corruption Points|CP",
    "psy_rating": "Psy Rating|Psi Rating|Psy|PR",
    "rank": "Rank",
    "xp_total": "XP|Exp|Experience|Experience Points|Total XP|XP Total|Total Exp|Total Experience|XP Earned",
    "xp_spent": "Spent XP|XP Spent|Total XP Spent|Spent Exp|Exp Spent|Experience Spent|Spent Experience|Spent",
    "xp_available": "Unspent XP|XP Unspent|Available XP|XP Available|XP to Spend|Remaining XP|XP Remaining|Unspent",
    "toughness_bonus": "Total TB",
    "fate_roll": "Fate Roll",
}
_TEXT_LABELS = {
    "name": "Name|Character Name|Character|Explorer",
    "career": "Career|Career Path|Class",
    "home_world": "Home World",
    "movement": "Movement|Move|Speed",
}
_LIST_LABELS = {
    "skills": "Skills|Trained Skills|Trained|Advanced Skills|Extra Skills|Basic Skills",
    "untrained": "Untrained|Untrained Skills|Untrained Basic Skills|Basic",
    "talents": "Talents|Extra Talents|Talents and Traits|Talents & Traits|Talents/Traits|Traits and Talents|"
    "Traits & Talents|Elite Advances|Special Abilities|Special Ability",
    "traits": "Traits|Extra Traits",
    "powers": "Psychic Powers|Psychic Techniques|Powers",
    "navigator_powers": "Navigator Powers|Navigator Power",
    "weapons": "Weapons|Weapon|Melee Weapons|Ranged Weapons",
    "armour": "Armour|Armor|Armour Points|AP",
    "gear": "Gear|Equipment|Inventory|Possessions|Extra Gear|Wargear|Cybernetics",
}
_IGNORED_LABELS = (
    "Player|Player Name|Gender|Age|Birthright|Lure of the Void|Trials|Trials and Travails|Motivation|Lineage|Ship|"
    "Ship Name|Ship's Role|Role|Background|Description|Appearance|History|Notes|Special|Special Rules|Threat|"
    "Threat Rating|Mutations|Malignancies|Advances|Origin Path|Inf|Infamy|"
    "Influence|Profit Factor|Current Wound|Current Wounds|Critical Wounds|Spent Fate Points|Starting XP|Wound Roll|"
    "Wound Bonus|Dropped Gear|Initiative|Secret"
)
_LABELS = CHARACTERISTIC_LABELS | _NUMBER_LABELS | _TEXT_LABELS | _LIST_LABELS
_LABELS |= {"heading": "Characteristics|Stats|Profile|Attributes", IGNORED_FIELD: _IGNORED_LABELS}
_FIELDS_BY_KEY = {make_comparison_key(label): field for field, labels in _LABELS.items() for label in labels.split("|")}
NUMERIC_FIELDS = frozenset({*CHARACTERISTIC_NAMES, *_NUMBER_LABELS})
LIST_FIELDS = frozenset(_LIST_LABELS)


def build_alternation(labels: str) -> str:
    """Return a pattern for the "|"-separated `labels`, longest first, in which each space is optional."""
    ordered_labels = sorted(labels.split("|"), key=len, reverse=True)
    return "|".join(r"[ _-]?".join(map(re.escape, re.split("[ -]", label))) for label in ordered_labels)


LABEL_PATTERN = re.compile(
    rf"(?<![\w'/-])({build_alternation('|'.join(_LABELS.values()))})(?![^\W\d]|')", re.IGNORECASE
)


def find_field(label: str) -> str | None:
    """Return the field that `label` names, ignoring case, punctuation and a bracketed suffix, or None."""
    return _FIELDS_BY_KEY.get(make_comparison_key(label.partition("(")[0]))
