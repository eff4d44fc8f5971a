"""Converts the rows of the foe table, and native species, into groups for a fight."""

from copy import deepcopy

from rules.entity import MAX_NAME_LENGTH
from rules.errors import UserError
from rules.expeditions.models import EnemyGroup
from rules.expeditions.tables import FoeRow, load_foe_table
from rules.fight.models import FoeGroup
from rules.npcs.models import Npc
from rules.operations import Operation
from rules.worlds.models import Creature
from rules.worlds.tables import load_species_tables

MIN_MAJOR_FOE_WOUNDS = 18


def build_foe_group(row: FoeRow, count: int = 1, *, hidden: bool = False) -> FoeGroup:
    """Return `count` of the foe `row`. Its specials become traits, and it is minor below MIN_MAJOR_FOE_WOUNDS."""
    profile = deepcopy(row.profile)
    profile.traits += [name for name in row.specials if not profile.has_ability(name)]
    profile.gear += [entry for entry in row.gear if entry not in profile.gear]
    is_minor = profile.wounds < MIN_MAJOR_FOE_WOUNDS or profile.movement == "None"
    return FoeGroup(name=row.name, profile=profile, count=count, minor=is_minor, hidden=hidden)


def build_creature_group(creature: Creature, count: int = 1, *, hidden: bool = False) -> FoeGroup:
    """Return `count` of `creature`. Each Bestial Nature with `fight_trait` set becomes a trait of the same name."""
    profile, species_tables = deepcopy(creature.profile), load_species_tables()
    rows = map(species_tables.get_natures_by_id().get, (creature.nature, *creature.extra_natures))
    profile.traits += [row.name for row in rows if row and row.fight_trait and not profile.has_ability(row.name)]
    is_minor = profile.wounds < MIN_MAJOR_FOE_WOUNDS
    return FoeGroup(name=creature.name, profile=profile, count=count, minor=is_minor, hidden=hidden)


def convert_enemy_group(group: EnemyGroup) -> FoeGroup:
    if group.creature:
        return build_creature_group(group.creature, group.count, hidden=group.hidden)
    return build_foe_group(load_foe_table()[group.foe], group.count, hidden=group.hidden)


def build_npc_foe_group(npc: Npc, count: int = 1) -> FoeGroup:
    """Return `count` copies of `npc`. A person is a major foe. Raises UserError if `npc` has no stat block."""
    if npc.profile is None:
        raise UserError(t"{npc.name} has no stat block. Add one with the Stat block button in {Operation.SHOW_NPC}.")
    is_minor = npc.type == "faction" and npc.profile.wounds < MIN_MAJOR_FOE_WOUNDS
    return FoeGroup(name=npc.name[:MAX_NAME_LENGTH], profile=deepcopy(npc.profile), count=count, minor=is_minor)
