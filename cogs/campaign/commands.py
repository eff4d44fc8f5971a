"""The `/campaign` commands."""

from functools import partial

import discord
from discord.app_commands import Range

from bot.core.cog import FeatureGroupCog
from bot.core.commands import slash_command
from bot.core.context import Context, Response
from bot.core.screens import build_live_screen
from bot.export.formats import DOCUMENT_FORMATS, PAPER_SIZE_LABELS
from bot.ui import PrivateScreen, PublicScreen, format_events, format_mention, format_subtext, join_markdown
from cogs.campaign import scopes
from cogs.campaign.adjustment_views import adjust_flagship, build_ship_stats_screen
from cogs.campaign.autocomplete import suggest_campaigns
from cogs.campaign.check_views import build_report_screen
from cogs.campaign.export_views import build_export_screen
from cogs.campaign.import_views import start_import
from cogs.campaign.lifecycle_views import (
    build_campaign_list_screen,
    build_delete_prompt,
    create_campaign,
    restore_campaign,
    use_campaign,
)
from cogs.campaign.recap_views import show_recap
from cogs.campaign.scopes import SCOPE_LABELS
from cogs.campaign.settings_views import build_settings_screen
from cogs.campaign.status_views import build_secret_waiting_screen, build_status_screen
from cogs.campaign.undo_views import build_undo_screen
from rules.campaign import roles
from rules.campaign.calendar import require_calendar_idle
from rules.campaign.engine import run_scene
from rules.crew import Role
from rules.effects import AdvanceDays, ChangeProfitFactor
from rules.entity import MAX_NAME_LENGTH
from rules.errors import UserError
from rules.models import MAX_WAIT_HOURS
from rules.ships.models import DAYS_IN_MONTH, ShipGauge, get_flagship
from rules.ships.stats import ShipStat
from rules.text import validate_name
from rules.validation import validate_campaign

DeltaOption = Range[int, -1000, 1000]
MAX_ADVANCE_DAYS = 3653
MANAGER_PERMISSION_TEXT = "GM, or Manage Server"
EXPORT_SCOPES = {
    "campaign": "The whole campaign, for import",
    "gm": "Gazetteer for the GM",
    "players": "Gazetteer for players",
}


