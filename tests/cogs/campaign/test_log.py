"""`/campaign log`: pagination, secret entries, and the entry numbers in its controls."""

import re


def list_option_values(reply):
    return [option["value"] for control in reply.messages[0].controls for option in control.get("options", [])]


async def test_players_see_consecutive_log_numbers_around_secret_actions(harness):
    await harness.create_crew(1)
    for number in range(7):
        await harness.edit_game(lambda game: game.log_note("Secret", secret=True))
        await harness.edit_game(lambda game, number=number: game.log_note(f"Public {number}"))
    player = harness.players[0]
    # The campaign's creation, the crew's set-up and 7 notes.
    assert list_option_values(await player.run_command("campaign log")) == ["p9", "p8", "p7", "p6", "p5", "p4"]
    assert list_option_values(await player.press_button("Older")) == ["p3", "p2", "p1"]
    assert "Public 0" in (await player.select_option("Set-up")).text


async def test_a_log_control_with_a_journal_number_works_for_a_former_gm(harness):
    await harness.create_crew(1)
    await harness.edit_game(lambda game: game.log_note("Secret", secret=True))
    await harness.edit_game(lambda game: game.log_note("Announced"))
    log = (await harness.gm.run_command("campaign log")).messages[0]
    await harness.edit_game(lambda game: setattr(game.campaign, "gms", [harness.bystander.id]))
    reply = await harness.gm.select_option("Set-up", log)
    assert "Announced" in reply.text
    assert re.search(r"\|p4$", reply.messages[0].find_button("Back to the log")["custom_id"])


async def test_log_is_paginated_and_hides_secrets_from_players(harness):
    await harness.create_crew(1)
    for change in range(1, 8):
        await harness.gm.run_command("campaign adjust", profit_factor=change)
    await harness.edit_game(lambda game: (game.log_note("in the open"), game.log_note("a hidden note", secret=True)))
    assert "a hidden note" in (await harness.gm.run_command("campaign log")).text
    player = harness.players[0]
    first_page = await player.run_command("campaign log")
    assert "in the open" in first_page.text
    assert "hidden" not in first_page.text + (await player.select_option("Set-up")).text
    await player.press_button("Back to the log")
    assert "Profit Factor 40 → 41" in (await player.press_button("Older")).text
