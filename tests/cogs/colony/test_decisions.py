"""Remedies, the second-hand event tables and outsourcing, through the real bot."""

from rules.colony.models import Colony
from tests.support.colonies import create_colony, get_trait_totals


async def load_colonies(harness):
    return (await harness.load_game()).entities.find_all(Colony)


async def test_two_years_of_twelve_colonies_kills_none_and_posts_one_dashboard(harness):
    await harness.create_crew()
    captain = harness.players[0]
    await harness.edit_game(lambda game: [create_colony(game, "mining") for _ in range(12)])
    harness.seed_dice(1)
    reply = await harness.gm.run_command("campaign advance", days=730)
    colonies = await load_colonies(harness)
    assert all(colony.size and colony.waiting for colony in colonies)
    assert len(reply.public_messages) == 4  # the report, the ping, one dashboard and the count of the rest
    assert ("your turn" in reply.text, "And 11 more" in reply.text) == (True, True)
    assert "Let it ride" in (await captain.select_option(colonies[5].name)).text


async def test_mining_colony_main_button_claims_its_free_upgrade(harness):
    reply = await harness.gm.run_command("colony add", type="mining")
    assert not reply.public_messages[0].find_button("Build Trappings")
    await harness.gm.press_button("Claim Industrial Facility")
    await harness.gm.press_button("Build Trappings")
    [colony] = await load_colonies(harness)
    assert [upgrade.type for upgrade in colony.upgrades] == ["industry", "trappings"]


async def test_crisis_from_gm_event_asks_captain_and_survives_restart(harness):
    await harness.create_crew()
    await harness.gm.run_command("colony add", type="agricultural")
    assert "your turn" in (await harness.gm.run_command("colony event", order="-2")).text
    await harness.restart_bot()
    await harness.players[0].press_button("Send aid (2 Profit Factor)")
    game = await harness.load_game()
    [colony] = game.entities.find_all(Colony)
    assert (colony.crises, colony.waiting, colony.paused, game.dynasty.wealth) == ([], [], False, 38)


async def test_lasting_calamity_applies_until_gm_ends_it(harness):
    await harness.create_crew()
    captain = harness.players[0]
    await harness.edit_game(lambda game: create_colony(game, size=5, default_total=4))
    harness.script_dice(2)
    reply = await harness.gm.run_command("colony event", table="calamity")
    assert ("Sabotage" in reply.text, "one fan's paraphrase" in reply.text) == (True, True)
    await captain.submit_modal(await captain.press_button("Command -20"), target=40, d100=90)
    assert get_trait_totals((await load_colonies(harness))[0]) == (4, 4, 2, 4)
    await captain.select_option("Ask the GM to end")
    assert (await captain.press_button("Sabotage has ended")).is_private
    await harness.gm.press_button("Sabotage has ended")
    assert get_trait_totals((await load_colonies(harness))[0]) == (4, 4, 4, 4)


async def test_outsourced_objective_earns_half_its_points(harness):
    await harness.create_crew()
    captain, objective = harness.players[0], "Draft the charter"
    await captain.run_command("colony found", type="research")
    assert "Say who" in (await harness.gm.run_command("colony outsource", objective=objective)).text
    harness.script_dice(1, 6, 75)
    await harness.gm.run_command("colony outsource", objective=objective, hirelings="good", equipped=True, days=20)
    reply = await captain.submit_modal(await captain.press_button("Command +20"), target=40, d100=60)
    assert ("200/1,200" in reply.text, "takes 30 days" in reply.text) == (True, True)
