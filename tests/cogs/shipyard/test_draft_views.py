from cogs.shipyard import formatting
from rules.books import DEFAULT_BOOKS
from rules.ships.drafts import ShipDraft
from rules.ships.models import Ship, get_flagship
from rules.ships.shipyard_state import Shipyard
from rules.ships.tables import HullClass


def test_catalogue_option_descriptions_fit_discord_length_limit():
    options = [formatting.build_hull_option(hull) for hull in Shipyard().list_hulls(DEFAULT_BOOKS)]
    options += [
        formatting.build_component_option(component_type, HullClass.CRUISER)
        for component_type in Shipyard().list_component_types(DEFAULT_BOOKS)
    ]
    assert [option.label for option in options if len(option.description) > 100] == []


async def test_players_build_ship_in_one_message_across_restart(harness):
    await harness.create_crew()
    captain, explorator = harness.players[:2]
    harness.script_dice(8, 8, 2)
    message_id = (await explorator.run_command("shipyard new")).public_messages[0].message.id
    assert "60 Ship Points" in (await explorator.press_button("Roll Ship Points")).text
    await captain.press_button("Next")
    assert "Space 21/40" in (await captain.select_option("Havoc")).text
    await harness.restart_bot()
    await captain.press_button("Next")
    assert "Haunted" in (await captain.press_button("Roll both")).text
    essentials_text = (await captain.press_button("Next")).text
    assert "7 Power, 0 Space, 1 SP · Detection +10" in essentials_text
    assert "Commerce Bridge" not in essentials_text
    assert "archeotech" not in essentials_text
    for name in "Geller Field", "Combat Bridge", "Vitae", "Voidsmen", "Deep Void":
        await explorator.select_option(name)
    await captain.press_button("Next")
    reply = await captain.select_option("Starbreaker")
    for expected_text in "Power 35/45", "Space 31/40", "Ship Points 38/60":
        assert expected_text in reply.text
    await captain.select_option("7. Crew and name")
    await captain.select_option("Crack crew")
    await captain.submit_modal(await captain.press_button("Name the ship"), name="  **Hope**  ")
    review = await captain.press_button("Next")
    assert review.messages[0].message.id == message_id
    assert "-10 for starting Profit Factor 30, +17 for leftover Ship Points" in review.text
    assert (await explorator.press_button("Commission as flagship")).is_private
    record, sheet = (await captain.press_button("Commission as flagship")).messages
    assert (record.message.id, "is commissioned" in record.text, "→ 47" in record.text) == (message_id, True, True)
    assert "Flagship" in sheet.text
    game = await harness.load_game()
    assert (game.dynasty.profit_factor, [ship.name for ship in game.entities.find_all(Ship)]) == (47, ["**Hope**"])
    flagship = get_flagship(game)
    assert (flagship.hull_integrity, flagship.morale, flagship.crew_rating) == (33, 90, 40)


async def test_invalid_draft_shows_errors_and_only_gm_can_commission_it(harness):
    await harness.create_crew()
    captain = harness.players[0]
    await captain.run_command("shipyard new", ship_points=50)
    await captain.select_option("Lunar")
    assert "short of 10 Ship Points" in (await captain.press_button("Complete for me")).text
    review = (await captain.select_option("8. Review")).text
    assert "Essential components missing: Geller field, void shield, bridge" in review
    assert "Ship Points: 60 needed, 50 available, so 10 over." in review
    await captain.select_option("2. Hull")
    await captain.select_option("Sword")
    assert "The design is legal" in (await captain.press_button("Complete for me")).text
    await captain.select_option("7. Crew")
    await captain.select_option("Veteran")
    await captain.press_button("Next")
    assert "Only a GM can commission" in (await captain.press_button("Commission into the fleet")).text
    await harness.gm.press_button("Commission into the fleet")
    game = await harness.load_game()
    assert game.dynasty.profit_factor == 40
    assert len(game.entities.find_all(Ship)) == 2
    assert get_flagship(game).name == "Patient Avarice"


async def test_undoing_a_commission_restores_the_old_ship_and_the_design(harness):
    await harness.gm.run_command("shipyard new", ship_points=100)
    await harness.gm.press_button("Complete for me")
    await harness.gm.press_button("Commission as flagship")
    await harness.gm.run_command("campaign undo")
    await harness.gm.press_button("Undo")
    game = await harness.load_game()
    assert game.dynasty.profit_factor == 40
    assert [ship.name for ship in game.entities.find_all(Ship)] == ["Patient Avarice"]
    assert game.entities.find_all(ShipDraft)[0].outcome == ""


async def test_bystander_cannot_edit_draft_and_fleet_screen_reopens_it(harness):
    await harness.create_crew()
    await harness.players[1].run_command("shipyard new", name="Hope")
    assert "Only explorers" in (await harness.bystander.press_button("Complete for me")).text
    await harness.players[2].run_command("shipyard fleet")
    assert "Step 1 of 8" in (await harness.players[2].select_option("Hope")).public_messages[0].text


async def test_existing_ship_is_recorded_without_changing_profit_factor(harness):
    await harness.gm.run_command("shipyard new")
    assert "Profit Factor stays at 40" in (await harness.gm.press_button("We already own this ship")).text
    await harness.gm.press_button("Next")
    await harness.gm.select_option("Jericho")
    assert "changes Profit Factor" not in (await harness.gm.press_button("Complete for me")).text
    await harness.gm.press_button("Commission as flagship")
    assert (await harness.load_game()).dynasty.profit_factor == 40
