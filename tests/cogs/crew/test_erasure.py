"""`/crew forget-me`: what stays in the database's files, and bans that outlive the id."""

import sqlite3
from contextlib import closing

import pytest

from bot.db import writer
from bot.db.journal_terms import BLOCK_SIZE
from bot.db.models import CAMPAIGN_TABLE, DUE_TIME_TABLE, JOURNAL_INDEX_TABLE
from rules.campaign.engine import run_effects, run_scene
from rules.crew import Explorer
from rules.psychic.ship_components import ChooseConfinement
from rules.surface import services as trek_services
from tests.support.campaigns import populate_campaign
from tests.support.database_dump import dump_database
from tests.support.expeditions import create_world
from tests.support.psykers import make_psyker

BANNED_MESSAGE = "cannot join this crew by yourself"


@pytest.fixture
def database_url(tmp_path):
    return f"sqlite:///{tmp_path}/test.db"


@pytest.fixture(autouse=True)
def disable_vacuum_rate_limit(monkeypatch):
    monkeypatch.setattr(writer, "MIN_VACUUM_INTERVAL_SECONDS", 0)


def find_stored_values(directory, person, *names):
    """Return those of `names` and of the encodings of the id of `person` that are in the SQLite file or its log."""
    content = b"".join((directory / name).read_bytes() for name in ("test.db", "test.db-wal"))
    patterns = [str(person.id).encode(), person.id.to_bytes(8), *(name.encode() for name in names)]
    return [pattern for pattern in patterns if pattern in content]


async def test_nothing_of_a_player_stays_in_the_files_of_a_whole_campaign(harness, tmp_path):
    await populate_campaign(harness)
    for index, person in enumerate(harness.players):
        old_name, new_name = f"Unmistakable{index}", f"Renamed{index}"
        await person.run_command("crew set", name=old_name)
        await person.run_command("crew set", name=new_name, note=f"Lives at mill {index}")
        assert len(find_stored_values(tmp_path, person, old_name, new_name)) == 4
    for index, person in enumerate(harness.players):
        await person.run_command("crew forget-me")
        assert find_stored_values(tmp_path, person, f"Unmistakable{index}", f"Renamed{index}", f"at mill {index}") == []


async def test_no_table_keeps_a_player_who_was_in_a_fight_a_trek_a_recap_and_a_draft(harness, tmp_path):
    await harness.create_crew(2)
    gm, person = harness.gm, harness.players[0]
    await person.run_command("crew set", name="Unmistakable")

    def start_trek_and_confinement(game):
        make_psyker(game)
        trek, effects = trek_services.start_trek(game, create_world(game, revealed=True), 1, "foot")
        run_effects(game, trek, *effects)
        trek_services.set_team(game, trek, [game.crew[0].id])
        trek_services.end_trek(game, trek)
        run_scene(game, "Null Bay", ChooseConfinement())

    await harness.edit_game(start_trek_and_confinement)
    await person.run_command("crew inbox")
    await person.press_button("Confine Unmistakable")
    await gm.run_command("treasure approval", required=True)
    await person.run_command("treasure acquire", item="Lasgun")
    harness.script_dice(1)
    await gm.press_button("Approve")
    await person.run_command("treasure acquire", item="Laspistol")  # this request stays pending, with a due time
    harness.seed_dice(0)
    await gm.run_command("fight start", foe="Stranded Ork", team="all")
    await person.run_command("crew import", text="Unmistakable WS 35")
    await gm.run_command("campaign recap")
    await gm.submit_modal(await gm.press_button("Edit…"), text="Unmistakable held the ford")
    await gm.press_button("Post to channel")
    for _ in range(BLOCK_SIZE):
        await harness.edit_game(lambda game: game.log_note("A quiet watch"))
    assert "Acquired" in (await person.run_command("campaign log", search="Unmistakable acquired")).text
    for table in JOURNAL_INDEX_TABLE, DUE_TIME_TABLE:
        assert await harness.bot.repository.fetch_rows(table.select())
    assert len(find_stored_values(tmp_path, person, "Unmistakable")) == 3
    await person.run_command("crew forget-me")
    assert find_stored_values(tmp_path, person, "Unmistakable", "unmistakable") == []


async def test_an_undone_join_and_a_deleted_campaign_leave_no_trace(harness, tmp_path):
    await harness.create_crew(0)
    person = harness.players[0]
    await person.run_command("crew join", name="Unmistakable")
    await harness.gm.run_command("campaign undo")
    await harness.gm.press_button("Undo")
    assert not (await harness.load_game()).entities.find_all(Explorer)
    await person.run_command("crew join", name="Unmistakable")
    await harness.gm.run_command("campaign delete")
    await harness.gm.press_button("Delete campaign")
    await person.run_command("crew forget-me")
    assert find_stored_values(tmp_path, person, "Unmistakable") == []


async def test_an_unconfirmed_import_is_erased_too_and_can_still_be_confirmed(harness, tmp_path):
    await harness.create_crew(0)
    person = harness.players[0]
    await person.run_command("crew join", name="Unmistakable")
    await harness.gm.run_command("campaign import", file=await harness.export_campaign())
    await person.run_command("crew forget-me")
    assert find_stored_values(tmp_path, person, "Unmistakable") == []
    old_id = (await harness._load_campaign()).campaign_id
    await harness.gm.press_button("Replace")
    assert (await harness._load_campaign()).campaign_id != old_id
    assert [explorer.name for explorer in (await harness.load_game()).entities.find_all(Explorer)] == [
        "A forgotten explorer"
    ]


