"""Tests of the armoury, ammunition, ports, approval and the Planetary Codex through the bot."""

import re
from dataclasses import replace
from functools import partial

from rules.treasure.armoury import add_named_item
from rules.treasure.generator import TreasureTableRoll
from rules.treasure.models import TreasureItem
from rules.worlds.models import Inhabitants, LonePlanet


def set_inhabitants(game, is_revealed):
    inhabitants = Inhabitants(id="ab12", species="humans", development="basic-industry", revealed=is_revealed)
    game.entities.find_all(LonePlanet)[0].world.inhabitants = inhabitants


def set_reader_skills(game, has_lore):
    game.crew[1].skills["Tech-Use"], game.crew[1].fate = 60, 0
    game.crew[1].profile.skills = ["Forbidden Lore (Archeotech)"] * has_lore


async def load_items(harness):
    return (await harness.load_game()).entities.find_all(TreasureItem)


async def test_known_weapon_brings_profile_ammunition_and_upgrades(harness):
    await harness.create_crew()
    player = harness.players[1]
    assert next(iter(await player.get_suggestions("treasure add", "name", "boltg"))) == "Boltgun"
    assert "1d10+5 X · Pen 4 · Tearing" in (await player.run_command("treasure add", name="Boltgun")).text
    await player.run_command("treasure hold", item="Boltgun")
    modal = await player.press_button("Ammunition…")
    reply = await player.submit_modal(modal, rounds=5, spare_clips=1, state=["jammed"])
    assert "5 of 24 loaded, 1 spare clip, jammed" in reply.text
    assert "24 of 24 loaded, 0 spare clips" in (await player.press_button("Reload")).text
    assert "24 of 24 loaded, 3 spare clips\n" in (await player.press_button("Resupply")).text
    assert "7.5 kg" in (await player.select_option("Fit Red-Dot Laser Sight")).text


async def test_unknown_name_asks_for_numbers_and_misspelling_adds_nothing(harness):
    await harness.create_crew()
    player = harness.players[1]
    assert "Did you mean Boltgun?" in (await player.run_command("treasure add", name="Boltgunn")).text
    modal = await player.run_command("treasure add", name="Widowmaker")
    assert not await load_items(harness)
    await player.submit_modal(modal, damage="Pistol; 20m; 1d10+6 E; Pen 3")
    [item] = await load_items(harness)
    assert item.name == "Widowmaker"
    assert (item.design.type, item.get_profile().weapon.penetration) == ("ranged", 3)


async def test_gm_changes_an_unconfirmed_field_rating(harness):
    assert "unconfirmed" in (await harness.gm.run_command("treasure add", name="Rosarius")).text
    await harness.gm.run_command("treasure hold", item="Rosarius")
    reply = await harness.gm.submit_modal(await harness.gm.press_button("Edit numbers…"), field_rating=45)
    assert "Protection Rating 45" in reply.text
    assert "numbers are unconfirmed" not in reply.text


async def test_every_section_of_the_armoury_can_be_browsed(harness):
    await harness.create_crew()
    await harness.gm.run_command("treasure equipment")
    for section, expected_name in {
        "Ranged weapons": "Lasgun", "Melee weapons": "Chainsword", "Grenades and missiles": "Frag Grenade",
        "Weapon upgrades": "Mono", "Armour": "Power Armour", "Force fields": "Rosarius", "Gear and tools": "Multikey",
        "Cybernetics": "Bionic Heart",
    }.items():  # fmt: skip
        assert expected_name in (await harness.gm.select_option(section)).text


async def test_purchase_uses_port_modifier_and_waits_for_approval(harness):
    await harness.create_crew(fate=1)
    buyer = harness.players[2]
    await harness.gm.run_command("treasure port", modifier=-15)
    await harness.gm.run_command("treasure approval", required=True)
    reply = await buyer.run_command("treasure acquire", item="Power Armour")
    assert "Availability Very Rare (from the armoury), Common craftsmanship (assumed)" in reply.text
    assert f"roll of {40 - 20 + 30 - 15} or less" in reply.text
    assert re.search(f"{buyer.actor.name}.*Asks to acquire", reply.text)
    assert (await buyer.press_button("Approve")).is_private
    harness.script_dice(36, 35)
    await harness.gm.press_button("Approve")
    await buyer.press_button("Spend a Fate Point")
    game = await harness.load_game()
    assert [item.name for item in game.entities.find_all(TreasureItem, parent=game.crew[2].id)] == ["Power Armour"]


async def test_default_port_modifier_uses_only_revealed_inhabitants(harness):
    await harness.gm.run_command("explore planet", name="Haven")
    for is_revealed, expected_text in (False, "+0"), (True, "-20"):
        await harness.edit_game(partial(set_inhabitants, is_revealed=is_revealed))
        reply = await harness.gm.run_command("treasure port", world="Haven")
        assert (expected_text in reply.text, "(assumed)" in reply.text) == (True, True)
    assert "+25" in (await harness.gm.run_command("treasure port", world="Haven", modifier=25)).text
    assert "-20" in (await harness.gm.run_command("treasure port", world="Haven", reset=True)).text


async def test_codex_reveals_its_world_only_on_a_pass(harness):
    await harness.create_crew()
    reader = harness.players[1]
    await harness.gm.run_command("explore planet", name="Haven")
    await reader.run_command("treasure add", name="Planetary Codex")
    await harness.gm.run_command("treasure codex", item="Planetary Codex", world="Haven")
    for has_lore, roll, expected in (False, 21, False), (True, 50, True):
        await harness.edit_game(partial(set_reader_skills, has_lore=has_lore))
        assert "Haven" not in (await reader.run_command("treasure hold", item="Planetary Codex")).text
        await reader.press_button("Read it")
        harness.script_dice(roll)
        await reader.press_button("Tech-Use")
        world = (await harness.load_game()).entities.find_all(LonePlanet)[0].world
        assert {world.surveyed, *(deposit.revealed for deposit in world.deposits)} == {expected}


def add_weapon_with_every_control(game):
    gun = add_named_item(game, game.crew[1].id, "Lasgun with red-dot")
    gun.design = replace(gun.design, origin="cursed", marks=("bloodlust",), quirks=("trusty", "cruel"))
    gun.given_name, gun.curse_hidden, gun.fouled, gun.rounds_in_clip, gun.note = "Relic", True, True, 5, "Old"
    gun.throws = [TreasureTableRoll("quirks", 7, "trusty")]


async def test_item_screen_with_every_control_fits_in_one_message(harness):
    await harness.create_crew()
    await harness.edit_game(add_weapon_with_every_control)
    assert "Hidden curse" in (await harness.gm.run_command("treasure hold", item="Relic")).text
    assert "Re-roll Damage: used this session" in (await harness.gm.press_button("Re-roll Damage")).text
