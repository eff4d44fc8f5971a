"""Xenos and Chaos ships in Pirate Dens and graveyards."""

import pytest

from rules.battle.models import PirateDenLink
from rules.battle.pirate_dens import build_den_ship_specs, record_den_ship_loss
from rules.books import ALL_BOOKS, DEFAULT_BOOKS, Book
from rules.dice import Dice
from rules.ships.enemies import list_enemy_ships
from rules.validation import validate_campaign
from rules.worlds import editor
from rules.worlds.enemy_fleets import assign_enemy_ships, update_edited_fleet
from rules.worlds.generator import generate_system
from rules.worlds.models import GraveyardHulk, PirateFleet, Place
from rules.worlds.pirates import build_pirate_flagship
from rules.worlds.tree import get_root_node
from tests.support.dice import ScriptedDice
from tests.support.factories import create_game

KORONUS = frozenset({Book.BATTLEFLEET_KORONUS})


def create_system(pirates=None, places=()):
    system = generate_system(Dice(1))
    system.features, system.pirates, system.places = [], pirates, list(places)
    return system


def create_graveyard(fleet, count):
    hulks = [GraveyardHulk(fleet=fleet, vessel="Frigate", state="shattered") for _ in range(count)]
    return Place(kind="starship-graveyard", zone="outer", hulks=hulks)


def test_default_books_roll_no_dice():
    system = create_system(PirateFleet(raiders=5, flagship="frigate"), [create_graveyard("ork", 3)])
    assign_enemy_ships(ScriptedDice(), system, DEFAULT_BOOKS)
    assert (system.pirates.fleet, system.pirates.raiders, system.places[0].hulks[0].vessel) == ("human", 5, "Frigate")


@pytest.mark.parametrize(
    ("books", "species_ids"),
    [
        (KORONUS, {"human", "ork", "eldar", "rakgol", "chaos"}),
        (ALL_BOOKS, {"human", "ork", "eldar", "dark-eldar", "rakgol", "chaos"}),
    ],
)
def test_generated_dens_use_enabled_species(books, species_ids):
    dens = [system.pirates for seed in range(400) if (system := generate_system(Dice(seed), books=books)).pirates]
    assert {den.fleet for den in dens} == species_ids
    for den in (den for den in dens if den.fleet != "human"):
        class_names = {entry.full_name for entry in list_enemy_ships(books, den.fleet)}
        assert 5 <= len(den.vessels) <= 9
        assert {*den.vessels, build_pirate_flagship(den, books).hull.name} <= class_names


def test_kroot_hulks_are_divided_by_five():
    system = create_system(places=[create_graveyard("kroot", 6)])
    assign_enemy_ships(Dice(1), system, KORONUS)
    assert [hulk.vessel for hulk in system.places[0].hulks] == ["Warsphere"] * 2


def test_changing_species_replaces_ships():
    pirates = PirateFleet(fleet="kroot", vessels=["Ork Savage", "Own Name"], flagship="frigate")
    update_edited_fleet(Dice(1), pirates, "fleet", KORONUS)
    assert (pirates.vessels, pirates.flagship_class) == (["Kroot Warsphere", "Own Name"], "kroot_warsphere")
    pirates.fleet = "human"
    update_edited_fleet(Dice(1), pirates, "fleet", KORONUS)
    assert (pirates.vessels, pirates.raiders, pirates.flagship_class) == (["Own Name"], 1, "")


def test_added_den_follows_books():
    game = create_game(ScriptedDice(fallback_seed=1))
    game.campaign.books = list(KORONUS)
    systems = [create_system() for _ in range(8)]
    for system in systems:
        editor.create_world_entity(game, system, "")
        editor.add_part(game, get_root_node(system), "pirate-den")
    assert any(system.pirates.flagship_class for system in systems)
    assert validate_campaign(game) == []


def test_den_sends_and_loses_its_listed_classes():
    game = create_game()
    game.campaign.books = list(KORONUS)
    system = create_system(PirateFleet(fleet="ork", vessels=["Ork Savage", "Brute Ram", "Unknown"]))
    editor.create_world_entity(game, system, "")
    specs = build_den_ship_specs(game, system, 3, include_flagship=False, include_station=False)
    assert [spec.type for spec in specs] == ["ork_savage", "ork_brute", "raider"]
    record_den_ship_loss(game, PirateDenLink(system=system.id, post="raider", foe_type="ork_brute"))
    assert system.pirates.vessels == ["Ork Savage", "Unknown"]
