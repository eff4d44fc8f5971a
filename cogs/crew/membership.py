"""Adding a Discord user, an NPC officer or a former member to the crew."""

from collections.abc import Mapping

import discord

from bot.core.commands import make_entity_autocompleter
from bot.core.context import Context
from rules.campaign.creation import add_crew_member, board_explorer, create_explorer
from rules.campaign.roles import assign_npc_officer
from rules.crew import Explorer, Role
from rules.errors import UserError
from rules.name_resolver import resolve_entity
from rules.text import validate_name


def add_user_to_crew(ctx: Context, user: discord.User | discord.Member) -> Explorer:
    if user.bot:
        raise UserError("A bot cannot be an explorer.")
    return add_crew_member(ctx.game, user.id, user.display_name)


def give_npc_to_user(ctx: Context, query: str, user: discord.User | discord.Member) -> Explorer:
    if user.bot:
        raise UserError("A bot cannot be an explorer.")
    explorer = resolve_entity(ctx.game, Explorer, query)
    assign_npc_officer(ctx.game, explorer, user.id)
    return explorer


def add_npc_to_crew(ctx: Context, name: str | None) -> Explorer:
    ctx.game.require_role(Role.GM)
    if not name:
        raise UserError("Give the NPC officer a name too.")
    return create_explorer(ctx.game, None, validate_name(name))


def return_to_crew(ctx: Context, query: str) -> Explorer:
    """Bring back the former crew member that `query` names. Raises UserError if their sheet was erased."""
    explorer = resolve_entity(ctx.game, Explorer, query, open=False)
    ctx.game.require_ownership(explorer)
    if explorer.user_id is None and not explorer.is_npc:
        raise UserError("That sheet was erased at its player's request, so it cannot come back.")
    return board_explorer(ctx.game, explorer)


def suggest_joining_explorers(ctx: Context) -> Mapping[str, str]:
    """Suggest former crew members and, to a GM, the NPC officers aboard."""
    officers = {explorer.id: explorer.name for explorer in ctx.game.crew if explorer.is_npc and ctx.game.is_gm}
    return {**make_entity_autocompleter(Explorer, open=False)(ctx), **officers}
