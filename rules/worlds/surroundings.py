"""The flagship's single location, and the modifiers that it applies to shared rules.

Only this module changes the location, which is saved in `Surroundings` and the flagship's `in_warp`.
"""

from dataclasses import dataclass
from enum import Enum, auto

from rules.errors import UserError
from rules.game import Game
from rules.models import Surroundings
from rules.operations import Operation
from rules.ships.models import get_flagship
from rules.ships.stats import ShipTrait
from rules.worlds import tables
from rules.worlds.models import Place, StarSystem

DETECTION_MODIFIERS = {"asteroid-belt": -10, "asteroid-cluster": -10, "dust-cloud": -30}
EXTRA_BURST_MODIFIER = -5


class LocationKind(Enum):
    IN_WARP = auto()
    BETWEEN_PLACES = auto()  # in a system: under way, or stopped in open space
    AT_PLACE = auto()
    AT_JUMP_POINT = auto()
    UNCHARTED = auto()


@dataclass(frozen=True, slots=True)
class FlagshipLocation:
    """A location. The ids are blank where `kind` has none."""

    kind: LocationKind
    system_id: str = ""
    zone: str = ""
    place_id: str = ""


def compute_location(surroundings: Surroundings, *, in_warp: bool) -> FlagshipLocation:
    """Return the location for the saved state. `in_warp` takes precedence over `surroundings`."""
    if in_warp or not surroundings.system:
        return FlagshipLocation(LocationKind.IN_WARP if in_warp else LocationKind.UNCHARTED)
    if surroundings.place:
        kind = LocationKind.AT_PLACE
    elif surroundings.zone == tables.OUTER and not surroundings.in_transit:
        kind = LocationKind.AT_JUMP_POINT
    else:
        kind = LocationKind.BETWEEN_PLACES
    return FlagshipLocation(kind, surroundings.system, surroundings.zone, surroundings.place)


def get_flagship_location(game: Game) -> FlagshipLocation:
    return compute_location(game.surroundings, in_warp=get_flagship(game).in_warp)


def describe_flagship_location(game: Game) -> str:
    """Return the location as players may see it, such as "In Meridian, at Haven", or "" if it is uncharted."""
    location = get_flagship_location(game)
    if location.kind is LocationKind.IN_WARP:
        return "In the warp"
    if not (system := find_current_system(game)) or not system.revealed:
        return ""
    if location.kind is LocationKind.AT_JUMP_POINT:
        return f"In {system.name}, at the jump point"
    if (place := system.find_place(location.place_id)) and place.revealed:
        return f"In {system.name}, at {place.name}"
    zone_name = tables.load_system_tables().zones[location.zone or tables.OUTER].name
    return f"In {system.name}, {'under way ' * game.surroundings.in_transit}in the {zone_name}"


def require_realspace(game: Game) -> None:
    """Raise UserError if the flagship is in the warp."""
    if (ship := get_flagship(game)).in_warp:
        raise UserError(
            t"{ship.name} is in the warp. Finish the voyage first: {Operation.SHOW_VOYAGE} shows it, "
            t"and a GM can abort it there with the GM button."
        )


def enter_warp(game: Game) -> None:
    """Move the flagship from its system, if any, to the warp."""
    clear_ship_location(game)
    _set_in_warp(game, in_warp=True)


def leave_warp(game: Game) -> None:
    """Move the flagship from the warp to uncharted space."""
    clear_ship_location(game)
    _set_in_warp(game, in_warp=False)


def _set_in_warp(game: Game, *, in_warp: bool) -> None:
    get_flagship(game).in_warp = in_warp
    game.entities.get_singleton(Surroundings).warp_transition_count += 1


def find_current_system(game: Game) -> StarSystem | None:
    return game.entities.get(StarSystem, game.surroundings.system) if game.surroundings.system else None


def find_zone_hazard(system: StarSystem, zone: str, kind: str) -> Place | None:
    """Return the zone-wide hazard of `kind` (Solar Flares or Radiation Bursts) in `zone`, or None."""
    return next((place for place in system.places if place.kind == kind and place.zone == zone), None)


def set_ship_location(
    game: Game, system: StarSystem, zone: str, place: Place | None = None, *, in_transit: bool = False
) -> None:
    """Move the flagship to `place`, or to open space in `zone`. Raises UserError if it is in the warp."""
    require_realspace(game)
    effects, bursts = system.get_effect_ids(), find_zone_hazard(system, zone, "radiation-bursts")
    effect_rows = [
        effect for row in tables.load_system_tables().features.rows for effect in row.effects if effect.id in effects
    ]
    surroundings = game.entities.get_singleton(Surroundings)
    surroundings.swept &= surroundings.system == system.id
    surroundings.system, surroundings.zone, surroundings.place = system.id, zone, place.id if place else ""
    surroundings.in_transit = in_transit
    surroundings.modifiers = {skill: value for effect in effect_rows for skill, value in effect.modifiers.items()}
    surroundings.halves_detection = bool(bursts)
    is_cleared = place and place.kind == "dust-cloud" and get_flagship(game).has_trait(ShipTrait.CLEARS_NEBULA)
    surroundings.detection = (EXTRA_BURST_MODIFIER * (bursts.count - 1) if bursts else 0) + (
        DETECTION_MODIFIERS.get(place.kind, 0) if place and not is_cleared else 0
    )
    surroundings.morale_loss, surroundings.corruption_gain = int("low-spirits" in effects), int("corrupting" in effects)
    surroundings.doubles_insanity, surroundings.fickle_fate = "maddening" in effects, "fickle-fate" in effects


def clear_ship_location(game: Game) -> None:
    """Record that the ship is in no system."""
    if (surroundings := game.surroundings).system:
        game.entities.add(Surroundings(id=surroundings.id, warp_transition_count=surroundings.warp_transition_count))


def refresh_surroundings(game: Game, system: StarSystem, *, deleted: bool = False) -> None:
    """Recompute the ship's surroundings after `system` is edited or deleted, if the ship is in it."""
    surroundings = game.surroundings
    if surroundings.system == system.id:
        place = system.find_place(surroundings.place)
        if deleted or get_flagship(game).in_warp:
            clear_ship_location(game)
        else:
            zone = place.zone if place else surroundings.zone
            set_ship_location(game, system, zone, place, in_transit=surroundings.in_transit)
