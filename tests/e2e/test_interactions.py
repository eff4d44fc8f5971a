"""The bot process under simultaneous presses, deleted messages and missing permissions."""

import asyncio
import sqlite3
from contextlib import closing

import discord as discord_py

from tests.support.fake_discord import PLAYER_PERMISSIONS, FakeDiscord
from tests.support.polling import wait_until


async def start_previewed_voyage(discord):
    """Return a new guild whose voyage waits for the GM to approve an event. 365 days in the Maw always has one."""
    guild = await discord.create_guild()
    await guild.gm.run_command("campaign settings", preview_events=True)
    await guild.gm.run_command("warp travel", days=365, route="maw", modifier=-10)
    await wait_until(lambda: any(message.find_button("Play this event") for message in guild.gm.visible_messages))
    return guild


async def press_concurrently(users, label):
    """Make all `users` press one button at once, and return how many did not get a private stale-control notice."""
    message = users[0].find_message_with_button(label)
    button = message.find_button(label)
    replies = await asyncio.gather(*(person.use_control(message, button) for person in users))

    def list_stale_notices():
        return [response for reply in replies for response in reply.texts_by_message if "out of date" in response.text]

    await wait_until(lambda: len(list_stale_notices()) >= len(users) - 1)
    assert all(response.private_to for response in list_stale_notices())
    return len(users) - len(list_stale_notices())


async def count_log_entries(guild):
    """Return the number of entries on the first page of the campaign log."""
    reply = await guild.gm.run_command("campaign log")
    return len(next(component for component in reply.original.parts if "options" in component)["options"])


async def test_concurrent_draw_presses_draw_one_card(discord):
    guild = await discord.create_guild()
    await guild.gm.run_command("discovery start", difficulty=2)
    team = [guild.gm, *guild.players]
    await asyncio.gather(*(person.press_button("Join team") for person in team))
    # Every concurrent join is applied
    assert (await guild.gm.run_command("crew seating")).text.count("player") == 4
    await guild.gm.run_command("discovery show")
    assert await press_concurrently(team, "Draw card") == 1
    assert discord.faults == []


async def test_concurrent_voyage_presses_apply_once(discord):
    guild = await start_previewed_voyage(discord)
    initial_entry_count = await count_log_entries(guild)
    assert await press_concurrently([guild.gm] * 5, "Carry on") == 1
    assert await count_log_entries(guild) == initial_entry_count + 1
    assert discord.faults == []


async def test_deleted_live_message_is_reposted_on_change(discord):
    guild = await start_previewed_voyage(discord)
    live_message = guild.bystander.find_message_with_button("Chronicle")
    discord.delete_message(live_message)
    await guild.gm.press_button("Play this event")
    await wait_until(lambda: any(message.find_button("Chronicle") for message in guild.bystander.visible_messages))
    assert "Traceback" not in discord.log


async def test_press_on_deleted_message_responds_in_new_message(discord):
    guild = await start_previewed_voyage(discord)
    initial_entry_count = await count_log_entries(guild)
    live_message = guild.gm.find_message_with_button("Carry on")
    discord.injected_errors.append(("/callback", 404, 10008))
    reply = await guild.gm.press_button("Carry on", live_message)
    assert reply.original is not live_message
    assert reply.original.find_button("Chronicle")
    assert await count_log_entries(guild) == initial_entry_count + 1


async def test_missing_attach_files_permission_falls_back_to_text(discord):
    discord.permissions = str(int(PLAYER_PERMISSIONS) & ~discord_py.Permissions.attach_files.flag)
    discord.conditions.replies_need_attach_files = True
    guild = await start_previewed_voyage(discord)
    assert "Day 1 of 365" in guild.bystander.find_message_with_button("Chronicle").text
    await guild.gm.press_button("Carry on")
    await guild.gm.run_command("explore planet")
    assert (await guild.gm.press_button("Post to channel")).text
    assert "Attach Files" in (await guild.gm.run_command("campaign export")).text
    assert not any(message.files for message in guild.messages)
    assert discord.faults == []


async def test_live_message_updates_when_interaction_has_expired(discord):
    guild = await start_previewed_voyage(discord)
    live_message = guild.bystander.find_message_with_button("Chronicle")
    initial_body = live_message.body
    discord.injected_errors += [("/callback", 404, 10062)] * 3
    discord.response_timeout_seconds = 0.2
    await guild.gm.press_button("Play this event")
    await wait_until(lambda: live_message.body != initial_body)


async def test_slow_press_is_deferred_then_edits_its_message():
    async with FakeDiscord() as discord:
        guild = await start_previewed_voyage(discord)
        live_message = guild.gm.find_message_with_button("Carry on")
        button = live_message.find_button("Carry on")
        with closing(sqlite3.connect(discord.working_directory / "bot.db")) as locking_connection:
            locking_connection.execute("BEGIN IMMEDIATE")
            asyncio.get_running_loop().call_later(3.2, locking_connection.rollback)
            discord.response_timeout_seconds = 15
            reply = await guild.gm.use_control(live_message, button)
        assert live_message in reply.texts_by_message
        assert button not in live_message.controls
        assert discord.faults == []
