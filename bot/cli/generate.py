"""The `voidfarer generate` subcommand: the generators without Discord, for preparation and virtual tabletops."""

import errno
import os
import sys
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial

from pydantic_core import to_json

from rules.books import DEFAULT_BOOKS, BookSet
from rules.dice import Dice

# The first SEQUENTIAL_COUNT systems share one random sequence, as the systems of a document do. Each later batch has
# a seed of its own, so the output does not depend on the number of workers. Changing either value changes the output.
SEQUENTIAL_COUNT, BATCH_SIZE = 1_000, 100
MAX_WORKER_COUNT = 8
MIN_BATCHES_PER_WORKER = 3  # fewer take less time than a worker's start-up
_SIGINT_EXIT_STATUS, _SIGPIPE_EXIT_STATUS = 130, 141


def run_generate(
    record_type: str, seed: str | None, count: int, zone: str | None, books: BookSet = DEFAULT_BOOKS
) -> None:
    """Write `count` generated records of `record_type` to stdout as JSON Lines. `zone` applies to planets."""
    try:
        if record_type == "system" and count > SEQUENTIAL_COUNT:
            _write_batched_systems(seed, count, books)
        else:
            _write_records(_load_generator(record_type, zone, books), Dice(seed), count)
        sys.stdout.buffer.flush()
    except KeyboardInterrupt:
        _discard_stdout()
        sys.exit(_SIGINT_EXIT_STATUS)
    except OSError as error:
        _discard_stdout()
        is_pipe_closed = error.errno in (errno.EPIPE, errno.EINVAL)  # as by `| head`; Windows reports EINVAL
        sys.exit(_SIGPIPE_EXIT_STATUS if is_pipe_closed else f"The output is incomplete: {error.strerror}.")


def _discard_stdout() -> None:
    """Redirect stdout to the null device, so that the flush at exit neither fails nor blocks."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _write_records(generate_record: Callable[[Dice], object], dice: Dice, count: int) -> None:
    for _ in range(count):
        sys.stdout.buffer.write(to_json(generate_record(dice)) + b"\n")


def _write_batched_systems(seed: str | None, count: int, books: BookSet) -> None:
    from bot.cli.parallel import WorkerExitedError, map_in_processes

    generate_batch = partial(_generate_system_batch, seed, count, books)
    start_indexes = range(SEQUENTIAL_COUNT, count, BATCH_SIZE)
    worker_count = min(os.process_cpu_count() or 1, MAX_WORKER_COUNT, len(start_indexes) // MIN_BATCHES_PER_WORKER)
    batch_source = (
        map_in_processes(generate_batch, start_indexes, worker_count)
        if worker_count > 1
        else nullcontext(map(generate_batch, start_indexes))
    )
    try:
        with batch_source as batches:
            _write_records(_load_generator("system", None, books), Dice(seed), SEQUENTIAL_COUNT)
            sys.stdout.buffer.writelines(batches)
    except WorkerExitedError:
        sys.exit("The output is incomplete: a worker process exited early.")


def _generate_system_batch(seed: str | None, count: int, books: BookSet, start_index: int) -> bytes:
    """Return up to BATCH_SIZE lines, from line `start_index` of the `count` lines of `seed`."""
    generate_record = _load_generator("system", None, books)
    # A command-line argument cannot contain NUL, so no --seed equals a batch's seed.
    dice = Dice(None if seed is None else f"{seed}\0{start_index}")
    return b"".join([to_json(generate_record(dice)) + b"\n" for _ in range(min(BATCH_SIZE, count - start_index))])


def _load_generator(record_type: str, zone: str | None, books: BookSet) -> Callable[[Dice], object]:
    """Return the generator of `record_type`. Only its own package is imported, which shortens start-up."""
    if record_type == "treasure":
        from rules.treasure.records import generate_treasure_record

        return partial(generate_treasure_record, books=books)
    if record_type == "ship":
        from rules.ships.records import generate_ship_record

        return partial(generate_ship_record, books=books)
    from rules.worlds.records import generate_creature_record, generate_planet_record, generate_system_record

    if record_type == "planet":
        return partial(generate_planet_record, zone=zone, books=books)
    return partial(generate_system_record if record_type == "system" else generate_creature_record, books=books)
