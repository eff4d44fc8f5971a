"""`/crew switch`, `/crew xp` and `/crew post`."""

from discord.app_commands import Range

from bot.core.cog import SubcommandCog
from bot.core.commands import slash_command
from bot.core.context import Context, Response
from bot.ui import PublicScreen, format_events, format_subtext
from cogs.crew.autocomplete import (
    EXPLORER_AUTOCOMPLETE,
    resolve_controlled_explorer,
    resolve_explorer_or_own,
    suggest_advances,
    suggest_own_explorers,
)
from cogs.crew.purchases import MAX_ADVANCE_LENGTH, buy_advance
from cogs.crew.roster_views import build_characters_screen, build_stations_screen
from cogs.crew.sheet_pages import SheetSection
from cogs.crew.views import SectionCursor, build_section_screen
from rules.campaign import experience, roles
from rules.campaign.creation import create_explorer
from rules.crew import Explorer, Role
from rules.entity import MAX_NAME_LENGTH
from rules.errors import UserError
from rules.search import make_comparison_key, resolve_name
from rules.stations import Station, find_officer, post_officer
from rules.text import sanitize_line, validate_name


class OfficerCog(SubcommandCog):
    """The `/crew` commands for several characters, XP and stations."""

    parent_group_name = "crew"

    @slash_command("switch", Role.ANYONE, autocomplete={"explorer": suggest_own_explorers})
    def switch_character(
        self, ctx: Context, explorer: str | None = None, new: Range[str, 1, MAX_NAME_LENGTH] | None = None
    ) -> Response:
        """List your characters, change the one you are playing, or add another.

        Args:
            explorer: The character to play
            new: The name of a new character to play
        """
        game, names = ctx.game, suggest_own_explorers(ctx)
        if explorer and new:
            raise UserError("Fill in explorer or new, not both.")
        if new:
            if make_comparison_key(name := validate_name(new)) in map(make_comparison_key, names.values()):
                raise UserError(f"You have a character called {name} already. Choose them in the explorer option.")
            create_explorer(game, game.user_id, name)
            ctx.is_setup = True
        elif explorer:
            roles.switch_explorer(game, game.entities.require(Explorer, resolve_name(explorer, names, "character")))
        return build_characters_screen(game)

    @slash_command(
        "xp",
        Role.EXPLORER,
        permission_text="Explorer. Only a GM awards XP",
        autocomplete=EXPLORER_AUTOCOMPLETE | {"buy": suggest_advances},
    )
    def award_or_spend_xp(
        self,
        ctx: Context,
        amount: Range[int, -50_000, 50_000] | None = None,
        explorer: str | None = None,
        reason: Range[str, 1, 80] | None = None,
        buy: Range[str, 1, MAX_ADVANCE_LENGTH] | None = None,
        cost: Range[int, 0, 50_000] | None = None,
    ) -> Response:
        """Award XP, spend it, or see what is left.

        Args:
            amount: For a GM: the XP to award. A session is usually worth 500
            explorer: Whose XP. Leave it out to award to every player's character
            reason: What the award is for
            buy: A characteristic, skill or talent to buy
            cost: Its cost. A characteristic's comes from the career
        """
        game = ctx.game
        if amount is None:
            if reason or (cost is not None and not buy):
                raise UserError("Give amount with a reason, and buy with a cost.")
            buyer = resolve_controlled_explorer(ctx, explorer) if buy else resolve_explorer_or_own(ctx, explorer)
            if buy:
                buy_advance(game, buyer, buy, cost)
            return build_section_screen(game, buyer, SectionCursor(SheetSection.XP))
        game.require_role(Role.GM)
        if buy or cost is not None or not amount:
            raise UserError("To award XP, give an amount other than 0, and leave out buy and cost.")
        player_explorers = [member for member in game.crew if not member.is_npc]
        if not (recipients := [resolve_explorer_or_own(ctx, explorer)] if explorer else player_explorers):
            raise UserError("No player is aboard yet. Players use /crew join.")
        for recipient in recipients:
            experience.award_xp(game, recipient, amount)
        if reason_text := sanitize_line(reason or ""):
            game.log_note(f"Reason: {reason_text}")
        return PublicScreen(
            t"### {amount:+,} XP", format_events(game, game.events), format_subtext("Spend it with /crew xp.")
        )

    @slash_command(
        "post",
        Role.ANYONE,
        permission_text="Captain. An explorer can take a vacant station, and anyone can look",
        choices={"station": {station.value: station.label for station in Station}},
        autocomplete=EXPLORER_AUTOCOMPLETE,
    )
    def show_or_set_station(
        self, ctx: Context, station: str | None = None, explorer: str | None = None, vacant: bool = False
    ) -> Response:
        """See the stations, or post an officer to one. Tests of the ship go to its officer first.

        Args:
            station: Which station
            explorer: Whom to post. Leave it out for yourself
            vacant: Leave the station empty
        """
        game = ctx.game
        if station is None:
            if explorer or vacant:
                raise UserError("Fill in the station option too.")
            return build_stations_screen(game)
        if explorer and vacant:
            raise UserError("Fill in explorer or vacant, not both.")
        game.require_role(Role.EXPLORER)
        officer = None if vacant else resolve_explorer_or_own(ctx, explorer)
        if not all(map(game.can_edit_sheet, filter(None, [officer, find_officer(game, station)]))):
            game.require_role(Role.CAPTAIN)
        post_officer(game, Station(station), officer)
        return build_stations_screen(game)
