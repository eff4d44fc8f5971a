"""CPU time to project, draw and encode surface maps: `uv run python -m tests.benchmarks.surface`."""

import statistics
import time

from bot.ui.image_rendering import render_jpeg
from cogs.explore.images import build_surface_image
from rules.dice import Dice
from rules.surface.projections import project_surface
from rules.worlds import generator, territories
from rules.worlds.models import MAX_PARTS
from rules.worlds.repository import PlaceLocation, save_world_entity
from tests.support.factories import create_game

WARMUP_COUNT, SAMPLE_COUNT = 3, 30


def measure_map_ms(seed, habitability, min_territory_count):
    game, planet = create_game(), generator.generate_planet(Dice(seed), "primary-biosphere", habitability)
    while len(planet.world.territories) < min_territory_count:
        territories.add_territory(game.dice, planet.world)
    world, start = PlaceLocation(save_world_entity(game, planet), planet.world), time.process_time()
    render_jpeg(build_surface_image(project_surface(game, world, gm=True)))
    return 1000 * (time.process_time() - start)


if __name__ == "__main__":
    for name, options in {
        "lifeless": ("inhospitable", 0),
        "verdant": ("verdant", 0),
        "fullest": ("verdant", MAX_PARTS),
    }.items():
        durations_ms = [measure_map_ms(seed, *options) for seed in range(WARMUP_COUNT + SAMPLE_COUNT)][WARMUP_COUNT:]
        print(f"{name}: median {statistics.median(durations_ms):.0f} ms, maximum {max(durations_ms):.0f} ms")
