"""Resident memory over 50,000 fuzzed interactions: `uv run python -m tests.benchmarks.endurance`."""

import argparse
import asyncio

from tests.benchmarks.load import read_resident_mb
from tests.benchmarks.replies import create_fuzzer_with_crew
from tests.support.fake_discord import FakeDiscord

GUILD_COUNT, STEPS_PER_BATCH = 20, 100
IDLE_SECONDS = 2.5  # longer than the interval at which the bot trims its heap


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--interactions", type=int, default=50_000)
    interaction_count = parser.parse_args().interactions
    async with FakeDiscord() as discord:
        discord.followup_wait_seconds = 0
        discord.response_timeout_seconds = 15  # at full load, images queue for seconds
        fuzzers = [await create_fuzzer_with_crew(await discord.create_guild()) for _ in range(GUILD_COUNT)]
        while len(discord.replies) < interaction_count:
            await asyncio.gather(*(fuzzer.run_steps(STEPS_PER_BATCH) for fuzzer in fuzzers))
            loaded_mb = read_resident_mb(discord)
            await asyncio.sleep(IDLE_SECONDS)
            summary = f"{loaded_mb:.0f} MB under load, {read_resident_mb(discord):.0f} MB when idle"
            print(f"{len(discord.replies):7,} interactions: {summary}", flush=True)
        assert not discord.faults, discord.faults
        assert "Traceback" not in discord.log, discord.log


if __name__ == "__main__":
    asyncio.run(main())
