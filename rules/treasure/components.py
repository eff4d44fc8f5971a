"""Base values of ship component treasure, taken from the shipyard's component catalogue."""

from dataclasses import dataclass
from functools import cache

from rules.books import BookSet
from rules.dice import Dice
from rules.ships.components import Component
from rules.ships.stats import ShipBonus, ShipTrait
from rules.ships.tables import ComponentKind, ComponentType, HullClass, list_enabled_components, load_component_table


@dataclass(frozen=True, slots=True)
class ComponentStats:
    """A component's stats on one hull class. `power` is consumed and `output` is generated."""

    power: int
    output: int
    space: int
    strength: int | None = None
    damage: str | None = None
    crit: int | None = None
    range: int | None = None
    morale: int = 0
    bonuses: tuple[ShipBonus, ...] = ()  # only those added to the bonuses of its type
    traits: tuple[ShipTrait, ...] = ()


@dataclass(frozen=True, slots=True)
class BaseComponent:
    """A component before treasure modifiers are applied."""

    name: str
    summary: str
    fitting: ComponentStats
    tags: frozenset[str]


def pick_component_id(dice: Dice, kind: ComponentKind, hull: HullClass | None, books: BookSet) -> str:
    return dice.pick_one(_list_candidate_ids(kind, hull, books))


@cache
def _list_candidate_ids(kind: ComponentKind, hull: HullClass | None, books: BookSet) -> list[str]:
    """Return the standard-origin component ids of `kind`; the treasure's origin is rolled separately."""
    rows = [
        row for row in list_enabled_components(books) if row.kind is kind and row.origin == "standard" and row.for_sale
    ]
    # Treasure modifies a weapon's damage, so a weapon without damage cannot be its base.
    rows = [row for row in rows if not row.needs_slot or (row.weapon and row.weapon.damage and row.weapon.crit)]
    return [row.id for row in [row for row in rows if hull and row.find_size(hull)] or rows]


def get_component_name(type_id: str) -> str:
    return load_component_table()[type_id].name


@cache
def get_catalogue_base(type_id: str, hull: HullClass | None) -> BaseComponent:
    return build_base_component(Component(base=type_id), hull)


def build_base_component(component: Component, hull: HullClass | None) -> BaseComponent:
    """Return the base values of `component` on `hull`, or on its smallest hull class if `hull` is None."""
    size, weapon = component.get_size(hull or _get_smallest_hull_class(component.type)), component.weapon
    weapon_stats = (
        (weapon.strength, str(weapon.damage), weapon.crit, weapon.range) if weapon else (None, None, None, None)
    )
    tags = {component.kind.value, *component.traits, *["weapon"] * bool(weapon)}
    stats = ComponentStats(size.power, size.generates, size.space, *weapon_stats)
    return BaseComponent(component.name, component.type.summary, stats, frozenset(tags))


def _get_smallest_hull_class(component: ComponentType) -> HullClass:
    return next(iter(component.sizes[0].classes), HullClass.TRANSPORT)
