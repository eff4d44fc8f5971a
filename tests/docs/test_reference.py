"""docs/commands.md is generated from the command tree. Regenerate it: `uv run python -m tests.docs.test_reference`"""

from pathlib import Path

from discord import app_commands

from bot.core.commands import get_command_metadata
from tests.support.features import load_offline_client

REFERENCE_PATH = Path(__file__).parents[2] / "docs" / "commands.md"


def format_command_row(command):
    options = [
        f"`{parameter.display_name}`{'' if parameter.required else '?'}: {parameter.description}"
        for parameter in command.parameters
    ]
    cells = (
        f"`/{command.qualified_name}`",
        get_command_metadata(command).permission_label,
        command.description,
        "<br>".join(options),
    )
    return f"| {' | '.join(cells)} |"


def generate_reference():
    lines = [
        "# Commands",
        "",
        "Written from the command tree by `uv run python -m tests.docs.test_reference`. `?` marks what is optional.",
        "A GM may do all that anyone else may, and the Captain all that an explorer may.",
    ]
    for root_command in sorted(load_offline_client().tree.get_commands(), key=lambda command: command.name):
        commands = (
            sorted(root_command.commands, key=lambda command: command.name)
            if isinstance(root_command, app_commands.Group)
            else [root_command]
        )
        lines += [
            "",
            f"## /{root_command.name}",
            "",
            "| Command | Who | Does | Options |",
            "|---|---|---|---|",
            *map(format_command_row, commands),
        ]
    return "\n".join([*lines, ""])


def test_the_command_reference_is_current():
    assert REFERENCE_PATH.read_text("utf-8") == generate_reference(), __doc__


if __name__ == "__main__":
    REFERENCE_PATH.write_text(generate_reference(), "utf-8")
