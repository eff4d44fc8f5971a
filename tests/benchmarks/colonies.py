"""CPU time of ten game years for 20 harvesting colonies: `uv run python -m tests.benchmarks.colonies`."""

import statistics
import time

from rules.dice import Dice
from tests.support.colonies import advance_days, create_harvesting_colony
from tests.support.factories import create_game

RUN_COUNT = 10


def measure_decade_ms(seed):
    game = create_game(Dice(seed))
    for _ in range(20):
        # These values let the colony survive all 40 cycles.
        create_harvesting_colony(game, default_total=60, policy="reinvest", abundance=999)
    start = time.process_time()
    advance_days(game, 3650)
    list(game.entities.iter_changes())
    return 1000 * (time.process_time() - start)


if __name__ == "__main__":
    durations_ms = [measure_decade_ms(seed) for seed in range(RUN_COUNT)]
    print(f"800 cycles: median {statistics.median(durations_ms):.0f} ms, worst {max(durations_ms):.0f} ms")
