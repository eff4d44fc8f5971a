"""Public names that the released list of saved names does not cover."""

import gzip
import json
from pathlib import Path

import pytest
from pydantic import TypeAdapter

from rules.battle.models import IntelLevel
from rules.crew import Role
from rules.entity import NamedIntEnum
from rules.flows import import_rule_modules

SAVED_MEMBER_NAMES = {
    Role: ["anyone", "explorer", "captain", "gm"],
    IntelLevel: ["nothing", "hull", "essentials", "weapons", "defences", "everything"],
}
RELEASED_COMMANDS_PATH = Path(__file__).with_name("commands-1.0.0.json.gz")


@pytest.mark.parametrize("enum_type", SAVED_MEMBER_NAMES)
def test_ordered_enum_reads_and_writes_its_saved_member_names(enum_type):
    adapter, expected_names = TypeAdapter(list[enum_type]), SAVED_MEMBER_NAMES[enum_type]
    assert adapter.dump_python(sorted(adapter.validate_python(expected_names))) == expected_names


def test_every_ordered_enum_has_its_member_names_pinned():
    import_rule_modules()
    assert set(NamedIntEnum.__subclasses__()) == set(SAVED_MEMBER_NAMES)


def iter_command_paths(nodes, prefix=""):
    """Yield the path of each command, each option with its type, and each choice value in the synced `nodes`."""
    for node in nodes:
        path = f"{prefix}/{node['name']}:{node['type']}"
        yield path
        yield from (f"{path}={choice['value']}" for choice in node.get("choices", []))
        yield from iter_command_paths(node.get("options", []), path)


async def test_every_released_command_option_and_choice_exists(harness):
    tree = harness.bot.tree
    released_paths = set(iter_command_paths(json.loads(gzip.decompress(RELEASED_COMMANDS_PATH.read_bytes()))))
    assert len(released_paths) > 91
    assert released_paths <= set(iter_command_paths(command.to_dict(tree) for command in tree.get_commands()))
