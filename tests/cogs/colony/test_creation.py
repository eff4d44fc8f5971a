"""Founding, claiming and seizing colonies, through the real bot."""

from rules.colony.models import Colony
from rules.endeavours.grants import ColonyGrant, ColonyTemplate
from rules.worlds import tables
from rules.worlds.models import Inhabitants
from tests.support.colonies import create_world_with_deposit, get_trait_totals


async def load_trait_totals(harness):
    return [get_trait_totals(colony) for colony in (await harness.load_game()).entities.find_all(Colony)]


async def test_found_without_options_in_new_server(harness):
    harness.script_dice(3)
    choice_reply = await harness.gm.run_command("colony found")
    assert "Mining and Industry (1d5+5 Profit Factor)" in choice_reply.text
    game = await harness.load_game()
    assert (game.dynasty.profit_factor, game.entities.find_all(Colony)) == (40, [])
    reply = await harness.gm.submit_modal(await harness.gm.press_button("Choose a type…"), type=["research"])
    assert "Profit Factor 40 → 35" in reply.text
    assert "0/1,200 Achievement Points" in reply.text
    await harness.gm.press_button(
        "GM", next(message for message in reply.public_messages if "Being founded" in message.text)
    )
    await harness.gm.select_option("Piety +1")
    assert "Pays 4 Profit Factor" in (await harness.gm.press_button("Waive the Endeavour")).text
    status = (await harness.bystander.run_command("campaign status")).text
    assert ("Profit Factor 39" in status, "Dynasty 35 + First Light 4" in status) == (True, True)


async def test_founding_with_insufficient_profit_factor_is_rejected(harness):
    await harness.gm.run_command("campaign adjust", profit_factor=-38)
    reply = await harness.gm.run_command("colony found", type="mining")
    assert (reply.is_private, "cannot afford" in reply.text, "it has 2 to spend" in reply.text) == (True, True, True)
    game = await harness.load_game()
    assert (game.dynasty.profit_factor, game.entities.find_all(Colony)) == (2, [])


async def test_founding_requires_captain_and_revealed_world(harness):
    await harness.create_crew()
    await harness.edit_game(lambda game: create_world_with_deposit(game, revealed=False))
    captain, explorer = harness.players[:2]
    assert "Only the Captain" in (await explorer.run_command("colony found")).text
    assert await captain.get_suggestions("colony found", "world", "Hes") == {}
    assert "No known world" in (await captain.run_command("colony found", world="Hesper")).text
    modal_reply = await captain.run_command("colony found", place="Damaris", name="Hope")
    assert await harness.load_profit_factor() == 40
    assert "Damaris" in (await captain.submit_modal(modal_reply, type=["research"])).text
    assert "already a colony" in (await captain.run_command("colony found", type="mining", name="hope")).text


async def test_contract_lifecycle_from_founding_to_absconding(harness):
    await harness.create_crew()
    captain = harness.players[0]
    harness.script_dice(5, 1, 1, 99, 45)
    await captain.run_command("colony found", type="mining", backer="The Lathes", charter="Dig *deep*.")
    test_reply = await captain.submit_modal(await captain.press_button("In-house Acquisition"))
    assert ("officers +10" in test_reply.text, "Cost 5 → 4" in test_reply.text) == (True, True)
    assert "Dig *deep*." in (await harness.bystander.press_button("Details")).text
    await harness.gm.run_command("colony adjust", size=9, complacency=4, order=4, productivity=4, piety=4)
    await harness.gm.press_button("Waive the Endeavour")
    await captain.select_option("Renegotiate")
    renegotiation_reply = await captain.submit_modal(await captain.press_button("Commerce -20"), target=60, d100=30)
    assert "Pays 7 Profit Factor" in renegotiation_reply.text
    assert "this cycle" in (await captain.select_option("Renegotiate")).text
    await captain.select_option("Buy out of the contract")
    assert "Rival (The Lathes)" in (await captain.press_button("Abscond")).text
    assert await harness.load_profit_factor() == 43


async def test_rival_colony_details_are_hidden_until_seized(harness):
    await harness.create_crew()
    captain = harness.players[0]
    await harness.edit_game(lambda game: create_world_with_deposit(game, revealed=False))
    add_reply = await harness.gm.run_command(
        "colony add", name="Krinhold", rival="Krin", world="Hesper", size=4, order=17
    )
    build_reply = await harness.gm.submit_modal(await harness.gm.press_button("Add an upgrade"), what=["garrison:"])
    assert (add_reply.is_private, build_reply.is_private, "Order 18" in build_reply.text) == (True, True, True)
    for command in ("colony list", "colony show", "campaign log", "campaign status"):
        assert "Krin" not in (await captain.run_command(command)).text
    assert await captain.get_suggestions("colony show", "colony") == {}
    await harness.gm.press_button("Post to channel")
    await harness.gm.run_command("colony adjust", colony="krinhold", order=1)
    await captain.press_button("Seize it")
    await captain.run_command("campaign log")
    visible_text = "\n".join(message.text for message in captain.visible_messages)
    assert ("held by Krin" in visible_text, "Order" in visible_text, "Garrison" in visible_text) == (True, False, False)
    await harness.gm.run_command("colony adjust")
    assert "Order 19" in (await harness.gm.press_button("Waive the Endeavour")).text


