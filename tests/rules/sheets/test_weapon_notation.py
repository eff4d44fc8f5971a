"""The sheet importer, the profile parser and the item parser read a printed weapon line alike."""

from rules.characters.weapons import parse_weapon_line
from rules.expeditions.tables import load_foe_table
from rules.sheets.weapon_lines import normalize_weapon_line
from rules.treasure.stat_lines import parse_weapon_overrides


def list_foe_weapons():
    lines = sorted({line for row in load_foe_table().rows for line in row.profile.weapons})
    weapons = [(line, parsed) for line in lines if (parsed := parse_weapon_line(line))]
    assert len(weapons) > 50
    return weapons


def test_importing_a_weapon_line_keeps_its_profile():
    for line, expected in list_foe_weapons():
        assert parse_weapon_line(normalize_weapon_line(line)) == expected


def test_an_item_gets_the_numbers_of_its_weapon_line():
    for line, (_, expected) in list_foe_weapons():
        overrides = parse_weapon_overrides(line)
        assert (overrides.penetration or 0) == expected.penetration, line
        for field in "damage", "damage_type", "range", "clip":
            assert getattr(overrides, field) == getattr(expected, field), line
