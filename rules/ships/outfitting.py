"""Component modes, and the purchase of torpedoes, squadrons and shells in port."""

from typing import NamedTuple

from rules.errors import UserError
from rules.flows import Effect
from rules.game import Game
from rules.ships import installation, validation
from rules.ships.acquisition import build_acquisition_modifiers
from rules.ships.component_effects import ComponentEffect
from rules.ships.components import Component
from rules.ships.gauge_effects import change_gauge, log_ship_note
from rules.ships.models import GAUGES, Ship, get_flagship
from rules.ships.ordnance import Squadron, TorpedoStock, list_faction_craft, load_ordnance_tables
from rules.ships.port import build_port_stay, validate_service_order
from rules.ships.shipyard_state import build_purchase_test
from rules.ships.tables import ComponentKind
from rules.skills import Modifier


class OrdnanceOffer(NamedTuple):
    label: str
    modifiers: list[Modifier]


def set_component_mode(game: Game, ship: Ship, number: int, mode_number: int) -> None:
    """Switch component `number` to `mode_number` at a user's request."""
    component = installation.require_component(ship, number)
    if mode_number not in get_selectable_modes(component):
        raise UserError(f"{component.name} cannot have that setting now.")
    if not mode_number and component.mode and ship.flagship:  # only the flagship's timed modes expire
        mode_number = component.mode.next_mode_number
    trial_ship = ship.model_copy(deep=True)
    installation.require_component(trial_ship, number).mode_number = mode_number
    if (power := validation.get_available_power(trial_ship)) < min(0, validation.get_available_power(ship)):
        raise UserError(f"With that setting, the ship would be {-power} Power short.")
    for gauge in ("hull_integrity", "population", "morale"):
        loss = ship.get_gauge_maximum(gauge) - trial_ship.get_gauge_maximum(gauge)
        if loss > 0 and loss >= getattr(ship, gauge):
            raise UserError(f"That setting would take {GAUGES[gauge][0]} to 0.")
    apply_component_mode(game, ship, component, mode_number)


def get_selectable_modes(component: Component) -> dict[int, str]:
    """Return the names of the modes that users can switch `component` to, by mode number."""
    names = {number: mode.name for number, mode in enumerate(component.type.modes, 1) if not mode.days}
    return {0: "Off", **names} if names and not (component.mode and component.mode.days) else {}


def apply_component_mode(game: Game, ship: Ship, component: Component, mode_number: int) -> None:
    """Set `mode_number` without validation. Gauges follow their maximums, so switching refills nothing."""
    previous_maximums = {gauge: ship.get_gauge_maximum(gauge) for gauge in GAUGES}
    component.mode_number = mode_number
    component.mode_end_day = game.calendar.day + component.mode.days if component.mode else 0
    log_ship_note(game, ship, f"{component.name}: {component.mode.name if component.mode else 'off'}")
    for gauge, previous_maximum in previous_maximums.items():
        value, maximum = getattr(ship, gauge), ship.get_gauge_maximum(gauge)
        change = value * maximum // previous_maximum - value if gauge == "stores_days" else maximum - previous_maximum
        if change:
            change_gauge(game, ship, gauge, change)


def expire_component_modes(game: Game, days: int) -> list[Effect]:
    """Calendar handler that ends each timed mode of the flagship whose `mode_end_day` has come."""
    ship = get_flagship(game)
    for component in ship.components:
        if component.mode and component.mode.days and component.mode_end_day <= game.calendar.day:
            apply_component_mode(game, ship, component, 0)
    return []


