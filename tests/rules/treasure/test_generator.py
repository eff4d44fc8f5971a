from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic_core import from_json, to_json

from rules.dice import Dice
from rules.ships.tables import HullClass, load_component_table
from rules.treasure import creation, profiles, records, tables
from rules.treasure.generator import ItemDesign, TreasureRequest, roll_design
from tests.support.dice import ScriptedDice
from tests.support.factories import create_game

EXPECTED_ROWS_BY_TABLE = {
    "types": "melee*2 ranged*2 armour*2 gear*2 component*2",
    "melee": "razorchain chainsword chain-axe relic-shield relic-glaive relic-flail charged-gauntlet power-blade "
    "power-axe crystalline-blade",
    "ranged": "relic-javelin pistol*2 rifle*2 flamer thermal-cutter heavy-rifle hunters-rifle scattergun",
    "armour": "reinforced-hauberk*2 reinforced-helm meshweave-cloak*2 carapace-chestplate carapace-helm "
    "assassins-bodyglove light-power-armour power-armour",
    "gear": "auspex combi-tool cybernetic-attachment multicompass multikey navis-prima preysense-goggles "
    "chameleoline-cloak jump-pack void-suit",
    "components": "drive*2 warp_engine geller_field void_shield bridge augur_array lance*2 macrobattery",
    "origins": "finely-wrought*3 archeotech*3 xenos*2 cursed*2",
    "miracles": "imposing*2 compact*2 steady potent swirling-energy incalculable-precision indestructible "
    "multiple-blessings",
    "constructions": "ramshackle*2 peerless-elegance*2 innovative-design*2 remnant-of-the-endless*2 "
    "death-dreams-fragment*2",
    "curses": "bloodlust*2 mindkiller*2 alluring*2 entropic*2 deceitful*2",
    "craftsmanship": "poor*2 common*5 good*2 best",
    "quirks": "surly cruel patient unpredictable resplendent vanishing trusty zealous dogged lucky",
}


@pytest.mark.parametrize("name", EXPECTED_ROWS_BY_TABLE)
def test_each_face_gives_the_printed_row(name):
    spans = [token.partition("*") for token in EXPECTED_ROWS_BY_TABLE[name].split()]
    expected = [row for row, _, faces in spans for _ in range(int(faces or 1))]
    assert [tables.get_table_by_name(name).get_row(face).id for face in range(1, 11)] == expected


def test_finely_wrought_is_best_with_one_quirk_and_no_craftsmanship_roll():
    design = roll_design(ScriptedDice(1, 2, 3, 7), TreasureRequest())
    assert design == ItemDesign("melee", "chainsword", "best", "finely-wrought", (), ("trusty",))


def test_multiple_blessings_and_two_quirks_re_roll_repeats():
    design = roll_design(ScriptedDice(3, 6, 4, 10, 10, 6, 6, 1, 5, 9, 9, 2), TreasureRequest())
    assert design == ItemDesign("ranged", "flamer", "good", "archeotech", ("imposing", "potent"), ("cruel", "dogged"))


@pytest.mark.parametrize(("kind", "quirks"), [("melee", 2), ("ranged", 2), ("armour", 1), ("gear", 1)])
def test_only_ramshackle_weapons_have_an_extra_quirk(kind, quirks):
    assert len(roll_design(ScriptedDice(9, 1, 5, fallback_seed=0), TreasureRequest((kind,), "xenos")).quirks) == quirks


@pytest.mark.parametrize(("face", "bonus", "grade"), [(1, 1, "poor"), (1, 2, "common"), (5, 3, "good"), (9, 6, "best")])
def test_a_bonus_adds_to_the_craftsmanship_die(face, bonus, grade):
    assert (
        roll_design(ScriptedDice(1, 1, face, 1), TreasureRequest(("gear",), "cursed", bonus=bonus)).craftsmanship
        == grade
    )


def test_deceitful_component_has_true_base_of_another_kind():
    design = roll_design(
        ScriptedDice(1, 1, 9, 2, 7, 1, 5, 1), TreasureRequest(("component",), "cursed"), HullClass.FRIGATE
    )
    assert (design.base, design.true_base) == ("jovian_2", "m100")


@given(st.integers(), st.sampled_from(list(HullClass)))
def test_a_component_fits_the_hull(seed, hull):
    design = roll_design(Dice(seed), TreasureRequest(("component",)), hull)
    assert load_component_table()[design.base].find_size(hull)


def test_every_mark_and_quirk_changes_profile_of_every_item_type():
    samples = {"melee": "chainsword", "ranged": "rifle", "armour": "carapace-helm", "gear": "auspex"}
    for item_type, base in (samples | {"component": "sunsear"}).items():
        designs = [
            ItemDesign(item_type, base, marks=(mark.id,))
            for mark in tables.get_marks_by_id().values()
            if not mark.again
        ]
        designs += [ItemDesign(item_type, base, quirks=(quirk.id,)) for quirk in tables.load_quirk_table().rows]
        assert len(designs) == 17 + 10
        assert [
            design
            for design in designs
            if profiles.build_profile(design) == profiles.build_profile(ItemDesign(item_type, base))
        ] == []


def test_records_match_table_probabilities_and_are_deterministic():
    dice, count = Dice(7), 5_000
    generated_records = [records.generate_treasure_record(dice) for _ in range(count)]
    assert from_json(to_json(generated_records)) == generated_records
    assert records.generate_treasure_record(Dice(7)) == generated_records[0]
    probabilities = {
        "type": dict.fromkeys(["Melee Weapon", "Ranged Weapon", "Armour", "Gear and Tools", "Ship Component"], 0.2),
        "origin": {"Finely Wrought": 0.3, "Ancient Miracle": 0.3, "Alien Technology": 0.2, "Cursed Artefact": 0.2},
        # 0.3 always Best, 0.3 on 1d10+3, and 0.4 on 1d10.
        "craftsmanship": {"Poor": 0.08, "Common": 0.32, "Good": 0.14, "Best": 0.46},
    }
    for key, expected in probabilities.items():
        shares = {
            name: occurrences / count
            for name, occurrences in Counter(record[key] for record in generated_records).items()
        }
        assert shares == pytest.approx(expected, abs=0.025)


@pytest.mark.parametrize("hide_curses", [True, False])
def test_reroll_keeps_every_option_of_the_original_roll(hide_curses):
    game, request = create_game(Dice(1)), creation.build_treasure_request("melee", craftsmanship="good")
    item, hidden_flags = creation.create_unposted_treasure(game, request, hide_curses=hide_curses), set()
    for _ in range(60):
        item = creation.reroll_item(game, item)
        assert (item.design.type, item.design.craftsmanship) == ("melee", "good")
        if item.design.is_concealable:
            hidden_flags.add(item.curse_hidden)
    assert hidden_flags == {hide_curses}
