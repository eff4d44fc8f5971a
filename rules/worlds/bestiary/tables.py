"""Schemas and loaders of the Bestiary's tables."""

from collections.abc import Iterator
from functools import cache, cached_property
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, model_validator

from rules.characters.weapons import DamageType
from rules.dice import DiceAmount
from rules.tables import Catalogue, CatalogueRow, RollTable, RollTableRow, TableModel, load_table


class ProfileEffect(TableModel):
    """The changes that a base profile or one rank of a trait makes to a profile."""

    chance: int = 100  # percent
    chance_per_repeat: int = 0
    raises: dict[str, int] = {}  # by characteristic; one that the creature lacks is unchanged
    wounds: int = 0
    skill_steps: tuple[str, ...] = ()  # skills that gain one step of mastery
    skills: dict[str, int] = {}  # minimum training bonuses, applied after `skill_steps`
    talents: tuple[str, ...] = ()
    traits: tuple[str, ...] = ()
    ratings: dict[str, int] = {}  # added to the rating of each trait
    min_fear: int = 0  # applied after `ratings`
    unnatural: tuple[str, ...] = ()  # characteristics or "Speed", whose multiplier rises by 1
    min_armour: DiceAmount = 0
    armour_bonus: int = 0
    qualities: tuple[str, ...] = ()  # of every natural weapon
    melee_qualities: tuple[str, ...] = ()
    improves_weapons: bool = False  # grants Improved Natural Weapons
    projectile: bool = False  # grants or upgrades the ranged natural weapon
    flyer_multiplier: int = 0  # the Flyer rating is at least this multiple of the final Agility Bonus
    leg_pairs: int = 0  # added to the first pair
    uproots: bool = False
    alternatives: tuple[ProfileEffect, ...] = ()  # one of them applies
    extras: tuple[ProfileEffect, ...] = ()


class TraitRow(CatalogueRow):
    ranks: tuple[ProfileEffect, ...] = ()
    repeat: ProfileEffect | None = None
    needs_attack: bool = False  # a Passive Trap re-rolls it
    needs_mobility: bool = False  # either trap re-rolls it
    excludes: str = ""  # the id of an incompatible trait

    def iter_effects(self, roll_count: int) -> Iterator[ProfileEffect]:
        """Yield the effects of having rolled this trait `roll_count` times."""
        yield from self.ranks[:roll_count] or [ProfileEffect(traits=(self.name,))]
        if self.repeat:
            yield from [self.repeat] * (roll_count - len(self.ranks))


class WeaponSpec(TableModel):
    names: tuple[str, ...]
    damage: DiceAmount = "1d10"  # without the Strength Bonus
    types: tuple[DamageType, ...] = ("R",)
    penetration: DiceAmount = 0
    qualities: tuple[str, ...] = ()
    thrown_range: int = 0  # in metres; 0 for a melee weapon
    is_natural: bool = True


class BaseProfileRow(RollTableRow):
    characteristics: dict[str, int]
    wounds: int
    weapons: tuple[WeaponSpec, ...]
    effect: ProfileEffect
    size: str = ""  # fixed for flora, where it changes no characteristic
    is_swarm: bool = False
    worn_armour: str = ""
    optional_traits: dict[str, int] = {}  # percentage chance by trait id


class FloraTypeRow(RollTableRow):
    is_trap: bool = False
    is_passive: bool = False  # it has only Toughness, and no weapon
    raises: dict[str, int] = {}
    sets: dict[str, int] = {}
    optional_traits: dict[str, int] = {}

    def allows_trait(self, trait: TraitRow) -> bool:
        return not ((self.is_passive and trait.needs_attack) or (self.is_trap and trait.needs_mobility))


class SizeRow(RollTableRow):
    physique: int
    agility: int
    wounds: int
    swarm_wounds: int


class BestiaryWorldTypeRow(CatalogueRow):
    has_flora: bool


class MorphologyRow(RollTableRow):
    traits: tuple[str, ...] = ()
    size: str = "average"


class CreatureTables(TableModel):
    flora: RollTable[BaseProfileRow]
    fauna: RollTable[BaseProfileRow]
    primitive: BaseProfileRow
    flora_types: RollTable[FloraTypeRow]
    sizes: RollTable[SizeRow]
    worlds: Catalogue[BestiaryWorldTypeRow]
    morphologies: RollTable[MorphologyRow]
    communications: RollTable[RollTableRow]
    societies: RollTable[RollTableRow]

    @cached_property
    def bases_by_id(self) -> dict[str, BaseProfileRow]:
        return {row.id: row for row in (*self.fauna.rows, *self.flora.rows, self.primitive)}


class TraitRollRow(RollTableRow):
    """A result that is either the trait `trait` or a roll on `subtable`."""

    trait: str = ""
    subtable: str = ""


def _add_row_ids(table: dict[str, Any]) -> dict[str, Any]:
    """Name each row of `table` after its result, and add the book."""
    rows = [dict.fromkeys(("id", "name"), row.get("trait") or row.get("subtable")) | row for row in table["rows"]]
    return table | {"book": "The Koronus Bestiary", "rows": rows}


class TraitRollTables(TableModel):
    # Keyed by flora type id, fauna base id, "flora-<world>" or "fauna-<world>"
    tables: dict[str, Annotated[RollTable[TraitRollRow], BeforeValidator(_add_row_ids)]]

    @model_validator(mode="after")
    def _validate_results(self) -> Self:
        for table in self.tables.values():
            for row in table.rows:
                if row.trait not in load_trait_table().rows_by_id and row.subtable not in self.tables:
                    raise ValueError(f"{table.title}: unknown trait or subtable {row.id!r}")
        return self


@cache
def load_creature_tables() -> CreatureTables:
    return load_table(__package__, "creatures", CreatureTables)


@cache
def load_trait_table() -> Catalogue[TraitRow]:
    return load_table(__package__, "traits", Catalogue[TraitRow])


@cache
def load_trait_roll_tables() -> dict[str, RollTable[TraitRollRow]]:
    return load_table(__package__, "trait_rolls", TraitRollTables).tables
