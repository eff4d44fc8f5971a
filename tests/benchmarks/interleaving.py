"""A long run of the stateful property test: `uv run python -m tests.benchmarks.interleaving --steps 100000`."""

import argparse
import asyncio
import tempfile
import traceback
from collections import Counter

from bot.db.engine import prepare_database
from tests.support.campaign_machine import CampaignMachine

STEPS_PER_CAMPAIGN = 400


async def play_campaigns(seeds, directory):
    """Play one campaign for each seed, and print each failure. Returns the number of failures."""
    await prepare_database(url := f"sqlite:///{directory}/interleaving.db")
    saved_step_counts, failure_count = Counter(), 0
    for seed in seeds:
        async with CampaignMachine(url, guild_id=seed + 1, seed=seed) as machine:
            try:
                await machine.play_steps(STEPS_PER_CAMPAIGN)
            except Exception:
                failure_count += 1
                print(f"=== Seed {seed}\n{traceback.format_exc(limit=-4)}", flush=True)
        saved_step_counts += machine.saved_step_counts
    print(f"{saved_step_counts.total():,} saved actions of {len(saved_step_counts)} kinds, {failure_count} failures")
    return failure_count


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=10_000)
    parser.add_argument("--first-seed", type=int, default=0)
    arguments = parser.parse_args()
    campaign_seeds = range(arguments.first_seed, arguments.first_seed + arguments.steps // STEPS_PER_CAMPAIGN)
    with tempfile.TemporaryDirectory() as temp_directory:
        raise SystemExit(bool(asyncio.run(play_campaigns(campaign_seeds, temp_directory))))
