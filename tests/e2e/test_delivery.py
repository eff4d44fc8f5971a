"""Replies, posts and redraws reach the channel under conditions of Discord's limits."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from tests.support.fake_discord import ATTACH_FILES, SEND_MESSAGES, SEND_MESSAGES_IN_THREADS, VIEW_CHANNEL
from tests.support.polling import wait_until

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest.fixture
def discord(shared_discord):
    return shared_discord


MESSAGE, DEFERRED_MESSAGE = 4, 5  # interaction callback types


async def create_guild_with_campaign(discord):
    guild = await discord.create_guild()
    await guild.gm.run_command("campaign status")
    return guild


async def open_site(guild):
    """Return a site's public message and the GM's private panel for it."""
    live_message = (await guild.gm.run_command("discovery start", difficulty=2)).original
    return live_message, (await guild.gm.press_button("GM", live_message)).original


async def rename_site(guild, panel, name):
    """Change the site from a private message, so that its public one is redrawn through the channel."""
    modal_reply = await guild.gm.press_button("Rename", panel)
    return await guild.gm.submit_modal(modal_reply, modal_reply.fill_modal(name=name))


def count_attachment_bytes(message):
    return sum(map(len, message.files.values()))


async def test_a_reply_with_no_file_or_a_small_one_takes_one_request(discord):
    guild = await create_guild_with_campaign(discord)
    replies = [await guild.gm.run_command("campaign status"), await guild.gm.run_command("campaign export")]
    assert replies[1].original.files
    assert [reply.callback_type for reply in replies] == [MESSAGE, MESSAGE]


async def test_uploads_that_together_take_over_3_seconds_all_arrive_with_their_own_visibility(discord):
    guild = await create_guild_with_campaign(discord)
    sample = (await guild.gm.run_command("discovery start", difficulty=2)).original
    discord.conditions.uplink_bits_per_second = 500_000
    site_count = 200_000 // count_attachment_bytes(sample) + 1  # 3 s carry 187,500 bytes
    *sites, planet = await asyncio.gather(
        *(guild.gm.run_command("discovery start", difficulty=2) for _ in range(site_count)),
        guild.gm.run_command("explore planet"),
    )
    assert max(reply.latency_seconds for reply in (*sites, planet)) > 3
    for reply in *sites, planet:
        assert list(reply.texts_by_message) == [reply.original]
        assert reply.original.files
        assert (reply.original.private_to is not None) == (reply is planet)


async def test_an_upload_that_is_slower_than_estimated_is_abandoned_and_repeated_after_an_acknowledgement(discord):
    guild = await create_guild_with_campaign(discord)
    discord.conditions.uplink_bits_per_second = 1_000
    export = asyncio.create_task(guild.gm.run_command("campaign export"))
    await asyncio.sleep(1)
    # Only the request in flight stays slow.
    discord.conditions.uplink_bits_per_second = None
    reply = await export
    assert reply.callback_type == DEFERRED_MESSAGE
    assert reply.original.files


async def test_a_late_public_response_leaves_no_placeholder(discord):
    guild = await create_guild_with_campaign(discord)
    with closing(sqlite3.connect(discord.working_directory / "bot.db")) as other_writer:
        other_writer.execute("BEGIN IMMEDIATE")
        asyncio.get_running_loop().call_later(1.8, other_writer.rollback)
        reply = await guild.gm.run_command("campaign adjust", profit_factor=1)
    assert reply.callback_type == DEFERRED_MESSAGE
    await wait_until(lambda: guild.gm.visible_messages == guild.bystander.visible_messages)
    assert "41" in guild.bystander.visible_messages[-1].text


async def test_a_public_response_to_an_expired_interaction_is_posted_to_the_channel(discord):
    guild = await create_guild_with_campaign(discord)
    discord.injected_errors.append(("/callback", 404, 10062))
    request = asyncio.create_task(guild.gm.run_command("discovery start", difficulty=2))
    await wait_until(
        lambda: any(message.find_button("Draw card") and message.files for message in guild.bystander.visible_messages)
    )
    request.cancel()


@pytest.mark.parametrize("denied", [VIEW_CHANNEL, SEND_MESSAGES, ATTACH_FILES])
async def test_images_and_exports_are_sent_in_interaction_replies_whatever_is_denied(discord, denied):
    guild = await create_guild_with_campaign(discord)
    guild.deny_permissions(denied)
    assert (await guild.gm.run_command("explore planet")).original.files
    assert (await guild.gm.press_button("Post to channel")).public_messages[0].files
    assert (await guild.gm.run_command("campaign export")).original.files


@pytest.mark.parametrize("is_thread", [True, False])
async def test_without_access_the_channel_gets_each_new_screen_and_the_actor_one_warning(discord, is_thread):
    guild = await create_guild_with_campaign(discord)
    if is_thread:
        guild.create_thread(private=True)
    else:
        guild.deny_permissions(VIEW_CHANNEL)
    _, panel = await open_site(guild)
    for name in "First Vault", "Second Vault":
        await rename_site(guild, panel, name)
        await wait_until(
            lambda name=name: any(
                name in message.text and message.files for message in guild.bystander.visible_messages
            )
        )
    await guild.gm.run_command("help")
    [warning] = [message for message in guild.messages if "has no access" in message.text]
    assert warning.private_to is guild.gm
    assert ("Mention the bot" if is_thread else "allow View Channel") in warning.text


async def test_without_attach_files_a_redraw_keeps_its_text(discord):
    guild = await create_guild_with_campaign(discord)
    guild.deny_permissions(SEND_MESSAGES)
    live_message, panel = await open_site(guild)
    await rename_site(guild, panel, "Plain Vault")
    await wait_until(lambda: "Plain Vault" in live_message.text)
    assert discord.denials == []


async def test_rate_limited_redraws_coalesce(discord):
    guild = await create_guild_with_campaign(discord)
    live_message, panel = await open_site(guild)
    edit_request = "PATCH", f"channels/{guild.channel['id']}/messages/{live_message.body['id']}"
    discord.network.block_edits(guild.channel["id"], 3)
    for number in range(5):
        await rename_site(guild, panel, f"Vault {number}")
    await wait_until(lambda: "Vault 4" in live_message.text)
    assert discord.requests.count(edit_request) - discord.network.rate_limited_count <= 2


async def test_a_press_overtakes_a_rate_limited_redraw_and_is_not_overwritten_by_it(discord):
    guild = await create_guild_with_campaign(discord)
    live_message, panel = await open_site(guild)
    await guild.players[0].run_command("crew join")
    discord.network.block_edits(guild.channel["id"], 3)
    await rename_site(guild, panel, "Late Vault")
    await wait_until(lambda: discord.network.rate_limited_count)
    await guild.players[0].press_button("Join team", live_message)
    assert discord.network.is_blocking_edits(guild.channel["id"])
    assert "Late Vault" in live_message.text
    assert "player1" in live_message.text
    current_body, current_text = live_message.body, live_message.text
    await wait_until(lambda: live_message.body is not current_body)
    assert live_message.text == current_text


async def test_a_post_does_not_wait_for_a_rate_limited_redraw(discord):
    guild = await create_guild_with_campaign(discord)
    live_message, panel = await open_site(guild)
    await guild.gm.press_button("Join team", live_message)
    discord.network.block_edits(guild.channel["id"], 4)
    panel = (await guild.gm.press_button("GM", live_message)).original
    message_count = len(guild.bystander.visible_messages)
    await guild.gm.select_first_option(panel, "site.force")
    await wait_until(lambda: len(guild.bystander.visible_messages) > message_count)
    assert discord.network.is_blocking_edits(guild.channel["id"])


@pytest.mark.parametrize("denied", [0, VIEW_CHANNEL])
@pytest.mark.parametrize("response_type", ["modal", "message", "error"])
async def test_the_same_option_can_be_picked_again(discord, response_type, denied):
    discord.conditions.selects_keep_selection = discord.conditions.hides_used_attachments = True
    guild = await create_guild_with_campaign(discord)
    guild.deny_permissions(denied)
    if response_type == "modal":
        source, control_name = (await guild.gm.run_command("shipyard adjust")).original, "shipyard.ask_component"
    else:
        await open_site(guild)
        source, control_name = (await guild.gm.run_command("campaign status")).original, "campaign.reopen"
        if response_type == "error":
            await guild.gm.run_command("campaign new", name="Another")
    text = source.text
    for _ in range(2):
        reply = await guild.gm.select_first_option(source, control_name)
        assert reply.dispatched
        assert reply.modal if response_type == "modal" else ("no longer" in reply.text) == (response_type == "error")
        await wait_until(lambda: not source.selections)
    assert source.text == text


async def test_a_cached_modal_is_never_shown_for_other_content(discord):
    discord.conditions.modals_cached_by_id = True
    guild = await create_guild_with_campaign(discord)
    live_message, _ = await open_site(guild)
    await guild.players[0].press_button("Join team", live_message)
    # Both modals submit to the same control, with the same argument.
    short_modal_reply = await guild.players[0].press_button("Scrutiny", live_message)
    full_modal_reply = await guild.players[0].press_button("Adjust", live_message)
    short_target, full_target = (
        reply.modal["custom_id"].partition("|")[2].partition("~")[0]  # without the checksums of the fields
        for reply in (short_modal_reply, full_modal_reply)
    )
    assert short_target == full_target
    assert short_modal_reply.modal["title"] != full_modal_reply.modal["title"]


@pytest.mark.parametrize(
    ("is_thread", "denied", "expected"),
    [
        (False, 0, []),
        (False, SEND_MESSAGES_IN_THREADS, []),
        (False, ATTACH_FILES, ["Attach Files"]),
        (False, SEND_MESSAGES, ["Send Messages", "Attach Files"]),
        (False, VIEW_CHANNEL, ["View Channel", "Send Messages", "Attach Files"]),
        (True, SEND_MESSAGES, []),
        (True, SEND_MESSAGES_IN_THREADS, ["Send Messages in Threads", "Attach Files"]),
    ],
)
async def test_help_lists_the_missing_permissions_for_a_gm_only(discord, is_thread, denied, expected):
    guild = await create_guild_with_campaign(discord)
    guild.deny_permissions(denied)
    if is_thread:
        guild.create_thread()
    lines = (await guild.gm.run_command("help")).text.splitlines()
    assert [line.split("**")[1].rstrip(".") for line in lines if line.startswith("- **")] == expected
    assert "lacks permissions" not in (await guild.bystander.run_command("help")).text


async def test_help_says_how_to_add_the_bot_to_a_private_thread(discord):
    guild = await create_guild_with_campaign(discord)
    guild.create_thread(private=True)
    assert "mention it here" in (await guild.gm.run_command("help")).text


async def create_category_campaign(discord):
    """Return an uncached guild with a default campaign and another, which has a site, bound to the category."""
    guild = await discord.create_guild(is_cached=False)
    await guild.gm.run_command("campaign new", name="Default")
    await guild.gm.run_command("campaign new", name="Categorised", where="category")
    await guild.gm.run_command("crew join", name="Isolde")
    return guild


@pytest.mark.parametrize("is_forum", [False, True])
async def test_a_thread_of_an_uncached_guild_reaches_its_categorys_campaign(discord, is_forum):
    guild = await create_category_campaign(discord)
    await guild.create_forum_post() if is_forum else guild.create_thread()
    assert "Categorised" in (await guild.gm.run_command("campaign status")).text
    assert [choice["name"] for choice in await guild.gm.get_suggestions("crew sheet", "explorer")] == ["Isolde"]


async def test_a_thread_whose_category_cannot_be_fetched_is_rejected(discord):
    guild = await create_category_campaign(discord)
    guild.deny_permissions(VIEW_CHANNEL)
    guild.create_thread()
    reply = await guild.gm.run_command("campaign status")
    assert "cannot tell which campaign" in reply.text
    assert reply.public_messages == []
    assert await guild.gm.get_suggestions("campaign use", "campaign") == []


@pytest.mark.parametrize("has_channel_campaign", [False, True])
async def test_a_thread_whose_category_cannot_matter_works_without_it(discord, has_channel_campaign):
    guild = await discord.create_guild(is_cached=False)
    await guild.gm.run_command("campaign new", name="Default")
    if has_channel_campaign:
        await guild.gm.run_command("campaign new", name="Local")
    guild.deny_permissions(VIEW_CHANNEL)
    guild.create_thread()
    assert ("Local" if has_channel_campaign else "Default") in (await guild.gm.run_command("campaign status")).text
