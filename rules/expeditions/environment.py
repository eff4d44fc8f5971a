"""The conditions of an expedition's world and territory, and their modifiers to tests and harm."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from rules.characters.movement import Gravity
from rules.crew import HarmTrack
from rules.dice import Dice
from rules.expeditions import tables
from rules.expeditions.models import Expedition, ExpeditionSetting
from rules.game import Game
from rules.health.recovery import get_hours_per_fatigue
from rules.skills import EXPLORATION_SKILLS, Modifier, includes_skill
from rules.tables import Catalogue, CatalogueRow
from rules.worlds import tables as world_tables
from rules.worlds.mobility import GRAVITIES_BY_ID, find_host_gravity
from rules.worlds.models import ROCKY_KINDS, Creature, Territory
from rules.worlds.repository import PlaceLocation, resolve_ref
from rules.worlds.species import PREDATOR_ARCHETYPES, PREDATOR_BASE, can_hunt

EXCLUSIVE_HAZARD_PREFIXES = ("gravity-", "atmosphere-")
EXTREME_TEMPERATURE_MODIFIER = -10
HIDDEN_TERRAIN_LABEL, LANDMARK_LABEL = "the terrain", "a landmark"
NAVIGATION_SKILL, DEFAULT_LANDMARK_BONUS = "Navigation (Surface)", 10
LANDMARK_BONUSES = {"cave-network": 0, "mountain": 20}  # exceptions to the default (page 32)


@dataclass(frozen=True, slots=True)
class EnvironmentCondition:
    """A world table row that applies to a location, its number of instances, and its hazard, if it has one."""

    category: str  # the table of `entry`, such as "gravity" or "trait"
    entry: CatalogueRow
    count: int
    hazard: tables.HazardDefinition | None


@dataclass(frozen=True, slots=True)
class ExpeditionEnvironment:
    setting: ExpeditionSetting
    world: PlaceLocation | None
    territory: Territory | None

    @classmethod
    def from_setting(cls, game: Game, setting: ExpeditionSetting) -> ExpeditionEnvironment:
        world = resolve_ref(game, setting.world)
        return cls(setting, world, world.place.find_territory(setting.territory) if world else None)

    @property
    def lifeless(self) -> bool:
        return bool(self.world and not self.world.place.has_ecosystem)

    def get_climate(self) -> world_tables.ClimateRow:
        climates = world_tables.load_planet_tables().climates
        climate = climates[(self.world and self.world.place.climate) or "temperate"]
        is_warmed = any(tables.get_hazards_by_id()[hazard].warms for hazard in self.setting.in_force)
        return climates.rows[max(0, climates.rows.index(climate) - is_warmed)]

    def get_exposure(self) -> str:
        """Return "heat" or "cold" in an extreme climate, and "" otherwise."""
        return {"burning": "heat", "hot": "heat", "cold": "cold", "ice": "cold"}.get(self.get_climate().id, "")

    def get_atmosphere(self) -> world_tables.AtmosphereRow:
        atmospheres = world_tables.load_planet_tables().atmospheres
        active_rows = (row for row in atmospheres.rows if f"atmosphere-{row.id}" in self.setting.in_force)
        return next(active_rows, atmospheres[(self.world and self.world.place.atmosphere) or "moderate"])

    def list_conditions(self) -> list[EnvironmentCondition]:
        """Return the conditions of the world and territory whose table rows have a summary."""
        hazards, counts = tables.load_condition_table().rows_by_id, Counter[str]()
        entries = {}
        for category, entry in self._iter_condition_rows():
            key = f"{category}-{entry.id}"
            entries[key], counts[key] = entry, counts[key] + 1 if getattr(entry, "stacks", False) else 1
        return [
            EnvironmentCondition(key.partition("-")[0], entry, counts[key], hazards.get(key))
            for key, entry in entries.items()
            if entry.summary
        ]

    def _iter_condition_rows(self) -> Iterator[tuple[str, CatalogueRow]]:
        planet_tables, environment_tables = world_tables.load_planet_tables(), world_tables.load_environment_tables()
        place = self.world.place if self.world else None
        if place and place.gravity:
            yield "gravity", planet_tables.get_gravity(place.gravity)
        if place and place.kind in ROCKY_KINDS and place.atmosphere:
            yield "atmosphere", planet_tables.atmospheres[place.atmosphere]
        if place and place.composition:
            yield "composition", planet_tables.compositions[place.composition]
        if (climate := self.get_climate()).extreme:
            yield "climate", climate
        if place and place.perpetual_storms:
            yield "landmark", environment_tables.landmarks["perpetual-storm"]
        if self.territory:
            yield "terrain", environment_tables.terrains[self.territory.terrain]
            yield from (("trait", environment_tables.traits[trait]) for trait in self.territory.traits)
            yield from (("landmark", environment_tables.landmarks[landmark]) for landmark in self.territory.landmarks)

    def list_active_hazards(self) -> list[tuple[str, tables.HazardDefinition, int]]:
        """Return (player-visible name, hazard, instance count) for each active hazard."""
        is_revealed = bool(self.territory and self.territory.revealed)
        permanent = [
            (condition.hazard.name if is_revealed else HIDDEN_TERRAIN_LABEL, condition.hazard, condition.count)
            for condition in self.list_conditions()
            if condition.hazard and condition.hazard.always
        ]
        triggered = (tables.get_hazards_by_id()[hazard] for hazard in self.setting.in_force)
        return [*permanent, *((hazard.name, hazard, 1) for hazard in triggered)]

    def list_skill_modifiers(self, skill: str) -> list[Modifier]:
        return self._list_landmark_modifiers(skill) + [
            Modifier(name, value * count)
            for name, hazard, count in self.list_active_hazards()
            for key, value in hazard.modifiers.items()
            if any(
                includes_skill(base_skill, skill)
                for base_skill in (EXPLORATION_SKILLS if key == "Exploration" else [key])
            )
        ]

    def list_terrain_reasons(self) -> set[str]:
        """Return every reason that a permanent modifier can have, whether or not the territory is revealed."""
        hazards = (condition.hazard for condition in self.list_conditions())
        return {HIDDEN_TERRAIN_LABEL, LANDMARK_LABEL, *(hazard.name for hazard in hazards if hazard and hazard.always)}

    def _list_landmark_modifiers(self, skill: str) -> list[Modifier]:
        """Return the Navigation (Surface) bonus of the best landmark. Landmark bonuses do not stack."""
        if not (self.territory and includes_skill(NAVIGATION_SKILL, skill)):
            return []
        bonuses = [LANDMARK_BONUSES.get(landmark, DEFAULT_LANDMARK_BONUS) for landmark in self.territory.landmarks]
        # A Mountain Range keeps its bonus after Orks make it a Wasteland (page 46).
        has_mountains = "mountain" in (self.territory.terrain, self.territory.former)
        best_bonus = max([DEFAULT_LANDMARK_BONUS * has_mountains, *bonuses])
        return (
            [Modifier(LANDMARK_LABEL if self.territory.revealed else HIDDEN_TERRAIN_LABEL, best_bonus)]
            if best_bonus
            else []
        )

    def list_harm_modifiers(self, track: HarmTrack) -> list[Modifier]:
        return [
            Modifier(name, hazard.worsens[track] * count)
            for name, hazard, count in self.list_active_hazards()
            if track in hazard.worsens
        ]

    def get_temperature_difficulty(self, default: int) -> int:
        """Return the difficulty of the hourly heat or cold test, or `default` if no world or territory sets one."""
        extreme_trait_count = self.territory.traits.count("extreme-temperature") if self.territory else 0
        opposite_trait_count = self.territory.traits.count("opposite-temperature") if self.territory else 0
        if (climate_difficulty := self.get_climate().difficulty) is not None:
            return climate_difficulty + EXTREME_TEMPERATURE_MODIFIER * (extreme_trait_count - opposite_trait_count)
        extreme_trait_count += opposite_trait_count  # a mild climate has no opposite
        return EXTREME_TEMPERATURE_MODIFIER * (extreme_trait_count - 1) if extreme_trait_count else default

    def list_species(self) -> list[Creature]:
        """Return the species of the world and of this territory, excluding those of other territories."""
        territory_species = self.territory.species if self.territory else []
        return [*territory_species, *(self.world.place.species if self.world else [])]

    def choose_predator(self, dice: Dice) -> Creature | None:
        """Return a random local species, preferring predator archetypes, or None if none can hunt."""
        species = [creature for creature in self.list_species() if can_hunt(creature)]
        predator_ids = (*PREDATOR_ARCHETYPES, PREDATOR_BASE)
        return (
            dice.pick_one([creature for creature in species if creature.type_id in predator_ids] or species)
            if species
            else None
        )


@get_hours_per_fatigue.register
def _get_hours_per_fatigue(expedition: Expedition) -> int:
    hazards = (tables.get_hazards_by_id()[hazard_id] for hazard_id in expedition.setting.in_force)
    return max((hazard.hours_per_fatigue for hazard in hazards), default=1)


@find_host_gravity.register
def _find_expedition_gravity(expedition: Expedition) -> Gravity | None:
    in_force = expedition.setting.in_force
    return next((gravity for key, gravity in GRAVITIES_BY_ID.items() if f"gravity-{key}" in in_force), None)


def add_active_hazard(setting: ExpeditionSetting, hazard: tables.HazardDefinition) -> bool:
    """Activate `hazard` in `setting`, replacing any mutually exclusive one.

    Returns False if it was already active.
    """
    if hazard.id in setting.in_force:
        return False
    exclusive_prefixes = tuple(prefix for prefix in EXCLUSIVE_HAZARD_PREFIXES if hazard.id.startswith(prefix))
    setting.in_force = [*(other for other in setting.in_force if not other.startswith(exclusive_prefixes)), hazard.id]
    return True


def get_hazard_rules(hazard: tables.HazardDefinition) -> str:
    """Return the hazard's rules text or, for a world condition, the summary of its row in the world tables."""
    if hazard.rules:
        return hazard.rules
    planet_tables, environment_tables = world_tables.load_planet_tables(), world_tables.load_environment_tables()
    tables_by_category: dict[str, Catalogue[Any]] = {
        "atmosphere": planet_tables.atmospheres,
        "composition": planet_tables.compositions,
        "climate": planet_tables.climates,
        "trait": environment_tables.traits,
        "landmark": environment_tables.landmarks,
    }
    category, _, row_id = hazard.id.partition("-")
    return str(tables_by_category[category][row_id].summary)
