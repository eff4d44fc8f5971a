"""Loading features as extensions, and the registry that they fill."""

import ast
from pathlib import Path

import pytest
from discord.ext import commands

from bot.client import Voidfarer
from bot.core.commands import list_slash_commands
from bot.core.controls import Control, control_handler
from bot.core.registry import Registry
from bot.core.screens import gm_screen, public_screen, screen_addition
from bot.export.gazetteer import gazetteer_chapter
from cogs import EXTENSION_NAMES
from rules.crew import Role
from rules.models import Campaign
from tests.support.features import load_offline_client

ROOT = Path(__file__).parents[3]
DECORATOR_NAMES = {
    "control_handler", "document_chapter", "emblem_renderer", "gazetteer_chapter", "gm_screen",
    "public_screen", "screen_addition"
}  # fmt: skip


def test_every_feature_package_is_an_extension_with_a_cog():
    client = load_offline_client()
    package_names = {f"cogs.{path.parent.name}" for path in ROOT.glob("cogs/*/__init__.py")}
    assert set(EXTENSION_NAMES) == set(client.extensions) == package_names
    assert {type(cog).__module__.rpartition(".")[0] for cog in client.cogs.values()} == package_names
    assert all(isinstance(command.binding, commands.Cog) for command in list_slash_commands(client.tree))


async def test_a_client_has_nothing_registered_until_it_loads_its_features():
    load_offline_client()  # every module has now been imported
    client = Voidfarer("sqlite:///unused.db")
    assert (client.registry.list_declarations(Control), client.tree.get_commands()) == ([], [])


async def test_removing_a_cog_removes_its_commands_and_controls(harness):
    await harness.bot.remove_cog("warp")
    assert harness.bot.tree.get_command("warp") is None
    assert harness.bot.registry.find_declaration(Control, "warp.abort") is None
    assert harness.bot.registry.find_declaration(Control, "site.draw")


@pytest.mark.parametrize(
    "decorator",
    [
        control_handler("example", Campaign, Role.GM),
        public_screen(Campaign),
        gm_screen(Campaign),
        screen_addition(Campaign, order=10),
        gazetteer_chapter(Campaign, "Example", 10),
    ],
)
def test_a_duplicate_declaration_is_rejected(decorator):
    registry = Registry()
    registry.add_declaration(decorator(print))
    with pytest.raises(ValueError, match="duplicate"):
        registry.add_declaration(decorator(repr))


def test_no_declaration_is_discarded():
    """Only a declaration that is bound to a module-level name is registered."""
    assert [
        f"{path}:{node.lineno}"
        for path in ROOT.glob("cogs/**/*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Expr) and ast.unparse(node).partition("(")[0] in DECORATOR_NAMES
    ] == []
