"""Skill tests: a d100 against a target number (Rogue Trader core rulebook, chapter IX)."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from rules.characters.characteristics import CHARACTERISTIC_NAMES, find_characteristic
from rules.characters.tables import load_skill_table
from rules.search import make_comparison_key

MAX_TOTAL_MODIFIER = 60
PILOT_SKILL = "Pilot (Space Craft)"
EXPLORATION_SKILLS = (
    "Awareness", "Navigation (Surface)", "Search", "Security", "Survival", "Tech-Use", "Tracking", "Trade",
)  # fmt: skip
_SKILL_ALIASES = {
    "Navigate": "Navigation", "Nav": "Navigation", "FL": "Forbidden Lore", "CL": "Common Lore",
    "SL": "Scholastic Lore", "Demolitions": "Demolition", "Silent Movement": "Silent Move", "Medic": "Medicae",
    "Intimidation": "Intimidate", "Tech": "Tech-Use", "Cipher": "Ciphers", "Language": "Speak Language",
}  # fmt: skip


@dataclass(frozen=True, slots=True)
class Modifier:
    """A bonus or penalty of `value`, with the `reason` displayed for it."""

    reason: str
    value: int


@dataclass(frozen=True, slots=True)
class SkillResult:
    """The outcome of a skill test.

    `target` includes modifiers. `roll` is None if no die was rolled. `who` is the id of the explorer who took the test.
    """

    skill: str
    target: int
    roll: int | None
    passed: bool
    degrees: int
    who: str = ""


def sum_modifiers(modifiers: Iterable[Modifier]) -> int:
    """Return the sum of `modifiers`, clamped to plus or minus `MAX_TOTAL_MODIFIER`."""
    return max(-MAX_TOTAL_MODIFIER, min(MAX_TOTAL_MODIFIER, sum(modifier.value for modifier in modifiers)))


def evaluate_test(skill: str, target: int, roll: int, explorer_id: str = "") -> SkillResult:
    """Return a result that passes if `roll <= target`, with `abs(target - roll) // 10` degrees."""
    return SkillResult(skill, target, roll, roll <= target, abs(target - roll) // 10, explorer_id)


def resolve_opposed(result: SkillResult, opponent_result: SkillResult) -> bool | None:
    """Return whether `result` wins an opposed test against `opponent_result`, or None if both fail.

    Equal degrees are decided by the higher bonus, then by the lower roll.
    """
    if not (result.passed and opponent_result.passed):
        return result.passed if result.passed or opponent_result.passed else None
    score, opponent_score = ((side.degrees, side.target // 10, -(side.roll or 0)) for side in (result, opponent_result))
    return score >= opponent_score


def includes_skill(base_skill: str, skill: str) -> bool:
    """Return whether `skill` is `base_skill` or a speciality of it, as "Trade (Explorator)" of "Trade"."""
    return skill == base_skill or skill.startswith(f"{base_skill} (")


@cache
def list_skill_names() -> tuple[str, ...]:
    """Return the names of the characteristics, then of the skills and groups, then of the specialities."""
    rows = load_skill_table().rows
    specialities = (f"{row.name} ({speciality})" for row in rows for speciality in row.specialities)
    return (*CHARACTERISTIC_NAMES.values(), *(row.name for row in rows), *specialities)


def _make_loose_key(text: str) -> str:
    """Return a comparison key that also ignores "the" and a plural "s"."""
    return make_comparison_key(text.casefold().replace("the ", "")).removesuffix("s")


@cache
def _get_skill_names_by_loose_key() -> dict[str, str]:
    names_by_key = {}
    for row in load_skill_table().rows:
        for spelling in (row.name, *(alias for alias, name in _SKILL_ALIASES.items() if name == row.name)):
            names_by_key[_make_loose_key(spelling)] = row.name
            for speciality in row.specialities:
                names_by_key[_make_loose_key(f"{spelling} {speciality}")] = f"{row.name} ({speciality})"
    return names_by_key


def normalize_skill_name(text: str, extra_skills: Iterable[str] = ()) -> str:
    """Return the characteristic, catalogue skill or member of `extra_skills` that `text` names.

    Case, punctuation and plurals are ignored, and abbreviations such as "WP" are accepted. A speciality that the
    catalogue lacks gets its group's spelling. Any other `text` is returned unchanged.
    """
    if characteristic := find_characteristic(text):
        return CHARACTERISTIC_NAMES[characteristic]
    names_by_key, key = _get_skill_names_by_loose_key(), make_comparison_key(text)
    if name := names_by_key.get(_make_loose_key(text)):
        return name
    if name := next((skill for skill in extra_skills if make_comparison_key(skill) == key), None):
        return name
    group_text, bracket, speciality = text.partition("(")
    group_name = names_by_key.get(_make_loose_key(group_text))
    return f"{group_name} ({speciality}" if bracket and group_name else text
