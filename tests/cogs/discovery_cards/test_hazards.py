"""Rolls made at a site that has phenomena, through the real bot."""

import pytest

from rules.discovery.models import DiscoverySite, SitePhenomenon
from tests.support.sites import get_deal_rolls


async def start_site_with_phenomena(harness, *phenomenon_ids):
    """Deal a Difficulty 3 site with `phenomenon_ids`, and return the Captain, its only team member."""
    await harness.create_crew(2)
    harness.script_dice(*get_deal_rolls("J♠", "J♥"))
    await harness.gm.run_command("discovery start", difficulty=3, players=1, name="The Vault")
    await harness.edit_game(
        lambda game: game.entities.find_all(DiscoverySite)[0].phenomena.extend(
            SitePhenomenon(id=phenomenon_id) for phenomenon_id in phenomenon_ids
        )
    )
    await harness.players[0].press_button("Join team")
    return harness.players[0]


async def request_skill_test(user, skill, **fields):
    await user.press_button("Hazards…")
    return await user.submit_modal(await user.press_button("Test a skill here…"), skill=skill, **fields)


@pytest.mark.parametrize(
    ("skill_input", "button_label"),
    [(" pilot flyers", "Pilot (Flyers) -20"), ("COMMAND", "Command -20"), ("Medicae", "Medicae +10")],
)
async def test_custom_skill_test_includes_phenomenon_modifiers(harness, skill_input, button_label):
    captain = await start_site_with_phenomena(harness, "storms", "stars")
    assert (
        (await request_skill_test(captain, skill_input, difficulty="+10")).public_messages[0].find_button(button_label)
    )
    harness.script_dice(1)
    target = 50 + int(button_label.split()[-1])
    assert (
        f"{target}, rolled 1" in (await captain.submit_modal(await captain.press_button(button_label), target=50)).text
    )


async def test_only_the_team_rolls_at_an_open_site_and_anyone_at_a_closed_one(harness):
    captain, other_player = await start_site_with_phenomena(harness, "temperature"), harness.players[1]
    assert "not on the team" in (await request_skill_test(other_player, "Climb")).text
    harness.script_dice(1)
    await captain.press_button("Draw card")
    assert (await request_skill_test(other_player, "Climb")).public_messages[0].find_button("Climb -30")


async def test_a_warp_touched_site_adds_its_difficulty_to_perils(harness):
    captain = await start_site_with_phenomena(harness, "warp")
    await captain.press_button("Hazards…")
    harness.script_dice(2, 4, 3, 2)  # Chronological Incontinence, whose first roll is 1d5 Insanity
    reply_text = (await captain.press_button("Roll Perils of the Warp")).public_messages[0].text
    assert "1d100+30 = 32" in reply_text
    assert "+3 Psy Rating" in reply_text
    assert [explorer.insanity for explorer in (await harness.load_game()).crew] == [4, 0]


async def test_gm_roll_at_warp_touched_site_names_row_and_changes_no_sheet(harness):
    await start_site_with_phenomena(harness, "warp")
    await harness.gm.press_button("Hazards…")
    harness.script_dice(45, 2)  # 75 on Phenomena leads to Perils
    assert "Chronological" in (await harness.gm.press_button("Roll Psychic Phenomena")).public_messages[0].text
    assert not any(explorer.insanity for explorer in (await harness.load_game()).crew)


async def test_gm_can_expose_team_to_phenomenon_without_time_passing(harness):
    captain = await start_site_with_phenomena(harness, "rain")
    assert not (await captain.press_button("Hazards…")).messages[-1].find_option("Corruptive rain")
    await harness.gm.press_button("Hazards…")
    await harness.gm.select_option("Corruptive rain")
    harness.script_dice(21)
    await captain.submit_modal(await captain.press_button("Toughness"), target=50)
    game = await harness.load_game()
    assert [explorer.corruption for explorer in game.crew] == [1, 0]
    assert game.entities.find_all(DiscoverySite)[0].hours == 0
