from dataclasses import replace

import numpy as np
import pytest

from cogs.explore.images import build_surface_image
from cogs.explore.images.map_terrain import draw_map_background
from cogs.explore.images.noise import TEXELS_PER_RADIUS, build_sphere
from cogs.explore.images.surfaces import build_ground
from rules.dice import Dice
from rules.discovery.effects import create_site
from rules.surface.geography import MAP_HEIGHT, MAP_WIDTH
from rules.surface.models import Trek
from rules.surface.projections import project_surface
from rules.worlds import editor, generator, territories
from rules.worlds.creatures import roll_creature
from rules.worlds.models import Deposit, Inhabitants, Place
from rules.worlds.repository import PlaceLocation, resolve_ref, save_world_entity
from rules.worlds.tree import find_node, get_root_node
from rules.worlds.visibility import set_visibility
from tests.support.expeditions import create_world
from tests.support.factories import create_game
from tests.support.treks import build_territory

KNOWN = {"revealed": True, "surveyed": True}


def draw_map(game, world, *, gm=False):
    return build_surface_image(project_surface(game, world, gm=gm)).draw()


def get_positions(game, world):
    surface = project_surface(game, world, gm=True)
    positions = {region.territory.id: region.position for region in surface.regions.values() if region.territory}
    return positions | {marker.id: surface.regions[marker.slot].position for marker in surface.markers}


def create_generated_world(game, seed, zone="primary-biosphere", habitability="verdant"):
    planet = save_world_entity(game, generator.generate_planet(Dice(seed), zone, habitability))
    set_visibility(game, get_root_node(planet), "all")
    return PlaceLocation(planet, planet.world)


def test_map_has_the_continents_of_the_portrait():
    game = create_game()
    surface = project_surface(game, create_world(game, landmasses=2, **KNOWN), gm=False)
    sphere = build_sphere(100)
    layers, _, _ = build_ground(surface.place, sphere)
    is_shared = (sphere.distance < 0.8) & (layers.specular_mask > 0.99) | (sphere.distance < 0.5)
    x, y = sphere.u * TEXELS_PER_RADIUS + MAP_WIDTH / 2, sphere.v * TEXELS_PER_RADIUS + MAP_HEIGHT / 2
    is_map_sea = draw_map_background(surface).get_elevation(x, y) < 0
    assert 0.2 < is_map_sea[is_shared].mean() < 0.95
    assert (is_map_sea == (layers.specular_mask > 0.5))[is_shared].mean() > 0.93


def test_players_image_depends_on_no_secret():
    game = create_game()
    ruins = Deposit(category="ruins", resource="eldar", abundance=40, revealed=True)
    world = create_world(game, territories=[build_territory(0, "swamp")], deposits=[ruins], **KNOWN)
    players_image, gm_image, place = draw_map(game, world), draw_map(game, world, gm=True), world.place
    place.territories[:0] = [build_territory(0, "rad-zone", former="forest", revealed=False) for _ in range(12)]
    place.deposits.insert(0, Deposit(category="archeotech", resource="archeotech", abundance=9))
    place.inhabitants, ruins.resource = Inhabitants(species="orks", development="colony", scoured=2), "ork"
    create_site(game, "Secret", 1, world.ref)
    save_world_entity(game, world.entity)
    assert draw_map(game, world) == players_image
    assert draw_map(game, world, gm=True) != gm_image


def test_edits_move_nothing_else():
    game = create_game()
    world = create_generated_world(game, 0)
    place, positions = world.place, get_positions(game, world)
    del place.territories[0], place.deposits[0]
    place.name, place.landmasses, place.climate = "Renamed", 5, "hot"
    territories.add_territory(game.dice, place)
    save_world_entity(game, world.entity)
    new_positions = get_positions(game, world)
    kept_ids = positions.keys() & new_positions.keys()
    assert len(kept_ids) > 5
    assert all(positions[part_id] == new_positions[part_id] for part_id in kept_ids)


