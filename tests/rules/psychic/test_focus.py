"""The Focus Power Test, its modifiers, and the notation of powers."""

import pytest

from rules.campaign import resolution
from rules.errors import UserError
from rules.psychic import outcomes, powers
from rules.psychic.area import CharacterReference
from rules.psychic.powers import Power
from rules.sheets.merging import merge_sheet
from rules.sheets.parser import parse_sheets
from tests.support.decisions import choose_option
from tests.support.dice import ScriptedDice
from tests.support.psykers import create_psyker, enter_system, get_first_test, list_table_rolls, use_power


@pytest.mark.parametrize(
    ("strength", "expected_passes", "expected_phenomena"),
    [("fettered", 60, 0), ("unfettered", 70, 10), ("push1", 75, 100), ("push3", 85, 100)],
)
def test_exact_odds_over_every_roll(strength, expected_passes, expected_phenomena):
    game, _ = create_psyker(1)
    pass_count = 0
    phenomena_rolls = range(1, 101) if expected_phenomena == 100 else [*range(11, 100, 11), 100][:expected_phenomena]
    for roll in range(1, 101):
        faces = [{"push3": 3}.get(strength, 1)] * (roll in phenomena_rolls)  # a row with no dice of its own
        use_power(game, roll, *faces, strength=strength)
        pass_count += get_first_test(game).passed
    assert pass_count == expected_passes


@pytest.mark.parametrize(
    ("traits", "strength", "expected_bonus"),
    [
        ([], "unfettered", 0),
        ([], "push3", 15),
        (["Renegade Psyker"], "unfettered", 25),
        (["Renegade Psyker"], "push4", 40),
    ],
)
def test_the_phenomena_modifier(traits, strength, expected_bonus):
    game, psyker = create_psyker(1)
    psyker.profile.traits = traits
    use_power(game, 22, 75 - expected_bonus, 19, strength=strength)
    assert list_table_rolls(game) == [(75, "Perils of the Warp"), (19, "Soul Sear")]
    with pytest.raises(UserError, match="Cut off from the warp"):
        use_power(game)


def test_100_always_fails():
    game, _ = create_psyker(1)
    game.crew[0].profile.characteristics["WP"] = 90
    use_power(game, 100, strength="fettered")
    assert (get_first_test(game).target, get_first_test(game).passed) == (105, False)


def test_only_a_renegade_can_push_by_four():
    with pytest.raises(UserError, match=r"at most \+3"):
        use_power(create_psyker(1)[0], strength="push4")


def test_a_power_with_no_test_causes_phenomena_only_when_pushed():
    game, _ = create_psyker(1)
    use_power(game, entry="Sense (No test)")
    use_power(game, 1, entry="Sense (No test)", strength="push1")
    assert list_table_rolls(game) == [(6, "Unholy Stench")]


def test_soul_binding_leaves_destruction_one_chance_in_a_thousand():
    game, psyker = create_psyker(1)
    psyker.career, destruction_count = "Astropath Transcendent", 0
    for roll in range(1, 101):
        for extra in range(1, 11):
            game.dice = ScriptedDice(roll, extra)
            destruction_count += outcomes.roll_perils(game, psyker, []).id == "destruction"
    assert destruction_count == 1
    game.dice = ScriptedDice(93, 2)
    assert outcomes.roll_perils(game, psyker, []).name == "Soul Sear"  # 23


def test_sustained_powers_lower_each_other_and_raise_phenomena():
    game, psyker = create_psyker(1)
    use_power(game, 1, entry="Ward", strength="fettered", is_sustained=True)
    use_power(game, 11, 8, entry="Veil", is_sustained=True)
    assert (get_first_test(game).target, list_table_rolls(game)) == (45 + 5 * 3, [(18, "Memory Worm")])
    assert powers.get_sustained_ratings(psyker) == {"Ward": 3, "Veil": 5}
    use_power(game, 1, entry="Sight", is_sustained=True)
    assert powers.get_sustained_ratings(psyker) == {"Veil": 5, "Sight": 5}


