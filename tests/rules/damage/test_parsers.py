import pytest

from rules.armour import LOCATIONS, parse_armour_text
from rules.characters.weapons import PersonalWeaponProfile, parse_weapon_line
from rules.dice import Dice
from rules.expeditions.tables import load_foe_table
from rules.worlds.creatures import roll_creature

BOLTGUN = PersonalWeaponProfile("Basic", "1d10+5", "X", 4, 90, "S/2/4", 24, "Full", ("Tearing",))


@pytest.mark.parametrize(
    "line",
    [
        "Boltgun (Basic; 90m; S/2/4; 1d10+5 X; Pen 4; Clip 24; Reload Full; Tearing)",
        "or boltgun (Basic, 90 m, S/2/4, 1d10+5X, Pen 4, Clip 24, Rld Full, tearing).",
        "Boltgun (Class: Basic; Range: 90m; RoF: S/2/4; Damage: 1D10 + 5 Explosive; Pen: 4; Clip: 24; Rld 1; Tearing†)",
        "Boltgun (Basic 90m S/2/4 1d10+5† X Pen 4 Clip 24 Reload Full Tearing)",
    ],
)
def test_weapon_notations_give_one_profile(line):
    assert parse_weapon_line(line) == ("Boltgun", BOLTGUN)


def test_brackets_in_name_and_rated_qualities():
    name, weapon = parse_weapon_line("Multi-melta (Mars) (60m; –/3/–; 4d10+5 E; Pen 13; Rld 2Full; Blast 1, Reliable)")
    assert (name, weapon.wielded, weapon.qualities) == ("Multi-melta (Mars)", "Ranged", ("Blast (1)", "Reliable"))
    assert (weapon.rate_of_fire, weapon.reload_half_actions) == ((False, 3, 0), 4)
    assert (weapon.get_quality_rating("blast"), weapon.get_quality_rating("Tearing")) == (1, 0)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Fist (1d5–3 I; Primitive)", PersonalWeaponProfile("Melee", "1d5-3", "I", qualities=("Primitive",))),
        ("Claws (1d10+3; Reliable)", PersonalWeaponProfile("Melee", "1d10+3", "I", qualities=("Reliable",))),
        ("Knife (3m; 1d5+3 R)", PersonalWeaponProfile("Thrown", "1d5+3", "R", range=3)),
        ("Sword (1d10+3 R, Balanced", PersonalWeaponProfile("Melee", "1d10+3", "R", qualities=("Balanced",))),
    ],
)
def test_short_weapon_lines(line, expected):
    assert parse_weapon_line(line)[1] == expected


@pytest.mark.parametrize("line", ["", "Knife", "Knife (sharp)", "(1d10 R)", "Gun (999d10 R)", "Gun (1d0 R)", "(((("])
def test_line_without_valid_damage_is_rejected(line):
    assert parse_weapon_line(line) is None


@pytest.mark.parametrize(
    ("text", "head", "arms", "body", "legs"),
    [
        ("None", 0, 0, 0, 0),
        ("Hide (Body 2)", 0, 0, 2, 0),
        ("All 4", 4, 4, 4, 4),
        ("Flak (Arms 3, Body 3, Legs 3; Primitive)", 0, 3, 3, 3),
        ("Flak coat (Arms, Body, and Legs 3), helmet (Head 2)", 2, 3, 3, 3),
        ("Carapace (All 5, Body 6)", 5, 5, 6, 5),
        ("Mesh (3 Body, 2 Arms, 1 Legs)", 0, 2, 3, 1),
        ("Heavy leathers (2 All)", 2, 2, 2, 2),
        ("4/2/5/2", 4, 2, 5, 2),
        ("Machine (6)", 6, 6, 6, 6),
        ("Mk 3 plate (Body: 7)", 0, 0, 7, 0),
    ],
)
def test_armour_notations(text, head, arms, body, legs):
    points = parse_armour_text(text).points
    assert [points.get(location, 0) for location in LOCATIONS] == [head, body, arms, arms, legs, legs]


def test_every_shipped_and_generated_profile_is_parsed():
    dice = Dice(1)
    profiles = [row.profile for row in load_foe_table().rows] + [roll_creature(dice).profile for _ in range(300)]
    for profile in profiles:
        assert bool(parse_armour_text(profile.armour).points) == (profile.armour != "None")
        for line in profile.weapons:
            _, weapon = parse_weapon_line(line)
            assert f"{weapon.damage}" in line.replace("+0", "")
            assert f"Pen {weapon.penetration}" in line
            assert weapon.is_melee == ("(Melee" in line)
            assert not any(word in quality for quality in weapon.qualities for word in ("Pen", "Clip", "Reload", "/"))
