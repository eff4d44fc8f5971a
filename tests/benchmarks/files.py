"""Imports, exports and gazetteers on the real process under a 1 GiB memory cap, while another server plays.

On Linux: `uv run python -m tests.benchmarks.files [--database URL] [--long-log]`. It fails if a target is missed.
"""

import argparse
import asyncio
import gzip
import os
import resource
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from pydantic_core import from_json

from rules.dice import Dice
from rules.flows import import_rule_modules
from rules.treasure import creation
from rules.treasure.generator import TreasureRequest
from rules.worlds import generator
from rules.worlds.editor import create_world_entity
from tests.support import workspaces
from tests.support.archives import build_archive, build_log_line, find_entity_line
from tests.support.factories import create_game
from tests.support.fake_discord import FakeDiscord

MEMORY_CAP_BYTES = 1 << 30
MAX_REJECTION_SECONDS, MAX_OTHER_REPLY_MS, MAX_COST_RATIO = 1, 250, 13
SYSTEM_COUNT, ITEM_COUNT, LOG_ENTRY_COUNT = 204, 500, 10_000  # at scale 1
PROBE_INTERVAL_SECONDS = 0.1
HEADER = {"format": "voidfarer-campaign", "version": 1}


@dataclass(frozen=True)
class Measurement:
    seconds: float
    cpu_seconds: float
    slowest_other_reply_ms: float


