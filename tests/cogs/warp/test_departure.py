"""Leaving a system: away teams, the trip to the jump point, and commands that would disagree with a voyage."""

import pytest

from rules import teams
from rules.ships.models import get_flagship
from rules.validation import validate_campaign
from rules.warp.models import Voyage
from rules.worlds.models import Place
from rules.worlds.repository import save_world_entity
from rules.worlds.surroundings import LocationKind, get_flagship_location, set_ship_location
from tests.support.sectors import create_system, link_in_sequence
from tests.support.voyages import CLEAR_SAILING_ROLL, get_event_rolls

TRIP_OUT_DAYS = 7 + 14 + 14  # half of the Inner Cauldron, then two whole zones of normal size


def chart_two_systems(game, *outer_places):
    origin, destination = create_system(game, "Footfall"), create_system(game, "Damaris")
    link_in_sequence(game, origin, destination, days=5)
    origin.zones = dict.fromkeys(origin.zones, "normal")
    origin.places = [Place(kind="asteroid-cluster", zone="inner-cauldron", name="Cinder", revealed=True), *outer_places]
    set_ship_location(game, save_world_entity(game, origin), "inner-cauldron", origin.places[0])


@pytest.fixture
async def captain(harness):
    await harness.create_crew(2)
    await harness.edit_game(chart_two_systems)
    return harness.players[0]


async def load_valid_game(harness):
    game = await harness.load_game()
    assert validate_campaign(game) == []
    return game


async def open_site_with_team(harness):
    await harness.gm.run_command("discovery start", difficulty=1, name="The Vault")
    await harness.players[1].press_button("Join team")
    assert teams.list_away_teams(await harness.load_game())


async def test_set_sail_includes_the_trip_out(harness, captain):
    await captain.run_command("sector map", system="Damaris")
    harness.script_dice(CLEAR_SAILING_ROLL)
    text = (await captain.press_button("Set sail")).text
    assert "reaches the edge of Footfall" in text
    assert "## Arrived at Damaris\n5 days, as planned" in text
    assert (await load_valid_game(harness)).calendar.day == TRIP_OUT_DAYS + 5


async def test_hazard_on_the_trip_out_suspends_the_departure(harness):
    await harness.create_crew(2)
    belt = Place(kind="asteroid-belt", zone="outer-reaches", name="The Girdle")
    await harness.edit_game(lambda game: chart_two_systems(game, belt))
    captain = harness.players[0]
    assert "lies across the course" in (await captain.run_command("warp travel", destination="Damaris")).text
    assert get_flagship_location(await load_valid_game(harness)).kind is LocationKind.BETWEEN_PLACES
    assert "under way" in (await captain.run_command("warp travel", days=5)).text
    await harness.restart_bot()
    harness.script_dice(1, CLEAR_SAILING_ROLL)  # the detour's days, then the only leg
    assert "## Arrived at Damaris" in (await captain.press_button("Go round")).text
    assert get_flagship_location(await load_valid_game(harness)).kind is LocationKind.AT_JUMP_POINT


async def test_voyage_does_not_start_if_the_trip_out_disables_the_ship(harness):
    await harness.create_crew(1)
    belt = Place(kind="asteroid-belt", zone="outer-reaches", name="The Girdle")
    await harness.edit_game(lambda game: chart_two_systems(game, belt))
    await harness.gm.run_command("warp travel", days=5)
    await harness.edit_game(lambda game: setattr(get_flagship(game), "population", 0))
    assert "The voyage does not start. Nobody is left" in (await harness.gm.press_button("Go round")).text
    assert (await load_valid_game(harness)).entities.find_all(Voyage) == []


