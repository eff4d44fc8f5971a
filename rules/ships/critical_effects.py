"""Critical hit effects."""

from collections.abc import Iterator
from functools import cache

from rules.combinators import CheckEachExplorer
from rules.crew import Role
from rules.decisions import MAX_CHOICE_OPTIONS, Choice, ChoiceOption, SkillCheck
from rules.dice import DiceAmount
from rules.effects import DamageExplorer
from rules.entity import SavedModel
from rules.flows import Effect, Flow
from rules.game import Game
from rules.health.mortality import mark_crew_dying
from rules.log_events import HeadlineEvent, RollEvent
from rules.ships import tables
from rules.ships.component_effects import (
    IgniteComponent,
    InflictConditions,
    list_targetable_components,
    list_undestroyed_components,
    roll_ward,
)
from rules.ships.components import Component, ComponentCondition
from rules.ships.gauge_effects import (
    ChangeCrewPopulation,
    ChangeHullIntegrity,
    ChangeMorale,
    ShipEffect,
    change_gauge,
    log_ship_note,
)
from rules.ships.models import Ship, get_flagship
from rules.ships.stats import ShipTrait
from rules.ships.tables import ComponentKind
from rules.tables import RollTable, RollTableRow, load_table

ABSORBED_CRITICAL_DAMAGE = 5
_FRAGILITY_TRAITS = {"engines_crippled": ShipTrait.FRAGILE_ENGINES, "thrusters_damaged": ShipTrait.FRAGILE_THRUSTERS}
_BREACH_CONDITIONS = [ComponentCondition.DAMAGED, ComponentCondition.DEPRESSURISED]


class CriticalHitRow(RollTableRow):
    condition: ComponentCondition | None = None  # applied to the selected component
    injuries: tuple[str, ...] = ()  # one injury id, or two: for a d10 of 1-7 and of 8-10


@cache
def load_critical_hit_table() -> RollTable[CriticalHitRow]:
    return load_table(__package__, "criticals", RollTable[CriticalHitRow])


class CriticalTargeting(SavedModel):
    """How an attacker selects the component that a critical hits. The default is a random component."""

    known: list[int] | None = None  # numbers of the components known to the attacker; None means all
    explorers_pick: bool = False


