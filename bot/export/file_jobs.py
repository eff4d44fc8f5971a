"""Scheduling imports, exports and gazetteers, so that none delays actions or another guild's jobs for long."""

import asyncio
import sys
import time
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import partial
from weakref import WeakKeyDictionary

from bot.db.repository import Repository
from rules.errors import UserError

MAX_RUNNING_JOBS = 2  # of one type in the process
MAX_QUEUED_JOBS = 6  # of one type in one guild, including the one that runs
_TIME_SLICE_SECONDS, _SWITCH_INTERVAL_SECONDS = 0.02, 0.0005

_WORKER = ThreadPoolExecutor(max_workers=1, thread_name_prefix="file-jobs")


class JobType(Enum):
    """Each type has its own slots, so players' requests never delay a GM's."""

    IMPORT = auto()
    WORKSPACE_IMPORT = auto()
    GM_EXPORT = auto()
    PLAYER_EXPORT = auto()


@dataclass(slots=True)
class _GuildJobQueue:
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    user_ids: set[int] = field(default_factory=set)


class FileJobs:
    """Limits the running and queued file jobs of each type."""

    def __init__(self) -> None:
        self._slots = {job_type: asyncio.Semaphore(MAX_RUNNING_JOBS) for job_type in JobType}
        self._queues: dict[tuple[JobType, int], _GuildJobQueue] = {}

    @asynccontextmanager
    async def acquire_slot(self, job_type: JobType, guild_id: int, user_id: int) -> AsyncIterator[None]:
        """Wait for a slot. A guild holds one of each type at a time, and a user queues one job of each type."""
        queue = self._queues.setdefault((job_type, guild_id), _GuildJobQueue())
        if user_id in queue.user_ids:
            raise UserError("The bot is still working on your last file. Try again when it has answered.")
        if len(queue.user_ids) >= MAX_QUEUED_JOBS:
            raise UserError("The bot is working on several files for this server. Try again in a minute.")
        queue.user_ids.add(user_id)
        try:
            async with queue.lock, self._slots[job_type]:
                yield
        finally:
            queue.user_ids.remove(user_id)
            if not queue.user_ids:
                del self._queues[job_type, guild_id]


_JOBS_BY_REPOSITORY: WeakKeyDictionary[Repository, FileJobs] = WeakKeyDictionary()


def get_file_jobs(repository: Repository) -> FileJobs:
    """Return the job scheduler of `repository`, creating it on first use."""
    return _JOBS_BY_REPOSITORY.setdefault(repository, FileJobs())


async def run_in_worker[T](function: Callable[[], T]) -> T:
    """Call `function` on the worker thread, which all file jobs share."""
    return await asyncio.get_running_loop().run_in_executor(_WORKER, _call_with_short_switch_interval, function)


async def run_steps(steps: Iterator[object]) -> None:
    """Exhaust `steps` on the worker thread, in time slices that alternate with those of other jobs."""
    is_finished = False
    while not is_finished:
        is_finished = await run_in_worker(partial(_run_time_slice, steps))


def _call_with_short_switch_interval[T](function: Callable[[], T]) -> T:
    """Call `function`. A response takes the GIL dozens of times, and by default would wait 5 ms for it each time."""
    previous_interval = sys.getswitchinterval()
    sys.setswitchinterval(_SWITCH_INTERVAL_SECONDS)
    try:
        return function()
    finally:
        sys.setswitchinterval(previous_interval)


def _run_time_slice(steps: Iterator[object]) -> bool:
    """Return whether `steps` is exhausted."""
    deadline = time.perf_counter() + _TIME_SLICE_SECONDS
    return all(time.perf_counter() < deadline for _ in steps)
