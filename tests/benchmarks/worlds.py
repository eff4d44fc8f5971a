"""Speed of the World Generator: `uv run python -m tests.benchmarks.worlds`.

Times are CPU time from the start of the action to its rendered response, excluding Discord.
"""

import asyncio
import statistics
import tempfile
import time
from datetime import UTC, datetime
from functools import partial
from types import SimpleNamespace

from pydantic_core import to_json

from bot.core.commands import get_command_metadata
from bot.core.executor import Action
from bot.demo.simulator import run_simulation
from bot.ui import renderer
from cogs.explore import autocomplete
from rules.crew import Role
from rules.dice import Dice
from rules.worlds import generator, records, repository
from tests.support.features import load_commands_by_name
from tests.support.harness import BotHarness

SYSTEM_COUNT = 2000


def measure_calls_per_second(function, call_count=10_000):
    dice = Dice(0)
    function(dice)
    start = time.process_time()
    for _ in range(call_count):
        function(dice)
    return call_count / (time.process_time() - start)


async def print_cpu_time(name, operation, run_count=30):
    durations_ms = []
    for _ in range(run_count):
        start = time.process_time()
        await operation()
        durations_ms.append((time.process_time() - start) * 1000)
    print(
        f"{name}: median {statistics.median(durations_ms):.1f} ms, "
        f"slowest after the first {max(durations_ms[1:]):.1f} ms"
    )


async def benchmark_large_campaign(url):
    async with run_simulation(url) as env:
        harness, dice = BotHarness(env, url), Dice(0)
        await harness.create_crew(1)
        await harness.edit_game(
            lambda game: [
                repository.save_world_entity(game, generator.generate_system(dice)) for _ in range(SYSTEM_COUNT)
            ]
        )
        interaction = SimpleNamespace(
            guild_id=harness.guild.id,
            channel_id=harness.channel.id,
            channel=None,
            user=harness.gm,
            created_at=datetime.now(UTC),
        )

        def run_command(name):
            command = load_commands_by_name()[name]
            return run_handler(partial(get_command_metadata(command).handler, command.binding))

        def run_handler(handler):
            return harness.bot.executor.execute_read_only(interaction, Action(handler, Role.GM))

        def make_autocomplete_operation(query):
            def suggest_names(ctx):
                ctx.search_text = query
                return autocomplete.suggest_names(ctx)

            return lambda: run_handler(suggest_names)

        async def render_new_system():
            await renderer.render_screen(
                await run_command("explore system"),
                lambda target: f"{target.control_name}{target.argument}",
                asyncio.Lock(),
            )

        for query in ("", "vesp", "carrow's rest II", "obseqy"):
            await print_cpu_time(
                f"Suggestions for {query!r} among {SYSTEM_COUNT:,} systems", make_autocomplete_operation(query)
            )
        await print_cpu_time("A new system with its chart", render_new_system)
        await print_cpu_time("/explore list", lambda: run_command("explore list"))


if __name__ == "__main__":
    print(f"Systems a second: {measure_calls_per_second(generator.generate_system):,.0f}")
    print(
        f"As lines of JSON: {measure_calls_per_second(lambda dice: to_json(records.generate_system_record(dice))):,.0f}"
    )
    with tempfile.TemporaryDirectory() as temporary_directory:
        asyncio.run(benchmark_large_campaign(f"sqlite+aiosqlite:///{temporary_directory}/bench.db"))
