"""The Discord permissions that the bot's invite requests, and what is lost without each."""

from dataclasses import dataclass

import discord

PERMISSIONS = discord.Permissions(
    view_channel=True, send_messages=True, send_messages_in_threads=True, attach_files=True
)

_LATE_REPLY_CONSEQUENCE = (
    "Reminders are not posted. "
    "A reply that misses Discord's 3-second limit is not shown, and Discord also denies Attach Files."
)


@dataclass(frozen=True, slots=True)
class MissingPermission:
    """A permission that the bot lacks in a channel, and the user-facing text of its `consequence`."""

    name: str  # as Discord's settings show it
    consequence: str


def list_missing_permissions(interaction: discord.Interaction) -> list[MissingPermission]:
    """Return the permissions in `PERMISSIONS` that apply to the interaction's channel and that the bot lacks."""
    granted = interaction.app_permissions
    missing = []
    if not granted.view_channel:
        consequence = "The bot cannot update its earlier messages, so it posts each change as a new one."
        missing.append(MissingPermission("View Channel", consequence))
    if isinstance(interaction.channel, discord.Thread):
        if not granted.send_messages_in_threads:
            missing.append(MissingPermission("Send Messages in Threads", _LATE_REPLY_CONSEQUENCE))
    elif not granted.send_messages:
        missing.append(MissingPermission("Send Messages", _LATE_REPLY_CONSEQUENCE))
    if not granted.attach_files:
        consequence = "Updated messages lose their pictures, and Discord may refuse other pictures and exports."
        missing.append(MissingPermission("Attach Files", consequence))
    return missing


def is_unjoined_private_thread(channel: object) -> bool:
    """Return whether the bot may be outside `channel`. discord.py caches only the private threads that it can read."""
    return isinstance(channel, discord.Thread) and channel.is_private() and not channel.guild.get_thread(channel.id)


def describe_access_fix(channel: object) -> str:
    """Return the instructions for giving the bot access to `channel`, which is None if it is not cached."""
    if isinstance(channel, discord.Thread) and channel.is_private():
        return "Mention the bot in the private thread to add it. It also needs View Channel in the thread's channel."
    channel_text = "the thread's channel" if isinstance(channel, discord.Thread) else "the channel"
    return (
        f"Someone who manages {channel_text} can add the bot under Edit Channel, Permissions, and allow View Channel."
    )
