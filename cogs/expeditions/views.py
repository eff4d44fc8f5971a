"""The public live screen of an expedition, its controls, and the button on a world's screen that plans one."""

from functools import partial

from bot.core.context import Context, Response
from bot.core.controls import StalenessPolicy, control_handler
from bot.core.screens import build_gm_screen, build_live_screen, build_screen_additions, public_screen, screen_addition
from bot.ui import (
    LOCK_EMOJI,
    SEPARATOR,
    SUCCESS,
    Accent,
    ImageSpec,
    PublicScreen,
    ScreenPart,
    format_subtext,
    join_markdown,
)
from cogs.expeditions import gm_views
from cogs.expeditions.autocomplete import resolve_setting
from cogs.expeditions.images import draw_landing_site
from rules.campaign.creation import add_crew_member
from rules.campaign.engine import run_scene
from rules.crew import Role
from rules.expeditions import projections, services
from rules.expeditions.models import Expedition
from rules.game import Game
from rules.models import Campaign
from rules.worlds import repository
from rules.worlds.models import WorldPartSummary


@public_screen(Expedition)
def _build_expedition_screen(game: Game, expedition: Expedition) -> PublicScreen:
    projection = projections.project_expedition(game, expedition)
    team_buttons = [
        _join_team.build_button(expedition, "Join team", style=SUCCESS),
        _leave_team.build_button(expedition, "Stay aboard"),
    ]
    return PublicScreen(
        t"## {projection.name}",
        format_subtext(join_markdown(" · ", [projection.category, projection.location, "ended" * projection.ended])),
        ImageSpec(
            partial(draw_landing_site, projection.scenery_id, projection.name),
            f"The landing ground. {projection.site_description}",
        ),
        projection.hook_text,
        t"\n*{projection.site_description}*",
        SEPARATOR,
        t"**Team** {', '.join(projection.team)}"
        if projection.team
        else format_subtext(
            "Press Join team to go. Until somebody joins, the whole crew goes."
            if expedition.is_team_implicit
            else "Nobody is on the team. Press Join team to go."
        ),
        t"**Ongoing hazards** {', '.join(projection.active_hazards)}" if projection.active_hazards else None,
        t"**Rewards won** {', '.join(projection.granted_rewards)}" if projection.granted_rewards else None,
        None if projection.ended else team_buttons,
        build_screen_additions(game, expedition),
        _open_gm_screen.build_button(expedition, "GM", emoji=LOCK_EMOJI),
        accent=Accent.SECRET if projection.ended else Accent.VOID,
    )


@control_handler("expedition.join", Expedition, Role.ANYONE, StalenessPolicy.SHARED)
def _join_team(ctx: Context, expedition: Expedition) -> Response:
    user = ctx.interaction.user
    services.join_team(ctx.game, expedition, add_crew_member(ctx.game, user.id, user.display_name))
    run_scene(ctx.game, expedition.name)  # runs the agenda of a site that the explorer left
    return build_live_screen(ctx.game, expedition)


@control_handler("expedition.stay", Expedition, Role.EXPLORER, StalenessPolicy.SHARED)
def _leave_team(ctx: Context, expedition: Expedition) -> Response:
    services.leave_team(ctx.game, expedition, ctx.game.current_explorer)
    run_scene(ctx.game, expedition.name)
    return build_live_screen(ctx.game, expedition)


@control_handler("expedition.brief", Expedition, Role.GM, StalenessPolicy.BROWSE)
def _open_gm_screen(ctx: Context, expedition: Expedition) -> Response:
    return build_gm_screen(ctx.game, expedition) or ctx.build_summary()


@screen_addition(WorldPartSummary, order=60)
def _build_plan_button(game: Game, world: WorldPartSummary) -> ScreenPart:
    if not repository.is_ready_to_land(game, world.id):
        return None
    return _plan_expedition_on_world.build_button(game.campaign, "Plan an expedition", world.id, emoji=LOCK_EMOJI)


@control_handler("expedition.plan", Campaign, Role.GM, StalenessPolicy.BROWSE)
def _plan_expedition_on_world(ctx: Context, _: Campaign, world_ref: str) -> Response:
    ctx.journal_title = "An expedition is planned"
    return gm_views.build_expedition_gm_screen(
        ctx.game, services.create_expedition(ctx.game, resolve_setting(ctx, world_ref, None, ""))
    )
