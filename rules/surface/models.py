"""The saved model of a trek."""

from typing import Annotated, ClassVar

from pydantic import Field

from rules.entity import IndexFields, SavedModel
from rules.expeditions.models import Encounter
from rules.flows import Flow
from rules.references import WeakEntityKey
from rules.surface.tables import TravelModeRow, load_travel_tables
from rules.tables import make_row_id_validator
from rules.teams import TeamHost, TeamScope
from rules.worlds.models import get_ref_entity_id

MAX_TRAIL_LENGTH = 30

type MapSlot = Annotated[int, Field(ge=1)]


class OpenedRuins(SavedModel):
    """Ruins that were opened as the discovery site or expedition `host`."""

    deposit: str
    host: WeakEntityKey
    slot: MapSlot


class Trek(Encounter, TeamHost):
    """A team's journey across the world of `setting`. It is an `Encounter`, so that any hazard can run in it."""

    kind: ClassVar[str] = "trek"

    mode: Annotated[str, make_row_id_validator(lambda: load_travel_tables().modes.rows_by_id)] = "foot"
    # The map slots of the latest regions entered. The last is the current one.
    trail: Annotated[list[MapSlot], Field(min_length=1)]
    days: int = 0
    ended: bool = False
    opened: list[OpenedRuins] = []

    def get_index_fields(self) -> IndexFields:
        return IndexFields(self.name, True, not self.ended, not self.ended, get_ref_entity_id(self.setting.world))

    def get_team_ids(self) -> list[str]:
        return self.team

    def get_team_scope(self) -> TeamScope:
        return TeamScope(self.kind, self.setting.world, "")

    @property
    def slot(self) -> int:
        """The map slot of the team's region."""
        return self.trail[-1]

    @property
    def mode_row(self) -> TravelModeRow:
        return load_travel_tables().modes[self.mode]


def require_trek(flow: Flow) -> Trek:
    """Return `flow`, asserting that it is a Trek, the only flow in which this package's effects run."""
    assert isinstance(flow, Trek)
    return flow
