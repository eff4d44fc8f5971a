import pytest

from rules.sheets.entities import SheetBaseline, SheetDraft
from rules.sheets.parser import MAX_FILE_BYTES
from rules.treasure.models import TreasureItem
from rules.validation import validate_campaign
from tests.support.sheets import BOOK_BLOCK, PLAYER_SHEET, SCORES, SKILLS, TALENTS


async def preview_sheet(person, text=PLAYER_SHEET, **options):
    return await person.run_command("crew import", file=("sheet.txt", text.encode()), **options)


async def import_sheet(person, text=PLAYER_SHEET, **options):
    await preview_sheet(person, text, **options)
    return await person.press_button("Save")


async def load_items(harness):
    return {item.name.lower(): item for item in (await harness.load_game()).entities.find_all(TreasureItem)}


@pytest.fixture
async def player(harness):
    await harness.create_crew(0)
    return harness.players[0]


async def test_a_sheet_is_previewed_privately_and_stored_on_save_after_a_restart(harness, player):
    reply = await preview_sheet(player, f"{PLAYER_SHEET}\nOwes a debt.")
    assert not reply.public_messages
    for expected_text in ("Import Ilse Varn?", "Tech-Use +20: 72", "Gutter Oracle", "Not read", "Owes a debt."):
        assert expected_text in reply.text
    assert not (await harness.load_game()).crew
    await harness.restart_bot()
    assert not (await player.press_button("Save")).public_messages

    game = await harness.load_game()
    [explorer] = game.crew
    assert (explorer.name, explorer.career, explorer.rank, explorer.fate, explorer.insanity) == (
        "Ilse Varn", "Explorator", 2, 2, 3,
    )  # fmt: skip
    profile = explorer.profile
    assert (profile.characteristics, profile.skills, profile.talents, profile.wounds) == (SCORES, SKILLS, TALENTS, 13)
    items = await load_items(harness)
    assert items["boat hook"].get_profile().weapon.damage == "1d10+1"
    assert items["boarding coat"].get_armour_layer().points == {"body": 3, "left_arm": 2, "right_arm": 2}
    assert items["frag grenade"].quantity == 2
    assert [item.design.craftsmanship for name, item in items.items() if "bolt pistol" in name] == ["best"]
    assert not game.entities.find_all(SheetDraft)
    assert not validate_campaign(game)


async def test_a_gm_imports_a_printed_block_as_an_officer_through_the_modal(harness, player):
    await harness.gm.submit_modal(await harness.gm.run_command("crew import", npc=True), sheet=BOOK_BLOCK)
    await harness.gm.press_button("Save")
    assert (await harness.load_game()).crew[0].is_npc
    assert (await load_items(harness))["hook"].get_profile().weapon.damage == "1d10+2"


async def test_a_gm_imports_for_a_player_who_then_updates_it(harness, player):
    await import_sheet(harness.gm, user=player)
    await import_sheet(player, PLAYER_SHEET.replace("Agility: 38", "Agility: 43"))
    assert [explorer.profile.characteristics["Ag"] for explorer in (await harness.load_game()).crew] == [43]


async def test_importing_again_keeps_what_happened_in_play(harness, player):
    await import_sheet(player)

    def play(game):
        [explorer] = game.crew
        explorer.wounds, explorer.fate, explorer.xp_total, explorer.insanity = 5, 1, 8000, 9
        explorer.profile.characteristics |= {"T": 40, "Ag": 35}
        explorer.profile.traits.append("Dark Sight")
        explorer.skills = {"Tech-Use": 99, "Card Tricks": 50}
        game.entities.remove(next(item for item in game.entities.find_all(TreasureItem) if item.name == "Lucky cog"))

    await harness.edit_game(play)
    item_names = set(await load_items(harness))
    text = PLAYER_SHEET.replace("Agility: 38", "Agility: 43").replace("Quick Draw", "Jaded")
    text = text.replace("Wounds: 13", "Wounds: 2/13")
    reply = await preview_sheet(player, text.replace("Gear: ", "Gear: Wrench, "))
    assert "Tech-Use 99 (typed) → 72" in reply.text
    assert "Agility went from 38 to 35 in play, and the sheet now says 43" in reply.text
    await player.select_option("40: apply the -3 to it")
    await player.press_button("Save")

    [explorer] = (await harness.load_game()).crew
    assert (explorer.wounds, explorer.fate, explorer.xp_total, explorer.insanity) == (5, 1, 8000, 9)
    assert explorer.profile.characteristics == SCORES | {"T": 40, "Ag": 40}
    assert (explorer.profile.talents, explorer.profile.traits) == (["Jaded", *TALENTS[1:]], ["Dark Sight"])
    assert explorer.skills == {"Card Tricks": 50}
    assert len((await harness.load_game()).entities.find_all(TreasureItem)) == len(item_names) + 1
    assert set(await load_items(harness)) == item_names | {"wrench"}


