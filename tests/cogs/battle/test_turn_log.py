"""Tests of the turn log messages."""

from rules.battle.generator import FoeSpec
from rules.battle.setup import add_ships_from_spec
from tests.support.battle_screens import set_up_duel


async def test_turn_log_includes_every_turn_of_long_round(harness):
    def add_many_enemies(duel):
        add_ships_from_spec(duel.game, duel.battle, FoeSpec(count=14, name="W" * 60, rating=1), "enemy", 30)
        duel.start_turn(duel.enemy)
        duel.battle.queue.reverse()

    await set_up_duel(harness, enemy_position=(40, 0), modify_duel=add_many_enemies)
    harness.seed_dice(1)
    reply = await harness.gm.press_button("All NPC turns")
    assert reply.text.count(" VU and heads ") == 15
    assert "Patient Avarice is up" in reply.public_messages[-1].text


async def test_final_turn_log_is_posted_separately_from_outcome(harness):
    await set_up_duel(
        harness,
        explorers=0,
        enemy_position=(11, 0),
        modify_duel=lambda duel: setattr(duel.enemy.ship, "hull_integrity", 0),
    )
    await harness.gm.press_button("Move 8 VU")
    harness.script_dice(20, 30, 7, 7, 7, 7, 1, then=1)
    log_message, battle_message = (await harness.gm.press_button("Fire on Jackal")).public_messages
    assert ("Catastrophic Damage" in log_message.text, "Victory" in log_message.text) == (True, False)
    assert "Jackal is a drifting hulk" in battle_message.text
