"""Saved Endeavour state. All of it is public except the location of a deposit."""

from typing import ClassVar, Literal, get_args

from rules.entity import Entity, IndexFields, SavedModel
from rules.flows import Effects, Flow
from rules.references import ColonyId, EndeavourId, PlaceReference

MAX_OPEN_ENDEAVOURS = 50
MAX_OBJECTIVES = 10
MAX_OBJECTIVE_BONUSES = 10
MAX_ACHIEVEMENT_POINTS = 100_000
MAX_PROFIT_FACTOR_REWARD = 100

type EndeavourSize = Literal["lesser", "greater", "grand"]
type ObjectiveTheme = Literal["military", "criminal", "exploration", "trade", "creed"]
OBJECTIVE_THEMES: tuple[ObjectiveTheme, ...] = get_args(ObjectiveTheme.__value__)


class Objective(SavedModel):
    name: str
    points: int
    themes: list[ObjectiveTheme] = []
    # Reference of the deposit that this Objective depletes; see `rules.endeavours.deposit_refs`
    deposit: PlaceReference = ""
    earned: int | None = None  # points awarded, including bonuses; None until it is achieved

    @property
    def is_achieved(self) -> bool:
        return self.earned is not None


class ObjectiveBonus(SavedModel):
    """Extra Achievement Points for each Objective with `theme`. `why` is the displayed reason."""

    theme: ObjectiveTheme
    points: int
    why: str


class Endeavour(Flow):
    """A goal that is completed by earning Achievement Points.

    `on_complete` runs in the Endeavour's own flow, so its effects can read `flow.surplus` and include decisions.
    """

    kind: ClassVar[str] = "endeavour"

    name: str
    size: EndeavourSize = "lesser"
    target: int  # Achievement Points, before the ship adds to the cost of Objectives
    profit: int = 0  # Profit Factor on completion
    pays: bool = True  # if false, neither the surplus nor the ship adds Profit Factor
    points: int = 0
    objectives: list[Objective] = []
    boons: list[ObjectiveBonus] = []
    # Reference of the deposit depleted on completion; see `rules.endeavours.deposit_refs`
    deposit: PlaceReference = ""
    parent: ColonyId = ""  # the colony that it serves
    promise: str = ""  # one-line plain-text description of `on_complete`
    on_complete: Effects = []
    on_abandon: Effects = []
    state: Literal["open", "complete", "abandoned"] = "open"
    surplus: int = 0  # set on completion

    @property
    def open(self) -> bool:
        return self.state == "open"

    def get_index_fields(self) -> IndexFields:
        return IndexFields(self.name, public=True, open=self.open, waiting=bool(self.waiting), parent=self.parent)


class EndeavourLedger(Entity):
    """The ids of the open Endeavours, and the points and bonuses earned while none was open."""

    kind: ClassVar[str] = "endeavour_ledger"

    open: list[EndeavourId] = []  # the last is the current Endeavour
    held_points: int = 0
    boons: list[ObjectiveBonus] = []
