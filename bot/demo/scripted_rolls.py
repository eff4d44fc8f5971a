"""Dice for the demo scenario: scripted results for the decisive rolls, and seeded results for all others.

A script names the rule function that rolls, not a position in the sequence of all rolls. So a rule change that adds or
removes dice elsewhere does not change the scripted results.
"""

import inspect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import TYPE_CHECKING

from rules.dice import Dice

if TYPE_CHECKING:  # SimCord is installed only with the demo
    from bot.demo.simulator import SimulatedGuild

# These modules roll on behalf of their callers.
_DICE_HELPER_MODULES = frozenset(
    {__name__, "rules.dice", "rules.tables", "rules.game", "rules.skill_tests", "rules.fate"}
)


@dataclass(frozen=True)
class RollScript:
    """The next `faces` that `function` rolls on dice with `sides` sides, or on any die if `sides` is None."""

    function: Callable[..., object]
    faces: Sequence[int]
    sides: int | None = None


def _get_rolling_function_name() -> str:
    """Return the full name of the function that is rolling. A nested function counts as its enclosing function."""
    frame = inspect.currentframe()
    while frame and frame.f_globals["__name__"] in _DICE_HELPER_MODULES:
        frame = frame.f_back
    return f"{frame.f_globals['__name__']}.{frame.f_code.co_qualname}".partition(".<locals>")[0] if frame else ""


class _ScriptFollowingDice(Dice):
    def __init__(self, seed: str, remaining_faces: dict[tuple[str, int | None], Iterator[int]]) -> None:
        super().__init__(seed)
        self._remaining_faces = remaining_faces

    def roll_die(self, sides: int) -> int:
        seeded_face, function_name = super().roll_die(sides), _get_rolling_function_name()
        faces = self._remaining_faces.get((function_name, sides)) or self._remaining_faces.get((function_name, None))
        return min(next(faces, seeded_face), sides) if faces else seeded_face


def script_rolls(server: SimulatedGuild, fallback_seed: str, *scripts: RollScript) -> None:
    """Make the following actions roll `scripts`. Other dice derive from `fallback_seed` and `server.seed_suffix`."""
    action_indexes = count()
    remaining_faces = {
        (f"{script.function.__module__}.{script.function.__qualname__}", script.sides): iter(script.faces)
        for script in scripts
    }
    server.client.executor.dice_factory = lambda _action_seed: _ScriptFollowingDice(
        f"{fallback_seed}{server.seed_suffix}.{next(action_indexes)}", remaining_faces
    )


def restore_random_dice(server: SimulatedGuild) -> None:
    """Make the following actions roll unscripted, unseeded dice."""
    server.client.executor.dice_factory = Dice
