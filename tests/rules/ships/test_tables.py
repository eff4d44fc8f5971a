"""Tests that compare the ship tables with every cell of Drydock's Tables 1-1 to 1-4."""

import pytest

from rules.books import DEFAULT_BOOKS
from rules.ships import tables
from rules.ships.tables import HullClass

HULL_CLASSES_BY_LETTER = dict(zip("TRFLC", HullClass, strict=False))
ALL_CLASS_LETTERS = "TRFLC"

# Drydock leaves the Hazeroth's cost blank; 30 is the core rulebook's.
TABLE_1_1 = [
    ("Jericho-class pilgrim vessel", "T", 45, 20),
    ("Vagabond-class merchant trader", "T", 40, 20),
    ("Hazeroth-class privateer", "R", 35, 30),
    ("Havoc-class merchant raider", "R", 40, 35),
    ("Sword-class frigate", "F", 40, 40),
    ("Tempest-class strike frigate", "F", 42, 40),
    ("Dauntless-class light cruiser", "L", 60, 55),
    ("Lunar-class cruiser", "C", 75, 60),
]
TABLE_1_2 = [
    ("A Nose for Trouble", "Reliquary of Mars"),
    ("Blasphemous Tendencies", "Haunted"),
    ("Martial Hubris", "Emissary of the Imperator"),
    ("Rebellious", "Wolf in Sheep's Clothing"),
    ("Stoic", "Turbulent Past"),
    ("Skittish", "Death Cult"),
    ("Wrothful", "Wrested from a Space Hulk"),
    ("Resolute", "Temperamental Warp Engine"),
    ("Adventurous", "Finances in Arrears"),
    ("Ancient and Wise", "Xenophilous"),
]
# Hulls, Power (negative where it is generated), Space and Ship Points. Drydock spells "Augur" as "Auger".
TABLES_1_3_AND_1_4 = {
    "Jovian Pattern Class 1 Drive": [("T", -35, 8, 0)],
    "Lathe Pattern Class 1 Drive": [("T", -40, 12, 1)],
    "Jovian Pattern Class 2 Drive": [("RF", -45, 10, 0)],
    "Jovian Pattern Class 3 Drive": [("L", -60, 12, 0)],
    "Jovian Pattern Class 4 Drive": [("C", -75, 14, 0)],
    "Strelov 1 Warp Engine": [("TRF", 10, 10, 0)],
    "Strelov 2 Warp Engine": [("LC", 12, 12, 0)],
    "Geller Field": [(ALL_CLASS_LETTERS, 1, 0, 0)],
    "Warpsbane Hull": [(ALL_CLASS_LETTERS, 1, 0, 2)],
    "Single Void Shield Array": [(ALL_CLASS_LETTERS, 5, 1, 0)],
    "Multiple Void Shield Array": [("C", 7, 2, 0)],
    "Combat Bridge": [("TRF", 1, 1, 0), ("LC", 2, 2, 0)],
    "Command Bridge": [("RF", 2, 1, 1), ("LC", 3, 2, 1)],
    "Commerce Bridge": [("T", 1, 1, 0)],
    "Armoured Command Bridge": [("RF", 2, 2, 0), ("LC", 3, 2, 0)],
    "Ship Master's Bridge": [("C", 4, 3, 0)],
    "M-1.r Life Sustainer": [("TRF", 3, 1, 0), ("LC", 4, 2, 0)],
    "Vitae Pattern Life Sustainer": [("TRF", 4, 2, 0), ("LC", 5, 3, 0)],
    "Pressed-crew Quarters": [("TRF", 1, 2, 0), ("LC", 2, 3, 0)],
    "Voidsmen Quarters": [("TRF", 1, 3, 0), ("LC", 2, 4, 0)],
    "M-100 Augur Array": [(ALL_CLASS_LETTERS, 3, 0, 0)],
    "M-201.b Augur Array": [(ALL_CLASS_LETTERS, 5, 0, 0)],
    "R-50 Auspex Multi-band": [(ALL_CLASS_LETTERS, 4, 0, 0)],
    "Deep Void Augur Array": [(ALL_CLASS_LETTERS, 7, 0, 1)],
    "Thunderstrike Macrocannons": [(ALL_CLASS_LETTERS, 2, 2, 1)],
    "Mars Pattern Macrocannons": [(ALL_CLASS_LETTERS, 4, 2, 1)],
    "Mars Pattern Macrocannon Broadside": [("LC", 4, 5, 1)],
    "Sunsear Laser Battery": [(ALL_CLASS_LETTERS, 6, 4, 1)],
    "Ryza Pattern Plasma Battery": [(ALL_CLASS_LETTERS, 8, 4, 2)],
    "Starbreaker Lance Weapon": [(ALL_CLASS_LETTERS, 6, 4, 2)],
    "Titanforge Lance Weapon": [(ALL_CLASS_LETTERS, 9, 4, 2)],
    "Titanforge Lance Battery": [(ALL_CLASS_LETTERS, 13, 6, 2)],
    "Cargo Hold and Lighter Bay": [("RFLC", 1, 2, 1)],
    "Compartmentalized Cargo Hold": [("RFLC", 2, 5, 1)],
    "Main Cargo Hold": [("T", 2, 4, 1)],
    "Luxury Passenger Quarters": [(ALL_CLASS_LETTERS, 2, 1, 1)],
    "Barracks": [(ALL_CLASS_LETTERS, 2, 4, 2)],
    "Augmented Retro-thrusters": [("RF", 3, 0, 2), ("TL", 4, 0, 2), ("C", 5, 0, 2)],
    "Reinforced Interior Bulkheads": [("TRF", 0, 2, 2), ("LC", 0, 3, 2)],
    "Armour Plating": [("TRF", 0, 1, 2), ("LC", 0, 2, 2)],
    "Armoured Prow": [("C", 0, 4, 2)],
    "Tenebro-Maze": [("TRF", 1, 2, 2), ("LC", 2, 3, 2)],
    "Extended Supply Vaults": [(ALL_CLASS_LETTERS, 1, 4, 2)],
    "Crew Reclamation Facility": [(ALL_CLASS_LETTERS, 1, 1, 1)],
    "Munitorium": [("TRF", 2, 3, 2), ("LC", 3, 4, 2)],
    "Temple-shrine to the God Emperor": [(ALL_CLASS_LETTERS, 1, 1, 1)],
    "Librarium Vault": [(ALL_CLASS_LETTERS, 1, 1, 1)],
    "Trophy Room": [(ALL_CLASS_LETTERS, 1, 1, 1)],
    "Observation Dome": [(ALL_CLASS_LETTERS, 0, 1, 1)],
    "Murder-Servitors": [(ALL_CLASS_LETTERS, 1, 1, 2)],
}


