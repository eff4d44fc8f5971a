"""Splits a row's text into prose, effects and rolls on other tables."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from rules.characters.characteristics import CHARACTERISTIC_NAMES
from rules.characters.tables import find_skill_row
from rules.custom_tables.clauses import AMOUNT, ClauseContext, ParsedEffect, parse_amount, parse_clause
from rules.custom_tables.effects import ChangeAnyColony
from rules.custom_tables.ranges import DICE_PATTERN
from rules.dice import normalize_text
from rules.errors import UserError
from rules.expeditions.fight_groups import build_foe_group, build_npc_foe_group
from rules.expeditions.tables import load_foe_table
from rules.fight.models import FoeGroup
from rules.game import Game
from rules.npcs.models import Npc
from rules.search import make_comparison_key
from rules.skills import MAX_TOTAL_MODIFIER, normalize_skill_name
from rules.table_overrides import COLONY_TARGET, CustomTable

MAX_STEP_COUNT, MAX_REPEAT_COUNT = 12, 10  # in one row; of one "roll N times"
INLINE_REFERENCE = re.compile(r"\[\[([^\[\]]{1,70})\]\]")
REFERENCE_HINT = re.compile(r"\[\[|\broll .{0,30}on ", re.IGNORECASE)  # a cheap test before compiling

_OUTCOME = r"(?:on (?:an? )?)?(?P<outcome>pass|success|fail|failure)(?: ?:| (?=[a-z0-9+-]))"
_OUTCOME_AHEAD = r"(?=(?:on (?:an? )?)?(?:pass|success|fail|failure) ?:)"
# A semicolon, a sentence's end or a comma before an outcome ends a segment.
_SEGMENT_END = re.compile(rf"((?:;|[.!?](?= |$)|,(?= {_OUTCOME_AHEAD})) ?)", re.IGNORECASE)
_LABEL_END = re.compile(r": | [-–—] | \((?=[^()]{1,200}\)$)")
_CONDITIONAL = re.compile(
    r"\b(?:if|unless|otherwise|either|may|each time|on an? [0-9]+|or$)\b|^(?:when|whenever|should|else|until|while)\b",
    re.IGNORECASE,
)
_TEST = re.compile(
    r"(?P<everyone>everyone |all )?tests? (?P<skills>.{1,100}?)(?: (?:at )?\(?(?P<difficulty>[+-][0-9]{1,3})\)?)?",
    re.IGNORECASE,
)
_NESTED_ROLL = re.compile(rf"roll (?:(?P<word>once|twice) |{AMOUNT} times? )?on (?P<name>.{{1,80}})", re.IGNORECASE)
_NEAR_MISS = re.compile(
    r"\b(?:morale|hull|crew|profit factor|insanity|corruption|fatigue) [+\-\u2212–][0-9d]", re.IGNORECASE
)


@dataclass(frozen=True, slots=True)
class NestedRoll:
    table_id: str
    count: int | str
    description: str


@dataclass(slots=True)
class ParsedTest:
    skills: list[str]
    difficulty: int
    is_for_everyone: bool
    passed: list[Outcome] = field(default_factory=list)
    failed: list[Outcome] = field(default_factory=list)

    @property
    def description(self) -> str:
        branches = (("pass", self.passed), ("fail", self.failed))
        outcomes = "; ".join(
            f"{label}: {', '.join(f'“{step}”' if isinstance(step, str) else step.description for step in steps)}"
            for label, steps in branches
            if steps
        )
        test = f"{'everyone tests' if self.is_for_everyone else 'test'} {' or '.join(self.skills)} {self.difficulty:+}"
        return f"{test} ({outcomes})" if outcomes else test


type Outcome = ParsedEffect | NestedRoll | str
type Step = ParsedEffect | NestedRoll | ParsedTest


@dataclass(slots=True)
class CompiledRow:
    prose: str = ""
    steps: list[Step] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    table_ids: list[str] = field(default_factory=list)  # of every table that it can roll


def is_dice(text: str) -> bool:
    return bool(re.fullmatch(DICE_PATTERN, text.strip(), re.IGNORECASE))


class RowCompiler:
    """Compiles rows against the campaign's names, which it loads once.

    `extra_tables` (ids by name) and `extra_foes` are content that is previewed but not saved.
    """

    def __init__(
        self, game: Game, extra_tables: dict[str, str] | None = None, extra_foes: list[FoeGroup] | None = None
    ) -> None:
        self.game, self._extra_tables, self._extra_foes = game, extra_tables or {}, extra_foes or []

    @cached_property
    def _tables_by_key(self) -> dict[str, tuple[str, str]]:
        saved = {name: table_id for table_id, name in self.game.entities.get_names(CustomTable).items()}
        entries = [*saved.items(), *self._extra_tables.items()]
        return {make_comparison_key(name): (table_id, name) for name, table_id in entries}

    @cached_property
    def _foe_ids_by_key(self) -> dict[str, str]:
        names = {row.id: row.name for row in load_foe_table().rows} | self.game.entities.get_names(Npc)
        return {make_comparison_key(name): foe_id for foe_id, name in names.items()}

    def find_table(self, text: str) -> tuple[str, str] | None:
        """Return the id and name of the table `text`, which may be written as "the … table"."""
        bare_name = re.sub(r"^the | table$", "", text, flags=re.IGNORECASE)
        spellings = (text, text.removesuffix(" table"), re.sub(r"(?i)^the ", "", text), bare_name)
        return next(filter(None, (self._tables_by_key.get(make_comparison_key(name)) for name in spellings)), None)

    def find_foe(self, text: str) -> FoeGroup | None:
        for key in (make_comparison_key(text), make_comparison_key(text).removesuffix("s")):
            if group := next((group for group in self._extra_foes if make_comparison_key(group.name) == key), None):
                return group
            if not (foe_id := self._foe_ids_by_key.get(key)):
                continue
            if row := load_foe_table().rows_by_id.get(foe_id):
                return build_foe_group(row)
            if (npc := self.game.entities.get(Npc, foe_id)) and npc.profile:
                return build_npc_foe_group(npc)
        return None

    def compile_row(self, text: str, target: str = "") -> CompiledRow:
        """Return the parts of `text`, as a row of the built-in table `target` if one is given."""
        self.game.checkpoint()
        context = ClauseContext(self.find_foe, target.startswith("warp."), target == COLONY_TARGET)
        row, parts, is_conditional = CompiledRow(), _SEGMENT_END.split(text), False
        for segment, separator in zip(parts[::2], [*parts[1::2], ""], strict=True):
            last_step = row.steps[-1] if row.steps else None
            outcome = re.match(_OUTCOME, segment, re.IGNORECASE)
            if outcome and isinstance(last_step, ParsedTest) and not is_conditional:
                is_pass = outcome["outcome"].lower() in ("pass", "success")
                branch = last_step.passed if is_pass else last_step.failed
                branch += self._parse_outcomes(segment[outcome.end() :].strip(), context, row)
            elif segment:
                label, steps = self._split_segment(segment, context, row)
                is_conditional = (
                    is_conditional or bool(outcome and ":" in outcome[0]) or bool(_CONDITIONAL.search(label))
                )
                if steps and (is_conditional or len(row.steps) + len(steps) > MAX_STEP_COUNT):
                    reason = (
                        "it depends on a condition" if is_conditional else f"a row has {MAX_STEP_COUNT} effects at most"
                    )
                    row.warnings.append(f"“{segment[len(label) :].strip(':(- )')[:60]}” stays text: {reason}.")
                    label, steps = segment, []
                row.prose += label + separator if label else ""
                for step in steps:
                    _append_step(row.steps, step)
            is_conditional = is_conditional and separator.strip() in ";,"
        row.prose = row.prose.strip().rstrip(";,")
        if near_miss := not row.warnings and _NEAR_MISS.search(row.prose):
            row.warnings.append(f"“{near_miss[0]}…” stays text: an effect must stand alone between semicolons.")
        self._collect_table_ids(row)
        return row

    def _collect_table_ids(self, row: CompiledRow) -> None:
        for step in row.steps:
            nested = [*step.passed, *step.failed] if isinstance(step, ParsedTest) else [step]
            row.table_ids += [entry.table_id for entry in nested if isinstance(entry, NestedRoll)]
        for name in INLINE_REFERENCE.findall(row.prose):
            if table := self.find_table(name):
                row.table_ids.append(table[0])
            elif not is_dice(name):
                row.warnings.append(f"No table is called “{name}” yet.")

    def _split_segment(self, segment: str, context: ClauseContext, row: CompiledRow) -> tuple[str, list[Step]]:
        """Return the prose that starts `segment`, and the steps that end it."""
        for start, end in [(0, 0), *(match.span() for match in _LABEL_END.finditer(segment))][:8]:
            clause = segment[end:-1] if segment[start:end].endswith("(") else segment[end:]
            if steps := self._parse_steps(clause, context, row):
                return segment[:start], steps
        return segment, []

    def _parse_outcomes(self, text: str, context: ClauseContext, row: CompiledRow) -> list[Outcome]:
        """Return the outcomes in the comma-separated `text`. A part that is not an effect is logged as a note."""
        outcomes: list[Outcome] = []
        for part in filter(None, text.split(", ")):
            steps = self._parse_steps(part, context, row)
            if steps and not any(isinstance(step, ParsedTest) for step in steps):
                outcomes += [step for step in steps if not isinstance(step, ParsedTest)]
            elif outcomes and isinstance(outcomes[-1], str):
                outcomes[-1] += f", {part}"
            else:
                outcomes.append(part)
        return outcomes

    def _parse_steps(self, text: str, context: ClauseContext, row: CompiledRow) -> list[Step]:
        """Return the steps of `text` if it is one effect or a list of nothing but effects."""
        text = normalize_text(text)
        for clauses in dict.fromkeys((tuple(re.split(r",? and |, ", text)), (text,))):
            steps: list[Step] = []
            try:
                for clause in clauses:
                    if not (
                        step := self._parse_nested_roll(clause) or _parse_test(clause) or parse_clause(clause, context)
                    ):
                        break
                    steps.append(step)
                else:
                    return steps
            except UserError as error:
                if len(clauses) == 1 or steps:
                    row.warnings.append(f"“{text[:60]}” stays text: {error}.")
                    break
        return []

    def _parse_nested_roll(self, clause: str) -> NestedRoll | None:
        if not (match := _NESTED_ROLL.fullmatch(clause)):
            return None
        if not (table := self.find_table(match["name"].strip("[]"))):
            raise UserError("no table has that name")
        count = parse_amount(
            match["amount"] or ("2" if (match["word"] or "").lower() == "twice" else "1"), MAX_REPEAT_COUNT
        )
        return NestedRoll(table[0], count, f"roll {f'{count} times ' * (count != 1)}on {table[1]}")


def _parse_test(clause: str) -> ParsedTest | None:
    if not (match := _TEST.fullmatch(clause)):
        return None
    spellings, difficulty = re.split(r" or |/", match["skills"]), int(match["difficulty"] or 0)
    skills = list(dict.fromkeys(normalize_skill_name(spelling.strip()) for spelling in spellings))
    for skill in skills:
        row = find_skill_row(skill)
        is_known = skill in CHARACTERISTIC_NAMES.values() or (row and skill.partition(" (")[0] == row.name)
        if not is_known or (row and row.specialities and skill == row.name and not match["difficulty"]):
            if match["difficulty"]:
                raise UserError("no skill or characteristic has that name")
            return None  # prose such as "Test pilots"
    if abs(difficulty) > MAX_TOTAL_MODIFIER:
        raise UserError(f"a difficulty is from -{MAX_TOTAL_MODIFIER} to +{MAX_TOTAL_MODIFIER}")
    return ParsedTest(skills, difficulty, bool(match["everyone"]))


def _append_step(steps: list[Step], step: Step) -> None:
    """Append `step`. Adjacent colony changes merge, so that the GM selects the colony once."""
    match steps[-1:], step:
        case [ParsedEffect(ChangeAnyColony() as first, description)], ParsedEffect(ChangeAnyColony() as second) if (
            first.changes.keys().isdisjoint(second.changes)
        ):
            merged = ChangeAnyColony(changes=first.changes | second.changes)
            steps[-1] = ParsedEffect(merged, f"{description} and {step.description.removeprefix('a colony ')}")
        case _:
            steps.append(step)
