"""Tests of ship sheets and generated ships."""

import pytest

from rules.ships.components import Component, ComponentCondition
from rules.ships.models import Ship
from rules.ships.validation import MAX_COMPONENTS
from tests.support.ships import configure_flagship, get_component


async def test_ship_sheet_has_schematic_and_stat_breakdown(harness):
    await harness.create_crew()
    await harness.edit_game(
        lambda game: get_component(configure_flagship(game, "deep_void", morale=55), "sunsear").add_condition(
            ComponentCondition.DAMAGED
        )
    )
    sheet = (await harness.bystander.run_command("shipyard show")).public_messages[0]
    assert len(sheet.message.attachments) == 1
    for expected_text in "Morale 55/100", "Sunsear Laser Battery (damaged), dorsal", "fires fore, port, starboard":
        assert expected_text in sheet.text
    breakdown = await harness.bystander.select_option("Speed, Detection")
    assert breakdown.is_private
    assert "Detection +25 = hull 15 + Deep Void Augur Array 10" in breakdown.text
    assert "Shooting -5 = Morale below 60 (-5)" in (await harness.bystander.select_option("Modifiers to tests")).text


async def test_generated_ship_is_visible_only_to_gm(harness):
    await harness.create_crew()
    player = harness.players[0]
    assert (await harness.gm.run_command("shipyard random", budget=70, role="pirate", name="Red Ruin")).is_private
    secret_id = (await harness.gm.get_suggestions("shipyard show", "ship"))["Red Ruin"]
    assert "Red Ruin" in (await harness.gm.run_command("shipyard fleet")).text
    await harness.gm.run_command("shipyard adjust", ship="red ruin")
    assert (await harness.gm.submit_modal(await harness.gm.press_button("Condition"), morale=5)).is_private
    await harness.gm.press_button("Add a component")
    await harness.gm.select_option("Holds and quarters")
    await harness.gm.select_option("Barracks")
    assert (await harness.gm.press_button("GM: install now")).is_private
    assert list(await player.get_suggestions("shipyard show", "ship")) == ["Patient Avarice"]
    for command in "show", "refit", "repair":
        await player.run_command(f"shipyard {command}", ship=secret_id)
    for command in "shipyard fleet", "shipyard random", "campaign log":
        await player.run_command(command)
    assert not any("Red Ruin" in message.text for message in player.visible_messages)


async def test_rolling_again_replaces_a_random_ship(harness):
    await harness.gm.run_command("shipyard random")
    await harness.gm.press_button("Roll again")
    assert len((await harness.load_game()).entities.find_all(Ship)) == 2
    await harness.gm.press_button("Delete ship")
    assert len((await harness.load_game()).entities.find_all(Ship)) == 1


@pytest.mark.parametrize("command", ["show", "refit", "repair", "adjust"])
async def test_the_largest_ship_fits_every_screen(harness, command):
    def create_largest_ship(game):
        ship = configure_flagship(
            game, name="W" * 60, hull_integrity=0, population=5, morale=5, stores_days=0, oddity="wrothful"
        )
        while len(ship.components) < MAX_COMPONENTS:
            ship.add_component(
                Component(base="luxury_quarters", own_name="W" * 60, conditions=["unpowered", "damaged"])
            )

    await harness.create_crew()
    await harness.edit_game(create_largest_ship)
    reply = await harness.gm.run_command(f"shipyard {command}")
    assert "W" * 60 in reply.text
    assert "does not fit in one message" not in reply.text
