"""Effects on components: damage, power loss, depressurisation and fire."""

from collections.abc import Iterator

from rules.crew import Role
from rules.decisions import Choice, ChoiceOption, SkillCheck
from rules.dice import DiceAmount
from rules.flows import Effect, Flow
from rules.game import Game
from rules.ships.components import Component, ComponentCondition
from rules.ships.gauge_effects import (
    ChangeCrewPopulation,
    ChangeHullIntegrity,
    ChangeMorale,
    ShipEffect,
    log_ship_note,
    log_ship_roll,
    prefix_ship_name,
)
from rules.ships.models import Ship
from rules.ships.risk import get_best_target, list_low_gauges
from rules.ships.stats import ShipTestTag, ShipTrait
from rules.ships.tables import ComponentKind

FIREFIGHTING_DIFFICULTY = -10
BELOVED_MORALE_LOSS = 6
# At even odds one failure is expected, which costs a component and less Crew and Morale than venting does.
MIN_RECOMMENDED_FIREFIGHTING_TARGET = 50


def list_undestroyed_components(ship: Ship) -> list[Component]:
    return [component for component in ship.components if ComponentCondition.DESTROYED not in component.conditions]


def list_targetable_components(ship: Ship) -> list[Component]:
    """Return the undestroyed components that a critical may target: all but the bridge and engines."""
    return [
        component
        for component in list_undestroyed_components(ship)
        if component.kind not in (ComponentKind.BRIDGE, ComponentKind.DRIVE, ComponentKind.WARP_ENGINE)
    ]


def list_burning_components(ship: Ship) -> list[Component]:
    return [component for component in ship.components if ComponentCondition.BURNING in component.conditions]


def _filter_flammable(components: list[Component]) -> list[Component]:
    """Return the `components` that are not external, burning, depressurised or damaged."""
    excluded_conditions = {ComponentCondition.BURNING, ComponentCondition.DEPRESSURISED, ComponentCondition.DAMAGED}
    return [
        component
        for component in components
        if excluded_conditions.isdisjoint(component.conditions) and ShipTrait.EXTERNAL not in component.traits
    ]


def roll_ward(game: Game, ship: Ship, name: str, ward: int | None) -> bool:
    """Roll a d10 and return whether it is at least `ward`. Return False without a roll if `ward` is None."""
    if ward is None:
        return False
    roll = game.dice.roll_formula("1d10")
    log_ship_roll(game, ship, name, roll, "no harm done" if roll.total >= ward else f"needed {ward}")
    return roll.total >= ward


class ComponentEffect(ShipEffect):
    """Base class of effects on one component. Does nothing if it has been removed or destroyed."""

    component: int  # Component.number

    def apply_to_ship(self, game: Game, flow: Flow, ship: Ship) -> Iterator[Effect]:
        component = ship.find_component(self.component)
        if component and ComponentCondition.DESTROYED not in component.conditions:
            yield from self.apply_to_component(game, ship, component) or ()

    def apply_to_component(self, game: Game, ship: Ship, component: Component) -> Iterator[Effect] | None:
        raise NotImplementedError


