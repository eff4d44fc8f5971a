"""Merging an imported sheet into an explorer: a three-way merge of the sheet, the explorer and the last import."""

from collections.abc import Mapping
from dataclasses import dataclass

from rules.characters.careers import RANK_THRESHOLDS, find_career
from rules.characters.characteristics import CHARACTERISTIC_NAMES, find_characteristic
from rules.characters.navigator_powers import (
    MASTERY_BONUSES,
    append_mastery,
    make_power_key,
    normalize_navigator_entry,
    split_mastery,
)
from rules.characters.profile import split_skill_entry
from rules.crew import Explorer
from rules.sheets.models import MAX_ENTRY_COUNT, NUMBER_FIELDS, SheetValues

_PROFILE_FIELDS = ("wounds", "psy_rating")
_ACCUMULATING_FIELDS = ("xp_total", "xp_spent", "insanity", "corruption")
MERGED_FIELDS = (*CHARACTERISTIC_NAMES, *_PROFILE_FIELDS, "fate_max", *_ACCUMULATING_FIELDS)
ABILITY_FIELDS = ("skills", "talents", "traits")


@dataclass(frozen=True, slots=True)
class Conflict:
    """A value that changed both in play and on the sheet since the last import."""

    field: str  # one of MERGED_FIELDS, or a skill in `Explorer.training`
    question: str
    labels_by_value: dict[int, str]


def get_explorer_number(explorer: Explorer, field: str) -> int:
    """Return the value of `field`, one of MERGED_FIELDS, before temporary damage; 0 if it is unknown."""
    if field in CHARACTERISTIC_NAMES:
        return explorer.profile.characteristics.get(field, 0)
    return int(getattr(explorer.profile if field in _PROFILE_FIELDS else explorer, field))


def _set_explorer_number(explorer: Explorer, field: str, value: int) -> None:
    if field in CHARACTERISTIC_NAMES:
        explorer.profile.characteristics[field] = value
    else:
        setattr(explorer.profile if field in _PROFILE_FIELDS else explorer, field, value)


def find_assumed_xp(sheet: SheetValues) -> int | None:
    """Return the least XP of the rank on `sheet` if it states a rank and no XP; otherwise None."""
    if "rank" not in sheet.numbers or sheet.numbers.keys() & {"xp_total", "xp_spent"}:
        return None
    return (5_000, *RANK_THRESHOLDS)[max(0, min(len(RANK_THRESHOLDS), sheet.numbers["rank"] - 1))]


def list_conflicts(explorer: Explorer, sheet: SheetValues, baseline: SheetValues | None) -> list[Conflict]:
    """Return the values of which only the user knows whether `sheet` already includes what happened in play."""
    conflicts = []
    for field in MERGED_FIELDS:
        old, new = baseline.numbers.get(field) if baseline else None, sheet.numbers.get(field)
        current, (label, maximum) = get_explorer_number(explorer, field), NUMBER_FIELDS[field]
        if old is not None and new is not None and len({old, new, current}) == 3:
            combined = max(0, min(maximum, new + current - old))
            question = f"{label} went from {old:,} to {current:,} in play, and the sheet now says {new:,}."
            labels = {
                combined: f"{combined:,}: apply the {current - old:+,} to it",
                new: f"{new:,}: the sheet is right",
            }
            conflicts.append(Conflict(field, f"{question} Which is right?", labels))
    profile = sheet.profile
    for skill, advance_count in explorer.training.items():
        bonus = profile.get_training(skill)
        if (
            advance_count
            and bonus is not None
            and bonus != (baseline.profile.get_training(skill) if baseline else None)
        ):
            question = f"{explorer.name} won an advance in {skill} in play. Does the sheet include it?"
            conflicts.append(Conflict(skill, question, {advance_count: "No, add it", 0: "Yes, it is included"}))
    return conflicts


