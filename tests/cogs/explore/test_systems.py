import re

import pytest

from cogs.explore import editor_views, views
from rules.dice import Dice
from rules.ships.models import get_flagship
from rules.worlds import generator, repository, visibility
from rules.worlds.models import Deposit, Inhabitants, LoneCreature, LonePlanet, Place, Star, StarSystem, SystemFeature
from rules.worlds.tree import get_root_node
from tests.support.factories import create_game


def create_hesper_system(game):
    world = generator.generate_planet(Dice(1), "primary-biosphere", "verdant", "Hesper I").world
    world.deposits = [Deposit(category="ruins", resource="yuvath", abundance=77)]
    world.inhabitants = Inhabitants(species="kroot", development="colony")
    world.notes = "The seneschal is a traitor"
    cloud = Place(kind="dust-cloud", zone="outer-reaches", name="The Grey Veil")
    stars, features = [Star(type="dull", colour="red")], [SystemFeature(type="haven", effects=["sweet-air"])]
    return repository.save_world_entity(
        game, StarSystem(name="Hesper", seed="hush", stars=stars, features=features, places=[world, cloud])
    )


SECRET_STRINGS = ("traitor", "hush", "Haven", "Grey Veil", "Yu'Vath")


@pytest.fixture
async def hesper_harness(harness):
    await harness.create_crew(2)
    await harness.edit_game(create_hesper_system)
    return harness


async def load_system(harness):
    return (await harness.load_game()).entities.find_all(StarSystem)[0]


async def test_same_seed_gives_same_gm_screen(harness):
    await harness.create_crew(1)
    first, second = [(await harness.gm.run_command("explore system", seed=" 42")).text for _ in range(2)]
    assert first == second
    assert generator.generate_system(Dice("42")).name in first


async def test_hidden_system_is_not_exposed_to_players(hesper_harness):
    player, system = hesper_harness.players[0], await load_system(hesper_harness)
    assert await player.get_suggestions("explore show", "name", "hes") == {}
    for query in ("Hesper", system.id, f"{system.id}.{system.places[0].id}", "Hespr"):
        reply = await player.run_command("explore show", name=query)
        assert "No known place" in reply.text
        assert "Did you mean" not in reply.text
    assert "Hesper" not in (await player.run_command("campaign log")).text


async def test_scan_trip_survey_and_failed_identification_leak_no_secrets(hesper_harness):
    captain = hesper_harness.players[0]
    await hesper_harness.gm.run_command("explore travel", to="hesper")
    hesper_harness.script_dice(3, 99)
    scanned = await captain.run_command("explore scan")
    assert "Hesper I" in scanned.text
    assert "Verdant" not in scanned.text
    await captain.press_button("Crew rolls")
    assert "not at Hesper I" in (await captain.run_command("explore survey", name="Hesper I")).text
    assert "Only the Captain" in (await hesper_harness.players[1].run_command("explore travel", to="Hesper I")).text

    assert "reaches Hesper I" in (await captain.run_command("explore travel", to="Hesper I")).text
    assert (await hesper_harness.load_game()).calendar.day == 14 + 7
    surveyed = (await captain.run_command("explore survey")).text
    assert all(text in surveyed for text in ("Verdant", "Kroot", "Xenos Ruins", "Territories"))

    hesper_harness.script_dice(90, 9)
    reply = await captain.submit_modal(await captain.run_command("explore identify"), target=40)
    assert "Ork Ruins" in reply.text
    await captain.run_command("campaign log")
    visible_text = "\n".join(message.text for message in captain.visible_messages)
    assert not [secret for secret in SECRET_STRINGS if secret in visible_text]
    await hesper_harness.gm.run_command("explore show", name="Hesper I")
    assert "wrongly identified them as: Ork Ruins" in (await hesper_harness.gm.select_option("Yu'Vath Ruins")).text


