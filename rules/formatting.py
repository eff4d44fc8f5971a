"""Plain-text formatting helpers shared by log events, error messages and screens."""

from collections.abc import Iterable

from rules.skills import Modifier


def format_count(count: int, singular: str, plural: str = "") -> str:
    """Return `count` followed by `singular` or `plural`, which defaults to `singular` plus "s"."""
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def join_with_commas(*parts: str) -> str:
    """Join the non-empty `parts` with commas."""
    return ", ".join(filter(None, parts))


def format_modifiers(modifiers: Iterable[Modifier]) -> str:
    """Return `modifiers` as a list of reasons and values, such as "range +10, evasion -20"."""
    return ", ".join(f"{modifier.reason} {modifier.value:+}" for modifier in modifiers)
