"""`/crew xp`."""

import pytest

from rules.characters.careers import get_rank


async def create_buyer(harness, xp_total=9_000, xp_spent=4_500):
    await harness.create_crew(2)

    def fill_sheet(game):
        explorer = game.crew[0]
        explorer.career, explorer.xp_total, explorer.xp_spent = "Rogue Trader", xp_total, xp_spent
        explorer.profile.characteristics = {"WS": 38, "S": 30, "Ag": 40}
        explorer.wounds_max, explorer.skills = 10, {"Climb": 41}

    await harness.edit_game(fill_sheet)
    return harness.players[0]


@pytest.mark.parametrize(("xp_spent", "rank"), [(0, 1), (6_999, 1), (7_000, 2), (12_999, 3), (17_000, 5), (99_000, 8)])
def test_rank(xp_spent, rank):
    assert get_rank(xp_spent) == rank


async def test_only_a_gm_awards_to_one_explorer_or_to_all_but_npcs(harness):
    await harness.create_crew(2)
    await harness.gm.run_command("crew join", npc=True, name="Bosun")
    assert "Only a GM" in (await harness.players[0].run_command("crew xp", amount=500)).text
    assert not (await harness.gm.run_command("crew xp", amount=500, reason="Session 1")).is_private
    await harness.gm.run_command("crew xp", amount=100, explorer="Explorator")
    assert "would have -50 XP" in (await harness.gm.run_command("crew xp", amount=-550)).text
    assert [explorer.xp_total for explorer in (await harness.load_game()).crew] == [500, 600, 0]


async def test_characteristic_advances_cost_the_careers_prices_and_log_the_rank(harness):
    player = await create_buyer(harness)
    for expected_spent in 4_600, 4_850, 5_350, 6_100:  # cheap for a Rogue Trader
        assert f"{expected_spent:,} spent" in (await player.run_command("crew xp", buy="WS")).text
    assert "all 4 advances" in (await player.run_command("crew xp", buy="WS")).text
    await player.run_command("crew xp")
    assert "6,600 spent" in (await player.select_option("Strength 30 → 35")).text  # expensive
    await player.run_command("crew xp", buy="Agility")  # standard: 250
    assert "Rank 1 → 2" in (await player.run_command("crew xp", buy="Agility")).text
    explorer = (await harness.load_game()).crew[0]
    assert (explorer.profile.characteristics, explorer.skills) == ({"WS": 58, "S": 35, "Ag": 50}, {"Climb": 46})
    assert explorer.xp_spent == 7_350


async def test_skills_and_talents_are_bought_at_a_typed_cost(harness):
    player = await create_buyer(harness)
    for advance in "dodge", "Dodge", "sound constitution", "Sound Constitution", "Psy Rating", "Whistles Well":
        await player.run_command("crew xp", buy=advance, cost=200)
    await player.submit_modal(await player.press_button("Buy a skill or talent…"), advance="jaded", cost=100)
    explorer = (await harness.load_game()).crew[0]
    assert explorer.profile.talents == ["Sound Constitution", "Sound Constitution", "Whistles Well", "Jaded"]
    assert (explorer.get_base_target("Dodge"), explorer.wounds_max, explorer.profile.psy_rating) == (50, 12, 1)
    assert explorer.xp_spent == 5_800


async def test_invalid_purchases_change_nothing(harness):
    player = await create_buyer(harness, xp_total=4_900)
    expected = await harness.load_entity_bodies()
    for options, message in [
        ({"buy": "S"}, "costs 500 XP"),
        ({"buy": "Fel"}, "has no Fellowship"),
        ({"buy": "Dodge"}, "Give the cost"),
        ({"buy": "Medicea", "cost": 100}, "Did you mean Medicae"),
        ({"buy": "Fearles", "cost": 100}, "Did you mean Fearless"),
        ({"buy": "WS", "explorer": "Explorator"}, "Only a GM"),
    ]:
        assert message in (await player.run_command("crew xp", **options)).text
    assert await harness.load_entity_bodies() == expected
