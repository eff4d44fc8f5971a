"""Every row of Psychic Phenomena and Perils of the Warp, with scripted dice."""

import pytest

from rules.campaign import resolution
from rules.campaign.engine import run_scene
from rules.effects import AdvanceDays
from rules.fight.setup import list_ongoing_fights
from rules.psychic.area import CharacterReference, list_bystanders, set_bystanders
from rules.psychic.tables import load_perils_table, load_phenomena_table
from rules.treasure.armoury import add_named_item
from rules.treasure.models import TreasureItem
from tests.support.decisions import choose_option
from tests.support.dice import ScriptedDice
from tests.support.psykers import create_psyker, list_table_rolls, use_power

DOUBLE, PASS, FAIL = 11, 1, 99
D1, D2, D3, D4, D5 = ([1] * count for count in range(1, 6))  # the dice of a radius
PRONE = {"prone": None}

# Lowest roll, highest roll, name, further dice, and the expected state of the psyker and of a bystander.
# Everyone has a Toughness Bonus of 3 and no armour.
PHENOMENA = [
    (1, 3, "Dark Foreboding", [], {}, {}),
    (4, 5, "Warp Echo", [], {}, {}),
    (6, 8, "Unholy Stench", [], {}, {}),
    (9, 11, "Mind Warp", [], {"insanity": 1}, {}),
    (12, 14, "Hoarfrost", D3, {}, {}),
    (15, 17, "Aura of Taint", [100], {}, {}),
    (18, 20, "Memory Worm", [], {}, {}),
    (21, 23, "Spoilage", D5, {}, {}),
    (24, 26, "Haunting Breeze", D3, {}, {}),
    (27, 29, "Veil of Darkness", D3, {}, {}),
    (30, 32, "Distorted Reflections", D5, {}, {}),
    (33, 35, "Breath Leech", [], {"breathless": 1}, {"breathless": 1}),
    (36, 38, "Daemonic Mask", [], {"corruption": 1}, {}),
    (39, 41, "Unnatural Decay", D3, {}, {}),
    (42, 44, "Spectral Gale", [*D4, 60, 61], {}, PRONE),
    (45, 47, "Bloody Tears", D3, {}, {}),
    (48, 50, "The Earth Protests", [*D5, 41, 40], PRONE, {}),
    (51, 53, "Psy Discharge", D5, {}, {}),
    (54, 56, "Warp Ghosts", [*D3, 31], {}, {"unnerved": None}),
    (57, 59, "Falling Upwards", [*D2, 4, 6, 2, 3], {"wounds": 7}, {"wounds": 2}),
    (60, 62, "Banshee Howl", [30, 31, 7], {}, {"deafened": 7}),
    (63, 65, "The Furies", [5, 36], {"wounds": 2, "unnerved": None, **PRONE}, {}),
    (66, 68, "Shadow of the Warp", [100, 35, 21, 4], {}, {"insanity": 4}),
    (69, 71, "Tech Scorn", D5, {}, {}),
    (72, 74, "Warp Madness", [*D2, 21, 3], {}, {"frenzied": 1, "corruption": 3}),
]
PERILS = [
    (1, 5, "The Gibbering", [46, 2, 3], {"stunned": 2, "insanity": 4}, {}),
    (6, 9, "Warp Burn", [2, 3], {"stunned": 2, "wounds": 3}, {}),
    (10, 13, "Psychic Concussion", [*D3, 4, 41], {"unconscious": 4}, {"stunned": 1}),
    (14, 18, "Psy-Blast", [8, 5], {"wounds": 10}, {}),
    (19, 24, "Soul Sear", [], {"corruption": 5, "powers_blocked": None}, {}),
    (25, 30, "Locked In", [46] * 12, {"locked_in": None}, {}),
    (25, 30, "Locked In", [46, 45], {}, {}),
    (31, 38, "Chronological Incontinence", [2, 9, 4], {"insanity": 2, "out_of_time": 9, "T": 26}, {}),
    (39, 46, "Psychic Mirror", [6], {"wounds": 8}, {}),
    (47, 55, "Warp Whispers", [*D4, 25, 11, 9], {}, {"corruption": 9}),
    (56, 58, "Vice Versa", [1, 7, 2, 3], {"body_swapped": 7, "insanity": 2}, {"body_swapped": 7, "insanity": 3}),
    (59, 67, "Dark Summoning", [*D3, 4], {}, {}),
    (68, 72, "Rending the Veil", [100, 25, 11], {}, {"unnerved": None}),
    (73, 78, "Blood Rain", [*D5, 3, 30, 31], {"blood_rain": 3}, {"blood_rain": 3, **PRONE}),
    (79, 82, "Cataclysmic Blast", [*D1, 2, 4, 5], {"wounds": 4, "powers_blocked": None}, {"wounds": 6}),
    (83, 86, "Mass Possession", [100, PASS, 59, FAIL, 60, 5, 6], {}, {"possessed": 11}),
    (87, 90, "Reality Quake", [*D3, 5, 5, 2, 2], {"wounds": 7}, {"wounds": 1}),
    (91, 99, "Lost to the Warp", [15], {}, {}),
    (
        91,
        99,
        "Lost to the Warp",
        [16, 1, 2, 3, 4, 2],
        {"corruption": 10, "lost_in_warp": None, "warp_marked": None},
        {},
    ),
    (100, 100, "Destruction", [51], {"dying": None}, {}),
]


