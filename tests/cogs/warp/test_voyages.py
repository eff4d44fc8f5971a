"""Voyages through the real bot."""

from math import ceil

import pytest

from bot.demo.simulator import SimulatedGuild
from rules.ships.models import get_flagship
from rules.warp.models import Voyage
from tests.support.voyages import CLEAR_SAILING_ROLL, get_event_rolls


def get_voyage_message(user):
    return next(
        message
        for message in reversed(user.visible_messages)
        if not message.is_private and message.find_button("Chronicle")
    )


async def load_voyage(harness):
    return (await harness.load_game()).entities.find_all(Voyage)[0]


async def press_until_voyage_ends(harness):
    """Press the first button until the voyage is over."""
    while not (await load_voyage(harness)).ending:
        assert not any("arrived" in message.text.lower() for message in harness.gm.visible_messages)
        message = get_voyage_message(harness.gm)
        await harness.gm.press_button(message.controls[0]["label"], message)


@pytest.mark.parametrize("seed", range(4))
async def test_a_gm_alone_arrives_by_pressing_the_first_button(harness, seed):
    harness.seed_dice(seed)
    await harness.gm.run_command("warp travel", days=12, route="maw")
    await press_until_voyage_ends(harness)
    assert "## Arrived" in get_voyage_message(harness.gm).text


async def test_arrival_summarizes_days_events_and_losses(harness):
    harness.script_dice(5, 90, 4, *get_event_rolls("daemonic_assault"), 1, CLEAR_SAILING_ROLL, CLEAR_SAILING_ROLL)
    text = (await harness.gm.run_command("warp travel", days=12)).text
    assert "16 days: 12 planned, 4 added" in text
    assert "4 legs, 2 events" in text
    assert "Daemonic Assault · Hull -1, Crew -2, Morale -2" in text
    assert "Morale 100 → 97 (-3)" in text
    assert "## Arrived" in (await harness.bystander.run_command("warp status")).text


async def test_the_captain_steers_and_an_explorer_rolls_across_a_restart(harness):
    await harness.create_crew(2)
    captain, pilot = harness.players[:2]
    assert "Only the Captain or a GM" in (await pilot.run_command("warp travel", days=5)).text
    harness.script_dice(*get_event_rolls("temporal_sinkhole"), 55)
    assert "1d10 = 2 → Troubled Travel" in (await captain.run_command("warp travel", days=5)).text
    error_reply = await captain.run_command("warp travel", days=5)
    assert error_reply.is_private
    assert "/warp status" in error_reply.text
    for user in pilot, harness.bystander:
        error_reply = await user.press_button("Steer clear")
        assert error_reply.is_private
        assert "Only the Captain" in error_reply.text
    await harness.restart_bot()
    await captain.press_button("Steer clear")
    reply = await pilot.submit_modal(await pilot.press_button("Pilot (Space Craft) +10"), target=45)
    assert "Pilot (Space Craft) 55, rolled 55 → Pass" in reply.text
    assert "## Arrived" in reply.text


async def test_gm_previews_and_swaps_event_without_players_seeing_it(harness):
    await harness.create_crew(1)
    await harness.gm.run_command("campaign settings", preview_events=True)
    harness.script_dice(*get_event_rolls("daemonhost"))
    reply = await harness.gm.run_command("warp travel", days=5)
    assert "Daemonhost" in reply.messages[-1].text
    await harness.gm.select_option("Mutation Plague")
    player = harness.players[0]
    assert "Only a GM" in (await player.press_button("Carry on")).text
    await player.press_button("Chronicle")
    assert not any("Mutation" in message.text for message in player.visible_messages)
    await harness.gm.press_button("Play this event")
    await player.run_command("campaign log")
    await player.press_button("Chronicle")
    assert get_voyage_message(player).find_button("Purge them")
    assert not any("Daemonhost" in message.text or "Calamity" in message.text for message in player.visible_messages)


async def test_false_distress_call_is_hidden_until_answered(harness):
    await harness.create_crew(1)
    captain = harness.players[0]
    harness.script_dice(*get_event_rolls("false_distress_call"), 1)
    await captain.run_command("warp travel", days=3)
    await captain.press_button("Chronicle")
    await captain.run_command("campaign log")
    assert not any("False" in message.text or "pirate" in message.text for message in captain.visible_messages)
    assert "False Distress Call" in (await harness.gm.press_button("GM")).text
    reply = await captain.press_button("Answer the call")
    assert "False Distress Call" in reply.text
    assert f"<@{harness.gm.id}>, your turn" in reply.text
    assert "Back to the buttons" in reply.text


async def test_portent_truth_is_shown_privately_to_gm(harness):
    harness.script_dice(*get_event_rolls("derelict"), *get_event_rolls("portents"), 3)
    await harness.gm.run_command("warp travel", days=10)
    reply = await harness.gm.press_button("Leave it be")
    assert [message.controls[0]["label"] for message in reply.messages if message.is_private] == ["It is false"]
    await harness.gm.press_button("Carry on")
    assert "it is false" in (await harness.gm.press_button("Chronicle")).text
    await harness.bystander.press_button("Chronicle")
    assert not any("false" in message.text for message in harness.bystander.visible_messages)


