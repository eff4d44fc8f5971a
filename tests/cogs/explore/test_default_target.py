"""The `/explore` commands without the `name` option."""

import pytest

from rules.worlds import tables
from rules.worlds.models import LonePlanet, StarSystem
from rules.worlds.surroundings import set_ship_location
from tests.support.sectors import create_system


@pytest.fixture
async def gm(harness):
    await harness.gm.run_command("explore system", name="Aurelia")
    await harness.gm.run_command("explore planet", name="Belisar")
    await harness.gm.run_command("explore note", name="Aurelia", text="Updated, but not the newest")
    return harness.gm


async def list_revealed_names(harness):
    entities = (await harness.load_game()).entities
    return [name for kind in (StarSystem, LonePlanet) for name in entities.get_names(kind, public=True).values()]


async def test_reveal_and_hide_show_the_target_first(harness, gm):
    assert "Reveal Belisar?" in (await gm.run_command("explore reveal")).text
    assert await list_revealed_names(harness) == []
    await gm.press_button("Reveal Belisar")
    assert await list_revealed_names(harness) == ["Belisar"]
    await gm.run_command("explore reveal", how_much="known")
    await gm.select_option("Aurelia")
    await gm.run_command("explore hide")
    assert await list_revealed_names(harness) == ["Aurelia", "Belisar"]
    await gm.press_button("Hide Belisar")
    assert await list_revealed_names(harness) == ["Aurelia"]


@pytest.mark.parametrize(
    ("command", "options"), [("note", {"text": "A trap"}), ("edit", {"rename": "Cinder"}), ("scan", {}), ("survey", {})]
)
async def test_change_without_name_is_rejected(harness, gm, command, options):
    expected_bodies = await harness.load_entity_bodies()
    assert "name" in (await gm.run_command(f"explore {command}", **options)).text
    assert await harness.load_entity_bodies() == expected_bodies


async def test_show_note_and_edit_offer_the_newest_of_any_kind(harness, gm):
    assert "## Belisar" in (await gm.run_command("explore show")).text
    await gm.run_command("explore note")
    await gm.submit_modal(await gm.press_button("Write notes on Belisar"), notes="A trap")
    assert (await harness.load_game()).entities.find_latest(LonePlanet).world.notes == "A trap"
    await gm.run_command("explore edit")
    assert "Aurelia" in (await gm.select_option("Aurelia")).text


@pytest.mark.parametrize("command", ["scan", "identify"])
async def test_error_in_hidden_system_equals_error_in_no_system(harness, command):
    await harness.create_crew()
    await harness.edit_game(lambda game: create_system(game, "Unrelated"))
    expected_text = (await harness.players[0].run_command(f"explore {command}")).text
    await harness.edit_game(
        lambda game: set_ship_location(game, create_system(game, "Nemesis", revealed=False), tables.OUTER)
    )
    assert (await harness.players[0].run_command(f"explore {command}")).text == expected_text
    assert "Unrelated" not in expected_text