async def test_the_log_is_truncated_by_a_later_write_if_a_reader_blocked_it(harness, tmp_path, monkeypatch):
    monkeypatch.setattr(writer, "SCRUB_RETRY_SECONDS", 0)
    await harness.create_crew(0)
    person = harness.players[0]
    await person.run_command("crew join", name="Unmistakable")
    with closing(sqlite3.connect(tmp_path / "test.db")) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT count(*) FROM thing").fetchall()
        assert "no longer hold" in (await person.run_command("crew forget-me")).text
    await harness.gm.run_command("campaign adjust", profit_factor=1)
    assert find_stored_values(tmp_path, person, "Unmistakable") == []


@pytest.mark.parametrize("is_large", [False, True])
async def test_a_copy_in_unused_space_is_removed_at_once_or_in_a_large_database_at_the_next_start(
    harness, tmp_path, monkeypatch, is_large
):
    await harness.create_crew(0)
    person = harness.players[0]
    with closing(sqlite3.connect(tmp_path / "test.db")) as database:
        # SQLite leaves such a copy only rarely by itself.
        database.executescript(
            "PRAGMA secure_delete=OFF; INSERT INTO place VALUES (1, 1, 'Unmistakable');"
            "DELETE FROM place WHERE guild_id = 1"
        )
    if is_large:
        monkeypatch.setattr(writer, "MAX_ONLINE_VACUUM_BYTES", 4096)
    await person.run_command("crew forget-me")
    assert bool(find_stored_values(tmp_path, person, "Unmistakable")) == is_large
    await harness.restart_bot()
    await harness.bot.repository.writer.scrub_files()
    assert find_stored_values(tmp_path, person, "Unmistakable") == []


async def ban_and_erase_user(harness, person):
    await harness.create_crew(0)
    await person.run_command("crew join", name="Unmistakable")
    await harness.gm.run_command("crew leave", explorer="Unmistakable")
    return await person.run_command("crew forget-me")


async def test_a_removed_player_stays_banned_until_a_gm_adds_them(harness, tmp_path):
    person = harness.players[0]
    assert "keeps a hash of your id" in (await ban_and_erase_user(harness, person)).text
    assert BANNED_MESSAGE in (await person.run_command("crew join")).text
    await person.run_command("crew forget-me")
    assert BANNED_MESSAGE in (await person.run_command("crew join")).text
    assert find_stored_values(tmp_path, person, "Unmistakable") == []
    assert "comes aboard" in (await harness.players[1].run_command("crew join")).text
    assert "comes aboard" in (await harness.gm.run_command("crew join", user=person)).text
    assert (await harness.load_game()).campaign.ban_hashes == []
    await person.run_command("crew leave")
    assert "comes aboard" in (await person.run_command("crew join")).text


@pytest.mark.parametrize("leaves_first", [False, True])
async def test_a_player_whom_nobody_removed_leaves_no_hash_and_can_return(harness, leaves_first):
    await harness.create_crew(1)
    person = harness.players[0]
    if leaves_first:
        await person.run_command("crew leave")
    assert "hash" not in (await person.run_command("crew forget-me")).text
    assert (await harness.load_game()).campaign.ban_hashes == []
    assert "comes aboard" in (await person.run_command("crew join")).text


async def test_a_ban_survives_export_and_import(harness):
    person = harness.players[0]
    await ban_and_erase_user(harness, person)
    exported = await harness.export_campaign()
    old_rows = await harness.bot.repository.fetch_rows(CAMPAIGN_TABLE.select())
    await harness.gm.run_command("campaign import", file=exported)
    await harness.gm.press_button("Replace")
    assert (await harness._load_campaign()).campaign_id != old_rows[0].id
    assert BANNED_MESSAGE in (await person.run_command("crew join")).text


@pytest.mark.parametrize(("backup_days", "expected"), [(0, "Ask the host"), (1, "1 day more"), (7, "7 days more")])
async def test_the_reply_says_how_long_backups_hold_the_data(harness, backup_days, expected):
    harness.bot.backup_days = backup_days
    assert expected in (await harness.players[0].run_command("crew forget-me")).text


async def test_forget_me_erases_user_from_every_campaign_in_guild(harness):
    await harness.gm.run_command("campaign status")
    person, other_channel = harness.players[0], harness.guild.create_text_channel("other")
    await harness.bind_to_channel(harness.gm, other_channel).run_command("campaign new", name="Other")
    for client in person, harness.bind_to_channel(person, other_channel):
        await client.run_command("crew join", name="Unmistakable")
        await client.run_command("crew set", corruption=3)
    await harness.gm.run_command("campaign gm", user=person)
    await harness.gm.run_command("campaign settings", name="Renamed")
    await person.run_command("crew forget-me")
    database_dump = await dump_database(harness)
    assert str(person.id) not in database_dump
    assert "Unmistakable" not in database_dump
    assert "A forgotten explorer: Corruption 0 → 3" in (await harness.gm.run_command("campaign log")).text


async def test_forget_me_erases_control_history_and_sheet_notes(harness):
    await harness.create_crew(0)
    person = harness.players[0]
    await person.run_command("crew join", name="Unmistakable")
    await person.run_command("crew set", note="Lives at the old mill")
    await person.select_option("Lives at")
    harness.script_dice(99, 99)
    await person.run_command("test", target=10)
    await person.press_button("Spend Fate Point")
    await person.run_command("crew forget-me")
    database_dump = await dump_database(harness)
    assert "Unmistakable" not in database_dump
    assert "old mill" not in database_dump
