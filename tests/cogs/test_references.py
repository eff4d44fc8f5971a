"""Removal, undo and planet placement follow the declared references."""

import pytest

from rules.colony.models import Colony
from rules.crew import Explorer
from rules.dependants import load_referrer_keys
from rules.discovery.models import DiscoverySite
from rules.endeavours.models import Endeavour
from rules.expeditions.models import Expedition
from rules.sector.models import Faction, SectorWorld
from rules.ships.models import Ship
from rules.treasure.models import HOLD_ID, TreasureItem
from rules.validation import validate_campaign
from rules.warp.models import Voyage
from rules.worlds.models import Deposit, LonePlanet, StarSystem
from rules.worlds.repository import resolve_ref, save_world_entity
from tests.cogs.test_data_safety import create_world_with_dependants, undo_last_action


async def undo_earlier_action(harness, title):
    await harness.gm.run_command("campaign undo")
    await harness.gm.select_option(title)
    return await harness.gm.press_button("Undo")


async def load_only_entity(harness, entity_type):
    [entity] = (await harness.load_game()).entities.find_all(entity_type)
    return entity


async def create_item(harness, holder_id):
    await harness.gm.run_command("treasure roll")

    def set_holder(game):
        item = game.entities.find_latest(TreasureItem)
        item.holder = holder_id
        return item

    return await harness.edit_game(set_holder)


async def confirm_removal(harness, prompt, initial_bodies, expected_loss):
    assert expected_loss in prompt.text
    assert await harness.load_entity_bodies() == initial_bodies
    await harness.gm.press_button("Go ahead")
    assert await harness.load_entity_bodies() != initial_bodies
    assert validate_campaign(await harness.load_game()) == []


@pytest.mark.parametrize(
    ("command", "name", "expected_loss"),
    [
        ("sector faction", "Legio Astorum", "The world Haven has no controller"),
        ("sector world", "Haven", "Legio Astorum loses its home world Haven"),
    ],
)
async def test_removing_sector_data_asks_first(harness, command, name, expected_loss):
    await create_world_with_dependants(harness)
    initial_bodies = await harness.load_entity_bodies()
    prompt = await harness.gm.run_command(command, name=name, remove=True)
    await confirm_removal(harness, prompt, initial_bodies, expected_loss)


async def test_striking_off_a_ship_lists_its_items(harness):
    await harness.gm.run_command("shipyard random", name="Prize")
    item = await create_item(harness, (await harness.load_game()).entities.find_latest(Ship).id)
    initial_bodies = await harness.load_entity_bodies()
    await harness.gm.run_command("shipyard adjust", ship="Prize")
    await confirm_removal(harness, await harness.gm.press_button("Delete ship"), initial_bodies, "goes to the hold")
    assert (await harness.load_game()).entities.require(TreasureItem, item.id).holder == HOLD_ID


async def test_deleting_a_site_lists_its_expedition(harness):
    await create_world_with_dependants(harness)

    def link_site(game):
        game.entities.find_latest(Expedition).discovery_site = game.entities.find_latest(DiscoverySite).id

    await harness.edit_game(link_site)
    initial_bodies = await harness.load_entity_bodies()
    await harness.gm.run_command("discovery show", site="The Vault")
    prompt = await harness.gm.press_button("Delete")
    await confirm_removal(harness, prompt, initial_bodies, "The expedition A Missing Dynasty loses The Vault")


async def test_undoing_a_join_is_refused_while_the_explorer_carries_an_item(harness):
    await harness.create_crew(0)
    await harness.players[0].run_command("crew join", name="Vane")
    item = await create_item(harness, (await load_only_entity(harness, Explorer)).id)
    initial_bodies = await harness.load_entity_bodies()
    reply = await undo_earlier_action(harness, "Joined the crew")
    assert "cannot be undone yet" in reply.text
    assert f"Item “{item.name[:20]}" in reply.text
    assert "depends on Explorer “Vane”" in reply.text
    assert await harness.load_entity_bodies() == initial_bodies


async def test_undoing_a_system_is_refused_while_it_has_a_colony(harness):
    await harness.gm.run_command("explore planet", name="Solace")
    planet = await load_only_entity(harness, LonePlanet)
    await harness.gm.run_command("treasure roll")
    await harness.edit_game(
        lambda game: game.entities.add(Endeavour(name="The Dig", target=900, deposit=f"{planet.id}.{planet.world.id}"))
    )
    reply = await undo_earlier_action(harness, "Planet generated")
    assert "Endeavour “The Dig” depends on Planet “Solace”" in reply.text
    await undo_last_action(harness)
    assert "Undone" in (await undo_earlier_action(harness, "Planet generated")).text
    assert validate_campaign(await harness.load_game()) == []