def merge_sheet(
    explorer: Explorer, sheet: SheetValues, baseline: SheetValues | None, resolved_conflicts: Mapping[str, int]
) -> None:
    """Update `explorer` from `sheet`, keeping what changed in play since `baseline`, the last import if there was one.

    Items are not touched. `resolved_conflicts` has the chosen values for the result of `list_conflicts`.
    """
    spent_fate = explorer.fate_max - explorer.fate
    for field in MERGED_FIELDS:
        if (value := sheet.numbers.get(field)) is None:
            continue
        current, old = get_explorer_number(explorer, field), baseline.numbers.get(field) if baseline else None
        if value == old:
            value = current
        elif old is None and field in _ACCUMULATING_FIELDS:
            value = max(value, current)
        _set_explorer_number(explorer, field, resolved_conflicts.get(field, value))
    explorer.xp_spent = max(explorer.xp_spent, find_assumed_xp(sheet) or 0)
    explorer.xp_total = max(explorer.xp_total, explorer.xp_spent)
    explorer.fate = max(0, explorer.fate_max - spent_fate)
    if baseline is None:  # afterwards the bot tracks these, and a sheet's are out of date
        explorer.wounds = explorer.wounds or sheet.numbers.get("damage", 0)
        explorer.fatigue = explorer.fatigue or sheet.numbers.get("fatigue", 0)
        explorer.fate = explorer.fate if spent_fate else min(explorer.fate, sheet.numbers.get("fate", explorer.fate))
    explorer.training = {
        skill: count for skill, count in explorer.training.items() if resolved_conflicts.get(skill, count)
    }
    explorer.name = sheet.name or explorer.name
    explorer.career = sheet.texts.get("career", explorer.career)
    explorer.home_world = sheet.texts.get("home_world", explorer.home_world)
    if "armour" in sheet.texts:  # it becomes an item, which a typed value would outrank
        explorer.armour, explorer.profile.armour = 0, "None"
    for field in ABILITY_FIELDS:
        _merge_entries(explorer, sheet, baseline, field)
    _add_new_powers(explorer, sheet)
    _remove_superseded_targets(explorer, sheet)


def _add_new_powers(explorer: Explorer, sheet: SheetValues) -> None:
    """A power that the explorer already has keeps its test and damage. A Navigator power takes the higher mastery."""
    entries = [*explorer.profile.powers]
    career = find_career(explorer.career) if explorer.career else None
    is_navigator = career is not None and career.id == "navigator" and not explorer.profile.psy_rating
    indexes_by_key = {make_power_key(entry): index for index, entry in enumerate(entries)}
    for entry in sheet.entries.get("powers", ()):
        if (index := indexes_by_key.get(make_power_key(entry))) is None:
            entries.append(entry)
        elif mastery := split_mastery(normalize_navigator_entry(entry) if is_navigator else entry)[1]:
            details, current_mastery = split_mastery(normalize_navigator_entry(entries[index]))
            entries[index] = append_mastery(details, max(mastery, current_mastery, key=MASTERY_BONUSES.__getitem__))
    explorer.profile.powers = entries[:MAX_ENTRY_COUNT]


def _merge_entries(explorer: Explorer, sheet: SheetValues, baseline: SheetValues | None, field: str) -> None:
    if not (entries := sheet.entries.get(field)):
        return
    merged = SheetValues(entries={field: list(entries)})
    for entry in getattr(explorer.profile, field):
        if baseline:
            is_superseded = entry in baseline.entries.get(field, ())
        else:
            is_superseded = field == "skills" and sheet.profile.get_training(split_skill_entry(entry)[0]) is not None
        if not is_superseded:
            merged.add_entry(field, entry)
    setattr(explorer.profile, field, merged.entries[field])


def _remove_superseded_targets(explorer: Explorer, sheet: SheetValues) -> None:
    """Remove each typed target that `sheet` gives a value for, because a typed one would outrank it."""
    derived = Explorer(user_id=None, name=explorer.name, profile=sheet.profile)
    explorer.skills = {
        skill: target
        for skill, target in explorer.skills.items()
        if derived.get_sheet_target(skill) is None or not (derived.profile.skills or find_characteristic(skill))
    }
