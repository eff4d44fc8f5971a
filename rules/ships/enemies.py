"""Xenos and Chaos ships: their tables, special rules and construction."""

from functools import cache
from typing import Annotated

from rules.books import Book, BookSet, is_book_enabled
from rules.dice import Dice, DiceAmount, parse_formula
from rules.ships.components import Component, ComponentOverrides
from rules.ships.models import Ship, create_empty_ship
from rules.ships.ordnance import DEFAULT_CRAFT_FACTION, TorpedoStock, create_squadrons
from rules.ships.stats import ShipBonus, ShipTrait
from rules.ships.tables import (
    ComponentExplosion,
    ComponentKind,
    ComponentSize,
    ComponentType,
    FiringArc,
    HullClass,
    HullType,
    LauncherProfile,
    ShipWeaponProfile,
    WeaponSlot,
)
from rules.tables import Catalogue, CatalogueRow, TableModel, load_table, make_row_id_validator

ID_PREFIX = "enemy_"  # of the hull and component types, which are embedded in each ship
_SALVOES_PER_MAGAZINE, _SQUADRONS_PER_STRENGTH = 6, 3
_COMMON_COMPONENT_IDS = ("combat_bridge", "vitae", "voidsmen", "m100")
_SIDE_SLOTS = (WeaponSlot.PORT, WeaponSlot.STARBOARD)
_SMALL_HULL_SPACE, _LARGE_HULL_SPACE = 40, 75
_SMALL_HULL_POINTS, _LARGE_HULL_POINTS = 40, 60


class EnemyWeaponEntry(CatalogueRow):
    """A weapon or launcher. If `strength` is a dice formula, it is rolled for each shot."""

    kind: ComponentKind = ComponentKind.MACROBATTERY
    strength: DiceAmount
    damage: DiceAmount = 0
    crit: int = 0
    range: int = 0
    hits_per_step: int = 1  # extra hits for each degree of success, or for each 3 degrees of a lance
    max_pulses: int = 0  # if not 0, each hit allows another test, up to this many hits
    extra_crew_loss: int = 0  # for each hit that passes the shields
    max_per_target: int = 0  # if not 0, how many weapons of this type can fire on one ship in a turn
    arcs: tuple[FiringArc, ...] = ()  # overrides the arcs of its slot
    warhead: str = ""  # overrides the warhead of the species


class SpeciesEntry(CatalogueRow):
    """The rules that all ships of a species share. The id is also that of a fleet in a star system."""

    book: Book = Book.BATTLEFLEET_KORONUS
    den_weight: int = 0
    hulk_divisor: int = 1  # of the hulk count in a graveyard
    drive: str = "Plasma Drive"
    bonuses: tuple[ShipBonus, ...] = ()
    traits: tuple[ShipTrait, ...] = ()
    field: str = ""  # the name of a component that gives `field_bonuses`
    field_bonuses: tuple[ShipBonus, ...] = ()
    macrobattery_accuracy: int = 0
    straight_move_bonus: DiceAmount = 0  # extra VU after a move without a turn
    has_solar_sails: bool = False
    craft_faction: str = DEFAULT_CRAFT_FACTION
    warhead: str = "plasma"
    guidance: str = "standard"
    torpedo_range: int = 40
    boarding_torpedo_damage: DiceAmount = 0  # if not 0, overrides the damage of the boarding warhead
    evades_turrets: bool = False  # its torpedoes and bombers cancel the bonus for turrets
    prefers_boarding: bool = False
    first_names: tuple[str, ...]
    last_names: tuple[str, ...]


