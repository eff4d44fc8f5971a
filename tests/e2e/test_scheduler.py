"""Reminders and deadlines through the real process, whose first tick follows its start."""

from bot.db.models import DUE_TIME_TABLE
from bot.db.records import WriteBatch
from bot.db.repository import Repository
from tests.support.fake_discord import SEND_MESSAGES
from tests.support.polling import wait_until


async def restart_after_hours(discord, database_url, hours):
    """Kill the bot, move every timer `hours` into the past, and start the bot again."""
    await discord.kill_bots()
    repository, columns, seconds = Repository(database_url), DUE_TIME_TABLE.c, hours * 3600
    shift = DUE_TIME_TABLE.update().values(started_at=columns.started_at - seconds, due_at=columns.due_at - seconds)
    await repository.save_batch(WriteBatch(statements=[shift]))
    await repository.close()
    await discord.start_bot()


def list_messages(guild, text):
    return [message for message in guild.messages if text in message.text and not message.private_to]


async def test_reminder_and_deadline_survive_restarts_and_a_refusal_shows_in_status(discord, database_url):
    guild, muted_guild = await discord.create_guild(), await discord.create_guild()
    for each_guild in muted_guild, guild:
        await each_guild.gm.run_command("campaign status")
        await each_guild.players[0].run_command("crew join")
        await each_guild.gm.run_command("campaign settings", deadline_hours=48)
        live_message = (await each_guild.gm.run_command("battle start")).original
    muted_guild.deny_permissions(SEND_MESSAGES)
    await restart_after_hours(discord, database_url, 24)
    [reminder] = await wait_until(lambda: list_messages(guild, "Reminder"))
    assert f"/{live_message.body['id']})" in reminder.text
    assert "Send Messages" in (await muted_guild.gm.run_command("campaign status")).text
    previous_body = live_message.body
    await restart_after_hours(discord, database_url, 24)
    await wait_until(lambda: list_messages(guild, "The deadline has passed"))
    await wait_until(lambda: live_message.body != previous_body)
    assert len(list_messages(guild, "Reminder")) == 1
    assert discord.faults == []
    assert "Traceback" not in discord.log
