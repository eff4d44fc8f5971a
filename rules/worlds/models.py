"""Saved models of systems, worlds and creatures. String values are row ids from `rules.worlds.tables`.

Parts are slotted dataclasses because the generator creates millions of them. They start without ids or image seeds
(`look`). `rules.worlds.repository.save_world_entity` assigns those, and must be called after any change to a name or to
visibility.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Annotated, ClassVar, Literal

from pydantic import AfterValidator, Field

from rules.characters.profile import Profile
from rules.entity import Entity, IndexFields
from rules.references import WeakPlaceReference, WeakShipId
from rules.ships.enemies import EnemyShipId
from rules.tables import make_row_id_validator
from rules.worlds import tables
from rules.worlds.bestiary.models import BestiaryDesign, WorldTypeId
from rules.worlds.tables import ZONES, DepositCategory, Zone

MAX_PLACES = 250  # in one system, satellites included
MAX_PARTS = 25  # territories, deposits or species in one list
MAX_ISLANDS = 99
MAX_NOTES_LENGTH = 1500
WORLD_KINDS = ("planet", "moon", "gas-giant")
ROCKY_KINDS = ("planet", "moon")


type _PlaceKindId = Annotated[str, make_row_id_validator(lambda: tables.load_system_tables().kinds.rows_by_id)]
type _BodyId = Annotated[
    str,
    make_row_id_validator(
        lambda: tables.load_planet_tables().bodies.rows_by_id,
        lambda: tables.load_planet_tables().giant_bodies.rows_by_id,
        allow_empty=True,
    ),
]
type _GravityId = Annotated[
    str,
    make_row_id_validator(
        lambda: tables.load_planet_tables().gravities.rows_by_id,
        lambda: tables.load_planet_tables().giant_gravities.rows_by_id,
        allow_empty=True,
    ),
]
type _OriginId = Annotated[
    str,
    make_row_id_validator(
        lambda: tables.load_system_tables().stations.rows_by_id,
        lambda: tables.load_system_tables().graveyards.rows_by_id,
        allow_empty=True,
    ),
]
type _NatureId = Annotated[str, make_row_id_validator(lambda: tables.load_species_tables().get_natures_by_id())]
type _FleetId = Annotated[str, make_row_id_validator(lambda: tables.load_system_tables().fleets.rows_by_id)]


@dataclass(slots=True, kw_only=True)
class WorldPart:
    """Base class of anything in a system that the GM can reveal, edit or remove individually."""

    id: str = ""  # unique within its system; random, so that it does not leak the number of parts
    revealed: bool = False
    added_by: str = ""  # the System Feature, or "inhabitants", whose removal also removes this part


@dataclass(slots=True, kw_only=True)
class NamedWorldPart(WorldPart):
    name: str = ""
    notes: str = ""  # visible to GMs only
    description: str = ""  # visible to players once the part is revealed


@dataclass(slots=True, kw_only=True)
class Deposit(WorldPart):
    category: DepositCategory
    resource: str  # a row of `tables.resources().types[category]`
    abundance: int
    # Abundance modifiers by cause: a feature or the inhabitants
    shifts: dict[str, int] = field(default_factory=dict)
    believed: str = ""  # for ruins, the builders that the explorers identified, possibly wrongly


def _validate_deposit_resource(deposit: Deposit) -> Deposit:
    resource_rows = tables.load_resource_tables().types[deposit.category].rows_by_id
    if deposit.resource not in resource_rows or (deposit.believed and deposit.believed not in resource_rows):
        raise ValueError(f"unknown resource id: resource={deposit.resource!r}, believed={deposit.believed!r}")
    return deposit


type _DepositList = list[Annotated[Deposit, AfterValidator(_validate_deposit_resource)]]


@dataclass(slots=True, kw_only=True)
class Creature(NamedWorldPart):
    """A native species. `archetype` and `nature` are blank for a creature from another book."""

    archetype: Annotated[
        str, make_row_id_validator(lambda: tables.load_species_tables().archetypes.rows_by_id, allow_empty=True)
    ] = ""
    nature: str = ""
    extra_natures: list[_NatureId] = field(default_factory=list)  # from any archetype's table
    bestiary: Annotated[BestiaryDesign | None, Field(exclude_if=lambda design: not design)] = None
    profile: Profile
    # Never saved: `rules.worlds.species.resolve_pending_species` has yet to apply the campaign's books to it
    is_pending: Annotated[bool, Field(exclude=True)] = field(default=False, compare=False)

    @property
    def type_id(self) -> str:
        """The id of its Bestial Archetype or Bestiary base profile, or "" if it has neither."""
        return self.bestiary.base if self.bestiary else self.archetype


@dataclass(slots=True, kw_only=True)
class Territory(NamedWorldPart):
    terrain: Annotated[str, make_row_id_validator(lambda: tables.load_environment_tables().terrains.rows_by_id)]
    former: str = ""  # the terrain before the inhabitants turned it into wasteland
    traits: list[Annotated[str, make_row_id_validator(lambda: tables.load_environment_tables().traits.rows_by_id)]] = (
        field(default_factory=list)
    )
    landmarks: list[
        Annotated[str, make_row_id_validator(lambda: tables.load_environment_tables().landmarks.rows_by_id)]
    ] = field(default_factory=list)
    landmass: int = 0  # 1-based landmass number, or 0 unless the world has several
    map_slot: int = 0  # 1-based position on the surface map, or 0 until `rules.worlds.map_slots` assigns one
    species: list[Creature] = field(default_factory=list)
    compounds: _DepositList = field(default_factory=list)


@dataclass(slots=True, kw_only=True)
class Inhabitants(NamedWorldPart):
    species: Annotated[str, make_row_id_validator(lambda: tables.load_inhabitant_tables().species.rows_by_id)]
    development: Annotated[str, make_row_id_validator(lambda: tables.load_inhabitant_tables().developments.rows_by_id)]
    settlements: int = 1
    heard: bool = False  # their vox traffic has been traced to this place
    lost_technology: str = ""
    former_habitability: str = ""  # a Maiden World's Habitability before the Eldar settled it
    scoured: int = 0  # if nonzero, the whole surface is a Rad-Zone except for this many areas
    depletion_years: int = 0  # years of Ork depletion applied since generation
    # The GM has stopped the Orks' yearly depletion
    is_contained: Annotated[bool, Field(exclude_if=lambda is_contained: not is_contained)] = False
    devolution: Literal["", "feral", "bestial"] = ""  # of stranded Kroot
    lost_guards: list[str] = field(default_factory=list)  # foe type ids of the guard ships lost in battle
    is_pending: Annotated[bool, Field(exclude=True)] = field(default=False, compare=False)  # as for a Creature

    @property
    def has_vox_traffic(self) -> bool:
        return tables.load_inhabitant_tables().developments[self.development].vox


@dataclass(slots=True, kw_only=True)
class GraveyardHulk:
    fleet: _FleetId
    vessel: str
    state: Annotated[str, make_row_id_validator(lambda: tables.load_system_tables().hulk_states.rows_by_id)]


@dataclass(slots=True, kw_only=True)
class Place(NamedWorldPart):
    """A world, or any other System Element or Orbital Feature. Fields unused by its `kind` keep their defaults."""

    kind: _PlaceKindId
    zone: Zone  # a satellite has its parent's zone
    look: int = 0  # random seed of its images
    # Players see the fields `body` to `hulks`; `revealed` exposes only its existence
    surveyed: bool = False
    life_known: bool = False
    count: int = 1  # instances of Solar Flares or Radiation Bursts

    body: _BodyId = ""
    gravity: _GravityId = ""
    atmosphere: Annotated[
        str, make_row_id_validator(lambda: tables.load_planet_tables().atmospheres.rows_by_id, allow_empty=True)
    ] = ""
    composition: Annotated[
        str, make_row_id_validator(lambda: tables.load_planet_tables().compositions.rows_by_id, allow_empty=True)
    ] = ""
    climate: Annotated[
        str, make_row_id_validator(lambda: tables.load_planet_tables().climates.rows_by_id, allow_empty=True)
    ] = ""
    habitability: Annotated[
        str, make_row_id_validator(lambda: tables.load_planet_tables().habitabilities.rows_by_id, allow_empty=True)
    ] = ""
    # The Bestiary world type that was rolled for a Hot or Cold World
    world_type: Annotated[WorldTypeId, Field(exclude_if=lambda world_type: not world_type)] = ""
    landmasses: int = 0  # 0 if the surface is undivided
    islands: int = 0  # small islands beside the landmasses; never rolled
    titan: bool = False  # a gas giant massive enough to warm its moons
    debris_rings: int = 0
    dust_rings: int = 0
    perpetual_storms: int = 0  # of a gas giant, which has no territories to hold landmarks
    warp_storm: bool = False
    origin: _OriginId = ""  # of a station or graveyard
    hull_integrity: int = 0
    hulks: list[GraveyardHulk] = field(default_factory=list)

    satellites: list[Place] = field(default_factory=list)
    territories: list[Territory] = field(default_factory=list)
    # `list_all_deposits` also includes those of its territories
    deposits: _DepositList = field(default_factory=list)
    # `list_all_species` also includes those of its territories
    species: list[Creature] = field(default_factory=list)
    inhabitants: Inhabitants | None = None

    @property
    def has_ecosystem(self) -> bool:
        """Whether the place has an ecosystem, which is the rulebook's meaning of "habitable" for inhabitants."""
        return bool(self.habitability) and tables.load_planet_tables().habitabilities[self.habitability].life

    @property
    def is_maiden_world(self) -> bool:
        return bool(self.inhabitants and self.inhabitants.former_habitability)

    def list_all_deposits(self) -> list[Deposit]:
        return self.deposits + [deposit for territory in self.territories for deposit in territory.compounds]

    def list_all_species(self) -> list[Creature]:
        return self.species + [creature for territory in self.territories for creature in territory.species]

    def find_deposit(self, deposit_id: str) -> Deposit | None:
        return next((deposit for deposit in self.list_all_deposits() if deposit.id == deposit_id), None)

    def find_territory(self, territory_id: str) -> Territory | None:
        return next((territory for territory in self.territories if territory.id == territory_id), None)


