"""The commands `/crew inbox` and `/crew away`."""

import discord

from bot.core.cog import SubcommandCog
from bot.core.commands import slash_command
from bot.core.context import Context, Response
from bot.shared.autocomplete import suggest_crew
from cogs.inbox.views import build_absence_screen, build_inbox_screen, list_played_explorers
from rules.campaign import absence
from rules.crew import Explorer, Role
from rules.errors import UserError
from rules.game import Game
from rules.name_resolver import resolve_entity


def _resolve_absent_explorers(game: Game, query: str | None) -> list[Explorer]:
    if query is None:
        if not (explorers := list_played_explorers(game)):
            raise UserError("You have no explorer aboard. A GM can name someone else's in the explorer option.")
        return explorers
    explorer = resolve_entity(game, Explorer, query, open=True)
    game.require_ownership(explorer)
    return [explorer]


class InboxCog(SubcommandCog):
    """The subcommands of `/crew` for play by post."""

    parent_group_name = "crew"

    @slash_command("inbox", Role.ANYONE)
    def show_inbox(self, ctx: Context) -> Response:
        """Privately see what waits on you, with its buttons, and what happened since you last acted."""
        return build_inbox_screen(ctx, 0)

    @slash_command("away", Role.EXPLORER, autocomplete={"explorer": suggest_crew})
    def set_absence(
        self, ctx: Context, player: discord.User | None = None, back: bool = False, explorer: str | None = None
    ) -> Response:
        """Hand your rolls to the dice, or to another player, until you are back.

        Args:
            player: Who answers for you. Leave it out to let the dice roll
            back: True to take your rolls back
            explorer: Only this character. A GM can name anyone's
        """
        game, explorers = ctx.game, _resolve_absent_explorers(ctx.game, explorer)
        if back and player:
            raise UserError("Use either the player option or the back option.")
        if back:
            absence.end_absence(game, explorers)
            return build_absence_screen(game, explorers)
        deputy = game.find_active_explorer(player.id) if player else None
        if player and not deputy:
            raise UserError("That player has no explorer aboard. Name another, or leave it to the dice.")
        absence.start_absence(game, explorers, deputy)
        return build_absence_screen(game, explorers)
