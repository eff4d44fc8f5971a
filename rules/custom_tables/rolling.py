"""Rolls a table: selects a row, rolls its dice and nested tables, and builds its effects."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from rules.characters.characteristics import CHARACTERISTIC_NAMES
from rules.combinators import CheckEachExplorer
from rules.custom_tables.clauses import ParsedEffect
from rules.custom_tables.compiler import INLINE_REFERENCE, NestedRoll, Outcome, ParsedTest, RowCompiler, is_dice
from rules.custom_tables.ranges import DICE_PATTERN
from rules.decisions import SkillCheck
from rules.dice import DiceAmount, Roll
from rules.effects import ALL_EXPLORERS, CHECK_TAKER, ExplorerEffect, LogNote
from rules.errors import UserError
from rules.expeditions.checks import RequestHazardTest, TargetedHazardEffect, assign_targets
from rules.expeditions.models import Encounter
from rules.flows import Effect, Effects, Flow
from rules.game import Game
from rules.log_events import RollEvent
from rules.table_overrides import COLONY_TARGET, CustomRow, CustomTable, TableDefinition

MAX_NESTING_DEPTH, MAX_ROLL_COUNT, MAX_GAP_REROLLS = 5, 50, 100
MAX_RESULT_LENGTH, MAX_RESULT_EFFECT_COUNT = 3_000, 100
SECRET_PLACEHOLDER = "(the GM's secret)"

_TOKEN = re.compile(rf"{INLINE_REFERENCE.pattern}|(?<!\ba )(?<!\bon )(?P<dice>{DICE_PATTERN})", re.IGNORECASE)


class RollLimitError(UserError):
    """A roll exceeded MAX_NESTING_DEPTH, MAX_ROLL_COUNT or MAX_RESULT_EFFECT_COUNT."""


def select_row(game: Game, table: TableDefinition, modifier: int = 0) -> tuple[Roll, CustomRow]:
    """Roll the dice of `table` plus `modifier`. A total in a gap is rolled again.

    A total that only `modifier` takes past the first or last row gives that row.
    """
    for _ in range(MAX_GAP_REROLLS):
        game.checkpoint()
        roll = game.dice.roll_formula(table.formula, modifier)
        total = min(max(roll.total, table.rows[0].low), max(row.high for row in table.rows)) if modifier else roll.total
        if rows := [row for row in table.rows if row.low <= total <= row.high]:
            return roll, game.dice.pick_one(rows) if len(rows) > 1 else rows[0]
    return roll, min(table.rows, key=lambda row: min(abs(row.low - roll.total), abs(row.high - roll.total)))


@dataclass(slots=True)
class TableRoller:
    """One roll with all its nested rolls. `effects` and `descriptions` accumulate.

    A player's roll never reaches a secret table. `explorer_ids` are the targets of effects on explorers; if it is
    empty, they are the explorers aboard.
    """

    game: Game
    is_player: bool = False
    explorer_ids: list[str] = field(default_factory=list)
    target: str = ""  # the built-in table whose flow runs the effects
    effects: Effects = field(default_factory=list)
    descriptions: list[str] = field(default_factory=list)
    dice_rolls: list[Roll] = field(default_factory=list)  # of the outermost row's prose
    nested_results: list[tuple[CustomTable, str]] = field(default_factory=list)  # of the outermost row
    used_secret_table: bool = False
    may_apply: bool = True  # false if a player rolled a table whose effects only a GM may apply
    _roll_count: int = 0
    _compiler: RowCompiler = field(init=False)

    def __post_init__(self) -> None:
        self._compiler = RowCompiler(self.game)

    def roll_table(self, table: CustomTable, modifier: int = 0, depth: int = 0) -> tuple[Roll, str]:
        """Return the roll on `table` and its result text. Raises RollLimitError past a limit."""
        self._roll_count += 1
        if depth > MAX_NESTING_DEPTH or self._roll_count > MAX_ROLL_COUNT:
            raise RollLimitError(
                f"One roll can go {MAX_NESTING_DEPTH} tables deep and roll {MAX_ROLL_COUNT} in all. "
                "This one takes more, so it was not made. A GM can edit its tables."
            )
        self.used_secret_table |= table.access == "secret"
        roll, row = select_row(self.game, table.definition, modifier)
        return roll, self.expand_row(row.text, table, depth)

    def expand_row(self, text: str, table: CustomTable | None = None, depth: int = 0) -> str:
        """Return the prose of the row `text` with its dice and tables rolled, and collect its effects."""
        is_colony_table = not self.target and table and table.definition.target == COLONY_TARGET
        row = self._compiler.compile_row(text, COLONY_TARGET if is_colony_table else self.target)
        parts = [_TOKEN.sub(lambda match: self._expand_token(match, depth), row.prose)]
        for step in row.steps:
            if isinstance(step, NestedRoll):
                parts += [
                    f"→ {self._roll_nested(step.table_id, depth)}" for _ in range(self.game.dice.roll_total(step.count))
                ]
                continue
            self.may_apply &= not (self.is_player and table and table.access != "applied")
            effect = self._build_test(step) if isinstance(step, ParsedTest) else step.effect
            self.effects += assign_targets(
                [effect], self.explorer_ids or [ALL_EXPLORERS] * (not isinstance(effect, RequestHazardTest))
            )
            self.descriptions.append(step.description)
        if len(self.effects) > MAX_RESULT_EFFECT_COUNT:
            raise RollLimitError(
                f"One roll can have {MAX_RESULT_EFFECT_COUNT} effects. This one has more, so it was not made."
            )
        return "\n".join(filter(None, parts))[:MAX_RESULT_LENGTH]

    def _expand_token(self, match: re.Match[str], depth: int) -> str:
        text = match["dice"] or match[1]
        if not is_dice(text):
            found = self._compiler.find_table(text)
            return self._roll_nested(found[0], depth) if found else SECRET_PLACEHOLDER if self.is_player else match[0]
        try:
            roll = self.game.dice.roll_formula(text)
        except UserError:
            return match[0]  # such as "0d0"
        self.dice_rolls += [roll] * (not depth)
        return f"{roll.total} ({roll.formula})"

    def _roll_nested(self, table_id: str, depth: int) -> str:
        table = self.game.entities.require(CustomTable, table_id)
        if self.is_player and table.access == "secret":
            return SECRET_PLACEHOLDER
        text = self.roll_table(table, depth=depth + 1)[1]
        if not depth:
            self.nested_results.append((table, text))
        return text

    def _build_outcomes(self, outcomes: Iterable[Outcome]) -> Effects:
        effects: Effects = []
        for outcome in outcomes:
            if isinstance(outcome, NestedRoll):
                effects.append(
                    RollCustomTable(
                        table=outcome.table_id,
                        count=outcome.count,
                        is_player=self.is_player,
                        target=self.target,
                        who=[CHECK_TAKER],
                    )
                )
            else:
                effects.append(outcome.effect if isinstance(outcome, ParsedEffect) else LogNote(text=outcome))
        return effects

    def _build_test(self, test: ParsedTest) -> Effect:
        passed, failed = self._build_outcomes(test.passed), self._build_outcomes(test.failed)
        prompt = f"Test {' or '.join(test.skills)}"
        if self.target.startswith("danger"):
            skills = dict.fromkeys(test.skills, test.difficulty)
            return RequestHazardTest(
                prompt=prompt, skills=skills, anyone=not test.is_for_everyone, passed=passed, failed=failed
            )
        is_personal = any(skill in CHARACTERISTIC_NAMES.values() for skill in test.skills) or any(
            isinstance(effect, ExplorerEffect) and effect.who == CHECK_TAKER for effect in (*passed, *failed)
        )
        check = SkillCheck(
            prompt=prompt,
            skills=test.skills,
            difficulty=test.difficulty,
            only=self.explorer_ids,
            aboard=not (is_personal or test.is_for_everyone or self.explorer_ids),
            passed=passed,
            failed=failed,
        )
        return CheckEachExplorer(check=check) if test.is_for_everyone and not self.explorer_ids else check


def _log_nested_results(game: Game, roller: TableRoller) -> None:
    for table, text in roller.nested_results:
        if text:
            game.log_note(f"{table.name}: {' '.join(text.split())}", secret=roller.used_secret_table)


class RollCustomTable(TargetedHazardEffect):
    """Effect that rolls `count` times on `table`, as the outcome of a test. It does nothing if `table` is removed."""

    do: str = "table.roll"

    table: str
    count: DiceAmount = 1
    is_player: bool = False  # a player's roll led to it
    target: str = ""

    def apply(self, game: Game, flow: Flow) -> Effects:
        table = game.entities.get(CustomTable, self.table)
        if table is None or (self.is_player and table.access == "secret"):
            return []
        explorer_ids = [explorer.id for explorer in self.list_targets(game, flow)]
        roller = TableRoller(game, self.is_player, explorer_ids, self.target)
        try:
            texts = [roller.roll_table(table)[1] for _ in range(game.dice.roll_total(self.count))]
        except RollLimitError as error:
            return [LogNote(text=str(error))]
        roller.nested_results = [(table, text) for text in texts]
        _log_nested_results(game, roller)
        return roller.effects if roller.may_apply else []


class PlayAddedRow(TargetedHazardEffect):
    """Effect that plays `text`, a row that a GM added to the built-in table `target`. Its flow shows the prose."""

    do: str = "table.row"

    text: str
    target: str

    def apply(self, game: Game, flow: Flow) -> Effects:
        explorer_ids = (
            [explorer.id for explorer in self.list_targets(game, flow)] if isinstance(flow, Encounter) else []
        )
        roller = TableRoller(game, False, explorer_ids, self.target)
        try:
            roller.expand_row(self.text)
        except RollLimitError as error:  # raising would block the flow
            return [LogNote(text=str(error))]
        game.log_events(*(RollEvent(roll=roll) for roll in roller.dice_rolls))
        _log_nested_results(game, roller)
        return roller.effects
