"""Movement rates and carrying limits (Rogue Trader core rulebook, chapter IX). The numbers are second-hand."""

import re
from typing import Literal, NamedTuple

from rules.characters.character import Character
from rules.characters.profile import Profile
from rules.entity import SavedModel
from rules.search import make_comparison_key

_SIZE_STEPS = {
    "minuscule": -3, "miniscule": -3, "puny": -2, "scrawny": -1, "hulking": 1, "enormous": 2, "massive": 3,
    "immense": 4, "monumental": 5, "titanic": 6,
}  # fmt: skip
_HALF_MOVE_PATTERN = re.compile(r"\d{1,3}")
_AGILITY_BONUS_BY_GRAVITY = {"low": 2, "high": -2}
_LOAD_BONUS_BY_GRAVITY = {"low": 4, "high": -4}

type Gravity = Literal["normal", "low", "high", "zero"]


class Mobility(SavedModel):
    """The circumstances that change a character's movement and Initiative."""

    gravity: Gravity = "normal"
    is_encumbered: bool = False  # the load exceeds the carrying limit
    has_poor_bionics: bool = False  # halves movement

    def adjust_agility_bonus(self, bonus: int) -> int:
        """Return the Agility Bonus `bonus` after gravity and load. A penalty stops at 1."""
        return max(min(1, bonus), bonus + _AGILITY_BONUS_BY_GRAVITY.get(self.gravity, 0) - self.is_encumbered)


class Movement(NamedTuple):
    """Metres covered by each kind of move."""

    half: float
    full: int
    charge: int
    run: int


class LoadLimits(NamedTuple):
    """Weight limits in kilograms."""

    carry: float
    lift: float
    push: float


# Indexed by the sum of the Strength and Toughness Bonuses.
_LOAD_LIMITS = (
    (0.9, 2.25, 4.5), (2.25, 4.5, 9), (4.5, 9, 18), (9, 18, 36), (18, 36, 72), (27, 54, 108), (36, 72, 144),
    (45, 90, 180), (56, 112, 225), (67, 135, 270), (78, 157, 315), (90, 180, 360), (112, 225, 450), (225, 450, 900),
    (337, 675, 1350), (450, 900, 1800), (675, 1350, 2700), (900, 1800, 3600), (1350, 2700, 5400), (1800, 3600, 7200),
    (2250, 4500, 9000),
)  # fmt: skip


def parse_size_step(profile: Profile) -> int:
    """Return the number of size categories above Average; negative for smaller ones."""
    return sum(_SIZE_STEPS.get(make_comparison_key(size), 0) for size in profile.list_arguments("Size")[:1])


def compute_half_move(profile: Profile, agility: int, mobility: Mobility) -> int:
    """Return the metres of a Half Move on foot, before injuries. A printed movement outranks `agility`."""
    if profile.movement:
        match = _HALF_MOVE_PATTERN.match(profile.movement)
        metres = mobility.adjust_agility_bonus(int(match[0])) if match and int(match[0]) else 0
    else:
        metres = mobility.adjust_agility_bonus(agility // 10)  # Unnatural Agility does not affect movement
        if size_step := parse_size_step(profile):
            metres = max(1, metres + size_step)
        if profile.has_ability("Crawler") or profile.has_ability("Amorphous"):
            metres = -(-metres // 2)
        if leg_count := profile.get_rating("Quadruped", default=4):
            metres *= max(2, leg_count // 2)
        metres *= profile.get_rating("Unnatural Speed", default=2) or 1
    return -(-metres // 2) if mobility.gravity == "zero" or mobility.has_poor_bionics else metres


def compute_movement(character: Character, mobility: Mobility | None = None) -> Movement | None:
    """Return the rates of `character` before injuries; None if neither Agility nor a movement is recorded."""
    agility = character.get_characteristic("Ag")
    if agility is None and not character.profile.movement:
        return None
    metres = compute_half_move(character.profile, agility or 0, mobility or Mobility())
    return Movement(metres, 2 * metres, 3 * metres, 6 * metres) if metres else Movement(0.5, 1, 2, 3)


def compute_load_limits(character: Character, gravity: Gravity = "normal", extra_bonus: int = 0) -> LoadLimits | None:
    """Return the weight limits of `character`; None if Strength or Toughness is unknown.

    `extra_bonus` is the Strength Bonus that equipment adds.
    """
    if character.get_characteristic("S") is None or character.get_characteristic("T") is None:
        return None
    index = character.get_bonus("S") + character.get_bonus("T") + extra_bonus + _LOAD_BONUS_BY_GRAVITY.get(gravity, 0)
    return LoadLimits(*_LOAD_LIMITS[max(0, min(index, len(_LOAD_LIMITS) - 1))])
