"""Declaration of buttons, selects and modals. Each names its entity in its custom id, so it survives a restart."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, overload

import discord

from bot.core.context import Context, Response
from bot.core.registry import Declaration
from bot.ui import SECONDARY, Button, ModalSpec, Select, SelectField, SelectOption, TextField
from bot.ui.components import ControlTarget
from bot.ui.modal_merge import CHECKSUM_SEPARATOR, encode_checksums
from rules.crew import Role
from rules.entity import Entity
from rules.errors import UserError
from rules.pagination import Page

STALE_CONTROL_MESSAGE = "That message was out of date, so nothing was changed."
MAX_TARGET_LENGTH = 88  # Discord's 100 characters, minus the format version and the revision


class StalenessPolicy(Enum):
    """Determines when a control rendered for an earlier revision of its entity is still accepted."""

    ONCE = auto()  # the entity is unchanged: of simultaneous presses, one acts
    SHARED = auto()  # the entity has not been undone: for presses that do not conflict, and validate for themselves
    BROWSE = auto()  # always: for controls that only show something


class StaleControlError(UserError):
    """Raised by a handler when its control no longer applies. Changes are discarded and the message refreshed."""

    def __init__(self) -> None:
        super().__init__(STALE_CONTROL_MESSAGE)


@dataclass(frozen=True)
class Control[T: Entity, A](Declaration):
    """A named handler for entities of type `T` and arguments of type `A`, with builders for components that call it."""

    name: str
    entity_type: type[T]
    role: Role
    staleness_policy: StalenessPolicy
    handler: Callable[..., Response]
    prefill: Callable[..., Response] | None = None

    @property
    def key(self) -> str:
        """The control's name."""
        return self.name

    def build_button(
        self,
        entity: T,
        label: str,
        argument: A | None = None,
        *,
        style: discord.ButtonStyle = SECONDARY,
        emoji: str | None = None,
        disabled: bool = False,
    ) -> Button:
        """Return a button that calls the handler with `entity` and `argument`."""
        return Button(self._build_target(entity, _encode_argument(argument)), label, style, emoji, disabled)

    def build_select(
        self,
        entity: T,
        placeholder: str,
        options: Sequence[SelectOption],
        argument: A | None = None,
        *,
        min_values: int = 1,
        max_values: int = 1,
    ) -> Select:
        """Return a select menu of `options` that calls the handler with `entity` and the selection.

        Selects of one control and entity on the same screen need distinct values of `argument`.
        """
        target = self._build_target(entity, _encode_argument(argument))
        return Select(target, placeholder, options, min_values, max_values)

    def build_modal(
        self, entity: T, title: str, *fields: TextField | SelectField, argument: A | None = None
    ) -> ModalSpec:
        """Return a modal of `fields` whose submission calls the handler with `entity`, `argument` and `ctx.fields`."""
        checksums = f"{CHECKSUM_SEPARATOR}{encode_checksums(fields)}" if self.prefill else ""
        return ModalSpec(self._build_target(entity, _encode_argument(argument) + checksums), title, fields)

    @overload
    def build_pager(self: Control[T, int], entity: T, page: Page[Any]) -> list[Button]: ...

    @overload
    def build_pager(self, entity: T, page: Page[Any], make_argument: Callable[[int], A]) -> list[Button]: ...

    def build_pager(self, entity: T, page: Page[Any], make_argument: Callable[[int], Any] = int) -> list[Button]:
        """Return the Previous, page number and Next buttons for `page`, or no buttons if it is the only page.

        Each button's argument is the index of the page to show, or the result of `make_argument` for that index.
        """
        if page.page_count == 1:
            return []
        index, page_count = page.index, page.page_count
        return [
            self.build_button(entity, "Previous", make_argument(index - 1), disabled=index == 0),
            self.build_button(entity, f"{index + 1} of {page_count}", make_argument(index), disabled=True),
            self.build_button(entity, "Next", make_argument(index + 1), disabled=index + 1 == page_count),
        ]

    def _build_target(self, entity: T, argument: str) -> ControlTarget:
        # A control declared for a base class, such as Flow, includes the entity's kind in its id.
        name = self.name if hasattr(self.entity_type, "kind") else f"{self.name}@{entity.kind}"
        if len(f"{name}{entity.id}{argument}") > MAX_TARGET_LENGTH - 3:
            raise ValueError(f"the custom id of control {name} exceeds MAX_TARGET_LENGTH")
        return ControlTarget(name, entity, argument)


@dataclass(frozen=True)
class _ControlDecorator[T: Entity]:
    name: str
    entity_type: type[T]
    role: Role
    staleness_policy: StalenessPolicy
    prefill: Callable[..., Response] | None

    @overload
    def __call__[A](self, handler: Callable[[Context, T, A, Any], Response]) -> Control[T, A]: ...

    @overload
    def __call__[A](self, handler: Callable[[Context, T, A], Response]) -> Control[T, A]: ...

    @overload
    def __call__(self, handler: Callable[[Context, T], Response]) -> Control[T, None]: ...

    def __call__(self, handler: Callable[..., Response]) -> Control[T, Any]:
        return Control(self.name, self.entity_type, self.role, self.staleness_policy, handler, self.prefill)


def control_handler[T: Entity](
    name: str,
    entity_type: type[T],
    role: Role,
    staleness_policy: StalenessPolicy = StalenessPolicy.ONCE,
    *,
    prefill: Callable[..., Response] | None = None,
) -> _ControlDecorator[T]:
    """Declare the control `name` for users of at least `role`. Posted messages hold the name, so it never changes.

    The handler takes the context, the entity, and up to two typed parameters that `decode_arguments` fills. A control
    that concerns no particular entity uses `Campaign`.

    A modal that writes back the values it shows is either `StalenessPolicy.ONCE` on the entity that it writes, or has
    `prefill`: a function with a handler's parameters that builds the modal again. Fields that the user left unchanged
    then get their current values.
    """
    return _ControlDecorator(name, entity_type, role, staleness_policy, prefill)


def _encode_argument(argument: object) -> str:
    return "" if argument is None else str(argument)
