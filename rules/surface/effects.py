"""The effects of travelling: a leg, its days and its conditions. Each does nothing if the world has been removed."""

from collections.abc import Iterator

from rules.dice import DiceAmount
from rules.effects import AdvanceDays
from rules.expeditions import tables as expedition_tables
from rules.expeditions.checks import RequestHazardTest, assign_targets, get_flow_environment
from rules.expeditions.environment import NAVIGATION_SKILL, ExpeditionEnvironment
from rules.expeditions.event_effects import TriggerHazard
from rules.expeditions.exposure import list_unsealed_ids
from rules.expeditions.seals import WearDownSeals
from rules.flows import Effect, Effects, Flow
from rules.formatting import format_count
from rules.game import Game
from rules.log_events import HeadlineEvent
from rules.surface.models import MAX_TRAIL_LENGTH, MapSlot, Trek, require_trek
from rules.surface.projections import iter_settlement_markers, project_terrain
from rules.surface.tables import load_travel_tables
from rules.surface.travel import get_terrain_row, list_members, plan_leg
from rules.worlds.map_slots import compute_map_slots
from rules.worlds.planets import is_breathable
from rules.worlds.projections import project_place
from rules.worlds.repository import PlaceLocation, resolve_ref, save_world_entity

HOURS_OUTSIDE_PER_DAY = 10
DEGREES_PER_LOST_DAY = 2
SINKHOLE_ODDS = 5  # one in this many legs into Broken Ground
TEMPERATURE_TRAIT_IDS = ("extreme-temperature", "opposite-temperature")
STORM_HAZARD_ID = "landmark-perpetual-storm"
_AIR_HAZARD_IDS = ("atmosphere-thin", "atmosphere-heavy")
_ENTRY_HAZARD_IDS = ("trait-exotic-nature", "trait-ruined")
_DAILY_HAZARD_ID = "trait-virulent"


def target_team(game: Game, trek: Trek, *effects: Effect) -> list[Effect]:
    """Return `effects` targeted at the current team of `trek`."""
    return assign_targets(effects, [member.id for member in list_members(game, trek)])


def update_setting(game: Game, trek: Trek, world: PlaceLocation) -> None:
    """Reveal the territory at the team's slot, and make it and its lasting conditions the setting of `trek`."""
    slots, setting = compute_map_slots(world.place), trek.setting
    territory = next((territory for territory in world.place.territories if slots[territory.id] == trek.slot), None)
    setting.territory = territory.id if territory else ""
    if territory and not territory.revealed:
        territory.map_slot, territory.revealed = trek.slot, True
        save_world_entity(game, world.entity)
        game.log_note(f"New on the map: {territory.name}")
    automatic_ids = (*_AIR_HAZARD_IDS, STORM_HAZARD_ID)
    setting.in_force = [hazard_id for hazard_id in setting.in_force if hazard_id not in automatic_ids]
    if (air_hazard_id := f"atmosphere-{world.place.atmosphere}") in _AIR_HAZARD_IDS and (
        setting.protection != "sealed" or air_hazard_id == "atmosphere-heavy"  # its weight presses on a suit too
    ):
        setting.in_force.append(air_hazard_id)
    if territory and "perpetual-storm" in territory.landmarks:
        setting.in_force.append(STORM_HAZARD_ID)


def _reveal_local_inhabitants(game: Game, trek: Trek, world: PlaceLocation) -> None:
    settlements = iter_settlement_markers(project_place(world.place, gm=True))
    settlement = next((marker for marker in settlements if marker.hidden and marker.slot == trek.slot), None)
    if settlement and world.place.inhabitants:
        world.place.inhabitants.revealed = True
        save_world_entity(game, world.entity)
        game.log_note(f"The team finds a settlement: {settlement.name}")


