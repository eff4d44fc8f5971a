"""Suggests and resolves the command options that name an Endeavour or a deposit."""

from collections.abc import Mapping

from bot.core.commands import make_entity_autocompleter
from bot.core.context import Context
from rules.endeavours import deposit_refs, services
from rules.endeavours.models import (
    Endeavour,
)
from rules.errors import UserError
from rules.name_resolver import resolve_entity

suggest_open_endeavours = make_entity_autocompleter(Endeavour, open=True)


def suggest_deposits(ctx: Context) -> Mapping[str, str]:
    return deposit_refs.suggest_deposits(ctx.game, ctx.search_text)


def resolve_endeavour(ctx: Context, query: str | None) -> Endeavour:
    """Return the Endeavour that `query` names, or the current one if it is empty. Raises UserError if there is none."""
    if endeavour := resolve_entity(ctx.game, Endeavour, query) if query else services.get_current_endeavour(ctx.game):
        return endeavour
    raise UserError("No Endeavour is open. A GM begins one with /endeavour start.")
