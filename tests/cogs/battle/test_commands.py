"""Tests of starting, joining and ending a battle."""

import pytest

from rules.battle.generator import FoeSpec
from rules.battle.manoeuvres import get_effective_speed
from rules.battle.models import Battle
from rules.battle.setup import create_battle
from rules.ships.generator import create_wolfpack_raider
from rules.ships.models import Ship, create_default_ship, get_flagship
from tests.support.battle_screens import (
    load_battle_context,
    open_campaign_log,
    set_up_duel,
)
from tests.support.voyages import get_event_rolls


async def test_gm_can_finish_default_battle_using_only_first_button(harness):
    battle_message = (await harness.gm.run_command("battle start")).public_messages[0]
    assert "enemy raider" in battle_message.text.lower()
    assert battle_message.message.attachments
    await harness.edit_game(
        lambda game: [setattr(ship, "hull_integrity", 1) for ship in game.entities.find_all(Ship) if ship.npc]
    )
    for _ in range(150):
        if (await load_battle_context(harness)).battle.outcome:
            break
        battle_message = next(message for message in reversed(harness.gm.visible_messages) if message.controls)
        await harness.gm.press_button(
            next(part["label"] for part in battle_message.controls if part.get("label")), battle_message
        )
    assert (await load_battle_context(harness)).battle.outcome == "victory"
    assert (
        "Void battle ends in round"
        in (await harness.gm.select_option("Void battle", await open_campaign_log(harness.gm))).text
    )


async def test_ending_battle_keeps_damage_and_prompts_mutiny_test(harness):
    def defer_mutiny(duel):
        duel.player.ship.morale, duel.player.ship.mutiny_owed = 60, True

    await set_up_duel(harness, modify_duel=defer_mutiny)
    reply = await harness.gm.run_command("battle end")
    assert "Morale 100 → 60" in reply.text
    assert "head off a mutiny" in reply.text
    assert not get_flagship(await harness.load_game()).battle


async def test_add_and_end_without_battle_option_are_rejected_while_several_battles_are_ongoing(harness):
    def add_second_battle(game):
        consort = game.entities.add(create_default_ship().model_copy(update={"flagship": False, "name": "Consort"}))
        create_battle(game, "Rearguard", [consort], [FoeSpec()])

    async def list_ongoing_battle_names():
        return {battle.name for battle in (await harness.load_game()).entities.find_all(Battle) if not battle.outcome}

    await harness.gm.run_command("battle start", name="Vanguard")
    await harness.edit_game(add_second_battle)
    for command_name in "battle add", "battle end":
        reply = await harness.gm.run_command(command_name)
        assert all(text in reply.text for text in ("Which battle?", "Vanguard", "Rearguard"))
        assert not reply.public_messages
    await harness.gm.run_command("battle add", battle="Rearguard")
    battles = (await harness.load_game()).entities.find_all(Battle)
    assert {battle.name: len(battle.units) for battle in battles} == {"Vanguard": 2, "Rearguard": 3}
    assert await list_ongoing_battle_names() == {"Vanguard", "Rearguard"}
    await harness.gm.run_command("battle end", battle="Rearguard")
    assert await list_ongoing_battle_names() == {"Vanguard"}
    await harness.gm.run_command("battle end")
    assert not await list_ongoing_battle_names()


async def test_fleet_battle_against_named_ship_and_maximum_ship_count_fit_screen(harness):
    await harness.create_crew(4)
    consort = create_default_ship().model_copy(update={"flagship": False, "name": "Consort"})
    await harness.edit_game(
        lambda game: [game.entities.add(consort), game.entities.add(create_wolfpack_raider("Jackal"))]
    )
    start_reply = await harness.gm.run_command("battle start", enemy="jackal", fleet=True, distance=4)
    assert "Consort" in start_reply.text
    add_reply = await harness.gm.run_command("battle add", ship="Cruiser", count=13, name="W" * 60, distance=6)
    assert "does not fit" not in add_reply.text
    assert "at most 16" in (await harness.gm.run_command("battle add")).text
    assert "already in a battle" in (await harness.gm.run_command("battle start")).text


@pytest.mark.parametrize("command", ["show", "add", "end"])
async def test_commands_without_battle_suggest_battle_start(harness, command):
    await harness.create_crew(0)
    assert "/battle start" in (await harness.gm.run_command(f"battle {command}")).text


async def test_a_false_distress_call_offers_a_battle(harness):
    harness.script_dice(*get_event_rolls("false_distress_call"), then=0)
    await harness.gm.run_command("warp travel", days=5)
    await harness.gm.press_button("Answer the call")
    assert "Pirate ambush" in (await harness.gm.press_button("Start the battle")).text
    assert len((await load_battle_context(harness)).active_combatants) == 2


async def test_the_dynasty_can_begin_running_silent(harness):
    harness.script_dice(10, then=1)
    reply = await harness.gm.run_command("battle start", silent=True, distance=30)
    assert "running silent" in reply.text
    battle_ctx = await load_battle_context(harness)
    player, enemy = battle_ctx.combatants.values()
    assert (get_effective_speed(player), battle_ctx.list_visible_enemies(enemy)) == (4, [])