async def test_questions_and_corrections_precede_the_save(harness, player):
    reply = await player.run_command("crew import", text="WS 30 BS 31 Wounds: 9/12 Skills: Dodge +20")
    assert "1 question before you can save" in reply.text
    assert not reply.messages[0].find_button("Save")
    await player.select_option("9 Wounds are left")
    await player.submit_modal(await player.press_button("Correct"), name="Tor", corrections="BS 45\nSkills: Dodge")
    await player.press_button("Save")
    [explorer] = (await harness.load_game()).crew
    assert (explorer.name, explorer.wounds, explorer.profile.skills) == ("Tor", 3, ["Dodge"])
    assert explorer.profile.characteristics == {"WS": 30, "BS": 45}


async def test_a_table_of_characters_is_previewed_one_at_a_time(harness, player):
    rows = [f"{name},{','.join(['30'] * 9)}" for name in ("Ada", "Bel", "Cy")]
    await preview_sheet(harness.gm, "\n".join([f"Name,{','.join(SCORES)}", *rows]), npc=True)
    for label in ("Save", "Skip", "Save"):
        await harness.gm.press_button(label)
    assert [explorer.name for explorer in (await harness.load_game()).crew] == ["Ada", "Cy"]


async def test_a_second_name_asks_whether_it_is_a_new_character(harness, player):
    await import_sheet(player)
    assert "whose sheet this is" in (await preview_sheet(player, PLAYER_SHEET.replace("Ilse", "Tor"))).text
    await player.select_option("A new character")
    await player.press_button("Save")
    assert [explorer.name for explorer in (await harness.load_game()).crew] == ["Ilse Varn", "Tor Varn"]


async def test_refused_imports_change_nothing(harness, player):
    await import_sheet(harness.gm, npc=True)
    bodies = await harness.load_entity_bodies()
    for options, message in (
        ({"file": ("sheet.txt", b"x" * (MAX_FILE_BYTES + 1))}, "The most is 2 MiB"),
        ({"file": ("sheet.png", b"\x89PNG")}, "not UTF-8"),
        ({"text": "Hello"}, "No characteristics"),
        ({"text": "WS 30", "npc": True}, "GM"),
        ({"text": "WS 30", "user": harness.players[1]}, "GM"),
        ({"text": "WS 30", "explorer": "Ilse Varn"}, "Only a GM"),
    ):
        reply = await player.run_command("crew import", **options)
        assert message in reply.text
        assert not reply.public_messages
    assert await harness.load_entity_bodies() == bodies


async def test_the_longest_sheet_fits_in_a_message(harness, player):
    await import_sheet(player)
    lists = [
        f"{label}: {', '.join(f'{label[:3]}~{chr(0x4E00 + index)}' + '~' * 50 for index in range(90))}"
        for label in ("Skills", "Talents", "Traits", "Gear")
    ]
    reply = await preview_sheet(player, "\n".join(["Ilse Varn\nWS 50", *lists, "Notes: " + "~" * 300 + "x"]))
    assert "Import Ilse Varn?" in reply.text
    assert "is saved, with 90 new items" in (await player.press_button("Save")).text


async def test_undo_and_forget_me_remove_what_an_import_stored(harness, player):
    await import_sheet(player)
    await harness.gm.run_command("campaign undo")
    await harness.gm.press_button("Undo")
    assert not await load_items(harness)
    await import_sheet(player)
    await player.run_command("crew forget-me")
    game = await harness.load_game()
    assert game.entities.find_all(SheetDraft) + game.entities.find_all(SheetBaseline) == []


async def test_only_a_gms_first_import_fills_vacant_posts(harness, player):
    sheet = "Name: {}\nCareer: Rogue Trader\nWS 40"
    await import_sheet(player, sheet.format("Ada"))
    assert (await harness.load_game()).captain is None
    reply = await import_sheet(harness.gm, sheet.format("Bel"), user=harness.players[1])
    assert "Bel is now the Captain and takes the Command station." in reply.text
    await import_sheet(harness.gm, sheet.format("Cy"), user=harness.players[2])
    game = await harness.load_game()
    assert (game.captain.name, game.campaign.stations) == ("Bel", {game.captain.id: ["command"]})
    await harness.gm.run_command("crew post", station="command", vacant=True)
    await import_sheet(harness.gm, sheet.format("Bel"), user=harness.players[1])
    assert (await harness.load_game()).campaign.stations == {}
