"""Rulebook tables of hulls, components, complications and crews. Homebrew uses the same models."""

from enum import StrEnum
from functools import cache
from typing import Literal

from rules.books import Book, BookSet, is_book_enabled
from rules.dice import DiceAmount
from rules.ships.stats import ShipBonus, ShipTrait
from rules.tables import Catalogue, CatalogueRow, RollTable, RollTableRow, TableModel, load_table


class HullClass(StrEnum):
    TRANSPORT = "transport"
    RAIDER = "raider"
    FRIGATE = "frigate"
    LIGHT_CRUISER = "light_cruiser"
    CRUISER = "cruiser"
    BATTLECRUISER = "battlecruiser"
    GRAND_CRUISER = "grand_cruiser"
    STATION = "station"

    @property
    def label(self) -> str:
        return self.replace("_", " ")

    @property
    def is_large(self) -> bool:
        return self not in (HullClass.TRANSPORT, HullClass.RAIDER, HullClass.FRIGATE)


class WeaponSlot(StrEnum):
    PROW = "prow"
    DORSAL = "dorsal"
    PORT = "port"
    STARBOARD = "starboard"
    KEEL = "keel"


type FiringArc = Literal["fore", "port", "starboard", "aft"]


def get_firing_arcs(slot: WeaponSlot, hull_class: HullClass) -> tuple[FiringArc, ...]:
    match slot:
        case WeaponSlot.PORT:
            return ("port",)
        case WeaponSlot.STARBOARD:
            return ("starboard",)
        case WeaponSlot.KEEL:
            return ("fore", "port", "starboard", "aft")
        case WeaponSlot.PROW if not hull_class.is_large:
            return ("fore",)
        case _:
            return ("fore", "port", "starboard")


class ComponentKind(StrEnum):
    DRIVE = "drive"
    WARP_ENGINE = "warp_engine"
    GELLER_FIELD = "geller_field"
    VOID_SHIELD = "void_shield"
    BRIDGE = "bridge"
    LIFE_SUSTAINER = "life_sustainer"
    CREW_QUARTERS = "crew_quarters"
    AUGUR_ARRAY = "augur_array"
    MACROBATTERY = "macrobattery"
    LANCE = "lance"
    TORPEDO_TUBES = "torpedo_tubes"
    LANDING_BAY = "landing_bay"
    NOVA_CANNON = "nova_cannon"
    HOLD = "hold"
    AUGMENT = "augment"
    FACILITY = "facility"

    @property
    def label(self) -> str:
        return {ComponentKind.DRIVE: "plasma drive", ComponentKind.GELLER_FIELD: "Geller field"}.get(
            self
        ) or self.replace("_", " ")


ESSENTIAL_KINDS = (
    ComponentKind.DRIVE, ComponentKind.WARP_ENGINE, ComponentKind.GELLER_FIELD, ComponentKind.VOID_SHIELD,
    ComponentKind.BRIDGE, ComponentKind.LIFE_SUSTAINER, ComponentKind.CREW_QUARTERS, ComponentKind.AUGUR_ARRAY,
)  # fmt: skip
WEAPON_KINDS = (ComponentKind.MACROBATTERY, ComponentKind.LANCE)
LAUNCHER_KINDS = (ComponentKind.TORPEDO_TUBES, ComponentKind.LANDING_BAY, ComponentKind.NOVA_CANNON)
MOUNTED_KINDS = (*WEAPON_KINDS, *LAUNCHER_KINDS)
_CRUISER_SIZED_CLASSES = (HullClass.BATTLECRUISER, HullClass.GRAND_CRUISER, HullClass.STATION)

type HitRule = Literal["", "disrupt", "blind", "drain", "drain_manoeuvrability"]
type ComponentOrigin = Literal["standard", "archeotech", "xenotech"]


class ShipFeature(CatalogueRow):
    """Base class of the table entries that give a ship bonuses or traits."""

    bonuses: tuple[ShipBonus, ...] = ()
    traits: tuple[ShipTrait, ...] = ()
    book: Book | None = None  # the supplement that must be enabled to obtain it
    rule: str = ""  # a special rule that the GM applies


