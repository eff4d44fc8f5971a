"""The `/fight` slash commands."""

from typing import cast

from discord.app_commands import Range

from bot.core.cog import FeatureGroupCog
from bot.core.commands import make_entity_autocompleter, slash_command
from bot.core.context import Context, Response
from bot.core.screens import build_live_screen
from cogs.fight import stat_blocks
from cogs.fight.autocomplete import (
    TEAM_LABELS,
    get_foe_choices,
    resolve_fight,
    resolve_fight_to_change,
    resolve_foe_group,
)
from cogs.fight.formatting import ENVIRONMENT_LABELS
from rules.campaign.engine import run_effects
from rules.crew import Role
from rules.fight import roster, turns
from rules.fight.context import FightContext
from rules.fight.models import DEFAULT_COVER_POINTS, DEFAULT_DISTANCE, Environment, Fight, FightSide
from rules.text import validate_name

SIDE_LABELS = {"foes": "The foes", "explorers": "The explorers"}


class FightCog(FeatureGroupCog, name="fight", group_description="Personal combat"):
    """The `/fight` commands."""

    @slash_command(
        "start",
        Role.GM,
        autocomplete={"foe": get_foe_choices},
        choices={"surprised": SIDE_LABELS, "team": TEAM_LABELS, "environment": ENVIRONMENT_LABELS},
        warm_up={"foe": "Stranded Ork"},
    )
    def start_fight(
        self,
        ctx: Context,
        foe: str | None = None,
        count: Range[int, 1, 49] = 1,
        distance: Range[int, 1, 2000] = DEFAULT_DISTANCE,
        surprised: str | None = None,
        team: str | None = None,
        cover: Range[int, 0, 100] = DEFAULT_COVER_POINTS,
        environment: str | None = None,
        major: bool | None = None,
        name: str | None = None,
    ) -> Response:
        """Start a fight between the explorers and some foes.

        Args:
            foe: A foe from the books, a creature or an NPC. Leave it out to paste a stat block
            count: How many of them
            distance: Metres between the two sides: 20 unless you say
            surprised: The side that loses the first round
            team: Who fights. Without it, those off the ship, or else the whole crew
            cover: Armour Points of the cover that anyone can take: 8 unless you say, 0 for open ground
            environment: What hinders everyone
            major: They take Critical Damage instead of dying from it. Without it, those with 18 Wounds or more
            name: What to call the fight
        """
        options = stat_blocks.StartOptions(
            cover, cast("FightSide | None", surprised), cast("Environment | None", environment), team
        )
        if foe is None:
            return stat_blocks.build_start_modal(ctx, count, distance, ["major"] * bool(major), options)
        group = resolve_foe_group(ctx, foe, count)
        group.distance, group.minor = distance, group.minor if major is None else not major
        return stat_blocks.start_fight(ctx, validate_name(name or group.name), group, options)

    @slash_command(
        "add",
        Role.GM,
        autocomplete={"foe": get_foe_choices, "fight": make_entity_autocompleter(Fight, open=True)},
        choices={"side": SIDE_LABELS},
    )
    def add_to_fight(
        self,
        ctx: Context,
        foe: str | None = None,
        count: Range[int, 1, 49] = 1,
        distance: Range[int, 1, 2000] | None = None,
        hidden: bool = False,
        major: bool | None = None,
        side: str | None = None,
        name: str | None = None,
        fight: str | None = None,
    ) -> Response:
        """Bring more foes or allies into the fight.

        Args:
            foe: A foe from the books, a creature or an NPC. Leave it out to paste a stat block
            count: How many of them
            distance: Metres from the nearest opponent. Without it, the fight's starting distance
            hidden: Players learn nothing of them until you reveal them, and they attack from ambush
            major: They take Critical Damage instead of dying from it. Without it, those with 18 Wounds or more
            side: Whose side they take. Without it, the foes'
            name: What to call them
            fight: Which one, if several are under way
        """
        target_fight = resolve_fight_to_change(ctx, fight)
        fight_ctx, is_ally = FightContext(ctx.game, target_fight), side == "explorers"
        turns.require_ongoing(fight_ctx)
        if foe is None:
            kinds = ["major"] * bool(major) + ["hidden"] * hidden + ["ally"] * is_ally
            return stat_blocks.build_add_modal(target_fight, count, distance or target_fight.distance, kinds)
        group = resolve_foe_group(ctx, foe, count)
        group.name, group.distance, group.hidden = validate_name(name or group.name), distance, hidden
        group.side, group.minor = "explorers" if is_ally else "foes", group.minor if major is None else not major
        roster.add_group(fight_ctx, group)
        run_effects(ctx.game, target_fight, first_event_index=0)
        return ctx.build_summary() if hidden else build_live_screen(ctx.game, target_fight)

    @slash_command(
        "show", Role.ANYONE, creates_campaign=False, autocomplete={"fight": make_entity_autocompleter(Fight)}
    )
    def show_fight(self, ctx: Context, fight: str | None = None) -> Response:
        """Bring a fight to the bottom of the channel.

        Args:
            fight: An earlier one. Without it, the one under way
        """
        return build_live_screen(ctx.game, resolve_fight(ctx, fight))

    @slash_command("end", Role.GM, autocomplete={"fight": make_entity_autocompleter(Fight, open=True)})
    def end_fight(self, ctx: Context, fight: str | None = None) -> Response:
        """End the fight as it stands. Wounds and spent ammunition stay.

        Args:
            fight: Which one, if several are under way
        """
        target_fight = resolve_fight_to_change(ctx, fight)
        fight_ctx = FightContext(ctx.game, target_fight)
        turns.require_ongoing(fight_ctx)
        run_effects(ctx.game, target_fight, *turns.finish_fight(fight_ctx, "ended"), first_event_index=0)
        return build_live_screen(ctx.game, target_fight)
