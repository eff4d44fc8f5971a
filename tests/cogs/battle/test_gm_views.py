"""Tests of the GM's controls in a battle."""

from rules.battle.models import IntelLevel
from tests.support.battle_screens import load_battle_context, open_gm_ship_screen, set_up_duel


async def test_the_gm_moves_edits_reveals_skips_and_undoes(harness):
    await set_up_duel(harness)
    await open_gm_ship_screen(harness)
    assert "from -999 to 999" in (await harness.gm.submit_modal(await harness.gm.press_button("Move…"), x="far")).text
    await harness.gm.submit_modal(await harness.gm.press_button("Move…"), x="–4", y=3)
    await harness.gm.submit_modal(await harness.gm.press_button("Edit…"), hull_integrity=12)
    await harness.gm.submit_modal(await harness.gm.press_button("Profile…"), armour=21)
    assert not [
        message
        for message in harness.players[0].visible_messages
        if "12" in message.text.replace("-# ", "").split("Move")[0]
    ]
    await harness.gm.select_option("Players know everything")
    assert "Armour 21" in (await harness.players[0].select_option("Jackal")).text
    await harness.gm.press_button("Back")
    await harness.gm.press_button("Skip this turn")
    enemy = (await load_battle_context(harness)).acting_combatant
    assert (enemy.unit.pose[:2], enemy.ship.hull_integrity, enemy.unit.intel) == ((-4, 3), 12, IntelLevel.EVERYTHING)
    await harness.gm.run_command("campaign undo")
    await harness.gm.press_button("Undo")
    assert (await load_battle_context(harness)).acting_combatant.ship.flagship
    await open_gm_ship_screen(harness)
    await harness.gm.press_button("Remove")
    assert (await load_battle_context(harness)).battle.outcome == "victory"


async def test_turbulent_past_modifies_hail_test(harness):
    await set_up_duel(harness, modify_duel=lambda duel: setattr(duel.player.ship, "history", "turbulent_past"))
    await open_gm_ship_screen(harness)
    await harness.gm.select_option("Turbulent Past offended")
    await harness.players[0].run_command("battle show")
    reply = await harness.players[0].select_option("Hail the Enemy")
    assert ("Turbulent Past -20" in reply.text, "Target: crew 10" in reply.text) == (True, True)
