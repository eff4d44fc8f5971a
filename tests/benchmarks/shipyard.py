"""CPU time of the slowest shipyard operations, with images: `uv run python -m tests.benchmarks.shipyard`."""

import io
import statistics
import time

from bot.ui import ImageSpec
from cogs.shipyard.sheet import build_ship_sheet
from rules.dice import Dice
from rules.ships import drafts
from rules.ships.generator import generate_ship
from tests.support.factories import create_game

RUN_COUNT = 200


def encode_ship_image(ship):
    image = next(block for block in build_ship_sheet(ship) if isinstance(block, ImageSpec))
    image.draw().save(io.BytesIO(), "JPEG", quality=90, subsampling=0)


def build_completed_ship(seed):
    game = create_game(Dice(seed))
    draft = drafts.create_draft(game, points=30 + seed % 60)
    drafts.autofill_draft(game, draft)
    return draft.ship


def build_random_ship(seed):
    return generate_ship(Dice(seed), 30 + seed % 60)


OPERATIONS = {
    "Complete a design": build_completed_ship,
    "Complete and draw it": lambda seed: encode_ship_image(build_completed_ship(seed)),
    "Random ship": build_random_ship,
    "Random ship and draw it": lambda seed: encode_ship_image(build_random_ship(seed)),
}

if __name__ == "__main__":
    for name, operation in OPERATIONS.items():
        durations_ms = []
        for seed in range(RUN_COUNT):
            start = time.process_time()
            operation(seed)
            durations_ms.append((time.process_time() - start) * 1000)
        print(
            f"{name}: median {statistics.median(durations_ms):.1f} ms, "
            f"first {durations_ms[0]:.1f}, worst {max(durations_ms[1:]):.1f}"
        )