def build_campaign_lines(scale):
    game = create_game(Dice(scale), explorer_count=1)
    for _ in range(SYSTEM_COUNT * scale):
        create_world_entity(game, generator.generate_system(game.dice), "")
    for _ in range(ITEM_COUNT * scale // 50):
        creation.grant_treasure(game, TreasureRequest(), 50)
    entities = [
        {"thing": entity.kind, "version": entity.version, "body": from_json(body)}
        for _, entity, body in game.entities.iter_changes()
    ]
    return [HEADER, *entities, *(build_log_line(f"Watch {n}") for n in range(LOG_ENTRY_COUNT * scale))]


def build_over_limit_uploads():
    lines = build_campaign_lines(0)
    _, explorer = find_entity_line(lines, "explorer")
    explorers = [explorer | {"body": explorer["body"] | {"id": f"e{n}", "user_id": n + 10}} for n in range(100_000)]
    effect = {"do": "note", "text": "Again"}
    for _ in range(30):
        effect = {"do": "repeat", "times": 100_000, "effects": [effect]}
    scene = {"thing": "scene", "version": 1, "body": {"id": "trap", "title": "Trap", "agenda": [effect]}}

    def compress_tail(tail):
        return "campaign.jsonl.gz", gzip.compress(b'{"format":"voidfarer-campaign","version":1}\n' + tail, 6)

    return {
        "gzip bomb": compress_tail((b" " * 999 + b"\n") * 300_000),
        "one line of 100 MiB": compress_tail(b"x" * (100 << 20)),
        "100 million blank lines": compress_tail(b"\n" * 100_000_000),
        "600,000 records": compress_tail(b'{"thing":"item"}\n' * 600_000),
        "nesting 100,000 deep": compress_tail(b"[" * 100_000),
        "2 million empty lists": compress_tail(b'{"facts":[' + b"[]," * 2_000_000 + b"[]]}"),
        "a million empty gzip members": ("campaign.jsonl.gz", gzip.compress(b"") * 1_000_000),
        "100,000 explorers": build_archive([*lines, *explorers]),
        "16 titles of 8 MB": build_archive([*lines, *[build_log_line("x" * 8_000_000)] * 16]),
        "30 nested repeats": build_archive([*lines, scene]),
    }


def build_workspace():
    """Return the most systems that one workspace may hold, with 20 planets each."""
    planets = [workspaces.build_planet_node(f"Planet {n}", notes="Dust and wind. " * 60) for n in range(20)]
    return "large.rtw", workspaces.serialize_workspace(
        *(workspaces.build_system_node(f"System {n}", primary=planets) for n in range(300))
    )


class Benchmark:
    def __init__(self, discord, other_guild):
        self.discord, self.other_guild, self.missed_targets = discord, other_guild, []
        self.process_directory = Path(f"/proc/{discord.processes[0].pid}")

    def read_cpu_seconds(self):
        user_ticks, system_ticks = (self.process_directory / "stat").read_text().rpartition(")")[2].split()[11:13]
        return (int(user_ticks) + int(system_ticks)) / os.sysconf("SC_CLK_TCK")

    def read_peak_memory_mb(self):
        return int((self.process_directory / "status").read_text().partition("VmHWM:")[2].split()[0]) // 1024

    async def measure(self, name, action, expected_text):
        """Await `action` while the other server makes saved actions. CPU time includes theirs."""
        started_at, cpu_before = time.perf_counter(), self.read_cpu_seconds()
        task, latencies = asyncio.create_task(self.time_reply(action, expected_text)), []
        while not task.done():
            reply = await self.other_guild.gm.run_command("campaign adjust", profit_factor=(-1) ** len(latencies))
            assert "Profit Factor" in reply.text, reply.text
            latencies.append(reply.latency_seconds * 1000)
            await asyncio.wait([task], timeout=PROBE_INTERVAL_SECONDS)
        result = Measurement(await task - started_at, self.read_cpu_seconds() - cpu_before, max(latencies))
        figures = f"{result.seconds:8.2f}{result.cpu_seconds:8.2f}{result.slowest_other_reply_ms:11.0f}"
        print(f"{name:32}{figures}{self.read_peak_memory_mb():9}", flush=True)
        self.check_target(result.slowest_other_reply_ms <= MAX_OTHER_REPLY_MS, f"{name}: the other server's reply")
        return result

    async def time_reply(self, action, expected_text):
        reply = await action
        async with asyncio.timeout(5):
            while expected_text not in reply.text:  # noqa: ASYNC110 - a public response follows a private placeholder
                await asyncio.sleep(0.005)
        return time.perf_counter()

    def check_target(self, is_met, description):
        if not is_met:
            self.missed_targets.append(description)

    async def measure_rejections(self, uploads):
        guild = await self.discord.create_guild()
        for name, upload in uploads.items():
            result = await self.measure(name, guild.gm.run_command("campaign import", file=upload), "hat file")
            self.check_target(result.seconds <= MAX_REJECTION_SECONDS, f"{name}: the rejection")

    async def measure_campaign(self, scale, upload):
        gm = (await self.discord.create_guild()).gm
        results = {
            "import": await self.measure(
                f"import {scale}x", gm.run_command("campaign import", file=upload), "is imported"
            )
        }
        for name, what in {"export": "campaign", "GM's gazetteer": "gm", "players' gazetteer": "players"}.items():
            results[name] = await self.measure(
                f"{name} {scale}x", gm.run_command("campaign export", what=what), "as of"
            )
        await self.measure(f"staged import {scale}x", gm.run_command("campaign import", file=upload), "Keep both")
        confirmation = gm.list_interactive_messages(1)[0]
        await self.measure(
            f"cancel {scale}x", gm.use_control(confirmation, confirmation.find_button("Cancel")), "cancelled"
        )
        return results


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--database", help="the URL of an empty PostgreSQL database for the bot; by default, SQLite")
    parser.add_argument("--long-log", action="store_true", help="also import 750,000 log entries")
    options = parser.parse_args()
    import_rule_modules()
    over_limit_uploads, workspace = build_over_limit_uploads(), build_workspace()
    uploads = {scale: build_archive(build_campaign_lines(scale)) for scale in (1, 10)}
    long_log = options.long_log and build_archive([*build_campaign_lines(0), *[build_log_line()] * 750_000])
    async with FakeDiscord(env=options.database and {"VOIDFARER_DATABASE_URL": options.database}) as discord:
        discord.followup_wait_seconds, discord.response_timeout_seconds = 0, 600
        resource.prlimit(discord.processes[0].pid, resource.RLIMIT_DATA, (MEMORY_CAP_BYTES, MEMORY_CAP_BYTES))
        benchmark = Benchmark(discord, await discord.create_guild())
        await benchmark.other_guild.gm.run_command("campaign adjust", profit_factor=1)
        warm_up_guild = await discord.create_guild()  # builds the models and tables that are loaded on first use
        await warm_up_guild.gm.run_command("campaign import", file=uploads[1])
        await warm_up_guild.gm.run_command("campaign export", what="gm")
        print(f"{'':32}{'wall, s':>8}{'CPU, s':>8}{'other, ms':>11}{'peak, MB':>9}")
        await benchmark.measure_rejections(over_limit_uploads)
        small, large = [await benchmark.measure_campaign(scale, upload) for scale, upload in uploads.items()]
        await benchmark.measure(
            "300 systems from .rtw", warm_up_guild.gm.run_command("explore import", file=workspace), "Imported"
        )
        if long_log:
            gm = (await discord.create_guild()).gm
            await benchmark.measure(
                "750,000 log entries", gm.run_command("campaign import", file=long_log), "is imported"
            )
        for name in small:
            cpu_ratio = large[name].cpu_seconds / small[name].cpu_seconds
            print(f"{name}, 10x over 1x: wall {large[name].seconds / small[name].seconds:.1f}, CPU {cpu_ratio:.1f}")
            benchmark.check_target(cpu_ratio <= MAX_COST_RATIO, f"{name}: the CPU ratio")
        assert not discord.faults, discord.faults
    if benchmark.missed_targets:
        sys.exit("\n".join(["Missed:", *benchmark.missed_targets]))


if __name__ == "__main__":
    asyncio.run(main())