@pytest.mark.parametrize("uses_button", [False, True])
async def test_only_a_gm_can_skip_the_trip_out(harness, captain, uses_button):
    assert "Only a GM" in (await captain.run_command("warp travel", days=5, skip_trip_out=True)).text
    await harness.gm.run_command("sector map", system="Damaris")
    harness.script_dice(CLEAR_SAILING_ROLL)
    if uses_button:
        await harness.gm.press_button("Sail, skipping the trip out")
    else:
        await harness.gm.run_command("warp travel", destination="Damaris", skip_trip_out=True)
    assert (await load_valid_game(harness)).calendar.day == 5


@pytest.mark.parametrize(
    ("command", "options"), [("warp travel", {"destination": "Damaris"}), ("explore travel", {"to": "Footfall"})]
)
async def test_departure_asks_about_an_away_team(harness, captain, command, options):
    await open_site_with_team(harness)
    assert "at The Vault" in (await captain.run_command(command, **options)).text
    await captain.press_button("Stay")
    game = await load_valid_game(harness)
    assert (game.calendar.day, get_flagship_location(game).kind) == (0, LocationKind.AT_PLACE)
    assert teams.list_away_teams(game)

    await captain.run_command(command, **options)
    harness.script_dice(CLEAR_SAILING_ROLL)
    await captain.press_button("Recall them and leave")
    game = await load_valid_game(harness)
    assert get_flagship_location(game).kind is LocationKind.AT_JUMP_POINT
    assert teams.list_away_teams(game) == []


async def test_put_the_ship_here_asks_about_an_away_team(harness, captain):
    await open_site_with_team(harness)
    await harness.gm.run_command("sector map", system="Damaris")
    assert "at The Vault" in (await harness.gm.press_button("Put the ship here")).text
    assert "edge of Damaris" in (await harness.gm.press_button("Recall them and leave")).text


async def test_bare_explore_travel_shows_the_choice_first(harness, captain):
    reply = await captain.run_command("explore travel")
    assert reply.is_private
    assert "In Footfall, at Cinder" in reply.text
    assert (await harness.load_game()).calendar.day == 0
    await captain.select_option("The jump point, at the system's edge")
    assert (await harness.load_game()).calendar.day == TRIP_OUT_DAYS


@pytest.mark.parametrize(
    ("command", "options", "expected_text"),
    [("warp travel", {"days": 5}, "is in the warp"), ("battle start", {}, "is in a battle")],
)
async def test_days_cannot_be_advanced_during_a_voyage_or_battle(harness, command, options, expected_text):
    if command == "warp travel":
        harness.script_dice(*get_event_rolls("derelict"))
    await harness.gm.run_command(command, **options)
    bodies = await harness.load_entity_bodies()
    assert expected_text in (await harness.gm.run_command("campaign advance", days=30)).text
    assert await harness.load_entity_bodies() == bodies


async def test_arrival_cannot_be_undone_after_the_ship_is_placed(harness):
    await harness.create_crew(1)
    await harness.edit_game(lambda game: create_system(game, "Damaris"))
    harness.script_dice(*get_event_rolls("derelict"))
    await harness.gm.run_command("warp travel", days=1)
    await harness.gm.press_button("Leave it be")
    rows_at_arrival = (await harness.load_game()).entities.snapshot.rows
    await harness.gm.run_command("explore travel", to="Damaris")
    # An entry can be undone only while all its rows are unchanged, so both actions must write one row.
    game = await harness.load_game()
    key = game.surroundings.key
    assert rows_at_arrival[key].stamp == max(row.stamp for row in rows_at_arrival.values() if row)
    assert game.entities.snapshot.rows[key].stamp > rows_at_arrival[key].stamp


async def test_sailing_on_from_a_site_recalls_its_team(harness):
    await harness.create_crew(2)
    harness.script_dice(*get_event_rolls("derelict"))
    await harness.gm.run_command("warp travel", days=5)
    harness.seed_dice(0)
    await harness.gm.press_button("Open a discovery site")
    await harness.players[1].press_button("Join team")
    assert teams.list_away_teams(await harness.load_game())
    assert "## Arrived" in (await harness.gm.press_button("Sail on")).text
    assert teams.list_away_teams(await load_valid_game(harness)) == []
