"""The surface map of a world for the GM or the players. The players' map is computed from no hidden data."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random
from typing import Literal

from rules.colony.models import Colony
from rules.discovery.models import DiscoverySite
from rules.errors import UserError
from rules.expeditions.models import Expedition
from rules.game import Game
from rules.operations import Operation
from rules.surface.geography import MapPoint, get_slot_position
from rules.surface.models import Trek
from rules.surface.tables import load_travel_tables
from rules.unit_of_work import IndexFilters
from rules.worlds import tables as world_tables
from rules.worlds.deposits import get_resource_name
from rules.worlds.map_slots import BASE_SLOT_COUNT, compute_map_slots
from rules.worlds.models import ROCKY_KINDS
from rules.worlds.projections import PlaceProjection, TerritoryProjection, project_place
from rules.worlds.repository import PlaceLocation
from rules.worlds.territories import get_planet_size

type MarkerKind = Literal["mineral", "organic", "archeotech", "ruins", "settlement", "colony", "site", "expedition"]

MAX_SETTLEMENT_MARKERS = 12
_OPEN_REGION_NAMES = ("Alpha", "Beta", "Gamma", "Delta", "Epsilon", "Zeta", "Eta", "Theta")


@dataclass(frozen=True, slots=True)
class MapRegion:
    """A territory, or open country if `territory` is None."""

    slot: int
    position: MapPoint
    territory: TerritoryProjection | None = None

    @property
    def name(self) -> str:
        if self.territory:
            return self.territory.name or world_tables.load_environment_tables().terrains[self.territory.terrain].name
        return f"Zone {_OPEN_REGION_NAMES[self.slot - 1] if self.slot <= BASE_SLOT_COUNT else self.slot}"


@dataclass(frozen=True, slots=True)
class MapMarker:
    id: str
    kind: MarkerKind
    name: str
    slot: int
    hidden: bool = False  # GM projection only


@dataclass(frozen=True, slots=True)
class SurfaceMap:
    ref: str
    place: PlaceProjection
    km_per_unit: float
    regions: dict[int, MapRegion]  # by slot
    markers: tuple[MapMarker, ...] = ()
    trail: tuple[int, ...] = ()  # the slots that the latest trek entered
    team_slot: int = 0  # 0 if no trek is open

    def list_markers(self, slot: int) -> list[MapMarker]:
        """Return the markers in the region `slot`."""
        return [marker for marker in self.markers if marker.slot == slot]


def require_surface(game: Game, world: PlaceLocation) -> None:
    """Raise UserError unless `world` is a planet or a moon."""
    if world.place.kind not in ROCKY_KINDS:
        moons = [moon for moon in world.place.satellites if moon.kind in ROCKY_KINDS and (game.is_gm or moon.revealed)]
        kind_name = world_tables.load_system_tables().kinds[world.place.kind].name
        advice = f"Try one of its moons, such as {moons[0].name}." if moons else "Name a planet or a full-sized moon."
        raise UserError(f"{world.place.name} ({kind_name}) has no surface to map or cross. {advice}")


def is_mapped(world: PlaceLocation | None) -> bool:
    """Return whether players have a map of `world`."""
    return bool(world and world.place.kind in ROCKY_KINDS and world.place.revealed and world.place.surveyed)


def require_map(game: Game, world: PlaceLocation, *, gm: bool) -> None:
    """Raise UserError if `world` has no surface or, unless `gm`, players have not surveyed it."""
    require_surface(game, world)
    if not (gm or is_mapped(world)):
        raise UserError(t"The explorers have no map of that world yet. Survey it with {Operation.SURVEY_PLACE}.")


def get_marker_slot(marker_id: str) -> int:
    """Return the slot of a marker that belongs to no territory. It depends only on `marker_id`."""
    return Random(f"slot {marker_id}").randint(1, BASE_SLOT_COUNT)


def list_treks(game: Game, world: PlaceLocation) -> list[Trek]:
    """Return the treks across `world`, newest first."""
    return [trek for trek in game.entities.find_all(Trek, parent=world.entity.id) if trek.setting.world == world.ref]


def project_terrain(world: PlaceLocation, *, gm: bool, extra_slots: tuple[int, ...] = ()) -> SurfaceMap:
    """Return the regions and deposits of `world`, without reading other entities. `extra_slots` are regions too."""
    place, slots = project_place(world.place, gm=gm), compute_map_slots(world.place)
    territories = {slots[territory.id]: territory for territory in place.territories}
    regions = {
        slot: MapRegion(slot, get_slot_position(place.look, slot), territories.get(slot))
        for slot in sorted({*range(1, BASE_SLOT_COUNT + 1), *territories, *extra_slots})
    }
    compound_slots = {deposit.id: slot for slot, territory in territories.items() for deposit in territory.compounds}
    markers = tuple(
        MapMarker(
            deposit.id,
            deposit.category,
            get_resource_name(deposit.category, deposit.resource),
            compound_slots.get(deposit.id) or get_marker_slot(deposit.id),
            deposit.hidden,
        )
        for deposit in place.deposits
    )
    km_per_unit = load_travel_tables().km_per_map_unit[get_planet_size(world.place).id]
    return SurfaceMap(world.ref, place, km_per_unit, regions, markers)


def project_surface(game: Game, world: PlaceLocation, *, gm: bool, trek: Trek | None = None) -> SurfaceMap:
    """Return the map of `world` for the GM, or for players unless `gm`, with the route of `trek` or the latest trek.

    Raises UserError if `world` has no surface, or if players have not surveyed it.
    """
    require_map(game, world, gm=gm)
    treks = list_treks(game, world)
    trek = trek or next(iter(treks), None)
    trail = tuple(trek.trail) if trek else ()
    host_slots = {opened.host[1]: opened.slot for other in treks for opened in other.opened}
    surface = project_terrain(world, gm=gm, extra_slots=(*trail, *host_slots.values()))
    markers = [*iter_settlement_markers(surface.place), *_iter_entity_markers(game, world, surface, host_slots, gm=gm)]
    return replace(
        surface,
        markers=(*surface.markers, *markers),
        trail=trail,
        team_slot=trek.slot if trek and not trek.ended else 0,
    )


def iter_settlement_markers(place: PlaceProjection) -> Iterator[MapMarker]:
    """Yield a marker for each settlement on the surface of `place`."""
    if (inhabitants := place.inhabitants) and inhabitants.development != "orbital-habitation":
        name = inhabitants.name or world_tables.load_inhabitant_tables().species[inhabitants.species].name
        for index in range(min(inhabitants.settlements, MAX_SETTLEMENT_MARKERS)):
            marker_id = f"{place.look} settlement {index}"
            yield MapMarker(marker_id, "settlement", name, get_marker_slot(marker_id), inhabitants.hidden)


def _iter_entity_markers(
    game: Game, world: PlaceLocation, surface: SurfaceMap, host_slots: dict[str, int], *, gm: bool
) -> Iterator[MapMarker]:
    def build_marker(kind: MarkerKind, entity: Colony | DiscoverySite | Expedition, slot: int = 0) -> MapMarker:
        slot = host_slots.get(entity.id) or slot or get_marker_slot(entity.id)
        return MapMarker(entity.id, kind, entity.name, slot, not entity.get_index_fields().public)

    territory_slots = {region.territory.id: slot for slot, region in surface.regions.items() if region.territory}
    # Players' queries are for public entities, so that a change to a secret one does not edit their live screens.
    filters: IndexFilters = {"parent": world.entity.id} if gm else {"parent": world.entity.id, "public": True}
    for colony in reversed(game.entities.find_all(Colony, **filters)):
        if colony.world == world.ref and colony.get_index_fields().open:
            yield build_marker("colony", colony)
    for site in reversed(game.entities.find_all(DiscoverySite, **filters)):
        if site.world == world.ref:
            yield build_marker("site", site)
    for expedition in reversed(game.entities.find_all(Expedition, **filters)):
        if expedition.setting.world == world.ref:
            yield build_marker("expedition", expedition, territory_slots.get(expedition.setting.territory, 0))
