"""Torpedo and attack craft tables, and the saved models of a launcher's ammunition."""

from functools import cache
from typing import Annotated, Literal

from rules.dice import DiceAmount
from rules.entity import SavedModel
from rules.tables import Catalogue, CatalogueRow, TableModel, load_table, make_row_id_validator

SQUADRONS_PER_STRENGTH = 3
NOVA_SHELL_CAPACITY = 40
DEFAULT_CRAFT_FACTION = "imperial"

type CraftRole = Literal["fighter", "bomber", "assault_boat"]


class WarheadEntry(CatalogueRow):
    damage: DiceAmount
    critical_face: int | None = None  # a damage die of at least this value causes a critical
    terminal_penetration: int  # a damage die of at most this value is re-rolled once
    availability: str
    guidance: str = ""  # the only guidance id that this warhead accepts; empty means any


class GuidanceEntry(CatalogueRow):
    rating: int
    speed: int
    range: int
    acquisition_modifier: int = 0


class CraftEntry(CatalogueRow):
    faction: str
    role: CraftRole
    rating: int
    speed: int
    size: int  # craft in a full squadron
    loss_modifier: int = 0  # added to the craft that a removed squadron loses


class OrdnanceTables(TableModel):
    warheads: Catalogue[WarheadEntry]
    guidances: Catalogue[GuidanceEntry]
    craft: Catalogue[CraftEntry]


@cache
def load_ordnance_tables() -> OrdnanceTables:
    return load_table(__package__, "ordnance", OrdnanceTables)


type WarheadId = Annotated[str, make_row_id_validator(lambda: load_ordnance_tables().warheads.rows_by_id)]
type GuidanceId = Annotated[str, make_row_id_validator(lambda: load_ordnance_tables().guidances.rows_by_id)]
type CraftId = Annotated[str, make_row_id_validator(lambda: load_ordnance_tables().craft.rows_by_id)]


class TorpedoStock(SavedModel):
    """`count` torpedoes of one type, in one component."""

    warhead: WarheadId = "plasma"
    guidance: GuidanceId = "standard"
    count: int

    @property
    def warhead_entry(self) -> WarheadEntry:
        return load_ordnance_tables().warheads[self.warhead]

    @property
    def guidance_entry(self) -> GuidanceEntry:
        return load_ordnance_tables().guidances[self.guidance]

    @property
    def label(self) -> str:
        """The type, such as "Plasma" or "Seeking Melta"."""
        has_default_guidance = self.guidance in ("standard", self.warhead_entry.guidance)
        return f"{self.guidance_entry.name} " * (not has_default_guidance) + self.warhead_entry.name


class Squadron(SavedModel):
    """One squadron of attack craft, in one landing bay."""

    craft: CraftId
    losses: int = 0  # craft missing from a full squadron

    @property
    def craft_entry(self) -> CraftEntry:
        return load_ordnance_tables().craft[self.craft]

    @property
    def craft_count(self) -> int:
        return max(0, self.craft_entry.size - self.losses)


def list_faction_craft(faction: str = DEFAULT_CRAFT_FACTION) -> list[CraftEntry]:
    return [entry for entry in load_ordnance_tables().craft.rows if entry.faction == faction]


def create_squadrons(count: int, faction: str = DEFAULT_CRAFT_FACTION) -> list[Squadron]:
    """Return `count` full squadrons, cycling through the craft of `faction`."""
    entries = list_faction_craft(faction)
    return [Squadron(craft=entries[index % len(entries)].id) for index in range(count)]
