"""Tests of the ordnance controls and of the enemy ship options."""

from rules.battle import setup
from rules.battle.generator import FoeSpec
from rules.battle.geometry import Pose
from rules.battle.models import MAX_ORDNANCE_MARKERS, CraftWing
from rules.books import Book
from rules.ships.models import Ship
from rules.ships.ordnance import create_squadrons
from rules.validation import validate_campaign
from tests.support.battle_screens import load_battle_context, open_gm_ship_screen, set_up_duel


def add_launchers(duel):
    for component_id in ("voss_tubes", "jovian_bay", "mars_nova"):
        duel.add_launcher(component_id)
    duel.enemy.unit.pose = Pose(25, 3, 6)


async def test_player_launches_torpedoes_and_gm_removes_them(harness):
    await set_up_duel(harness, modify_duel=add_launchers)
    player = harness.players[0]
    rejection = await player.submit_modal(await player.select_option("Launch torpedoes"), count="3")
    assert rejection.is_private
    assert "at most 2" in rejection.text
    reply = await player.submit_modal(await player.select_option("Launch torpedoes"))
    assert "Salvo T1 · 2 Plasma torpedoes · at 10, 1 · course 083°, 50 VU of fuel" in reply.text
    assert validate_campaign(await harness.load_game()) == []
    await harness.restart_bot()
    await harness.gm.press_button("GM")
    await harness.gm.submit_modal(await harness.gm.select_option("Salvo T1"), count="0")
    assert not (await load_battle_context(harness)).battle.salvoes


async def test_player_launches_and_redirects_wing(harness):
    await set_up_duel(harness, modify_duel=add_launchers)
    player = harness.players[0]
    reply = await player.submit_modal(await player.select_option("Launch attack craft"), bomber="1", fighter="1")
    assert "1 bomber squadron, 1 fighter squadron · at 0, 0 · striking Jackal, 4 moves left" in reply.text
    assert validate_campaign(await harness.load_game()) == []
    reply = await player.submit_modal(await player.select_option("Redirect Wing W1"), mission=["return::0"])
    assert "returning" in reply.text


async def test_nova_cannon_fires_at_typed_point_and_gm_reloads_it(harness):
    await set_up_duel(harness, explorers=0, modify_duel=add_launchers)
    harness.script_dice(20)
    reply = await harness.gm.submit_modal(await harness.gm.select_option("Fire a nova shell"), x="12", y="-3")
    assert "The shell bursts at 12, -3" in reply.text
    assert "39 shells, reloading" in (await open_gm_ship_screen(harness, "Patient Avarice")).text
    assert "reloading" not in (await harness.gm.press_button("Ready its launchers")).text


async def test_enemy_ships_follow_campaign_books(harness):
    await harness.create_crew(1)
    assert (await harness.gm.run_command("battle start", enemy="eldar_hellebore")).is_private
    await harness.edit_game(lambda game: game.campaign.books.append(Book.BATTLEFLEET_KORONUS))
    await harness.gm.run_command("shipyard random", enemy="dark_eldar_torture")
    reply = await harness.gm.run_command("shipyard random", enemy="Any Kroot ship")
    assert "Voidfarer's own" in reply.text
    reply = await harness.gm.run_command("battle start", enemy="eldar_hellebore")
    assert not [message for message in reply.public_messages if "Hellebore" in message.text or "Holo" in message.text]
    ships = (await harness.load_game()).entities.find_all(Ship)
    assert {ship.hull.name for ship in ships if ship.npc} == {"Kroot Warsphere", "Eldar Hellebore"}


async def test_screens_fit_with_most_ships_and_markers(harness):
    def fill_map(duel):
        add_launchers(duel)
        setup.add_ships_from_spec(duel.game, duel.battle, FoeSpec(count=14, name="W" * 60), "enemy")
        duel.enemy.unit.pose, duel.battle.turn.moved = Pose(5, 0, 6), True
        for number in range(1, MAX_ORDNANCE_MARKERS):
            pose, squadrons = Pose(number - 20, -10, 0), create_squadrons(2)
            wing = CraftWing(
                number=number, ship=duel.player.id, side="dynasty", pose=pose, squadrons=squadrons, endurance=4
            )
            wing.mission, wing.target = "strike", duel.battle.units[-1].ship
            duel.battle.wings.append(wing)

    message = await set_up_duel(harness, explorers=6, modify_duel=fill_map)
    assert "Further away" in message.text
    assert "Fire on" in message.text
    assert "Further away" in (await harness.gm.press_button("GM")).text
