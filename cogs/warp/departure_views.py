"""Starting a voyage, from `/warp travel` or from a waypoint's screen."""

from dataclasses import dataclass

from bot.core.context import Context, Response
from bot.core.control_arguments import CompositeArgument
from bot.core.controls import StalenessPolicy, control_handler
from bot.core.screens import build_live_screen, screen_addition
from bot.decisions import build_live_screen_with_gm_followup
from bot.ui import PRIMARY, Accent, PrivateScreen, PublicScreen, ScreenPart, format_count, format_events, format_subtext
from rules.campaign.engine import run_effects, run_scene
from rules.crew import Role
from rules.flows import Effect, Scene
from rules.game import Game
from rules.models import Campaign
from rules.name_resolver import resolve_entity
from rules.sector.routes import plot_course
from rules.sector.waypoints import Waypoint
from rules.stations import Station, find_officer
from rules.warp import departure, services
from rules.warp.models import VoyageCourse
from rules.worlds.models import StarSystem
from rules.worlds.surroundings import require_realspace

MAX_TRIP_LOG_LINES = 20


@dataclass(frozen=True)
class _SetSailArgument(CompositeArgument):
    system_id: str
    skips_trip_out: bool | None = None


@screen_addition(Waypoint, order=10)
def _build_set_sail_buttons(game: Game, waypoint: Waypoint) -> ScreenPart:
    if game.role < Role.CAPTAIN:
        return None
    skip_argument = _SetSailArgument(waypoint.id, skips_trip_out=True)
    return [
        _set_sail.build_button(game.campaign, "Set sail", _SetSailArgument(waypoint.id), style=PRIMARY),
        _set_sail.build_button(game.campaign, "Sail, skipping the trip out", skip_argument)
        if game.is_gm and departure.needs_trip_out(game)
        else None,
    ]


@control_handler("warp.set_sail", Campaign, Role.CAPTAIN, StalenessPolicy.BROWSE)
def _set_sail(ctx: Context, _: Campaign, argument: _SetSailArgument) -> Response:
    course = resolve_course(ctx, argument.system_id)
    return depart_and_respond(ctx, course, skips_trip_out=bool(argument.skips_trip_out))


def resolve_course(
    ctx: Context,
    destination: str,
    days: int | None = None,
    route: str = "",
    *,
    npc_navigator: str = "",
    is_direct: bool = False,
) -> VoyageCourse:
    """Return the course to `destination`, the id or name of a system. Raises UserError outside realspace.

    The posted Navigator steers it, unless `npc_navigator` is the id of a Navigator's quality.
    """
    require_realspace(ctx.game)
    system = resolve_entity(ctx.game, StarSystem, destination) if destination else None
    has_navigator = not npc_navigator and find_officer(ctx.game, Station.NAVIGATOR) is not None
    course = plot_course(ctx.game, system, days, route, has_navigator=has_navigator, is_direct=is_direct)
    course.navigator = npc_navigator or course.navigator
    return course


def depart_and_respond(
    ctx: Context, course: VoyageCourse, *, skips_trip_out: bool = False, hides_options: bool = False
) -> Response:
    """Start the voyage on `course`, after any question about away teams and the trip to the jump point.

    With `hides_options`, the response is private and the public screens are posted after it.
    """
    ctx.add_gm_followup()
    if departure_effects := departure.build_departure(ctx.game, course, skips_trip_out=skips_trip_out):
        scene, screen = _run_departure_scene(ctx.game, departure_effects)
        if not hides_options:
            return screen
        if not scene.waiting:  # a suspended scene is already queued
            ctx.add_followup(screen)
        return _build_secret_base_screen(course)
    voyage, effects = services.begin_voyage(ctx.game, course)
    run_effects(ctx.game, voyage, *effects, first_event_index=0)
    ctx.journal_subject = voyage.get_index_fields().name
    if not hides_options:
        return build_live_screen_with_gm_followup(ctx, voyage)
    ctx.game.queue_post(voyage)
    return _build_secret_base_screen(course)


def _build_secret_base_screen(course: VoyageCourse) -> PrivateScreen:
    return PrivateScreen(
        f"The base duration is {format_count(course.days, 'day')}. The voyage shows players only an estimate.",
        format_subtext("Its GM button shows the true duration, and can change the base or overrule a stage."),
        accent=Accent.SECRET,
    )


def _run_departure_scene(game: Game, effects: list[Effect]) -> tuple[Scene, PublicScreen]:
    """Run `effects` and return their scene and its screen. The voyage that they start is posted after it."""
    earlier_events = list(game.events)
    scene = run_scene(game, "Leaving for the warp", *effects)
    scene.recent = [*earlier_events, *scene.recent]
    if scene.waiting:
        return scene, build_live_screen(game, scene, force_new_message=True)
    log_lines = format_events(game, scene.recent, limit=MAX_TRIP_LOG_LINES)
    return scene, PublicScreen(t"### {scene.title}", log_lines, accent=Accent.VOID, force_new_message=True)
