"""Ship repairs. The `order_*` functions return the effects to run, including elapsed days."""

from collections.abc import Iterator

from rules.decisions import SkillCheck
from rules.effects import AdvanceDays, LogNote
from rules.errors import UserError
from rules.flows import Effect, Flow
from rules.game import Game
from rules.operations import Operation
from rules.ships.component_effects import ComponentEffect
from rules.ships.components import Component, ComponentCondition
from rules.ships.gauge_effects import (
    ChangeHullIntegrity,
    ChangeRepairParts,
    ShipEffect,
    log_ship_note,
    prefix_ship_name,
)
from rules.ships.models import DAYS_IN_WEEK, Ship
from rules.ships.port import build_port_stay, get_gauge_deficit, validate_service_order
from rules.ships.shipyard_state import build_purchase_test
from rules.ships.stats import ShipStat, ShipTestTag, ShipTrait
from rules.skills import Modifier

MAX_EXTENDED_REPAIR_WEEKS = 8
EXTENDED_REPAIR_DIFFICULTY = -10
HULL_POINTS_PER_PURCHASE, REPAIR_PURCHASE_MODIFIER = 5, -10
XENOS_LORE = "Forbidden Lore (Xenos)"


def _validate_repair_order(game: Game, ship: Ship) -> None:
    validate_service_order(game, ship)
    if not needs_repair(ship):
        raise UserError(t"{ship.name} needs no repairs. Only {Operation.REFIT_SHIP} replaces a destroyed component.")


def _has_repairable_damage(ship: Ship) -> bool:
    return bool(ship.injuries) or any(
        component.conditions and ComponentCondition.DESTROYED not in component.conditions
        for component in ship.components
    )


def needs_repair(ship: Ship) -> bool:
    return get_gauge_deficit(ship, "hull_integrity") > 0 or _has_repairable_damage(ship)


def can_repair_without_purchase(ship: Ship) -> bool:
    return _has_repairable_damage(ship) or bool(ship.repair_parts and get_gauge_deficit(ship, "hull_integrity"))


def list_repair_modifiers(game: Game, ship: Ship) -> list[Modifier]:
    """Return the repair test modifiers from explorer skills, in addition to those of the REPAIR tag."""
    has_xenos_bonus = (
        ship.has_trait(ShipTrait.XENOS_REPAIRS)
        and not ship.npc
        and any(explorer.is_trained(XENOS_LORE) for explorer in game.crew)
    )
    return [Modifier(XENOS_LORE, 20)] if has_xenos_bonus else []


class RepairAllComponents(ShipEffect):
    """Effect that clears injuries and repairs every undestroyed component.

    Damaged archeotech or xenos treasure requires a Lore test first.
    """

    do: str = "ship.mend"

    def apply_to_ship(self, game: Game, flow: Flow, ship: Ship) -> Iterator[Effect]:
        if not _has_repairable_damage(ship) or ship.fate:
            return
        ship.injuries, lore_checks = [], []
        for component in ship.components:
            component.remove_conditions(
                ComponentCondition.DEPRESSURISED, ComponentCondition.UNPOWERED, ComponentCondition.BURNING
            )
            if ComponentCondition.DAMAGED in component.conditions and component.tweaks and component.tweaks.lore:
                lore_checks.append(_build_lore_check(ship, component, component.tweaks.lore))
            else:
                component.remove_conditions(ComponentCondition.DAMAGED)
        log_ship_note(
            game, ship, f"Every {'ordinary ' * bool(lore_checks)}component that was not destroyed is repaired"
        )
        yield from lore_checks


class RepairAfterLoreTest(ComponentEffect):
    do: str = "ship.fathomed"

    def apply_to_component(self, game: Game, ship: Ship, component: Component) -> None:
        component.remove_conditions(ComponentCondition.DAMAGED)
        log_ship_note(game, ship, f"{component.name} is repaired")


def _build_lore_check(ship: Ship, component: Component, lore: str) -> SkillCheck:
    return SkillCheck(
        prompt=prefix_ship_name(ship, f"Work out how to repair {component.name}"),
        skills=[lore],
        ship=ship.id,
        tags=[ShipTestTag.ABOARD],
        passed=[RepairAfterLoreTest(ship=ship.id, component=component.number)],
        failed=[LogNote(text=f"{component.name} stays damaged until the next repairs")],
    )


