"""The profile that explorers, NPCs, foes and creatures share."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Annotated

from pydantic import Field

from rules.characters.characteristics import CHARACTERISTIC_NAMES
from rules.search import make_comparison_key

_SKILL_PATTERN = re.compile(r"(.*?)(?: \+(\d{1,3}))?", re.DOTALL)
_CHARACTERISTIC_SUFFIX_PATTERN = re.compile(rf" \((?:{'|'.join(CHARACTERISTIC_NAMES)})\)")
_NUMBER_PATTERN = re.compile(r"\d{1,6}")


@lru_cache(maxsize=4096)
def split_entry(entry: str) -> tuple[str, str]:
    """Return the comparison key of `entry`'s name and its bracketed argument: "Fear (2)" gives ("fear", "2")."""
    name, _, argument = entry.partition("(")
    return make_comparison_key(name), argument.strip().removesuffix(")")


@lru_cache(maxsize=4096)
def split_skill_entry(entry: str) -> tuple[str, int]:
    """Return the skill and training bonus of `entry`: "Dodge +10" and "Dodge +10 (Ag)" give ("Dodge", 10)."""
    match = _SKILL_PATTERN.fullmatch(_CHARACTERISTIC_SUFFIX_PATTERN.sub("", entry))
    return (match[1], int(match[2] or 0)) if match else (entry, 0)


@dataclass(slots=True, kw_only=True)
class Profile:
    """A stat block. Entries are text in the rulebooks' notation, so one that no rule reads is still kept.

    `characteristics` is keyed by WS, BS, S, T, Ag, Int, Per, WP and Fel. A missing key is displayed as a dash.
    """

    characteristics: dict[str, int] = field(default_factory=dict)
    wounds: int = 0  # when unhurt; 0 if unknown
    movement: str = ""  # such as "3/6/9/18"; derived from Agility if empty
    armour: str = "None"  # such as "Hide (Body 2)" or "All 4"
    skills: list[str] = field(default_factory=list)  # such as "Dodge" or "Pilot (Flyers) +10"
    talents: list[str] = field(default_factory=list)  # such as "Resistance (Fear)"
    traits: list[str] = field(default_factory=list)  # such as "Unnatural Toughness (x2)"
    weapons: list[str] = field(default_factory=list)  # such as "Knife (Melee; 1d5+3 R; Pen 0; Primitive)"
    gear: list[str] = field(default_factory=list)
    psy_rating: int = 0
    # Such as "Bolt (Willpower; 1d10+PR E)"; `rules.psychic.powers` parses them
    powers: Annotated[list[str], Field(exclude_if=lambda entries: not entries)] = field(default_factory=list)
    bonuses: dict[str, int] = field(default_factory=dict)  # printed bonuses that differ from the derived ones
    item_abilities: list[str] = field(default_factory=list)  # talents and traits that equipped items grant

    def list_ability_entries(self) -> tuple[str, ...]:
        return *self.talents, *self.traits, *self.item_abilities

    def list_arguments(self, name: str) -> list[str]:
        """Return the bracketed argument of each talent or trait called `name`; "" for one that has none."""
        key = make_comparison_key(name)
        return [argument for found, argument in map(split_entry, self.list_ability_entries()) if found == key]

    def has_ability(self, name: str, argument: str = "") -> bool:
        """Return whether a talent or trait is called `name` and, if `argument` is given, lists it in brackets."""
        key = make_comparison_key(argument)
        return any(
            not argument or key in map(make_comparison_key, found.split(",")) for found in self.list_arguments(name)
        )

    def get_rating(self, name: str, default: int = 1) -> int:
        """Return the highest number in the brackets of the talent or trait `name`.

        It is `default` if the brackets hold no number, and 0 if the profile lacks `name`.
        """
        matches = map(_NUMBER_PATTERN.search, self.list_arguments(name))
        return max((int(match[0]) if match else default for match in matches), default=0)

    def get_multiplier(self, characteristic: str) -> int:
        """Return the Unnatural multiplier of the bonus of `characteristic`, an abbreviation; 1 if it has none."""
        return self.get_rating(f"Unnatural {CHARACTERISTIC_NAMES[characteristic]}", default=2) or 1

    def get_training(self, skill: str) -> int | None:
        """Return the training bonus in `skill` (0, 10 or 20), or None if it is untrained."""
        key = make_comparison_key(skill)
        entries = map(split_skill_entry, self.skills)
        return max((bonus for name, bonus in entries if make_comparison_key(name) == key), default=None)

    @property
    def toughness_bonus(self) -> int:
        """The Toughness Bonus, including any Unnatural multiplier."""
        return self.characteristics.get("T", 0) // 10 * self.get_multiplier("T")
