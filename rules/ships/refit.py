"""Component installation and removal in port."""

from typing import NamedTuple

from rules.crew import Role
from rules.dice import DiceAmount
from rules.errors import UserError
from rules.flows import Effect
from rules.game import Game
from rules.ships import installation, validation
from rules.ships.component_effects import BELOVED_MORALE_LOSS
from rules.ships.components import Component, ComponentCondition
from rules.ships.gauge_effects import ChangeMorale, log_ship_note
from rules.ships.maximums import track_gauge_maximums
from rules.ships.models import Ship
from rules.ships.port import build_port_stay, require_out_of_warp, require_serviceable
from rules.ships.stats import ShipTrait
from rules.ships.tables import ESSENTIAL_KINDS, WeaponSlot

REFIT_DAYS = "1d5"
# (gain, loss) by craftsmanship grade
_FITTING_MORALE_CHANGES: dict[str, tuple[DiceAmount, DiceAmount]] = {
    "poor": (0, "1d5"),
    "good": (1, 0),
    "best": ("1d5", 0),
}


class RefitResult(NamedTuple):
    effects: list[Effect]  # for the caller to run; includes the elapsed days
    removed: Component | None  # for the caller to store in the hold


def get_refit_error(ship: Ship, component: Component, slot: WeaponSlot | None = None, replacing: int = 0) -> str | None:
    """Return why `component` cannot be installed, or None. `replacing` is a weapon number to remove first.

    A ship that already exceeds its Power or Space may not exceed it further.
    """
    trial_ship = ship.model_copy(
        update={"components": [other for other in ship.components if other.number != replacing]}
    )
    if error := validation.get_installation_error(trial_ship, component.type, slot):
        return error
    installation.install_component(trial_ship, component.model_copy(), slot)
    for name, get_available in ("Power", validation.get_available_power), ("Space", validation.get_available_space):
        if (available := get_available(trial_ship)) < 0 and available < get_available(ship):
            return f"With {component.name}, the ship would be {-available} {name} short. Remove something else first."
    return None


def list_replaceable_weapons(ship: Ship, component: Component) -> list[Component]:
    """Return the weapons that `component` could replace; empty if it fits without replacing one."""
    if not component.type.needs_slot or not get_refit_error(ship, component):
        return []
    return [
        weapon
        for weapon in ship.mounted_components
        if not (weapon.built_in or get_refit_error(ship, component, weapon.slot, weapon.number))
    ]


def validate_refit(game: Game, ship: Ship, component: Component, slot: WeaponSlot | None, replacing: int = 0) -> None:
    game.require_role(Role.CAPTAIN)
    require_serviceable(ship)
    require_out_of_warp(game, ship)
    if reason := get_refit_error(ship, component, slot, replacing):
        raise UserError(reason)


def install_owned_component(
    game: Game, ship: Ship, component: Component, slot: WeaponSlot | None = None, replacing: int = 0
) -> RefitResult:
    """Validate and apply a refit with a component that the dynasty already owns."""
    validate_refit(game, ship, component, slot, replacing)
    return install_refit_component(game, ship, component, slot, replacing)


def install_refit_component(
    game: Game, ship: Ship, component: Component, slot: WeaponSlot | None, replacing: int = 0
) -> RefitResult:
    with track_gauge_maximums(game, ship):
        removed_weapon = installation.uninstall_component(ship, replacing) if ship.find_component(replacing) else None
        replaced = installation.install_component(ship, component, slot) or removed_weapon
        log_ship_note(game, ship, f"Installed: {component.name}")
    component.unload_ordnance()  # otherwise removing and refitting a launcher would rearm it without a test
    result = _build_refit_result(game, ship, replaced, REFIT_DAYS)
    if morale_change := _FITTING_MORALE_CHANGES.get(component.quality.grade):
        result.effects.append(
            ChangeMorale(ship=ship.id, gain=morale_change[0], lose=morale_change[1], why="craftsmanship")
        )
    return result


def remove_component_in_port(game: Game, ship: Ship, number: int) -> RefitResult:
    game.require_role(Role.CAPTAIN)
    require_serviceable(ship)
    require_out_of_warp(game, ship)
    component = installation.require_component(ship, number)
    if component.kind in ESSENTIAL_KINDS:
        raise UserError(f"A ship must always have its {component.kind.label}. Install another to replace it.")
    with track_gauge_maximums(game, ship):
        installation.uninstall_component(ship, number)
    return _build_refit_result(game, ship, component, 0 if ShipTrait.MODULAR in component.traits else REFIT_DAYS)


def _build_refit_result(game: Game, ship: Ship, removed: Component | None, days: DiceAmount) -> RefitResult:
    effects = build_port_stay(ship, days, "refit")
    if removed:
        log_ship_note(game, ship, f"Removed: {removed.name}")
        if ShipTrait.BELOVED in removed.traits and ComponentCondition.DESTROYED not in removed.conditions:
            effects.append(ChangeMorale(ship=ship.id, lose=BELOVED_MORALE_LOSS, why=f"{removed.name} is gone"))
    return RefitResult(effects, removed)
