"""The factor by which an explorer's location multiplies each gain of Fatigue."""

from functools import singledispatch

from rules.game import Game
from rules.teams import TeamHost, list_explorer_hosts


@singledispatch
def get_host_fatigue_factor(host: TeamHost) -> int:
    """Return the factor at `host`. A host type may register an implementation."""
    return 1


def get_fatigue_gain_factor(game: Game, explorer_id: str) -> int:
    return max(map(get_host_fatigue_factor, list_explorer_hosts(game, explorer_id)), default=1)
