"""Damage rolls."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

from rules.characters.weapons import has_quality
from rules.dice import Dice, DiceFormula, Roll, parse_formula


@dataclass(frozen=True, slots=True)
class DamageRoll:
    """A damage roll. `roll` has the kept dice; `total` also includes Unstable, and is at least 0."""

    roll: Roll
    total: int
    natural_ten_count: int = 0  # among the kept dice; each can cause Righteous Fury
    has_natural_nine: bool = False  # jams a Flame weapon
    notes: tuple[str, ...] = ()  # each adjustment, for display


def roll_damage(
    dice: Dice,
    amount: int | str,
    qualities: Sequence[str] = (),
    *,
    bonus: int = 0,
    degrees: int = 0,
    is_attack: bool = True,
) -> DamageRoll:
    """Roll `amount` plus `bonus`, with the Tearing and Unstable `qualities`.

    The lowest kept die is replaced by the attack's `degrees` of success if that is higher. If `is_attack`, a d5 is
    rolled as a halved d10, whose 10 counts as natural.
    """
    formula = parse_formula(str(amount))
    notes: list[str] = []
    faces: list[int] = []
    natural_faces: list[int] = []
    for group_index, (count, sides) in enumerate(formula.groups):
        rolled_sides = 10 if sides == 5 and is_attack else sides
        is_tearing = group_index == 0 and has_quality(qualities, "Tearing")
        results = [dice.roll_die(rolled_sides) for _ in range(abs(count) + is_tearing)]
        if is_tearing:
            notes.append(f"Tearing (drops the {ceil(min(results) * sides / rolled_sides)})")
            results.remove(min(results))
        natural_faces += results if rolled_sides == 10 and count > 0 else []
        faces += [ceil(result * sides / rolled_sides) * (1 if count > 0 else -1) for result in results]
    if (lowest_face := min((face for face in faces if face > 0), default=degrees)) < degrees:
        notes.append(f"{degrees} degrees replace a {lowest_face}")
        faces[faces.index(lowest_face)] = degrees
    constant = formula.constant + bonus
    roll = Roll(str(DiceFormula(formula.groups, constant)), tuple(faces), sum(faces) + constant)
    total = max(0, roll.total)
    if has_quality(qualities, "Unstable") and (unstable_roll := dice.roll_die(10)) in {1, 10}:
        total = ceil(total / 2) if unstable_roll == 1 else total * 2
        notes.append(f"Unstable {'halves' if unstable_roll == 1 else 'doubles'} it to {total}")
    return DamageRoll(roll, total, natural_faces.count(10), 9 in natural_faces, tuple(notes))
