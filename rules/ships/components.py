"""Component instances, either installed on a ship or stored in the hold."""

from enum import StrEnum

from rules.dice import add_constant
from rules.entity import SavedModel
from rules.references import ItemId
from rules.ships.craftsmanship import (
    DEFAULT_WEAPON_VARIANT_IDS,
    GENERAL_VARIANTS,
    VARIANTS_BY_ID,
    WEAPON_VARIANTS,
    Craftsmanship,
    CraftsmanshipGrade,
    CraftsmanshipId,
    apply_change,
)
from rules.ships.ordnance import Squadron, TorpedoStock, create_squadrons
from rules.ships.stats import ShipBonus, ShipStat, ShipTestTag, ShipTrait
from rules.ships.tables import (
    LAUNCHER_KINDS,
    ComponentKind,
    ComponentMode,
    ComponentSize,
    ComponentType,
    FiringArc,
    HullClass,
    ShipWeaponProfile,
    WeaponSlot,
    get_firing_arcs,
    load_component_table,
)


class ComponentCondition(StrEnum):
    """Damage states of a component, ordered from least to most severe."""

    DEPRESSURISED = "depressurised"
    UNPOWERED = "unpowered"
    DAMAGED = "damaged"
    BURNING = "burning"
    DESTROYED = "destroyed"


_DISABLING_CONDITIONS = frozenset(
    {ComponentCondition.UNPOWERED, ComponentCondition.DAMAGED, ComponentCondition.DESTROYED}
)


_POWER_PER_SPEED = {HullClass.RAIDER: 3, HullClass.FRIGATE: 3, HullClass.LIGHT_CRUISER: 4}
_DEFAULT_POWER_PER_SPEED = 5
_STARCHART_BONUSES = {
    "poor": (ShipBonus(value=-1, stat=ShipStat.WARP_ROLL),),
    "best": (ShipBonus(value=25, stat=ShipStat.ACHIEVEMENT, when=(ShipTestTag.EXPLORATION,)),),
}


class ComponentOverrides(SavedModel):
    """Differences between one component and its type. The resulting Power and Space are at least 0."""

    power: int = 0  # Power consumed
    space: int = 0
    generates: int = 0
    damage: int = 0
    accuracy: int = 0  # to Ballistic Skill, with this weapon alone
    bonuses: list[ShipBonus] = []
    traits: list[ShipTrait] = []
    lore: str = ""  # the skill test required to repair it


