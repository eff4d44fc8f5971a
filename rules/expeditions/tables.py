"""Schemas of the expedition tables. Each file is loaded on first use."""

from functools import cache
from typing import Any

from rules.characters.profile import Profile
from rules.crew import HarmTrack
from rules.dice import DiceAmount
from rules.endeavours.models import ObjectiveTheme
from rules.flows import Effects
from rules.table_overrides import AddedRow
from rules.tables import Catalogue, CatalogueRow, RollTable, RollTableRow, TableModel, load_table
from rules.treasure.tables import OriginId

NATIVE_FOE_ID = "native"  # placeholder foe id for one of the world's own species


class FoeGroupSpec(TableModel):
    """The size of a group of `foe`.

    It is `each` per explorer, plus one per `every` explorers (rounded up), plus `count`.
    """

    foe: str
    each: int = 0
    every: int = 0
    count: DiceAmount = 0
    one_in: int = 0  # one in this many is replaced by `elite`
    elite: str = ""
    hidden: bool = False  # initially hidden from players
    optional: bool = False  # the rulebook leaves them to the GM's discretion
    half_away: bool = False


class HazardVariant(CatalogueRow):
    gm_choice_only: bool = False  # never chosen at random
    foes: tuple[FoeGroupSpec, ...] = ()
    effects: Effects = []


class HazardDefinition(HazardVariant):
    """A danger, phenomenon, complication, trap, attack or condition. `summary` is public, and `rules` is GM-only."""

    rules: str = ""
    variants: tuple[HazardVariant, ...] = ()  # one is chosen and added to the hazard
    usual: str = ""  # default variant id, if the variant is not rolled
    victims: int = 0  # number of explorers affected, or 0 for the whole team
    lingers: bool = False  # stays active after it is triggered
    always: bool = False  # active without being triggered
    onset: Effects = []  # applied only on activation

    # These fields apply while the hazard is active.
    modifiers: dict[str, int] = {}  # by skill; "Exploration" means all the Exploration skills
    worsens: dict[HarmTrack, int] = {}  # added to each gain
    warms: bool = False  # the climate is one step hotter
    hours_per_fatigue: int = 1  # hours of rest that remove 1 Fatigue
    festers: bool = False  # Rending damage is Toxic

    def find_variant(self, variant_id: str) -> HazardVariant | None:
        return next((variant for variant in self.variants if variant.id == variant_id), None)


class HazardRow(HazardDefinition, RollTableRow):
    pass


class AddedHazard(HazardDefinition):
    """A danger that a GM added. All have the id ADDED_ROW_ID."""

    row: AddedRow

    @classmethod
    def from_row(cls, row: AddedRow) -> AddedHazard:
        return cls.model_validate(row.build_row_fields() | {"row": row, "rules": row.text})


class RewardOption(CatalogueRow):
    effects: Effects = []


class RewardRow(RewardOption):
    """A reward. Its `name` becomes public when it is granted, but its `summary` is always GM-only."""

    ways: tuple[RewardOption, ...] = ()  # alternatives, one of which replaces `effects`
    each: str = ""  # the unit, for a reward that is paid per unit
    ours: bool = False


class ArtefactSpec(TableModel):
    origin: OriginId
    mark: str


class MotiveRow(RollTableRow):
    hook: str
    goal: str
    theme: ObjectiveTheme
    rewards: tuple[RewardRow, ...]
    # Default origin and mark of treasure, unless a reward overrides them
    artefacts: ArtefactSpec | None = None
    worsens: dict[HarmTrack, int] = {}


class ExpeditionSiteRow(RollTableRow):
    hook: str
    living: bool = False  # it needs an ecosystem
    dangers: RollTable[HazardRow]
    rewards: tuple[RewardRow, ...]


class FoeRow(CatalogueRow):
    profile: Profile
    core: str = ""  # its pages in the core rulebook, if it comes from there
    unnatural: dict[str, int] = {}
    toughness_bonus: int = 0
    gear: tuple[str, ...] = ()
    specials: dict[str, str] = {}
    attacks: tuple[str, ...] = ()  # ids of the hazards that it can trigger


class MotiveTables(TableModel):
    calls: RollTable[RollTableRow]
    motives: dict[str, RollTable[MotiveRow]]


class HazardTables(TableModel):
    additional: RollTable[RollTableRow]
    phenomena: dict[str, RollTable[HazardRow]]
    complications: RollTable[HazardRow]
    traps: Catalogue[HazardDefinition]
    attacks: Catalogue[HazardDefinition]


@cache
def load_motive_tables() -> MotiveTables:
    return load_table(__package__, "motives", MotiveTables)


@cache
def load_site_table() -> RollTable[ExpeditionSiteRow]:
    return load_table(__package__, "sites", RollTable[ExpeditionSiteRow])


@cache
def load_hazard_tables() -> HazardTables:
    return load_table(__package__, "hazards", HazardTables)


@cache
def load_condition_table() -> Catalogue[HazardDefinition]:
    return load_table(__package__, "conditions", Catalogue[HazardDefinition])


@cache
def load_foe_table() -> Catalogue[FoeRow]:
    return load_table(__package__, "foes", Catalogue[FoeRow])


@cache
def get_motives_by_id() -> dict[str, MotiveRow]:
    return {row.id: row for table in load_motive_tables().motives.values() for row in table.rows}


@cache
def get_phenomena_by_id() -> dict[str, HazardDefinition]:
    return {row.id: row for table in load_hazard_tables().phenomena.values() for row in table.rows}


@cache
def _get_tables_by_hazard_id() -> dict[str, Catalogue[Any]]:
    hazard_tables = load_hazard_tables()
    catalogues: list[Catalogue[Any]] = [site.dangers for site in load_site_table().rows]
    catalogues += [
        *hazard_tables.phenomena.values(),
        hazard_tables.complications,
        hazard_tables.traps,
        hazard_tables.attacks,
        load_condition_table(),
    ]
    return {row.id: catalogue for catalogue in catalogues for row in catalogue.rows}


@cache
def get_hazards_by_id() -> dict[str, HazardDefinition]:
    return {hazard_id: table[hazard_id] for hazard_id, table in _get_tables_by_hazard_id().items()}


@cache
def get_rewards_by_id() -> dict[str, RewardRow]:
    reward_sources: list[MotiveRow | ExpeditionSiteRow] = [*get_motives_by_id().values(), *load_site_table().rows]
    return {reward.id: reward for source in reward_sources for reward in source.rewards}


def get_hazard_table(hazard: HazardDefinition) -> Catalogue[HazardDefinition]:
    """Return the table that contains `hazard`."""
    return _get_tables_by_hazard_id()[hazard.id]


def get_motive_category(motive: MotiveRow) -> tuple[RollTableRow, RollTable[MotiveRow]]:
    """Return the row of Table 2-1 for the category of `motive`, and that category's table of motives."""
    category_id = next(
        category_id for category_id, table in load_motive_tables().motives.items() if motive.id in table.rows_by_id
    )
    return load_motive_tables().calls[category_id], load_motive_tables().motives[category_id]


def find_site_for_hazard(hazard_id: str) -> ExpeditionSiteRow | None:
    return next((site for site in load_site_table().rows if hazard_id in site.dangers.rows_by_id), None)