def _list_condition_effects(environment: ExpeditionEnvironment, *hazard_ids: str) -> list[Effect]:
    """Return the effects of each of `hazard_ids` that is a condition of `environment`, once for each instance."""
    return [
        effect
        for condition in environment.list_conditions()
        if condition.hazard and condition.hazard.id in hazard_ids
        for effect in condition.hazard.effects * condition.count
    ]


class ApplyToTeam(Effect):
    """Effect that runs `effects` on whoever is on the team when it is applied."""

    do: str = "trek.team"

    effects: Effects

    def apply(self, game: Game, flow: Flow) -> list[Effect]:
        return target_team(game, require_trek(flow), *self.effects)


class TravelLeg(Effect):
    """Effect that takes the team to the region `slot`."""

    do: str = "trek.leg"

    slot: MapSlot

    def apply(self, game: Game, flow: Flow) -> Iterator[Effect]:
        trek = require_trek(flow)
        if not (world := resolve_ref(game, trek.setting.world)):
            return
        surface = project_terrain(world, gm=True, extra_slots=(trek.slot, self.slot))
        plan, mode = plan_leg(game, trek, surface, self.slot), trek.mode_row
        sea_text = f", {plan.sea_km} km of it by boat" * bool(plan.sea_km)
        summary = f"{mode.name}: {plan.km} km{sea_text}, in {format_count(plan.days, 'day')}."
        game.log_events(HeadlineEvent(title=f"To {surface.regions[self.slot].name}", summary=summary))
        yield SpendDays(days=plan.origin_days, why="travel")
        yield EnterRegion(slot=self.slot)
        if not mode.flies:
            navigation_test = RequestHazardTest(
                anyone=True, prompt="Find the way", skills={NAVIGATION_SKILL: 0}, failed=[_LoseTheWay()]
            )
            yield ApplyToTeam(effects=[navigation_test])
        yield ApplyToTeam(effects=mode.effects)
        yield SpendDays(days=plan.days - plan.origin_days, why="travel", untested=mode.flies)
        if not mode.sheltered:
            yield EndureConditions(marching=True)
        if not mode.flies:
            yield _RollTravelEvent()


class EnterRegion(Effect):
    """Effect that puts the team in the region `slot`. A dreadful territory tests its Fear on the first visit."""

    do: str = "trek.enter"

    slot: MapSlot
    landing: bool = False  # the team is already recorded at `slot`
    untested: bool = False

    def apply(self, game: Game, flow: Flow) -> list[Effect]:
        trek = require_trek(flow)
        if not (world := resolve_ref(game, trek.setting.world)):
            return []
        is_first_visit = self.landing or self.slot not in trek.trail
        if not self.landing:
            trek.trail = [*trek.trail, self.slot][-MAX_TRAIL_LENGTH:]
            trek.setting.in_force, trek.forces, trek.trapped = [], [], []
        update_setting(game, trek, world)
        _reveal_local_inhabitants(game, trek, world)
        hazard_ids = _ENTRY_HAZARD_IDS if is_first_visit and not self.untested else ()
        return target_team(game, trek, *_list_condition_effects(get_flow_environment(game, trek), *hazard_ids))


class SpendDays(Effect):
    """Effect that advances the calendar by `days` in the team's region, with a Virulent territory's daily test."""

    do: str = "trek.delay"

    days: DiceAmount
    why: str
    untested: bool = False

    def apply(self, game: Game, flow: Flow) -> Iterator[Effect]:
        trek, days = require_trek(flow), game.roll_and_log("Days lost", self.days)
        if days <= 0:
            return
        trek.days += days
        yield AdvanceDays(days=days, why=self.why)
        daily_effects = _list_condition_effects(get_flow_environment(game, trek), _DAILY_HAZARD_ID)
        if daily_effects and not self.untested:
            yield _RepeatDaily(days=days, effects=daily_effects)