async def test_the_gm_browses_reveals_one_part_and_hides_it_again(hesper_harness):
    gm, player = hesper_harness.gm, hesper_harness.bystander
    await gm.run_command("explore show")
    await gm.select_option("Primary Biosphere")
    assert "traitor" in (await gm.select_option("Hesper I")).text
    territory_name = (await load_system(hesper_harness)).places[0].territories[0].name
    await gm.select_option(territory_name)
    (posted,) = (await gm.press_button("Post to channel")).public_messages
    assert territory_name in posted.text
    assert list(await player.get_suggestions("explore show", "name", "hesper")) == [
        "Hesper · System",
        "Hesper I · Planet",
    ]
    reply = await player.run_command("explore show", name="Hesper I · Planet")
    assert territory_name in reply.text
    assert not [secret for secret in (*SECRET_STRINGS, "Verdant", "Kroot") if secret in reply.text]

    await gm.run_command("explore hide", name="Hesper")
    assert "undone or withdrawn" in (await player.select_option(territory_name, reply.messages[0])).text
    assert await player.get_suggestions("explore show", "name", "hesper") == {}


async def test_values_are_set_by_command_or_select_and_undone(hesper_harness):
    gm = hesper_harness.gm
    assert "Ice World" in await gm.get_suggestions("explore edit", "value", "ice", name="Hesper I", field="climate")
    await gm.run_command("explore edit", name="Hesper I", field="CLIMATE", value="ice world")
    assert not (await load_system(hesper_harness)).places[0].has_ecosystem
    await gm.run_command("campaign undo")
    await gm.press_button("Undo")
    assert (await load_system(hesper_harness)).places[0].has_ecosystem

    await gm.run_command("explore edit", name="Hesper I")
    await gm.select_option("Landmasses")
    assert "from 0 to 12" in (await gm.submit_modal(await gm.press_button("Set Landmasses"), value="99")).text
    await gm.submit_modal(await gm.press_button("Set Landmasses"), value=" 4 ")
    assert (await load_system(hesper_harness)).places[0].landmasses == 4


async def test_gm_can_add_name_and_describe_place_manually(harness):
    gm = harness.gm
    await gm.run_command("explore system", name="Blank", empty=True)
    await gm.select_option("Outer Reaches")
    await gm.press_button("Edit")
    await gm.select_option("Derelict Station")
    await gm.press_button("Done")
    await gm.submit_modal(
        await gm.press_button("Name and notes"), name="*Port* Lorn", notes="Mined", description="Lit\r\nlamps"
    )
    await gm.run_command("explore note", name="*port* lorn", text="Twice")
    (station,) = (await load_system(harness)).places
    assert (station.name, station.notes, station.description) == ("*Port* Lorn", "Mined\nTwice", "Lit\nlamps")
    (posted,) = (await gm.press_button("Post to channel")).public_messages
    assert ("lamps" in posted.text, "Mined" in posted.text) == (True, False)


async def test_long_list_is_paginated_and_autocomplete_finds_oldest_system(harness):
    await harness.create_crew(1)
    await harness.edit_game(
        lambda game: [
            repository.save_world_entity(game, generator.generate_system(Dice(n), f"Star {n}")) for n in range(40)
        ]
    )
    assert "1 of 4" in (await harness.gm.run_command("explore list")).text
    assert "Star 27" in (await harness.gm.press_button("Next")).text
    assert next(iter(await harness.gm.get_suggestions("explore show", "name", "star 1"))) == "Star 1 · System"
    assert "Star 3 · System" in await harness.gm.get_suggestions("explore show", "name", "stra 3")


@pytest.mark.parametrize("systems", [10, 12, 14])
async def test_list_pagination_continues_from_systems_to_planets(harness, systems):
    await harness.create_crew(1)
    await harness.edit_game(
        lambda game: [
            repository.save_world_entity(game, generator.generate_system(Dice(n), f"Star {n}")) for n in range(systems)
        ]
    )
    for number in range(4):
        await harness.gm.run_command("explore planet", name=f"Stray {number}")
    pages = [await harness.gm.run_command("explore list"), await harness.gm.press_button("Next")]
    first, second = (list(dict.fromkeys(re.findall(r"(?:Star|Stray) \d+", page.text))) for page in pages)
    expected = [f"Star {n}" for n in reversed(range(systems))] + [f"Stray {n}" for n in reversed(range(4))]
    assert (first, second) == (expected[:12], expected[12:])


