"""Tests of weapon and armour stat lines, and of the overrides that they produce."""

from dataclasses import replace
from itertools import product

import pytest

from rules.armour import LOCATIONS
from rules.errors import UserError
from rules.treasure import stat_lines, tables
from rules.treasure.manual_entry import ProfileInput, build_item, get_designs_by_name

BASE_ITEMS = list(tables.get_base_items_by_id().values())


def build_profile(name, grade="common", **values):
    return build_item(name, grade=grade, profile_input=ProfileInput(**values)).get_profile()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1D10+4 R", ("1d10+4", "R")),
        ("1d10+4 (R)", ("1d10+4", "R")),
        ("1d10+4(Rending)", ("1d10+4", "R")),
        ("1d10+4† R", ("1d10+4", "R")),
        (" d5–1e ", ("1d5-1", "E")),
        ("1d10 - 1 I", ("1d10-1", "I")),
        ("2d10 Explosive", ("2d10", "X")),
        ("1d10 + 2", ("1d10+2", None)),
        ("5 E", ("5", "E")),
        ("Claws (Melee; 1d10+7 R; Pen 7; Tearing)", ("1d10+7", "R")),
    ],
)
def test_damage_is_parsed_in_common_formats(text, expected):
    overrides = stat_lines.parse_weapon_overrides(text)
    assert (overrides.damage, overrides.damage_type) == expected


@pytest.mark.parametrize(
    "text",
    [
        "1d10+4 I or R",
        "1d10+4 R 2 6",
        "1d10 Q",
        "1d10+3 plasma",
        "1d10+SB R",
        "1d10 R; Pen 2; Pen 3",
        "1d10 R; Pen 999",
        "1d10 R, 2d10 E",
    ],
)
def test_ambiguous_weapon_line_is_rejected(text):
    with pytest.raises(UserError):
        stat_lines.parse_weapon_overrides(text)


@pytest.mark.parametrize(
    ("text", "expected_points"),
    [
        *((text, "444444") for text in ("4", "AP 4", "4 AP", "(All 4)", "4 All", "All: 4.", "Flak armour (All 4)")),
        ("ALL: 3, head 0", "033333"),
        ("Body 5, All 3", "353333"),
        ("Body 5, rest 3", "353333"),
        ("Left arm 5, arms 3", "005300"),
        ("Chest 5, Arms and Legs 3", "053333"),
        ("arms, body, legs 3", "033333"),
        ("3 (All except Head)", "033333"),
        ("3 (Arms, Body)", "033300"),
        ("2 Head / 5 Body", "250000"),
        ("head 2 left arm 1", "201000"),
        ("Body 2, Primitive", "020000"),
    ],
)
def test_armour_is_parsed_in_common_formats(text, expected_points):
    points = stat_lines.parse_armour(text).points
    locations = "head", "body", "left_arm", "right_arm", "left_leg", "right_leg"
    assert "".join(str(points.get(location, 0)) for location in locations) == expected_points


@pytest.mark.parametrize(
    "text", ["2,5,3,3", "2/5/3/3", "2 5", "4, Body 5", "Body 5, Head", "Body 5, Body 4", "Body 5, 3"]
)
def test_ambiguous_armour_raises_a_question(text):
    with pytest.raises(UserError, match="Which"):
        stat_lines.parse_armour(text)


def iter_printed_lines(weapon, kg):
    """Yield `weapon` as a stat block's line and as a table's row, with each separator and dash in use."""
    for dash, type_format in product("-–—", ("{} {}", "{}{}", "{} ({})")):
        damage, qualities = type_format.format(weapon.damage, weapon.damage_type), ", ".join(weapon.qualities)
        weapon_range, rate = weapon.range and f"{weapon.range}m", weapon.rate.replace("–", dash)
        cells = [weapon.wielded, weapon_range, rate, damage, f"Pen {weapon.penetration}"]
        cells += [
            weapon.clip and f"Clip {weapon.clip}",
            weapon.reload and f"Reload {weapon.reload}",
            qualities,
            f"{kg:g}kg",
        ]
        for separator in "; ", ", ", " ", " / ", ";\n":
            yield separator.join(filter(None, cells))
        yield f"Name (Base Profile: {'; '.join(filter(None, cells))})"
        cells = [weapon.wielded, weapon_range or dash, rate, damage, str(weapon.penetration)]
        cells += [str(weapon.clip or dash), weapon.reload or dash] if weapon.rate else []
        yield "\t".join(["Heavy Bolt Pistol", *cells, qualities or dash, f"{kg:g} kg", "Very Rare"])


@pytest.mark.parametrize(
    "base", [base for base in BASE_ITEMS if base.weapon and base.weapon.damage != "0"], ids=lambda base: base.id
)
def test_every_printed_form_of_a_book_weapon_round_trips(base):
    expected = replace(base.weapon, qualities=tuple(sorted(base.weapon.qualities))), base.kg or 1
    for line in iter_printed_lines(*expected):
        profile = build_profile("Heirloom", damage=line)
        assert (profile.weapon, profile.kg) == expected, line


def test_every_printed_form_of_a_book_armour_round_trips():
    formats = product(("{0} {1}", "{1} {0}", "{0}: {1}", "{1} ({0})", "{0} AP {1}"), (", ", "; ", " / ", " "), (1, -1))
    for (entry_format, separator, step), base in product(formats, [base for base in BASE_ITEMS if base.armour]):
        entries = [entry_format.format(key.replace("_", " ").title(), value) for key, value in base.armour.items()]
        assert stat_lines.parse_armour(separator.join(entries[::step])).points == base.armour


@pytest.mark.parametrize("grade", ["poor", "common", "good", "best"])
def test_weight_override_changes_only_the_weight(grade):
    for name, design in get_designs_by_name().items():
        if design.type != "component":
            assert build_profile(name, grade, kg=60) == replace(build_profile(name, grade), kg=60)


@pytest.mark.parametrize(
    ("field", "value", "expected_value"),
    [
        ("damage", "2d10", "2d10"),
        ("penetration", 0, 0),
        ("qualities", "toxic", ("Toxic",)),
        ("qualities", "-", ()),
        ("range", 7, 7),
        ("rate", "s / 2 / -", "S/2/–"),
        ("clip", 9, 9),
        ("reload", "3full", "3 Full"),
    ],
)
@pytest.mark.parametrize(("name", "grade"), [("Chainsword", "best"), ("Rifle", "good")])
def test_weapon_override_changes_only_its_field(name, grade, field, value, expected_value):
    original = build_profile(name, grade)
    expected = replace(original, weapon=replace(original.weapon, **{field: expected_value}))
    assert build_profile(name, grade, **{field: value}) == expected


def test_armour_override_keeps_the_strength_of_power_armour():
    profile = build_profile("Power Armour", "best", armour="10")
    assert (profile.armour, profile.strength) == (dict.fromkeys(LOCATIONS, 10), 20)


def test_empty_table_cells_do_not_make_a_weapon_ranged():
    profile = build_profile("Heirloom", damage="1d10+3 R", rate="-", reload="—")
    assert (profile.type, profile.weapon.wielded, profile.weapon.rate, profile.weapon.reload) == (
        "melee",
        "Melee",
        "",
        "",
    )


def test_option_that_contradicts_the_stat_line_raises_a_question():
    with pytest.raises(UserError, match="Which is right for its penetration"):
        build_profile("Heirloom", damage="1d10 R; Pen 2", penetration=3)
