"""Tests of the armoury catalogue, its name lookup, and ammunition."""

import pytest

from rules.characters.tables import get_skill_characteristic
from rules.errors import UserError
from rules.treasure import ammunition, tables
from rules.treasure.armoury import add_named_item, build_named_item, find_armoury_entry
from rules.treasure.catalogue import get_armoury_entries
from rules.treasure.models import HOLD_ID, TreasureItem
from tests.support.factories import create_game


def test_ids_are_unique_across_tables():
    catalogues = [*tables.load_base_item_tables().values(), *map(tables.load_armoury_table, tables.ARMOURY_TABLE_NAMES)]
    assert sum(len(catalogue.rows) for catalogue in catalogues) == len(get_armoury_entries())


def test_every_name_and_alias_finds_its_own_entry():
    for entry in get_armoury_entries().values():
        for name in entry.name, *tables.get_base_item(entry.id).aliases:
            expected_id = "core-flamer" if entry.id == "flamer" else entry.id
            assert find_armoury_entry(name.upper()).id == expected_id
            assert build_named_item(name).design.base == expected_id


def test_every_bonus_names_a_real_skill():
    for entry in get_armoury_entries().values():
        profile = entry.build_profile("good")
        for skill in (*profile.uses, *(name for _, aid in profile.aids for name in aid.skills)):
            assert skill == "Agility-based" or get_skill_characteristic(skill), entry.id


@pytest.mark.parametrize(
    ("name", "expected_name"),
    [
        ("bolter", "Boltgun"), ("Las Pistol", "Laspistol"), ("knives", "Knife"), ("chain axes", "Chain Axe"),
        ("power armor", "Power Armour"), ("Boltgun (Locke)", "Boltgun"), ("Ryza-pattern flamer", "Flamer"),
        ("Lasgun (Accatran Pattern)", "Lasgun"), ("Mezoa pattern meltagun", "Meltagun (Mezoa)"),
        ("officer’s cutlasses", "Officer's Cutlass"), ("microbead", "Micro-bead"),
        ("boltgnu", None), ("bolt", None), ("Meltagun (Voss)", None), ("sword cane", None), ("", None), ("s", None),
    ],
)  # fmt: skip
def test_lookup_accepts_variants_but_never_guesses(name, expected_name):
    entry = find_armoury_entry(name)
    assert (entry and entry.name) == expected_name


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Best Craftsmanship bolt pistol", ("Bolt Pistol", "best", 1, "1d10+5", 4)),
        ("3 frag grenades", ("Frag Grenade", "common", 3, "2d10", 0)),
        ("Krak grenade x2", ("Krak Grenade", "common", 2, "2d10+4", 6)),
        ("mono sword", ("Mono Sword", "common", 1, "1d10", 2)),
        ("two best-Craftsmanship mono-knives", ("Mono Knife", "best", 2, "1d5+1", 2)),
        ("Power Sword (Good)", ("Power Sword", "good", 1, "1d10+5", 5)),
        ("Lasgun (Good, overcharge pack)", ("Lasgun", "good", 1, "1d10+4", 0)),
        ("Boltgun (Locke) with a red-dot laser sight and 2 clips", ("Boltgun", "common", 1, "1d10+5", 4)),
        ("Widowmaker (Pistol; 30m; S/2/-; 1d10+6 X; Pen 5; Clip 8)", ("Widowmaker", "common", 1, "1d10+6", 5)),
        ("Best chainsword: 1d10+7 R; Pen 3", ("Chainsword", "best", 1, "1d10+7", 3)),
        ("Old Gun Basic 90m S/2/4 1d10+5 X 4 24 Full Tearing", ("Old Gun", "common", 1, "1d10+5", 4)),
        ("Sword (my father's)", ("Sword", "common", 1, "1d10", 0)),
    ],
)
def test_sheet_line_gives_its_weapon(text, expected):
    item = build_named_item(text)
    weapon = item.get_profile().weapon
    assert (item.name, item.design.craftsmanship, item.quantity, weapon.damage, weapon.penetration) == expected


@pytest.mark.parametrize(
    "text", ["Good luck token", "10 m of rope", "Odd gun (1d10 banana 7 7 7)", "sword with silencer"]
)
def test_unknown_line_is_kept_verbatim(text):
    item = build_named_item(text)
    assert (item.name, item.quantity, item.get_profile().weapon) == (text, 1, None)


def test_add_named_item_saves_armour():
    game = create_game()
    item = add_named_item(game, HOLD_ID, "Best Craftsmanship storm trooper carapace")
    profile = game.entities.require(TreasureItem, item.id).get_profile()
    assert (set(profile.armour.values()), profile.kg) == ({7}, 7.5)


def test_firing_reloading_and_clearing_a_jam_spend_ammunition():
    pistol = build_named_item("bolt pistol with 1 spare clip")
    assert [ammunition.spend_rounds(pistol, 3) for _ in range(4)] == [3, 3, 2, 0]
    ammunition.reload_weapon(pistol)
    assert ammunition.format_ammunition(pistol) == "8 of 8 loaded, 0 spare clips"
    pistol.jammed = True
    ammunition.clear_jam(pistol)
    assert (pistol.jammed, ammunition.get_loaded_rounds(pistol)) == (False, 0)
    with pytest.raises(UserError, match="no spare clips"):
        ammunition.reload_weapon(pistol)
