"""Concurrent button presses against the real bot process."""

import asyncio

from tests.support.fake_discord import FakeDiscord


async def press_concurrently(users, message, label):
    button = message.find_button(label)
    return await asyncio.gather(*(user.use_control(message, button) for user in users))


async def wait_for_stale_replies(replies):
    """Return the number of stale-control notices, polling because each follows a message edit."""
    for _ in range(200):
        if (stale_count := sum("out of date" in reply.text for reply in replies)) >= len(replies) - 1:
            break
        await asyncio.sleep(0.05)
    return stale_count


async def test_simultaneous_joins_all_count_and_simultaneous_draws_draw_one_card(database_url):
    async with FakeDiscord(env={"VOIDFARER_DATABASE_URL": database_url}) as discord:
        harness = await discord.create_guild()
        users = [harness.gm, *harness.players]
        # The process uses unscripted dice, so retry until a red card allows a second draw.
        for _ in range(50):
            site_message = (await harness.gm.run_command("discovery start", difficulty=1, players=9)).public_messages[0]
            await press_concurrently(users, site_message, "Join team")
            assert all(user.name in site_message.text for user in users)
            draw_count = 0
            while site_message.find_button("Draw card"):
                replies = await press_concurrently(users, site_message, "Draw card")
                draw_count += 1
                assert await wait_for_stale_replies(replies) == 4
                assert f"with {10 - draw_count} card" in site_message.text
            if draw_count > 1:
                break
        assert draw_count > 1
        assert not discord.faults
