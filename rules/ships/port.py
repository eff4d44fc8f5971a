"""Port visits: preconditions for port services, elapsed days and resupply."""

from collections.abc import Iterator

from rules.crew import Role
from rules.dice import DiceAmount
from rules.effects import AdvanceDays
from rules.errors import UserError
from rules.flows import Effect, Flow
from rules.game import Game
from rules.operations import Operation
from rules.ships.fleet import require_not_in_battle
from rules.ships.gauge_effects import ChangeCrewPopulation, ShipEffect, change_gauge
from rules.ships.models import GAUGES, Ship, ShipGauge
from rules.ships.stats import ShipTrait


def require_serviceable(ship: Ship) -> None:
    require_not_in_battle(ship)
    if ship.npc:
        raise UserError(t"Only the dynasty's ships can use a port. Change an NPC ship with {Operation.ADJUST_SHIP}.")
    if ship.fate:
        raise UserError(t"{ship.name} is lost. A GM can bring it back with {Operation.ADJUST_SHIP}.")


def require_out_of_warp(game: Game, ship: Ship) -> None:
    if ship.in_warp and not game.is_gm:
        raise UserError(
            t"{ship.name} is on a voyage, far from any port. Finish it ({Operation.SHOW_VOYAGE}), or ask a GM."
        )


def validate_service_order(game: Game, ship: Ship, gauge: ShipGauge | None = None, *, anywhere: bool = False) -> None:
    game.require_role(Role.CAPTAIN)
    require_serviceable(ship)
    if not anywhere:
        require_out_of_warp(game, ship)
    if gauge and not get_gauge_deficit(ship, gauge):
        raise UserError(f"{ship.name} already has its maximum {GAUGES[gauge][0]}.")


def get_gauge_deficit(ship: Ship, gauge: ShipGauge) -> int:
    current_value: int = getattr(ship, gauge)
    return ship.get_gauge_maximum(gauge) - current_value


class StayInPort(ShipEffect):
    """Effect that spends `days` in port without consuming stores. The DESERTION trait costs crew."""

    do: str = "ship.port_call"

    days: DiceAmount
    why: str

    def apply_to_ship(self, game: Game, flow: Flow, ship: Ship) -> Iterator[Effect]:
        has_desertion, ship.docked = ship.has_trait(ShipTrait.DESERTION) and not ship.docked, True
        if has_desertion:
            yield ChangeCrewPopulation(ship=ship.id, lose="1d5", exact=True, why="desertion")
        if self.days:
            yield AdvanceDays(days=self.days, why=self.why, supplied=True)


def build_port_stay(ship: Ship, days: DiceAmount, reason: str) -> list[Effect]:
    return [StayInPort(ship=ship.id, days=days, why=reason)]


class RefillGauge(ShipEffect):
    do: str = "ship.refill"

    gauge: ShipGauge
    why: str = ""

    def apply_to_ship(self, game: Game, flow: Flow, ship: Ship) -> None:
        change_gauge(game, ship, self.gauge, get_gauge_deficit(ship, self.gauge), reason=self.why)


def order_resupply(game: Game, ship: Ship) -> list[Effect]:
    validate_service_order(game, ship, "stores_days")
    return [*build_port_stay(ship, 1, "resupply"), RefillGauge(ship=ship.id, gauge="stores_days", why="resupply")]
