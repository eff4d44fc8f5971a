import pytest

from rules.characters.tables import load_skill_table
from rules.errors import UserError
from rules.sheets.items import list_item_lines
from rules.sheets.parser import MAX_TEXT_LENGTH, parse_sheets, parse_stat_block
from tests.support.sheets import BOOK_BLOCK, LAYOUTS, PLAYER_SHEET, SCORES, SKILLS, TALENTS

HEADER = "WS BS S T Ag Int Per WP Fel\n"
SCORE_ROWS = f"{HEADER}41 36 33 44 38 52 35 47 29\n"


def assert_is_ilse(sheet):
    profile = sheet.profile
    assert (sheet.name, profile.characteristics, profile.wounds) == ("Ilse Varn", SCORES, 13)
    assert (profile.skills, profile.talents, profile.traits) == (SKILLS, TALENTS, [])
    assert sheet.ambiguities == []


def list_option_labels(sheet):
    return [[option.label for option in ambiguity.options] for ambiguity in sheet.ambiguities]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_gives_the_same_character(layout):
    assert_is_ilse(parse_stat_block(LAYOUTS[layout]))


@pytest.mark.parametrize(
    "layout",
    [
        "book",
        "book_interleaved",
        "inline",
        "inline_pipes",
        "dashes",
        "sums",
        "bonus_first",
        "grouped_training",
        "lower_case",
        "abbreviation_in_brackets",
        "wikidot",
        "no_header",
    ],
)
def test_text_that_lost_its_line_breaks_gives_the_same_character(layout):
    assert_is_ilse(parse_stat_block(LAYOUTS[layout].replace("\n", " ")))


def test_a_printed_block_keeps_its_melee_damage():
    sheet = parse_stat_block(BOOK_BLOCK)
    assert sheet.profile.weapons == [
        "Hook (Melee; 1d10+5 R; Pen 1; Unbalanced)",
        "deck gun (Basic; 30m; S/2/-; 1d10+4 I; Pen 0; Clip 8; Reload 2Full; Scatter)",
    ]
    assert (sheet.profile.armour, sheet.profile.gear) == ("Boarding coat (Arms 2, Body 3)", ["Lamp", "2 frag grenades"])
    assert sheet.unread == []


@pytest.mark.parametrize("line_break", ["\n", " "])
def test_a_players_sheet_gives_its_own_fields_and_gains_the_strength_bonus(line_break):
    sheet = parse_stat_block(
        PLAYER_SHEET.replace("Unbalanced\nBest Craftsmanship bolt pistol", "Unbalanced").replace("\n", line_break)
    )
    assert (sheet.texts["career"], sheet.texts["home_world"]) == ("Explorator", "Forge World")
    assert [sheet.numbers[key] for key in ("xp_total", "xp_spent", "fate_max", "insanity")] == [7500, 7200, 2, 3]
    assert sheet.profile.weapons == ["Boat hook (Melee; 1d10+4 R; Pen 1; Unbalanced)"]


def test_a_weapon_table_is_read_by_its_columns():
    table = "Name|Class|Range|RoF|Dam|Type|Pen|Clip|Rld|Special\nRivet gun|Pistol|20|S/3/-|1d10+2|I|2|12|Full|Tearing"
    sheet = parse_stat_block(SCORE_ROWS + table)
    assert sheet.profile.weapons == ["Rivet gun (Pistol; 20m; S/3/-; 1d10+2 I; Pen 2; Clip 12; Reload Full; Tearing)"]


@pytest.mark.parametrize(
    "text",
    [
        f"{HEADER}41 36 33 (8) 44 38 52 35 47 29",
        f"{HEADER}41 36 33 44(x2) 38 52 35 47 29",
        f"{HEADER}41 36 33 44 (+4) 38 52 35 47 29",
        f"{SCORE_ROWS}Total TB: 8",
        f"{HEADER}(8)\n41 36 33 44 38 52 35 47 29\nTraits: Unnatural Toughness (×2).",
        "|WS|BS|S|T|Ag|\n| | | |(8)| |\n|41|36|33|44|38|",
        "Strength: 33\nToughness: 44 (8)",
        f"{HEADER}8\n41 36 33 44 38 52 35 47 29\nTotal TB: 8",
        "WS BS S T Ag Int Per WP Fel 8 31 36 33 44 38 52 35 37 39 Traits: Unnatural Toughness (x2)",
    ],
)
def test_an_unnatural_bonus_becomes_a_trait(text):
    sheet = parse_stat_block(text)
    assert (sheet.profile.traits, sheet.profile.toughness_bonus) == (["Unnatural Toughness (x2)"], 8)
    assert sheet.ambiguities == []


