"""Throughput of the Treasure Generator, in CPU time: `uv run python -m tests.benchmarks.treasure`."""

from pydantic_core import to_json

from rules.treasure import records
from rules.treasure.generator import TreasureRequest, roll_design
from rules.treasure.profiles import build_profile
from tests.benchmarks.worlds import measure_calls_per_second

if __name__ == "__main__":
    unconstrained_request = TreasureRequest()
    profile_rate = measure_calls_per_second(lambda dice: build_profile(roll_design(dice, unconstrained_request)))
    print(f"Items a second, with their profiles: {profile_rate:,.0f}")
    json_rate = measure_calls_per_second(lambda dice: to_json(records.generate_treasure_record(dice)))
    print(f"As lines of JSON: {json_rate:,.0f}")
