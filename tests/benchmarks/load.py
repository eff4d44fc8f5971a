"""Compares a saved action in the bot process with `baseline_bot.py`: `uv run python -m tests.benchmarks.load`."""

import argparse
import asyncio
import statistics
import sys
import time
from pathlib import Path

from tests.support.fake_discord import FakeDiscord
from tests.support.sheets import PLAYER_SHEET

BASELINE_ARGV = [sys.executable, str(Path(__file__).with_name("baseline_bot.py"))]


def read_resident_mb(discord):
    return int(Path(f"/proc/{discord.processes[0].pid}/statm").read_text().split()[1]) * 4 / 1024


async def measure_adjust_latencies(guild, action_count):
    """Run `/campaign adjust` `action_count` times in sequence and return each latency in milliseconds."""
    replies = [
        await guild.gm.run_command("campaign adjust", profit_factor=(-1) ** index) for index in range(action_count)
    ]
    assert all("Profit Factor" in reply.text for reply in replies), (
        "a reply was an error, so its latency is not a saved action's"
    )
    return [reply.latency_seconds * 1000 for reply in replies]


async def import_sheets(guild, sheet_count):
    for index in range(sheet_count):
        sheet = PLAYER_SHEET.replace("Ilse Varn", f"Explorer {index}")
        await guild.gm.run_command("crew import", file=("sheet.txt", sheet.encode()), npc=True)
        reply = await guild.gm.press_button("Save")
        assert f"Explorer {index}" in reply.text, reply.text


async def measure_bot(argv, guild_count, env=None, sheet_count=0):
    start_time = time.perf_counter()
    async with FakeDiscord(argv, env) as discord:
        discord.followup_wait_seconds = 0
        guilds = [await discord.create_guild() for _ in range(guild_count)]
        await measure_adjust_latencies(guilds[0], 1)
        metrics = {"first response, s": time.perf_counter() - start_time}
        for guild in guilds:
            await measure_adjust_latencies(guild, 1)
            await import_sheets(guild, sheet_count)
        metrics["alone, ms"] = statistics.median(await measure_adjust_latencies(guilds[0], 300))
        start_time = time.perf_counter()
        loaded_latencies = [
            ms
            for latencies in await asyncio.gather(*(measure_adjust_latencies(guild, 10) for guild in guilds))
            for ms in latencies
        ]
        metrics["actions a second"] = len(loaded_latencies) / (time.perf_counter() - start_time)
        return metrics | {"slowest loaded, ms": max(loaded_latencies), "resident, MB": read_resident_mb(discord)}


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--servers", type=int, default=200, help="that act at the same time")
    parser.add_argument("--database", help="the URL of an empty PostgreSQL database for the bot; by default, SQLite")
    parser.add_argument("--sheets", type=int, default=0, help="whole character sheets aboard in each server")
    arguments = parser.parse_args()
    env = arguments.database and {"VOIDFARER_DATABASE_URL": arguments.database}
    bot_metrics = await measure_bot(None, arguments.servers, env, arguments.sheets)
    baseline_metrics = await measure_bot(BASELINE_ARGV, arguments.servers)
    print(f"{'':20}{'bot':>9}{'baseline':>9}{'ratio':>8}")
    for metric, bot_value in bot_metrics.items():
        baseline_value = baseline_metrics[metric]
        print(f"{metric:20}{bot_value:9.1f}{baseline_value:9.1f}{bot_value / baseline_value:7.2f}x")


if __name__ == "__main__":
    asyncio.run(main())