@pytest.mark.parametrize(
    ("text", "expected_labels"),
    [
        ("Wounds: 12\nWounds: 14", ["Wounds 12", "Wounds 14"]),
        ("Wounds: 9/12", ["9 Wounds are left", "9 damage is taken"]),
        ("Talents: Peer (Navy or Underworld)", ["Navy", "Underworld"]),
        ("Skills: either Dodge or Climb and Swim.", ["Dodge", "Climb and Swim"]),
        ("Armour: 4 (6 with helmet)", ["All 4", "All 6", "None"]),
        ("XP: 6000", ["Only the 4,500 of character creation", "All of it"]),
        ("Fate: 3\nWeapons: Maul (1d10+5 I)", ["No, add 3 to it", "Yes, it is included"]),
        ("(10)", ["Unnatural Intelligence (x2)", "Leave it out"]),
    ],
)
def test_an_ambiguous_passage_is_asked(text, expected_labels):
    assert list_option_labels(parse_stat_block(SCORE_ROWS + text)) == [expected_labels]


def test_a_choice_within_an_alternative_is_asked_only_if_that_is_chosen():
    sheet = parse_stat_block(f"{SCORE_ROWS}Skills: Dodge, either Climb or Pilot (pick one) +10.")
    assert (sheet.profile.skills, len(sheet.ambiguities)) == (["Dodge"], 1)
    sheet.resolve_ambiguity(0, 1)
    sheet.resolve_ambiguity(0, 0)
    assert sheet.profile.skills == ["Dodge", "Pilot (Flyers) +10"]


@pytest.mark.parametrize(
    ("option_index", "expected_skills"),
    [(0, ["Dodge +10", "Medicae"]), (1, ["Awareness", "Dodge +20", "Medicae"])],
)
def test_ticks_that_lost_their_columns_are_one_question(option_index, expected_skills):
    table = "Skill B T +10 +20 Skill B T +10 +20\nAwareness (Per) X Dodge (Ag) X X X\nMedicae (Int) X Security (Ag)"
    sheet = parse_stat_block(SCORE_ROWS + table)
    assert (sheet.profile.skills, len(sheet.ambiguities)) == ([], 1)
    sheet.resolve_ambiguity(0, option_index)
    assert sheet.profile.skills == expected_skills


def test_a_forms_list_of_every_basic_skill_is_not_taken_for_training():
    basic_skills = ", ".join(row.name for row in load_skill_table().rows if row.basic)
    sheet = parse_stat_block(f"{SCORE_ROWS}Basic Skills: {basic_skills}\nAdvanced Skills: Medicae")
    assert (sheet.profile.skills, len(sheet.ambiguities)) == (["Medicae"], 1)


def test_specialities_may_follow_a_colon():
    sheet = parse_stat_block(f"{SCORE_ROWS}Wounds (Total/Current): 11/11\nSkills:\nPilot: Flyers, Personal +10")
    assert (sheet.profile.wounds, sheet.profile.skills) == (11, ["Pilot (Flyers)", "Pilot (Personal) +10"])


def test_bare_armour_points_do_not_duplicate_a_suit_among_the_gear():
    sheet = parse_stat_block(f"{SCORE_ROWS}Armour: 6\nGear: storm trooper carapace")
    assert list_item_lines(sheet) == ["storm trooper carapace"]


def test_rolls_before_origin_modifiers_are_not_taken_for_totals():
    sheet = parse_stat_block("# Rolled before origin modifiers,,\nWS,40,-5 = 35\nBS,31,\nS,32,\nT,33,")
    assert sheet.profile.characteristics == {}
    sheet.resolve_ambiguity(0, 0)
    assert sheet.profile.characteristics == {"WS": 35, "BS": 31, "S": 32, "T": 33}


def test_notes_and_dice_are_not_values():
    sheet = parse_stat_block(f"{SCORE_ROWS}Insanity: 2d10\nHive World: +5 Fel, -5 T, -2 Wounds\nFate: 900")
    assert (sheet.numbers, sheet.ambiguities) == (SCORES, [])
    assert len(sheet.unread) == 3


@pytest.mark.parametrize("is_transposed", [False, True])
def test_a_table_may_hold_several_characters(is_transposed):
    rows = [["Name", *SCORES], ["Ilse", *map(str, SCORES.values())], ["Tor", *["30"] * 9]]
    text = "\n".join(map(",".join, zip(*rows, strict=True) if is_transposed else rows))
    assert [(sheet.name, sheet.numbers["Int"]) for sheet in parse_sheets(text)] == [("Ilse", 52), ("Tor", 30)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A shopping list", "No characteristics"),
        (f"{HEADER}41 36 33 44 38 52 35 47\nWounds: 9", "8 values for 9 columns"),
        (f"{HEADER}41 36 33 44 38 52 35 47 29 30", "10 values for 9 columns"),
        ("WS 30 BS 30 Fel 30 Wounds 9\nWS 40 BS 40 Fel 40 Wounds 12", "several stat blocks"),
        (BOOK_BLOCK * 2, "2 stat blocks"),
        ('{"name": "Omens", "results": []}', "not a Foundry character"),
        ('{"name": "Ilse', "damaged"),
        pytest.param("x" * (MAX_TEXT_LENGTH + 1), "The most is 30,000", id="oversized"),
    ],
)
def test_unusable_text_is_refused_with_the_cause(text, message):
    with pytest.raises(UserError, match=message):
        parse_stat_block(text)
