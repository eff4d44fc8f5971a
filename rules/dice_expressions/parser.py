"""Parser for dice expressions. Any text after an expression is its comment."""

import re
from dataclasses import replace
from math import sumprod

from rules.characters.characteristics import find_characteristic
from rules.dice import MAX_DICE_COUNT, MAX_DIE_SIDES, MAX_FORMULA_CONSTANT, normalize_text
from rules.dice_expressions.syntax import (
    BinaryExpression,
    BonusTerm,
    DiceExpression,
    DiceTerm,
    RollRequest,
    list_terms,
)
from rules.errors import UserError

MAX_INPUT_LENGTH, MAX_EXPRESSION_LENGTH, MAX_ROLL_COUNT, MAX_TOTAL_DICE_COUNT = 400, 100, 20, 200
_DAMAGE_TYPES = {"e": "Energy", "i": "Impact", "r": "Rending", "x": "Explosive"}
_BONUS_ALIASES = {"a": "Ag", "i": "Int", "p": "Per", "w": "WP", "f": "Fel"}
_OPERATOR_TRANSLATION = str.maketrans({"x": "*", "×": "*", "÷": "/"})
_COMPARISON_ALIASES = {"≤": "<=", "≥": ">=", "=<": "<=", "=>": ">=", "vs": "<=", "vs.": "<="}

_COMMAND_PREFIX = r"(?:[/!]r(?:oll)? )?"
_DICE = r"(?:([0-9]+) ?)?d ?([0-9]+|%)"
_BONUS = r"(ws|bs|s|t|ag?|i|int|p|per|wp?|f|fel)b\b"
_TERM_START = rf"(?=[-+( ]*(?:[0-9]|d ?[0-9%]|{_BONUS}))"
_DAMAGE_TYPE = r"[(,]? ?(energy|impact|rending|explosive|[rex](?![\w'’-])|i(?= ?(?:$|[,#()]|pen|tearing)))\b\)?"
# Text that touches the dice, or starts like more of them, is a typing error and not a comment.
_TYPING_ERROR_PATTERN = re.compile(
    rf"[^\s#\[(,:]|[.,][0-9]|\([0-9d]|\s(?:[0-9]+\b|[)+*/=!]|-$|-\S|{_DICE}|[kd][hl][0-9]*\b)", re.IGNORECASE
)
_INLINE_PATTERN = re.compile(r"\[\[([^\[\]]*)\]\]")