class EnemyShipEntry(CatalogueRow):
    species: str
    hull_class: HullClass
    roll: tuple[int, int] = (0, 0)  # on the lower of two d100; entries with the same range are equally likely
    # Speed, Manoeuvrability, Detection, Hull Integrity, Armour, shields, turrets and crew rating
    profile: tuple[int, int, int, int, int, int, int, int]
    weapons: tuple[str, ...]  # each is "SLOT WEAPON_ID"; the slot "sides" means port and starboard
    house_values: str = ""  # the values that no source gives
    bonuses: tuple[ShipBonus, ...] = ()
    max_turn: int = 0  # if not 0, overrides the turn limit, in eighths of a circle
    ram_bonus: int = 0
    cannot_be_boarded: bool = False
    is_core: bool = False  # available without the book of its species

    @property
    def species_entry(self) -> SpeciesEntry:
        return load_enemy_tables().species[self.species]

    @property
    def book(self) -> Book | None:
        return None if self.is_core else self.species_entry.book

    @property
    def full_name(self) -> str:
        return f"{self.species_entry.name} {self.name}"

    @property
    def provenance(self) -> str:
        house_text = f" Voidfarer's own: {self.house_values}." * bool(self.house_values)
        return f"Its figures are second-hand.{house_text}"


class EnemyTables(TableModel):
    species: Catalogue[SpeciesEntry]
    weapons: Catalogue[EnemyWeaponEntry]
    ships: Catalogue[EnemyShipEntry]


@cache
def load_enemy_tables() -> EnemyTables:
    return load_table(__package__, "enemies", EnemyTables)


type EnemyShipId = Annotated[str, make_row_id_validator(lambda: load_enemy_tables().ships.rows_by_id, allow_empty=True)]


def list_enemy_ships(books: BookSet, species_id: str = "") -> list[EnemyShipEntry]:
    """Return the ship classes that `books` enables, of `species_id` or else of every species."""
    entries = load_enemy_tables().ships.rows
    return [entry for entry in entries if species_id in ("", entry.species) and is_book_enabled(entry.book, books)]


def is_species_enabled(species_id: str, books: BookSet) -> bool:
    species = load_enemy_tables().species.rows_by_id.get(species_id)
    return species is not None and species.book in books


def roll_enemy_class(dice: Dice, species_id: str) -> EnemyShipEntry:
    """Roll a ship class of `species_id` with the lower of two d100."""
    result = min(dice.roll_die(100), dice.roll_die(100))
    entries = (entry for entry in load_enemy_tables().ships.rows if entry.species == species_id)
    candidates = [entry for entry in entries if entry.roll[0] <= result <= entry.roll[1]]
    return dice.pick_one(candidates) if len(candidates) > 1 else candidates[0]


def find_enemy_class(ship: Ship) -> EnemyShipEntry | None:
    if not ship.hull_id.startswith(ID_PREFIX):
        return None
    return load_enemy_tables().ships.rows_by_id.get(ship.hull_id.removeprefix(ID_PREFIX))


def find_species(ship: Ship) -> SpeciesEntry | None:
    return entry.species_entry if (entry := find_enemy_class(ship)) else None


def find_enemy_weapon(component: Component) -> EnemyWeaponEntry | None:
    if not component.base.startswith(ID_PREFIX):
        return None
    return load_enemy_tables().weapons.rows_by_id.get(component.base.removeprefix(ID_PREFIX))


def has_solar_sails(ship: Ship) -> bool:
    """Return whether the species of `ship` has solar sails, and its drive is working."""
    species = find_species(ship)
    return bool(species and species.has_solar_sails and ship.has_working_component(ComponentKind.DRIVE))


def generate_enemy_ship(dice: Dice, class_id: str) -> Ship:
    """Return an NPC ship of the class `class_id`, at full strength and with a random name."""
    entry = load_enemy_tables().ships[class_id]
    species, mounts = entry.species_entry, _list_mounts(entry)
    name = f"{dice.pick_one(species.first_names)} {dice.pick_one(species.last_names)}"
    ship = create_empty_ship(name, _build_hull(entry, tuple(slot for slot, _ in mounts)))
    *_, shield_count, _, ship.crew_rating = entry.profile
    is_large = entry.hull_class.is_large
    drive_size = ComponentSize(generates=75 if is_large else 45)
    ship.add_component(_create_component("drive", species.drive, ComponentKind.DRIVE, sizes=(drive_size,)))
    for component_id in ("strelov_2" if is_large else "strelov_1", "geller_field", *_COMMON_COMPONENT_IDS):
        ship.add_component(Component(base=component_id))
    if shield_count:
        shield_bonus = ShipBonus.model_validate({"stat": "shields", "value": shield_count})
        ship.add_component(
            _create_component("shields", "Void Shields", ComponentKind.VOID_SHIELD, bonuses=(shield_bonus,))
        )
    if species.field:  # it replaces the void shields
        ship.add_component(
            _create_component("field", species.field, ComponentKind.VOID_SHIELD, bonuses=species.field_bonuses)
        )
    for slot, weapon in mounts:
        ship.add_component(_create_weapon(weapon, species), slot)
    ship.npc = True
    ship.fill_gauges()
    return ship


