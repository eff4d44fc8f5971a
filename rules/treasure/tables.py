"""Treasure table models and their cached loaders."""

from functools import cache, cached_property
from typing import Any, Literal, cast, get_args

from pydantic import field_validator

from rules.characters.weapons import DamageType, PersonalWeaponProfile
from rules.ships.acquisition import load_acquisition_tables
from rules.ships.stats import ShipBonus, ShipTrait
from rules.skills import includes_skill
from rules.tables import Catalogue, CatalogueRow, RollTable, RollTableRow, TableModel, load_table
from rules.treasure.stats import ArmourPoints, CraftsmanshipGrade, ItemBaseStats, ItemType

type OriginId = Literal["finely-wrought", "archeotech", "xenos", "cursed"]
type SessionPowerId = Literal["test-bonus", "test-reroll", "damage-reroll"]
type CombatModifierId = Literal[
    "attack",  # to hit with the weapon
    "single_shot_attack",
    "burst_attack",  # to hit with Semi-Auto or Full Auto fire
    "parry",  # to Parry with the weapon
    "initiative",  # of the owner
    "strength_bonus",  # of the owner
    "fear",  # added to the wielder's Fear rating, if it is not 0
    "fury_threshold",  # added to the 10 that a damage die needs for Righteous Fury
    "first_attack_armour",  # Armour Points against the first attack of each round
    "pushed_psy_rating",
    "foe_initiative",
    "foe_dodge",  # against the weapon's attacks
    "foe_parry",
]

ARMOURY_TABLE_NAMES = (
    "ranged_weapons", "melee_weapons", "grenades", "upgrades", "armour", "force_fields", "gear", "cybernetics",
    "equipment",
)  # fmt: skip

_SKILL_GROUPS = {
    "Agility-based": (
        "Agility", "Acrobatics", "Concealment", "Contortionist", "Dodge", "Drive", "Pilot", "Security", "Shadowing",
        "Silent Move",
    ),
    "Strength-based": ("Strength", "Climb", "Intimidate", "Swim"),
    "Interaction": ("Blather", "Charm", "Command", "Deceive", "Inquiry", "Interrogation", "Intimidate"),
}  # fmt: skip


class ItemSkillModifier(TableModel):
    """A modifier of `value` to the user's tests of `skills`, which may include skill group names."""

    value: int
    skills: tuple[str, ...]

    def applies_to_skill(self, skill: str) -> bool:
        return any(
            includes_skill(group_skill, skill)
            for name in self.skills
            for group_skill in _SKILL_GROUPS.get(name, (name,))
        )


class SituationalSkillModifier(ItemSkillModifier):
    """A modifier that applies only to a test with one of `tags`. Empty `skills` matches every skill."""

    tags: frozenset[str]


class ProfileChange(TableModel):
    """One clause of an item rule. Numbers are added, except the multipliers `weight`, `range` and `clip`."""

    on: tuple[ItemType, ...] = get_args(ItemType.__value__)
    # Requires any of these traits: qualities, a damage type, a grade or tags
    has: frozenset[str] = frozenset()
    lacks: frozenset[str] = frozenset()

    rule: str = ""
    aids: tuple[ItemSkillModifier, ...] = ()  # skill modifiers that are applied to tests automatically
    situational_aids: tuple[SituationalSkillModifier, ...] = ()
    combat: dict[CombatModifierId, int] = {}
    grants: tuple[str, ...] = ()  # talents and traits of the user
    session_power: SessionPowerId | None = None
    success_degrees: int = 0  # added to a passed test made with the item
    failure_degrees: int = 0
    search: int = 0  # modifier to Search tests to find the item
    secondary_weapon: PersonalWeaponProfile | None = None
    tag: frozenset[str] = frozenset()
    untag: frozenset[str] = frozenset()
    weight: float = 1
    added_kg: float = 0
    bonus: int = 0  # modifier to tests made with the item
    craftsmanship: CraftsmanshipGrade | None = None

    damage: int = 0
    penetration: int = 0
    damage_type: DamageType | None = None
    range: float = 1
    clip: float = 1
    endless: bool = False
    no_reload: bool = False
    gain: frozenset[str] = frozenset()
    lose: frozenset[str] = frozenset()

    armour: int = 0
    strength: int | None = None  # replaces the wearer's bonus

    power: int = 0
    self_powered: bool = False
    output: int = 0
    space: int = 0
    least_space: int = 0
    morale: int = 0
    bonuses: tuple[ShipBonus, ...] = ()
    traits: tuple[ShipTrait, ...] = ()

    @cached_property
    def is_text_only(self) -> bool:
        return self.model_fields_set <= {"on", "has", "lacks", "rule", "aids"}


class ProfileModifierEntry(CatalogueRow):
    changes: tuple[ProfileChange, ...] = ()

    @cached_property
    def changes_by_item_type(self) -> dict[ItemType, list[ProfileChange]]:
        return {
            item_type: [change for change in self.changes if item_type in change.on]
            for item_type in get_args(ItemType.__value__)
        }


