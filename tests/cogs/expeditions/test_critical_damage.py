from tests.cogs.expeditions.test_expeditions import create_and_post_expedition


async def test_cave_in_causes_blood_loss_that_medicae_stops(harness):
    await create_and_post_expedition(harness)
    player = harness.players[1]
    await player.press_button("Join team")

    def fill_sheets(game):
        for explorer in game.crew:
            explorer.profile.wounds, explorer.profile.characteristics = 8, {"T": 45}

    await harness.edit_game(fill_sheets)
    await harness.gm.run_command("explore danger", name="cave-in")
    await harness.gm.press_button("Post to channel")
    modal = await player.press_button("Agility")
    harness.script_dice(50, 2, then=1)  # the Body, and 2 Fatigue
    text = (await player.submit_modal(modal, target=30, d100=50)).text
    assert "Wounds taken 0 → 16" in text
    assert "Critical Damage 8 to the Body" in text
    medic = harness.players[0]
    reply = await medic.submit_modal(await medic.press_button("Medicae"), target=50, d100=40)
    assert "Ended: Blood Loss" in reply.text
