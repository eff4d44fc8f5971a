"""The typed arguments of the controls that give orders."""

from dataclasses import dataclass
from typing import Literal, Self

from bot.core.control_arguments import CompositeArgument
from rules.battle.manoeuvres import Course

PLOT_COURSE_OPTION = "plot"


@dataclass(frozen=True)
class MovementArgument(CompositeArgument):
    """A course, encoded as its comma-separated fields, or else a manoeuvre id or PLOT_COURSE_OPTION."""

    movement: Course | str

    def __str__(self) -> str:
        return ",".join(map(str, self.movement)) if isinstance(self.movement, Course) else self.movement

    @classmethod
    def from_string(cls, text: str) -> Self:
        return cls(Course(*map(int, text.split(","))) if text[:1].isdigit() else text)


@dataclass(frozen=True)
class AttackArgument(CompositeArgument):
    """An attack on the combatant `target_id`. The kind "aim" opens the modal that selects weapons."""

    separator = ":"

    kind: Literal["aim", "ram", "board"]
    target_id: str


@dataclass(frozen=True)
class ExtendedActionArgument(CompositeArgument):
    """An action and its target. `target_key` is "" if there is no target, and None if the user must select one."""

    separator = ":"

    action_id: str
    target_key: str | None = None

    @classmethod
    def from_string(cls, text: str) -> Self:
        action_id, separator, target_key = text.partition(cls.separator)
        return cls(action_id, target_key if separator else None)