def test_rerolled_territory_keeps_its_slot():
    game = create_game()
    world = create_world(game, territories=[build_territory(20)])
    editor.reroll_part(game, find_node(world.entity, world.place.territories[0].id))
    assert [territory.map_slot for territory in world.place.territories] == [20]


def test_world_saved_without_slots_keeps_its_positions_when_saved_again():
    game = create_game()
    world = create_generated_world(game, 0)
    for territory in world.place.territories:
        territory.map_slot = 0
    positions = get_positions(game, world)
    save_world_entity(game, world.entity)
    assert get_positions(game, world) == positions
    assert len({territory.map_slot for territory in world.place.territories}) == len(world.place.territories)


def test_small_islands_add_land():
    game = create_game()
    surface = project_surface(game, create_world(game, landmasses=3, **KNOWN), gm=False)
    land_counts = [
        np.count_nonzero(
            draw_map_background(replace(surface, place=replace(surface.place, islands=count))).elevation > 0
        )
        for count in (0, 1, 10)
    ]
    assert land_counts[0] < land_counts[1] < land_counts[2]


@pytest.mark.parametrize("zone", ["inner-cauldron", "primary-biosphere", "outer-reaches"])
def test_any_world_is_drawn_960_pixels_wide(zone):
    game = create_game()
    for seed in range(4):
        assert draw_map(game, create_generated_world(game, seed, zone, "")).width == 960


async def create_charted_world(harness, explorer_count=2, **overrides):
    await harness.create_crew(explorer_count)
    defaults = KNOWN | {
        "territories": [
            build_territory(1, name="The Lea", landmarks=["canyon"]),
            build_territory(2, "swamp", name="The Sump", traits=["stagnant"]),
            build_territory(3, name="Zqterritory", revealed=False),
        ],
        "species": [roll_creature(Dice(1), "behemoth")],
    }
    return await harness.edit_game(lambda game: create_world(game, **defaults | overrides).ref)


async def test_public_map_has_no_secrets_even_for_the_gm(harness):
    await create_charted_world(harness)
    for person in harness.gm, harness.players[0]:
        reply = await person.run_command("explore surface", world="Hesper")
        assert not reply.is_private
        assert "The Sump" in reply.text
        assert "Zq" not in reply.text
    assert "Canyon" in (await harness.players[0].select_option("The Lea")).text
    reply = await harness.gm.run_command("explore surface", world="Hesper", secrets=True)
    assert reply.is_private
    assert "Zqterritory" in reply.text


@pytest.mark.parametrize(
    ("overrides", "options", "expected_error"),
    [
        ({"surveyed": False}, {}, "no map of that world yet"),
        ({}, {"secrets": True}, "Only a GM"),
        (
            {
                "kind": "gas-giant",
                "satellites": [Place(name="Io", kind="moon", zone="outer-reaches", revealed=True)],
            },
            {},
            "one of its moons, such as Io",
        ),
    ],
)
async def test_map_errors_are_private(harness, overrides, options, expected_error):
    await create_charted_world(harness, **overrides)
    reply = await harness.players[0].run_command("explore surface", world="Hesper", **options)
    assert reply.is_private
    assert expected_error in reply.text


async def test_crowded_world_with_long_names_fits_its_messages(harness):
    crowd = [build_territory(0, name=f"{index} {'_x' * 28}", landmarks=["reef"] * 9) for index in range(40)]
    await create_charted_world(harness, territories=crowd)
    assert "more: choose a region" in (await harness.gm.run_command("explore surface", world="Hesper")).text
    assert "Now in" in (await harness.gm.run_command("explore trek", world="Hesper")).text