class Component(SavedModel):
    base: str  # id of the ComponentType
    custom: ComponentType | None = None  # the embedded type of a homebrew component
    own_name: str = ""
    tweaks: ComponentOverrides | None = None
    treasure: ItemId = ""  # id of the corresponding treasure item, if any
    number: int = 0  # assigned by the ship; identifies the component in effects and controls
    slot: WeaponSlot | None = None
    built_in: bool = False
    conditions: list[ComponentCondition] = []
    fire_penalty: int = 0  # modifier to firefighting tests for the current fire
    shut_down: int = 0  # Strategic Rounds until it works again
    overcharge: int = 0  # weapon damage bonus for the current Strategic Round
    overcharged_in: int = 0  # the game session in which this drive last overcharged a weapon
    shrugged_in: int = 0  # the game session in which the BULKY or CANCELS_CREW_LOSS trait last applied
    craftsmanship: CraftsmanshipId = "common"
    mode_number: int = 0  # 1-based index in the type's `modes`; 0 is the default state
    mode_end_day: int = 0  # the calendar day on which a mode with `days` ends
    spent_charges: int = 0
    last_used_day: int | None = None  # of a component that works once a day
    disruption_degrees: int = 0  # of the test that started a Warp Disruptor's mode
    reload_rounds: int = 0  # round ends until this weapon can fire again
    torpedoes: list[TorpedoStock] = []
    squadrons: list[Squadron] = []
    shells: int = 0  # nova cannon ammunition

    @property
    def quality(self) -> Craftsmanship:
        return VARIANTS_BY_ID[self.craftsmanship]

    @property
    def points(self) -> int:
        return self.quality.adjust_points(self.type.points)

    @property
    def mode(self) -> ComponentMode | None:
        return self.type.modes[self.mode_number - 1] if 0 < self.mode_number <= len(self.type.modes) else None

    @property
    def charge_count(self) -> int:
        return max(0, self.type.charges - self.spent_charges)

    @property
    def ordnance_count(self) -> int:
        """The number of torpedoes, squadrons or shells in this launcher."""
        return sum(stock.count for stock in self.torpedoes) + len(self.squadrons) + self.shells

    @property
    def free_capacity(self) -> int:
        launcher = self.type.launcher
        return max(0, launcher.capacity - self.ordnance_count) if launcher else 0

    @property
    def type(self) -> ComponentType:
        return self.custom or load_component_table()[self.base]

    @property
    def name(self) -> str:
        return self.own_name or self.type.name

    @property
    def kind(self) -> ComponentKind:
        return self.type.kind

    @property
    def is_working(self) -> bool:
        return not self.shut_down and _DISABLING_CONDITIONS.isdisjoint(self.conditions)

    @property
    def bonuses(self) -> tuple[ShipBonus, ...]:
        bonuses = (*self.type.bonuses, *self.tweaks.bonuses) if self.tweaks else self.type.bonuses
        if self.craftsmanship != "common" and ShipTrait.STARCHARTS in self.type.traits:
            bonuses = (*bonuses, *_STARCHART_BONUSES.get(self.quality.grade, ()))
        return (*bonuses, *mode.bonuses) if self.mode_number and (mode := self.mode) else bonuses

    @property
    def traits(self) -> tuple[ShipTrait, ...]:
        traits = (*self.type.traits, *self.tweaks.traits) if self.tweaks else self.type.traits
        return (*traits, *mode.traits) if self.mode_number and (mode := self.mode) else traits

    @property
    def accuracy(self) -> int:
        """The Ballistic Skill modifier of this weapon, in addition to the ship's modifiers."""
        return self.tweaks.accuracy if self.tweaks else 0

    @property
    def weapon(self) -> ShipWeaponProfile | None:
        """The weapon profile without ship modifiers, which `Ship.get_weapon_profile` adds."""
        weapon, quality, mode = self.type.weapon, self.quality, self.mode
        if not weapon:
            return None
        if quality.grade != "common" or mode:
            changes = {
                "strength": apply_change(weapon.strength, quality.strength),
                "crit": apply_change(weapon.crit, quality.crit),
                "range": apply_change(weapon.range, quality.range + (mode.range if mode else 0)),
                "on_hit": (mode and mode.on_hit) or weapon.on_hit,
                "strength_dice": weapon.strength_dice and add_constant(weapon.strength_dice, quality.strength),
            }
            weapon = add_weapon_damage(weapon.model_copy(update=changes), quality.damage + (mode.damage if mode else 0))
        return add_weapon_damage(weapon, self.tweaks.damage) if self.tweaks else weapon

    def get_size(self, hull_class: HullClass) -> ComponentSize:
        """Return the size on `hull_class` with every modifier applied; the type's first size if none fits."""
        size = self.type.find_size(hull_class) or self.type.sizes[0]
        if not (self.tweaks or self.built_in or self.mode_number or self.craftsmanship != "common"):
            return size
        tweaks, quality = self.tweaks or ComponentOverrides(), self.quality
        mode_power = self.mode.power if self.mode else 0
        if ShipTrait.CONVERTS_POWER in self.type.traits:
            mode_power *= _POWER_PER_SPEED.get(hull_class, _DEFAULT_POWER_PER_SPEED)
        return ComponentSize(
            power=max(0, apply_change(size.power, quality.power) + tweaks.power + mode_power),
            space=0 if self.built_in else max(0, apply_change(size.space, quality.space) + tweaks.space),
            generates=max(0, apply_change(size.generates, quality.generates) + tweaks.generates),
        )

    def list_craftsmanship_variants(self) -> tuple[Craftsmanship, ...]:
        return WEAPON_VARIANTS if self.type.weapon else GENERAL_VARIANTS

    def get_default_craftsmanship(self, grade: CraftsmanshipGrade) -> Craftsmanship:
        """Return the variant of `grade` for a component whose changes nobody chose."""
        if self.type.weapon:
            return VARIANTS_BY_ID[DEFAULT_WEAPON_VARIANT_IDS[grade]]
        size = self.type.sizes[0]
        good_id = "good_power" if size.generates or size.power > 1 else "good_space"
        return VARIANTS_BY_ID[good_id if grade == "good" else grade]

    def get_arcs(self, hull_class: HullClass) -> tuple[FiringArc, ...]:
        """Return the arcs that this component fires into from its slot; empty for a landing bay or no slot."""
        if not self.slot or self.kind is ComponentKind.LANDING_BAY:
            return ()
        is_fixed_lance = ShipTrait.HEAVY_LANCE in self.traits and hull_class is not HullClass.GRAND_CRUISER
        return ("fore",) if is_fixed_lance or self.kind in LAUNCHER_KINDS else get_firing_arcs(self.slot, hull_class)

    def unload_ordnance(self) -> None:
        self.torpedoes, self.squadrons, self.shells = [], [], 0

    def load_default_ordnance(self) -> None:
        """Fill the free capacity with plasma torpedoes, Imperial squadrons or shells."""
        if not (count := self.free_capacity):
            return
        if self.kind is ComponentKind.TORPEDO_TUBES:
            self.add_torpedoes(TorpedoStock(count=count))
        elif self.kind is ComponentKind.LANDING_BAY:
            self.squadrons = [*self.squadrons, *create_squadrons(count)]
        else:
            self.shells += count

    def add_torpedoes(self, added: TorpedoStock) -> None:
        """Merge `added` into the stock of its type, without checking the capacity."""
        others = [stock for stock in self.torpedoes if stock.count and stock.label != added.label]
        existing_count = sum(stock.count for stock in self.torpedoes if stock.label == added.label)
        self.torpedoes = [*others, added.model_copy(update={"count": existing_count + added.count})]

    def correct_type(self, corrected_type: ComponentType) -> bool:
        """Replace the embedded homebrew type with its new version `corrected_type`. Return whether it changed."""
        if not self.custom or self.custom == corrected_type:
            return False
        if (self.custom.id, self.kind) != (corrected_type.id, corrected_type.kind):
            return False
        self.custom = corrected_type
        return True

    def add_condition(self, condition: ComponentCondition) -> None:
        new_conditions = {condition} if condition is ComponentCondition.DESTROYED else {condition, *self.conditions}
        self.conditions = [member for member in ComponentCondition if member in new_conditions]

    def remove_conditions(self, *conditions: ComponentCondition) -> None:
        self.conditions = [condition for condition in self.conditions if condition not in conditions]


def add_weapon_damage(weapon: ShipWeaponProfile, damage_bonus: int) -> ShipWeaponProfile:
    """Return `weapon` with `damage_bonus` added. A weapon that deals no damage is unchanged."""
    if not (damage_bonus and weapon.damage):
        return weapon
    return weapon.model_copy(update={"damage": add_constant(weapon.damage, damage_bonus)})
