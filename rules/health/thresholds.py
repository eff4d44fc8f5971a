"""The tests that Insanity and Corruption require as they rise (core rulebook, chapter X)."""

from collections.abc import Iterator
from typing import Literal

from rules.characters.characteristics import CHARACTERISTIC_NAMES, find_characteristic
from rules.crew import Explorer, Role
from rules.damage.conditions import add_condition
from rules.decisions import Choice, ChoiceOption, SkillCheck
from rules.entity import SavedModel
from rules.flows import Decision, Effect, Effects, Flow
from rules.game import Game
from rules.health import afflictions, tables
from rules.health.mortality import build_out_of_play_ruling
from rules.health.patient_effect import ConditionId, PatientEffect
from rules.skills import Modifier

OUT_OF_PLAY_POINTS = 100
POINTS_PER_TEST = 10
MUTATION_THRESHOLDS = (31, 61, 91)
DISORDER_SEVERITIES = {40: afflictions.MINOR_SEVERITY, 60: "Severe", 80: "Acute"}
# The least points, name and test modifier of each degree, highest first
_INSANITY_DEGREES = ((80, "Deranged", -20), (60, "Unhinged", -10), (40, "Disturbed", 0), (10, "Unsettled", 10))
_CORRUPTION_DEGREES = ((91, "Profane", -30), (61, "Debased", -20), (31, "Soiled", -10), (1, "Tainted", 0))


class Threshold(SavedModel):
    """A consequence that became due at `points` of Insanity or Corruption."""

    consequence: Literal["trauma", "disorder", "malignancy", "mutation", "second_mutation", "insane", "damned"]
    points: int


def get_insanity_degree(points: int) -> tuple[str, int]:
    """Return the name and Trauma test modifier of the degree of madness at `points`."""
    return next(((name, modifier) for least, name, modifier in _INSANITY_DEGREES if points >= least), ("Stable", 0))


def get_corruption_degree(points: int) -> tuple[str, int]:
    """Return the name and Malignancy test modifier of the degree of corruption at `points`."""
    degrees = _CORRUPTION_DEGREES
    return next(((name, modifier) for least, name, modifier in degrees if points >= least), ("Untainted", 0))


def pop_due_thresholds(explorer: Explorer) -> list[Threshold]:
    """Return the thresholds that `explorer` has crossed since the last call, in rising order on each track."""
    health, thresholds = explorer.health, list[Threshold]()
    if health.untested_insanity and explorer.insanity >= OUT_OF_PLAY_POINTS:
        thresholds.append(Threshold(consequence="insane", points=OUT_OF_PLAY_POINTS))
    else:
        for points in _get_gained_range(explorer.insanity, health.untested_insanity):
            thresholds += [Threshold(consequence="trauma", points=points)] * (points % POINTS_PER_TEST == 0)
            thresholds += [Threshold(consequence="disorder", points=points)] * (points in DISORDER_SEVERITIES)
    if health.untested_corruption and explorer.corruption >= OUT_OF_PLAY_POINTS:
        thresholds.insert(0, Threshold(consequence="damned", points=OUT_OF_PLAY_POINTS))
    else:
        for points in _get_gained_range(explorer.corruption, health.untested_corruption):
            thresholds += [Threshold(consequence="malignancy", points=points)] * (points % POINTS_PER_TEST == 0)
            thresholds += [Threshold(consequence="mutation", points=points)] * (points in MUTATION_THRESHOLDS)
    health.untested_insanity = health.untested_corruption = 0
    return thresholds


def _get_gained_range(total: int, gain: int) -> range:
    return range(max(0, total - gain) + 1, min(total, OUT_OF_PLAY_POINTS) + 1)


def build_threshold_decision(game: Game, explorer: Explorer, thresholds: list[Threshold]) -> Decision:
    """Return the decision for the first of `thresholds`. Its outcomes ask for the others, one at a time."""
    threshold, *remaining = thresholds
    then: Effects = [_RequestThresholds(who=explorer.id, thresholds=remaining)] if remaining else []
    match threshold.consequence:
        case "trauma":
            degree, modifier = get_insanity_degree(threshold.points)
            return SkillCheck(
                prompt=f"{threshold.points} Insanity Points: pass a Willpower test or suffer a Trauma",
                only=[explorer.id],
                skills=["Willpower"],
                modifiers=[Modifier(degree, modifier)] * bool(modifier),
                failed=[_RollTrauma(who=explorer.id)],
                then=then,
            )
        case "malignancy":
            degree, modifier = get_corruption_degree(threshold.points)
            relief = -modifier // 2 * explorer.profile.has_ability("Dark Soul")
            return SkillCheck(
                prompt=f"{threshold.points} Corruption Points: pass a Willpower test or gain a Malignancy",
                only=[explorer.id],
                skills=["Willpower"],
                modifiers=[Modifier(degree, modifier)] * bool(modifier)
                + [Modifier("Dark Soul", relief)] * bool(relief),
                failed=[_RollAffliction(who=explorer.id, table="malignancies")],
                then=then,
            )
        case "disorder":
            return _build_disorder_choice(game, explorer, threshold.points, then)
        case "mutation" | "second_mutation":
            return _build_mutation_choice(explorer, threshold, remaining)
        case condition_id:
            return build_out_of_play_ruling(explorer, condition_id, then)


