"""Messages refer to operations, and only the user interface knows their command names."""

import ast
import re
from pathlib import Path

import pytest

import rules
from rules.crew import Role
from rules.errors import UserError
from rules.operations import Operation, render_message
from tests.support.factories import create_game

RULES_DIRECTORY = Path(rules.__file__).parent
SLASH_COMMAND = re.compile(r"""(?:^|[\s"'`(“])/[a-z]{2,}""")
OPERATION_NAMES = dict.fromkeys(Operation, "other") | {Operation.REPAIR_SHIP: "Repair", Operation.JOIN_CREW: "Join"}


def test_rules_contain_no_slash_command():
    paths = [*RULES_DIRECTORY.rglob("*.py"), *RULES_DIRECTORY.rglob("*.toml")]
    assert {path.suffix for path in paths} == {".py", ".toml"}
    assert [path for path in paths if SLASH_COMMAND.search(path.read_text(encoding="utf-8"))] == []


def test_every_operation_is_used_and_only_in_t_strings():
    """An f-string would show the enum member's name to users."""
    used_names = set()
    for path in RULES_DIRECTORY.rglob("*.py"):
        source = path.read_text(encoding="utf-8")
        if "Operation." not in source:
            continue
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.FormattedValue):
                assert not re.search(r"\bOperation\.", ast.unparse(node)), f"{path}:{node.lineno}"
            elif isinstance(node, ast.Interpolation):
                used_names.update(re.findall(r"\bOperation\.(\w+)", node.str))
    assert used_names == set(Operation.__members__)


def test_render_message_names_operations_and_formats_other_values():
    advice = t"Use {Operation.REPAIR_SHIP}."
    message = t"{'Hull'!r} has {1200:,} holes. {advice}"
    assert render_message(message, OPERATION_NAMES) == "'Hull' has 1,200 holes. Use Repair."


def test_render_message_does_not_interpret_user_text():
    name = "{Operation.REPAIR_SHIP} {0} %s"
    assert render_message(t"{name} is lost.", OPERATION_NAMES) == f"{name} is lost."
    assert render_message(name, OPERATION_NAMES) == name


def test_user_error_keeps_its_operation_until_it_is_rendered():
    game = create_game()
    game.user_id = 999
    with pytest.raises(UserError) as error_info:
        game.require_role(Role.EXPLORER)
    assert render_message(error_info.value.message, OPERATION_NAMES).endswith("Come aboard with Join.")
    assert str(error_info.value).endswith("Come aboard with join crew.")


def test_logged_note_uses_the_operation_names_of_the_game():
    game = create_game()
    game.operation_names = OPERATION_NAMES
    game.log_note(t"Use {Operation.REPAIR_SHIP}")
    assert game.events[-1].text == "Use Repair"