def test_a_fate_point_replaces_the_roll_and_its_phenomena():
    game, psyker = create_psyker(1)
    psyker.fate = 2
    scene = use_power(game, 99, is_sustained=True)
    game.dice = ScriptedDice(12)
    choose_option(game, scene, "Spend a Fate Point")
    assert (psyker.fate, list_table_rolls(game), len(psyker.conditions)) == (1, [], 1)
    scene = use_power(game, 99)
    game.dice = ScriptedDice(9)
    resolution.skip_decision(game, scene, scene.waiting[0])
    assert (psyker.fate, psyker.insanity) == (1, 1)


@pytest.mark.parametrize(("resistance_roll", "expected_wounds"), [(41, 4 + 10 - 3), (40, 0)])
def test_a_target_with_resistance_opposes_the_power(resistance_roll, expected_wounds):
    game, _ = create_psyker()
    target = game.crew[1]
    target.profile.talents, target.profile.characteristics["WP"] = ["Resistance (Psychic Techniques)"], 30
    faces = [70, 41, 4] if expected_wounds else [70, resistance_roll - 10]
    use_power(
        game, *faces, entry="Crush (Willpower; 1d10+2PR I; Opposed)", target=CharacterReference(explorer=target.id)
    )
    assert [event.result.target for event in game.events if event.fact == "tested"] == [70, 40]
    assert target.wounds == expected_wounds


def test_warp_stasis():
    game, _ = create_psyker(1)
    enter_system(game, "warp-stasis", "dulled-senses", "no-push", "quiet-phenomena")
    use_power(game, 11, 90, 4)
    assert (get_first_test(game).target, list_table_rolls(game)) == (60, [(4, "Warp Echo")])
    with pytest.raises(UserError, match="too still"):
        use_power(game, strength="push1")


def test_warp_turbulence():
    game, _ = create_psyker(1)
    enter_system(game, "warp-turbulence", "wild-phenomena", "surging-power")
    use_power(game, 11, 65, 25, 1)
    assert (get_first_test(game).target, [roll for roll, _ in list_table_rolls(game)]) == (75, [75, 25])
    use_power(game, 1, strength="fettered")
    assert get_first_test(game).target == 60


def test_divination_in_a_veiled_system_first_takes_a_fear_test():
    game, _ = create_psyker(1)
    enter_system(game, "ill-omened", "veiled")
    use_power(game, 35, 1, entry="Augury (Willpower; Divination)")
    assert [event.result.target for event in game.events if event.fact == "tested"] == [35, 70]
    use_power(game, 36, entry="Augury (Willpower; Divination)")
    assert [event.result.target for event in game.events if event.fact == "tested"] == [35]


@pytest.mark.parametrize(
    "power",
    [
        Power("Bolt", "Ballistic Skill", -10, "PRd10+2", "X", 4, is_opposed=True, is_full_action=True),
        Power("Read (deep)", "Forbidden Lore (Warp)", 20, is_divination=True),
        Power("Sense", ""),
    ],
)
def test_a_power_survives_its_notation(power):
    assert powers.parse_power(power.format_entry()) == power


@pytest.mark.parametrize("text", ["lots", "1d10+", "9PRd10", "1d10 Q"])
def test_bad_damage_is_refused(text):
    with pytest.raises(UserError, match="is not damage"):
        powers.parse_damage(Power(), text)


def test_an_import_adds_names_and_keeps_entered_numbers():
    _, psyker = create_psyker(1)
    psyker.profile.powers = ["Compel (Willpower -10; Opposed)"]
    [sheet] = parse_sheets("Name: Ilse\nWP 45\nPsychic Powers: Compel, Inspire (Telepathy), Mind Link")
    merge_sheet(psyker, sheet, None, {})
    assert [(power.name, power.modifier) for power in powers.list_powers(psyker)] == [
        ("Compel", -10), ("Inspire (Telepathy)", 0), ("Mind Link", 0),
    ]  # fmt: skip
