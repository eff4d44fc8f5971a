"""Saved models of expeditions.

Player screens are built from `rules.expeditions.projections`, never from these.
"""

import re
from typing import ClassVar, Literal

from pydantic import NonNegativeInt

from rules.entity import IndexFields, SavedModel
from rules.expeditions import tables
from rules.flows import Effects, Flow
from rules.game import Game
from rules.references import EndeavourId, ExpeditionId, ExplorerId, PlaceReference, SiteId, WeakExplorerId, WorldPartId
from rules.table_overrides import AddedRow
from rules.teams import TeamHost, TeamScope
from rules.worlds.models import Creature, get_ref_entity_id

MAX_HOOK_LENGTH = 1000

type Protection = Literal["none", "weatherproofed", "enclosed", "sealed"]


class ExpeditionSetting(SavedModel):
    """The location of an expedition or encounter, and the hazards that are active there."""

    site: str
    world: PlaceReference = ""  # a `rules.worlds.repository` reference
    territory: WorldPartId = ""
    native: Creature | None = None  # fallback species, for a world that has none
    in_force: list[str] = []  # ids of the persistent hazards that are active
    variants: dict[str, str] = {}  # last variant id, by persistent hazard id
    restores: dict[str, Effects] = {}  # effects to apply when a hazard ends, by hazard id
    protection: Protection = "none"  # from the elements, issued to the whole team
    had_world: bool = False  # stays true after the removal of the world clears `world`

    def model_post_init(self, _context: object, /) -> None:
        self.had_world = self.had_world or bool(self.world)


class Expedition(TeamHost):
    kind: ClassVar[str] = "expedition"

    setting: ExpeditionSetting
    motive: str
    phenomena: list[str]
    complication: str
    stage: Literal["secret", "open", "ended"] = "secret"
    given_name: str = ""
    given_hook: str = ""
    team: list[ExplorerId] = []
    team_chosen: bool = False  # if false, an empty `team` means every explorer with no other location
    sprung: dict[str, int] = {}  # trigger count by hazard id
    added_sprung: dict[str, int] = {}  # by name, of the dangers that `sprung` counts under ADDED_ROW_ID
    claimed: list[str] = []  # ids of the granted rewards
    lootings: int = 0
    rot_days: dict[WeakExplorerId, NonNegativeInt] = {}  # days of the current month of Atmospheric Rot
    endeavour: EndeavourId = ""
    discovery_site: SiteId = ""  # id of the discovery card game site, if one was dealt

    def get_index_fields(self) -> IndexFields:
        is_public, is_open = self.stage != "secret", self.stage == "open"
        return IndexFields(self.name, is_public, is_open, is_open, get_ref_entity_id(self.setting.world))

    def get_team_ids(self) -> list[str]:
        return self.team

    def get_team_scope(self) -> TeamScope:
        return TeamScope(self.kind, self.setting.world, self.discovery_site)

    @property
    def is_team_implicit(self) -> bool:
        """Whether nobody has joined, stayed aboard or been chosen by a GM."""
        return not (self.team or self.team_chosen)

    @property
    def has_default_team(self) -> bool:
        """An implicit team leaves the ship when the first hazard is triggered."""
        return self.is_team_implicit and bool(self.sprung)

    @property
    def name(self) -> str:
        return self.given_name or tables.get_motives_by_id()[self.motive].name

    @property
    def rewards(self) -> list[tables.RewardRow]:
        return [*tables.get_motives_by_id()[self.motive].rewards, *tables.load_site_table()[self.setting.site].rewards]


class EnemyGroup(SavedModel):
    foe: str
    count: int
    hidden: bool = False
    creature: Creature | None = None  # if the foe is `tables.NATIVE_FOE_ID`

    @property
    def name(self) -> str:
        return self.creature.name if self.creature else tables.load_foe_table()[self.foe].name

    @property
    def is_warp(self) -> bool:
        """Whether the foe is a creature of the warp."""
        row = None if self.creature else tables.load_foe_table()[self.foe]
        return bool(row and row.profile and row.profile.has_ability("Daemonic"))

    @property
    def fear(self) -> int:
        profile = self.creature.profile if self.creature else tables.load_foe_table()[self.foe].profile
        return max(map(int, re.findall(r"\bFear \(?([1-4])", ", ".join(profile.traits))), default=0)


class Encounter(Flow):
    """The flow that resolves one hazard, or grants one reward."""

    kind: ClassVar[str] = "encounter"

    name: str
    hazard: str = ""
    variant: str = ""
    expedition: ExpeditionId = ""
    setting: ExpeditionSetting  # used only if the encounter has no expedition
    posted: bool = False
    team: list[ExplorerId] = []
    exposed: list[ExplorerId] = []  # ids of the explorers that the hazard affects
    forces: list[EnemyGroup] = []
    has_started_fight: bool = False  # with `forces`
    faced: int = 0  # the highest Fear rating that the team has tested against
    latest: str = ""  # id of the last hazard triggered, since one can trigger another
    verdicts: list[bool] = []  # results of a group test that needs only one success
    trapped: list[ExplorerId] = []
    added_row: AddedRow | None = None  # the GM's own danger, if `hazard` is ADDED_ROW_ID

    def get_index_fields(self) -> IndexFields:
        return IndexFields(self.name, self.posted, bool(self.waiting), bool(self.waiting), self.expedition)

    def get_hazard(self) -> tables.HazardDefinition:
        """Return the encounter's hazard. A reward's encounter has none."""
        return (
            tables.AddedHazard.from_row(self.added_row) if self.added_row else tables.get_hazards_by_id()[self.hazard]
        )

    def find_expedition(self, game: Game) -> Expedition | None:
        return game.entities.get(Expedition, self.expedition) if self.expedition else None

    def get_setting(self, game: Game) -> ExpeditionSetting:
        return (self.find_expedition(game) or self).setting


def require_encounter(flow: Flow) -> Encounter:
    """Return `flow`, asserting that it is an Encounter, the only flow in which this package's effects run."""
    assert isinstance(flow, Encounter)
    return flow
