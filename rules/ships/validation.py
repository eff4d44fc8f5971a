"""Validation of a ship's components, weapon slots, Power, Space and Ship Points."""

from collections import Counter
from collections.abc import Iterator

from rules.ships.components import Component
from rules.ships.models import Ship
from rules.ships.stats import ShipStat, ShipTrait
from rules.ships.tables import (
    ESSENTIAL_KINDS,
    WEAPON_KINDS,
    ComponentKind,
    ComponentType,
    HullClass,
    WeaponSlot,
    load_crew_quality_table,
)

MAX_COMPONENTS = 40
BUILT_IN_HOLD_ID = "main_hold"
_OPTIONAL_STATION_KINDS = (ComponentKind.WARP_ENGINE, ComponentKind.GELLER_FIELD)


def list_missing_essentials(ship: Ship) -> list[ComponentKind]:
    installed_kinds = {component.kind for component in ship.components}
    optional_kinds = _OPTIONAL_STATION_KINDS if ship.hull.hull_class is HullClass.STATION else ()
    return [kind for kind in ESSENTIAL_KINDS if kind not in installed_kinds and kind not in optional_kinds]


def list_free_slots(ship: Ship) -> list[WeaponSlot]:
    occupied_slots = Counter(weapon.slot for weapon in ship.mounted_components if weapon.slot)
    return list((Counter(ship.hull.slots) - occupied_slots).elements())


def _has_installed_trait(ship: Ship, trait: ShipTrait) -> bool:
    return any(trait in component.traits for component in ship.components)


def find_built_in_hold(ship: Ship) -> Component | None:
    return next((other for other in ship.components if other.built_in and other.base == BUILT_IN_HOLD_ID), None)


def get_hull_error(ship: Ship, part: ComponentType) -> str | None:
    """Return why the hull of `ship` never accepts `part`, or None."""
    hull = ship.hull
    if hull.space < part.min_hull_space:
        return f"{part.name} needs a hull with at least {part.min_hull_space} Space."
    if not part.fits_hull(hull):
        return f"{part.name} does not fit a {hull.hull_class.label}."
    if ShipTrait.NO_ARMOUR_COMPONENTS in hull.traits and any(bonus.stat is ShipStat.ARMOUR for bonus in part.bonuses):
        return f"{part.name} adds Armour, which this hull does not allow."
    return None


def get_slot_error(ship: Ship, weapon: ComponentType, slot: WeaponSlot) -> str | None:
    """Return why `weapon` cannot use a slot of type `slot`, or None. Ignores whether one is free."""
    hull_class = ship.hull.hull_class
    if weapon.slots and slot not in weapon.slots:
        return f"{weapon.name} needs a {' or '.join(weapon.slots)} slot."
    is_prow_only = (
        hull_class is not HullClass.GRAND_CRUISER
        if ShipTrait.HEAVY_LANCE in weapon.traits
        else weapon.kind is ComponentKind.LANCE and not hull_class.is_large
    )
    is_exempt = ShipTrait.LIGHT_LANCE in weapon.traits and slot in (WeaponSlot.DORSAL, WeaponSlot.KEEL)
    if is_prow_only and not is_exempt and slot is not WeaponSlot.PROW:
        return f"{weapon.name} needs a prow slot on a {hull_class.label}."
    if weapon.is_broadside and _has_installed_trait(ship, ShipTrait.NO_BROADSIDES):
        return f"Spacedock piers leave no room for {weapon.name}."
    if (
        slot is WeaponSlot.PROW
        and weapon.kind in WEAPON_KINDS
        and _has_installed_trait(ship, ShipTrait.NO_PROW_WEAPONS)
    ):
        return f"An armoured prow leaves no room for {weapon.name}."
    return None


def list_compatible_slots(ship: Ship, weapon: ComponentType) -> list[WeaponSlot]:
    """Return the distinct free slots that accept `weapon`."""
    return [slot for slot in dict.fromkeys(list_free_slots(ship)) if not get_slot_error(ship, weapon, slot)]


