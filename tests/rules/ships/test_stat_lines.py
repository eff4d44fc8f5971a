"""Tests of hull and component stat lines."""

from collections import Counter
from itertools import product

import pytest

from rules.errors import UserError
from rules.ships import homebrew, tables
from rules.ships.tables import HullClass
from tests.support.factories import create_game

HULL_LABELS = "Speed", "Manoeuvrability", "Detection", "Hull Integrity", "Armour", "Turret Rating", "Space", "SP"
SWORD_STATS = "Speed 8, Man +20, Det +15, HI 35, Armour 18, Turrets 1, Space 40, SP 40"


def list_printed_lines(values):
    """Return the (label, value) pairs `values` in every layout, including a table's header and row."""
    layouts = product(("{0} {1}", "{0}: {1}", "{1} {0}", "{0}:\n{1}"), (", ", "; ", " / ", "/", " ", "\r\n", "\t"))
    lines = [separator.join(pair_format.format(*pair) for pair in values) for pair_format, separator in layouts]
    return [*lines, "\n".join(" ".join(map(str, row)) for row in zip(*values, strict=True))]


@pytest.mark.parametrize("hull", tables.load_hull_table().rows, ids=lambda hull: hull.id)
def test_every_printed_form_of_a_book_hull_round_trips(hull):
    game, fields = create_game(), {*homebrew.HULL_FIELDS_BY_LABEL.values()}
    values = hull.speed, f"{hull.manoeuvrability:+}".replace("-", "–"), f"{hull.detection:+}", hull.integrity
    values += hull.armour, hull.turrets, hull.space, hull.points
    stat_lines = list_printed_lines(list(zip(HULL_LABELS, values, strict=True)))
    slot_lines = list_printed_lines([(slot.title(), count) for slot, count in Counter(hull.slots).items()])
    for stats_text, slots_text in zip(stat_lines, slot_lines, strict=True):
        for texts in (stats_text, slots_text), (f"{stats_text}\nWeapon Capacity: {slots_text}", ""):
            parsed = homebrew.add_homebrew_hull(game, "Copy", hull.hull_class, *texts)
            assert parsed.model_dump(include=fields) == hull.model_dump(include=fields), texts
            assert sorted(parsed.slots) == sorted(hull.slots), texts


@pytest.mark.parametrize(
    "part", [row for row in tables.load_component_table().rows if row.weapon], ids=lambda row: row.id
)
def test_every_printed_form_of_a_book_weapon_round_trips(part):
    game, size, weapon = create_game(), part.sizes[0], part.weapon
    values = [("Power", size.power), ("Space", size.space), ("SP", part.points), ("Strength", weapon.strength)]
    values += [("Damage", weapon.damage), ("Crit Rating", weapon.crit), ("Range", f"{weapon.range} VU")]
    for line in list_printed_lines(values):
        parsed = homebrew.add_homebrew_component(game, "Copy", part.kind, "standard", line, "")
        printed_fields = {"strength", "damage", "crit", "range", "lance"}
        assert parsed.weapon == tables.ShipWeaponProfile(**weapon.model_dump(include=printed_fields)), line
        assert (parsed.sizes[0].power, parsed.sizes[0].space, parsed.points) == (size.power, size.space, part.points)


@pytest.mark.parametrize(
    ("stats_text", "slots_text"),
    [
        ("8/20/15/35/18/1/40/40", ""),
        (SWORD_STATS, "Port/Starboard 2"),
        (SWORD_STATS, "1 Prow 2"),
        (f"{SWORD_STATS} Weapon Capacity: Dorsal 2", "Prow 1, Dorsal 1"),
    ],
)
def test_ambiguous_hull_raises_a_question(stats_text, slots_text):
    with pytest.raises(UserError, match="Which"):
        homebrew.add_homebrew_hull(create_game(), "Copy", HullClass.FRIGATE, stats_text, slots_text)
