"""The sheet's screens and edit modals."""

from itertools import product

import pytest

from cogs.crew.sheet_pages import SECTION_LABELS, SheetSection, get_section_page
from cogs.crew.sheet_parsing import parse_characteristics, parse_skills, split_entries
from cogs.crew.views import SectionCursor, build_section_screen
from rules.characters.character import Character
from rules.characters.movement import compute_load_limits, compute_movement
from rules.characters.profile import Profile
from rules.crew import MAX_ENTRY_LENGTH, MAX_SHEET_ENTRIES, MAX_SHEET_NOTES
from rules.errors import UserError

SCORES = {"WS": 38, "BS": 41, "S": 35, "T": 42, "Ag": 37, "Int": 45, "Per": 33, "WP": 40, "Fel": 29}


async def submit_form(person, title, **values):
    await person.run_command("crew sheet")
    return await person.submit_modal(await person.select_option(title), **values)


async def load_explorer(harness):
    return (await harness.load_game()).crew[0]


async def test_modals_fill_a_sheet_and_targets_are_derived(harness):
    await harness.create_crew(1)
    player = harness.players[0]
    await submit_form(player, "Edit characteristics", characteristics="38 41 35 42 37 45 33 40 29", wounds_max=12)
    await submit_form(player, "Edit name and career", career="void master", xp_total="7,500", xp_spent=7000)
    reply = await submit_form(
        player,
        "Edit skills and talents",
        skills="dodge+10, common lore (tech, war), Medicae 52",
        talents="Resistance (Fear)\nWhistles Well",
        traits="Unnatural Toughness (x2)",
    )
    for expected in (
        "WS 38 (3)", "T 42 (8, ×2)", "Dodge 47 (+10)", "Common Lore (War) 45", "Medicae 52",
        "Void-master · Rank 2", "500 to spend", "Talents, not applied Whistles Well", "12/12",
        "Movement 3/6/9/18", "Carry 90 kg",
    ):  # fmt: skip
        assert expected in reply.text
    assert "Medicae 52 · as typed" in (await player.select_option("Skills")).text
    untrained_text = (await player.select_option("Untrained skills")).text
    assert "Charm 14 · half Fel" in untrained_text
    assert "Tech-Use" not in untrained_text


async def test_unchanged_modals_change_nothing_and_keep_a_concurrent_change(harness):
    await harness.create_crew(1)
    player = harness.players[0]

    def fill_sheet(game):
        game.crew[0].profile = Profile(characteristics=SCORES, skills=["Dodge +10"], gear=["Rope, 10 m"])
        game.crew[0].skills, game.crew[0].characteristic_damage = {"Lore 2": 30}, {"WS": 10}

    await harness.edit_game(fill_sheet)
    expected = await harness.load_entity_bodies()
    for title in "characteristics", "skills and talents", "name and career", "weapons and gear", "earlier advances":
        assert "WS 28" in (await submit_form(player, f"Edit {title}")).text
    assert await harness.load_entity_bodies() == expected
    modal = await player.select_option("Edit harm")
    await harness.edit_game(lambda game: setattr(game.crew[0], "wounds", 5))
    await player.submit_modal(modal, insanity=3)
    explorer = await load_explorer(harness)
    assert (explorer.wounds, explorer.insanity) == (5, 3)


async def test_a_rejected_modal_changes_nothing_and_others_cannot_edit(harness):
    await harness.create_crew(2)
    expected = await harness.load_entity_bodies()
    reply = await submit_form(harness.players[0], "Edit characteristics", characteristics="WS 38", psy_rating="x")
    assert "Psy Rating must be a whole number" in reply.text
    assert await harness.load_entity_bodies() == expected
    reply = await harness.players[1].run_command("crew sheet", explorer="Rogue Trader")
    assert not reply.messages[0].find_option("Edit harm")


@pytest.mark.parametrize(("skill", "characteristic"), [("BS", "BS"), ("t", "T"), ("Fel", "Fel"), ("willpower", "WP")])
async def test_set_stores_an_abbreviation_as_the_characteristic(harness, skill, characteristic):
    await harness.create_crew(1)
    assert f"{characteristic} 44" in (await harness.players[0].run_command("crew set", skill=skill, target=44)).text
    explorer = await load_explorer(harness)
    assert (explorer.profile.characteristics, explorer.skills) == ({characteristic: 44}, {})


