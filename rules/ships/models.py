"""The Ship entity and the calculation of its derived stats."""

from collections.abc import Iterable, Iterator
from math import ceil
from typing import ClassVar, Literal

from rules.entity import Entity, IndexFields, SavedModel
from rules.game import Game
from rules.references import BattleId
from rules.ships import tables
from rules.ships.components import Component, add_weapon_damage
from rules.ships.stats import STRUCTURAL_STATS, ShipBonus, ShipStat, ShipTestTag, ShipTrait
from rules.ships.tables import (
    ComplicationRow,
    ComponentKind,
    CrewThresholdEntry,
    HullType,
    ShipFeature,
    ShipWeaponProfile,
    WeaponSlot,
)
from rules.skills import Modifier

DAYS_IN_WEEK, DAYS_IN_MONTH = 7, 30
FULL_STORES_DAYS = 6 * DAYS_IN_MONTH
FULL_CREW = 100
ADJUSTMENT_REASON, MINIMUM_REASON = "GM's adjustment", "lowest possible"

type ShipGauge = Literal["hull_integrity", "population", "morale", "stores_days"]
GAUGES: dict[ShipGauge, tuple[str, ShipStat]] = {
    "hull_integrity": ("Hull Integrity", ShipStat.MAX_HULL),
    "population": ("Crew Population", ShipStat.MAX_POPULATION),
    "morale": ("Morale", ShipStat.MAX_MORALE),
    "stores_days": ("Days of stores", ShipStat.MAX_STORES),
}
_STAT_MINIMUMS = {
    ShipStat.SPEED: 0,
    ShipStat.ARMOUR: 0,
    ShipStat.TURRETS: 0,
    ShipStat.SHIELDS: 0,
    ShipStat.POWER: 0,
    ShipStat.SPACE: 0,
}
_STAT_MINIMUMS |= {stat: 1 for _, stat in GAUGES.values()}
_DRAWBACKS_WHEN_NEGATIVE = (ShipStat.SPEED, ShipStat.MANOEUVRABILITY, ShipStat.DETECTION, ShipStat.ARMOUR)


class TurnPenalty(SavedModel):
    """A `bonus` from the weapon or device `name`, which lasts until the ship has ended `turn_count` turns."""

    name: str
    bonus: ShipBonus
    turn_count: int = 1


