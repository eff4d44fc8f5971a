"""Tests of the controls that give orders to the acting ship."""

from rules.ships.components import Component
from rules.ships.models import get_flagship
from rules.treasure.generator import ItemDesign
from rules.treasure.models import TreasureItem
from tests.support.battle_screens import SECRET_TEXTS, load_battle_context, set_up_duel
from tests.support.battles import DuelFixture


async def test_turn_takes_three_presses_and_pings_next_user(harness):
    await set_up_duel(harness)
    await harness.edit_game(lambda game: game.crew[1].skills.update({"Ballistic Skill": 50}))
    gunner = harness.players[1]
    move_reply = await gunner.press_button("Move 8 VU")
    assert "Jackal · 3 VU at" in move_reply.text
    assert "Sunsear Laser Battery +10: Explorator 60, crew 40" in move_reply.text
    harness.script_dice(40, 99, 10, 10)
    fire_reply = await gunner.press_button("Fire on Jackal")
    assert "Damage (3 hits, 1 stopped by shields)" in fire_reply.text
    battle_ctx = await load_battle_context(harness)
    assert battle_ctx.list_visible_enemies(battle_ctx.acting_combatant)[0].ship.hull_integrity == 21
    end_reply = await gunner.press_button("End turn")
    assert f"<@{harness.gm.id}>, your turn" in end_reply.text
    assert "Jackal is up" in gunner.visible_messages[-1].text
    harness.seed_dice(1)
    npc_turn_reply = await harness.gm.press_button("Take its turn")
    assert not [
        secret for secret in SECRET_TEXTS for message in npc_turn_reply.public_messages if secret in message.text
    ]


async def test_orders_out_of_turn_are_rejected(harness):
    await set_up_duel(harness)
    assert "/crew join" in (await harness.bystander.press_button("Move")).text
    assert "Captain" in (await harness.players[1].press_button("Leave it to the crew")).text
    await harness.players[0].press_button("Move")
    await harness.players[0].press_button("End turn")
    reply = await harness.players[0].press_button("Take its turn")
    assert reply.is_private
    assert "It is Jackal's turn" in reply.text


async def test_passed_manoeuvre_allows_custom_course_after_restart(harness):
    await set_up_duel(harness, explorers=0)
    harness.script_dice(1)
    assert "Pilot +0: crew 30" in harness.gm.visible_messages[-1].text
    await harness.gm.select_option("Adjust Speed and Bearing")
    await harness.restart_bot()
    await harness.gm.submit_modal(
        await harness.gm.select_option("Plot another course"), distance=["11"], turn=["-2"], early=["3"]
    )
    assert (await load_battle_context(harness)).acting_combatant.unit.pose == (8, 3, 0)


async def test_one_weapon_can_be_locked_on_and_fired(harness):
    await set_up_duel(harness, explorers=0, enemy_position=(6, 0))
    harness.script_dice(45, 99)
    await harness.gm.submit_modal(await harness.gm.select_option("Lock on Target"), what=["10"])
    fire_reply = await harness.gm.submit_modal(await harness.gm.select_option("Aim at Jackal"), weapons=["10"])
    assert "Sunsear Laser Battery at Jackal: Ballistic Skill 35, rolled 99" in fire_reply.text
    assert (await load_battle_context(harness)).turn.fired == [10]


async def test_treasure_weapon_applies_accuracy_and_overcharge_in_battle(harness):
    def add_treasure_components(game):
        game.entities.add(
            TreasureItem(
                design=ItemDesign("component", "sunsear", origin="archeotech", marks=("steady",)), given_name="Widow"
            )
        )
        game.entities.add(
            TreasureItem(design=ItemDesign("component", "jovian_2", origin="xenos", marks=("peerless-elegance",)))
        )
        game.crew[0].skills["Ballistic Skill"] = 50

    await harness.create_crew(1)
    await harness.edit_game(add_treasure_components)
    captain = harness.players[0]
    for name, button in ("Widow", "Swap for Sunsear"), ("Jovian", "Install"):
        await captain.run_command("shipyard refit")
        await captain.select_option(name)
        await captain.press_button(button)
    await harness.edit_game(lambda game: DuelFixture((17, 0), game=game))
    await captain.run_command("battle show")
    assert "Widow +5: Rogue Trader 55" in (await captain.press_button("Move 8 VU")).text
    harness.script_dice(4, 99, 45, 10)
    assert "Damage +4 this round" in (await captain.select_option("Overcharge Widow")).text
    fire_text = (await captain.press_button("Fire on Jackal")).text
    for expected_text in (
        "Widow at Jackal: Ballistic Skill 55, rolled 45",
        "1d10+6 = 16",
        "The hull of Jackal is damaged",
    ):
        assert expected_text in fire_text


async def test_in_battle_the_ghost_field_is_switched_only_in_the_ships_own_turn(harness):
    await harness.create_crew(1)
    await harness.edit_game(lambda game: get_flagship(game).add_component(Component(base="ghost_field")))
    assert "Run Ghost Field" in (await harness.players[0].run_command("shipyard show")).text
    await harness.edit_game(lambda game: DuelFixture(game=game))
    assert "Run Ghost Field" not in (await harness.players[0].run_command("shipyard show")).text
    await harness.players[0].run_command("battle show")
    await harness.players[0].select_option("Raise the Ghost Field")
    assert get_flagship(await harness.load_game()).ghosting
