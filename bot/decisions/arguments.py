"""The composite arguments of the decision controls."""

from dataclasses import dataclass

from bot.core.control_arguments import CompositeArgument


@dataclass(frozen=True)
class DecisionArgument(CompositeArgument):
    """The number of a pending decision and, if given, the index of one of its options or skills."""

    decision_number: int
    index: int | None = None


@dataclass(frozen=True)
class GroupChoiceArgument(CompositeArgument):
    """An option of several identical choices, which are numbered up to `max_decision_number`."""

    max_decision_number: int
    option_index: int


@dataclass(frozen=True)
class ForcedResultArgument(CompositeArgument):
    """The number of a pending skill check and the result that the GM chose for it."""

    decision_number: int
    passed: bool

    def __str__(self) -> str:
        return f"{self.decision_number}.{self.passed:d}"