async def test_referrer_search_returns_only_entities_that_contain_the_id(harness):
    await create_world_with_dependants(harness)
    game = await harness.load_game()
    [faction] = game.entities.find_all(Faction)
    [world] = game.entities.find_all(SectorWorld, parent=game.surroundings.system)
    assert load_referrer_keys(game, [faction.key], include_weak=False) == [world.key]


async def test_a_voyage_follows_the_name_of_its_destination(harness):
    await harness.create_crew(1)
    await harness.gm.run_command("explore system", name="Tessaly", empty=True)
    await harness.gm.run_command("explore reveal", name="Tessaly")
    system_id = (await load_only_entity(harness, StarSystem)).id
    await harness.gm.run_command("campaign settings", preview_events=True)
    harness.seed_dice(1)
    await harness.gm.run_command("warp travel", days=60)

    def set_destination(game):
        course = game.entities.find_latest(Voyage, open=True).course
        course.path, course.destination = [system_id], "Tessaly"

    await harness.edit_game(set_destination)
    await harness.gm.run_command("explore edit", name="Tessaly", rename="Calixis")
    assert (await load_only_entity(harness, Voyage)).course.destination == "Calixis"
    assert any("Calixis" in message.text for message in harness.players[0].visible_messages)


@pytest.mark.parametrize("is_new_system", [False, True])
async def test_a_lone_planet_moves_into_a_system_with_every_reference(harness, is_new_system):
    gm = harness.gm
    await harness.create_crew(1)
    await gm.run_command("explore system", name="Tessaly", empty=True)
    await gm.run_command("explore planet", name="Solace", habitability="verdant")
    await gm.press_button("Post to channel")
    await gm.run_command("explore note", name="Solace", text="A secret")

    def add_deposit(game):
        planet = game.entities.find_latest(LonePlanet)
        planet.world.deposits.append(
            deposit := Deposit(category="mineral", resource="industrial-metal", abundance=50, revealed=True)
        )
        save_world_entity(game, planet)
        return planet, deposit

    planet, deposit = await harness.edit_game(add_deposit)
    old_ref = f"{planet.id}.{planet.world.id}"
    await gm.run_command("colony add", name="Landfall", world=old_ref)
    await gm.run_command("discovery rumour", difficulty=2, name="The Vault", world=old_ref)
    await gm.run_command("explore expedition", world=old_ref)
    await gm.run_command("endeavour start", name="The Long Dig", deposit=f"{old_ref}/{deposit.id}")
    await gm.run_command("sector faction", name="Legio Astorum", home="Solace")
    initial_bodies = await harness.load_entity_bodies()
    await gm.run_command("explore show", name="Solace")
    await gm.press_button("Put in a system")
    await gm.select_option("Outer Reaches")
    await (gm.press_button("Roll a new system") if is_new_system else gm.select_option("Tessaly"))

    game = await harness.load_game()
    [system] = [system for system in game.entities.find_all(StarSystem) if (system.name != "Tessaly") == is_new_system]
    new_ref = f"{system.id}.{planet.world.id}"
    world = resolve_ref(game, new_ref).place
    assert (world.name, world.zone, world.notes, world.revealed) == ("Solace", "outer-reaches", "A secret", True)
    assert [
        game.entities.find_latest(Colony, parent=system.id).world,
        game.entities.find_latest(DiscoverySite, parent=system.id).world,
        game.entities.find_latest(Expedition, parent=system.id).setting.world,
        game.entities.find_latest(SectorWorld, parent=system.id).id,
        game.entities.find_latest(Faction).home,
    ] == [new_ref] * 5
    assert game.entities.find_latest(Endeavour).deposit == f"{new_ref}/{deposit.id}"
    assert not any(planet.id in str(body) for body in (await harness.load_entity_bodies()).values())
    assert validate_campaign(game) == []
    public_texts = [message.text for message in harness.players[0].visible_messages]
    assert any(system.name in text and "Solace" in text for text in public_texts)
    assert not any("withdrawn" in text for text in public_texts)

    await undo_last_action(harness)
    assert await harness.load_entity_bodies() == initial_bodies
    await gm.run_command("explore show", name="Solace")
    await gm.press_button("Put in a system")
    await gm.select_option("Tessaly")
    await gm.run_command("explore travel", to="Solace", days=0)
    assert (await harness.load_game()).surroundings.place == planet.world.id
