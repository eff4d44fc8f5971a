"""Tests of item profiles. Expected values are derived from Stars of Inequity, pages 84-92."""

import pytest

from rules.armour import LOCATIONS
from rules.ships.tables import HullClass
from rules.treasure import profiles
from rules.treasure.generator import ItemDesign


def build_test_profile(item_type, base, *marks, grade="common", quirks=()):
    return profiles.build_profile(ItemDesign(item_type, base, grade, marks=marks, quirks=quirks), HullClass.FRIGATE)


def format_weapon_summary(profile):
    weapon = profile.weapon
    qualities = ", ".join(weapon.qualities) or "-"
    return f"{weapon.damage} {weapon.damage_type}; Pen {weapon.penetration}; {qualities}; {profile.kg:g}kg"


def join_rule_texts(profile):
    return " ".join(rule.text for rule in profile.rules)


@pytest.mark.parametrize(
    ("base", "marks", "expected"),
    [
        ("razorchain", "", "1d5+2 R; Pen 2; Balanced, Flexible; 2kg"),
        ("chainsword", "", "1d10+2 R; Pen 2; Balanced, Tearing; 6kg"),
        ("chain-axe", "", "1d10+4 R; Pen 2; Tearing; 13kg"),
        ("relic-shield", "", "1d5+2 I; Pen 0; Defensive; 3kg"),
        ("relic-glaive", "", "1d10+5 R; Pen 2; Balanced; 12kg"),
        ("relic-flail", "", "1d10+8 I; Pen 0; Unwieldy; 15kg"),
        ("charged-gauntlet", "", "1d10+4 E; Pen 2; Balanced, Unstable; 5kg"),
        ("power-blade", "", "1d10+5 E; Pen 5; Balanced, Power Field; 3kg"),
        ("power-axe", "", "1d10+7 E; Pen 7; Power Field, Unbalanced; 6kg"),
        ("crystalline-blade", "", "1d10+2 R; Pen 8; Balanced, Power Field; 3kg"),
        ("power-axe", "ramshackle", "1d10+11 E; Pen 7; Unbalanced, Unstable; 12kg"),
        ("charged-gauntlet", "ramshackle", "1d10+8 E; Pen 2; Shocking, Unstable; 10kg"),
        ("chain-axe", "compact", "1d10+4 R; Pen 2; Tearing; 6.5kg"),
        ("chain-axe", "steady", "1d10+4 R; Pen 2; Balanced, Tearing; 13kg"),
        ("chainsword", "steady", "1d10+2 R; Pen 5; Balanced, Tearing; 6kg"),
        ("relic-flail", "steady", "1d10+8 I; Pen 3; Unwieldy; 15kg"),
        ("power-axe", "steady", "1d10+7 E; Pen 10; Power Field, Unbalanced; 6kg"),
        ("chain-axe", "potent swirling-energy", "1d10+10 E; Pen 4; Shocking, Tearing; 13kg"),
        ("chain-axe", "indestructible", "1d10+6 R; Pen 4; Tearing; 13kg"),
        ("relic-flail", "peerless-elegance", "1d10+10 I; Pen 2; Unbalanced; 7.5kg"),
        ("power-axe", "peerless-elegance", "1d10+9 E; Pen 9; Power Field; 3kg"),
        ("chainsword", "innovative-design", "1d10+1 R; Pen 2; Balanced, Tearing; 3kg"),
        ("relic-glaive", "remnant-of-the-endless", "1d10+5 E; Pen 4; Balanced, Power Field; 12kg"),
        ("relic-glaive", "death-dreams-fragment", "1d10+7 R; Pen 2; Balanced; 12kg"),
        ("chainsword", "bloodlust", "1d10+6 R; Pen 6; Balanced, Tearing; 6kg"),
        ("relic-shield", "entropic", "1d5+1 I; Pen 0; Defensive; 3kg"),
        ("razorchain", "deceitful", "1d5 R; Pen 2; Balanced, Flexible; 2kg"),
    ],
)
def test_melee_weapon_profiles(base, marks, expected):
    assert format_weapon_summary(build_test_profile("melee", base, *marks.split())) == expected