def _build_disorder_choice(game: Game, explorer: Explorer, points: int, then: Effects) -> Choice:
    severity = DISORDER_SEVERITIES.get(points, afflictions.MINOR_SEVERITY)
    rows = afflictions.list_possible_disorders(explorer, severity) or tables.load_affliction_tables().disorders.rows
    return Choice(
        prompt=f"{points} Insanity Points: the GM picks a Disorder ({severity}). The dice suggest the main button.",
        by=Role.GM,
        options=[
            ChoiceOption(
                label=row.name, then=[_AddDisorder(who=explorer.id, condition=row.id, severity=severity), *then]
            )
            for row in rows
        ],
        recommended=game.dice.roll_die(len(rows)) - 1,
    )


def _build_mutation_choice(explorer: Explorer, threshold: Threshold, remaining: list[Threshold]) -> Choice:
    """Return the choice of a characteristic to test, best first. A failure skips the second test."""
    is_first = threshold.consequence == "mutation"
    after_pass = [Threshold(consequence="second_mutation", points=threshold.points)] * is_first + remaining
    unused = [key for key in CHARACTERISTIC_NAMES if key not in explorer.health.mutation_characteristics]
    characteristics = sorted(unused or CHARACTERISTIC_NAMES, key=lambda key: -(explorer.get_characteristic(key) or 0))
    return Choice(
        prompt=f"{threshold.points} Corruption Points: pick the {'first' if is_first else 'second'} of two "
        "characteristics to test. Failing either gives a mutation, and each can be picked only once.",
        by=Role.EXPLORER,
        only=[explorer.id],
        options=[
            ChoiceOption(
                label=CHARACTERISTIC_NAMES[key],
                then=[_RequestMutationTest(who=explorer.id, characteristic=key, passed=after_pass, failed=remaining)],
            )
            for key in characteristics
        ],
    )


class _RequestThresholds(PatientEffect):
    do: str = "health.thresholds"

    thresholds: list[Threshold]

    def list_skip_effects(self, game: Game, flow: Flow) -> Iterator[Effect]:
        yield self

    def apply_to_explorer(self, game: Game, flow: Flow, explorer: Explorer) -> Iterator[Effect]:
        if self.thresholds and explorer.aboard and not explorer.health.is_leaving_play:
            yield build_threshold_decision(game, explorer, self.thresholds)


class _RequestMutationTest(PatientEffect):
    do: str = "health.mutation_test"

    characteristic: str
    passed: list[Threshold]  # the thresholds that remain after each result
    failed: list[Threshold]

    def list_skip_effects(self, game: Game, flow: Flow) -> Iterator[Effect]:
        yield _RequestThresholds(who=self.who, thresholds=self.failed)

    def apply_to_explorer(self, game: Game, flow: Flow, explorer: Explorer) -> Iterator[Effect]:
        characteristic = find_characteristic(self.characteristic) or "T"
        if characteristic not in explorer.health.mutation_characteristics:
            explorer.health.mutation_characteristics.append(characteristic)
        yield SkillCheck(
            prompt="Pass this test or gain a mutation",
            only=[explorer.id],
            skills=[CHARACTERISTIC_NAMES[characteristic]],
            passed=[_RequestSecondTest(who=self.who, thresholds=self.passed)],
            failed=[
                _RollAffliction(who=self.who, table="mutations"),
                _RequestThresholds(who=self.who, thresholds=self.failed),
            ],
        )


class _RequestSecondTest(_RequestThresholds):
    """As its base class, but a skipped test does not run it, so that the remaining thresholds are asked once."""

    do: str = "health.second_mutation_test"

    def list_skip_effects(self, game: Game, flow: Flow) -> Iterator[Effect]:
        return iter(())


class _RollTrauma(PatientEffect):
    do: str = "health.trauma"

    def apply_to_explorer(self, game: Game, flow: Flow, explorer: Explorer) -> None:
        afflictions.roll_trauma(game, explorer, flow.degrees)


class _RollAffliction(PatientEffect):
    do: str = "health.affliction"

    table: Literal["malignancies", "mutations"]

    def apply_to_explorer(self, game: Game, flow: Flow, explorer: Explorer) -> None:
        afflictions.roll_affliction(game, explorer, getattr(tables.load_affliction_tables(), self.table))


class _AddDisorder(PatientEffect):
    do: str = "health.disorder"

    condition: ConditionId
    severity: str

    def apply_to_explorer(self, game: Game, flow: Flow, explorer: Explorer) -> None:
        explorer.conditions = [condition for condition in explorer.conditions if condition.id != self.condition]
        add_condition(game, explorer, self.condition, detail=self.severity)
