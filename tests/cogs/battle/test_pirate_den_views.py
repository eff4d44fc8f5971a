"""Tests of battles that start from a Pirate Den."""

import pytest

from rules.battle.models import Battle
from rules.dice import Dice
from rules.ships.models import Ship
from rules.worlds.features import roll_pirates
from rules.worlds.models import StarSystem
from tests.support.battle_screens import (
    load_battle_context,
)


async def test_pirate_den_starts_battle_and_its_flagship_keeps_damage(harness):
    await harness.create_crew(1)
    await harness.gm.run_command("explore system", name="Lair")

    def add_pirate_den(game):
        pirates = game.entities.find_all(StarSystem)[0].pirates = roll_pirates(Dice(1))
        pirates.id = "den"
        return pirates.name

    flagship_name = await harness.edit_game(add_pirate_den)
    await harness.gm.run_command("explore show", name="Lair")
    await harness.gm.select_option("Pirate")
    reply = await harness.gm.submit_modal(await harness.gm.press_button("Battle the pirates"), others=["flagship"])
    assert flagship_name in reply.public_messages[0].text
    assert "Lair" not in "".join(message.text for message in reply.public_messages)
    assert len((await load_battle_context(harness)).combatants) == 4

    async def restart_battle(**ship_fields):
        await harness.gm.run_command("battle end")
        await harness.edit_game(
            lambda game: vars(next(ship for ship in game.entities.find_all(Ship) if ship.name == flagship_name)).update(
                ship_fields
            )
        )
        return await harness.gm.submit_modal(
            await harness.gm.press_button("Battle the pirates"), others=["flagship"], raiders=0
        )

    await restart_battle(hull_integrity=9)
    combatants = (await load_battle_context(harness)).active_combatants
    assert [combatant.ship.hull_integrity for combatant in combatants] == [35, 9]
    assert "lost its flagship" in (await restart_battle(fate="hulk")).text


@pytest.mark.parametrize("is_revealed", [True, False])
async def test_pirate_den_loses_defeated_ships(harness, is_revealed):
    await harness.gm.run_command("explore system", name="Lair")

    def add_pirate_den(game):
        system = game.entities.find_all(StarSystem)[0]
        system.revealed, system.pirates = True, roll_pirates(Dice(1))
        system.pirates.id, system.pirates.revealed = "den", is_revealed
        system.pirates.raiders, system.pirates.station = 4, True

    def set_exit_reasons(game):
        _, *enemy_units = game.entities.find_all(Battle)[0].units
        for unit, exit_reason in zip(
            enemy_units, ["hulk", "destroyed", "surrendered", "disengaged", "", "lifeless"], strict=True
        ):
            unit.out = exit_reason

    async def start_pirate_battle(**modal_fields):
        await harness.gm.run_command("explore show", name="Lair")
        await harness.gm.select_option("Pirate fleet")
        return await harness.gm.submit_modal(await harness.gm.press_button("Battle the pirates"), **modal_fields)

    await harness.edit_game(add_pirate_den)
    await start_pirate_battle(raiders=4, others=["flagship", "station"])
    await harness.edit_game(set_exit_reasons)
    reply = await harness.gm.run_command("battle end")
    pirates = (await harness.load_game()).entities.find_all(StarSystem)[0].pirates
    assert (pirates.raiders, pirates.flagship, pirates.station) == (2, "", False)
    assert any("strength 3 → 2" in message.text for message in reply.public_messages) is is_revealed
    assert "only 2" in (await start_pirate_battle(raiders=3)).text
