"""Campaigns of the same name, campaigns in forum posts, and the prompt before one is displaced."""

import re

import pytest

from bot.db.campaigns import CampaignSummary
from bot.ui.markdown import get_utf16_length
from cogs.campaign.formatting import build_labels


async def get_campaign_name(person):
    reply = await person.run_command("campaign export", what="players")
    [content] = (await reply.messages[0].read_attachments()).values()
    return content.decode().splitlines()[0].removeprefix("# ")


async def load_campaign_day(harness):
    return (await harness.load_game()).calendar.day


async def create_copies(harness):
    """The Dynasty on day 12 is the server's default, and its copy on day 0 has the harness's channel."""
    await harness.create_crew(1)
    file = await harness.export_campaign()
    await harness.gm.run_command("campaign advance", days=12)
    await harness.gm.run_command("campaign import", file=file)
    await harness.gm.press_button("Keep both")


async def delete_campaign(person):
    await person.run_command("campaign delete")
    await person.press_button("Delete campaign")


async def create_posts(harness, post_count):
    """Return the GM in member of `post_count` new posts of one forum."""
    forum = harness.guild.create_forum_channel("games")
    await harness.env.settle()
    for number in range(post_count):
        await harness.bot.get_channel(forum.id).create_thread(name=f"Game {number}", content="Welcome")
    await harness.env.settle()
    return [harness.bind_to_channel(harness.gm, post) for post in forum.threads]


async def test_use_tells_copies_apart_and_asks_which_one_a_name_means(harness):
    await create_copies(harness)
    suggestions = await harness.gm.get_suggestions("campaign use", "campaign")
    pattern = r"The Dynasty · day (\d+) · played \d+ \w+ \d{4} \d\d:\d\d UTC"
    assert sorted(re.fullmatch(pattern, label)[1] for label in suggestions) == ["0", "12"]
    assert "(here) · day 0" in (await harness.gm.run_command("campaign use")).text
    for query in "The Dynasty", "dynasty":
        reply = await harness.gm.run_command("campaign use", campaign=query)
        assert reply.is_private
        assert "Which campaign?" in reply.text
    await harness.gm.select_option("day 12")
    assert await load_campaign_day(harness) == 0
    await harness.gm.press_button("Switch campaign")
    assert await load_campaign_day(harness) == 12


@pytest.mark.parametrize("options", [{}, {"campaign": "The Dynasty"}])
async def test_restore_asks_which_copy(harness, options):
    await create_copies(harness)
    await delete_campaign(harness.gm)
    await delete_campaign(harness.gm)
    assert "Which campaign?" in (await harness.gm.run_command("campaign restore", **options)).text
    await harness.gm.select_option("day 12")
    assert await load_campaign_day(harness) == 12
    [label] = await harness.gm.get_suggestions("campaign restore", "campaign")
    assert "day 0" in label


def test_identical_copies_with_long_names_get_distinct_labels_that_fit():
    summaries = [CampaignSummary(str(n), "🚀" * 60, [], [], 1_000_000, 2**40 - 1, n, None, None) for n in range(12)]
    labels = list(build_labels(summaries).values())
    assert [label.rpartition(" · ")[2] for label in labels] == [f"copy {n}" for n in range(1, 13)]
    assert max(map(get_utf16_length, labels)) <= 100


async def test_the_longest_list_of_copies_fits_in_a_message(harness):
    await harness.create_crew(0)
    await harness.gm.run_command("campaign settings", name="*" * 60)
    file = await harness.export_campaign()
    for _ in range(27):
        await harness.gm.run_command("campaign import", file=file)
        await harness.gm.press_button("Replace")
    assert "And 15 more" in (await harness.gm.run_command("campaign restore")).text


async def test_each_forum_post_can_have_its_own_campaign(harness):
    first, second, third = await create_posts(harness, 3)
    await first.run_command("campaign new", name="First")
    assert "this thread or post" in (await second.run_command("campaign new", name="Second")).text
    await third.run_command("campaign new", name="Forum", where="channel")
    names = [await get_campaign_name(member) for member in (first, second, third, harness.gm)]
    assert names == ["First", "Second", "Forum", "First"]


async def test_a_post_follows_its_forum_until_it_has_its_own_campaign(harness):
    await harness.create_crew(0)
    first, second = await create_posts(harness, 2)
    await first.run_command("campaign new", name="Forum", where="channel")
    await second.run_command("campaign new", name="Own")
    assert [await get_campaign_name(member) for member in (first, second)] == ["Forum", "Own"]
    await delete_campaign(second)
    assert await get_campaign_name(second) == "Forum"


async def test_thread_scope_is_rejected_outside_a_thread(harness):
    assert "This is not a thread" in (await harness.gm.run_command("campaign new", where="thread")).text


async def test_a_new_campaign_asks_before_it_displaces_one(harness):
    [post], long_name = await create_posts(harness, 1), "a.b|" + "x" * 56
    await post.run_command("campaign new", name="First")
    assert "First is played there now" in (await post.run_command("campaign new", name="Mistake")).text
    await post.press_button("Cancel")
    assert len(await post.get_suggestions("campaign use", "campaign")) == 1
    await post.run_command("campaign new", name=long_name)
    assert await get_campaign_name(post) == "First"
    assert (await post.press_button("Switch campaign")).public_messages
    assert (await get_campaign_name(post)).replace("\\", "") == long_name


async def test_a_confirmation_does_not_displace_a_campaign_that_it_did_not_name(harness):
    await harness.create_crew(0)
    [stale_prompt] = (await harness.gm.run_command("campaign new", name="Second", where="server")).messages
    await harness.gm.run_command("campaign new", name="Third", where="server")
    await harness.gm.press_button("Switch campaign")
    assert "Third is played there now" in (await harness.gm.press_button("Switch campaign", stale_prompt)).text
    assert await get_campaign_name(harness.gm) == "Third"
