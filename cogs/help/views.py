"""The `/help` screen: a guide, or a command's page generated from the command tree."""

from typing import cast

from discord import AppCommandType, Thread, app_commands
from discord.ext.commands import Bot

from bot.core.commands import SlashCommand, get_command_metadata, list_slash_commands
from bot.core.context import Context, Response
from bot.core.controls import StalenessPolicy, control_handler
from bot.core.permissions import is_unjoined_private_thread, list_missing_permissions
from bot.ui import SEPARATOR, PrivateScreen, ScreenPart, SelectOption, format_subtext
from cogs.help.guides import GUIDES
from cogs.help.search import search_commands
from rules.crew import Role
from rules.models import Campaign


def _open_topic(ctx: Context, _: Campaign, topic: str) -> Response:
    return build_help_screen(ctx, topic)


# One for each select, because the selects of a screen need distinct ids.
_show_topic = control_handler("help.topic", Campaign, Role.ANYONE, StalenessPolicy.BROWSE)(_open_topic)
_show_group = control_handler("help.group", Campaign, Role.ANYONE, StalenessPolicy.BROWSE)(_open_topic)
_show_command = control_handler("help.command", Campaign, Role.ANYONE, StalenessPolicy.BROWSE)(_open_topic)


def format_permission_warnings(ctx: Context) -> list[ScreenPart]:
    """Return what the bot lacks in this channel, for a GM, a server manager, or anyone before there is a campaign."""
    if ctx.loaded_campaign.campaign_id and not (ctx.game.is_gm or ctx.can_manage_server):
        return []
    parts: list[ScreenPart] = []
    if missing := list_missing_permissions(ctx.interaction):
        channel_text = "this thread's channel" if isinstance(ctx.interaction.channel, Thread) else "this channel"
        parts += [
            t"### The bot lacks permissions here",
            f"Someone who manages {channel_text} can allow these for the bot under Edit Channel, Permissions:",
            [t"- **{permission.name}.** {permission.consequence}" for permission in missing],
        ]
    if is_unjoined_private_thread(ctx.interaction.channel):
        parts.append(
            t"**This thread is private.** If nobody has added the bot, mention it here once. "
            t"Until then it posts each change as a new message."
        )
    return [parts, SEPARATOR] if parts else []


def _get_command_tree(ctx: Context) -> app_commands.CommandTree[Bot]:
    return cast("Bot", ctx.interaction.client).tree


def build_help_screen(ctx: Context, topic: str, warnings: ScreenPart = None) -> PrivateScreen:
    """Return the guide, the command group or the single command that `topic` names."""
    commands = sorted(list_slash_commands(_get_command_tree(ctx)), key=lambda command: command.qualified_name)
    matches = [command for command in commands if f"{command.qualified_name} ".startswith(f"{topic} ")]
    if not matches:
        title, body = GUIDES.get(topic, GUIDES["first"])
        return _build_page(ctx, topic, title, [body], warnings)
    return _build_page(ctx, topic, f"/{topic}", _list_command_parts(ctx, matches), warnings)


def build_search_screen(ctx: Context, query: str) -> PrivateScreen:
    """Return the commands that match `query`."""
    matches = search_commands(list_slash_commands(_get_command_tree(ctx)), query)
    if len(matches) == 1:
        return build_help_screen(ctx, matches[0].qualified_name)
    parts: list[ScreenPart] = (
        _list_command_parts(ctx, matches) if matches else ["No command matches. Try other words, or pick a guide."]
    )
    return _build_page(ctx, "", f"Commands for “{query}”", parts)


def _list_command_parts(ctx: Context, commands: list[SlashCommand]) -> list[ScreenPart]:
    if len(commands) > 1:
        options = [SelectOption(command.qualified_name, f"/{command.qualified_name}") for command in commands]
        return [
            [t"`/{command.qualified_name}` {command.description}" for command in commands],
            _show_command.build_select(ctx.game.campaign, "See one's options…", options),
        ]
    command = commands[0]
    return [
        command.description,
        t"**Who can use it:** {get_command_metadata(command).permission_label}",
        [
            t"- **{option.display_name}**{' (required)' * option.required}: {option.description}"
            for option in command.parameters
        ],
    ]


def _build_page(
    ctx: Context, topic: str, title: str, parts: list[ScreenPart], warnings: ScreenPart = None
) -> PrivateScreen:
    guide_options = [SelectOption(key, name, selected=key == topic) for key, (name, _) in GUIDES.items()]
    top_level_commands = _get_command_tree(ctx).get_commands(type=AppCommandType.chat_input)
    group_options = [
        SelectOption(command.name, f"/{command.name}", command.description, selected=command.name == topic)
        for command in sorted(top_level_commands, key=lambda command: command.name)
    ]
    return PrivateScreen(
        warnings,
        t"## {title}",
        parts,
        SEPARATOR,
        _show_topic.build_select(ctx.game.campaign, "Read a guide…", guide_options),
        _show_group.build_select(ctx.game.campaign, "List the commands of…", group_options),
        format_subtext("To find a command, use /help with search, such as “buy a weapon”."),
        format_subtext("Voidfarer is an unofficial aid for Rogue Trader. You need the books to play."),
    )
