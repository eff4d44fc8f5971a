"""Exporting and importing a whole campaign."""

import gzip
import random

import pytest

from rules.campaign.engine import run_scene
from rules.decisions import Choice, ChoiceOption
from rules.effects import ChangeProfitFactor
from tests.support.harness import BotHarness


async def start_sale_scene(harness):
    await harness.create_crew(2)
    sale = Choice(prompt="Sell?", options=[ChoiceOption(label="Sell", then=[ChangeProfitFactor(gain=5)])])
    await harness.edit_game(lambda game: run_scene(game, "A sale", sale, sale))


async def test_pending_decision_survives_import_into_another_guild(harness):
    await start_sale_scene(harness)
    other_harness = BotHarness(harness.env, harness.database_url, "Other")
    assert (
        "is imported"
        in (await other_harness.gm.run_command("campaign import", file=await harness.export_campaign())).text
    )
    await other_harness.gm.run_command("campaign status")
    await other_harness.gm.select_option("A sale")
    await other_harness.gm.press_button("Sell")
    assert [(await guild_harness.load_game()).dynasty.profit_factor for guild_harness in (harness, other_harness)] == [
        40,
        45,
    ]


async def test_import_confirms_replacement_and_invalidates_old_buttons(harness):
    await start_sale_scene(harness)
    file = await harness.export_campaign()
    await harness.gm.run_command("campaign status")
    await harness.gm.select_option("A sale")
    await harness.gm.press_button("Sell")
    await harness.gm.run_command("campaign import", file=file)
    assert await harness.load_profit_factor() == 45
    await harness.restart_bot()
    await harness.gm.press_button("Replace")
    assert await harness.export_campaign() == file
    assert "out of date" in (await harness.gm.press_button("Sell")).text
    await harness.gm.run_command("campaign restore")
    await harness.gm.press_button("Switch campaign")
    assert await harness.load_profit_factor() == 45


async def test_campaign_over_upload_limit_round_trips_compressed(harness):
    await harness.create_crew(1)
    words = random.Random(1).choices(["void", "warp", "hull", "augur"], k=1000)
    await harness.edit_game(lambda game: game.log_note("A long watch"))
    for _ in range(4):
        await harness.edit_game(lambda game: [game.log_note(" ".join(words)) for _ in range(600)])
    filename, content = file = await harness.export_campaign()
    assert filename == "the-dynasty.jsonl.gz"
    assert len(gzip.decompress(content)) > 10 << 20
    await harness.gm.run_command("campaign import", file=file)
    await harness.gm.press_button("Keep both")
    assert await harness.export_campaign() == file


async def test_import_accepts_bom_and_crlf(harness):
    await harness.create_crew(1)
    name, content = file = await harness.export_campaign()
    await harness.gm.run_command(
        "campaign import", file=(name, b"\xef\xbb\xbf" + content.replace(b"\n", b"\r\n") + b"\r\n")
    )
    await harness.gm.press_button("Replace")
    assert await harness.export_campaign() == file


@pytest.mark.parametrize(
    ("corrupt", "expected_error"),
    [
        (lambda content: content[: len(content) // 2], "cut short"),
        (lambda content: content[: content.rindex(b'{"sha256')], "cut short"),
        (lambda content: gzip.compress(content)[:-30], "cut short"),
        (lambda content: content.replace(b'"wealth":40', b'"wealth":90'), "changed since"),
        (lambda content: content.replace(b'"version":1}', b'"version":2}', 1), "newer release"),
        (lambda content: content.decode().encode("utf-16"), "UTF-8"),
        (lambda _: b'{"name": "something else"}', "not a Voidfarer campaign"),
        (lambda _: b"[" * 100_000, "not a Voidfarer campaign"),
        (lambda _: b"", "not a Voidfarer campaign"),
        (lambda _: gzip.compress(b" " * (20 << 20)), "expands past"),
        (lambda _: gzip.compress(b"\n" * (20 << 20)), "expands past"),
    ],
)
async def test_invalid_file_is_rejected_with_reason_and_saves_nothing(harness, corrupt, expected_error):
    await harness.create_crew(1)
    filename, valid_content = await harness.export_campaign()
    reply = await harness.gm.run_command("campaign import", file=(filename, corrupt(valid_content)))
    assert reply.is_private
    assert expected_error in reply.text
    assert "no deleted campaign" in (await harness.gm.run_command("campaign restore")).text


async def test_players_can_export_only_their_gazetteer(harness):
    await harness.create_crew(1)
    player = harness.players[0]
    for export_type in "campaign", "gm":
        assert "Only a GM" in (await player.run_command("campaign export", what=export_type)).text
    filename, content = await harness.export_campaign(player, what="players")
    assert (filename, content.splitlines()[0]) == ("the-dynasty-players.md", b"# The Dynasty")
    assert {b"**Profit Factor 40**", b"### Rogue Trader, Captain"} < set(content.splitlines())


async def test_imported_campaign_buttons_do_not_affect_restored_campaign(harness):
    await start_sale_scene(harness)
    await harness.gm.run_command("campaign import", file=await harness.export_campaign())
    await harness.gm.press_button("Replace")
    await harness.gm.run_command("campaign status")
    await harness.gm.select_option("A sale")
    await harness.gm.run_command("campaign restore")
    await harness.gm.press_button("Switch campaign")
    assert "out of date" in (await harness.gm.press_button("Sell")).text
    assert await harness.load_profit_factor() == 40
