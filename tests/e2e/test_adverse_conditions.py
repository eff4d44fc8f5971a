"""A voyage, a discovery site and a planet, played under each adverse behaviour of Discord and then under all."""

import re

import pytest

from tests.support.fake_discord import ATTACH_FILES, SEND_MESSAGES, VIEW_CHANNEL, DiscordConditions
from tests.support.polling import wait_until

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest.fixture
def discord(shared_discord):
    return shared_discord


CARD_NAME_PATTERN = re.compile(r"of (Hearts|Diamonds|Clubs|Spades)|Joker")
CONDITIONS = {
    "slow_uplink": {"uplink_bits_per_second": 8_000_000},  # the last test uses the full 0.5 Mbit/s
    "rate_limits": {"rate_limit_interval": 2},
    "old_message_edits": {"old_message_edit_interval": 0.5},
    "sticky_selects": {"selects_keep_selection": True},
    "cached_modals": {"modals_cached_by_id": True},
    "hidden_attachments": {"hides_used_attachments": True},
    "files_rejected": {"replies_need_attach_files": True},
}
DENIED_PERMISSIONS = {
    "private_channel": VIEW_CHANNEL,
    "no_send_messages": SEND_MESSAGES,
    "files_rejected": ATTACH_FILES,
}
OTHER_BEHAVIOURS = ["private_thread", "forum_post", "uncached_guild", "lost_session"]


def find_public_message(guild, text):
    return next((message for message in reversed(guild.bystander.visible_messages) if text in message.text), None)


async def play_voyage(guild):
    """Travel for 12 days. The process rolls its own dice, so the GM skips every event."""
    await guild.gm.run_command("campaign settings", preview_events=True)
    live_message = (await guild.gm.run_command("warp travel", days=12, modifier=10)).original
    for _ in range(100):
        # A command reads the saved state, whatever redraws are still pending.
        if "Warp voyage" not in (await guild.gm.run_command("campaign status")).text:
            break
        panel = (await guild.gm.press_button("GM", live_message)).original
        await guild.gm.press_button("Skip event" if panel.find_button("Skip event") else "Skip this", panel)
    return await wait_until(lambda: find_public_message(guild, "Arriv"))


async def play_site(guild):
    """Rename a site through a modal, post it twice through a select, and draw a card."""
    live_message = (await guild.gm.run_command("discovery start", difficulty=2)).original
    panel = (await guild.gm.press_button("GM", live_message)).original
    modal_reply = await guild.gm.press_button("Rename", panel)
    await guild.gm.submit_modal(modal_reply, modal_reply.fill_modal(name="The Harsh Vault"))
    await wait_until(lambda: find_public_message(guild, "The Harsh Vault"))
    status = (await guild.gm.run_command("campaign status")).original
    for _ in range(2):
        live_message = (await guild.gm.select_first_option(status, "campaign.reopen")).original
        assert "The Harsh Vault" in live_message.text
        await wait_until(lambda: not status.selections)
    await guild.gm.press_button("Join team", live_message)
    await guild.gm.press_button("Draw card", live_message)
    await wait_until(
        lambda: any(CARD_NAME_PATTERN.search(message.text) for message in guild.bystander.visible_messages)
    )
    return live_message


async def post_planet(guild):
    planet_message = (await guild.gm.run_command("explore planet")).original
    modal_reply = await guild.gm.press_button("Name and notes", planet_message)
    await guild.gm.submit_modal(modal_reply, modal_reply.fill_modal(name="Harsh Prime"))
    await guild.gm.press_button("Post to channel", planet_message)
    return await wait_until(lambda: find_public_message(guild, "## Harsh Prime"))


@pytest.mark.parametrize("behaviour", list(dict.fromkeys([*CONDITIONS, *DENIED_PERMISSIONS, *OTHER_BEHAVIOURS])))
async def test_the_journey_completes(discord, behaviour):
    discord.conditions = DiscordConditions(**CONDITIONS.get(behaviour, {}))
    guild = await discord.create_guild(is_cached=behaviour != "uncached_guild")
    guild.deny_permissions(DENIED_PERMISSIONS.get(behaviour, 0))
    if behaviour == "forum_post":
        await guild.create_forum_post()
    elif behaviour in OTHER_BEHAVIOURS:
        guild.create_thread(private=behaviour == "private_thread")
    await play_voyage(guild)
    if behaviour == "lost_session":
        guild.is_cached = False
        await discord.invalidate_session(guild)
    site, planet = await play_site(guild), await post_planet(guild)
    assert bool(site.files) == bool(planet.files) == (behaviour != "files_rejected")


async def test_the_journey_completes_in_a_private_thread_at_half_a_megabit(discord):
    all_conditions = {name: value for conditions in CONDITIONS.values() for name, value in conditions.items()}
    discord.conditions = DiscordConditions(
        **all_conditions | {"uplink_bits_per_second": 500_000, "rate_limit_interval": 7}
    )
    guild = await discord.create_guild(is_cached=False)
    guild.create_thread(private=True)
    await play_voyage(guild)
    live_message = (await guild.gm.run_command("discovery start", difficulty=2)).original
    await guild.gm.press_button("Join team", live_message)
    await guild.gm.press_button("Draw card", live_message)
    assert CARD_NAME_PATTERN.search(live_message.text)
    assert live_message.files
    assert (await post_planet(guild)).files