async def test_set_toughness_bonus_is_the_bonus_that_damage_reads(harness):
    await harness.create_crew(1)
    player = harness.players[0]
    await player.run_command("crew set", skill="Toughness Bonus", target=4)
    assert (await load_explorer(harness)).toughness_bonus == 4
    await player.run_command("crew set", skill="T", target=37)
    assert "T 57" in (await player.run_command("crew set", skill="TB", target=5)).text
    assert "at most 20" in (await player.run_command("crew set", skill="TB", target=45)).text
    assert (await load_explorer(harness)).skills == {}


async def test_the_largest_sheet_fits_and_a_modal_keeps_entries_that_it_cannot_show(harness):
    await harness.create_crew(1)
    player = harness.players[0]
    entries = [f"{index:03}".ljust(MAX_ENTRY_LENGTH, "*") for index in range(MAX_SHEET_ENTRIES)]

    def fill_sheet(game):
        lists = {name: list(entries) for name in ("skills", "talents", "traits", "weapons", "gear")}
        game.crew[0].profile = Profile(characteristics=SCORES, armour=entries[0], **lists)
        game.crew[0].notes = entries[:MAX_SHEET_NOTES]

    await harness.edit_game(fill_sheet)
    overview_text = (await player.run_command("crew sheet")).text
    assert "Location" in overview_text  # the last line, which truncation would drop
    for section in list(SheetSection)[1:]:
        assert f": {SECTION_LABELS[section]}" in (await player.select_option(SECTION_LABELS[section])).text
    game = await harness.load_game()
    for section, page_index in product(list(SheetSection)[1:], range(3)):
        assert build_section_screen(game, game.crew[0], SectionCursor(section, page_index)).is_within_text_limit
    assert get_section_page(game, game.crew[0], SheetSection.GEAR, 999).items[-1].values == (entries[-1],)
    await submit_form(player, "Edit weapons and gear", gear="Rope")
    assert (await load_explorer(harness)).profile.gear == ["Rope", *entries[19:]]


@pytest.mark.parametrize(
    "text",
    [
        "WS BS S T Ag Int Per WP Fel\n38 41 35 42 37 45 33 40 29",
        "Weapon Skill: 38, bs41, Str 35, T=42, Ag 37, Int 45, Per 33, WP 40, Fel 29",
    ],
)
def test_characteristic_layouts(text):
    assert parse_characteristics(text, 150) == SCORES


@pytest.mark.parametrize("text", ["38 41", "WS 38 WS 39", "Luck 30", "WS 151", "WS -5", "WS BS S\n38 41 35"])
def test_ambiguous_characteristics_are_rejected(text):
    with pytest.raises(UserError):
        parse_characteristics(text, 150)


@pytest.mark.parametrize("text", ["Dodge +15", "Medicea", "WS 40", "Dodge = 999", "+10", "x" * 201])
def test_invalid_skills_are_rejected(text):
    with pytest.raises(UserError):
        parse_skills(split_entries(text), [])


@pytest.mark.parametrize(
    ("agility", "traits", "expected"),
    [
        (9, [], (0.5, 1, 2, 3)),
        (45, ["Unnatural Agility (x2)"], (4, 8, 12, 24)),
        (30, ["Size (Hulking)", "Quadruped"], (8, 16, 24, 48)),
        (10, ["Size (Puny)", "Unnatural Speed"], (2, 4, 6, 12)),
    ],
)
def test_movement(agility, traits, expected):
    assert (
        compute_movement(Character(name="", profile=Profile(characteristics={"Ag": agility}, traits=traits)))
        == expected
    )


@pytest.mark.parametrize(
    ("score", "expected"), [(5, (0.9, 2.25, 4.5)), (40, (56, 112, 225)), (150, (2250, 4500, 9000))]
)
def test_load_limits(score, expected):
    assert (
        compute_load_limits(Character(name="", profile=Profile(characteristics={"S": score, "T": score}))) == expected
    )
