"""Invariants that hold after any sequence of interactions."""

import pytest

from bot.db.records import ChannelScope
from bot.db.repository import Repository
from rules.snapshot import Snapshot
from rules.validation import validate_campaign
from tests.support.fuzzer import EXCLUDED_COMMANDS, InteractionFuzzer
from tests.support.harness import BotHarness
from tests.support.validation import assert_importable_and_repairable


@pytest.mark.parametrize("seed", range(3))
async def test_export_import_round_trip_is_lossless(harness, seed):
    await harness.create_crew(fate=1)
    harness.seed_dice(seed)
    await InteractionFuzzer(harness, seed).run_steps(120)
    assert validate_campaign(await harness.load_game()) == []
    file = await harness.export_campaign()
    other_harness = BotHarness(harness.env, harness.database_url, "Other")
    other_harness.gm.actor = other_harness.guild.add_member(harness.gm.actor.user)
    await other_harness.gm.run_command("campaign import", file=file)
    assert await other_harness.load_entity_bodies() == await harness.load_entity_bodies()
    assert await other_harness.export_campaign() == file


@pytest.mark.parametrize("seed", range(3, 5))
async def test_undoing_every_action_restores_initial_state(harness, seed):
    await harness.create_crew(fate=1)
    initial_bodies = await harness.load_entity_bodies()
    harness.seed_dice(seed)
    await InteractionFuzzer(harness, seed, [*EXCLUDED_COMMANDS, "campaign undo"]).run_steps(80)
    assert await harness.load_entity_bodies() != initial_bodies
    while "Set-up" not in (await harness.gm.run_command("campaign undo")).text.splitlines()[1]:
        await harness.gm.press_button("Undo")
        assert_importable_and_repairable(await harness.load_game())
    assert await harness.load_entity_bodies() == initial_bodies
    assert validate_campaign(await harness.load_game()) == []


async def test_read_cache_matches_database(harness):
    await harness.create_crew()
    fuzzer = InteractionFuzzer(harness, 5)
    uncached_repository = Repository(harness.database_url)
    checked_query_count = 0
    for _ in range(25):
        await fuzzer.run_steps(5)
        loaded_campaign = await harness.bot.repository.load_campaign(
            ChannelScope(harness.guild.id, (harness.channel.id,) * 3)
        )
        cached_snapshot, loaded_campaign.snapshot = loaded_campaign.snapshot, Snapshot()
        for request in tuple(cached_snapshot.cached_rows), *cached_snapshot.query_results:
            await uncached_repository.load_missing(loaded_campaign, request)
        assert {
            key: loaded_campaign.snapshot.rows[key] for key in cached_snapshot.cached_rows
        } == cached_snapshot.cached_rows
        assert [
            [*result.names.items(), result.total] for result in loaded_campaign.snapshot.query_results.values()
        ] == [[*result.names.items(), result.total] for result in cached_snapshot.query_results.values()]
        checked_query_count += len(cached_snapshot.query_results)
    await uncached_repository.close()
    assert checked_query_count > 25
