"""Endeavours from start to completion, through the real bot."""

from rules.endeavours.models import Endeavour
from rules.worlds.models import Deposit
from tests.support.expeditions import create_world


async def test_endeavour_lifecycle_from_start_to_completion_and_undo(harness):
    await harness.create_crew(1)
    assert "held 0 → 50" in (await harness.gm.run_command("endeavour award")).text
    await harness.gm.run_command("endeavour start", name="The Long Haul")
    await harness.gm.submit_modal(
        await harness.gm.press_button("Add Objective"), name="Sell it", points="1,000", themes=["trade"]
    )
    assert "850 Achievement Points short" in (await harness.gm.run_command("endeavour complete")).text
    await harness.gm.select_option("Sell it")
    assert "1,050/900 The Long Haul" in (await harness.players[0].run_command("campaign status")).text
    assert "Only a GM" in (await harness.players[0].run_command("endeavour complete")).text
    assert "Profit Factor 40 → 43" in (await harness.gm.press_button("Complete")).text
    await harness.gm.run_command("campaign undo")
    await harness.gm.press_button("Undo")
    game = await harness.load_game()
    assert (game.dynasty.profit_factor, game.entities.find_all(Endeavour)[0].open) == (40, True)


async def test_a_hidden_deposit_is_depleted_in_secret(harness):
    await harness.create_crew(1)
    deposit = Deposit(category="mineral", resource="radioactive", abundance=50)
    await harness.edit_game(lambda game: create_world(game, deposits=[deposit]))
    [deposit_ref] = (await harness.gm.get_suggestions("endeavour start", "deposit", "hes")).values()
    await harness.gm.run_command("endeavour start", deposit=deposit_ref, points=10)
    await harness.gm.run_command("endeavour award")
    harness.script_dice(7)
    await harness.gm.run_command("endeavour complete")
    assert "Radioactive 43" in str(await harness.gm.get_suggestions("endeavour start", "deposit"))
    await harness.players[0].run_command("campaign log")
    assert not any("Hesper" in message.text for message in harness.players[0].visible_messages)
