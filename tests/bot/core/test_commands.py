"""The application command tree, as it is synced to Discord."""

import gc

from discord import app_commands

from bot.core.commands import get_command_metadata, list_slash_commands
from bot.core.warmup import warm_up_caches
from tests.support.features import load_offline_client


def count_command_characters(node):
    own_length = len(node["name"]) + len(node.get("description", "")) + len(str(node.get("value", "")))
    return own_length + sum(map(count_command_characters, node.get("options", []) + node.get("choices", [])))


async def test_every_command_has_description_and_fits_size_limit(harness):
    tree = harness.bot.tree
    for command in tree.get_commands():
        assert count_command_characters(command.to_dict(tree)) <= 8000, command.name
    for command in tree.walk_commands():
        options = command.parameters if isinstance(command, app_commands.Command) else []
        for node in (command, *options):
            assert "…" not in node.description, f"/{command.qualified_name}: {node.name} is blank or too long"
    assert "Your first game" in (await harness.bystander.run_command("help")).text


async def test_every_warmup_runs_without_error(caplog):
    client = load_offline_client()
    await warm_up_caches(client.tree, client.registry)
    gc.unfreeze()
    assert any(get_command_metadata(command).warm_up_options for command in list_slash_commands(client.tree))
    assert not caplog.records
