"""Autocompleters that several cogs use."""

from collections.abc import Mapping

from bot.core.commands import make_entity_autocompleter
from bot.core.context import Context
from rules.crew import Explorer
from rules.worlds.named_locations import suggest_locations
from rules.worlds.repository import suggest_worlds

suggest_crew = make_entity_autocompleter(Explorer, open=True)


def suggest_visible_worlds(ctx: Context) -> Mapping[str, str]:
    """Return the names, by id, of the saved worlds that the user may see."""
    return suggest_worlds(ctx.game, ctx.search_text)


def suggest_visible_locations(ctx: Context) -> Mapping[str, str]:
    """Return the labels, by reference, of the systems and places that the user may see."""
    return suggest_locations(ctx.game, ctx.search_text)
