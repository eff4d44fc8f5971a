"""Rolling a parsed dice expression."""

import operator
from dataclasses import dataclass, field
from fractions import Fraction
from math import floor

from rules.characters.character import Character
from rules.characters.characteristics import CHARACTERISTIC_NAMES
from rules.dice import Dice
from rules.dice_expressions.syntax import BinaryExpression, BonusTerm, DiceExpression, DiceTerm, RollRequest
from rules.errors import UserError
from rules.skills import SkillResult, evaluate_test

MAX_TOTAL, MAX_EXPLOSION_COUNT = 10**9, 20
_OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
_COMPARISONS = {"<=": operator.le, "<": operator.lt, ">=": operator.ge, ">": operator.gt}


@dataclass(slots=True)
class RolledDie:
    """One die. It has several `faces` if it exploded."""

    sides: int
    faces: list[int]
    is_kept: bool = True

    @property
    def total(self) -> int:
        """The sum of `faces`."""
        return sum(self.faces)


@dataclass(slots=True)
class RollOutcome:
    """One roll of `request`. `bonuses` holds the value of each characteristic bonus that it used, by its name."""

    request: RollRequest
    total: int = 0
    dice: list[RolledDie] = field(default_factory=list)
    bonuses: dict[str, int] = field(default_factory=dict)
    is_rounded: bool = False

    @property
    def is_d100(self) -> bool:
        """Whether exactly one die counts, and it is a d100."""
        return [die.sides for die in self.dice if die.is_kept] == [100]

    @property
    def has_doubles(self) -> bool:
        """Whether a d100 shows two equal digits. 100 is read as 00."""
        return self.is_d100 and any(die.is_kept and die.faces[0] % 100 % 11 == 0 for die in self.dice)

    @property
    def has_natural_ten(self) -> bool:
        """Whether a d10 that counts shows 10, in a roll that can be damage."""
        request = self.request
        can_be_damage = request.damage_type or request.is_tearing or request.repeat_count == 1
        has_ten = any(die.is_kept and die.sides == die.faces[0] == 10 for die in self.dice)
        return bool(has_ten and can_be_damage and not request.comparison)

    @property
    def test_result(self) -> SkillResult | None:
        """The result of the comparison, if there is one. Only a d100 rolled under a number has degrees."""
        comparison, target = self.request.comparison, self.request.target
        if not comparison:
            return None
        if self.is_d100 and comparison.startswith("<"):
            return evaluate_test("Test", target - (comparison == "<"), self.total)
        return SkillResult("Test", target, self.total, _COMPARISONS[comparison](self.total, target), 0)


def roll_request(dice: Dice, request: RollRequest, character: Character | None = None) -> RollOutcome:
    """Roll `request` once, with the bonuses of `character`. A fractional total is rounded down.

    Raises UserError for an unknown bonus, a division by 0, or a total past `MAX_TOTAL`.
    """
    outcome = RollOutcome(request)
    try:
        value = _evaluate_expression(dice, request.expression, character, outcome)
    except ZeroDivisionError:
        raise UserError(f"{request.expression} divides by 0.") from None
    if abs(value) > MAX_TOTAL:
        raise UserError(f"A total can be at most {MAX_TOTAL:,}.")
    outcome.total, outcome.is_rounded = floor(value), not value.is_integer()
    return outcome


def _evaluate_expression(
    dice: Dice, expression: DiceExpression, character: Character | None, outcome: RollOutcome
) -> Fraction:
    match expression:
        case BinaryExpression():
            left = _evaluate_expression(dice, expression.left, character, outcome)
            right = _evaluate_expression(dice, expression.right, character, outcome)
            return Fraction(_OPERATORS[expression.operator](left, right))
        case DiceTerm():
            rolled_dice = _roll_term(dice, expression)
            outcome.dice += rolled_dice
            return Fraction(sum(die.total for die in rolled_dice if die.is_kept))
        case BonusTerm():
            bonus = outcome.bonuses[str(expression)] = _require_bonus(character, expression)
            return Fraction(bonus)
        case _:
            return Fraction(expression)


def _roll_term(dice: Dice, term: DiceTerm) -> list[RolledDie]:
    rolled_dice = []
    for _ in range(term.count):
        faces = [dice.roll_die(term.sides)]
        while term.explodes and faces[-1] == term.sides and len(faces) <= MAX_EXPLOSION_COUNT:
            faces.append(dice.roll_die(term.sides))
        rolled_dice.append(RolledDie(term.sides, faces))
    ascending_dice = sorted(rolled_dice, key=lambda die: die.total)
    for die in (*ascending_dice[: term.drop_lowest], *ascending_dice[term.count - term.drop_highest :]):
        die.is_kept = False
    return rolled_dice


def _require_bonus(character: Character | None, term: BonusTerm) -> int:
    name = CHARACTERISTIC_NAMES[term.characteristic]
    if character is None:
        raise UserError(
            f"{term} is an explorer's {name} Bonus, and you have no explorer here. Type the number instead."
        )
    bonus = character.get_bonus(term.characteristic)
    if not bonus and character.get_characteristic(term.characteristic) is None:
        raise UserError(f"{term} needs {name}, which is not on the sheet of {character.name}. Type the number instead.")
    return bonus
