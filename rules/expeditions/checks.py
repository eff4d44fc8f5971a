"""Targeting a hazard's effects at explorers, and the skill tests that hazards require."""

from collections.abc import Iterable, Iterator

from rules.crew import Explorer
from rules.decisions import ConcurrentDecisions, Opponent, SkillCheck
from rules.effects import CHECK_TAKER, ExplorerEffect
from rules.expeditions.environment import ExpeditionEnvironment
from rules.expeditions.models import require_encounter
from rules.flows import Effect, Effects, Flow
from rules.game import Game
from rules.references import ExplorerId
from rules.skills import Modifier


class TargetedHazardEffect(Effect):
    """Base class of effects on the explorers whose ids are in `who`.

    Tables omit `who`, and `assign_targets` sets it.
    """

    who: list[ExplorerId] = []

    def list_targets(self, game: Game, flow: Flow) -> list[Explorer]:
        explorer_ids = (explorer_id or (flow.last.who if flow.last else "") for explorer_id in self.who)
        return [
            explorer
            for explorer_id in explorer_ids
            if explorer_id and (explorer := game.entities.get(Explorer, explorer_id))
        ]


def assign_targets(effects: Iterable[Effect], explorer_ids: list[str]) -> list[Effect]:
    """Return copies of `effects` that target `explorer_ids`. An `ExplorerEffect` is repeated for each explorer."""
    targeted_effects: list[Effect] = []
    for effect in effects:
        if isinstance(effect, ExplorerEffect) and effect.who == CHECK_TAKER:
            targeted_effects += [effect.model_copy(update={"who": explorer_id}) for explorer_id in explorer_ids]
        else:
            targeted_effects.append(
                effect.model_copy(update={"who": explorer_ids}) if isinstance(effect, TargetedHazardEffect) else effect
            )
    return targeted_effects


def get_flow_environment(game: Game, flow: Flow) -> ExpeditionEnvironment:
    return ExpeditionEnvironment.from_setting(game, require_encounter(flow).get_setting(game))


class RequestHazardTest(TargetedHazardEffect):
    """Effect that asks each target, concurrently, for a test. `skills` maps each allowed skill to its difficulty."""

    do: str = "expedition.test"

    prompt: str
    skills: dict[str, int]
    modifiers: list[Modifier] = []
    tags: list[str] = []
    opponent: Opponent | None = None
    anyone: bool = False  # one test for the whole group
    again: bool = False  # repeat until passed
    passed: Effects = []
    failed: Effects = []
    nobody: Effects = []  # applied if every target fails

    def apply(self, game: Game, flow: Flow) -> Iterator[Effect]:
        if self.nobody:
            require_encounter(flow).verdicts = []
        yield ConcurrentDecisions(decisions=[*self.iter_checks(game, flow)])
        if self.nobody:
            yield _IfNobodyPassed(then=assign_targets(self.nobody, self.who))

    def iter_checks(self, game: Game, flow: Flow) -> Iterator[SkillCheck]:
        environment = get_flow_environment(game, flow)
        explorer_ids = [explorer.id for explorer in self.list_targets(game, flow)]
        (first_skill, difficulty), *other_skills = self.skills.items()
        modifiers_by_skill = {
            skill: [*[Modifier(skill, value)] * bool(other_skills), *environment.list_skill_modifiers(skill)]
            for skill, value in self.skills.items()
        }
        # With no explorers there is still one test, for a player who joins or the GM to roll.
        is_group_test = self.anyone or not self.who
        for taker_ids in [explorer_ids] if is_group_test else [[explorer_id] for explorer_id in explorer_ids]:
            yield SkillCheck(
                prompt=self.prompt,
                only=taker_ids,
                tags=self.tags,
                skills=[first_skill, *(skill for skill, _ in other_skills)],
                difficulty=0 if other_skills else difficulty,
                modifiers=self.modifiers,
                skill_modifiers={skill: modifiers for skill, modifiers in modifiers_by_skill.items() if modifiers},
                opponent=self.opponent,
                passed=assign_targets(self.passed, [CHECK_TAKER] if is_group_test else taker_ids),
                failed=assign_targets(
                    [*self.failed, *[self] * self.again], [CHECK_TAKER] if is_group_test else taker_ids
                ),
                then=[_RecordTestResult()] * bool(self.nobody),
            )


class _RecordTestResult(Effect):
    do: str = "expedition.tally"

    def apply(self, game: Game, flow: Flow) -> None:
        require_encounter(flow).verdicts.append(flow.passed)


class _IfNobodyPassed(Effect):
    do: str = "expedition.if_nobody"

    then: Effects

    def apply(self, game: Game, flow: Flow) -> Effects:
        results = require_encounter(flow).verdicts
        return self.then if results and not any(results) else []


class BranchOnDegrees(TargetedHazardEffect):
    """Effect that gives `then` if the last test had at least `least` degrees, or else `otherwise`.

    It reads the last test, so it must be first among that test's effects.
    """

    do: str = "expedition.degrees"

    least: int
    then: Effects
    otherwise: Effects = []

    def apply(self, game: Game, flow: Flow) -> list[Effect]:
        return assign_targets(self.then if flow.degrees >= self.least else self.otherwise, self.who)
