"""The effects that only a GM's rows need. Each resolves a choice and then applies a shared mechanism."""

from rules.colony.cycle import ReviewColony
from rules.colony.events import apply_event
from rules.colony.models import Colony, ColonyEffect
from rules.colony.tables import ColonyCharacteristic
from rules.crew import Role
from rules.decisions import MAX_CHOICE_OPTIONS, Choice, ChoiceOption
from rules.dice import DiceAmount
from rules.expeditions.models import Encounter
from rules.fight.models import FoeGroup
from rules.fight.setup import StartFight
from rules.flows import Effect, Effects, Flow, Scene
from rules.game import Game

MAX_FOE_COUNT = 30


class ChangeColony(ColonyEffect):
    do: str = "table.colony"

    changes: dict[ColonyCharacteristic, DiceAmount]

    def apply_to_colony(self, game: Game, flow: Flow, colony: Colony) -> None:
        if colony.is_running:
            apply_event(game, colony, "the event", self.changes)
            colony.agenda.append(ReviewColony(colony=colony.id))


class ChangeAnyColony(Effect):
    """Effect that applies `changes` to the colony whose flow it is in, the only colony, or one that the GM selects."""

    do: str = "table.any_colony"

    changes: dict[ColonyCharacteristic, DiceAmount]

    def apply(self, game: Game, flow: Flow) -> Effects:
        colonies = [flow] if isinstance(flow, Colony) else game.entities.find_all(Colony, open=True, public=True)
        options = [
            ChoiceOption(label=colony.name, then=[ChangeColony(colony=colony.id, changes=self.changes)])
            for colony in colonies
            if colony.is_running and colony.is_dynasty_owned
        ]
        if len(options) > 1:
            return [Choice(prompt="Which colony is affected?", by=Role.GM, options=options[:MAX_CHOICE_OPTIONS])]
        if not options:
            game.log_note("The dynasty has no running colony, so none is changed")
        return options[0].then if options else []


class StartRolledFight(Effect):
    """Effect that starts a fight against `count` of `group`, for an encounter's team or else the crew."""

    do: str = "table.fight"

    group: FoeGroup
    count: DiceAmount = 1

    def apply(self, game: Game, flow: Flow) -> Effects:
        count = min(MAX_FOE_COUNT, max(1, game.roll_and_log("Foes", self.count)))
        group, team = self.group.model_copy(update={"count": count}), flow.team if isinstance(flow, Encounter) else []
        return [StartFight(name=group.name, foes=[group], who=team, waits=not isinstance(flow, Scene | Colony))]
