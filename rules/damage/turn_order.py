"""Lets the layers below `rules.fight` query whether a fight is counting a character's rounds."""

from rules.characters.character import Character
from rules.crew import Explorer
from rules.flows import Flow
from rules.game import Game


class TurnOrderFlow(Flow):
    """Base class for a flow that calls `advance_round` for its participants."""

    def has_participant(self, explorer_id: str) -> bool:
        """Return whether the flow is ongoing and gives the explorer `explorer_id` turns."""
        raise NotImplementedError


def is_in_fight(game: Game, character: Character) -> bool:
    return isinstance(character, Explorer) and any(
        flow.has_participant(character.id)
        for flow_type in TurnOrderFlow.__subclasses__()
        for flow in game.entities.find_all(flow_type, open=True)
    )
