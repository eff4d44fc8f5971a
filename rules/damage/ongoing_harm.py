"""Effects that resolve fire and Blood Loss outside a fight, where no turn order advances the rounds."""

from collections.abc import Iterator
from typing import Literal

from rules.crew import Explorer
from rules.damage.conditions import is_dead_or_dying, remove_condition
from rules.damage.rounds import advance_round, end_rounds
from rules.damage.turn_order import is_in_fight
from rules.decisions import SkillCheck
from rules.flows import Decision, Effect, Flow
from rules.game import Game
from rules.references import ExplorerId

EXTINGUISH_DIFFICULTY, STAUNCH_DIFFICULTY = -20, -10


class ResolveOngoingHarm(Effect):
    """Effect that ends the explorer `who`'s conditions that last rounds, and asks for the tests that end the others.

    Each failed test costs one round of fire or Blood Loss, and is then asked again.
    """

    do: str = "damage.aftermath"

    who: ExplorerId
    advances_round: bool = False

    def apply(self, game: Game, flow: Flow) -> Iterator[Effect]:
        if not (explorer := game.entities.get(Explorer, self.who)):
            return
        if is_in_fight(game, explorer):  # the fight advances the rounds, and runs this effect when it ends
            game.ongoing_harm_explorer_ids.discard(explorer.id)
            return
        if self.advances_round:
            advance_round(game, explorer, is_active=False, in_fight=False)
        game.ongoing_harm_explorer_ids.discard(explorer.id)
        end_rounds(game, explorer)
        if is_dead_or_dying(explorer):
            explorer.conditions = [old for old in explorer.conditions if old.id not in {"on_fire", "blood_loss"}]
        elif explorer.find_condition("on_fire"):
            game.log_note("Must put out the flames", explorer_id=explorer.id)
            yield SkillCheck(
                prompt="On fire: put out the flames, or burn for another round",
                only=[explorer.id],
                skills=["Agility"],
                difficulty=EXTINGUISH_DIFFICULTY,
                passed=[_EndCondition(who=self.who, condition="on_fire"), ResolveOngoingHarm(who=self.who)],
                failed=[ResolveOngoingHarm(who=self.who, advances_round=True)],
            )
        elif explorer.find_condition("blood_loss"):
            game.log_note("Needs Medicae to stop Blood Loss", explorer_id=explorer.id)
            yield SkillCheck(
                prompt="Stop the Blood Loss. Each failure is a 10% chance of death",
                skills=["Medicae"],
                difficulty=STAUNCH_DIFFICULTY,
                passed=[_EndCondition(who=self.who, condition="blood_loss")],
                failed=[ResolveOngoingHarm(who=self.who, advances_round=True)],
            )


class _EndCondition(Effect):
    do: str = "damage.end_condition"

    who: ExplorerId
    condition: Literal["on_fire", "blood_loss"]

    def apply(self, game: Game, flow: Flow) -> None:
        if explorer := game.entities.get(Explorer, self.who):
            remove_condition(game, explorer, self.condition)

    def list_skip_effects(self, game: Game, flow: Flow) -> Iterator[Effect]:
        # Nothing else would advance or end either condition.
        yield _EndCondition(who=self.who, condition="on_fire")
        yield _EndCondition(who=self.who, condition="blood_loss")

    def update_decision(self, game: Game, flow: Flow, decision: Decision) -> Decision | None:
        explorer = game.entities.get(Explorer, self.who)
        return decision if explorer and explorer.find_condition(self.condition) else None
