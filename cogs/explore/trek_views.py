"""The public live screen of a trek, and the team's controls."""

from collections.abc import Iterator

from bot.core.context import Context, Response
from bot.core.controls import StalenessPolicy, control_handler
from bot.core.screens import public_screen
from bot.decisions import build_decision_panel, build_flow_response, build_gm_button, run_and_respond
from bot.ui import (
    MAX_SELECT_OPTIONS,
    NEW_ROW,
    PRIMARY,
    SEPARATOR,
    SUCCESS,
    Accent,
    PublicScreen,
    ScreenPart,
    SelectOption,
    format_count,
    format_events,
    format_subtext,
    join_with_dots,
    truncate_text,
)
from cogs.explore.images import build_surface_image
from cogs.explore.surface_views import format_region_details, get_terrain_name
from rules.campaign.calendar import require_calendar_idle
from rules.campaign.creation import add_crew_member
from rules.campaign.engine import run_effects
from rules.crew import Role
from rules.expeditions.exposure import PROTECTION_NAMES
from rules.flows import Effect
from rules.game import Game
from rules.search import resolve_name
from rules.surface import finds, services, wildlife
from rules.surface.models import Trek
from rules.surface.projections import SurfaceMap, is_mapped, project_surface
from rules.surface.tables import load_travel_tables
from rules.surface.travel import get_km_per_day, list_members, plan_leg
from rules.worlds.repository import resolve_ref

MAX_LOG_LINES = 14
_MAX_RUINS_BUTTONS = 3


def run_trek_action(game: Game, trek: Trek, *effects: Effect) -> None:
    """Run `effects`, which take time, in `trek`. Raises UserError during a voyage or a battle."""
    require_calendar_idle(game)
    run_effects(game, trek, *effects, first_event_index=0)


@public_screen(Trek)
def _build_trek_screen(game: Game, trek: Trek) -> PublicScreen:
    world = resolve_ref(game, trek.setting.world)
    surface = project_surface(game, world, gm=False, trek=trek) if world and is_mapped(world) else None
    team_names = ", ".join(member.name for member in list_members(game, trek))
    return PublicScreen(
        _build_location_parts(game, trek, surface) if surface else "The explorers have no map of this trek's world.",
        t"**Team** {truncate_text(team_names, 300) or 'Nobody. Press Join team to go.'}",
        (t"⚔️ **{group.count} ×** {group.name}" for group in trek.forces if not group.hidden),
        SEPARATOR,
        format_events(game, trek.recent, limit=MAX_LOG_LINES),
        SEPARATOR,
        build_decision_panel(game, trek),
        list(_build_action_controls(game, trek, surface)) if surface and not (trek.waiting or trek.ended) else None,
        NEW_ROW,
        None if trek.ended else _join_team.build_button(trek, "Join team", style=SUCCESS),
        None
        if trek.waiting or trek.ended
        else [_leave_team.build_button(trek, "Return to ship"), end_trek.build_button(trek, "End trek")],
        None if trek.ended else build_gm_button(trek),
        accent=Accent.SECRET if trek.ended else Accent.VOID,
    )


def _build_location_parts(game: Game, trek: Trek, surface: SurfaceMap) -> list[ScreenPart]:
    region, mode = surface.regions[trek.slot], trek.mode_row
    speed_text = "" if mode.flies else f", {get_km_per_day(game, trek, surface.place.gravity)} km a day"
    if not (mode.flies or mode.km_per_day) and surface.place.gravity in load_travel_tables().agility_bonus_by_gravity:
        speed_text += f" in {surface.place.gravity} gravity"
    is_pace_assumed = not (mode.flies or mode.km_per_day) and any(
        member.get_characteristic("Ag") is None for member in list_members(game, trek)
    )
    assumption_text = f" (Agility Bonus {load_travel_tables().default_agility_bonus} assumed)" * is_pace_assumed
    status_text = join_with_dots(
        f"{format_count(trek.days, 'day')} {'in all' if trek.ended else 'so far'}",
        "ended" if trek.ended else mode.name + speed_text + assumption_text,
        PROTECTION_NAMES[trek.setting.protection] * (trek.setting.protection != "none"),
    )
    return [
        t"## Trek across {surface.place.name}",
        format_subtext(status_text),
        build_surface_image(surface),
        t"**{'Ended in' if trek.ended else 'Now in'}** {region.name} · {get_terrain_name(region)}",
        list(format_region_details(surface, region)),
    ]


