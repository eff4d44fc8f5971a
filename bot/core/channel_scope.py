"""Resolving the guild, thread, channel and category of an interaction."""

import asyncio

import discord

from bot.db import campaigns
from bot.db.records import GUILD_SCOPE_ID, ChannelScope
from bot.db.repository import Repository
from rules.errors import UserError

FETCH_TIMEOUT_SECONDS = 1.0  # autocomplete cannot be deferred


async def resolve_channel_scope(interaction: discord.Interaction, repository: Repository) -> ChannelScope:
    """Return the ids that select the campaign of `interaction`.

    Raises UserError outside a guild, and in a thread whose category is unknown and could select another campaign.
    """
    if interaction.guild_id is None:
        raise UserError("Use this command in a server channel. Campaigns cannot be played in direct messages.")
    channel, channel_id = interaction.channel, interaction.channel_id or 0
    if not isinstance(channel, discord.Thread):
        return ChannelScope(interaction.guild_id, (channel_id, channel_id, getattr(channel, "category_id", None) or 0))
    # An interaction names a thread's parent, but not the parent's category.
    parent = channel.parent or await _fetch_parent(interaction.client, channel)
    if parent is None and await _depends_on_category(repository, channel):
        raise UserError(
            "The bot cannot see this thread's channel, so it cannot tell which campaign is played here. "
            "Try again in a minute. If that fails, someone who manages the channel must allow the bot View Channel."
        )
    return ChannelScope(
        interaction.guild_id, (channel_id, channel.parent_id, getattr(parent, "category_id", None) or 0)
    )


async def _fetch_parent(client: discord.Client, thread: discord.Thread) -> object | None:
    """Return the parent channel of `thread`, or None if Discord refuses it or exceeds `FETCH_TIMEOUT_SECONDS`."""
    try:
        # Cancelling a request that waits out a global rate limit would block all of discord.py's later requests.
        return await asyncio.wait_for(asyncio.shield(client.fetch_channel(thread.parent_id)), FETCH_TIMEOUT_SECONDS)
    except discord.HTTPException, OSError:  # TimeoutError is an OSError
        return None


async def _depends_on_category(repository: Repository, thread: discord.Thread) -> bool:
    """Return whether a binding that may be the category of `thread` would select its campaign."""
    summaries = await campaigns.list_guild_campaigns(repository, thread.guild.id)
    bound_ids = {scope_id for summary in summaries for scope_id in summary.scope_ids}
    if bound_ids & {thread.id, thread.parent_id}:
        return False
    candidates = map(thread.guild.get_channel_or_thread, bound_ids - {GUILD_SCOPE_ID})
    return any(channel is None or isinstance(channel, discord.CategoryChannel) for channel in candidates)
