import pytest

from cogs.treasure import formatting, private_views
from cogs.treasure.item_lists import ItemListCursor
from rules.dice import Dice
from rules.flows import Scene
from rules.treasure import creation, projections
from rules.treasure.generator import ItemDesign, TreasureRequest
from rules.treasure.models import HOLD_ID, TreasureItem
from tests.support.factories import create_game


async def test_hold_with_thousand_items_is_paginated(harness):
    await harness.create_crew()
    await harness.edit_game(lambda game: creation.grant_treasure(game, TreasureRequest(), 1_000))
    reader = harness.bystander
    assert "1,000 items" in (await reader.run_command("treasure hold", page=99)).text
    last_page = await reader.press_button("Next")
    assert ("100 of 100" in last_page.text, last_page.messages[0].find_button("Next")) == (True, None)
    await reader.select_option(last_page.messages[0].controls[0]["options"][0]["label"])
    assert "100 of 100" in (await reader.press_button("Back")).text
    assert len(await reader.get_suggestions("treasure hold", "item", "e")) > 10


async def test_explorer_adds_renames_gives_and_discards_own_item(harness):
    await harness.create_crew()
    _, owner, recipient, _ = harness.players
    add_reply = await owner.run_command(
        "treasure add", name="Bolt Pistol", damage="1D10+5 x", penetration=4, clip=8, quantity=3
    )
    assert ("1d10+5 X · Pen 4" in add_reply.text, "Carried by Explorator" in add_reply.text) == (True, True)
    await owner.press_button("Post to channel")
    assert "its owner" in (await recipient.press_button("Give")).text
    await owner.press_button("Manage")
    rename_reply = await owner.submit_modal(
        await owner.press_button("Rename"), name="**Mercy** @everyone", note="Pearl\r\ngrips"
    )
    assert "\\*\\*Mercy" in rename_reply.public_messages[0].components[1]["content"]
    [item_id] = (await owner.get_suggestions("treasure give", "item", "mercy")).values()
    give_reply = await owner.run_command("treasure give", item=item_id, to=f"<@{recipient.id}>", quantity=2)
    assert "Void-master: Receives" in give_reply.text
    await owner.run_command("treasure give")
    await owner.select_option("Mercy")
    await owner.press_button("Discard")
    await owner.press_button("Discard it")
    game = await harness.load_game()
    assert [(item.holder, item.quantity, item.note) for item in game.entities.find_all(TreasureItem)] == [
        (game.crew[2].id, 2, "Pearl grips")
    ]


async def test_duplicate_item_name_resolves_to_users_own_item(harness):
    await harness.create_crew()
    first_player, second_player = harness.players[1:3]
    for player in first_player, second_player:
        await player.submit_modal(await player.run_command("treasure add"), name="chainsword")
    assert list(await harness.gm.get_suggestions("treasure give", "item")) == [
        "Chainsword · Explorator",
        "Chainsword · Void-master",
    ]
    await first_player.run_command("treasure give", item="Chainsword", to="hold")
    game = await harness.load_game()
    assert {item.holder for item in game.entities.find_all(TreasureItem)} == {HOLD_ID, game.crew[2].id}


async def test_captain_gives_hold_item_from_posted_screen(harness):
    await harness.create_crew()
    await harness.gm.run_command("treasure add", name="Power Armour", craftsmanship="best")
    await harness.gm.press_button("Post to channel")
    assert "the Captain" in (await harness.players[1].press_button("Give")).text
    captain, wearer = harness.players[0], (await harness.load_game()).crew[3]
    [card] = (await captain.submit_modal(await captain.press_button("Give"), to=[wearer.id])).public_messages
    assert ("Armour: All 9" in card.text, "Carried by Seneschal" in card.text) == (True, True)


async def test_explorer_cannot_add_items_for_others_or_add_components(harness):
    await harness.create_crew()
    player = harness.players[1]
    assert "your own sheet" in (await player.run_command("treasure add", name="Rope", to="Seneschal")).text
    assert "Only a GM" in (await player.run_command("treasure add", name="Sunsear Laser Battery")).text
    assert "Power 6 · Space 4" in (await harness.gm.run_command("treasure add", name="Sunsear Laser Battery")).text
    assert "Nobody can carry" in (await harness.gm.run_command("treasure give", item="Sunsear", to="Seneschal")).text


async def test_broken_archeotech_is_repaired_by_lore_then_tech_use_test(harness):
    await harness.create_crew()
    player = harness.players[1]
    await harness.edit_game(
        lambda game: game.crew[1].skills.update({"Forbidden Lore (Archeotech)": 40, "Tech-Use": 50})
    )
    await harness.gm.run_command("treasure roll", base="Flamer", mark="steady")
    await harness.gm.press_button("Post to channel")
    reply = await harness.gm.submit_modal(await harness.gm.press_button("Break"), difficulty="–20")
    [card] = reply.public_messages
    assert "Forbidden Lore (Archeotech) +0, then Tech-Use -20" in card.text
    for _ in range(2):
        await player.press_button("Repair")
    assert len([scene for scene in (await harness.load_game()).entities.find_all(Scene) if scene.waiting]) == 1
    harness.script_dice(40, 30)
    await player.press_button("Forbidden Lore")
    assert "Steady Flamer is repaired" in (await player.press_button("Tech-Use")).text
    assert not (await harness.load_game()).entities.find_all(TreasureItem)[0].broken


@pytest.mark.usefixtures("active_registry")
def test_item_and_list_screens_fit_message_with_full_crew():
    game = create_game(Dice(1), explorer_count=20)
    for item in creation.grant_treasure(game, TreasureRequest(), 300):
        screen = private_views.build_item_screen(game, item, ItemListCursor(HOLD_ID))
        assert sum(len(block) for block in screen.blocks if isinstance(block, str)) < 2_500
    assert "Not yet posted" in str(private_views.build_item_list_screen(game, ItemListCursor(HOLD_ID)).blocks)


def test_armour_text_groups_only_equal_locations_by_area():
    game = create_game()
    cloak = TreasureItem(design=ItemDesign("armour", "meshweave-cloak"), armour_lost={"left_arm": 2})
    assert (
        formatting.format_profile_summary(projections.project_item(game, cloak).profile)
        == "Common · Armour: Body 3, Left Arm 1, Right Arm 3, Legs 3"
    )


async def test_longest_generated_name_survives_edit_and_transfer(harness):
    await harness.create_crew()
    marks = ("swirling-energy", "incalculable-precision")
    item = TreasureItem(design=ItemDesign("gear", "retraction-rod", origin="archeotech", marks=marks))
    await harness.edit_game(lambda game: game.entities.add(item))
    await harness.gm.run_command("treasure hold", item="Rod")
    await harness.gm.submit_modal(await harness.gm.press_button("Rename"), note="Bent")
    await harness.gm.press_button("Post again")
    await harness.gm.submit_modal(await harness.gm.press_button("Give…"), to=[(await harness.load_game()).crew[0].id])
    [saved_item] = (await harness.load_game()).entities.find_all(TreasureItem)
    assert (saved_item.name, saved_item.given_name, saved_item.note, saved_item.holder != HOLD_ID) == (
        item.name,
        "",
        "Bent",
        True,
    )
