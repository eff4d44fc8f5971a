import pytest

from rules.campaign.creation import add_crew_member
from rules.errors import UserError
from rules.text import sanitize_line, validate_name
from tests.support.factories import create_game


@pytest.mark.parametrize("name", ["می\u200cخواهم", "👩\u200d🚀", "Ærø 星", "e\u0301", "❤\ufe0f"])
def test_joiners_and_combining_marks_are_kept(name):
    assert validate_name(name) == name


@pytest.mark.parametrize(
    "name", ["\u3164", "\u2800 \u2800", "\u200c\u200d", "\u115f\u1160", "\uffa0", "\ufe0f", "\u202e"]
)
def test_a_name_of_invisible_characters_is_rejected(name):
    with pytest.raises(UserError, match="blank"):
        validate_name(name)


def test_an_invisible_display_name_gets_the_default_explorer_name():
    assert add_crew_member(create_game(), 101, "\u3164").name == "Explorer"


@pytest.mark.parametrize("character", ["\u202e", "\u202d", "\u2066", "\u2069", "\0", "\ud800"])
def test_direction_overrides_and_control_characters_are_removed(character):
    assert sanitize_line(f"Void{character}farer") == "Voidfarer"
