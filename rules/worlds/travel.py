"""Entering, crossing and waiting in a system (page 18). `rules.worlds.hazards` defines the hazards."""

from collections.abc import Iterator
from math import ceil

from rules.decisions import SkillCheck
from rules.effects import AdvanceDays
from rules.errors import UserError
from rules.flows import Effect, Flow, Scene
from rules.game import Game
from rules.log_events import HeadlineEvent
from rules.operations import Operation
from rules.references import SystemId
from rules.ships.effects import ChangeMorale
from rules.ships.fleet import require_not_in_battle
from rules.ships.models import get_flagship
from rules.ships.stats import ShipTestTag
from rules.worlds import hazards, tables
from rules.worlds.models import WORLD_KINDS, Place, StarSystem
from rules.worlds.repository import is_solid, save_world_entity
from rules.worlds.surroundings import clear_ship_location, require_realspace, set_ship_location
from rules.worlds.tables import OUTER, ZONES
from rules.worlds.tree import find_node
from rules.worlds.visibility import reveal_node

DAYS_BETWEEN_ELEMENTS = 2


class EnterSystem(Effect):
    """Effect that puts the flagship at the edge of `system` on leaving the warp, and reveals the system's name."""

    do: str = "worlds.enter"

    system: SystemId

    def apply(self, game: Game, flow: Flow) -> Iterator[Effect]:
        clear_ship_location(game)
        if not (system := game.entities.get(StarSystem, self.system)):
            return
        is_first_visit, system.visited, system.revealed = not system.visited, True, True
        set_ship_location(game, save_world_entity(game, system), OUTER)
        game.log_note(f"The ship is at the edge of {system.name}")
        if system.pirates:
            game.log_note("Pirates lair here, and like to strike during the first scan", secret=True)
        if is_first_visit and "dread-arrival" in system.get_effect_ids():
            yield SkillCheck(
                prompt="The crew mutters that this star is cursed: calm them",
                skills=["Charm", "Intimidate"],
                tags=[ShipTestTag.ABOARD],
                failed=[ChangeMorale(lose="1d5", local=False, why="an ill-omened star")],
            )


class SpendDaysInZone(hazards.InSystemEffect):
    """Effect that spends `days` in `zone`, at `place` or in transit.

    It pauses to resolve each solar flare, radiation surge or gravity well damage.
    """

    do: str = "worlds.sail"

    zone: str
    days: int

    def apply_in_system(self, game: Game, flow: Flow, system: StarSystem, place: Place | None) -> Iterator[Effect]:
        in_transit = any(isinstance(effect, ArriveAtPlace) for effect in flow.agenda)
        set_ship_location(game, system, self.zone, place, in_transit=in_transit)
        location_text = (
            f"at {place.name}"
            if place and place.revealed
            else f"in the {tables.load_system_tables().zones[self.zone].name}"
        )
        for day in range(1, self.days + 1):
            if (hazard_effects := hazards.roll_daily_hazards(game, system, self.zone, place)) or day == self.days:
                yield AdvanceDays(days=day, why=location_text)
                yield from hazard_effects
                if day < self.days:
                    yield self.model_copy(update={"days": self.days - day})
                return


class ArriveAtPlace(hazards.InSystemEffect):
    """Effect that moves the ship to `place`, or to the system's edge if `place` is blank."""

    do: str = "worlds.arrive"

    def apply_in_system(self, game: Game, flow: Flow, system: StarSystem, place: Place | None) -> Iterator[Effect]:
        set_ship_location(game, system, place.zone if place else OUTER, place)
        hint = ""
        if place and is_solid(place) and not place.surveyed:
            hint = game.render_message(t"{Operation.SURVEY_PLACE} takes a closer look.")
        location_text = _describe_destination(system, place)
        game.log_events(HeadlineEvent(title=f"The ship reaches {location_text}", summary=hint))
        if place:
            yield from hazards.iter_arrival_effects(system, place)


def _describe_destination(system: StarSystem, place: Place | None) -> str:
    """Return `place`, or the edge of `system` if it is None, without a name that a GM has hidden."""
    if place:
        return place.name if place.revealed and system.revealed else "its destination"
    return f"the edge of {system.name if system.revealed else 'the system'}"


