"""`/table` through the real bot."""

import json

from rules.npcs.models import Npc
from rules.ships import homebrew
from rules.ships.models import get_flagship
from rules.ships.shipyard_state import Shipyard
from rules.ships.tables import ComponentKind, HullClass
from rules.table_overrides import CustomTable
from rules.treasure.models import TreasureItem
from tests.support.voyages import create_voyage_with_event

HULL_STATS = (
    "Speed 5, Manoeuvrability 5, Detection 5, Hull Integrity 40, Armour 15, Turrets 1, Space 40, Ship Points 30"
)


async def import_table(gm, name, text):
    await gm.run_command("table import", file=("table.txt", text.encode()), name=name)
    return await gm.press_button("Save")


async def load_morale(harness):
    return get_flagship(await harness.load_game()).morale


async def load_texts_by_name(harness):
    tables = (await harness.load_game()).entities.find_all(CustomTable)
    return {table.name: [row.text for row in table.definition.rows] for table in tables}


async def test_preview_survives_a_restart_and_stores_on_save(harness):
    gm = harness.gm
    preview = await gm.submit_modal(
        await gm.run_command("table add"), name="Omens", rows="01–50 Calm\n76-00 Riot; Morale -1d5"
    )
    assert preview.is_private
    assert all(text in preview.text for text in ("numbered list", "1d100", "covers 51–75", "lose 1d5 Morale"))
    assert await load_texts_by_name(harness) == {}
    await harness.restart_bot()
    await gm.press_button("Save")
    morale = await load_morale(harness)
    harness.script_dice(80, 3)
    reply = await gm.run_command("table roll", name="Omens")
    assert (reply.is_private, "Riot" in reply.text, "Calm" in reply.text) == (True, True, False)
    assert await load_morale(harness) == morale - 3
    for command in "table list", "campaign log":
        assert "Omens" not in (await harness.players[0].run_command(command)).text
    assert "Riot" in (await gm.press_button("Post to channel")).public_messages[0].text


async def test_player_changes_the_campaign_only_if_the_gm_allows_it(harness):
    await harness.create_crew(1)
    gm, player = harness.gm, harness.players[0]
    await import_table(gm, "Omens", "Riot; Morale -5")
    assert "No table is called" in (await player.run_command("table roll", name="Omens")).text
    await gm.select_option("Shared")
    morale = await load_morale(harness)
    assert "Not applied yet" in (await player.run_command("table roll", name="Omens")).text
    assert "Only a GM" in (await player.press_button("GM: apply the effects")).text
    assert await load_morale(harness) == morale
    await gm.press_button("GM: apply the effects")
    await gm.select_option("Shared, and players' rolls apply effects")
    await player.run_command("table roll", name="Omens")
    await player.run_command("table roll", name="Omens", modifier=1)
    assert await load_morale(harness) == morale - 10


async def test_rename_updates_references_and_removal_is_undone(harness):
    gm = harness.gm
    await import_table(gm, "Wreck", "Holds [[Loot]]; roll twice on Loot")
    await import_table(gm, "Loot", "Gold")
    await gm.submit_modal(await gm.press_button("Edit…"), name="Cargo", dice="", rows="1: Gold\n2: Silk")
    await gm.press_button("Save")
    expected = {"Wreck": ["Holds [[Cargo]]; roll twice on Cargo"], "Cargo": ["Gold", "Silk"]}
    assert await load_texts_by_name(harness) == expected
    await gm.press_button("Remove")
    await gm.press_button("Go ahead")
    assert list(await load_texts_by_name(harness)) == ["Wreck"]
    await gm.run_command("campaign undo")
    await gm.press_button("Undo")
    assert await load_texts_by_name(harness) == expected


async def test_imported_text_stays_text(harness):
    await import_table(harness.gm, "Omens", "@everyone <@123> ||spoiler|| <b>x</b>\nb\nc")
    harness.script_dice(1)
    await harness.gm.run_command("table roll", name="Omens")
    markdown = "".join(component.get("content", "") for component in harness.gm.visible_messages[-1].components)
    assert r"\<@123> \|\|spoiler\|\| \<b>" in markdown


async def test_builtin_table_takes_rows_and_switches(harness):
    gm = harness.gm
    await gm.run_command("table builtin", name="Colony events")
    assert "~~Plague~~" in (await gm.select_option("Plague")).text
    await gm.submit_modal(await gm.press_button("Add rows…"), rows="Strike; Order -1")
    assert "a colony loses 1 Order" in (await gm.press_button("Save")).text