class _RepeatDaily(Effect):
    """Queues one day at a time, so that a long leg does not fill the agenda."""

    do: str = "trek.daily"

    days: int
    effects: Effects

    def apply(self, game: Game, flow: Flow) -> Iterator[Effect]:
        yield from target_team(game, require_trek(flow), *self.effects)
        if self.days > 1:
            yield self.model_copy(update={"days": self.days - 1})


class _LoseTheWay(Effect):
    do: str = "trek.lost"

    def apply(self, game: Game, flow: Flow) -> Iterator[Effect]:
        yield SpendDays(days=1 + flow.degrees // DEGREES_PER_LOST_DAY, why="lost")


class EndureConditions(Effect):
    """Effect for a spell outdoors: one test each for the air, the heat or cold and, if `marching`, High Gravity."""

    do: str = "trek.endure"

    marching: bool = False

    def apply(self, game: Game, flow: Flow) -> Iterator[Effect]:
        trek, environment = require_trek(flow), get_flow_environment(game, flow)
        if not environment.world:
            return
        place, hazards = environment.world.place, expedition_tables.get_hazards_by_id()
        unsealed_ids = list_unsealed_ids(game, list_members(game, trek), trek.setting)
        if not is_breathable(place):
            air_effects = _list_condition_effects(environment, "atmosphere-none", f"composition-{place.composition}")
            yield from assign_targets(air_effects, unsealed_ids) if unsealed_ids else ()
            yield from target_team(game, trek, WearDownSeals(hours=HOURS_OUTSIDE_PER_DAY))
        elif place.atmosphere == "heavy":  # its level of Fatigue is not cumulative, and returns after any rest
            yield from assign_targets(
                hazards["atmosphere-heavy"].onset,
                [member.id for member in game.crew if member.id in unsealed_ids and not member.fatigue],
            )
        if self.marching and place.gravity == "high":
            yield from target_team(game, trek, *load_travel_tables().high_gravity_effects)
        if environment.get_climate().extreme or any(
            trait in TEMPERATURE_TRAIT_IDS for trait in (environment.territory.traits if environment.territory else ())
        ):
            yield from target_team(game, trek, *hazards["trait-extreme-temperature"].effects)


class _RollTravelEvent(Effect):
    do: str = "trek.event"

    def apply(self, game: Game, flow: Flow) -> Iterator[Effect]:
        territory = get_flow_environment(game, flow).territory
        yield from game.roll_table(load_travel_tables().events).effects
        if territory and "broken-ground" in territory.traits and game.dice.roll_one_in(SINKHOLE_ODDS):
            yield ApplyToTeam(effects=[TriggerHazard(hazard="sinkhole")])


class MeetBadWeather(Effect):
    """Effect for a Perpetual Storm if the territory has one, or else a downpour or a sandstorm as the world allows."""

    do: str = "trek.weather"

    def apply(self, game: Game, flow: Flow) -> Iterator[Effect]:
        trek, world = require_trek(flow), get_flow_environment(game, flow).world
        if not world or world.place.atmosphere == "none":
            game.log_note("There is no weather on an airless world")
        elif trek.mode_row.sheltered:
            yield SpendDays(days=1, why="waiting out the weather")
        elif STORM_HAZARD_ID in trek.setting.in_force:
            yield from target_team(game, trek, TriggerHazard(hazard=STORM_HAZARD_ID))
        else:
            hazard_id = "intense-weather" if world.place.has_ecosystem else "sandstorm"
            yield from target_team(game, trek, TriggerHazard(hazard=hazard_id))


class MeetTerrainDanger(Effect):
    """Effect that triggers the danger of the terrain that the team is in."""

    do: str = "trek.terrain"

    def apply(self, game: Game, flow: Flow) -> list[Effect]:
        trek = require_trek(flow)
        if not (world := resolve_ref(game, trek.setting.world)):
            return []
        region = project_terrain(world, gm=False, extra_slots=(trek.slot,)).regions[trek.slot]
        return target_team(game, trek, TriggerHazard(hazard=get_terrain_row(region).danger))