class ShortenTrip(Effect):
    """Effect of riding a gravity tide: shortens the remaining trip by one day per degree of success."""

    do: str = "worlds.save_days"

    def apply(self, game: Game, flow: Flow) -> None:
        unused_days = earned_days = flow.degrees
        for index, leg in enumerate(flow.agenda):
            if isinstance(leg, SpendDaysInZone):
                flow.agenda[index] = leg.model_copy(update={"days": max(0, leg.days - unused_days)})
                unused_days = max(0, unused_days - leg.days)
        game.log_note(f"Days saved by riding the riptide: {earned_days - unused_days}")


def get_days_by_zone(
    system: StarSystem, start: Place | None, end: Place | None, start_zone: str = OUTER
) -> dict[str, int]:
    """Return the travel days from `start` to `end` by zone, in travel order.

    Places lie halfway through their zones, and None is the system's edge. `start_zone` locates a ship that stopped
    between places.
    """
    start_body, end_body = (system.find_parent(place) or place if place else None for place in (start, end))
    is_between_places = start_body is None and start_zone != OUTER
    if start_body is end_body and not is_between_places:
        return {}
    zone_indexes = [
        ZONES.index(zone)
        for zone in (start_body.zone if start_body else start_zone, end_body.zone if end_body else OUTER)
    ]
    step = 1 if zone_indexes[1] >= zone_indexes[0] else -1
    crossed_zones = [ZONES[index] for index in range(zone_indexes[0], zone_indexes[1] + step, step)]
    days: dict[str, int] = {zone: tables.load_system_tables().sizes[system.zones[zone]].days for zone in crossed_zones}
    if len(crossed_zones) == 1 and (start_body or is_between_places) and end_body:
        days[crossed_zones[0]] = DAYS_BETWEEN_ELEMENTS
    else:
        for zone, is_mid_zone in ((crossed_zones[0], start_body or is_between_places), (crossed_zones[-1], end_body)):
            days[zone] = ceil(days[zone] / 2) if is_mid_zone else days[zone]
    if (
        start_body
        and end_body
        and {start_body.kind, end_body.kind} <= set(WORLD_KINDS)
        and "swift-currents" in system.get_effect_ids()
    ):
        return _scale_days(days, ceil(sum(days.values()) / 2))
    return days


def _scale_days(days: dict[str, int], target_total: int) -> dict[str, int]:
    """Return `days` scaled proportionally so that the values sum to `target_total`."""
    scaled_days, elapsed_days, original_total = dict[str, int](), 0, sum(days.values())
    for zone, zone_days in days.items():
        elapsed_days += zone_days
        scaled_days[zone] = elapsed_days * target_total // original_total - sum(scaled_days.values())
    return scaled_days


def plan_trip(game: Game, system: StarSystem, end: Place | None, days: int | None = None) -> dict[str, int]:
    """Return the days by zone of a trip to `end` from the ship's location, and change nothing.

    Raises UserError if the trip is invalid. Only a GM can change system, enter a warp storm or override `days`.
    """
    require_ship_idle(game)
    surroundings = game.surroundings
    is_entering = surroundings.system != system.id
    if end and tables.load_system_tables().kinds[end.kind].zone_wide:
        raise UserError(f"{end.name} fill their whole zone. Pick a place within it.")
    if not game.is_gm:
        if is_entering:
            raise UserError(
                t"The ship is not in {system.name}. Sail there with {Operation.START_VOYAGE}, or ask a GM to move it."
            )
        if days is not None:
            raise UserError("Only a GM can set the length of a trip. Leave `days` out.")
        if end and (storm_world := find_storm_world(system, end)):
            raise UserError(f"A warp storm has swallowed {storm_world.name}. Only a GM can let the ship in.")
    start = None if is_entering else system.find_place(surroundings.place)
    route = get_days_by_zone(system, start, end, OUTER if is_entering else surroundings.zone)
    if not is_entering and start is end and not route and not surroundings.in_transit:
        location_text = _describe_destination(system, end)
        raise UserError(
            t"The ship is at {location_text} already. "
            t"Name another place in the `to` option of {Operation.TRAVEL_IN_SYSTEM}."
        )
    return route if days is None else _scale_days(route or {end.zone if end else OUTER: 1}, days)


