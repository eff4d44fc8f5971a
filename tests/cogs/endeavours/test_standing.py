"""The dynasty's standing and Misfortunes, through the real bot."""

from rules.campaign.engine import run_scene
from rules.endeavours.standing import GainStanding


async def test_the_captain_calls_in_a_favour_against_a_misfortune(harness):
    await harness.create_crew(1)
    await harness.gm.run_command("endeavour standing")
    await harness.gm.press_button("GM")
    await harness.gm.submit_modal(await harness.gm.press_button("Add…"), bond=["favour"], faction="The *Navy*")
    assert "Favour The *Navy*" in (await harness.players[0].run_command("endeavour standing")).text
    harness.script_dice(80)
    await harness.gm.run_command("endeavour misfortune")
    await harness.players[0].press_button("Call in Favour")
    assert await harness.load_profit_factor() == 40
    harness.script_dice(80)
    assert "Profit Factor 40 → 38" in (await harness.gm.run_command("endeavour misfortune")).text
    assert await harness.load_profit_factor() == 38


async def test_two_presses_on_same_render_trade_only_one_favour(harness):
    await harness.create_crew(1)
    favour_effect = GainStanding(bond="favour", faction="Winterscale", worth="1d5")
    await harness.edit_game(lambda game: run_scene(game, "", favour_effect, favour_effect))
    standing_message = (await harness.gm.run_command("endeavour standing")).public_messages[0]
    gm_messages = [(await harness.gm.press_button("GM", standing_message)).messages[0] for _ in range(2)]
    harness.script_dice(4, 4)
    for gm_message in gm_messages:
        select = next(part for part in gm_message.controls if part["custom_id"].endswith("sell"))
        await harness.gm.actor.select(
            gm_message.message, [select["options"][0]["value"]], custom_id=select["custom_id"]
        )
    assert await harness.load_profit_factor() == 44
