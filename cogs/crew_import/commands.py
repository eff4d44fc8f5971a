"""The `/crew import` command."""

import discord

from bot.core.cog import SubcommandCog
from bot.core.commands import slash_command
from bot.core.context import Context, Response
from bot.shared.autocomplete import suggest_crew
from bot.shared.uploads import read_text_attachment
from cogs.crew_import.views import build_paste_modal, start_preview
from rules.crew import Explorer, Role
from rules.errors import UserError
from rules.name_resolver import resolve_entity
from rules.sheets.entities import NEW_OFFICER
from rules.sheets.parser import MAX_FILE_BYTES


class CrewImportCog(SubcommandCog):
    """The `/crew import` command."""

    parent_group_name = "crew"

    @slash_command("import", Role.ANYONE, autocomplete={"explorer": suggest_crew})
    def import_sheet(
        self,
        ctx: Context,
        file: discord.Attachment | None = None,
        text: str | None = None,
        explorer: str | None = None,
        user: discord.User | None = None,
        npc: bool = False,
    ) -> Response:
        """Import a whole character sheet. With no file or text, a form opens to paste it in.

        Args:
            file: A text or CSV file, or a Foundry actor
            text: A stat block or sheet
            explorer: The character to update
            user: For a GM: whose character it is
            npc: For a GM: import an NPC officer
        """
        if file and text:
            raise UserError("Fill in file or text, not both.")
        destination = _resolve_destination(ctx, explorer, user, npc=npc)
        if file:
            return start_preview(ctx, read_text_attachment(ctx, file, MAX_FILE_BYTES), destination)
        return start_preview(ctx, text, destination) if text else build_paste_modal(ctx.game, destination)


def _resolve_destination(ctx: Context, query: str | None, user: discord.User | None, *, npc: bool) -> str:
    """Return the `destination` for `create_draft` that the command's options give."""
    game = ctx.game
    if sum(map(bool, (query, user, npc))) > 1:
        raise UserError("Fill in only one of explorer, user and npc.")
    if query:
        explorer = resolve_entity(game, Explorer, query, open=True)
        game.require_ownership(explorer)
        return explorer.id
    if user and user.bot:
        raise UserError("A bot cannot be an explorer.")
    if not (npc or (user and (game.is_gm or user.id != game.user_id))):
        return ""
    game.require_role(Role.GM)
    return f"@{user.id}" if user else NEW_OFFICER