async def test_pack_round_trip_handles_name_clashes(harness):
    gm = harness.gm
    await gm.run_command("npc add", name="Vask", stat_block="WS 35, BS 40, T 35, Ag 40, Wounds 12", gm_notes="Spy")
    await gm.run_command("treasure add", name="Void Pike", damage="1d10+4 R")
    await import_table(gm, "Loot", "Gold")
    await import_table(gm, "Wreck", "[[Loot]]; fight 2 Vask")

    def add_homebrew(game):
        with game.grant_gm_role():
            homebrew.add_homebrew_hull(game, "Skiff", HullClass.RAIDER, HULL_STATS, "Prow 1")
            homebrew.add_homebrew_component(game, "Shrine", ComponentKind.FACILITY, "standard", "Power 1, Space 1", "")

    await harness.edit_game(add_homebrew)
    await gm.run_command("table export")
    (content,) = (await gm.visible_messages[-1].read_attachments()).values()
    assert b"Spy" not in content
    assert "Only a GM" in (await harness.players[0].run_command("table export")).text
    assert "Already in this campaign" in (await gm.run_command("table import", file=("p.json", content))).text
    await gm.press_button("Save")
    for policy in "Replace the campaign's", "Keep the campaign's, and skip the new one":
        await gm.run_command("table import", file=("p.json", content))
        await gm.select_option(policy)
        await gm.press_button("Save")
    entities = (await harness.load_game()).entities
    yard = entities.get_singleton(Shipyard)
    assert (await load_texts_by_name(harness))["Wreck 2"] == ["[[Loot 2]]; fight 2 Vask 2"]
    assert [entry.name for entry in (*yard.hulls, *yard.parts)] == ["Skiff", "Skiff 2", "Shrine", "Shrine 2"]
    assert sorted(entities.get_names(Npc).values()) == ["Vask", "Vask 2"]
    assert entities.find_latest(TreasureItem, public=False).get_profile().weapon.damage == "1d10+4"

    document = json.loads(content)
    document["gear"][0]["design"]["base"] = "unknown"
    document["hulls"][0]["built_in"] = ["unknown"]
    assert (
        "cannot be imported"
        in (await gm.run_command("table import", file=("p.json", json.dumps(document).encode()))).text
    )


async def test_added_danger_is_sprung_from_discord(harness):
    await harness.create_crew(1)
    gm = harness.gm
    await import_table(gm, "Perils", "Spores: A grey cloud; Corruption +3")
    await gm.select_option("Also in Expedition dangers: every site")
    await gm.run_command("explore expedition", motive="A Missing Dynasty")
    await gm.press_button("Post to channel")
    harness.script_dice(6)  # the row after the site's five
    assert "A danger that a GM added" in (await gm.press_button("Spring a danger")).text
    assert (await harness.load_game()).crew[0].corruption >= 3  # a phenomenon can add to it
    assert "Spores" in await harness.render_gazetteer(secrets=False)
    await gm.press_button("Back to the brief")
    await gm.press_button("Dangers")
    assert "A grey cloud" in (await gm.select_option("Spores")).text


async def test_gm_swaps_in_an_added_warp_event(harness):
    gm = harness.gm
    await import_table(gm, "Mine", "Bells: They toll; test Command -10")
    await gm.select_option("Also in Warp events: Threat")
    await harness.edit_game(lambda game: create_voyage_with_event(game, "distress_call"))
    await gm.run_command("warp status")
    await gm.press_button("GM")
    await gm.select_option("Bells")
    text = (await gm.run_command("warp status")).text
    assert all(expected in text for expected in ("Bells", "They toll", "Test Command"))


async def test_older_preview_does_not_overwrite_a_later_edit(harness):
    gm = harness.gm
    await import_table(gm, "Loot", "Gold")
    older_reply = await gm.submit_modal(await gm.press_button("Edit…"), name="Loot", dice="", rows="1: Silk")
    older_preview = older_reply.messages[-1]
    await gm.run_command("table list")
    await gm.select_option("Loot")
    await gm.submit_modal(await gm.press_button("Edit…"), name="Loot", dice="", rows="1: Gems")
    await gm.press_button("Save")
    assert "has changed since this preview" in (await gm.press_button("Save", older_preview)).text
    assert await load_texts_by_name(harness) == {"Loot": ["Gems"]}
