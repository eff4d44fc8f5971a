"""Screens and controls for actions in a system: scan, travel, wait, survey and identify ruins."""

from collections.abc import Iterator

from bot.core.context import Context, Response
from bot.core.controls import StalenessPolicy, control_handler
from bot.core.screens import build_live_screen, screen_addition
from bot.ui import (
    MAX_SELECT_OPTIONS,
    PRIMARY,
    Accent,
    ModalSpec,
    PrivateScreen,
    PublicScreen,
    ScreenPart,
    SelectField,
    SelectOption,
    TextField,
    format_count,
    format_events,
    format_subtext,
)
from cogs.explore.node_buttons import node_buttons
from cogs.explore.views import build_gm_node_screen, build_node_post, require_visible_node
from rules.campaign.engine import run_scene
from rules.crew import Role
from rules.decisions import Choice
from rules.errors import UserError
from rules.flows import Effect, Scene
from rules.game import Game
from rules.operations import Operation
from rules.ships.models import get_flagship
from rules.warp import departure
from rules.warp.models import Voyage
from rules.worlds import tables, travel, visibility
from rules.worlds.models import Deposit, Place, StarSystem, WorldEntity
from rules.worlds.repository import is_solid
from rules.worlds.surroundings import describe_flagship_location, find_current_system
from rules.worlds.tree import WorldNode

_TRIP_TITLE_PREFIX = "Course for"
NO_SYSTEM_MESSAGE = (
    "The ship is in no charted system. "
    "A GM rolls one with /explore system, or picks one on /sector map, and presses Put the ship here."
)


@node_buttons("travel")
def _build_travel_buttons(game: Game, node: WorldNode) -> Iterator[ScreenPart]:
    part, entity, surroundings = node.part, node.entity, game.surroundings
    is_ship_in_system = surroundings.system == entity.id
    if game.role < Role.EXPLORER:
        return
    if isinstance(part, StarSystem) and (game.is_gm or (is_ship_in_system and not surroundings.swept)):
        yield _scan_shown_system.build_button(entity, "Scan")
    if isinstance(part, StarSystem) and game.is_gm and not (is_ship_in_system or get_flagship(game).in_warp):
        yield _travel_to_shown_place.build_button(entity, "Put the ship here")
    if isinstance(part, Place):
        yield _build_place_buttons(game, entity, part)
    if not (isinstance(part, Deposit) and part.category == "ruins" and node.is_revealed):
        return
    if game.is_gm or not part.believed:
        yield _open_identify_modal.build_button(entity, "Identify", part.id)


def _build_place_buttons(game: Game, entity: WorldEntity, place: Place) -> Iterator[ScreenPart]:
    is_ship_in_system = game.surroundings.system == entity.id
    is_ship_at_place = is_ship_in_system and game.surroundings.place == place.id
    if is_solid(place) and (game.is_gm or (is_ship_at_place and not place.surveyed)):
        yield _survey_shown_place.build_button(entity, "Survey", place.id)
    if game.role < Role.CAPTAIN:
        return
    has_fixed_orbit = not tables.load_system_tables().kinds[place.kind].zone_wide
    if isinstance(entity, StarSystem) and is_ship_in_system and has_fixed_orbit and not is_ship_at_place:
        days = travel.estimate_trip_days(game, entity, place)
        label = f"Set course (about {format_count(days, 'day')})" if days else "Set course"
        yield _travel_to_shown_place.build_button(entity, label, place.id)
    if is_ship_at_place and place.surveyed and place.debris_rings:
        yield _fly_through_rings.build_button(entity, "Fly through the rings", place.id)


def run_travel_scene(game: Game, title: str, *effects: Effect) -> PublicScreen:
    scene = run_scene(game, title, *effects)
    if scene.waiting:
        return build_live_screen(game, scene, force_new_message=True)
    return PublicScreen(
        t"### {title}", format_events(game, game.events, limit=20), _build_next_step_button(game), accent=Accent.VOID
    )


