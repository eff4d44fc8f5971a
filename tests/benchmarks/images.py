"""CPU time to draw and encode system charts and planet portraits: `uv run python -m tests.benchmarks.images`."""

import statistics
import time

from bot.ui.image_rendering import render_jpeg
from cogs.explore.images import build_place_image, build_system_image
from rules.dice import Dice
from rules.worlds import generator
from rules.worlds.projections import project_system
from rules.worlds.repository import save_world_entity
from tests.support.factories import create_game

WARMUP_COUNT, SAMPLE_COUNT = 60, 100


def measure_encoding_ms(image):
    start = time.process_time()
    render_jpeg(image)
    return 1000 * (time.process_time() - start)


if __name__ == "__main__":
    game = create_game(Dice(0))
    systems = [
        project_system(save_world_entity(game, generator.generate_system(Dice(seed))), gm=True)
        for seed in range(WARMUP_COUNT + SAMPLE_COUNT)
    ]
    places = [place for system in systems for place in system.places]
    print(f"first image: {measure_encoding_ms(build_system_image(systems[0])):.0f} ms")
    for name, images in {
        "charts": map(build_system_image, systems),
        "planets": (build_place_image(place) for place in places if place.kind == "planet"),
        "gas giants": (build_place_image(place) for place in places if place.kind == "gas-giant"),
    }.items():
        durations_ms = [measure_encoding_ms(image) for image in list(images)[: WARMUP_COUNT + SAMPLE_COUNT]]
        del durations_ms[:WARMUP_COUNT]
        p95_ms = statistics.quantiles(durations_ms, n=20)[-1]
        median_ms, max_ms = statistics.median(durations_ms), max(durations_ms)
        print(f"{name}: median {median_ms:.0f} ms, 95th percentile {p95_ms:.0f} ms, maximum {max_ms:.0f} ms")
