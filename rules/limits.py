"""Bounds on the work of one action, so that no campaign can exhaust the process. Each is far above real play."""

from rules.errors import UserError

MAX_EFFECTS_PER_ACTION = 200_000
MAX_LOG_EVENTS_PER_ACTION = 100_000
MAX_AGENDA_LENGTH = 10_000  # effects queued in one flow
MAX_PENDING_DECISIONS = 500  # in one flow


def require_within_limit(count: int, max_count: int, plural_noun: str) -> None:
    """Raise UserError if `count` exceeds `max_count`. `plural_noun` names the counted items in the message."""
    if count > max_count:
        raise UserError(
            f"That would take more than {max_count:,} {plural_noun}, so nothing was changed. "
            "Try a smaller step. A GM can skip a waiting decision with its GM button."
        )