def _build_next_step_button(game: Game) -> ScreenPart:
    """Return the Survey or Scan button for the ship's location, or None if neither applies."""
    surroundings = game.surroundings
    if not (system := find_current_system(game)) or not system.revealed:
        return None
    if (place := system.find_place(surroundings.place)) and place.revealed and is_solid(place) and not place.surveyed:
        return _survey_shown_place.build_button(system, "Survey", place.id, style=PRIMARY)
    return None if surroundings.swept else _scan_shown_system.build_button(system, "Scan", style=PRIMARY)


@screen_addition(Scene, order=10)
def _build_trip_addition(game: Game, scene: Scene) -> ScreenPart:
    is_finished_trip = scene.title.startswith(_TRIP_TITLE_PREFIX) and not scene.waiting
    return _build_next_step_button(game) if is_finished_trip else None


@screen_addition(Voyage, order=10)
def _build_arrival_addition(game: Game, voyage: Voyage) -> ScreenPart:
    if voyage.ending != "arrived" or get_flagship(game).in_warp:
        return None
    return _build_next_step_button(game) if game.surroundings.system else format_subtext(NO_SYSTEM_MESSAGE)


def require_system(node: WorldNode) -> StarSystem:
    if node.system is None:
        raise UserError(
            f"{node.name} is in no charted system. A GM must open it with /explore show and press Put in a system."
        )
    return node.system


def run_scan(game: Game, system: StarSystem) -> PublicScreen:
    run_scene(game, f"Scanning {system.name}", visibility.start_scan(game, system))
    return build_live_screen(game, system, force_new_message=True)


@control_handler("explore.scan", WorldEntity, Role.EXPLORER, StalenessPolicy.SHARED)
def _scan_shown_system(ctx: Context, entity: WorldEntity) -> Response:
    return run_scan(ctx.game, require_system(require_visible_node(ctx, entity, "")))


def run_survey(game: Game, node: WorldNode) -> PublicScreen:
    if not (isinstance(node.part, Place) and is_solid(node.part)):
        raise UserError("Name a world, a wreck or some asteroids to survey. A whole system takes /explore scan.")
    visibility.survey_place(game, node)
    return build_node_post(game, node)


@control_handler("explore.survey", WorldEntity, Role.EXPLORER, StalenessPolicy.SHARED)
def _survey_shown_place(ctx: Context, entity: WorldEntity, part_id: str) -> Response:
    return run_survey(ctx.game, require_visible_node(ctx, entity, part_id))


def run_trip(game: Game, node: WorldNode, days: int | None = None) -> PublicScreen:
    system, place = require_system(node), node.find_nearest(Place)
    effects = departure.build_trip(game, system, place, days)
    # While the question about away teams is pending, a hidden destination has not been revealed.
    is_named = (place or system).revealed or not isinstance(effects[0], Choice)
    destination_name = (place or system).name if is_named else "an uncharted place"
    return run_travel_scene(game, f"{_TRIP_TITLE_PREFIX} {destination_name}", *effects)


def build_destination_screen(game: Game, days: int | None) -> PrivateScreen:
    """Return the choice of a destination in the ship's system. `days` is a GM's override of the trip's length."""
    travel.require_ship_idle(game)
    if not (system := find_current_system(game)):
        raise UserError(t"{NO_SYSTEM_MESSAGE} The Captain can also sail to one with {Operation.START_VOYAGE}.")
    kinds = tables.load_system_tables().kinds
    destinations: list[Place | None] = [None] * departure.needs_trip_out(game)
    destinations += [
        place
        for place in system.list_all_places()
        if (game.is_gm or place.revealed) and not kinds[place.kind].zone_wide and place.id != game.surroundings.place
    ]
    options = [
        SelectOption(
            place.id if place else system.id,
            place.name if place else "The jump point, at the system's edge",
            f"About {format_count(travel.estimate_trip_days(game, system, place) if days is None else days, 'day')}",
        )
        for place in destinations[:MAX_SELECT_OPTIONS]
    ]
    if not options:
        raise UserError("The explorers know of no place to sail to in this system. /explore scan looks for some.")
    return PrivateScreen(
        t"### Where should the ship go?",
        describe_flagship_location(game) or None,
        format_subtext("The trip starts when you pick a destination."),
        _travel_to_selected_place.build_select(system, "Set course for…", options, days),
        format_subtext("For any other place, use the `to` option.") if len(destinations) > len(options) else None,
        accent=Accent.VOID,
    )


