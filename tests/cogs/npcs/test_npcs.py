"""`/npc`, and the migration of Peers and Rivals, through the real bot."""

import gzip
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import discord
import pytest

from bot.demo.simulator import MessageSnapshot, run_simulation
from rules.campaign.engine import run_scene
from rules.endeavours.standing import DynastyStanding, FactionRelationship, GainStanding
from rules.npcs.models import Npc
from tests.support.harness import BotHarness

RELEASES_DIRECTORY = Path(__file__).parents[2] / "formats" / "released"
STAT_BLOCK = "WS 35, BS 40, S 30, T 35, Ag 40, Int 30, Per 30, WP 30, Fel 30, Wounds 12"


async def load_npcs(harness):
    return (await harness.load_game()).entities.find_all(Npc)


async def test_npc_is_secret_until_posted_and_keeps_its_gm_text(harness):
    await harness.create_crew(1)
    gm, player = harness.gm, harness.players[0]
    options = {"description": "A *factor*", "gm_notes": "A spy", "location": "Footfall", "stat_block": STAT_BLOCK}
    assert (await gm.run_command("npc add", name="Vask", standing="rival", **options)).is_private
    assert (await load_npcs(harness))[0].profile.characteristics["BS"] == 40
    for command in "npc list", "endeavour standing", "campaign log":
        assert "Vask" not in (await player.run_command(command)).text
    assert "No npc is called" in (await player.run_command("npc show", name="Vask")).text
    await gm.run_command("npc show", name="Vask")
    await gm.press_button("Post to channel")
    for text in (await player.run_command("npc show", name="Vask")).text, await harness.render_gazetteer(secrets=False):
        assert all(expected in text for expected in ("factor", "Rival", "Footfall"))
        assert "spy" not in text
        assert "BS" not in text
    assert "Rival Vask" in (await player.run_command("endeavour standing")).text
    assert "spy" in await harness.render_gazetteer(secrets=True)


async def test_npc_is_edited_removed_and_restored(harness):
    gm = harness.gm
    await gm.run_command("npc add", name="Vask", revealed=True)
    await gm.submit_modal(await gm.press_button("Edit…"), name="Vask the Elder", gm_notes="Ill")
    await gm.submit_modal(await gm.press_button("Stat block…"), text=STAT_BLOCK)
    await gm.select_option("Hostile")
    [npc] = await load_npcs(harness)
    assert (npc.name, npc.gm_notes, npc.profile.wounds, npc.standings[0].type) == (
        "Vask the Elder",
        "Ill",
        12,
        "hostile",
    )
    await gm.press_button("Remove…")
    assert await load_npcs(harness) == [npc]
    await gm.press_button("Remove")
    assert await load_npcs(harness) == []
    await gm.run_command("campaign undo")
    await gm.press_button("Undo")
    assert await load_npcs(harness) == [npc]


async def test_invalid_npcs_are_rejected(harness):
    await harness.gm.run_command("npc add", name="Vask")
    assert "already called" in (await harness.gm.run_command("npc add", name="vask")).text
    assert "No characteristics" in (await harness.gm.run_command("npc add", name="Orl", stat_block="tall")).text
    assert len(await load_npcs(harness)) == 1


async def test_npc_is_shown_at_its_location_once_both_are_revealed(harness):
    await harness.create_crew(1)
    gm, player = harness.gm, harness.players[0]
    await gm.run_command("explore planet", name="Hesper")
    await gm.run_command("npc add", name="Vask", location="hesper", revealed=True)
    await gm.run_command("npc add", name="Lurker", location="Hesper")
    assert "Hesper" not in (await player.run_command("npc show", name="Vask")).text
    await gm.run_command("explore reveal", name="Hesper")
    assert "Hesper" in (await player.run_command("npc show", name="Vask")).text
    text = (await player.run_command("explore show", name="Hesper")).text
    assert "Vask (Neutral)" in text
    assert "Lurker" not in text


