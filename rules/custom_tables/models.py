"""The pack format, and the saved previews and roll results."""

from typing import ClassVar, Literal

from pydantic import Field

from rules.characters.profile import Profile
from rules.entity import MAX_NAME_LENGTH, Entity, IndexFields, SavedModel
from rules.flows import Effects
from rules.npcs.models import MAX_NPC_TEXT_LENGTH, MAX_STAT_BLOCK_LENGTH, NpcType
from rules.ships.tables import ComponentType, HullType
from rules.table_overrides import MAX_TABLE_COUNT, TableDefinition
from rules.treasure.generator import ItemDesign
from rules.treasure.stats import ItemBaseStats, ProfileOverrides

PACK_FORMAT, PACK_VERSION = "voidfarer-pack", 1
MAX_PACK_ENTRIES = 200  # of each kind
MAX_DRAFT_COUNT, MAX_RESULT_COUNT = 5, 20  # a further one replaces the oldest

type ClashPolicy = Literal["rename", "replace", "skip"]


class PackFoe(SavedModel):
    name: str = Field(min_length=1, max_length=MAX_NAME_LENGTH)
    type: NpcType = "person"
    description: str = Field(default="", max_length=MAX_NPC_TEXT_LENGTH)
    profile: Profile
    stat_block_text: str = Field(default="", max_length=MAX_STAT_BLOCK_LENGTH)


class PackGear(SavedModel):
    name: str = Field(min_length=1, max_length=MAX_NAME_LENGTH)
    design: ItemDesign
    custom: ItemBaseStats | None = None
    overrides: ProfileOverrides | None = None


class Pack(SavedModel):
    """Content that moves between campaigns. docs/tables.md documents the file."""

    tables: list[TableDefinition] = Field(default=[], max_length=MAX_TABLE_COUNT)
    foes: list[PackFoe] = Field(default=[], max_length=MAX_PACK_ENTRIES)
    gear: list[PackGear] = Field(default=[], max_length=MAX_PACK_ENTRIES)
    hulls: list[HullType] = Field(default=[], max_length=MAX_PACK_ENTRIES)
    components: list[ComponentType] = Field(default=[], max_length=MAX_PACK_ENTRIES)

    def get_names_by_section(self) -> dict[str, list[str]]:
        return {section: [entry.name for entry in entries] for section, entries in self}

    @property
    def is_single_table(self) -> bool:
        return len(self.tables) == 1 and not (self.foes or self.gear or self.hulls or self.components)


class TableDraft(Entity):
    """Content that a GM previews and has not saved. A single table is a pack of one."""

    kind: ClassVar[str] = "table_draft"

    pack: Pack
    layout: str = ""  # the format that the parser recognised
    notes: list[str] = []  # the parser's assumptions
    clash_policy: ClashPolicy = "rename"
    edited_table_id: str = ""  # the table that saving overwrites, if it still exists
    edited_digest: str = ""  # of that table's definition when the edit was submitted


class TableResult(Entity):
    """A roll that a GM can still post, or whose `effects` are not applied yet."""

    kind: ClassVar[str] = "table_result"

    table_name: str
    dice_text: str
    text: str
    effect_descriptions: list[str] = []
    effects: Effects = []
    is_public: bool = False

    def get_index_fields(self) -> IndexFields:
        return IndexFields(public=self.is_public)
