"""Dice notation parser, and the random number source that all rules use."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import floor
from random import Random
from typing import Annotated

from pydantic import AfterValidator

from rules.errors import UserError

MAX_DICE_COUNT, MAX_DIE_SIDES, MAX_FORMULA_CONSTANT, MAX_NOTATION_LENGTH = 100, 1000, 100_000, 100
DASH_REPLACEMENTS = dict.fromkeys("‐‑‒–—―−", "-")
_DASH_TRANSLATION = str.maketrans(DASH_REPLACEMENTS)
_TERM_PATTERN = r"(?:([0-9]*) ?d ?([0-9]+|%)|([0-9]+))"
_NOTATION_PATTERN = re.compile(rf"[+-]? ?{_TERM_PATTERN}(?: ?[+-] ?{_TERM_PATTERN})*")
_SIGNED_TERM_PATTERN = re.compile(rf"([+-]?) ?{_TERM_PATTERN}")


def normalize_text(text: str) -> str:
    """Return `text` in NFKC form, with ASCII dashes and single spaces.

    Phones and word processors substitute other digits, dashes and spaces.
    """
    return " ".join(unicodedata.normalize("NFKC", text).translate(_DASH_TRANSLATION).split())


@dataclass(frozen=True, slots=True)
class DiceFormula:
    """Parsed dice notation: (count, sides) `groups` plus `constant`. A negative count subtracts."""

    groups: tuple[tuple[int, int], ...] = ()
    constant: int = 0

    def __str__(self) -> str:
        dice = "".join(f"{count:+}d{sides}" for count, sides in self.groups)
        return (dice + (f"{self.constant:+}" if self.constant or not dice else "")).removeprefix("+")


@lru_cache(maxsize=1024)
def parse_formula(notation: str) -> DiceFormula:
    """Parse dice `notation`, such as "2d10+5".

    Raises UserError if it is malformed or exceeds a size limit.
    """
    if len(notation) > MAX_NOTATION_LENGTH:
        raise UserError(f"Dice can be at most {MAX_NOTATION_LENGTH} characters long.")
    normalized = normalize_text(notation).lower()
    if not _NOTATION_PATTERN.fullmatch(normalized):
        raise UserError(f"“{notation}” is not dice. Write it like d5, 1d100, 2d10+5 or d%.")
    groups, constant = [], 0
    for sign, count, sides, number in _SIGNED_TERM_PATTERN.findall(normalized):
        if number:
            constant += int(sign + number)
        else:
            groups.append((int(sign + (count or "1")), 100 if sides == "%" else int(sides)))
    if any(count == 0 for count, _ in groups) or sum(abs(count) for count, _ in groups) > MAX_DICE_COUNT:
        raise UserError(f"Roll from 1 to {MAX_DICE_COUNT} dice at a time.")
    if any(not 1 <= sides <= MAX_DIE_SIDES for _, sides in groups):
        raise UserError(f"A die has from 1 to {MAX_DIE_SIDES:,} sides.")
    if abs(constant) > MAX_FORMULA_CONSTANT:
        raise UserError(f"Add or subtract at most {MAX_FORMULA_CONSTANT:,}.")
    return DiceFormula(tuple(groups), constant)


@lru_cache(maxsize=1024)
def add_constant(amount: int | str, delta: int) -> str:
    """Return the notation for `amount` with `delta` added: "1d10+2" and 3 give "1d10+5"."""
    formula = parse_formula(str(amount))
    return str(DiceFormula(formula.groups, formula.constant + delta))


def _validate_amount(amount: int | str) -> int | str:
    try:
        formula = parse_formula(str(amount))
        return amount if isinstance(amount, int) else str(formula)
    except UserError as error:
        raise ValueError(str(error)) from None


type DiceAmount = Annotated[int | str, AfterValidator(_validate_amount)]
"""A fixed integer, or dice notation such as "1d5+1"."""


@dataclass(frozen=True, slots=True)
class Roll:
    """A rolled formula with its individual `faces` and `total`. A fixed amount has no faces."""

    formula: str
    faces: tuple[int, ...]
    total: int


class Dice:
    """Random source. Every outcome derives from `roll_die`, so a seed or a script determines all."""

    def __init__(self, seed: int | str | None = None) -> None:
        # `random()` is the one method whose sequence Python keeps the same in every release.
        self._random = Random(seed).random

    def roll_die(self, sides: int) -> int:
        """Return a uniformly random integer from 1 to `sides`."""
        return floor(self._random() * sides) + 1

    def roll_sum(self, count: int, sides: int) -> int:
        """Roll `count` dice with `sides` sides each and return their sum."""
        return sum([self.roll_die(sides) for _ in range(count)])

    def roll_formula(self, amount: int | str, modifier: int = 0) -> Roll:
        """Roll `amount` plus `modifier`, and return the formula, the faces and the total."""
        formula = DiceFormula((), amount) if isinstance(amount, int) else parse_formula(amount)
        if modifier:
            formula = DiceFormula(formula.groups, formula.constant + modifier)
        faces = tuple(
            self.roll_die(sides) * (1 if count > 0 else -1)
            for count, sides in formula.groups
            for _ in range(abs(count))
        )
        return Roll(str(formula), faces, sum(faces) + formula.constant)

    def roll_total(self, amount: int | str) -> int:
        """Roll `amount` and return only the total. Several times faster than `roll_formula`."""
        if isinstance(amount, int):
            return amount
        formula = parse_formula(amount)
        total = formula.constant
        for count, sides in formula.groups:
            if count == 1:  # the usual case, in which a loop would cost more than the roll
                total += self.roll_die(sides)
            else:
                total += self.roll_sum(count, sides) if count > 0 else -self.roll_sum(-count, sides)
        return total

    def generate_seed(self) -> str:
        """Return a random seed for a generator, as four hexadecimal groups that a GM can copy."""
        return "-".join(f"{self.roll_die(65536) - 1:04x}" for _ in range(4))

    def roll_one_in(self, odds: int) -> bool:
        """Return True with a probability of 1 in `odds`."""
        return self.roll_die(odds) == 1

    def roll_optional_rule(self) -> bool:
        """Return True with a probability of 1 in 3, for outcomes that the rulebook leaves to the GM."""
        return self.roll_one_in(3)

    def pick_one[T](self, options: Sequence[T]) -> T:
        """Return a uniformly random element of `options`. A scripted roll of 1 selects the first."""
        return options[self.roll_die(len(options)) - 1]

    def pick_distinct[T](self, options: Iterable[T], count: int) -> list[T]:
        """Return up to `count` elements of `options`, sampled without replacement."""
        remaining = list(options)
        return [remaining.pop(self.roll_die(len(remaining)) - 1) for _ in range(min(count, len(remaining)))]

    def pick_nonempty_subset[T](self, options: Sequence[T]) -> list[T]:
        """Include each of `options` with a probability of 1 in 2; if none is included, pick one."""
        return [option for option in options if self.roll_one_in(2)] or [self.pick_one(options)]
