"""Interleaved features, removals, departures and out-of-order undo keep a campaign valid after every step."""

from collections import Counter

from bot.db.engine import prepare_database
from tests.support.campaign_machine import CampaignMachine

CAMPAIGN_COUNT, STEP_COUNT = 6, 300


async def test_campaign_is_valid_after_every_step(database_url):
    await prepare_database(database_url)
    saved_step_counts = Counter()
    for seed in range(CAMPAIGN_COUNT):
        async with CampaignMachine(database_url, guild_id=seed + 1, seed=seed) as machine:
            await machine.play_steps(STEP_COUNT)
        saved_step_counts += machine.saved_step_counts
    expected_steps = {
        "/warp travel", "/discovery start", "/battle start", "/explore expedition", "/colony add", "/crew leave",
        "decision.choose", "campaign.undo",
    }  # fmt: skip
    assert expected_steps <= saved_step_counts.keys()
