"""`/campaign` status, gm, adjust, advance and session."""

import pytest

from rules.ships.models import get_flagship
from rules.ships.stats import ShipStat
from tests.support.harness import BotHarness


async def test_first_command_creates_and_announces_campaign(harness):
    reply = await harness.gm.run_command("campaign status")
    assert "Profit Factor 40" in reply.text
    assert "A campaign is founded" in reply.text
    assert "Hull 35/35" in reply.text
    assert (await harness.load_game()).campaign.gms == [harness.gm.id]


async def test_creator_without_manage_server_is_gm_until_one_is_assigned(harness):
    creator = harness.players[0]
    await creator.run_command("campaign status")
    assert (await harness.bystander.run_command("campaign gm", user=harness.bystander)).is_private
    assert (await harness.gm.run_command("campaign gm", user=harness.gm)).public_messages
    assert "Only a GM" in (await creator.run_command("campaign adjust", profit_factor=5)).text
    assert "needs a GM" in (await harness.gm.run_command("campaign gm", user=harness.gm, remove=True)).text


async def test_guilds_are_isolated(harness):
    other_harness = BotHarness(harness.env, harness.database_url, "Other")
    await harness.gm.run_command("campaign adjust", profit_factor=7)
    assert "Profit Factor 40" in (await other_harness.gm.run_command("campaign status")).text
    assert await other_harness.load_profit_factor() == 40
    assert "nothing to undo" in (await other_harness.gm.run_command("campaign undo")).text
    assert await harness.load_profit_factor() == 47


async def test_adjust_clamps_ship_values(harness):
    await harness.gm.run_command(
        "campaign adjust", ship_name=" *Bold*  Venture ", hull=-5, morale=50, max_hull=10, stores=-2
    )
    ship = get_flagship(await harness.load_game())
    assert (ship.name, ship.hull_integrity, ship.morale, ship.stores_days) == ("*Bold* Venture", 40, 100, 120)
    status = await harness.gm.run_command("campaign status")
    assert r"\*Bold\* Venture" in "".join(part.get("content", "") for part in status.messages[0].components)


@pytest.mark.parametrize("total", [0, 40, 52])
async def test_profit_factor_total_includes_holdings(harness, total):
    await harness.gm.run_command("colony add", type="mining", size=3, productivity=4, order=3)
    colony_income = await harness.load_profit_factor() - 40
    assert colony_income > 0
    reply = await harness.gm.run_command("campaign adjust", profit_factor_total=total)
    assert f"Profit Factor {total}" in reply.text
    dynasty = (await harness.load_game()).dynasty
    assert (dynasty.profit_factor, dynasty.wealth) == (total, total - colony_income)


async def test_profit_factor_delta_and_total_are_mutually_exclusive(harness):
    reply = await harness.gm.run_command("campaign adjust", profit_factor=2, profit_factor_total=52)
    assert reply.is_private
    assert "not both" in reply.text
    assert await harness.load_profit_factor() == 40


async def test_handling_modal_validates_and_sets_ship_stats(harness):
    await harness.gm.run_command("campaign adjust")
    error_reply = await harness.gm.submit_modal(await harness.gm.press_button("Handling"), speed="fast", detection=25)
    assert "Speed must be a whole number" in error_reply.text
    await harness.gm.submit_modal(await harness.gm.press_button("Handling"), manoeuvrability="–10", detection=" +25 ")
    ship = get_flagship(await harness.load_game())
    stats = ShipStat.SPEED, ShipStat.MANOEUVRABILITY, ShipStat.DETECTION
    assert [ship.get_stat(stat) for stat in stats] == [8, -10, 25]


@pytest.mark.parametrize(("supplied", "expected_stores_days"), [(True, 180), (False, 107)])
async def test_advance_updates_date_and_stores(harness, supplied, expected_stores_days):
    assert "201.816.M41" in (await harness.gm.run_command("campaign advance", days=73, supplied=supplied)).text
    assert get_flagship(await harness.load_game()).stores_days == expected_stores_days


async def test_new_session_restores_fate_points(harness):
    await harness.create_crew(1, fate=0)
    await harness.gm.run_command("campaign session")
    game = await harness.load_game()
    assert (game.calendar.session, game.crew[0].fate) == (2, 3)
