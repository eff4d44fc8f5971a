"""CPU time of each voyage step, with its screen and image: `uv run python -m tests.benchmarks.warp`."""

import io
import statistics
import time
from collections import Counter

from bot.core.screens import build_live_screen
from bot.ui import ImageSpec
from rules.campaign import resolution
from rules.decisions import Choice
from rules.dice import Dice
from tests.support.factories import create_game
from tests.support.features import load_registry
from tests.support.voyages import run_voyage

VOYAGE_COUNT_BY_DAYS = {12: 500, 365: 10}


def resolve_first_decision(game, voyage):
    decision = voyage.waiting[0]
    if isinstance(decision, Choice):
        resolution.resolve_choice(game, voyage, decision, 0)
    else:
        resolution.roll_check(game, voyage, decision, decision.skills[-1], None)


def measure_voyage(seed, days, durations_ms):
    """Run a voyage of `days` days, append each step's CPU time to `durations_ms`, and return its ending."""
    game, voyage = create_game(Dice(seed)), None
    while not (voyage and voyage.ending):
        start = time.process_time()
        if voyage:
            resolve_first_decision(game, voyage)
        else:
            voyage = run_voyage(game, days)
        image = next(block for block in build_live_screen(game, voyage).blocks if isinstance(block, ImageSpec))
        image.draw().save(io.BytesIO(), "JPEG", quality=90, subsampling=0)
        durations_ms.append(1000 * (time.process_time() - start))
    return voyage.ending


if __name__ == "__main__":
    for days, count in VOYAGE_COUNT_BY_DAYS.items():
        durations_ms = []
        with load_registry().set_active():
            endings = Counter(measure_voyage(seed, days, durations_ms) for seed in range(count))
        print(
            f"{days} days: median {statistics.median(durations_ms):.1f} ms, worst {max(durations_ms):.1f} ms, "
            f"{len(durations_ms) / count:.1f} steps a voyage, {dict(endings)}"
        )
