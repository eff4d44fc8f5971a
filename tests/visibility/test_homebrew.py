"""A GM's own hulls and components are secret until they are released."""

import pytest

from rules.ships.models import Ship
from rules.ships.shipyard_state import Shipyard
from tests.visibility.inventory import find_markers


async def add_homebrew(harness):
    await harness.create_crew(1)
    await harness.gm.run_command("shipyard adjust")
    await harness.gm.press_button("Your own hulls")
    await harness.gm.submit_modal(await harness.gm.press_button("Add a hull"), name="Zqhull")
    return await harness.gm.submit_modal(await harness.gm.select_option("Augur"), name="Zqpart")


async def find_player_markers(harness):
    """Return the markers in the market, the builder, the log, the gazetteer and the channel, for the Captain."""
    captain = harness.players[0]
    await captain.run_command("shipyard refit")
    texts = [
        (await captain.select_option("Augur")).text,
        (await captain.run_command("shipyard new", ship_points=50)).text,
    ]
    texts += [(await captain.run_command("campaign log")).text, await harness.render_gazetteer(secrets=False)]
    return find_markers(" ".join([*texts, *(message.text for message in harness.bystander.visible_messages)]))


async def install_component(harness, label, **options):
    await harness.gm.run_command("shipyard refit", **options)
    await harness.gm.select_option("Augur")
    await harness.gm.select_option("Zqpart")
    await harness.gm.press_button(label)


async def install_hull(harness, **options):
    await harness.gm.run_command("shipyard adjust", **options)
    await harness.gm.submit_modal(
        await harness.gm.press_button("Hull and history"),
        hull=[(await harness.load_game()).entities.get_singleton(Shipyard).hulls[0].id],
    )


async def test_homebrew_is_hidden_until_the_gm_releases_it(harness):
    assert "2 hidden from the players" in (await add_homebrew(harness)).text
    await harness.gm.submit_modal(await harness.gm.select_option("Augur"), name="Zqpart", effects="Detection +5")
    assert await find_player_markers(harness) == set()
    await harness.gm.run_command("shipyard adjust")
    panel = (await harness.gm.press_button("Your own hulls")).messages[0]
    select = next(control for control in panel.controls if "shipyard.release" in control["custom_id"])
    await harness.gm.use_control(panel, select, [select["options"][1]["value"]])
    assert await find_player_markers(harness) == {"zqpart"}


async def test_forgetting_hidden_homebrew_does_not_name_it(harness):
    panel = (await add_homebrew(harness)).messages[0]
    select = next(control for control in panel.controls if "shipyard.forget" in control["custom_id"])
    await harness.gm.use_control(panel, select, [select["options"][0]["value"]])
    shipyard = (await harness.load_game()).entities.get_singleton(Shipyard)
    assert (shipyard.hulls, shipyard.unreleased) == ([], [shipyard.parts[0].id])
    assert await find_player_markers(harness) == set()


@pytest.mark.parametrize("label", ["GM: install now", "Roll to acquire"])
async def test_installing_a_component_on_the_flagship_releases_it(harness, label):
    await add_homebrew(harness)
    await install_component(harness, label)
    shipyard = (await harness.load_game()).entities.get_singleton(Shipyard)
    assert shipyard.unreleased == [shipyard.hulls[0].id]


async def test_giving_the_flagship_a_hull_releases_it(harness):
    await add_homebrew(harness)
    await install_hull(harness)
    shipyard = (await harness.load_game()).entities.get_singleton(Shipyard)
    assert shipyard.unreleased == [shipyard.parts[0].id]


@pytest.mark.parametrize("label", ["Give to the dynasty", "Make flagship"])
async def test_homebrew_on_an_npc_ship_is_released_only_when_the_players_get_the_ship(harness, label):
    await add_homebrew(harness)
    await harness.gm.run_command("shipyard random", name="Jackal")
    await install_component(harness, "GM: install now", ship="Jackal")
    await install_hull(harness, ship="Jackal")
    assert (await harness.load_game()).entities.find_all(Ship, public=False)[0].hull.name == "Zqhull"
    assert await find_player_markers(harness) == set()
    await harness.gm.run_command("shipyard adjust", ship="Jackal")
    await harness.gm.press_button(label)
    assert (await harness.load_game()).entities.get_singleton(Shipyard).unreleased == []


async def test_homebrew_saved_without_the_unreleased_field_stays_visible(harness):
    await add_homebrew(harness)
    await harness.edit_game(
        lambda game: game.entities.add(
            Shipyard.deserialize(game.entities.get_singleton(Shipyard).model_dump_json(exclude={"unreleased"}), 1)
        )
    )
    assert await find_player_markers(harness) == {"zqhull", "zqpart"}
