"""The tables of Planetary Traits."""

from functools import cache
from typing import Literal

from rules.dice import DiceAmount
from rules.tables import Catalogue, CatalogueRow, RollTable, RollTableRow, TableModel, load_table

ARMOURY_PER_PIP = 10  # Armoury points for each pip of a trait's dice

type PerkId = Literal[
    "battlegroup", "stratagems", "ground_assets", "limited_uses",
    "own_salvage", "own_weapon", "enemy_salvage", "enemy_weapon", "battle_honour",
    "training", "kill_experience", "tested_crews", "knight_works", "veterans",
    "titan", "cheap_repair", "titan_weapon", "extra_scion_weapon", "upgrade", "scion",
]  # fmt: skip


class PerkGrant(TableModel):
    """A perk that a trait provides. `reach` is where the battle must be for it to apply.

    A grant with reach "world" applies to any faction that fights over the world.
    """

    perk: PerkId
    value: int = 1
    reach: Literal["anywhere", "linked", "system", "world"] = "anywhere"
    defending: bool = False


class WorldTypeRow(CatalogueRow):
    rolls_anew: bool = False  # a world changed to this type rolls a new trait


class PlanetaryTraitRow(CatalogueRow):
    type: str
    active: bool = False
    kinds: str = ""  # the table of its sub-roll
    armoury: int = 0
    honour: int = 0
    once: DiceAmount = 0  # tens of Armoury, rolled when the trait is gained
    each_phase: DiceAmount = 0  # tens of Armoury, rolled in each End phase
    rush_loss: int = 0
    supply: int = 0
    perks: tuple[PerkGrant, ...] = ()


class UnitKindRow(RollTableRow):
    choose: bool = False


class KnightBannerRow(CatalogueRow):
    needs: int


class PlanetaryTraitTables(TableModel):
    types: Catalogue[WorldTypeRow]
    traits: Catalogue[PlanetaryTraitRow]
    kinds: dict[str, RollTable[UnitKindRow]]
    banners: Catalogue[KnightBannerRow]
    seneschals: RollTable[RollTableRow]

    def list_traits_for_type(self, world_type: str) -> list[PlanetaryTraitRow]:
        return [trait for trait in self.traits.rows if trait.type == world_type]

    def get_kind_names(self, table_id: str) -> dict[str, str]:
        return {row.id: row.name for row in self.kinds[table_id].rows if not row.choose} if table_id else {}


@cache
def load_trait_tables() -> PlanetaryTraitTables:
    return load_table(__package__, "traits", PlanetaryTraitTables)