def get_installation_error(ship: Ship, part: ComponentType, slot: WeaponSlot | None = None) -> str | None:
    """Return why `part` cannot be installed in `ship`, or None. Ignores Power and Space.

    An essential component replaces the installed one of its kind.
    """
    if error := get_hull_error(ship, part):
        return error
    if part.kind in ESSENTIAL_KINDS:
        return None
    if len(ship.components) + len(list_missing_essentials(ship)) >= MAX_COMPONENTS:
        return f"A ship holds at most {MAX_COMPONENTS} components."
    if part.once and any(component.base == part.id for component in ship.components):
        return f"A ship can have only one {part.name}."
    if ShipTrait.NO_PROW_WEAPONS in part.traits and any(weapon.slot is WeaponSlot.PROW for weapon in ship.weapons):
        return f"{part.name} cannot go on while there is a weapon in the prow."
    if ShipTrait.NO_BROADSIDES in part.traits and any(weapon.type.is_broadside for weapon in ship.weapons):
        return f"{part.name} cannot go on while the ship has a broadside."
    if ShipTrait.REPLACES_HOLD in part.traits and not find_built_in_hold(ship):
        return f"{part.name} replaces a built-in hold, and this ship has none."
    if (
        part.needs_slot
        and ship.hull.slots
        and all(get_slot_error(ship, part, hull_slot) for hull_slot in ship.hull.slots)
    ):
        return f"{get_slot_error(ship, part, ship.hull.slots[0])} This ship has no slot that takes it."
    if part.needs_slot and slot:
        return get_slot_error(ship, part, slot) if slot in list_free_slots(ship) else f"No {slot} slot is free."
    if part.needs_slot and not list_compatible_slots(ship, part):
        available_slots = list_free_slots(ship)
        return get_slot_error(ship, part, available_slots[0]) if available_slots else "Every weapon slot is taken."
    return None


def get_crew_cost(rating: int) -> int:
    """Return the Ship Point cost of the cheapest crew with at least `rating`, or else of the best one."""
    prices = [(row.rating, row.points) for row in load_crew_quality_table().rows if row.points is not None]
    return next((points for quality, points in prices if quality >= rating), prices[-1][1])


def get_ship_point_cost(ship: Ship) -> int:
    component_cost = sum(component.points for component in ship.components if not component.built_in)
    return ship.hull.points + component_cost + get_crew_cost(ship.crew_rating)


def get_available_power(ship: Ship) -> int:
    return ship.get_stat(ShipStat.POWER) - ship.power_used


def get_available_space(ship: Ship) -> int:
    return ship.get_stat(ShipStat.SPACE) - ship.space_used


def list_budget_errors(ship: Ship, points: int | None = None) -> list[str]:
    """Return a message for each exceeded budget: Power, Space and `points`. A GM may override these."""
    budgets = [
        ("Power", ship.power_used, ship.get_stat(ShipStat.POWER)),
        ("Space", ship.space_used, ship.get_stat(ShipStat.SPACE)),
    ]
    if points is not None:
        budgets.append(("Ship Points", get_ship_point_cost(ship), points))
    return [
        f"{name}: {used} needed, {limit} available, so {used - limit} over."
        for name, used, limit in budgets
        if used > limit
    ]


def iter_structure_errors(ship: Ship) -> Iterator[str]:
    """Yield a message for each missing, duplicate, incompatible or wrongly mounted component."""
    hull = ship.hull
    if missing := list_missing_essentials(ship):
        yield f"Essential components missing: {', '.join(kind.label for kind in missing)}."
    for kind, count in Counter(component.kind for component in ship.components).items():
        if kind in ESSENTIAL_KINDS and count > 1:
            yield f"A ship takes one {kind.label}, and this has {count}."
    for name, count in Counter(
        installed_component.type.name for installed_component in ship.components if installed_component.type.once
    ).items():
        if count > 1:
            yield f"A ship can have only one {name}, and this has {count}."
    for component in ship.components:
        if not component.built_in and (error := get_hull_error(ship, component.type)):
            yield error
    for weapon in ship.mounted_components:
        if error := get_slot_error(ship, weapon.type, weapon.slot) if weapon.slot else f"{weapon.name} has no slot.":
            yield error
    for slot, count in Counter(weapon.slot for weapon in ship.mounted_components if weapon.slot).items():
        if count > hull.slots.count(slot):
            yield f"Weapons in {slot} slots: {count}, but the hull has {hull.slots.count(slot)}."


def get_granted_origin(ship: Ship) -> str | None:
    """Return the origin of the one non-standard component that the ship's history grants, or None."""
    return next((complication.grants for complication in ship.complications if complication.grants), None)


def list_nonstandard_components(ship: Ship) -> list[ComponentType]:
    return [component.type for component in ship.components if component.type.origin != "standard"]


def iter_origin_errors(ship: Ship) -> Iterator[str]:
    """Yield a message wherever a new ship's archeotech or xenotech conflicts with its Past History.

    Refits are exempt from this rule.
    """
    allowed_origin, nonstandard_parts = get_granted_origin(ship), list_nonstandard_components(ship)
    for part in nonstandard_parts:
        if part.origin != allowed_origin:
            yield f"{part.name} is {part.origin}, which this Past History does not allow."
    count = sum(part.origin == allowed_origin for part in nonstandard_parts)
    if allowed_origin and count != 1:
        yield f"This Past History takes exactly one {allowed_origin} component, and the ship has {count or 'none'}."


def list_validation_errors(ship: Ship, points: int | None = None) -> list[str]:
    """Return all validation errors of `ship`. Pass `points` to validate it as a new design."""
    return [
        *iter_structure_errors(ship),
        *(iter_origin_errors(ship) if points is not None else ()),
        *list_budget_errors(ship, points),
    ]
