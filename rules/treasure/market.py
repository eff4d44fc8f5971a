"""The campaign's settings for buying items."""

from typing import ClassVar

from rules.crew import Role
from rules.entity import Entity
from rules.game import Game
from rules.references import WeakPlaceReference

MAX_PORT_COUNT, MAX_PORT_MODIFIER = 500, 100


class Market(Entity):
    """Singleton. `rules.worlds.ports` reads and writes the port modifiers."""

    kind: ClassVar[str] = "market"

    requires_approval: bool = False  # a player's Acquisition Test waits for a GM
    port_modifiers: dict[WeakPlaceReference, int] = {}  # by system or place
    # An uncharted port has no id, so its modifier lasts while `Surroundings.warp_transition_count` has this value.
    uncharted_transition_count: int | None = None
    uncharted_modifier: int = 0


def set_approval_required(game: Game, *, required: bool) -> None:
    game.require_role(Role.GM)
    game.entities.get_singleton(Market).requires_approval = required
    game.log_note(
        "Players' purchases now wait for a GM's approval" if required else "Players' purchases need no approval"
    )
