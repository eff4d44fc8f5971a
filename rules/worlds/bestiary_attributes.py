"""Editable attributes of a creature from The Koronus Bestiary."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import partial
from itertools import batched

from rules.dice import Dice
from rules.errors import UserError
from rules.worlds.bestiary.generator import is_trait_allowed, list_world_types, roll_design
from rules.worlds.bestiary.models import BestiaryDesign
from rules.worlds.bestiary.profiles import roll_profile
from rules.worlds.bestiary.tables import load_creature_tables, load_trait_table
from rules.worlds.editable_attribute import EditableAttribute, build_field_attribute, get_row_names
from rules.worlds.models import Creature

_TRAITS_PER_ATTRIBUTE = 22  # a select menu has at most 25 options


def set_design(dice: Dice, creature: Creature, design: BestiaryDesign) -> None:
    """Make `creature` a Bestiary creature with `design`, and rebuild its profile."""
    creature.archetype, creature.nature, creature.extra_natures = "", "", []
    creature.bestiary, creature.profile = design, roll_profile(dice, design)


def iter_design_attributes(dice: Dice, creature: Creature, design: BestiaryDesign) -> Iterator[EditableAttribute]:
    tables = load_creature_tables()

    def set_world_type(world_type: str = "") -> None:
        new_design = roll_design(dice, design.base, world_type, flora_type=design.flora_type, size=design.size)
        set_design(dice, creature, new_design)

    def set_flora_type(flora_type: str = "") -> None:
        set_design(dice, creature, roll_design(dice, design.base, design.world_type, flora_type=flora_type))

    def set_size(size: str = "") -> None:
        set_design(dice, creature, replace(design, size=size or tables.sizes.roll_row(dice).id))

    if design.is_primitive:
        society = build_field_attribute(design, "society", "Society", get_row_names(tables.societies))
        yield replace(society, reroll=lambda: society.set_value(tables.societies.roll_row(dice).id))
        yield EditableAttribute(
            "communication",
            "Communication",
            design.communication or "ordinary",
            {"ordinary": "Ordinary"} | get_row_names(tables.communications),
            lambda row_id: setattr(design, "communication", "" if row_id == "ordinary" else row_id),
        )
    else:
        worlds = {world_type: tables.worlds[world_type].name for world_type in list_world_types(design.base)}
        yield EditableAttribute("world", "World", design.world_type, worlds, set_world_type, set_world_type)
    if design.is_flora:
        flora_types = get_row_names(tables.flora_types)
        yield EditableAttribute("plant", "Plant type", design.flora_type, flora_types, set_flora_type, set_flora_type)
    else:
        yield EditableAttribute("size", "Size", design.size, get_row_names(tables.sizes), set_size, set_size)
    yield from _iter_trait_attributes(dice, creature, design)


def _iter_trait_attributes(dice: Dice, creature: Creature, design: BestiaryDesign) -> Iterator[EditableAttribute]:
    trait_table = load_trait_table()

    def set_traits(option_ids: Collection[str], selected_ids: list[str]) -> None:
        """Replace the traits among `option_ids` with `selected_ids`. A retained trait keeps its repeats."""
        trait_ids = [trait_id for trait_id in design.traits if trait_id in selected_ids or trait_id not in option_ids]
        trait_ids += [trait_id for trait_id in dict.fromkeys(selected_ids) if trait_id not in trait_ids]
        for row in map(trait_table.__getitem__, trait_ids):
            if row.excludes in trait_ids:
                raise UserError(f"A creature cannot have both {row.name} and {trait_table[row.excludes].name}.")
        set_design(dice, creature, replace(design, traits=trait_ids))

    sorted_rows = sorted(trait_table.rows, key=lambda row: row.name)
    for number, rows in enumerate(batched(sorted_rows, _TRAITS_PER_ATTRIBUTE, strict=False), 1):
        options = get_row_names(row for row in rows if is_trait_allowed(design, row.id))
        yield EditableAttribute(
            f"traits{number}",
            f"Traits, {rows[0].name} to {rows[-1].name}",
            [trait_id for trait_id in options if trait_id in design.traits],
            options,
            partial(set_traits, options),
        )
