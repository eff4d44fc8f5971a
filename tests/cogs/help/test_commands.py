"""`/help`, before a campaign exists."""

import re

import pytest

from cogs.help.guides import GUIDES
from cogs.help.search import load_keywords, search_commands
from tests.support.features import load_commands_by_name


async def test_help_dice_and_rejected_commands_create_no_campaign(harness):
    await harness.bystander.run_command("help")
    assert "/campaign undo" in (await harness.bystander.select_option("/campaign")).text
    await harness.bystander.run_command("roll", dice="d5")
    await harness.bystander.get_suggestions("crew sheet", "explorer")
    assert (await harness.bystander.run_command("crew sheet", explorer="Nobody")).is_private
    assert (await harness.load_game()).campaign.gms == []


@pytest.mark.parametrize(
    ("query", "expected_name"),
    [
        ("how do I buy a weapon?", "treasure acquire"),
        ("COMBAT initiative", "fight start"),
        ("space combat", "battle start"),
        ("healing", "crew heal"),
        ("print handouts", "campaign export"),
        ("expereince", "crew xp"),
        ("make a character", "crew join"),
        ("generate a planet", "explore planet"),
        ("/Warp Travel", "warp travel"),
    ],
)
def test_search_ranks_the_expected_command_first(query, expected_name):
    assert search_commands(list(load_commands_by_name().values()), query)[0].qualified_name == expected_name


async def test_search_leads_to_a_command_and_its_options(harness):
    assert "No command matches" in (await harness.bystander.run_command("help", search="zzzz")).text
    await harness.bystander.run_command("help", search="voyage")
    text = (await harness.bystander.select_option("/warp travel")).text
    assert "Who can use it: Captain" in text
    assert "- days" in text


def test_guides_and_keywords_name_only_existing_commands():
    guide_text = " ".join(
        string for _, parts in GUIDES.values() for part in parts for string in getattr(part, "strings", ())
    )
    mentioned_names = re.findall(r"`/([a-z-]+(?: [a-z-]+(?=[ `]))?)", guide_text)
    assert len(mentioned_names) > 30
    assert {*mentioned_names, *load_keywords()} <= set(load_commands_by_name()) | {"endeavour"}


def test_search_omits_commands_that_share_only_an_incidental_word():
    matches = search_commands(list(load_commands_by_name().values()), "buy a weapon")
    assert {command.qualified_name for command in matches}.isdisjoint({"help", "crew captain", "crew xp"})