@control_handler("explore.set_course", WorldEntity, Role.CAPTAIN, StalenessPolicy.SHARED)
def _travel_to_selected_place(ctx: Context, entity: WorldEntity, days: int | None, part_id: str) -> Response:
    return run_trip(ctx.game, require_visible_node(ctx, entity, "" if part_id == entity.id else part_id), days)


@control_handler("explore.sail", WorldEntity, Role.CAPTAIN, StalenessPolicy.SHARED)
def _travel_to_shown_place(ctx: Context, entity: WorldEntity, part_id: str) -> Response:
    return run_trip(ctx.game, require_visible_node(ctx, entity, part_id))


@control_handler("explore.rings", WorldEntity, Role.CAPTAIN, StalenessPolicy.SHARED)
def _fly_through_rings(ctx: Context, entity: WorldEntity, part_id: str) -> Response:
    node = require_visible_node(ctx, entity, part_id)
    return run_travel_scene(
        ctx.game,
        f"The rings of {node.name}",
        *travel.build_ring_flight_effects(ctx.game, require_system(node), node.get_place()),
    )


def build_identify_modal(game: Game, node: WorldNode) -> ModalSpec:
    explorer = game.current_explorer
    skills = {
        skill: explorer.get_sheet_target(skill) or 0
        for skill in visibility.RUIN_SKILL_MODIFIERS
        if explorer and explorer.has_known_target(skill)
    }
    best_skill = max(
        visibility.RUIN_SKILL_MODIFIERS,
        key=lambda skill: skills.get(skill, -99) + visibility.RUIN_SKILL_MODIFIERS[skill],
    )
    skill_options = [
        SelectOption(skill, f"{skill} {modifier:+}", selected=skill == best_skill)
        for skill, modifier in visibility.RUIN_SKILL_MODIFIERS.items()
    ]
    return _submit_identification.build_modal(
        node.entity,
        "Identify the ruins",
        SelectField("skill", "Skill", skill_options),
        TextField(
            "target", "Your target number in it", skills.get(best_skill), "Before modifiers. It is rolled in secret"
        ),
        argument=node.id,
    )


@control_handler("explore.ask_identify", WorldEntity, Role.EXPLORER, StalenessPolicy.BROWSE)
def _open_identify_modal(ctx: Context, entity: WorldEntity, part_id: str) -> Response:
    return build_identify_modal(ctx.game, require_visible_node(ctx, entity, part_id))


@control_handler(
    "explore.identify", WorldEntity, Role.EXPLORER, StalenessPolicy.SHARED, prefill=_open_identify_modal.handler
)
def _submit_identification(ctx: Context, entity: WorldEntity, part_id: str) -> Response:
    game, node, skill = ctx.game, require_visible_node(ctx, entity, part_id), ctx.fields.get_text("skill")
    visibility.identify_ruins(
        game, node, skill, ctx.fields.get_int("target", "The target number", 1, 150), game.current_explorer
    )
    if game.is_gm:
        ctx.add_followup(build_gm_node_screen(game, node, format_events(game, game.events[:1], include_secrets=True)))
    return PublicScreen(
        format_events(game, game.events), format_subtext("Only the GM knows how the test went."), accent=Accent.VOID
    )