class UseRepairParts(ShipEffect):
    do: str = "ship.use_parts"

    def apply_to_ship(self, game: Game, flow: Flow, ship: Ship) -> Iterator[Effect]:
        if part_count := min(ship.repair_parts, get_gauge_deficit(ship, "hull_integrity")):
            yield ChangeRepairParts(ship=self.ship, lose=part_count)
            yield ChangeHullIntegrity(ship=self.ship, gain=part_count, why="repair parts")


class RunExtendedRepairWeek(ShipEffect):
    """Effect for one week of extended repairs.

    `done` is the number of completed weeks, and `tally` their degrees of success minus degrees of failure.
    """

    do: str = "ship.repair_week"

    weeks: int
    done: int = 0
    tally: int = 0

    def list_skip_effects(self, game: Game, flow: Flow) -> Iterator[Effect]:
        """Continue the repairs, counting the skipped week as 0 degrees."""
        flow.last = None
        yield self

    def apply_to_ship(self, game: Game, flow: Flow, ship: Ship) -> Iterator[Effect]:
        net_degrees = self.tally
        if self.done and flow.last:
            net_degrees += flow.last.degrees if flow.last.passed else -flow.last.degrees
        if self.done == self.weeks:
            log_ship_note(
                game,
                ship,
                f"Extended repairs {'fail' if net_degrees < 0 else 'succeed'}, at {net_degrees:+} degrees in all",
            )
            if net_degrees >= 0:
                yield ChangeHullIntegrity(
                    ship=self.ship, gain=f"1d5{ship.get_stat(ShipStat.EXTENDED_REPAIR):+}", why="extended repairs"
                )
            yield UseRepairParts(ship=self.ship)
            if net_degrees >= 0:
                yield RepairAllComponents(ship=self.ship)
            return
        yield AdvanceDays(days=DAYS_IN_WEEK, why="extended repairs")
        progress_text = f" ({net_degrees:+} degrees so far)" if self.done else ""
        yield SkillCheck(
            prompt=prefix_ship_name(ship, f"Extended repairs, week {self.done + 1} of {self.weeks}{progress_text}"),
            skills=["Tech-Use"],
            difficulty=EXTENDED_REPAIR_DIFFICULTY,
            modifiers=list_repair_modifiers(game, ship),
            aboard=True,
            ship=self.ship,
            tags=[ShipTestTag.REPAIR],
            then=[self.model_copy(update={"done": self.done + 1, "tally": net_degrees})],
        )


def order_extended_repairs(game: Game, ship: Ship, weeks: int) -> list[Effect]:
    _validate_repair_order(game, ship)
    if not 1 <= weeks <= MAX_EXTENDED_REPAIR_WEEKS:
        raise UserError(f"Extended repairs take from 1 to {MAX_EXTENDED_REPAIR_WEEKS} weeks.")
    return [RunExtendedRepairWeek(ship=ship.id, weeks=weeks)]


class RepairInPort(ShipEffect):
    """Effect that uses repair parts, then buys 5 Hull Integrity per Acquisition Test until one fails."""

    do: str = "ship.port_repairs"

    buying: bool
    bought: int = 0

    def apply_to_ship(self, game: Game, flow: Flow, ship: Ship) -> list[Effect]:
        deficit = get_gauge_deficit(ship, "hull_integrity")
        part_count = min(ship.repair_parts, deficit)
        purchased_points = min(self.bought, deficit - part_count)
        if self.buying and part_count + purchased_points < deficit:
            continue_effect = self.model_copy(update={"bought": purchased_points + HULL_POINTS_PER_PURCHASE})
            stop_effect = self.model_copy(update={"buying": False})
            return [
                build_purchase_test(
                    game,
                    "hull_repairs",
                    "Hull repairs",
                    [Modifier("repairs", REPAIR_PURCHASE_MODIFIER), *ship.get_stat_breakdown(ShipStat.REPAIR_PURCHASE)],
                    [continue_effect],
                    stop_effect,
                )
            ]
        repair_effects = [
            UseRepairParts(ship=ship.id),
            ChangeHullIntegrity(ship=ship.id, gain=purchased_points, why="port repairs"),
            RepairAllComponents(ship=ship.id),
        ]
        return [*build_port_stay(ship, max(1, part_count + purchased_points), "port repairs"), *repair_effects]


def order_port_repairs(game: Game, ship: Ship, *, buy: bool = True) -> list[Effect]:
    _validate_repair_order(game, ship)
    if not (buy or can_repair_without_purchase(ship)):
        raise UserError("There are no repair parts aboard. Discovery sites yield them.")
    return [RepairInPort(ship=ship.id, buying=buy)]
