from rules.books import Book


async def test_gm_enables_and_disables_a_book(harness):
    await harness.gm.run_command("campaign books")
    await harness.gm.press_button("Switch on")
    assert (await harness.load_game()).campaign.books == [Book.INTO_THE_STORM]
    await harness.gm.press_button("Switch off")
    assert (await harness.load_game()).campaign.books == []
