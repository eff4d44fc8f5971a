"""The links, commands and options that the README and docs refer to exist."""

import re
from pathlib import Path

import pytest
from discord import app_commands

from tests.support.features import load_offline_client

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
parametrize_pages = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())


def get_heading_anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def iter_broken_links(page):
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", page.read_text("utf-8")):
        path, _, anchor = link.partition("#")
        target = (page.parent / path).resolve() if path else page
        if not (anchor in get_heading_anchors(target) if anchor and target.exists() else target.exists()):
            yield link


def is_valid_command(command_line):
    """Return whether `command_line`, such as "/warp" or "/warp travel days:12", names a real command and options."""
    name, _, arguments = command_line.removeprefix("/").partition(" ")
    command = load_offline_client().tree.get_command(name)
    if isinstance(command, app_commands.Group):
        if not arguments:
            return True
        command = command.get_command(arguments.split()[0])
    return bool(command) and set(re.findall(r"(\w+):", arguments)) <= {
        parameter.display_name for parameter in command.parameters
    }


@parametrize_pages
def test_every_relative_link_resolves(page):
    assert list(iter_broken_links(page)) == []


@parametrize_pages
def test_every_documented_command_and_option_exists(page):
    command_lines = re.findall(r"(?:^|(?<![\w:)])`)(/[a-z][^`\n/]*)(?=`|$)", page.read_text("utf-8"), re.MULTILINE)
    assert [command_line for command_line in command_lines if not is_valid_command(command_line)] == []


def test_unknown_command_or_option_is_detected():
    command_lines = "/warp travel days:12", "/jump", "/warp jump", "/warp travel weeks:2"
    assert [*map(is_valid_command, command_lines)] == [True, False, False, False]