class HullType(ShipFeature):
    hull_class: HullClass
    speed: int
    manoeuvrability: int
    detection: int
    integrity: int
    armour: int
    turrets: int
    space: int
    points: int
    slots: tuple[WeaponSlot, ...]
    built_in: tuple[str, ...] = ()  # components that take no Space and cost no Ship Points
    for_sale: bool = True
    history: str = ""  # the Past History id of every ship with this hull
    borrowed_class: HullClass | None = None  # the hull also accepts that class's components of `borrowed_kinds`
    borrowed_kinds: tuple[ComponentKind, ...] = ()


class ShipWeaponProfile(TableModel):
    strength: int
    damage: DiceAmount
    crit: int  # 0 if it causes no criticals
    range: int
    lance: bool = False
    components_hit: int = 1  # by a critical of 1 or 2
    degrees_per_hit: int = 0  # for each extra hit; 0 uses the default of a macrobattery or lance
    penetration: int = 0  # subtracted from the target's Armour
    critical_result: DiceAmount = "1d5"
    reloads: bool = False  # cannot fire in consecutive turns
    full_damage_range: int = 0  # if not 0, `damage` loses its constant beyond this distance
    on_hit: HitRule = ""
    strength_dice: DiceAmount = 0  # if not 0, it is rolled for each shot, and `strength` is its maximum


class LauncherProfile(TableModel):
    """The numbers of torpedo tubes, a landing bay or a nova cannon."""

    strength: int = 1  # torpedoes in a salvo, or squadrons launched at once
    strength_dice: DiceAmount = 0  # as in ShipWeaponProfile
    capacity: int  # torpedoes, squadrons or shells
    launch_speed: int = 0  # VU added to the first move of a salvo or squadron
    accuracy: int = 0
    # Nova cannons only.
    damage: DiceAmount = 0
    min_range: int = 0
    range: int = 0
    morale_damage: DiceAmount = 0
    misfire_degrees: int = 0  # if not 0, the firing ship takes a critical for each this many degrees of failure


class ComponentMode(TableModel):
    """A state that users can switch a component to. Its values are added to the component's."""

    name: str
    bonuses: tuple[ShipBonus, ...] = ()
    traits: tuple[ShipTrait, ...] = ()
    power: int = 0
    damage: int = 0
    range: int = 0
    on_hit: HitRule = ""  # if not empty, replaces the weapon's rule
    days: int = 0  # if not 0, the mode ends after this many days, and users cannot switch to it or from it
    next_mode_number: int = 0  # the mode that follows when users switch this one off


class ComponentExplosion(TableModel):
    """What happens, with a chance of `percent`, when a component is damaged."""

    percent: int = 100
    hull_damage: DiceAmount
    destroys: bool = False
    ignites: Literal["", "drive", "any"] = ""


class ComponentSize(TableModel):
    """A component's Power and Space on hulls of `classes`. Empty `classes` matches every hull class."""

    classes: tuple[HullClass, ...] = ()
    power: int = 0
    space: int = 0
    generates: int = 0