@pytest.mark.usefixtures("active_registry")
def test_every_page_and_editor_screen_fits_message_limit():
    game = create_game()
    for seed in range(25):
        root_node = get_root_node(repository.save_world_entity(game, generator.generate_system(Dice(seed))))
        visibility.set_visibility(game, root_node, "all")
        for node in root_node.iter_subtree():
            for screen in (
                views.build_gm_node_screen(game, node),
                editor_views.build_editor_screen(game, node),
                views.build_node_post(game, node),
            ):
                assert sum(len(block) for block in screen.blocks if isinstance(block, str)) < 4000


async def export_gazetteer(harness, *, secrets):
    reply = await harness.gm.run_command("campaign export", what="gm" if secrets else "players")
    (content,) = (await reply.messages[0].read_attachments()).values()
    return content.decode()


async def test_gazetteer_content_matches_reader_visibility(hesper_harness):
    await hesper_harness.gm.run_command("explore creature", name="Mire Hound", archetype="behemoth")
    await hesper_harness.gm.run_command("explore planet", name="Lorn")
    gm_text = await export_gazetteer(hesper_harness, secrets=True)
    expected = (
        "\n### Hesper",
        "\n#### Hesper I",
        "\n##### Kroot",
        "\n### Lorn",
        "Trample",
        "traitor",
        "Haven",
        "Yu'Vath",
    )
    assert [text for text in expected if text not in gm_text] == []
    assert "Hesper" not in await export_gazetteer(hesper_harness, secrets=False)

    await hesper_harness.gm.run_command("explore survey", name="Hesper I")
    await hesper_harness.gm.run_command("explore reveal", name="Mire Hound")
    player_text = await export_gazetteer(hesper_harness, secrets=False)
    assert [text for text in ("Hesper I", "Verdant", "Xenos Ruins", "Mire Hound") if text not in player_text] == []
    assert [secret for secret in (*SECRET_STRINGS, "Lorn", "Trample", "Dull", "🔒") if secret in player_text] == []


async def test_arrival_offers_scan_button_then_survey_button(hesper_harness):
    captain = hesper_harness.players[0]
    await hesper_harness.gm.run_command("explore travel", to="hesper")
    assert "Hesper I" in (await captain.press_button("Scan")).text
    await captain.press_button("Crew rolls")
    await captain.run_command("explore travel", to="Hesper I")
    assert "Verdant" in (await captain.press_button("Survey")).text
    assert any("reaches Hesper I" in message.text for message in captain.visible_messages)
    assert "The ship is at Hesper I" in (await captain.run_command("explore show")).text


async def test_warp_storm_is_visible_to_scan_and_blocks_travel_to_moons(hesper_harness):
    def add_warp_storm(game):
        system = game.entities.find_all(StarSystem)[0]
        system.places[0].warp_storm = True
        system.places[0].satellites = [Place(kind="moon", zone="primary-biosphere", name="Lull")]
        repository.save_world_entity(game, system)

    await hesper_harness.edit_game(add_warp_storm)
    await hesper_harness.gm.run_command("explore travel", to="hesper")
    assert "warp storm" in (await hesper_harness.players[0].run_command("explore scan")).text
    assert "swallowed Hesper I" in (await hesper_harness.players[0].run_command("explore travel", to="Lull")).text


