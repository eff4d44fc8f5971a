"""`voidfarer generate system` with worker processes."""

import json
import os
import signal
import subprocess
from pathlib import Path

import pytest
from pydantic_core import to_json

from bot.cli.generate import SEQUENTIAL_COUNT
from bot.cli.main import MAX_DOCUMENT_COUNT
from rules.dice import Dice
from rules.worlds.records import generate_system_record
from tests.support.fake_discord.server import VOIDFARER_EXECUTABLE


def start_generate(count, cpu_count, stdout=subprocess.PIPE):
    return subprocess.Popen(
        [VOIDFARER_EXECUTABLE, "generate", "system", "--seed", "Koronus", "--count", str(count)],
        env=os.environ | {"PYTHON_CPU_COUNT": str(cpu_count)},
        stdout=stdout,
        stderr=subprocess.PIPE,
        process_group=0,
        # A shell's background job ignores SIGINT, and its children inherit that.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def read_lines(count, cpu_count):
    with start_generate(count, cpu_count) as process:
        output, error_output = process.communicate()
    assert (process.returncode, error_output) == (0, b"")
    return output.splitlines()


def test_output_depends_on_neither_the_cpu_count_nor_the_record_count():
    lines, dice = read_lines(1950, cpu_count=3), Dice("Koronus")
    assert len(set(lines)) == len(lines) == 1950
    assert read_lines(1333, cpu_count=1) == lines[:1333]
    assert lines[:1000] == [to_json(generate_system_record(dice)) for _ in range(1000)]
    assert json.loads(lines[-1])["zones"]


def test_a_document_holds_only_sequential_records():
    assert MAX_DOCUMENT_COUNT <= SEQUENTIAL_COUNT


def kill_worker(process):
    *_, worker_pid = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
    os.kill(int(worker_pid), signal.SIGKILL)


@pytest.mark.parametrize(
    ("stop_process", "expected_status", "expected_error"),
    [
        pytest.param(lambda process: process.stdout.close(), 141, b"", id="closed_pipe"),
        pytest.param(lambda process: os.killpg(process.pid, signal.SIGINT), 130, b"", id="ctrl_c"),
        pytest.param(subprocess.Popen.kill, -signal.SIGKILL, b"", id="killed_parent"),
        pytest.param(kill_worker, 1, b"The output is incomplete: a worker process exited early.\n", id="killed_worker"),
    ],
)
def test_every_process_exits_without_a_traceback(stop_process, expected_status, expected_error):
    with start_generate(10_000_000, cpu_count=2) as process:
        assert json.loads(process.stdout.readline())["name"]
        stop_process(process)
        _, error_output = process.communicate(timeout=60)  # stderr stays open while any worker runs
    assert (process.returncode, error_output) == (expected_status, expected_error)


def test_a_full_disk_gives_one_line():
    with Path("/dev/full").open("wb") as full_device, start_generate(5, 1, stdout=full_device) as process:
        assert process.stderr.read() == b"The output is incomplete: No space left on device.\n"
    assert process.returncode == 1
