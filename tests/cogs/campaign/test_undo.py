"""`/campaign undo`: the preview, and which actions it can reach."""

from rules.ships.models import get_flagship


async def test_undo_previews_changes_and_is_repeatable(harness):
    await harness.gm.run_command("campaign adjust", profit_factor=1)
    await harness.gm.run_command("campaign adjust", profit_factor=10, hull=-3)
    assert "Profit Factor 41 → 51" in (await harness.gm.run_command("campaign undo")).text
    assert await harness.load_profit_factor() == 51
    await harness.restart_bot()
    await harness.gm.press_button("Undo")
    assert (await harness.load_profit_factor(), get_flagship(await harness.load_game()).hull_integrity) == (41, 35)
    await harness.gm.press_button("Undo another")
    await harness.gm.press_button("Undo")
    assert await harness.load_profit_factor() == 40
    assert "nothing to undo" in (await harness.gm.press_button("Undo another")).text


async def test_undo_skips_later_actions_only_if_they_changed_other_entities(harness):
    await harness.gm.run_command("campaign adjust", profit_factor=1)
    first_undo_prompt = (await harness.gm.run_command("campaign undo")).messages[0]
    await harness.gm.run_command("campaign adjust", profit_factor=2)
    await harness.gm.run_command("campaign advance", days=30)
    assert "no longer be undone" in (await harness.gm.press_button("Undo", first_undo_prompt)).text
    await harness.gm.run_command("campaign undo")
    await harness.gm.select_option("GM's adjustment")
    await harness.gm.press_button("Undo")
    game = await harness.load_game()
    assert (game.dynasty.profit_factor, game.calendar.day) == (41, 30)


async def test_undo_finds_entry_behind_many_unrelated_actions(harness):
    await harness.gm.run_command("campaign adjust", profit_factor=9)
    for _ in range(40):
        await harness.edit_game(lambda game: setattr(game.calendar, "day", game.calendar.day + 1))
    await harness.gm.run_command("campaign undo")
    await harness.gm.select_option("GM's adjustment")
    await harness.gm.press_button("Undo")
    game = await harness.load_game()
    assert (game.dynasty.profit_factor, game.calendar.day) == (40, 40)


async def test_undo_of_join_names_removed_explorer(harness):
    await harness.gm.run_command("campaign status")
    await harness.players[0].run_command("crew join", name="Sarvus Trask")
    await harness.gm.run_command("campaign undo")
    assert "Sarvus Trask" in (await harness.gm.press_button("Undo")).public_messages[0].text
    assert not (await harness.load_game()).crew


async def test_undo_reaches_an_action_behind_more_than_a_page_of_others(harness):
    await harness.create_crew(1)
    await harness.gm.run_command("campaign adjust", profit_factor=5)
    for number in range(30):
        await harness.gm.run_command("treasure add", name=f"Relic {number}", type="gear")
    assert "GM's adjustment" not in (await harness.gm.run_command("campaign undo")).text
    await harness.gm.press_button("Next")
    await harness.gm.select_option("GM's adjustment")
    await harness.gm.press_button("Undo")
    assert await harness.load_profit_factor() == 40
