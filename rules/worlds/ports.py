"""The modifier to Acquisition Tests for items at a port: set by a GM, or derived from its known inhabitants."""

from rules.crew import Role
from rules.errors import UserError
from rules.game import Game
from rules.skills import Modifier
from rules.treasure.market import MAX_PORT_COUNT, Market
from rules.worlds import tables
from rules.worlds.repository import PlaceLocation, resolve_ref

# House rule
_MODIFIERS_BY_DEVELOPMENT = {
    "voidfarers": 10, "advanced-industry": 0, "colony": -10, "orbital-habitation": -10, "basic-industry": -20,
    "pre-industrial": -30, "primitive-clans": -40, "exodites": -40,
}  # fmt: skip
_XENOS_MODIFIER = -20


def get_port_modifier(game: Game, location: PlaceLocation | None = None) -> Modifier:
    """Return the modifier at `location`, or at the flagship's location if it is None. Its reason is public."""
    market, ref = game.entities.get_singleton(Market), _get_port_ref(game, location)
    if ref in market.port_modifiers:
        return Modifier("this port", market.port_modifiers[ref])
    if not ref and market.uncharted_transition_count == game.surroundings.warp_transition_count:
        return Modifier("this port", market.uncharted_modifier)
    location = location or resolve_ref(game, game.surroundings.location_ref)
    inhabitants = location.place.inhabitants if location else None
    if not (inhabitants and inhabitants.revealed):
        return Modifier("no known port (assumed)", 0)
    is_xenos = inhabitants.species != "humans"
    development_name = tables.load_inhabitant_tables().developments[inhabitants.development].name
    return Modifier(
        f"{'xenos ' * is_xenos}{development_name} port (assumed)",
        _MODIFIERS_BY_DEVELOPMENT[inhabitants.development] + _XENOS_MODIFIER * is_xenos,
    )


def set_port_modifier(game: Game, value: int | None, location: PlaceLocation | None = None) -> None:
    """Set the modifier at `location`, or at the flagship's location. A `value` of None restores the default."""
    game.require_role(Role.GM)
    market, ref = game.entities.get_singleton(Market), _get_port_ref(game, location)
    if not ref:
        market.uncharted_transition_count = None if value is None else game.surroundings.warp_transition_count
        market.uncharted_modifier = value or 0
    elif value is None:
        market.port_modifiers.pop(ref, None)
    elif ref in market.port_modifiers or len(market.port_modifiers) < MAX_PORT_COUNT:
        market.port_modifiers[ref] = value
    else:
        raise UserError(f"At most {MAX_PORT_COUNT} ports can have a modifier of their own. Reset another one first.")
    port_name = location.place.name if location else "this port"
    change_text = "is back to its default" if value is None else f"is now {value:+}"
    game.log_note(f"The Acquisition modifier of {port_name} {change_text}", secret=location is not None)


def _get_port_ref(game: Game, location: PlaceLocation | None) -> str:
    if location:
        return location.ref
    return game.surroundings.location_ref if game.surroundings.place else game.surroundings.system