@pytest.mark.parametrize(
    ("explorer_count", "is_gm", "options", "expected_error"),
    [
        (0, True, {}, "A trek needs a team"),
        (2, True, {"territory": "Atlantis"}, "No territory or zone is called “Atlantis”"),
        (2, True, {"by": "grox"}, "No way to travel is called"),
        (2, False, {"territory": "Zqterritory"}, "No territory or zone is called"),
        (2, False, {}, "The ship is not at Hesper"),
    ],
)
async def test_bad_trek_is_refused_and_changes_nothing(harness, explorer_count, is_gm, options, expected_error):
    await create_charted_world(harness, explorer_count)
    bodies = await harness.load_entity_bodies()
    reply = await (harness.gm if is_gm else harness.players[0]).run_command("explore trek", world="Hesper", **options)
    assert reply.is_private
    assert expected_error in reply.text
    assert await harness.load_entity_bodies() == bodies


async def test_trek_on_hidden_world_is_refused_and_changes_nothing(harness):
    await create_charted_world(harness)
    await harness.gm.run_command("explore hide", name="Hesper")
    bodies = await harness.load_entity_bodies()
    reply = await harness.gm.run_command("explore trek", world="Hesper")
    assert reply.is_private
    assert "reveal it first" in reply.text
    assert await harness.load_entity_bodies() == bodies


async def test_trek_is_played_in_one_message_and_can_be_undone(harness):
    world_ref, player = await create_charted_world(harness), harness.players[0]
    await harness.edit_game(lambda game: game.crew[0].skills.update({"Navigation (Surface)": 50}))
    reply = await harness.gm.run_command("explore trek", world="Hesper", start="The Lea")
    assert "Agility Bonus 3 assumed" in reply.text
    bodies = await harness.load_entity_bodies()
    assert "Find the way" in (await player.select_option("Zone Gamma")).text
    game = await harness.load_game()
    assert resolve_ref(game, world_ref).place.territories[2].revealed
    await harness.gm.run_command("campaign undo")
    await harness.gm.press_button("Undo")
    assert await harness.load_entity_bodies() == bodies
    await player.select_option("The Sump")
    harness.script_dice(40, 1)
    reply = await player.press_button("Navigation (Surface)")
    assert "A quiet journey" in reply.text
    assert "Ended in" in (await player.press_button("End trek")).text
    assert sum("Trek across" in message.text for message in player.visible_messages) == 1
    [trek] = (await harness.load_game()).entities.find_all(Trek)
    assert (trek.trail, trek.last.target) == ([1, 2], 50 - 10)


async def test_trek_survives_the_hiding_of_its_world(harness):
    world_ref = await create_charted_world(harness)
    await harness.gm.run_command("explore trek", world="Hesper")
    await harness.edit_game(
        lambda game: set_visibility(game, get_root_node(resolve_ref(game, world_ref).entity), "hidden")
    )
    assert "no longer have a map" in (await harness.players[0].press_button("Prospect")).text
    assert "no map of this trek" in (await harness.players[0].press_button("End trek")).text


async def test_posted_map_gains_what_the_team_walks(harness):
    await create_charted_world(harness)
    await harness.players[0].run_command("explore surface", world="Hesper")
    await harness.gm.run_command("explore trek", world="Hesper", start="Zqterritory")
    [map_message] = [message for message in harness.players[0].visible_messages if "Surface of" in message.text]
    assert "Zqterritory" in map_message.text


async def test_wildlife_is_fought_and_the_trek_continues(harness):
    await create_charted_world(harness)

    def prepare_fight(game):
        for explorer in game.crew:
            explorer.profile.wounds, explorer.stated_toughness_bonus = 200, 4

    await harness.edit_game(prepare_fight)
    harness.seed_dice(0)
    await harness.gm.run_command("explore trek", world="Hesper")
    await harness.gm.press_button("GM")
    await harness.gm.select_option("Wildlife")
    assert "Waiting for the end of the fight" in (await harness.players[0].press_button("Start fight")).text
    await harness.gm.run_command("fight end")
    [trek] = (await harness.load_game()).entities.find_all(Trek)
    assert (trek.waiting, trek.forces, trek.ended) == ([], [], False)
