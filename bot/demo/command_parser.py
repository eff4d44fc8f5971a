"""Runs slash commands typed or pasted as one line, as Discord does. SimCord only sends them as text."""

import re
from typing import Any

import simcord
from discord import AppCommandOptionType, app_commands

from bot.core.commands import list_slash_commands
from bot.demo.simulator import SimulatedGuild, SimulatedUser
from bot.ui import parse_int
from rules.errors import UserError
from rules.search import resolve_name


def enable_typed_commands(server: SimulatedGuild, person: SimulatedUser) -> None:
    """Patch the actor of `person` so that a message starting with "/" runs as a slash command."""
    original_send = person.actor.send

    async def send_or_run(channel: simcord.ChannelHandle, content: str, **send_options: Any) -> Any:
        if not content.startswith("/"):
            return await original_send(channel, content, **send_options)
        try:
            name, options = _parse_command_line(server, content)
            if response := (await person.run_command(name, **options)).result.response:
                return response.message
            raise UserError("That opens a form. Type / and pick the command from the list.")
        except (UserError, simcord.SetupError) as error:
            return await original_send(channel, f"{content[:1000]}\n-# Not run. {str(error)[:500]}")

    vars(person.actor)["send"] = send_or_run


def _parse_command_line(server: SimulatedGuild, line: str) -> tuple[str, dict[str, Any]]:
    """Return the command name and option values of `line`, such as `/warp travel days:12 route: ordinary`."""
    commands_by_name = {command.qualified_name: command for command in list_slash_commands(server.client.tree)}
    name = " ".join(re.split(r"\s\w+:", line[1:])[0].lower().split())
    if name not in commands_by_name:
        raise UserError("Type / to see the commands, and write options as in /warp travel days:12.")
    parameters = {parameter.display_name: parameter for parameter in commands_by_name[name].parameters}
    command_text, *option_tokens = re.split(rf"\s({'|'.join(parameters) or '$^'}):", line, flags=re.IGNORECASE)
    if ":" in command_text:
        raise UserError(f"The options of /{name} are: {', '.join(parameters) or 'none'}.")
    option_texts = zip(map(str.lower, option_tokens[::2]), map(str.strip, option_tokens[1::2]), strict=True)
    return name, {option: _parse_option_value(server, parameters[option], text) for option, text in option_texts}


def _parse_option_value(server: SimulatedGuild, parameter: app_commands.Parameter, text: str) -> Any:
    if parameter.choices:
        return resolve_name(
            text, {str(choice.value): choice.name for choice in parameter.choices}, parameter.display_name
        )
    match parameter.type:
        case AppCommandOptionType.integer:
            min_value, max_value = parameter.min_value, parameter.max_value
            return parse_int(text, parameter.display_name, int(min_value or 0), int(max_value or 10**9))
        case AppCommandOptionType.boolean:
            return resolve_name(text, {"true": "True", "false": "False"}, "choice") == "true"
        case AppCommandOptionType.user:
            people = {person.actor.name: person for person in server.members}
            return people[resolve_name(text.removeprefix("@"), {name: name for name in people}, "member")]
    return text
