"""The syntax tree of a dice expression."""

from dataclasses import dataclass

OPERATOR_PRECEDENCE = {"+": 1, "-": 1, "*": 2, "/": 2}


@dataclass(frozen=True, slots=True)
class DiceTerm:
    """`count` dice with `sides` sides, of which the lowest `drop_lowest` and highest `drop_highest` do not count."""

    count: int
    sides: int
    drop_lowest: int = 0
    drop_highest: int = 0
    explodes: bool = False  # a die that shows `sides` is rolled again and added

    def __str__(self) -> str:
        kept_count = self.count - self.drop_lowest - self.drop_highest
        suffix = f"kh{kept_count}" if self.drop_lowest else f"kl{kept_count}" if self.drop_highest else ""
        return f"{self.count}d{self.sides}{'!' * self.explodes}{suffix}"


@dataclass(frozen=True, slots=True)
class BonusTerm:
    """The roller's bonus in `characteristic`, an abbreviation."""

    characteristic: str

    def __str__(self) -> str:
        return "AB" if self.characteristic == "Ag" else f"{self.characteristic}B"


@dataclass(frozen=True, slots=True)
class BinaryExpression:
    """`left` and `right` combined by one of `OPERATOR_PRECEDENCE`."""

    operator: str
    left: DiceExpression
    right: DiceExpression

    def __str__(self) -> str:
        precedence = OPERATOR_PRECEDENCE[self.operator]
        is_negation = self.operator == "-" and self.left == 0
        left_text = "" if is_negation else _format_operand(self.left, precedence)
        return f"{left_text}{self.operator}{_format_operand(self.right, precedence + 1)}"


type DiceExpression = int | DiceTerm | BonusTerm | BinaryExpression


def _format_operand(operand: DiceExpression, min_precedence: int) -> str:
    needs_brackets = isinstance(operand, BinaryExpression) and OPERATOR_PRECEDENCE[operand.operator] < min_precedence
    return f"({operand})" if needs_brackets else str(operand)


@dataclass(frozen=True, slots=True)
class RollRequest:
    """One expression, rolled `repeat_count` times, with an optional `comparison` to `target`."""

    expression: DiceExpression
    repeat_count: int = 1
    comparison: str = ""  # "<=", "<", ">=" or ">"
    target: int = 0
    damage_type: str = ""  # such as "Rending"
    is_tearing: bool = False  # `expression` already has the extra die
    comment: str = ""

    def __str__(self) -> str:
        comparison_text = f"{self.comparison}{self.target}" if self.comparison else ""
        words = [f"{self.expression}{comparison_text}", self.damage_type, "Tearing" * self.is_tearing]
        return " ".join(filter(None, words))


def list_terms(expression: DiceExpression) -> list[int | DiceTerm | BonusTerm]:
    """Return the leaves of `expression`, from left to right."""
    if isinstance(expression, BinaryExpression):
        return [*list_terms(expression.left), *list_terms(expression.right)]
    return [expression]