class InflictCritical(ShipEffect):
    """Effect that applies a critical hit to the ship.

    An explosion sets `fate` to "destroyed" and adds the injury "plasma_explosion" or "warp_explosion". The battle
    package resolves the blast radius.
    """

    do: str = "critical"

    result: DiceAmount = "1d5"
    components_hit: int = 1  # applies to a critical result of 1 or 2
    aim: CriticalTargeting | None = None

    def apply_to_ship(self, game: Game, flow: Flow, ship: Ship) -> Iterator[Effect]:
        if ship.fate in ("hulk", "destroyed"):
            return
        if ship.has_trait(ShipTrait.ABSORBS_CRITICALS) and not ship.is_crippled:
            yield ChangeHullIntegrity(ship=self.ship, lose=ABSORBED_CRITICAL_DAMAGE, why="absorbed critical hit")
            return
        if any(
            roll_ward(game, ship, complication.name, complication.critical_ward) for complication in ship.complications
        ):
            return
        roll = game.dice.roll_formula(self.result)
        hit = load_critical_hit_table().get_row(roll.total)
        game.log_events(RollEvent(what=f"Critical hit on {ship.name}", roll=roll, result=f"{hit.name} ({hit.summary})"))
        if hit.condition:
            count = self.components_hit if roll.total <= 2 else 1
            yield SelectCriticalTarget(
                ship=self.ship, condition=hit.condition, critical=roll.total, count=count, aim=self.aim
            )
        elif hit.injuries:
            is_fragile = hit.id in _FRAGILITY_TRAITS and ship.has_trait(_FRAGILITY_TRAITS[hit.id])
            is_severe = hit.injuries[1:] and (is_fragile or game.dice.roll_die(10) >= 8)
            add_ship_injury(game, ship, hit.injuries[-1 if is_severe else 0])
        elif hit.id == "surly_techsprites":
            affected_components = [
                component for component in list_undestroyed_components(ship) if game.dice.roll_die(10) >= 4
            ]
            yield from (
                self._build_condition_effect(component, roll.total, [ComponentCondition.UNPOWERED])
                for component in affected_components
            )
            yield ChangeMorale(ship=self.ship, lose="1d5")
        elif hit.id == "decapitation":
            yield from self._apply_decapitation(game, ship, roll.total)
        elif hit.id == "hull_breach":
            yield from self._apply_hull_breach(game, ship, roll.total)
        else:
            _apply_catastrophic_damage(game, ship)
        if ship.has_trait(ShipTrait.FLAMMABLE) and not ship.fate and game.dice.roll_one_in(4):
            yield IgniteComponent(ship=self.ship)

    def _build_condition_effect(
        self, component: Component, result: int, conditions: list[ComponentCondition]
    ) -> InflictConditions:
        return InflictConditions(ship=self.ship, component=component.number, conditions=conditions, critical=result)

    def _apply_decapitation(self, game: Game, ship: Ship, result: int) -> Iterator[Effect]:
        blast_damage = game.roll_and_log("Blast on the bridge", "2d10")
        conditions = [ComponentCondition.DEPRESSURISED] * (blast_damage >= 12) + [ComponentCondition.DAMAGED] * (
            blast_damage >= 16
        )
        if conditions:
            yield from (
                self._build_condition_effect(component, result, conditions)
                for component in list_undestroyed_components(ship)
                if component.kind is ComponentKind.BRIDGE
            )
        if ship.flagship:
            prompt = "Dodge the blast on the bridge"
            failure_effect = DamageExplorer(amount=blast_damage, damage_type="X")
            yield CheckEachExplorer(check=SkillCheck(prompt=prompt, skills=["Dodge"], failed=[failure_effect]))

    def _apply_hull_breach(self, game: Game, ship: Ship, result: int) -> Iterator[Effect]:
        targets = _filter_known_components(
            [
                candidate
                for candidate in list_undestroyed_components(ship)
                if candidate.kind is not ComponentKind.BRIDGE
            ],
            self.aim,
        )
        yield ChangeCrewPopulation(ship=self.ship, lose=ship.population // 2, exact=True, why="hull breach")
        yield ChangeMorale(ship=self.ship, lose=ship.morale // 2, exact=True, why="hull breach")
        for component in game.dice.pick_distinct(targets, game.dice.roll_die(5)):
            yield self._build_condition_effect(
                component, result, _BREACH_CONDITIONS if game.dice.roll_die(10) <= 7 else [ComponentCondition.DESTROYED]
            )


class SelectCriticalTarget(ShipEffect):
    """Effect that selects the components that a critical hits.

    If the explorers have the choice they are prompted; otherwise the selection is random.
    """

    do: str = "critical.pick"

    condition: ComponentCondition
    critical: int
    count: int = 1
    aim: CriticalTargeting | None = None

    def apply_to_ship(self, game: Game, flow: Flow, ship: Ship) -> Iterator[Effect]:
        has_maze = ship.has_trait(ShipTrait.MAZE)
        targets = [
            component for component in list_targetable_components(ship) if self.condition not in component.conditions
        ]
        candidates = targets if has_maze else _filter_known_components(targets, self.aim)
        should_prompt = (
            not ship.npc if has_maze else bool(self.aim and self.aim.explorers_pick and self._are_all_known(candidates))
        )
        if should_prompt and len(candidates) > 1:
            options = [
                ChoiceOption(label=component.name, then=[self._build_condition_effect(component)])
                for component in candidates[:MAX_CHOICE_OPTIONS]
            ]
            prompt = f"Pick the component of {ship.name} that is {self.condition}"
            yield Choice(prompt=prompt, by=Role.EXPLORER, options=options)
            if self.count > 1:
                yield self.model_copy(update={"count": self.count - 1})
        else:
            yield from map(self._build_condition_effect, game.dice.pick_distinct(candidates, self.count))

    def _are_all_known(self, candidates: list[Component]) -> bool:
        known_numbers = self.aim and self.aim.known
        return known_numbers is None or all(component.number in known_numbers for component in candidates)

    def _build_condition_effect(self, component: Component) -> InflictConditions:
        return InflictConditions(
            ship=self.ship, component=component.number, conditions=[self.condition], critical=self.critical
        )


def _filter_known_components(components: list[Component], aim: CriticalTargeting | None) -> list[Component]:
    """Return the `components` listed in `aim.known`, or all of them if none is listed."""
    known_numbers = aim.known if aim else None
    return [
        component for component in components if known_numbers is None or component.number in known_numbers
    ] or components


def add_ship_injury(game: Game, ship: Ship, injury_id: str) -> None:
    injury = tables.load_injury_table()[injury_id]
    if injury_id not in ship.injuries:
        ship.injuries.append(injury_id)
    log_ship_note(game, ship, f"{injury.name}: {injury.summary}")


def _apply_catastrophic_damage(game: Game, ship: Ship) -> None:
    roll = game.roll_and_log("Catastrophic damage", "1d10")
    if roll <= 7:
        ship.fate, injury_id = "hulk", "hulk"
        change_gauge(game, ship, "population", min(0, game.dice.roll_die(10) - ship.population))
        for component in list_undestroyed_components(ship):
            face = game.dice.roll_die(10)
            component.remove_conditions(ComponentCondition.BURNING)
            for condition in (
                [ComponentCondition.UNPOWERED]
                if face <= 2
                else _BREACH_CONDITIONS
                if face <= 7
                else [ComponentCondition.DESTROYED]
            ):
                component.add_condition(condition)
    else:
        is_warp_explosion = roll == 10 and any(
            component.kind is ComponentKind.WARP_ENGINE for component in ship.components
        )
        ship.fate, injury_id = "destroyed", "warp_explosion" if is_warp_explosion else "plasma_explosion"
        ship.population = 0
        for component in ship.components:
            component.add_condition(ComponentCondition.DESTROYED)
    ship.hull_integrity = 0
    ship.injuries.append(injury_id)
    injury = tables.load_injury_table()[injury_id]
    game.log_events(HeadlineEvent(title=f"{ship.name}: {injury.name}", summary=injury.summary))
    if ship.fate == "destroyed" and ship is get_flagship(game):
        mark_crew_dying(game)
