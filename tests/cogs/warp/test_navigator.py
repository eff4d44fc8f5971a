"""A posted Navigator's passage through the real bot."""

import re
from hashlib import sha256
from random import Random

from rules.stations import Station, post_officer
from rules.warp.models import Voyage
from tests.support.harness import BotHarness
from tests.support.passages import post_navigator
from tests.support.sectors import create_system, link_in_sequence
from tests.support.voyages import CLEAR_SAILING_ROLL, get_event_rolls


async def load_voyage(harness):
    return (await harness.load_game()).entities.find_latest(Voyage)


async def create_navigator(harness):
    """Return the Captain and the Navigator."""
    await harness.create_crew(2)
    await harness.edit_game(post_navigator)
    return harness.players[:2]


async def play_preparation(harness, navigator):
    harness.script_dice(1, 50, 100)
    for label in "Estimate the passage", "Awareness +10", "Chart the course":
        reply = await navigator.press_button(label)
    return reply


async def test_a_navigator_with_an_empty_sheet_plays_the_five_stages(harness):
    await harness.create_crew(2)
    captain, navigator = harness.players[:2]
    await harness.edit_game(lambda game: post_officer(game, Station.NAVIGATOR, game.crew[1]))
    assert "assume the Crew Rating" in (await captain.run_command("warp travel", days=12)).text
    for label in "Enter target numbers…", "Estimate the passage":
        assert "Only " in (await captain.press_button(label)).text
    modal = await navigator.press_button("Enter target numbers…")
    assert "assume" not in (await navigator.submit_modal(modal, navigation=50, perception=40)).text
    harness.script_dice(71, 2, 40, 1, 60, CLEAR_SAILING_ROLL, CLEAR_SAILING_ROLL, 20)
    assert "about 15 days" in (await navigator.press_button("Estimate the passage")).text
    reply = await navigator.submit_modal(await navigator.press_button("Awareness +10"), target=40)
    assert "open warp +20, Astronomican +10" in reply.text
    await navigator.press_button("Chart the course")
    await harness.restart_bot()
    assert "Day 6 of about 15" in (await navigator.press_button("Steer the ship")).text
    text = (await navigator.press_button("Perception -20")).text
    assert "## Arrived" in text
    assert "6 days. The estimate was 15 days" in text
    assert "2 degrees of success, so half the base time" in text


async def test_the_navigator_option_keeps_the_npc_navigator(harness):
    await create_navigator(harness)
    harness.script_dice(CLEAR_SAILING_ROLL)
    assert "5 days, as planned" in (await harness.gm.run_command("warp travel", days=5, navigator="common")).text
    error_reply = await harness.gm.run_command("warp travel", days=366, navigator="good")
    assert error_reply.is_private
    assert "from 1 to 365 days" in error_reply.text


async def test_the_days_that_a_gm_types_are_answered_in_private(harness):
    await create_navigator(harness)
    reply = await harness.gm.run_command("warp travel", days=777)
    assert reply.messages[0].is_private
    assert "777 days" in reply.messages[0].text
    public_text = "\n".join(message.text for message in harness.bystander.visible_messages)
    assert "Stage 1 of 5" in public_text
    assert "777" not in public_text


async def test_the_gm_sets_the_terms_and_overrules_a_stage(harness):
    _, navigator = await create_navigator(harness)
    gm = harness.gm
    await gm.run_command("warp travel", days=12)
    await gm.press_button("GM")
    modal = await gm.press_button("Base, route and time…")
    assert "from 1 to 30" in (await gm.submit_modal(modal, ratio=0)).text
    await gm.submit_modal(await gm.press_button("Base, route and time…"), base=2, route=-30, ratio=12)
    reply = await gm.submit_modal(await gm.press_button("Overrule a stage…"), steering=["failure_0"])
    assert "True duration: 4 days" in reply.text
    assert "route -30" in (await play_preparation(harness, navigator)).text
    harness.script_dice(CLEAR_SAILING_ROLL)
    text = (await navigator.press_button("Steer the ship")).text
    assert "Day 4, 2 overdue" in text
    assert "48 days have passed in realspace" in text


async def test_set_sail_uses_the_navigator_and_the_map_shows_the_chart(harness):
    captain, navigator = await create_navigator(harness)
    await harness.edit_game(
        lambda game: link_in_sequence(game, create_system(game, "Alpha"), create_system(game, "Beta"))
    )
    await harness.gm.run_command("sector map", system="Beta")
    await harness.gm.press_button("Set sail")
    await play_preparation(harness, navigator)
    harness.script_dice(1, CLEAR_SAILING_ROLL, 1)
    await navigator.press_button("Steer the ship")
    assert "Arrived at Beta" in (await navigator.press_button("Perception -20")).text
    assert "Beta · 10 days · Basic chart +10" in (await captain.run_command("sector map", system="Alpha")).text
    assert "Ordinary route · Basic chart +10" in (await captain.press_button("Route from the ship")).text


async def capture_player_output(harness, player):
    """Open each screen on which `player` can see the voyage. Return its text, labels and image digests."""
    previous_count = len(player.visible_messages)
    for command in "warp status", "campaign status", "campaign log", "sector map", "shipyard show":
        await player.run_command(command)
    await player.press_button("Chronicle")
    output = [
        await harness.render_gazetteer(secrets=False),
        [*await player.get_suggestions("warp travel", "destination")],
    ]
    for message in player.visible_messages[previous_count:]:
        digests = [sha256(content).hexdigest() for content in (await message.read_attachments()).values()]
        output += [[control.get("label") for control in message.controls], digests]
    return output + [
        re.sub(r"<[@t][^>]*>|discord\.com/channels/[\d/]+", "", message.text) for message in player.visible_messages
    ]


def create_fixed_map(game):
    """Create three linked systems with fixed ids, on which the map's image depends."""
    id_random = Random(0)
    game.entities.generate_id = lambda: id_random.randbytes(6).hex()
    link_in_sequence(game, *(create_system(game, name) for name in ("Alpha", "Beta", "Gamma")), days=12)


async def play_secret_passage(harness, course_roll, steering_roll, leg_bonus):
    """Play a passage to day 21, and return what the Captain saw at each step."""
    captain, navigator = await create_navigator(harness)
    await harness.edit_game(create_fixed_map)
    await captain.run_command("warp travel", destination="Beta")
    plague_faces = [3 - leg_bonus, *get_event_rolls("mutation_plague")[1:]]
    # Lost Time on day 1, and choices on days 6 and 21, when the ship is overdue.
    leg_faces = [5 - leg_bonus, 90, 3, *plague_faces, 1, 1, 8, 8, *plague_faces]
    harness.script_dice(1, 50, course_roll, steering_roll, *leg_faces)
    for label in "Estimate the passage", "Awareness +10":
        await navigator.press_button(label)
    output = []
    for user, label in (navigator, "Chart the course"), (navigator, "Steer the ship"), (captain, "Purge them"):
        await user.press_button(label)
        output += await capture_player_output(harness, captain)
    return output


async def test_passages_that_differ_only_in_secret_results_look_identical(harness):
    other_harness = BotHarness(harness.env, harness.database_url)
    short_output = await play_secret_passage(harness, 100, 71, 0)
    long_output = await play_secret_passage(other_harness, 1, 99, 2)
    voyages = [await load_voyage(harness), await load_voyage(other_harness)]
    assert [(voyage.length, voyage.passage.is_off_course) for voyage in voyages] == [(27, False), (51, True)]
    assert "Day 21, 6 overdue" in str(short_output)
    assert short_output == long_output
