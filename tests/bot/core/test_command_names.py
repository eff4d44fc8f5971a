"""The command names that messages from the rules use."""

from discord import app_commands

from bot.core.command_names import COMMAND_NAMES
from rules.operations import Operation


async def test_every_operation_maps_to_a_command_in_the_tree(harness):
    commands = harness.env.bot.tree.walk_commands()
    names = {f"/{command.qualified_name}" for command in commands if isinstance(command, app_commands.Command)}
    assert set(COMMAND_NAMES) == set(Operation)
    assert set(COMMAND_NAMES.values()) <= names
