"""The saved table results from which a Bestiary creature's profile is built."""

from dataclasses import dataclass, field
from typing import Annotated

from pydantic import Field

from rules.tables import make_row_id_validator
from rules.worlds.bestiary.tables import load_creature_tables, load_trait_table

MAX_TRAIT_COUNT = 60

type WorldTypeId = Annotated[
    str, make_row_id_validator(lambda: load_creature_tables().worlds.rows_by_id, allow_empty=True)
]
type _TraitId = Annotated[str, make_row_id_validator(lambda: load_trait_table().rows_by_id)]


@dataclass(slots=True, kw_only=True)
class BestiaryDesign:
    """Row ids of `rules.worlds.bestiary.tables`. A field that does not apply to `base` is blank."""

    base: Annotated[str, make_row_id_validator(lambda: load_creature_tables().bases_by_id)]
    size: Annotated[str, make_row_id_validator(lambda: load_creature_tables().sizes.rows_by_id)] = "average"
    world_type: WorldTypeId = ""
    flora_type: Annotated[
        str, make_row_id_validator(lambda: load_creature_tables().flora_types.rows_by_id, allow_empty=True)
    ] = ""
    # A trait that was rolled several times is repeated
    traits: Annotated[list[_TraitId], Field(max_length=MAX_TRAIT_COUNT)] = field(default_factory=list)
    communication: Annotated[
        str, make_row_id_validator(lambda: load_creature_tables().communications.rows_by_id, allow_empty=True)
    ] = ""
    society: Annotated[
        str, make_row_id_validator(lambda: load_creature_tables().societies.rows_by_id, allow_empty=True)
    ] = ""

    @property
    def is_flora(self) -> bool:
        return self.base in load_creature_tables().flora.rows_by_id

    @property
    def is_primitive(self) -> bool:
        return self.base == load_creature_tables().primitive.id
