from rules.discovery.models import DiscoverySite


async def test_landed_team_is_shown_and_returns_to_the_ship(harness):
    await harness.create_crew(2)
    gm, player = harness.gm, harness.players[0]
    await gm.run_command("explore planet", name="Dross")
    await gm.press_button("Post to channel")
    await gm.run_command("discovery start", difficulty=1, name="The Vault", world="Dross")
    await player.press_button("Join team")
    assert "Off the ship, at The Vault on Dross" in (await player.run_command("crew sheet")).text
    await gm.press_button("Walk away")
    assert "is on Dross." in (await gm.run_command("campaign status")).text
    await gm.run_command("discovery start", difficulty=1, name="The Spire", world="Dross")
    assert "Off the ship, at The Spire on Dross" in (await player.run_command("crew sheet")).text
    await player.press_button("Return to ship")
    assert "Aboard the flagship" in (await player.run_command("crew sheet")).text


async def test_gm_returns_the_team_from_a_closed_site(harness):
    await harness.create_crew(2)
    gm = harness.gm
    await gm.run_command("explore planet", name="Dross")
    await gm.run_command("discovery start", difficulty=1, world="Dross")
    for player in harness.players[:2]:
        await player.press_button("Join team")
    await gm.press_button("Walk away")
    assert (await gm.press_button("Return to ship")).text.count("Returns to the ship") == 2
    assert "Off the ship" not in (await gm.run_command("campaign status")).text


async def test_site_offers_a_new_deal_when_the_crew_grows(harness):
    await harness.create_crew(1)
    captain, newcomer = harness.players[:2]
    await harness.gm.run_command("discovery start", difficulty=1)
    await captain.press_button("Join team")
    assert "Press Deal afresh for 3 new cards" in (await newcomer.press_button("Join team")).text
    assert "The crew has grown" not in (await captain.press_button("Deal afresh")).text
    assert len((await harness.load_game()).entities.find_latest(DiscoverySite).cards) == 3
