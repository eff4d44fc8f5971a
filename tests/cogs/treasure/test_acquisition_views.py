from rules.treasure import tables
from rules.treasure.models import TreasureItem


async def test_equipment_lookup_works_without_campaign(harness):
    list_reply = await harness.bystander.run_command("treasure equipment")
    assert [row.name for row in tables.load_armoury_table("equipment").rows if row.name not in list_reply.text] == []
    detail_reply = await harness.bystander.run_command("treasure equipment", item="melta-drill")
    assert "2d10+10 E · Pen 13" in detail_reply.text
    assert list_reply.is_private
    assert detail_reply.is_private


async def test_passed_acquisition_delivers_item_to_buyer(harness):
    await harness.create_crew()
    buyer = harness.players[3]
    await buyer.run_command("treasure acquire")
    assert "roll 60 or less" in (await buyer.select_option("Grapplewhip")).text
    harness.script_dice(40)
    reply = await buyer.submit_modal(await buyer.press_button("Acquire…"), craftsmanship=["good"], quantity=5)
    assert "Acquisition 40, rolled 40 → Pass" in reply.text
    game = await harness.load_game()
    [item] = game.entities.find_all(TreasureItem, parent=game.crew[3].id)
    assert (item.name, item.quantity, item.design.craftsmanship) == ("Grapplewhip", 5, "good")


async def test_failed_acquisition_offers_fate_point_reroll(harness):
    await harness.create_crew(fate=1)
    buyer = harness.players[1]
    harness.script_dice(20)
    reply = await buyer.run_command("treasure acquire", item="Inferno Pistol", availability="near_unique", roll=21)
    assert ("rolled by hand" in reply.text, (await harness.load_game()).entities.find_all(TreasureItem)) == (True, [])
    assert "Acquired" in (await buyer.press_button("Spend a Fate Point")).text
    game = await harness.load_game()
    assert (game.crew[1].fate, [item.name for item in game.entities.find_all(TreasureItem)]) == (0, ["Inferno Pistol"])


async def test_autocomplete_suggests_unknown_name_verbatim(harness):
    await harness.create_crew()
    assert next(iter(await harness.gm.get_suggestions("treasure acquire", "item", "Power Pike"))) == "Power Pike"


async def test_short_or_misspelled_name_does_not_bypass_availability(harness):
    await harness.create_crew()
    buyer = harness.players[1]
    assert "2d10+10 E" in (await buyer.run_command("treasure equipment", item="melta-dr")).text
    typo_reply = await buyer.run_command("treasure acquire", item="grapplewhp")
    assert (typo_reply.is_private, "Did you mean Grapplewhip?" in typo_reply.text) == (True, True)
    purchase_reply = await buyer.run_command("treasure acquire", item="lifter armour", roll=1)
    assert "Extremely Rare -30" in purchase_reply.text
    assert "Armour: All 9" in purchase_reply.text
