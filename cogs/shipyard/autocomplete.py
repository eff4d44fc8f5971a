"""Autocomplete and resolution of the `ship` option."""

from bot.core.commands import make_entity_autocompleter
from bot.core.context import Context
from rules.name_resolver import resolve_entity
from rules.ships.models import Ship, get_flagship

SHIP_AUTOCOMPLETE = {"ship": make_entity_autocompleter(Ship)}


def resolve_ship_option(ctx: Context, option_value: str | None) -> Ship:
    """Return the ship that `option_value` identifies, or the flagship if it is empty."""
    return resolve_entity(ctx.game, Ship, option_value) if option_value else get_flagship(ctx.game)