class InflictConditions(ComponentEffect):
    """Effect that adds `conditions` to a component and yields their consequences.

    `critical` is the critical result that caused it, or 0.
    """

    do: str = "ship.afflict"

    conditions: list[ComponentCondition]
    critical: int = 0
    deflected: bool = False
    fire_penalty: int = 0

    def apply_to_component(self, game: Game, ship: Ship, component: Component) -> Iterator[Effect]:
        traits = component.traits
        if self.critical and ShipTrait.DEFLECTS in traits and not self.deflected:
            log_ship_note(game, ship, f"{component.name} deflects the critical hit onto other components")
            others = [other for other in list_targetable_components(ship) if ShipTrait.DEFLECTS not in other.traits]
            for other in game.dice.pick_distinct(others, 2):
                yield self.model_copy(update={"component": other.number, "deflected": True})
            return
        if self._roll_resistance(game, ship, component):
            return
        if self.critical and ShipTrait.BLOODTHIRSTY in traits:
            yield ChangeCrewPopulation(ship=self.ship, lose=1, why=component.name)
            yield ChangeMorale(ship=self.ship, lose=3, why=component.name)
        conditions = list(self.conditions)
        if self.critical and ShipTrait.TEMPERAMENTAL in traits and game.dice.roll_die(10) >= 3:
            conditions.append(ComponentCondition.UNPOWERED)
        for condition in conditions:
            is_immune = condition is ComponentCondition.UNPOWERED and ShipTrait.SELF_POWERED in traits
            if not is_immune and {condition, ComponentCondition.DESTROYED}.isdisjoint(component.conditions):
                was_undamaged = ComponentCondition.DAMAGED not in component.conditions
                component.add_condition(condition)
                log_ship_note(game, ship, f"{component.name} is {condition}")
                yield from self._iter_consequences(game, ship, component, condition, was_undamaged=was_undamaged)

    def _roll_resistance(self, game: Game, ship: Ship, component: Component) -> bool:
        if self.critical and self._try_ignore_critical(game, ship, component):
            log_ship_note(game, ship, f"{component.name} ignores the critical hit")
            return True
        is_disabling = not {ComponentCondition.DAMAGED, ComponentCondition.UNPOWERED}.isdisjoint(self.conditions)
        if (self.critical or is_disabling) and roll_ward(game, ship, component.name, component.type.ward):
            return True
        return is_disabling and any(
            roll_ward(game, ship, complication.name, complication.component_ward) for complication in ship.complications
        )

    def _try_ignore_critical(self, game: Game, ship: Ship, component: Component) -> bool:
        if ShipTrait.ENTROPIC in component.traits and self.critical <= 5:
            return True
        if ShipTrait.BULKY in component.traits and component.shrugged_in != game.calendar.session:
            component.shrugged_in = game.calendar.session
            return True
        if ShipTrait.INDESTRUCTIBLE in component.traits and ship.battle:
            component.shut_down = game.roll_and_log(f"Rounds without {component.name}", "1d5", secret=ship.npc)
        return ShipTrait.INDESTRUCTIBLE in component.traits

    def _iter_consequences(
        self, game: Game, ship: Ship, component: Component, condition: ComponentCondition, *, was_undamaged: bool
    ) -> Iterator[Effect]:
        if condition is ComponentCondition.DEPRESSURISED:
            component.remove_conditions(ComponentCondition.BURNING)
            yield ChangeCrewPopulation(ship=self.ship, lose="1d10", why="lost air", tags=[ShipTestTag.DEPRESSURISATION])
            yield ChangeMorale(ship=self.ship, lose="1d5", why="lost air", tags=[ShipTestTag.DEPRESSURISATION])
        is_open = ShipTrait.OPEN_TO_VOID in component.traits and ship.battle and component.free_capacity
        if condition is ComponentCondition.UNPOWERED and is_open:
            yield InflictConditions(
                ship=self.ship, component=component.number, conditions=[ComponentCondition.DEPRESSURISED]
            )
        if condition is ComponentCondition.BURNING:
            component.fire_penalty = self.fire_penalty
            yield ChangeCrewPopulation(ship=self.ship, lose="1d5", why="fire")
            yield ChangeMorale(ship=self.ship, lose="1d10", why="fire")
            if not ship.battle:
                yield FightFire(ship=self.ship, component=component.number)
        if (
            condition in (ComponentCondition.DAMAGED, ComponentCondition.DESTROYED)
            and was_undamaged
            and ShipTrait.VOLATILE in component.traits
        ):
            yield ChangeHullIntegrity(ship=self.ship, lose="2d5", why=f"{component.name} explodes")
            yield IgniteComponent(ship=self.ship)
        if condition in (ComponentCondition.DAMAGED, ComponentCondition.DESTROYED) and was_undamaged:
            yield from self._iter_damage_consequences(game, ship, component)
        if condition is ComponentCondition.DESTROYED and ShipTrait.UNSTABLE in component.traits:
            yield ChangeHullIntegrity(ship=self.ship, lose="2d5", why=f"{component.name} shatters")
        if condition is ComponentCondition.DESTROYED and ShipTrait.BELOVED in component.traits:
            yield ChangeMorale(ship=self.ship, lose=BELOVED_MORALE_LOSS, why=f"{component.name} is lost")

    def _iter_damage_consequences(self, game: Game, ship: Ship, component: Component) -> Iterator[Effect]:
        """Yield the damage to components that are linked to `component`, and its own explosion, if any."""
        for other in ship.components:
            if component.kind is ComponentKind.VOID_SHIELD and ShipTrait.LINKED_TO_SHIELDS in other.traits:
                yield InflictConditions(ship=self.ship, component=other.number, conditions=[ComponentCondition.DAMAGED])
        explosion = component.type.explosion
        if not explosion or (component.kind is ComponentKind.TORPEDO_TUBES and not component.ordnance_count):
            return
        if explosion.percent < 100 and game.dice.roll_die(100) > explosion.percent:
            return
        if explosion.destroys:
            component.add_condition(ComponentCondition.DESTROYED)
            component.unload_ordnance()
            log_ship_note(game, ship, f"{component.name} is destroyed")
        yield ChangeHullIntegrity(ship=self.ship, lose=explosion.hull_damage, why=f"{component.name} explodes")
        if explosion.ignites == "any":
            yield IgniteComponent(ship=self.ship)
        for other in ship.components:
            if explosion.ignites == "drive" and other.kind is ComponentKind.DRIVE:
                yield InflictConditions(ship=self.ship, component=other.number, conditions=[ComponentCondition.BURNING])


class DamageComponents(ShipEffect):
    """Effect that damages `count` random undamaged components. Only criticals damage external ones."""

    do: str = "damage_components"

    count: DiceAmount = 1

    def apply_to_ship(self, game: Game, flow: Flow, ship: Ship) -> Iterator[Effect]:
        count = game.roll_and_log("Components damaged", self.count)
        undamaged = [
            candidate
            for candidate in list_undestroyed_components(ship)
            if ComponentCondition.DAMAGED not in candidate.conditions and ShipTrait.EXTERNAL not in candidate.traits
        ]
        for component in game.dice.pick_distinct(undamaged, count):
            yield InflictConditions(ship=self.ship, component=component.number, conditions=[ComponentCondition.DAMAGED])


