"""Searching, filtering and folding `/campaign log`, and the index behind it."""

from sqlalchemy import select

from bot.db.journal_terms import BLOCK_SIZE
from bot.db.models import JOURNAL_INDEX_TABLE
from bot.db.purge import purge_campaigns
from bot.db.records import WriteBatch


async def add_notes(harness, *texts):
    for text in texts:
        await harness.edit_game(lambda game, text=text: game.log_note(text))


async def fill_block(harness):
    await add_notes(harness, *["A quiet watch"] * BLOCK_SIZE)


async def search_log(user, search=None, **options):
    return (await user.run_command("campaign log", **options, **({"search": search} if search else {}))).text


async def load_index_rows(harness):
    return await harness.bot.repository.fetch_rows(select(JOURNAL_INDEX_TABLE))


async def test_search_matches_visible_text_in_indexed_and_recent_entries(harness):
    await harness.create_crew(1)
    gm, player = harness.gm, harness.players[0]
    await harness.edit_game(lambda game: (game.log_note("Café Noir opens"), game.log_note("A heretic", secret=True)))
    await gm.run_command("campaign note", text="The heretic is Vask", secret=True)
    for is_indexed in False, True:
        assert len(await load_index_rows(harness)) == is_indexed
        assert "Café Noir opens" in await search_log(player, "NOIR caf")
        for search in "heretic", "noir heretic", "noir absent", "%noir_' OR 1=1 --":
            assert "No entry matches" in await search_log(player, search)
        assert "The heretic is Vask" in await search_log(gm, "heretic")
        await fill_block(harness)
    assert "at least one letter" in await search_log(player, "%%")
    assert "Only a GM" in (await player.run_command("campaign note", text="Mine", secret=True)).text


async def test_search_results_are_paginated_and_keep_their_filter(harness):
    await harness.create_crew(1)
    await add_notes(harness, *(text for index in range(8) for text in (f"Omen {index}", "Nothing")))
    player = harness.players[0]
    assert "Omen 2" in await search_log(player, "omen")
    assert "Omen 1" in (await player.press_button("Older")).text
    await player.select_option("Set-up")
    text = (await player.press_button("Back to the log")).text
    assert "Omen 0" in text
    assert "Nothing" not in text


async def test_index_follows_redaction_import_and_purge(harness):
    await harness.create_crew(1)
    gm, player = harness.gm, harness.players[0]
    await gm.run_command("npc add", name="Vask")
    await gm.press_button("Post to channel")
    await fill_block(harness)
    assert "Met or heard of: Vask" in await search_log(player, "vask")
    await gm.run_command("campaign undo")
    await gm.press_button("Undo")
    assert "No entry matches" in await search_log(player, "vask")
    assert "Met or heard of: Vask" in await search_log(gm, "vask")

    [original_row] = await load_index_rows(harness)
    await gm.run_command("campaign import", file=await harness.export_campaign())
    assert [row[1:] for row in await load_index_rows(harness)] == [original_row[1:]] * 2
    await purge_campaigns(harness.bot.repository, 2**40)  # erases the unconfirmed import
    assert await load_index_rows(harness) == [original_row]
    await harness.bot.repository.save_batch(WriteBatch(statements=[JOURNAL_INDEX_TABLE.delete()]))
    assert "Met or heard of: Vask" in await search_log(gm, "vask")


async def test_filters_by_session_and_explorer(harness):
    await harness.create_crew(2)
    gm, player = harness.gm, harness.players[0]
    name = (await harness.load_game()).find_active_explorer(player.id).name
    await player.run_command("campaign note", text="First")
    await gm.run_command("campaign session")
    await gm.run_command("campaign undo")
    await gm.press_button("Undo")
    await harness.players[1].run_command("campaign note", text="Second")
    await gm.run_command("campaign session")
    await player.run_command("campaign note", text="Third")
    for options, expected in (
        ({"session": 1}, ["First", "Second"]),
        ({"session": 2}, ["Third"]),
        ({"explorer": name}, ["First", "Third"]),
        ({"search": name}, ["First", "Third"]),
        ({"explorer": name, "session": 1}, ["First"]),
    ):
        text = await search_log(player, **options)
        assert [word for word in ("First", "Second", "Third") if word in text] == expected
    await player.run_command("crew forget-me")
    assert "No entry matches" in await search_log(gm, name)


async def test_place_filter_covers_stays_and_mentions(harness):
    await harness.create_crew(1)
    gm, player = harness.gm, harness.players[0]
    await gm.run_command("explore planet", name="Hesper")
    assert "No place is called" in await search_log(player, place="Hesper")
    await add_notes(
        harness, "Before", "The ship reaches Hesper", "During", "Light enters the warp", "After", "Hesper calls"
    )
    text = await search_log(gm, place="Hesper")
    assert [word for word in ("Before", "During", "After", "calls") if word in text] == ["During", "calls"]


async def test_a_run_of_rolls_is_folded_and_can_be_opened(harness):
    await harness.create_crew(1)
    player = harness.players[0]
    await add_notes(harness, "An omen")
    for _ in range(8):
        await player.run_command("roll", dice="1d10")
    text = await search_log(player)
    assert "Dice rolls: 8 entries" in text
    assert "An omen" in text
    assert (await player.select_option("Dice rolls")).text.count("1d10 = ") == 6
