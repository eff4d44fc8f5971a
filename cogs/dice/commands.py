"""`/roll`. It needs no campaign, and logs to the one that is played in the channel, if any."""

from discord.app_commands import Range

from bot.core.cog import FeatureCog
from bot.core.commands import slash_command
from bot.core.context import Context, Response
from bot.ui import PrivateScreen, PublicScreen
from cogs.dice import roll_views
from rules.crew import Role
from rules.dice_expressions.evaluator import roll_request
from rules.dice_expressions.parser import parse_rolls
from rules.errors import UserError
from rules.text import sanitize_line

RollReasonOption = Range[str, 1, 100]


class DiceCog(FeatureCog):
    """The `/roll` command."""

    @slash_command("roll", Role.ANYONE, creates_campaign=False)
    def roll_dice(
        self, ctx: Context, dice: str, reason: RollReasonOption = "", secret: bool = False, to_gm: bool = False
    ) -> Response:
        """Roll dice.

        Args:
            dice: Such as 2d10+5, d100<=45, 1d10+SB R tearing or 6x 2d10+25. A comment can follow
            reason: What it is for
            secret: Only you see it
            to_gm: Only the GM sees it. With secret, you see it too
        """
        game, reason = ctx.game, sanitize_line(reason)
        has_campaign = bool(ctx.loaded_campaign.campaign_id)
        if to_gm and not has_campaign:
            raise UserError("No campaign is played here, so there is no GM to see the roll.")
        explorer = game.current_explorer
        outcomes = [
            roll_request(game.dice, request, explorer)
            for request in parse_rolls(dice)
            for _ in range(request.repeat_count)
        ]
        if has_campaign and (to_gm or not secret):
            explorer_id = explorer.id if explorer else ""
            game.log_events(
                *(roll_views.build_roll_event(outcome, reason, explorer_id, secret=to_gm) for outcome in outcomes)
            )
        parts = roll_views.list_result_parts(outcomes, reason)
        if not to_gm:
            return (PrivateScreen if secret else PublicScreen)(parts)
        if game.is_gm:
            return PrivateScreen(parts)
        ctx.journal_title = roll_views.GM_ROLL_TITLE
        game.log_note("Rolls dice for the GM", explorer_id=explorer_id)
        notice = roll_views.build_gm_roll_notice(ctx, reason)
        if not secret:
            return notice
        ctx.add_followup(notice)
        return PrivateScreen(parts)