@pytest.mark.parametrize(
    ("base", "marks", "expected", "expected_ranged_stats"),
    [
        ("relic-javelin", "", "1d10 R; Pen 0; Accurate; 0.5kg", (10, "S/–/–", None, "")),
        ("pistol", "", "1d10+4 I; Pen 2; -; 3kg", (30, "S/2/–", 5, "2 Full")),
        ("rifle", "", "1d10+5 I; Pen 4; -; 7kg", (90, "S/3/5", 20, "Full")),
        ("flamer", "", "1d10+4 I; Pen 2; Flame; 6kg", (20, "S/–/–", 4, "2 Full")),
        ("thermal-cutter", "", "2d10+6 I; Pen 10; -; 40kg", (20, "S/–/–", 5, "2 Full")),
        ("heavy-rifle", "", "1d10+5 I; Pen 3; -; 35kg", (60, "S/4/8", 48, "2 Full")),
        ("hunters-rifle", "", "1d10+2 I; Pen 4; Accurate; 5kg", (200, "S/–/–", 5, "Full")),
        ("scattergun", "", "1d10+5 I; Pen 2; Scatter; 5kg", (30, "S/2/–", 12, "Full")),
        ("flamer", "steady", "1d10+4 I; Pen 4; Flame, Reliable; 6kg", (20, "S/–/–", 4, "2 Full")),
        ("pistol", "steady", "1d10+4 I; Pen 2; Accurate; 3kg", (30, "S/2/–", 5, "2 Full")),
        ("rifle", "incalculable-precision", "1d10+5 I; Pen 4; -; 7kg", (180, "S/3/5", 20, "Full")),
        ("rifle", "ramshackle", "1d10+7 X; Pen 4; Inaccurate, Unreliable; 14kg", (90, "S/3/5", 20, "Full")),
        ("relic-javelin", "ramshackle", "1d10+2 R; Pen 0; -; 1kg", (10, "S/–/–", None, "")),
        ("rifle", "peerless-elegance", "1d10+7 R; Pen 4; Reliable; 7kg", (90, "S/3/5", 80, "Full")),
        ("pistol", "innovative-design", "1d10+7 E; Pen 5; -; 3kg", (60, "S/2/–", 5, "2 Full")),
        ("pistol", "remnant-of-the-endless", "1d10+4 E; Pen 2; -; 3kg", (30, "S/2/–", None, "")),
        ("pistol", "death-dreams-fragment", "1d10+4 E; Pen 2; -; 3kg", (30, "S/2/–", 5, "")),
        ("relic-javelin", "entropic", "1d10-1 R; Pen 0; Accurate; 0.5kg", (10, "S/–/–", None, "")),
    ],
)
def test_ranged_weapon_profiles(base, marks, expected, expected_ranged_stats):
    profile = build_test_profile("ranged", base, *marks.split())
    weapon = profile.weapon
    assert (format_weapon_summary(profile), (weapon.range, weapon.rate, weapon.clip, weapon.reload)) == (
        expected,
        expected_ranged_stats,
    )


@pytest.mark.parametrize(
    ("base", "marks", "points", "kg"),
    [
        ("reinforced-hauberk", "", "040000", 15),
        ("reinforced-helm", "", "300000", 9),
        ("meshweave-cloak", "", "033333", 6),
        ("carapace-chestplate", "", "060000", 7),
        ("carapace-helm", "", "400000", 2),
        ("assassins-bodyglove", "", "333333", 5),
        ("light-power-armour", "", "777777", 40),
        ("power-armour", "", "888888", 65),
        ("meshweave-cloak", "compact potent", "077777", 3),
        ("carapace-helm", "incalculable-precision", "500000", 2),
        ("reinforced-hauberk", "ramshackle", "070000", 30),
        ("power-armour", "peerless-elegance", "999999", 32.5),
        ("reinforced-helm", "innovative-design", "400000", 9),
    ],
)
def test_armour_profiles(base, marks, points, kg):
    profile = build_test_profile("armour", base, *marks.split())
    assert ("".join(str(profile.armour.get(location, 0)) for location in LOCATIONS), profile.kg) == (points, kg)


@pytest.mark.parametrize(
    ("base", "marks", "power", "output", "space", "damage", "morale"),
    [
        ("jovian_2", "compact", 0, 45, 6, None, 0),
        ("single_shield", "compact", 5, 0, 1, None, 0),
        ("geller_field", "compact", 1, 0, 0, None, 0),
        ("sunsear", "compact", 6, 0, 1, "1d10+2", 0),
        ("sunsear", "compact incalculable-precision", 5, 0, 0, "1d10+2", 1),
        ("m100", "steady", 3, 0, 0, None, 5),
        ("sunsear", "potent", 6, 0, 4, "1d10+6", 0),
        ("jovian_2", "potent", 0, 55, 10, None, 0),
        ("strelov_1", "potent", 10, 0, 10, None, 3),
        ("strelov_1", "ramshackle", 12, 0, 12, None, -1),
        ("jovian_2", "ramshackle", 0, 45, 13, None, -1),
        ("geller_field", "peerless-elegance", 0, 0, 0, None, -1),
        ("jovian_2", "peerless-elegance", 0, 45, 9, None, -1),
        ("strelov_1", "innovative-design", 10, 0, 9, None, 0),
        ("strelov_1", "remnant-of-the-endless", 0, 0, 10, None, -3),
        ("jovian_2", "remnant-of-the-endless", 0, 50, 10, None, -3),
        ("m100", "death-dreams-fragment", 3, 0, 0, None, -3),
        ("starbreaker", "bloodlust", 3, 0, 4, "1d10+5", 0),
        ("jovian_2", "bloodlust", 0, 48, 10, None, 0),
        ("m100", "mindkiller", 3, 0, 0, None, -3),
        ("m100", "alluring", 3, 0, 0, None, 3),
        ("m100", "entropic", 6, 0, 0, None, 0),
        ("jovian_2", "entropic", 0, 42, 10, None, 0),
        ("m100", "deceitful", 3, 0, 0, None, -1),
    ],
)
def test_ship_component_profiles(base, marks, power, output, space, damage, morale):
    stats = build_test_profile("component", base, *marks.split()).fitting
    assert (stats.power, stats.output, stats.space, stats.damage, stats.morale) == (
        power,
        output,
        space,
        damage,
        morale,
    )