async def test_each_extra_debris_ring_adds_minus_ten_to_pilot_test(hesper_harness):
    def add_giant(game):
        system = game.entities.find_all(StarSystem)[0]
        giant = Place(kind="gas-giant", zone="outer-reaches", name="Girt", body="gas-giant", gravity="strong")
        giant.debris_rings = 3
        system.places.append(giant)
        repository.save_world_entity(game, system)

    await hesper_harness.edit_game(add_giant)
    captain = hesper_harness.players[0]
    await hesper_harness.gm.run_command("explore travel", to="Girt", days=0)
    await captain.press_button("Survey")
    await captain.run_command("explore show", name="Girt")
    await captain.press_button("Fly through the rings")
    # A crew of 30 with Manoeuvrability +20, at -20, fails on 80 by 5 degrees: 5d5+5 against Armour 18.
    hesper_harness.script_dice(80, 5, 5, 5, 4, 4)
    await captain.press_button("Crew rolls")
    assert get_flagship(await hesper_harness.load_game()).hull_integrity == 35 - (28 - 18)


async def test_gm_can_edit_creature_profile(harness):
    gm = harness.gm
    await gm.run_command("explore creature", archetype="behemoth")
    await gm.press_button("Edit")
    assert "one line" in (await gm.submit_modal(await gm.press_button("Rewrite profile"), defence="fast")).text
    inputs = {"defence": "1/2/3/6\r\nAll 9", "talents": "Hardy ,Resistance (Cold, Heat),", "weapons": "Tail (1d10, R)"}
    await gm.submit_modal(await gm.press_button("Rewrite profile"), **inputs)
    profile = (await harness.load_game()).entities.find_all(LoneCreature)[0].creature.profile
    assert (profile.movement, profile.armour) == ("1/2/3/6", "All 9")
    assert (profile.talents, profile.weapons) == (["Hardy", "Resistance (Cold, Heat)"], ["Tail (1d10, R)"])


async def test_creature_is_searchable_by_name_once_revealed(hesper_harness):
    player, name = hesper_harness.players[0], (await load_system(hesper_harness)).places[0].species[0].name
    await hesper_harness.gm.run_command("explore survey", name="Hesper I")
    assert f"{name} · Creature in Hesper" not in await player.get_suggestions("explore show", "name", name)
    assert "Wounds" in (await hesper_harness.gm.run_command("explore reveal", name=name.lower())).text
    assert f"{name} · Creature in Hesper" in await player.get_suggestions("explore show", "name", name)
    assert "Wounds" not in (await player.run_command("explore show", name=name)).text


async def test_notes_exceeding_message_limit_move_to_separate_page(harness):
    description, notes = "Salt flats. " * 124 + "Last sight", "A traitor. " * 135 + "Last secret"

    def create_oversized_world(game):
        world = generator.generate_planet(Dice(1), "primary-biosphere", "verdant", "Hesper I").world
        world.deposits = [Deposit(category="ruins", resource="yuvath", abundance=77)]
        world.description, world.notes = description, notes
        world.satellites = [Place(kind="dust-cloud", zone=world.zone, name=f"{n} {'Veil' * 14}") for n in range(14)]
        repository.save_world_entity(game, LonePlanet(places=[world]))

    await harness.create_crew(2)
    await harness.edit_game(create_oversized_world)
    reply = await harness.gm.run_command("explore show", name="Hesper I")
    for page in reply, await harness.gm.press_button("Edit"):
        assert "does not fit" not in page.text
        assert "(77)" in page.text  # the page's last list
    notes_reply = await harness.gm.press_button("Read more")
    assert notes_reply.is_private
    assert description in notes_reply.text
    assert notes in notes_reply.text
    await harness.gm.press_button("Back")
    posted = (await harness.gm.press_button("Post to channel")).public_messages[0]
    assert "traitor" not in posted.text


async def test_invalid_trip_error_explains_next_step(hesper_harness):
    captain = hesper_harness.players[0]
    await hesper_harness.gm.run_command("explore travel", to="hesper")
    assert (
        "at the edge of Hesper already. Name another" in (await captain.run_command("explore travel", to="Hesper")).text
    )
    await hesper_harness.gm.run_command("battle start")
    assert "/battle end" in (await captain.run_command("explore travel", to="Hesper")).text
    await hesper_harness.gm.run_command("battle end")
    await hesper_harness.edit_game(lambda game: setattr(get_flagship(game), "fate", "hulk"))
    assert "/shipyard adjust" in (await captain.run_command("explore travel")).text
