"""Decision types that suspend a flow. `rules.campaign.resolution` resolves them."""

from typing import ClassVar

from rules.assistance import can_be_assisted
from rules.crew import Role
from rules.entity import SavedModel
from rules.flows import Decision, Effect, Effects
from rules.log_events import SkillTestEvent
from rules.references import FlowKey, OptionalExplorerId, ShipId, WeakExplorerId
from rules.skill_tests import build_test_events
from rules.skills import Modifier, SkillResult

MAX_CHOICE_OPTIONS = 25


class ChoiceOption(SavedModel):
    """One option of a `Choice`. The effects in `then` run if it is selected."""

    label: str
    detail: str = ""  # describes the option's cost or risk
    then: Effects = []
    # The explorer whose current name is displayed after `label`. A saved name would survive their erasure.
    who: OptionalExplorerId = ""


class Choice(Decision):
    """Decision that is resolved by selecting one of `options`."""

    do: str = "choice"

    by: Role = Role.CAPTAIN
    options: list[ChoiceOption]
    recommended: int = 0  # index of the option that gets the main button

    def list_outcome_effects(self) -> Effects:
        """Return the top-level effects of all options."""
        return [effect for option in self.options for effect in option.then]


class WaitForFlow(Choice):
    """Decision that suspends a flow until the flow with key `until` ends, then runs `ended`.

    The other flow's `awaited_by` must hold this flow's key. `options` let a user continue without waiting.
    """

    do: str = "stand_by"

    until: FlowKey
    ended: Effects = []


class Opponent(SavedModel):
    """The opposing side of an opposed test, with its target number."""

    name: str
    target: int


class SkillCheck(Decision):
    """Decision that is resolved by a test of any one of `skills`.

    Afterwards `passed` or `failed` runs, followed by `then`; those effects read the result from `flow.last`. With an
    `opponent`, `flow.last` records who won and the winner's degrees. If both sides fail, it is a failure with 0
    degrees.
    """

    do: str = "check"
    allows_assistance: ClassVar[bool] = True

    skills: list[str]
    difficulty: int = 0
    modifiers: list[Modifier] = []
    skill_modifiers: dict[str, list[Modifier]] = {}  # modifiers that apply to a single skill, by skill
    # Secret modifiers; if there are any, players are not shown the target number
    unseen: list[Modifier] = []
    # A ship test: ship modifiers apply, and the NPC crew can take it at its Crew Rating
    aboard: bool = False
    ship: ShipId = ""  # the id of that ship, if it is not the flagship
    tags: list[str] = []  # selects ship modifiers, such as "detection"; see `rules.ships.stats`
    opponent: Opponent | None = None
    passed: Effects = []
    failed: Effects = []
    then: Effects = []
    # A failed result, pending until the explorer spends a Fate Point or accepts it
    setback: SkillResult | None = None
    against: SkillResult | None = None  # the opponent's roll, which a Fate Point does not change
    helpers: list[WeakExplorerId] = []  # explorers who have offered to assist
    bonus_degrees: int = 0  # gained if the re-roll of `setback` passes

    def list_assistable_skills(self) -> list[str]:
        """Return the skills in which this check can be assisted. Nobody can endure a hazard for someone else."""
        excluded_skills = ("Toughness", "Willpower", "Agility") if len(self.only) == 1 else ()
        skills = self.skills if self.allows_assistance and not self.secret else []
        return [skill for skill in skills if skill not in excluded_skills and can_be_assisted(skill, self.tags)]

    def list_outcome_effects(self) -> Effects:
        """Return the effects in `passed`, `failed` and `then`."""
        return [*self.passed, *self.failed, *self.then]

    def build_log_events(self, result: SkillResult, *, taker_name: str = "", reason: str = "") -> list[SkillTestEvent]:
        """Return the log events for `result`.

        If the check has `unseen` modifiers, the full result is secret and a public event gives only the die roll and
        whether it passed.
        """
        return build_test_events(result, taker_name, reason, secret=self.secret, hidden_modifiers=self.unseen)


class ConcurrentDecisions(Effect):
    """Effect that makes all of `decisions` pending at once, such as one test per explorer."""

    do: str = "together"

    decisions: Effects


def get_assignee_ids(decision: Decision) -> list[str]:
    """Return the ids of the explorers that `decision` is restricted to; empty if it is unrestricted."""
    return [decision.setback.who] if isinstance(decision, SkillCheck) and decision.setback else decision.only