class ComponentType(ShipFeature):
    short: str = ""  # abbreviated name, for the schematic
    kind: ComponentKind
    origin: ComponentOrigin = "standard"
    sizes: tuple[ComponentSize, ...]
    points: int = 0
    once: bool = False  # at most one per ship
    weapon: ShipWeaponProfile | None = None
    slots: tuple[WeaponSlot, ...] = ()  # the slots that accept this weapon; empty means any
    ward: int | None = None  # a d10 of at least this value cancels damage to the component
    for_sale: bool = True
    launcher: LauncherProfile | None = None
    modes: tuple[ComponentMode, ...] = ()  # saved by index, so only append
    explosion: ComponentExplosion | None = None
    max_leg_days: int = 0  # if not 0, the longest interval between a voyage's rolls
    excluded_classes: tuple[HullClass, ...] = ()
    min_hull_space: int = 0
    charges: int = 0  # if not 0, the number of uses before it must be restocked

    @property
    def needs_slot(self) -> bool:
        return self.kind in MOUNTED_KINDS and ShipTrait.REPLACES_HOLD not in self.traits

    @property
    def is_broadside(self) -> bool:
        return self.kind in WEAPON_KINDS and self.slots == (WeaponSlot.PORT, WeaponSlot.STARBOARD)

    def find_size(self, hull_class: HullClass) -> ComponentSize | None:
        """Return the size on `hull_class`, or None if it does not fit. Larger classes default to cruiser sizes."""
        if hull_class in self.excluded_classes:
            return None
        for size in self.sizes:
            if not size.classes or hull_class in size.classes:
                return size
        return self.find_size(HullClass.CRUISER) if hull_class in _CRUISER_SIZED_CLASSES else None

    def fits_hull(self, hull: HullType) -> bool:
        """Return whether `hull` accepts this type, through its own class or its `borrowed_class`."""
        if hull.space < self.min_hull_space:
            return False
        borrowed_class = hull.borrowed_class if self.kind in hull.borrowed_kinds else None
        return bool(self.find_size(hull.hull_class) or (borrowed_class and self.find_size(borrowed_class)))


class ComplicationRow(ShipFeature, RollTableRow):
    grants: ComponentOrigin | None = None  # the ship is built with one component of this origin
    critical_ward: int | None = None  # a d10 of at least this value cancels a critical
    component_ward: int | None = None  # likewise, cancels the damaged or unpowered condition on a component


class CrewQualityEntry(CatalogueRow):
    rating: int
    points: int | None = None  # None if it cannot be bought


class CrewThresholdEntry(ShipFeature):
    """A penalty that applies while the ship attribute named by `track` is less than `below`."""

    track: Literal["population", "morale"]
    below: int


def _load_with_supplements[R: ShipFeature](name: str, model: type[Catalogue[R]], *books: Book) -> Catalogue[R]:
    """Return the table `name` followed by its rows from `books`. A saved ship needs them, enabled or not."""
    core_table = load_table(__package__, name, model)
    supplement_rows = (row for book in books for row in load_table(__package__, f"{name}_{book}", model).rows)
    return model(
        title=core_table.title, book=core_table.book, page=core_table.page, rows=(*core_table.rows, *supplement_rows)
    )


@cache
def load_hull_table() -> Catalogue[HullType]:
    return _load_with_supplements("hulls", Catalogue[HullType], Book.INTO_THE_STORM, Book.BATTLEFLEET_KORONUS)


@cache
def load_component_table() -> Catalogue[ComponentType]:
    return _load_with_supplements(
        "components", Catalogue[ComponentType], Book.INTO_THE_STORM, Book.BATTLEFLEET_KORONUS, Book.HOSTILE_ACQUISITIONS
    )


@cache
def list_hulls_for_sale(books: BookSet) -> tuple[HullType, ...]:
    return tuple(row for row in load_hull_table().rows if row.for_sale and is_book_enabled(row.book, books))


@cache
def list_enabled_components(books: BookSet) -> tuple[ComponentType, ...]:
    """Return the component types that `books` enables, including those that are not for sale."""
    return tuple(row for row in load_component_table().rows if is_book_enabled(row.book, books))


@cache
def load_oddity_table() -> RollTable[ComplicationRow]:
    return load_table(__package__, "oddities", RollTable[ComplicationRow])


@cache
def load_history_table() -> RollTable[ComplicationRow]:
    return load_table(__package__, "histories", RollTable[ComplicationRow])


@cache
def load_crew_quality_table() -> Catalogue[CrewQualityEntry]:
    return load_table(__package__, "crews", Catalogue[CrewQualityEntry])


@cache
def load_threshold_table() -> Catalogue[CrewThresholdEntry]:
    return load_table(__package__, "thresholds", Catalogue[CrewThresholdEntry])


@cache
def load_injury_table() -> Catalogue[ShipFeature]:
    """Load the kinds of lasting damage that affect a whole ship rather than one component."""
    return load_table(__package__, "injuries", Catalogue[ShipFeature])
