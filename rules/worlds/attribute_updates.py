"""Changing one rolled attribute of a world, and re-rolling the dependent ones that become invalid."""

from collections.abc import Callable
from copy import copy
from dataclasses import replace

from rules.dice import Dice
from rules.worlds import planets, tables
from rules.worlds.deposits import get_max_abundance
from rules.worlds.inhabitants import remove_inhabitants, set_inhabitants
from rules.worlds.models import ROCKY_KINDS, Place
from rules.worlds.planets import OrbitContext
from rules.worlds.territories import list_exceptional_landmarks, roll_landmark, roll_territories

type StageRoller = Callable[[Dice, Place, OrbitContext], None]

STAGE_ROLLERS: dict[str, StageRoller] = {
    "body": planets.roll_body,
    "gravity": planets.roll_gravity,
    "atmosphere": planets.roll_atmosphere,
    "composition": planets.roll_composition,
    "climate": planets.roll_climate,
    "habitability": planets.roll_habitability,
}


class _FixedDice(Dice):
    def __init__(self, face: int) -> None:
        self.face = face

    def roll_die(self, sides: int) -> int:
        return min(self.face, sides)


def update_world_attribute(dice: Dice, world: Place, orbit: OrbitContext, stage: str, value: str | None = None) -> None:
    """Set the attribute `stage` to `value`, or re-roll it if `value` is None.

    Later stages keep their values if those can still be rolled.
    """
    previous_world = copy(world)
    if value is None:
        STAGE_ROLLERS[stage](dice, world, orbit)
    else:
        setattr(world, stage, value)
        world.titan &= world.body == "massive-gas-giant"
    update_dependent_attributes(dice, previous_world, orbit, world, orbit, after_stage=stage)


def update_dependent_attributes(
    dice: Dice,
    previous_world: Place,
    previous_orbit: OrbitContext,
    world: Place,
    orbit: OrbitContext,
    *,
    after_stage: str = "body",
) -> None:
    """Re-roll the stages after `after_stage` that are no longer valid, then update the surface and the moons."""
    stages = list(STAGE_ROLLERS)[: 6 if world.kind in ROCKY_KINDS else 2 if world.body else 0]
    for stage in stages[list(STAGE_ROLLERS).index(after_stage) + 1 :]:
        # A value that was already invalid is a GM override, so keep it. Composition always follows the atmosphere.
        if not _is_value_rollable(world, orbit, stage) and (
            stage == "composition" or _is_value_rollable(previous_world, previous_orbit, stage)
        ):
            STAGE_ROLLERS[stage](dice, world, orbit)
    if world.kind in ROCKY_KINDS:
        _update_surface(dice, previous_world, world)
    for moon in world.satellites:
        previous_moon, moon_orbit = copy(moon), replace(orbit, parent=world)
        moon.zone = world.zone
        if world.body != previous_world.body and planets.is_larger_than_parent(moon, world):
            planets.roll_body(dice, moon, moon_orbit)
        update_dependent_attributes(
            dice, previous_moon, replace(previous_orbit, parent=previous_world), moon, moon_orbit
        )


def _is_value_rollable(world: Place, orbit: OrbitContext, stage: str) -> bool:
    for face in range(1, 11):
        STAGE_ROLLERS[stage](_FixedDice(face), trial_world := copy(world), orbit)
        if getattr(trial_world, stage) == getattr(world, stage):
            return True
    return False


def _update_surface(dice: Dice, previous_world: Place, world: Place) -> None:
    if world.body != previous_world.body:
        mineral_delta = (
            tables.load_planet_tables().get_body(world.body).minerals
            - tables.load_planet_tables().get_body(previous_world.body or "large").minerals
        )
        for deposit in world.deposits:
            if deposit.category == "mineral" and deposit.abundance:
                modifier_total = sum(deposit.shifts.values())
                deposit.abundance = max(
                    1, min(deposit.abundance + mineral_delta, get_max_abundance(world, "mineral") + modifier_total)
                )
    if world.habitability != previous_world.habitability:
        _update_ecosystem(dice, previous_world, world)
    previous_landmarks = list_exceptional_landmarks(previous_world)
    allowed_landmarks = list_exceptional_landmarks(world)
    for territory in world.territories:
        territory.landmarks = [
            roll_landmark(dice, allowed_landmarks)
            if landmark in previous_landmarks and landmark not in allowed_landmarks
            else landmark
            for landmark in territory.landmarks
        ]


def _update_ecosystem(dice: Dice, previous_world: Place, world: Place) -> None:
    habitability, inhabitants = world.habitability, remove_inhabitants(dice, world)
    world.habitability = habitability
    if world.has_ecosystem and not previous_world.has_ecosystem:
        roll_territories(dice, world)
        planets.roll_species(dice, world)
    elif previous_world.has_ecosystem and not world.has_ecosystem:
        world.territories, world.species = [], []
        world.deposits = [deposit for deposit in world.deposits if deposit.category != "organic"]
    if inhabitants:
        inhabitant_tables = tables.load_inhabitant_tables()
        development_row = inhabitant_tables.ways[inhabitants.species].rows_by_id.get(inhabitants.development)
        if world.has_ecosystem or not (
            inhabitant_tables.species[inhabitants.species].needs_life
            or (development_row and development_row.needs_life)
        ):
            set_inhabitants(dice, world, inhabitants, maiden=False)