def get_state(explorer):
    tracks = {track: value for track in ("wounds", "insanity", "corruption") if (value := getattr(explorer, track))}
    toughness = {} if (score := explorer.get_characteristic("T")) == 30 else {"T": score}
    return tracks | toughness | {condition.id: condition.rounds for condition in explorer.conditions}


@pytest.mark.parametrize("row", PHENOMENA + PERILS, ids=lambda row: row[2])
def test_a_row_applies_its_numbers_at_both_ends_of_its_range(row):
    low, high, name, faces, *expected_states = row
    for roll in low, high:
        game, _ = create_psyker()
        use_power(game, DOUBLE, *[75] * (row in PERILS), roll, *faces)
        assert list_table_rolls(game)[-1] == (roll, name)
        assert [get_state(explorer) for explorer in game.crew] == expected_states


def test_the_cases_cover_every_row():
    names = {row.name for table in (load_phenomena_table(), load_perils_table()) for row in table.rows}
    assert names == {row[2] for row in PHENOMENA + PERILS} | {"Perils of the Warp"}


def test_tech_scorn_jams_guns_and_hurts_the_implanted():
    game, psyker = create_psyker()
    gun, sword = (add_named_item(game, psyker.id, name) for name in ("Autopistol", "Sword"))
    add_named_item(game, game.crew[1].id, "Auger Array")
    use_power(game, DOUBLE, 69, *D5, 41, 4)
    assert (gun.jammed, sword.jammed, psyker.wounds, game.crew[1].wounds) == (True, False, 0, 4)


def test_vice_versa_with_nobody_near_tests_willpower():
    game, psyker = create_psyker(1)
    use_power(game, DOUBLE, 75, 56, 46, 3, 4, 5)
    assert get_state(psyker) == {"unconscious": 3, "insanity": 9}


def test_the_mirror_turns_damage_on_the_psyker():
    game, psyker = create_psyker()
    target = CharacterReference(explorer=game.crew[1].id)
    use_power(game, DOUBLE, 75, 39, 6, entry="Bolt (Willpower; 1d10+PR E)", target=target)
    assert (psyker.wounds, game.crew[1].wounds) == (6 + 5 - 3, 0)


def test_an_untouchable_takes_half_of_a_reality_quake():
    game, _ = create_psyker()
    game.crew[1].profile.traits = ["Untouchable"]
    use_power(game, DOUBLE, 75, 87, *D3, 8, 8, 8, 8)
    assert [explorer.wounds for explorer in game.crew] == [16 - 3, 8 - 3]


@pytest.mark.parametrize(("label", "expected_count"), [("Destroy the gear", 1), ("Spare the gear", 2)])
def test_gear_is_lost_only_when_the_gm_confirms(label, expected_count):
    game, psyker = create_psyker(1)
    for name in "Sword", "Auger Array":
        add_named_item(game, psyker.id, name)
    scene = use_power(game, DOUBLE, 75, 79, 1, 1, 1)
    assert len(game.entities.find_all(TreasureItem, parent=psyker.id)) == 2
    choose_option(game, scene, label)
    assert len(game.entities.find_all(TreasureItem, parent=psyker.id)) == expected_count


def test_a_lost_psyker_returns_on_the_calendar_with_worse_perils():
    game, psyker = create_psyker()
    use_power(game, DOUBLE, 75, 91, FAIL, *D4, 2)
    run_scene(game, "Wait", AdvanceDays(days=13, supplied=True))
    assert not psyker.can_act
    assert list_bystanders(game, game.crew[1]) == []
    run_scene(game, "Wait", AdvanceDays(days=1, supplied=True))
    use_power(game, DOUBLE, 75, 9)
    assert list_table_rolls(game)[-1] == (19, "Soul Sear")


@pytest.mark.parametrize(("faces", "expected_rounds"), [([59, *D3, 4], [4]), ([100, 50], [])])
def test_a_daemon_is_a_fight_that_the_gm_starts(faces, expected_rounds):
    game, _ = create_psyker()
    scene = use_power(game, DOUBLE, 75, *faces)
    assert not list_ongoing_fights(game)
    game.dice = ScriptedDice(10, 10, 1, fallback_seed=1)
    choose_option(game, scene, "Start the fight")
    daemon = list_ongoing_fights(game)[0].combatants[-1].character
    assert daemon.profile.has_ability("Daemonic")
    assert [condition.rounds for condition in daemon.conditions] == expected_rounds


def test_a_bystander_with_a_fate_point_rolls_their_own_test():
    game, _ = create_psyker()
    bystander = game.crew[1]
    bystander.fate = 1
    scene = use_power(game, DOUBLE, 75, 47, *D4, PASS)
    game.dice = ScriptedDice(11, 7)
    resolution.roll_check(game, scene, scene.waiting[0], "Willpower", bystander)
    resolution.accept_failure(game, scene, scene.waiting[0])
    assert bystander.corruption == 7


def test_bystanders_share_a_location_unless_the_gm_chose_them_today():
    game, psyker = create_psyker(3)
    _, second, third = game.crew
    third.landed_on = "system.world"
    assert list_bystanders(game, psyker) == [second]
    set_bystanders(game, psyker, [third.id])
    assert list_bystanders(game, psyker) == [third]
    game.calendar.day += 1
    assert list_bystanders(game, psyker) == [second]
