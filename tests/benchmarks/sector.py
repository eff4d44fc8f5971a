"""Latency of `/sector map` in the bot process, for 5 to 2,000 systems: `uv run python -m tests.benchmarks.sector`."""

import asyncio
import os
import statistics
from pathlib import Path

from tests.benchmarks import large_database
from tests.support.fake_discord import FakeDiscord

RUN_COUNT, SYSTEMS_PER_SHEET = 9, 60


def read_cpu_time_ms(discord):
    """Return the CPU time of all the bot's threads. Unlike wall time, it excludes other load on the machine."""
    user_ticks, system_ticks = Path(f"/proc/{discord.processes[0].pid}/stat").read_text().split()[13:15]
    return 1000 * (int(user_ticks) + int(system_ticks)) / os.sysconf("SC_CLK_TCK")


async def print_map_latency(title, guild):
    for role, person in ("GM", guild.gm), ("player", guild.players[0]):
        await person.run_command("sector map")
        cpu_start_ms = read_cpu_time_ms(guild.discord)
        latencies_ms = [1000 * (await person.run_command("sector map")).latency_seconds for _ in range(RUN_COUNT)]
        cpu_ms = (read_cpu_time_ms(guild.discord) - cpu_start_ms) / RUN_COUNT
        print(
            f"{title:32}{role:8}{statistics.median(latencies_ms):8.1f}{max(latencies_ms):8.1f}{cpu_ms:11.1f}",
            flush=True,
        )


async def main():
    async with FakeDiscord() as discord:
        print(f"{'/sector map, ms':40}{'median':>8}{'worst':>8}{'processor':>11}")
        for system_count in 5, 20, SYSTEMS_PER_SHEET:
            guild = await discord.create_guild()
            await guild.gm.run_command("sector generate", systems=system_count, revealed=True, traits=True)
            await print_map_latency(f"{system_count} systems", guild)
        for _ in range(large_database.SYSTEM_COUNT // SYSTEMS_PER_SHEET):
            await guild.gm.run_command("sector generate", systems=SYSTEMS_PER_SHEET, revealed=True)
        await print_map_latency("2,040 systems on 34 sheets", guild)
        guild = await discord.create_guild()
        await guild.gm.run_command("campaign status")
        await large_database.populate_large_campaign(discord, guild, entry_count=0)
        await guild.gm.run_command("sector generate", systems=SYSTEMS_PER_SHEET, revealed=True, traits=True)
        await print_map_latency("60 beside 2,000 unlinked", guild)
        assert not discord.faults, discord.faults


if __name__ == "__main__":
    asyncio.run(main())
