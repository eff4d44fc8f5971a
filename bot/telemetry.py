"""The hooks through which the runtime reports measurements. They do nothing unless `bot.monitoring` is enabled."""

from contextlib import AbstractContextManager, nullcontext
from typing import Literal

type ActionOutcome = Literal["ok", "user_error", "queue_full", "database_error", "internal_error", "send_error"]

_NULL_CONTEXT = nullcontext()


class Recorder:
    """Discards every measurement. Arguments become metric labels, so they must not hold user input or ids."""

    def count_action(self, action_name: str, outcome: ActionOutcome) -> None:
        """Count one run of the command or control `action_name`."""

    def time_action(self, action_name: str) -> AbstractContextManager[object]:
        """Return a context manager that encloses one run of `action_name`, from queueing to its last message."""
        return _NULL_CONTEXT

    def time_image(self) -> AbstractContextManager[object]:
        """Return a context manager that encloses the queueing and rendering of one image."""
        return _NULL_CONTEXT

    def count_timers(self, reminder_count: int, deadline_count: int, outcome: str) -> None:
        """Count the reminders and deadlines of one message. `outcome` is "ok" or a `DeliveryFailure`."""


recorder = Recorder()
"""Read it as `telemetry.recorder` at each use, because `bot.monitoring` replaces it."""