def get_ordnance_offers(component: Component) -> dict[str, OrdnanceOffer]:
    """Return what a port sells for `component`, keyed by "warhead.guidance", craft id or "shells"."""
    tables = load_ordnance_tables()
    if component.kind is ComponentKind.LANDING_BAY:
        return {
            entry.id: OrdnanceOffer(
                f"{entry.name} {entry.role.replace('_', ' ')} squadrons", build_acquisition_modifiers("rare")
            )
            for entry in list_faction_craft()
        }
    if component.kind is ComponentKind.NOVA_CANNON:
        return {"shells": OrdnanceOffer("Nova cannon shells", build_acquisition_modifiers("very_rare"))}
    return {
        f"{warhead.id}.{guidance.id}": OrdnanceOffer(
            f"{TorpedoStock(warhead=warhead.id, guidance=guidance.id, count=0).label} torpedoes",
            build_acquisition_modifiers(warhead.availability)
            + [Modifier(guidance.name, guidance.acquisition_modifier)]
            * bool(guidance.acquisition_modifier and not warhead.guidance),
        )
        for warhead in tables.warheads.rows
        for guidance in tables.guidances.rows
        if warhead.guidance in ("", guidance.id)
    }


class LoadOrdnance(ComponentEffect):
    """Effect that fills a launcher's free capacity with `offer`. Squadrons of that craft regain their losses."""

    do: str = "ship.load_ordnance"

    offer: str

    def apply_to_component(self, game: Game, ship: Ship, component: Component) -> None:
        if not (offer := get_ordnance_offers(component).get(self.offer)):
            return
        count = component.free_capacity
        if component.kind is ComponentKind.LANDING_BAY:
            others = [squadron for squadron in component.squadrons if squadron.craft != self.offer]
            squadron_count = len(component.squadrons) - len(others) + count
            component.squadrons = others + [Squadron(craft=self.offer) for _ in range(squadron_count)]
        elif component.kind is ComponentKind.NOVA_CANNON:
            component.shells += count
        elif count:
            warhead, guidance = self.offer.split(".")
            component.add_torpedoes(TorpedoStock(warhead=warhead, guidance=guidance, count=count))
        log_ship_note(game, ship, f"{component.name} is refilled. {offer.label} added: {count}")


def order_rearming(game: Game, ship: Ship, number: int, offer_id: str) -> list[Effect]:
    """Return the Acquisition Test that fills launcher `number` with `offer_id`."""
    validate_service_order(game, ship)
    component = installation.require_component(ship, number)
    if not (offer := get_ordnance_offers(component).get(offer_id)) or not component.type.launcher:
        raise UserError(f"{component.name} cannot hold that.")
    has_losses = any(squadron.losses and squadron.craft == offer_id for squadron in component.squadrons)
    if not (component.free_capacity or has_losses):
        raise UserError(f"{component.name} is full. Unload it first to change what it holds.")
    passed = [*build_port_stay(ship, 1, "rearming"), LoadOrdnance(ship=ship.id, component=number, offer=offer_id)]
    return [build_purchase_test(game, offer_id, offer.label, offer.modifiers, passed)]


def unload_launcher(game: Game, ship: Ship, number: int) -> None:
    validate_service_order(game, ship)
    component = installation.require_component(ship, number)
    component.unload_ordnance()
    log_ship_note(game, ship, f"{component.name} is unloaded")


class RestockCharges(ComponentEffect):
    do: str = "ship.restock"

    def apply_to_component(self, game: Game, ship: Ship, component: Component) -> None:
        component.spent_charges = 0
        log_ship_note(game, ship, f"{component.name} is restocked")


def order_restocking(game: Game, ship: Ship, number: int) -> list[Effect]:
    """Return the Acquisition Test that restores the charges of component `number`."""
    validate_service_order(game, ship)
    component = installation.require_component(ship, number)
    if not component.spent_charges:
        raise UserError(f"{component.name} is full.")
    passed = [*build_port_stay(ship, 1, "restocking"), RestockCharges(ship=ship.id, component=number)]
    label, modifiers = f"supplies for the {component.name}", build_acquisition_modifiers("rare")
    return [build_purchase_test(game, f"restock.{component.base}", label, modifiers, passed)]
