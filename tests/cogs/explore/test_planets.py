import pytest

from rules.worlds.models import LoneCreature, LonePlanet


async def test_planet_is_hidden_from_players_until_posted(harness):
    reply = await harness.gm.run_command("explore planet", name="Gloam", seed="hush-hush", habitability="verdant")
    (gm_message,) = [message for message in reply.messages if "Gloam" in message.text]
    assert gm_message.is_private
    assert "Habitability Verdant" in gm_message.text
    assert "Notable species" in gm_message.text
    assert "Gloam" not in (await harness.bystander.run_command("explore list")).text

    (posted,) = (await harness.gm.press_button("Post to channel")).public_messages
    assert "Habitability Verdant" in posted.text
    assert len(posted.message.attachments) == 1
    for secret in ("hush-hush", "Resources", "Notable species", "Territories"):
        assert secret not in posted.text
    assert "Gloam" in (await harness.bystander.run_command("explore list")).text


async def test_posting_works_after_a_restart(harness):
    await harness.gm.run_command("explore planet", name="Gloam")
    await harness.restart_bot()
    assert "Gloam" in (await harness.gm.press_button("Post to channel")).public_messages[0].text


async def test_zone_and_archetype_options_override_rolls(harness):
    await harness.gm.run_command("explore planet", zone="outer-reaches")
    reply = await harness.gm.run_command("explore creature", archetype="behemoth", name="Grox King")
    game = await harness.load_game()
    assert game.entities.find_all(LonePlanet)[0].world.zone == "outer-reaches"
    assert game.entities.find_all(LoneCreature)[0].creature.archetype == "behemoth"
    assert "Trample" in reply.text
    posted = (await harness.gm.press_button("Post to channel")).public_messages[0].text
    assert "Behemoth" in posted
    assert "Wounds" not in posted


@pytest.mark.parametrize("name", ["system", "planet", "creature", "edit", "note", "reveal", "hide"])
async def test_world_creation_and_editing_require_gm(harness, name):
    await harness.create_crew(1)
    reply = await harness.players[0].run_command(f"explore {name}")
    assert reply.is_private
    assert "Only a GM" in reply.text
