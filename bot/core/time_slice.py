"""Cooperative scheduling of synchronous handlers."""

import asyncio
from time import perf_counter

from sqlalchemy.util import await_

TIME_SLICE_SECONDS = 0.005
# Not 0: another guild's action takes many loop iterations, and the database threads need the GIL.
PAUSE_SECONDS = 0.001


class TimeSlice:
    """Limits how long one action runs without yielding to the event loop."""

    def __init__(self) -> None:
        self.restart()

    def restart(self) -> None:
        """Start a new slice of TIME_SLICE_SECONDS."""
        self._deadline = perf_counter() + TIME_SLICE_SECONDS

    def yield_if_expired(self) -> None:
        """Suspend the calling greenlet briefly if it has used up its time slice."""
        if perf_counter() > self._deadline:
            await_(asyncio.sleep(PAUSE_SECONDS))
            self.restart()
