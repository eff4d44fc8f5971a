"""Latency of every command, control and autocomplete in the bot process, in a new and a very large campaign.

An unseeded fuzzer sends them: `uv run python -m tests.benchmarks.replies [--steps 3000] [--rows 15]`
"""

import argparse
import asyncio
import random
import statistics
from collections import defaultdict

from tests.benchmarks import large_database
from tests.benchmarks.load import measure_adjust_latencies
from tests.support import limits
from tests.support.fake_discord import AUTOCOMPLETE, FakeDiscord
from tests.support.fuzzer import EXCLUDED_COMMANDS, InteractionFuzzer

# Their cost depends on the amount of data, so they are timed separately.
BULK_COMMANDS = ["campaign export", "sector generate"]
FOLLOWUP_WAIT_SECONDS = 0.06  # Lets a follow-up's image finish, so that it does not delay the next response.
MIN_SAMPLE_COUNT = 3  # needed to report a median


class TimingFuzzer(InteractionFuzzer):
    def __init__(self, guild, seed):
        super().__init__(guild, seed, EXCLUDED_COMMANDS + BULK_COMMANDS)
        self.latencies_ms = defaultdict(list)

    def record_latency(self, name, reply):
        has_image = any(message.files for message in reply.texts_by_message)
        category = "suggestions" if reply.kind == AUTOCOMPLETE else "images" if has_image else "text"
        self.latencies_ms[category, name].append(reply.latency_seconds * 1000)
        return reply

    async def run_command(self, person, name):
        return self.record_latency(f"/{name}", await super().run_command(person, name))

    async def use_control(self, person, message, control):
        return self.record_latency(
            control["custom_id"].split("|")[1], await super().use_control(person, message, control)
        )

    def get_modal_fields(self, reply):
        return [
            component
            for component in limits.walk_components((reply.modal or {}).get("components", []))
            if "custom_id" in component
        ]

    async def submit_modal(self, person, reply, values):
        self.record_latency(reply.modal["custom_id"].split("|")[1], await person.submit_modal(reply, values))

    async def get_suggestion_values(self, person, command_name, option_name):
        choices = await person.get_suggestions(
            command_name, option_name, self.random.choice(["", "a", "ver", "Hesperus IV"])
        )
        self.record_latency(f"/{command_name} {option_name}", next(reversed(self.guild.discord.replies.values())))
        return [choice["value"] for choice in choices]


async def create_fuzzer_with_crew(guild):
    await guild.gm.run_command("campaign status")
    for player in guild.players:
        await player.run_command("crew join")
    return TimingFuzzer(guild, random.random())


def print_latency_report(title, latencies_ms, row_count):
    for category in "text", "images", "suggestions":
        samples_by_name = {name: samples for (key, name), samples in latencies_ms.items() if key == category}
        percentiles = statistics.quantiles([ms for samples in samples_by_name.values() for ms in samples], n=100)
        sample_count = sum(map(len, samples_by_name.values()))
        print(
            f"\n{title}, {category}: {sample_count} of {len(samples_by_name)} kinds, "
            f"median {percentiles[49]:.1f} ms, 99% within {percentiles[98]:.1f} ms"
        )
        medians = {name: statistics.median(ms) for name, ms in samples_by_name.items() if len(ms) >= MIN_SAMPLE_COUNT}
        for name in sorted(medians, key=medians.get, reverse=True)[:row_count]:
            print(
                f"  {medians[name]:7.1f} ms, worst {max(samples_by_name[name]):7.1f}  {name}"
                f" (x{len(samples_by_name[name])})"
            )


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=3000, help="in each size of campaign")
    parser.add_argument("--rows", type=int, default=5, help="of the slowest to list")
    arguments = parser.parse_args()
    async with FakeDiscord() as discord:
        discord.followup_wait_seconds = FOLLOWUP_WAIT_SECONDS
        latencies_ms = defaultdict(list)
        for _ in range(max(1, arguments.steps // 300)):
            new_campaign_fuzzer = await create_fuzzer_with_crew(await discord.create_guild())
            new_campaign_fuzzer.latencies_ms = latencies_ms
            await new_campaign_fuzzer.run_steps(300)
        print_latency_report("New", latencies_ms, arguments.rows)
        large_campaign_fuzzer = await create_fuzzer_with_crew(await discord.create_guild())
        discord.followup_wait_seconds = 0
        adjust_medians = [statistics.median(await measure_adjust_latencies(large_campaign_fuzzer.guild, 300))]
        for populate in (
            large_database.populate_large_campaign(discord, large_campaign_fuzzer.guild),
            large_database.insert_other_campaigns(discord),
        ):
            await populate
            adjust_medians.append(statistics.median(await measure_adjust_latencies(large_campaign_fuzzer.guild, 300)))
        print("\n/campaign adjust: {:.1f} ms new, {:.1f} large, {:.1f} among 10,000 servers".format(*adjust_medians))
        discord.followup_wait_seconds = FOLLOWUP_WAIT_SECONDS
        await large_campaign_fuzzer.run_steps(arguments.steps)
        print_latency_report("Large", large_campaign_fuzzer.latencies_ms, arguments.rows)
        print()
        for name in BULK_COMMANDS:
            reply = await large_campaign_fuzzer.guild.gm.run_command(name)
            print(f"Large, /{name}: {reply.latency_seconds * 1000:.0f} ms")
        assert not discord.faults, discord.faults
        assert "Traceback" not in discord.log, discord.log


if __name__ == "__main__":
    asyncio.run(main())
