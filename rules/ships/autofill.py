"""Random completion of a ship design within its Power, Space and Ship Point budgets."""

from collections.abc import Collection, Iterable
from functools import cache
from typing import NamedTuple

from rules.books import DEFAULT_BOOKS, BookSet
from rules.dice import Dice
from rules.errors import UserError
from rules.ships import validation
from rules.ships.components import Component
from rules.ships.craftsmanship import CRAFTSMANSHIP_BOOK
from rules.ships.models import MINIMUM_REASON, Ship
from rules.ships.stats import ShipStat
from rules.ships.tables import (
    ESSENTIAL_KINDS,
    ComponentKind,
    ComponentType,
    HullClass,
    WeaponSlot,
    list_enabled_components,
)

FAVOURED_COMPONENT_WEIGHT = 4  # selection weight of a favoured component; others have 1
CRAFTSMANSHIP_ODDS = 6


class ComponentCost(NamedTuple):
    power: int = 0  # consumed minus generated
    space: int = 0
    points: int = 0

    def add_cost(self, other: ComponentCost) -> ComponentCost:
        return ComponentCost(self.power + other.power, self.space + other.space, self.points + other.points)

    def is_within(self, other: ComponentCost) -> bool:
        return self.power <= other.power and self.space <= other.space and self.points <= other.points


def get_component_cost(part: ComponentType, hull_class: HullClass) -> ComponentCost:
    size = part.find_size(hull_class) or part.sizes[0]
    return ComponentCost(size.power - size.generates, size.space, part.points)


@cache
def list_catalogue_components(
    hull_class: HullClass, books: BookSet, origin: str = "standard"
) -> tuple[ComponentType, ...]:
    """Return the purchasable catalogue components of `origin` that fit `hull_class`."""
    rows = list_enabled_components(books)
    return tuple(part for part in rows if part.for_sale and part.origin == origin and part.find_size(hull_class))


@cache
def _list_minimal_costs(
    hull_class: HullClass, books: BookSet, kinds: tuple[ComponentKind, ...]
) -> tuple[ComponentCost, ...]:
    """Return the Pareto-minimal total costs of one component of each of `kinds`."""
    if not kinds:
        return (ComponentCost(),)
    first_costs = [
        get_component_cost(part, hull_class)
        for part in list_catalogue_components(hull_class, books)
        if part.kind is kinds[0]
    ]
    totals = {
        first_cost.add_cost(remaining_cost)
        for first_cost in first_costs
        for remaining_cost in _list_minimal_costs(hull_class, books, kinds[1:])
    }
    return tuple(
        total for total in sorted(totals) if not any(other != total and other.is_within(total) for other in totals)
    )


class ShipAutofiller:
    """Installs random components, always reserving budget for the missing essential components."""

    def __init__(
        self, ship: Ship, points: int, dice: Dice, favoured: Collection[str] = (), books: BookSet = DEFAULT_BOOKS
    ) -> None:
        self.ship, self.points, self.dice, self.favoured = ship, points, dice, favoured
        self.hull_class, self.books = ship.hull.hull_class, books

    def complete_ship(self) -> None:
        """Install the component that the history grants, weapons where they fit, and the essentials.

        Raises UserError if the budgets are insufficient.
        """
        allowed_origin = validation.get_granted_origin(self.ship)
        if (
            allowed_origin
            and not validation.list_nonstandard_components(self.ship)
            and not self.install_random_component(
                list_catalogue_components(self.hull_class, self.books, allowed_origin)
            )
        ):
            raise UserError(
                self._get_budget_error() or f"No {allowed_origin} component fits, and its Past History needs one."
            )
        if error := self._get_budget_error():
            raise UserError(error)
        for slot in validation.list_free_slots(self.ship):
            self.install_random_component(
                (
                    part
                    for part in list_catalogue_components(self.hull_class, self.books)
                    if part.needs_slot and (part.weapon or part.launcher)
                ),
                slot,
            )
        for kind in validation.list_missing_essentials(self.ship):
            self.install_random_component(
                part for part in list_catalogue_components(self.hull_class, self.books) if part.kind is kind
            )

    def install_random_component(self, parts: Iterable[ComponentType], slot: WeaponSlot | None = None) -> bool:
        """Install a random one of `parts` that fits. Return False if none does."""
        remaining_budget, missing = self._get_remaining_budget(), validation.list_missing_essentials(self.ship)
        candidates = [
            part
            for part in parts
            if (part.kind in missing or part.kind not in ESSENTIAL_KINDS)
            and not validation.get_installation_error(self.ship, part, slot)
            and self._can_afford_with_essentials(part, remaining_budget, missing)
        ]
        if not candidates:
            return False
        part = self.dice.pick_one(
            candidates + [part for part in candidates if part.id in self.favoured] * (FAVOURED_COMPONENT_WEIGHT - 1)
        )
        slot = (slot or validation.list_compatible_slots(self.ship, part)[0]) if part.needs_slot else None
        self.ship.add_component(Component(base=part.id), slot)
        return True

    def randomize_craftsmanship(self) -> None:
        """Give one component in CRAFTSMANSHIP_ODDS a random craftsmanship, if its book and the budgets allow."""
        if CRAFTSMANSHIP_BOOK not in self.books:
            return
        for component in self.ship.components:
            if not component.built_in and self.dice.roll_one_in(CRAFTSMANSHIP_ODDS):
                grade = self.dice.pick_one(("poor", "good", "best"))
                variants = [variant for variant in component.list_craftsmanship_variants() if variant.grade == grade]
                component.craftsmanship = self.dice.pick_one(variants).id
                if validation.list_budget_errors(self.ship, self.points):
                    component.craftsmanship = "common"

    def _get_remaining_budget(self) -> ComponentCost:
        ship = self.ship
        # Exclude the lower bound of 0: a Power penalty must count even before a drive is installed.
        power = (
            sum(term.value for term in ship.get_stat_breakdown(ShipStat.POWER) if term.reason != MINIMUM_REASON)
            - ship.power_used
        )
        return ComponentCost(
            power, validation.get_available_space(ship), self.points - validation.get_ship_point_cost(ship)
        )

    def _can_afford_with_essentials(
        self, part: ComponentType, remaining_budget: ComponentCost, missing: list[ComponentKind]
    ) -> bool:
        cost = get_component_cost(part, self.hull_class)
        other_kinds = tuple(kind for kind in missing if kind is not part.kind)
        return any(
            cost.add_cost(essentials_cost).is_within(remaining_budget)
            for essentials_cost in _list_minimal_costs(self.hull_class, self.books, other_kinds)
        )

    def _get_budget_error(self) -> str | None:
        remaining_budget = self._get_remaining_budget()
        minimal_costs = _list_minimal_costs(
            self.hull_class, self.books, tuple(validation.list_missing_essentials(self.ship))
        )
        if any(cost.is_within(remaining_budget) for cost in minimal_costs):
            return None
        deficits = min(
            (
                [max(0, required - available) for required, available in zip(cost, remaining_budget, strict=True)]
                for cost in minimal_costs
            ),
            key=sum,
        )
        deficit_text = " and ".join(
            f"{deficit} {name}" for deficit, name in zip(deficits, _BUDGET_LABELS, strict=True) if deficit
        )
        return f"Even with the smallest essential components, the ship is short of {deficit_text}."


_BUDGET_LABELS = "Power", "Space", "Ship Points"
