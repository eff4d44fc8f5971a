"""The uses of the flagship's components outside a battle, such as mining a gas cloud."""

from collections.abc import Iterator
from functools import cache

from rules.crew import Role
from rules.decisions import SkillCheck
from rules.errors import UserError
from rules.flows import Effect, Effects, Flow
from rules.game import Game
from rules.health.mortality import mark_crew_dying
from rules.log_events import HeadlineEvent
from rules.ships.component_effects import roll_ward
from rules.ships.components import Component
from rules.ships.gauge_effects import ChangeHullIntegrity, ShipEffect
from rules.ships.installation import require_component
from rules.ships.models import Ship
from rules.ships.outfitting import apply_component_mode
from rules.ships.port import require_out_of_warp, require_serviceable
from rules.stations import Station, find_officer
from rules.tables import Catalogue, CatalogueRow, load_table

REFINERY_DESTRUCTION_DEGREES = 5
EMERGENCY_FIELD_MIN_ROLL = 3


class ComponentActionEntry(CatalogueRow):
    component: str  # id of the ComponentType
    effects: Effects
    works_in_warp: bool = False
    station: Station | None = None  # if it is filled, its officer takes the tests


@cache
def load_action_table() -> Catalogue[ComponentActionEntry]:
    return load_table(__package__, "component_actions", Catalogue[ComponentActionEntry])


def list_actions(ship: Ship, component: Component) -> list[ComponentActionEntry]:
    """Return the actions of `component`. Only the flagship has any, since their effects apply to it."""
    return [row for row in load_action_table().rows if row.component == component.base] if ship.flagship else []


def order_component_action(game: Game, ship: Ship, number: int, action_id: str) -> Effects:
    game.require_role(Role.CAPTAIN)
    require_serviceable(ship)
    component = require_component(ship, number)
    if not (action := next((row for row in list_actions(ship, component) if row.id == action_id), None)):
        raise UserError(f"{component.name} cannot do that.")
    if not component.is_working:
        raise UserError(f"{component.name} is not working. Repair it first.")
    if not action.works_in_warp:
        require_out_of_warp(game, ship)
    officer = find_officer(game, action.station) if action.station else None
    taker_ids = [officer.id] if officer and officer.can_act else []
    return [
        effect.model_copy(update={"only": taker_ids} if isinstance(effect, SkillCheck) else {}, deep=True)
        for effect in action.effects
    ]


def find_working_component(ship: Ship, type_id: str) -> Component | None:
    return next((other for other in ship.components if other.base == type_id and other.is_working), None)


class ResolveFailedScoop(ShipEffect):
    do: str = "ship.scoop_failed"

    def apply_to_ship(self, game: Game, flow: Flow, ship: Ship) -> Iterator[Effect]:
        if flow.degrees:
            yield ChangeHullIntegrity(ship=self.ship, lose=f"{flow.degrees}d5", why="the gas giant's atmosphere")


class ResolveFailedRefining(ShipEffect):
    do: str = "ship.refining_failed"

    def apply_to_ship(self, game: Game, flow: Flow, ship: Ship) -> None:
        if flow.degrees < REFINERY_DESTRUCTION_DEGREES:
            game.log_note("The ship pulls away from the star with no plasma")
            return
        ship.fate, ship.hull_integrity, ship.population = "destroyed", 0, 0
        game.log_events(HeadlineEvent(title=f"{ship.name} falls into the star", summary="The ship is destroyed."))
        mark_crew_dying(game)


class FuelRefinery(ShipEffect):
    do: str = "ship.fuel_refinery"

    def apply_to_ship(self, game: Game, flow: Flow, ship: Ship) -> None:
        if refinery := find_working_component(ship, "plasma_refinery"):
            apply_component_mode(game, ship, refinery, 1)


class RollEmergencyField(ShipEffect):
    do: str = "ship.emergency_field"

    def apply_to_ship(self, game: Game, flow: Flow, ship: Ship) -> None:
        has_started = roll_ward(game, ship, "Emergency Field", EMERGENCY_FIELD_MIN_ROLL)
        game.log_note("The Geller field starts itself" if has_started else "The Geller field does not start")
