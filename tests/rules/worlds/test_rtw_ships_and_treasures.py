"""Tests of the import of a workspace's top-level ships and treasures."""

import pytest

from rules.ships.enemies import find_enemy_class
from rules.ships.models import Ship
from rules.ships.tables import load_component_table
from rules.treasure.models import TreasureItem
from rules.validation import validate_campaign
from rules.worlds.rtw.workspace import import_workspace, parse_workspace
from tests.support.factories import create_game
from tests.support.workspaces import build_ship_node, build_treasure_node, serialize_workspace


def import_roots(*roots, game=None):
    game = game or create_game()
    imported = import_workspace(game, parse_workspace(serialize_workspace(*roots)))
    assert validate_campaign(game) == []
    return imported


def list_subjects(imported):
    return [omission.subject for omission in imported.omissions]


def test_human_ship_keeps_its_components_and_slots():
    imported = import_roots(build_ship_node())
    [ship] = imported.ships
    assert imported.omissions == []
    assert (ship.name, ship.hull.name, ship.npc) == ("Tern", "Vagabond-class merchant trader", True)
    assert (ship.power_used, ship.space_used, ship.hull_integrity) == (36, 34, 40)
    assert [(weapon.name, weapon.slot) for weapon in ship.weapons] == [
        ("Sunsear Laser Battery", "prow"),
        ("Thunderstrike Macrocannons", "dorsal"),
    ]
    assert [component.name for component in ship.components].count("Main Cargo Hold") == 1


def test_unmatched_components_become_homebrew_and_notes_are_reported():
    extras = [{"componentName": "Grox Pens", "powerCost": 1, "spaceCost": 2}, {"componentName": "Armoured Prow"}]
    imported = import_roots(build_ship_node(notes="Leaks", SupplementalComponents=extras))
    [ship] = imported.ships
    assert [component.name for component in ship.components if component.custom] == ["Grox Pens", "Armoured Prow"]
    assert (ship.power_used, ship.space_used) == (37, 36)
    assert list_subjects(imported) == [
        "The effect of Grox Pens on Tern",
        "The effect of Armoured Prow on Tern",
        "The notes on Tern",
    ]
    assert imported.omissions[-1].text == "Leaks"


def test_unknown_hull_becomes_homebrew_of_its_class():
    imported = import_roots(build_ship_node(is_bare=True, shipName="Gothic-class Cruiser", shipClass="Cruiser"))
    assert (imported.ships[0].hull.name, imported.ships[0].hull.hull_class) == ("Gothic-class Cruiser", "cruiser")
    assert list_subjects(imported) == ["The hull of Tern", "Essential components of Tern"]
    assert not import_roots(build_ship_node(shipName="Barge", shipClass="Undefined")).ships


def test_wolfpack_raider_gets_its_stock_components():
    imported = import_roots(build_ship_node(is_bare=True, shipName="Wolfpack Raider"))
    assert (len(imported.ships[0].weapons), imported.omissions) == (2, [])


def test_cursed_treasure_is_unposted_and_concealed():
    imported = import_roots(build_treasure_node())
    [item] = imported.treasures
    assert imported.omissions == []
    assert (item.posted, item.curse_hidden) == (False, True)
    assert (item.design.craftsmanship, item.design.marks, item.design.quirks) == ("poor", ("bloodlust",), ("lucky",))
    assert "Rifle" in item.name
    assert "Cursed" not in item.name
    assert item.get_profile().weapon
    assert import_roots(build_treasure_node("Widow")).treasures[0].name == "Widow"


@pytest.mark.parametrize(
    ("base_name", "is_known"), [("Auspex / Scanner", True), ("Ballistic Mechadentrite", True), ("Grox Whistle", False)]
)
def test_gear_is_matched_or_kept_by_name(base_name, is_known):
    imported = import_roots(build_treasure_node(treasureType="GearAndTools", treasureName={"content": base_name}))
    [item] = imported.treasures
    assert (bool(item.design.base), bool(imported.omissions)) == (is_known, not is_known)
    assert is_known or item.name == base_name


def test_deceitful_component_has_a_true_type_of_another_kind():
    node = build_treasure_node(
        treasureType="ShipComponents", treasureName={"content": "Gellar Field"}, markOfTheCurse={"content": "Deceitful"}
    )
    design = import_roots(node).treasures[0].design
    assert load_component_table()[design.base].kind == "geller_field" != load_component_table()[design.true_base].kind


def test_second_import_adds_only_new_copies():
    game, roots = create_game(), [build_ship_node(), build_treasure_node()]
    import_roots(*roots, game=game)
    imported = import_roots(*roots, *roots, game=game)
    assert (len(imported.ships), len(imported.treasures)) == (1, 1)
    assert len(game.entities.find_all(TreasureItem)) == sum(ship.npc for ship in game.entities.find_all(Ship)) == 2


@pytest.mark.parametrize(
    ("race", "ship_name", "expected_class_id"),
    [
        ("Ork", "Savage Gunship", "ork_savage"),
        ("Ork", "Hammer Battlekroozer", "ork_hammer"),
        ("Eldar", "Eclipse Cruiser", "eldar_eclipse"),
        ("Dark Eldar", "Corsair-class Escort", "dark_eldar_corsair"),
        ("Rak'Gol", "Mauler", "rakgol_mauler"),
        ("Chaos Reaver", "Iconoclast Class Destroyer", "chaos_iconoclast"),
    ],
)
def test_enemy_ship_gets_its_class(race, ship_name, expected_class_id):
    imported = import_roots(build_ship_node(is_bare=True, race=race, shipName=ship_name))
    assert (find_enemy_class(imported.ships[0]).id, imported.omissions) == (expected_class_id, [])


def test_ork_upgrades_are_kept_by_name():
    imported = import_roots(
        build_ship_node(is_bare=True, race="Ork", shipName="Terror Ship", OrkUpgrades=["Squig Pens"])
    )
    assert imported.ships[0].components[-1].name == "Squig Pens"
    assert list_subjects(imported) == ["The effect of Squig Pens on Tern"]