async def test_colony_grant_can_be_claimed_once(harness):
    await harness.create_crew()
    template = ColonyTemplate(type="research", size=3, complacency=8, order=3, productivity=8, piety=7)
    await harness.edit_game(lambda game: game.entities.add(ColonyGrant(name="An outpost", colony=template)))
    captain = harness.players[0]
    [list_message] = (await captain.run_command("colony list")).messages
    await captain.select_option("An outpost")
    assert "claimed already" in (await captain.select_option("An outpost", list_message)).text
    assert await load_trait_totals(harness) == [(8, 3, 8, 7)]


async def test_found_without_options_offers_available_grant_at_no_cost(harness):
    await harness.create_crew()
    template = ColonyTemplate(type="mining", size=3, complacency=8, order=8, productivity=10, piety=8)
    await harness.edit_game(lambda game: game.entities.add(ColonyGrant(name="A lost colony", colony=template)))
    await harness.players[0].run_command("colony found")
    assert await load_trait_totals(harness) == []
    await harness.players[0].select_option("A lost colony")
    game = await harness.load_game()
    assert (game.dynasty.profit_factor, game.entities.find_all(ColonyGrant)) == (46, [])


async def test_endeavour_complete_founds_colony_and_captain_spends_surplus(harness):
    await harness.create_crew()
    captain = harness.players[0]
    await captain.run_command("colony found", type="research")
    await harness.gm.run_command("endeavour award", points=1400)
    assert "1 left" in (await harness.gm.run_command("endeavour complete")).text
    await captain.press_button("Order")
    assert await load_trait_totals(harness) == [(2, 2, 3, 1)]


async def test_the_players_gazetteer_has_no_secret_colony(harness):
    await harness.gm.run_command("colony add", name="Ours")
    await harness.gm.run_command("colony add", name="Theirs", rival="Krin")
    player_text, gm_text = await harness.render_gazetteer(secrets=False), await harness.render_gazetteer(secrets=True)
    assert ("### Ours" in player_text, "Theirs" in player_text, "held by Krin" in gm_text) == (True, False, True)


async def test_a_head_start_on_an_uncharted_world_can_be_used_without_naming_it(harness):
    await harness.create_crew()
    captain = harness.players[0]
    hidden_world, _ = await harness.edit_game(lambda game: create_world_with_deposit(game, revealed=False))
    await harness.edit_game(
        lambda game: game.entities.add(ColonyGrant(name="Ruins", world=hidden_world.ref, points=200))
    )
    assert "200 Achievement Points on the world where it was won" in (await captain.run_command("colony list")).text
    reply_text = (await captain.run_command("colony found", type="mining")).text
    assert ("Hesper" in reply_text, "200/1,200" in reply_text) == (True, True)


async def test_settling_a_maiden_world_may_bring_a_misfortune(harness):
    await harness.create_crew()
    development = tables.load_inhabitant_tables().developments.rows[0].id
    eldar = Inhabitants(species="eldar", development=development, former_habitability="inhospitable")
    await harness.edit_game(lambda game: create_world_with_deposit(game, inhabitants=eldar))
    harness.script_dice(1, 7, 1)
    reply_text = (await harness.players[0].run_command("colony found", type="research", world="Hesper")).text
    assert ("Profit Factor 37 → 36" in reply_text, "Eldar" in reply_text) == (True, False)


async def test_a_fate_point_re_rolls_the_in_house_test(harness):
    await harness.create_crew(1, fate=1)
    captain = harness.players[0]
    harness.script_dice(5, 99, 10)
    await captain.run_command("colony found", type="mining")
    await captain.submit_modal(await captain.press_button("In-house Acquisition"))
    assert "Cost 10 → 7" in (await captain.press_button("Spend a Fate Point")).text


async def test_recording_assets_preserves_paper_totals_and_profit_factor(harness):
    gm = harness.gm
    reply = await gm.run_command("colony add", type="mining", size=3, productivity=4, order=3, counted=True)
    assert ("free" in reply.text, "Claim" in reply.text) == (False, False)
    await gm.submit_modal(await gm.press_button("Build…"), what=["industry:"])
    modal_reply = await gm.select_option("Appoint a Representative")
    await gm.submit_modal(modal_reply, type=["judge"], bonus=6, personalities=["cruel"])
    await gm.run_command("colony adjust")
    await gm.submit_modal(await gm.press_button("Buildings…"), work=["power"])
    game = await harness.load_game()
    [colony] = game.entities.find_all(Colony)
    assert (get_trait_totals(colony), game.dynasty.profit_factor, colony.crises) == ((1, 3, 4, 1), 40, [])
    assert game.dynasty.holdings[colony.id].value == 3 + 2 + 1 + 2  # Size, Productive, facility, leader
    await gm.press_button("Finish recording")
    await gm.submit_modal(await gm.press_button("Buildings…"), work=["power"])
    assert await load_trait_totals(harness) == [(1, 3, 6, 1)]
