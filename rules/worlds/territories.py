"""Territories, their traits and their landmarks (pages 24-27 and 32-33)."""

from functools import cache

from rules.dice import Dice
from rules.worlds import names, tables
from rules.worlds.creatures import roll_pending_creature
from rules.worlds.deposits import roll_deposit
from rules.worlds.models import Place, Territory
from rules.worlds.tables import PlanetSizeRow

_RAD_ZONE_TRAITS = ("desolate", "virulent")


def get_planet_size(world: Place) -> PlanetSizeRow:
    planet_tables = tables.load_planet_tables()
    return planet_tables.sizes[planet_tables.get_body(world.body or "small").size]


def roll_territories(dice: Dice, world: Place) -> None:
    """Roll the territories of a world with an ecosystem on Table 1-13."""
    territory_count = (
        dice.roll_die(5)
        + get_planet_size(world).territories
        + tables.load_planet_tables().habitabilities[world.habitability].territories
    )
    for _ in range(territory_count):
        add_territory(dice, world)


def add_territory(dice: Dice, world: Place, terrain: str = "", *, added_by: str = "") -> Territory:
    terrain = terrain or tables.load_environment_tables().base_terrains.roll_row(dice).id
    territory = Territory(terrain=terrain, added_by=added_by)
    roll_traits(dice, world, territory)
    roll_landmarks(dice, world, territory)
    territory.landmass = dice.roll_die(world.landmasses) if world.landmasses > 1 else 0
    assign_territory_name(dice, world, territory)
    world.territories.append(territory)
    return territory


def assign_territory_name(dice: Dice, world: Place, territory: Territory) -> None:
    used_names = {other.name for other in world.territories}
    territory.name = ""
    while not territory.name or territory.name in used_names:
        territory.name = names.roll_descriptive_name(dice, territory.terrain)


def roll_traits(dice: Dice, world: Place, territory: Territory) -> None:
    """Roll new traits on Table 1-15, discarding the previous traits and their species and compounds."""
    territory.traits, territory.species, territory.compounds = [], [], []
    if territory.terrain == "rad-zone":
        territory.traits += _RAD_ZONE_TRAITS
        return
    table = tables.load_environment_tables().terrain_traits[territory.terrain]
    remaining_rolls = max(1, dice.roll_die(5) - 2)
    while remaining_rolls:
        trait = table.roll_row(dice).id
        if trait == "twice":
            remaining_rolls += 1
        else:
            remaining_rolls -= 1
            add_trait(dice, world, territory, trait)
    if territory.terrain == "wasteland" and dice.roll_optional_rule():
        territory.traits.append("extreme-temperature")


def add_trait(dice: Dice, world: Place, territory: Territory, trait: str) -> None:
    if trait in territory.traits and not tables.load_environment_tables().traits[trait].stacks:
        return
    territory.traits.append(trait)
    if trait == "notable-species":
        territory.species.append(roll_pending_creature(dice))
    elif trait == "unique-compound":
        territory.compounds.append(roll_deposit(dice, world, "organic"))
    elif trait == "foothills" and territory.landmarks and "mountain" not in territory.landmarks:
        territory.landmarks.append("mountain")


def roll_landmarks(dice: Dice, world: Place, territory: Territory) -> None:
    exceptional_landmarks = list_exceptional_landmarks(world)
    territory.landmarks = [
        roll_landmark(dice, exceptional_landmarks) for _ in range(dice.roll_die(5) + get_planet_size(world).landmarks)
    ]
    if "foothills" in territory.traits:
        territory.landmarks.append("mountain")


def roll_landmark(dice: Dice, exceptional_landmarks: list[str]) -> str:
    table = tables.load_environment_tables().landmark_rolls
    while (landmark := table.roll_row(dice).id) == "exceptional":
        if exceptional_landmarks:
            return dice.pick_one(exceptional_landmarks)
    return landmark


def list_exceptional_landmarks(world: Place) -> list[str]:
    """Return the ids of the Exceptional Landmarks whose conditions `world` meets."""
    return list(
        _select_exceptional_landmarks(world.habitability, world.climate, world.atmosphere, len(world.satellites) >= 2)
    )


@cache
def _select_exceptional_landmarks(
    habitability: str, climate: str, atmosphere: str, has_several_satellites: bool
) -> tuple[str, ...]:
    habitability_row = tables.load_planet_tables().habitabilities[habitability or "inhospitable"]
    conditions_met = {
        "": False,
        "ice": habitability_row.water or climate == "ice",
        "seas": habitability_row.seas,
        "weather": atmosphere in ("moderate", "heavy"),
        "tides": habitability_row.seas and has_several_satellites,
    }
    return tuple(
        landmark.id for landmark in tables.load_environment_tables().landmarks.rows if conditions_met[landmark.needs]
    )