@dataclass(slots=True, kw_only=True)
class Star:
    type: Annotated[str, make_row_id_validator(lambda: tables.load_system_tables().stars.rows_by_id)]
    colour: Annotated[str, make_row_id_validator(lambda: tables.load_system_tables().colours.rows_by_id)]


@dataclass(slots=True, kw_only=True)
class SystemFeature(WorldPart):
    type: Annotated[str, make_row_id_validator(lambda: tables.load_system_tables().features.rows_by_id)]
    # Ids of all active effects, including unconditional ones
    effects: list[str] = field(default_factory=list)


@dataclass(slots=True, kw_only=True)
class PirateFleet(NamedWorldPart):
    """A Pirate Den's fleet: Wolfpack Raiders and a flagship, or else the listed `vessels`.

    `name` is the flagship's name.
    """

    fleet: _FleetId = "human"
    raiders: int = 0
    flagship: Annotated[
        str, make_row_id_validator(lambda: tables.load_system_tables().flagships.rows_by_id, allow_empty=True)
    ] = ""
    flagship_class: EnemyShipId = ""  # if set, a xenos or Chaos class that overrides `flagship`
    flagship_seed: int = 0  # random seed of the flagship's components
    ship: WeakShipId = ""  # the flagship's entity id once it has fought; it then overrides the seed
    station: bool = False
    crew_rating: int = 40
    vessels: list[str] = field(default_factory=list)
    captain: Annotated[
        str, make_row_id_validator(lambda: tables.load_system_tables().captains.rows_by_id, allow_empty=True)
    ] = ""


