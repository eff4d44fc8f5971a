"""Captain and GM actions on a voyage. The caller must run any returned effects in its flow."""

from collections.abc import Collection

from rules.crew import Role
from rules.errors import UserError
from rules.flows import Effect
from rules.game import Game
from rules.operations import Operation
from rules.ships.component_effects import ExtinguishFire, list_burning_components
from rules.ships.models import Ship, get_flagship
from rules.ships.port import require_serviceable
from rules.ships.tables import ComponentKind
from rules.ships.travel import TRAVEL_DAYS_LABEL, adjust_trip_days, limit_leg_days
from rules.table_overrides import ADDED_ROW_ID, find_added_row
from rules.warp.change_recording import start_recording
from rules.warp.events import BeginWarpEvent, EndWarpEvent, load_warp_events
from rules.warp.legs import AdvanceVoyage, EndVoyage, TriggerDaemonIncursion
from rules.warp.models import (
    GM_RULING_REASON,
    Voyage,
    VoyageCourse,
    VoyageIncident,
    get_max_days,
    read_gauges,
)
from rules.warp.navigation import get_route_modifier, update_duration
from rules.warp.passage import MAX_PASSAGE_DAYS, Passage
from rules.warp.voyage_effects import describe_leg_modifier
from rules.worlds.surroundings import enter_warp, require_realspace
from rules.worlds.travel import require_ship_idle

MAX_VOYAGE_INCIDENTS = 500  # swaps and re-rolls are rejected at this count, which bounds the saved size
_CONDITION_NAMES = {"storm": "the storm", "watched": "the daemon's attention", "hunted": "the Daemonship's pursuit"}
_REQUIRED_COMPONENTS = {ComponentKind.WARP_ENGINE: "warp engine", ComponentKind.GELLER_FIELD: "Geller Field"}


def begin_voyage(game: Game, course: VoyageCourse) -> tuple[Voyage, list[Effect]]:
    """Start a voyage from the ship's location, and return it with its first effects."""
    game.require_role(Role.CAPTAIN)
    require_ready_to_sail(game, course, allows_broken_components=game.is_gm)
    return create_voyage(game, course)


def require_ready_to_sail(game: Game, course: VoyageCourse, *, allows_broken_components: bool) -> None:
    """Raise UserError if the flagship cannot start a voyage on `course`."""
    ship = get_flagship(game)
    if not 1 <= course.days <= get_max_days(course):
        advice = "" if course.plan else f" One that a posted Navigator steers can take {MAX_PASSAGE_DAYS:,}."
        raise UserError(f"A voyage takes from 1 to {get_max_days(course):,} days.{advice}")
    require_realspace(game)
    require_serviceable(ship)
    require_ship_idle(game)
    if not ship.population:
        raise UserError(t"Nobody is left to work {ship.name}. Recruit a crew with {Operation.REPAIR_SHIP}.")
    if (broken_names := _format_broken_components(ship)) and not allows_broken_components:
        raise UserError(
            t"{ship.name} has no working {broken_names}. Use {Operation.REPAIR_SHIP}, or ask a GM to start the voyage."
        )


def _format_broken_components(ship: Ship) -> str:
    return " or ".join(name for kind, name in _REQUIRED_COMPONENTS.items() if not ship.has_working_component(kind))


def create_voyage(game: Game, course: VoyageCourse) -> tuple[Voyage, list[Effect]]:
    """Like `begin_voyage`, for a caller that has already called `require_ready_to_sail`."""
    ship = get_flagship(game)
    if broken_names := _format_broken_components(ship):
        game.log_note(f"The ship has no working {broken_names}, but the GM lets it sail")
    game.log_note(f"{ship.name} enters the warp")
    enter_warp(game)
    course = course.model_copy(update={"leg_days": limit_leg_days(ship, course.leg_days)})
    first_event_index = len(game.events)
    days, gauge_values = adjust_trip_days(game, ship, course.days), read_gauges(ship)
    if course.plan:
        for event in game.events[first_event_index:]:
            event.secret = True  # it gives the base duration
    elif ship.stores_days < days:
        game.log_note(f"The stores will last only {ship.stores_days} of the voyage's {days} days")
    voyage = Voyage(
        course=course, ship_name=ship.name, planned=days, length=days, at_start=gauge_values, booked=gauge_values
    )
    if course.plan:
        voyage.passage = Passage(base_days=min(days, MAX_PASSAGE_DAYS), route=get_route_modifier(game, course))
        update_duration(game, voyage)
    start_recording(game, voyage)
    return game.entities.add(voyage), [AdvanceVoyage()]


def skip_event(game: Game, voyage: Voyage) -> list[Effect]:
    """Discard the active event's remaining effects. Effects already applied are not reverted."""
    incident = _require_active_incident(game, voyage)
    incident.skipped = True
    game.log_note(f"The GM skips {load_warp_events().get_visible_event(incident).name}", secret=not incident.shown)
    end_index = next(index for index, effect in enumerate(voyage.agenda) if isinstance(effect, EndWarpEvent))
    voyage.waiting, voyage.agenda = [], voyage.agenda[end_index + 1 :]
    return [*_build_extinguish_effects(game), EndWarpEvent()]