async def test_a_granted_peer_joins_the_revealed_npc_of_that_name(harness):
    await harness.gm.run_command("npc add", name="Imperial Navy", kind="faction", revealed=True)
    await harness.edit_game(lambda game: run_scene(game, "", GainStanding(bond="peer", faction="imperial navy")))
    [npc] = await load_npcs(harness)
    assert [standing.type for standing in npc.standings] == ["peer"]


def test_extraction_merges_the_standings_of_a_faction_and_keeps_favours_and_havens():
    bonds = {"a": "peer", "b": "favour", "c": "reputation", "d": "haven"}
    standing = DynastyStanding(ties=[FactionRelationship(id=key, bond=bonds[key], faction="Navy") for key in bonds])
    [npc] = standing.extract_entities()
    assert {entry.id: entry.type for entry in npc.standings} == {"a": "peer", "c": "reputation"}
    assert [tie.id for tie in standing.ties] == ["b", "d"]


async def assert_peer_is_migrated(harness):
    game = await harness.load_game()
    [npc] = game.entities.find_all(Npc)
    assert (npc.name, npc.type, npc.revealed) == ("The Navis Nobilite", "faction", True)
    assert game.entities.get_singleton(DynastyStanding).ties == []
    assert "Peer The Navis Nobilite" in (await harness.gm.run_command("endeavour standing")).text


@pytest.mark.parametrize("release", ["1.0.0", "1.1.0"])
async def test_peer_in_a_released_export_becomes_an_npc(harness, release):
    content = gzip.decompress((RELEASES_DIRECTORY / release / "export.jsonl.gz").read_bytes())
    await harness.gm.run_command("campaign import", file=("export.jsonl", content))
    await assert_peer_is_migrated(harness)


@pytest.mark.parametrize("release", ["1.0.0", "1.1.0"])
async def test_peer_in_a_released_database_becomes_an_npc_and_its_posted_select_works(tmp_path, release):
    path = tmp_path / "released.db"
    path.write_bytes(gzip.decompress((RELEASES_DIRECTORY / release / "database.db.gz").read_bytes()))
    with closing(sqlite3.connect(path)) as database:
        [(body,)] = database.execute("SELECT body FROM thing WHERE kind = 'standing'")
    async with run_simulation(url := f"sqlite+aiosqlite:///{path}") as env:
        harness = BotHarness(env, url)
        with closing(sqlite3.connect(path)) as database, database:
            for table_name in "campaign", "place":
                database.execute(f"UPDATE {table_name} SET guild_id = ?", [harness.guild.id])
        await harness.gm.run_command("campaign gm", user=harness.gm)
        await assert_peer_is_migrated(harness)
        option = discord.SelectOption(label="Old", value=f"{json.loads(body)['ties'][0]['id']}/1")
        view = discord.ui.View(timeout=None).add_item(
            discord.ui.Select(custom_id="1|standing.use|0|1|use", options=[option])
        )
        view.stop()
        message = await env.bot.get_partial_messageable(harness.channel.id).send(view=view)
        await harness.gm.select_option("Old", MessageSnapshot.from_message(message))
        assert (await load_npcs(harness))[0].standings == []


async def test_npc_with_a_stat_block_starts_and_joins_a_fight(harness):
    await harness.create_crew(1)
    gm = harness.gm
    await gm.run_command("npc add", name="Clerk")
    await gm.run_command("npc add", name="Orl", stat_block=STAT_BLOCK)
    await gm.run_command("npc add", name="Vask", stat_block=STAT_BLOCK)
    assert "Vask" in (await gm.press_button("Start fight")).public_messages[0].text
    assert "Orl" in (await gm.run_command("fight add", foe="Orl")).text
    assert "no stat block" in (await gm.run_command("fight add", foe="Clerk")).text
    await gm.run_command("fight end")
    assert "broke off the fight “Vask”" in (await gm.run_command("campaign recap")).text
