"""Component installation and removal, shared by drafts, refits and GM adjustments."""

from rules.books import BookSet
from rules.errors import UserError
from rules.ships import validation
from rules.ships.components import Component
from rules.ships.craftsmanship import CRAFTSMANSHIP_BOOK
from rules.ships.models import Ship, create_empty_ship
from rules.ships.stats import ShipTrait
from rules.ships.tables import ESSENTIAL_KINDS, ComponentKind, HullType, WeaponSlot


def find_replaced_essential(ship: Ship, kind: ComponentKind) -> Component | None:
    """Return the installed essential component that a new one of `kind` would replace, or None."""
    return next(
        (component for component in ship.components if component.kind is kind and kind in ESSENTIAL_KINDS), None
    )


def install_component(ship: Ship, component: Component, slot: WeaponSlot | None = None) -> Component | None:
    """Install `component` and return the essential one it replaces. Raises UserError if not allowed."""
    part = component.type
    if error := validation.get_installation_error(ship, part, slot):
        raise UserError(error)
    if replaced := find_replaced_essential(ship, part.kind):
        ship.components.remove(replaced)
    component.slot = None
    if ShipTrait.REPLACES_HOLD in part.traits and (hold := validation.find_built_in_hold(ship)):
        ship.components.remove(hold)
    ship.add_component(
        component, (slot or validation.list_compatible_slots(ship, part)[0]) if part.needs_slot else None
    )
    return replaced


def require_component(ship: Ship, number: int) -> Component:
    if (component := ship.find_component(number)) is None:
        raise UserError(f"That component is no longer aboard {ship.name}.")
    return component


def uninstall_component(ship: Ship, number: int) -> Component:
    component = require_component(ship, number)
    if component.built_in:
        raise UserError(f"{component.name} is part of the hull, and cannot come out.")
    ship.components.remove(component)
    component.slot, component.mode_number = None, 0
    if ShipTrait.REPLACES_HOLD in component.traits:
        ship.add_component(Component(base=validation.BUILT_IN_HOLD_ID, built_in=True))
    return component


def change_hull(ship: Ship, hull: HullType) -> list[Component]:
    """Replace the hull of `ship` with `hull`, and return the components that do not fit it."""
    transferable = [installed_component for installed_component in ship.components if not installed_component.built_in]
    removed_components = []
    empty_ship = create_empty_ship(ship.name, hull)
    ship.hull_id, ship.custom_hull, ship.components = empty_ship.hull_id, empty_ship.custom_hull, []
    ship.history = hull.history or ship.history
    ship.add_built_in_components()
    for component in transferable:
        slot = None if validation.get_installation_error(ship, component.type, component.slot) else component.slot
        if validation.get_installation_error(ship, component.type, slot):
            removed_components.append(component)
        else:
            install_component(ship, component, slot)
    return removed_components


def set_craftsmanship(component: Component, variant_index: int, books: BookSet) -> None:
    """Give `component` the craftsmanship at `variant_index` in its variants. Index 0 is Common."""
    variants = component.list_craftsmanship_variants()
    if variant_index and CRAFTSMANSHIP_BOOK not in books:
        raise UserError(f"Craftsmanship needs {CRAFTSMANSHIP_BOOK.label}, which is switched off.")
    if not 0 <= variant_index < len(variants):
        raise UserError(f"{component.name} cannot have that craftsmanship.")
    component.craftsmanship = variants[variant_index].id