class _ExpressionParser:
    """A recursive descent parser that stops where the expression ends, which a whole-input grammar cannot do."""

    def __init__(self, text: str) -> None:
        self._text, self._offset = text, 0

    def parse_request(self) -> RollRequest:
        self._consume_token(_COMMAND_PREFIX)
        repeat_match = self._consume_token(r"([0-9]+) ?[x×#](?= ?[(0-9 ]*d ?[0-9%])")
        request = RollRequest(self._parse_sum(), int(repeat_match[1]) if repeat_match else 1)
        if match := self._consume_token(r"(<=|>=|=<|=>|[<>≤≥]|vs\.?(?= ?[0-9]))"):
            comparison = _COMPARISON_ALIASES.get(match[1].lower(), match[1])
            request = replace(request, comparison=comparison, target=_sum_constants(self._parse_sum()))
        request = self._parse_damage_keywords(request)
        rest = self._text[self._offset :]
        if _TYPING_ERROR_PATTERN.match(rest) or (rest and isinstance(request.expression, int)):
            raise self._build_error()
        return replace(request, comment=f"{request.comment} {rest.lstrip(' #,:-')}".strip())

    def _parse_damage_keywords(self, request: RollRequest) -> RollRequest:
        while True:
            if not request.damage_type and (match := self._consume_token(_DAMAGE_TYPE)):
                word = match[1].lower()
                request = replace(request, damage_type=_DAMAGE_TYPES.get(word, word.title()))
            elif not request.comment and (match := self._consume_token(r",? ?pen ?([0-9]+)\b")):
                request = replace(request, comment=f"Pen {match[1]}")
            elif not request.is_tearing and self._consume_token(r"[(,]? ?tearing\b\)?"):
                request = replace(request, expression=_add_tearing_die(request.expression), is_tearing=True)
            else:
                return request

    def _parse_sum(self) -> DiceExpression:
        expression = self._parse_product()
        while match := self._consume_token(rf"([-+]){_TERM_START}"):
            operator, operand = match[1], self._parse_product()
            if isinstance(operand, BinaryExpression) and (operand.operator, operand.left) == ("-", 0):
                operator, operand = "+" if operator == "-" else "-", operand.right
            expression = BinaryExpression(operator, expression, operand)
        return expression

    def _parse_product(self) -> DiceExpression:
        expression = self._parse_term()
        while match := self._consume_token(rf"([*/x×÷]){_TERM_START}"):
            operator = match[1].lower().translate(_OPERATOR_TRANSLATION)
            expression = BinaryExpression(operator, expression, self._parse_term())
        return expression

    def _parse_term(self) -> DiceExpression:
        if self._offset > MAX_EXPRESSION_LENGTH:  # this also bounds the recursion
            raise UserError(f"One roll can be at most {MAX_EXPRESSION_LENGTH} characters long, without its comment.")
        if match := self._consume_token(r"[-+]"):
            operand = self._parse_term()
            return BinaryExpression("-", 0, operand) if match[0].endswith("-") else operand
        if self._consume_token(r"\("):
            expression = self._parse_sum()
            if not self._consume_token(r"\)"):
                raise self._build_error()
            return expression
        if match := self._consume_token(_DICE):
            return self._parse_dice(int(match[1] or 1), 100 if match[2] == "%" else int(match[2]))
        if match := self._consume_token(r"[0-9]+"):
            if int(match[0]) > MAX_FORMULA_CONSTANT:
                raise UserError(f"A number can be at most {MAX_FORMULA_CONSTANT:,}.")
            return int(match[0])
        if match := self._consume_token(_BONUS):
            return BonusTerm(find_characteristic(match[1]) or _BONUS_ALIASES[match[1].casefold()])
        raise self._build_error()

    def _parse_dice(self, count: int, sides: int) -> DiceTerm:
        if not 1 <= count <= MAX_DICE_COUNT:
            raise UserError(f"Roll from 1 to {MAX_DICE_COUNT} dice at a time.")
        if not 1 <= sides <= MAX_DIE_SIDES:
            raise UserError(f"A die has from 1 to {MAX_DIE_SIDES:,} sides.")
        term = DiceTerm(count, sides, explodes=bool(self._consume_token(r"(?<! )!")))
        if match := self._consume_token(r"(kh|kl|dh|dl|(?<! )[kd](?=[0-9]))([0-9]*)(?![a-wyz])"):
            mode, number = match[1].lower(), int(match[2] or 1)
            drop_count = count - number if mode.startswith("k") else number
            if not 0 <= drop_count < count:
                raise UserError(f"{count}d{sides} can keep from 1 to {count} of its dice.")
            is_low_roll = mode in {"kl", "dh"}
            term = replace(term, drop_highest=drop_count) if is_low_roll else replace(term, drop_lowest=drop_count)
        term = replace(term, explodes=term.explodes or bool(self._consume_token(r"(?<! )!")))
        if term.explodes and sides == 1:
            raise UserError("A die with 1 side cannot explode, because it would never stop.")
        return term

    def _consume_token(self, pattern: str) -> re.Match[str] | None:
        """Advance past `pattern`, with one optional space before it, and return the match; None if it is not next."""
        if match := re.compile(f" ?(?:{pattern})", re.IGNORECASE | re.ASCII).match(self._text, self._offset):
            self._offset = match.end()
        return match

    def _build_error(self) -> UserError:
        rest = self._text[self._offset :].strip()
        cause = f": “{rest[:30]}” cannot follow “{self._text[: self._offset]}”" if rest and self._offset else ""
        hint = "Write it like d100<=45, 2d10+5 or 1d10+SB R, with any comment after a #."
        return UserError(f"“{self._text}” is not dice{cause}. {hint}")


