"""Rule tables for colonies, their leaders and their events."""

from functools import cache
from typing import Literal

from rules.characters.tables import SkillSelector
from rules.dice import DiceAmount
from rules.tables import Catalogue, CatalogueRow, RollTable, RollTableRow, TableModel, load_table
from rules.worlds.tables import DepositCategory

type ColonyTrait = Literal["complacency", "order", "productivity", "piety"]
type ColonyCharacteristic = Literal["size"] | ColonyTrait
type TraitBonuses = dict[ColonyTrait, int]

COLONY_TRAITS: tuple[ColonyTrait, ...] = ("complacency", "order", "productivity", "piety")
COLONY_CHARACTERISTICS: tuple[ColonyCharacteristic, ...] = ("size", *COLONY_TRAITS)


class ColonyValueRow(RollTableRow):
    value: int


class ColonyBenefit(TableModel):
    bonus: TraitBonuses = {}
    value: int = 0


class ColonyTypeRow(CatalogueRow):
    cost: DiceAmount
    start: TraitBonuses
    suits: tuple[DepositCategory, ...] = ()
    suited: ColonyBenefit = ColonyBenefit()  # applies while it harvests a deposit whose category is in `suits`
    gift: str = ""  # id of a free upgrade, which requires no Endeavour
    penitent: bool = False  # may take a loss of Order on Piety
    endures: int = 0  # minimum d10 roll that prevents a loss of Size; 0 for none


class ColonyStateRow(CatalogueRow, ColonyBenefit):
    of: ColonyTrait
    crisis: bool = False
    losses: dict[ColonyTrait, DiceAmount] = {}  # applied when the crisis starts; these cannot rise until it ends
    decay: dict[ColonyTrait, DiceAmount] = {}  # losses applied each cycle


class GrowthRow(RollTableRow):
    size: int
    loss: DiceAmount = 0  # to one other characteristic, and at least 1


class InfrastructureRow(RollTableRow):
    working: TraitBonuses
    disrupted: TraitBonuses


class SupportUpgradeRow(CatalogueRow, ColonyBenefit):
    once: bool = False  # limited to one per colony, or one per characteristic if `chosen` is set
    chosen: int = 0  # the bonus to a characteristic of the owners' choice
    by_type: dict[str, TraitBonuses] = {}  # replaces `bonus`, by colony type id
    finds: DiceAmount = 0
    levy: int = 0
    people: DiceAmount = 0
    aids: SkillSelector | None = None  # the tests that get its bonus when their tags name it


class ColonyTables(TableModel):
    names: tuple[str, ...]
    sizes: RollTable[ColonyValueRow]
    types: Catalogue[ColonyTypeRow]
    states: Catalogue[ColonyStateRow]
    growth: RollTable[GrowthRow]
    infrastructure: RollTable[InfrastructureRow]
    upgrades: Catalogue[SupportUpgradeRow]


class RepresentativeRow(CatalogueRow):
    guards: ColonyTrait | None = None
    themes: tuple[str, ...] = ()  # Objective themes that earn the outsourcing bonus
    kin: bool = False  # rolls on the nepotism table


class PersonalityRow(RollTableRow):
    bonus: TraitBonuses = {}
    needs: str = ""  # id of the state that `bonus` requires
    chosen: Literal["", "any", "lowest"] = ""  # a characteristic that gains 1
    losses: dict[ColonyTrait, DiceAmount] = {}
    calamity: int = 0
    more: int = 0  # number of further rolls that replace this result


class LeaderTables(TableModel):
    leadership: RollTable[ColonyValueRow]
    representatives: Catalogue[RepresentativeRow]
    nepotism: RollTable[PersonalityRow]
    personalities: RollTable[PersonalityRow]

    def get_quirk_row(self, quirk_id: str) -> PersonalityRow:
        return self.personalities.rows_by_id.get(quirk_id) or self.nepotism[quirk_id]


class ColonyEventRow(RollTableRow):
    changes: dict[ColonyCharacteristic, DiceAmount] = {}
    disrupts: bool = False


class _ColonyEventTables(TableModel):
    events: RollTable[ColonyEventRow]


@cache
def load_colony_tables() -> ColonyTables:
    return load_table(__package__, "colonies", ColonyTables)


@cache
def load_leader_tables() -> LeaderTables:
    return load_table(__package__, "leaders", LeaderTables)


@cache
def load_colony_event_table() -> RollTable[ColonyEventRow]:
    return load_table(__package__, "events", _ColonyEventTables).events
