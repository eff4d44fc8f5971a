"""Tree view of a world entity. Each node pairs a part with its ancestors; the GM's tools operate on nodes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from rules.errors import UserError
from rules.worlds import projections, tables
from rules.worlds.deposits import get_resource_row
from rules.worlds.models import (
    AnyWorldPart,
    Creature,
    Deposit,
    Inhabitants,
    LoneCreature,
    LonePlanet,
    PirateFleet,
    Place,
    PlaceContainer,
    StarSystem,
    SystemFeature,
    Territory,
    WorldEntity,
)
from rules.worlds.planets import OrbitContext
from rules.worlds.tables import ZONES, Zone


@dataclass(frozen=True, slots=True)
class SolarZone:
    """Tree part for a Solar Zone, which is saved only as the `zone` field of its places."""

    id: Zone


@dataclass(frozen=True, slots=True)
class WorldNode:
    entity: WorldEntity
    part: AnyWorldPart | StarSystem | SolarZone
    parent: WorldNode | None = None

    @property
    def id(self) -> str:
        return self.part.id

    @property
    def ref(self) -> str:
        return f"{self.entity.id}.{self.id}"

    @property
    def system(self) -> StarSystem | None:
        return self.entity if isinstance(self.entity, StarSystem) else None

    @property
    def name(self) -> str:
        """The part's name for the GM. Ruins have their true name, so it can be secret."""
        match self.part:
            case SolarZone(zone):
                return tables.load_system_tables().zones[zone].name
            case SystemFeature():
                return tables.load_system_tables().features[self.part.type].name
            case Deposit():
                return get_resource_row(self.part).name
            case Inhabitants(name=""):
                return tables.load_inhabitant_tables().species[self.part.species].name
            case PirateFleet():
                return "The pirate fleet"
        return self.part.name

    @property
    def is_revealed(self) -> bool:
        """Whether this part and all its ancestors are revealed. A zone is revealed if its system is."""
        return all(isinstance(node.part, SolarZone) or node.part.revealed for node in self.get_path())

    def build_projection(self, *, gm: bool) -> projections.WorldPartProjection:
        if not (gm or self.is_revealed):
            raise UserError("The explorers know nothing of that.")
        match part := self.part:
            case StarSystem():
                return projections.project_system(part, gm=gm)
            case SolarZone(zone):
                assert self.system
                return projections.project_zone(self.system, zone, gm=gm)
            case SystemFeature():
                return projections.project_feature(part)
            case PirateFleet():
                return projections.project_pirates(part, gm=gm)
            case Place():
                return projections.project_place(part, gm=gm)
            case Territory():
                return projections.project_territory(part, gm=gm)
            case Deposit():
                return projections.project_deposit(part, gm=gm)
            case Creature():
                return projections.project_creature(part, gm=gm)
            case Inhabitants():
                return projections.project_inhabitants(part, gm=gm)

    def get_path(self) -> list[WorldNode]:
        """Return the nodes from the root to this node, inclusive."""
        return [*(self.parent.get_path() if self.parent else ()), self]

    def find_nearest[T](self, part_type: type[T]) -> T | None:
        """Return this part or its closest ancestor that is a `part_type`, or None."""
        return next((node.part for node in reversed(self.get_path()) if isinstance(node.part, part_type)), None)

    def get_place(self) -> Place:
        place = self.find_nearest(Place)
        assert place
        return place

    def get_orbit_context(self) -> OrbitContext:
        """Return the OrbitContext of the nearest enclosing place."""
        assert isinstance(self.entity, PlaceContainer)
        place = self.get_place()
        return OrbitContext(place.zone, self.entity.get_effect_ids(), self.entity.find_parent(place))

    def list_children(self) -> list[WorldNode]:
        parts: list[AnyWorldPart | SolarZone | None] = []
        match self.part:
            case StarSystem():
                parts = [*self.part.features, self.part.pirates, *map(SolarZone, ZONES)]
            case SolarZone(zone) if self.system:
                parts = [place for place in self.system.places if place.zone == zone]
            case Place(satellites=moons, territories=territories, deposits=deposits, species=species):
                parts = [*moons, *territories, *deposits, *species, self.part.inhabitants]
            case Territory():
                parts = [*self.part.compounds, *self.part.species]
        return [WorldNode(self.entity, part, self) for part in parts if part]

    def iter_subtree(self) -> Iterator[WorldNode]:
        yield self
        for node in self.list_children():
            yield from node.iter_subtree()

    def get_containing_list(self) -> list[Any]:
        """Return the saved, mutable list that contains this part. Raises ValueError if it is in no list."""
        parent_part = self.parent and self.parent.part
        match self.part, parent_part:
            case Place(), Place():
                return parent_part.satellites
            case Place(), _ if isinstance(self.entity, PlaceContainer):
                return self.entity.places
            case SystemFeature(), StarSystem():
                return parent_part.features
            case Territory(), Place():
                return parent_part.territories
            case Deposit(), Place():
                return parent_part.deposits
            case Deposit(), Territory():
                return parent_part.compounds
            case Creature(), Place() | Territory():
                return parent_part.species
        raise ValueError(f"part {self.name} is not stored in a list")

    def get_list_index(self) -> int:
        return next(index for index, part in enumerate(self.get_containing_list()) if part is self.part)

    def with_part(self, part: AnyWorldPart) -> WorldNode:
        return replace(self, part=part)


def get_root_node(entity: WorldEntity) -> WorldNode:
    if isinstance(entity, StarSystem):
        return WorldNode(entity, entity)
    assert isinstance(entity, LonePlanet | LoneCreature)
    return WorldNode(entity, entity.world if isinstance(entity, LonePlanet) else entity.creature)


def find_node(entity: WorldEntity, part_id: str) -> WorldNode | None:
    """Return the node of `entity` with `part_id`, or None. A blank `part_id` returns the root node."""
    return next((node for node in get_root_node(entity).iter_subtree() if not part_id or node.part.id == part_id), None)
