"""The Export buttons, and `/campaign export format:`, through the real bot."""

import io
import json
import zipfile

from rules.dice import Dice
from rules.table_overrides import CustomRow, CustomTable, TableDefinition
from rules.worlds import generator, repository
from rules.worlds.records import generate_system_record
from tests.support.campaigns import populate_campaign
from tests.support.documents import read_vault


async def read_file(reply):
    [file] = (await reply.messages[0].read_attachments()).items()
    return file


async def read_markdown(person):
    return (await read_file(await person.select_option("Markdown")))[1].decode()


async def add_system(harness, *, is_revealed):
    def save_system(game):
        system = generator.generate_system(Dice("export"), "Hesper")
        system.notes, system.revealed = "A traitor lives here.", is_revealed
        return repository.save_world_entity(game, system)

    await harness.create_crew(1)
    return await harness.edit_game(save_system)


async def test_a_gm_gets_the_players_version_first_and_can_switch(harness):
    await add_system(harness, is_revealed=True)
    gm = harness.gm
    await gm.run_command("explore show", name="Hesper")
    reply = await gm.press_button("Export")
    assert reply.is_private
    assert (await read_file(reply))[0].startswith("hesper-players.")
    assert "traitor" not in await read_markdown(gm)
    name, content = await read_file(await gm.press_button("GM's version"))
    assert (name, content.splitlines()[0], b"traitor" in content) == ("hesper-gm.md", b"# Hesper", True)
    assert b"traitor" not in (await read_file(await gm.press_button("Players' version")))[1]


async def test_a_hidden_system_has_only_the_gms_version(harness):
    await add_system(harness, is_revealed=False)
    await harness.gm.run_command("explore show", name="Hesper")
    reply = await harness.gm.press_button("Export")
    assert "the GM's copy" in reply.text
    assert "Players' version" not in json.dumps(reply.messages[0].components)


async def test_a_player_cannot_choose_the_gms_version(harness):
    await add_system(harness, is_revealed=True)
    player = harness.players[0]
    await player.run_command("explore show", name="Hesper")
    reply = await player.press_button("Export")
    assert "GM's version" not in json.dumps(reply.messages[0].components)
    assert "Hesper I" not in await read_markdown(player)


async def test_a_worlds_handout_has_its_parts_and_no_other_world(harness):
    system = await add_system(harness, is_revealed=False)
    world = next(place for place in system.places if place.satellites)
    await harness.gm.run_command("explore show", name=f"{system.id}.{world.id}")
    await harness.gm.press_button("Export")
    lines = (await read_markdown(harness.gm)).splitlines()
    headings = {line.strip("# 🔒") for line in lines if line.startswith("#")}
    assert lines[0] == f"# {world.name}"
    assert {moon.name for moon in world.satellites} <= headings
    assert headings & {place.name for place in system.places} == {world.name}


async def test_the_gms_json_has_the_record_of_the_generate_command(harness):
    def save_system(game):
        repository.save_world_entity(game, generator.generate_system(Dice("export")))

    await harness.create_crew(1)
    await harness.edit_game(save_system)
    name, content = await harness.export_campaign(format="json")
    export = json.loads(content)
    assert name == "the-dynasty-gm.json"
    assert export["systems"] == [generate_system_record(Dice("export"))]
    assert (len(export["ships"]), len(export["characters"])) == (1, 1)


async def test_a_format_alone_gives_a_player_the_players_gazetteer(harness):
    await add_system(harness, is_revealed=True)
    name, content = await harness.export_campaign(harness.players[0], format="json")
    [system] = json.loads(content)["systems"]
    assert (name, system["name"], system["star"]) == ("the-dynasty-players.json", "Hesper", None)
    assert "gm_notes" not in system


async def test_the_whole_campaign_takes_no_format(harness):
    await harness.create_crew(1)
    reply = await harness.gm.run_command("campaign export", what="campaign", format="vault")
    assert reply.is_private
    assert "Leave out format" in reply.text


async def test_each_kind_of_entity_has_an_export_button(harness):
    await populate_campaign(harness)
    gm = harness.gm
    await gm.run_command("npc add", name="Vask")
    assert "Vask, the GM's copy" in (await gm.press_button("Export")).text
    for command, option in [
        ("shipyard show", "ship"),
        ("colony show", "colony"),
        ("npc show", "name"),
    ]:
        await gm.run_command(command, **{option: next(iter((await gm.get_suggestions(command, option)).values()))})
        assert (await read_file(await gm.press_button("Export")))[1], command
    await harness.players[0].run_command("crew sheet")
    await harness.players[0].press_button("Export")
    assert "Fate Points" in await read_markdown(harness.players[0])


async def test_an_expedition_and_an_item_have_an_export_button(harness):
    await harness.create_crew(1)
    harness.seed_dice(1)
    for command in "explore expedition", "treasure roll":
        reply = await harness.gm.run_command(command)
        handout = await harness.gm.press_button("Export", reply.messages[0])
        assert "the GM's copy" in handout.text


async def test_the_players_get_only_shared_tables_as_foundry_roll_tables(harness):
    def add_tables(game):
        rows = [CustomRow(low=1, high=4, text="Calm"), CustomRow(low=5, high=6, text="Storm")]
        for name, access in ("Omens", "shared"), ("Plots", "secret"):
            game.entities.add(
                CustomTable(definition=TableDefinition(name=name, formula="1d6", rows=rows), access=access)
            )

    await harness.create_crew(1)
    await harness.edit_game(add_tables)
    for what, expected_names in ("gm", ["Omens.json", "Plots.json"]), ("players", ["Omens.json"]):
        reply = await harness.gm.run_command("campaign export", what=what, format="foundry")
        content = (await reply.messages[1].read_attachments())[f"the-dynasty-{what}-tables.zip"]
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            assert archive.namelist() == expected_names
            assert [row["range"] for row in json.loads(archive.read("Omens.json"))["results"]] == [[1, 4], [5, 6]]


async def test_a_gazetteer_of_too_many_worlds_keeps_its_charts_and_says_what_it_lacks(harness, monkeypatch):
    monkeypatch.setattr("bot.export.gazetteer.MAX_ILLUSTRATED_WORLDS", 1)
    await add_system(harness, is_revealed=False)
    members = read_vault(dict([await harness.export_campaign(format="vault")]))
    assert "Images/Hesper (chart).jpg" in members
    assert [path for path in members if "portrait" in path or "surface map" in path] == []
    assert b"Too many worlds for portraits" in members["Contents.md"]
