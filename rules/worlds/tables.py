"""Schemas of the World Generator's tables. Each file is loaded on first use."""

from functools import cache
from typing import Literal

from rules.dice import DiceAmount
from rules.tables import Catalogue, CatalogueRow, RollTable, RollTableRow, TableModel, load_table

type Zone = Literal["inner-cauldron", "primary-biosphere", "outer-reaches"]
type DepositCategory = Literal["mineral", "organic", "archeotech", "ruins"]
type NameChoices = tuple[str | tuple[str, ...], ...]
"""A sequence of names. A nested tuple means that one of its names is chosen."""

ZONES: tuple[Zone, ...] = ("inner-cauldron", "primary-biosphere", "outer-reaches")
INNER, PRIMARY, OUTER = ZONES


class FeatureEffectRow(CatalogueRow):
    always: bool = False
    modifiers: dict[str, int] = {}  # to tests taken within the system, by skill or tag


class SystemFeatureRow(RollTableRow):
    choose: Literal["one", "some", "extras"] = "extras"
    effects: tuple[FeatureEffectRow, ...] = ()


class StarRow(RollTableRow):
    colours: tuple[str, ...] = ()
    zones: dict[Zone, str] = {}


class StarColourRow(CatalogueRow):
    rgb: tuple[int, int, int]


class SolarZoneRow(CatalogueRow):
    climate: int
    airless: tuple[str, ...]  # the climates of a world without an atmosphere


class ZoneSizeRow(CatalogueRow):
    elements: int
    days: int


class PlaceKindRow(CatalogueRow):
    solid: bool = False  # can have deposits and inhabitants
    satellite: bool = False
    zone_wide: bool = False  # covers its whole zone; repeats increase its `count`


class StationRow(RollTableRow):
    relics: str


class GraveyardRow(RollTableRow):
    hulks: DiceAmount
    sides: int
    warships: bool = False
    states: tuple[str, ...]


class FleetRow(CatalogueRow):
    relics: str


class PirateCaptainRow(CatalogueRow):
    fleet: str
    flagship: str
    flagship_name: str
    flagship_rating: int
    raider_type: str  # a foe type of `rules.battle`
    raider_name: str


class SystemTables(TableModel):
    captains: Catalogue[PirateCaptainRow]
    features: RollTable[SystemFeatureRow]
    stars: RollTable[StarRow]
    colours: Catalogue[StarColourRow]
    zones: Catalogue[SolarZoneRow]
    sizes: Catalogue[ZoneSizeRow]
    kinds: Catalogue[PlaceKindRow]
    elements: dict[Zone, RollTable[RollTableRow]]
    stations: RollTable[StationRow]
    graveyards: RollTable[GraveyardRow]
    hulk_states: Catalogue[CatalogueRow]
    fleets: Catalogue[FleetRow]
    flagships: RollTable[RollTableRow]


class PlanetBodyRow(RollTableRow):
    size: str
    gravity: int = 0
    minerals: int = 0
    mineral_cap: int | None = None


class PlanetSizeRow(CatalogueRow):
    territories: int
    landmarks: int
    minerals: DiceAmount
    additional: DiceAmount


class GravityRow(RollTableRow):
    orbitals: DiceAmount
    orbital_roll: int = 0
    atmosphere: int = 0


class AtmosphereRow(RollTableRow):
    exposure: int = 0


class AtmosphereCompositionRow(RollTableRow):
    breathable: bool = False
    damage: DiceAmount = 0
    difficulty: int | None = None  # of the Toughness Test that avoids the damage; None if it is unavoidable


class ClimateRow(RollTableRow):
    extreme: Literal["", "heat", "cold"] = ""
    difficulty: int | None = None
    habitability: int = 0
    habitability_cap: int = 99


class HabitabilityRow(RollTableRow):
    water: bool = False
    seas: bool = False
    life: bool = False
    territories: int = 0
    species: DiceAmount = 0


class PlanetTables(TableModel):
    bodies: RollTable[PlanetBodyRow]
    giant_bodies: RollTable[PlanetBodyRow]
    sizes: Catalogue[PlanetSizeRow]
    gravities: RollTable[GravityRow]
    giant_gravities: RollTable[GravityRow]
    orbitals: RollTable[RollTableRow]
    giant_orbitals: RollTable[RollTableRow]
    atmospheres: RollTable[AtmosphereRow]
    compositions: RollTable[AtmosphereCompositionRow]
    climates: RollTable[ClimateRow]
    habitabilities: RollTable[HabitabilityRow]

    def get_body(self, body_id: str) -> PlanetBodyRow:
        return self.bodies.rows_by_id.get(body_id) or self.giant_bodies[body_id]

    def get_gravity(self, gravity_id: str) -> GravityRow:
        return self.gravities.rows_by_id.get(gravity_id) or self.giant_gravities[gravity_id]


class TerritoryTraitRow(CatalogueRow):
    stacks: bool = False


class LandmarkRow(CatalogueRow):
    needs: Literal["", "ice", "seas", "weather", "tides"] = ""


class EnvironmentTables(TableModel):
    base_terrains: RollTable[RollTableRow]
    terrains: Catalogue[CatalogueRow]
    traits: Catalogue[TerritoryTraitRow]
    terrain_traits: dict[str, RollTable[RollTableRow]]
    landmark_rolls: RollTable[RollTableRow]
    landmarks: Catalogue[LandmarkRow]


