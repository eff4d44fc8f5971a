"""`/campaign recap` and `/campaign overview`, through the real bot."""

import gzip
from pathlib import Path

import pytest

from rules.colony.models import Colony
from rules.log_events import HeadlineEvent
from rules.recaps.models import MAX_RECAP_LENGTH, Recap
from tests.support.campaigns import populate_campaign

RELEASES_DIRECTORY = Path(__file__).parents[2] / "formats" / "released"


async def test_recap_and_overview_of_a_played_evening(harness):
    await populate_campaign(harness)
    reply = await harness.gm.run_command("campaign recap")
    assert reply.is_private
    for expected in (
        "crossed the warp to Aurelia, meeting Lost Time, Mutation Plague and Geller Field Fluctuations",
        "sailed on to Stygis",
        "surveyed Stygis",
        "found Mars Pattern Macrocannons",
        "Saint's Landing was founded",
        "began a void battle",
        "The Endeavour “The Trade Route” stands at 0",
    ):
        assert expected in reply.text
    assert "Hesper" not in reply.text  # generated, and never revealed

    await harness.edit_game(lambda game: setattr(game.entities.find_latest(Colony), "has_shrunk", True))
    overview = await harness.gm.run_command("campaign overview")
    assert overview.is_private
    for expected in "The Trade Route", "shrunk to Size 1", "Saint's Landing reports", "Hesper":
        assert expected in overview.text
    assert "Only a GM" in (await harness.players[0].run_command("campaign overview")).text


@pytest.mark.parametrize("release", ["1.0.0", "1.1.0"])
async def test_recap_of_a_released_journal(harness, release):
    content = gzip.decompress((RELEASES_DIRECTORY / release / "export.jsonl.gz").read_bytes())
    await harness.gm.run_command("campaign import", file=("export.jsonl", content))
    text = (await harness.gm.run_command("campaign recap")).text
    for expected in "crossed the warp to Aurelia", "surveyed Stygis", "The Sunken Reliquary", "was founded":
        assert expected in text


async def test_recap_covers_one_session_without_undone_or_secret_actions(harness):
    await harness.create_crew(2)
    gm, player = harness.gm, harness.players[0]
    await gm.run_command("campaign adjust", profit_factor=3)
    await gm.run_command("campaign adjust", profit_factor=50)
    await gm.run_command("campaign undo")
    await gm.press_button("Undo")
    await gm.run_command("campaign note", text="The *envoy* lied")
    await gm.run_command("campaign note", text="He is a genestealer", secret=True)
    await gm.run_command("crew xp", amount=250)
    await gm.run_command("campaign session")
    text = (await gm.press_button("Recap of session 1")).text
    for expected in "rose from 40 to 43", "each earned 250 XP", "The *envoy* lied":
        assert expected in text
    assert "genestealer" not in text
    assert "Recap of session 1" in (await player.run_command("campaign recap")).text
    await gm.run_command("campaign adjust", profit_factor=-1)
    assert "fell from 43 to 42" in (await player.run_command("campaign recap")).text
    assert "has not begun" in (await player.run_command("campaign recap", session=3)).text


async def test_edited_recap_is_secret_until_posted_and_forgets_erased_names(harness):
    await harness.create_crew(1)
    gm, player = harness.gm, harness.players[0]
    name = (await harness.load_game()).crew[0].name
    await gm.run_command("campaign recap")
    await gm.submit_modal(await gm.press_button("Edit…"), text=f"{name} wrestled a grox.")
    assert "grox" not in (await player.run_command("campaign recap")).text
    await gm.run_command("campaign recap")
    assert f"{name} wrestled" in (await gm.press_button("Post to channel")).public_messages[0].text
    assert f"{name} wrestled" in await harness.render_gazetteer(secrets=False)
    await player.run_command("crew forget-me")
    assert "A forgotten explorer wrestled" in (await gm.run_command("campaign recap")).text
    assert name not in (await harness.load_game()).entities.find_latest(Recap).text


async def test_recap_reports_combat_outcomes_and_injuries_within_its_length_limit(harness):
    await harness.create_crew(1)

    def log_evening(game):
        explorer = game.crew[0]
        game.log_events(HeadlineEvent(title="Victory", summary="The Ambush ends in round 3."))
        game.log_change("Wounds taken", 0, 4, explorer_id=explorer.id)
        game.log_change("Wounds taken", 4, 1, explorer_id=explorer.id)
        game.log_change("Wounds taken", 1, 3, explorer_id=explorer.id)
        return explorer.name

    name = await harness.edit_game(log_evening)
    for index in range(9):
        await harness.gm.run_command("campaign note", text=f"{index}" * 500)
    text = (await harness.gm.run_command("campaign recap")).text
    assert "won the battle “The Ambush”" in text
    assert f"{name} took 6 Damage" in text
    game = await harness.load_game()
    assert len(game.entities.find_latest(Recap).get_text(game)) <= MAX_RECAP_LENGTH


async def test_overview_lists_an_unshared_table(harness):
    await harness.gm.run_command("table import", file=("omens.txt", b"01-50 Calm\n51-00 Riot"), name="Omens")
    await harness.gm.press_button("Save")
    assert "Tables: Omens" in (await harness.gm.run_command("campaign overview")).text