def _build_action_controls(game: Game, trek: Trek, surface: SurfaceMap) -> Iterator[ScreenPart]:
    plans = {slot: plan_leg(game, trek, surface, slot) for slot in surface.regions if slot != trek.slot}
    destination_options = [
        SelectOption(
            str(slot),
            surface.regions[slot].name,
            join_with_dots(
                format_count(plan.days, "day"),
                f"{plan.km} km" + f", {plan.sea_km} by boat" * bool(plan.sea_km),
                get_terrain_name(surface.regions[slot]),
            ),
        )
        for slot, plan in sorted(plans.items(), key=lambda item: (item[1].days, item[1].km))[:MAX_SELECT_OPTIONS]
    ]
    mode_options = [
        SelectOption(mode.id, mode.name, mode.summary, selected=mode.id == trek.mode)
        for mode in load_travel_tables().modes.rows
    ]
    yield _travel_to_region.build_select(trek, "Travel to…", destination_options)
    yield _select_mode.build_select(trek, "How the team travels…", mode_options)
    for ruins in finds.list_local_ruins(surface, trek)[:_MAX_RUINS_BUTTONS]:
        yield _enter_ruins.build_button(trek, f"Enter the {ruins.name}", ruins.id, style=PRIMARY)
    yield _prospect_region.build_button(trek, "Prospect (1 day)")
    if surface.place.life or surface.place.species:
        yield _track_wildlife.build_button(trek, "Track wildlife (1 day)")


@control_handler("trek.travel", Trek, Role.EXPLORER)
def _travel_to_region(ctx: Context, trek: Trek, slot: int) -> Response:
    run_trek_action(ctx.game, trek, services.start_leg(ctx.game, trek, slot))
    return build_flow_response(ctx, trek)


@control_handler("trek.mode", Trek, Role.EXPLORER)
def _select_mode(ctx: Context, trek: Trek, mode: str) -> Response:
    mode_names = {row.id: row.name for row in load_travel_tables().modes.rows}
    services.set_mode(ctx.game, trek, resolve_name(mode, mode_names, "way to travel"))
    return run_and_respond(ctx, trek)


@control_handler("trek.prospect", Trek, Role.EXPLORER)
def _prospect_region(ctx: Context, trek: Trek) -> Response:
    services.prepare_action(ctx.game, trek)
    run_trek_action(ctx.game, trek, *finds.list_prospecting_effects())
    return build_flow_response(ctx, trek)


@control_handler("trek.track", Trek, Role.EXPLORER)
def _track_wildlife(ctx: Context, trek: Trek) -> Response:
    services.prepare_action(ctx.game, trek)
    run_trek_action(ctx.game, trek, *wildlife.list_tracking_effects())
    return build_flow_response(ctx, trek)


@control_handler("trek.ruins", Trek, Role.EXPLORER)
def _enter_ruins(ctx: Context, trek: Trek, deposit_id: str) -> Response:
    finds.open_ruins(ctx.game, trek, services.prepare_action(ctx.game, trek), deposit_id, as_expedition=False)
    return run_and_respond(ctx, trek)


@control_handler("trek.join", Trek, Role.ANYONE, StalenessPolicy.SHARED)
def _join_team(ctx: Context, trek: Trek) -> Response:
    user = ctx.interaction.user
    services.join_team(ctx.game, trek, add_crew_member(ctx.game, user.id, user.display_name))
    return run_and_respond(ctx, trek)


@control_handler("trek.leave", Trek, Role.EXPLORER, StalenessPolicy.SHARED)
def _leave_team(ctx: Context, trek: Trek) -> Response:
    services.leave_team(ctx.game, trek, ctx.game.current_explorer)
    return run_and_respond(ctx, trek)


@control_handler("trek.end", Trek, Role.EXPLORER)
def end_trek(ctx: Context, trek: Trek) -> Response:
    """End `trek`, and return its team to the ship."""
    services.end_trek(ctx.game, trek)
    return run_and_respond(ctx, trek)