class ProfileModifierRow(RollTableRow, ProfileModifierEntry):
    """A quirk or a grade of craftsmanship."""


class TreasureMarkRow(ProfileModifierRow):
    """A special property from an item's origin: a miracle, a xenos construction or a curse."""

    prefix: str = ""
    suffix: str = ""
    again: int = 0  # if non-zero, this row is replaced by that many other rolls
    extra_quirk: tuple[ItemType, ...] = ()
    disguises: bool = False  # whether a ship component is actually of another kind


class TreasureOriginRow(RollTableRow):
    marks: Literal["miracles", "constructions", "curses"] | None = None
    craftsmanship: CraftsmanshipGrade | None = None
    craftsmanship_bonus: int = 0
    quirks: int = 1
    lore: str = ""  # the skill test required before any repair
    passes_for: str = ""  # id of the origin shown while the mark is hidden


class BaseItemEntry(ProfileModifierEntry, ItemBaseStats):
    tags: frozenset[str] = frozenset()
    strength: int = 0
    uses: tuple[str, ...] = ()  # the skills that the item is used for
    aliases: tuple[str, ...] = ()
    availability: str = ""  # empty for an item that exists only as treasure
    armour_qualities: tuple[str, ...] = ()
    added_armour: ArmourPoints = {}  # stacks with worn armour
    field_rating: int = 0  # the Protection Rating of a force field
    unconfirmed: bool = False  # no source confirms the numbers

    @field_validator("availability")
    @classmethod
    def _validate_availability(cls, availability: str) -> str:
        if availability not in load_acquisition_tables().availability.rows_by_id:
            raise ValueError(f"unknown availability {availability!r}")
        return availability


class BaseItemRow(RollTableRow, BaseItemEntry):
    pass


class EquipmentEntry(BaseItemEntry):
    type: ItemType
    availability: str


class TreasureGeneratorTables(TableModel):
    types: RollTable[RollTableRow]
    components: RollTable[RollTableRow]
    origins: RollTable[TreasureOriginRow]
    craftsmanship: RollTable[ProfileModifierRow]
    general: tuple[ProfileModifierEntry, ...]
    fouling: ProfileModifierEntry


class _BaseItemTables(TableModel):
    melee: RollTable[BaseItemRow]
    ranged: RollTable[BaseItemRow]
    armour: RollTable[BaseItemRow]
    gear: RollTable[BaseItemRow]


@cache
def load_generator_tables() -> TreasureGeneratorTables:
    return load_table(__package__, "generator", TreasureGeneratorTables)


@cache
def load_base_item_tables() -> dict[str, RollTable[BaseItemRow]]:
    """Load the base item tables, keyed by item type. Ship components use the shipyard catalogue instead."""
    return dict(load_table(__package__, "bases", _BaseItemTables))


@cache
def load_mark_table(name: str) -> RollTable[TreasureMarkRow]:
    return load_table(__package__, name, RollTable[TreasureMarkRow])


@cache
def load_quirk_table() -> RollTable[ProfileModifierRow]:
    return load_table(__package__, "quirks", RollTable[ProfileModifierRow])


@cache
def load_armoury_table(name: str) -> Catalogue[EquipmentEntry]:
    """Load the catalogue `name`, one of ARMOURY_TABLE_NAMES."""
    return load_table(__package__, name, Catalogue[EquipmentEntry])


def load_upgrade_table() -> Catalogue[EquipmentEntry]:
    return load_armoury_table("upgrades")


@cache
def get_base_items_by_id() -> dict[str, BaseItemEntry]:
    table_rows = [row for table in load_base_item_tables().values() for row in table.rows]
    armoury_rows = [row for name in ARMOURY_TABLE_NAMES for row in load_armoury_table(name).rows]
    return {row.id: row for row in (*table_rows, *armoury_rows)}


def get_base_item(base_id: str) -> BaseItemEntry:
    """Return the base item `base_id`, loading the armoury catalogues only if the treasure tables lack it."""
    for table in load_base_item_tables().values():
        if base_id in table.rows_by_id:
            return table[base_id]
    return get_base_items_by_id()[base_id]


@cache
def get_marks_by_id() -> dict[str, TreasureMarkRow]:
    tables = [load_mark_table(origin.marks) for origin in load_generator_tables().origins.rows if origin.marks]
    return {row.id: row for table in tables for row in table.rows}


def get_table_by_name(name: str) -> RollTable[Any]:
    """Return the table that `name`, the `table` field of a saved TreasureTableRoll, refers to."""
    if name in TreasureGeneratorTables.model_fields:
        return cast("RollTable[Any]", getattr(load_generator_tables(), name))
    return load_quirk_table() if name == "quirks" else load_base_item_tables().get(name) or load_mark_table(name)
