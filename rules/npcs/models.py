"""Saved NPC state. `gm_notes` and `profile` are secret even after the NPC is revealed."""

from typing import ClassVar, Literal

from rules.characters.profile import Profile
from rules.entity import Entity, IndexFields, SavedModel
from rules.references import PlaceReference
from rules.worlds.models import get_ref_entity_id

MAX_NPC_COUNT = 2_000  # limits only manual additions by a GM
MAX_NPC_TEXT_LENGTH = 1_000
MAX_STAT_BLOCK_LENGTH = 4_000

type NpcType = Literal["person", "faction"]
type StandingType = Literal["peer", "reputation", "rival", "friendly", "wary", "hostile", "offended", "pleased"]
NPC_TYPE_LABELS: dict[NpcType, str] = {"person": "Person", "faction": "Faction"}
STANDING_LABELS: dict[StandingType, str] = {
    "peer": "Peer",
    "reputation": "Good Reputation",
    "rival": "Rival",
    "friendly": "Friendly",
    "wary": "Wary",
    "hostile": "Hostile",
    "offended": "Offended by the ship's Turbulent Past",
    "pleased": "Pleased by the ship's Turbulent Past",
}
# The modifier of each standing to social tests with the NPC
STANDING_MODIFIERS: dict[StandingType, int] = {
    "peer": 10,
    "reputation": 10,
    "rival": -10,
    "offended": -20,
    "pleased": 20,
}


class NpcStanding(SavedModel):
    id: str  # by which effects and posted controls refer to it
    type: StandingType


class Npc(Entity):
    """A person or faction. It is `open` in the index while it has a standing in `STANDING_MODIFIERS`."""

    kind: ClassVar[str] = "npc"

    name: str
    type: NpcType = "person"
    revealed: bool = False
    description: str = ""
    gm_notes: str = ""
    location: PlaceReference = ""  # a system or a place
    location_text: str = ""  # a location that is not on the map, used when `location` is empty
    standings: list[NpcStanding] = []  # neutral if empty
    profile: Profile | None = None
    stat_block_text: str = ""  # the source of `profile`, kept for editing

    def get_index_fields(self) -> IndexFields:
        has_modifier = any(standing.type in STANDING_MODIFIERS for standing in self.standings)
        return IndexFields(self.name, public=self.revealed, open=has_modifier, parent=get_ref_entity_id(self.location))