def swap_event(game: Game, voyage: Voyage, event_id: str) -> list[Effect]:
    incident = _require_active_incident(game, voyage)
    _require_incident_capacity(voyage)
    added_row = find_added_row(game, event_id)
    event_id = ADDED_ROW_ID if added_row else event_id
    looks_identical = load_warp_events().get_apparent_event(event_id) is load_warp_events().get_apparent_event(
        incident.event
    ) and bool(load_warp_events()[event_id].found)
    if incident.shown and (not looks_identical or incident.unmasked):
        return [
            *skip_event(game, voyage),
            BeginWarpEvent(event=event_id, day=incident.day, vetted=True, added_row=added_row),
        ]
    # Players cannot see the change, so it is logged only for the GM.
    if not looks_identical:
        incident.throws = []
    incident.event, incident.added_row = event_id, added_row
    game.log_note(f"The event is now {load_warp_events().get_true_event(incident).name}", secret=True)
    return []


def reroll_leg(game: Game, voyage: Voyage) -> list[Effect]:
    """Skip the active event and roll its leg again on Table 1:1."""
    if not _require_active_incident(game, voyage).throws:
        raise UserError("No roll on the tables brought this event. Swap or skip it instead.")
    _require_incident_capacity(voyage)
    effects = skip_event(game, voyage)
    voyage.agenda = [effect for effect in voyage.agenda if not isinstance(effect, TriggerDaemonIncursion)]
    voyage.legs -= 1
    return effects


def abort_voyage(game: Game, voyage: Voyage) -> list[Effect]:
    require_gm_and_open_voyage(game, voyage)
    voyage.clear_pending()
    return [*_build_extinguish_effects(game), EndVoyage(ending="abandoned")]


def adjust_voyage(
    game: Game, voyage: Voyage, *, days_left: int, modifier: int, willpower: int, conditions_to_end: Collection[str]
) -> None:
    """Apply the GM's overrides. `conditions_to_end` may contain "storm", "watched" and "hunted"."""
    require_gm_and_open_voyage(game, voyage)
    if "storm" in conditions_to_end and days_left == voyage.days_left:
        days_left = max(0, days_left - voyage.storm_days_left)
    if "storm" in conditions_to_end and voyage.passage:
        voyage.passage.delay_days -= voyage.storm_days_left
    voyage.length = game.log_change(
        TRAVEL_DAYS_LABEL,
        voyage.length,
        voyage.sailed + days_left,
        reason=GM_RULING_REASON,
        secret=bool(voyage.passage),
    )
    if modifier != voyage.ruled_modifier:
        voyage.ruled_modifier = modifier
        game.log_note(f"{GM_RULING_REASON}: {describe_leg_modifier(modifier)}")
    if willpower != voyage.daemon_willpower:
        voyage.daemon_willpower = willpower
        game.log_note(f"A rampaging daemon has Willpower {willpower}", secret=True)
    # A storm that was cut to a passage's length would disclose that length.
    last_storm_day = voyage.storm_end_day if voyage.passage else voyage.length
    if "storm" in conditions_to_end:
        last_storm_day = voyage.sailed - 1
    voyage.storms = [
        (start_day, min(end_day, last_storm_day)) for start_day, end_day in voyage.storms if start_day < last_storm_day
    ]
    voyage.watched &= "watched" not in conditions_to_end
    voyage.hunted &= "hunted" not in conditions_to_end
    if conditions_to_end:
        ended_names = " and ".join(name for key, name in _CONDITION_NAMES.items() if key in conditions_to_end)
        game.log_note(f"The GM ends {ended_names}")


def require_gm_and_open_voyage(game: Game, voyage: Voyage) -> None:
    game.require_role(Role.GM)
    if voyage.ending:
        raise UserError(t"That voyage is over. {Operation.UNDO_ACTION} can take its end back.")


def _require_incident_capacity(voyage: Voyage) -> None:
    if len(voyage.chronicle) >= MAX_VOYAGE_INCIDENTS:
        raise UserError(f"This voyage has had {MAX_VOYAGE_INCIDENTS} events. Play or skip this one.")


def _require_active_incident(game: Game, voyage: Voyage) -> VoyageIncident:
    require_gm_and_open_voyage(game, voyage)
    if voyage.active_incident is None:
        raise UserError("No event is in play.")
    return voyage.active_incident


def _build_extinguish_effects(game: Game) -> list[Effect]:
    """Return effects that extinguish the flagship's fires, which no check would fight after a skip."""
    ship = get_flagship(game)
    return (
        []
        if ship.battle
        else [ExtinguishFire(component=component.number) for component in list_burning_components(ship)]
    )
