"""Projections of systems and worlds for the GM or the players. Screens and images use only these.

The player projection omits hidden parts and blanks hidden values, so they are indistinguishable from absent ones.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypedDict

from rules.characters.profile import Profile
from rules.worlds import tables
from rules.worlds.bestiary.models import BestiaryDesign
from rules.worlds.models import (
    Creature,
    Deposit,
    GraveyardHulk,
    Inhabitants,
    NamedWorldPart,
    PirateFleet,
    Place,
    Star,
    StarSystem,
    SystemFeature,
    Territory,
    WorldPart,
)
from rules.worlds.tables import DepositCategory, Zone


@dataclass(frozen=True, slots=True, kw_only=True)
class WorldPartProjection:
    id: str
    name: str = ""
    description: str = ""
    notes: str = ""  # GM projection only
    hidden: bool = False  # GM projection only: the part is unrevealed


@dataclass(frozen=True, slots=True, kw_only=True)
class DepositProjection(WorldPartProjection):
    category: DepositCategory
    resource: str  # for players, ruins show their identification, and are blank until identified
    abundance: int
    believed: str = ""  # GM projection only: the identification given to the players


@dataclass(frozen=True, slots=True, kw_only=True)
class CreatureProjection(WorldPartProjection):
    archetype: str
    bestiary_base: str = ""
    nature: str = ""  # GM projection only, as are the later fields
    extra_natures: tuple[str, ...] = ()
    bestiary: BestiaryDesign | None = None
    profile: Profile | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class TerritoryProjection(WorldPartProjection):
    terrain: str
    former: str
    traits: tuple[str, ...]
    landmarks: tuple[str, ...]
    landmass: int
    species: tuple[CreatureProjection, ...]
    compounds: tuple[DepositProjection, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class InhabitantsProjection(WorldPartProjection):
    species: str
    development: str
    settlements: int
    maiden: bool
    scoured: int
    devolution: str = ""
    depletion_years: int = 0
    lost_technology: str = ""  # the GM's view
    starfarers: bool = False  # GM projection only: the System Feature of that name added them


@dataclass(frozen=True, slots=True, kw_only=True)
class PlaceProjection(WorldPartProjection):
    kind: str
    zone: Zone
    look: int
    count: int
    surveyed: bool  # whether the fields from `body` onwards are populated
    warp_storm: bool = False  # visible without a survey, which it prevents
    life: bool = False  # known to bear life
    lifeless: bool = False  # known to have no life
    vox: bool = False  # known to be a source of vox traffic
    satellites: tuple[PlaceProjection, ...] = ()
    territories: tuple[TerritoryProjection, ...] = ()
    deposits: tuple[DepositProjection, ...] = ()  # includes its territories' compounds
    species: tuple[CreatureProjection, ...] = ()  # includes its territories' species
    inhabitants: InhabitantsProjection | None = None

    body: str = ""
    gravity: str = ""
    atmosphere: str = ""
    composition: str = ""
    climate: str = ""
    habitability: str = ""
    landmasses: int = 0
    islands: int = 0
    titan: bool = False
    debris_rings: int = 0
    dust_rings: int = 0
    perpetual_storms: int = 0
    origin: str = ""
    hull_integrity: int = 0
    hulks: tuple[GraveyardHulk, ...] | list[GraveyardHulk] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class SolarZoneProjection(WorldPartProjection):
    size: str  # blank until the system is scanned
    places: tuple[PlaceProjection, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class SystemFeatureProjection(WorldPartProjection):
    type: str
    effects: tuple[str, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class PirateFleetProjection(WorldPartProjection):
    fleet: str
    raiders: int
    flagship: str
    station: bool
    vessels: tuple[str, ...]
    captain: str = ""
    flagship_class: str = ""
    crew_rating: int = 0  # the GM's view


@dataclass(frozen=True, slots=True, kw_only=True)
class StarSystemProjection(WorldPartProjection):
    gm: bool
    look: int
    stars: tuple[Star, ...] = ()  # empty until the system is scanned
    zones: dict[Zone, str] = field(default_factory=dict)  # zone sizes; empty until the system is scanned
    vox: bool = False
    features: tuple[SystemFeatureProjection, ...]
    pirates: PirateFleetProjection | None
    places: tuple[PlaceProjection, ...]  # ordered by distance from the star


_SURVEY_FIELDS = (
    "body", "gravity", "atmosphere", "composition", "climate", "habitability", "landmasses", "titan", "debris_rings",
    "dust_rings", "origin", "hull_integrity", "hulks", "perpetual_storms", "islands",
)  # fmt: skip


def project_system(system: StarSystem, *, gm: bool) -> StarSystemProjection:
    scanned, pirates = gm or system.scanned, system.pirates
    return StarSystemProjection(
        **_get_common_fields(system, gm),
        gm=gm,
        look=system.look,
        stars=tuple(system.stars) if scanned else (),
        zones=dict(system.zones) if scanned else {},
        vox=scanned
        and any(place.inhabitants and place.inhabitants.has_vox_traffic for place in system.list_all_places()),
        features=tuple(project_feature(feature) for feature in system.features if gm or feature.revealed),
        pirates=project_pirates(pirates, gm=gm) if pirates and (gm or pirates.revealed) else None,
        places=tuple(project_place(place, gm=gm) for place in system.places if gm or place.revealed),
    )


def project_feature(feature: SystemFeature) -> SystemFeatureProjection:
    return SystemFeatureProjection(
        id=feature.id, hidden=not feature.revealed, type=feature.type, effects=tuple(feature.effects)
    )


def project_zone(system: StarSystem, zone: Zone, *, gm: bool) -> SolarZoneProjection:
    places = tuple(
        project_place(place, gm=gm) for place in system.places if place.zone == zone and (gm or place.revealed)
    )
    size = system.zones[zone] if gm or system.scanned else ""
    return SolarZoneProjection(id=zone, name=tables.load_system_tables().zones[zone].name, size=size, places=places)


def project_place(place: Place, *, gm: bool) -> PlaceProjection:
    """Return the projection of `place`. The caller must check that the viewer may see `place` itself."""
    surveyed, inhabitants = gm or place.surveyed, place.inhabitants
    visible_inhabitants = inhabitants if inhabitants and (gm or inhabitants.revealed) else None
    return PlaceProjection(
        **_get_common_fields(place, gm),
        kind=place.kind,
        zone=place.zone,
        look=place.look,
        count=place.count,
        warp_storm=place.warp_storm,
        surveyed=surveyed,
        life=place.has_ecosystem and (surveyed or place.life_known),
        lifeless=place.life_known and not place.has_ecosystem,
        vox=bool(inhabitants and inhabitants.has_vox_traffic and (visible_inhabitants or inhabitants.heard)),
        satellites=tuple(project_place(moon, gm=gm) for moon in place.satellites if gm or moon.revealed),
        territories=tuple(
            project_territory(territory, gm=gm) for territory in place.territories if gm or territory.revealed
        ),
        deposits=_project_visible_deposits(place.list_all_deposits(), gm),
        species=_project_visible_species(place.list_all_species(), gm),
        inhabitants=project_inhabitants(visible_inhabitants, gm=gm) if visible_inhabitants else None,
        **{name: getattr(place, name) for name in _SURVEY_FIELDS if surveyed},
    )


def project_territory(territory: Territory, *, gm: bool) -> TerritoryProjection:
    # These two traits would leak the existence of an unrevealed species or compound.
    parts_by_trait: dict[str, Sequence[WorldPart]] = {
        "notable-species": territory.species,
        "unique-compound": territory.compounds,
    }
    hidden_traits = [
        trait for trait, parts in parts_by_trait.items() if not gm and not all(part.revealed for part in parts)
    ]
    return TerritoryProjection(
        **_get_common_fields(territory, gm),
        terrain=territory.terrain,
        former=territory.former,
        traits=tuple(trait for trait in territory.traits if trait not in hidden_traits),
        landmarks=tuple(territory.landmarks),
        landmass=territory.landmass,
        species=_project_visible_species(territory.species, gm),
        compounds=_project_visible_deposits(territory.compounds, gm),
    )


def project_creature(creature: Creature, *, gm: bool) -> CreatureProjection:
    return CreatureProjection(
        **_get_common_fields(creature, gm),
        archetype=creature.archetype,
        bestiary_base=creature.bestiary.base if creature.bestiary else "",
        bestiary=creature.bestiary if gm else None,
        nature=creature.nature if gm else "",
        extra_natures=tuple(creature.extra_natures) if gm else (),
        profile=creature.profile if gm else None,
    )


def project_deposit(deposit: Deposit, *, gm: bool) -> DepositProjection:
    return DepositProjection(
        id=deposit.id,
        hidden=gm and not deposit.revealed,
        category=deposit.category,
        resource=deposit.resource if gm or deposit.category != "ruins" else deposit.believed,
        abundance=deposit.abundance,
        believed=deposit.believed if gm else "",
    )


def _project_visible_deposits(deposits: list[Deposit], gm: bool) -> tuple[DepositProjection, ...]:
    return tuple(project_deposit(deposit, gm=gm) for deposit in deposits if gm or deposit.revealed)


def _project_visible_species(species: list[Creature], gm: bool) -> tuple[CreatureProjection, ...]:
    return tuple(project_creature(creature, gm=gm) for creature in species if gm or creature.revealed)


def project_inhabitants(inhabitants: Inhabitants, *, gm: bool) -> InhabitantsProjection:
    return InhabitantsProjection(
        **_get_common_fields(inhabitants, gm),
        species=inhabitants.species,
        development=inhabitants.development,
        settlements=inhabitants.settlements,
        maiden=bool(inhabitants.former_habitability),
        scoured=inhabitants.scoured,
        devolution=inhabitants.devolution,
        depletion_years=inhabitants.depletion_years,
        lost_technology=inhabitants.lost_technology if gm else "",
        starfarers=gm and inhabitants.added_by == "starfarers",
    )


def project_pirates(pirates: PirateFleet, *, gm: bool) -> PirateFleetProjection:
    return PirateFleetProjection(
        **_get_common_fields(pirates, gm),
        fleet=pirates.fleet,
        raiders=pirates.raiders,
        flagship=pirates.flagship,
        station=pirates.station,
        vessels=tuple(pirates.vessels),
        captain=pirates.captain,
        flagship_class=pirates.flagship_class,
        crew_rating=pirates.crew_rating if gm else 0,
    )


class _CommonProjectionFields(TypedDict):
    id: str
    name: str
    description: str
    notes: str
    hidden: bool


def _get_common_fields(part: NamedWorldPart | StarSystem, gm: bool) -> _CommonProjectionFields:
    notes, hidden = part.notes if gm else "", gm and not part.revealed
    return {"id": part.id, "name": part.name, "description": part.description, "notes": notes, "hidden": hidden}
