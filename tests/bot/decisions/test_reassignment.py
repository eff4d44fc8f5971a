"""Decisions whose assignee leaves or changes, the repeat button, and the waiting lines of the campaign status."""

import re

import pytest

from bot.shared.removal import CONFIRM_LABEL
from rules.campaign.engine import run_scene
from rules.crew import Role
from rules.decisions import Choice, ChoiceOption, SkillCheck
from rules.effects import ChangeProfitFactor
from rules.flows import Scene
from rules.sector.end_phase import EndPhase
from rules.ships.gauge_effects import CheckMutiny
from tests.bot.decisions.test_decisions import build_repair_check, start_scene
from tests.cogs.sector.test_sector import create_three_linked_systems

YES_OPTION = ChoiceOption(label="Yes", then=[ChangeProfitFactor(gain=1)])


async def load_pending_decisions(harness, flow_type=Scene):
    [flow] = (await harness.load_game()).entities.find_all(flow_type)
    return flow.waiting


def has_ping(harness, person):
    return any(re.search(f"<@{person.id}>.*your turn", message.text) for message in person.visible_messages[-3:])


@pytest.mark.parametrize("command", ["crew leave", "crew forget-me"])
async def test_personal_checks_are_dropped_when_the_explorer_leaves(harness, command):
    await harness.create_crew(2)
    await start_scene(
        harness, lambda game: [*[build_repair_check(only=[game.crew[1].id])] * 2, ChangeProfitFactor(gain=5)]
    )
    await harness.players[1].run_command(command)
    assert (await load_pending_decisions(harness), await harness.load_profit_factor()) == ([], 45)


@pytest.mark.parametrize("command", ["crew leave", "crew forget-me"])
async def test_mutiny_check_passes_to_the_crew_when_the_captain_leaves(harness, command):
    await harness.create_crew(2)
    await start_scene(harness, lambda _: [CheckMutiny()])
    await harness.players[0].run_command(command)
    assert [decision.only for decision in await load_pending_decisions(harness)] == [[]]
    assert has_ping(harness, harness.players[1])


async def test_mutiny_check_passes_to_the_new_captain(harness):
    await harness.create_crew(2)
    await start_scene(harness, lambda _: [CheckMutiny()])
    await harness.gm.run_command("crew captain", user=harness.players[1])
    assert (await load_pending_decisions(harness))[0].only == [(await harness.load_game()).crew[1].id]
    assert has_ping(harness, harness.players[1])


async def test_gm_is_pinged_for_the_choice_of_a_captain_who_leaves(harness):
    await harness.create_crew(2)
    await start_scene(harness, lambda _: [Choice(prompt="Go on?", options=[YES_OPTION])])
    await harness.players[0].run_command("crew leave")
    assert has_ping(harness, harness.gm)
    assert "The GM must choose: Go on?" in (await harness.gm.run_command("campaign status")).text


async def test_pending_failure_stands_when_its_taker_leaves(harness):
    await harness.create_crew(2, fate=1)
    await start_scene(harness, lambda _: [build_repair_check()])
    player = harness.players[1]
    await player.submit_modal(await player.press_button("Adjust…"), target=45, d100="99")
    await player.run_command("crew leave")
    assert (await load_pending_decisions(harness), await harness.load_profit_factor()) == ([], 39)


async def test_status_releases_a_decision_that_was_saved_waiting_on_a_former_explorer(harness):
    await harness.create_crew(2)
    await start_scene(harness, lambda game: [build_repair_check(only=[game.crew[1].id])])
    await harness.edit_game(lambda game: setattr(game.crew[1], "aboard", False))
    assert "Nothing is waiting" in (await harness.players[0].run_command("campaign status")).text
    assert await load_pending_decisions(harness) == []


async def start_end_phase(harness):
    await harness.create_crew()
    await harness.edit_game(create_three_linked_systems)
    await harness.gm.run_command("sector faction", name="Legio Astorum", player=harness.players[1])
    await harness.gm.run_command("sector world", name="Damaris", trait="supply-route", controller="Legio Astorum")
    await harness.gm.run_command("sector end-phase")


async def test_end_phase_choice_follows_the_player_of_the_faction(harness):
    await start_end_phase(harness)
    await harness.gm.run_command("sector faction", name="Legio Astorum", player=harness.players[2])
    assert has_ping(harness, harness.players[2])
    await harness.players[2].run_command("crew leave")
    [choice] = await load_pending_decisions(harness, EndPhase)
    assert (choice.by, choice.only) == (Role.GM, [])
    assert has_ping(harness, harness.gm)


@pytest.mark.parametrize(("command", "name"), [("sector faction", "Legio Astorum"), ("sector world", "Damaris")])
async def test_end_phase_choice_is_dropped_with_its_faction_or_world(harness, command, name):
    await start_end_phase(harness)
    await harness.gm.run_command(command, name=name, remove=True)
    if command == "sector faction":  # its world depends on it, so the removal asks first
        await harness.gm.press_button(CONFIRM_LABEL)
    assert (await harness.load_game()).entities.find_all(EndPhase)[0].over


async def test_same_for_the_rest_is_offered_from_the_second_question(harness):
    await harness.create_crew(1)
    message = await start_scene(harness, lambda _: [Choice(prompt="Go on?", options=[YES_OPTION])] * 6)
    assert "Same for the rest" not in message.text
    assert "Same for the rest: “Yes”" in (await harness.players[0].press_button("Yes")).text
    await harness.restart_bot()
    await harness.players[0].press_button("Same for the rest")
    assert await harness.load_profit_factor() == 46


async def test_status_says_who_must_act_and_since_when(harness):
    def ask_first_explorer(game):
        game.timestamp = 1_800_000_000
        run_scene(game, "Trouble", SkillCheck(prompt="Solve it", skills=["Logic"], only=[game.crew[0].id]))

    await harness.create_crew(2)
    await harness.edit_game(ask_first_explorer)
    text = (await harness.gm.run_command("campaign status")).text
    assert "Rogue Trader must roll: Solve it. Waiting since <t:1800000000:f>." in text


async def test_status_names_the_ship_whose_turn_it_is(harness):
    await harness.create_crew(1)
    await harness.gm.run_command("battle start")
    text = (await harness.gm.run_command("campaign status")).text
    assert re.search(r"must continue the turn of .+\. Waiting since <t:\d+:f>", text)