@pytest.mark.parametrize(
    ("base", "mark", "bonus"),
    [
        ("auspex", "potent", -5),
        ("auspex", "swirling-energy", 5),
        ("void-suit", "incalculable-precision", 15),
        ("auspex", "peerless-elegance", 5),
        ("void-suit", "peerless-elegance", 0),
        ("multikey", "innovative-design", 5),
        ("multikey", "mindkiller", 10),
        ("multikey", "entropic", 10),
    ],
)
def test_gear_test_bonuses(base, mark, bonus):
    base_bonus = {"auspex": 20, "multikey": 30, "void-suit": 0}[base]
    assert build_test_profile("gear", base, mark).bonus == base_bonus + bonus


@pytest.mark.parametrize(
    ("kind", "mark", "text", "matching_base", "other_base"),
    [
        ("melee", "peerless-elegance", "+5 to Parry", "chainsword", "power-axe"),
        ("ranged", "ramshackle", "Ork", "rifle", "hunters-rifle"),
        ("ranged", "death-dreams-fragment", "1d5 Insanity", "relic-javelin", "rifle"),
        ("ranged", "death-dreams-fragment", "refills", "rifle", "relic-javelin"),
        ("armour", "ramshackle", "+2 Strength Bonus", "light-power-armour", "carapace-helm"),
        ("armour", "innovative-design", "photo-visor", "carapace-helm", "meshweave-cloak"),
        ("armour", "innovative-design", "Jump Pack", "power-armour", "assassins-bodyglove"),
        ("armour", "innovative-design", "-30 Concealment", "carapace-chestplate", "carapace-helm"),
        ("gear", "remnant-of-the-endless", "power never fails", "auspex", "multikey"),
        ("component", "peerless-elegance", "overcharge", "jovian_2", "sunsear"),
    ],
)
def test_conditional_rules_apply_only_to_matching_bases(kind, mark, text, matching_base, other_base):
    assert text in join_rule_texts(build_test_profile(kind, matching_base, mark))
    assert text not in join_rule_texts(build_test_profile(kind, other_base, mark))


def test_peerless_elegance_removes_power_armour_strength_and_drawbacks():
    plain = build_test_profile("armour", "power-armour")
    elegant = build_test_profile("armour", "power-armour", "peerless-elegance")
    assert (plain.strength, "1d5 hours" in join_rule_texts(plain), "-30 Concealment" in join_rule_texts(plain)) == (
        20,
        True,
        True,
    )
    assert (
        elegant.strength,
        "1d5 hours" in join_rule_texts(elegant),
        "-30 Concealment" in join_rule_texts(elegant),
    ) == (0, False, False)


def test_craftsmanship_modifies_profiles():
    assert (
        format_weapon_summary(build_test_profile("melee", "chain-axe", grade="best"))
        == "1d10+5 R; Pen 2; Tearing; 13kg"
    )
    best = build_test_profile("armour", "carapace-helm", grade="best")
    assert (best.armour, best.kg) == ({"head": 5}, 1)
    assert build_test_profile("ranged", "rifle", grade="poor").weapon.qualities == ("Unreliable",)
    assert build_test_profile("ranged", "rifle", grade="good").weapon.qualities == ("Reliable",)
    assert build_test_profile("ranged", "rifle", "ramshackle", grade="good").weapon.qualities == ("Inaccurate",)
    assert build_test_profile("ranged", "flamer", "steady", grade="poor").weapon.qualities == ("Flame",)
    assert "any miss" in join_rule_texts(build_test_profile("ranged", "rifle", "ramshackle", grade="poor"))
    assert build_test_profile("gear", "auspex", "alluring", grade="poor").craftsmanship == "best"


@pytest.mark.parametrize(("grade", "text"), [("poor", "4 m and bears 150"), ("good", "175"), ("best", "200")])
def test_retraction_rod_load_limit_depends_on_craftsmanship(grade, text):
    assert [text in rule.text for rule in build_test_profile("gear", "retraction-rod", grade=grade).rules] == [True]


@pytest.mark.parametrize(
    ("marks", "name"),
    [
        ((), "Trusty Power Axe"),
        (("ramshackle",), "Ramshackle Power Axe"),
        (("compact", "swirling-energy"), "Compact Power Axe of Swirling Energy"),
        (("swirling-energy", "incalculable-precision"), "Power Axe of Swirling Energy and Incalculable Precision"),
    ],
)
def test_item_name_includes_marks_or_first_quirk(marks, name):
    assert profiles.format_item_name(ItemDesign("melee", "power-axe", marks=marks, quirks=("trusty",))) == name