type AnyWorldPart = Place | Territory | Deposit | Creature | Inhabitants | SystemFeature | PirateFleet


def get_ref_entity_id(ref: str) -> str:
    """Return the id of the system or lone planet in `ref`, a `rules.worlds.repository` reference."""
    return ref.partition(".")[0]


class WorldEntity(Entity):
    """Base class of the entities that the World Generator saves: systems, lone planets and lone creatures."""

    seed: str = ""

    def iter_parts(self) -> Iterator[AnyWorldPart]:
        raise NotImplementedError


class PlaceContainer(WorldEntity):
    """Base class of the entities that contain places: a system or a lone planet."""

    places: list[Place] = []  # ordered by distance from the star

    def list_all_places(self) -> list[Place]:
        """Return every place, each followed by its satellites."""
        return [body for place in self.places for body in (place, *place.satellites)]

    def iter_parts(self) -> Iterator[AnyWorldPart]:
        for place in self.list_all_places():
            yield place
            yield from place.territories
            yield from place.list_all_deposits()
            yield from place.list_all_species()
            if place.inhabitants:
                yield place.inhabitants

    def find_place(self, place_id: str) -> Place | None:
        return next((place for place in self.list_all_places() if place.id == place_id), None)

    def find_parent(self, place: Place) -> Place | None:
        return next((parent for parent in self.places if any(place is moon for moon in parent.satellites)), None)

    def get_effect_ids(self) -> set[str]:
        """Return the ids of the active System Feature effects."""
        return set()


