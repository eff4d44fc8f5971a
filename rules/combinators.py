"""Control-flow effects that compose other effects, so that a TOML table needs no custom code."""

from collections.abc import Iterable, Iterator

from rules.crew import Role
from rules.decisions import Choice, ChoiceOption, ConcurrentDecisions, SkillCheck
from rules.dice import DiceAmount
from rules.flows import Decision, Effect, Effects, Flow
from rules.game import Game
from rules.limits import MAX_AGENDA_LENGTH, require_within_limit
from rules.log_events import RollEvent
from rules.teams import list_explorers_aboard


class Repeat(Effect):
    """Effect that runs `effects` `times` times."""

    do: str = "repeat"

    times: DiceAmount
    what: str = ""  # log label of the roll, if `times` is a dice formula
    effects: Effects

    def apply(self, game: Game, flow: Flow) -> Effects:
        """Roll `times` and return that many copies of `effects`."""
        repeat_count = game.roll_and_log(self.what, self.times)
        require_within_limit(len(self.effects) * repeat_count, MAX_AGENDA_LENGTH, "queued effects")
        return self.effects * repeat_count


class Chance(Effect):
    """Effect that runs `effects` with a probability of 1 in `one_in`."""

    do: str = "chance"

    one_in: int
    effects: Effects

    def apply(self, game: Game, flow: Flow) -> Effects:
        """Return `effects` if the unlogged roll succeeds, else an empty list."""
        return self.effects if game.dice.roll_one_in(self.one_in) else []


class RandomBranch(Effect):
    """Effect that selects one of `options` by a public roll, logged under the label `what`."""

    do: str = "branch"

    what: str
    options: list[ChoiceOption]

    def apply(self, game: Game, flow: Flow) -> Effects:
        """Roll for an option, log the roll and return the option's effects."""
        roll = game.dice.roll_formula(f"1d{len(self.options)}")
        option = self.options[roll.total - 1]
        game.log_events(RollEvent(what=self.what, roll=roll, result=option.label))
        return option.then


class GmRuling(Effect):
    """Effect that asks the GM to select one of `options`.

    If `dice` is true, a randomly selected option is listed first as the suggestion.
    """

    do: str = "ruling"

    prompt: str
    options: list[ChoiceOption]
    dice: bool = False
    secret: bool = False

    def apply(self, game: Game, flow: Flow) -> Iterator[Effect]:
        """Yield a `Choice` that only a GM can resolve."""
        options, prompt = list(self.options), self.prompt
        if self.dice:
            options.insert(0, options.pop(game.dice.roll_die(len(options)) - 1))
            prompt += " The dice suggest the first."
        yield Choice(prompt=prompt, by=Role.GM, options=options, secret=self.secret)


class CheckEachExplorer(Effect):
    """Effect that gives every explorer aboard their own copy of `check`, all pending concurrently."""

    do: str = "each_explorer"

    check: SkillCheck

    def apply(self, game: Game, flow: Flow) -> Iterator[Effect]:
        """Yield one `ConcurrentDecisions` with a check restricted to each explorer aboard."""
        yield ConcurrentDecisions(
            decisions=[
                self.check.model_copy(update={"only": [explorer.id]}) for explorer in list_explorers_aboard(game)
            ]
        )


def group_decisions(effects: Iterable[Effect]) -> Effects:
    """Return `effects` with all decisions moved into one final `ConcurrentDecisions`.

    No player then has to wait for another player's roll.
    """
    effects = list(effects)
    decisions: Effects = [effect for effect in effects if isinstance(effect, Decision)]
    return [
        *(effect for effect in effects if not isinstance(effect, Decision)),
        ConcurrentDecisions(decisions=decisions),
    ]
