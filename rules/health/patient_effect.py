"""The base class of this package's effects."""

from collections.abc import Iterable
from typing import Annotated

from rules.characters.tables import get_conditions_by_id
from rules.crew import Explorer
from rules.flows import Effect, Flow
from rules.game import Game
from rules.references import ExplorerId
from rules.tables import make_row_id_validator

type ConditionId = Annotated[str, make_row_id_validator(get_conditions_by_id)]


class PatientEffect(Effect):
    """Base class of an effect on the explorer whose id is `who`. It does nothing if that explorer does not exist."""

    who: ExplorerId

    def find_explorer(self, game: Game) -> Explorer | None:
        return game.entities.get(Explorer, self.who) if self.who else None

    def apply(self, game: Game, flow: Flow) -> Iterable[Effect] | None:
        explorer = self.find_explorer(game)
        return self.apply_to_explorer(game, flow, explorer) if explorer else None

    def apply_to_explorer(self, game: Game, flow: Flow, explorer: Explorer) -> Iterable[Effect] | None:
        raise NotImplementedError
