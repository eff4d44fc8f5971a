"""Saved colony state. Totals are not saved; `rules.colony.profile` computes them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal

from pydantic import Field, NonNegativeInt, PositiveInt

from rules.colony import tables
from rules.colony.tables import ColonyTrait, TraitBonuses
from rules.decisions import Choice
from rules.entity import Entity, IndexFields, SavedModel
from rules.flows import Effect, Flow
from rules.game import Game
from rules.references import ColonyId, EndeavourId, ExplorerId, PlaceReference, WeakEndeavourId, WorldPartId
from rules.tables import make_row_id_validator
from rules.worlds.models import get_ref_entity_id
from rules.worlds.tables import DepositCategory

CYCLE_DAYS = 90
MAX_COLONY_SIZE, MAX_TRAIT_TOTAL = 10, 99
MAX_COLONIES, MAX_INFRASTRUCTURE, MAX_HISTORY_ENTRIES, MAX_CHARTER_LENGTH = 100, 20, 81, 600
MAX_UPGRADES, MAX_AFFLICTIONS, MAX_ALERTS = 20, 4, 6

# Alerts other than crisis ids; see `Colony.list_alerts`
SHRUNK_ALERT, COLLAPSE_ALERT = "shrunk", "collapse"

type ColonyStage = Literal["founding", "active", "rival", "abandoned", "sold", "bought_out", "plundered", "lost"]
type InfrastructureCondition = Literal["needed", "working", "disrupted"]
type HarvestPolicy = Literal["ask", "reinvest", "profit"]


class Infrastructure(SavedModel):
    id: str
    type: Annotated[str, make_row_id_validator(lambda: tables.load_colony_tables().infrastructure.rows_by_id)]
    condition: InfrastructureCondition = "needed"
    endeavour: EndeavourId = ""  # id of the Endeavour that is building or repairing it

    @property
    def row(self) -> tables.InfrastructureRow:
        return tables.load_colony_tables().infrastructure[self.type]


class SupportUpgrade(SavedModel):
    id: str
    type: Annotated[str, make_row_id_validator(lambda: tables.load_colony_tables().upgrades.rows_by_id)]
    trait: ColonyTrait | None = None
    note: str = ""  # what a facility makes, or who the contacts are
    people: int = 0
    # Id of the Endeavour building it; until then it uses a slot and gives no bonus
    endeavour: EndeavourId = ""

    @property
    def row(self) -> tables.SupportUpgradeRow:
        return tables.load_colony_tables().upgrades[self.type]

    def get_trait_bonuses(self, colony_type: str) -> TraitBonuses:
        return {self.trait: self.row.chosen} if self.trait else self.row.by_type.get(colony_type, self.row.bonus)


class LeaderQuirk(SavedModel):
    """A Representative's personality or nepotism result."""

    id: Annotated[
        str,
        make_row_id_validator(
            lambda: (
                tables.load_leader_tables().personalities.rows_by_id | tables.load_leader_tables().nepotism.rows_by_id
            )
        ),
    ]
    rolled: TraitBonuses = {}  # bonuses rolled or chosen on appointment

    @property
    def row(self) -> tables.PersonalityRow:
        return tables.load_leader_tables().get_quirk_row(self.id)


class ColonyLeader(SavedModel):
    """A colony's leader: the explorer with id `explorer`, or a Representative with `type` and `quirks`."""

    bonus: int  # the best of Intelligence, Perception and Fellowship Bonus
    explorer: ExplorerId = ""
    name: str = ""
    type: Annotated[
        str, make_row_id_validator(lambda: tables.load_leader_tables().representatives.rows_by_id, allow_empty=True)
    ] = ""
    quirks: list[LeaderQuirk] = []

    @property
    def row(self) -> tables.RepresentativeRow | None:
        return tables.load_leader_tables().representatives.rows_by_id.get(self.type)


class ColonyContract(SavedModel):
    backer: str
    won: int = 0  # points of value negotiated above the usual quarter
    talks_in: int | None = None  # the cycle number of the last renegotiation attempt


class HarvestOrder(SavedModel):
    deposit: WorldPartId  # the deposit's id on the colony's world
    category: DepositCategory
    conservative: bool = False


class Affliction(SavedModel):
    """A lasting calamity. It ends at the first cycle on or after `end_day`, or by a GM's ruling."""

    name: str
    penalties: TraitBonuses = {}  # apply while it lasts
    decay: TraitBonuses = {}  # permanent losses applied each cycle
    end_day: NonNegativeInt | None = None


class RemedyChoice(Choice):
    """Decision on a colony's `alerts`. It is withdrawn when those change."""

    do: str = "colony.remedy_choice"

    alerts: list[str]


@dataclass(frozen=True, slots=True)
class ColonyHistoryEntry:
    """A colony's totals on `day`."""

    day: int
    size: int
    complacency: int
    order: int
    productivity: int
    piety: int
    value: int
    growth: int | None = None  # the growth roll with its bonuses, if one was made