def get_standard_components():
    return {
        row.name: row
        for row in tables.list_enabled_components(DEFAULT_BOOKS)
        if row.for_sale and row.origin == "standard"
    }


def test_hulls_match_table_1_1():
    actual = [
        (hull.name, hull.hull_class, hull.space, hull.points) for hull in tables.list_hulls_for_sale(DEFAULT_BOOKS)
    ]
    assert actual == [
        (name, HULL_CLASSES_BY_LETTER[letter], space, points) for name, letter, space, points in TABLE_1_1
    ]


def test_oddities_and_histories_match_table_1_2():
    actual = [
        (tables.load_oddity_table().get_row(roll).name, tables.load_history_table().get_row(roll).name)
        for roll in range(1, 11)
    ]
    assert actual == TABLE_1_2


def test_the_catalogue_has_drydocks_components_and_no_others():
    assert list(get_standard_components()) == list(TABLES_1_3_AND_1_4)


@pytest.mark.parametrize(("name", "rows"), TABLES_1_3_AND_1_4.items())
def test_component_costs_match_tables_1_3_and_1_4(name, rows):
    part = get_standard_components()[name]
    sizes = {letter: part.find_size(hull_class) for letter, hull_class in HULL_CLASSES_BY_LETTER.items()}
    actual = {letter: (size.power - size.generates, size.space, part.points) for letter, size in sizes.items() if size}
    assert actual == {letter: tuple(costs) for letters, *costs in rows for letter in letters}


def test_starred_components_and_facilities_are_limited_to_one_per_ship():
    names = list(TABLES_1_3_AND_1_4)
    assert [name for name, part in get_standard_components().items() if part.once] == names[
        names.index("Armour Plating") :
    ]
