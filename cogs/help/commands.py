"""The `/help` command."""

from discord.app_commands import Range

from bot.core.cog import FeatureCog
from bot.core.commands import slash_command
from bot.core.context import Context, Response
from cogs.help.views import build_help_screen, build_search_screen, format_permission_warnings
from rules.crew import Role
from rules.text import sanitize_line


class HelpCog(FeatureCog):
    """The `/help` command."""

    @slash_command("help", Role.ANYONE, creates_campaign=False)
    def show_help(self, ctx: Context, search: Range[str, 1, 100] = "") -> Response:
        """A walk through a first game, and what each command does.

        Args:
            search: What you want to do, in a few words, or a command's name
        """
        if query := sanitize_line(search):
            return build_search_screen(ctx, query)
        return build_help_screen(ctx, "first", format_permission_warnings(ctx))
