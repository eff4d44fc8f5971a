"""Declaration of slash commands. A handler is a cog's method that takes a `Context` and returns a `Response`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import wraps
from typing import Any, Concatenate, Unpack

import discord
from discord import app_commands

from bot.core.cog import FeatureCog
from bot.core.context import Context, Response
from bot.core.executor import Action, get_executor
from bot.ui import truncate_text
from rules.crew import Role
from rules.entity import Entity
from rules.errors import UserError
from rules.name_resolver import suggest_entities
from rules.search import disambiguate_labels, rank_matches
from rules.text import sanitize_text
from rules.unit_of_work import IndexFilters

type SlashCommand = app_commands.Command[Any, ..., None]
type Autocompleter = Callable[[Context], Mapping[str, str]]
"""Returns the names, by id, that the user may select. The best matches for `ctx.search_text` are suggested."""


@dataclass(frozen=True, slots=True)
class CommandMetadata:
    """What `slash_command` records about a command, apart from what Discord receives."""

    handler: Callable[..., Response]
    role: Role
    permission_text: str
    warm_up_options: Mapping[str, Any] | None

    @property
    def permission_label(self) -> str:
        """Who may use the command, for its documentation."""
        return self.permission_text or ("GM" if self.role is Role.GM else self.role.name.title())


def slash_command[C: FeatureCog, **P](
    name: str,
    role: Role,
    *,
    permission_text: str = "",
    creates_campaign: bool = True,
    autocomplete: Mapping[str, Autocompleter] | None = None,
    choices: Mapping[str, Mapping[str, str]] | None = None,
    warm_up: Mapping[str, Any] | None = None,
) -> Callable[[Callable[Concatenate[C, Context, P], Response]], SlashCommand]:
    """Turn a cog's method into the command `name`, which the executor runs for users of at least `role`.

    The method's parameters become the options, and its docstring (with `Args:`) becomes their text in Discord.

    Args:
        permission_text: Who may use it, for the command reference, if the handler requires more than `role`.
        creates_campaign: Whether it creates a campaign in a server that has none.
        autocomplete: The autocompleter of each option that has one.
        choices: The labels, by value, of each option that has fixed choices.
        warm_up: Options with which it is run once at start-up, in memory, to fill the caches that it uses.
    """

    def decorator(handler: Callable[Concatenate[C, Context, P], Response]) -> SlashCommand:
        @wraps(handler)
        async def callback(cog: C, interaction: discord.Interaction, *args: P.args, **options: P.kwargs) -> None:
            options.update({key: sanitize_text(value) for key, value in options.items() if isinstance(value, str)})
            assert interaction.command
            action_name = f"/{interaction.command.qualified_name}"
            action = Action(lambda ctx: handler(cog, ctx, *args, **options), role, action_name, creates_campaign)
            await get_executor(interaction).execute_action(interaction, action)

        extras = {CommandMetadata: CommandMetadata(handler, role, permission_text, warm_up)}
        command: SlashCommand = app_commands.command(name=name, extras=extras)(callback)
        for option, labels_by_value in (choices or {}).items():
            option_choices = [app_commands.Choice(name=label, value=value) for value, label in labels_by_value.items()]
            app_commands.choices(**{option: option_choices})(command)
        for option, autocompleter in (autocomplete or {}).items():
            command.autocomplete(option)(_make_autocomplete_callback(autocompleter, role))
        return command

    return decorator


def get_command_metadata(command: SlashCommand) -> CommandMetadata:
    """Return what `slash_command` recorded about `command`."""
    metadata: CommandMetadata = command.extras[CommandMetadata]
    return metadata


def list_slash_commands(tree: app_commands.CommandTree[Any]) -> list[SlashCommand]:
    """Return every command in `tree` that can be run, without the groups."""
    return [command for command in tree.walk_commands() if isinstance(command, app_commands.Command)]


def make_entity_autocompleter(entity_type: type[Entity], **filters: Unpack[IndexFilters]) -> Autocompleter:
    """Return an autocompleter for the entities of `entity_type` that match `filters` and the user may see.

    `resolve_entity` resolves the submitted value.
    """
    return lambda ctx: suggest_entities(ctx.game, entity_type, ctx.search_text, **filters)


def _make_autocomplete_callback(autocompleter: Autocompleter, role: Role) -> Any:
    async def list_choices(interaction: discord.Interaction, search_text: str) -> list[app_commands.Choice[str]]:
        search_text = sanitize_text(search_text)

        def get_candidates(ctx: Context) -> Mapping[str, str]:
            ctx.search_text = search_text
            return autocompleter(ctx)

        try:
            names = await get_executor(interaction).execute_read_only(interaction, Action(get_candidates, role))
        except UserError:
            return []
        labels = disambiguate_labels({key: truncate_text(names[key], 100) for key in rank_matches(search_text, names)})
        return [app_commands.Choice(name=label, value=key) for key, label in labels.items()]

    return list_choices
