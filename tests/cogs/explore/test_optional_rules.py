"""Tests of guard ships, named pirates, raw compounds and Trannarch's claim through the bot."""

import pytest

from rules.battle.generator import FoeSpec, generate_foe_ship, load_foe_type_table
from rules.battle.models import Battle
from rules.books import Book
from rules.dice import Dice
from rules.ships.validation import get_available_power
from rules.worlds.models import Inhabitants, LonePlanet, StarSystem
from rules.worlds.repository import save_world_entity
from tests.support.battle_screens import load_battle_context
from tests.support.colonies import create_harvesting_colony
from tests.support.world_rules import add_guarded_system


@pytest.fixture
async def campaign(harness):
    await harness.gm.run_command("explore planet", name="Elsewhere")


async def open_part(person, *labels):
    reply = await person.run_command("explore show", name="Lair")
    for label in labels:
        reply = await person.select_option(label)
    return reply


async def list_enemy_ships(harness):
    return [combatant.ship for combatant in (await load_battle_context(harness)).combatants.values()][1:]


@pytest.mark.parametrize("foe_type", [row.id for row in load_foe_type_table().rows if row.design])
def test_designed_foe_powers_all_components(foe_type):
    ship = generate_foe_ship(Dice(1), FoeSpec(type=foe_type))
    assert get_available_power(ship) >= 0


async def test_guard_ship_losses_persist(harness, campaign):
    def destroy_mangler(game):
        game.entities.find_all(Battle)[0].units[1].out = "destroyed"

    await harness.edit_game(add_guarded_system)
    for expected_hulls in (["mangler", *["mauler"] * 2, *["butcher"] * 2], ["mauler"] * 2 + ["butcher"] * 2):
        await open_part(harness.gm, "Hesper", "The Brood")
        await harness.gm.press_button("Battle the guard ships")
        assert [
            ship.hull_id.removeprefix("enemy_rakgol_") for ship in await list_enemy_ships(harness)
        ] == expected_hulls
        await harness.edit_game(destroy_mangler)
        await harness.gm.run_command("battle end")


@pytest.mark.parametrize(
    ("captain", "rating", "raider_hull"), [("Mettiere", 60, "wolfpack"), ("Graffletz", 50, "enemy_onslaught")]
)
async def test_named_captain_leads_den(harness, campaign, captain, rating, raider_hull):
    await harness.edit_game(add_guarded_system)
    await open_part(harness.gm, "Pirate fleet")
    await harness.gm.press_button("Edit")
    await harness.gm.select_option("Captain")
    await harness.gm.select_option(captain)
    await harness.gm.press_button("Done")
    await harness.gm.submit_modal(await harness.gm.press_button("Battle the pirates"), others=["flagship"])
    flagship, raider, _ = await list_enemy_ships(harness)
    assert (flagship.name, flagship.crew_rating, raider.hull_id) == (f"{captain}'s flagship", rating, raider_hull)


async def test_gm_adds_nature_in_editor(harness, campaign):
    creature = (await harness.edit_game(add_guarded_system)).places[0].species[0]
    await open_part(harness.gm, "Hesper", creature.name)
    await harness.gm.press_button("Edit")
    await harness.gm.select_option("Other archetypes")
    assert "Lure" in (await harness.gm.select_option("Lure")).text
    saved_creature = (await harness.load_game()).entities.find_all(StarSystem)[0].places[0].species[0]
    assert (saved_creature.nature, saved_creature.extra_natures) == ("brute", ["lure"])


async def test_compounds_post_their_tests(harness, campaign):
    player = harness.players[0]
    await player.run_command("crew join", name="Isolde")
    await harness.edit_game(add_guarded_system)
    explorer_id = (await harness.load_game()).crew[0].id
    await open_part(player, "Hesper", "Curative")
    reply = await player.submit_modal(await player.press_button("Treat someone"), who=[explorer_id])
    assert "must be on Hesper" in reply.text
    for resource, button, expected_text in ("Curative", "Treat someone", "raw Curative"), ("Toxin", "Expose", "Resist"):
        await open_part(harness.gm, "Hesper", resource)
        reply = await harness.gm.submit_modal(await harness.gm.press_button(button), who=[explorer_id])
        assert expected_text in reply.public_messages[0].text


async def test_gm_starts_mechanicus_claim(harness, campaign):
    colony, _ = await harness.edit_game(
        lambda game: create_harvesting_colony(game, category="archeotech", resource="archeotech")
    )
    await harness.gm.run_command("colony show", colony=colony.name)
    await harness.gm.press_button("GM")
    await harness.gm.press_button("Trannarch claims")
    await harness.gm.press_button("Hand it over")
    assert (await harness.load_game()).entities.find_all(type(colony))[0].harvest is None


async def test_lone_planet_has_guard_ships(harness, campaign):
    def add_rakgol(game):
        planet = game.entities.find_all(LonePlanet)[0]
        planet.world.inhabitants = Inhabitants(name="The Brood", species="rakgol", development="colony")
        save_world_entity(game, planet)

    def destroy_guard(game):
        game.entities.find_all(Battle)[0].units[1].out = "destroyed"

    await harness.edit_game(add_rakgol)
    await harness.gm.run_command("explore show", name="Elsewhere")
    await harness.gm.select_option("The Brood")
    await harness.gm.press_button("Battle the guard ships")
    assert [ship.hull_id for ship in await list_enemy_ships(harness)] == ["enemy_rakgol_mauler"]
    await harness.edit_game(destroy_guard)
    await harness.gm.run_command("battle end")
    await harness.gm.run_command("explore show", name="Elsewhere")
    assert "no guard ship left" in (await harness.gm.select_option("The Brood")).text


async def test_den_converted_to_eldar_fights_with_eldar_ships(harness, campaign):
    await harness.edit_game(add_guarded_system)
    await harness.edit_game(lambda game: game.campaign.books.append(Book.BATTLEFLEET_KORONUS))
    await open_part(harness.gm, "Pirate fleet")
    await harness.gm.press_button("Edit")
    await harness.gm.select_option("Who they are")
    await harness.gm.select_option("Eldar")
    page = await harness.gm.press_button("Done")
    assert "Wolfpack" not in page.text
    await harness.gm.submit_modal(await harness.gm.press_button("Battle the pirates"), others=["flagship"])
    assert [ship.hull.name.split()[0] for ship in await list_enemy_ships(harness)] == ["Eldar"] * 3
