"""Flows: saved multi-step processes, such as a voyage, a site exploration or a battle.

A flow holds a queue of effects (`agenda`). `rules.campaign.engine` applies them in order until it reaches a decision,
which suspends the flow until a user resolves it.
"""

import pkgutil
from collections.abc import Iterable
from functools import cache
from importlib import import_module
from typing import Annotated, Any, ClassVar, Self

from pydantic import BeforeValidator, ConfigDict, Field, SerializeAsAny

from rules.crew import Role
from rules.entity import Entity, IndexFields, SavedModel
from rules.game import Game
from rules.log_events import LogEvent
from rules.references import ExplorerId, FlowKey, WeakExplorerId
from rules.skills import SkillResult

_EFFECT_TYPES: dict[str, type[Effect]] = {}


class Effect(SavedModel):
    """An immutable, serializable state change that can be saved or written in a TOML table.

    A subclass sets its tag as the default of `do`, such as "morale" or "warp.delay". Tags are persisted and must not
    change.
    """

    model_config = ConfigDict(frozen=True)

    do: str = ""
    # The title of the headline that led to this effect. The engine sets it.
    caused_by: str = Field(default="", exclude_if=lambda cause: not cause)

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if (tag := vars(cls).get("do")) and _EFFECT_TYPES.setdefault(tag, cls) is not cls:
            raise TypeError(f"duplicate effect tag {tag}")

    def inherit_cause(self, cause: str) -> Self:
        """Return this effect with `caused_by` set to `cause`, unless it already has one."""
        return self.model_copy(update={"caused_by": cause}) if cause and not self.caused_by else self

    def apply(self, game: Game, flow: Flow) -> Iterable[Effect] | None:
        """Change the campaign state and return any effects to run next. Only the engine calls this."""
        raise NotImplementedError

    def list_skip_effects(self, game: Game, flow: Flow) -> Iterable[Effect]:
        """Return the effects to run if a decision that has this effect as an outcome is skipped or dropped.

        An effect overrides this if only that decision can end some state, such as a fire.
        """
        return ()

    def update_decision(self, game: Game, flow: Flow, decision: Decision) -> Decision | None:
        """Return `decision`, which has this effect as an outcome, as it would be asked now; None if it is obsolete.

        An effect overrides this if the decision's assignee or options depend on state that can change meanwhile.
        """
        return decision


@cache
def import_rule_modules() -> None:
    """Import every module under `rules`, which registers all effect and entity types."""
    for module in pkgutil.walk_packages(import_module("rules").__path__, "rules."):
        import_module(module.name)


def _deserialize_effect(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    if isinstance(tag := value.get("do"), str) and tag not in _EFFECT_TYPES:
        import_rule_modules()
    if not isinstance(tag, str) or tag not in _EFFECT_TYPES:
        raise ValueError(f"unknown effect tag {tag!r}")
    return _EFFECT_TYPES[tag].model_validate(value)


type Effects = list[Annotated[SerializeAsAny[Effect], BeforeValidator(_deserialize_effect)]]


class Decision(Effect):
    """Base class for an effect that suspends a flow until a user resolves it.

    Any user with role `by` may resolve it, or only the explorers in `only` if that is not empty. A GM always may.
    """

    prompt: str
    by: Role = Role.EXPLORER
    only: list[ExplorerId] = []
    secret: bool = False  # players see only that the GM has a pending decision
    number: int = 0  # sequence number assigned by the engine; controls identify the decision by it
    asked_at: int = 0  # Unix time at which it became pending; 0 if unknown
    topic: str = ""  # identifies a repeated question whose prompt varies by more than its numbers

    def list_outcome_effects(self) -> Effects:
        """Return the top-level effects of all possible outcomes."""
        raise NotImplementedError


class RecordedAnswer(SavedModel):
    """How a question was last answered, for `rules.campaign.repetition`."""

    question: str  # see `rules.campaign.answers.get_question_key`
    option: str = ""  # the label of the selected option; blank for a check
    skill: str = ""
    taker: WeakExplorerId = ""  # blank for the ship's crew or an NPC
    npc_target: int | None = None
    modifier: int = 0
    parent_question: str = ""  # for a check, the key of the choice that led to it


class Flow(Entity):
    """Base class for an entity with an effect queue (`agenda`) and pending decisions (`waiting`)."""

    max_recent_events: ClassVar[int] = 40

    agenda: Effects = []
    waiting: list[Annotated[SerializeAsAny[Decision], BeforeValidator(_deserialize_effect)]] = []
    decisions_asked: int = 0
    last: SkillResult | None = None  # the latest check's result, for the effects that follow it
    recent: list[LogEvent] = []  # the latest log events, including secret ones
    awaited_by: FlowKey | None = None  # key of a flow that is suspended until this one ends
    answers: list[RecordedAnswer] = []  # the latest answers since the flow was last idle, oldest first
    updated_at: int = 0  # Unix time of its latest public log event; 0 if unknown

    @property
    def degrees(self) -> int:
        """The degrees of success or failure of the latest check, or 0 if there is none."""
        return self.last.degrees if self.last else 0

    @property
    def passed(self) -> bool:
        """Whether the latest check passed."""
        return bool(self.last and self.last.passed)

    def prepare_decision(self, decision: Decision) -> Decision:
        """Return `decision` adjusted for this flow, before it becomes pending.

        Subclasses override this: a site adds its weather modifier to checks.
        """
        return decision

    def clear_pending(self) -> None:
        """Discard all queued effects and pending decisions."""
        self.agenda, self.waiting = [], []


class Scene(Flow):
    """A flow for effects that belong to no other flow. It is saved only if a decision suspends it."""

    kind: ClassVar[str] = "scene"

    title: str

    def get_index_fields(self) -> IndexFields:
        """Index the scene as public, and as open while it has pending decisions."""
        return IndexFields(self.title, public=True, open=bool(self.waiting), waiting=bool(self.waiting))