class Colony(Flow):
    kind: ClassVar[str] = "colony"

    name: str
    type: Annotated[str, make_row_id_validator(lambda: tables.load_colony_tables().types.rows_by_id)]
    stage: ColonyStage = "founding"
    world: PlaceReference = ""  # a location reference; see `rules.worlds.repository`
    place: str = ""  # free-text location, used when `world` is empty
    charter: str = ""
    owner: str = ""  # the rival's name; empty for a dynasty colony
    secret: bool = False  # a rival's colony that the GM has not revealed
    endeavour: EndeavourId = ""  # id of the Endeavour that is founding or seizing it

    invested: int = 0
    contract: ColonyContract | None = None
    stake: tuple[PositiveInt, PositiveInt] = (1, 1)  # the fraction that has not been sold
    searched: bool = False  # the in-house Acquisition Test has been made
    site_bonus: bool = False
    gift_taken: bool = False
    # Set until the first cycle for a colony entered with its totals, which already include its buildings and leader.
    # "counted" means that the dynasty's Profit Factor includes them too.
    recording: Literal["", "uncounted", "counted"] = ""

    size: Annotated[int, Field(ge=0, le=MAX_COLONY_SIZE)] = 1
    shifts: TraitBonuses = {}  # permanent gains and losses, by characteristic
    # Ids of the active crises, whose initial losses have been applied
    crises: list[Annotated[str, make_row_id_validator(lambda: tables.load_colony_tables().states.rows_by_id)]] = []
    ceilings: dict[ColonyTrait, NonNegativeInt] = {}  # upper limits imposed by active crises
    afflictions: Annotated[list[Affliction], Field(max_length=MAX_AFFLICTIONS)] = []
    has_shrunk: bool = False  # it fell to Size 1, and no remedy has been applied since
    collapse_cause: str = ""  # why it loses its last Size; at Size 1, that loss awaits a `RemedyChoice`
    accepted_alerts: Annotated[list[str], Field(max_length=MAX_ALERTS)] = []  # those that no longer pause it
    # Alerts whose rally test was failed in this cycle
    failed_alerts: Annotated[list[str], Field(max_length=MAX_ALERTS)] = []
    leader: ColonyLeader | None = None
    appointed_in: int | None = None  # the cycle of the last Representative's appointment
    infrastructure: Annotated[list[Infrastructure], Field(max_length=MAX_INFRASTRUCTURE)] = []
    upgrades: Annotated[list[SupportUpgrade], Field(max_length=MAX_UPGRADES)] = []
    levies: list[WeakEndeavourId] = []  # ids of the open Endeavours that its garrison has served

    harvest: HarvestOrder | None = None
    policy: HarvestPolicy = "ask"
    penance: bool = False  # losses of Order are applied to Piety instead
    growth_bonus: int = 0  # added to the next growth roll
    finds: int = 0  # number of uncollected treasures

    cycles: int = 0
    due: NonNegativeInt = 0  # the day on which this cycle ends
    paused: bool = False  # the calendar skips it; a queued `ResumeColonyCycles` runs the overdue cycles
    history: list[ColonyHistoryEntry] = []

    @property
    def row(self) -> tables.ColonyTypeRow:
        return tables.load_colony_tables().types[self.type]

    @property
    def is_dynasty_owned(self) -> bool:
        return self.stage in ("founding", "active")

    @property
    def is_running(self) -> bool:
        """Whether the colony is active with a Size above 0, and so runs cycles."""
        return self.stage == "active" and self.size > 0

    def list_alerts(self) -> list[str]:
        """Return the ids of its crises, then any alerts about Size 1."""
        if not self.is_running:
            return []
        size_alerts = {SHRUNK_ALERT: self.has_shrunk, COLLAPSE_ALERT: self.collapse_cause}
        return [*self.crises, *(alert for alert, is_active in size_alerts.items() if is_active)]

    def get_index_fields(self) -> IndexFields:
        return IndexFields(
            self.name,
            public=not self.secret,
            open=self.is_dynasty_owned or self.stage == "rival",
            waiting=bool(self.waiting),
            parent=get_ref_entity_id(self.world),
        )


class ColonySchedule(Entity):
    """Each colony's next cycle day, so that the calendar can advance without loading colonies."""

    kind: ClassVar[str] = "colony_almanac"

    due: dict[ColonyId, int] = {}

    def get_index_fields(self) -> IndexFields:
        return IndexFields(resident=True)


class ColonyEffect(Effect):
    """Base class for an effect on the colony with id `colony`.

    It is a no-op if the colony is missing or closed.
    """

    colony: ColonyId

    def apply(self, game: Game, flow: Flow) -> Iterable[Effect] | None:
        colony = game.entities.get(Colony, self.colony)
        return self.apply_to_colony(game, flow, colony) if colony and colony.get_index_fields().open else None

    def apply_to_colony(self, game: Game, flow: Flow, colony: Colony) -> Iterable[Effect] | None:
        raise NotImplementedError
