from collections import Counter
from contextlib import suppress
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from icepool import Die, d

from rules.characters.character import Character
from rules.characters.profile import Profile
from rules.dice import Dice
from rules.dice_expressions.evaluator import roll_request
from rules.dice_expressions.parser import parse_rolls
from rules.errors import UserError
from tests.support.dice import ScriptedDice

ORK = Character(name="Ork", profile=Profile(characteristics={"S": 48, "T": 46}, traits=["Unnatural Toughness (x2)"]))


def roll_text(text, *faces):
    (request,) = parse_rolls(text)
    return roll_request(ScriptedDice(*faces), request, ORK)


@pytest.mark.parametrize(
    ("text", "sides", "expected_die"),
    [
        ("2d10kh1+4", [10] * 2, d(10).highest(2) + 4),
        ("2D10 KL + 4", [10] * 2, d(10).lowest(2) + 4),
        ("3d10dl1", [10] * 3, d(10).highest(3, 2)),
        ("3d6dh1", [6] * 3, d(6).lowest(3, 2)),
        ("3d6k2", [6] * 3, d(6).highest(3, 2)),
        ("1d10+4 R", [10], d(10) + 4),
        ("1d10+4 tearing", [10] * 2, d(10).highest(2) + 4),
        ("2+2d10 X (Tearing)", [10] * 3, d(10).highest(3, 2) + 2),
        ("1d5*10", [5], d(5) * 10),
        ("1d5 x 10", [5], d(5) * 10),
        ("(1d10+2)/2", [10], (d(10) + 2) // 2),
        ("1d10/2*3", [10], d(10) * 3 // 2),
        ("1d10+-2", [10], d(10) - 2),
        ("1d10--2", [10], d(10) + 2),
        ("10-(1d5-1d4)", [5, 4], 10 - (d(5) - d(4))),
        ("-1d5+2*3", [5], 6 - d(5)),
        ("1d10+SB", [10], d(10) + 4),
        ("1d10 + 2*tb", [10], d(10) + 16),
        ("[[1d10]]", [10], d(10)),
        ("/r d%", [100], d(100)),
        ("１ｄ１０ – 2", [10], d(10) - 2),
    ],
)
def test_distribution_matches_icepool(text, sides, expected_die):
    all_faces = product(*(range(1, side_count + 1) for side_count in sides))
    totals = Counter(roll_text(text, *faces).total for faces in all_faces)
    assert Die(totals).simplify().equals(expected_die.simplify())
    assert parse_rolls(str(parse_rolls(text)[0].expression))[0].expression == parse_rolls(text)[0].expression


def test_exploding_die_matches_icepool():
    all_faces = (faces for faces in product(range(1, 5), repeat=3) if faces != (4, 4, 4))
    totals = Counter(roll_text("1d4!", *faces).total for faces in all_faces)
    assert totals == {total: count for total, count in d(4).explode(depth=2).items() if total < 12}


@pytest.mark.parametrize(
    ("text", "expected_rolls"),
    [
        ("1d10+4 for the Ork", [("1d10+4", "for the Ork")]),
        ("1d10+4 # 2 shots", [("1d10+4", "2 shots")]),
        ("1d10 - to hit", [("1d10", "to hit")]),
        ("1d10 2nd shot", [("1d10", "2nd shot")]),
        ("1d10+4 I hit him", [("1d10+4", "I hit him")]),
        ("1d10+4 I", [("1d10+4 Impact", "")]),
        ("1d10+4 damage", [("1d10+4", "damage")]),
        ("1d10 reload", [("1d10", "reload")]),
        ("1d10+2R Pen 2 tearing chainsword", [("2d10kh1+2 Rending Tearing", "Pen 2 chainsword")]),
        ("d100 <= 45+10 dodge; 1d10+3 E;", [("1d100<=55", "dodge"), ("1d10+3 Energy", "")]),
        ("d100 vs 45 # run; then hide", [("1d100<=45", "run; then hide")]),
        ("I take [[1d5]] Fatigue", [("1d5", "I take … Fatigue")]),
        ("[[d100]] [[1d10]]", [("1d100", ""), ("1d10", "")]),
    ],
)
def test_comment_and_damage_words_are_separated_from_the_dice(text, expected_rolls):
    assert [(str(request), request.comment) for request in parse_rolls(text)] == expected_rolls


@pytest.mark.parametrize("text", ["6x 2d10+25", "6X2d10+25", "6 × (2d10+25)", "6#2d10+25"])
def test_repeat_count_precedes_the_expression(text):
    assert [(request.repeat_count, str(request)) for request in parse_rolls(text)] == [(6, "2d10+25")]


@pytest.mark.parametrize(
    ("text", "faces", "expected_flags"),
    [
        ("1d10+4 R", [10], (True, False)),
        ("1d10+4 R", [9], (False, False)),
        ("2d10kl1", [10, 3], (False, False)),
        ("6x 2d10+25", [10, 10], (False, False)),
        ("1d20", [10], (False, False)),
        ("d100<=45", [44], (False, True)),
        ("d100", [100], (False, True)),
        ("d100+1", [10], (False, False)),
    ],
)
def test_natural_ten_and_doubles_are_flagged(text, faces, expected_flags):
    outcome = roll_text(text, *faces)
    assert (outcome.has_natural_ten, outcome.has_doubles) == expected_flags


@pytest.mark.parametrize(
    ("text", "face", "expected_result"),
    [("d100<=45", 45, (True, 0)), ("d100<45", 45, (False, 0)), ("d100<=45", 76, (False, 3)), ("1d10>=4", 4, (True, 0))],
)
def test_comparison_gives_a_test_result(text, face, expected_result):
    result = roll_text(text, face).test_result
    assert (result.passed, result.degrees) == expected_result


@pytest.mark.parametrize(
    "text",
    [
        *(
            "",
            ";",
            "banana",
            "3 orks",
            "1d10+",
            "1d10 +",
            "1d10+foo",
            "1d10 -x",
            "1d10 4",
            "1d10 1d5",
            "(1d10",
            "1d10)",
        ),
        *(
            "1d10.5",
            "1d10r1",
            "2(1d10)",
            "d100<=",
            "d100<=1d10",
            "5 tearing",
            "1d10+AB",
            "1d10/0",
            "2d10kh3",
            "2d10dl2",
        ),
        *("0d10", "101d10", "60d6+60d6", "1d1001", "1d1!", "21x 1d10", "0x 1d10", "20x 20d10", "1d10+100001"),
        *("100000*100000", "(" * 399, "-" * 399, "1+" * 150 + "1", "9" * 400, "1" * 401),
    ],
)
def test_malformed_or_oversized_input_is_refused(text):
    with pytest.raises(UserError):
        [roll_request(Dice(0), request, ORK) for request in parse_rolls(text)]


FRAGMENTS = [*"0129d()+-*/x!;# %<=İſ", "d10", "kh", "dl", "SB", "b", "[[", "]]", " R", "tearing", "pen"]


@settings(max_examples=1000, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=12).map("".join) | st.text(max_size=20))
def test_any_text_is_refused_or_rolls_like_its_displayed_form(text):
    outcomes = []
    with suppress(UserError):
        outcomes = [roll_request(Dice(0), request, ORK) for request in parse_rolls(text)]
    for outcome in outcomes:
        assert roll_request(Dice(0), *parse_rolls(str(outcome.request.expression)), ORK).total == outcome.total
