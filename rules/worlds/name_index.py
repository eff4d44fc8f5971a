"""The saved search index of the names in a world entity."""

from dataclasses import dataclass
from typing import ClassVar

from rules.entity import Entity, IndexFields


@dataclass(slots=True)
class NameIndexEntry:
    ref: str
    name: str
    kind: str  # a place kind, "system" or "creature"
    within: str = ""  # the system's name, or blank if `name` starts with it


class NameIndex(Entity):
    """Search index of the names in one system, planet or creature, so that a search need not load that entity.

    Each entity has one index for GMs and one of revealed names. The id is "<entity id>.<audience>".
    """

    kind: ClassVar[str] = "name_index"

    entries: list[NameIndexEntry]

    def get_index_fields(self) -> IndexFields:
        names = "".join(f"\n{entry.name.casefold()}" for entry in self.entries)
        return IndexFields(f"{names}\n", parent=self.id.partition(".")[2])