class DepletionRow(CatalogueRow):
    amount: DiceAmount


class DepositResourceRow(RollTableRow):
    ill_omened: bool = False


class AdditionalResourceRow(RollTableRow):
    id: DepositCategory


class ResourceTables(TableModel):
    additional: RollTable[AdditionalResourceRow]
    abundance: RollTable[RollTableRow]
    depletion: Catalogue[DepletionRow]
    types: dict[DepositCategory, RollTable[DepositResourceRow]]


class NaturalWeapon(TableModel):
    names: tuple[str, ...]
    types: tuple[str, ...] = ("",)
    dice: str = "1d10"
    penetration: int = 0
    qualities: tuple[str, ...] = ("Primitive",)


class BestialArchetypeRow(RollTableRow):
    characteristics: dict[str, int]
    wounds: int
    armour: int = 0
    natural_armour: int = 0
    size: str = "Average"
    flyer: int = 0
    skills: NameChoices
    talents: NameChoices
    traits: NameChoices
    weapons: tuple[NaturalWeapon, ...]
    rule: str = ""


class BestialNatureRow(RollTableRow):
    adapted: bool = False
    body_of: str = ""  # the archetype whose characteristics and Wounds it takes
    fight_trait: bool = False  # `rules.fight` applies a trait with this name
    sizes: tuple[str, ...] = ()
    sets: dict[str, int] = {}
    raises: dict[str, DiceAmount] = {}
    raises_some: dict[str, DiceAmount] = {}
    may_raise: dict[str, DiceAmount] = {}
    wounds: DiceAmount = 0
    set_wounds: int = 0
    armour: int = 0
    may_armour: DiceAmount = 0
    flyer: int = 0
    skills: NameChoices = ()
    talents: NameChoices = ()
    traits: NameChoices = ()
    some_traits: tuple[str, ...] = ()
    penetration: int = 0
    loses: tuple[str, ...] = ()  # weapon qualities


class SpeciesTables(TableModel):
    sizes: dict[str, int]
    adaptations: tuple[str, ...]
    archetypes: RollTable[BestialArchetypeRow]
    natures: dict[str, RollTable[BestialNatureRow]]
    habitat_skills: dict[str, str]  # by terrain id

    def get_natures_by_id(self) -> dict[str, BestialNatureRow]:
        """Return the natures of all archetypes. Only "adapted" repeats, and its rows are equivalent."""
        return {nature.id: nature for table in self.natures.values() for nature in table.rows}


class DepletionRule(TableModel):
    deposits: DiceAmount | None = None
    at_least: int = 0
    optional: bool = False
    amount: DiceAmount


class InhabitantSpeciesRow(RollTableRow):
    relics: str
    needs_life: bool = False


class DevelopmentLevelRow(CatalogueRow):
    vox: bool = False
    drains: tuple[DepletionRule, ...] = ()


class SpeciesDevelopmentRow(RollTableRow):
    guards: dict[str, int] = {}  # ship count by foe type of `rules.battle`
    """The requirements and effects of one species at one Development level."""

    needs_life: bool = False
    lost_technology: bool = False
    prey: bool = False
    drains: tuple[DepletionRule, ...] | None = None
    steps: int = 0
    entrenched_steps: DiceAmount = 0
    ravages: int = 0
    ravages_home: int = 0  # minimum d10 to ravage the home territory, if it differs from `ravages`
    ravages_nearest: bool = False
    ruins_land: bool = False
    rad_zones: Literal["", "outpost", "orbital", "stronghold"] = ""


class InhabitantTables(TableModel):
    species: RollTable[InhabitantSpeciesRow]
    developments: Catalogue[DevelopmentLevelRow]
    ways: dict[str, RollTable[SpeciesDevelopmentRow]]


class NameTables(TableModel):
    starts: tuple[str, ...]
    middles: tuple[str, ...]
    ends: tuple[str, ...]
    founders: tuple[str, ...]
    legacies: tuple[str, ...]
    epithets: tuple[str, ...]
    omens: tuple[str, ...]
    hides: tuple[str, ...]
    nouns: dict[str, tuple[str, ...]]  # by kind of place, terrain, archetype or species
    warships: tuple[str, ...]
    traders: tuple[str, ...]
    lost_technology: tuple[str, ...]


@cache
def load_name_tables() -> NameTables:
    return load_table(__package__, "names", NameTables)


@cache
def load_system_tables() -> SystemTables:
    return load_table(__package__, "systems", SystemTables)


@cache
def load_planet_tables() -> PlanetTables:
    return load_table(__package__, "planets", PlanetTables)


@cache
def load_environment_tables() -> EnvironmentTables:
    return load_table(__package__, "environments", EnvironmentTables)


@cache
def load_resource_tables() -> ResourceTables:
    return load_table(__package__, "resources", ResourceTables)


@cache
def load_species_tables() -> SpeciesTables:
    return load_table(__package__, "species", SpeciesTables)


@cache
def load_inhabitant_tables() -> InhabitantTables:
    return load_table(__package__, "inhabitants", InhabitantTables)
