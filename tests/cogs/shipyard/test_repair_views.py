"""Tests of `/shipyard repair`."""

from rules.endeavours import services
from rules.ships.models import get_flagship
from tests.support.ships import configure_flagship, get_gauge_values


async def test_port_services_restore_all_gauges(harness):
    await harness.create_crew()
    captain = harness.players[0]
    await harness.edit_game(
        lambda game: configure_flagship(
            game, hull_integrity=28, repair_parts=2, population=85, morale=85, stores_days=20
        )
    )
    await captain.run_command("shipyard repair")
    harness.script_dice(30, 60)
    for service in "Port repairs", "Hire crew", "Leave in port", "Resupply":
        reply = await captain.press_button(service)
    assert "needs no repairs, crew, rest or stores" in reply.text
    game = await harness.load_game()
    assert get_gauge_values(get_flagship(game)) == (35, 100, 100)
    assert (get_flagship(game).stores_days, game.calendar.day) == (180, 29)


async def test_extended_repairs_wait_on_a_test_each_week(harness):
    await harness.create_crew()
    captain = harness.players[0]
    await harness.edit_game(lambda game: configure_flagship(game, hull_integrity=20))
    await captain.run_command("shipyard repair")
    modal = await captain.press_button("Extended repairs")
    harness.script_dice(10, 35, 4)
    assert "week 1 of 2" in (await captain.submit_modal(modal)).text
    await harness.players[1].press_button("Crew rolls")
    assert "Hull Integrity 20 → 24" in (await harness.players[1].press_button("Crew rolls")).text


async def test_crew_reward_spends_achievement_points_and_gets_harder_each_time(harness):
    def set_up_game(game):
        configure_flagship(game, morale=80)
        services.begin_endeavour(game, services.build_endeavour("Trade run")).points = 120
        game.captain.skills["Charm"] = 40

    await harness.create_crew()
    await harness.edit_game(set_up_game)
    captain = harness.players[0]
    harness.script_dice(60, 7, 51)
    for _ in range(2):
        await captain.run_command("shipyard repair")
        await captain.press_button("Share the spoils")
        await captain.press_button("Charm")
    game = await harness.load_game()
    assert (get_flagship(game).morale, services.get_current_endeavour(game).points) == (87, 20)
    assert "Share the spoils" not in (await captain.run_command("shipyard repair")).text
