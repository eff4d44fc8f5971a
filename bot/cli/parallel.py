"""An ordered parallel map with bounded memory, whose workers exit when the parent process does.

`multiprocessing.Pool.imap` buffers results without a bound, and the workers of `ProcessPoolExecutor` outlive a killed
parent. A pipe from each worker provides both backpressure and the end-of-parent signal.
"""

import multiprocessing
import signal
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing.connection import Connection


class WorkerExitedError(Exception):
    """A worker process exited before it sent all its results."""


@contextmanager
def map_in_processes(function: Callable[[int], bytes], indexes: range, worker_count: int) -> Iterator[Iterator[bytes]]:
    """Start `worker_count` processes, and yield an iterator of `function(index)` in the order of `indexes`.

    `function` must be picklable. The workers are terminated at the end of the block.
    """
    context = multiprocessing.get_context("spawn")  # the only start method that every platform has
    receivers: list[Connection] = []
    with ExitStack() as stack:
        # Ctrl+C signals the whole process group. The workers inherit SIG_IGN, which covers their start-up.
        previous_handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            for worker_index in range(worker_count):
                receiver, sender = context.Pipe(duplex=False)
                receivers.append(stack.enter_context(receiver))
                worker_indexes = indexes[worker_index::worker_count]
                with sender:
                    process = context.Process(target=_run_worker, args=(function, worker_indexes, sender))
                    process.start()
                stack.callback(process.join)
                stack.callback(process.terminate)
        finally:
            signal.signal(signal.SIGINT, previous_handler)
        yield (_receive_result(receivers[position % worker_count]) for position in range(len(indexes)))


def _receive_result(receiver: Connection) -> bytes:
    try:
        return receiver.recv_bytes()
    except (EOFError, OSError) as error:
        raise WorkerExitedError from error


def _run_worker(function: Callable[[int], bytes], indexes: range, sender: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows does not inherit it
    pending_send: Future[None] | None = None
    # A thread sends each result, so that the next is computed while the parent reads from other workers.
    with suppress(BrokenPipeError), ThreadPoolExecutor(1) as send_executor:
        for index in indexes:
            result = function(index)
            if pending_send:
                pending_send.result()
            pending_send = send_executor.submit(sender.send_bytes, result)
