"""PDF books and handouts on the real process, while another server plays.

On Linux: `uv run python -m tests.benchmarks.pdf`. It fails if a target is missed.
"""

import asyncio
import sys

from pydantic_core import from_json

from rules.dice import Dice
from rules.flows import import_rule_modules
from rules.worlds import generator
from rules.worlds.editor import create_world_entity
from tests.benchmarks.files import HEADER, Benchmark
from tests.support.archives import build_archive
from tests.support.factories import create_game
from tests.support.fake_discord import FakeDiscord

SYSTEM_COUNTS = 10, 50
MAX_HANDOUT_SECONDS, MAX_BOOK_SECONDS, MAX_MEMORY_MB = 1, 15, 250
MAX_COST_RATIO = 1.3 * SYSTEM_COUNTS[1] / SYSTEM_COUNTS[0]


def build_upload(system_count):
    game = create_game(Dice(0), explorer_count=1)
    for index in range(system_count):
        create_world_entity(game, generator.generate_system(game.dice, f"System {index}"), "")
    entities = [
        {"thing": entity.kind, "version": entity.version, "body": from_json(body)}
        for _, entity, body in game.entities.iter_changes()
    ]
    return build_archive([HEADER, *entities])


async def main():
    import_rule_modules()
    async with FakeDiscord() as discord:
        discord.followup_wait_seconds, discord.response_timeout_seconds = 0, 120
        benchmark, books = Benchmark(discord, await discord.create_guild()), []
        await benchmark.other_guild.gm.run_command("campaign adjust", profit_factor=1)
        memory_before_mb = 0
        print(f"{'':32}{'wall, s':>8}{'CPU, s':>8}{'other, ms':>11}{'peak, MB':>9}")
        for system_count in SYSTEM_COUNTS:
            gm = (await discord.create_guild()).gm
            await gm.run_command("campaign import", file=build_upload(system_count))
            for name in ("System 0", "System 1"):  # the first also loads the library
                await gm.run_command("explore show", name=name)
                memory_before_mb = memory_before_mb or benchmark.read_peak_memory_mb()
                result = await benchmark.measure(f"handout of {name}", gm.press_button("Export"), "GM's copy")
                benchmark.check_target(result.seconds <= MAX_HANDOUT_SECONDS, f"the handout of {name}")
            action = gm.run_command("campaign export", format="pdf")
            books.append(await benchmark.measure(f"book of {system_count} systems", action, "as of"))
        print(f"Peak memory before the first PDF: {memory_before_mb} MB")
        benchmark.check_target(books[1].seconds <= MAX_BOOK_SECONDS, "the book's time")
        benchmark.check_target(books[1].cpu_seconds / books[0].cpu_seconds <= MAX_COST_RATIO, "the CPU ratio")
        benchmark.check_target(benchmark.read_peak_memory_mb() <= MAX_MEMORY_MB, "the peak memory")
        assert not discord.faults, discord.faults
    if benchmark.missed_targets:
        sys.exit("\n".join(["Missed:", *benchmark.missed_targets]))


if __name__ == "__main__":
    asyncio.run(main())
