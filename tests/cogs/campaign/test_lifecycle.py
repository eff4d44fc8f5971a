"""Several campaigns in one guild, and their deletion and restoration."""

import time

from discord import ChannelType

from bot.db import purge
from bot.db.campaigns import GRACE_PERIOD_SECONDS
from tests.support.database_dump import dump_database


async def test_category_has_own_campaign_and_threads_inherit_it(harness):
    await harness.gm.run_command("campaign adjust", profit_factor=1)
    category = harness.guild.create_category("second")
    first_channel, second_channel = (
        harness.guild.create_text_channel(name, category=category) for name in ("one", "two")
    )
    await harness.bind_to_channel(harness.gm, first_channel).run_command(
        "campaign new", name="Second", where="category"
    )
    await harness.bind_to_channel(harness.gm, second_channel).run_command("campaign adjust", profit_factor=20)
    thread = await harness.bot.get_channel(first_channel.id).create_thread(name="aside", type=ChannelType.public_thread)
    await harness.env.settle()
    gm_in_thread = harness.bind_to_channel(
        harness.gm, next(candidate for candidate in first_channel.threads if candidate.id == thread.id)
    )
    assert "Profit Factor 60" in (await gm_in_thread.run_command("campaign status")).text
    assert "Profit Factor 41" in (await harness.gm.run_command("campaign status")).text


async def test_gm_role_does_not_extend_to_other_campaigns(harness):
    await harness.gm.run_command("campaign status")
    other_gm, other_channel = harness.players[0], harness.guild.create_text_channel("theirs")
    assert (await other_gm.run_command("campaign new", name="Mine")).is_private
    await harness.bind_to_channel(harness.gm, other_channel).run_command("campaign new", name="Theirs")
    await harness.bind_to_channel(harness.gm, other_channel).run_command("campaign gm", user=other_gm)
    initial_dump = await dump_database(harness)
    assert [label.partition(" · ")[0] for label in await other_gm.get_suggestions("campaign use", "campaign")] == [
        "Theirs"
    ]
    for command, options in [
        ("use", {"campaign": "Theirs"}),
        ("new", {}),
        ("export", {}),
        ("delete", {}),
        ("undo", {}),
    ]:
        reply = await other_gm.run_command(f"campaign {command}", **options)
        assert reply.is_private
        assert "GM" in reply.text
    other_gm_in_own_channel = harness.bind_to_channel(other_gm, other_channel)
    assert (await other_gm_in_own_channel.run_command("campaign use", campaign="The Dynasty")).is_private
    assert (await other_gm_in_own_channel.run_command("campaign use", campaign="Theirs", where="server")).is_private
    assert await dump_database(harness) == initial_dump


async def test_deletion_requires_confirmation_and_is_reversible_for_thirty_days(harness):
    await harness.gm.run_command("campaign adjust", profit_factor=5)
    await harness.gm.run_command("campaign delete")
    assert await harness.load_profit_factor() == 45
    await harness.gm.press_button("Delete campaign")
    assert await purge.purge_campaigns(harness.bot.repository, time.time() + GRACE_PERIOD_SECONDS - 60) == 0
    assert "no deleted campaign of yours" in (await harness.bystander.run_command("campaign restore")).text
    await harness.gm.run_command("campaign restore")
    assert await harness.load_profit_factor() == 45
    assert await purge.purge_campaigns(harness.bot.repository, time.time() + GRACE_PERIOD_SECONDS + 60) == 0
    await harness.gm.run_command("campaign delete")
    await harness.gm.press_button("Delete campaign")
    assert await purge.purge_campaigns(harness.bot.repository, time.time() + GRACE_PERIOD_SECONDS + 60) == 1
    assert await dump_database(harness) == "[[], [], []]"


async def test_guild_data_is_purged_after_removal_unless_bot_rejoins(harness):
    await harness.gm.run_command("campaign status")
    guild, after_grace_period = harness.bot.get_guild(harness.guild.id), time.time() + GRACE_PERIOD_SECONDS + 60
    await harness.bot.on_guild_remove(guild)
    await harness.restart_bot()  # on start-up the bot is in the guild again
    assert await purge.purge_campaigns(harness.bot.repository, after_grace_period) == 0
    await harness.bot.on_guild_remove(guild)
    assert await purge.purge_campaigns(harness.bot.repository, after_grace_period - 120) == 0
    assert await purge.purge_campaigns(harness.bot.repository, after_grace_period) == 1


async def test_gm_can_restore_deleted_campaign_after_another_is_created(harness):
    creator = harness.players[0]
    await creator.run_command("campaign adjust", profit_factor=5)
    await creator.run_command("campaign delete")
    await creator.press_button("Delete campaign")
    await harness.bystander.run_command("campaign status")
    assert "is back" in (await creator.run_command("campaign restore")).text
    assert (await harness.load_game()).campaign.gms == [harness.bystander.id]
    assert await purge.purge_campaigns(harness.bot.repository, time.time() + GRACE_PERIOD_SECONDS + 60) == 0