class StarSystem(PlaceContainer):
    kind: ClassVar[str] = "system"

    name: str
    look: int = 0
    stars: Annotated[list[Star], Field(min_length=1, max_length=2)]  # the stronger first
    zones: dict[Zone, Annotated[str, make_row_id_validator(lambda: tables.load_system_tables().sizes.rows_by_id)]] = (
        dict.fromkeys(ZONES, "normal")
    )
    features: list[SystemFeature] = []
    pirates: PirateFleet | None = None
    revealed: bool = False  # players know its name
    scanned: bool = False  # players know its star, its zones and whether there is vox traffic
    visited: bool = False
    # The calendar day up to which Ork depletion is applied; None until the ship has spent a day in the system
    depletion_day: Annotated[int | None, Field(ge=0, exclude_if=lambda day: day is None)] = None
    notes: str = ""
    description: str = ""

    def get_index_fields(self) -> IndexFields:
        return IndexFields(self.name, public=self.revealed)

    def iter_parts(self) -> Iterator[AnyWorldPart]:
        yield from self.features
        if self.pirates:
            yield self.pirates
        yield from super().iter_parts()

    def has_feature(self, feature_type: str) -> bool:
        return any(feature.type == feature_type for feature in self.features)

    def get_effect_ids(self) -> set[str]:
        return {effect for feature in self.features for effect in feature.effects}


class LonePlanet(PlaceContainer):
    """A planet that belongs to no saved system."""

    kind: ClassVar[str] = "planet"

    places: Annotated[list[Place], Field(min_length=1, max_length=1)]

    @property
    def world(self) -> Place:
        return self.places[0]

    def get_index_fields(self) -> IndexFields:
        return IndexFields(self.world.name, public=self.world.revealed)


class LoneCreature(WorldEntity):
    """A species that belongs to no saved world."""

    kind: ClassVar[str] = "creature"

    creature: Creature

    def get_index_fields(self) -> IndexFields:
        return IndexFields(self.creature.name, public=self.creature.revealed)

    def iter_parts(self) -> Iterator[AnyWorldPart]:
        yield self.creature


class WorldPartSummary(Entity):
    """Name and visibility of one part of a system. Its id is the part's reference.

    It represents the part when other features add to its page, and is saved only for a world that another feature
    lists.
    """

    kind: ClassVar[str] = "signpost"

    id: WeakPlaceReference = ""
    name: str
    revealed: bool

    def get_index_fields(self) -> IndexFields:
        return IndexFields(self.name, public=self.revealed, parent=get_ref_entity_id(self.id))