def build_trip_effects(game: Game, system: StarSystem, end: Place | None, days: int | None = None) -> list[Effect]:
    """Reveal `end`, and return the effects of the trip that `plan_trip` accepts."""
    route, is_entering = plan_trip(game, system, end, days), game.surroundings.system != system.id
    start = None if is_entering else system.find_place(game.surroundings.place)
    if end and (node := find_node(system, end.id)):
        reveal_node(node)
        save_world_entity(game, system)
    effects: list[Effect] = [EnterSystem(system=system.id)] if is_entering else []
    crossed_places = _list_crossed_places(system, start, end) if route and days != 0 else []
    for zone, zone_days in route.items():
        effects += [CrossOrbit(system=system.id, place=place.id) for place in crossed_places if place.zone == zone]
        effects.append(SpendDaysInZone(system=system.id, zone=zone, days=zone_days))
    return (
        effects if is_entering and not end else [*effects, ArriveAtPlace(system=system.id, place=end.id if end else "")]
    )


def find_storm_world(system: StarSystem, place: Place) -> Place | None:
    """Return whichever of `place` and its parent is in a warp storm, or None."""
    return next((world for world in (place, system.find_parent(place)) if world and world.warp_storm), None)


def estimate_trip_days(game: Game, system: StarSystem, end: Place | None) -> int:
    """Estimate the days to `end` from player-visible data, ignoring hidden zone sizes and swift currents."""
    overrides = {"features": [feature for feature in system.features if feature.revealed]}
    known_system = system.model_copy(
        update=overrides if system.scanned else {**overrides, "zones": dict.fromkeys(ZONES, "normal")}
    )
    surroundings = game.surroundings
    return sum(get_days_by_zone(known_system, system.find_place(surroundings.place), end, surroundings.zone).values())


def _list_crossed_places(system: StarSystem, start: Place | None, end: Place | None) -> list[Place]:
    """Return the places whose orbits lie between `start` and `end`, in travel order."""
    orbit_indexes = {body.id: index for index, place in enumerate(system.places) for body in (place, *place.satellites)}
    start_index, end_index = (orbit_indexes[place.id] if place else len(system.places) for place in (start, end))
    return (
        system.places[start_index + 1 : end_index]
        if start_index < end_index
        else system.places[end_index + 1 : start_index][::-1]
    )


class CrossOrbit(hazards.InSystemEffect):
    """Effect that resolves the hazards of crossing the orbit of `place`."""

    do: str = "worlds.meet"

    def apply_in_system(self, game: Game, flow: Flow, system: StarSystem, place: Place | None) -> Iterator[Effect]:
        if place:
            set_ship_location(game, system, place.zone, in_transit=True)
            yield from hazards.iter_crossing_effects(system, place, ShortenTrip())


def build_wait_effect(game: Game, system: StarSystem, days: int) -> Effect:
    require_ship_idle(game)
    surroundings = game.surroundings
    return SpendDaysInZone(
        system=system.id,
        place=surroundings.place if system.find_place(surroundings.place) else "",
        zone=surroundings.zone,
        days=days,
    )


def build_ring_flight_effects(game: Game, system: StarSystem, giant: Place) -> list[Effect]:
    """Return the effects of flying through the debris rings of `giant` (page 20).

    Raises UserError unless the ship is at `giant` and a survey has revealed its rings.
    """
    require_ship_idle(game)
    if (game.surroundings.system, game.surroundings.place) != (system.id, giant.id):
        raise UserError(t"The ship is not at {giant.name}. Set a course with {Operation.TRAVEL_IN_SYSTEM}.")
    if not (giant.surveyed and giant.debris_rings):
        raise UserError(f"No rings of debris are charted round {giant.name}.")
    return [hazards.build_ring_check(giant)]


def require_ship_idle(game: Game) -> None:
    """Raise UserError if the flagship is in the warp, in a battle, lost or on an unfinished trip."""
    require_realspace(game)
    require_not_in_battle(ship := get_flagship(game))
    if ship.fate:
        raise UserError(t"{ship.name} is lost, and cannot sail. A GM can restore it with {Operation.ADJUST_SHIP}.")
    for scene in game.entities.find_all(Scene, open=True):
        if any(isinstance(effect, SpendDaysInZone | ArriveAtPlace) for effect in scene.agenda):
            raise UserError(
                t"The ship is under way and waiting for a decision. Answer it from {Operation.SHOW_CAMPAIGN_STATUS}."
            )
