"""One test that a GM asks of several explorers, and its summary."""

from collections.abc import Sequence
from dataclasses import dataclass

from rules import teams
from rules.campaign.engine import run_effects
from rules.crew import Explorer
from rules.decisions import ConcurrentDecisions, SkillCheck
from rules.errors import UserError
from rules.flows import Effect, Effects, Flow, Scene
from rules.game import Game
from rules.log_events import HeadlineEvent
from rules.skill_tests import SkillTestRequest, find_immunity, resolve_test
from rules.skills import Modifier

_EMPTY_GROUP_ERRORS = {
    "table": "There are no explorers to ask yet.",
    "team": "No explorer is off the ship, so there is no team to ask.",
    "aboard": "No explorer is on the ship.",
}


@dataclass(frozen=True, slots=True)
class CalledTest:
    """The test that every called explorer takes."""

    skill: str
    difficulty: int = 0
    tags: Sequence[str] = ()
    reason: str = ""

    @property
    def title(self) -> str:
        """The skill and its difficulty, after the reason if there is one."""
        return f"{self.reason}: " * bool(self.reason) + f"{self.skill} {self.difficulty:+}"

    def build_request(self, explorer: Explorer, *, secret: bool) -> SkillTestRequest:
        """Return the request for `explorer` to take this test."""
        return SkillTestRequest(
            self.skill, explorer, None, [Modifier("difficulty", self.difficulty)], self.tags, secret
        )


class TallyCalledTest(Effect):
    """Effect that adds a result to the counts that the other pending checks carry. The last one logs the summary."""

    do: str = "call.tally"

    pass_count: int = 0
    result_count: int = 0
    skipped: bool = False  # the check was discarded, so it has no result

    def list_skip_effects(self, game: Game, flow: Flow) -> Effects:
        """A skip of the last check still logs the summary."""
        return [self.model_copy(update={"skipped": True})]

    def apply(self, game: Game, flow: Flow) -> None:
        """Count `flow.last`."""
        tally = TallyCalledTest(
            pass_count=self.pass_count + (flow.passed and not self.skipped),
            result_count=self.result_count + (not self.skipped),
        )
        flow.waiting[:] = [check.model_copy(update={"then": [tally]}) for check in flow.waiting]
        if not flow.waiting:
            _log_summary(game, tally.pass_count, tally.result_count)


def _log_summary(game: Game, pass_count: int, result_count: int, *, secret: bool = False) -> None:
    title = f"{pass_count} of {result_count} passed" if result_count else "Nobody took the test"
    game.log_events(HeadlineEvent(title=title, secret=secret))


def list_called_explorers(game: Game, group: str) -> list[Explorer]:
    """Return the explorers of `group`: "table", "team" or "aboard". Raises UserError if there are none."""
    away_ids = teams.get_locations(game)
    explorers = [
        explorer for explorer in game.crew if group == "table" or (explorer.id in away_ids) == (group == "team")
    ]
    if not explorers:
        raise UserError(_EMPTY_GROUP_ERRORS[group])
    return explorers


def _list_able_explorers(game: Game, call: CalledTest, explorers: list[Explorer], *, secret: bool) -> list[Explorer]:
    """Return those of `explorers` who can take `call`, and log why each other one cannot."""
    able_explorers = []
    for explorer in explorers:
        if not explorer.can_act and call.skill != "Toughness":
            game.log_note("Cannot act, so takes no test", explorer_id=explorer.id, secret=secret)
        elif explorer.is_untrained_advanced(call.skill):
            game.log_note(f"Not trained in {call.skill}, so cannot test it", explorer_id=explorer.id, secret=secret)
        else:
            able_explorers.append(explorer)
    return able_explorers


def roll_secret_call(game: Game, call: CalledTest, explorers: list[Explorer]) -> None:
    """Roll `call` for each of `explorers` whose sheet has a target, logging only secret events. The last sums up."""
    results = []
    for explorer in _list_able_explorers(game, call, explorers, secret=True):
        if explorer.get_base_target(call.skill) is None and not find_immunity(explorer, call.tags, call.skill):
            text = f"No {call.skill} on the sheet. Compare it with this d100: {game.dice.roll_die(100)}"
            game.log_note(text, explorer_id=explorer.id, secret=True)
        else:
            results.append(resolve_test(game, call.build_request(explorer, secret=True)))
    _log_summary(game, sum(result.passed for result in results), len(results), secret=True)


def start_open_call(game: Game, call: CalledTest, explorers: list[Explorer]) -> Scene:
    """Return a scene with a pending check for each of `explorers` who must roll. It is saved only if there is one."""
    first_event_index, takers, immune_count = len(game.events), [], 0
    for explorer in _list_able_explorers(game, call, explorers, secret=False):
        if find_immunity(explorer, call.tags, call.skill):
            immune_count += resolve_test(game, call.build_request(explorer, secret=False)).passed
        else:
            takers.append(explorer)
    scene = Scene(id=game.entities.generate_id(), title=call.title)
    if not takers:
        _log_summary(game, immune_count, immune_count)
        return scene
    checks: Effects = [
        SkillCheck(
            prompt=f"Test {call.skill}",
            only=[explorer.id],
            skills=[call.skill],
            difficulty=call.difficulty,
            tags=list(call.tags),
            then=[TallyCalledTest(pass_count=immune_count, result_count=immune_count)],
        )
        for explorer in takers
    ]
    game.log_note(f"The GM calls for a test of {call.skill}")
    run_effects(
        game, game.entities.add(scene), ConcurrentDecisions(decisions=checks), first_event_index=first_event_index
    )
    return scene
