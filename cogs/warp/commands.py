"""The `/warp` commands."""

from discord.app_commands import Range

from bot.core.cog import FeatureGroupCog
from bot.core.commands import make_entity_autocompleter, slash_command
from bot.core.context import Context, Response
from bot.decisions import build_live_screen_with_gm_followup
from bot.ui import Accent, PrivateScreen, format_subtext
from cogs.warp.departure_views import depart_and_respond, resolve_course
from rules.crew import Role
from rules.skills import Modifier
from rules.warp.models import MAX_LEG_MODIFIER, Voyage
from rules.warp.passage import MAX_PASSAGE_DAYS
from rules.warp.tables import load_warp_tables
from rules.worlds.models import StarSystem

NAVIGATOR_CHOICES = {row.id: f"{row.name} ({row.modifier:+})" for row in load_warp_tables().navigators.rows}
ROUTE_CHOICES = {row.id: f"{row.name} ({row.modifier:+})" for row in load_warp_tables().routes.rows}


class WarpCog(FeatureGroupCog, name="warp", group_description="Voyages through the warp"):
    """The `/warp` commands."""

    @slash_command(
        "travel",
        Role.CAPTAIN,
        choices={"navigator": NAVIGATOR_CHOICES, "route": ROUTE_CHOICES},
        autocomplete={"destination": make_entity_autocompleter(StarSystem)},
        warm_up={"days": 12},
    )
    def start_voyage(
        self,
        ctx: Context,
        days: Range[int, 1, MAX_PASSAGE_DAYS] | None = None,
        destination: Range[str, 1, 200] = "",
        navigator: str = "",
        route: str = "",
        modifier: Range[int, -MAX_LEG_MODIFIER, MAX_LEG_MODIFIER] = 0,
        skip_trip_out: bool = False,
        direct: bool = False,
    ) -> Response:
        """Take the ship through the warp. The voyage stops wherever someone must choose or roll.

        Args:
            days: How many days the passage should take. Left out, the map says
            destination: A system on /sector map. The ship takes the quickest known route, and ends up there
            navigator: An NPC Navigator's quality. Left out, the Navigator from /crew post steers, if there is one
            route: How well the way is known. Left out, the map says
            modifier: Added to each leg's d10. Higher is safer
            skip_trip_out: GM only: enter the warp where the ship is, without sailing to the jump point
            direct: With a posted Navigator: leave the known routes and sail straight there, to chart a new one
        """
        course = resolve_course(ctx, destination, days, route, npc_navigator=navigator, is_direct=direct)
        course.modifiers = [Modifier("Modifier", modifier)]
        # Discord shows the options of a command to everyone who can see its response.
        hides_options = bool(course.plan and days and ctx.game.is_gm)
        return depart_and_respond(ctx, course, skips_trip_out=skip_trip_out, hides_options=hides_options)

    @slash_command("status", Role.ANYONE)
    def show_voyage_status(self, ctx: Context) -> Response:
        """Bring the voyage to the bottom of the channel, or show how the last one went."""
        if latest_voyage := ctx.game.entities.find_latest(Voyage):
            return build_live_screen_with_gm_followup(ctx, latest_voyage)
        return PrivateScreen(
            "The ship has made no voyage yet.",
            format_subtext("The Captain or a GM sets out with /warp travel days:12."),
            accent=Accent.WARP,
        )
