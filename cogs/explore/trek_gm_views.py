"""The GM's private screen of a trek, with the controls that overrule it."""

from collections.abc import Iterator

from bot.core.context import Context, Response
from bot.core.controls import StaleControlError, StalenessPolicy, control_handler
from bot.core.screens import gm_screen
from bot.decisions import build_flow_response, build_gm_decision_panel, run_and_respond
from bot.shared.stat_block import format_stat_block
from bot.ui import (
    DANGER,
    MAX_SELECT_OPTIONS,
    NEW_ROW,
    SEPARATOR,
    Accent,
    PrivateScreen,
    ScreenPart,
    SelectOption,
    format_subtext,
)
from cogs.explore.surface_views import format_region_details, get_terrain_name
from cogs.explore.trek_views import end_trek, run_trek_action
from rules.crew import Role
from rules.expeditions.environment import ExpeditionEnvironment
from rules.expeditions.exposure import PROTECTION_NAMES
from rules.flows import Effect
from rules.game import Game
from rules.surface import finds, services
from rules.surface.effects import EnterRegion
from rules.surface.models import Trek
from rules.surface.projections import SurfaceMap, is_mapped, project_surface
from rules.surface.tables import load_travel_tables
from rules.surface.wildlife import MeetWildlife
from rules.worlds.repository import resolve_ref


@gm_screen(Trek)
def _build_trek_gm_screen(game: Game, trek: Trek) -> PrivateScreen:
    world = resolve_ref(game, trek.setting.world)
    surface = project_surface(game, world, gm=True, trek=trek) if world and is_mapped(world) else None
    return PrivateScreen(
        t"## Trek across {world.place.name if world else 'a removed world'}",
        [t"**In** {surface.regions[trek.slot].name}", *format_region_details(surface, surface.regions[trek.slot])]
        if surface
        else None,
        [
            [SEPARATOR, t"⚔️ **{group.count} ×** {group.name}", format_stat_block(group.creature.profile)]
            for group in trek.forces[:1]
            if group.creature
        ],
        SEPARATOR,
        build_gm_decision_panel(game, trek),
        list(_build_idle_controls(game, trek, surface)) if surface and not (trek.waiting or trek.ended) else None,
        format_subtext("The trek is over.") if trek.ended else list(_build_team_controls(game, trek)),
        accent=Accent.SECRET,
    )


def _list_event_choices(game: Game, trek: Trek) -> dict[str, tuple[str, list[Effect]]]:
    """Return the label and effects of each event that the GM can cause, by option value."""
    choices = {row.id: (row.name, list(row.effects)) for row in load_travel_tables().events.rows if row.effects}
    for creature in ExpeditionEnvironment.from_setting(game, trek.setting).list_species():
        choices[creature.id] = f"Meet {creature.name}", [MeetWildlife(species=creature.id)]
    return choices


def _build_idle_controls(game: Game, trek: Trek, surface: SurfaceMap) -> Iterator[ScreenPart]:
    event_options = [SelectOption(value, label) for value, (label, _) in _list_event_choices(game, trek).items()]
    region_options = [
        SelectOption(str(slot), region.name, get_terrain_name(region))
        for slot, region in surface.regions.items()
        if slot != trek.slot
    ]
    ruins_options = [
        SelectOption(ruins.id, ruins.name) for ruins in finds.list_local_ruins(surface, trek) if not ruins.hidden
    ]
    yield _cause_event.build_select(trek, "Cause an event now…", event_options[:MAX_SELECT_OPTIONS])
    yield _move_team.build_select(trek, "Move the team at once to…", region_options[:MAX_SELECT_OPTIONS])
    yield _open_expedition.build_select(trek, "Open ruins as an expedition…", ruins_options[:MAX_SELECT_OPTIONS])


def _build_team_controls(game: Game, trek: Trek) -> Iterator[ScreenPart]:
    protection_options = [
        SelectOption(protection, name, selected=protection == trek.setting.protection)
        for protection, name in PROTECTION_NAMES.items()
    ]
    crew_options = [
        SelectOption(explorer.id, explorer.name, selected=explorer.id in trek.team) for explorer in game.crew
    ]
    yield _select_protection.build_select(trek, "Protection from the elements…", protection_options)
    yield _select_team.build_select(trek, "Who is on the team…", crew_options, max_values=len(crew_options))
    yield NEW_ROW
    yield _skip_remaining.build_button(trek, "Skip all remaining tests") if trek.waiting else None
    yield end_trek.build_button(trek, "End trek", style=DANGER)


@control_handler("trek.cause", Trek, Role.GM)
def _cause_event(ctx: Context, trek: Trek, choice_id: str) -> Response:
    services.prepare_action(ctx.game, trek)
    if not (choice := _list_event_choices(ctx.game, trek).get(choice_id)):
        raise StaleControlError
    ctx.game.log_note("The GM causes an event")
    run_trek_action(ctx.game, trek, *choice[1])
    return build_flow_response(ctx, trek)


@control_handler("trek.move", Trek, Role.GM)
def _move_team(ctx: Context, trek: Trek, slot: int) -> Response:
    services.start_leg(ctx.game, trek, slot)  # validates `slot`
    ctx.game.log_note("The GM moves the team")
    return run_and_respond(ctx, trek, EnterRegion(slot=slot))


@control_handler("trek.expedition", Trek, Role.GM)
def _open_expedition(ctx: Context, trek: Trek, deposit_id: str) -> Response:
    finds.open_ruins(ctx.game, trek, services.prepare_action(ctx.game, trek), deposit_id, as_expedition=True)
    return run_and_respond(ctx, trek)


@control_handler("trek.protection", Trek, Role.GM, StalenessPolicy.SHARED)
def _select_protection(ctx: Context, trek: Trek, protection: str) -> Response:
    services.set_protection(ctx.game, trek, protection)
    return run_and_respond(ctx, trek)


@control_handler("trek.team", Trek, Role.GM)
def _select_team(ctx: Context, trek: Trek, explorer_ids: list[str]) -> Response:
    services.set_team(ctx.game, trek, explorer_ids)
    return run_and_respond(ctx, trek)


@control_handler("trek.skip", Trek, Role.GM)
def _skip_remaining(ctx: Context, trek: Trek) -> Response:
    services.skip_remaining_tests(ctx.game, trek)
    return run_and_respond(ctx, trek)