class IgniteComponent(ShipEffect):
    """Effect that sets a random component on fire.

    Outside a battle, FightFire follows until the fire is out. In a battle, firefighting is an Extended Action, and
    SpreadFire runs after a turn in which the fire was not put out.
    """

    do: str = "ignite"

    penalty: int = 0  # added to FIREFIGHTING_DIFFICULTY, e.g. -10

    def apply_to_ship(self, game: Game, flow: Flow, ship: Ship) -> Iterator[Effect]:
        if flammable_components := _filter_flammable(list_targetable_components(ship)) or _filter_flammable(
            list_undestroyed_components(ship)
        ):
            number = game.dice.pick_one(flammable_components).number
            yield InflictConditions(
                ship=self.ship, component=number, conditions=[ComponentCondition.BURNING], fire_penalty=self.penalty
            )


def build_firefighting_check(ship: Ship, component: Component, *failed: Effect) -> SkillCheck:
    return SkillCheck(
        prompt=prefix_ship_name(ship, f"Fight the fire in the {component.name}"),
        topic=f"fire in {ship.id}",
        skills=["Command", *["Tech-Use"] * ship.has_trait(ShipTrait.SUPPRESSES_FIRE)],
        difficulty=FIREFIGHTING_DIFFICULTY + component.fire_penalty,
        aboard=True,
        ship=ship.id,
        tags=[ShipTestTag.FIREFIGHTING],
        secret=ship.npc,
        passed=[ExtinguishFire(ship=ship.id, component=component.number)],
        failed=list(failed),
    )


class FightFire(ComponentEffect):
    do: str = "ship.fight_fire"

    def apply_to_component(self, game: Game, ship: Ship, component: Component) -> Iterator[Effect]:
        if ComponentCondition.BURNING not in component.conditions:
            return
        check = build_firefighting_check(ship, component, SpreadFire(ship=self.ship, component=self.component))
        best_target = get_best_target(game, check)
        risk_description = (
            f"Command {check.difficulty:+}, best known target {best_target}. "
            "A failure damages it and spreads the fire, for 1d5 Crew and 1d10 Morale."
        )
        should_vent = best_target < MIN_RECOMMENDED_FIREFIGHTING_TARGET and "morale" not in list_low_gauges(ship)
        vent = VentComponent(ship=self.ship, component=self.component)
        yield Choice(
            prompt=prefix_ship_name(ship, f"The {component.name} is on fire"),
            topic=f"fire in {ship.id}",
            recommended=int(should_vent),
            by=Role.EXPLORER,
            secret=ship.npc,
            options=[
                ChoiceOption(label="Fight the fire", detail=risk_description, then=[check]),
                ChoiceOption(
                    label="Vent it to the void",
                    detail="Always puts it out. Depressurises the component, and costs 1d5 Crew and 2d10 Morale.",
                    then=[vent],
                ),
            ],
        )


class ExtinguishFire(ComponentEffect):
    do: str = "ship.extinguish"

    def apply_to_component(self, game: Game, ship: Ship, component: Component) -> None:
        component.remove_conditions(ComponentCondition.BURNING)
        log_ship_note(game, ship, f"The fire in the {component.name} is out")


class VentComponent(ComponentEffect):
    do: str = "ship.vent"

    def list_skip_effects(self, game: Game, flow: Flow) -> Iterator[Effect]:
        yield ExtinguishFire(ship=self.ship, component=self.component)

    def apply_to_component(self, game: Game, ship: Ship, component: Component) -> Iterator[Effect]:
        component.remove_conditions(ComponentCondition.BURNING)
        component.add_condition(ComponentCondition.DEPRESSURISED)
        log_ship_note(game, ship, f"{component.name} is vented: the fire is out, and the component is depressurised")
        yield ChangeCrewPopulation(ship=self.ship, lose="1d5", why="venting")
        yield ChangeMorale(ship=self.ship, lose="2d10", why="venting")


class SpreadFire(ComponentEffect):
    """Effect that damages a burning component and moves the fire to another flammable one, if any."""

    do: str = "ship.spread_fire"

    def list_skip_effects(self, game: Game, flow: Flow) -> Iterator[Effect]:
        yield ExtinguishFire(ship=self.ship, component=self.component)

    def apply_to_component(self, game: Game, ship: Ship, component: Component) -> Iterator[Effect]:
        if ComponentCondition.BURNING not in component.conditions:
            return
        component.remove_conditions(ComponentCondition.BURNING)
        yield InflictConditions(ship=self.ship, component=self.component, conditions=[ComponentCondition.DAMAGED])
        if flammable_components := [
            other for other in _filter_flammable(list_undestroyed_components(ship)) if other is not component
        ]:
            number, penalty = game.dice.pick_one(flammable_components).number, component.fire_penalty
            yield InflictConditions(
                ship=self.ship, component=number, conditions=[ComponentCondition.BURNING], fire_penalty=penalty
            )
        else:
            log_ship_note(game, ship, "The fire burns itself out")