class Ship(Entity):
    kind: ClassVar[str] = "ship"

    name: str
    flagship: bool = False
    npc: bool = False  # not owned by the dynasty, so all its data is GM-only
    hull_id: str
    custom_hull: HullType | None = None
    oddity: str = ""
    history: str = ""
    components: list[Component] = []
    last_number: int = 0  # the last component number assigned; numbers are never reused
    crew_rating: int = 30
    adjustments: dict[ShipStat, int] = {}

    hull_integrity: int = 0
    population: int = FULL_CREW
    morale: int = FULL_CREW
    stores_days: int = FULL_STORES_DAYS
    days_short: int = 0  # days since the stores ran out
    starving: bool = False  # the stores were destroyed, rather than used up and rationed
    docked: bool = False  # no day has passed outside port since the last port visit
    at_prison: bool = False  # recruited prisoners and has not left that port
    repair_parts: int = 0
    injuries: list[str] = []  # ids in `tables.load_injury_table()`
    fate: Literal["", "hulk", "destroyed", "seized"] = ""

    battle: BattleId = ""  # id of the current battle, if any
    mutiny_owed: bool = False  # a mutiny test is deferred until that battle ends
    ghosting: bool = False  # the Ghost Field is active instead of the void shields
    on_endeavour: bool = False
    in_warp: bool = False  # on a warp voyage, so port services are unavailable
    turn_penalties: list[TurnPenalty] = []

    def get_index_fields(self) -> IndexFields:
        return IndexFields(self.name, public=self.flagship or not self.npc, open=not self.fate, resident=self.flagship)

    @property
    def hull(self) -> HullType:
        return self.custom_hull or tables.load_hull_table()[self.hull_id]

    @property
    def complications(self) -> list[ComplicationRow]:
        loaders_and_ids = (tables.load_oddity_table, self.oddity), (tables.load_history_table, self.history)
        return [load_table()[row_id] for load_table, row_id in loaders_and_ids if row_id]

    @property
    def active_thresholds(self) -> list[CrewThresholdEntry]:
        """The Crew Population and Morale threshold penalties that currently apply."""
        return [row for row in tables.load_threshold_table().rows if getattr(self, row.track) < row.below]

    @property
    def is_crippled(self) -> bool:
        return self.hull_integrity == 0

    @property
    def has_crippled_penalties(self) -> bool:
        return self.is_crippled or (
            bool(self.battle)
            and any(ShipTrait.FIGHTS_CRIPPLED in threshold.traits for threshold in self.active_thresholds)
        )

    @property
    def weapons(self) -> list[Component]:
        return [component for component in self.components if component.type.weapon]

    @property
    def launchers(self) -> list[Component]:
        """The torpedo tubes, landing bays and nova cannons. They are not in `weapons`."""
        return [component for component in self.components if component.type.launcher]

    @property
    def mounted_components(self) -> list[Component]:
        """The components that need a weapon slot."""
        return [component for component in self.components if component.type.needs_slot]

    @property
    def effective_crew_rating(self) -> int:
        """The target of the crew's tests: `crew_rating` with component modifiers."""
        return self.crew_rating + self.get_stat(ShipStat.CREW_RATING)

    @property
    def power_used(self) -> int:
        return sum(component.get_size(self.hull.hull_class).power for component in self.components)

    @property
    def space_used(self) -> int:
        return sum(component.get_size(self.hull.hull_class).space for component in self.components)

    @property
    def has_working_augurs(self) -> bool:
        return self.has_working_component(ComponentKind.AUGUR_ARRAY) and (
            bool(self.battle) or not self.has_trait(ShipTrait.BLIND)
        )

    def find_component(self, number: int) -> Component | None:
        return next((component for component in self.components if component.number == number), None)

    def has_working_component(self, kind: ComponentKind) -> bool:
        return any(component.kind is kind and component.is_working for component in self.components)

    def has_trait(self, trait: ShipTrait) -> bool:
        """Return whether a working component or any ship feature provides `trait`."""
        return any(trait in feature.traits for feature in self._list_features()) or any(
            component.is_working and trait in component.traits for component in self.components
        )

    def add_component(self, component: Component, slot: WeaponSlot | None = None) -> Component:
        """Assign `component` a number and append it, without the checks of `rules.ships.validation`.

        A launcher that has never been installed and is empty gets the default ordnance.
        """
        if not (component.number or component.ordnance_count):
            component.load_default_ordnance()
        self.last_number += 1
        component.number, component.slot = self.last_number, slot or component.slot
        self.components.append(component)
        return component

    def add_built_in_components(self) -> None:
        """Add the hull's built-in components. Each mounted one takes the least occupied slot type that accepts it."""
        for component_id in self.hull.built_in:
            component = Component(base=component_id, built_in=True)
            occupied_slots = [other.slot for other in self.components]
            slots = [slot for slot in component.type.slots if slot in self.hull.slots]
            self.add_component(component, min(slots, key=occupied_slots.count, default=None))

    def get_weapon_profile(self, component: Component) -> ShipWeaponProfile:
        """Return the weapon profile of `component` with the ship's current modifiers applied."""
        weapon = component.weapon
        assert weapon, f"component {component.name} is not a weapon"
        if self.has_crippled_penalties and not self.has_trait(ShipTrait.KEEPS_WEAPONS):
            weapon = weapon.model_copy(update={"strength": ceil(weapon.strength / 2)})
        return add_weapon_damage(
            weapon, component.overcharge + (0 if weapon.lance else self.get_stat(ShipStat.MACROBATTERY_DAMAGE))
        )

    def get_stat(self, stat: ShipStat, *tags: str) -> int:
        return sum(term.value for term in self.get_stat_breakdown(stat, *tags))

    def get_stat_breakdown(self, stat: ShipStat, *tags: str) -> list[Modifier]:
        """Return the modifiers that sum to the value of `stat` under `tags`."""
        terms = self._list_stat_terms(stat, tags)
        total = sum(term.value for term in terms)
        for reason, limited_total in self._iter_stat_limits(stat, total):
            if limited_total != total:
                terms.append(Modifier(reason, limited_total - total))
                total = limited_total
        return terms

    def list_test_modifiers(self, skill: str, tags: Iterable[str] = ()) -> list[Modifier]:
        """Return the ship's modifiers to a test of `skill`. `tags` holds ShipTestTag values."""
        active_tags = self._get_active_tags(tags)
        terms = []
        if ShipTestTag.DETECTION in active_tags and self.has_working_augurs:
            terms.append(Modifier("Detection", self.get_stat(ShipStat.DETECTION)))
        if ShipTestTag.MANOEUVRABILITY in active_tags:
            terms.append(Modifier("Manoeuvrability", self.get_stat(ShipStat.MANOEUVRABILITY)))
        return terms + [
            Modifier(name, bonus.value)
            for name, bonus in self._iter_active_bonuses()
            if bonus.applies_to_skill(skill) and bonus.matches_tags(active_tags)
        ]

    def set_stat(self, stat: ShipStat, value: int) -> None:
        """Store the GM adjustment that makes `stat` equal `value` in the ship's current state."""
        self.adjustments.pop(stat, None)
        value = max(value, _STAT_MINIMUMS.get(stat, value))
        # Halving and minimums make the stat non-linear in the adjustment, so iterate until it converges.
        for _ in range(16):
            if not (difference := value - self.get_stat(stat)):
                break
            self.adjustments[stat] = self.adjustments.get(stat, 0) + difference
        else:  # the stat is capped (e.g. by wrecked engines), so set the value it has without the cap
            self.adjustments.pop(stat)
            self.adjustments[stat] = value - sum(term.value for term in self._list_stat_terms(stat, ()))
        self.clamp_gauges()

    def get_gauge_maximum(self, gauge: ShipGauge) -> int:
        return self.get_stat(GAUGES[gauge][1])

    def clamp_gauges(self) -> None:
        """Clamp every gauge to its valid range. Call after any change that may lower a maximum."""
        for gauge in GAUGES:
            setattr(self, gauge, max(0, min(getattr(self, gauge), self.get_gauge_maximum(gauge))))

    def fill_gauges(self) -> None:
        for gauge in GAUGES:
            setattr(self, gauge, self.get_gauge_maximum(gauge))

    def _list_stat_terms(self, stat: ShipStat, tags: Iterable[str]) -> list[Modifier]:
        active_tags = self._get_active_tags(tags)
        terms = self._list_base_terms(stat)
        terms += [
            Modifier(name, bonus.value)
            for name, bonus in self._iter_active_bonuses()
            if bonus.stat is stat and bonus.matches_tags(active_tags)
        ]
        if adjustment := self.adjustments.get(stat):
            terms.append(Modifier(ADJUSTMENT_REASON, adjustment))
        return terms

    def _get_active_tags(self, tags: Iterable[str]) -> set[str]:
        return {*tags, *[ShipTestTag.COMBAT] * bool(self.battle), *[ShipTestTag.ENDEAVOUR] * self.on_endeavour}

    def _list_features(self) -> list[ShipFeature]:
        injuries = [*self.injuries, *["crippled"] * self.has_crippled_penalties]
        return [
            self.hull,
            *self.complications,
            *self.active_thresholds,
            *(tables.load_injury_table()[injury_id] for injury_id in injuries),
        ]

    def _iter_active_bonuses(self) -> Iterator[tuple[str, ShipBonus]]:
        ignores_speed = ShipTrait.NO_COMPONENT_SPEED in self.hull.traits
        for component in self.components:
            for bonus in component.bonuses:
                if ignores_speed and bonus.stat is ShipStat.SPEED and bonus.value > 0:
                    continue
                if self._is_component_active(component) or _applies_when_disabled(bonus):
                    yield component.name, bonus
        for feature in self._list_features():
            for bonus in feature.bonuses:
                yield feature.name, bonus
        for penalty in self.turn_penalties:
            yield penalty.name, penalty.bonus

    def _is_component_active(self, component: Component) -> bool:
        if ShipTrait.GHOST_FIELD in component.traits:
            return component.is_working and self.ghosting
        is_suppressed = (
            self.ghosting and component.kind is ComponentKind.VOID_SHIELD and self.has_trait(ShipTrait.GHOST_FIELD)
        )
        return component.is_working and not is_suppressed

    def _list_base_terms(self, stat: ShipStat) -> list[Modifier]:
        if stat is ShipStat.POWER:
            sizes = ((component.name, component.get_size(self.hull.hull_class)) for component in self.components)
            return [Modifier(name, size.generates) for name, size in sizes if size.generates]
        if field := _HULL_FIELDS.get(stat):
            return [Modifier("hull", getattr(self.hull, field))]
        return [Modifier("standard", _DEFAULT_STAT_VALUES[stat])] if stat in _DEFAULT_STAT_VALUES else []

    def _iter_stat_limits(self, stat: ShipStat, total: int) -> Iterator[tuple[str, int]]:
        """Yield (reason, new total) for each rule that overrides the summed `total` of `stat`."""
        if stat is ShipStat.ACHIEVEMENT and self.has_trait(ShipTrait.NO_ACHIEVEMENT):
            yield "too few crew", 0
        if stat is ShipStat.MAX_STORES and ShipTrait.HALVES_STORES in self.hull.traits:
            yield self.hull.name, (total := total // 2)
        if stat in _STAT_MINIMUMS:
            yield MINIMUM_REASON, (total := max(total, _STAT_MINIMUMS[stat]))
        if stat is ShipStat.SPEED:
            if self.has_trait(ShipTrait.STATIONARY):
                yield "deployed net", (total := 0)
            for feature in self._list_features():
                if feature.id == "crippled" and self.has_trait(ShipTrait.KEEPS_SPEED):
                    continue
                if ShipTrait.HALF_SPEED in feature.traits:
                    yield feature.name, (total := ceil(total / 2))
                if ShipTrait.CRAWLING in feature.traits:
                    yield feature.name, (total := min(total, 1))


_HULL_FIELDS = {
    ShipStat.SPEED: "speed",
    ShipStat.MANOEUVRABILITY: "manoeuvrability",
    ShipStat.DETECTION: "detection",
    ShipStat.ARMOUR: "armour",
    ShipStat.TURRETS: "turrets",
    ShipStat.MAX_HULL: "integrity",
    ShipStat.SPACE: "space",
}
_DEFAULT_STAT_VALUES = {
    ShipStat.MAX_POPULATION: FULL_CREW,
    ShipStat.MAX_MORALE: FULL_CREW,
    ShipStat.MAX_STORES: FULL_STORES_DAYS,
}


def _applies_when_disabled(bonus: ShipBonus) -> bool:
    """Return whether `bonus` is structural or a drawback, so that it applies to a disabled component."""
    return bonus.stat in STRUCTURAL_STATS or (bonus.value < 0 and bonus.stat in _DRAWBACKS_WHEN_NEGATIVE)


def create_empty_ship(name: str, hull: HullType) -> Ship:
    """Return a ship with `hull` and only its built-in components."""
    custom_hull = None if tables.load_hull_table().rows_by_id.get(hull.id) == hull else hull
    ship = Ship(name=name, hull_id=hull.id, custom_hull=custom_hull, hull_integrity=hull.integrity)
    ship.history = hull.history
    ship.add_built_in_components()
    return ship


def create_equipped_ship(name: str, hull: HullType, components: Iterable[str], weapons: Iterable[str]) -> Ship:
    """Return a ship with the given catalogue component ids. `weapons` is in the order of `hull.slots`."""
    ship = create_empty_ship(name, hull)
    for component_id in components:
        ship.add_component(Component(base=component_id))
    for component_id, slot in zip(weapons, hull.slots, strict=True):
        ship.add_component(Component(base=component_id), slot)
    return ship


def create_default_ship() -> Ship:
    """Return the flagship of a new campaign: a standard Sword-class frigate at full strength."""
    essentials = "jovian_2", "strelov_1", "geller_field", "single_shield", "combat_bridge", "vitae", "voidsmen", "m100"
    ship = create_equipped_ship(
        "Patient Avarice", tables.load_hull_table()["sword"], essentials, ["mars_macrocannons", "sunsear"]
    )
    ship.flagship = True
    return ship


def get_flagship(game: Game) -> Ship:
    """Return the campaign's flagship, adding the default ship if there is none."""
    return next(iter(game.entities.list_preloaded(Ship)), None) or game.entities.add(create_default_ship())


def find_ship_or_flagship(game: Game, ship_id: str) -> Ship | None:
    """Return the ship `ship_id`, the flagship if `ship_id` is empty, or None if it does not exist."""
    return game.entities.get(Ship, ship_id) if ship_id else get_flagship(game)
