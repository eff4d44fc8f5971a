import pytest


@pytest.mark.parametrize(
    ("modifier", "d100", "outcome"),
    [(0, 45, "## Pass\n"), (0, 46, "## Fail\n"), (-10, 5, "Pass, 3 degrees"), (90, 95, "Pass, 1 degree\n")],
)
async def test_degrees_count_full_tens_of_margin(harness, modifier, d100, outcome):
    harness.script_dice(d100)
    assert outcome in (await harness.bystander.run_command("test", target=45, modifier=modifier)).text


async def test_only_the_roller_spends_a_fate_point_on_a_failed_test(harness):
    await harness.create_crew(2, fate=1)
    harness.script_dice(90, 20)
    await harness.players[0].run_command("test", target=45)
    assert (await harness.players[1].press_button("Spend Fate Point")).is_private
    assert "Pass, 2 degrees" in (await harness.players[0].press_button("Spend Fate Point")).text
    assert [explorer.fate for explorer in (await harness.load_game()).crew] == [0, 1]