def _sum_constants(expression: DiceExpression) -> int:
    if isinstance(expression, int):
        return expression
    if not isinstance(expression, BinaryExpression) or expression.operator not in "+-":
        raise UserError("Compare the dice with a number or a sum of numbers, as in d100<=45+10.")
    return _sum_constants(expression.left) + _sum_constants(expression.right) * (
        1 if expression.operator == "+" else -1
    )


def _add_tearing_die(expression: DiceExpression) -> DiceExpression:
    """Return `expression` with one more die in its first dice, and one more of the lowest dropped."""
    if isinstance(expression, DiceTerm) and not expression.drop_highest:
        return replace(expression, count=expression.count + 1, drop_lowest=expression.drop_lowest + 1)
    if not isinstance(expression, BinaryExpression):
        raise UserError("Tearing needs damage dice that keep their highest results, as in 1d10+4 tearing.")
    if any(isinstance(term, DiceTerm) for term in list_terms(expression.left)):
        return replace(expression, left=_add_tearing_die(expression.left))
    return replace(expression, right=_add_tearing_die(expression.right))


def _parse_inline_rolls(text: str) -> list[RollRequest]:
    requests = [_ExpressionParser(inner.strip()).parse_request() for inner in _INLINE_PATTERN.findall(text)]
    if not _INLINE_PATTERN.sub("", text).strip(" ;,"):
        return requests
    sentence = _INLINE_PATTERN.sub(r"\1", text) if len(requests) > 1 else _INLINE_PATTERN.sub("…", text).strip("… #")
    return [replace(requests[0], comment=f"{sentence} {requests[0].comment}".strip()), *requests[1:]]


def _parse_separated_rolls(text: str) -> list[RollRequest]:
    requests: list[RollRequest] = []
    for part in filter(None, map(str.strip, text.split(";"))):
        if requests and requests[-1].comment and not re.search(r"d ?[0-9%]", part, re.IGNORECASE):
            requests[-1] = replace(requests[-1], comment=f"{requests[-1].comment}; {part}")
        else:
            requests.append(_ExpressionParser(part).parse_request())
    return requests or [_ExpressionParser(text).parse_request()]


def parse_rolls(text: str) -> list[RollRequest]:
    """Parse `text`: rolls separated by semicolons, or a sentence with each roll in double square brackets.

    Raises UserError if it is malformed or exceeds a size limit.
    """
    if len(text) > MAX_INPUT_LENGTH:
        raise UserError(f"Dice and their comments can be at most {MAX_INPUT_LENGTH} characters long.")
    text = normalize_text(text)
    requests = _parse_inline_rolls(text) if _INLINE_PATTERN.search(text) else _parse_separated_rolls(text)
    repeat_counts = [request.repeat_count for request in requests]
    if not all(repeat_counts) or sum(repeat_counts) > MAX_ROLL_COUNT:
        raise UserError(f"Make from 1 to {MAX_ROLL_COUNT} rolls at a time.")
    dice_counts = [
        sum(term.count for term in list_terms(request.expression) if isinstance(term, DiceTerm)) for request in requests
    ]
    if max(dice_counts) > MAX_DICE_COUNT:
        raise UserError(f"Roll from 1 to {MAX_DICE_COUNT} dice at a time.")
    if sumprod(dice_counts, repeat_counts) > MAX_TOTAL_DICE_COUNT:
        raise UserError(f"Several rolls can have at most {MAX_TOTAL_DICE_COUNT} dice in all.")
    return requests