def _list_mounts(entry: EnemyShipEntry) -> list[tuple[WeaponSlot, EnemyWeaponEntry]]:
    return [
        (slot, load_enemy_tables().weapons[weapon_id])
        for slot_name, weapon_id in map(str.split, entry.weapons)
        for slot in (_SIDE_SLOTS if slot_name == "sides" else (WeaponSlot(slot_name),))
    ]


def _build_hull(entry: EnemyShipEntry, slots: tuple[WeaponSlot, ...]) -> HullType:
    speed, manoeuvrability, detection, integrity, armour, _, turrets, _ = entry.profile
    species, is_large = entry.species_entry, entry.hull_class.is_large
    return HullType(
        id=ID_PREFIX + entry.id,
        name=entry.full_name,
        summary=entry.provenance,
        hull_class=entry.hull_class,
        speed=speed,
        manoeuvrability=manoeuvrability,
        detection=detection,
        integrity=integrity,
        armour=armour,
        turrets=turrets,
        space=_LARGE_HULL_SPACE if is_large else _SMALL_HULL_SPACE,
        points=_LARGE_HULL_POINTS if is_large else _SMALL_HULL_POINTS,
        slots=slots,
        bonuses=(*species.bonuses, *entry.bonuses),
        traits=species.traits,
        for_sale=False,
    )


def _create_component(type_id: str, name: str, kind: ComponentKind, **fields: object) -> Component:
    required_fields = {"id": ID_PREFIX + type_id, "name": name, "kind": kind, "sizes": (ComponentSize(),)}
    component_type = ComponentType.model_validate({**required_fields, "for_sale": False, **fields})
    return Component(base=component_type.id, custom=component_type)


def _create_weapon(entry: EnemyWeaponEntry, species: SpeciesEntry) -> Component:
    formula = parse_formula(str(entry.strength))
    max_strength = formula.constant + sum(count * sides for count, sides in formula.groups)
    strength_dice = entry.strength if formula.groups else 0
    name = entry.name + f" (Strength {formula})" * bool(formula.groups)
    if entry.kind is ComponentKind.TORPEDO_TUBES:
        launcher = LauncherProfile(
            strength=max_strength, strength_dice=strength_dice, capacity=_SALVOES_PER_MAGAZINE * max_strength
        )
        explosion = ComponentExplosion(percent=10, hull_damage="2d5", destroys=True)
        component = _create_component(entry.id, name, entry.kind, launcher=launcher, explosion=explosion)
        component.add_torpedoes(
            TorpedoStock(warhead=entry.warhead or species.warhead, guidance=species.guidance, count=launcher.capacity)
        )
    elif entry.kind is ComponentKind.LANDING_BAY:
        launcher = LauncherProfile(strength=max_strength, capacity=_SQUADRONS_PER_STRENGTH * max_strength)
        component = _create_component(entry.id, name, entry.kind, launcher=launcher)
        component.squadrons = create_squadrons(launcher.capacity, species.craft_faction)
    else:
        is_lance = entry.kind is ComponentKind.LANCE
        profile = ShipWeaponProfile(
            strength=max_strength,
            strength_dice=strength_dice,
            damage=entry.damage,
            crit=entry.crit,
            range=entry.range,
            lance=is_lance,
        )
        component = _create_component(entry.id, name, entry.kind, weapon=profile)
        if species.macrobattery_accuracy and not is_lance:
            component.tweaks = ComponentOverrides(accuracy=species.macrobattery_accuracy)
    return component