async def test_the_gm_swaps_skips_adjusts_and_aborts(harness):
    harness.script_dice(*get_event_rolls("derelict"), *get_event_rolls("poltergeists"))
    await harness.gm.run_command("warp travel", days=12)
    await harness.gm.press_button("GM")
    await harness.gm.select_option("Reality Shoals")
    assert "first of three reefs" in get_voyage_message(harness.gm).text
    await harness.gm.press_button("Skip event")
    assert "Poltergeists" in get_voyage_message(harness.gm).text
    await harness.gm.submit_modal(await harness.gm.press_button("Adjust voyage"), days=20, modifier="–2", willpower=90)
    assert "Day 6 of 26" in get_voyage_message(harness.gm).text
    assert "Chance of clear sailing on each leg: 20%" in get_voyage_message(harness.gm).text
    await harness.gm.press_button("Abort voyage")
    assert "## Voyage abandoned" in get_voyage_message(harness.gm).text
    assert not any("Arrived" in message.text for message in harness.gm.visible_messages)
    harness.script_dice(CLEAR_SAILING_ROLL)
    assert "## Arrived" in (await harness.gm.run_command("warp travel", days=1)).text


async def test_undo_reverts_a_whole_step(harness):
    harness.script_dice(*get_event_rolls("mutation_plague"), 5, 5)
    await harness.gm.run_command("warp travel", days=5)
    await harness.gm.press_button("Purge them")
    await harness.gm.run_command("campaign undo")
    await harness.gm.press_button("Undo")
    game = await harness.load_game()
    assert (game.calendar.day, get_flagship(game).population) == (1, 100)
    assert get_voyage_message(harness.gm).find_button("Purge them")


@pytest.mark.errors
async def test_error_during_voyage_rolls_back_the_action(harness):
    await harness.create_crew(0)
    harness.script_dice(*get_event_rolls("daemonic_assault"), 1)  # the scripted rolls are exhausted on the second leg
    assert "nothing was changed" in (await harness.gm.run_command("warp travel", days=12)).text
    game = await harness.load_game()
    assert (game.calendar.day, get_flagship(game).hull_integrity, game.entities.find_all(Voyage)) == (0, 35, [])


async def test_year_long_voyage_fits_message_and_log_is_paginated(harness):
    await harness.create_crew(0)
    await harness.edit_game(lambda game: setattr(get_flagship(game), "name", "*_" * 30))
    await harness.gm.run_command("warp travel", days=365, modifier=10)
    await press_until_voyage_ends(harness)
    assert "does not fit" not in get_voyage_message(harness.gm).text
    entry_count = 73 + len((await load_voyage(harness)).external_changes)  # 365 days are 73 legs
    assert f"1 of {ceil(entry_count / 12)}" in (await harness.gm.press_button("Chronicle")).text
    assert "Day 61" in (await harness.gm.press_button("Next")).text


async def test_status_before_any_voyage_says_how_to_start_one(harness):
    assert "/warp travel" in (await harness.gm.run_command("warp status")).text


async def test_a_second_press_on_the_same_step_does_nothing(harness):
    harness.script_dice(*get_event_rolls("reality_shoals"), 90, 4)
    original_message = (await harness.gm.run_command("warp travel", days=5)).public_messages[0]
    await harness.gm.press_button("Crew rolls", original_message)
    await harness.gm.run_command("warp status")
    stale_message = next(
        message for message in harness.gm.visible_messages if message.message.id == original_message.message.id
    )
    harness.script_dice(1)
    await harness.gm.press_button("Crew rolls")
    assert "out of date" in (await harness.gm.press_button("Crew rolls", stale_message)).text
    assert get_flagship(await harness.load_game()).hull_integrity == 31


async def test_a_voyage_belongs_to_its_own_server(harness):
    harness.script_dice(*get_event_rolls("derelict"))
    await harness.gm.run_command("warp travel", days=5)
    other_server = SimulatedGuild(harness.env, "Elsewhere")
    assert "no voyage yet" in (await other_server.gm.run_command("warp status")).text


async def test_a_derelict_opens_as_a_site_while_the_voyage_waits(harness):
    harness.script_dice(*get_event_rolls("derelict"), 2, then=0)
    await harness.gm.run_command("warp travel", days=5)
    reply = await harness.gm.press_button("Open a discovery site")
    assert any("The Derelict" in message.text and message.find_button("Join team") for message in reply.public_messages)
    await harness.restart_bot()
    await harness.gm.press_button("Walk away")
    assert "## Arrived" in get_voyage_message(harness.gm).text


async def test_a_daemonship_is_fought_on_the_map_before_the_voyage_ends(harness):
    harness.script_dice(*get_event_rolls("daemonships_notice"), then=0)
    await harness.gm.run_command("warp travel", days=5)
    reply = await harness.gm.press_button("Start the battle")
    assert any(
        "The Daemonship" in message.text and not message.find_button("Chronicle") and message.controls
        for message in reply.public_messages
    )
    assert "when the battle is over" in get_voyage_message(harness.gm).text
    await harness.gm.run_command("battle end")
    assert "## Arrived" in get_voyage_message(harness.gm).text
    await harness.gm.run_command("campaign undo")
    await harness.gm.press_button("Undo")
    assert "## Arrived" in (await harness.gm.press_button("Sail on")).text


@pytest.mark.parametrize("secrets", [True, False])
async def test_the_gazetteer_has_each_voyage_and_only_the_gms_has_its_secrets(harness, secrets):
    harness.script_dice(*get_event_rolls("false_distress_call"), *get_event_rolls("daemonic_assault"), 1)
    await harness.gm.run_command("warp travel", days=10)
    await harness.gm.press_button("Hold the course")
    text = await harness.render_gazetteer(secrets=secrets)
    assert "Arrived · 10 days, as planned" in text
    assert "Day 6 · **Daemonic Assault** · Hull -1, Crew -2, Morale -2" in text
    assert ("Distress Call" in text, "False" in text) == (True, secrets)
