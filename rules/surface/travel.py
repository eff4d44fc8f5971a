"""The distance and duration of a leg between two regions. Each half of a leg crosses one region's terrain."""

import math
from dataclasses import dataclass

from rules.crew import Explorer
from rules.expeditions.exposure import get_travel_multiplier
from rules.game import Game
from rules.surface.geography import get_midpoint, measure_route
from rules.surface.models import Trek
from rules.surface.projections import MapRegion, SurfaceMap
from rules.surface.tables import OPEN_TERRAIN_ID, TravelTerrainRow, load_travel_tables
from rules.worlds.mobility import compute_load


@dataclass(frozen=True, slots=True)
class LegPlan:
    km: int
    sea_km: int
    days: int  # if the team does not get lost
    origin_days: int  # of `days`, the whole days in the region that it leaves


def list_members(game: Game, trek: Trek) -> list[Explorer]:
    """Return the team of `trek` who are still in the crew, in seating order."""
    return [explorer for explorer in game.crew if explorer.id in trek.team]


def get_terrain_row(region: MapRegion) -> TravelTerrainRow:
    """Return the travel rules of the terrain of `region`."""
    return load_travel_tables().terrains[region.territory.terrain if region.territory else OPEN_TERRAIN_ID]


def get_km_per_day(game: Game, trek: Trek, gravity: str) -> int:
    """Return the team's speed on open ground. A march goes at its slowest member's Agility Bonus under `gravity`."""
    if trek.mode_row.km_per_day:
        return trek.mode_row.km_per_day
    tables = load_travel_tables()
    bonuses = [
        tables.default_agility_bonus
        if (agility := member.get_characteristic("Ag")) is None
        else max(0, agility // 10 - compute_load(game, member).mobility.is_encumbered)
        for member in list_members(game, trek)
    ]
    bonus = min(bonuses, default=tables.default_agility_bonus)
    if gravity_modifier := tables.agility_bonus_by_gravity.get(gravity):
        bonus = max(1, bonus + gravity_modifier)
    return tables.march_km_by_agility_bonus[min(bonus, len(tables.march_km_by_agility_bonus) - 1)]


def plan_leg(game: Game, trek: Trek, surface: SurfaceMap, slot: int) -> LegPlan:
    """Return the leg from the team's region to `slot`. With the players' `surface`, it ignores hidden terrain."""
    origin, destination = surface.regions[trek.slot], surface.regions[slot]
    midpoint, speed = (
        get_midpoint(origin.position, destination.position),
        get_km_per_day(game, trek, surface.place.gravity),
    )
    total_km, total_sea_km, half_days = 0.0, 0.0, []
    for region in origin, destination:
        land_km, sea_km = (
            units * surface.km_per_unit for units in measure_route(surface.place, region.position, midpoint)
        )
        traits = region.territory.traits if region.territory else ()
        multiplier = get_terrain_row(region).time_multiplier * get_travel_multiplier(traits)
        half_days.append(land_km * multiplier / speed + sea_km / load_travel_tables().sea_km_per_day)
        total_km, total_sea_km = total_km + land_km + sea_km, total_sea_km + sea_km
    if trek.mode_row.flies:
        return LegPlan(round(total_km), 0, 1, 0)
    days = max(1, math.ceil(sum(half_days)))
    return LegPlan(round(total_km), round(total_sea_km), days, min(int(half_days[0]), days - 1))
