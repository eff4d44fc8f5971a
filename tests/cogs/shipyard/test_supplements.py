"""Tests of the supplements' hulls and components."""

from itertools import combinations

import pytest

from rules.books import ALL_BOOKS, Book
from rules.dice import Dice
from rules.ships import generator, validation
from rules.ships.components import Component
from rules.ships.models import Ship, get_flagship
from rules.ships.paper_ships import parse_paper_ship
from rules.ships.stats import ShipStat
from tests.support.battles import DuelFixture
from tests.support.factories import create_game

SHIP_BOOKS = (Book.INTO_THE_STORM, Book.BATTLEFLEET_KORONUS, Book.HOSTILE_ACQUISITIONS)


@pytest.mark.parametrize("books", [frozenset(books) for size in range(4) for books in combinations(SHIP_BOOKS, size)])
def test_random_ships_are_legal_and_use_only_enabled_books(books):
    dice = Dice(1)
    for budget in range(20, 90, 9):
        for role in generator.load_npc_ship_tables().rows:
            ship = generator.generate_ship(dice, budget, role.id, books=books)
            assert validation.list_validation_errors(ship, budget) == []
            assert {ship.hull.book, *(component.type.book for component in ship.components)} <= {None, *books}


async def enable_all_books(harness):
    await harness.create_crew()
    await harness.edit_game(lambda game: game.campaign.books.extend(sorted(ALL_BOOKS)))
    return harness.players[0]


async def test_every_builder_step_renders_with_all_books(harness):
    captain = await enable_all_books(harness)
    await captain.run_command("shipyard new", ship_points=50)
    await captain.select_option("Repulsive-class")
    for step in ("4. Essential", "5. Weapons", "6. Supplemental", "7. Crew"):
        assert f"Step {step[0]} of 8" in (await captain.select_option(step)).text


async def test_refit_installs_good_craftsmanship(harness):
    captain = await enable_all_books(harness)
    await captain.run_command("shipyard refit")
    await captain.select_option("Augur array")
    await captain.select_option("Deep Void")
    assert "Acquisition Test at 0" in (await captain.select_option("Good, Power -1")).text


async def test_captain_rearms_tubes_and_switches_flak_turrets(harness):
    captain = await enable_all_books(harness)

    def add_components(game):
        get_flagship(game).add_component(Component(base="voss_tubes"))
        get_flagship(game).add_component(Component(base="flak_turrets"))

    await harness.edit_game(add_components)
    assert "12 Plasma" in (await captain.run_command("shipyard show")).text
    await captain.select_option("Voss Torpedo")
    await captain.press_button("Unload and discard")
    harness.script_dice(1)
    await captain.select_option("Melta torpedoes")
    assert "12 Melta" in (await captain.run_command("shipyard show")).text
    await captain.select_option("Flak Turrets")
    await captain.select_option("On")
    assert get_flagship(await harness.load_game()).get_stat(ShipStat.TURRETS) == 3


async def test_pasted_ship_is_previewed_clarified_and_saved(harness):
    await harness.create_crew()
    text = (
        "Name: Bold Venture\nHull: Sword-class frigate\n- Jovian Pattern Class 2 Drive, Strelov, Gellar Field\n"
        "Dorsal: 2x Mars Macrocannons\nCrew: Crack\nHull Integrity 28/35, Morale 90\nTea Room"
    )
    preview = await harness.gm.submit_modal(await harness.gm.run_command("shipyard import"), text=text)
    assert "Not read: 1" in preview.text
    await harness.gm.select_option("Strelov 1")
    await harness.gm.press_button("Save")
    [ship] = [ship for ship in (await harness.load_game()).entities.find_all(Ship) if ship.name == "Bold Venture"]
    assert (ship.hull_id, ship.crew_rating, ship.hull_integrity, ship.morale) == ("sword", 40, 28, 90)
    expected = ["jovian_2", "strelov_1", "geller_field", "mars_macrocannons", "mars_macrocannons"]
    assert [component.base for component in ship.components] == expected


def test_pasted_list_matches_built_in_components_and_both_sides():
    game = create_game()
    game.campaign.books = list(Book)
    text = "Mars-class\nArmoured Prow\n2x Jovian Landing Bay\nPort/Starboard: Sunsear Las-broadside"
    parsed = parse_paper_ship(game, text, {})
    assert (parsed.ship.hull_id, parsed.unread_entries, parsed.ambiguous_entries) == ("mars", [], {})
    assert [weapon.slot for weapon in parsed.ship.weapons] == ["port", "starboard"]
    assert len(parsed.ship.launchers) == 3


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
async def test_uploaded_list_is_previewed(harness, encoding):
    await harness.create_crew()
    content = "Name: Épée\r\nSword-class\r\nSpeed 9\r\n".encode(encoding)
    preview = await harness.gm.run_command("shipyard import", file=("ship.txt", content))
    assert "Épée" in preview.text
    assert "Speed +1" in preview.text.replace("\\", "")


@pytest.mark.parametrize(
    ("content", "expected"),
    [(b"x" * 20_000, "The most is 16,000 bytes"), (b"x" * 5000, "at most 4000 characters"), (b"\xff\xd8", "not UTF-8")],
    ids=["large", "long", "binary"],
)
async def test_bad_upload_is_rejected(harness, content, expected):
    await harness.create_crew()
    reply = await harness.gm.run_command("shipyard import", file=("ship.txt", content))
    assert expected in reply.text


async def test_captain_mines_a_comet_and_restocks_mines(harness):
    captain = await enable_all_books(harness)

    def add_components(game):
        get_flagship(game).add_component(Component(base="cloudmining"))
        get_flagship(game).add_component(Component(base="minelayer", spent_charges=2))

    await harness.edit_game(add_components)
    await captain.run_command("shipyard show")
    await captain.select_option("Cloudmining")
    harness.script_dice(5)
    await captain.select_option("Mine a comet for profit")
    assert get_flagship(await harness.load_game()).stores_days == 170
    await captain.run_command("shipyard show")
    await captain.select_option("Minelayer")
    harness.script_dice(1)
    await captain.press_button("Roll to restock")
    assert get_flagship(await harness.load_game()).components[-1].charge_count == 3


async def test_captain_deploys_countermeasures_and_lays_mines_in_battle(harness):
    captain = await enable_all_books(harness)

    def start_duel(game):
        for type_id in ("countermeasures", "minelayer"):
            get_flagship(game).add_component(Component(base=type_id))
        DuelFixture(game=game)

    await harness.edit_game(start_duel)
    await captain.run_command("battle show")
    assert "deploys countermeasures" in (await captain.select_option("Use Defensive Countermeasures")).text
    await captain.select_option("Lay a minefield")
    harness.script_dice(1)
    assert "Minefields, 4 VU across" in (await captain.press_button("Crew rolls")).text


async def test_only_the_first_imported_ship_replaces_the_starting_frigate(harness):
    await harness.create_crew()
    for name, expected_text in ("First", "becomes the flagship"), ("Second", "joins the fleet"):
        preview = await harness.gm.run_command("shipyard import", file=("ship.txt", f"Name: {name}\nSword".encode()))
        assert expected_text in preview.text
        await harness.gm.press_button("Save")
    ships = (await harness.load_game()).entities.find_all(Ship)
    assert {ship.name: ship.flagship for ship in ships} == {"First": True, "Second": False}
