"""Ordering the edits of one message, so that it ends up showing the latest commit.

An update is the response to a component interaction, sent with that interaction's token. A redraw is an edit through
the channel's endpoint, which Discord can delay for seconds (error 30046). Updates run in commit order and never wait
for a redraw. A redraw is dropped as soon as a later edit is queued.
"""

import asyncio
from collections.abc import Coroutine
from typing import Any

type EditQueues = dict[int, list[QueuedEdit]]
"""The unfinished edits by message id, in commit order."""


class QueuedEdit:
    """An edit's entry in the queue of `message_id`. Create it under the guild's lock, and always call `finish`."""

    def __init__(self, queues: EditQueues, message_id: int, *, is_update: bool) -> None:
        self._queues, self._message_id, self._is_update = queues, message_id, is_update
        loop = asyncio.get_running_loop()
        self._finished: asyncio.Future[None] = loop.create_future()
        self._superseded: asyncio.Future[None] = loop.create_future()
        self._request: asyncio.Task[object] | None = None
        queue = queues.setdefault(message_id, [])
        if queue and not queue[-1].is_superseded:
            queue[-1]._superseded.set_result(None)
        queue.append(self)

    @property
    def is_superseded(self) -> bool:
        """Whether a later edit of the same message has been queued."""
        return self._superseded.done()

    async def wait_for_updates(self) -> None:
        """Wait until every earlier update has finished."""
        while updates := [edit._finished for edit in self._list_earlier_edits() if edit._is_update]:
            await asyncio.wait(updates, return_when=asyncio.FIRST_COMPLETED)

    def interrupt_redraws(self, *, cancel: bool) -> bool:
        """Return whether an earlier redraw is in flight. Even if cancelled, it may reach Discord after this edit."""
        requests = [edit._request for edit in self._list_earlier_edits() if edit._request]
        if cancel:
            for request in requests:
                request.cancel()
        return bool(requests)

    def convert_to_redraw(self) -> None:
        """Turn this update into a redraw, so that it no longer blocks later updates."""
        self._is_update = False
        self._finished.set_result(None)
        self._finished = asyncio.get_running_loop().create_future()

    async def wait_for_idle(self) -> None:
        """Wait until no earlier edit can reach Discord, or until this one is superseded."""
        while not self.is_superseded:
            # An earlier redraw with no request is superseded, so it will never send one.
            if not (
                pending_futures := [
                    edit._finished for edit in self._list_earlier_edits() if edit._is_update or edit._request
                ]
            ):
                return
            await asyncio.wait([self._superseded, *pending_futures], return_when=asyncio.FIRST_COMPLETED)

    async def send_redraw(self, request: Coroutine[Any, Any, object]) -> None:
        """Run `request` unless this edit is superseded. Returns normally if `interrupt_redraws` cancels it."""
        if self.is_superseded:
            request.close()
            return
        task = self._request = asyncio.create_task(request)
        await asyncio.wait([task])
        self._request = None
        if not task.cancelled():
            task.result()

    def finish(self) -> None:
        """Remove this edit from its queue, which unblocks later edits. Idempotent."""
        if self._finished.done():
            return
        self._finished.set_result(None)
        self._queues[self._message_id].remove(self)
        if not self._queues[self._message_id]:
            del self._queues[self._message_id]

    def _list_earlier_edits(self) -> list[QueuedEdit]:
        queue = self._queues[self._message_id]
        return queue[: queue.index(self)]
