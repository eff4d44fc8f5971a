"""Times the validation of a large campaign: `uv run python -m tests.benchmarks.validation`."""

from time import process_time

from rules.dice import Dice
from rules.game import Game
from rules.snapshot import EntityRecord, Snapshot
from rules.validation import validate_campaign
from rules.worlds import generator, repository
from tests.support.factories import create_game


def measure_validation(system_count):
    game = create_game()
    for seed in range(system_count):
        repository.save_world_entity(game, generator.generate_system(Dice(seed)))
    rows = {
        entity.key: EntityRecord(entity.model_dump_json(), entity.version) for entity in game.entities.list_loaded()
    }
    game, start = Game(Snapshot(rows, is_complete=True), Dice(0)), process_time()
    violations = validate_campaign(game)
    print(f"{system_count:,} systems: {process_time() - start:.2f} s of CPU time, {len(violations)} violations")


if __name__ == "__main__":
    for system_count in 200, 2_000:
        measure_validation(system_count)
