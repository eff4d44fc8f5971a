"""Rolling a Bestiary creature's base profile, size and traits."""

from rules.dice import Dice
from rules.errors import UserError
from rules.worlds.bestiary.models import BestiaryDesign
from rules.worlds.bestiary.tables import load_creature_tables, load_trait_roll_tables, load_trait_table

FLORA, FAUNA, PRIMITIVE = "flora", "fauna", "primitive-species"
VALUABLE_PERCENT = PRIMITIVE_EXTRA_PERCENT = UNUSUAL_COMMUNICATION_PERCENT = 25
_MIN_FLORA_ROLL = 7  # on a d10


def roll_chance(dice: Dice, percent: int) -> bool:
    return dice.roll_die(100) <= percent


def is_flora_base(base: str) -> bool:
    return base == FLORA or base in load_creature_tables().flora.rows_by_id


def list_world_types(base: str) -> list[str]:
    """Return the ids of the world types that have a trait table for `base`."""
    return [row.id for row in load_creature_tables().worlds.rows if row.has_flora or not is_flora_base(base)]


def roll_design(
    dice: Dice, base: str = "", world_type: str = "", *, flora_type: str = "", size: str = ""
) -> BestiaryDesign:
    """Roll a design, with each blank argument rolled. `base` is a base profile id, FLORA or FAUNA.

    Raises UserError if `base` is flora and `world_type` has none.
    """
    if base == PRIMITIVE:
        return _roll_primitive_design(dice)
    tables = load_creature_tables()
    world = tables.worlds[world_type or dice.pick_one(list_world_types(base))]
    if is_flora_base(base) and not world.has_flora:
        raise UserError(f"The Bestiary has no plants for {world.name}s. Pick Death, Jungle, Ocean or Temperate.")
    base = base or (FLORA if world.has_flora and dice.roll_die(10) >= _MIN_FLORA_ROLL else FAUNA)
    kingdom_table = {FLORA: tables.flora, FAUNA: tables.fauna}.get(base)
    base_row = kingdom_table.roll_row(dice) if kingdom_table else tables.bases_by_id[base]
    design = BestiaryDesign(base=base_row.id, world_type=world.id)
    if design.is_flora:
        design.flora_type, design.size = flora_type or tables.flora_types.roll_row(dice).id, base_row.size
        optional_traits = tables.flora_types[design.flora_type].optional_traits
    else:
        design.size, optional_traits = size or tables.sizes.roll_row(dice).id, base_row.optional_traits
    chances = optional_traits | {"valuable": VALUABLE_PERCENT}
    design.traits = [trait_id for trait_id, percent in chances.items() if roll_chance(dice, percent)]
    type_table_id = design.flora_type or design.base
    for table_id in (type_table_id, type_table_id, f"{FLORA if design.is_flora else FAUNA}-{world.id}"):
        design.traits.append(roll_trait(dice, design, table_id))
    return design


def _roll_primitive_design(dice: Dice) -> BestiaryDesign:
    tables, design = load_creature_tables(), BestiaryDesign(base=PRIMITIVE)
    design.traits.append(roll_trait(dice, design, "primitive"))
    morphology = tables.morphologies.roll_row(dice)
    design.size = morphology.size
    design.traits += morphology.traits
    if roll_chance(dice, PRIMITIVE_EXTRA_PERCENT):
        design.traits.append(roll_trait(dice, design, "primitive-extra"))
    if roll_chance(dice, UNUSUAL_COMMUNICATION_PERCENT):
        design.communication = tables.communications.roll_row(dice).id
    design.society = tables.societies.roll_row(dice).id
    return design


def is_trait_allowed(design: BestiaryDesign, trait_id: str) -> bool:
    """Return whether the flora type of `design`, if it has one, permits the trait `trait_id`."""
    flora_type = load_creature_tables().flora_types.rows_by_id.get(design.flora_type)
    return not flora_type or flora_type.allows_trait(load_trait_table()[trait_id])


def roll_trait(dice: Dice, design: BestiaryDesign, table_id: str) -> str:
    """Return a trait id from the table `table_id`, re-rolling any that `design` cannot have."""
    while True:
        row = load_trait_roll_tables()[table_id].roll_row(dice)
        trait_id = row.trait or roll_trait(dice, design, row.subtable)
        if is_trait_allowed(design, trait_id) and load_trait_table()[trait_id].excludes not in design.traits:
            return trait_id
