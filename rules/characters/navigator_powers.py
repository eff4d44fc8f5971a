"""The suffix that marks a profile entry as a Navigator power, as in "Lidless Stare [Navigator Adept]"."""

import re

from rules.characters.profile import split_entry

MASTERY_BONUSES = {"Novice": 10, "Adept": 20, "Master": 30}
DEFAULT_MASTERY = "Novice"
_MASTERIES = "|".join(MASTERY_BONUSES)
_SUFFIX_PATTERN = re.compile(rf"(.+) \[Navigator ({_MASTERIES})\]")
_SHEET_PATTERN = re.compile(rf"(.+?)(?: ?[(\[]| [-–—] |: )({_MASTERIES})[)\]]?", re.IGNORECASE)


def split_mastery(entry: str) -> tuple[str, str]:
    """Return `entry` without its mastery suffix, and the mastery, which is "" for a psychic power."""
    match = _SUFFIX_PATTERN.fullmatch(entry)
    return (match[1], match[2]) if match else (entry, "")


def append_mastery(entry: str, mastery: str) -> str:
    return f"{entry} [Navigator {mastery}]" if mastery else entry


def normalize_navigator_entry(entry: str) -> str:
    """Return `entry` with a mastery suffix: the one that it states, as in "Gaze (Adept)", or `DEFAULT_MASTERY`."""
    if split_mastery(entry)[1]:
        return entry
    match = _SHEET_PATTERN.fullmatch(entry)
    return append_mastery(match[1], match[2].title()) if match else append_mastery(entry, DEFAULT_MASTERY)


def make_power_key(entry: str) -> str:
    """Return the comparison key of the power name in `entry`."""
    return split_entry(split_mastery(normalize_navigator_entry(entry))[0])[0]
