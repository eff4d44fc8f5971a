"""The `/treasure` commands with which a GM sets up ports, approval and Planetary Codices."""

from discord.app_commands import Range

from bot.core.cog import SubcommandCog
from bot.core.commands import slash_command
from bot.core.context import Context, Response
from bot.shared.autocomplete import suggest_visible_worlds
from bot.ui import format_subtext
from cogs.treasure import autocomplete
from rules.crew import Role
from rules.errors import UserError
from rules.treasure import market
from rules.treasure.market import MAX_PORT_MODIFIER
from rules.worlds import codex, ports
from rules.worlds.repository import require_world


class TreasureSettingsCog(SubcommandCog):
    parent_group_name = "treasure"

    @slash_command("port", Role.GM, autocomplete={"world": suggest_visible_worlds})
    def set_port(
        self,
        ctx: Context,
        modifier: Range[int, -MAX_PORT_MODIFIER, MAX_PORT_MODIFIER] | None = None,
        world: str | None = None,
        reset: bool = False,
    ) -> Response:
        """See or set what a port adds to Acquisition Tests for items.

        Args:
            modifier: Such as 10 for a great market, or -20 for an outpost
            world: The port. Where the ship is, unless you say
            reset: Go back to the default, which follows from the inhabitants
        """
        if reset and modifier is not None:
            raise UserError("Give either a modifier or reset, not both.")
        location = require_world(ctx.game, world) if world else None
        if reset or modifier is not None:
            ports.set_port_modifier(ctx.game, modifier, location)
        port_modifier = ports.get_port_modifier(ctx.game, location)
        port_name = location.place.name if location else "the ship's location"
        return ctx.build_summary(
            t"Buying items at {port_name}: **{port_modifier.value:+}** for {port_modifier.reason}",
            format_subtext("Change it with /treasure port modifier:"),
        )

    @slash_command("approval", Role.GM)
    def set_approval(self, ctx: Context, required: bool) -> Response:
        """Choose whether players' purchases wait for a GM's approval.

        Args:
            required: True to approve each one before it is rolled
        """
        market.set_approval_required(ctx.game, required=required)
        return ctx.build_summary()

    @slash_command(
        "codex", Role.GM, autocomplete={"item": autocomplete.get_item_choices, "world": suggest_visible_worlds}
    )
    def link_codex(self, ctx: Context, item: str, world: str) -> Response:
        """Choose, in secret, the world that a Planetary Codex describes.

        Args:
            item: The Codex
            world: The world that reading it reveals
        """
        codex.link_codex(ctx.game, autocomplete.resolve_item(ctx, item), require_world(ctx.game, world))
        return ctx.build_summary()
