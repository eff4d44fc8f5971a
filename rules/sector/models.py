"""Saved models of factions and their worlds, and queries filtered by visibility."""

from dataclasses import dataclass
from typing import ClassVar

from rules.entity import Entity, IndexFields
from rules.errors import UserError
from rules.game import Game
from rules.references import ExplorerId, FactionId, SectorWorldId, WeakPlaceReference, WeakSystemId
from rules.sector.tables import PlanetaryTraitRow, load_trait_tables
from rules.sector.waypoints import get_visible_system_names
from rules.worlds.models import WorldPartSummary

MAX_FACTIONS, MAX_WORLDS = 8, 200
MAX_POINTS, MAX_INCOME = 1_000_000, 10_000


class Faction(Entity):
    kind: ClassVar[str] = "faction"

    name: str
    badge: int = 0  # index of its map colour
    player: ExplorerId = ""  # an explorer id, or blank if the GM plays the faction
    home: SectorWorldId = ""  # a world's id
    household: bool = False  # it fields a Knight Household
    armoury: int = 0
    honour: int = 0
    supply: int = 0  # repair-only points, which expire in the next End phase

    def get_index_fields(self) -> IndexFields:
        return IndexFields(self.name, public=True)


class SectorWorld(Entity):
    """The sub-sector data of a world. Its id is a place reference, or the id of a system treated as one world."""

    kind: ClassVar[str] = "sector_world"

    id: WeakPlaceReference = ""
    system: WeakSystemId = ""  # blank for a planet in no charted system
    type: str = ""
    controller: FactionId = ""  # a faction's id
    armoury: int = 0  # its income in each End phase
    honour: int = 0
    rushed: int = 0  # Armoury income permanently lost to Production Rushes
    trait: str = ""
    speciality: str = ""  # the kind of Titan or Knight; blank while it waits to be chosen
    bounty: int = 0  # extra Armoury income, rolled once when the trait was gained
    may_choose: bool = False  # a home world whose player has yet to choose its trait

    def get_index_fields(self) -> IndexFields:
        return IndexFields(parent=self.system)

    @property
    def trait_row(self) -> PlanetaryTraitRow | None:
        return load_trait_tables().traits[self.trait] if self.trait else None

    @property
    def income(self) -> int:
        """Armoury income per End phase, after Production Rush losses and excluding the trait."""
        return max(0, self.armoury - self.rushed)

    @property
    def trait_name(self) -> str:
        if not (rule := self.trait_row):
            return ""
        kind = load_trait_tables().get_kind_names(rule.kinds).get(self.speciality, "to be chosen")
        return f"{rule.name} ({kind})" if rule.kinds else rule.name


@dataclass(frozen=True, slots=True)
class NamedSectorWorld:
    world: SectorWorld
    name: str
    hidden: bool  # hidden from players; true only in the results for a GM or the controller's player


def list_factions(game: Game) -> list[Faction]:
    """Return all factions, oldest first."""
    return game.entities.find_all(Faction)[::-1]


def list_sector_worlds(game: Game, *, gm: bool) -> list[NamedSectorWorld]:
    """Return the existing worlds that the viewer may see, oldest first, without loading any system."""
    return attach_world_names(game, game.entities.find_all(SectorWorld)[::-1], gm=gm)


def list_known_worlds(game: Game) -> list[NamedSectorWorld]:
    """Return the worlds that the current user may see in private: a player also knows their factions' hidden ones."""
    known_faction_ids = {faction.id for faction in list_factions(game) if can_control_faction(game, faction)}
    return [
        named_world
        for named_world in list_sector_worlds(game, gm=game.is_gm or bool(known_faction_ids))
        if game.is_gm or not named_world.hidden or named_world.world.controller in known_faction_ids
    ]


def attach_world_names(game: Game, sector_worlds: list[SectorWorld], *, gm: bool) -> list[NamedSectorWorld]:
    system_ids = {world.system for world in sector_worlds if world.system}
    place_refs = [world.id for world in sector_worlds if world.id != world.system]

    def get_visible_names(*, gm: bool) -> dict[str, str]:
        return get_visible_system_names(game, system_ids, gm=gm) | game.entities.get_names(
            WorldPartSummary, ids=place_refs, public=None if gm else True
        )

    public_names = get_visible_names(gm=False)
    visible_names = get_visible_names(gm=True) if gm else public_names
    hidden_ids = {
        world.id
        for world in sector_worlds
        if world.id not in public_names or (world.system and world.system not in public_names)
    }
    return [
        NamedSectorWorld(world, visible_names[world.id], world.id in hidden_ids)
        for world in sector_worlds
        if world.id in visible_names and (gm or world.id not in hidden_ids)
    ]


def can_control_faction(game: Game, faction: Faction | None) -> bool:
    player_ids = {explorer.id for explorer in game.crew if explorer.user_id == game.user_id}
    return game.is_gm or bool(faction and faction.player in player_ids)


def require_faction_control(game: Game, faction: Faction | None) -> None:
    if not can_control_faction(game, faction):
        raise UserError(f"Only {f'the player of {faction.name} or ' if faction else ''}a GM can do that.")
