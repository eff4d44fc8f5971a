"""The `/campaign` commands that read or add to the story so far."""

from discord.app_commands import Range

from bot.core.cog import SubcommandCog
from bot.core.commands import make_entity_autocompleter, slash_command
from bot.core.context import Context, Response
from bot.shared.autocomplete import suggest_visible_locations
from bot.ui import Accent, PrivateScreen, PublicScreen, format_events
from cogs.campaign.log_filters import build_log_filter
from cogs.campaign.log_views import build_log_screen
from cogs.campaign.overview_views import build_overview_screen
from cogs.campaign.recap_views import build_recap_response
from rules.crew import Explorer, Role
from rules.errors import UserError
from rules.log_patterns import NOTE_TITLE
from rules.text import sanitize_line

MAX_NOTE_LENGTH = 500
SessionOption = Range[int, 1, 100_000]


class StoryCog(SubcommandCog):
    """The log, notes, recaps and the GM's overview."""

    parent_group_name = "campaign"

    @slash_command(
        "log",
        Role.ANYONE,
        autocomplete={"explorer": make_entity_autocompleter(Explorer), "place": suggest_visible_locations},
    )
    def show_log(
        self,
        ctx: Context,
        search: Range[str, 1, 50] | None = None,
        session: SessionOption | None = None,
        explorer: str | None = None,
        place: str | None = None,
    ) -> Response:
        """The captain's log: who did what, with every roll and change.

        Args:
            search: Only entries with all of these words. The start of a word is enough
            session: Only this session
            explorer: Only entries about this explorer
            place: Only entries that name this system or world, or while the ship was there
        """
        return build_log_screen(ctx, None, build_log_filter(ctx.game, search, session, explorer, place))

    @slash_command("note", Role.EXPLORER, permission_text="Explorer. A secret note: GM")
    def add_note(self, ctx: Context, text: Range[str, 1, MAX_NOTE_LENGTH], secret: bool = False) -> Response:
        """Add an entry to the log. A public one also goes in the session's recap.

        Args:
            text: What to record
            secret: For a GM: only GMs can read it
        """
        game = ctx.game
        game.require_role(Role.GM if secret else Role.EXPLORER)
        if not (text := sanitize_line(text)):
            raise UserError("That note is blank. Type at least one word.")
        author = None if game.is_gm else game.current_explorer
        game.log_note(text, explorer_id=author.id if author else "", secret=secret)
        ctx.journal_title = NOTE_TITLE
        lines = format_events(game, game.events, include_secrets=True)
        if secret:
            return PrivateScreen(t"**Noted in the log, for GMs only**", lines, accent=Accent.SECRET)
        return PublicScreen(t"**Noted in the log**", lines)

    @slash_command("recap", Role.ANYONE, permission_text="Anyone. Editing and posting: GM")
    def show_recap(self, ctx: Context, session: SessionOption | None = None) -> Response:
        """A session's recap, drafted from the players' log. A GM can edit and post it.

        Args:
            session: By default this one, or the last if nothing has happened yet
        """
        return build_recap_response(ctx, session)

    @slash_command("overview", Role.GM)
    def show_overview(self, ctx: Context) -> Response:
        """Privately: open threads, colonies at risk, what falls due next, and what is not yet revealed."""
        return build_overview_screen(ctx.game)
