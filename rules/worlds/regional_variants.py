"""Regional Variants of a native species (page 39)."""

from copy import deepcopy

from rules.dice import Dice
from rules.entity import MAX_NAME_LENGTH
from rules.worlds import tables
from rules.worlds.creatures import MAX_CHARACTERISTIC
from rules.worlds.models import Creature, Place, Territory

VARIANT_ID_PREFIX = "variant-"
MAX_VARIANT_OPTIONS = 20
_MASTERY_SUFFIXES = ("", " +10", " +20", " +30")
_MAX_GAINED_MASTERY_INDEX = 2  # only a Bestiary trait grants +30
_VARIANT_CHARACTERISTICS = ("WS", "T")  # the book's examples from which no other figure of a profile is derived


def get_variant_sources(world: Place, territory: Territory) -> dict[str, Creature]:
    """Return the species of `world` that live outside `territory`, by the addition id of their variant."""
    local_ids = {creature.id for creature in territory.species}
    sources = [creature for creature in world.list_all_species() if creature.id not in local_ids]
    return {VARIANT_ID_PREFIX + creature.id: creature for creature in sources[:MAX_VARIANT_OPTIONS]}


def roll_regional_variant(dice: Dice, world: Place, source: Creature, territory: Territory) -> Creature:
    """Return a copy of `source` that is adapted to `territory` instead of its own habitat."""
    habitat_skills, profile = tables.load_species_tables().habitat_skills, deepcopy(source.profile)
    for home in world.territories:
        if any(creature is source for creature in home.species):
            _shift_skill_mastery(profile.skills, habitat_skills[home.terrain], -1)
    _shift_skill_mastery(profile.skills, habitat_skills[territory.terrain], 1)
    if (characteristic := dice.pick_one(_VARIANT_CHARACTERISTICS)) in profile.characteristics:
        score = profile.characteristics[characteristic] + dice.roll_die(10)
        profile.characteristics[characteristic] = min(score, MAX_CHARACTERISTIC)
    terrain_name = tables.load_environment_tables().terrains[territory.terrain].name
    return Creature(
        name=f"{terrain_name} {source.name}"[:MAX_NAME_LENGTH],
        archetype=source.archetype,
        nature=source.nature,
        extra_natures=list(source.extra_natures),
        bestiary=deepcopy(source.bestiary),
        profile=profile,
    )


def _shift_skill_mastery(skills: list[str], skill: str, step_count: int) -> None:
    """Move `skill` by `step_count` steps of mastery in `skills`. Below trained, it is removed."""
    entries = [skill + suffix for suffix in _MASTERY_SUFFIXES]
    current_index = max((index for index, entry in enumerate(entries) if entry in skills), default=-1)
    new_index = min(current_index + step_count, max(current_index, _MAX_GAINED_MASTERY_INDEX))
    new_entries = [entries[new_index]] if new_index >= 0 else []
    skills[:] = sorted([*(entry for entry in skills if entry not in entries), *new_entries])