class CampaignCog(
    FeatureGroupCog, name="campaign", group_description="Where the campaign stands, its log, and the GM's tools"
):
    """The `/campaign` commands."""

    @slash_command("adjust", Role.GM)
    def adjust_campaign(
        self,
        ctx: Context,
        profit_factor: DeltaOption = 0,
        hull: DeltaOption = 0,
        crew: DeltaOption = 0,
        morale: DeltaOption = 0,
        stores: Range[int, -24, 24] = 0,
        repair_parts: DeltaOption = 0,
        ship_name: Range[str, 1, MAX_NAME_LENGTH] | None = None,
        speed: DeltaOption = 0,
        manoeuvrability: DeltaOption = 0,
        detection: DeltaOption = 0,
        armour: DeltaOption = 0,
        shields: DeltaOption = 0,
        turrets: DeltaOption = 0,
        max_hull: DeltaOption = 0,
        crew_rating: DeltaOption = 0,
        profit_factor_total: Range[int, 0, 1000] | None = None,
    ) -> Response:
        """Change Profit Factor or the ship by an amount. With no options, enter the ship's totals.

        Args:
            profit_factor: A change, such as 2 or -1
            hull: A change to Hull Integrity
            crew: A change to Crew Population
            morale: A change to Morale
            stores: A change to the stores, in months
            repair_parts: A change to the hull repair parts in the hold
            ship_name: The ship's new name
            speed: A change to Speed
            manoeuvrability: A change to Manoeuvrability
            detection: A change to Detection
            armour: A change to Armour
            shields: A change to the number of void shields
            turrets: A change to the turret rating
            max_hull: A change to maximum Hull Integrity
            crew_rating: A change to the crew's skill
            profit_factor_total: The new Profit Factor, including what colonies pay
        """
        game, previous_profit_factor = ctx.game, ctx.game.dynasty.profit_factor
        if profit_factor_total is not None:
            if profit_factor:
                raise UserError("Give either profit_factor or profit_factor_total, not both.")
            profit_factor = profit_factor_total - previous_profit_factor
        stat_deltas = {
            ShipStat.SPEED: speed,
            ShipStat.MANOEUVRABILITY: manoeuvrability,
            ShipStat.DETECTION: detection,
            ShipStat.ARMOUR: armour,
            ShipStat.SHIELDS: shields,
            ShipStat.TURRETS: turrets,
            ShipStat.MAX_HULL: max_hull,
        }
        gauge_deltas: dict[ShipGauge, int] = {
            "hull_integrity": hull,
            "population": crew,
            "morale": morale,
            "stores_days": stores * DAYS_IN_MONTH,
        }
        has_ship_changes = any([*stat_deltas.values(), *gauge_deltas.values(), repair_parts, crew_rating, ship_name])
        if has_ship_changes:
            adjust_flagship(
                game,
                stat_deltas,
                gauge_deltas,
                repair_parts_delta=repair_parts,
                crew_rating_delta=crew_rating,
                name=ship_name,
            )
        elif not profit_factor and profit_factor_total is None:
            return build_ship_stats_screen(game, get_flagship(game))
        unchanged_text = "The ship did not change: those values are already at their limits." * has_ship_changes
        change_lines = format_events(game, game.events) or unchanged_text
        if profit_factor:
            effect = ChangeProfitFactor(gain=max(0, profit_factor), lose=max(0, -profit_factor))
            run_scene(game, "Profit Factor", effect)
        previous_suffix = f" (was {previous_profit_factor})" * bool(profit_factor)
        return PublicScreen(t"**Profit Factor {game.dynasty.profit_factor}**{previous_suffix}", change_lines)

    @slash_command("check", Role.GM)
    def check_campaign(self, ctx: Context) -> Response:
        """Look for broken references and invalid values. It offers repairs, and asks before each one."""
        return build_report_screen(ctx.game, validate_campaign(ctx.game))

    @slash_command(
        "export",
        Role.ANYONE,
        permission_text="GM. The players' gazetteer: anyone",
        creates_campaign=False,
        choices={
            "what": EXPORT_SCOPES,
            "format": {name: row.label for name, row in DOCUMENT_FORMATS.items()},
            "paper": PAPER_SIZE_LABELS,
        },
    )
    def export_campaign(
        self,
        ctx: Context,
        what: str | None = None,
        format: str | None = None,  # noqa: A002 - the option's name in Discord
        paper: str | None = None,
        log: bool = True,
    ) -> Response:
        """For a GM: download the whole campaign, or a gazetteer. Anyone may take the players' gazetteer.

        Args:
            what: By default the whole campaign, secrets included. With a format, your own gazetteer
            format: The gazetteer's format. By default, Markdown
            paper: A PDF's paper size. By default, A4
            log: Whether the whole campaign includes the captain's log
        """
        return build_export_screen(ctx, what, format, paper, include_log=log)

    @slash_command(
        "new",
        Role.ANYONE,
        permission_text=MANAGER_PERMISSION_TEXT,
        creates_campaign=False,
        choices={"where": SCOPE_LABELS},
    )
    def create_new_campaign(
        self, ctx: Context, name: Range[str, 1, MAX_NAME_LENGTH] = "A New Dynasty", where: str | None = None
    ) -> Response:
        """Start another campaign, with you as its GM. Needs a GM, or Manage Server.

        Args:
            name: Its name
            where: Where it is played. By default, the thread, post or channel that you are in
        """
        return create_campaign(ctx, validate_name(name), scopes.resolve_scope(ctx, where))

    @slash_command(
        "use",
        Role.ANYONE,
        permission_text=MANAGER_PERMISSION_TEXT,
        creates_campaign=False,
        choices={"where": SCOPE_LABELS},
        autocomplete={"campaign": partial(suggest_campaigns, deleted=False)},
    )
    def switch_campaign(self, ctx: Context, campaign: str | None = None, where: str | None = None) -> Response:
        """Choose which campaign is played here, or list yours. Needs a GM, or Manage Server.

        Args:
            campaign: One that you are a GM of
            where: Where it is played. By default, the thread, post or channel that you are in
        """
        if campaign is not None:
            return use_campaign(ctx, campaign, scopes.resolve_scope(ctx, where))
        return build_campaign_list_screen(ctx)

    @slash_command("delete", Role.ANYONE, permission_text=MANAGER_PERMISSION_TEXT, creates_campaign=False)
    def request_campaign_deletion(self, ctx: Context) -> Response:
        """Delete this campaign. It asks first, and is reversible for 30 days. Needs a GM, or Manage Server."""
        return build_delete_prompt(ctx)

    @slash_command(
        "restore",
        Role.ANYONE,
        permission_text=MANAGER_PERMISSION_TEXT,
        creates_campaign=False,
        autocomplete={"campaign": partial(suggest_campaigns, deleted=True)},
    )
    def restore_campaign(self, ctx: Context, campaign: str | None = None) -> Response:
        """Bring back a campaign deleted or replaced in the last 30 days. Needs its GM, or Manage Server.

        Args:
            campaign: Which one, if there are several
        """
        return restore_campaign(ctx, campaign, scopes.resolve_scope(ctx, None))

    @slash_command("import", Role.ANYONE, permission_text=MANAGER_PERMISSION_TEXT, creates_campaign=False)
    def import_campaign(self, ctx: Context, file: discord.Attachment) -> Response:
        """Restore an exported campaign. It asks before replacing one. Needs a GM, or Manage Server.

        Args:
            file: The file from /campaign export
        """
        return start_import(ctx, file)

    @slash_command("advance", Role.GM)
    def advance_days(self, ctx: Context, days: Range[int, 1, MAX_ADVANCE_DAYS], supplied: bool = True) -> Response:
        """Let days pass. Colonies report, and other things that follow the calendar move on.

        Args:
            days: How many days, up to ten years
            supplied: True (the default) if the ship is in port or supplied. False uses up its stores
        """
        game = ctx.game
        require_calendar_idle(game)
        scene = run_scene(game, "Time passes", AdvanceDays(days=days, supplied=supplied))
        if scene.waiting:
            return build_live_screen(game, scene)
        return PublicScreen(t"### {game.calendar.format_date()}", format_events(game, game.events, limit=20))

    @slash_command("session", Role.GM)
    def start_new_session(self, ctx: Context) -> Response:
        """Start a new game session: Fate Points and once-a-session powers come back."""
        previous_session = ctx.game.calendar.session
        roles.start_session(ctx.game)
        return PublicScreen(
            t"### Session {ctx.game.calendar.session} begins",
            format_events(ctx.game, ctx.game.events[1:]),
            format_subtext("Fate Points and once-a-session powers are back."),
            show_recap.build_button(ctx.game.campaign, f"Recap of session {previous_session}", previous_session),
        )

    @slash_command("gm", Role.ANYONE, permission_text=f"{MANAGER_PERMISSION_TEXT}. Anyone can look")
    def manage_gms(self, ctx: Context, user: discord.User | None = None, remove: bool = False) -> Response:
        """Name or remove a GM. Needs a GM, or Manage Server.

        Args:
            user: Who. Leave it out to see the GMs
            remove: Take the role away instead
        """
        game, announcement = ctx.game, None
        if user:
            if not (game.is_gm or ctx.can_manage_server):
                raise UserError("Only a GM, or someone with the Manage Server permission, can name or remove a GM.")
            if remove:
                roles.remove_gm(game, user.id)
            elif user.bot:
                raise UserError("A bot cannot be a GM.")
            else:
                roles.add_gm(game, user.id, by_server_manager=ctx.can_manage_server)
            ctx.is_irreversible = True  # otherwise a GM could undo the removal of another
            verb = "removed" if remove else "named"
            announcement = t"{format_mention(game.user_id)} has {verb} {format_mention(user.id)} as GM."
        gm_list = t"**GM** {join_markdown(', ', map(format_mention, game.campaign.gms))}"
        return PublicScreen(announcement, gm_list) if announcement else PrivateScreen(gm_list)

    @slash_command("settings", Role.GM)
    def update_settings(
        self,
        ctx: Context,
        name: Range[str, 1, MAX_NAME_LENGTH] | None = None,
        joining_open: bool | None = None,
        preview_events: bool | None = None,
        first_year: Range[int, 30_000, 49_999] | None = None,
        reminder_hours: Range[int, 0, MAX_WAIT_HOURS] | None = None,
        deadline_hours: Range[int, 0, MAX_WAIT_HOURS] | None = None,
    ) -> Response:
        """See or change the campaign's settings.

        Args:
            name: The campaign's name
            joining_open: Whether players can use /crew join without a GM
            preview_events: Whether you see each warp event before the players do
            first_year: The year in which the campaign began: 40816 is 816.M41
            reminder_hours: Hours of waiting until those awaited are reminded, once. 0 for never
            deadline_hours: Hours of waiting until tests are rolled and the safe choice is taken. 0 for never
        """
        game, campaign = ctx.game, ctx.game.campaign
        if name:
            campaign.name = validate_name(name)
        if joining_open is not None:
            campaign.joining_open = joining_open
        if preview_events is not None:
            campaign.preview_events = preview_events
        if reminder_hours is not None:
            campaign.reminder_hours = reminder_hours
        if deadline_hours is not None:
            campaign.deadline_hours = deadline_hours
        game.calendar.first_year = first_year or game.calendar.first_year
        if any(game.entities.iter_changes()):
            game.log_note("Settings changed", secret=True)
        return build_settings_screen(game)

    @slash_command("status", Role.ANYONE, warm_up={})
    def show_status(self, ctx: Context) -> Response:
        """The date, Profit Factor, the ship, the crew, and what is waiting on whom."""
        if ctx.game.is_gm and (secret_screen := build_secret_waiting_screen(ctx.game)):
            ctx.add_followup(secret_screen)
        return build_status_screen(ctx, 0)

    @slash_command("undo", Role.GM)
    def start_undo(self, ctx: Context) -> Response:
        """Take back a recent action. It shows what it will reverse first."""
        return build_undo_screen(ctx, None)
